// Functions with more instruction sets than their unit compute what the others do, and can be called from them.
// target: x86_64
// flags: -lm
#include <immintrin.h>
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#define CHECK(condition) ((condition) ? (void)0 : exit(__LINE__))

#define SCALARS(name) \
    __attribute__((noinline)) static uint64_t name(uint64_t a, uint64_t b, double x) { \
        uint32_t c = (uint32_t)a, d = (uint32_t)b; \
        uint64_t sum = (a & ~b) + (c & (c - 1)) + (b & -b) + (d ^ (d - 1)) + (a & ((1ull << (b & 63)) - 1)); \
        sum = sum * 3 + (a << (b & 63)) + (c >> (d & 31)) + (uint64_t)((int64_t)a >> (d & 63)) + (c << 7 | c >> 25); \
        sum = sum * 3 + (uint64_t)((unsigned __int128)a * b >> 64) + a * b + (d & ~(-1u << (c & 31))); \
        sum = sum * 3 + __builtin_popcountll(a) + __builtin_clz(c | 1) + __builtin_ctzll(b | 1ull << 63); \
        return sum + (uint64_t)(int64_t)(floor(x) + 2 * ceil(x) + 4 * trunc(x) + floorf((float)x)); \
    }
SCALARS(plain_scalars)

static inline __attribute__((always_inline)) __m256i first_of(__m256i a, __m256i b) {
    return (void)b, a;
}

static void clobber(void) {
    __asm__ volatile("xorps %%xmm0, %%xmm0" ::: "xmm0");
}

#pragma GCC push_options
#pragma GCC target("arch=x86-64-v3")
#if !defined __AVX2__ || !defined __BMI2__
#error The pragma defines the macros of its instruction sets.
#endif
SCALARS(wider_scalars)

typedef struct {
    __m256d lanes;
} Wrapped;

__attribute__((noinline)) static Wrapped ninth(Wrapped a, __m256d b, __m256d c, __m256d d, __m256d e, __m256d f,
                                               __m256d g, __m256d h, __m256d i) {
    clobber();
    return (Wrapped){a.lanes + b + c + d + e + f + g + h + i * 100};
}

__attribute__((noinline)) static double last_lane(int count, ...) {
    va_list list;
    va_start(list, count);
    __m256d vector = va_arg(list, __m256d);
    va_end(list);
    return vector[count];
}

static inline __attribute__((always_inline)) __m256i rotated(__m256i vector, int order) {
    return _mm256_permute4x64_epi64(vector, order);
}

__attribute__((noinline)) static void check_vectors(double one) {
    __m256d v = _mm256_setr_pd(one, 2, 3, 4);
    Wrapped sum = ninth((Wrapped){v}, v, v, v, v, v, v, v, v);
    CHECK(sum.lanes[0] == 108 && sum.lanes[3] == 432 && last_lane(3, v) == 4 && v[2] == 3);
    __m256i numbers = _mm256_setr_epi64x((long long)one, 2, 3, 4);
    CHECK(first_of(numbers, numbers)[3] == 4);
    CHECK(fma(one + 0x1p-30, one - 0x1p-30, -one) == -0x1p-60);
#ifdef __OPTIMIZE__
    CHECK(rotated(numbers, _MM_SHUFFLE(0, 3, 2, 1))[3] == 1);
#endif
}
#pragma GCC pop_options

#ifdef __AVX2__
#error The macros go with the pragma.
#endif

int main(void) {
    if (!__builtin_cpu_supports("x86-64-v3"))
        return 0;
    uint64_t a = 1, b = 2;
    for (int i = 0; i < 1000; i++) {
        a = a * 6364136223846793005u + 1442695040888963407u;
        b = (b ^ a >> 17) * 0x9e3779b97f4a7c15u >> i % 64;
        double x = (int16_t)a / 8.0;
        CHECK(plain_scalars(a, b, x) == wider_scalars(a, b, x));
    }
    check_vectors(1);
}
