// Value numbering: finds an earlier instruction that computes the same, and whose block dominates the place in hand.
// Blocks must be visited in the dominator tree's preorder, and each from first to last.
#pragma once

#include "ir/dominators.h"

typedef struct ValueTable {
    const IrDominators *tree;
    Arena *arena;
    Value *entries;
    uint32_t count, capacity;
} ValueTable;

ValueTable value_table_new(const IrFunction *function, const IrDominators *tree, Arena *arena);

// The entry for a pure instruction that is to stand in `block`. If it holds a value, that one serves, and has lost the
// flags that `instr` lacks. If not, the caller stores the instruction's value there.
Value *value_table_find(ValueTable *table, IrFunction *function, const IrInstr *instr, Block block);
