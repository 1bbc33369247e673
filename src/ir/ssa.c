#include "ir/ssa.h"

#include "ir/edit.h"

enum {
    // Tangled or deeply nested graphs have frontiers of quadratic size. Past this budget, every join may get a phi, and
    // the optimizer removes those that it did not need.
    FRONTIER_BUDGET = 1 << 16,
    FRONTIER_ENTRIES_PER_BLOCK = 8,
    // A variable that is assigned or joined in no more blocks than this has them searched, in place of a long climb.
    MOST_SEARCHED_BLOCKS = 16,
    LONGEST_CLIMB = 32,
};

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
static bool find_frontiers(Ssa *ssa) {
    const IrDominators *tree = ssa->tree;
    uint64_t budget = FRONTIER_BUDGET + (uint64_t)FRONTIER_ENTRIES_PER_BLOCK * tree->order.count;
    for (uint32_t i = 0; i < tree->order.count; i++) {
        Block join = tree->order.blocks[i];
        VEC_EACH (const IrEdge, edge, ir_block(ssa->function, join)->predecessors) {
            if (tree->order.position[edge->block] == IR_UNREACHED)
                continue;
            for (Block above = edge->block; above != tree->nodes[join].parent; above = tree->nodes[above].parent) {
                IndexVec *frontier = &ssa->blocks[above].frontier;
                if (frontier->count && VEC_LAST(*frontier) == join)
                    break;
                if (!budget--)
                    return false;
                VEC_PUSH(ssa->arena, *frontier, join);
            }
        }
    }
    return true;
}

static bool is_strictly_below(const Ssa *ssa, Block above, Block block) {
    return above != block && ir_dominates(ssa->tree, above, block);
}

static void add_joins_after(Ssa *ssa, Block block) {
    VEC_EACH (const Block, join, ssa->blocks[block].frontier) {
        if (ssa->scope && !is_strictly_below(ssa, ssa->scope, *join))
            continue;
        if (ssa->blocks[*join].joins != ssa->variable)
            VEC_PUSH(ssa->arena, ssa->joins, *join);
        ssa->blocks[*join].joins = ssa->variable;
    }
}

// A near block that dominates all assignments, if there is one. The joins outside it may be most of the function's,
// and matter only to a question that climbs out of it.
static Block find_scope(const Ssa *ssa) {
    Block scope = ssa->assigning.count ? ssa->assigning.items[0] : NO_BLOCK;
    uint32_t climbed = 0;
    VEC_EACH (const Block, block, ssa->assigning)
        while (scope && !ir_dominates(ssa->tree, scope, *block))
            scope = ++climbed < LONGEST_CLIMB ? ssa->tree->nodes[scope].parent : NO_BLOCK;
    return scope == ENTRY_BLOCK ? NO_BLOCK : scope;
}

// All of them, or those below `scope`.
static void find_joins(Ssa *ssa, Block scope) {
    if (!ssa->has_frontiers && !find_frontiers(ssa))
        for (uint32_t i = 0; i < ssa->tree->order.count; i++)
            if (ir_block(ssa->function, ssa->tree->order.blocks[i])->predecessors.count > 1)
                VEC_PUSH(ssa->arena, ssa->every_join, ssa->tree->order.blocks[i]);
    ssa->has_frontiers = ssa->has_joins = true;
    ssa->scope = scope;
    if (ssa->every_join.count)
        return;
    VEC_EACH (const Block, block, ssa->assigning)
        add_joins_after(ssa, *block);
    for (uint32_t i = 0; i < ssa->joins.count; i++)
        if (ssa->blocks[ssa->joins.items[i]].assigned != ssa->variable)
            add_joins_after(ssa, ssa->joins.items[i]);
}

static bool is_join(const Ssa *ssa, Block block) {
    if (!ssa->every_join.count)
        return ssa->blocks[block].joins == ssa->variable;
    return ir_block(ssa->function, block)->predecessors.count > 1 && ssa->tree->nodes[block].parent;
}

// The deepest of `best` and those of the blocks that are strictly above `below`.
static Block deepest_above(const Ssa *ssa, const IndexVec *blocks, Block below, Block best) {
    VEC_EACH (const Block, block, *blocks)
        if (ssa->tree->nodes[*block].depth > ssa->tree->nodes[best].depth && is_strictly_below(ssa, *block, below))
            best = *block;
    return best;
}

// The next block on the way up that can matter.
static Block next_above(const Ssa *ssa, Block block, uint32_t climbed) {
    if (climbed < LONGEST_CLIMB || ssa->every_join.count ||
        ssa->assigning.count + ssa->joins.count > MOST_SEARCHED_BLOCKS || block == ENTRY_BLOCK)
        return ssa->tree->nodes[block].parent;
    return deepest_above(ssa, &ssa->joins, block, deepest_above(ssa, &ssa->assigning, block, ENTRY_BLOCK));
}

// Climbs the dominator tree to the nearest join or assignment, and leaves the answer in the blocks on the way.
static Value find_at_start(Ssa *ssa, Block block) {
    Block top = block;
    Value value = NO_VALUE;
    for (uint32_t climbed = 0; !value; climbed++) {
        if (ssa->scope && !is_strictly_below(ssa, ssa->scope, top) && ssa->tree->order.position[top] != IR_UNREACHED) {
            find_joins(ssa, NO_BLOCK);
            return find_at_start(ssa, block);
        }
        const SsaBlock *state = &ssa->blocks[top];
        Block above = next_above(ssa, top, climbed);
        if (state->answered == ssa->variable) {
            value = state->at_start;
        } else if (is_join(ssa, top)) {
            value = ir_add_phi(ssa->function, top, ssa->type);
            VEC_PUSH(ssa->arena, ssa->unfilled_phis, value);
        } else if (!above) {
            value = ir_undef(ssa->function, ssa->type);
        } else if (ssa->blocks[above].assigned == ssa->variable) {
            value = ssa->blocks[above].at_end;
        } else {
            top = above;
        }
    }
    for (uint32_t climbed = 0;; block = next_above(ssa, block, climbed++)) {
        ssa->blocks[block].answered = ssa->variable;
        ssa->blocks[block].at_start = value;
        if (block == top)
            return value;
    }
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
        if (ssa->assigning.count == 1 && is_strictly_below(ssa, ssa->assigning.items[0], block))
            return ssa->blocks[ssa->assigning.items[0]].at_end;
        find_joins(ssa, find_scope(ssa));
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
        find_joins(ssa, find_scope(ssa));
    return ssa->every_join.count ? ssa->every_join : ssa->joins;
}

Value ssa_phi_at(const Ssa *ssa, Block join) {
    return ssa->blocks[join].answered == ssa->variable ? ssa->blocks[join].at_start : NO_VALUE;
}
