// Which processor has which instruction sets.
#include "target/x86/features.h"

#if defined __x86_64__ || defined __i386__
#include <cpuid.h>
#endif

const TargetFeature x86_features[X86_FEATURE_COUNT + 1] = {
#define X(name, text, implies, word, bit) {text, "__" #name "__", implies},
    X86_FEATURES(X)
#undef X
};

enum {
    CRYPTOGRAPHY = X86_HAS_AES | X86_HAS_PCLMUL,
    LEVEL_3 = X86_HAS_AVX2 | X86_HAS_FMA | X86_HAS_F16C | X86_HAS_LZCNT | X86_HAS_BMI | X86_HAS_BMI2 | X86_HAS_MOVBE,
    HASWELL = LEVEL_3 | X86_HAS_PCLMUL | X86_HAS_RDRND,
    BROADWELL = HASWELL | X86_HAS_ADX | X86_HAS_RDSEED,
    SILVERMONT = X86_HAS_SSE4_2 | X86_HAS_MOVBE | X86_HAS_PCLMUL | X86_HAS_RDRND,
    BULLDOZER = X86_HAS_AVX | X86_HAS_LZCNT | CRYPTOGRAPHY,
};

// Each name is between spaces.
static const struct {
    const char *names;
    uint32_t features;
} processors[] = {
    {" x86-64 k8 opteron athlon64 athlon-fx ", X86_HAS_SSE2},
    {" i386 i486 i586 i686 pentium pentium-mmx pentiumpro pentium2 pentium3 pentium4 pentium-m ",
     X86_HAS_SSE2}, // The floor.
    {" prescott nocona k8-sse3 opteron-sse3 athlon64-sse3 ", X86_HAS_SSE3},
    {" amdfam10 barcelona ", X86_HAS_SSE3 | X86_HAS_POPCNT | X86_HAS_LZCNT},
    {" core2 ", X86_HAS_SSSE3},
    {" atom bonnell ", X86_HAS_SSSE3 | X86_HAS_MOVBE},
    {" btver1 ", X86_HAS_SSSE3 | X86_HAS_POPCNT | X86_HAS_LZCNT | X86_HAS_XSAVE},
    {" x86-64-v2 nehalem corei7 ", X86_HAS_SSE4_2},
    {" westmere ", X86_HAS_SSE4_2 | X86_HAS_PCLMUL},
    {" silvermont slm ", SILVERMONT},
    {" goldmont goldmont-plus tremont ", SILVERMONT | X86_HAS_AES | X86_HAS_SHA | X86_HAS_XSAVE | X86_HAS_RDSEED},
    {" sandybridge corei7-avx ", X86_HAS_AVX | X86_HAS_PCLMUL},
    {" ivybridge core-avx-i ", X86_HAS_F16C | X86_HAS_PCLMUL | X86_HAS_RDRND},
    {" bdver1 ", BULLDOZER},
    {" bdver2 bdver3 ", BULLDOZER | X86_HAS_FMA | X86_HAS_F16C | X86_HAS_BMI},
    {" btver2 ", BULLDOZER | X86_HAS_F16C | X86_HAS_BMI | X86_HAS_MOVBE},
    {" x86-64-v3 x86-64-v4 ", LEVEL_3},
    {" haswell core-avx2 ", HASWELL},
    {" bdver4 ", HASWELL | X86_HAS_AES},
    {" broadwell ", BROADWELL},
    {" skylake skylake-avx512 cascadelake cooperlake knl knm ", BROADWELL | X86_HAS_AES},
    {" cannonlake icelake-client icelake-server rocketlake tigerlake sapphirerapids alderlake raptorlake meteorlake"
     " emeraldrapids graniterapids znver1 znver2 znver3 znver4 znver5 ",
     BROADWELL | X86_HAS_AES | X86_HAS_SHA},
};

#if defined __x86_64__ || defined __i386__
static bool system_saves_avx_registers(void) {
    enum { SSE_AND_AVX_STATE = 6 };
    unsigned low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return (low & SSE_AND_AVX_STATE) == SSE_AND_AVX_STATE;
}

static bool find_host(uint32_t *features) {
    enum { BASIC_ECX, BASIC_EDX, LATER_EBX, EXTENDED_ECX, UNUSED, WORD_COUNT };
    unsigned words[WORD_COUNT] = {0};
    unsigned *unused = &words[UNUSED];
    __get_cpuid(1, unused, unused, &words[BASIC_ECX], &words[BASIC_EDX]);
    __get_cpuid_count(7, 0, unused, &words[LATER_EBX], unused, unused);
    __get_cpuid(0x80000001, unused, unused, &words[EXTENDED_ECX], unused);
    *features = 0;
#define X(name, text, implies, word, bit) *features |= (words[word] >> (bit)&1) << X86_ROW_OF_##name;
    X86_FEATURES(X)
#undef X
    if (!(*features & X86_HAS_XSAVE) || !system_saves_avx_registers())
        switch_feature(x86_features, features, "no-avx");
    return true;
}
#else
static bool find_host(uint32_t *features) {
    (void)features;
    return false;
}
#endif

static bool lists(const char *names, const char *name) {
    size_t length = strlen(name);
    for (; names[1]; names = strchr(names + 1, ' '))
        if (strcspn(names + 1, " ") == length && memcmp(names + 1, name, length) == 0)
            return true;
    return false;
}

bool x86_find_processor(const char *name, uint32_t *features) {
    if (strcmp(name, "native") == 0)
        return find_host(features);
    for (size_t i = 0; i < COUNT_OF(processors); i++) {
        if (lists(processors[i].names, name)) {
            *features = close_features(x86_features, processors[i].features);
            return true;
        }
    }
    return false;
}

void x86_define_feature_macros(const CodeOptions *options, Buffer *out) {
    uint32_t features = options->features;
    if (options->general_regs_only)
        switch_feature(x86_features, &features, "no-sse");
    define_feature_macros(x86_features, features, out);
    if (features & X86_HAS_FMA)
        buffer_add_string(out, "#define __FP_FAST_FMA 1\n"
                               "#define __FP_FAST_FMAF 1\n");
}
