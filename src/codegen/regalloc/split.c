// Splitting, for a range that found no register. In order of preference:
//
//   - the region in which some register is free gets that register, and the rest tries again;
//   - each loop that uses the range gets a piece, which is dense enough to evict what merely lives across the loop;
//   - the range goes to memory but for clusters of nearby uses, which shrink until they are single instructions.
#include "codegen/regalloc/allocator.h"

// How often a range and what remains of it are split by regions. More finds little, and takes long.
enum { MOST_REGION_SPLITS = 4 };
// Nor is a region sought for a long range that costs less than one cold use for this many positions.
enum { POSITIONS_PER_USE = 100 };
// From this many positions on, a search for a region is dear enough to be avoided.
enum { LONG_RANGE = 1000 };
// A region is taken without looking at loops if it leaves no more than this share of the cost.
static const float CONVINCING_REGION = 0.4F;
// A piece for a loop must save this many times the cost of entering and leaving the loop.
static const float LOOP_PIECE_GAIN = 3.0F;
// It must also be worth the bytes of this many moves, as a loop may have several exits.
enum { LOOP_PIECE_MOVES = 4 };

Place slot_of(Allocator *allocator, Bundle *bundle) {
    if (bundle->slot)
        return bundle->slot;
    MirFunction *function = allocator->function;
    bundle->slot = new_spill_slot(function, bundle->size);
    if (!function->ir->calls_returns_twice) {
        // With a margin, so that the slots of two bundles are distinct among the moves at any one point.
        VEC_LAST(function->slots).live_from = bundle->whole.segments[0].from;
        VEC_LAST(function->slots).live_to = bundle->whole.segments[bundle->whole.segment_count - 1].to + 2;
    }
    return bundle->slot;
}

static Range *new_piece(Allocator *allocator, const Range *parent, Part part, bool is_minimal) {
    Range *piece = NEW(allocator->arena, Range);
    *piece = (Range){
        .bundle = parent->bundle,
        .next_piece = parent->bundle->pieces,
        .segments = part.segments.items,
        .uses = part.uses.items,
        .segment_count = part.segments.count,
        .use_count = part.uses.count,
        .splits = parent->splits,
        .is_minimal = is_minimal,
    };
    measure_range(allocator, piece);
    return parent->bundle->pieces = piece;
}

// Appends the parts of the segments from `*next` on that lie in the window, and moves `*next` up to them.
static void clip(Arena *arena, const Range *range, uint32_t *next, Segment window, SegmentVec *out) {
    while (*next < range->segment_count && range->segments[*next].to <= window.from)
        ++*next;
    for (uint32_t i = *next; i < range->segment_count && range->segments[i].from < window.to; i++) {
        Segment part = {MAX(range->segments[i].from, window.from), MIN(range->segments[i].to, window.to)};
        if (out->count && VEC_LAST(*out).to == part.from)
            VEC_LAST(*out).to = part.to;
        else if (part.from < part.to)
            VEC_PUSH(arena, *out, part);
    }
}

// The piece that lies in the windows, which are in order; null if it has no use, and so is best left in memory.
static Range *carve(Allocator *allocator, const Range *range, const Segment *windows, uint32_t window_count) {
    Part part = {0};
    uint32_t next_segment = 0;
    const Use *use = range->uses;
    for (const Segment *window = windows; window < windows + window_count; window++) {
        clip(allocator->arena, range, &next_segment, *window, &part.segments);
        for (; use < range->uses + range->use_count && use->at < window->to; use++)
            if (use->at >= window->from)
                VEC_PUSH(allocator->arena, part.uses, *use);
    }
    allocator->budget -= range->use_count + range->segment_count;
    return part.uses.count ? new_piece(allocator, range, part, false) : NULL;
}

// The windows are widened to whole instructions.
static void enqueue_what_lies_outside(Allocator *allocator, const Range *range, SegmentVec windows) {
    SegmentVec between = {0};
    Position from = 0;
    VEC_EACH (Segment, window, windows) {
        VEC_PUSH(allocator->arena, between, (Segment){from, window->from & ~1U});
        from = (window->to + 1) & ~1U;
    }
    VEC_PUSH(allocator->arena, between, (Segment){from, UINT32_MAX});
    Range *rest = carve(allocator, range, between.items, between.count);
    if (rest)
        enqueue_range(allocator, rest);
}

static void split_off_region(Allocator *allocator, Range *range, Region region) {
    range->splits++;
    give_register(allocator, new_piece(allocator, range, region.part, false), region.reg);
    enqueue_what_lies_outside(allocator, range, region.part.segments);
}

bool split_at_frame(Allocator *allocator, Range *range) {
    SegmentVec windows = allocator->frameless;
    if (!windows.count || range->bundle->is_split || range->bundle->constant ||
        block_of_rank(allocator, rank_at(allocator, range->segments[0].from))->has_frame)
        return false;
    Range *piece = carve(allocator, range, windows.items, windows.count);
    if (!piece || piece->length == range->length) {
        range->bundle->pieces = NULL;
        return false;
    }
    range->bundle->is_split = true;
    enqueue_range(allocator, piece);
    enqueue_what_lies_outside(allocator, range, windows);
    return true;
}

// The outermost loop around the use that does not hold the whole range, or most of a long one.
static const IrLoop *loop_within_range(const Allocator *allocator, const Range *range, const Use *use) {
    const IrLoop *found = NULL;
    const IrLoop *loop = loop_at(allocator, use->at);
    for (; loop; loop = loop->parent) {
        Segment span = loop_segment(allocator, loop);
        if (lies_within(range, span) ||
            (range->length > LONG_RANGE && span.to - span.from > range->length - range->length / 4))
            break;
        found = loop;
    }
    return found;
}

// The loops that could have pieces of their own.
typedef struct {
    SegmentVec windows;
    float cost; // Of the uses in them.
} HotLoops;

static HotLoops find_hot_loops(Allocator *allocator, const Range *range) {
    HotLoops hot = {0};
    const Use *end = range->uses + range->use_count;
    for (const Use *use = range->uses; use < end;) {
        const IrLoop *loop = loop_within_range(allocator, range, use);
        if (!loop) {
            use++;
            continue;
        }
        Segment span = loop_segment(allocator, loop);
        float cost = 0;
        for (; use < end && use->at < span.to; use++)
            cost += use->cost;
        if (cost > LOOP_PIECE_GAIN * weight_of_frequency(allocator, loop_entries(allocator, loop)) +
                       LOOP_PIECE_MOVES * weight_of_frequency(allocator, 0)) {
            VEC_PUSH(allocator->arena, hot.windows, span);
            hot.cost += cost;
        }
    }
    return hot;
}

static void split_around_loops(Allocator *allocator, const Range *range, SegmentVec windows) {
    VEC_EACH (Segment, window, windows)
        enqueue_range(allocator, carve(allocator, range, window, 1));
    enqueue_what_lies_outside(allocator, range, windows);
}

// Tries to let the instruction work on the bundle's slot, or on the memory that a constant comes from.
static bool fold_into_memory(Allocator *allocator, Bundle *bundle, Position at) {
    MirInstr *instr = instr_at(allocator, at);
    const MirFunction *function = allocator->function;
    const MirVirtual *constant = bundle->constant ? &function->virtuals.items[bundle->constant] : NULL;
    if ((constant && !constant->is_in_memory) || instr->op < MIR_FIRST_TARGET_OP || instr->address.kind ||
        instr->flags & MIR_HAS_LIST)
        return false;
    unsigned named = 0;
    for (unsigned i = 0; i <= MIR_BASE; i++) // With no address, that may be a further source.
        named |= (unsigned)(allocator->virtuals[instr->operands[i].reg].bundle == bundle) << i;
    MirInstr folded = *instr;
    if (named == 1 << 1 && can_commute(instr)) {
        SWAP(MirOperand, folded.operands[1], folded.operands[2]);
        named = 1 << 2;
    }
    unsigned index = floor_log2(named & -named);
    MirOperand operand = folded.operands[index];
    bool is_update = operand.role == MIR_TIED_DEF;
    if (named != (is_update ? 3U : 1U) << index || (index > 0 && folded.operands[index - 1].role == MIR_TIED_DEF))
        return false;
    Folded values = {mir_is_def(operand) ? 0 : operand.reg, mir_is_def(operand) ? operand.reg : 0};
    if (is_update)
        values.read = folded.operands[index + 1].reg;
    const MirInstr *load = constant ? &function->constants.items[constant->constant - 1] : NULL;
    MirAddress address = load ? load->address : slot_address(slot_of(allocator, bundle));
    if (!function->target->fold_memory(&folded, index, address, load ? load->size : bundle->size))
        return false;
    *instr = folded;
    if (allocator->makes_claims && !constant)
        allocator->folded[at / 2] = values;
    return true;
}

static void enqueue_cluster(Allocator *allocator, const Range *range, uint32_t *next_segment, Use *uses,
                            uint32_t count) {
    bool needs_register = false;
    for (uint32_t i = 0; i < count; i++)
        needs_register |= (uses[i].flags & USE_NEEDS_REGISTER) != 0;
    if (count == 1 && (!needs_register || fold_into_memory(allocator, range->bundle, uses->at)))
        return;
    Part part = {.uses = {uses, count, count}};
    clip(allocator->arena, range, next_segment, (Segment){uses->at, uses[count - 1].at + 2}, &part.segments);
    enqueue_range(allocator, new_piece(allocator, range, part, count == 1));
}

// Whether the next use is in another block or past a call.
static bool is_before_barrier(const Allocator *allocator, const Use *use) {
    return rank_at(allocator, use[0].at) != rank_at(allocator, use[1].at) ||
           allocator->calls_before[use[0].at / 2] != allocator->calls_before[use[1].at / 2];
}

// Cuts at every barrier or, if there is none, at every gap between uses that is as wide as their average.
static void split_into_clusters(Allocator *allocator, const Range *range) {
    if (!range->use_count)
        return;
    Use *first = range->uses;
    Use *last = first + range->use_count - 1;
    bool has_barrier = false;
    for (const Use *use = first; use < last; use++)
        has_barrier |= is_before_barrier(allocator, use);
    // Trimming its ends is progress too.
    bool has_ends = range->segments[0].from < first->at || range->segments[range->segment_count - 1].to > last->at + 2;
    Position wide =
        has_barrier || has_ends || first == last ? UINT32_MAX : (last->at - first->at) / (range->use_count - 1);
    uint32_t next_segment = 0;
    for (Use *use = first; use <= last; use++) {
        if (use < last && !is_before_barrier(allocator, use) && use[1].at - use[0].at < wide)
            continue;
        enqueue_cluster(allocator, range, &next_segment, first, (uint32_t)(use + 1 - first));
        first = use + 1;
    }
}

static bool is_worth_a_search(const Allocator *allocator, const Range *range, const HotLoops *hot) {
    if (range->splits >= MOST_REGION_SPLITS)
        return false;
    return range->length <= LONG_RANGE ||
           (hot->cost < (1 - CONVINCING_REGION) * range->cost &&
            range->cost * POSITIONS_PER_USE >= weight_of_frequency(allocator, 0) * (float)range->length);
}

void split_range(Allocator *allocator, Range *range) {
    range->bundle->is_split = true;
    if (allocator->budget <= 0 || !range->use_count || is_within_block(allocator, range)) {
        split_into_clusters(allocator, range);
        return;
    }
    HotLoops hot = find_hot_loops(allocator, range);
    Region region = is_worth_a_search(allocator, range, &hot) ? find_best_region(allocator, range) : (Region){0};
    // Loops can do better only if they hold a good part of what the region leaves.
    bool is_convincing = region.cost <= CONVINCING_REGION * range->cost || hot.cost < region.cost / 2;
    if (region.part.uses.count && is_convincing)
        split_off_region(allocator, range, region);
    else if (hot.windows.count)
        split_around_loops(allocator, range, hot.windows);
    else
        split_into_clusters(allocator, range);
}
