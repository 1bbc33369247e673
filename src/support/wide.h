// 128-bit integers, for constants of every integer type on any host. Arithmetic wraps. A Wide has no signedness of its
// own: the operations that care take it as an argument.
#pragma once

#include "support/base.h"

typedef struct {
    uint64_t low, high;
} Wide;

enum {
    WIDE_BITS = 128,
    WIDE_TEXT_SIZE = 41, // A sign, 39 digits and a zero byte.
};

static inline Wide wide_from_unsigned(uint64_t value) {
    return (Wide){value, 0};
}

static inline Wide wide_from_signed(int64_t value) {
    return (Wide){(uint64_t)value, value < 0 ? UINT64_MAX : 0};
}

static inline bool wide_is_zero(Wide a) {
    return (a.low | a.high) == 0;
}

static inline bool wide_is_negative(Wide a) {
    return a.high >> 63;
}

static inline bool wide_equal(Wide a, Wide b) {
    return a.low == b.low && a.high == b.high;
}

static inline bool wide_less(Wide a, Wide b, bool is_signed) {
    if (a.high == b.high)
        return a.low < b.low;
    return is_signed ? (int64_t)a.high < (int64_t)b.high : a.high < b.high;
}

// Negative, zero or positive as `a` is less than, equal to or greater than `b`.
static inline int wide_compare(Wide a, Wide b, bool is_signed) {
    return wide_less(b, a, is_signed) - wide_less(a, b, is_signed);
}

static inline Wide wide_not(Wide a) {
    return (Wide){~a.low, ~a.high};
}

static inline Wide wide_and(Wide a, Wide b) {
    return (Wide){a.low & b.low, a.high & b.high};
}

static inline Wide wide_or(Wide a, Wide b) {
    return (Wide){a.low | b.low, a.high | b.high};
}

static inline Wide wide_xor(Wide a, Wide b) {
    return (Wide){a.low ^ b.low, a.high ^ b.high};
}

static inline Wide wide_add(Wide a, Wide b) {
    uint64_t low = a.low + b.low;
    return (Wide){low, a.high + b.high + (low < a.low)};
}

static inline Wide wide_subtract(Wide a, Wide b) {
    return (Wide){a.low - b.low, a.high - b.high - (a.low < b.low)};
}

static inline Wide wide_negate(Wide a) {
    return wide_subtract((Wide){0, 0}, a);
}

// A count of 128 or more shifts every bit out.
Wide wide_shift_left(Wide a, unsigned count);
Wide wide_shift_right(Wide a, unsigned count, bool is_signed);

static inline bool wide_bit(Wide a, unsigned index) {
    return (index < 64 ? a.low : a.high) >> (index % 64) & 1;
}

// The low `bits` bits set, for 0 to 128 bits.
static inline Wide wide_mask(unsigned bits) {
    return (Wide){low_mask(bits), bits > 64 ? low_mask(bits - 64) : 0};
}

// The low `bits` bits of `a`, extended by their sign or by zeros, for 1 to 128 bits.
static inline Wide wide_extend(Wide a, unsigned bits, bool is_signed) {
    if (!is_signed)
        return wide_and(a, wide_mask(bits));
    if (bits <= 64)
        return wide_from_signed(sign_extend(a.low, bits));
    return (Wide){a.low, (uint64_t)sign_extend(a.high, bits - 64)};
}

static inline bool wide_fits(Wide a, unsigned bits, bool is_signed) {
    return wide_equal(wide_extend(a, bits, is_signed), a);
}

// The whole product of two 64-bit numbers.
Wide wide_product(uint64_t a, uint64_t b);
Wide wide_multiply(Wide a, Wide b);
// The upper half of the unsigned 256-bit product.
Wide wide_multiply_high(Wide a, Wide b);
// These two round toward zero, as C does. `b` is not zero.
Wide wide_divide(Wide a, Wide b, bool is_signed);
Wide wide_remainder(Wide a, Wide b, bool is_signed);

// These two give 128 for zero.
unsigned wide_leading_zeros(Wide a);
unsigned wide_trailing_zeros(Wide a);
unsigned wide_population_count(Wide a);

// Writes `a` in decimal at the end of `text`, and returns where it starts.
char *wide_to_text(Wide a, bool is_signed, char text[WIDE_TEXT_SIZE]);
