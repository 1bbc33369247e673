// A compound assignment computes in the common type, whatever the object's own, atomic or not.
#include <assert.h>

#define CHECK(qualifier) \
    do { \
        qualifier unsigned char small = 200; \
        assert((small += 100) == 44 && (small -= 300L) == 0 && small-- == 0 && (small /= -1) == 1); \
        qualifier signed char negative = -128; \
        assert(--negative == 127 && (negative *= 3) == 125 && (negative <<= 1) == -6 && (negative >>= 1u) == -3); \
        qualifier _Bool truth = 0; \
        assert(--truth == 1 && (truth += 255) == 1 && (truth &= 2) == 0 && (truth += 0.5) == 1); \
        qualifier short whole = 1; \
        assert((whole -= 1.5) == 0 && (whole |= 0x18000) == -32768); \
        qualifier float real = 1; \
        assert(real++ == 1 && (real *= 2.5) == 5); \
    } while (0)

int main(void) {
    CHECK();
    CHECK(volatile);
    CHECK(static);
    CHECK(_Atomic);
}
