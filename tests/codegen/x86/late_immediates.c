// A function that gives its parameter to an intrinsic as an immediate is inlined, even where that makes the code grow.
// target: x86_64
// flags: -Os
#include <emmintrin.h>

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
