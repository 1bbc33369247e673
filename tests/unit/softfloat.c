// Checks software floating point and 128-bit integers against MPFR and GMP, on seeded values that favour the edges.
// flags: -lmpfr -lgmp
#include <stdio.h>
#include <stdlib.h>

#include <mpfr.h>

#include "support/elementary.h"

enum { ROUNDS = 4000, EXACT_PRECISION = 256 };

static uint64_t seed = 1;
static int failures;

static uint64_t random_word(void) {
    seed ^= seed << 13;
    seed ^= seed >> 7;
    seed ^= seed << 17;
    return seed;
}

// Long runs of ones and zeros reach the carries and ties.
static Wide random_wide(void) {
    Wide bits = {random_word(), random_word()};
    if (random_word() % 2)
        return wide_shift_right(bits, random_word() % 2 ? 0 : random_word() % WIDE_BITS, false);
    bits = (Wide){0, 0};
    for (uint64_t runs = random_word() % 5; runs > 0; runs--)
        bits = wide_xor(bits, wide_mask(random_word() % (WIDE_BITS + 1)));
    return bits;
}

static unsigned fraction_bits(FloatFormat format) {
    return float_precision(format) - (format != FLOAT_X87);
}

static Wide random_float(FloatFormat format) {
    uint64_t bias = (uint64_t)float_max_exponent(format);
    const uint64_t centres[] = {0, bias, bias, bias + 64, bias / 2, random_word()};
    uint64_t exponent = (centres[random_word() % COUNT_OF(centres)] + random_word() % 9 - 4) & (2 * bias + 1);
    Wide bits = wide_and(random_wide(), wide_mask(float_precision(format) - 1));
    if (format == FLOAT_X87 && exponent)
        bits.low |= (uint64_t)1 << 63;
    bits = wide_or(bits, wide_shift_left(wide_from_unsigned(exponent), fraction_bits(format)));
    return float_with_sign(format, bits, random_word() % 2);
}

static void set_integer(mpz_t result, Wide a, bool is_signed) {
    bool is_negative = is_signed && wide_is_negative(a);
    Wide magnitude = is_negative ? wide_negate(a) : a;
    mpz_import(result, 2, -1, sizeof(uint64_t), 0, 0, (uint64_t[]){magnitude.low, magnitude.high});
    if (is_negative)
        mpz_neg(result, result);
}

static void set_float(mpfr_t result, FloatFormat format, Wide a) {
    int bias = float_max_exponent(format);
    int width = (int)float_precision(format) - 1;
    int exponent = (int)wide_shift_right(a, fraction_bits(format), false).low & (2 * bias + 1);
    mpz_t significand;
    mpz_init(significand);
    set_integer(significand, wide_and(a, wide_mask((unsigned)width)), false);
    if (exponent == 2 * bias + 1) {
        mpfr_set_str(result, mpz_sgn(significand) ? "nan" : "inf", 10, MPFR_RNDN);
    } else {
        if (exponent)
            mpz_setbit(significand, (unsigned)width);
        mpfr_set_z_2exp(result, significand, MAX(exponent, 1) - bias - width, MPFR_RNDN);
    }
    mpfr_setsign(result, result, wide_bit(a, float_bits(format) - 1), MPFR_RNDN);
    mpz_clear(significand);
}

static void expect(bool holds, const char *what) {
    if (!holds && failures++ < 20)
        printf("%s differs, with the seed at %llu\n", what, (unsigned long long)seed);
}

// `expected` has the format's precision, and `ternary` says how it was rounded. Clears `*status`.
static void expect_float(const char *what, FloatFormat format, Wide actual, FloatStatus *status, mpfr_t expected,
                         int ternary) {
    mpfr_exp_t least = mpfr_get_emin();
    mpfr_exp_t greatest = mpfr_get_emax();
    mpfr_set_emin(3 - float_max_exponent(format) - (int)float_precision(format));
    mpfr_set_emax(float_max_exponent(format) + 1);
    ternary = mpfr_subnormalize(expected, mpfr_check_range(expected, ternary, MPFR_RNDN), MPFR_RNDN);
    mpfr_set_emin(least);
    mpfr_set_emax(greatest);
    MPFR_DECL_INIT(value, EXACT_PRECISION);
    set_float(value, format, actual);
    bool is_same = mpfr_equal_p(value, expected) && mpfr_signbit(value) == mpfr_signbit(expected);
    expect(is_same || (mpfr_nan_p(value) && mpfr_nan_p(expected)), what);
    expect(!(*status & FLOAT_INEXACT) == !ternary, what);
    *status = 0;
}

static void check_arithmetic(FloatFormat format, mpfr_t r) {
    MPFR_DECL_INIT(x, EXACT_PRECISION);
    MPFR_DECL_INIT(y, EXACT_PRECISION);
    Wide a = random_float(format);
    Wide b = random_float(format);
    set_float(x, format, a);
    set_float(y, format, b);
    FloatStatus s = 0;
    expect_float("add", format, float_add(format, a, b, &s), &s, r, mpfr_add(r, x, y, MPFR_RNDN));
    expect_float("subtract", format, float_subtract(format, a, b, &s), &s, r, mpfr_sub(r, x, y, MPFR_RNDN));
    expect_float("multiply", format, float_multiply(format, a, b, &s), &s, r, mpfr_mul(r, x, y, MPFR_RNDN));
    expect_float("divide", format, float_divide(format, a, b, &s), &s, r, mpfr_div(r, x, y, MPFR_RNDN));
    expect_float("root", format, float_square_root(format, a, &s), &s, r, mpfr_sqrt(r, x, MPFR_RNDN));
    expect_float("scale", format, float_scale(format, a, -9, &s), &s, r, mpfr_mul_2si(r, x, -9, MPFR_RNDN));
    const mpfr_rnd_t modes[] = {MPFR_RNDN, MPFR_RNDNA, MPFR_RNDZ, MPFR_RNDD, MPFR_RNDU};
    FloatRounding rounding = random_word() % COUNT_OF(modes);
    int ternary = rounding == ROUND_NEAREST_AWAY ? mpfr_round(r, x) : mpfr_rint(r, x, modes[rounding]);
    expect_float("round", format, float_round_to_integral(format, a, rounding, &s), &s, r, ternary);
    FloatOrder order =
        mpfr_unordered_p(x, y) ? FLOAT_UNORDERED : FLOAT_EQUAL + mpfr_greater_p(x, y) - mpfr_less_p(x, y);
    expect(float_compare(format, a, b) == order, "compare");
}

static void check_conversions(FloatFormat format, mpfr_t r) {
    MPFR_DECL_INIT(x, EXACT_PRECISION);
    FloatFormat from = random_word() % (FLOAT_QUAD + 1);
    Wide a = random_float(from);
    set_float(x, from, a);
    FloatStatus s = 0;
    expect_float("convert", format, float_convert(format, from, a, &s), &s, r, mpfr_set(r, x, MPFR_RNDN));

    bool is_signed = random_word() % 2;
    Wide integer = random_wide();
    mpz_t z;
    mpz_init(z);
    set_integer(z, integer, is_signed);
    expect_float("from integer", format, float_from_integer(format, integer, is_signed, &s), &s, r,
                 mpfr_set_z(r, z, MPFR_RNDN));
    unsigned bits = 8u << random_word() % 5;
    set_integer(z, float_to_integer(from, a, bits, is_signed, &s), is_signed);
    mpfr_trunc(x, x);
    bool fits = !mpfr_nan_p(x) && mpfr_cmp_si_2exp(x, 1, bits - is_signed) < 0 &&
                mpfr_cmp_si_2exp(x, -is_signed, bits - 1) >= 0;
    expect(fits == !(s & FLOAT_INVALID) && (!fits || mpfr_cmp_z(x, z) == 0), "to integer");
    mpz_clear(z);
}

// Parses a number at or beside the midpoint of two neighbours, written with few digits or with all.
static void check_parse(FloatFormat format, mpfr_t r) {
    MPFR_DECL_INIT(x, EXACT_PRECISION);
    MPFR_DECL_INIT(y, EXACT_PRECISION);
    Wide a = float_with_sign(format, random_float(format), false);
    set_float(x, format, a);
    set_float(y, format, (Wide){a.low ^ 1, a.high});
    mpfr_add(x, x, y, MPFR_RNDN);
    mpfr_div_2ui(x, x, 1, MPFR_RNDN);
    if (!mpfr_number_p(x))
        return;
    if (random_word() % 2)
        mpfr_nextabove(x);
    const char *styles[] = {"%.*Re", "%.*Rg", "%.*Ra"};
    int digits = (int)(random_word() % 50 ? random_word() % 60 : 12000);
    char *text;
    size_t length = (size_t)mpfr_asprintf(&text, styles[random_word() % COUNT_OF(styles)], digits, x);
    FloatStatus s = 0;
    expect(float_parse(format, text, length, &a, &s) == length, "parsed length");
    expect_float("parse", format, a, &s, r, mpfr_strtofr(r, text, NULL, 0, MPFR_RNDN));
    mpfr_free_str(text);
}

static void expect_integer(const char *what, Wide actual, mpz_t expected) {
    char text[WIDE_TEXT_SIZE];
    mpz_t value;
    mpz_init_set_str(value, wide_to_text(actual, true, text), 10);
    expect(mpz_congruent_2exp_p(value, expected, WIDE_BITS), what);
    mpz_clear(value);
}

static void check_integers(void) {
    Wide a = random_wide();
    Wide b = random_wide();
    bool is_signed = random_word() % 2;
    unsigned count = random_word() % 140;
    mpz_t x, y, r;
    mpz_inits(x, y, r, NULL);
    set_integer(x, a, is_signed);
    set_integer(y, b, is_signed);
    mpz_mul(r, x, y);
    expect_integer("product", wide_multiply(a, b), r);
    mpz_fdiv_q_2exp(r, x, count);
    expect_integer("shift", wide_shift_right(a, count, is_signed), r);
    expect(wide_less(a, b, is_signed) == (mpz_cmp(x, y) < 0), "less");
    if (!wide_is_zero(b)) {
        mpz_tdiv_qr(r, x, x, y);
        expect_integer("quotient", wide_divide(a, b, is_signed), r);
        expect_integer("remainder", wide_remainder(a, b, is_signed), x);
    }
    mpz_clears(x, y, r, NULL);
}

static int compute_elementary(Elementary function, mpfr_t r, mpfr_t x, mpfr_t y) {
    static int (*const unary[])(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t) = {mpfr_exp,   mpfr_exp2, mpfr_log,  mpfr_log2,
                                                                      mpfr_log10, mpfr_sin,  mpfr_cos,  mpfr_tan,
                                                                      mpfr_asin,  mpfr_acos, mpfr_atan, mpfr_cbrt};
    static int (*const binary[])(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t) = {mpfr_atan2, mpfr_hypot, mpfr_pow};
    return function < ELEMENTARY_ATAN2 ? unary[function](r, x, MPFR_RNDN)
                                       : binary[function - ELEMENTARY_ATAN2](r, x, y, MPFR_RNDN);
}

// Says whether the function was folded. Some arguments lie next to a multiple of a right angle.
static bool check_elementary(Elementary function, FloatFormat format, mpfr_t r) {
    MPFR_DECL_INIT(x, EXACT_PRECISION);
    MPFR_DECL_INIT(y, EXACT_PRECISION);
    Wide a = random_float(format);
    Wide b = random_float(format);
    if (random_word() % 8 == 0 && evaluate_elementary(ELEMENTARY_ACOS, format, (Wide){0, 0}, b, &a))
        a = float_multiply(format, a, float_from_integer(format, wide_from_unsigned(random_word() % 999), false, NULL),
                           NULL);
    set_float(x, format, a);
    set_float(y, format, b);
    Wide actual;
    if (!evaluate_elementary(function, format, a, b, &actual))
        return false;
    int ternary = compute_elementary(function, r, x, y);
    expect_float(elementary_names[function], format, actual, &(FloatStatus){ternary ? FLOAT_INEXACT : 0}, r, ternary);
    return true;
}

int main(void) {
    for (FloatFormat format = FLOAT_HALF; format <= FLOAT_QUAD; format++) {
        mpfr_t rounded;
        mpfr_init2(rounded, float_precision(format));
        int folded = 0;
        for (int i = 0; i < ROUNDS; i++) {
            check_arithmetic(format, rounded);
            check_conversions(format, rounded);
            check_parse(format, rounded);
            check_integers();
            folded += check_elementary(i % ELEMENTARY_COUNT, format, rounded);
        }
        expect(format == FLOAT_QUAD || folded > ROUNDS / 5, "the share of folded functions");
        mpfr_clear(rounded);
    }
    mpfr_free_cache();
    return failures != 0;
}
