// The nest of natural loops. A cycle with several entries is no loop, nor is one around 64 levels of others.
#pragma once

#include "ir/dominators.h"

typedef struct IrLoop IrLoop;

struct IrLoop {
    Block header;
    IrLoop *parent;
    uint32_t depth; // 1 for an outermost loop.
    // In reverse postorder, but with each inner loop's blocks together. The header is first.
    Block *blocks;
    uint32_t block_count;
    bool is_innermost;
};

typedef struct IrLoops {
    IrLoop *loops; // A loop comes before those around it.
    uint32_t count;
    IrLoop **innermost; // By block; null outside all loops.
    IrOrder order;      // All blocks, each loop's together; the loops' `blocks` are slices of it.
} IrLoops;

IrLoops ir_loops(const IrFunction *function, const IrDominators *tree, Arena *arena);

static inline bool ir_loop_contains(const IrLoops *nest, const IrLoop *loop, Block block) {
    return nest->order.position[block] - nest->order.position[loop->header] < loop->block_count;
}
