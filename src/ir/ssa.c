#include "ir/ssa.h"

#include "ir/edit.h"

Ssa ssa_new(IrFunction *function, const IrDominators *tree, Arena *arena) {
    return (Ssa){function, tree, arena, .blocks = NEW_ARRAY(arena, SsaBlock, function->blocks.count)};
}

void ssa_begin(Ssa *ssa, IrType type) {
    ssa->variable++;
    ssa->type = type;
    ssa->assigning.count = 0;
    ssa->joins.count = 0;
    ssa->has_joins = false;
}

void ssa_assign(Ssa *ssa, Block block, Value value) {
    SsaBlock *state = &ssa->blocks[block];
    if (state->assigned != ssa->variable)
        VEC_PUSH(ssa->arena, ssa->assigning, block);
    state->assigned = ssa->variable;
    state->at_end = value;
}

// A join is in the frontier of each block from its predecessors up to, but without, its own dominator.
static void find_frontiers(Ssa *ssa) {
    const IrDominators *tree = ssa->tree;
    for (uint32_t i = 0; i < tree->order.count; i++) {
        Block join = tree->order.blocks[i];
        VEC_EACH (const IrEdge, edge, ir_block(ssa->function, join)->predecessors) {
            if (tree->order.position[edge->block] == IR_UNREACHED)
                continue;
            for (Block above = edge->block; above != tree->nodes[join].parent; above = tree->nodes[above].parent) {
                IndexVec *frontier = &ssa->blocks[above].frontier;
                if (frontier->count && VEC_LAST(*frontier) == join)
                    break;
                VEC_PUSH(ssa->arena, *frontier, join);
            }
        }
    }
    ssa->has_frontiers = true;
}

// Uses up the list of assigning blocks.
static void find_joins(Ssa *ssa) {
    if (!ssa->has_frontiers)
        find_frontiers(ssa);
    while (ssa->assigning.count) {
        const IndexVec *frontier = &ssa->blocks[VEC_POP(ssa->assigning)].frontier;
        VEC_EACH (const Block, join, *frontier) {
            SsaBlock *state = &ssa->blocks[*join];
            if (state->joins == ssa->variable)
                continue;
            if (state->assigned != ssa->variable)
                VEC_PUSH(ssa->arena, ssa->assigning, *join);
            VEC_PUSH(ssa->arena, ssa->joins, *join);
            state->joins = ssa->variable;
        }
    }
    ssa->has_joins = true;
}

// Climbs the dominator tree to the nearest join or assignment, and leaves the answer in the blocks on the way.
static Value find_at_start(Ssa *ssa, Block block) {
    const IrDominatorNode *nodes = ssa->tree->nodes;
    Block top = block;
    Value value = NO_VALUE;
    while (!value) {
        const SsaBlock *state = &ssa->blocks[top];
        Block parent = nodes[top].parent;
        if (state->answered == ssa->variable) {
            value = state->at_start;
        } else if (state->joins == ssa->variable) {
            value = ir_add_phi(ssa->function, top, ssa->type);
            VEC_PUSH(ssa->arena, ssa->unfilled_phis, value);
        } else if (!parent) {
            value = ir_undef(ssa->function, ssa->type);
        } else if (ssa->blocks[parent].assigned == ssa->variable) {
            value = ssa->blocks[parent].at_end;
        } else {
            top = parent;
        }
    }
    for (Block end = nodes[top].parent; block != end; block = nodes[block].parent) {
        ssa->blocks[block].answered = ssa->variable;
        ssa->blocks[block].at_start = value;
    }
    return value;
}

static void fill_phis(Ssa *ssa) {
    while (ssa->unfilled_phis.count) {
        IrInstr phi = *ir_instr(ssa->function, VEC_POP(ssa->unfilled_phis));
        for (uint32_t i = 0; i < phi.count; i++) {
            Block from = ir_predecessor(ssa->function, phi.block, i);
            const SsaBlock *state = &ssa->blocks[from];
            phi.list[i] = state->assigned == ssa->variable ? state->at_end : find_at_start(ssa, from);
        }
    }
}

Value ssa_value_at_start(Ssa *ssa, Block block) {
    if (!ssa->has_joins) {
        Block only = ssa->assigning.count == 1 ? ssa->assigning.items[0] : block;
        if (only != block && ir_dominates(ssa->tree, only, block))
            return ssa->blocks[only].at_end;
        find_joins(ssa);
    }
    Value value = find_at_start(ssa, block);
    fill_phis(ssa);
    return value;
}

Value ssa_value_at_end(Ssa *ssa, Block block) {
    const SsaBlock *state = &ssa->blocks[block];
    return state->assigned == ssa->variable ? state->at_end : ssa_value_at_start(ssa, block);
}

IndexVec ssa_joins(Ssa *ssa) {
    if (!ssa->has_joins)
        find_joins(ssa);
    return ssa->joins;
}

Value ssa_phi_at(const Ssa *ssa, Block join) {
    return ssa->blocks[join].answered == ssa->variable ? ssa->blocks[join].at_start : NO_VALUE;
}
