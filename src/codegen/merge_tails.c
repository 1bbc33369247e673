// Tail merging: blocks that end in the same instructions, and go on to the same place, share one copy of them.
//
// The blocks are sorted by their last instruction, those that agree by the one before, and so on. On the way back up,
// the blocks that agree so far are merged, so the longest common tails are found first and may have shorter ones in
// turn.
#include "codegen/debug/trace.h"
#include "codegen/layout.h"
#include "codegen/machine.h"
#include "support/sort.h"

// A block that keeps some instructions of its own gains a jump. So it must lose this many instructions,
enum { SHORTEST_TAIL = 4 };
// unless it is cold; and it must not be this frequent.
static const float FREQUENT = 0.5F;
// Bounds the recursion.
enum { LONGEST_TAIL = 64 };

typedef struct {
    MirFunction *function;
    Block *inserted; // By block: the new one that follows it in the order.
    bool *is_likely; // By block: some branch mostly goes there.
    bool has_merged;
} Merger;

// `depth` 0 is the terminator.
static const MirInstr *instr_from_end(const MirBlock *block, uint32_t depth) {
    return depth < block->count ? mir_terminator(block) - depth : NULL;
}

enum { INSTR_WORDS = sizeof(MirInstr) / sizeof(uint64_t) };

typedef struct {
    uint64_t words[INSTR_WORDS];
} Fingerprint;

// A jump is known by its target, and any terminator by whether the frame is open.
static Fingerprint fingerprint(const MirBlock *block, uint32_t depth) {
    MirInstr instr = *instr_from_end(block, depth);
    if (instr.op == MIR_JUMP)
        instr = (MirInstr){.op = MIR_JUMP, .immediate = mir_successor(block, 0)};
    instr.location = block->has_frame;
    Fingerprint print;
    memcpy(&print, &instr, sizeof print);
    return print;
}

static uint32_t hash_at(const MirBlock *block, uint32_t depth) {
    if (!instr_from_end(block, depth))
        return 0;
    Fingerprint print = fingerprint(block, depth);
    uint64_t hash = 0;
    // An asm gets 0, which agrees with nothing.
    for (unsigned i = 0; i < INSTR_WORDS && instr_from_end(block, depth)->op != MIR_ASM; i++)
        hash = hash_mix(hash, print.words[i]);
    return (uint32_t)(hash >> 32);
}

static bool agree_at(const MirFunction *function, uint64_t first, uint64_t second, uint32_t depth) {
    if (first >> 32 != second >> 32 || !(first >> 32))
        return false;
    Fingerprint a = fingerprint(mir_block(function, (Block)first), depth);
    Fingerprint b = fingerprint(mir_block(function, (Block)second), depth);
    return memcmp(&a, &b, sizeof a) == 0;
}

static bool is_all_tail(const MirFunction *function, const MirBlock *block, uint32_t length) {
    return block->count == length && block != mir_block(function, ENTRY_BLOCK) && !block->opens_frame &&
           !block->is_pinned;
}

static bool gains_by_sharing(const Merger *merger, const MirBlock *block, uint32_t length) {
    const MirFunction *function = merger->function;
    uint32_t saved = length - 1;
    if (mir_terminator(block)->op != MIR_UNREACHABLE && !block->successors.count && block->has_frame)
        saved += epilogue_length(function);
    // A hot block that goes altogether may have been fallen into.
    if (is_all_tail(function, block, length) && (block->is_cold || function->ir->options.goal == GOAL_SIZE ||
                                                 !merger->is_likely[block - function->blocks.items]))
        return true;
    if (function->ir->options.goal == GOAL_SIZE || block->is_cold)
        return saved > 0;
    return saved >= SHORTEST_TAIL && block->frequency < FREQUENT;
}

// The flags may not be live from one block to another.
static bool needs_flags(const MirFunction *function, const MirBlock *block, uint32_t length) {
    while (length--) {
        MirTraits traits = function->target->describe(instr_from_end(block, length));
        if (traits.reads_flags || traits.writes_flags)
            return traits.reads_flags;
    }
    return false;
}

static Block copy_tail(Merger *merger, Block from, uint32_t length) {
    MirFunction *function = merger->function;
    Block number = mir_add_block(function);
    MirBlock *tail = mir_block(function, number);
    const MirBlock *source = mir_block(function, from);
    tail->successors = source->successors;
    tail->has_frame = source->has_frame;
    tail->is_cold = source->is_cold;
    mir_emit_all(function, instr_from_end(source, length - 1), length);
    mir_close_block(function, tail);
    merger->inserted[number] = merger->inserted[from];
    merger->inserted[from] = number;
    return number;
}

static void jump_to_tail(MirFunction *function, MirBlock *block, Block tail, uint32_t length) {
    for (uint32_t depth = 0; function->trace && depth < length; depth++)
        trace_merge(function, mir_terminator(mir_block(function, tail)) - depth, instr_from_end(block, depth));
    block->count -= length - 1;
    *mir_terminator(block) = (MirInstr){.op = MIR_JUMP};
    block->successors = mir_single_edge(function, (IrEdge){tail, 0, 1});
    mir_block(function, tail)->frequency += block->frequency;
    mir_block(function, tail)->is_cold &= block->is_cold;
}

// The blocks agree in their last `length` instructions. Leaves those that still end in them, and returns how many.
static uint32_t share_tail(Merger *merger, uint64_t *blocks, uint32_t count, uint32_t length) {
    MirFunction *function = merger->function;
    Block tail = NO_BLOCK;
    Block hottest = NO_BLOCK;
    uint32_t willing = 0;
    for (uint32_t i = 0; i < count; i++) {
        const MirBlock *block = mir_block(function, (Block)blocks[i]);
        if (!gains_by_sharing(merger, block, length))
            continue;
        willing++;
        Block *best = is_all_tail(function, block, length) ? &tail : &hottest;
        if (!*best || block->frequency > mir_block(function, *best)->frequency)
            *best = (Block)blocks[i];
    }

    if (willing < 2 || needs_flags(function, mir_block(function, (Block)blocks[0]), length))
        return count;
    if (!tail)
        tail = copy_tail(merger, hottest, length);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        MirBlock *block = mir_block(function, (Block)blocks[i]);
        if ((Block)blocks[i] == tail)
            continue;
        if (gains_by_sharing(merger, block, length))
            jump_to_tail(function, block, tail, length);
        else
            blocks[kept++] = blocks[i];
    }
    blocks[kept++] = tail;
    merger->has_merged = true;
    return kept;
}

// The same, after merging those that agree in more. The low half of each entry is a block; the high half is for
// sorting.
static uint32_t merge_group(Merger *merger, uint64_t *blocks, uint32_t count, uint32_t length) {
    MirFunction *function = merger->function;
    for (uint32_t i = 0; i < count; i++)
        blocks[i] = pair_key(hash_at(mir_block(function, (Block)blocks[i]), length), (Block)blocks[i]);
    sort_keys(blocks, count, function->arena);
    uint32_t kept = 0;
    for (uint32_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && length < LONGEST_TAIL && agree_at(function, blocks[first], blocks[end], length))
            end++;
        uint32_t left = end - first > 1 ? merge_group(merger, blocks + first, end - first, length + 1) : 1;
        for (uint32_t i = 0; i < left; i++)
            blocks[kept++] = blocks[first + i];
    }
    return length > 0 && kept > 1 ? share_tail(merger, blocks, kept, length) : kept;
}

// The ways to a dispatch are kept apart, for each to get a copy of it.
static bool may_share_tail(const MirFunction *function, const MirBlock *block) {
    if (block->successors.count != 1)
        return !block->successors.count;
    bool dispatches = mir_terminator(mir_block(function, mir_successor(block, 0)))->op == MIR_INDIRECT_JUMP;
    return mir_terminator(block)->op == MIR_JUMP && (!dispatches || function->ir->options.goal == GOAL_SIZE);
}

void merge_tails(MirFunction *function) {
    if (function->order.count < 3 || function->ir->options.goal == GOAL_DEBUGGING || function->ir->calls_returns_twice)
        return;
    uint64_t *blocks = NEW_UNSET_ARRAY(function->arena, uint64_t, function->order.count);
    // Each new block takes the place of at least two others.
    uint32_t most_blocks = function->blocks.count + function->order.count;
    bool *is_likely = NEW_ARRAY(function->arena, bool, most_blocks);
    uint32_t count = 0;
    VEC_EACH (uint32_t, number, function->order) {
        const MirBlock *block = mir_block(function, *number);
        if (may_share_tail(function, block))
            blocks[count++] = *number;
        VEC_EACH (IrEdge, edge, block->successors)
            is_likely[edge->block] |= edge->probability > 0.5F && !block->is_cold;
    }
    Merger merger = {function, NEW_ARRAY(function->arena, Block, most_blocks), is_likely, false};
    merge_group(&merger, blocks, count, 0);
    if (!merger.has_merged)
        return;
    IndexVec order = {0};
    VEC_EACH (uint32_t, number, function->order)
        for (Block block = *number; block; block = merger.inserted[block])
            VEC_PUSH(function->arena, order, block);
    function->order = order;
    bypass_empty_blocks(function);
}
