// The builtins whose meaning is x86's own: single instructions, and questions about the processor.
#include "ir/asm.h"
#include "target/x86/target.h"

typedef struct {
    const char *name;
    IrAsm statement;
} NamedAsm;

static const IrAsm *find_asm(const NamedAsm *builtins, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(builtins[i].name, name) == 0)
            return &builtins[i].statement;
    return NULL;
}

const IrAsm *x86_builtin_asm(const char *name) {
    static const IrAsmOperand pointer = {"=r", .type = IR_P64, .is_output = true};
    static const IrAsmOperand counter = {"=a", .type = IR_I64, .is_output = true};
    static const char *const high_half[] = {"rdx"};
    static const char *const callee_saved[] = {"rbx", "r12", "r13", "r14", "r15"};
    static const NamedAsm builtins[] = {
        {"ia32_pause", {"pause", .is_volatile = true, .clobbers_memory = true}},
        {"ia32_lfence", {"lfence", .is_volatile = true, .clobbers_memory = true}},
        {"ia32_sfence", {"sfence", .is_volatile = true, .clobbers_memory = true}},
        {"ia32_mfence", {"mfence", .is_volatile = true, .clobbers_memory = true}},
        {"ia32_rdtsc",
         {"rdtsc; shlq $32, %%rdx; orq %%rdx, %0", &counter, 1, .clobbers = {(const char **)high_half, 1, 1},
          .is_volatile = true}},
        {"thread_pointer", {"movq %%fs:0, %0", &pointer, 1, .is_volatile = false}},
        {"unwind_init",
         {"", .clobbers = {(const char **)callee_saved, COUNT_OF(callee_saved), COUNT_OF(callee_saved)},
          .is_volatile = true}},
    };
    return find_asm(builtins, COUNT_OF(builtins), name);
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
    const IrAsm *own = find_asm(builtins, COUNT_OF(builtins), name);
    return own ? own : x86_builtin_asm(name);
}

// By the number of their bit in libgcc's tables.
static const char *const features[] = {
    "cmov",
    "mmx",
    "popcnt",
    "sse",
    "sse2",
    "sse3",
    "ssse3",
    "sse4.1",
    "sse4.2",
    "avx",
    "avx2",
    "sse4a",
    "fma4",
    "xop",
    "fma",
    "avx512f",
    "bmi",
    "bmi2",
    "aes",
    "pclmul",
    "avx512vl",
    "avx512bw",
    "avx512dq",
    "avx512cd",
    "avx512er",
    "avx512pf",
    "avx512vbmi",
    "avx512ifma",
    "avx5124vnniw",
    "avx5124fmaps",
    "avx512vpopcntdq",
    "avx512vbmi2",
    "gfni",
    "vpclmulqdq",
    "avx512vnni",
    "avx512bitalg",
    "avx512bf16",
    [40] = "adx",
    [49] = "f16c",
    [57] = "lzcnt",
    "movbe",
    [69] = "rdrnd",
    "rdseed",
    [74] = "sha",
    [78] = "vaes",
    [81] = "xsave",
    [95] = "x86-64",
    "x86-64-v2",
    "x86-64-v3",
    "x86-64-v4",
};

static const char *const vendors[] = {[1] = "intel", "amd"};

bool x86_find_cpu_test(const char *name, bool is_feature, CpuTest *test) {
    enum { FIRST_FEATURES_OFFSET = 12 };
    const char *const *names = is_feature ? features : vendors;
    for (uint32_t i = 0; i < (is_feature ? COUNT_OF(features) : COUNT_OF(vendors)); i++) {
        if (!names[i] || strcmp(names[i], name) != 0)
            continue;
        uint32_t bit = 1u << i % 32;
        if (!is_feature)
            *test = (CpuTest){"__cpu_model", 0, UINT32_MAX, i};
        else if (i < 32)
            *test = (CpuTest){"__cpu_model", FIRST_FEATURES_OFFSET, bit, bit};
        else
            *test = (CpuTest){"__cpu_features2", (i / 32 - 1) * 4, bit, bit};
        return true;
    }
    return false;
}
