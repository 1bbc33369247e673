// The builtins on floating-point numbers: signs, classes, and the functions that are cheaper inline than called.
#include "lower/lowering.h"

// The integer that holds a number's sign in its top bit: all of a narrow number, or the end of a wide one in memory.
typedef struct {
    Value word;
    Value address; // Of the copy of a wide number.
    int64_t offset;
} SignWord;

static SignWord read_sign_word(Lowering *lowering, Operand number) {
    unsigned size = ir_type_size(value_type(lowering, number.type));
    if (size <= ir_type_size(IR_I64))
        return (SignWord){.word = ir_convert(&lowering->builder, IR_BITCAST, ir_integer_type(size), number.value)};
    SignWord sign = {.address = spill(lowering, number), .offset = size - ir_type_size(IR_I16)};
    sign.word = ir_load(&lowering->builder, IR_I16, sign.address, sign.offset, 0, 0);
    return sign;
}

static Value copy_sign(Lowering *lowering, Operand magnitude, Operand source) {
    IrBuilder *builder = &lowering->builder;
    SignWord result = read_sign_word(lowering, magnitude);
    int64_t rest = (int64_t)low_mask(ir_type_bits(type_of_value(lowering, result.word)) - 1);
    Value sign = ir_binary_int(builder, IR_AND, read_sign_word(lowering, source).word, ~rest);
    Value word = ir_binary(builder, IR_OR, ir_binary_int(builder, IR_AND, result.word, rest), sign);
    IrType type = value_type(lowering, magnitude.type);
    if (!result.address)
        return ir_convert(builder, IR_BITCAST, type, word);
    ir_store(builder, result.address, result.offset, word, 0, 0);
    return ir_load(builder, type, result.address, 0, 0, 0);
}

static Value compare_with(Lowering *lowering, Value value, IrCondition condition, Wide bits) {
    return ir_compare(&lowering->builder, condition, value,
                      ir_const(lowering->builder.function, type_of_value(lowering, value), bits));
}

// `classes` is a set of 1 << FloatClass that lie side by side.
static Value is_in_classes(Lowering *lowering, Operand number, unsigned classes) {
    FloatFormat format = number.type->format;
    if (classes == 1 << FLOAT_NAN)
        return ir_compare(&lowering->builder, IR_UNORDERED, number.value, number.value);
    if (classes == 1 << FLOAT_ZERO)
        return compare_with(lowering, number.value, IR_EQ, (Wide){0, 0});
    Value magnitude = ir_unary(&lowering->builder, IR_FABS, number.value);
    if (classes == 1 << FLOAT_INFINITE)
        return compare_with(lowering, magnitude, IR_GT, float_largest(format));
    Value is_finite = compare_with(lowering, magnitude, IR_LE, float_largest(format));
    if (classes != 1 << FLOAT_NORMAL)
        return is_finite;
    return ir_binary(&lowering->builder, IR_AND, is_finite,
                     compare_with(lowering, magnitude, IR_GE, float_least_normal(format)));
}

// The arguments are the answers for a NaN, an infinity, a normal number, a subnormal one and zero, then the number.
static Value classify(Lowering *lowering, const Operand *arguments) {
    Value answer = arguments[FLOAT_NAN - FLOAT_SUBNORMAL].value;
    for (FloatClass class = FLOAT_ZERO; class <= FLOAT_NAN; class ++)
        if (class != FLOAT_SUBNORMAL)
            answer = ir_select(&lowering->builder, is_in_classes(lowering, arguments[5], 1u << class),
                               arguments[FLOAT_NAN - class].value, answer);
    return answer;
}

static Value infinity_sign(Lowering *lowering, Operand number) {
    FloatFormat format = number.type->format;
    Value is_positive = compare_with(lowering, number.value, IR_GT, float_largest(format));
    return ir_binary(&lowering->builder, IR_SUB, is_positive,
                     compare_with(lowering, number.value, IR_LT, float_negate(format, float_largest(format))));
}

static bool has_instruction(const Lowering *lowering, IrOp op, const Type *type) {
    return lowering->context->target->costs.is_native(lowering->options, op, value_type(lowering, type));
}

static Value fused_sum(Lowering *lowering, const Expr *call, const Operand *arguments) {
    if (!has_instruction(lowering, IR_FMA, call->type))
        return call_with_arguments(lowering, call, arguments);
    return ir_build(&lowering->builder,
                    (IrInstr){IR_FMA, value_type(lowering, call->type),
                              .operands = {arguments[0].value, arguments[1].value, arguments[2].value}});
}

static Value square_root(Lowering *lowering, const Expr *call, const Operand *number) {
    if (!has_instruction(lowering, IR_FSQRT, number->type))
        return call_with_arguments(lowering, call, number);
    if (!lowering->options->math_errno)
        return ir_unary(&lowering->builder, IR_FSQRT, number->value);
    // Only the library can set errno.
    Block negative = NO_BLOCK;
    Block usual = NO_BLOCK;
    Join join = {0};
    branch(lowering, compare_with(lowering, number->value, IR_LT, (Wide){0, 0}), &negative, &usual,
           UNLIKELY_PROBABILITY);
    enter_block(lowering, negative);
    jump_to_join(lowering, &join, call_with_arguments(lowering, call, number));
    enter_block(lowering, usual);
    return enter_join(lowering, &join, ir_unary(&lowering->builder, IR_FSQRT, number->value));
}

static Value power_of_two(Lowering *lowering, const Type *type, int exponent) {
    Wide one = float_from_integer(type->format, wide_from_unsigned(1), false, NULL);
    return constant_of_type(lowering, type, float_scale(type->format, one, exponent, NULL));
}

// `number` fits in a register. A zero result may have the wrong sign.
static Value round_through_integer(Lowering *lowering, Operand number, FloatRounding rounding) {
    IrBuilder *builder = &lowering->builder;
    Value integer = ir_convert(builder, IR_FTOSI, lowering->size_type, number.value);
    Value truncated = ir_convert(builder, IR_SITOF, value_type(lowering, number.type), integer);
    if (rounding == ROUND_TOWARD_ZERO)
        return truncated;
    // Neither is a NaN, and the comparison that would signal is the one that SSE can make a mask of.
    Value is_off =
        ir_compare_flagged(builder, rounding == ROUND_DOWN ? IR_GT : IR_LT, IR_SIGNALS, truncated, number.value);
    Value zero = constant_of_type(lowering, number.type, (Wide){0, 0});
    Value correction = ir_select(builder, is_off, power_of_two(lowering, number.type, 0), zero);
    return ir_binary(builder, rounding == ROUND_DOWN ? IR_FSUB : IR_FADD, truncated, correction);
}

// A branch keeps the mending of a zero's sign off the path of all other results.
static Value with_sign_of_zero(Lowering *lowering, Value rounded, Operand number, Join *join) {
    Block is_zero = NO_BLOCK;
    branch(lowering, compare_with(lowering, rounded, IR_EQ, (Wide){0, 0}), &is_zero, &join->block,
           UNLIKELY_PROBABILITY);
    join_supply(lowering, join, rounded);
    enter_block(lowering, is_zero);
    return ir_binary(&lowering->builder, IR_FMUL, number.value, constant_of_type(lowering, number.type, (Wide){0, 0}));
}

static Value round_to_integral(Lowering *lowering, const Expr *call, const Operand *number) {
    FloatFormat format = number->type->format;
    bool has_rounding = call->operation != ROUND_NEAREST_AWAY || lowering->context->target->costs.rounds_ties_away;
    if (has_rounding && has_instruction(lowering, IR_FROUND, number->type))
        return ir_build(&lowering->builder, (IrInstr){IR_FROUND, value_type(lowering, number->type),
                                                      .arg = {number->value}, .aux = call->operation});
    bool is_worthwhile = lowering->optimizes && lowering->options->goal == GOAL_SPEED &&
                         has_instruction(lowering, IR_SITOF, number->type);
    if (!is_worthwhile || call->operation < ROUND_TOWARD_ZERO || (format != FLOAT_SINGLE && format != FLOAT_DOUBLE))
        return call_with_arguments(lowering, call, number);
    // Numbers from the limit up have no fraction; or else fit no register, and are left to the library.
    unsigned bits = MIN(float_precision(format), ir_type_bits(lowering->size_type));
    Value limit = power_of_two(lowering, number->type, (int)bits - 1);
    Value is_small = ir_compare(&lowering->builder, IR_LT, ir_unary(&lowering->builder, IR_FABS, number->value), limit);
    Block small = NO_BLOCK;
    Join join = {0};
    if (bits == float_precision(format)) {
        branch(lowering, is_small, &small, &join.block, 1 - UNLIKELY_PROBABILITY);
        join_supply(lowering, &join, number->value);
    } else {
        Block large = NO_BLOCK;
        branch(lowering, is_small, &small, &large, 1 - UNLIKELY_PROBABILITY);
        enter_block(lowering, large);
        jump_to_join(lowering, &join, call_with_arguments(lowering, call, number));
    }
    enter_block(lowering, small);
    Value rounded = round_through_integer(lowering, *number, call->operation);
    if (lowering->options->signed_zeros)
        rounded = with_sign_of_zero(lowering, rounded, *number, &join);
    return enter_join(lowering, &join, rounded);
}

static Value extreme(Lowering *lowering, const Expr *call, const Operand *arguments) {
    if (!lowering->options->finite_math)
        return call_with_arguments(lowering, call, arguments);
    Value a = arguments[0].value;
    Value b = arguments[1].value;
    return ir_select(&lowering->builder,
                     ir_compare(&lowering->builder, call->operation == FLOAT_LESS ? IR_LT : IR_GT, a, b), a, b);
}

static Value power(Lowering *lowering, const Expr *call, const Operand *arguments) {
    const Expr *exponent = call->arguments[1];
    Wide two = float_from_integer(call->type->format, wide_from_unsigned(2), false, NULL);
    if (lowering->optimizes && exponent->kind == EXPR_FLOAT && wide_equal(exponent->bits, two))
        return ir_binary(&lowering->builder, IR_FMUL, arguments[0].value, arguments[0].value);
    return call_with_arguments(lowering, call, arguments);
}

Value lower_float_builtin(Lowering *lowering, const Expr *call) {
    Operand *arguments = NEW_UNSET_ARRAY(&lowering->arena, Operand, call->argument_count);
    for (uint32_t i = call->argument_count; i-- > 0;)
        arguments[i] = lower_operand(lowering, call->arguments[i]);
    lowering->builder.location = call->location;
    switch (call->builtin) {
    case BUILTIN_FABS:
        return ir_unary(&lowering->builder, IR_FABS, arguments[0].value);
    case BUILTIN_COPYSIGN:
        return copy_sign(lowering, arguments[0], arguments[1]);
    case BUILTIN_SQRT:
        return square_root(lowering, call, arguments);
    case BUILTIN_FMA:
        return fused_sum(lowering, call, arguments);
    case BUILTIN_ROUND:
        return round_to_integral(lowering, call, arguments);
    case BUILTIN_EXTREME:
        return extreme(lowering, call, arguments);
    case BUILTIN_ELEMENTARY:
        return call_with_arguments(lowering, call, arguments);
    case BUILTIN_POW:
        return power(lowering, call, arguments);
    case BUILTIN_POWI:
        return call_library(lowering, libgcc_name(lowering, "powi", call->type, "f2"), IR_NO_READS | IR_NO_WRITES,
                            call->type, arguments, 2);
    case BUILTIN_IS_CLASS:
        return is_in_classes(lowering, arguments[0], call->operation);
    case BUILTIN_INFINITY_SIGN:
        return infinity_sign(lowering, arguments[0]);
    case BUILTIN_SIGNBIT:
        return ir_compare_int(&lowering->builder, IR_LT, read_sign_word(lowering, arguments[0]).word, 0);
    case BUILTIN_FPCLASSIFY:
        return classify(lowering, arguments);
    default:
        return ir_compare(&lowering->builder, call->operation, arguments[0].value, arguments[1].value);
    }
}
