// Lanes keep their values as vectors are built, shuffled, cast, merged and carried round loops.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef int32_t Int2 __attribute__((vector_size(8)));
typedef int32_t Int4 __attribute__((vector_size(16)));
typedef int32_t Int8 __attribute__((vector_size(32)));
typedef int32_t Int16 __attribute__((vector_size(64)));
typedef uint8_t Byte16 __attribute__((vector_size(16)));
typedef float Float4 __attribute__((vector_size(16)));

static volatile int zero;

#define EXPECT(type, vector, ...) \
    do { \
        type actual = vector; \
        static const type expected = {__VA_ARGS__}; \
        if (memcmp(&actual, &expected, sizeof actual) != 0) \
            exit(__LINE__); \
    } while (0)

// Runs once with values that the optimizer knows and once with those that it does not.
static inline __attribute__((always_inline)) void check(int z) {
    Int4 a = {z, z + 1, z + 2, z + 3};
    Int4 b = a + 10;
    EXPECT(Int4, __builtin_shuffle(a, b, (Int4){7, 0, 13, 2}), 13, 0, 11, 2);
    EXPECT(Int4, __builtin_shuffle(a, b, a * 3), 0, 3, 12, 1);
    EXPECT(Int2, __builtin_shufflevector(a, b, 5, 3), 11, 3);
    Int8 both = __builtin_shufflevector(a, b, 0, 4, 1, 5, 2, 6, 3, 7);
    EXPECT(Int8, both, 0, 10, 1, 11, 2, 12, 3, 13);
    EXPECT(Int8, __builtin_shuffle(both, -both, (Int8){1, 7, 9, 15, 4, 4, 12, 2}), 10, 13, -10, -13, 2, 2, -2, 1);
    Int16 wide = __builtin_shufflevector(both, both, 7, 6, 5, 4, 3, 2, 1, 0, 0, 1, 2, 3, 4, 5, 6, 7);
    for (int i = 0; i < 3 + zero; i++) {
        wide = i & 1 ? wide + 1 : wide * 2;
        wide[13] = i;
    }
    EXPECT(Int16, wide, 54, 14, 50, 10, 46, 6, 42, 2, 2, 42, 6, 46, 10, 2, 14, 54);

    union {
        Byte16 bytes;
        struct __attribute__((packed)) {
            char first;
            uint32_t unaligned;
            char rest[3];
            double half;
        };
    } view = {(Byte16)a};
    view.unaligned += 0x01020304;
    view.half = -0.0;
    EXPECT(Byte16, view.bytes, 0, 4, 3, 2, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x80);
    EXPECT(Float4, (Float4)((a << 23) + (127 << 23)), 1, 2, 4, 8);
    EXPECT(Int2, (Int2)((uint64_t)(Int2){z + 1, z + 2} << 1), 2, 4);
    EXPECT(Int4, (a > 1) & b, 0, 0, 12, 13);
}

int main(void) {
    check(0);
    check(zero);
}
