// The passes over the control-flow graph that follow register allocation. They keep successors, not predecessors.
#pragma once

#include "codegen/machine.h"

// About how many instructions undo the frame.
static inline uint32_t epilogue_length(const MirFunction *function) {
    const MirFrame *frame = &function->frame;
    return (uint32_t)__builtin_popcountll(frame->written & function->target->callee_saved) + frame->has_calls;
}

// Sends edges past blocks that hold only a jump, and drops from `order` what is then unreachable.
void bypass_empty_blocks(MirFunction *function);
void find_cold_blocks(MirFunction *function);
// Lets blocks that end alike share their last instructions.
void merge_tails(MirFunction *function);
// Replaces jumps to short blocks that return or dispatch by copies of them.
void duplicate_tails(MirFunction *function);
// Orders the blocks so that frequent edges fall through and cold code comes last.
void order_blocks(MirFunction *function);
// Replaces the hot jumps that remain, where they lead to short blocks that branch, by copies of those.
void duplicate_branches(MirFunction *function);
void align_loops(MirFunction *function);
// Lists the targets of the table jumps.
void fill_jump_tables(MirFunction *function);
