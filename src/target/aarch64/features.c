// Which architecture and which processor has which extensions.
#include "target/aarch64/features.h"

#include <fnmatch.h>

const TargetFeature a64_features[] = {
    {"crc", "__ARM_FEATURE_CRC32", 0},
    {"lse", "__ARM_FEATURE_ATOMICS", 0},
    {"rdma", "__ARM_FEATURE_QRDMX", 0},
    {"dotprod", "__ARM_FEATURE_DOTPROD", 0},
    {"aes", "__ARM_FEATURE_AES", 0},
    {"sha2", "__ARM_FEATURE_SHA2", 0},
    {"sha3", "__ARM_FEATURE_SHA3", A64_HAS_SHA2},
    {0},
};

enum {
    CRYPTO = A64_HAS_AES | A64_HAS_SHA2,
    V8_1 = A64_HAS_CRC | A64_HAS_LSE | A64_HAS_RDMA,
    WITH_DOT = V8_1 | A64_HAS_DOTPROD,
};

// The first row whose pattern matches the name counts.
typedef struct {
    const char *pattern;
    uint32_t features;
    A64Tuning tuning;
} Variant;

static const Variant architectures[] = {
    {"armv8-a", 0, 0},
    {"armv8.[1-3]-a", V8_1, 0},
    {"armv8.[4-9]-a", WITH_DOT, 0},
    {"native", 0, 0},
    {"armv9.[1-4]-a", WITH_DOT, 0},
    {"armv9-a", WITH_DOT, 0},
    {0},
};

static const Variant processors[] = {
    {"generic", 0, A64_IN_ORDER},
    {"native", 0, A64_IN_ORDER},
    {"cortex-a3[45]", A64_HAS_CRC, A64_IN_ORDER},
    {"*cortex-a53", A64_HAS_CRC, A64_IN_ORDER},
    {"cortex-a73.cortex-a35", A64_HAS_CRC, A64_IN_ORDER},
    {"*cortex-a55", WITH_DOT, A64_IN_ORDER},
    {"cortex-a5[12]0", WITH_DOT, A64_IN_ORDER},
    {"cortex-r82", WITH_DOT, A64_IN_ORDER},
    {"cortex-a57", A64_HAS_CRC, A64_OUT_OF_ORDER},
    {"cortex-a7[23]", A64_HAS_CRC, A64_OUT_OF_ORDER},
    {"cortex-a[67][0-9]*", WITH_DOT, A64_OUT_OF_ORDER},
    {"cortex-x[1-9]*", WITH_DOT, A64_OUT_OF_ORDER},
    {"neoverse-[env5]*", WITH_DOT, A64_OUT_OF_ORDER},
    {"ampere1*", WITH_DOT, A64_OUT_OF_ORDER},
    {"ares", WITH_DOT, A64_OUT_OF_ORDER},
    {"zeus", WITH_DOT, A64_OUT_OF_ORDER},
    {"demeter", WITH_DOT, A64_OUT_OF_ORDER},
    {"saphira", WITH_DOT | CRYPTO, A64_OUT_OF_ORDER},
    {"a64fx", V8_1, A64_OUT_OF_ORDER},
    {"thunderx[23]t*", V8_1 | CRYPTO, A64_OUT_OF_ORDER},
    {"octeontx2*", V8_1 | CRYPTO, A64_OUT_OF_ORDER},
    {"vulcan", V8_1 | CRYPTO, A64_OUT_OF_ORDER},
    {"tsv110", V8_1 | CRYPTO, A64_OUT_OF_ORDER},
    {"thunderx*", A64_HAS_CRC | CRYPTO, A64_IN_ORDER},
    {"octeontx*", A64_HAS_CRC | CRYPTO, A64_IN_ORDER},
    {"falkor", A64_HAS_CRC | A64_HAS_RDMA | CRYPTO, A64_OUT_OF_ORDER},
    {"qdf24xx", A64_HAS_CRC | A64_HAS_RDMA | CRYPTO, A64_OUT_OF_ORDER},
    {"emag", A64_HAS_CRC | CRYPTO, A64_OUT_OF_ORDER},
    {"exynos-m1", A64_HAS_CRC | CRYPTO, A64_OUT_OF_ORDER},
    {"phecda", A64_HAS_CRC | CRYPTO, A64_OUT_OF_ORDER},
    {"xgene1", 0, A64_OUT_OF_ORDER},
    {0},
};

// These are only permissions, which hone does not use.
static const char *const unused_extensions[] = {
    "fp",       "simd",      "fp16",         "fp16fml", "rcpc",  "sm4",    "sve",   "sve2", "sve2-aes",
    "sve2-sm4", "sve2-sha3", "sve2-bitperm", "profile", "rng",   "memtag", "sb",    "ssbs", "tme",
    "i8mm",     "predres",   "bf16",         "f32mm",   "f64mm", "flagm",  "pauth", "ls64", "mops",
};

enum { LONGEST_NAME = 31 };

// Copies the text up to the next `+`, and returns the rest. A name that is too long to be known comes out empty.
static const char *take_name(const char *text, char name[LONGEST_NAME + 1]) {
    size_t length = strcspn(text, "+");
    size_t kept = length <= LONGEST_NAME ? length : 0;
    memcpy(name, text, kept);
    name[kept] = '\0';
    return text + length;
}

static bool matches(const char *pattern, const char *text) {
    return fnmatch(pattern, text, 0) == 0;
}

static bool apply_extension(CodeOptions *options, const char *word) {
    bool is_off = matches("no*", word);
    const char *name = word + (is_off ? 2 : 0);
    uint32_t features = strcmp(name, "crypto") == 0 ? CRYPTO : 0;
    switch_feature(a64_features, &features, name);
    if (is_off)
        options->features &= ~(features & A64_HAS_SHA3   ? A64_HAS_SHA3
                               : features & A64_HAS_SHA2 ? features | A64_HAS_SHA3
                                                         : features);
    else
        options->features |= features;
    if (strcmp(name, "simd") == 0 || (is_off && strcmp(name, "fp") == 0))
        options->general_regs_only = is_off;
    bool is_known = features || strcmp(word, "nothing") == 0;
    for (size_t i = 0; i < COUNT_OF(unused_extensions); i++)
        is_known |= strcmp(unused_extensions[i], name) == 0;
    return is_known;
}

static bool apply_extensions(CodeOptions *options, const char *text) {
    char name[LONGEST_NAME + 1];
    while (*text) {
        text = take_name(text + 1, name);
        if (!apply_extension(options, name))
            return false;
    }
    return true;
}

// `kind` is the first letter of arch, cpu or tune.
static bool apply_variant(CodeOptions *options, char kind, const char *text) {
    char name[LONGEST_NAME + 1];
    const char *extensions = take_name(text, name);
    const Variant *variant = kind == 'a' ? architectures : processors;
    while (variant->pattern && !matches(variant->pattern, name))
        variant++;
    if (!variant->pattern)
        return false;
    if (kind != 'a')
        options->tuning = variant->tuning;
    if (kind == 't')
        return !*extensions;
    options->features = variant->features;
    return apply_extensions(options, extensions);
}

bool a64_apply_option(CodeOptions *options, const char *option) {
    if (matches("arch=*", option) || matches("cpu=*", option) || matches("tune=*", option))
        return apply_variant(options, *option, strchr(option, '=') + 1);
    if (*option == '+')
        return apply_extensions(options, option);
    if (strcmp(option, "general-regs-only") == 0)
        return options->general_regs_only = true;
    return matches("*outline-atomics", option) || strcmp(option, "default") == 0;
}
