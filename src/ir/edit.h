// Changing the control-flow graph. These functions keep both lists of each edge, and the phis, in step.
#pragma once

#include "ir/dominators.h"

// Appends a successor. Each phi of `to` gains an operand, NO_VALUE until the caller sets it. Returns its index.
uint32_t ir_add_edge(IrFunction *function, Block from, Block to);
// Removes a successor, and moves the last one into its place.
void ir_remove_edge(IrFunction *function, Block from, uint32_t successor);
// Leads a successor edge to another block, whose phis gain an operand as with ir_add_edge. Returns its index.
uint32_t ir_redirect_edge(IrFunction *function, Block from, uint32_t successor, Block to);
// Leads a successor edge past its target, to where that block's successor `onward` leads. The phis there get the
// values that they would have got.
void ir_bypass(IrFunction *function, Block from, uint32_t successor, uint32_t onward);
// Puts a new block on an edge, and returns it.
Block ir_split_edge(IrFunction *function, Block from, uint32_t successor);
// A block whose end is passed just when this predecessor edge is taken: its source, or else a new one on the edge.
Block ir_block_on_edge(IrFunction *function, IrEdge incoming);
// Moves `first`, all after it and the successors to a new block, and returns that. The old one has no terminator.
Block ir_split_block(IrFunction *function, Value first);
// Replaces the terminator by a jump along one of its edges.
void ir_keep_only_successor(IrFunction *function, Block block, uint32_t successor);
// Removes the terminator and its edges.
void ir_remove_terminator(IrFunction *function, Block block);
// Appends the block that this one jumps to, if nothing else leads there. Says whether it did.
bool ir_absorb_successor(IrFunction *function, Block block);
// Exchanges a branch's two successors.
void ir_swap_successors(IrFunction *function, Block block);
// These two say whether there were any.
bool ir_remove_unreachable_blocks(IrFunction *function);
bool ir_remove_blocks_outside(IrFunction *function, const IrOrder *order);
// Deletes a block that cannot run, with its instructions and the edges that leave it.
void ir_remove_block(IrFunction *function, Block block);
// Ends the block as unreachable in place of `first` and all after it.
void ir_cut_block(IrFunction *function, Value first);

// A new phi with an operand for each predecessor, NO_VALUE until the caller sets it.
Value ir_add_phi(IrFunction *function, Block block, IrType type);
// The phi of a block that has just two predecessors.
Value ir_join_values(IrFunction *function, Block block, Value first, Value second);
// Whether each phi of the block gets the same value from these two predecessors.
bool ir_phis_agree(const IrFunction *function, Block block, uint32_t first, uint32_t second);
Value ir_first_after_phis(const IrFunction *function, Block block);

// What a value used in a block is for those who come by this successor edge: a phi's operand, or else the value itself.
static inline Value ir_value_on_edge(const IrFunction *function, Value value, IrEdge edge) {
    value = ir_resolve(function, value);
    const IrInstr *instr = ir_instr(function, value);
    return instr->op == IR_PHI && instr->block == edge.block ? ir_resolve(function, instr->list[edge.index]) : value;
}
