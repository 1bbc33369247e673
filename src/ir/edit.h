// Changing the control-flow graph. These functions keep both lists of each edge, and the phis, in step.
#pragma once

#include "ir/function.h"

// Appends a successor. Each phi of `to` gains an operand, NO_VALUE until the caller sets it. Returns its index.
uint32_t ir_add_edge(IrFunction *function, Block from, Block to);
// Removes a successor, and moves the last one into its place.
void ir_remove_edge(IrFunction *function, Block from, uint32_t successor);
// Leads a successor edge to another block, whose phis gain an operand as with ir_add_edge. Returns its index.
uint32_t ir_redirect_edge(IrFunction *function, Block from, uint32_t successor, Block to);
// Puts a new block on an edge, and returns it.
Block ir_split_edge(IrFunction *function, Block from, uint32_t successor);
// Moves `first`, all after it and the successors to a new block, and returns that. The old one has no terminator.
Block ir_split_block(IrFunction *function, Value first);
// Gives all of one block's successors to another that has none.
void ir_move_successors(IrFunction *function, Block from, Block to);
// Replaces the terminator by a jump along one of its edges.
void ir_keep_only_successor(IrFunction *function, Block block, uint32_t successor);
// Removes the terminator and its edges.
void ir_remove_terminator(IrFunction *function, Block block);
// Exchanges a branch's two successors.
void ir_swap_successors(IrFunction *function, Block block);
// Says whether there were any.
bool ir_remove_unreachable_blocks(IrFunction *function);

// A new phi with an operand for each predecessor, NO_VALUE until the caller sets it.
Value ir_add_phi(IrFunction *function, Block block, IrType type);
Value ir_first_after_phis(const IrFunction *function, Block block);
