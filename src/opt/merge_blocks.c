// Tidies the graph: leads edges past blocks that only jump, turns a branch whose edges are alike into a jump, and joins
// a block to its only predecessor.
#include "opt/passes.h"

// An edge that cannot be split must not reach phis, and the ordinary edge out of such a terminator keeps its own block.
static bool may_redirect_from(const IrFunction *function, Block block) {
    IrOp op = ir_terminator(function, block)->op;
    return op != IR_INDIRECT_JUMP && op != IR_ASM_GOTO && op != IR_CATCH;
}

static bool bypass_if_empty(IrFunction *function, Block block) {
    const IrBlock *holder = ir_block(function, block);
    if (block == ENTRY_BLOCK || holder->is_pinned || ir_op(function, holder->first) != IR_JUMP ||
        ir_successor(function, block, 0) == block)
        return false;
    bool changed = false;
    for (uint32_t i = holder->predecessors.count; i-- > 0;) {
        IrEdge edge = holder->predecessors.items[i];
        if (may_redirect_from(function, edge.block)) {
            ir_bypass(function, edge.block, edge.index, 0);
            changed = true;
        }
    }
    if (!holder->predecessors.count)
        ir_remove_block(function, block);
    return changed;
}

static bool has_alike_edges(const IrFunction *function, Block block) {
    IrOp op = ir_terminator(function, block)->op;
    const IrEdgeVec *edges = &ir_block(function, block)->successors;
    if (op != IR_BRANCH && op != IR_SWITCH)
        return false;
    for (uint32_t i = 1; i < edges->count; i++)
        if (edges->items[i].block != edges->items[0].block ||
            !ir_phis_agree(function, edges->items[0].block, edges->items[0].index, edges->items[i].index))
            return false;
    return true;
}

// Going backward, a chain of empty blocks is bypassed once. Going forward, a chain of blocks moves each instruction
// once.
bool merge_blocks(Optimizer *optimizer) {
    IrFunction *function = optimizer->function;
    IrOrder order = opt_order(optimizer);
    bool changed = false;
    for (uint32_t i = order.count; i-- > 0;) {
        Block block = order.blocks[i];
        if (has_alike_edges(function, block)) {
            ir_keep_only_successor(function, block, 0);
            changed = true;
        }
        changed |= bypass_if_empty(function, block);
    }
    for (uint32_t i = 0; i < order.count; i++)
        while (ir_block(function, order.blocks[i])->first && ir_absorb_successor(function, order.blocks[i]))
            changed = true;
    return changed;
}
