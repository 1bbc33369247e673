// Code that is reached only through labels, and jumps out of the middle of expressions.
#include <assert.h>
#include <stdlib.h>

void never_defined(void);

static int into_dead_code(int way) {
    int total = 0;
    if (way)
        goto inside;
    return -1;
    int skipped = 5;
    while (0) {
        total += 100;
    inside:
        skipped = 2;
        total += skipped;
    }
    switch (way) {
        never_defined();
        if (0) {
        case 1:
            total += 10;
        } else {
        default:
            total += 20;
        }
    }
    return total;
}

static int out_of_expressions(int limit) {
    int total = 0;
    for (int i = 0;; i++)
        total += i + (i % 2 ? ({ continue; 0; }) : i < limit || ({ break; 0; }));
    return total > 100 ? (abort(), 0) : total;
}

// Jumps past an initializer, within one block and within a statement expression.
static int past_initializers(int skip) {
    if (skip)
        goto after;
    const int first = 3 * skip + 4;
after:
    return (skip ? 0 : first) + ({
               __label__ inner;
               if (skip)
                   goto inner;
               int second = skip + 5;
           inner:
               skip ? 1 : second;
           });
}

#ifdef __SIZEOF_INT128__
typedef unsigned __int128 Widest;
#else
typedef unsigned long long Widest;
#endif
#define HIGH_BIT ((Widest)1 << (8 * sizeof(Widest) - 28))

static int ranges(unsigned value, Widest wide) {
    switch (wide) {
    case HIGH_BIT ... 2 * HIGH_BIT:
        return 3;
    }
    switch (value) {
    case 0x7ffffffe ... 0x80000001:
        return 1;
    case 0xffffffff:
        return 2;
    }
    return 0;
}

int main(int argc, char **argv) {
    (void)argv;
    assert(into_dead_code(0) == -1 && into_dead_code(1) == 12 && into_dead_code(2) == 22);
    assert(out_of_expressions(5) == 9 && past_initializers(0) == 9 && past_initializers(argc) == 1);
    assert(ranges(0x7fffffff, 0) == 1 && ranges(0x80000001, 0) == 1 && ranges(0x80000002, 0) == 0);
    assert(ranges(-1, 0) == 2 && ranges(0, HIGH_BIT / 2 * 3) == 3);
    if (sizeof argc == 3 && argc)
        never_defined();
    assert(argc || !(0 && (never_defined(), 1)));
}
