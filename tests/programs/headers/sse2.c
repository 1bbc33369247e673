// Runs the SSE and SSE2 intrinsics on seeded inputs, and prints a digest for each line of them.
// The expected digests are those of gcc's own headers.
// target: x86_64
#include <emmintrin.h>
#include <stdio.h>
#include <string.h>

enum { ROUNDS = 24, MOST_LINES = 200 };

static unsigned state = 1, digests[MOST_LINES];
static __m128 f, g;
static __m128d d, e;
static __m128i i, j;
static int n;
static union {
    __m128i vectors[2];
    float floats[8];
    double doubles[4];
    char bytes[32];
} memory;

static int next(void) {
    state = state * 1664525 + 1013904223;
    return (int)(state ^ state >> 15);
}

static void digest(int line, const void *bytes, size_t size) {
    for (size_t k = 0; k < size; k++)
        digests[line] = (digests[line] + ((const unsigned char *)bytes)[k] + 1) * 16777619;
}

#define SEE(...) \
    { \
        __typeof__(__VA_ARGS__) value = __VA_ARGS__; \
        digest(__LINE__, &value, sizeof value); \
    }
#define STORE(...) __VA_ARGS__, digest(__LINE__, &memory, sizeof memory);
#define PACKED(name) SEE(_mm_##name##_ps(f, g)) SEE(_mm_##name##_pd(d, e))
#define ALL(name) PACKED(name) SEE(_mm_##name##_ss(f, g)) SEE(_mm_##name##_sd(d, e))
#define TEST(name) SEE(_mm_comi##name##_ss(f, g)) SEE(_mm_ucomi##name##_sd(d, e))
#define F(name) SEE(_mm_##name(f))
#define D(name) SEE(_mm_##name(d))
#define I(name) SEE(_mm_##name(i))
#define II(name) SEE(_mm_##name(i, j))
#define SHIFT(name, elements) \
    SEE(_mm_##name##_##elements(i, _mm_cvtsi32_si128(n))) \
    SEE(_mm_##name##i_##elements(i, n)) SEE(_mm_##name##i_##elements(i, 5))

static void floating(void) {
    ALL(add) ALL(sub) ALL(mul) ALL(div) ALL(min) ALL(max) ALL(cmpeq) ALL(cmplt) ALL(cmple) ALL(cmpgt) ALL(cmpge)
    ALL(cmpneq) ALL(cmpnlt) ALL(cmpnle) ALL(cmpngt) ALL(cmpnge) ALL(cmpord) ALL(cmpunord)
    PACKED(and) PACKED(andnot) PACKED(or) PACKED(xor) PACKED(unpacklo) PACKED(unpackhi)
    TEST(eq) TEST(neq) TEST(lt) TEST(le) TEST(gt) TEST(ge)
    F(sqrt_ps) F(sqrt_ss) F(movemask_ps) F(cvtss_f32) F(cvtss_si32) F(cvttss_si32) F(cvtss_si64) F(cvttss_si64)
    F(cvtps_pd) F(cvtps_epi32) F(cvttps_epi32) F(castps_pd) F(castps_si128)
    D(sqrt_pd) D(movemask_pd) D(cvtsd_f64) D(cvtsd_si32) D(cvttsd_si32) D(cvtsd_si64) D(cvttsd_si64) D(cvtpd_ps)
    D(cvtpd_epi32) D(cvttpd_epi32) D(castpd_ps) D(castpd_si128)
    SEE(_mm_move_ss(f, g)) SEE(_mm_move_sd(d, e)) SEE(_mm_movehl_ps(f, g)) SEE(_mm_movelh_ps(f, g))
    SEE(_mm_sqrt_sd(d, e)) SEE(_mm_cvtsd_ss(f, d)) SEE(_mm_cvtss_sd(d, f)) SEE(_mm_cvtsi32_ss(f, n))
    SEE(_mm_cvtsi64_ss(f, i[0])) SEE(_mm_cvtsi32_sd(d, n)) SEE(_mm_cvtsi64_sd(d, i[1]))
    SEE(_mm_shuffle_ps(_mm_shuffle_ps(f, g, 0x4e), g, _MM_SHUFFLE(0, 3, 1, 2))) SEE(_mm_shuffle_pd(d, e, 1))
    // The last bits of these estimates differ between processors.
    SEE(_mm_cvtps_epi32(_mm_rcp_ps(_mm_set1_ps(0.1f)))) SEE(_mm_cvtss_si32(_mm_rsqrt_ss(_mm_set_ss(0.01f))))
    __m128 third = _mm_set_ss(f[1]), fourth = _mm_set1_ps(g[2]);
    _MM_TRANSPOSE4_PS(f, g, third, fourth);
    SEE(f) SEE(g) SEE(third) SEE(fourth)
}

static void integers(void) {
    II(add_epi8) II(add_epi16) II(add_epi32) II(add_epi64) II(adds_epi8) II(adds_epi16) II(adds_epu8) II(adds_epu16)
    II(sub_epi8) II(sub_epi16) II(sub_epi32) II(sub_epi64) II(subs_epi8) II(subs_epi16) II(subs_epu8) II(subs_epu16)
    II(madd_epi16) II(mulhi_epi16) II(mulhi_epu16) II(mullo_epi16) II(mul_epu32) II(avg_epu8) II(avg_epu16)
    II(sad_epu8) II(max_epi16) II(max_epu8) II(min_epi16) II(min_epu8) II(and_si128) II(andnot_si128) II(or_si128)
    II(xor_si128) II(packs_epi16) II(packs_epi32) II(packus_epi16) II(cmpeq_epi8) II(cmpeq_epi16) II(cmpeq_epi32)
    II(cmpgt_epi8) II(cmpgt_epi16) II(cmpgt_epi32) II(unpacklo_epi8) II(unpacklo_epi16) II(unpacklo_epi32)
    II(unpacklo_epi64) II(unpackhi_epi8) II(unpackhi_epi16) II(unpackhi_epi32) II(unpackhi_epi64) II(cmplt_epi8)
    II(cmplt_epi16) II(cmplt_epi32)
    I(movemask_epi8) I(move_epi64) I(cvtepi32_ps) I(cvtepi32_pd) I(cvtsi128_si32) I(cvtsi128_si64) I(castsi128_ps)
    I(castsi128_pd) I(movepi64_pi64)
    SHIFT(sll, epi16) SHIFT(sll, epi32) SHIFT(sll, epi64) SHIFT(sra, epi16) SHIFT(sra, epi32)
    SHIFT(srl, epi16) SHIFT(srl, epi32) SHIFT(srl, epi64) SEE(_mm_slli_si128(i, 3)) SEE(_mm_srli_si128(i, 9))
    SEE(_mm_shuffle_epi32(i, 0x1b)) SEE(_mm_shufflelo_epi16(i, 0x93)) SEE(_mm_shufflehi_epi16(i, 0x39))
    SEE(_mm_extract_epi16(i, 5)) SEE(_mm_insert_epi16(i, n, 6)) SEE(_mm_cvtsi64_si128(j[1]))
    SEE(_mm_set1_epi8(-n)) SEE(_mm_set1_epi16(-n)) SEE(_mm_set1_epi32(-n)) SEE(_mm_set1_epi64x(-n))
    SEE(_mm_set_epi16(n, 1, 2, 3, 4, 5, 6, -7)) SEE(_mm_setr_epi32(n, 1, 2, 3)) SEE(_mm_setzero_si128())
    SEE(_mm_setr_epi8(n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, -15))
}

static void loads_and_stores(void) {
    float *floats = memory.floats;
    double *doubles = memory.doubles;
    void *odd = memory.bytes + 3;
    STORE(_mm_store_ps(floats, f)) STORE(_mm_storeu_ps(floats + 3, g)) STORE(_mm_store_ss(floats + 7, g))
    SEE(_mm_load_ps(floats)) SEE(_mm_loadu_ps(floats + 1)) SEE(_mm_loadr_ps(floats)) SEE(_mm_load1_ps(floats + 7))
    STORE(_mm_storer_ps(floats, f)) STORE(_mm_store1_ps(floats + 4, g)) STORE(_mm_stream_ps(floats, g))
    STORE(_mm_storeh_pi(odd, f)) STORE(_mm_storel_pi(odd, g)) SEE(_mm_loadh_pi(f, odd)) SEE(_mm_loadl_pi(f, odd))
    STORE(_mm_store_pd(doubles, d)) STORE(_mm_storer_pd(doubles + 2, e)) STORE(_mm_storeh_pd(doubles + 1, e))
    SEE(_mm_loadu_pd(doubles + 1)) SEE(_mm_loadr_pd(doubles)) SEE(_mm_load_sd(doubles)) SEE(_mm_loadh_pd(e, doubles))
    STORE(_mm_storeu_si128(odd, i)) STORE(_mm_storel_epi64(odd, j)) STORE(_mm_storeu_si32(odd, i))
    STORE(_mm_storeu_si16(odd, j)) STORE(_mm_stream_si128(memory.vectors, j)) STORE(_mm_maskmoveu_si128(i, j, odd))
    _mm_mfence();
    _mm_prefetch(memory.bytes, _MM_HINT_T0);
    SEE(_mm_loadu_si128(odd)) SEE(_mm_loadl_epi64(odd)) SEE(_mm_loadu_si32(odd)) SEE(_mm_loadu_si16(odd))
}

static void choose_inputs(int round) {
    int r[8];
    for (int k = 0; k < 8; k++)
        r[k] = k >= 4 && (round + k) % 3 == 0 ? r[k - 4] : next();
    i = _mm_set_epi32(r[0], r[1], r[2], r[3]);
    j = _mm_set_epi32(r[4], r[5], r[6], r[7]);
    f = _mm_setr_ps(r[0] % 999 / 8.0f, r[1] % 999 / 8.0f, r[2], r[3]);
    g = _mm_set_ps(r[7], r[6], r[5] % 999 / 8.0f, r[4] % 999 / 8.0f);
    d = _mm_setr_pd(r[0] / 7.0, r[1] / 7.0);
    e = _mm_set_pd(r[5] / 7.0, r[4] / 7.0);
    n = round * 3;
}

int main(void) {
    for (int round = 0; round < ROUNDS; round++) {
        choose_inputs(round);
        floating();
        integers();
        loads_and_stores();
    }
    _MM_SET_ROUNDING_MODE(_MM_ROUND_UP);
    SEE(_MM_GET_ROUNDING_MODE()) SEE(_MM_GET_EXCEPTION_MASK())
    for (int line = 0; line < MOST_LINES; line++)
        if (digests[line])
            printf("line %d: %08x\n", line, digests[line]);
    return 0;
}
