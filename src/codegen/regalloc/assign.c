// The allocator's main loop. Long ranges choose first, so that short ones can fill the holes. A range that finds no
// free register evicts those that have less claim to theirs. One that cannot is put off until all others are placed,
// and is then split to fit what is left.
#include "codegen/regalloc/allocator.h"
#include "codegen/regalloc/regalloc.h"
#include "support/context.h"
#include "support/sort.h"

// A range is weighed as if it were this many positions longer, so that among short ones the cost decides.
enum { LENGTH_BIAS = 100 };
// A value that the next instruction uses frees nothing by being spilled.
enum { TOO_SHORT_TO_SPILL = 2 };
static const float SHORT_WEIGHT = 1e24F;
static const float MINIMAL_WEIGHT = 1e30F;
// Stops ranges from taking a register from each other without end.
enum { MOST_EVICTIONS = 3 };
// Saving and restoring a register are two short instructions, and other ranges can then use it for nothing.
static const float SAVE_COST = 1.0F;
// Splitting by regions and weighing evictions may take this many steps for each position.
enum { SEARCH_STEPS_PER_POSITION = 150 };
// Taking a register back from this many positions counts as one such step.
enum { POSITIONS_PER_STEP = 2 };
// Short ranges evict whatever the budget, and long ones would fill the gap only to be evicted in turn. So once
// registers have been taken back from this many times the function's length, a long range is split unasked.
enum { MOST_TURNOVER = 100 };

// One segment of a range that has a register.
struct Tenancy {
    Range *range;
    Position to;
};

// The extent of a part of a range.
typedef struct {
    uint32_t length;
    double time;
} Extent;

static void extend(const Allocator *allocator, Extent *extent, Segment segment) {
    uint32_t first = rank_at(allocator, segment.from);
    uint32_t last = rank_at(allocator, segment.to - 1);
    extent->length += segment.to - segment.from;
    extent->time += allocator->time_before[last] - allocator->time_before[first] +
                    (double)allocator->block_weights[last] * (segment.to - allocator->block_starts[last]) -
                    (double)allocator->block_weights[first] * (segment.from - allocator->block_starts[first]);
}

// What a register saves, for each unit of the time for which it is held.
static float density(float cost, Extent extent) {
    return cost * (float)extent.length / ((float)MAX(extent.time, 1e-3) * (float)(extent.length + LENGTH_BIAS));
}

// The summed weight of the calls that the range lives across.
static float crossed_calls(const Allocator *allocator, const Range *range) {
    double sum = 0;
    for (const Segment *segment = range->segments; segment < range->segments + range->segment_count; segment++)
        sum += allocator->calls_before[segment->to / 2] - allocator->calls_before[segment->from / 2];
    return (float)sum;
}

void measure_range(const Allocator *allocator, Range *range) {
    Extent extent = {0};
    for (uint32_t i = 0; i < range->segment_count; i++)
        extend(allocator, &extent, range->segments[i]);
    range->length = extent.length;
    range->cost = 0;
    range->members = range->bundle->members;
    if (range->bundle->size > 8 && crossed_calls(allocator, range) > 0)
        range->members &= ~allocator->function->target->half_saved;
    bool needs_register = true;
    for (uint32_t i = 0; i < range->use_count; i++) {
        range->cost += range->uses[i].cost;
        if (range->uses[i].flags & USE_BARS_REGISTERS)
            range->members &= ~(RegSet)range->uses[i].barred;
        needs_register &= (range->uses[i].flags & USE_NEEDS_REGISTER) != 0;
    }
    if (range->is_minimal)
        range->weight = MINIMAL_WEIGHT / (float)__builtin_popcountll(range->members);
    else if (range->length <= TOO_SHORT_TO_SPILL && range->use_count == 2 && needs_register)
        range->weight = SHORT_WEIGHT;
    else
        range->weight = density(range->cost, extent);
}

// A range that reaches beyond a loop can be split around it. So there, only what it does in the loop counts.
static float weight_in_loop(Allocator *allocator, Range *range, const IrLoop *loop) {
    if (!loop)
        return range->weight;
    if (range->weighed_loop == loop)
        return range->weight_there;
    Segment span = loop_segment(allocator, loop);
    if (lies_within(range, span))
        return range->weight;
    Extent extent = {0};
    for (const Segment *segment = range->segments; segment < range->segments + range->segment_count; segment++)
        if (segment->to > span.from && segment->from < span.to)
            extend(allocator, &extent, (Segment){MAX(segment->from, span.from), MIN(segment->to, span.to)});
    float cost = weight_of_frequency(allocator, loop_entries(allocator, loop));
    for (const Use *use = range->uses; use < range->uses + range->use_count && use->at < span.to; use++)
        cost += use->at >= span.from ? use->cost : 0;
    allocator->budget -= (range->segment_count + range->use_count) / 4;
    range->weighed_loop = loop;
    return range->weight_there = density(cost, extent);
}

static const IrLoop *loop_around(const Allocator *allocator, const Range *range) {
    const IrLoop *loop = loop_at(allocator, range->segments[0].from);
    while (loop && !lies_within(range, loop_segment(allocator, loop)))
        loop = loop->parent;
    return loop;
}

static bool is_longer(const Range *a, const Range *b) {
    return a->length > b->length;
}

static bool is_costlier(const Range *a, const Range *b) {
    return a->cost > b->cost;
}

typedef bool RangeOrder(const Range *, const Range *);

// The last of the `count` ranges is new.
static void sift_up(Range **heap, uint32_t count, RangeOrder *precedes) {
    for (uint32_t i = count - 1; i > 0 && precedes(heap[i], heap[(i - 1) / 2]); i = (i - 1) / 2)
        SWAP(Range *, heap[i], heap[(i - 1) / 2]);
}

static Range *pop_first(Range **heap, uint32_t *count, RangeOrder *precedes) {
    Range *first = heap[0];
    heap[0] = heap[--*count];
    for (uint32_t i = 0, child = 1; child < *count; i = child, child = 2 * i + 1) {
        child += child + 1 < *count && precedes(heap[child + 1], heap[child]);
        if (!precedes(heap[child], heap[i]))
            break;
        SWAP(Range *, heap[i], heap[child]);
    }
    return first;
}

void enqueue_range(Allocator *allocator, Range *range) {
    VEC_PUSH(allocator->arena, allocator->waiting, range);
    sift_up(allocator->waiting.items, allocator->waiting.count, is_longer);
}

static void defer_range(Allocator *allocator, Range *range) {
    VEC_PUSH(allocator->arena, allocator->deferred, range);
    sift_up(allocator->deferred.items, allocator->deferred.count, is_costlier);
}

void give_register(Allocator *allocator, Range *range, Reg reg) {
    if (!allocator->owners[reg])
        allocator->owners[reg] = NEW_UNSET_ARRAY(allocator->arena, uint32_t, allocator->busy.size);
    uint32_t *owners = allocator->owners[reg];
    for (const Segment *segment = range->segments; segment < range->segments + range->segment_count; segment++) {
        uint32_t tenancy = allocator->tenancies.count;
        VEC_PUSH(allocator->arena, allocator->tenancies, (struct Tenancy){range, segment->to});
        occupancy_take(&allocator->busy, reg, segment->from, segment->to);
        for (Position at = segment->from, end = segment->to; at < end; at++)
            owners[at] = tenancy;
    }
    range->reg = range->bundle->last_reg = (uint8_t)reg;
    range->has_register = range->bundle->has_last_reg = true;
    allocator->unsaved &= ~reg_bit(reg);
}

static void take_register_back(Allocator *allocator, Range *range) {
    for (const Segment *segment = range->segments; segment < range->segments + range->segment_count; segment++)
        occupancy_release(&allocator->busy, range->reg, segment->from, segment->to);
    allocator->budget -= range->length / POSITIONS_PER_STEP;
    allocator->turnover += range->length;
    range->has_register = false;
    enqueue_range(allocator, range);
}

// Those of `wanted` that are free throughout the range.
static RegSet free_registers(const Occupancy *occupancy, const Range *range, RegSet wanted) {
    for (uint32_t i = 0; wanted && i < range->segment_count; i++)
        wanted &= ~occupancy_within(occupancy, range->segments[i].from, range->segments[i].to);
    return wanted;
}

// The choices that would save a copy, with what each saves.
static RegSet weigh_hints(const Allocator *allocator, const Range *range, RegSet choices, float *savings) {
    RegSet hinted = 0;
    for (const Use *use = range->uses; use < range->uses + range->use_count; use++) {
        if (!(use->flags & USE_HAS_PARTNER))
            continue;
        const Bundle *other = allocator->virtuals[use->partner].bundle;
        Reg reg = other ? other->last_reg : use->partner;
        if ((other && !other->has_last_reg) || !(choices & reg_bit(reg)))
            continue;
        savings[reg] = (hinted & reg_bit(reg) ? savings[reg] : 0) + use->cost;
        hinted |= reg_bit(reg);
    }
    return hinted;
}

Reg best_register(const Allocator *allocator, const Range *range, RegSet choices) {
    const MachineTarget *target = allocator->function->target;
    if (choices & ~allocator->unsaved)
        choices &= ~allocator->unsaved;
    float savings[FIRST_VIRTUAL];
    RegSet hinted = weigh_hints(allocator, range, choices, savings);
    if (hinted) {
        Reg best = first_reg(hinted);
        REG_EACH (reg, hinted)
            if (savings[reg] > savings[best])
                best = (Reg)reg;
        return best;
    }
    if (range->bundle->has_last_reg && choices & reg_bit(range->bundle->last_reg))
        return range->bundle->last_reg;
    const uint8_t *reg = target->allocation_order;
    while (!(choices & reg_bit(*reg)))
        reg++;
    return *reg;
}

// The summed weight of the ranges that are in the way of this one having the register, or at least `limit`.
static float weigh_tenants(Allocator *allocator, const Range *range, Reg reg, float limit, bool evicts) {
    float sum = 0;
    const IrLoop *loop = allocator->budget > 0 ? loop_around(allocator, range) : NULL;
    allocator->survey++;
    for (const Segment *segment = range->segments; segment < range->segments + range->segment_count; segment++) {
        Position at = segment->from;
        while ((at = occupancy_next(&allocator->busy, reg, at, segment->to)) < segment->to) {
            struct Tenancy tenancy = allocator->tenancies.items[allocator->owners[reg][at]];
            at = tenancy.to;
            allocator->budget--;
            if (evicts) {
                take_register_back(allocator, tenancy.range);
            } else if (tenancy.range->last_survey != allocator->survey) {
                tenancy.range->last_survey = allocator->survey;
                sum += weight_in_loop(allocator, tenancy.range, loop);
                if (sum >= limit)
                    return sum;
            }
        }
    }
    return sum;
}

static bool evict_for(Allocator *allocator, Range *range) {
    bool may_evict = range->evictions < MOST_EVICTIONS && (allocator->budget > 0 || range->length <= LENGTH_BIAS);
    if (!may_evict && !range->is_minimal)
        return false;
    float least = range->weight;
    Reg best = FIRST_VIRTUAL;
    REG_EACH (reg, free_registers(&allocator->fixed, range, range->members)) {
        float weight = weigh_tenants(allocator, range, (Reg)reg, least, false);
        if (weight < least) {
            least = weight;
            best = (Reg)reg;
        }
    }
    if (best == FIRST_VIRTUAL)
        return false;
    weigh_tenants(allocator, range, best, 0, true);
    range->evictions++;
    give_register(allocator, range, best);
    return true;
}

// Whether to pay for saving another callee-saved register. Many ranges could use it, so what the ones that went without
// have lost counts toward the price.
static bool is_worth_a_save(Allocator *allocator, const Range *range) {
    float calls = crossed_calls(allocator, range);
    allocator->forgone += calls > 0 ? MIN(range->cost, 2 * calls) : range->cost;
    if (range->weight < SHORT_WEIGHT && allocator->forgone <= allocator->save_cost)
        return false;
    allocator->forgone = 0;
    return true;
}

// Those that the range is copied from or to.
static RegSet physical_partners(const Range *range) {
    RegSet partners = 0;
    for (const Use *use = range->uses; use < range->uses + range->use_count; use++)
        partners |= physical_partner(use);
    return partners;
}

// The one instruction that wants it may be able to read it where it is.
static bool is_single_load(const Allocator *allocator, const Range *range) {
    Reg constant = range->bundle->constant;
    return constant && !range->bundle->is_split && range->use_count == 1 && range->length <= TOO_SHORT_TO_SPILL &&
           allocator->function->virtuals.items[constant].is_in_memory;
}

static bool is_too_long(const Allocator *allocator, const Range *range) {
    return range->length > LENGTH_BIAS && allocator->turnover > (uint64_t)MOST_TURNOVER * allocator->busy.size;
}

static void place_range(Allocator *allocator, Range *range) {
    if (is_single_load(allocator, range) || is_too_long(allocator, range)) {
        split_range(allocator, range);
        return;
    }
    RegSet free = free_registers(&allocator->busy, range, range->members);
    // On the quick ways through the function, a parameter should stay where it arrived.
    RegSet home = allocator->frameless.count && range->use_count ? physical_partner(range->uses) : 0;
    if (!(home ? free & home : free) && split_at_frame(allocator, range))
        return;
    if (free & ~allocator->unsaved || (free && is_worth_a_save(allocator, range)))
        give_register(allocator, range, best_register(allocator, range, free));
    else if (free || !evict_for(allocator, range))
        defer_range(allocator, range);
}

static void place_waiting(Allocator *allocator) {
    while (allocator->waiting.count)
        place_range(allocator, pop_first(allocator->waiting.items, &allocator->waiting.count, is_longer));
}

// Ranges that cross blocks go by length. Those within one go by position, which colors intervals perfectly. In both
// groups, the ones that have a register in mind are first.
static void place_bundles(Allocator *allocator) {
    uint64_t *keys = NEW_UNSET_ARRAY(allocator->arena, uint64_t, allocator->bundle_count);
    for (uint32_t i = 0; i < allocator->bundle_count; i++) {
        Range *range = &allocator->bundles[i].whole;
        measure_range(allocator, range);
        Position from = range->segments[0].from;
        bool is_local = is_within_block(allocator, range);
        uint32_t group = 2 * is_local + !physical_partners(range);
        keys[i] = pair_key(group << 30 | (is_local ? from : allocator->busy.size - range->length), i);
    }
    sort_keys(keys, allocator->bundle_count, allocator->arena);
    for (uint32_t i = 0; i < allocator->bundle_count; i++) {
        place_range(allocator, &allocator->bundles[(uint32_t)keys[i]].whole);
        place_waiting(allocator);
    }
}

void assign_registers(Allocator *allocator) {
    const MirFunction *function = allocator->function;
    allocator->busy = occupancy_copy(allocator->arena, &allocator->fixed);
    allocator->unsaved = function->target->callee_saved & ~function->frame.written;
    allocator->budget = (int64_t)SEARCH_STEPS_PER_POSITION * allocator->busy.size;
    VEC_RESERVE(allocator->arena, allocator->tenancies, 2 * allocator->bundle_count);
    place_bundles(allocator);
    while (allocator->deferred.count) {
        Range *range = pop_first(allocator->deferred.items, &allocator->deferred.count, is_costlier);
        // Others may have moved out of the way, or saved a register, meanwhile.
        RegSet free = free_registers(&allocator->busy, range, range->members & ~allocator->unsaved);
        if (free && !is_too_long(allocator, range))
            give_register(allocator, range, best_register(allocator, range, free));
        else if (range->is_minimal)
            report_too_few_registers(function, instr_at(allocator, range->uses[0].at));
        else
            split_range(allocator, range);
        place_waiting(allocator);
    }
}

bool allocate_globally(MirFunction *function, const IrLoops *loops, float frame_frequency) {
    Allocator allocator = {
        .function = function,
        .loops = loops,
        .arena = function->arena,
        .makes_claims = function->context->options.verify,
        .by_rank = NEW_ARRAY(function->arena, uint32_t, function->order.count),
    };
    allocator.save_cost = SAVE_COST * weight_of_frequency(&allocator, frame_frequency);
    prepare_registers(&allocator);
    if (!find_liveness(&allocator))
        return false;
    coalesce(&allocator);
    if (allocator.makes_claims)
        allocator.folded = NEW_ARRAY(allocator.arena, Folded, allocator.fixed.size / 2);
    assign_registers(&allocator);
    rewrite_function(&allocator);
    if (allocator.makes_claims)
        check_allocation(function);
    return true;
}
