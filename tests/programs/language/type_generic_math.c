// flags: -lm
#include <assert.h>
#include <tgmath.h>

#define HAS_TYPE(value, type) _Static_assert(_Generic(value, type: 1, default: 0), #value)

HAS_TYPE(sqrt(1), double);
HAS_TYPE(sqrt(1.f), float);
HAS_TYPE(pow(1.f, 2), double);
HAS_TYPE(pow(1.f, 2.L * I), long double complex);
HAS_TYPE(fabs(I), float);
HAS_TYPE(creal(1), double);
HAS_TYPE(ldexp(1.f, 2), float);
HAS_TYPE(lround(1.L), long);

int main(void) {
    volatile float nine = 9;
    assert(sqrt(nine) == 3 && fabs(CMPLX(3, 4)) == 5);
}
