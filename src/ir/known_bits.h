// Which bits of an integer are sure to be 0 or 1, from a short look at the instructions that make it.
#pragma once

#include "ir/function.h"

// Both masks lie within the type's width.
typedef struct {
    uint64_t zeros, ones;
} KnownBits;

// The value has a word type.
KnownBits ir_known_bits(const IrFunction *function, Value value);

// The bits that may be 1, which is also the greatest unsigned value.
static inline uint64_t ir_possible_bits(const IrFunction *function, Value value) {
    return ~ir_known_bits(function, value).zeros & low_mask(ir_type_bits(ir_type_of(function, value)));
}

static inline bool ir_is_nonnegative(const IrFunction *function, Value value) {
    return ir_known_bits(function, value).zeros >> (ir_type_bits(ir_type_of(function, value)) - 1);
}

// Whether it is a comparison, or made of comparisons by `and`, `or` and `xor`.
bool ir_is_test(const IrFunction *function, Value value);
