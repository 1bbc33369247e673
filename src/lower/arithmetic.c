// Conversions and operators on values that have been evaluated.
#include "lower/lowering.h"

Value constant_of_type(Lowering *lowering, const Type *type, Wide bits) {
    IrType result = value_type(lowering, type);
    return ir_is_word(result) ? ir_int(lowering->builder.function, result, (int64_t)bits.low)
                              : ir_const(lowering->builder.function, result, bits);
}

Value wrap_to_bits(Lowering *lowering, Value value, unsigned bits, bool is_signed) {
    IrType type = type_of_value(lowering, value);
    unsigned spare = ir_type_bits(type) - bits;
    if (spare == 0)
        return value;
    if (!is_signed)
        return ir_binary(&lowering->builder, IR_AND, value,
                         ir_const(lowering->builder.function, type, wide_mask(bits)));
    return ir_binary_int(&lowering->builder, IR_ASHR, ir_binary_int(&lowering->builder, IR_SHL, value, spare), spare);
}

Value truth_of(Lowering *lowering, Operand operand) {
    if (is_complex(operand.type))
        return complex_truth(lowering, operand);
    Value zero = constant_of_type(lowering, operand.type, (Wide){0, 0});
    return ir_compare(&lowering->builder, is_floating(operand.type) ? IR_NE | IR_UNORDERED : IR_NE, operand.value,
                      zero);
}

// The IR converts floats to and from IR_I32 and wider, and every narrower integer fits in a signed one of those.
static bool converts_as_unsigned(const Type *integer) {
    return integer->is_unsigned && integer->size >= ir_type_size(IR_I32);
}

static Value integer_to_float(Lowering *lowering, Operand operand, IrType result) {
    IrType wide = MAX(value_type(lowering, operand.type), IR_I32);
    Value value = ir_resize(&lowering->builder, wide, operand.value, !operand.type->is_unsigned);
    return ir_convert(&lowering->builder, converts_as_unsigned(operand.type) ? IR_UITOF : IR_SITOF, result, value);
}

static Value float_to_integer_type(Lowering *lowering, Value value, const Type *type) {
    IrType result = value_type(lowering, type);
    value =
        ir_convert(&lowering->builder, converts_as_unsigned(type) ? IR_FTOUI : IR_FTOSI, MAX(result, IR_I32), value);
    return normalize(lowering, ir_resize(&lowering->builder, result, value, false), type);
}

Value convert_value(Lowering *lowering, Operand operand, Type *type) {
    const Type *from = operand.type;
    if (from->plain == type->plain || is_aggregate(type))
        return operand.value;
    if (is_boolean(type))
        return ir_resize(&lowering->builder, IR_I8, truth_of(lowering, operand), false);
    if (UNLIKELY(is_complex(from) || is_complex(type)))
        return convert_complex(lowering, operand, type);
    if (UNLIKELY(is_vector(type)))
        return convert_vector(lowering, operand, type);
    IrType result = value_type(lowering, type);
    if (is_floating(type))
        return is_floating(from) ? ir_convert(&lowering->builder, IR_FCONVERT, result, operand.value)
                                 : integer_to_float(lowering, operand, result);
    if (is_floating(from))
        return float_to_integer_type(lowering, operand.value, type);
    // gcc extends a pointer by its sign.
    return normalize(
        lowering, ir_resize(&lowering->builder, result, operand.value, !from->is_unsigned || is_pointer(from)), type);
}

static unsigned overflow_flags(const Lowering *lowering, const Type *type) {
    return type->is_unsigned || lowering->options->wrapv || type->kind == TYPE_BIT_INT ? 0 : IR_NO_SIGNED_WRAP;
}

Value apply_unary(Lowering *lowering, ExprKind kind, Operand operand) {
    const Type *type = operand.type;
    if (UNLIKELY(lives_in_memory(type)))
        return is_vector(type) ? vector_unary(lowering, kind, operand) : complex_unary(lowering, kind, operand);
    if (is_floating(type))
        return ir_unary(&lowering->builder, IR_FNEG, operand.value);
    IrInstr instr = {.op = IR_NOT, .type = value_type(lowering, type), .arg = {operand.value}};
    if (kind == EXPR_NEGATE) {
        instr.op = IR_NEG;
        instr.flags = (uint16_t)overflow_flags(lowering, type);
    }
    return normalize(lowering, ir_build(&lowering->builder, instr), type);
}

IrCondition comparison_condition(ExprKind kind, const Type *type) {
    static const uint8_t conditions[] = {
        [EXPR_EQUAL] = IR_EQ,      [EXPR_NOT_EQUAL] = IR_NE, [EXPR_LESS] = IR_LT,
        [EXPR_LESS_EQUAL] = IR_LE, [EXPR_GREATER] = IR_GT,   [EXPR_GREATER_EQUAL] = IR_GE,
    };
    if (is_floating(type))
        return conditions[kind] | (kind == EXPR_NOT_EQUAL ? IR_UNORDERED : 0);
    return conditions[kind] | (type->is_unsigned && kind >= EXPR_LESS ? IR_UNSIGNED : 0);
}

static Value compare(Lowering *lowering, ExprKind kind, Operand left, Operand right) {
    unsigned flags = is_floating(left.type) && kind >= EXPR_LESS ? IR_SIGNALS : 0;
    return ir_compare_flagged(&lowering->builder, comparison_condition(kind, left.type), flags, left.value,
                              right.value);
}

Value scale_index(Lowering *lowering, Value count, const Type *element) {
    if (element->size == 1)
        return count;
    return ir_binary_flagged(&lowering->builder, IR_MUL, lowering->options->wrapv_pointer ? 0 : IR_NO_SIGNED_WRAP,
                             count, size_of(lowering, element));
}

static Value pointer_difference(Lowering *lowering, Operand left, Operand right) {
    IrBuilder *builder = &lowering->builder;
    Value end = ir_resize(builder, lowering->size_type, left.value, false);
    Value bytes = ir_binary(builder, IR_SUB, end, ir_resize(builder, lowering->size_type, right.value, false));
    const Type *element = left.type->base;
    if (is_power_of_two(element->size))
        return ir_binary_flagged(builder, IR_ASHR, IR_EXACT, bytes,
                                 int_constant(lowering, (int)floor_log2(element->size)));
    return ir_binary_flagged(builder, IR_SDIV, IR_EXACT, bytes, size_of(lowering, element));
}

static Value move_pointer(Lowering *lowering, ExprKind kind, Operand pointer, Value count) {
    Value bytes = scale_index(lowering, count, pointer.type->base);
    return ir_binary(&lowering->builder, IR_PTRADD, pointer.value,
                     kind == EXPR_POINTER_ADD ? bytes : ir_unary(&lowering->builder, IR_NEG, bytes));
}

IrOp arithmetic_op(ExprKind kind, const Type *type) {
    static const struct {
        uint8_t if_signed, if_unsigned, if_floating;
    } operations[] = {
        [EXPR_ADD] = {IR_ADD, IR_ADD, IR_FADD},
        [EXPR_SUBTRACT] = {IR_SUB, IR_SUB, IR_FSUB},
        [EXPR_MULTIPLY] = {IR_MUL, IR_MUL, IR_FMUL},
        [EXPR_DIVIDE] = {IR_SDIV, IR_UDIV, IR_FDIV},
        [EXPR_REMAINDER] = {IR_SREM, IR_UREM, IR_NOP},
        [EXPR_AND] = {IR_AND, IR_AND, IR_NOP},
        [EXPR_OR] = {IR_OR, IR_OR, IR_NOP},
        [EXPR_XOR] = {IR_XOR, IR_XOR, IR_NOP},
        [EXPR_SHIFT_LEFT] = {IR_SHL, IR_SHL, IR_NOP},
        [EXPR_SHIFT_RIGHT] = {IR_ASHR, IR_LSHR, IR_NOP},
    };
    if (is_floating(type))
        return operations[kind].if_floating;
    return type->is_unsigned ? operations[kind].if_unsigned : operations[kind].if_signed;
}

Value apply_binary(Lowering *lowering, ExprKind kind, Type *type, Operand left, Operand right) {
    if (UNLIKELY(lives_in_memory(left.type) || lives_in_memory(right.type)))
        return is_vector(type) ? vector_binary(lowering, kind, type, left, right)
                               : complex_binary(lowering, kind, type, left, right);
    if (kind == EXPR_POINTER_DIFFERENCE)
        return pointer_difference(lowering, left, right);
    if (kind >= EXPR_POINTER_ADD)
        return move_pointer(lowering, kind, left, right.value);
    if (kind >= EXPR_EQUAL)
        return compare(lowering, kind, left, right);
    IrOp op = arithmetic_op(kind, type);
    if (is_floating(type))
        return ir_binary(&lowering->builder, op, left.value, right.value);
    if (kind >= EXPR_SHIFT_LEFT)
        right.value = ir_resize(&lowering->builder, IR_I32, right.value, false);
    unsigned flags = kind <= EXPR_MULTIPLY ? overflow_flags(lowering, type) : 0;
    return normalize(lowering, ir_binary_flagged(&lowering->builder, op, flags, left.value, right.value), type);
}
