// Counters at the ends of their types, and bounds that only another exit keeps the loop from reaching.
#include <assert.h>
#include <limits.h>
#include <stdint.h>

#define APART __attribute__((noinline))

APART unsigned long sum_across_wrap(unsigned first, unsigned end) {
    unsigned long sum = 0;
    for (unsigned i = first; i != end; i++)
        sum += i;
    return sum;
}

APART int sum_around(const int *table, unsigned char first, unsigned char end) {
    int sum = 0;
    for (unsigned char i = first; i != end; i++)
        sum += table[i];
    return sum;
}

APART unsigned trips(int first, int last) {
    unsigned count = 0;
    for (int i = first; i <= last; i++)
        count++;
    return count;
}

APART unsigned trips_at_least_once(unsigned char i, unsigned char end) {
    unsigned count = 0;
    do
        count++;
    while (++i != end);
    return count;
}

// The end of so long an array would wrap round to its second element.
APART const long *find_zero(const long *p, uint64_t limit) {
    for (uint64_t i = 0; i < limit; i++, p++)
        if (*p == 0)
            break;
    return p;
}

// Each loop is deleted, and starts from the final value of the one before.
APART int count_on(int first, int second) {
    int i = 0;
    do
        i++;
    while (i < first);
    int j = i;
    do
        j += 2;
    while (j < second);
    return j;
}

// The counter ends further from its start than an `int` can say.
APART int long_strides(int first) {
    int count = 0, end = first + 0x60000000;
    for (int i = first; i < end; i += 0x58000000)
        count++;
    return count;
}

int main(void) {
    volatile int far_below = -0x58000000;
    assert(long_strides(far_below) == 2);
    assert(count_on(5, 10) == 11);

    assert(sum_across_wrap(UINT_MAX - 1, 3) == 2ul * UINT_MAX + 2);

    static int table[512] = {[0] = 1, [1] = 2, [254] = 4, [255] = 8, [256] = 100};
    assert(sum_around(table, 254, 2) == 15);

    assert(trips(INT_MIN, INT_MIN) == 1);
    assert(trips(INT_MAX - 3, INT_MAX - 1) == 3);
    assert(trips(5, 4) == 0);
    assert(trips_at_least_once(7, 7) == 256);

    long numbers[] = {1, 2, 3, 0};
    assert(find_zero(numbers, (UINT64_C(1) << 61) + 1) == numbers + 3);
}
