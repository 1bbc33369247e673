// Frames that are large, over-aligned or growing, with stack arguments, probes and protected branches.
// flags: -fstack-clash-protection -fstack-protector-strong -mbranch-protection=standard -fexceptions
// target: aarch64
#include <assert.h>
#include <execinfo.h>
#include <setjmp.h>
#include <stdint.h>
#include <string.h>

#define OPAQUE __attribute__((noinline))

static void *volatile caller_of_main;

// Also unwinds through all the frames above.
OPAQUE static long fill(void *memory, unsigned long size, unsigned long alignment) {
    void *frames[16];
    int found = 0;
    for (int i = backtrace(frames, 16); i-- > 0;)
        found |= frames[i] == caller_of_main;
    assert(found && (uintptr_t)memory % alignment == 0);
    memset(memory, 1, size);
    return 1;
}

OPAQUE long ninth(long a, long b, long c, long d, long e, long f, long g, long h, long on_stack) {
    char many_pages[300001];
    return fill(many_pages, sizeof many_pages, 1) + many_pages[300000] + a + b + c + d + e + f + g + h + on_stack;
}

OPAQUE static long few_pages(void) {
    volatile short last = 5;
    char bytes[10000];
    return fill(bytes, sizeof bytes, 1) + bytes[9999] + last;
}

OPAQUE static long growing(int size) {
    _Alignas(64) char local[300];
    long sum = fill(local, sizeof local, 64);
    for (int i = 1; i <= 3; i++) {
        _Alignas(256) char space[size * i];
        char *kept = __builtin_alloca(24);
        sum += fill(space, sizeof space, 256) + fill(kept, 24, 16);
        sum += ninth(0, 0, 0, 0, 0, 0, 0, 0, 3) + space[0] + space[sizeof space - 1] + kept[23];
    }
    return sum + local[299];
}

OPAQUE static double keeps_floats(double a, double b, int count) {
    char byte;
    if (count < 0)
        return a;
    while (count--)
        a = a * 2 + b * fill(&byte, 1, 1);
    return a;
}

static jmp_buf place;

OPAQUE static int dispatch(volatile int step) {
    static void *const labels[] = {&&first, &&second};
    if (setjmp(place))
        step++;
    goto *labels[step];
first:
    longjmp(place, 1);
second:
    return step;
}

int main(void) {
    volatile int three = 3;
    caller_of_main = __builtin_return_address(0);
    assert(few_pages() == 7 && ninth(1, 1, 1, 1, 1, 1, 1, 1, 10) == 20);
    assert(growing(10) == 32 && growing(20000) == 32);
    assert(keeps_floats(three, 1, three) == 31 && keeps_floats(2, three, -three) == 2);
    assert(dispatch(0) == 1);
}
