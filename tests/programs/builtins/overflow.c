// The overflow builtins, for each mix of operand and result types, against arithmetic in limbs.
#include <assert.h>
#include <limits.h>

#include "../_limbs.h"

static volatile long long edges[] = {0, 1, -1, 2, -2, 127, 128, -128, 255, 65536, INT_MAX, INT_MIN, UINT_MAX,
                                     1LL << 32, LLONG_MAX, LLONG_MIN};
enum { EDGE_COUNT = sizeof edges / sizeof *edges };

#define ONE(name, R) \
    do { \
        R result; \
        Limbs exact = limbs_##name(LIMBS(a), LIMBS(b)); \
        R wrapped = (R)limbs_low(exact); \
        int overflows = !limbs_equal(LIMBS(wrapped), exact); \
        assert(__builtin_##name##_overflow(a, b, &result) == overflows && result == wrapped); \
        assert(__builtin_##name##_overflow_p(a, b, (R)0) == overflows); \
    } while (0)
#define INTO(R) ONE(add, R); ONE(sub, R); ONE(mul, R)
#define FROM(A, B) \
    for (int i = 0; i < EDGE_COUNT * EDGE_COUNT; i++) { \
        A a = (A)edges[i / EDGE_COUNT]; \
        B b = (B)edges[i % EDGE_COUNT]; \
        INTO(signed char); INTO(unsigned short); INTO(int); INTO(unsigned); INTO(long long); INTO(unsigned long long); \
    }

static void widest(void) {
#ifdef __SIZEOF_INT128__
    typedef __int128 Wide;
    typedef unsigned __int128 UnsignedWide;
    volatile UnsignedWide top = (UnsignedWide)1 << 127;
    Wide result;
    UnsignedWide unsigned_result;
    assert(!__builtin_mul_overflow(top, -1, &result) && result == (Wide)top);
    assert(__builtin_mul_overflow((Wide)top, -1, &result));
    assert(!__builtin_mul_overflow((Wide)top, -1, &unsigned_result) && unsigned_result == top);
    assert(__builtin_mul_overflow(top, 2, &unsigned_result) && unsigned_result == 0);
    assert(__builtin_add_overflow(top, top, &unsigned_result));
    assert(!__builtin_sub_overflow(0, top, &result) && __builtin_sub_overflow(-1, top, &result));
#endif
}

_Static_assert(__builtin_add_overflow_p(INT_MAX, 1, 0) && !__builtin_add_overflow_p(INT_MAX, 1, 0u), "");
_Static_assert(__builtin_sub_overflow_p(0u, 1u, 0u) && !__builtin_mul_overflow_p(-64, 2, (signed char)0), "");

int main(void) {
    FROM(int, int)
    FROM(unsigned, signed char)
    FROM(long long, long long)
    FROM(unsigned long long, int)
    FROM(unsigned long long, unsigned long long)
    widest();
    long product;
    unsigned sum;
    assert(__builtin_smull_overflow(LONG_MAX, 2, &product) && __builtin_uadd_overflow(-1, 3, &sum) && sum == 2);
    struct {
        int narrow : 3;
    } field = {0};
    assert(__builtin_add_overflow_p(edges[3], 2, field.narrow) && !__builtin_add_overflow_p(edges[1], 2, field.narrow));
}
