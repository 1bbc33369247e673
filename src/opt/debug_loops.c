// A pass may put code of its own before a loop, to do some of the iterations, and give that the loop's locations. Their
// states name the loop's values, which the new code does not have. That is harmless until the rest of the loop is
// simplified: a counter that turned out to be 16 there would be 16 in the new code too.
//
// So each value of such a loop becomes a key that is bound only where its instruction dominates.
#include "opt/debug_loops.h"

#include "ir/debug_layer.h"

static bool has_new_work(const IrFunction *function, Block first_new) {
    for (Block block = first_new; block < function->blocks.count; block++)
        if (ir_block(function, block)->first && ir_first_after_phis(function, block) != ir_block(function, block)->last)
            return true;
    return false;
}

static bool has_new_entry(const IrFunction *function, const IrLoop *loop, Block first_new) {
    VEC_EACH (const IrEdge, edge, ir_block(function, loop->header)->predecessors)
        if (edge->block >= first_new)
            return loop->header < first_new;
    return false;
}

void confine_loop_values(Optimizer *optimizer, Block first_new) {
    IrFunction *function = optimizer->function;
    if (!has_new_work(function, first_new))
        return;
    // Not the optimizer's analyses: whether those exist must not depend on -g.
    ArenaMark mark = arena_mark(optimizer->scratch);
    IrDominators tree = ir_dominators(function, optimizer->scratch);
    IrLoops nest = ir_loops(function, &tree, optimizer->scratch);
    DebugLayer layer = {.function = function, .arena = optimizer->scratch};
    for (uint32_t i = 0; i < tree.order.count; i++) {
        Block block = tree.order.blocks[i];
        if (!nest.innermost[block] || !has_new_entry(function, nest.innermost[block], first_new))
            continue;
        IR_EACH_INSTR (value, function, block) {
            DebugValue key = debug_make_varying(function, value);
            if (key)
                debug_bind_at_start(&layer, block, key, debug_track(function, value));
        }
    }
    debug_finish_layer(&layer, &tree);
    arena_release(optimizer->scratch, mark);
}
