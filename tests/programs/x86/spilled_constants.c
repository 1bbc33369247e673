// A constant that goes straight to a spill slot keeps all of its bits.
// target: x86_64
#include <stdint.h>

#include "_check.h"

#define CLOBBER_ALL() \
    __asm__ volatile("" : : : "rax", "rbx", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15")

OPAQUE static int64_t sum(int rounds) {
    int64_t wide = INT64_MAX, unsigned_half = UINT32_MAX, negative = -5, small = 7;
    while (rounds--) {
        CLOBBER_ALL();
        wide >>= 1, unsigned_half >>= 1, negative >>= 1, small >>= 1;
    }
    return wide - unsigned_half + negative - small;
}

int main(void) {
    CHECK(sum(HIDE(1)) == INT64_MAX / 2 - UINT32_MAX / 2 - 6);
}
