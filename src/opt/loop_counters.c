#include "opt/loop_counters.h"

#include "ir/evaluate.h"
#include "ir/known_bits.h"
#include "opt/loop_entry.h"

// How many blocks above the latch are searched for a test.
enum { TESTS_SEARCHED = 12 };
// A phi is read anew for each question about it, so it must be short.
enum { MOST_EDGES = 32 };
// Larger steps count as unknown ones, so that small multiples of a stride cannot overflow.
enum { STRIDE_BITS = 32 };

// The one value that the phi gets from inside the loop, or from outside.
static Value sole_incoming(const Loop *loop, const IrInstr *phi, bool from_inside) {
    Value sole = NO_VALUE;
    for (uint32_t i = 0; i < phi->count; i++) {
        if (loop_contains(loop, ir_predecessor(loop->function, loop->header, i)) != from_inside)
            continue;
        Value operand = ir_resolve(loop->function, phi->list[i]);
        if (sole && operand != sole)
            return NO_VALUE;
        sole = operand;
    }
    return sole;
}

bool find_counter(const Loop *loop, Value phi, Counter *counter) {
    const IrFunction *function = loop->function;
    const IrInstr *instr = ir_instr(function, phi);
    if (instr->op != IR_PHI || instr->block != loop->header || !ir_is_word(instr->type) || instr->count > MOST_EDGES)
        return false;
    Value next = sole_incoming(loop, instr, true);
    if (ir_op(function, next) != IR_ADD && ir_op(function, next) != IR_PTRADD)
        return false;
    unsigned side = ir_arg(function, next, 0) == phi;
    *counter = (Counter){phi, next, sole_incoming(loop, instr, false), .step = ir_arg(function, next, side)};
    if (ir_get_int(function, counter->step, &counter->stride) && !fits_signed(counter->stride, STRIDE_BITS))
        counter->stride = 0;
    return ir_arg(function, next, !side) == phi && counter->start && is_invariant(loop, counter->step) &&
           ir_op(function, counter->start) != IR_UNDEF;
}

// Takes `value` as a base and a constant that is added to it.
static Value split_offset(const IrFunction *function, Value value, int64_t *offset) {
    IrOp op = ir_op(function, value);
    if ((op == IR_ADD || op == IR_PTRADD) && ir_get_int(function, ir_arg(function, value, 1), offset))
        return ir_arg(function, value, 0);
    *offset = 0;
    return value;
}

static bool read_test(const Loop *loop, Block block, CountedExit *exit) {
    const IrFunction *function = loop->function;
    *exit = (CountedExit){.block = block};
    if (!loop_owns(loop, block) || !is_exit_branch(loop, block, &exit->leaving))
        return false;
    Value test = ir_arg(function, ir_block(function, block)->last, 0);
    if (ir_op(function, test) != IR_CMP)
        return false;
    IrCondition condition = ir_instr(function, test)->aux;
    condition = exit->leaving ? condition : ir_invert_condition(IR_CMP, condition);
    bool is_swapped = is_invariant(loop, ir_arg(function, test, 0));
    exit->condition = is_swapped ? ir_swap_condition(condition) : condition;
    exit->bound = ir_arg(function, test, !is_swapped);
    Value tested = exit->tested = ir_arg(function, test, is_swapped);
    if (is_extension(ir_op(function, tested))) {
        exit->extension = extension_of(ir_instr(function, tested));
        tested = ir_arg(function, tested, 0);
    }
    return ir_is_word(ir_type_of(function, exit->bound)) && is_invariant(loop, exit->bound) &&
           find_counter(loop, split_offset(function, tested, &exit->offset), &exit->counter) && exit->counter.stride &&
           fits_signed(exit->offset, STRIDE_BITS);
}

// Visits the tests that every iteration reaches, last first, until `accept` takes one.
static bool find_test(const Loop *loop, CountedExit *exit, bool (*accept)(const Loop *, CountedExit *, void *),
                      void *client) {
    Block block = loop->latch;
    for (unsigned i = 0; i < TESTS_SEARCHED && loop_contains(loop, block); i++) {
        if (read_test(loop, block, exit) && accept(loop, exit, client))
            return true;
        block = loop->tree->nodes[block].parent;
    }
    return false;
}

static uint64_t stride_size(const Counter *counter) {
    return (uint64_t)(counter->stride < 0 ? -counter->stride : counter->stride);
}

// The strict condition that holds while the counter is short of what it moves toward.
static IrCondition approaching(const Counter *counter, bool is_signed) {
    return (counter->stride > 0 ? IR_LT : IR_GT) | (is_signed ? 0 : IR_UNSIGNED);
}

static bool tests_next(const CountedExit *exit) {
    return exit->offset == exit->counter.stride;
}

// Whether a value that passes the test can take one more step without wrapping, in the test's own signedness.
static bool bound_prevents_wrap(const Loop *loop, const CountedExit *exit) {
    bool is_signed = !(exit->condition & IR_UNSIGNED);
    if ((exit->condition & ~IR_EQ) != approaching(&exit->counter, is_signed))
        return false;
    uint64_t needed = stride_size(&exit->counter) - !(exit->condition & IR_EQ);
    return has_headroom(loop->function, exit->bound, needed, is_signed, exit->counter.stride > 0);
}

typedef struct {
    Value phi;
    bool is_signed;
} WrapQuestion;

// Accepts a test that keeps the counter in question from wrapping.
static bool keeps_from_wrapping(const Loop *loop, CountedExit *exit, void *client) {
    const WrapQuestion *question = client;
    const Counter *counter = &exit->counter;
    if (counter->phi != question->phi || exit->extension || (exit->offset && !tests_next(exit)))
        return false;
    IrCondition short_of = approaching(counter, question->is_signed);
    // A counter that moves by ones meets the bound on its way, if it starts on the right side.
    if (exit->condition == IR_NE)
        return stride_size(counter) == 1 &&
               holds_on_entry(loop, tests_next(exit) ? short_of : short_of | IR_EQ, counter->start, exit->bound);
    if ((exit->condition & ~IR_EQ) != short_of || !bound_prevents_wrap(loop, exit))
        return false;
    return !tests_next(exit) ||
           has_headroom(loop->function, counter->start, stride_size(counter), question->is_signed,
                        counter->stride > 0) ||
           holds_on_entry(loop, exit->condition, counter->start, exit->bound);
}

bool stays_nonnegative(const IrFunction *function, const Counter *counter) {
    return (ir_instr(function, counter->next)->flags & IR_NO_SIGNED_WRAP) && counter->stride > 0 &&
           ir_is_nonnegative(function, counter->start);
}

Exactness counter_exactness(const Loop *loop, const Counter *counter, IrOp extension) {
    const IrFunction *function = loop->function;
    unsigned flags = ir_instr(function, counter->next)->flags;
    if (extension == IR_SEXT
            ? flags & IR_NO_SIGNED_WRAP
            : stays_nonnegative(function, counter) || (counter->stride > 0 && (flags & IR_NO_UNSIGNED_WRAP)))
        return NEXT_IS_EXACT;
    CountedExit exit;
    if (!find_test(loop, &exit, keeps_from_wrapping, &(WrapQuestion){counter->phi, extension == IR_SEXT}))
        return MAY_WRAP;
    return tests_next(&exit) ? NEXT_IS_EXACT : PHI_IS_EXACT;
}

// Whether the program would be undefined if the tested value wrapped, as a signed or as an unsigned number.
static bool wrapping_is_undefined(const Loop *loop, const CountedExit *exit, bool is_signed) {
    const IrFunction *function = loop->function;
    if (ir_is_pointer(ir_type_of(function, exit->bound)))
        return !is_signed && !function->options.wrapv_pointer;
    if (exit->extension)
        return is_signed || exit->extension == IR_ZEXT;
    unsigned flags = ir_instr(function, exit->counter.next)->flags;
    if (exit->offset)
        flags &= ir_instr(function, exit->tested)->flags;
    return is_signed ? flags & IR_NO_SIGNED_WRAP : flags & IR_NO_UNSIGNED_WRAP && exit->counter.stride > 0;
}

static bool is_countable(const Loop *loop, CountedExit *exit, void *unused) {
    (void)unused;
    if (exit->extension) {
        Exactness needed = exit->offset ? NEXT_IS_EXACT : PHI_IS_EXACT;
        if ((exit->offset && !tests_next(exit)) || counter_exactness(loop, &exit->counter, exit->extension) < needed)
            return false;
    }
    // A longer step might miss the bound, but then it would have to wrap, or leave in some other way.
    if (exit->condition == IR_NE)
        return stride_size(&exit->counter) == 1 ||
               ((wrapping_is_undefined(loop, exit, true) || wrapping_is_undefined(loop, exit, false)) &&
                has_one_way_out(loop));
    bool is_signed = !(exit->condition & IR_UNSIGNED);
    return (exit->condition & ~IR_EQ) == approaching(&exit->counter, is_signed) &&
           (wrapping_is_undefined(loop, exit, is_signed) || bound_prevents_wrap(loop, exit));
}

bool find_counted_exit(const Loop *loop, CountedExit *exit) {
    return find_test(loop, exit, is_countable, NULL);
}

static bool approaches_bound(const Loop *loop, CountedExit *exit, void *unused) {
    (void)unused;
    bool is_signed = !(exit->condition & IR_UNSIGNED);
    IrType type = ir_type_of(loop->function, exit->counter.phi);
    exit->may_wrap = true;
    return (exit->condition & ~IR_EQ) == approaching(&exit->counter, is_signed) && ir_is_integer(type) &&
           (is_signed || exit->extension != IR_SEXT) && fits_signed(exit->counter.stride, ir_type_bits(type) - 1);
}

bool assume_counted_exit(const Loop *loop, CountedExit *exit) {
    return find_counted_exit(loop, exit) || find_test(loop, exit, approaches_bound, NULL);
}

// Whether the bound is a step short of the end of the counter's range.
Value build_wrap_test(IrBuilder *builder, const CountedExit *exit) {
    bool is_signed = exit->extension ? exit->extension == IR_SEXT : !(exit->condition & IR_UNSIGNED);
    uint64_t greatest = low_mask(ir_type_bits(ir_type_of(builder->function, exit->counter.phi)) - is_signed);
    uint64_t end = exit->counter.stride > 0 ? greatest : is_signed ? ~greatest : 0;
    return ir_compare_int(builder, exit->condition | IR_EQ, exit->bound,
                          (int64_t)(end - (uint64_t)exit->counter.stride));
}

// Takes a value as a base, NO_VALUE for a constant, and a number.
static Value split_constant(IrFunction *function, Value value, int64_t *number) {
    IrInstr instr = *ir_instr(function, value);
    if (ir_get_int(function, value, number))
        return NO_VALUE;
    if (!ir_is_address(instr.op))
        return split_offset(function, value, number);
    *number = instr.address.offset;
    instr.address.offset = 0;
    return ir_floating(function, &instr);
}

bool constant_difference(IrFunction *function, Value a, Value b, int64_t *difference) {
    int64_t a_number;
    int64_t b_number;
    if (split_constant(function, a, &a_number) != split_constant(function, b, &b_number))
        return false;
    *difference = sign_extend((uint64_t)a_number - (uint64_t)b_number, ir_type_bits(ir_type_of(function, a)));
    return true;
}

// Whether the value is its base plus a constant, with no wrapping in the order that the test uses.
static bool is_exact_sum(const Loop *loop, const CountedExit *exit, Value value) {
    const IrInstr *instr = ir_instr(loop->function, value);
    if (ir_is_pointer(instr->type))
        return wrapping_is_undefined(loop, exit, !(exit->condition & IR_UNSIGNED));
    return wrapping_is_undefined(loop, exit, true) && !(exit->condition & IR_UNSIGNED) &&
           (instr->op != IR_ADD || (instr->flags & IR_NO_SIGNED_WRAP));
}

// Runs the test. Where the start and the bound have a common base, that is taken as zero.
bool constant_repeats(const Loop *loop, const CountedExit *exit, uint32_t limit, uint32_t *repeats) {
    IrFunction *function = loop->function;
    int64_t start;
    int64_t bound;
    Value base = split_constant(function, exit->counter.start, &start);
    bool is_ordered = base && exit->condition != IR_NE;
    if (base != split_constant(function, exit->bound, &bound) ||
        (is_ordered && !(is_exact_sum(loop, exit, exit->counter.start) && is_exact_sum(loop, exit, exit->bound) &&
                         fits_signed(start, STRIDE_BITS) && fits_signed(bound, STRIDE_BITS))))
        return false;
    IrCondition condition = base ? exit->condition & ~IR_UNSIGNED : exit->condition;
    // The distance from the base may be more than the counter's type holds, though the counter does not wrap.
    unsigned bits = is_ordered ? 64 : ir_type_bits(ir_type_of(function, exit->counter.phi));
    uint64_t number = (uint64_t)start + (uint64_t)exit->offset;
    for (*repeats = 0; *repeats <= limit; ++*repeats, number += (uint64_t)exit->counter.stride) {
        int64_t tested = exit->extension == IR_ZEXT ? (int64_t)(number & low_mask(bits)) : sign_extend(number, bits);
        if (!ir_condition_holds(condition, tested, bound))
            return true;
    }
    return false;
}

static Value add_constant(IrBuilder *builder, Value value, int64_t number) {
    return ir_binary_int(builder, ir_is_pointer(ir_type_of(builder->function, value)) ? IR_PTRADD : IR_ADD, value,
                         number);
}

static Value as_integer(IrBuilder *builder, Value value) {
    IrType type = ir_integer_type(ir_type_size(ir_type_of(builder->function, value)));
    return ir_convert(builder, IR_BITCAST, type, value);
}

// How many whole steps from `from` still pass the test, which `from` does.
static Value build_steps_from(IrBuilder *builder, const CountedExit *exit, Value from) {
    Value near = as_integer(builder, from);
    Value far = as_integer(builder, exit->bound);
    Value distance =
        exit->counter.stride > 0 ? ir_binary(builder, IR_SUB, far, near) : ir_binary(builder, IR_SUB, near, far);
    if (!(exit->condition & IR_EQ) && exit->condition != IR_NE)
        distance = ir_binary_int(builder, IR_ADD, distance, -1);
    return ir_binary_int(builder, IR_UDIV, distance, (int64_t)stride_size(&exit->counter));
}

static Value extend_like_test(IrBuilder *builder, const CountedExit *exit, Value value) {
    return ir_convert(builder, exit->extension, ir_type_of(builder->function, exit->bound), value);
}

// After rotation, the value one step before the first has usually passed the same test. Gives it if so.
static Value find_passed_value(const Loop *loop, const CountedExit *exit) {
    const Counter *counter = &exit->counter;
    if (exit->condition == IR_NE || (exit->extension && !tests_next(exit)))
        return NO_VALUE;
    IrBuilder builder = preheader_builder(loop);
    Value before = add_constant(&builder, counter->start, exit->offset - counter->stride);
    bool steps_exactly = tests_next(exit) || bound_prevents_wrap(loop, exit) ||
                         has_headroom(loop->function, before, stride_size(counter), !(exit->condition & IR_UNSIGNED),
                                      counter->stride > 0);
    before = extend_like_test(&builder, exit, before);
    return steps_exactly && holds_on_entry(loop, exit->condition, before, exit->bound) ? before : NO_VALUE;
}

bool is_cheap_to_count(const Loop *loop, const CountedExit *exit) {
    return is_power_of_two(stride_size(&exit->counter)) && (exit->condition == IR_NE || find_passed_value(loop, exit));
}

Value build_repeats(const Loop *loop, const CountedExit *exit) {
    IrBuilder builder = preheader_builder(loop);
    Value passed = find_passed_value(loop, exit);
    if (passed)
        return build_steps_from(&builder, exit, passed);
    Value first = extend_like_test(&builder, exit, add_constant(&builder, exit->counter.start, exit->offset));
    Value steps = build_steps_from(&builder, exit, first);
    if (exit->condition == IR_NE)
        return steps;
    Value passes = ir_compare(&builder, exit->condition, first, exit->bound);
    Value none = ir_int(loop->function, ir_type_of(loop->function, steps), 0);
    return ir_select(&builder, passes, ir_binary_int(&builder, IR_ADD, steps, 1), none);
}

// The sum folds better in the narrow type, but there it wraps if the counter takes every value.
Value build_trips(const Loop *loop, const CountedExit *exit, IrType type) {
    Value repeats = build_repeats(loop, exit);
    IrBuilder builder = preheader_builder(loop);
    if (!(exit->condition & IR_EQ) && find_passed_value(loop, exit))
        return ir_resize(&builder, type, ir_binary_int(&builder, IR_ADD, repeats, 1), false);
    return ir_binary_int(&builder, IR_ADD, ir_resize(&builder, type, repeats, false), 1);
}

Value build_counter_at(IrBuilder *builder, const Counter *counter, Value iterations) {
    iterations = ir_resize(builder, ir_type_of(builder->function, counter->step), iterations, false);
    Value travel = ir_binary(builder, IR_MUL, iterations, counter->step);
    return ir_binary(builder, ir_op(builder->function, counter->next), counter->start, travel);
}

Value build_counter_after(const Loop *loop, const Counter *counter, Value iterations) {
    IrBuilder builder = preheader_builder(loop);
    return build_counter_at(&builder, counter, iterations);
}

// The increment is not folded, as the phi is not yet whole.
Counter add_counter_to_loop(const Loop *loop, Value start, Value step, unsigned flags, Value before) {
    IrFunction *function = loop->function;
    IrType type = ir_type_of(function, start);
    Counter counter = {ir_add_phi(function, loop->header, type), .start = start, .step = step};
    IrInstr increment = {.op = ir_is_pointer(type) ? IR_PTRADD : IR_ADD, .type = type, .flags = (uint16_t)flags};
    increment.arg[0] = counter.phi;
    increment.arg[1] = step;
    counter.next =
        ir_insert(function, &increment, ir_instr(function, before)->block, before, function->locations[before]);
    const IrInstr *phi = ir_instr(function, counter.phi);
    for (uint32_t i = 0; i < phi->count; i++)
        phi->list[i] = loop_contains(loop, ir_predecessor(function, loop->header, i)) ? counter.next : start;
    ir_get_int(function, step, &counter.stride);
    return counter;
}

void replace_exit_test(const Loop *loop, const CountedExit *exit, IrCondition condition, Value a, Value b) {
    IrBuilder builder = ir_builder_before(loop->function, ir_block(loop->function, exit->block)->last);
    Value test = ir_compare(&builder, exit->leaving ? condition : ir_invert_condition(IR_CMP, condition), a, b);
    ir_terminator(loop->function, exit->block)->arg[0] = test;
}

void end_on_equality(const Loop *loop, const CountedExit *exit) {
    if (stride_size(&exit->counter) == 1 && tests_next(exit) && !exit->extension && !(exit->condition & IR_EQ) &&
        find_passed_value(loop, exit))
        replace_exit_test(loop, exit, IR_NE, exit->tested, exit->bound);
}
