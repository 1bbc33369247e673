// Comparisons, choices and conversions in each floating-point format.
#include "_check.h"

#define TEST(type, name) \
    OPAQUE static int relations_##name(type a, type b) { \
        return (a < b) | (a <= b) << 1 | (a == b) << 2 | (a != b) << 3 | (a >= b) << 4 | (a > b) << 5; \
    } \
    OPAQUE static type choices_##name(type a, type b, int flag) { \
        return (a < b ? a : b) + 2 * (a > b ? a : b) + (a == b ? 16 : 0) + (flag ? a : -b); \
    } \
    static void test_##name(void) { \
        type zero = HIDE((type)0), nan = zero / zero, older = 0, newer = 1; \
        CHECK(relations_##name(1, 2) == 013 && relations_##name(2, 2) == 026 && relations_##name(3, 2) == 070); \
        CHECK(relations_##name(nan, 2) == 010 && relations_##name(2, nan) == 010); \
        CHECK(choices_##name(1, 2, 1) == 6 && choices_##name(3, 2, 0) == 6 && choices_##name(2, 2, 0) == 20); \
        for (int i = HIDE(10); i > 0; i--) { \
            type sum = older + newer; \
            older = newer; \
            newer = sum; \
        } \
        CHECK(older == 55 && (int)(newer / -2) == -44 && (unsigned)older == 55 && (type)HIDE(77u) == 77); \
    }

TEST(float, single)
TEST(double, double)
TEST(long double, extended)
#ifdef __FLT128_MIN__
TEST(_Float16, half)
TEST(_Float128, quad)
#endif

int main(void) {
    test_single();
    test_double();
    test_extended();
#ifdef __FLT128_MIN__
    test_half();
    test_quad();
#endif
    unsigned long long large = HIDE(0x8000008000000001);
    CHECK((float)large == 0x1.000002p63f && (double)large == 0x1.000001p63);
    CHECK((long double)large - 0x1.000001p63 == (__LDBL_MANT_DIG__ >= 64));
    CHECK((unsigned long long)HIDE(0x1.8p63) == 3ULL << 62 && (unsigned long long)(long double)large == large - (__LDBL_MANT_DIG__ < 64));
    CHECK((unsigned)HIDE(4e9f) == 4000000000u && (double)HIDE(4000000000u) == 4e9);
}
