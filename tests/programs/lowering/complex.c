// Complex arithmetic, with infinities and with real operands.
// flags: -lm
#include <assert.h>
#include <complex.h>
#include <math.h>

#define CHECK_TYPE(T) \
    do { \
        volatile T a = 3 + 4i, b = 1 - 2i; \
        assert(a + b == 4 + 2i && a - b == 2 + 6i && a * b == 11 - 2i && a * 5 / 5i == 4 - 3i); \
        assert(-a == -3 - 4i && ~a == 3 - 4i && a != b && a && !(a - a) && 2 - a == -1 - 4i && a * 2 == 6 + 8i); \
        T c = a; \
        assert(c++ == a && c == 4 + 4i && (c *= c) == 32i && (_Bool)c && (int)c == 0); \
        __real__ c = 7; \
        assert(__imag__ c == 32 && (c /= 1) == 7 + 32i); \
    } while (0)

static __attribute__((noinline)) long double complex twist(float complex a, double complex b, long double complex c) {
    return a + b * I + c;
}

int main(void) {
    CHECK_TYPE(_Complex int);
    CHECK_TYPE(float complex);
    CHECK_TYPE(double complex);
    CHECK_TYPE(long double complex);
    assert(twist(1 + I, 2, 3 * I) == 1 + 6 * I && conj(1 + I) == 1 - I && cimagf(2 * I) == 2);

    volatile double complex infinite = CMPLX(INFINITY, INFINITY), one = 1;
    assert(isinf(creal(infinite * one)) && one / infinite == 0);
    volatile double two = 2;
    assert(cimag(CMPLX(INFINITY, 1) * two) == 2);
}
