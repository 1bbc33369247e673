// Division and remainder by a constant become multiplication by its reciprocal, after Granlund and Montgomery.
//
//     x / 10    =>    (x * ceil(2^35 / 10)) >> 35        for a 32-bit unsigned x
//
// With m = ceil(2^p / d), floor(x * m / 2^p) is x / d for every x below 2^n, if m * d - 2^p is at most 2^(p - n).
#include "opt/divide.h"

#include "ir/known_bits.h"
#include "ir/vector.h"
#include "opt/passes.h"

Reciprocal find_reciprocal(uint64_t divisor, unsigned bits, unsigned precision) {
    Wide wide_divisor = wide_from_unsigned(divisor);
    for (unsigned shift = 0;; shift++) {
        Wide power = wide_shift_left(wide_from_unsigned(1), bits + shift);
        Wide multiplier = wide_add(wide_divide(power, wide_divisor, false), wide_from_unsigned(1));
        Wide error = wide_subtract(wide_multiply(multiplier, wide_divisor), power);
        if (!wide_less(wide_shift_right(power, precision, false), error, false))
            return (Reciprocal){multiplier, shift};
    }
}

static IrType type_of(const IrBuilder *builder, Value value) {
    return ir_type_of(builder->function, value);
}

static unsigned lane_bits(const IrBuilder *builder, Value value) {
    return ir_type_bits(ir_element_type(type_of(builder, value)));
}

static bool has_room_for_product(const IrBuilder *builder, Value x) {
    return type_of(builder, x) == IR_I32 && builder->function->module->size_type == IR_I64;
}

// (x * multiplier) >> (width + shift), for a multiplier that is positive and below 2^width.
static Value scale(IrBuilder *builder, Value x, uint64_t multiplier, unsigned shift, bool is_signed) {
    IrOp shift_op = is_signed ? IR_ASHR : IR_LSHR;
    unsigned bits = lane_bits(builder, x);
    if (has_room_for_product(builder, x)) {
        Value product = ir_binary_int(builder, IR_MUL, ir_resize(builder, IR_I64, x, is_signed), (int64_t)multiplier);
        return ir_convert(builder, IR_TRUNC, IR_I32, ir_binary_int(builder, shift_op, product, bits + shift));
    }
    Value high = ir_binary_int(builder, is_signed ? IR_SMULH : IR_UMULH, x, (int64_t)multiplier);
    // A signed multiplication takes a multiplier with its top bit set as 2^width less.
    if (is_signed && multiplier >> (bits - 1))
        high = ir_binary(builder, IR_ADD, high, x);
    return ir_binary_int(builder, shift_op, high, shift);
}

// The top `shifted` bits of x are zero.
static Value unsigned_quotient(IrBuilder *builder, Value x, uint64_t divisor, unsigned shifted) {
    IrType type = type_of(builder, x);
    unsigned bits = lane_bits(builder, x);
    if (is_power_of_two(divisor))
        return ir_binary_int(builder, IR_LSHR, x, floor_log2(divisor));
    if (divisor >> (bits - 1) && ir_is_vector(type))
        return ir_unary(builder, IR_NEG,
                        ir_mask(builder, IR_UGE, x, ir_splat_int(builder->function, type, (int64_t)divisor)));
    if (divisor >> (bits - 1))
        return ir_resize(builder, type, ir_compare_int(builder, IR_UGE, x, (int64_t)divisor), false);
    uint64_t possible =
        (ir_is_vector(type) ? low_mask(bits) : ir_possible_bits(builder->function, x)) & low_mask(bits - shifted);
    Reciprocal reciprocal = find_reciprocal(divisor, bits, floor_log2(possible | 1) + 1);
    if (wide_fits(reciprocal.multiplier, bits, false))
        return scale(builder, x, reciprocal.multiplier.low, reciprocal.shift, false);
    // The multiplier is one bit too wide. A narrower dividend or a wider multiplication avoids that.
    unsigned twos = (unsigned)__builtin_ctzll(divisor);
    if (twos)
        return unsigned_quotient(builder, ir_binary_int(builder, IR_LSHR, x, twos), divisor >> twos, twos);
    if (has_room_for_product(builder, x)) {
        Value wide = ir_convert(builder, IR_ZEXT, IR_I64, x);
        return ir_convert(builder, IR_TRUNC, type, scale(builder, wide, UINT64_MAX / divisor + 1, 0, false));
    }
    // (high + x) >> shift, without losing the sum's carry.
    Value high = scale(builder, x, reciprocal.multiplier.low & low_mask(bits), 0, false);
    Value half = ir_binary_int(builder, IR_LSHR, ir_binary(builder, IR_SUB, x, high), 1);
    return ir_binary_int(builder, IR_LSHR, ir_binary(builder, IR_ADD, half, high), reciprocal.shift - 1);
}

// A shift rounds down and division toward zero, so a negative dividend needs a correction.
static Value signed_quotient(IrBuilder *builder, Value x, uint64_t magnitude) {
    unsigned bits = lane_bits(builder, x);
    Value sign = ir_binary_int(builder, IR_ASHR, x, bits - 1);
    if (!is_power_of_two(magnitude)) {
        Reciprocal reciprocal = find_reciprocal(magnitude, bits, bits - 1);
        return ir_binary(builder, IR_SUB, scale(builder, x, reciprocal.multiplier.low, reciprocal.shift, true), sign);
    }
    unsigned shift = floor_log2(magnitude);
    if (shift == 0)
        return x;
    Value bias = ir_binary_int(builder, IR_LSHR, shift == 1 ? x : sign, bits - shift);
    return ir_binary_int(builder, IR_ASHR, ir_binary(builder, IR_ADD, x, bias), shift);
}

// With nothing left over, dividing by an odd number is multiplying by its inverse modulo 2^width.
static Value exact_quotient(IrBuilder *builder, Value x, uint64_t magnitude, bool is_signed) {
    unsigned twos = (unsigned)__builtin_ctzll(magnitude);

    Value shifted =
        ir_binary_flagged(builder, is_signed ? IR_ASHR : IR_LSHR, IR_EXACT, x, ir_int(builder->function, IR_I32, twos));
    return ir_binary_int(builder, IR_MUL, shifted, (int64_t)odd_inverse(magnitude >> twos));
}

static Value expand(IrBuilder *builder, IrInstr instr, int64_t divisor) {
    bool is_signed = instr.op == IR_SDIV || instr.op == IR_SREM;
    bool is_negative = is_signed && divisor < 0;
    uint64_t magnitude =
        (is_negative ? -(uint64_t)divisor : (uint64_t)divisor) & low_mask(lane_bits(builder, instr.arg[0]));
    Value x = ir_resize(builder, MAX(instr.type, IR_I32), instr.arg[0], is_signed);
    Value result;
    if (instr.flags & IR_EXACT)
        result = exact_quotient(builder, x, magnitude, is_signed);
    else
        result = is_signed ? signed_quotient(builder, x, magnitude) : unsigned_quotient(builder, x, magnitude, 0);
    if (instr.op == IR_SREM || instr.op == IR_UREM)
        result = ir_binary(builder, IR_SUB, x, ir_binary_int(builder, IR_MUL, result, (int64_t)magnitude));
    else if (is_negative)
        result = ir_unary(builder, IR_NEG, result);
    return ir_resize(builder, instr.type, result, false);
}

bool expand_divisions(Optimizer *optimizer) {
    IrFunction *function = optimizer->function;
    bool changed = false;
    if (!ir_may_contain(function, IR_SDIV) && !ir_may_contain(function, IR_UDIV) &&
        !ir_may_contain(function, IR_SREM) && !ir_may_contain(function, IR_UREM))
        return false;
    for (Value value = 1; value < function->instr_count; value++) {
        IrOp op = ir_op(function, value);
        int64_t divisor;
        if (!ir_is_division(op) || !ir_get_splat_int(function, ir_arg(function, value, 1), &divisor) || divisor == 0)
            continue;
        bool is_wide = ir_type_of(function, value) > function->module->size_type;
        if (is_wide && opt_for_size(optimizer) && !is_power_of_two((uint64_t)divisor)) // The call is far shorter.
            continue;
        opt_remark(optimizer, REMARK_OPTIMIZED, value,
                   "replaced a division by a constant with multiplication and shifts");
        IrBuilder builder = ir_builder_before(function, value);
        ir_replace(function, value, expand(&builder, *ir_instr(function, value), divisor));
        changed = true;
    }
    return changed;
}
