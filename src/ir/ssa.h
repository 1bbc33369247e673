// Puts variables into SSA form, one after another: given the blocks that assign a variable, finds its value anywhere.
//
//     ssa_begin(&ssa, IR_I32);
//     ssa_assign(&ssa, then_block, x);
//     ssa_assign(&ssa, else_block, y);
//     Value joined = ssa_value_at_start(&ssa, join_block);
//
// Phis can be needed only at the iterated dominance frontier of the assignments (Cytron and others), and are made only
// where a question reaches them, so none is dead. The graph must not change meanwhile.
#pragma once

#include "ir/dominators.h"

typedef struct {
    uint32_t assigned, joins, answered; // Each is set if it equals the variable's number.
    Value at_end, at_start;
    IndexVec frontier;
} SsaBlock;

typedef struct {
    IrFunction *function;
    const IrDominators *tree;
    Arena *arena;
    SsaBlock *blocks;
    uint32_t variable;
    IrType type;
    IndexVec assigning, joins, unfilled_phis;
    IndexVec every_join; // Stands in for frontiers that are too large.
    Block scope;         // If set, `joins` has just those below this block.
    bool has_frontiers, has_joins;
} Ssa;

Ssa ssa_new(IrFunction *function, const IrDominators *tree, Arena *arena);
void ssa_begin(Ssa *ssa, IrType type);
// The value that the block leaves in the variable. All assignments come before the first question.
void ssa_assign(Ssa *ssa, Block block, Value value);
// Undefined on paths with no assignment.
Value ssa_value_at_start(Ssa *ssa, Block block);
Value ssa_value_at_end(Ssa *ssa, Block block);
// The blocks in which assignments meet, and the phi that the questions so far have put in one of them, if any.
// Those that no assignment precedes on some path, and that have no phi, may be left out.
IndexVec ssa_joins(Ssa *ssa);
Value ssa_phi_at(const Ssa *ssa, Block join);
