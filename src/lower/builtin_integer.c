// The builtins on integers: counting bits, and arithmetic that says whether it overflowed.
#include "lower/lowering.h"

// An integer as a sum or a product sees it: its bits, extended to the width of the computation, and its sign.
typedef struct {
    Value bits;
    Value is_negative;
} Exact;

static Exact exact_operand(Lowering *lowering, Operand operand, IrType type) {
    Value bits = ir_resize(&lowering->builder, type, operand.value, !operand.type->is_unsigned);
    return (Exact){bits, operand.type->is_unsigned ? int_constant(lowering, 0)
                                                   : ir_compare_int(&lowering->builder, IR_LT, bits, 0)};
}

static Value negate_if(Lowering *lowering, Value condition, Value value) {
    return ir_select(&lowering->builder, condition, ir_unary(&lowering->builder, IR_NEG, value), value);
}

// The whole result is `bits` plus a multiple of 2^width; `is_lost` says that it is not what the sign calls for.
static Exact add_exactly(Lowering *lowering, ExprKind kind, Exact a, Exact b, Value *is_lost) {
    IrBuilder *builder = &lowering->builder;
    bool adds = kind == EXPR_ADD;
    Value bits = ir_binary(builder, adds ? IR_ADD : IR_SUB, a.bits, b.bits);
    Value carry = adds ? ir_compare(builder, IR_ULT, bits, a.bits) : ir_compare(builder, IR_ULT, a.bits, b.bits);
    // How many times 2^width the result lies below `bits`: 0 or 1 if all is well.
    Value change =
        adds ? ir_binary(builder, IR_SUB, b.is_negative, carry) : ir_binary(builder, IR_SUB, carry, b.is_negative);
    Value deficit = ir_binary(builder, IR_ADD, a.is_negative, change);
    *is_lost = ir_compare_int(builder, IR_UGT, deficit, 1);
    return (Exact){bits, ir_compare_int(builder, IR_NE, deficit, 0)};
}

static Value product_wraps(Lowering *lowering, Value a, Value b, Value product) {
    IrBuilder *builder = &lowering->builder;
    IrType type = type_of_value(lowering, a);
    if (type != IR_I128)
        return ir_build(builder, (IrInstr){.op = IR_UMUL_OVERFLOWS, .type = IR_TRUTH, .arg = {a, b}});
    Value is_nonzero = ir_compare_int(builder, IR_NE, a, 0);
    Value quotient = ir_binary(builder, IR_UDIV, product,
                               ir_select(builder, is_nonzero, a, ir_int(lowering->builder.function, type, 1)));
    return ir_binary(builder, IR_AND, is_nonzero, ir_compare(builder, IR_NE, quotient, b));
}

static Exact multiply_exactly(Lowering *lowering, Exact a, Exact b, Value *is_lost) {
    IrBuilder *builder = &lowering->builder;
    Value a_magnitude = negate_if(lowering, a.is_negative, a.bits);
    Value b_magnitude = negate_if(lowering, b.is_negative, b.bits);
    Value magnitude = ir_binary(builder, IR_MUL, a_magnitude, b_magnitude);
    *is_lost = product_wraps(lowering, a_magnitude, b_magnitude, magnitude);
    Value signs_differ = ir_binary(builder, IR_XOR, a.is_negative, b.is_negative);
    Value is_negative = ir_binary(builder, IR_AND, signs_differ, ir_compare_int(builder, IR_NE, magnitude, 0));
    return (Exact){negate_if(lowering, signs_differ, magnitude), is_negative};
}

// The integers that a result may be.
typedef struct {
    unsigned bits;
    bool is_signed;
} Range;

// For operands and a result of any types. Returns whether the result is out of range.
static Value overflows_in_general(Lowering *lowering, ExprKind kind, Operand left, Operand right, Range range,
                                  Value *result) {
    IrBuilder *builder = &lowering->builder;
    IrType type = MAX(MAX(left.type->bits, right.type->bits), range.bits) > 64 ? IR_I128 : IR_I64;
    Exact a = exact_operand(lowering, left, type);
    Exact b = exact_operand(lowering, right, type);
    Value is_lost;
    Exact exact = kind == EXPR_MULTIPLY ? multiply_exactly(lowering, a, b, &is_lost)
                                        : add_exactly(lowering, kind, a, b, &is_lost);
    *result = wrap_to_bits(lowering, exact.bits, range.bits, range.is_signed);
    Value reads_as_negative = range.is_signed ? ir_compare_int(builder, IR_LT, *result, 0) : int_constant(lowering, 0);
    Value overflows = ir_binary(builder, IR_OR, is_lost, ir_compare(builder, IR_NE, *result, exact.bits));
    return ir_binary(builder, IR_OR, overflows, ir_compare(builder, IR_NE, reads_as_negative, exact.is_negative));
}

static bool is_always_in_range(const Lowering *lowering, Operand operand, Range range) {
    const Type *type = operand.type;
    int64_t number;
    if (ir_get_int(lowering->builder.function, operand.value, &number) && number >= 0)
        return wide_fits(wide_from_signed(number), range.bits, range.is_signed);
    return type->is_unsigned ? type->bits + (unsigned)range.is_signed <= range.bits
                             : range.is_signed && type->bits <= range.bits;
}

static Value overflows(Lowering *lowering, ExprKind kind, Operand left, Operand right, Range range, Value *result) {
    static const struct {
        uint8_t arithmetic, if_signed, if_unsigned;
    } operations[] = {
        [EXPR_ADD] = {IR_ADD, IR_SADD_OVERFLOWS, IR_UADD_OVERFLOWS},
        [EXPR_SUBTRACT] = {IR_SUB, IR_SSUB_OVERFLOWS, IR_USUB_OVERFLOWS},
        [EXPR_MULTIPLY] = {IR_MUL, IR_SMUL_OVERFLOWS, IR_UMUL_OVERFLOWS},
    };
    if ((range.bits != 32 && range.bits != 64) || !is_always_in_range(lowering, left, range) ||
        !is_always_in_range(lowering, right, range))
        return overflows_in_general(lowering, kind, left, right, range, result);
    IrType type = ir_integer_type(range.bits / 8);
    Value a = ir_resize(&lowering->builder, type, left.value, !left.type->is_unsigned);
    Value b = ir_resize(&lowering->builder, type, right.value, !right.type->is_unsigned);
    *result = ir_binary(&lowering->builder, operations[kind].arithmetic, a, b);
    IrOp test = range.is_signed ? operations[kind].if_signed : operations[kind].if_unsigned;
    return ir_build(&lowering->builder, (IrInstr){.op = test, .type = IR_TRUTH, .arg = {a, b}});
}

static Value lower_overflow(Lowering *lowering, const Expr *call) {
    const Expr *last = call->arguments[2];
    bool stores = call->builtin == BUILTIN_OVERFLOW;
    Type *type = stores ? last->type->base : last->type;
    Range range = {is_bit_field(last) ? last->member->bit_width : type->bits, !type->is_unsigned};
    Value address = NO_VALUE;
    if (stores)
        address = lower_value(lowering, last);
    else
        lower_effects(lowering, last);
    Operand right = lower_operand(lowering, call->arguments[1]);
    Operand left = lower_operand(lowering, call->arguments[0]);
    Value result;
    Value answer = overflows(lowering, call->operation, left, right, range, &result);
    if (stores)
        write_place(lowering, place_at(address, 0, type),
                    ir_resize(&lowering->builder, value_type(lowering, type), result, false));
    return ir_resize(&lowering->builder, IR_I8, answer, false);
}

static Value swap_bytes(Lowering *lowering, Value value) {
    IrBuilder *builder = &lowering->builder;
    if (type_of_value(lowering, value) != IR_I128)
        return ir_unary(builder, IR_BSWAP, value);
    Value high = ir_resize(builder, IR_I128, swap_bytes(lowering, ir_resize(builder, IR_I64, value, false)), false);
    Value upper_half = ir_resize(builder, IR_I64, ir_binary_int(builder, IR_LSHR, value, 64), false);
    Value low = ir_resize(builder, IR_I128, swap_bytes(lowering, upper_half), false);
    return ir_binary(builder, IR_OR, ir_binary_int(builder, IR_SHL, high, 64), low);
}

// The bits after the sign that repeat it. A one is shifted in, so that there is always a bit to find.
static Value count_redundant_signs(Lowering *lowering, Value value) {
    IrBuilder *builder = &lowering->builder;
    Value signs = ir_binary_int(builder, IR_ASHR, value, ir_type_bits(type_of_value(lowering, value)) - 1);
    Value differing = ir_binary_int(builder, IR_SHL, ir_binary(builder, IR_XOR, value, signs), 1);
    return ir_unary(builder, IR_CLZ, ir_binary_int(builder, IR_OR, differing, 1));
}

static Value apply_integer_builtin(Lowering *lowering, BuiltinOp op, Value value) {
    IrBuilder *builder = &lowering->builder;
    switch (op) {
    case BUILTIN_ABS:
        return negate_if(lowering, ir_compare_int(builder, IR_LT, value, 0), value);
    case BUILTIN_CLZ:
        return ir_unary(builder, IR_CLZ, value);
    case BUILTIN_CTZ:
        return ir_unary(builder, IR_CTZ, value);
    case BUILTIN_CLRSB:
        return count_redundant_signs(lowering, value);
    case BUILTIN_FFS: {
        Value position = ir_binary_int(builder, IR_ADD, ir_unary(builder, IR_CTZ, value), 1);
        return ir_select(builder, ir_compare_int(builder, IR_NE, value, 0), position, value);
    }
    case BUILTIN_POPCOUNT:
        return ir_unary(builder, IR_POPCOUNT, value);
    case BUILTIN_PARITY:
        return ir_binary_int(builder, IR_AND, ir_unary(builder, IR_POPCOUNT, value), 1);
    default:
        return swap_bytes(lowering, value);
    }
}

Value lower_integer_builtin(Lowering *lowering, const Expr *call) {
    if (call->builtin == BUILTIN_OVERFLOW || call->builtin == BUILTIN_OVERFLOW_P)
        return lower_overflow(lowering, call);
    Value result = apply_integer_builtin(lowering, call->builtin, lower_value(lowering, call->arguments[0]));
    return ir_resize(&lowering->builder, value_type(lowering, call->type), result, false);
}
