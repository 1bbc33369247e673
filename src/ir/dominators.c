// Dominators by the iterative method of Cooper, Harvey and Kennedy. On the graphs that C gives, it settles in one
// sweep, and needs another only if a cycle has several entries.
#include "ir/dominators.h"

typedef struct {
    Block block;
    uint32_t successors_left;
} Visit;

IrOrder ir_order(const IrFunction *function, Arena *arena) {
    uint32_t limit = function->blocks.count;
    Block *blocks = NEW_UNSET_ARRAY(arena, Block, limit);
    uint32_t *position = memset(NEW_UNSET_ARRAY(arena, uint32_t, limit), 0xff, limit * sizeof(uint32_t));
    ArenaMark mark = arena_mark(arena);
    Visit *stack = NEW_UNSET_ARRAY(arena, Visit, limit);
    uint32_t depth = 0;
    uint32_t first = limit;
    stack[depth++] = (Visit){ENTRY_BLOCK, ir_block(function, ENTRY_BLOCK)->successors.count};
    position[ENTRY_BLOCK] = 0;
    while (depth) {
        Visit *top = &stack[depth - 1];
        if (top->successors_left == 0) {
            blocks[--first] = top->block;
            depth--;
            continue;
        }
        // The last successor is visited first, and so ends up last.
        Block next = ir_successor(function, top->block, --top->successors_left);
        if (position[next] == IR_UNREACHED) {
            position[next] = 0;
            stack[depth++] = (Visit){next, ir_block(function, next)->successors.count};
        }
    }
    arena_release(arena, mark);
    for (uint32_t i = first; i < limit; i++)
        position[blocks[i]] = i - first;
    return (IrOrder){blocks + first, limit - first, position};
}

// A block of the tree so far, named like the others here by its position in the order.
typedef struct {
    uint32_t parent, depth;
    uint32_t leap; // An ancestor, so chosen that any other is a logarithmic number of leaps and steps away (Myers).
} Ancestry;

static uint32_t common_ancestor(const Ancestry *tree, uint32_t a, uint32_t b) {
    while (a != b) {
        if (a < b)
            SWAP(uint32_t, a, b);
        a = tree[a].leap >= b ? tree[a].leap : tree[a].parent;
    }
    return a;
}

static void set_parent(Ancestry *tree, uint32_t child, uint32_t parent) {
    const Ancestry *above = &tree[parent];
    const Ancestry *landing = &tree[above->leap];
    bool joins_leaps = above->depth - landing->depth == landing->depth - tree[landing->leap].depth;
    tree[child] = (Ancestry){parent, above->depth + 1, joins_leaps ? landing->leap : parent};
}

// Says whether any parent changed.
static bool sweep(const IrFunction *function, const IrOrder *order, Ancestry *tree, bool follows_back_edges) {
    bool changed = false;
    for (uint32_t i = 1; i < order->count; i++) {
        uint32_t common = follows_back_edges ? tree[i].parent : IR_UNREACHED;
        VEC_EACH (const IrEdge, edge, ir_block(function, order->blocks[i])->predecessors) {
            uint32_t other = order->position[edge->block];
            if (other < (follows_back_edges ? IR_UNREACHED : i))
                common = common == IR_UNREACHED ? other : common_ancestor(tree, common, other);
        }
        changed |= follows_back_edges && common != tree[i].parent;
        set_parent(tree, i, common);
    }
    return changed;
}

static void number_tree(IrDominators *tree, const Ancestry *ancestry) {
    const IrOrder *order = &tree->order;
    // At first `leave` holds the subtree's size, and then the next free number in it.
    for (uint32_t i = order->count; i-- > 1;)
        tree->nodes[order->blocks[ancestry[i].parent]].leave += ++tree->nodes[order->blocks[i]].leave;
    tree->nodes[ENTRY_BLOCK].leave = 1;
    tree->preorder[0] = ENTRY_BLOCK;
    for (uint32_t i = 1; i < order->count; i++) {
        IrDominatorNode *node = &tree->nodes[order->blocks[i]];
        node->parent = order->blocks[ancestry[i].parent];
        IrDominatorNode *above = &tree->nodes[node->parent];
        node->depth = above->depth + 1;
        node->enter = above->leave;
        above->leave += node->leave;
        node->leave = node->enter + 1;
        tree->preorder[node->enter] = order->blocks[i];
    }
}

// The first sweep ignores the edges that lead backward. It is right if each of them leads to a dominator.
static bool back_edges_are_natural(const IrFunction *function, const IrDominators *tree) {
    for (uint32_t i = 0; i < tree->order.count; i++) {
        Block block = tree->order.blocks[i];
        VEC_EACH (const IrEdge, edge, ir_block(function, block)->successors)
            if (tree->order.position[edge->block] <= i && !ir_dominates(tree, edge->block, block))
                return false;
    }
    return true;
}

IrDominators ir_dominators_in_order(const IrFunction *function, IrOrder order, Arena *arena) {
    IrDominators tree = {.order = order};
    uint32_t count = tree.order.count;
    tree.nodes = NEW_ARRAY(arena, IrDominatorNode, function->blocks.count);
    tree.preorder = NEW_UNSET_ARRAY(arena, Block, count);
    ArenaMark mark = arena_mark(arena);
    Ancestry *ancestry = NEW_UNSET_ARRAY(arena, Ancestry, count);
    ancestry[0] = (Ancestry){0};
    sweep(function, &tree.order, ancestry, false);
    number_tree(&tree, ancestry);
    tree.is_reducible = back_edges_are_natural(function, &tree);
    if (!tree.is_reducible) {
        while (sweep(function, &tree.order, ancestry, true))
            continue;
        memset(tree.nodes, 0, function->blocks.count * sizeof *tree.nodes);
        number_tree(&tree, ancestry);
    }
    arena_release(arena, mark);
    return tree;
}

Block ir_common_dominator(const IrDominators *tree, Block a, Block b) {
    if (tree->nodes[a].depth > tree->nodes[b].depth)
        SWAP(Block, a, b);
    while (!ir_dominates(tree, a, b))
        a = tree->nodes[a].parent;
    return a;
}
