#include "ir/edit.h"

#include "support/context.h"

// A phi's `aux` is the room in its list, where that is more than its count.
static void extend_phi(IrFunction *function, Value value) {
    IrInstr *phi = ir_instr(function, value);
    if (phi->count >= phi->aux) {
        phi->aux = 2 * phi->count + 2;
        Value *list = ir_new_list(function, phi->aux);
        memcpy(list, phi->list, phi->count * sizeof(Value));
        phi->list = list;
    }
    phi->list[phi->count++] = NO_VALUE;
}

// Enters a successor edge, which already stands in its source's list, in the list of `to`.
static uint32_t attach(IrFunction *function, Block from, uint32_t successor, Block to) {
    IrEdgeVec *predecessors = &ir_block(function, to)->predecessors;
    IrEdge *edge = &ir_block(function, from)->successors.items[successor];
    function->graph_version++;
    edge->block = to;
    edge->index = predecessors->count;
    VEC_PUSH(&function->arena, *predecessors, (IrEdge){from, successor, 0});
    IR_EACH_PHI (phi, function, to)
        extend_phi(function, phi);
    return edge->index;
}

// Takes a successor edge out of its target's list.
static void detach(IrFunction *function, Block from, uint32_t successor) {
    IrEdge edge = ir_block(function, from)->successors.items[successor];
    IrEdgeVec *predecessors = &ir_block(function, edge.block)->predecessors;
    IrEdge moved = VEC_POP(*predecessors);
    function->graph_version++;
    if (edge.index < predecessors->count) {
        predecessors->items[edge.index] = moved;
        ir_block(function, moved.block)->successors.items[moved.index].index = edge.index;
    }
    IR_EACH_PHI (value, function, edge.block) {
        IrInstr *phi = ir_instr(function, value);
        phi->list[edge.index] = phi->list[--phi->count];
    }
}

static void set_successor(IrFunction *function, Block from, uint32_t successor, IrEdge edge) {
    ir_block(function, from)->successors.items[successor] = edge;
    ir_block(function, edge.block)->predecessors.items[edge.index] = (IrEdge){from, successor, 0};
}

uint32_t ir_add_edge(IrFunction *function, Block from, Block to) {
    IrEdgeVec *successors = &ir_block(function, from)->successors;
    VEC_PUSH(&function->arena, *successors, (IrEdge){.probability = 1});
    return attach(function, from, successors->count - 1, to);
}

void ir_remove_edge(IrFunction *function, Block from, uint32_t successor) {
    detach(function, from, successor);
    IrEdgeVec *successors = &ir_block(function, from)->successors;
    IrEdge moved = VEC_POP(*successors);
    if (successor < successors->count)
        set_successor(function, from, successor, moved);
}

uint32_t ir_redirect_edge(IrFunction *function, Block from, uint32_t successor, Block to) {
    detach(function, from, successor);
    return attach(function, from, successor, to);
}

void ir_bypass(IrFunction *function, Block from, uint32_t successor, uint32_t onward) {
    IrEdge first = ir_block(function, from)->successors.items[successor];
    IrEdge second = ir_block(function, first.block)->successors.items[onward];
    uint32_t index = ir_add_edge(function, from, second.block);
    IR_EACH_PHI (phi, function, second.block) {
        Value *operands = ir_instr(function, phi)->list;
        operands[index] = ir_value_on_edge(function, operands[second.index], first);
    }
    // The new edge takes the old one's place among the successors.
    ir_remove_edge(function, from, successor);
    ir_block(function, from)->successors.items[successor].probability = first.probability;
}

static void append_terminator(IrFunction *function, Block block, IrOp op, IrLocation location) {
    ir_insert(function, &(IrInstr){.op = op}, block, NO_VALUE, location);
}

Block ir_split_edge(IrFunction *function, Block from, uint32_t successor) {
    Block middle = ir_add_block(function);
    IrEdge onward = ir_block(function, from)->successors.items[successor];
    onward.probability = 1;
    VEC_PUSH(&function->arena, ir_block(function, middle)->successors, onward);
    set_successor(function, middle, 0, onward);
    attach(function, from, successor, middle);
    append_terminator(function, middle, IR_JUMP, function->locations[ir_block(function, from)->last]);
    return middle;
}

Block ir_block_on_edge(IrFunction *function, IrEdge incoming) {
    bool is_only_way = ir_block(function, incoming.block)->successors.count == 1;
    return is_only_way ? incoming.block : ir_split_edge(function, incoming.block, incoming.index);
}

// Gives all of one block's successors to another that has none.
static void move_successors(IrFunction *function, Block from, Block to) {
    IrEdgeVec *successors = &ir_block(function, to)->successors;
    function->graph_version++;
    SWAP(IrEdgeVec, *successors, ir_block(function, from)->successors);
    VEC_EACH (IrEdge, edge, *successors)
        ir_block(function, edge->block)->predecessors.items[edge->index].block = to;
}

Block ir_split_block(IrFunction *function, Value first) {
    Block tail = ir_add_block(function);
    Block head = ir_instr(function, first)->block;
    ir_move_rest(function, first, tail);
    move_successors(function, head, tail);
    return tail;
}

void ir_keep_only_successor(IrFunction *function, Block block, uint32_t successor) {
    IrEdgeVec *successors = &ir_block(function, block)->successors;
    for (uint32_t i = successors->count; i-- > 0;)
        if (i != successor)
            ir_remove_edge(function, block, i);
    successors->items[0].probability = 1;
    ir_rewrite(function, ir_block(function, block)->last, (IrInstr){.op = IR_JUMP});
}

static void remove_successors(IrFunction *function, Block block) {
    for (uint32_t i = ir_block(function, block)->successors.count; i-- > 0;)
        ir_remove_edge(function, block, i);
}

void ir_remove_terminator(IrFunction *function, Block block) {
    remove_successors(function, block);
    ir_remove(function, ir_block(function, block)->last);
}

bool ir_absorb_successor(IrFunction *function, Block block) {
    if (ir_terminator(function, block)->op != IR_JUMP)
        return false;
    Block next = ir_successor(function, block, 0);
    if (next == block || ir_block(function, next)->predecessors.count != 1 || ir_block(function, next)->is_pinned)
        return false;
    IR_EACH_PHI (phi, function, next)
        ir_replace(function, phi, ir_instr(function, phi)->list[0]);
    ir_remove_terminator(function, block);
    ir_move_rest(function, ir_block(function, next)->first, block);
    move_successors(function, next, block);
    return true;
}

void ir_swap_successors(IrFunction *function, Block block) {
    IrEdge first = ir_block(function, block)->successors.items[0];
    IrEdge second = ir_block(function, block)->successors.items[1];
    set_successor(function, block, 0, second);
    set_successor(function, block, 1, first);
}

// Other code that cannot run may still name these values, so they become undefined rather than vanish.
static void remove_from(IrFunction *function, Value first) {
    for (Value value = first, next; value; value = next) {
        next = ir_instr(function, value)->next;
        IrType type = ir_type_of(function, value);
        if (type == IR_VOID) // What never runs is not missed.
            ir_instr(function, value)->op = IR_NOP;
        if (type == IR_VOID || type == IR_TUPLE)
            ir_remove(function, value);
        else
            ir_replace(function, value, ir_undef(function, type));
    }
}

void ir_remove_block(IrFunction *function, Block block) {
    remove_successors(function, block);
    remove_from(function, ir_block(function, block)->first);
}

void ir_cut_block(IrFunction *function, Value first) {
    Block block = ir_instr(function, first)->block;
    remove_successors(function, block);
    remove_from(function, first);
    append_terminator(function, block, IR_UNREACHABLE, function->locations[first]);
}

bool ir_remove_blocks_outside(IrFunction *function, const IrOrder *order) {
    bool removed = false;
    IR_EACH_BLOCK (block, function) {
        if (order->position[block] == IR_UNREACHED) {
            ir_remove_block(function, block);
            removed = true;
        }
    }
    return removed;
}

bool ir_remove_unreachable_blocks(IrFunction *function) {
    Arena *scratch = &function->module->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    IrOrder order = ir_order(function, scratch);
    bool removed = ir_remove_blocks_outside(function, &order);
    arena_release(scratch, mark);
    return removed;
}

Value ir_add_phi(IrFunction *function, Block block, IrType type) {
    IrInstr phi = {.op = IR_PHI, .type = type};
    phi.count = ir_block(function, block)->predecessors.count;
    phi.list = memset(ir_new_list(function, phi.count), 0, phi.count * sizeof(Value));
    Value first = ir_block(function, block)->first;
    return ir_insert(function, &phi, block, first, function->locations[first]);
}

Value ir_join_values(IrFunction *function, Block block, Value first, Value second) {
    Value phi = ir_add_phi(function, block, ir_type_of(function, first));
    ir_instr(function, phi)->list[0] = first;
    ir_instr(function, phi)->list[1] = second;
    return phi;
}

bool ir_phis_agree(const IrFunction *function, Block block, uint32_t first, uint32_t second) {
    IR_EACH_PHI (phi, function, block) {
        const Value *operands = ir_instr(function, phi)->list;
        if (ir_resolve(function, operands[first]) != ir_resolve(function, operands[second]))
            return false;
    }
    return true;
}

Value ir_first_after_phis(const IrFunction *function, Block block) {
    Value value = ir_block(function, block)->first;
    while (ir_op(function, value) == IR_PHI)
        value = ir_instr(function, value)->next;
    return value;
}
