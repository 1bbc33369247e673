// The architectures, processors and floating-point units that options can name, and what follows from a choice.
#include "target/arm/target.h"

enum { ARCHITECTURE_SHIFT = 8, UNIT_SHIFT = 12, INDEX_MASK = 15 };
enum {
    MICROCONTROLLER = ARM_PROFILE_M | ARM_HAS_DIVIDE,
    VFP3 = ARM_HAS_SINGLE | ARM_HAS_DOUBLE,
    VFP4 = VFP3 | ARM_HAS_FMA,
};

// clang-format off
static const ArmArchitecture architectures[] = {
    {"armv7-a",  "7A",  "7-A",  10, 'A', 7, ARM_HAS_DSP},
    {"armv7ve",  "7A",  "7VE",  10, 'A', 7, ARM_HAS_DSP | ARM_HAS_DIVIDE},
    {"armv8-a",  "8A",  "8-A",  14, 'A', 8, ARM_HAS_DSP | ARM_HAS_DIVIDE},
    {"armv7-m",  "7M",  "7-M",  10, 'M', 7, MICROCONTROLLER},
    {"armv7e-m", "7EM", "7E-M", 13, 'M', 7, MICROCONTROLLER | ARM_HAS_DSP},
};

static const ArmFloatUnit units[] = {
    {"softvfp",              0, 0, 0},
    {"vfpv3-d16",            4, 0, VFP3},
    {"vfpv3",                3, 0, VFP3},
    {"vfpv3-d16-fp16",       4, 0, VFP3},
    {"vfpv3-fp16",           3, 0, VFP3},
    {"vfpv4-d16",            6, 0, VFP4},
    {"vfpv4",                5, 0, VFP4},
    {"neon",                 3, 1, VFP3},
    {"neon-fp16",            3, 1, VFP3},
    {"neon-vfpv4",           5, 2, VFP4},
    {"fp-armv8",             7, 0, VFP4},
    {"neon-fp-armv8",        7, 3, VFP4},
    {"crypto-neon-fp-armv8", 7, 3, VFP4},
    {"fpv4-sp-d16",          6, 0, ARM_HAS_SINGLE | ARM_HAS_FMA},
    {"fpv5-sp-d16",          8, 0, ARM_HAS_SINGLE | ARM_HAS_FMA},
    {"fpv5-d16",             8, 0, VFP4},
};

// A name of -mcpu= or -march= with its architecture, the unit that it has, and the one that `+fp` gives it.
typedef struct {
    const char *name, *architecture, *unit, *optional_unit;
} Processor;

static const Processor processors[] = {
    {"armv7-a",         "armv7-a",  "softvfp",       "vfpv3-d16"},
    {"armv7ve",         "armv7ve",  "softvfp",       "vfpv4-d16"},
    {"armv8-a",         "armv8-a",  "softvfp",       "fp-armv8"},
    {"armv7-m",         "armv7-m",  "softvfp",       NULL},
    {"armv7e-m",        "armv7e-m", "softvfp",       "fpv4-sp-d16"},
    {"generic-armv7-a", "armv7-a",  "vfpv3-d16",     NULL},
    {"cortex-a5",       "armv7-a",  "neon-fp16",     NULL},
    {"cortex-a8",       "armv7-a",  "neon",          NULL},
    {"cortex-a9",       "armv7-a",  "neon-fp16",     NULL},
    {"cortex-a7",       "armv7ve",  "neon-vfpv4",    NULL},
    {"cortex-a12",      "armv7ve",  "neon-vfpv4",    NULL},
    {"cortex-a15",      "armv7ve",  "neon-vfpv4",    NULL},
    {"cortex-a17",      "armv7ve",  "neon-vfpv4",    NULL},
    {"cortex-a32",      "armv8-a",  "neon-fp-armv8", NULL},
    {"cortex-a35",      "armv8-a",  "neon-fp-armv8", NULL},
    {"cortex-a53",      "armv8-a",  "neon-fp-armv8", NULL},
    {"cortex-a57",      "armv8-a",  "neon-fp-armv8", NULL},
    {"cortex-a72",      "armv8-a",  "neon-fp-armv8", NULL},
    {"cortex-m3",       "armv7-m",  "softvfp",       NULL},
    {"cortex-m4",       "armv7e-m", "fpv4-sp-d16",   NULL},
    {"cortex-m7",       "armv7e-m", "fpv5-d16",      NULL},
};

// Other names of units, as extensions of -march= and as values of -mfpu=.
static const char *const unit_aliases[][2] = {
    {"nofp", "softvfp"}, {"vfp3", "vfpv3"}, {"neon-vfpv3", "neon"}, {"fpv5", "fpv5-sp-d16"}, {"fp.dp", "fpv5-d16"},
    {"nofp.dp", "fpv5-sp-d16"}, {"crypto", "crypto-neon-fp-armv8"},
};
// clang-format on

const ArmArchitecture *arm_architecture(const CodeOptions *options) {
    return &architectures[options->features >> ARCHITECTURE_SHIFT & INDEX_MASK];
}

const ArmFloatUnit *arm_float_unit(const CodeOptions *options) {
    return &units[options->features >> UNIT_SHIFT & INDEX_MASK];
}

static bool is_word(const char *text, const char *word) {
    size_t length = strcspn(text, "+");
    return strlen(word) == length && memcmp(text, word, length) == 0;
}

static const Processor *find_processor(const char *text) {
    for (size_t i = 0; i < COUNT_OF(processors); i++)
        if (is_word(text, processors[i].name))
            return &processors[i];
    return NULL;
}

static const ArmFloatUnit *find_unit(const char *text) {
    for (size_t i = 0; i < COUNT_OF(unit_aliases); i++)
        if (is_word(text, unit_aliases[i][0]))
            text = unit_aliases[i][1];
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (is_word(text, units[i].name))
            return &units[i];
    return NULL;
}

// The unit of a processor with these extensions, or null if one is unknown. Those for system code change nothing here.
static const ArmFloatUnit *extended_unit(const Processor *processor, const char *text) {
    const ArmFloatUnit *unit = find_unit(processor->unit);
    bool is_version_8 = strcmp(processor->architecture, "armv8-a") == 0;
    bool has_version_4 = strcmp(processor->architecture, "armv7ve") == 0;
    while (unit && (text = strchr(text, '+'))) {
        text++;
        if (is_word(text, "fp"))
            unit = processor->optional_unit ? find_unit(processor->optional_unit) : NULL;
        else if (is_word(text, "simd"))
            unit = find_unit(is_version_8 ? "neon-fp-armv8" : has_version_4 ? "neon-vfpv4" : "neon");
        else if (!is_word(text, "nosimd") && !is_word(text, "mp") && !is_word(text, "sec") && !is_word(text, "crc"))
            unit = find_unit(text);
    }
    return unit;
}

static uint32_t architecture_features(const char *name) {
    uint32_t index = 0;
    while (strcmp(architectures[index].name, name) != 0)
        index++;
    return index << ARCHITECTURE_SHIFT | architectures[index].features;
}

static uint32_t unit_features(const ArmFloatUnit *unit) {
    return (uint32_t)(unit - units) << UNIT_SHIFT | unit->features;
}

// As in gcc, -march overrules -mcpu, and -mfpu what either implies.
const char *arm_settle_options(Options *options, Arena *arena) {
    const char *name = options->architecture ? options->architecture : options->cpu ? options->cpu : "generic-armv7-a";
    const Processor *processor = find_processor(name);
    const ArmFloatUnit *unit = processor ? extended_unit(processor, name) : NULL;
    if (!unit)
        return arena_format(arena, "'%s' is not supported; hone needs Armv7-A or later, or Armv7-M or Armv7E-M", name);
    if (options->float_unit && strcmp(options->float_unit, "auto") != 0 && !(unit = find_unit(options->float_unit)))
        return arena_format(arena, "'-mfpu=%s' is not supported; hone needs VFPv3 or later", options->float_unit);
    if (!unit->features && options->float_abi != FLOAT_ABI_SOFT && processor->optional_unit && !strchr(name, '+'))
        unit = find_unit(processor->optional_unit);
    if (options->float_abi == FLOAT_ABI_SOFT)
        unit = units;
    if (!unit->features && options->float_abi == FLOAT_ABI_HARD)
        return "'-mfloat-abi=hard' needs a processor with a floating-point unit";
    uint32_t features = architecture_features(processor->architecture) | unit_features(unit);
    if (features & ARM_PROFILE_M && options->avoids_thumb)
        return arena_format(arena, "'%s' has only the Thumb instruction set", name);
    options->code.features = features | (options->avoids_thumb ? 0 : ARM_THUMB) |
                             (options->float_abi == FLOAT_ABI_HARD ? ARM_HARD_FLOAT : 0);
    options->architecture_extensions = name + strcspn(name, "+");
    options->architecture = processor->architecture;
    options->cpu = NULL;
    options->float_unit = unit->name;
    return NULL;
}

bool arm_apply_option(CodeOptions *options, const char *option) {
    const ArmFloatUnit *unit = strncmp(option, "fpu=", 4) == 0 ? find_unit(option + 4) : NULL;
    if (unit && unit->features && options->features & ARM_HAS_SINGLE)
        options->features = (options->features & ~(INDEX_MASK << UNIT_SHIFT | VFP4)) | unit_features(unit);
    else if (strcmp(option, "thumb") == 0)
        options->features |= ARM_THUMB;
    else if (strcmp(option, "arm") == 0 && !(options->features & ARM_PROFILE_M))
        options->features &= ~(uint32_t)ARM_THUMB;
    else if (strcmp(option, "general-regs-only") == 0)
        options->general_regs_only = true;
    else
        return false;
    return true;
}

const char *arm_library_variant(const Options *options, Arena *arena) {
    uint32_t features = options->code.features;
    const char *architecture = !(features & ARM_PROFILE_M) ? "v7-a" : features & ARM_HAS_DSP ? "v7e-m" : "v7-m";
    if (!(features & ARM_HAS_SINGLE))
        return arena_format(arena, "thumb/%s/nofp", architecture);
    return arena_format(arena, "thumb/%s+%s/%s", architecture,
                        features & ARM_PROFILE_M && features & ARM_HAS_DOUBLE ? "dp" : "fp",
                        features & ARM_HARD_FLOAT ? "hard" : "softfp");
}

// No macro promises the intrinsics of <arm_neon.h> or <arm_acle.h>.
void arm_define_macros(const Options *options, Buffer *out) {
    // Each holds if the features under the mask are as wanted.
    static const struct {
        uint32_t mask, wanted;
        const char *text;
    } macros[] = {
        {0, 0, "__arm__ 1"},
        {0, 0, "__ARMEL__ 1"},
        {0, 0, "__APCS_32__ 1"},
        {0, 0, "__ARM_32BIT_STATE 1"},
        {0, 0, "__ARM_EABI__ 1"},
        {0, 0, "__VFP_FP__ 1"},
        {0, 0, "__THUMB_INTERWORK__ 1"},
        {0, 0, "__ARM_ARCH_ISA_THUMB 2"},
        {0, 0, "__ARM_ASM_SYNTAX_UNIFIED__ 1"},
        {0, 0, "__ARM_FEATURE_CLZ 1"},
        {0, 0, "__ARM_FEATURE_UNALIGNED 1"},
        {ARM_PROFILE_M, 0, "__ARM_ARCH_ISA_ARM 1"},
        {ARM_PROFILE_M, 0, "__ARM_FEATURE_LDREX 15"},
        {ARM_PROFILE_M, ARM_PROFILE_M, "__ARM_FEATURE_LDREX 7"},
        {ARM_THUMB, ARM_THUMB, "__thumb__ 1"},
        {ARM_THUMB, ARM_THUMB, "__thumb2__ 1"},
        {ARM_THUMB, ARM_THUMB, "__THUMBEL__ 1"},
        {ARM_HAS_DIVIDE, ARM_HAS_DIVIDE, "__ARM_ARCH_EXT_IDIV__ 1"},
        {ARM_HAS_DIVIDE, ARM_HAS_DIVIDE, "__ARM_FEATURE_IDIV 1"},
        {ARM_HAS_DSP, ARM_HAS_DSP, "__ARM_FEATURE_DSP 1"},
        {ARM_HAS_FMA, ARM_HAS_FMA, "__ARM_FEATURE_FMA 1"},
        {VFP3, 0, "__SOFTFP__ 1"},
        {VFP3, ARM_HAS_SINGLE, "__ARM_FP 4"},
        {VFP3, VFP3, "__ARM_FP 12"},
        {ARM_HARD_FLOAT, 0, "__ARM_PCS 1"},
        {ARM_HARD_FLOAT, ARM_HARD_FLOAT, "__ARM_PCS_VFP 1"},
    };
    const ArmArchitecture *architecture = arm_architecture(&options->code);
    for (size_t i = 0; i < COUNT_OF(macros); i++)
        if ((options->code.features & macros[i].mask) == macros[i].wanted)
            buffer_format(out, "#define %s\n", macros[i].text);
    buffer_format(out, "#define __ARM_ARCH %d\n#define __ARM_ARCH_%s__ 1\n#define __ARM_ARCH_PROFILE %d\n",
                  architecture->version, architecture->macro, architecture->profile);
    buffer_format(out, "#define __ARM_SIZEOF_MINIMAL_ENUM %d\n#define __ARM_SIZEOF_WCHAR_T %d\n",
                  options->short_enums ? 1 : 4, options->short_wchar ? 2 : 4);
}
