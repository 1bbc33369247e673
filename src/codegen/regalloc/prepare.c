// Readies the virtual registers for allocation.
//
// A copy between two of them is needless in SSA form: its users can read the original.
//
// A floating constant is replaced by a register for each place that uses it: one for a whole loop, if the loop runs it
// often enough, or else one for each stretch of a block between calls. None of them has a defining instruction. Like
// any value that starts out in memory, each is "reloaded" where it enters a register. A parameter on the stack is such
// a constant too, but one that is often used gets a single register for the whole function.
#include "codegen/regalloc/allocator.h"

// A constant is kept across a loop for a use that runs this often for each entry to the loop...
static const float HOIST_PER_ENTRY = 2.0F;
// ...and for each iteration. Rarer ones would lose their register anyway, and cost time until they do.
static const float HOIST_PER_ITERATION = 0.2F;

// A parameter on the stack is loaded at the start if that saves loading it this often for each call.
static const float LOADS_WORTH_A_REGISTER = 1.25F;

typedef struct {
    Reg reg;
    uint32_t stretch;
} LocalCopy;

typedef struct {
    Allocator *allocator;
    Reg *originals;          // By register: what it is a copy of, or 0.
    LocalCopy *local_copies; // By constant.
    Reg *lasting_copies;     // By constant, for those that have one for the whole function; or null.
    Map loop_copies;         // By constant and loop header.
    uint32_t stretch;
    const IrLoop *loop; // Out of which the current block's constants are hoisted, or null.
} Preparation;

static void count_loop_entries(Allocator *allocator) {
    const IrLoops *loops = allocator->loops;
    allocator->loop_entries = NEW_ARRAY(allocator->arena, float, loops->count);
    for (uint32_t i = 0; i < loops->count; i++) {
        VEC_EACH (IrEdge, edge, mir_block(allocator->function, loops->loops[i].header)->predecessors) {
            const MirBlock *source = mir_block(allocator->function, edge->block);
            if (!ir_loop_contains(loops, &loops->loops[i], edge->block))
                allocator->loop_entries[i] += source->frequency * source->successors.items[edge->index].probability;
        }
    }
}

static const IrLoop *loop_to_hoist_from(const Allocator *allocator, Block block) {
    const MirFunction *function = allocator->function;
    const IrLoop *loop = allocator->loops->innermost[block];
    float frequency = mir_block(function, block)->frequency;
    bool pays = loop && function->ir->options.goal != GOAL_SIZE &&
                frequency >= HOIST_PER_ENTRY * loop_entries(allocator, loop) &&
                frequency >= HOIST_PER_ITERATION * mir_block(function, loop->header)->frequency;
    return pays ? loop : NULL;
}

static Reg clone_register(MirFunction *function, Reg reg) {
    VEC_PUSH(function->arena, function->virtuals, function->virtuals.items[reg]);
    return function->virtuals.count - 1;
}

static Reg copy_of_constant(Preparation *preparation, Reg reg) {
    Allocator *allocator = preparation->allocator;
    uint32_t constant = allocator->function->virtuals.items[reg].constant;
    if (preparation->lasting_copies && preparation->lasting_copies[constant - 1])
        return preparation->lasting_copies[constant - 1];
    if (preparation->loop) {
        MapValue *copy =
            map_slot(allocator->arena, &preparation->loop_copies, pair_key(constant, preparation->loop->header));
        if (!copy->number) {
            copy->number = clone_register(allocator->function, reg);
            VEC_PUSH(allocator->arena, allocator->hoisted, (Hoisted){(Reg)copy->number, preparation->loop});
        }
        return (Reg)copy->number;
    }
    LocalCopy *copy = &preparation->local_copies[constant - 1];
    if (copy->stretch != preparation->stretch)
        *copy = (LocalCopy){clone_register(allocator->function, reg), preparation->stretch};
    return copy->reg;
}

static bool is_parameter_in_memory(const MirFunction *function, const MirVirtual *virtual) {
    return virtual->is_in_memory && function->constants.items[virtual->constant - 1].address.kind == MIR_AT_INCOMING;
}

static bool has_parameters_in_memory(const MirFunction *function) {
    VEC_EACH (MirInstr, definition, function->constants)
        if (is_parameter_in_memory(function, &function->virtuals.items[definition->operands[0].reg]))
            return true;
    return false;
}

// By constant. A copy loads straight into its result, and so does a tied use.
static float *count_loads(const Allocator *allocator) {
    const MirFunction *function = allocator->function;
    float *loads = NEW_ARRAY(allocator->arena, float, function->constants.count);
    const MirBlock **counted_in = NEW_ARRAY(allocator->arena, const MirBlock *, function->constants.count);
    MIR_EACH_BLOCK (block, function) {
        MIR_EACH_INSTR (instr, block) {
            for (unsigned i = 0; i < MIR_OPERAND_COUNT && instr->op != MIR_COPY && !(instr->flags & MIR_HAS_LIST);
                 i++) {
                const MirVirtual *virtual = &function->virtuals.items[instr->operands[i].reg];
                if (!is_parameter_in_memory(function, virtual) || counted_in[virtual->constant - 1] == block ||
                    (i == 1 && instr->operands[0].role == MIR_TIED_DEF))
                    continue;
                counted_in[virtual->constant - 1] = block;
                loads[virtual->constant - 1] += weight_of_frequency(allocator, block->frequency);
            }
        }
    }
    return loads;
}

static void choose_lasting_copies(Preparation *preparation) {
    Allocator *allocator = preparation->allocator;
    MirFunction *function = allocator->function;
    const float *loads = count_loads(allocator);
    preparation->lasting_copies = NEW_ARRAY(allocator->arena, Reg, function->constants.count);
    for (uint32_t i = 0; i < function->constants.count; i++) {
        if (loads[i] <= LOADS_WORTH_A_REGISTER * weight_of_frequency(allocator, 1))
            continue;
        preparation->lasting_copies[i] = clone_register(function, function->constants.items[i].operands[0].reg);
        VEC_PUSH(allocator->arena, allocator->hoisted, (Hoisted){preparation->lasting_copies[i], NULL});
    }
}

static Reg original_of(const Preparation *preparation, Reg reg) {
    return preparation->originals[reg] ? preparation->originals[reg] : reg;
}

// Lets `source` stand for `copy`, if it fits wherever that does.
static bool propagate(Preparation *preparation, Reg copy, Reg source) {
    MirFunction *function = preparation->allocator->function;
    const RegisterClass *wanted = class_of(function, copy);
    const RegisterClass *given = class_of(function, source);
    if (given->members != wanted->members)
        return false;
    if (given->size < wanted->size)
        function->virtuals.items[source].class = function->virtuals.items[copy].class;
    preparation->originals[copy] = source;
    return true;
}

// Says whether the instruction stays.
static bool prepare_instruction(Preparation *preparation, MirInstr *instr) {
    MirFunction *function = preparation->allocator->function;
    bool has_constant = false;
    MIR_EACH_OPERAND (operand, function, instr) {
        if (!mir_is_virtual(*operand))
            continue;
        operand->reg = original_of(preparation, operand->reg);
        has_constant |= is_constant(function, operand->reg);
    }
    MirOperand *operands = mir_operands(function, instr);
    if (instr->op == MIR_COPY && mir_is_virtual(operands[0]) && mir_is_virtual(operands[1]) &&
        propagate(preparation, operands[0].reg, operands[1].reg))
        return false;
    if (!has_constant)
        return true;
    if (instr->op == MIR_COPY) {
        absorb_constant(function, instr);
        return true;
    }
    // A tied constant needs no register of its own: it is built in that of the result.
    if (can_commute(instr) && is_constant(function, operands[1].reg))
        SWAP(MirOperand, operands[1], operands[2]);
    if (can_commute(instr) && is_constant(function, operands[1].reg))
        instr->flags &= ~MIR_COMMUTES;
    MIR_EACH_OPERAND (operand, function, instr)
        if (is_constant(function, operand->reg) && !(operand > operands && operand[-1].role == MIR_TIED_DEF))
            operand->reg = copy_of_constant(preparation, operand->reg);
    return true;
}

// With one predecessor, phis are plain copies.
static void turn_phis_into_copies(MirFunction *function, MirBlock *block) {
    for (const MirPhi *phi = block->phis; phi < block->phis + block->phi_count; phi++)
        *mir_emit(function) = (MirInstr){MIR_COPY, .size = class_of(function, phi->result)->size,
                                         .operands = {mir_def(phi->result), mir_use(phi->arguments[0])}};
    mir_emit_all(function, block->instrs, block->count);
    mir_close_block(function, block);
    block->phi_count = 0;
}

static void prepare_block(Preparation *preparation, MirBlock *block) {
    if (block->phi_count && block->predecessors.count == 1)
        turn_phis_into_copies(preparation->allocator->function, block);
    preparation->stretch++;
    MirInstr *kept = block->instrs;
    MIR_EACH_INSTR (instr, block) {
        if (!prepare_instruction(preparation, instr))
            continue;
        preparation->stretch += (instr->flags & MIR_CALLS) != 0;
        if (kept != instr)
            *kept = *instr;
        kept++;
    }
    block->count = (uint32_t)(kept - block->instrs);
}

void prepare_registers(Allocator *allocator) {
    MirFunction *function = allocator->function;
    count_loop_entries(allocator);
    Preparation preparation = {
        .allocator = allocator,
        .originals = NEW_ARRAY(allocator->arena, Reg, function->virtuals.count),
    };
    preparation.local_copies = NEW_ARRAY(allocator->arena, LocalCopy, function->constants.count);
    if (has_parameters_in_memory(function))
        choose_lasting_copies(&preparation);
    VEC_EACH (uint32_t, block, function->order) {
        preparation.loop = loop_to_hoist_from(allocator, *block);
        prepare_block(&preparation, mir_block(function, *block));
    }
    MIR_EACH_BLOCK (block, function)
        for (uint32_t i = 0; i < block->phi_count; i++)
            for (uint32_t j = 0; j < block->predecessors.count; j++)
                block->phis[i].arguments[j] = original_of(&preparation, block->phis[i].arguments[j]);
}
