// Runs the intrinsics on eight-byte vectors with seeded inputs, and prints a digest for each line of them.
// The expected digests are those of gcc's own headers.
// target: x86_64 i686
#include <immintrin.h>
#include <stdio.h>
#include <string.h>

enum { ROUNDS = 40, MOST_LINES = 80 };

static unsigned long long state = 1, digests[MOST_LINES];

static unsigned long long next(void) {
    state = state * 6364136223846793005 + 1442695040888963407;
    return state ^ state >> 29;
}

static void digest(int line, const void *bytes, size_t size) {
    for (size_t k = 0; k < size; k++)
        digests[line] = (digests[line] + ((const unsigned char *)bytes)[k] + 1) * 1099511628211;
}

#define SEE(...) digest(__LINE__, (__typeof__(__VA_ARGS__)[]){__VA_ARGS__}, sizeof(__VA_ARGS__));
#define TWO(name) SEE(_mm_##name(a, b))
#define SIZES(name) TWO(name##_pi8) TWO(name##_pi16) TWO(name##_pi32)
#define SHIFT(name, elements) SEE(_mm_##name##_##elements(a, count)) SEE(_mm_##name##i_##elements(a, n))

static void try_all(__m64 a, __m64 b, int n, __m128 f, __m128d d) {
    __m64 count = _mm_cvtsi32_si64(n);
    SIZES(add) SIZES(sub) SIZES(cmpeq) SIZES(cmpgt)
    SIZES(unpacklo) SIZES(unpackhi)
    TWO(adds_pi8) TWO(adds_pi16) TWO(adds_pu8) TWO(adds_pu16) TWO(subs_pi8) TWO(subs_pi16) TWO(subs_pu8) TWO(subs_pu16)
    TWO(add_si64) TWO(sub_si64) TWO(mul_su32) TWO(madd_pi16) TWO(mullo_pi16) TWO(mulhi_pi16) TWO(mulhi_pu16)
    TWO(and_si64) TWO(andnot_si64) TWO(or_si64) TWO(xor_si64)
    TWO(max_pi16) TWO(min_pi16) TWO(max_pu8) TWO(min_pu8) TWO(avg_pu8) TWO(avg_pu16) TWO(sad_pu8)
    TWO(packs_pi16) TWO(packs_pi32) TWO(packs_pu16) SEE(_mm_packs_pi16(a, a))
    SHIFT(sll, pi16) SHIFT(sll, pi32) SHIFT(sll, si64) SHIFT(srl, pi16) SHIFT(srl, pi32) SHIFT(srl, si64)
    SHIFT(sra, pi16) SHIFT(sra, pi32)
    SEE(_mm_movemask_pi8(a)) SEE(_mm_extract_pi16(a, 2)) SEE(_mm_insert_pi16(a, n, 3)) SEE(_mm_shuffle_pi16(a, 0x9c))
    SEE(_mm_set_pi32(n, 1)) SEE(_mm_set_pi16(n, 1, 2, 3)) SEE(_mm_set_pi8(n, 1, 2, 3, 4, 5, 6, -7))
    SEE(_mm_set1_pi32(-n)) SEE(_mm_set1_pi16(-n)) SEE(_mm_set1_pi8(-n)) SEE(_mm_cvtsi64_si32(a))
    SEE(_mm_cvtps_pi32(f)) SEE(_mm_cvttps_pi32(f)) SEE(_mm_cvtps_pi16(f)) SEE(_mm_cvtps_pi8(f))
    SEE(_mm_cvtpi32_ps(f, a)) TWO(cvtpi32x2_ps) SEE(_mm_cvtpi16_ps(a)) SEE(_mm_cvtpu16_ps(a))
    SEE(_mm_cvtpi8_ps(a)) SEE(_mm_cvtpu8_ps(a)) SEE(_mm_cvtpd_pi32(d)) SEE(_mm_cvttpd_pi32(d)) SEE(_mm_cvtpi32_pd(a))
    char bytes[16] = {0};
    _mm_maskmove_si64(a, b, bytes), digest(__LINE__, bytes, sizeof bytes);
    unsigned long long x = (unsigned long long)a, sum;
    SEE(_addcarry_u64(n & 1, x, ~x, &sum)) SEE(sum) SEE(_subborrow_u64(n & 1, x, n & 2 ? x : 7, &sum)) SEE(sum)
    _mm_empty();
}

int main(void) {
    for (int round = 0; round < ROUNDS; round++) {
        unsigned long long a = next() >> round % 3 * 9, b = round % 4 ? next() : a ^ 0x100;
        float x = (short)next() / 7.f;
        try_all((__m64)a, (__m64)b, round * 2, _mm_set_ps(x, -x / 64, x * 9, x / 32),
                _mm_set_pd(x, -x / 3));
    }
    for (int line = 0; line < MOST_LINES; line++)
        if (digests[line])
            printf("%d: %llx\n", line, digests[line]);
}
