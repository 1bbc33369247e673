// Tail duplication: a jump to a short block gives way to a copy of the block.
//
// For a computed goto this is what makes an interpreter threaded: the optimizer and the allocator saw one dispatch, and
// now each handler gets its own, which the branch predictor can tell from the others.
#include "codegen/debug/trace.h"
#include "codegen/frame_needs.h"
#include "codegen/layout.h"

// In instructions, the terminator and any epilogue included.
enum { LONGEST_DISPATCH = 24, LONGEST_HOT_RETURN = 10, LONGEST_RETURN = 2 };
// A return is hot if it ends this share of the calls.
static const float HOT_RETURN = 0.15F;
enum { LONGEST_BRANCH = 3, LONGEST_TABLE_JUMP = 12 };
// A branch is copied for a jump that runs this often, and a table jump if it does so itself and has this many targets.
static const float HOT_JUMP = 1.5F;
enum { INTERPRETER_CASES = 16 };
// Each copy of a dispatch has all of its edges, which later passes walk.
enum { MOST_COPIED_EDGES = 1 << 20 };

static bool is_worth_copying(const MirFunction *function, const MirBlock *from, const MirBlock *tail) {
    MirOp op = mir_terminator(tail)->op;
    if (op == MIR_INDIRECT_JUMP)
        return tail->count <= LONGEST_DISPATCH && function->ir->options.goal == GOAL_SPEED;
    if (op != MIR_RETURN)
        return false;
    uint32_t length = tail->count + (tail->has_frame ? epilogue_length(function) : 0);
    if (function->ir->options.goal != GOAL_SPEED)
        return length == 1;
    return length <= (from->frequency >= HOT_RETURN ? LONGEST_HOT_RETURN : LONGEST_RETURN);
}

static void append_tail(MirFunction *function, MirBlock *block, MirBlock *tail) {
    mir_emit_all(function, block->instrs, block->count - 1);
    mir_emit_all(function, tail->instrs, tail->count);
    mir_close_block(function, block);
    block->successors = tail->successors;
    block->table = tail->table;
    if (function->trace)
        trace_appended_tail(function, block, tail);
}

static bool may_define_label(const MirFunction *function, const MirBlock *block) {
    MIR_EACH_INSTR (instr, block)
        if (instr->op == MIR_ASM && ir_asm_may_define_label(function->needs->asms.items[instr->immediate].statement))
            return true;
    return false;
}

// Null unless the block ends in a plain jump to one whose edges and frame allow a copy.
static MirBlock *tail_of(const MirFunction *function, const MirBlock *block) {
    if (mir_terminator(block)->op != MIR_JUMP || block->successors.count != 1)
        return NULL;
    MirBlock *tail = mir_block(function, mir_successor(block, 0));
    return tail == block || tail->opens_frame || tail->is_pinned || tail->handler ? NULL : tail;
}

void duplicate_tails(MirFunction *function) {
    uint64_t copied_edges = 0;
    bool has_copied = false;
    // Backward, so that a block that has just gained a tail can be copied in turn.
    for (uint32_t i = function->order.count; i-- > 0 && copied_edges < MOST_COPIED_EDGES;) {
        MirBlock *block = mir_block(function, function->order.items[i]);
        MirBlock *tail = tail_of(function, block);
        if (!tail || !is_worth_copying(function, block, tail) || may_define_label(function, tail))
            continue;
        append_tail(function, block, tail);
        copied_edges += tail->successors.count;
        has_copied = true;
    }
    if (has_copied)
        bypass_empty_blocks(function);
}

static bool is_worth_branching(const MirFunction *function, const MirBlock *from, const MirBlock *tail) {
    if (mir_terminator(tail)->op == MIR_BRANCH)
        return tail->count <= LONGEST_BRANCH && from->frequency >= HOT_JUMP;
    return mir_terminator(tail)->op == MIR_TABLE_JUMP && !function->target->has_inline_tables &&
           tail->count <= LONGEST_TABLE_JUMP && !from->is_cold && tail->successors.count >= INTERPRETER_CASES &&
           tail->frequency >= HOT_JUMP;
}

void duplicate_branches(MirFunction *function) {
    if (function->ir->options.goal != GOAL_SPEED)
        return;
    uint64_t copied_edges = 0;
    for (uint32_t i = 0; i < function->order.count && copied_edges < MOST_COPIED_EDGES; i++) {
        MirBlock *block = mir_block(function, function->order.items[i]);
        MirBlock *tail = tail_of(function, block);
        bool falls_through =
            tail && i + 1 < function->order.count && mir_successor(block, 0) == function->order.items[i + 1];
        if (!tail || falls_through || !is_worth_branching(function, block, tail) || may_define_label(function, tail))
            continue;

        append_tail(function, block, tail);

        copied_edges += tail->successors.count;
    }
    if (copied_edges)
        bypass_empty_blocks(function);
}
