// The values that an integer or pointer may have, as a signed and an unsigned interval; it lies in both.
#pragma once

#include "ir/interval.h"
#include "ir/type.h"

// The signed bounds are sign-extended from the type's width, the unsigned ones zero-extended.
typedef struct {
    int64_t least, greatest;
    uint64_t unsigned_least, unsigned_greatest;
} Range;

static inline Range range_of_type(unsigned bits) {
    int64_t greatest = (int64_t)low_mask(bits - 1);
    return (Range){-greatest - 1, greatest, 0, low_mask(bits)};
}

static inline Range range_of_constant(int64_t number, unsigned bits) {
    return (Range){number, number, (uint64_t)number & low_mask(bits), (uint64_t)number & low_mask(bits)};
}

// Only code that cannot run has such a value.
static inline bool range_is_empty(Range range) {
    return range.least > range.greatest || range.unsigned_least > range.unsigned_greatest;
}

Range range_signed(int64_t least, int64_t greatest, unsigned bits);
Range range_unsigned(uint64_t least, uint64_t greatest, unsigned bits);
Range range_intersect(Range a, Range b, unsigned bits);
Range range_unite(Range a, Range b);

// What remains of `a` if `a condition b` holds for some b in the other range.
Range range_restrict(Range a, IrCondition condition, Range b, unsigned bits);
// Those of IR_LT, IR_EQ and IR_GT that comparing the two may give.
IrCondition range_outcomes(Range a, Range b, bool is_unsigned);

// The result of a binary operation, given its flags. Adds to `*flags` the no-wrap flags that the ranges prove.
Range range_of_operation(IrOp op, unsigned *flags, Range a, Range b, unsigned bits);
// The result of IR_ZEXT, IR_SEXT, IR_TRUNC or IR_BITCAST to a type of that width.
Range range_of_conversion(IrOp op, Range a, unsigned bits);
