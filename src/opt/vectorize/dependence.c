// Whether iterations may run side by side. A vector iteration does all its loads and then all its stores, so it goes
// wrong only where the loop reads or writes again what it has just written.
//
// Within a stream the distances are known, and limit the number of lanes. Two streams that the alias oracle cannot
// tell apart are checked before the loop: by their distance if they move at one speed, which allows `a[i] += a[i + 1]`
// through two pointers; else by all that they cover.
#include "opt/vectorize/plan.h"

// Each check costs time before the loop, and code.
enum { MOST_CHECKS = 8, MOST_CHECKS_EAGERLY = 16 };
// A load that takes its bytes from two stores waits until both are done, unless they are this many vectors back.
enum { VECTORS_IN_FLIGHT = 8 };

// Bytes from a stream's address in one iteration, and when the loop touches them.
typedef struct {
    int64_t low, high;
    uint32_t last_load, first_store;
} Span;

static Span span_of_cell(const Cell *cell) {
    return (Span){cell->offset, cell->offset + ir_type_size(cell->type), cell->last_load, cell->first_store};
}

static Span span_of_stream(const Plan *plan, uint32_t stream, bool only_written) {
    Span whole = {INT64_MAX, INT64_MIN, 0, 0};
    VEC_EACH (const Cell, cell, plan->cells) {
        if (cell->stream != stream || (only_written && !cell->stored_in))
            continue;
        Span span = span_of_cell(cell);
        whole = (Span){MIN(whole.low, span.low), MAX(whole.high, span.high), MAX(whole.last_load, span.last_load),
                       whole.first_store && span.first_store ? MIN(whole.first_store, span.first_store)
                                                             : MAX(whole.first_store, span.first_store)};
    }
    return whole;
}

// The fewest iterations after a store at which touching its bytes matters. Stores may be reordered in any way.
static int64_t nearest_conflict(Span written, Span other, unsigned lanes) {
    return other.first_store ? 1 - (int64_t)lanes : other.last_load < written.first_store;
}

static bool decline_reuse(const Plan *plan, const Cell *store) {
    return decline(plan, "it uses again what the store at line %u has just written",
                   opt_line_of(plan->loop->optimizer, store->access));
}

static bool limit_lanes(Plan *plan, const Cell *store, const Cell *cell) {
    Span written = span_of_cell(store);
    Span other = span_of_cell(cell);
    int64_t stride = stream_of(plan, store)->stride;
    if (!stride)
        return store == cell || other.low >= written.high || other.high <= written.low || decline_reuse(plan, store);
    int64_t nearest = store == cell ? 1 : MAX(nearest_conflict(written, other, IR_MOST_LANES), 0);
    int64_t around = (written.low - other.low) / stride;
    int64_t reach = MAX(written.high - written.low, other.high - other.low);
    for (int64_t distance = MAX(nearest, around - reach); distance <= around + reach; distance++) {
        if (other.low + distance * stride >= written.high || other.high + distance * stride <= written.low)
            continue;
        if (distance < 2)
            return decline_reuse(plan, store);
        uint64_t lanes = MAX((uint64_t)(distance & -distance), (uint64_t)distance / VECTORS_IN_FLIGHT);
        plan->most_lanes = (unsigned)MIN(plan->most_lanes, (uint64_t)1 << floor_log2(lanes));
        break;
    }
    return true;
}

static Place whole_array(const Plan *plan, const Cell *cell) {
    Place place = place_of_array(loop_oracle(plan->memory), ir_instr(plan->function, cell->access));
    place.tag = cell->tag;
    return place;
}

static bool has_check(const OverlapCheckVec *checks, uint32_t written, uint32_t other) {
    VEC_EACH (const OverlapCheck, check, *checks)
        if (check->written == written && check->other == other)
            return true;
    return false;
}

// If both streams are written, one check covers all of each.
static bool add_check(Plan *plan, const Cell *store, const Cell *cell) {
    if (has_check(&plan->checks, store->stream, cell->stream) || has_check(&plan->checks, cell->stream, store->stream))
        return true;
    Place written = whole_array(plan, store);
    Place other = whole_array(plan, cell);
    const AliasOracle *oracle = loop_oracle(plan->memory);
    if (!places_may_be_reused(oracle, &written, &other))
        return true;
    if (!cell->stored_in && !places_may_overlap(oracle, &written, &other)) {
        // What does not move is read by the last iteration too, so no earlier one has overwritten it.
        if (stream_of(plan, cell)->stride && !has_check(&plan->reuses, store->stream, cell->stream))
            VEC_PUSH(plan->arena, plan->reuses, (OverlapCheck){store->stream, cell->stream});
        return true;
    }
    if (plan->checks.count == (plan->function->options.level >= 3 ? MOST_CHECKS_EAGERLY : MOST_CHECKS))
        return decline(plan, "too many of its arrays may overlap; `restrict` would allow it");
    VEC_PUSH(plan->arena, plan->checks, (OverlapCheck){store->stream, cell->stream});
    return true;
}

bool find_dependences(Plan *plan) {
    plan->most_lanes = IR_MOST_LANES;
    VEC_EACH (const Cell, store, plan->cells) {
        if (!store->stored_in)
            continue;
        VEC_EACH (const Cell, cell, plan->cells)
            if (!(cell->stream == store->stream ? limit_lanes(plan, store, cell) : add_check(plan, store, cell)))
                return false;
    }
    return true;
}

static Value start_as_integer(IrBuilder *builder, Stream *stream) {
    return ir_convert(builder, IR_BITCAST, builder->function->module->size_type, build_stream_start(builder, stream));
}

// The streams meet `distance` iterations apart if written - other - distance * stride lies between `low` and `high`.
static Value build_check(Plan *plan, IrBuilder *builder, const OverlapCheck *check, Value repeats, unsigned lanes,
                         bool is_repeated) {
    Stream *first = &plan->streams.items[check->written];
    Stream *second = &plan->streams.items[check->other];
    Span other = span_of_stream(plan, check->other, false);
    Span written = span_of_stream(plan, check->written, !other.first_store);
    int64_t low = other.low - written.high + 1;
    int64_t high = other.high - written.low - 1;
    Value distance = start_as_integer(builder, first);
    distance = ir_binary(builder, IR_SUB, distance, start_as_integer(builder, second));
    if (first->stride == second->stride) {
        int64_t nearest = (is_repeated ? 1 - (int64_t)lanes : nearest_conflict(written, other, lanes)) * first->stride;
        int64_t farthest = (int64_t)(lanes - 1) * first->stride;
        low += MIN(nearest, farthest);
        high += MAX(nearest, farthest);
        return ir_compare_int(builder, IR_UGT, ir_binary_int(builder, IR_SUB, distance, low), high - low);
    }
    int64_t falling = MAX(first->stride, 0) - MIN(second->stride, 0);
    int64_t rising = MAX(second->stride, 0) - MIN(first->stride, 0);
    distance = ir_binary(builder, IR_ADD, distance, ir_binary_int(builder, IR_MUL, repeats, falling));
    distance = ir_binary_int(builder, IR_SUB, distance, low);
    Value width = ir_binary_int(builder, IR_ADD, ir_binary_int(builder, IR_MUL, repeats, falling + rising), high - low);
    return ir_compare(builder, IR_UGT, distance, width);
}

// The index is taken for a wide number that equals it modulo its width. That is right if it stays in the type's range.
static void build_wrap_checks(Plan *plan, IrBuilder *builder, Value extension, Value repeats, IndexVec *checks) {
    IrFunction *function = plan->function;
    Linear linear;
    IndexVec inner = {0};
    assume_linear_address(plan->loop, extension, &linear, &inner);
    unsigned bits = ir_type_bits(ir_type_of(function, ir_arg(function, extension, 0)));
    bool is_signed = extension_of(ir_instr(function, extension)) == IR_SEXT;
    Value first = build_first_index(builder, &linear);
    first = ir_binary_int(builder, IR_ADD, first, is_signed ? (int64_t)1 << (bits - 1) : 0);
    Value last = ir_binary(builder, IR_ADD, first, ir_binary_int(builder, IR_MUL, repeats, linear_stride(&linear)));
    Value all = ir_binary(builder, IR_OR, ir_binary(builder, IR_OR, first, last), repeats);
    VEC_PUSH(plan->arena, *checks, ir_compare_int(builder, IR_ULE, all, (int64_t)low_mask(bits)));
}

IndexVec build_checks(Plan *plan, IrBuilder *builder, Value trips, unsigned lanes) {
    IndexVec checks = {0};
    Value repeats = ir_binary_int(builder, IR_ADD, trips, -1);
    if (plan->exit.may_wrap)
        VEC_PUSH(plan->arena, checks, build_wrap_test(builder, &plan->exit));
    VEC_EACH (const Value, extension, plan->assumed_exact)
        build_wrap_checks(plan, builder, *extension, repeats, &checks);
    VEC_EACH (const OverlapCheck, check, plan->checks)
        VEC_PUSH(plan->arena, checks, build_check(plan, builder, check, repeats, lanes, false));
    return checks;
}

bool may_repeat_iterations(const Plan *plan) {
    VEC_EACH (const Cell, store, plan->cells)
        VEC_EACH (const Cell, cell, plan->cells)
            if (store->stored_in && cell->stream == store->stream && cell->loaded_in)
                return false;
    return plan->reuses.count <= MOST_CHECKS;
}

// Checked streams of different speeds are known by now not to meet at all.
Value select_if_repeatable(Plan *plan, IrBuilder *builder, unsigned lanes, Value count, Value otherwise) {
    Value result = count;
    VEC_EACH (const OverlapCheck, check, plan->checks)
        if (plan->streams.items[check->written].stride == plan->streams.items[check->other].stride)
            result = ir_select(builder, build_check(plan, builder, check, NO_VALUE, lanes, true), result, otherwise);
    VEC_EACH (const OverlapCheck, reuse, plan->reuses) {
        Value repeats = ir_binary_int(builder, IR_ADD, count, -1);
        result = ir_select(builder, build_check(plan, builder, reuse, repeats, lanes, true), result, otherwise);
    }
    return result;
}
