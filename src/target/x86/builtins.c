// The builtins whose meaning is x86's own: single instructions, and questions about the processor.
#include "ir/asm.h"
#include "target/x86/target.h"

const IrAsm *x86_builtin_asm(const char *name) {
    static const IrAsmOperand pointer = {"=r", .type = IR_P64, .is_output = true};
    static const IrAsmOperand counter = {"=a", .type = IR_I64, .is_output = true};
    static const IrAsmOperand stored = {"=m", .type = IR_I32, .is_output = true, .is_address = true};
    static const IrAsmOperand loaded = {"m", .type = IR_I32, .is_address = true};
    static const char *const high_half[] = {"rdx"};
    static const char *const callee_saved[] = {"rbx", "r12", "r13", "r14", "r15"};
    static const NamedAsm builtins[] = {
        {"ia32_pause", {"pause", .is_volatile = true, .clobbers_memory = true}},
        {"ia32_lfence", {"lfence", .is_volatile = true, .clobbers_memory = true}},
        {"ia32_sfence", {"sfence", .is_volatile = true, .clobbers_memory = true}},
        {"ia32_mfence", {"mfence", .is_volatile = true, .clobbers_memory = true}},
        {"ia32_stmxcsr", {"stmxcsr %0", &stored, 1, .is_volatile = true}},
        {"ia32_ldmxcsr", {"ldmxcsr %0", &loaded, 1, .is_volatile = true, .clobbers_memory = true}},
        {"ia32_rdtsc",
         {"rdtsc; shlq $32, %%rdx; orq %%rdx, %0", &counter, 1, .clobbers = {(const char **)high_half, 1, 1},
          .is_volatile = true}},
        {"thread_pointer", {"movq %%fs:0, %0", &pointer, 1, .is_volatile = false}},
        {"unwind_init",
         {"", .clobbers = {(const char **)callee_saved, COUNT_OF(callee_saved), COUNT_OF(callee_saved)},
          .is_volatile = true}},
    };
    return find_named_asm(builtins, COUNT_OF(builtins), name);
}

const IrAsm *i386_builtin_asm(const char *name) {
    static const IrAsmOperand pointer = {"=r", .type = IR_P32, .is_output = true};
    static const IrAsmOperand counter = {"=A", .type = IR_I64, .is_output = true};
    static const char *const callee_saved[] = {"ebx", "esi", "edi"};
    static const NamedAsm builtins[] = {
        {"ia32_rdtsc", {"rdtsc", &counter, 1, .is_volatile = true}},
        {"thread_pointer", {"movl %%gs:0, %0", &pointer, 1, .is_volatile = false}},
        {"unwind_init",
         {"", .clobbers = {(const char **)callee_saved, COUNT_OF(callee_saved), COUNT_OF(callee_saved)},
          .is_volatile = true}},
    };
    const IrAsm *own = find_named_asm(builtins, COUNT_OF(builtins), name);
    return own ? own : x86_builtin_asm(name);
}

// clang-format off
// By the number of their bit in libgcc's tables.
static const char *const features[] = {
    "cmov", "mmx", "popcnt", "sse", "sse2", "sse3", "ssse3", "sse4.1", "sse4.2", "avx", "avx2", "sse4a", "fma4", "xop",
    "fma", "avx512f", "bmi", "bmi2", "aes", "pclmul", "avx512vl", "avx512bw", "avx512dq", "avx512cd", "avx512er",
    "avx512pf", "avx512vbmi", "avx512ifma", "avx5124vnniw", "avx5124fmaps", "avx512vpopcntdq", "avx512vbmi2", "gfni",
    "vpclmulqdq", "avx512vnni", "avx512bitalg", "avx512bf16", "avx512vp2intersect", "3dnow", "3dnowp", "adx", "abm",
    "cldemote", "clflushopt", "clwb", "clzero", "cmpxchg16b", "cmpxchg8b", "enqcmd", "f16c", "fsgsbase", "fxsave",
    "hle", "ibt", "lahf_lm", "lm", "lwp", "lzcnt", "movbe", "movdir64b", "movdiri", "mwaitx", "osxsave", "pconfig",
    "pku", "prefetchwt1", "prfchw", "ptwrite", "rdpid", "rdrnd", "rdseed", "rtm", "serialize", "sgx", "sha", "shstk",
    "tbm", "tsxldtrk", "vaes", "waitpkg", "wbnoinvd", "xsave", "xsavec", "xsaveopt", "xsaves", "amx-tile", "amx-int8",
    "amx-bf16", "uintr", "hreset", "kl", "aeskle", "widekl", "avxvnni", "avx512fp16", "x86-64", "x86-64-v2",
    "x86-64-v3", "x86-64-v4",
};

// By the numbers that libgcc puts in the first three words of `__cpu_model`.
static const char *const vendors[] = {[1] = "intel", "amd"};
static const char *const families[] = {
    [1] = "bonnell", "core2", "corei7", "amdfam10h", "amdfam15h", "silvermont", "knl", "btver1", "btver2", "amdfam17h",
    "knm", "goldmont", "goldmont-plus", "tremont", "amdfam19h",
};
static const char *const models[] = {
    [1] = "nehalem", "westmere", "sandybridge", "barcelona", "shanghai", "istanbul", "bdver1", "bdver2", "bdver3",
    "bdver4", "znver1", "ivybridge", "haswell", "broadwell", "skylake", "skylake-avx512", "cannonlake",
    "icelake-client", "icelake-server", "znver2", "cascadelake", "tigerlake", "cooperlake", "sapphirerapids",
    "alderlake", "znver3", "rocketlake",
};
// clang-format on

static bool find_name(const char *const *names, size_t count, const char *name, uint32_t *number) {
    for (*number = 0; *number < count; ++*number)
        if (names[*number] && strcmp(names[*number], name) == 0)
            return true;
    return false;
}

static bool find_processor_test(const char *name, CpuTest *test) {
    name = strcmp(name, "atom") == 0 ? "bonnell" : strcmp(name, "slm") == 0 ? "silvermont" : name;
    uint32_t number;
    int word = find_name(vendors, COUNT_OF(vendors), name, &number)     ? 0
               : find_name(families, COUNT_OF(families), name, &number) ? 1
               : find_name(models, COUNT_OF(models), name, &number)     ? 2
                                                                        : -1;
    *test = (CpuTest){"__cpu_model", word * 4, UINT32_MAX, number};
    return word >= 0;
}

bool x86_find_cpu_test(const char *name, bool is_feature, CpuTest *test) {
    enum { FIRST_FEATURES_OFFSET = 12 };
    if (!is_feature)
        return find_processor_test(name, test);
    uint32_t number;
    if (!find_name(features, COUNT_OF(features), name, &number))
        return false;
    uint32_t bit = 1u << number % 32;
    *test = number < 32 ? (CpuTest){"__cpu_model", FIRST_FEATURES_OFFSET, bit, bit}
                        : (CpuTest){"__cpu_features2", (number / 32 - 1) * 4, bit, bit};
    return true;
}
