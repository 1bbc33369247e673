// Each kind of cluster (table, masks, ranges, single values) sends every value where a chain of tests would.
#include <limits.h>
#include <stdlib.h>

static volatile int chosen;

#define CASES(X) \
    X(LONG_MIN, LONG_MIN, 1) X(-900, -800, 2) X(-3, -3, 3) X(-2, -2, 4) X(-1, -1, 5) X(1, 1, 6) X(2, 4, 7) X(6, 6, 8) \
    X(300, 300, 9) X(302, 302, 9) X(305, 307, 9) X(340, 340, 9) X(5000, 5000, 10) X(1L << 40, 1L << 40, 11) \
    X(LONG_MAX - 1, LONG_MAX, 12)

__attribute__((noinline)) static void by_switch(long x) {
    switch (x) {
#define AS_CASE(low, high, number) case low ... high: goto to_##number;
        CASES(AS_CASE)
    }
    chosen = 0;
    return;
#define TARGET(number) to_##number: chosen = number; return;
    TARGET(1) TARGET(2) TARGET(3) TARGET(4) TARGET(5) TARGET(6) TARGET(7) TARGET(8) TARGET(9) TARGET(10) TARGET(11) TARGET(12)
}

static const struct { long low, high; int number; } table[] = {
#define AS_ROW(low, high, number) {low, high, number},
    CASES(AS_ROW)
};

static void check(long x) {
    int wanted = 0;
    for (unsigned i = 0; i < sizeof table / sizeof *table; i++)
        if (x >= table[i].low && x <= table[i].high)
            wanted = table[i].number;
    by_switch(x);
    if (chosen != wanted)
        abort();
}

// The cases cover the value's whole range, and one of them shares the default's code.
__attribute__((noinline)) static void covered(unsigned x) {
    switch (x & 7) {
    case 0: chosen = 10; break;
    case 1: chosen += 11; break;
    case 2: chosen -= 12; break;
    case 4: chosen ^= 14; break;
    case 5: chosen |= 15; break;
    case 6: chosen = 16; break;
    case 3: case 7: default: chosen = -1;
    }
}

int main(void) {
    for (long x = -1000; x < 5100; x++)
        check(x);
    for (unsigned long i = 0; i < 4; i++) {
        check((long)(LONG_MAX - 2 + i));
        check((long)((1UL << 40) - 1 + i));
    }
    static const int wanted[] = {10, 11, -12, -1, 14, 15, 16, -1};
    for (unsigned i = 0; i < 16; i++) {
        chosen = 0;
        covered(i);
        if (chosen != wanted[i & 7])
            abort();
    }
    return 0;
}
