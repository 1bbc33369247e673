// Fewer counters: two that keep a constant distance become one, and one that only ends the loop hands that job to
// another, or else counts down to zero, which needs no bound and no comparison.
//
//     for (i = 0; i < n; i++, p++) *p    =>    for (end = p + n; p != end; p++) *p
#include "ir/uses.h"
#include "opt/debug_loops.h"
#include "opt/passes.h"

enum { MOST_COUNTERS = 16 };

// No loop runs for so many iterations that their number has this many bits.
enum { ENDLESS_BITS = 48 };

typedef struct {
    const Loop *loop;
    const uint32_t *use_counts; // By value, as they were when the pass began.
    Counter counters[MOST_COUNTERS];
    uint32_t count;
} Counters;

// Pointers may be equal as numbers and yet lead to different objects, but not with a common base.
static bool merge_into_earlier(const Counters *counters, const Counter *counter) {
    IrFunction *function = counters->loop->function;
    for (const Counter *kept = counters->counters; kept < counters->counters + counters->count; kept++) {
        int64_t distance;
        if (kept->step != counter->step || ir_op(function, kept->next) != ir_op(function, counter->next) ||
            !constant_difference(function, counter->start, kept->start, &distance) ||
            !opt_may_transform(counters->loop->optimizer))
            continue;
        // The other counter's users may be defined where this one wraps.
        ir_instr(function, kept->next)->flags &= distance ? 0 : ir_instr(function, counter->next)->flags;
        IrBuilder builder = ir_builder_before(function, ir_first_after_phis(function, counters->loop->header));
        ir_replace(function, counter->phi, ir_binary_int(&builder, ir_op(function, kept->next), kept->phi, distance));
        return true;
    }
    return false;
}

static bool merge_equal_counters(Counters *counters) {
    const Loop *loop = counters->loop;
    bool changed = false;
    counters->count = 0;
    IR_EACH_PHI (phi, loop->function, loop->header) {
        Counter counter;
        if (counters->count == MOST_COUNTERS || !find_counter(loop, phi, &counter))
            continue;
        if (merge_into_earlier(counters, &counter))
            changed = true;
        else
            counters->counters[counters->count++] = counter;
    }
    return changed;
}

static bool only_ends_loop(const Counters *counters, const CountedExit *exit) {
    const Loop *loop = counters->loop;
    const Counter *counter = &exit->counter;
    Value test = ir_arg(loop->function, ir_block(loop->function, exit->block)->last, 0);
    if (exit->tested != counter->next && exit->tested != counter->phi)
        return false;
    return counters->use_counts[counter->phi] + counters->use_counts[counter->next] == loop->back_edge_count + 2 &&
           counters->use_counts[test] == 1;
}

// A pointer that `loop-reduce` has made steps on even where the program computes no address, so only an access shows
// that it is still in its object.
static bool is_always_accessed(const Loop *loop, const Counter *pointer) {
    const IrFunction *function = loop->function;
    for (Block block = loop->latch; loop_contains(loop, block); block = loop->tree->nodes[block].parent) {
        IR_EACH_INSTR (value, function, block) {
            bool is_access = ir_op(function, value) == IR_LOAD || ir_op(function, value) == IR_STORE;
            Value address = is_access ? ir_arg(function, value, 0) : NO_VALUE;
            if (address == pointer->phi || address == pointer->next)
                return true;
        }
    }
    return false;
}

// Whether the other counter cannot come round to its last value early.
static bool may_take_over(const Loop *loop, const CountedExit *exit, const Counter *other) {
    const IrFunction *function = loop->function;
    IrType type = ir_type_of(function, other->phi);
    if (other->phi == exit->counter.phi || !other->stride ||
        !ir_dominates(loop->tree, ir_instr(function, other->next)->block, exit->block))
        return false;
    unsigned period_bits = ir_type_bits(type) - (unsigned)__builtin_ctzll((uint64_t)other->stride);
    return period_bits >= ir_type_bits(ir_type_of(function, exit->bound)) ||
           (ir_is_pointer(type) && !function->options.wrapv_pointer && has_one_way_out(loop) &&
            (period_bits >= ENDLESS_BITS || is_always_accessed(loop, other)));
}

// A counter that meets its bound has gone a known distance, and one with a multiple of its step that multiple of it.
static Value build_last_value(const Loop *loop, const CountedExit *exit, const Counter *other) {
    const Counter *counter = &exit->counter;
    IrType type = ir_type_of(loop->function, other->step);
    if (exit->condition != IR_NE || exit->tested != counter->next || ir_type_of(loop->function, exit->bound) != type ||
        other->stride % counter->stride != 0)
        return build_counter_after(loop, other, build_trips(loop, exit, type));
    IrBuilder builder = preheader_builder(loop);
    Value distance = ir_binary(&builder, IR_SUB, exit->bound, counter->start);
    return ir_binary(&builder, ir_op(loop->function, other->next), other->start,
                     ir_binary_int(&builder, IR_MUL, distance, other->stride / counter->stride));
}

static void test_other_counter(const Loop *loop, const CountedExit *exit, const Counter *other) {
    IrFunction *function = loop->function;
    Value end = build_last_value(loop, exit, other);
    // Its last value may have gone unused, and so been free to wrap.
    ir_instr(function, other->next)->flags = 0;
    describe_retired_counter(loop, exit, other, end);
    replace_exit_test(loop, exit, IR_NE, other->next, end);
}

static void count_down(const Loop *loop, const CountedExit *exit) {
    IrFunction *function = loop->function;
    IrType type = ir_integer_type(ir_type_size(ir_type_of(function, exit->bound)));
    Counter left = add_counter_to_loop(loop, build_trips(loop, exit, type), ir_int(function, type, -1), 0,
                                       ir_block(function, exit->block)->last);
    describe_retired_counter(loop, exit, &left, ir_int(function, type, 0));
    replace_exit_test(loop, exit, IR_NE, left.next, ir_int(function, type, 0));
}

static bool retire_tested_counter(const Counters *counters) {
    const Loop *loop = counters->loop;
    CountedExit exit;
    if (!loop->shape->is_innermost || !find_counted_exit(loop, &exit) || !only_ends_loop(counters, &exit) ||
        !is_cheap_to_count(loop, &exit) || !opt_may_transform(loop->optimizer))
        return false;
    for (const Counter *other = counters->counters; other < counters->counters + counters->count; other++) {
        if (may_take_over(loop, &exit, other)) {
            test_other_counter(loop, &exit, other);
            return true;
        }
    }
    if (ir_is_int(loop->function, exit.bound, 0))
        return false;
    count_down(loop, &exit);
    return true;
}

bool merge_counters(Optimizer *optimizer) {
    LoopVec loops = find_loops(optimizer);
    if (!loops.count)
        return false;
    Counters counters = {.use_counts = ir_count_uses(optimizer->function, optimizer->scratch)};
    bool changed = false;
    VEC_EACH (const Loop, loop, loops) {
        counters.loop = loop;
        if (loop->preheader)
            changed |= merge_equal_counters(&counters) || retire_tested_counter(&counters);
    }
    return sweep_if_changed(optimizer, changed);
}
