// An unsigned conversion is built with a test of the top bit, whose answer may be known though the value is not.
#include <stdlib.h>

#define KEPT __attribute__((noinline)) static
#define CONVERSIONS(name, Real)                                                                            \
    KEPT Real name##_large(double x) { return x != 0 ? 1ULL << 63 : 3ULL << 62; }                          \
    KEPT Real name##_small(double x) { return x != 0 ? 4ULL : 1ULL << 62; }                                \
    KEPT Real name##_marked(unsigned long long x) { return x | 1ULL << 63; }                               \
    KEPT void name##_fill(Real *to, int count, double x) {                                                 \
        Real value = x != 0 ? 1ULL << 63 : 3ULL << 62;                                                     \
        for (int i = 0; i < count; i++)                                                                    \
            to[i] = value;                                                                                 \
    }                                                                                                      \
    static void name(void) {                                                                               \
        Real filled[5];                                                                                    \
        name##_fill(filled, five, zero);                                                                   \
        if (name##_large(five) != 0x1p63 || name##_large(zero) != 0x3p62 || name##_small(five) != 4 ||     \
            name##_small(zero) != 0x1p62 || name##_marked(zero) != 0x1p63 || filled[4] != 0x3p62)          \
            abort();                                                                                       \
    }

static volatile int zero, five = 5;

CONVERSIONS(floats, float)
CONVERSIONS(doubles, double)
CONVERSIONS(long_doubles, long double)

int main(void) {
    floats();
    doubles();
    long_doubles();
}
