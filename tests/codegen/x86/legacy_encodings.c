// target: x86_64
// flags: -O2 -mavx2 -msha
#include <immintrin.h>

// The SHA instructions have no VEX encoding, and so fault on memory that is not aligned.
// function: schedule
// check: vmov(ups|dqu)\s+\(%rdi\)
// check: sha256msg1\s+%xmm
__m128i schedule(__m128i words, const void *next) {
    return _mm_sha256msg1_epu32(words, _mm_loadu_si128(next));
}
