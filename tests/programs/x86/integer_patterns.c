// Each pattern that selection combines, against the same computation with every step hidden.
#include <limits.h>

#include "_check.h"

#define H HIDE
#define PRODUCT(k) CHECK(a * k == H(a) * H((__typeof__(a))k))
#define MASK(k) CHECK(!(a & k) == !H(H(a) & H(k)) && !(*p & k) == !(a & k) && (a & k) == (H(a) & H(k)))
#define CARRY(relation) \
    CHECK(b + (a relation) == b + H(a relation) && b - (a relation) == b - H(a relation) && \
          -(__typeof__(a))(a relation) == -(__typeof__(a))H(a relation))

#define TEST(type, name) \
    OPAQUE static void test_##name(type a, type b, type *p) { \
        enum { BITS = 8 * sizeof(type) }; \
        int n = b % BITS; \
        type bit = H((type)1 << n), wrapped; \
        *p = a; \
        PRODUCT(3), PRODUCT(7), PRODUCT(10), PRODUCT(11), PRODUCT(17), PRODUCT(25), PRODUCT(37), PRODUCT(100); \
        MASK(1u), MASK(0x80u), MASK(0xffu), MASK(0x4000u), MASK(0x80000000u), MASK(1UL << 40), MASK(3UL << 40); \
        CARRY(< b), CARRY(<= b), CARRY(> b), CARRY(>= b), CARRY(== 0), CARRY(!= 0), CARRY(> 127), CARRY(<= INT_MAX); \
        CHECK((a | (type)1 << n) == (a | bit) && (a & ~((type)1 << n)) == (a & ~bit)); \
        CHECK((a ^ (type)1 << n) == (a ^ bit) && (a >> n & 1 ? 5 : 6) == (a & bit ? 5 : 6)); \
        CHECK(a + 4 * b + 9 == H(a + H(4 * b)) + 9 && a << (b & (BITS - 1)) == H(a) << H(n)); \
        CHECK(__builtin_add_overflow(a, b, &wrapped) == (H(a + b) < a) && wrapped == a + b); \
        CHECK(__builtin_mul_overflow(a, b, &wrapped) == (a && H(a * b) / a != b) && wrapped == a * b); \
        CHECK(!b || a / b * b + a % b == a); \
        CHECK(!a || H(a) >> (63 - __builtin_clzll(a)) == 1); \
        *p += b, *p ^= 5, *p = -*p, *p >>= 3; \
        CHECK(*p == -(H(a + b) ^ 5) >> 3); \
    }

TEST(unsigned, int)
TEST(unsigned long, long)

int main(void) {
    static const unsigned long values[] = {0, 1, 2, 127, 128, 0x4001, INT_MAX, 1UL << 31, UINT_MAX, 1UL << 40, LONG_MAX, -1UL};
    enum { COUNT = sizeof values / sizeof *values };
    for (int i = 0; i < COUNT * COUNT; i++) {
        unsigned narrow;
        unsigned long wide;
        test_int(values[i / COUNT], values[i % COUNT], &narrow);
        test_long(values[i / COUNT], values[i % COUNT], &wide);
    }
}
