// A loop as the loop passes see it, and the few changes to its edges that several of them make.
#pragma once

#include "ir/uses.h"
#include "opt/duplicate.h"

// It describes the graph as it was when the pass began. A block made since then counts as outside every loop.
typedef struct {
    Optimizer *optimizer;
    IrFunction *function;
    const IrDominators *tree;
    const IrLoops *nest;
    const IrLoop *shape;
    uint32_t known_blocks;
    Block header;
    Block preheader; // The one way in, which leads nowhere else; or NO_BLOCK.
    Block latch;     // The last block that every completed iteration runs.
    uint32_t back_edge_count;
} Loop;

typedef VEC(Loop) LoopVec;

// Inner loops come first. A function that calls setjmp has none: only its memory can be trusted.
LoopVec find_loops(Optimizer *optimizer);
// Says whether the loop lacked one, and now has it.
bool add_preheader(Loop *loop);

static inline bool loop_contains(const Loop *loop, Block block) {
    return block < loop->known_blocks && ir_loop_contains(loop->nest, loop->shape, block);
}

// Whether the block is in this loop and in no inner one.
static inline bool loop_owns(const Loop *loop, Block block) {
    return block < loop->known_blocks && loop->nest->innermost[block] == loop->shape;
}

static inline bool is_invariant(const Loop *loop, Value value) {
    Block block = ir_instr(loop->function, ir_resolve(loop->function, value))->block;
    return !block || !loop_contains(loop, block);
}

// In reverse postorder, with those of inner loops.
#define LOOP_EACH_BLOCK(block, loop) \
    for (Block index_##block = 0, block; \
         index_##block < (loop)->shape->block_count && (block = (loop)->shape->blocks[index_##block]); \
         index_##block++)

static inline IrBuilder preheader_builder(const Loop *loop) {
    return ir_builder_before(loop->function, ir_block(loop->function, loop->preheader)->last);
}

// The instruction whose line a remark about the whole loop names.
static inline Value loop_landmark(const Loop *loop) {
    return ir_block(loop->function, loop->latch)->last;
}

// Each edge that leaves the loop, as its source and its index among that block's successors.
IrEdgeVec loop_exits(const Loop *loop);
// Whether the block ends in a branch with one edge that leaves the loop; if so, gives that successor.
bool is_exit_branch(const Loop *loop, Block block, uint32_t *leaving);
// Whether control may stop at the instruction, or be seen from outside to have reached it.
bool may_interrupt(const IrFunction *function, const IrInstr *instr);
// Whether the loop has one exit, and every iteration either takes it or comes round.
bool has_one_way_out(const Loop *loop);
// For a value of the loop.
bool is_used_after(const Loop *loop, const IrUses *uses, Value value);
// Whether the loop holds a call or inline asm.
bool loop_has_calls(const Loop *loop);
// The sum of its instr_costs; or UINT32_MAX if that exceeds the limit, or if the loop cannot be copied.
uint32_t loop_copy_cost(const Loop *loop, uint32_t limit);

// Leads every edge that enters the loop to a twin of the header, but those from blocks numbered `newest` and up.
void redirect_entries(const Loop *loop, Block twin, Block newest);
// Copies all the loop's blocks. Nothing enters the copies yet.
Block *copy_loop(const Loop *loop, Duplicator *duplicator);

static inline Block copy_of(const Loop *loop, const Block *copies, Block block) {
    return copies[loop->nest->order.position[block] - loop->nest->order.position[loop->header]];
}

// Takes a loop with a preheader and one exit out of the graph. Nothing outside may still use its values.
void bypass_loop(const Loop *loop, Block exiting, uint32_t leaving);

// Removes dead code but leaves the preheaders, for a pass whose successor counts uses or costs. Returns `changed`.
bool sweep_if_changed(Optimizer *optimizer, bool changed);
