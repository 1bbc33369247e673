// __int128 as pairs, against arithmetic on the halves.
// target: x86_64 aarch64
#include "_check.h"

typedef unsigned __int128 U;
typedef __int128 S;
#define PAIR(high, low) ((U)(unsigned long)(high) << 64 | (unsigned long)(low))

OPAQUE static U after_five(long a, long b, long c, long d, long e, U spilled, long last) {
    return spilled + a + b + c + d + e + last;
}

OPAQUE static U power(U base, int exponent) {
    U result = 1;
    while (exponent--)
        result *= base;
    return result;
}

int main(void) {
    U ones = HIDE(PAIR(0, -1));
    CHECK(ones + 1 == PAIR(1, 0) && ones + ones == PAIR(1, -2) && PAIR(1, 0) - ones == 1);
    CHECK(-ones == PAIR(-1, 1) && ones * ones == PAIR(-2, 1));
    CHECK((S)HIDE(-3L) * HIDE(1L << 62) == -(S)PAIR(0, 3UL << 62));
    U pattern = HIDE(PAIR(0x8000000000000001, 0x8000000000000001));
    U left = pattern, right = pattern;
    S arithmetic = (S)pattern;
    for (int count = 0; count < 128; count++, left += left, right /= 2, arithmetic = (arithmetic - (arithmetic & 1)) / 2)
        CHECK(pattern << count == left && pattern >> count == right && (S)pattern >> count == arithmetic);
    CHECK(pattern > ones && (S)pattern < (S)ones && ones >= ones && !(ones < ones) && PAIR(1, 0) > ones);
    CHECK(power(10, 30) / power(10, 28) == 100 && (power(10, 30) + 7) % power(10, 20) == 7);
    CHECK(after_five(1, 2, 3, 4, 5, ones, 6) == PAIR(1, 20));
    CHECK((double)HIDE(PAIR(1, 0)) == 0x1p64 && (U)HIDE(0x1p100) == PAIR(1UL << 36, 0) && (S)HIDE(-2.5f) == -2);
}
