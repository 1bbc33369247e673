// Conditional execution. A short block that a branch skips runs under the opposite condition instead, and so may both
// arms of a choice. The optimizer has done that for plain values; this is for stores, loads, returns and moves.
//
//     beq L;  str r1, [r0];  L:    =>    strne r1, [r0]
#include "codegen/debug/trace.h"
#include "target/arm/machine.h"

// More instructions than this would take longer to pass over than a branch does, and would need a second `it`.
enum { MOST_CONDITIONAL = 4 };

typedef struct {
    MirFunction *function;
    uint32_t *arrivals; // By block, the edges that lead there.
} Predicator;

// Any other unwind rule would be wrong when the condition fails.
static bool is_harmless_rule(const MirInstr *instr) {
    return instr->op == MIR_CFI_REMEMBER || instr->op == MIR_CFI_RECALL;
}

static bool can_be_conditional(const MirInstr *instr) {
    MirTraits traits = arm_describe(instr);
    bool returns = instr->op == ARM_BX || instr->op == ARM_POP;
    return !traits.reads_flags && !traits.writes_flags && (!traits.is_barrier || returns) && traits.latency <= 4;
}

// How many instructions the block has, but for its last `spared` ones; or too many if they cannot be conditional.
static uint32_t conditional_length(const Predicator *predicator, Block number, uint32_t spared) {
    const MirBlock *block = mir_block(predicator->function, number);
    if (predicator->arrivals[number] != 1 || block->label || block->is_pinned || block->is_cold)
        return MOST_CONDITIONAL + 1;
    uint32_t length = 0;
    for (uint32_t i = 0; i + spared < block->count && length <= MOST_CONDITIONAL; i++)
        if (!is_harmless_rule(&block->instrs[i]))
            length += can_be_conditional(&block->instrs[i]) ? 1 : MOST_CONDITIONAL + 1;
    return length;
}

static MirInstr *last_jump(const MirBlock *block) {
    MirInstr *last = block->count ? mir_terminator(block) : NULL;
    return last && last->op == ARM_B && last->address.kind == MIR_AT_BLOCK ? last : NULL;
}

// Moves the block's instructions to the end of the one that is being written.
static void absorb(MirFunction *function, MirBlock *block, uint32_t spared, unsigned condition) {
    for (uint32_t i = 0; i + spared < block->count; i++) {
        MirInstr *instr = mir_emit(function);
        *instr = block->instrs[i];
        instr->condition = (uint8_t)(is_harmless_rule(instr) ? ARM_ALWAYS : condition);
        trace_make_conditional(function, instr);
    }
    block->count = 0;
}

// `following` are the blocks after the one that branches, of which there are at least two.
static void predicate_after(const Predicator *predicator, MirBlock *block, const Block *following, uint32_t count) {
    MirFunction *function = predicator->function;
    const MirInstr *branch = last_jump(block);
    if (!branch || !branch->condition || branch->address.anchor != following[1])
        return;
    const MirInstr *skip = last_jump(mir_block(function, following[0]));
    bool has_else = skip && !skip->condition && count > 2 && skip->address.anchor == following[2];
    uint32_t length = conditional_length(predicator, following[0], has_else) +
                      (has_else ? conditional_length(predicator, following[1], 0) : 0);
    bool is_shorter_as_cbz = uses_thumb(function) && !has_else && block->count > 1 &&
                             arm_compares_with_zero(branch - 1) && (branch->condition | 1) == ARM_NE &&
                             arm_is_low(branch[-1].operands[1].reg);
    if (length > MOST_CONDITIONAL || is_shorter_as_cbz)
        return;
    mir_emit_all(function, block->instrs, block->count - 1);
    absorb(function, mir_block(function, following[0]), has_else, branch->condition ^ 1);
    if (has_else)
        absorb(function, mir_block(function, following[1]), 0, branch->condition);
    mir_close_block(function, block);
}

void arm_predicate_blocks(MirFunction *function) {
    Predicator predicator = {function, NEW_ARRAY(function->arena, uint32_t, function->blocks.count)};
    MIR_EACH_BLOCK (block, function)
        VEC_EACH (IrEdge, edge, block->successors)
            predicator.arrivals[edge->block]++;
    const IndexVec order = function->order;
    for (uint32_t i = 0; i + 2 < order.count; i++)
        predicate_after(&predicator, mir_block(function, order.items[i]), &order.items[i + 1], order.count - i - 1);
}
