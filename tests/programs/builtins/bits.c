// The builtins on bits give the same answers folded and at run time.
#include <assert.h>

#define BOTH(function, type, argument, expected) \
    do { \
        _Static_assert(__builtin_##function(argument) == (expected), #function); \
        volatile type hidden = (argument); \
        assert(__builtin_##function(hidden) == (expected)); \
    } while (0)

int main(void) {
    BOTH(clz, unsigned, 1, 31);
    BOTH(clzll, unsigned long long, 1ull << 40, 23);
    BOTH(ctz, unsigned, 0x80000000, 31);
    BOTH(ctzll, unsigned long long, 3ull << 35, 35);
    BOTH(clrsb, int, 0, 31);
    BOTH(clrsb, int, -1, 31);
    BOTH(clrsb, int, -5, 28);
    BOTH(clrsbll, long long, 1ll << 62, 0);
    BOTH(ffs, int, 0, 0);
    BOTH(ffs, int, -8, 4);
    BOTH(ffsll, long long, 1ll << 50, 51);
    BOTH(popcount, unsigned, -1, 32);
    BOTH(popcountll, unsigned long long, 0x8000000100000007, 5);
    BOTH(parity, unsigned, 7, 1);
    BOTH(parityll, unsigned long long, 0x100000001, 0);
    BOTH(bswap16, unsigned short, 0x12f4, 0xf412);
    BOTH(bswap32, unsigned, 0x010203f4, 0xf4030201);
    BOTH(bswap64, unsigned long long, 0x0102030405060708, 0x0807060504030201);
#ifdef __SIZEOF_INT128__
    BOTH(bswap128, unsigned __int128, 0x0102, (unsigned __int128)0x0201 << 112);
#endif
    BOTH(abs, int, -7, 7);
    BOTH(llabs, long long, -(1ll << 40), 1ll << 40);
}
