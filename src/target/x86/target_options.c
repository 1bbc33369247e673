// The options that attribute `target` and `#pragma GCC target` may give a function. An instruction set is only a
// permission, which hone does not use.
#include <fnmatch.h>

#include "target/x86/target.h"

static const char *const without_vectors[] = {"general-regs-only", "no-sse", "no-sse2", NULL};
static const char *const without_x87[] = {"no-80387", NULL};
static const char *const with_wide_vectors[] = {"arch=*", "avx*", "f16c", "fma", "fma4", "xop", NULL};

// clang-format off
static const char *const hints[] = {
    "default", "no-*", "tune=*", "fpmath=sse", "prefer-vector-width=*",
    "arch=x86-64", "arch=x86-64-v2", "arch=k8", "arch=core2", "arch=nehalem", "arch=corei7", "arch=westmere",
    "3dnow*", "abm", "adx", "aes", "amx-*", "bmi", "bmi2", "cld", "clflushopt", "clwb", "crc32", "cx16", "fsgsbase",
    "fxsr", "gfni", "lzcnt", "mmx", "movbe", "pclmul", "pku", "popcnt", "prfchw", "rdpid", "rdrnd", "rdseed", "rtm",
    "sahf", "serialize", "sha", "shstk", "sse", "sse[234]", "sse4.[12]", "sse4a", "ssse3", "tbm", "vaes", "vpclmulqdq",
    "waitpkg", "xsave*", NULL,
};
// clang-format on

static bool is_among(const char *const *patterns, const char *option) {
    while (*patterns && fnmatch(*patterns, option, 0) != 0)
        patterns++;
    return *patterns;
}

TargetOptionEffect x86_option_effect(const char *option) {
    if (is_among(without_vectors, option))
        return TARGET_OPTION_GENERAL_REGS;
    if (is_among(hints, option) && !is_among(without_x87, option))
        return TARGET_OPTION_HINT;
    return is_among(with_wide_vectors, option) ? TARGET_OPTION_WIDE_VECTORS : TARGET_OPTION_REFUSED;
}
