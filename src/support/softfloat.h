// IEEE 754 arithmetic in software, so that neither the host nor its locale changes a constant.
//
// A value is its bit pattern, in the low bits of a Wide (the rest are zero), with the format passed beside it. Results
// are rounded to nearest, ties to even. An operation ORs the exceptions that it raises into `*status`, which may be
// null.
#pragma once

#include "support/wide.h"

typedef enum { FLOAT_HALF, FLOAT_SINGLE, FLOAT_DOUBLE, FLOAT_X87, FLOAT_QUAD } FloatFormat;

typedef unsigned FloatStatus;
enum {
    FLOAT_INEXACT = 1,
    FLOAT_UNDERFLOW = 2, // Inexact, and below the least normal number.
    FLOAT_OVERFLOW = 4,
    FLOAT_DIVIDE_BY_ZERO = 8,
    FLOAT_INVALID = 16,
};

typedef enum { FLOAT_ZERO, FLOAT_SUBNORMAL, FLOAT_NORMAL, FLOAT_INFINITE, FLOAT_NAN } FloatClass;
typedef enum { FLOAT_LESS, FLOAT_EQUAL, FLOAT_GREATER, FLOAT_UNORDERED } FloatOrder;
typedef enum { ROUND_NEAREST_EVEN, ROUND_NEAREST_AWAY, ROUND_TOWARD_ZERO, ROUND_DOWN, ROUND_UP } FloatRounding;

// The width of the pattern: 16, 32, 64, 80 or 128. Its top bit is the sign.
unsigned float_bits(FloatFormat format);
// The width of the significand, with its leading one.
unsigned float_precision(FloatFormat format);
// The greatest e for which 2^e is finite. The least normal number is 2^(1-e).
int float_max_exponent(FloatFormat format);

Wide float_infinity(FloatFormat format);
Wide float_nan(FloatFormat format, Wide payload, bool is_signaling);
Wide float_largest(FloatFormat format);
Wide float_least_normal(FloatFormat format);

FloatClass float_classify(FloatFormat format, Wide a);
bool float_is_signaling(FloatFormat format, Wide a);
bool float_sign(FloatFormat format, Wide a);
Wide float_with_sign(FloatFormat format, Wide a, bool is_negative);
Wide float_negate(FloatFormat format, Wide a);
FloatOrder float_compare(FloatFormat format, Wide a, Wide b);

static inline bool float_is_zero(FloatFormat format, Wide a) {
    return float_classify(format, a) == FLOAT_ZERO;
}

Wide float_add(FloatFormat format, Wide a, Wide b, FloatStatus *status);
Wide float_subtract(FloatFormat format, Wide a, Wide b, FloatStatus *status);
Wide float_multiply(FloatFormat format, Wide a, Wide b, FloatStatus *status);
Wide float_divide(FloatFormat format, Wide a, Wide b, FloatStatus *status);
Wide float_square_root(FloatFormat format, Wide a, FloatStatus *status);
// a * 2^exponent.
Wide float_scale(FloatFormat format, Wide a, int exponent, FloatStatus *status);
Wide float_round_to_integral(FloatFormat format, Wide a, FloatRounding rounding, FloatStatus *status);

Wide float_convert(FloatFormat to, FloatFormat from, Wide a, FloatStatus *status);
// `integer` is extended to 128 bits.
Wide float_from_integer(FloatFormat format, Wide integer, bool is_signed, FloatStatus *status);
// Rounds toward zero to an integer of `bits` bits, extended to 128. A value out of range raises FLOAT_INVALID and gives
// the nearest limit; NaN gives zero.
Wide float_to_integer(FloatFormat format, Wide a, unsigned bits, bool is_signed, FloatStatus *status);

// Reads an unsigned decimal or hexadecimal constant in C's syntax, with or without digit separators, up to its suffix.
// Returns the number of bytes read: zero if there are no digits, or none in the exponent, or if a hexadecimal constant
// has no exponent.
size_t float_parse(FloatFormat format, const char *text, size_t length, Wide *value, FloatStatus *status);
