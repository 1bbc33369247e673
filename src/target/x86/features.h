// The optional instruction sets of x86, and the options that choose them.
#pragma once

#include "target/features.h"

// The columns: the name in options, what it implies, and where `cpuid` reports it.
// clang-format off
#define X86_FEATURES(X) \
    X(SSE,    "sse",    0,              BASIC_EDX,    25) \
    X(SSE2,   "sse2",   X86_HAS_SSE,    BASIC_EDX,    26) \
    X(SSE3,   "sse3",   X86_HAS_SSE2,   BASIC_ECX,     0) \
    X(SSSE3,  "ssse3",  X86_HAS_SSE3,   BASIC_ECX,     9) \
    X(SSE4_1, "sse4.1", X86_HAS_SSSE3,  BASIC_ECX,    19) \
    X(POPCNT, "popcnt", 0,              BASIC_ECX,    23) \
    X(CRC32,  "crc32",  0,              BASIC_ECX,    20) \
    X(SSE4_2, "sse4.2", X86_HAS_SSE4_1 | X86_HAS_POPCNT | X86_HAS_CRC32, BASIC_ECX, 20) \
    X(XSAVE,  "xsave",  0,              BASIC_ECX,    27) \
    X(AVX,    "avx",    X86_HAS_SSE4_2 | X86_HAS_XSAVE, BASIC_ECX, 28) \
    X(AVX2,   "avx2",   X86_HAS_AVX,    LATER_EBX,     5) \
    X(FMA,    "fma",    X86_HAS_AVX,    BASIC_ECX,    12) \
    X(F16C,   "f16c",   X86_HAS_AVX,    BASIC_ECX,    29) \
    X(AES,    "aes",    X86_HAS_SSE2,   BASIC_ECX,    25) \
    X(PCLMUL, "pclmul", X86_HAS_SSE2,   BASIC_ECX,     1) \
    X(SHA,    "sha",    X86_HAS_SSE2,   LATER_EBX,    29) \
    X(LZCNT,  "lzcnt",  0,              EXTENDED_ECX,  5) \
    X(BMI,    "bmi",    0,              LATER_EBX,     3) \
    X(BMI2,   "bmi2",   0,              LATER_EBX,     8) \
    X(MOVBE,  "movbe",  0,              BASIC_ECX,    22) \
    X(ADX,    "adx",    0,              LATER_EBX,    19) \
    X(RDRND,  "rdrnd",  0,              BASIC_ECX,    30) \
    X(RDSEED, "rdseed", 0,              LATER_EBX,    18)

enum {
#define X(name, text, implies, word, bit) X86_ROW_OF_##name,
    X86_FEATURES(X)
#undef X
    X86_FEATURE_COUNT
};

enum {
#define X(name, text, implies, word, bit) X86_HAS_##name = 1 << X86_ROW_OF_##name,
    X86_FEATURES(X)
#undef X
    X86_64_BASELINE = X86_HAS_SSE | X86_HAS_SSE2,
};
// clang-format on

extern const TargetFeature x86_features[X86_FEATURE_COUNT + 1];

static inline bool x86_has(const CodeOptions *options, uint32_t features) {
    return (options->features & features) == features;
}

// The instruction sets of a processor that -march= can name, as far as hone knows them.
bool x86_find_processor(const char *name, uint32_t *features);
void x86_define_feature_macros(const CodeOptions *options, Buffer *out);
