// Arithmetic on _BitInt wraps at its own width, and ignores the padding bits in memory.
// flags: -std=gnu2x
#include <assert.h>
#include <string.h>

int main(void) {
    volatile unsigned _BitInt(5) small = 30;
    assert((unsigned _BitInt(5))(small + small) == 28 && ++small == 31 && ++small == 0 && -(small + 1uwb) == 31);
    enum { WIDTH = __BITINT_MAXWIDTH__ / 2 + 6 };
    volatile _BitInt(WIDTH) large = -1;
    assert((unsigned _BitInt(WIDTH))large >> (WIDTH - 1) == 1 && large * large == 1 && (double)large == -1);
    volatile int source = 200;
    assert((_BitInt(7))source == -56 && (unsigned _BitInt(7))source == 72);
    _BitInt(12) padded;
    memcpy(&padded, &(unsigned short){0x5fff}, sizeof padded);
    assert(padded == -1);
    assert(__builtin_add_overflow(2047, source, &padded) && padded == -1849);
}
