// The integers from `first` up to `last`, wrapping round at the type's width. Every comparison with a constant, signed
// or not, holds on one such interval, and adding a constant only slides it.
#pragma once

#include "ir/ops.h"

typedef struct {
    uint64_t first, last;
} Interval;

// The x for which `x condition constant` holds. Fails if that is none or all.
static inline bool interval_of_condition(IrCondition condition, int64_t constant, unsigned bits, Interval *interval) {
    uint64_t mask = low_mask(bits);
    uint64_t least = condition & IR_UNSIGNED ? 0 : (uint64_t)1 << (bits - 1);
    uint64_t greatest = (least - 1) & mask;
    uint64_t point = (uint64_t)constant & mask;
    bool with_point = condition & IR_EQ;
    switch (condition & IR_NE) {
    case IR_LT:
        *interval = (Interval){least, (point - !with_point) & mask};
        return point != (with_point ? greatest : least);
    case IR_GT:
        *interval = (Interval){(point + !with_point) & mask, greatest};
        return point != (with_point ? least : greatest);
    case IR_NE:
        *interval = (Interval){(point + 1) & mask, (point - 1) & mask};
        return !with_point;
    default:
        *interval = (Interval){point, point};
        return with_point;
    }
}

static inline Interval interval_complement(Interval interval, unsigned bits) {
    return (Interval){(interval.last + 1) & low_mask(bits), (interval.first - 1) & low_mask(bits)};
}

static inline Interval interval_slide(Interval interval, uint64_t by, unsigned bits) {
    return (Interval){(interval.first + by) & low_mask(bits), (interval.last + by) & low_mask(bits)};
}

// One less than the number of members.
static inline uint64_t interval_span(Interval interval, unsigned bits) {
    return (interval.last - interval.first) & low_mask(bits);
}

static inline bool interval_has(Interval interval, uint64_t member, unsigned bits) {
    return ((member - interval.first) & low_mask(bits)) <= interval_span(interval, bits);
}
