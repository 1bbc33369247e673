// target: x86_64
#include <immintrin.h>

__m128i lacking(__m128i a) {
    return _mm_abs_epi8(a); // error: '_mm_abs_epi8' needs the instruction set 'ssse3'
}

__attribute__((target("avx"))) __m128i implied(__m128i a) {
    return _mm_abs_epi8(a);
}

static inline __m256i unused(__m256i a) {
    return _mm256_abs_epi8(a);
}
