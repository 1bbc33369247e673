// A function that gives its parameter to an intrinsic as an immediate is inlined, even where that makes the code grow.
// target: x86_64
// flags: -Os
#include <immintrin.h>

static __m128i stir(__m128i a, int order) {
    for (int round = 0; round < 100; round++)
        a = _mm_add_epi32(_mm_mul_epu32(a, a), _mm_shuffle_epi32(a, order));
    return a;
}

static __m128i stir_twice(__m128i a, int order) {
    return stir(stir(a, order), order + 1);
}

// function: stirred
// check: pshufd\s+\$1,
// check: pshufd\s+\$2,
// check: pshufd\s+\$7,
// check: pshufd\s+\$8,
__m128i stirred(__m128i a) {
    return stir_twice(stir_twice(a, 1), 7);
}

#define TEN(x) x x x x x x x x x x
#define WITH_AVX2 __attribute__((target("avx2")))

WITH_AVX2 static __m128i search(__m128i a, int mode) {
    TEN(TEN(a = _mm_mul_epu32(a, a);))
    return _mm_cmpestrm(a, 3, a, 5, mode);
}

WITH_AVX2 static __m128i gather(const int *table, __m128i a, int scale) {
    TEN(TEN(a = _mm_mul_epu32(a, a);))
    return _mm_i32gather_epi32(table, a, scale);
}

// function: searched_and_gathered
// check: pcmpestrm\s+\$4,
// check: pcmpestrm\s+\$8,
// check: pgatherdd.*,\s*2\)
// check: pgatherdd.*,\s*4\)
WITH_AVX2 __m128i searched_and_gathered(const int *table, __m128i a) {
    return gather(table, gather(table, search(search(a, 4), 8), 2), 4);
}
