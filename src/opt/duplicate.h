// Copies blocks inside a function, for threading, rotation, unswitching and unrolling.
//
// A value and its copies form a family. Until repair_ssa, any member stands for whichever of them ran last, so a pass
// only has to copy blocks and redirect edges. Meanwhile it must not fold or replace a member, nor move one to
// another block.
#pragma once

#include "opt/optimizer.h"

typedef struct {
    Optimizer *optimizer;
    IndexVec family; // By value: the first of its family, or NO_VALUE.
    IndexVec latest; // By block: its copy, during duplicate_blocks.
} Duplicator;

bool can_duplicate_block(const IrFunction *function, Block block);

// Stores a copy of each block in `copies`. Edges among the blocks are copied, as are those that leave them. Nothing
// enters the copies yet.
void duplicate_blocks(Duplicator *duplicator, const Block *blocks, uint32_t count, Block *copies);
// A copy of one block that leaves by one of its successors, with no test.
Block duplicate_toward(Duplicator *duplicator, Block block, uint32_t successor);
// Appends an edge to `twin`, with the phi operands of `model`, a successor edge to a twin of it.
void add_twin_edge(IrFunction *function, Block from, IrEdge model, Block twin);
// Leads a successor edge to `twin`, a copy or the original of its target, along with its phi operands.
void redirect_to_twin(IrFunction *function, Block from, uint32_t successor, Block twin);
// Gives each use the right member of its family, with phis where needed. Removes unreachable blocks.
// The duplicator may then be used again.
void repair_ssa(Duplicator *duplicator);
