// A step is moved down its block, and later uses of the old value are rewritten in terms of the new.
// flags: -fverify
#include <assert.h>

static volatile int effects;

// What is stepped is also the branch's condition.
__attribute__((noinline)) static int step_of_condition(const int *flag, int other) {
    int result = 7;
    if (other) {
        int is_zero = *flag == 0;
        result = is_zero + 2;
        if (is_zero)
            effects++;
    }
    effects++;
    return result;
}

__attribute__((noinline)) static int old_pointer_after_loop(const unsigned char *p, unsigned n) {
    const unsigned char *last;
    int sum = 0;
    do {
        last = p;
        p += 3;
        sum += p[-1];
    } while (n-- != 0);
    return sum * 100 + last[1];
}

__attribute__((noinline)) static int wrapping_counter(unsigned char n) {
    int rounds = 0;
    while (n++ != 255)
        rounds += effects >= 0;
    return rounds * 1000 + n;
}

int main(void) {
    static const unsigned char bytes[] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    assert(step_of_condition(&(int){0}, 1) == 3);
    assert(step_of_condition(&(int){5}, 1) == 2);
    assert(step_of_condition(&(int){5}, 0) == 7);
    assert(old_pointer_after_loop(bytes, 2) == 1507);
    assert(wrapping_counter(250) == 5000);
}
