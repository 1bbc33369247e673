// Block order and the dominator tree. Both describe the graph as it was when they were made.
#pragma once

#include "ir/function.h"

// The reachable blocks in reverse postorder: a block follows its dominators, and the order is close to the source's.
typedef struct {
    Block *blocks;
    uint32_t count;
    uint32_t *position; // By block; IR_UNREACHED if it has none.
} IrOrder;

#define IR_UNREACHED UINT32_MAX

IrOrder ir_order(const IrFunction *function, Arena *arena);

typedef struct {
    Block parent;
    uint32_t depth;
    uint32_t enter, leave; // The subtree is preorder[enter] up to, but without, preorder[leave].
} IrDominatorNode;

typedef struct IrDominators {
    IrOrder order;
    IrDominatorNode *nodes; // By block.
    Block *preorder;        // Children come in reverse postorder.
    bool is_reducible;      // Every cycle has one entry.
} IrDominators;

IrDominators ir_dominators_in_order(const IrFunction *function, IrOrder order, Arena *arena);

static inline IrDominators ir_dominators(const IrFunction *function, Arena *arena) {
    return ir_dominators_in_order(function, ir_order(function, arena), arena);
}

// A block dominates itself.
static inline bool ir_dominates(const IrDominators *tree, Block above, Block below) {
    const IrDominatorNode *node = &tree->nodes[above];
    return tree->nodes[below].enter - node->enter < node->leave - node->enter;
}

Block ir_common_dominator(const IrDominators *tree, Block a, Block b);
