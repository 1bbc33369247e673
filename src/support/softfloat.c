// Each operation unpacks its operands to a sign, a 128-bit significand and an exponent, computes a result that is
// exact but for a sticky lowest bit, and rounds once, in `round_to_format`.
#include "support/softfloat.h"

typedef struct {
    uint8_t exponent_bits;
    uint8_t precision;
    uint8_t fraction_bits; // One less than the precision, but in x87's format, which stores the leading one.
} Layout;

static const Layout layouts[] = {
    [FLOAT_HALF] = {5, 11, 10}, [FLOAT_SINGLE] = {8, 24, 23},  [FLOAT_DOUBLE] = {11, 53, 52},
    [FLOAT_X87] = {15, 64, 64}, [FLOAT_QUAD] = {15, 113, 112},
};

// Where an unpacked significand has its leading one. The bit above takes a sum's carry.
enum { LEADING_BIT = 126 };

// significand * 2^exponent.
typedef struct {
    bool is_negative;
    int exponent;
    Wide significand;
} Number;

static void raise_flags(FloatStatus *status, FloatStatus flags) {
    if (status)
        *status |= flags;
}

static Wide single_bit(unsigned index) {
    return wide_shift_left(wide_from_unsigned(1), index);
}

unsigned float_bits(FloatFormat format) {
    return 1u + layouts[format].exponent_bits + layouts[format].fraction_bits;
}

unsigned float_precision(FloatFormat format) {
    return layouts[format].precision;
}

int float_max_exponent(FloatFormat format) {
    return (1 << (layouts[format].exponent_bits - 1)) - 1;
}

static unsigned special_exponent(FloatFormat format) {
    return (unsigned)low_mask(layouts[format].exponent_bits);
}

static unsigned biased_exponent(FloatFormat format, Wide a) {
    return wide_shift_right(a, layouts[format].fraction_bits, false).low & special_exponent(format);
}

// The significand without its leading bit.
static Wide fraction(FloatFormat format, Wide a) {
    return wide_and(a, wide_mask(float_precision(format) - 1));
}

static unsigned quiet_bit(FloatFormat format) {
    return float_precision(format) - 2;
}

static Wide pack(FloatFormat format, unsigned exponent, Wide significand) {
    Wide bits = fraction(format, significand);
    if (format == FLOAT_X87 && exponent != 0)
        bits = wide_or(bits, single_bit(float_precision(format) - 1));
    return wide_or(bits, wide_shift_left(wide_from_unsigned(exponent), layouts[format].fraction_bits));
}

Wide float_infinity(FloatFormat format) {
    return pack(format, special_exponent(format), (Wide){0, 0});
}

Wide float_nan(FloatFormat format, Wide payload, bool is_signaling) {
    payload = wide_and(payload, wide_mask(quiet_bit(format)));
    if (!is_signaling)
        payload = wide_or(payload, single_bit(quiet_bit(format)));
    else if (wide_is_zero(payload))
        payload = single_bit(quiet_bit(format) - 1);
    return pack(format, special_exponent(format), payload);
}

Wide float_largest(FloatFormat format) {
    return pack(format, special_exponent(format) - 1, wide_mask(WIDE_BITS));
}

Wide float_least_normal(FloatFormat format) {
    return pack(format, 1, (Wide){0, 0});
}

FloatClass float_classify(FloatFormat format, Wide a) {
    unsigned exponent = biased_exponent(format, a);
    bool has_fraction = !wide_is_zero(fraction(format, a));
    if (exponent == special_exponent(format))
        return has_fraction ? FLOAT_NAN : FLOAT_INFINITE;
    if (exponent == 0)
        return has_fraction ? FLOAT_SUBNORMAL : FLOAT_ZERO;
    return FLOAT_NORMAL;
}

static bool is_nan(FloatFormat format, Wide a) {
    return float_classify(format, a) == FLOAT_NAN;
}

static bool is_infinite(FloatFormat format, Wide a) {
    return float_classify(format, a) == FLOAT_INFINITE;
}

bool float_is_signaling(FloatFormat format, Wide a) {
    return is_nan(format, a) && !wide_bit(a, quiet_bit(format));
}

bool float_sign(FloatFormat format, Wide a) {
    return wide_bit(a, float_bits(format) - 1);
}

Wide float_negate(FloatFormat format, Wide a) {
    return wide_xor(a, single_bit(float_bits(format) - 1));
}

Wide float_with_sign(FloatFormat format, Wide a, bool is_negative) {
    return float_sign(format, a) == is_negative ? a : float_negate(format, a);
}

static Wide signed_zero(FloatFormat format, bool is_negative) {
    return float_with_sign(format, (Wide){0, 0}, is_negative);
}

static Wide signed_infinity(FloatFormat format, bool is_negative) {
    return float_with_sign(format, float_infinity(format), is_negative);
}

FloatOrder float_compare(FloatFormat format, Wide a, Wide b) {
    if (is_nan(format, a) || is_nan(format, b))
        return FLOAT_UNORDERED;
    // Magnitudes are ordered as their patterns are.
    if (float_sign(format, a))
        a = wide_negate(float_negate(format, a));
    if (float_sign(format, b))
        b = wide_negate(float_negate(format, b));
    return (FloatOrder)(FLOAT_EQUAL + wide_compare(a, b, true));
}

// Shifts right, and sets the lowest bit if any one is lost.
static Wide shift_right_sticky(Wide a, unsigned count) {
    Wide result = wide_shift_right(a, count, false);
    result.low |= wide_trailing_zeros(a) < MIN(count, WIDE_BITS);
    return result;
}

static Number normalize(Number number) {
    int shift = (int)wide_leading_zeros(number.significand) - (WIDE_BITS - 1 - LEADING_BIT);
    number.significand =
        shift < 0 ? shift_right_sticky(number.significand, 1) : wide_shift_left(number.significand, (unsigned)shift);
    number.exponent -= shift;
    return number;
}

// `a` is finite.
static Number unpack(FloatFormat format, Wide a) {
    int exponent = (int)biased_exponent(format, a);
    int fraction_width = (int)float_precision(format) - 1;
    Wide significand = fraction(format, a);
    if (exponent != 0)
        significand = wide_or(significand, single_bit((unsigned)fraction_width));
    exponent = MAX(exponent, 1) - float_max_exponent(format) - fraction_width;
    return normalize((Number){float_sign(format, a), exponent, significand});
}

// The significand without its lowest `dropped` bits, of which there are at least two.
static Wide round_significand(Number number, unsigned dropped, FloatRounding rounding, bool *is_inexact) {
    enum { HALF_UNIT = 2 };
    Wide guarded = shift_right_sticky(number.significand, dropped - 2);
    Wide kept = wide_shift_right(guarded, 2, false);
    unsigned rest = guarded.low & 3;
    const bool goes_up[] = {
        [ROUND_NEAREST_EVEN] = rest + (kept.low & 1) > HALF_UNIT,
        [ROUND_NEAREST_AWAY] = rest >= HALF_UNIT,
        [ROUND_TOWARD_ZERO] = false,
        [ROUND_DOWN] = rest && number.is_negative,
        [ROUND_UP] = rest && !number.is_negative,
    };
    *is_inexact = rest != 0;
    return wide_add(kept, wide_from_unsigned(goes_up[rounding]));
}

static Wide round_to_format(FloatFormat format, Number number, FloatStatus *status) {
    if (wide_is_zero(number.significand))
        return signed_zero(format, number.is_negative);
    number = normalize(number);
    unsigned precision = float_precision(format);
    int exponent = number.exponent + LEADING_BIT + float_max_exponent(format);
    unsigned dropped = LEADING_BIT + 1 - precision + (unsigned)MAX(1 - exponent, 0);
    bool is_inexact;
    Wide significand = round_significand(number, dropped, ROUND_NEAREST_EVEN, &is_inexact);
    if (is_inexact)
        raise_flags(status, exponent < 1 ? FLOAT_INEXACT | FLOAT_UNDERFLOW : FLOAT_INEXACT);
    // Rounding may carry into the next power of two, whose fraction is zero.
    exponent = exponent < 1 ? wide_bit(significand, precision - 1) : exponent + wide_bit(significand, precision);
    if (exponent >= (int)special_exponent(format)) {
        raise_flags(status, FLOAT_OVERFLOW | FLOAT_INEXACT);
        return signed_infinity(format, number.is_negative);
    }
    return float_with_sign(format, pack(format, (unsigned)exponent, significand), number.is_negative);
}

static Wide invalid(FloatFormat format, FloatStatus *status) {
    raise_flags(status, FLOAT_INVALID);
    return float_nan(format, (Wide){0, 0}, false);
}

// The first NaN of the two, made quiet.
static Wide propagate_nan(FloatFormat format, Wide a, Wide b, FloatStatus *status) {
    if (float_is_signaling(format, a) || float_is_signaling(format, b))
        raise_flags(status, FLOAT_INVALID);
    return wide_or(is_nan(format, a) ? a : b, single_bit(quiet_bit(format)));
}

Wide float_add(FloatFormat format, Wide a, Wide b, FloatStatus *status) {
    if (is_nan(format, a) || is_nan(format, b))
        return propagate_nan(format, a, b, status);
    if (wide_equal(a, float_negate(format, b)))
        return is_infinite(format, a) ? invalid(format, status) : signed_zero(format, false);
    if (wide_less(float_with_sign(format, a, false), float_with_sign(format, b, false), false))
        SWAP(Wide, a, b);
    if (is_infinite(format, a) || float_is_zero(format, b))
        return a;
    Number sum = unpack(format, a);
    Number lesser = unpack(format, b);
    Wide aligned = shift_right_sticky(lesser.significand, (unsigned)(sum.exponent - lesser.exponent));
    sum.significand = wide_add(sum.significand, sum.is_negative == lesser.is_negative ? aligned : wide_negate(aligned));
    return round_to_format(format, sum, status);
}

Wide float_subtract(FloatFormat format, Wide a, Wide b, FloatStatus *status) {
    return float_add(format, a, is_nan(format, b) ? b : float_negate(format, b), status);
}

Wide float_multiply(FloatFormat format, Wide a, Wide b, FloatStatus *status) {
    if (is_nan(format, a) || is_nan(format, b))
        return propagate_nan(format, a, b, status);
    bool is_negative = float_sign(format, a) != float_sign(format, b);
    if (is_infinite(format, a) || is_infinite(format, b)) {
        bool has_zero = float_is_zero(format, a) || float_is_zero(format, b);
        return has_zero ? invalid(format, status) : signed_infinity(format, is_negative);
    }
    Number x = unpack(format, a);
    Number y = unpack(format, b);
    Wide high = wide_multiply_high(x.significand, y.significand);
    high.low |= !wide_is_zero(wide_multiply(x.significand, y.significand));
    return round_to_format(format, (Number){is_negative, x.exponent + y.exponent + WIDE_BITS, high}, status);
}

Wide float_divide(FloatFormat format, Wide a, Wide b, FloatStatus *status) {
    if (is_nan(format, a) || is_nan(format, b))
        return propagate_nan(format, a, b, status);
    bool is_negative = float_sign(format, a) != float_sign(format, b);
    if (is_infinite(format, a))
        return is_infinite(format, b) ? invalid(format, status) : signed_infinity(format, is_negative);
    if (is_infinite(format, b))
        return signed_zero(format, is_negative);
    if (float_is_zero(format, b)) {
        if (float_is_zero(format, a))
            return invalid(format, status);
        raise_flags(status, FLOAT_DIVIDE_BY_ZERO);
        return signed_infinity(format, is_negative);
    }
    Number x = unpack(format, a);
    Number y = unpack(format, b);
    Number quotient = {is_negative, x.exponent - y.exponent + 1, {0, 0}};
    Wide rest = x.significand;
    // The first bit may be zero; behind the precision come a rounding bit and the sticky one.
    for (unsigned i = 0; i < float_precision(format) + 3; i++) {
        quotient.significand = wide_add(quotient.significand, quotient.significand);
        quotient.exponent--;
        if (!wide_less(rest, y.significand, false)) {
            rest = wide_subtract(rest, y.significand);
            quotient.significand.low |= 1;
        }
        rest = wide_add(rest, rest);
    }
    quotient.significand.low |= !wide_is_zero(rest);
    return round_to_format(format, quotient, status);
}

// Finds one bit of the root for each two bits of the radicand, as by hand.
Wide float_square_root(FloatFormat format, Wide a, FloatStatus *status) {
    enum { ROOT_BITS = 116 }; // Enough to round the widest format.
    if (is_nan(format, a))
        return propagate_nan(format, a, a, status);
    if (float_sign(format, a) && !float_is_zero(format, a))
        return invalid(format, status);
    if (float_is_zero(format, a) || is_infinite(format, a))
        return a;
    Number x = unpack(format, a);
    int is_odd = x.exponent & 1;
    Wide radicand = wide_shift_left(x.significand, (unsigned)is_odd);
    Wide root = {0, 0};
    Wide rest = {0, 0};
    for (unsigned i = 0; i < ROOT_BITS; i++) {
        rest = wide_or(wide_shift_left(rest, 2), wide_from_unsigned(radicand.high >> 62));
        radicand = wide_shift_left(radicand, 2);
        Wide trial = wide_or(wide_shift_left(root, 2), wide_from_unsigned(1));
        root = wide_add(root, root);
        if (!wide_less(rest, trial, false)) {
            rest = wide_subtract(rest, trial);
            root.low |= 1;
        }
    }
    root.low |= !wide_is_zero(rest);
    int exponent = (x.exponent - is_odd + WIDE_BITS) / 2 - ROOT_BITS;
    return round_to_format(format, (Number){false, exponent, root}, status);
}

// A power of two beyond which every format overflows or underflows, and which is far from overflowing an int.
enum { EXPONENT_LIMIT = 1 << 20 };

static int clamp_exponent(int64_t exponent) {
    return (int)MAX(MIN(exponent, EXPONENT_LIMIT), -EXPONENT_LIMIT);
}

Wide float_scale(FloatFormat format, Wide a, int exponent, FloatStatus *status) {
    if (is_nan(format, a))
        return propagate_nan(format, a, a, status);
    if (is_infinite(format, a))
        return a;
    Number number = unpack(format, a);
    number.exponent += clamp_exponent(exponent);
    return round_to_format(format, number, status);
}

Wide float_round_to_integral(FloatFormat format, Wide a, FloatRounding rounding, FloatStatus *status) {
    if (is_nan(format, a))
        return propagate_nan(format, a, a, status);
    if (is_infinite(format, a))
        return a;
    Number number = unpack(format, a);
    if (number.exponent > -2)
        return a;
    bool is_inexact;
    Wide integer = round_significand(number, (unsigned)-number.exponent, rounding, &is_inexact);
    raise_flags(status, is_inexact ? FLOAT_INEXACT : 0);
    return round_to_format(format, (Number){number.is_negative, 0, integer}, status);
}

Wide float_convert(FloatFormat to, FloatFormat from, Wide a, FloatStatus *status) {
    if (to == from)
        return a;
    if (is_infinite(from, a))
        return signed_infinity(to, float_sign(from, a));
    if (!is_nan(from, a))
        return round_to_format(to, unpack(from, a), status);
    // A payload keeps its upper bits.
    Wide payload = wide_shift_left(propagate_nan(from, a, a, status), WIDE_BITS - quiet_bit(from));
    payload = wide_shift_right(payload, WIDE_BITS - quiet_bit(to), false);
    return float_with_sign(to, float_nan(to, payload, false), float_sign(from, a));
}

Wide float_from_integer(FloatFormat format, Wide integer, bool is_signed, FloatStatus *status) {
    bool is_negative = is_signed && wide_is_negative(integer);
    return round_to_format(format, (Number){is_negative, 0, is_negative ? wide_negate(integer) : integer}, status);
}

Wide float_to_integer(FloatFormat format, Wide a, unsigned bits, bool is_signed, FloatStatus *status) {
    if (is_nan(format, a)) {
        raise_flags(status, FLOAT_INVALID);
        return (Wide){0, 0};
    }
    bool is_negative = float_sign(format, a);
    Wide limit = wide_mask(bits - is_signed);
    if (is_negative)
        limit = is_signed ? single_bit(bits - 1) : (Wide){0, 0};
    Wide magnitude = limit;
    FloatStatus flags = FLOAT_INVALID;
    Number number = unpack(format, a);
    if (!is_infinite(format, a) && number.exponent + LEADING_BIT < WIDE_BITS) {
        unsigned dropped = (unsigned)MAX(-number.exponent, 0);
        Wide whole = wide_shift_right(number.significand, dropped, false);
        whole = wide_shift_left(whole, (unsigned)MAX(number.exponent, 0));
        if (!wide_less(limit, whole, false)) {
            magnitude = whole;
            flags = wide_trailing_zeros(number.significand) < MIN(dropped, WIDE_BITS) ? FLOAT_INEXACT : 0;
        }
    }
    raise_flags(status, flags);
    return is_negative ? wide_negate(magnitude) : magnitude;
}

// Parsing. The digits become one long integer, which is multiplied or divided by a power of five, a word at a time.

enum {
    // No midpoint between two numbers of any format has more decimal digits, so later ones count only as "not zero".
    MAX_DECIMAL_DIGITS = 11600,
    MAX_HEXADECIMAL_DIGITS = 40,
    // Every format overflows above this power of ten, and underflows to zero below its reciprocal.
    MAX_DECIMAL_EXPONENT = 5000,
    MAX_WORDS = 1300, // Holds 5^(MAX_DECIMAL_DIGITS + MAX_DECIMAL_EXPONENT) * 2^128.
    FIVES_IN_A_WORD = 13,
};

typedef struct {
    uint32_t count;
    bool is_inexact; // Something less than one unit was dropped.
    uint32_t words[MAX_WORDS];
} LongInteger;

static void long_multiply_add(LongInteger *integer, uint32_t factor, uint32_t addend) {
    uint64_t carry = addend;
    for (uint32_t i = 0; i < integer->count; i++) {
        carry += (uint64_t)integer->words[i] * factor;
        integer->words[i] = (uint32_t)carry;
        carry >>= 32;
    }
    if (carry)
        integer->words[integer->count++] = (uint32_t)carry;
}

static void long_divide(LongInteger *integer, uint32_t divisor) {
    uint64_t rest = 0;
    for (uint32_t i = integer->count; i-- > 0;) {
        rest = rest << 32 | integer->words[i];
        integer->words[i] = (uint32_t)(rest / divisor);
        rest %= divisor;
    }
    integer->is_inexact |= rest != 0;
    integer->count -= integer->words[integer->count - 1] == 0;
}

// Multiplies by 5^fives, keeping at least 128 bits of a quotient. Returns the power of two that the result lacks.
static int long_scale_by_fives(LongInteger *integer, int fives) {
    int added_words = 0;
    if (fives < 0) {
        int divisor_bits = -fives * 7 / 3 + 1; // log2(5) is a little under 7/3.
        added_words = MAX((divisor_bits + WIDE_BITS) / 32 + 2 - (int)integer->count, 0);
        memmove(integer->words + added_words, integer->words, integer->count * sizeof(uint32_t));
        memset(integer->words, 0, (size_t)added_words * sizeof(uint32_t));
        integer->count += (uint32_t)added_words;
    }
    for (int left = MAX(fives, -fives); left > 0; left -= FIVES_IN_A_WORD) {
        uint32_t power = 1;
        for (int i = MIN(left, FIVES_IN_A_WORD); i > 0; i--)
            power *= 5;
        if (fives < 0)
            long_divide(integer, power);
        else
            long_multiply_add(integer, power, 0);
    }
    return -32 * added_words;
}

static Number long_to_number(const LongInteger *integer, int exponent) {
    Number number = {false, exponent + 32 * (int)integer->count, {0, 0}};
    bool is_inexact = integer->is_inexact;
    for (uint32_t i = integer->count; i-- > 0;) {
        unsigned taken = MIN(wide_leading_zeros(number.significand), 32);
        number.significand = wide_shift_left(number.significand, taken);
        number.significand.low |= (uint64_t)integer->words[i] >> (32 - taken);
        number.exponent -= (int)taken;
        is_inexact |= (integer->words[i] & low_mask(32 - taken)) != 0;
    }
    number.significand.low |= is_inexact;
    return number;
}

typedef struct {
    const char *next, *end;
} Scanner;

static bool accept(Scanner *scanner, char character) {
    bool is_there = scanner->next < scanner->end && *scanner->next == character;
    scanner->next += is_there;
    return is_there;
}

// The next digit's value, or -1 if there is none. Passes a digit separator behind it.
static int next_digit(Scanner *scanner, int base) {
    if (scanner->next == scanner->end)
        return -1;
    int character = (unsigned char)*scanner->next;
    int letter = character | 0x20;
    int digit = character >= '0' && character <= '9' ? character - '0' : letter >= 'a' ? letter - 'a' + 10 : base;
    if (digit >= base)
        return -1;
    scanner->next++;
    accept(scanner, '\'');
    return digit;
}

typedef struct {
    bool has_digits;
    int64_t kept;  // Significant digits.
    int64_t scale; // The power of the base that the kept digits lack.
} Digits;

static Digits scan_digits(Scanner *scanner, int base, LongInteger *integer) {
    Digits digits = {0};
    for (bool is_fraction = false;;) {
        if (!is_fraction && accept(scanner, '.'))
            is_fraction = true;
        int digit = next_digit(scanner, base);
        if (digit < 0)
            return digits;
        digits.has_digits = true;
        digits.scale -= is_fraction;
        if (digits.kept < (base == 10 ? MAX_DECIMAL_DIGITS : MAX_HEXADECIMAL_DIGITS)) {
            long_multiply_add(integer, (uint32_t)base, (uint32_t)digit);
            digits.kept += integer->count != 0;
        } else {
            integer->is_inexact |= digit != 0;
            digits.scale++;
        }
    }
}

static bool scan_exponent(Scanner *scanner, int64_t *exponent) {
    bool is_negative = !accept(scanner, '+') && accept(scanner, '-');
    const char *start = scanner->next;
    int64_t magnitude = 0;
    for (int digit; (digit = next_digit(scanner, 10)) >= 0;)
        magnitude = MIN(magnitude * 10 + digit, INT64_MAX / 16);
    *exponent = is_negative ? -magnitude : magnitude;
    return scanner->next != start;
}

size_t float_parse(FloatFormat format, const char *text, size_t length, Wide *value, FloatStatus *status) {
    bool is_hexadecimal = length > 2 && text[0] == '0' && (text[1] | 0x20) == 'x';
    Scanner scanner = {text + (is_hexadecimal ? 2 : 0), text + length};
    LongInteger integer;
    integer.count = 0;
    integer.is_inexact = false;
    Digits digits = scan_digits(&scanner, is_hexadecimal ? 16 : 10, &integer);
    bool has_exponent = accept(&scanner, is_hexadecimal ? 'p' : 'e') || accept(&scanner, is_hexadecimal ? 'P' : 'E');
    int64_t written = 0;
    if (!digits.has_digits || (has_exponent ? !scan_exponent(&scanner, &written) : is_hexadecimal))
        return 0;

    int exponent = 0;
    if (is_hexadecimal) {
        exponent = clamp_exponent(written + 4 * digits.scale);
    } else if (integer.count != 0) {
        int64_t magnitude = MAX(MIN(written + digits.scale + digits.kept, MAX_DECIMAL_EXPONENT), -MAX_DECIMAL_EXPONENT);
        int tens = (int)(magnitude - digits.kept);
        exponent = tens + long_scale_by_fives(&integer, tens);
    }
    *value = round_to_format(format, long_to_number(&integer, exponent), status);
    return (size_t)(scanner.next - text);
}
