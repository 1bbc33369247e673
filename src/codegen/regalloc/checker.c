// Proves an allocation right, whichever allocator made it.
//
// Around each instruction the allocator has left claims: which value it reads from which place, and which it writes
// where. Each use is an obligation, "this place holds that value", that is carried backward: through a move it becomes
// one about the move's source, through a phi one about the argument, and the value's definition in that place meets it.
// The allocation is wrong if anything else writes the place first, or if the obligation reaches the function's start.
#include "codegen/regalloc/place.h"
#include "support/context.h"
#include "support/diagnostics.h"

typedef struct {
    Reg value;
    Place place;
    uint8_t size; // How many bytes of it matter.
} Obligation;

typedef VEC(Obligation) ObligationVec;

typedef struct {
    ObligationVec pending; // At the block's end, and not yet carried through it.
    Map seen;
    bool is_queued;
} BlockState;

typedef struct {
    MirFunction *function;
    Arena *arena;
    BlockState *blocks;
    IndexVec queue;
    ObligationVec open; // At the current point of the current block.
    Block block;
} Checker;

static _Noreturn void fail(const Checker *checker, const char *what, Obligation obligation) {
    const char *const *names = checker->function->target->register_names;
    const char *place = is_register(obligation.place)
                            ? names[obligation.place]
                            : arena_format(checker->arena, "slot%u", obligation.place - FIRST_SLOT_PLACE);
    internal_error(checker->function->context, "register allocation: v%u in %s %s in block %u", obligation.value, place,
                   what, checker->block);
}

// The allocator may give one constant several registers.
static Reg canonical(const MirFunction *function, Reg value) {
    uint32_t constant = function->virtuals.items[value].constant;
    return constant ? function->constants.items[constant - 1].operands[0].reg : value;
}

static void require(Checker *checker, Reg value, Place place) {
    VEC_EACH (Obligation, other, checker->open)
        if (other->value == value && other->place == place)
            return;
    VEC_PUSH(checker->arena, checker->open,
             (Obligation){value, place, value < FIRST_VIRTUAL ? 0 : class_of(checker->function, value)->size});
}

// Something writes `value` to the place.
static void define(Checker *checker, Reg value, Place place) {
    for (uint32_t i = checker->open.count; i-- > 0;) {
        Obligation *obligation = &checker->open.items[i];
        if (obligation->place != place)
            continue;
        if (obligation->value != value)
            fail(checker, "is overwritten", *obligation);
        *obligation = VEC_POP(checker->open);
    }
}

static void cross_move(Checker *checker, Place to, Place from, unsigned size) {
    VEC_EACH (Obligation, obligation, checker->open) {
        if (obligation->place != to)
            continue;
        if (size < obligation->size)
            fail(checker, "is moved only in part", *obligation);
        obligation->place = from;
    }
}

// A physical register that the code names in its own right is a value too, which no move may disturb.
static bool is_wanted_as_itself(const Checker *checker, Reg reg) {
    VEC_EACH (Obligation, obligation, checker->open)
        if (obligation->value == reg && obligation->place == reg)
            return true;
    return false;
}

static void check_constraints(const Checker *checker, const MirInstr *instr) {
    MIR_EACH_OPERAND (operand, checker->function, instr) {
        Obligation subject = {operand->reg, operand->reg, 0};
        if (mir_is_virtual(*operand))
            fail(checker, "has no register", (Obligation){operand->reg, 0, 0});
        if (operand->role == MIR_TIED_DEF && operand->reg != operand[1].reg)
            fail(checker, "is not tied", subject);
        if (operand->role != MIR_EARLY_DEF)
            continue;
        MIR_EACH_OPERAND (other, checker->function, instr)
            if (other != operand && other->role && other->reg == operand->reg)
                fail(checker, "is written early but shared", subject);
    }
}

static void cross_call(const Checker *checker) {
    RegSet half_saved = checker->function->target->half_saved;
    VEC_EACH (Obligation, obligation, checker->open)
        if (obligation->size > 8 && is_register(obligation->place) && half_saved & reg_bit((Reg)obligation->place))
            fail(checker, "is kept only in part by a call", *obligation);
}

static void cross_instruction(Checker *checker, const MirInstr *instr, bool is_first_visit) {
    const MirFunction *function = checker->function;
    Reg reg = instr->operands[0].reg;
    Place slot = FIRST_SLOT_PLACE + instr->address.anchor;
    if (instr->op == MIR_CLAIM_USE || instr->op == MIR_CLAIM_DEF) {
        Obligation claim = {canonical(function, (Reg)instr->immediate), instr->address.anchor, 0};
        if (instr->op == MIR_CLAIM_DEF)
            define(checker, claim.value, claim.place);
        else if (is_first_visit)
            require(checker, claim.value, claim.place);
    } else if (instr->op == MIR_SPILL) {
        cross_move(checker, slot, reg, instr->size);
    } else if ((instr->op == MIR_COPY || instr->op == MIR_RELOAD) && !is_wanted_as_itself(checker, reg)) {
        cross_move(checker, reg, instr->op == MIR_COPY ? instr->operands[1].reg : slot, instr->size);
    } else {
        MirEffects effects = function->effects.items[instr->effects];
        MIR_EACH_OPERAND (operand, function, instr)
            if (mir_is_def(*operand))
                effects.writes |= reg_bit(operand->reg);
        REG_EACH (written, effects.writes)
            define(checker, (Reg)written, (Place)written);
        if (instr->flags & MIR_CALLS)
            cross_call(checker);
        if (!is_first_visit)
            return;
        check_constraints(checker, instr);
        REG_EACH (read, effects.reads)
            require(checker, (Reg)read, (Place)read);
    }
}

static void pass_to_predecessors(Checker *checker, const MirBlock *block, Obligation obligation) {
    if (obligation.value < FIRST_VIRTUAL)
        return;
    if (checker->block == ENTRY_BLOCK)
        fail(checker, "is never written", obligation);
    const Reg *arguments = NULL;
    for (uint32_t i = 0; i < block->phi_count; i++)
        if (block->phis[i].result == obligation.value)
            arguments = block->phis[i].arguments;
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        Block predecessor = block->predecessors.items[i].block;
        BlockState *state = &checker->blocks[predecessor];
        Reg value = arguments ? canonical(checker->function, arguments[i]) : obligation.value;
        if (map_slot(checker->arena, &state->seen, pair_key(value, obligation.place))->number++)
            continue;
        uint8_t size = MIN(obligation.size, class_of(checker->function, value)->size);
        VEC_PUSH(checker->arena, state->pending, (Obligation){value, obligation.place, size});
        if (!state->is_queued)
            VEC_PUSH(checker->arena, checker->queue, predecessor);
        state->is_queued = true;
    }
}

static void cross_block(Checker *checker, Block index, bool is_first_visit) {
    const MirBlock *block = mir_block(checker->function, index);
    BlockState *state = &checker->blocks[index];
    checker->block = index;
    checker->open.count = 0;
    VEC_EACH (Obligation, obligation, state->pending)
        VEC_PUSH(checker->arena, checker->open, *obligation);
    state->pending.count = 0;
    for (uint32_t i = block->count; i-- > 0 && (is_first_visit || checker->open.count);)
        cross_instruction(checker, &block->instrs[i], is_first_visit);
    VEC_EACH (Obligation, obligation, checker->open)
        pass_to_predecessors(checker, block, *obligation);
}

static void remove_claims(MirBlock *block) {
    uint32_t count = 0;
    MIR_EACH_INSTR (instr, block)
        if (instr->op != MIR_CLAIM_USE && instr->op != MIR_CLAIM_DEF && !is_idle_copy(instr))
            block->instrs[count++] = *instr;
    block->count = count;
}

void check_allocation(MirFunction *function) {
    Arena *arena = function->arena;
    ArenaMark mark = arena_mark(arena);
    Checker checker = {function, arena, .blocks = NEW_ARRAY(arena, BlockState, function->blocks.count)};
    for (uint32_t i = function->order.count; i-- > 0;)
        cross_block(&checker, function->order.items[i], true);
    for (uint32_t i = 0; i < checker.queue.count; i++) {
        checker.blocks[checker.queue.items[i]].is_queued = false;
        cross_block(&checker, checker.queue.items[i], false);
    }
    MIR_EACH_BLOCK (block, function)
        remove_claims(block);
    arena_release(arena, mark);
}
