// Operators on vector types, against the same on each element.
#include <assert.h>

#define VECTOR(T, length) __attribute__((vector_size(length * sizeof(T)))) T
typedef VECTOR(int, 4) Ints;
typedef VECTOR(float, 4) Floats;
typedef VECTOR(short, 4) Shorts;

#define EACH(expression, expected) \
    for (int i = 0; i < (int)(sizeof a / sizeof a[0]); i++) \
    assert((expression)[i] == (__typeof__((expression)[0]))(expected))
#define SAME(op) EACH(a op b, a[i] op b[i])
#define TEST(op) EACH(a op b, -(a[i] op b[i]))

#define CHECK_ARITHMETIC(T, length, ...) \
    do { \
        VECTOR(T, length) a, b; \
        for (int i = 0; i < length; i++) { \
            a[i] = (T)(seed * (i - 1) * 37); \
            b[i] = (T)(seed + i % 5); \
        } \
        SAME(+); SAME(-); SAME(*); SAME(/); TEST(==); TEST(!=); TEST(<); TEST(<=); TEST(>); TEST(>=); \
        EACH(-a, -a[i]); \
        EACH(a + 3, a[i] + 3); \
        __VA_ARGS__; \
    } while (0)
#define CHECK_INTEGERS(T, length) \
    CHECK_ARITHMETIC(T, length, SAME(%); SAME(&); SAME(|); SAME(^); SAME(>>); EACH(b << 2, b[i] << 2); \
                     EACH(a >> seed, a[i] >> seed); EACH(~a, ~a[i]))

static volatile int seed = 1;

static __attribute__((noinline)) Floats mix(Shorts a, Floats b, VECTOR(char, 2) c) {
    return __builtin_convertvector(a, Floats) + b + (float)c[1];
}

static int equals(Ints a, Ints b) {
    return __builtin_memcmp(&a, &b, sizeof a) == 0;
}

int main(void) {
    CHECK_INTEGERS(signed char, 16);
    CHECK_INTEGERS(unsigned char, 16);
    CHECK_INTEGERS(short, 8);
    CHECK_INTEGERS(unsigned short, 2);
    CHECK_INTEGERS(int, 4);
    CHECK_INTEGERS(unsigned, 4);
    CHECK_INTEGERS(long long, 2);
    CHECK_INTEGERS(unsigned long long, 4);
    CHECK_ARITHMETIC(float, 4, );
    CHECK_ARITHMETIC(double, 2, );

    Ints a = {1, 2, 3, 4}, b = a + 4;
    assert(equals(__builtin_shuffle(a, (Ints){3, 2, 5, seed}), (Ints){4, 3, 2, 2}));
    assert(equals(__builtin_shuffle(a, b, (Ints){7, 0, 4, 9}), (Ints){8, 1, 5, 2}));
    assert(equals(__builtin_shufflevector(a, b, 0, 4, 1, 5), (Ints){1, 5, 2, 6}));
    assert(equals(a++, (Ints){1, 2, 3, 4}) && equals(a *= a, (Ints){4, 9, 16, 25}));
    assert(((Ints)(Floats){1})[0] == 0x3f800000 && (long long)((Shorts){1, 1}) == 0x10001);
    assert(mix((Shorts){1, -2}, (Floats){0, 0.5f}, (VECTOR(char, 2)){0, 4})[1] == 2.5f);
}
