// What SSE2 alone makes of vector operations.
// target: x86_64
// flags: -O2
#include <emmintrin.h>

typedef int Ints __attribute__((vector_size(16)));
typedef short Shorts __attribute__((vector_size(16)));
typedef unsigned char Bytes __attribute__((vector_size(16)));

// function: triple
// check: paddd
// check-not: pmul
Ints triple(Ints a) {
    return a * 3;
}

// function: reversed
// check: pshufd\s+\$27, %xmm0, %xmm0\n\s+ret
Ints reversed(Ints a) {
    return __builtin_shufflevector(a, a, 3, 2, 1, 0);
}

// function: interleaved
// check: punpckhwd\s+%xmm1, %xmm0\n\s+ret
Shorts interleaved(Shorts a, Shorts b) {
    return __builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
}

// function: odd_bytes
// check: psrlw\s+\$8
// check: psrlw\s+\$8
// check: packuswb
Bytes odd_bytes(Bytes a, Bytes b) {
    return __builtin_shufflevector(a, b, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31);
}

// function: folded
// check: movl\s+\$7, %eax
// check-not: xmm
int folded(void) {
    return _mm_cvtsi128_si32(_mm_add_epi32(_mm_set1_epi32(3), _mm_set_epi32(1, 2, 3, 4)));
}

// function: widened
// check: movq\s+\(%rdi\), %xmm
// check: punpcklbw
// check-not: rsp
__m128i widened(const __m128i *bytes) {
    return _mm_unpacklo_epi8(_mm_loadl_epi64(bytes), _mm_setzero_si128());
}

// An unaligned operand would fault.
// function: sum
// check-not: paddd\s+\(
__m128i sum(__m128i a, const __m128i *b) {
    return _mm_add_epi32(a, _mm_loadu_si128(b));
}

// The sum waits for one addition in each round.
// function: total
// check: paddd\s+%xmm[1-9], %xmm[1-9]\n\s+paddd\s+%xmm[1-9], %xmm0
__m128i total(__m128i sum, const __m128i *a, const __m128i *b, const __m128i *end) {
    do
        sum = _mm_add_epi32(_mm_add_epi32(sum, *a), *b++);
    while (++a != end);
    return sum;
}
