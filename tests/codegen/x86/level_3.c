// What -march=x86-64-v3 changes.
// target: x86_64
// flags: -O2 -march=x86-64-v3
#include <immintrin.h>

void consume(__m256 vector), notify(void);

// function: difference
// check: vsubsd\s+%xmm0, %xmm1, %xmm0\n\s+ret
double difference(double a, double b) {
    return b - a;
}

// function: fused
// check: vfnmadd\d+sd
// check-not: mul
double fused(double a, double b, double c) {
    return c - a * b;
}

// function: lower
// check: vroundsd\s+\$9,
double lower(double x) {
    return __builtin_floor(x);
}

// function: bits
// check: popcntl
// check: lzcntl
int bits(unsigned a, unsigned b, int *count) {
    *count = __builtin_popcount(a);
    return __builtin_clz(b);
}

// function: shifted
// check: shlxq\s+%rsi, %rdi, %rax
long shifted(long a, int count) {
    return a << count;
}

// function: masked
// check: andnl
// check: bzhil
unsigned masked(unsigned a, unsigned b, int count) {
    return a & ~b & ((1u << count) - 1);
}

// function: widened
// check: vpmovzxbd\s+\(%rdi\), %ymm0
// check-not: vzeroupper
__m256i widened(const __m128i *bytes) {
    return _mm256_cvtepu8_epi32(_mm_loadl_epi64(bytes));
}

// function: is_clear
// check: vptest\s+%ymm0, %ymm0\n\s+j
// check-not: set
void is_clear(__m256i vector) {
    if (_mm256_testz_si256(vector, vector))
        notify();
}

// function: kept
// check: vmovups\s+%ymm0, .*\(%rsp\)
// check: vzeroupper\n\s+call\s+notify
// check: vmovups\s+.*\(%rsp\), %ymm0
// check: jmp\s+consume
void kept(__m256 vector) {
    notify();
    consume(vector);
}
