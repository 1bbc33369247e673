// Arithmetic on pairs of halves. Most of it is plain IR, so the fold rules drop the work on halves that are constant.
// Carries are kept in one shape, which the selectors know:
//
//     low = add a.low, b.low;  high = add (add a.high, b.high), (uadd_overflows a.low, b.low)
#include "codegen/pairs.h"

#include "support/context.h"
#include "target/target.h"

bool target_has_operation(const IrFunction *function, IrOp op, IrType type) {
    const Target *target = function->module->context->target;
    return target->works_on_halves && target->works_on_halves(&function->options, op, type);
}

Value insert_unfolded(IrBuilder *builder, IrInstr instr) {
    return ir_insert(builder->function, &instr, builder->block, builder->before, builder->location);
}

static IrType half_type(const IrBuilder *builder, Pair a) {
    return ir_type_of(builder->function, a.low);
}

static unsigned half_bits(const IrBuilder *builder, Pair a) {
    return ir_type_bits(half_type(builder, a));
}

static bool is_constant(const IrBuilder *builder, Value value) {
    return ir_op(builder->function, value) == IR_CONST;
}

static Value zero_like(IrBuilder *builder, Value value) {
    return ir_int(builder->function, ir_type_of(builder->function, value), 0);
}

static Value sign_of(IrBuilder *builder, Value half) {
    return ir_binary_int(builder, IR_ASHR, half, ir_type_bits(ir_type_of(builder->function, half)) - 1);
}

Pair pair_extend(IrBuilder *builder, Value low, bool is_signed) {
    return (Pair){low, is_signed ? sign_of(builder, low) : zero_like(builder, low)};
}

static bool is_sign_extended(const IrBuilder *builder, Pair a) {
    const IrFunction *function = builder->function;
    int64_t low;
    if (ir_get_int(function, a.low, &low))
        return ir_is_int(function, a.high, low < 0 ? -1 : 0);
    return ir_op(function, a.high) == IR_ASHR && ir_arg(function, a.high, 0) == a.low &&
           ir_is_int(function, ir_arg(function, a.high, 1), half_bits(builder, a) - 1);
}

Pair pair_select(IrBuilder *builder, Value condition, Pair if_true, Pair if_false) {
    Value low = ir_select(builder, condition, if_true.low, if_false.low);
    return (Pair){low, ir_select(builder, condition, if_true.high, if_false.high)};
}

static Pair map_halves(IrBuilder *builder, IrOp op, Pair a, Pair b) {
    Value low = ir_binary(builder, op, a.low, b.low);
    return (Pair){low, ir_binary(builder, op, a.high, b.high)};
}

// ---- Sums and products ----

static Pair add_or_subtract(IrBuilder *builder, IrOp op, Pair a, Pair b) {
    IrType half = half_type(builder, a);
    if (op == IR_ADD && is_constant(builder, a.low))
        SWAP(Pair, a, b);
    if (ir_is_int(builder->function, b.low, 0))
        return (Pair){a.low, ir_binary(builder, op, a.high, b.high)};
    IrInstr carries = {op == IR_ADD ? IR_UADD_OVERFLOWS : IR_USUB_OVERFLOWS, IR_TRUTH, .arg = {a.low, b.low}};
    Value high = ir_binary(builder, op, a.high, b.high);
    if (is_constant(builder, a.low) && is_constant(builder, b.low)) {
        high = ir_binary(builder, op, high, ir_resize(builder, half, ir_build(builder, carries), false));
        return (Pair){ir_binary(builder, op, a.low, b.low), high};
    }
    Value low = insert_unfolded(builder, (IrInstr){op, half, .arg = {a.low, b.low}});
    Value carry = ir_resize(builder, half, insert_unfolded(builder, carries), false);
    return (Pair){low, insert_unfolded(builder, (IrInstr){op, half, .arg = {high, carry}})};
}

static Pair add_half(IrBuilder *builder, Pair a, Value b) {
    return add_or_subtract(builder, IR_ADD, a, pair_extend(builder, b, false));
}

static Pair multiply_halves(IrBuilder *builder, Value a, Value b, bool is_signed) {
    Value low = ir_binary(builder, IR_MUL, a, b);
    return (Pair){low, ir_binary(builder, is_signed ? IR_SMULH : IR_UMULH, a, b)};
}

// The cross products come first, so that the two halves of the main one are live for the shortest time.
static Pair multiply(IrBuilder *builder, Pair a, Pair b) {
    if (is_sign_extended(builder, a) && is_sign_extended(builder, b))
        return multiply_halves(builder, a.low, b.low, true);
    Value cross = ir_binary(builder, IR_MUL, a.low, b.high);
    cross = ir_binary(builder, IR_ADD, cross, ir_binary(builder, IR_MUL, a.high, b.low));
    Pair product = multiply_halves(builder, a.low, b.low, false);
    return (Pair){product.low, ir_binary(builder, IR_ADD, product.high, cross)};
}

// Long multiplication. A product of two halves leaves room for a half to be added to it.
static Pair multiply_high(IrBuilder *builder, Pair a, Pair b) {
    Value lowest = ir_binary(builder, IR_UMULH, a.low, b.low);
    Pair first = add_half(builder, multiply_halves(builder, a.low, b.high, false), lowest);
    Pair second = add_half(builder, multiply_halves(builder, a.high, b.low, false), first.low);
    Pair highest = add_half(builder, multiply_halves(builder, a.high, b.high, false), first.high);
    return add_half(builder, highest, second.high);
}

// Read as unsigned, a negative factor is 2^width too large, which adds the other factor to the high half.
static Pair correct_for_sign(IrBuilder *builder, Pair high, Pair factor, Pair other) {
    Value sign = sign_of(builder, factor.high);
    return add_or_subtract(builder, IR_SUB, high, map_halves(builder, IR_AND, other, (Pair){sign, sign}));
}

Pair pair_binary(IrBuilder *builder, IrOp op, Pair a, Pair b) {
    switch (op) {
    case IR_ADD:
    case IR_SUB:
        return add_or_subtract(builder, op, a, b);
    case IR_MUL:
        return multiply(builder, a, b);
    case IR_UMULH:
        return multiply_high(builder, a, b);
    case IR_SMULH:
        return correct_for_sign(builder, correct_for_sign(builder, multiply_high(builder, a, b), a, b), b, a);
    default:
        return map_halves(builder, op, a, b);
    }
}

// ---- Bits ----

// `first` is the half at which the counting starts.
static Value count_zeros(IrBuilder *builder, IrOp op, Value first, Value second, unsigned bits) {
    Value is_near = ir_compare_int(builder, IR_NE, first, 0);
    Value count = ir_unary(builder, op, ir_select(builder, is_near, first, second));
    return ir_select(builder, is_near, count, ir_binary_int(builder, IR_ADD, count, bits));
}

Pair pair_unary(IrBuilder *builder, IrOp op, Pair a) {
    Value zero = zero_like(builder, a.low);
    if (op == IR_NEG)
        return add_or_subtract(builder, IR_SUB, (Pair){zero, zero}, a);
    if (op == IR_CLZ)
        return (Pair){count_zeros(builder, op, a.high, a.low, half_bits(builder, a)), zero};
    if (op == IR_CTZ)
        return (Pair){count_zeros(builder, op, a.low, a.high, half_bits(builder, a)), zero};
    Value low = ir_unary(builder, op, a.low);
    Value high = ir_unary(builder, op, a.high);
    return op == IR_BSWAP ? (Pair){high, low} : (Pair){low, high};
}

// Shifts `sink` by less than its width, and fills it from the near end of `source`.
static Value funnel(IrBuilder *builder, bool is_left, Value sink, Value source, Value count) {
    IrType half = ir_type_of(builder->function, sink);
    IrOp op = is_left ? IR_FUNNEL_LEFT : IR_FUNNEL_RIGHT;
    bool is_trivial = ir_is_int(builder->function, count, 0) || ir_is_int(builder->function, source, 0) ||
                      (is_constant(builder, count) && (is_constant(builder, sink) || is_constant(builder, source)));
    if (!is_trivial && target_has_operation(builder->function, op, half))
        return insert_unfolded(builder, (IrInstr){op, half, .operands = {sink, source, count}});
    IrOp backward = is_left ? IR_LSHR : IR_SHL;
    Value rest = ir_binary_int(builder, IR_XOR, count, ir_type_bits(half) - 1); // Two steps, as the count may be 0.
    Value crossing = ir_binary(builder, backward, ir_binary_int(builder, backward, source, 1), rest);
    return ir_binary(builder, IR_OR, ir_binary(builder, is_left ? IR_SHL : IR_LSHR, sink, count), crossing);
}

// With a constant count, the fold rules leave only the case that applies.
Pair pair_shift(IrBuilder *builder, IrOp op, Pair a, Value count) {
    Value part = ir_binary_int(builder, IR_AND, count, half_bits(builder, a) - 1);
    Value is_far = ir_compare_int(builder, IR_NE, ir_binary_int(builder, IR_AND, count, half_bits(builder, a)), 0);
    if (op == IR_ROTL || op == IR_ROTR) {
        a = pair_select(builder, is_far, (Pair){a.high, a.low}, a);
        Value low = funnel(builder, op == IR_ROTL, a.low, a.high, part);
        return (Pair){low, funnel(builder, op == IR_ROTL, a.high, a.low, part)};
    }
    bool is_left = op == IR_SHL;
    Value source = is_left ? a.low : a.high; // The half whose bits cross into the other.
    Value joined = funnel(builder, is_left, is_left ? a.high : a.low, source, part);
    Value shifted = ir_binary(builder, op, source, part);
    Value fill = op == IR_ASHR ? sign_of(builder, shifted) : zero_like(builder, source);
    if (is_left)
        return pair_select(builder, is_far, (Pair){fill, shifted}, (Pair){shifted, joined});
    return pair_select(builder, is_far, (Pair){shifted, fill}, (Pair){joined, shifted});
}

// ---- Truth values ----

// Whether the condition asks if a < b, or the opposite: what the borrow of a - b tells.
static bool splits_below(IrCondition condition) {
    return (condition & IR_ORDERED) == IR_LT || (condition & IR_ORDERED) == IR_GE;
}

static Value compare_by_subtraction(IrBuilder *builder, IrCondition condition, Pair a, Pair b) {
    if (!splits_below(condition) &&
        is_constant(builder, b.low)) { // a > k is a >= k + 1, and the low half does not wrap.
        b.low = ir_binary_int(builder, IR_ADD, b.low, 1);
        condition ^= IR_EQ;
    } else if (!splits_below(condition)) {
        SWAP(Pair, a, b);
        condition = ir_swap_condition(condition);
    }
    Value borrow = insert_unfolded(builder, (IrInstr){IR_USUB_OVERFLOWS, IR_TRUTH, .arg = {a.low, b.low}});
    IrInstr compare = {IR_CMP_BORROW, IR_TRUTH, .operands = {a.high, b.high, borrow}};
    compare.aux = condition;
    return insert_unfolded(builder, compare);
}

Value pair_compare(IrBuilder *builder, IrCondition condition, Pair a, Pair b) {
    if (is_sign_extended(builder, a) && is_sign_extended(builder, b))
        return ir_compare(builder, condition, a.low, b.low);
    if (condition == IR_EQ || condition == IR_NE) {
        if (ir_is_int(builder->function, b.low, -1) && b.high == b.low)
            return ir_compare(builder, condition, ir_binary(builder, IR_AND, a.low, a.high), b.low);
        Pair difference = map_halves(builder, IR_XOR, a, b);
        return ir_compare_int(builder, condition, ir_binary(builder, IR_OR, difference.low, difference.high), 0);
    }
    if (a.high == b.high)
        return ir_compare(builder, condition | IR_UNSIGNED, a.low, b.low);
    if (ir_is_int(builder->function, b.low, splits_below(condition) ? 0 : -1)) // The low halves cannot decide.
        return ir_compare(builder, condition, a.high, b.high);
    if (target_has_operation(builder->function, IR_CMP_BORROW, half_type(builder, a)))
        return compare_by_subtraction(builder, condition, a, b);
    Value by_low = ir_compare(builder, condition | IR_UNSIGNED, a.low, b.low);
    Value by_high = ir_compare(builder, condition, a.high, b.high);
    return ir_select(builder, ir_compare(builder, IR_EQ, a.high, b.high), by_low, by_high);
}

// A sum overflows if its sign differs from both terms'; a difference, if it and b differ from a.
static Value sign_is_wrong(IrBuilder *builder, IrOp op, Pair a, Pair b) {
    Value result = add_or_subtract(builder, op, a, b).high;
    Value first = ir_binary(builder, IR_XOR, a.high, result);
    Value second = ir_binary(builder, IR_XOR, b.high, op == IR_ADD ? result : a.high);
    return ir_compare_int(builder, IR_LT, ir_binary(builder, IR_AND, first, second), 0);
}

Value pair_overflows(IrBuilder *builder, IrOp op, Pair a, Pair b) {
    switch (op) {
    case IR_UADD_OVERFLOWS:
        return pair_compare(builder, IR_UGT, a, pair_unary(builder, IR_NOT, b));
    case IR_USUB_OVERFLOWS:
        return pair_compare(builder, IR_ULT, a, b);
    case IR_SADD_OVERFLOWS:
    case IR_SSUB_OVERFLOWS:
        return sign_is_wrong(builder, op == IR_SADD_OVERFLOWS ? IR_ADD : IR_SUB, a, b);
    default: {
        bool is_signed = op == IR_SMUL_OVERFLOWS;
        Value fill = is_signed ? sign_of(builder, multiply(builder, a, b).high) : zero_like(builder, a.low);
        Pair high = pair_binary(builder, is_signed ? IR_SMULH : IR_UMULH, a, b);
        return pair_compare(builder, IR_NE, high, (Pair){fill, fill});
    }
    }
}
