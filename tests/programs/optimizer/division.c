// Division by each constant agrees with division by the same number unknown to the compiler.
#include <stdint.h>
#include <stdlib.h>

static uint64_t samples[600];

#define CHECK(type, divisor) \
    for (int i = 0; i < 600; i++) { \
        volatile type unknown = (type)(divisor); \
        type near = (type)(samples[i] - (uint64_t)((type)samples[i] % unknown) - (i & 1)); \
        if ((type)samples[i] / (type)(divisor) != (type)samples[i] / unknown || \
            (type)samples[i] % (type)(divisor) != (type)samples[i] % unknown || near / (type)(divisor) != near / unknown || \
            (type)(samples[i] & 0xffff) / (type)(divisor) != (type)(samples[i] & 0xffff) / unknown) \
            abort(); \
    }
#define NARROW(divisor) CHECK(int32_t, divisor) CHECK(uint32_t, divisor) CHECK(int32_t, -(int64_t)(divisor))
#define WIDE(divisor) CHECK(int64_t, divisor) CHECK(uint64_t, divisor) CHECK(int64_t, -(uint64_t)(divisor))
#define BOTH(divisor) NARROW(divisor) WIDE(divisor)

int main(void) {
    uint64_t state = 1;
    for (int i = 0; i < 600; i++) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        samples[i] = i < 192 ? ((uint64_t)1 << i / 3) + i % 3 - 1 : i < 256 ? -(uint64_t)(i - 192) : state >> i % 4 * 7;
    }
    BOTH(2) BOTH(3) BOTH(5) BOTH(6) BOTH(7) BOTH(10) BOTH(14) BOTH(19) BOTH(64) BOTH(641) BOTH(1000) BOTH(65537)
    BOTH(0x7fffffff) BOTH(0x80000000) BOTH(0x80000001) BOTH(0xfffffffe)
    WIDE(0x100000001) WIDE(0x7fffffffffffffff) WIDE(0x8000000000000000) WIDE(0xfffffffffffffff0) WIDE(1000000000000000003)
    return 0;
}
