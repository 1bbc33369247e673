// Finds the loops, and gives each a preheader: the block for what is done once before it.
//
// A loop keeps its several back edges. Joining them would put a jump on every `continue` and every case of an
// interpreter, and the passes need only the block that they all come through.
#include "opt/loop_form.h"

#include "opt/passes.h"

// Phis and conversions cost nothing to run, but something to copy, so only so many go uncounted.
enum { INSTRS_PER_COST = 2 };

static void describe_edges(Loop *loop) {
    const IrEdgeVec *edges = &ir_block(loop->function, loop->header)->predecessors;
    VEC_EACH (const IrEdge, edge, *edges) {
        if (!loop_contains(loop, edge->block))
            loop->preheader = edge->block;
        else if (loop->back_edge_count++)
            loop->latch = ir_common_dominator(loop->tree, loop->latch, edge->block);
        else
            loop->latch = edge->block;
    }
    if (edges->count - loop->back_edge_count != 1 || ir_terminator(loop->function, loop->preheader)->op != IR_JUMP)
        loop->preheader = NO_BLOCK;
}

LoopVec find_loops(Optimizer *optimizer) {
    IrFunction *function = optimizer->function;
    if (function->calls_returns_twice)
        return (LoopVec){0};
    const IrLoops *nest = opt_loops(optimizer);
    LoopVec loops = {NEW_UNSET_ARRAY(optimizer->scratch, Loop, nest->count), nest->count, nest->count};
    for (uint32_t i = 0; i < nest->count; i++) {
        const IrLoop *shape = &nest->loops[i];
        loops.items[i] = (Loop){optimizer,
                                function,
                                opt_dominators(optimizer),
                                nest,
                                shape,
                                function->blocks.count,
                                .header = shape->header};
        describe_edges(&loops.items[i]);
    }
    return loops;
}

IrEdgeVec loop_exits(const Loop *loop) {
    IrEdgeVec exits = {0};
    LOOP_EACH_BLOCK(block, loop)
    for (uint32_t i = 0; i < ir_block(loop->function, block)->successors.count; i++)
        if (!loop_contains(loop, ir_successor(loop->function, block, i)))
            VEC_PUSH(loop->optimizer->scratch, exits, (IrEdge){block, i, 0});
    return exits;
}

bool is_exit_branch(const Loop *loop, Block block, uint32_t *leaving) {
    if (ir_terminator(loop->function, block)->op != IR_BRANCH)
        return false;
    *leaving = loop_contains(loop, ir_successor(loop->function, block, 0));
    return !loop_contains(loop, ir_successor(loop->function, block, *leaving));
}

bool may_interrupt(const IrFunction *function, const IrInstr *instr) {
    switch (instr->op) {
    case IR_LOAD:
    case IR_STORE:
    case IR_COPY:
    case IR_FILL:
        return instr->flags & (IR_VOLATILE | IR_ORDERING_MASK);
    case IR_SLOT_BEGIN:
    case IR_SLOT_END:
    case IR_PREFETCH:
        return false;
    default:
        return ir_op_is(instr->op, OP_UPDATES) && ir_has_effect(function, instr);
    }
}

bool has_one_way_out(const Loop *loop) {
    if (!loop->shape->is_innermost || loop_exits(loop).count != 1)
        return false;
    LOOP_EACH_BLOCK(block, loop) {
        // A cycle with several entries is no inner loop, yet it may never end.
        VEC_EACH (const IrEdge, edge, ir_block(loop->function, block)->predecessors)
            if (block != loop->header && loop->nest->order.position[edge->block] >= loop->nest->order.position[block])
                return false;
        IR_EACH_INSTR (value, loop->function, block)
            if (may_interrupt(loop->function, ir_instr(loop->function, value)))
                return false;
    }
    return true;
}

bool is_used_after(const Loop *loop, const IrUses *uses, Value value) {
    IR_EACH_USER (user, uses, value)
        if (!loop_contains(loop, ir_instr(loop->function, *user)->block))
            return true;
    return false;
}

bool loop_has_calls(const Loop *loop) {
    LOOP_EACH_BLOCK(block, loop)
    IR_EACH_INSTR (value, loop->function, block)
        if (ir_op(loop->function, value) == IR_CALL || ir_op(loop->function, value) == IR_ASM)
            return true;
    return false;
}

uint32_t loop_copy_cost(const Loop *loop, uint32_t limit) {
    uint32_t cost = 0;
    uint32_t count = 0;
    LOOP_EACH_BLOCK(block, loop) {
        IR_EACH_INSTR (value, loop->function, block) {
            cost += instr_cost(loop->function, ir_instr(loop->function, value));
            cost += ++count > INSTRS_PER_COST * limit;
        }
        if (cost > limit || !can_duplicate_block(loop->function, block))
            return UINT32_MAX;
    }
    return cost;
}

void redirect_entries(const Loop *loop, Block twin, Block newest) {
    const IrEdgeVec *edges = &ir_block(loop->function, loop->header)->predecessors;
    for (uint32_t i = edges->count; i-- > 0;) {
        IrEdge edge = edges->items[i];
        if (!loop_contains(loop, edge.block) && edge.block < newest)
            redirect_to_twin(loop->function, edge.block, edge.index, twin);
    }
}

Block *copy_loop(const Loop *loop, Duplicator *duplicator) {
    Block *copies = NEW_UNSET_ARRAY(loop->optimizer->scratch, Block, loop->shape->block_count);
    duplicate_blocks(duplicator, loop->shape->blocks, loop->shape->block_count, copies);
    return copies;
}

void bypass_loop(const Loop *loop, Block exiting, uint32_t leaving) {
    Block after = ir_split_edge(loop->function, exiting, leaving);
    ir_redirect_edge(loop->function, loop->preheader, 0, after);
}

bool sweep_if_changed(Optimizer *optimizer, bool changed) {
    if (changed) {
        ir_apply_forwards(optimizer->function);
        remove_dead_code(optimizer);
    }
    return changed;
}

static void drop_needless_phis(IrFunction *function, Block block) {
    IR_EACH_PHI (phi, function, block) {
        const IrInstr *instr = ir_instr(function, phi);
        uint32_t agreeing = 1;
        while (agreeing < instr->count && instr->list[agreeing] == instr->list[0])
            agreeing++;
        if (agreeing == instr->count)
            ir_replace(function, phi, instr->list[0]);
    }
}

// The new block starts as a twin of the header, so that the entries bring their phi operands along.
bool add_preheader(Loop *loop) {
    IrFunction *function = loop->function;
    if (loop->preheader || ir_block(function, loop->header)->is_pinned)
        return false;
    Block preheader = ir_add_block(function);
    IrBuilder builder =
        ir_builder_at_end(function, preheader, debug_out_of_order(function, function->locations[loop_landmark(loop)]));
    ir_jump(&builder, loop->header);
    Value last_phi = ir_instr(function, ir_first_after_phis(function, loop->header))->previous;
    for (Value phi = last_phi; phi; phi = ir_instr(function, phi)->previous) {
        Value twin = ir_add_phi(function, preheader, ir_type_of(function, phi));
        ir_instr(function, phi)->list[ir_instr(function, phi)->count - 1] = twin;
    }
    redirect_entries(loop, preheader, preheader);
    drop_needless_phis(function, preheader);
    loop->preheader = preheader;
    return true;
}

bool add_preheaders(Optimizer *optimizer) {
    LoopVec loops = find_loops(optimizer);
    bool changed = false;
    VEC_EACH (Loop, loop, loops)
        changed |= add_preheader(loop);
    return changed;
}
