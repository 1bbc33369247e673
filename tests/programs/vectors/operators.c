// Each operator on vectors of each element type and of several sizes gives what it gives lane by lane.
#include <stdint.h>
#include <stdlib.h>

static uint64_t state = 1;

static int64_t next(void) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)state >> (state >> 20 & 63);
}

#define LANES (int)(sizeof a / sizeof a[0])
#define EXPECT(vector, lane) \
    do { \
        __typeof__(vector) result = vector; \
        for (volatile int i = 0; i < LANES; i++) \
            if (result[i] != (__typeof__(result[0]))(lane)) \
                exit(__LINE__); \
    } while (0)
#define EXPECT_BINARY(op) EXPECT(a op b, a[i] op b[i])
#define EXPECT_WRAPPING(op) EXPECT(a op b, (uint64_t)a[i] op(uint64_t) b[i])
#define EXPECT_MASK(op) EXPECT(a op b, -(a[i] op b[i]))
#define EXPECT_QUOTIENTS(divisor) \
    EXPECT(a / divisor, a[i] / divisor); \
    EXPECT(a % divisor, a[i] % divisor)
#define EXPECT_CONVERSION(source, to) \
    EXPECT(__builtin_convertvector(source, to __attribute__((vector_size(LANES * sizeof(to))))), (to)source[i])

#define COMMON(source) \
    EXPECT_MASK(==); \
    EXPECT_MASK(!=); \
    EXPECT_MASK(<); \
    EXPECT_MASK(>=); \
    EXPECT_CONVERSION(source, int8_t); \
    EXPECT_CONVERSION(source, uint16_t); \
    EXPECT_CONVERSION(source, int32_t); \
    EXPECT_CONVERSION(source, uint64_t); \
    EXPECT_CONVERSION(source, float); \
    EXPECT_CONVERSION(source, double)

#define INTEGERS(type, size) \
    static void check_##type##_##size(void) { \
        typedef type Vector __attribute__((vector_size(size))); \
        Vector a, b; \
        for (int i = 0; i < LANES; i++) { \
            a[i] = (type)next(); \
            b[i] = next() & 3 ? (type)next() : a[i]; \
        } \
        EXPECT_WRAPPING(+); \
        EXPECT_WRAPPING(-); \
        EXPECT_WRAPPING(*); \
        EXPECT_BINARY(&); \
        EXPECT(~a | b, ~a[i] | b[i]); \
        EXPECT(-a ^ b, -(uint64_t)a[i] ^ b[i]); \
        EXPECT(a << 3, (uint64_t)a[i] << 3); \
        EXPECT(a >> 5, a[i] >> 5); \
        EXPECT_QUOTIENTS(7); \
        EXPECT_QUOTIENTS(14); \
        EXPECT_QUOTIENTS(16); \
        EXPECT_QUOTIENTS((type)-3); \
        EXPECT(__builtin_shuffle(a, b), a[b[i] & (LANES - 1)]); \
        COMMON(a); \
        b &= (type)(8 * sizeof(type) - 1); \
        EXPECT_BINARY(>>); \
        EXPECT(a << b, (uint64_t)a[i] << b[i]); \
        EXPECT(a >> (int)b[0], a[i] >> b[0]); \
        b += 1; \
        EXPECT_BINARY(/); \
        EXPECT_BINARY(%); \
    }

#define FLOATS(type, size) \
    static void check_##type##_##size(void) { \
        typedef type Vector __attribute__((vector_size(size))); \
        Vector a, b, small; \
        for (int i = 0; i < LANES; i++) { \
            a[i] = (type)(next() % 1000) / 8; \
            b[i] = next() & 3 ? (type)(next() | 1) : a[i] ? a[i] : 1; \
            small[i] = (type)(next() & 255) / 2; \
        } \
        EXPECT_BINARY(+); \
        EXPECT_BINARY(-); \
        EXPECT_BINARY(*); \
        EXPECT_BINARY(/); \
        EXPECT(-a, -a[i]); \
        b[0] = __builtin_nan(""); \
        COMMON(small); \
    }

// clang-format off
#define EACH(I, F) \
    I(int8_t, 2) I(uint8_t, 8) I(int8_t, 16) I(uint8_t, 16) I(uint8_t, 32) \
    I(int16_t, 4) I(int16_t, 16) I(uint16_t, 16) I(int16_t, 32) \
    I(int32_t, 4) I(uint32_t, 8) I(int32_t, 16) I(uint32_t, 16) I(int32_t, 32) \
    I(int64_t, 16) I(uint64_t, 16) I(uint64_t, 32) I(int64_t, 256) \
    F(float, 8) F(float, 16) F(float, 32) F(double, 8) F(double, 16) F(double, 64)
// clang-format on
#define CALL(type, size) check_##type##_##size();

EACH(INTEGERS, FLOATS)

int main(void) {
    for (int round = 0; round < 50; round++) {
        EACH(CALL, CALL)
    }
}
