// target: x86_64
// flags: -O2
#include <emmintrin.h>

__m128i shuffled(__m128i a, int order) {
    return _mm_shuffle_epi32(a, order); // error: must be a constant
}
