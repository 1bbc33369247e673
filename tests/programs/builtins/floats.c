// Classification, signs and the inline functions of <math.h>, in every format.
// flags: -lm
#include <assert.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <string.h>

#define CHECK_FORMAT(T, suffix, least) \
    do { \
        volatile T zero = 0, one = 1, tiny = least / 4, infinity = __builtin_inf##suffix(), nan = __builtin_nan##suffix(""); \
        assert(fpclassify(zero) == FP_ZERO && fpclassify(-one) == FP_NORMAL && fpclassify(tiny) == FP_SUBNORMAL); \
        assert(fpclassify(-infinity) == FP_INFINITE && fpclassify(nan) == FP_NAN); \
        assert(isfinite(tiny) && !isfinite(infinity) && !isfinite(nan) && isnormal(one) && !isnormal(tiny)); \
        assert(isinf(-infinity) == -1 && isinf(infinity) == 1 && !isinf(nan) && isnan(nan) && !isnan(infinity)); \
        assert(signbit(-zero) && !signbit(zero) && signbit(-nan) && !signbit(__builtin_fabs##suffix(-nan))); \
        assert(__builtin_copysign##suffix(one, -zero) == -1 && __builtin_copysign##suffix(-one, tiny) == 1); \
        assert(isless(zero, one) && !isless(nan, one) && !isgreaterequal(nan, one) && islessequal(one, one)); \
        assert(islessgreater(one, zero) && !islessgreater(nan, zero) && isunordered(one, nan) && isgreater(one, 0)); \
        assert(__builtin_sqrt##suffix(9 * one) == 3); \
    } while (0)

static const double folded[] = {__builtin_sqrt(16), __builtin_floor(-2.5), __builtin_ceil(2.1),    __builtin_round(2.5),
                                __builtin_trunc(-2.9), __builtin_fmin(1, 2),  __builtin_ldexp(3, 4), __builtin_pow(2, -2),
                                __builtin_fabs(-1),    __builtin_copysign(2, -0.0)};
static const double expected[] = {4, -3, 3, 3, -2, 1, 48, 0.25, 1, -2};

// The inline expansions agree with the library, bit for bit.
#define CHECK_ROUNDING(T, function) \
    for (unsigned i = 0; i < 2 * sizeof edges / sizeof *edges; i++) { \
        T (*volatile library)(T) = function; \
        volatile T x = (T)(i % 2 ? -edges[i / 2] : edges[i / 2]); \
        assert(memcmp(&(T){function(x)}, &(T){library(x)}, sizeof(T)) == 0); \
    }

static void check_rounding(void) {
    static const double edges[] = {0, 0.25, 1, 1.5, 0x1p23 - 0.5, 0x1p23, 0x1p52 - 0.5, 0x1p52, 1e30, INFINITY, NAN};
    CHECK_ROUNDING(double, floor)
    CHECK_ROUNDING(double, ceil)
    CHECK_ROUNDING(double, trunc)
    CHECK_ROUNDING(float, floorf)
    CHECK_ROUNDING(float, ceilf)
    CHECK_ROUNDING(float, truncf)
}

int main(void) {
    static const double zeros[] = {__builtin_fmax(0.0, -0.0), __builtin_fmin(-0.0, 0.0)};
    assert(!__builtin_signbit(zeros[0]) && __builtin_signbit(zeros[1]));
    check_rounding();
    CHECK_FORMAT(float, f, FLT_MIN);
    CHECK_FORMAT(double, , DBL_MIN);
    CHECK_FORMAT(long double, l, LDBL_MIN);
#ifdef __FLT128_MIN__
    CHECK_FORMAT(_Float128, f128, __FLT128_MIN__);
#endif
    assert(memcmp(folded, expected, sizeof expected) == 0);

    volatile double negative = -4;
    errno = 0;
    assert(isnan(sqrt(negative)) && errno == EDOM);
    assert(pow(negative, 2) == 16 && __builtin_powi(negative, 3) == -64);

    static const float payloads[] = {__builtin_nanf("0x12"), __builtin_nansf("")};
    assert(memcmp(payloads, (unsigned[]){0x7fc00012, 0x7fa00000}, sizeof payloads) == 0);
}
