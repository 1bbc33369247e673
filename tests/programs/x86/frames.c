// Frames that are large, over-aligned or growing, with stack arguments and with probes.
// flags: -fstack-clash-protection -fstack-protector-strong -fcf-protection
// target: x86_64 i686
#include <stdint.h>
#include <string.h>

#include "_check.h"

typedef struct {
    _Alignas(64) char bytes[300];
} Aligned;

OPAQUE static long fill(void *memory, unsigned long size, unsigned long alignment) {
    CHECK((uintptr_t)memory % alignment == 0);
    memset(memory, 1, size);
    return 1;
}

OPAQUE static long takes_many(long a, long b, long c, long d, long e, long f, long g, Aligned copy, long h) {
    CHECK(HIDE((uintptr_t)&copy) % 64 == 0);
    return a + b + c + d + e + f + g + h + copy.bytes[299];
}

OPAQUE static long large(void) {
    char few_pages[10000];
    return fill(few_pages, sizeof few_pages, 1) + few_pages[9999];
}

OPAQUE static long huge(long a, long b, long c, long d, long e, long f, long on_stack) {
    char many_pages[300000];
    return fill(many_pages, sizeof many_pages, 1) + many_pages[0] + a + b + c + d + e + f + on_stack;
}

OPAQUE static long growing(int size) {
    Aligned local;
    long sum = fill(&local, sizeof local, 64);
    for (int i = 1; i <= 3; i++) {
        _Alignas(256) char space[size * i];
        char *kept = __builtin_alloca(24);
        sum += fill(space, sizeof space, 256) + fill(kept, 24, 16);
        sum += takes_many(0, 0, 0, 0, 0, 0, 2, local, 3) + space[0] + space[sizeof space - 1] + kept[23];
    }
    return sum;
}

int main(void) {
    CHECK(large() == 2 && huge(1, 1, 1, 1, 1, 1, 10) == 18);
    CHECK(growing(10) == 34 && growing(20000) == 34);
}
