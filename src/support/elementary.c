// Each function reduces its argument to a short interval and sums a power series there, in 113 bits. No step cancels,
// so about a hundred of those are right: enough to round to any narrower format, but for near ties.
#include "support/elementary.h"

enum {
    TRUSTED_BITS = 92,
    SERIES_TERMS = 32,
    // Larger arguments would lose trusted bits as they are reduced.
    LARGEST_ANGLE = 1 << 20,
    LARGEST_EXPONENT = 1 << 14,
    QUAD_BIAS = 16383,
    QUAD_FRACTION_BITS = 112,
};

const char *const elementary_names[] = {"exp",  "exp2", "log",  "log2", "log10", "sin",   "cos", "tan",
                                        "asin", "acos", "atan", "cbrt", "atan2", "hypot", "pow"};

static Wide number(int64_t integer) {
    return float_from_integer(FLOAT_QUAD, wide_from_signed(integer), true, NULL);
}

static Wide add(Wide a, Wide b) {
    return float_add(FLOAT_QUAD, a, b, NULL);
}

static Wide subtract(Wide a, Wide b) {
    return float_subtract(FLOAT_QUAD, a, b, NULL);
}

static Wide multiply(Wide a, Wide b) {
    return float_multiply(FLOAT_QUAD, a, b, NULL);
}

static Wide divide(Wide a, Wide b) {
    return float_divide(FLOAT_QUAD, a, b, NULL);
}

static Wide scale(Wide a, int exponent) {
    return float_scale(FLOAT_QUAD, a, exponent, NULL);
}

static Wide root(Wide a) {
    return float_square_root(FLOAT_QUAD, a, NULL);
}

static Wide magnitude(Wide a) {
    return float_with_sign(FLOAT_QUAD, a, false);
}

static bool is_below(Wide a, Wide b) {
    return float_compare(FLOAT_QUAD, a, b) == FLOAT_LESS;
}

static Wide undefined(void) {
    return float_nan(FLOAT_QUAD, (Wide){0, 0}, false);
}

static int64_t nearest_integer(Wide a) {
    return (int64_t)float_to_integer(FLOAT_QUAD, float_round_to_integral(FLOAT_QUAD, a, ROUND_NEAREST_EVEN, NULL), 64,
                                     true, NULL)
        .low;
}

// bits * 2^exponent
static Wide constant(Wide bits, int exponent) {
    return scale(float_from_integer(FLOAT_QUAD, bits, false, NULL), exponent);
}

static Wide log_of_two(void) {
    return constant((Wide){0xc9e3b39803f2f6af, 0xb17217f7d1cf79ab}, -128);
}

// Pi / 2 is the sum of these. All but the last are short, so that their multiples are exact.
static Wide right_angle_part(unsigned index) {
    static const Wide parts[] = {
        {0x921fb54442d18469, 1}, {0x898cc51701b839a2, 0}, {0x04177d4c76273644, 0x52049c1114cf98e8}};
    return constant(parts[index], index == 2 ? -256 : -64 * (int)(index + 1));
}

static Wide right_angle(void) {
    return add(right_angle_part(0), right_angle_part(1));
}

static Wide exponential(Wide x) {
    if (!is_below(magnitude(x), number(LARGEST_EXPONENT)))
        return undefined();
    int64_t twos = nearest_integer(divide(x, log_of_two()));
    Wide rest = subtract(x, multiply(number(twos), log_of_two()));
    Wide sum = number(1);
    for (int k = SERIES_TERMS; k > 0; k--)
        sum = add(number(1), divide(multiply(sum, rest), number(k)));
    return scale(sum, (int)twos);
}

// x + x * factor / 3 + x * factor^2 / 5 + ...: atanh(x) if the factor is x^2, and atan(x) if it is minus that.
static Wide odd_series(Wide x, Wide factor) {
    Wide sum = number(0);
    for (int k = SERIES_TERMS; k >= 0; k--)
        sum = add(divide(number(1), number(2 * k + 1)), multiply(sum, factor));
    return multiply(sum, x);
}

// With x = m * 2^e and m near 1, log(m) is 2 atanh((m - 1) / (m + 1)).
static Wide logarithm(Wide x) {
    if (!is_below(number(0), x))
        return undefined();
    Wide four_thirds = divide(number(4), number(3));
    int exponent = (int)wide_shift_right(multiply(x, four_thirds), QUAD_FRACTION_BITS, false).low - QUAD_BIAS;
    Wide m = scale(x, -exponent);
    Wide ratio = divide(subtract(m, number(1)), add(m, number(1)));
    return add(scale(odd_series(ratio, multiply(ratio, ratio)), 1), multiply(number(exponent), log_of_two()));
}

// Of x plus that many right angles.
static Wide sine(Wide x, int64_t quarters) {
    if (!is_below(magnitude(x), number(LARGEST_ANGLE)))
        return undefined();
    int64_t turns = nearest_integer(divide(x, right_angle()));
    for (unsigned i = 0; turns && i < 3; i++)
        x = subtract(x, multiply(number(turns), right_angle_part(i)));
    quarters += turns;
    Wide sum = number(1);
    for (int64_t k = SERIES_TERMS + !(quarters & 1); k > 1; k -= 2)
        sum = subtract(number(1), divide(multiply(multiply(sum, x), x), number(k * (k - 1))));
    sum = quarters & 1 ? sum : multiply(sum, x);
    return quarters & 2 ? float_negate(FLOAT_QUAD, sum) : sum;
}

static Wide hypotenuse(Wide a, Wide b) {
    return root(add(multiply(a, a), multiply(b, b)));
}

// The angle of the point (x, y). Adding a point's distance to its x halves its angle.
static Wide angle(Wide y, Wide x) {
    enum { HALVINGS = 3 };
    if (float_sign(FLOAT_QUAD, x)) {
        Wide straight = float_with_sign(FLOAT_QUAD, scale(right_angle(), 1), float_sign(FLOAT_QUAD, y));
        return subtract(straight, angle(y, magnitude(x)));
    }
    for (int i = 0; i < HALVINGS; i++)
        x = add(x, hypotenuse(x, y));
    Wide slope = divide(y, x);
    return scale(odd_series(slope, float_negate(FLOAT_QUAD, multiply(slope, slope))), HALVINGS);
}

// sqrt(1 - x^2)
static Wide other_leg(Wide x) {
    return root(multiply(subtract(number(1), x), add(number(1), x)));
}

static Wide approximate(Elementary function, Wide a, Wide b) {
    switch (function) {
    case ELEMENTARY_EXP:
        return exponential(a);
    case ELEMENTARY_EXP2:
        return exponential(multiply(a, log_of_two()));
    case ELEMENTARY_LOG:
        return logarithm(a);
    case ELEMENTARY_LOG2:
        return divide(logarithm(a), log_of_two());
    case ELEMENTARY_LOG10:
        return divide(logarithm(a), logarithm(number(10)));
    case ELEMENTARY_SIN:
    case ELEMENTARY_COS:
        return sine(a, function == ELEMENTARY_COS);
    case ELEMENTARY_TAN:
        return divide(sine(a, 0), sine(a, 1));
    case ELEMENTARY_ASIN:
        return angle(a, other_leg(a));
    case ELEMENTARY_ACOS:
        return angle(other_leg(a), a);
    case ELEMENTARY_ATAN:
        return angle(a, number(1));
    case ELEMENTARY_CBRT:
        return float_with_sign(FLOAT_QUAD, exponential(divide(logarithm(magnitude(a)), number(3))),
                               float_sign(FLOAT_QUAD, a));
    case ELEMENTARY_ATAN2:
        return angle(a, b);
    case ELEMENTARY_HYPOT:
        return hypotenuse(a, b);
    default:
        return exponential(multiply(b, logarithm(a)));
    }
}

// Zero, or a number whose square neither overflows nor underflows.
static bool is_moderate(Wide a) {
    return float_is_zero(FLOAT_QUAD, a) || (is_below(scale(number(1), -QUAD_BIAS / 4), magnitude(a)) &&
                                            is_below(magnitude(a), scale(number(1), QUAD_BIAS / 4)));
}

bool evaluate_elementary(Elementary function, FloatFormat format, Wide a, Wide b, Wide *result) {
    a = float_convert(FLOAT_QUAD, format, a, NULL);
    b = function >= ELEMENTARY_ATAN2 ? float_convert(FLOAT_QUAD, format, b, NULL) : a;
    if (format == FLOAT_QUAD || !is_moderate(a) || !is_moderate(b))
        return false;
    Wide value = approximate(function, a, b);
    Wide doubt = scale(value, -TRUSTED_BITS);
    bool may_have_underflowed = function <= ELEMENTARY_EXP2 || function == ELEMENTARY_POW;
    if (float_is_zero(FLOAT_QUAD, value) && !may_have_underflowed) {
        *result = float_convert(format, FLOAT_QUAD, value, NULL);
        return true;
    }
    *result = float_convert(format, FLOAT_QUAD, add(value, doubt), NULL);
    return float_classify(format, *result) == FLOAT_NORMAL &&
           wide_equal(*result, float_convert(format, FLOAT_QUAD, subtract(value, doubt), NULL));
}
