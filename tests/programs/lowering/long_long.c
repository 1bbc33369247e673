// 64-bit integers, which a 32-bit target holds in pairs: each operation on edge values, against arithmetic in limbs.
#include <assert.h>

#include "../_limbs.h"

typedef unsigned long long U;
typedef long long S;

static volatile U edges[] = {0, 1, 7, 0x7fffffff, 0x80000000, 0xffffffff, 0x100000000, 0x100000001, 0x1ffffffff,
                             0x123456789abcdef0, 0x7fffffffffffffff, 0x8000000000000000, 0x8000000000000001,
                             0xfedcba9876543210, 0xffffffff00000000, 0xffffffff80000000, -2, -1};
enum { EDGE_COUNT = sizeof edges / sizeof *edges };

static int is_below(Limbs a, Limbs b) {
    return limbs_sub(a, b).at[LIMB_COUNT - 1] >> 15;
}

static unsigned bit(const U *x, int place) {
    return place >= 0 && place < 64 && ((const unsigned char *)x)[place / 8] >> place % 8 & 1;
}

#define COMPARE(T, x, y) \
    do { \
        T p = x, q = y; \
        int less = is_below(LIMBS(p), LIMBS(q)), more = is_below(LIMBS(q), LIMBS(p)); \
        assert(((T)(x) < (T)(y)) == less && ((T)(x) > (T)(y)) == more && ((T)(x) == (T)(y)) == !(less | more)); \
        assert(((T)(x) >= (T)(y)) == !less && ((T)(x) <= (T)(y)) == !more && ((T)(x) < (T)(y) ? p : q) == (less ? p : q)); \
    } while (0)

#define WITH(x, y) \
    do { \
        U a = x, b = y; \
        assert((U)(x) + (y) == limbs_low(limbs_add(LIMBS(a), LIMBS(b)))); \
        assert((U)(x) - (y) == limbs_low(limbs_sub(LIMBS(a), LIMBS(b)))); \
        assert((U)(x) * (y) == limbs_low(limbs_mul(LIMBS(a), LIMBS(b)))); \
        COMPARE(U, x, y); \
        COMPARE(S, x, y); \
    } while (0)

#define DIVIDE(T, x, divisor) \
    do { \
        volatile T hidden = divisor; \
        assert((T)x / (T)(divisor) == (T)x / hidden && (T)x % (T)(divisor) == (T)x % hidden); \
    } while (0)

#define SHIFT(x, count) \
    do { \
        U left = x << (count), right = x >> (count), signed_right = (S)x >> (count); \
        U rotated = x << (count) | x >> (-(count) & 63); \
        for (int i = 0; i < 64; i++) \
            assert(bit(&left, i) == bit(&x, i - (count)) && bit(&right, i) == bit(&x, i + (count)) && \
                   bit(&signed_right, i) == bit(&x, i + (count) > 63 ? 63 : i + (count)) && \
                   bit(&rotated, i) == bit(&x, (i - (count)) & 63)); \
    } while (0)

static void check_constants(U x) {
    WITH(x, 1);
    WITH(x, 0xffffffff);
    WITH(x, 0x100000000);
    WITH(x, 0x7fffffff00000005);
    WITH(x, -1);
    WITH(0, x);
    WITH(0x500000000, x);
    DIVIDE(U, x, 7);
    DIVIDE(U, x, 1000000000);
    DIVIDE(U, x, 0x123456789);
    DIVIDE(S, x, 10);
    DIVIDE(S, x, -7);
    DIVIDE(S, x, 1LL << 33);
    SHIFT(x, 1);
    SHIFT(x, 31);
    SHIFT(x, 32);
    SHIFT(x, 45);
}

static void check_bits(U x) {
    int ones = 0, lowest = 64, highest = -1;
    for (int count = 0; count < 64; count++) {
        SHIFT(x, count);
        ones += bit(&x, count);
        lowest = bit(&x, count) && lowest == 64 ? count : lowest;
        highest = bit(&x, count) ? count : highest;
    }
    assert(__builtin_popcountll(x) == ones && __builtin_ffsll(x) == (lowest + 1) % 65);
    assert(!x || (__builtin_ctzll(x) == lowest && __builtin_clzll(x) == 63 - highest));
    assert(__builtin_bswap64(x) >> 56 == (x & 0xff) && __builtin_bswap64(__builtin_bswap64(x)) == x);
}

static int classify(S x) {
    switch (x) {
    case 0 ... 2: return 1;
    case 3: return 2;
    case 5: return 3;
    case 6: return 4;
    case 7: return 5;
    case 0x100000001: return 6;
    case -2: return 7;
    default: return 0;
    }
}

static void check_conversions(U x) {
    double high = (unsigned)(x >> 32) * 0x1p32, signed_high = (int)(x >> 32) * 0x1p32, low = (unsigned)x;
    assert((double)x == high + low && (double)(S)x == signed_high + low);
    assert((U)high == x >> 32 << 32 && (S)signed_high == (S)(x >> 32 << 32) && (unsigned)low == (unsigned)x);
    assert((U)(float)(x >> 41 << 41) == x >> 41 << 41 && (float)(unsigned)x == (float)low);
    union { double number; U bits; } pun = {low};
    pun.bits ^= 1ULL << 63;
    assert(pun.number == -low);
}

int main(void) {
    for (int i = 0; i < EDGE_COUNT; i++) {
        U x = edges[i];
        check_constants(x);
        check_bits(x);
        check_conversions(x);
        assert(classify(x) == (i < 2 ? 1 : i == 2 ? 5 : i == 7 ? 6 : i == 16 ? 7 : 0));
        for (int j = 0; j < EDGE_COUNT; j++) {
            U y = edges[j];
            WITH(x, y);
            WITH((int)x, (int)y);
            WITH((unsigned)x, (unsigned)y);
            WITH(x, (unsigned)y);
            assert(!y || (x / y * y + x % y == x && x % y < y));
        }
    }
}
