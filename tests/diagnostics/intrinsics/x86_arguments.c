// target: x86_64
#include <emmintrin.h>

int misuse(__m128i a, __m128 b) {
    void *address = _mm_add_epi8;   // error: the intrinsic '_mm_add_epi8' can only be called
    a = _mm_add_epi8(a);            // error: too few arguments
    return _mm_extract_epi16(a, 8); // error: must be from 0 to 7
}
