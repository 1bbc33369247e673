// The options that attribute `target` and `#pragma GCC target` may give a function.
#include <fnmatch.h>

#include "target/x86/target.h"

// Instruction sets that hone does not use, so that only the assembler cares, and what they imply that it does use.
// clang-format off
static const struct {
    const char *pattern;
    uint32_t implies;
} permissions[] = {
    {"avx512*", X86_HAS_AVX2}, {"avxvnni", X86_HAS_AVX2}, {"fma4", X86_HAS_AVX}, {"xop", X86_HAS_AVX},
    {"sse4", X86_HAS_SSE4_2}, {"sse4a", X86_HAS_SSE3}, {"abm", X86_HAS_LZCNT | X86_HAS_POPCNT},
    {"xsave*", X86_HAS_XSAVE},
    {"default", 0}, {"no-*", 0}, {"tune=*", 0}, {"fpmath=sse", 0}, {"prefer-vector-width=*", 0}, {"3dnow*", 0},
    {"amx-*", 0}, {"cld", 0}, {"clflushopt", 0}, {"clwb", 0}, {"cx16", 0}, {"fsgsbase", 0}, {"fxsr", 0}, {"gfni", 0},
    {"mmx", 0}, {"pku", 0}, {"prfchw", 0}, {"rdpid", 0}, {"rtm", 0}, {"sahf", 0}, {"serialize", 0}, {"shstk", 0},
    {"tbm", 0}, {"vaes", 0}, {"vpclmulqdq", 0}, {"waitpkg", 0},
};
// clang-format on

static bool apply_permission(uint32_t *features, const char *option) {
    for (size_t i = 0; i < COUNT_OF(permissions); i++) {
        if (fnmatch(permissions[i].pattern, option, 0) == 0) {
            *features |= close_features(x86_features, permissions[i].implies);
            return strcmp(option, "no-80387") != 0;
        }
    }
    return false;
}

static bool apply_option(CodeOptions *options, const char *option) {
    uint32_t features = options->features;
    bool is_known = true;
    if (strncmp(option, "arch=", 5) == 0)
        is_known = x86_find_processor(option + 5, &features);
    else if (strcmp(option, "general-regs-only") == 0)
        options->general_regs_only = switch_feature(x86_features, &features, "no-sse");
    else if (!switch_feature(x86_features, &features, strcmp(option, "no-sse4") == 0 ? "no-sse4.1" : option))
        is_known = apply_permission(&features, option);
    options->features = features;
    return is_known;
}

// Without SSE2 there is nothing to compute floating point with.
bool x86_64_apply_option(CodeOptions *options, const char *option) {
    bool had_sse2 = x86_has(options, X86_HAS_SSE2);
    bool is_known = apply_option(options, option);
    if (had_sse2 != x86_has(options, X86_HAS_SSE2))
        options->general_regs_only = had_sse2;
    return is_known;
}
