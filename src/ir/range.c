#include "ir/range.h"

// An interval that does not cross the place where signed and unsigned order differ is an interval in both.

Range range_signed(int64_t least, int64_t greatest, unsigned bits) {
    uint64_t mask = low_mask(bits);
    if ((least < 0) != (greatest < 0))
        return (Range){least, greatest, 0, mask};
    return (Range){least, greatest, (uint64_t)least & mask, (uint64_t)greatest & mask};
}

Range range_unsigned(uint64_t least, uint64_t greatest, unsigned bits) {
    Range range = range_of_type(bits);
    if ((least ^ greatest) >> (bits - 1))
        return (Range){range.least, range.greatest, least, greatest};
    return (Range){sign_extend(least, bits), sign_extend(greatest, bits), least, greatest};
}

static Range intersect_bounds(Range a, Range b) {
    return (Range){MAX(a.least, b.least), MIN(a.greatest, b.greatest), MAX(a.unsigned_least, b.unsigned_least),
                   MIN(a.unsigned_greatest, b.unsigned_greatest)};
}

Range range_intersect(Range a, Range b, unsigned bits) {
    Range both = intersect_bounds(a, b);
    if (range_is_empty(both))
        return both;
    both = intersect_bounds(both, range_signed(both.least, both.greatest, bits));
    return intersect_bounds(both, range_unsigned(both.unsigned_least, both.unsigned_greatest, bits));
}

Range range_unite(Range a, Range b) {
    return (Range){MIN(a.least, b.least), MAX(a.greatest, b.greatest), MIN(a.unsigned_least, b.unsigned_least),
                   MAX(a.unsigned_greatest, b.unsigned_greatest)};
}

// An excluded value shortens an interval only at one of its ends.
static Range exclude(Range a, Range point) {
    if (a.least == a.greatest)
        return a.least == point.least ? (Range){1, 0, 1, 0} : a;
    a.least += a.least == point.least;
    a.greatest -= a.greatest == point.least;
    if (a.unsigned_least < a.unsigned_greatest) {
        a.unsigned_least += a.unsigned_least == point.unsigned_least;
        a.unsigned_greatest -= a.unsigned_greatest == point.unsigned_least;
    }
    return a;
}

Range range_restrict(Range a, IrCondition condition, Range b, unsigned bits) {
    Range limit = range_of_type(bits);
    bool is_strict = !(condition & IR_EQ);
    if (condition == IR_EQ)
        limit = b;
    else if (condition == IR_NE)
        limit = b.least == b.greatest ? exclude(a, b) : a;
    else if ((condition & IR_ULT) == IR_ULT)
        limit.unsigned_greatest = b.unsigned_greatest - (is_strict && b.unsigned_greatest > 0);
    else if ((condition & IR_UGT) == IR_UGT)
        limit.unsigned_least = b.unsigned_least + (is_strict && b.unsigned_least < limit.unsigned_greatest);
    else if (condition & IR_LT)
        limit.greatest = b.greatest - (is_strict && b.greatest > limit.least);
    else
        limit.least = b.least + (is_strict && b.least < limit.greatest);
    return range_intersect(a, limit, bits);
}

IrCondition range_outcomes(Range a, Range b, bool is_unsigned) {
    bool may_be_less = is_unsigned ? a.unsigned_least < b.unsigned_greatest : a.least < b.greatest;
    bool may_be_greater = is_unsigned ? a.unsigned_greatest > b.unsigned_least : a.greatest > b.least;
    return (may_be_less ? IR_LT : 0) | (may_be_greater ? IR_GT : 0) |
           (range_is_empty(intersect_bounds(a, b)) ? 0 : IR_EQ);
}

// Computes a op b, held to the type's limits, and says whether it fitted.
static bool signed_bound(IrOp op, int64_t a, int64_t b, unsigned bits, int64_t *result) {
    bool overflows = op == IR_ADD   ? __builtin_add_overflow(a, b, result)
                     : op == IR_SUB ? __builtin_sub_overflow(a, b, result)
                                    : __builtin_mul_overflow(a, b, result);
    if (!overflows && fits_signed(*result, bits))
        return true;
    bool is_negative = !overflows ? *result < 0 : op == IR_MUL ? (a < 0) != (b < 0) : a < 0;
    *result = is_negative ? range_of_type(bits).least : range_of_type(bits).greatest;
    return false;
}

static bool unsigned_bound(IrOp op, uint64_t a, uint64_t b, unsigned bits, uint64_t *result) {
    bool overflows = op == IR_ADD   ? __builtin_add_overflow(a, b, result)
                     : op == IR_SUB ? __builtin_sub_overflow(a, b, result)
                                    : __builtin_mul_overflow(a, b, result);
    if (!overflows && *result <= low_mask(bits))
        return true;
    *result = op == IR_SUB ? 0 : low_mask(bits);
    return false;
}

// The extremes of a sum, difference or product lie at the corners.
static Range range_of_arithmetic(IrOp op, unsigned *flags, Range a, Range b, unsigned bits) {
    Range result = {INT64_MAX, INT64_MIN, UINT64_MAX, 0};
    unsigned proven = IR_NO_SIGNED_WRAP | IR_NO_UNSIGNED_WRAP;
    for (unsigned corner = 0; corner < 4; corner++) {
        bool a_is_high = corner & 1;
        bool b_is_high = corner & 2;
        if (op != IR_MUL && (a_is_high == b_is_high) != (op == IR_ADD))
            continue;
        int64_t bound;
        uint64_t unsigned_value;
        if (!signed_bound(op, a_is_high ? a.greatest : a.least, b_is_high ? b.greatest : b.least, bits, &bound))
            proven &= ~IR_NO_SIGNED_WRAP;
        if (!unsigned_bound(op, a_is_high ? a.unsigned_greatest : a.unsigned_least,
                            b_is_high ? b.unsigned_greatest : b.unsigned_least, bits, &unsigned_value))
            proven &= ~IR_NO_UNSIGNED_WRAP;
        result = range_unite(result, (Range){bound, bound, unsigned_value, unsigned_value});
    }
    *flags |= proven;
    Range all = range_of_type(bits);
    Range as_signed = *flags & IR_NO_SIGNED_WRAP ? range_signed(result.least, result.greatest, bits) : all;
    Range as_unsigned =
        *flags & IR_NO_UNSIGNED_WRAP ? range_unsigned(result.unsigned_least, result.unsigned_greatest, bits) : all;
    return range_intersect(as_signed, as_unsigned, bits);
}

static Range range_of_shift(IrOp op, unsigned *flags, Range a, Range count, unsigned bits) {
    unsigned least = (unsigned)MIN(count.unsigned_least, bits - 1);
    unsigned most = (unsigned)MIN(count.unsigned_greatest, bits - 1);
    if (op == IR_LSHR)
        return range_unsigned(a.unsigned_least >> most, a.unsigned_greatest >> least, bits);
    if (op == IR_ASHR)
        return range_signed(a.least >> (a.least < 0 ? least : most), a.greatest >> (a.greatest < 0 ? most : least),
                            bits);
    if (most == bits - 1)
        return range_of_type(bits);
    return range_of_arithmetic(IR_MUL, flags, a, range_unsigned((uint64_t)1 << least, (uint64_t)1 << most, bits), bits);
}

Range range_of_operation(IrOp op, unsigned *flags, Range a, Range b, unsigned bits) {
    switch (op) {
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
        return range_of_arithmetic(op, flags, a, b, bits);
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
        return range_of_shift(op, flags, a, b, bits);
    case IR_AND:
        return range_unsigned(0, MIN(a.unsigned_greatest, b.unsigned_greatest), bits);
    case IR_OR:
    case IR_XOR:
        return range_unsigned(op == IR_OR ? MAX(a.unsigned_least, b.unsigned_least) : 0,
                              low_mask(floor_log2(a.unsigned_greatest | b.unsigned_greatest | 1) + 1), bits);
    case IR_UDIV:
        return range_unsigned(a.unsigned_least / MAX(b.unsigned_greatest, 1),
                              a.unsigned_greatest / MAX(b.unsigned_least, 1), bits);
    case IR_UREM:
        return range_unsigned(0, MIN(a.unsigned_greatest, b.unsigned_greatest - 1), bits);
    case IR_SDIV:
        return b.least > 0 ? range_signed(MIN(a.least / b.least, 0), MAX(a.greatest / b.least, 0), bits)
                           : range_of_type(bits);
    case IR_SREM:
        return b.least > 0 ? range_signed(a.least < 0 ? 1 - b.greatest : 0, b.greatest - 1, bits) : range_of_type(bits);
    default:
        return range_of_type(bits);
    }
}

Range range_of_conversion(IrOp op, Range a, unsigned bits) {
    if (op == IR_BITCAST)
        return a;
    Range all = range_of_type(bits);
    bool keeps_unsigned = op != IR_SEXT && a.unsigned_greatest <= all.unsigned_greatest;
    bool keeps_signed = op != IR_ZEXT && a.least >= all.least && a.greatest <= all.greatest;
    return range_intersect(keeps_unsigned ? range_unsigned(a.unsigned_least, a.unsigned_greatest, bits) : all,
                           keeps_signed ? range_signed(a.least, a.greatest, bits) : all, bits);
}
