#include "ir/evaluate.h"

static bool evaluate_division(IrOp op, unsigned bits, Wide a, Wide b, Wide *result) {
    bool is_signed = op == IR_SDIV || op == IR_SREM;
    if (wide_is_zero(b))
        return false;
    a = wide_extend(a, bits, is_signed);
    b = wide_extend(b, bits, is_signed);
    *result = op == IR_SDIV || op == IR_UDIV ? wide_divide(a, b, is_signed) : wide_remainder(a, b, is_signed);
    return true;
}

// An overlong count wraps, as it does in most hardware.
static Wide evaluate_shift(IrOp op, unsigned bits, Wide a, Wide b) {
    unsigned count = b.low & (bits - 1);
    Wide unsigned_a = wide_extend(a, bits, false);
    if (op == IR_SHL)
        return wide_shift_left(a, count);
    if (op == IR_LSHR || op == IR_ASHR)
        return wide_shift_right(op == IR_ASHR ? a : unsigned_a, count, op == IR_ASHR);
    unsigned left = op == IR_ROTL ? count : bits - count;
    return wide_or(wide_shift_left(a, left), wide_shift_right(unsigned_a, bits - left, false));
}

// The operands have at most 64 bits, so the exact result fits.
static bool overflows(IrOp op, unsigned bits, Wide a, Wide b) {
    bool is_signed = op == IR_SADD_OVERFLOWS || op == IR_SSUB_OVERFLOWS || op == IR_SMUL_OVERFLOWS;
    a = wide_extend(a, bits, is_signed);
    b = wide_extend(b, bits, is_signed);
    if (op == IR_SADD_OVERFLOWS || op == IR_UADD_OVERFLOWS)
        return !wide_fits(wide_add(a, b), bits, is_signed);
    if (op == IR_SSUB_OVERFLOWS || op == IR_USUB_OVERFLOWS)
        return !wide_fits(wide_subtract(a, b), bits, is_signed);
    return !wide_fits(wide_multiply(a, b), bits, is_signed);
}

static Wide high_product(unsigned bits, Wide a, Wide b, bool is_signed) {
    Wide product = wide_multiply(wide_extend(a, bits, is_signed), wide_extend(b, bits, is_signed));
    return wide_shift_right(product, bits, is_signed);
}

static Wide evaluate_unary(IrOp op, unsigned bits, Wide a) {
    Wide unsigned_a = wide_extend(a, bits, false);
    switch (op) {
    case IR_NEG:
        return wide_negate(a);
    case IR_NOT:
        return wide_not(a);
    case IR_CLZ:
        return wide_from_unsigned(wide_leading_zeros(unsigned_a) - (WIDE_BITS - bits));
    case IR_CTZ:
        return wide_from_unsigned(MIN(wide_trailing_zeros(a), bits));
    case IR_POPCOUNT:
        return wide_from_unsigned(wide_population_count(unsigned_a));
    case IR_BSWAP:
        return wide_shift_right((Wide){__builtin_bswap64(a.high), __builtin_bswap64(a.low)}, WIDE_BITS - bits, false);
    case IR_ZEXT:
        return unsigned_a;
    default:
        return a;
    }
}

static Wide evaluate_binary(const IrInstr *instr, unsigned bits, Wide a, Wide b) {
    switch (instr->op) {
    case IR_ADD:
    case IR_PTRADD:
        return wide_add(a, b);
    case IR_SUB:
        return wide_subtract(a, b);
    case IR_MUL:
        return wide_multiply(a, b);
    case IR_SMULH:
    case IR_UMULH:
        return high_product(bits, a, b, instr->op == IR_SMULH);
    case IR_AND:
        return wide_and(a, b);
    case IR_OR:
        return wide_or(a, b);
    case IR_XOR:
        return wide_xor(a, b);
    case IR_CMP:
        return wide_from_unsigned(
            ir_condition_holds(instr->aux & IR_ORDERED, wide_compare(a, b, !(instr->aux & IR_UNSIGNED)), 0));
    default:
        if (ir_is_shift(instr->op))
            return evaluate_shift(instr->op, bits, a, b);
        return wide_from_unsigned(overflows(instr->op, bits, a, b));
    }
}

static Wide evaluate_float(const IrInstr *instr, IrType operand_type, Wide a, Wide b, FloatStatus *status) {
    static const uint8_t outcomes[] = {
        [FLOAT_LESS] = IR_LT, [FLOAT_EQUAL] = IR_EQ, [FLOAT_GREATER] = IR_GT, [FLOAT_UNORDERED] = IR_UNORDERED};
    FloatFormat format = ir_float_format(ir_is_float(operand_type) ? operand_type : instr->type);
    switch (instr->op) {
    case IR_FADD:
        return float_add(format, a, b, status);
    case IR_FSUB:
        return float_subtract(format, a, b, status);
    case IR_FMUL:
        return float_multiply(format, a, b, status);
    case IR_FDIV:
        return float_divide(format, a, b, status);
    case IR_FNEG:
        return float_negate(format, a);
    case IR_FABS:
        return float_with_sign(format, a, false);
    case IR_FSQRT:
        return float_square_root(format, a, status);
    case IR_FCMP:
        return wide_from_unsigned((instr->aux & outcomes[float_compare(format, a, b)]) != 0);
    case IR_SITOF:
    case IR_UITOF:
        a = wide_extend(a, ir_type_bits(operand_type), instr->op == IR_SITOF);
        return float_from_integer(format, a, instr->op == IR_SITOF, status);
    case IR_FCONVERT:
        return float_convert(ir_float_format(instr->type), format, a, status);
    default:
        return float_to_integer(format, a, ir_type_bits(instr->type), instr->op == IR_FTOSI, NULL);
    }
}

// The exceptions that a program may be watching for.
static FloatStatus observable_status(const CodeOptions *options) {
    return (options->trapping_math ? FLOAT_INVALID | FLOAT_DIVIDE_BY_ZERO | FLOAT_OVERFLOW : 0) |
           (options->rounding_math ? FLOAT_INEXACT : 0);
}

bool ir_evaluate(const IrInstr *instr, IrType operand_type, Wide a, Wide b, const CodeOptions *options, Wide *result) {
    IrOp op = instr->op;
    unsigned bits = ir_type_bits(operand_type);
    if (op < IR_ADD || op > IR_FCONVERT || op == IR_SELECT || bits > WIDE_BITS ||
        (ir_is_vector(operand_type) && op != IR_BITCAST))
        return false;
    if (op != IR_BITCAST && (ir_is_float(operand_type) || ir_is_float(instr->type))) {
        FloatStatus status = 0;
        *result = evaluate_float(instr, operand_type, a, b, &status);
        // An exact zero sum takes its sign from the rounding mode.
        if (options->rounding_math && (op == IR_FADD || op == IR_FSUB) &&
            float_is_zero(ir_float_format(operand_type), *result))
            return false;
        return !(status & observable_status(options));
    }
    if (ir_op_is(op, OP_MAY_TRAP))
        return evaluate_division(op, bits, a, b, result);
    *result = ir_ops[op].operand_count == 1 ? evaluate_unary(op, bits, a) : evaluate_binary(instr, bits, a, b);
    return true;
}
