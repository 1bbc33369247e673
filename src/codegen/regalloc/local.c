// The allocator for -O0: one sweep from the function's end to its start.
//
// Going backward, the first sight of a value is its last use, so liveness needs no analysis, and an argument is known
// to be wanted in its register before the instruction that computes it is reached. A value that has to give up its
// register is reloaded just after that point; by the time the sweep reaches its definition, it is known whether to
// store it. Blocks are swept in postorder, so that holds across blocks too.
#include "codegen/regalloc/place.h"
#include "codegen/regalloc/regalloc.h"
#include "support/context.h"

typedef struct {
    Place slot; // 0 until it has one.
    uint8_t reg;
    uint8_t hint;
    bool is_in_register : 1;
    bool has_hint : 1;
    bool is_reloaded : 1;
} LocalValue;

typedef enum { INSERT_COPY, INSERT_SPILL, INSERT_RELOAD, INSERT_CONSTANT, INSERT_USE, INSERT_DEF } InsertionKind;

typedef struct {
    uint32_t before; // The index of an instruction.
    Reg value;
    uint8_t kind;
    uint8_t reg, source;
} Insertion;

enum { SPILL_SIZE_COUNT = 8 };

typedef struct {
    MirFunction *function;
    LocalValue *values;
    Reg holder[FIRST_VIRTUAL];
    RegSet occupied; // By virtual registers.
    RegSet fixed;    // Physical registers that are live in their own right.
    RegSet usable, cheap, written;
    uint32_t index;            // Of the current instruction.
    VEC(Insertion) insertions; // Into the current block, last first.
    // Slots for values that stay within a block, by the log2 of their size. Each block uses them afresh.
    IndexVec pools[SPILL_SIZE_COUNT];
    uint32_t pool_used[SPILL_SIZE_COUNT];
    bool makes_claims;
} Sweep;

// Of those at one point, what is inserted later runs earlier.
static void insert(Sweep *sweep, uint32_t before, InsertionKind kind, Reg value, Reg reg, Reg source) {
    VEC_PUSH(sweep->function->arena, sweep->insertions,
             (Insertion){before, value, (uint8_t)kind, (uint8_t)reg, (uint8_t)source});
    Insertion *last = &VEC_LAST(sweep->insertions);
    for (; last > sweep->insertions.items && last[-1].before < before; last--)
        SWAP(Insertion, last[-1], last[0]);
}

static inline void occupy(Sweep *sweep, Reg value, Reg reg) {
    sweep->holder[reg] = value;
    sweep->occupied |= reg_bit(reg);
    sweep->values[value].reg = (uint8_t)reg;
    sweep->values[value].is_in_register = true;
}

static inline void vacate(Sweep *sweep, Reg reg) {
    sweep->occupied &= ~reg_bit(reg);
    sweep->values[sweep->holder[reg]].is_in_register = false;
}

static void evict(Sweep *sweep, Reg reg, uint32_t before) {
    Reg value = sweep->holder[reg];
    insert(sweep, before, INSERT_RELOAD, value, reg, 0);
    sweep->values[value].is_reloaded = true;
    vacate(sweep, reg);
}

// Clears a register that the instruction needs. Up to here, its value lives in another if there is one to spare.
static void displace(Sweep *sweep, Reg reg, RegSet avoid) {
    Reg value = sweep->holder[reg];
    RegSet spare = class_of(sweep->function, value)->members & sweep->cheap & ~(sweep->occupied | avoid);
    if (!spare) {
        evict(sweep, reg, sweep->index + 1);
        return;
    }
    insert(sweep, sweep->index + 1, INSERT_COPY, value, reg, first_reg(spare));
    vacate(sweep, reg);
    occupy(sweep, value, first_reg(spare));
}

static Reg make_room(Sweep *sweep, const MirInstr *instr, RegSet allowed) {
    if (!allowed)
        report_too_few_registers(sweep->function, instr);
    RegSet cheap = allowed & sweep->cheap;
    if (!cheap && allowed & ~sweep->occupied)
        return first_reg(allowed & ~sweep->occupied);
    // The highest are the last to be handed out, so the others are left to the short-lived values.
    Reg reg = floor_log2(cheap ? cheap : allowed);
    evict(sweep, reg, sweep->index + 1);
    return reg;
}

// The value's register, which is a new one if it has none.
static ALWAYS_INLINE Reg find_register(Sweep *sweep, const MirInstr *instr, Reg value, RegSet avoid, RegSet preferred) {
    const LocalValue *state = &sweep->values[value];
    if (state->is_in_register)
        return state->reg;
    RegSet allowed = class_of(sweep->function, value)->members & sweep->usable & ~avoid;
    RegSet free = allowed & ~sweep->occupied & sweep->cheap;
    if (state->has_hint && !preferred)
        preferred = reg_bit(state->hint);
    Reg reg = LIKELY(free) ? first_reg(free & preferred ? free & preferred : free) : make_room(sweep, instr, allowed);
    occupy(sweep, value, reg);
    return reg;
}

static void spill_after_definition(Sweep *sweep, Reg value, Reg reg) {
    MirFunction *function = sweep->function;
    LocalValue *state = &sweep->values[value];
    insert(sweep, sweep->index + 1, INSERT_SPILL, value, reg, 0);
    // A value that a later block reloads has its own slot by now.
    if (state->slot || function->ir->calls_returns_twice)
        return;
    unsigned size = class_of(function, value)->size;
    IndexVec *pool = &sweep->pools[floor_log2(size)];
    uint32_t index = sweep->pool_used[floor_log2(size)]++;
    if (index == pool->count)
        VEC_PUSH(function->arena, *pool, new_spill_slot(function, size));
    state->slot = pool->items[index];
}

// What the operands of the current instruction have taken so far.
typedef struct {
    RegSet not_for_defs, not_for_uses;
    RegSet defined;
    RegSet preferred; // By a copy's other end.
    RegSet constants;
    RegSet barred; // For the operand in hand.
} Taken;

// Clears the physical registers that the instruction names or affects.
static void honor_physical(Sweep *sweep, const MirInstr *instr, Taken *taken) {
    MirEffects effects = sweep->function->effects.items[instr->effects];
    MIR_EACH_OPERAND (operand, sweep->function, instr)
        if (operand->role && !mir_is_virtual(*operand))
            *(mir_is_def(*operand) ? &effects.writes : &effects.reads) |= reg_bit(operand->reg);
    RegSet touched = (effects.reads | effects.writes) & sweep->usable;
    RegSet cleared = touched & sweep->occupied;
    if (instr->flags & MIR_CALLS)
        cleared |= sweep->function->target->half_saved & sweep->occupied;
    if (instr->op == MIR_COPY) {
        taken->preferred = touched;
        if (cleared && sweep->holder[first_reg(cleared)] == instr->operands[0].reg)
            cleared = 0;
    } else {
        taken->not_for_defs |= touched;
    }
    REG_EACH (reg, cleared)
        displace(sweep, (Reg)reg, touched | sweep->fixed);
    sweep->written |= effects.writes;
    sweep->fixed = (sweep->fixed & ~effects.writes) | (effects.reads & sweep->usable);
    taken->not_for_uses = sweep->fixed | (instr->op == MIR_ASM ? touched : 0);
    sweep->function->frame.has_calls |= (instr->flags & MIR_CALLS) != 0;
}

static ALWAYS_INLINE void allocate_definition(Sweep *sweep, const MirInstr *instr, MirOperand *operand, Taken *taken) {
    Reg value = operand->reg;
    Reg reg =
        find_register(sweep, instr, value, taken->not_for_defs | taken->defined | taken->barred, taken->preferred);
    if (sweep->values[value].is_reloaded)
        spill_after_definition(sweep, value, reg);
    if (UNLIKELY(sweep->makes_claims))
        insert(sweep, sweep->index + 1, INSERT_DEF, value, reg, 0);
    operand->reg = reg;
    taken->defined |= reg_bit(reg);
    if (operand->role != MIR_DEF)
        taken->not_for_uses |= reg_bit(reg);
}

static ALWAYS_INLINE Reg allocate_use(Sweep *sweep, const MirInstr *instr, Reg value, Taken *taken) {
    Reg reg = find_register(sweep, instr, value, taken->not_for_uses | taken->barred, taken->preferred);
    taken->not_for_uses |= reg_bit(reg);
    if (is_constant(sweep->function, value))
        taken->constants |= reg_bit(reg);
    return reg;
}

static ALWAYS_INLINE void allocate_untied_use(Sweep *sweep, const MirInstr *instr, MirOperand *operand, Taken *taken) {
    Reg value = operand->reg;
    if (value < FIRST_VIRTUAL)
        return;
    operand->reg = allocate_use(sweep, instr, value, taken);
    if (UNLIKELY(sweep->makes_claims))
        insert(sweep, sweep->index, INSERT_USE, value, operand->reg, 0);
}

static ALWAYS_INLINE void allocate_tied_use(Sweep *sweep, const MirInstr *instr, MirOperand *operand, Taken *taken) {
    Reg value = operand->reg;
    Reg reg = operand[-1].reg;
    if (UNLIKELY(sweep->makes_claims))
        insert(sweep, sweep->index, INSERT_USE, value, reg, 0);
    if (is_constant(sweep->function, value))
        insert(sweep, sweep->index, INSERT_CONSTANT, value, reg, 0);
    else if (!sweep->values[value].is_in_register && class_of(sweep->function, value)->members & reg_bit(reg))
        occupy(sweep, value, reg);
    else
        insert(sweep, sweep->index, INSERT_COPY, value, reg, allocate_use(sweep, instr, value, taken));
    operand->reg = reg;
}

static inline void build_constants(Sweep *sweep, RegSet regs) {
    REG_EACH (reg, regs) {
        insert(sweep, sweep->index, INSERT_CONSTANT, sweep->holder[reg], (Reg)reg, 0);
        vacate(sweep, (Reg)reg);
    }
}

// A value that later instructions find in a register which this one cannot take gets there through memory.
static void leave_barred_registers(Sweep *sweep, const MirInstr *instr) {
    for (unsigned i = 0; i < MIR_BASE; i++) {
        RegSet barred = barred_registers(sweep->function, instr, i);
        const LocalValue *state = barred ? &sweep->values[instr->operands[i].reg] : NULL;
        if (state && state->is_in_register && barred & reg_bit(state->reg))
            evict(sweep, state->reg, sweep->index + 1);
    }
}

// Gives every operand a register, in three rounds: definitions, the uses tied to them, the other uses.
static void allocate_operands(Sweep *sweep, MirInstr *instr, Taken *taken) {
    MirOperand *operands = mir_operands(sweep->function, instr);
    uint32_t count = mir_operand_count(instr);
    const MirInstr selected = *instr;
    bool has_tie = false;
    leave_barred_registers(sweep, instr);
    for (uint32_t i = 0; i < count; i++) {
        has_tie |= operands[i].role == MIR_TIED_DEF;
        if (!mir_is_def(operands[i]) || !mir_is_virtual(operands[i]))
            continue;
        taken->barred = barred_registers(sweep->function, &selected, i);
        allocate_definition(sweep, instr, &operands[i], taken);
    }
    taken->barred = 0;
    sweep->written |= taken->defined;
    REG_EACH (reg, taken->defined)
        vacate(sweep, (Reg)reg);
    if (instr->op == MIR_COPY)
        taken->preferred |= taken->defined;

    for (uint32_t i = 1; has_tie && i < count; i++)
        if (operands[i - 1].role == MIR_TIED_DEF && mir_is_virtual(operands[i]))
            allocate_tied_use(sweep, instr, &operands[i], taken);
    for (uint32_t i = 0; i < count; i++) {
        taken->barred = barred_registers(sweep->function, &selected, i);
        allocate_untied_use(sweep, instr, &operands[i], taken);
    }
    build_constants(sweep, taken->constants);
}

// Whether the operands are all virtual, and none but the first is a definition.
static inline bool is_ordinary(const MirInstr *instr) {
    const MirOperand *operands = instr->operands;
    if (instr->effects || instr->flags & (MIR_HAS_LIST | MIR_CALLS) || instr->op == MIR_COPY)
        return false;
    for (unsigned i = 0; i < MIR_OPERAND_COUNT; i++)
        if (operands[i].role && !mir_is_virtual(operands[i]))
            return false;
    return !mir_is_def(operands[1]);
}

static inline bool has_barred_registers(const MirFunction *function, const MirInstr *instr) {
    for (unsigned i = 0; function->target->barred_registers && i < MIR_BASE; i++)
        if (instr->operands[i].role && barred_registers(function, instr, i))
            return true;
    return false;
}

// Does what `allocate_operands` does, without its loops, for the nine instructions in ten that allow it.
static inline void allocate_ordinary(Sweep *sweep, MirInstr *instr) {
    MirOperand *operands = instr->operands;
    Taken taken = {.not_for_defs = sweep->fixed, .not_for_uses = sweep->fixed};
    if (mir_is_def(operands[0])) {
        allocate_definition(sweep, instr, &operands[0], &taken);
        sweep->written |= taken.defined;
        vacate(sweep, operands[0].reg);
        if (operands[0].role == MIR_TIED_DEF)
            allocate_tied_use(sweep, instr, &operands[1], &taken);
    }
    allocate_untied_use(sweep, instr, &operands[0], &taken);
    allocate_untied_use(sweep, instr, &operands[1], &taken);
    allocate_untied_use(sweep, instr, &operands[2], &taken);
    allocate_untied_use(sweep, instr, &operands[MIR_BASE], &taken);
    allocate_untied_use(sweep, instr, &operands[MIR_INDEX], &taken);
    build_constants(sweep, taken.constants);
}

// The usual argument: a value's last use, and a register that nothing else wants.
static inline bool pass_in_place(Sweep *sweep, MirInstr *copy) {
    Reg reg = copy->operands[0].reg;
    Reg value = copy->operands[1].reg;
    if (reg >= FIRST_VIRTUAL || value < FIRST_VIRTUAL || sweep->values[value].is_in_register ||
        !(class_of(sweep->function, value)->members & sweep->cheap & ~sweep->occupied & reg_bit(reg)))
        return false;
    sweep->fixed &= ~reg_bit(reg);
    sweep->written |= reg_bit(reg);
    occupy(sweep, value, reg);
    copy->operands[1].reg = reg;
    if (UNLIKELY(sweep->makes_claims))
        insert(sweep, sweep->index, INSERT_USE, value, reg, 0);
    return true;
}

static inline void sweep_instruction(Sweep *sweep, MirInstr *instr) {
    if (instr->op == MIR_COPY && is_constant(sweep->function, instr->operands[1].reg))
        absorb_constant(sweep->function, instr);
    else if (instr->op == MIR_COPY && pass_in_place(sweep, instr))
        return;
    if (is_ordinary(instr) && !has_barred_registers(sweep->function, instr)) {
        allocate_ordinary(sweep, instr);
        return;
    }
    Taken taken = {.not_for_defs = sweep->fixed, .not_for_uses = sweep->fixed};
    honor_physical(sweep, instr, &taken);
    allocate_operands(sweep, instr, &taken);
}

static void emit_insertion(Sweep *sweep, const Insertion *insertion) {
    MirFunction *function = sweep->function;
    Reg value = insertion->value;
    LocalValue *state = &sweep->values[value];
    unsigned size = class_of(function, value)->size;
    if ((insertion->kind == INSERT_SPILL || insertion->kind == INSERT_RELOAD) && !state->slot)
        state->slot = new_spill_slot(function, size);
    sweep->written |= reg_bit(insertion->reg);
    switch ((InsertionKind)insertion->kind) {
    case INSERT_COPY:
        *mir_emit(function) = move_instr(insertion->reg, insertion->source, size);
        break;
    case INSERT_SPILL:
        *mir_emit(function) = move_instr(state->slot, insertion->reg, size);
        break;
    case INSERT_RELOAD:
        *mir_emit(function) = move_instr(insertion->reg, state->slot, size);
        break;
    case INSERT_CONSTANT:
        *mir_emit(function) = constant_instr(function, insertion->reg, value);
        if (sweep->makes_claims)
            *mir_emit(function) = claim_instr(MIR_CLAIM_DEF, value, insertion->reg);
        break;
    case INSERT_USE:
    case INSERT_DEF:
        *mir_emit(function) =
            claim_instr(insertion->kind == INSERT_USE ? MIR_CLAIM_USE : MIR_CLAIM_DEF, value, insertion->reg);
        break;
    }
}

static void merge_insertions(Sweep *sweep, MirBlock *block) {
    uint32_t done = 0;
    while (sweep->insertions.count) {
        const Insertion *insertion = &VEC_POP(sweep->insertions);
        mir_emit_all(sweep->function, block->instrs + done, insertion->before - done);
        done = insertion->before;
        emit_insertion(sweep, insertion);
    }
    mir_emit_all(sweep->function, block->instrs + done, block->count - done);
    mir_close_block(sweep->function, block);
}

static void sweep_block(Sweep *sweep, MirBlock *block) {
    sweep->fixed = 0;
    for (sweep->index = block->count; sweep->index-- > 0;)
        sweep_instruction(sweep, &block->instrs[sweep->index]);
    REG_EACH (reg, sweep->occupied)
        evict(sweep, (Reg)reg, 0);
    if (sweep->insertions.count) {
        merge_insertions(sweep, block);
        memset(sweep->pool_used, 0, sizeof sweep->pool_used);
    }
}

// Two edges from one block to another may bring a phi different values, so all but one get a block of their own.
static void split_parallel_edges(MirFunction *function) {
    Block *last_source = NEW_ARRAY(function->arena, Block, function->blocks.count);
    IndexVec order = {0};
    VEC_RESERVE(function->arena, order, function->order.count);
    VEC_EACH (const Block, source, function->order) {
        VEC_PUSH(function->arena, order, *source);
        for (uint32_t i = 0; i < mir_block(function, *source)->successors.count; i++) {
            Block target = mir_successor(mir_block(function, *source), i);
            if (last_source[target] == *source && mir_block(function, target)->phi_count)
                VEC_PUSH(function->arena, order, mir_split_edge(function, *source, i));
            last_source[target] = *source;
        }
    }
    function->order = order;
}

// Each phi gets a slot of its own, which its predecessors fill before they leave, whichever way they then go.
static void pass_phis_through_memory(MirFunction *function) {
    Place *slots = NULL;
    MIR_EACH_BLOCK (block, function) {
        if (!block->phi_count)
            continue;
        if (!slots)
            slots = NEW_UNSET_ARRAY(function->arena, Place, function->virtuals.count);
        for (const MirPhi *phi = block->phis; phi < block->phis + block->phi_count; phi++) {
            uint8_t size = class_of(function, phi->result)->size;
            slots[phi->result] =
                FIRST_SLOT_PLACE + mir_add_slot(function, size, MIN(size, function->frame.spill_alignment));
            *mir_emit(function) = (MirInstr){MIR_RELOAD, .size = size, .operands = {mir_def(phi->result)},
                                             .address = slot_address(slots[phi->result])};
        }
        mir_emit_all(function, block->instrs, block->count);
        mir_close_block(function, block);
    }
    if (!slots)
        return;
    split_parallel_edges(function);
    MIR_EACH_BLOCK (block, function) {
        bool is_open = false;
        VEC_EACH (IrEdge, edge, block->successors) {
            const MirBlock *target = mir_block(function, edge->block);
            if (target->phi_count && !is_open)
                mir_emit_all(function, block->instrs, block->count - 1);
            is_open |= target->phi_count > 0;
            for (const MirPhi *phi = target->phis; phi && phi < target->phis + target->phi_count; phi++)
                *mir_emit(function) = (MirInstr){MIR_SPILL, .size = class_of(function, phi->result)->size,
                                                 .operands = {mir_use(phi->arguments[edge->index])},
                                                 .address = slot_address(slots[phi->result])};
        }
        if (is_open) {
            mir_emit_all(function, mir_terminator(block), 1);
            mir_close_block(function, block);
        }
    }
    MIR_EACH_BLOCK (block, function)
        block->phi_count = 0;
}

// Parameters had best stay where they arrive.
static void hint_parameters(Sweep *sweep) {
    MIR_EACH_INSTR (instr, mir_block(sweep->function, ENTRY_BLOCK)) {
        if (instr->op != MIR_COPY || mir_is_virtual(instr->operands[1]))
            return;
        LocalValue *state = &sweep->values[instr->operands[0].reg];
        state->hint = (uint8_t)instr->operands[1].reg;
        state->has_hint = true;
    }
}

void allocate_locally(MirFunction *function) {
    pass_phis_through_memory(function);
    Sweep sweep = {
        .function = function,
        .values = NEW_ARRAY(function->arena, LocalValue, function->virtuals.count),
        .usable = ~function->frame.reserved,
        .cheap = ~(function->frame.reserved | function->target->callee_saved),
        .makes_claims = function->context->options.verify,
    };
    hint_parameters(&sweep);
    for (uint32_t i = function->order.count; i-- > 0;)
        sweep_block(&sweep, mir_block(function, function->order.items[i]));
    function->frame.written |= sweep.written;
    if (sweep.makes_claims)
        check_allocation(function);
}
