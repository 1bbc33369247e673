// Removes the edges to blocks that do nothing but claim to be unreachable. They stay until value ranges have learnt
// from their conditions; a switch keeps its default, which spares it the bounds check.
#include "opt/passes.h"

static bool is_impossible(const IrFunction *function, Block block) {
    Value value = ir_terminator(function, block)->op == IR_UNREACHABLE ? ir_block(function, block)->first : NO_VALUE;
    while (ir_op(function, value) == IR_PHI || ir_op(function, value) == IR_SLOT_END)
        value = ir_instr(function, value)->next;
    return ir_op(function, value) == IR_UNREACHABLE;
}

bool drop_impossible_edges(Optimizer *optimizer) {
    IrFunction *function = optimizer->function;
    bool changed = false;
    if (!ir_may_contain(function, IR_UNREACHABLE))
        return false;
    IR_EACH_BLOCK (block, function) {
        for (uint32_t i = 0; i < 2 && ir_terminator(function, block)->op == IR_BRANCH; i++) {
            if (is_impossible(function, ir_successor(function, block, i))) {
                ir_keep_only_successor(function, block, 1 - i);
                changed = true;
            }
        }
    }
    return changed;
}
