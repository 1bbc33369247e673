// What the target-neutral parts of the compiler know of AArch64.
#include "target/aarch64/target.h"

#include "target/aarch64/intrinsics.h"

static bool is_native(const CodeOptions *options, IrOp op, IrType type) {
    if (op == IR_LOAD || op == IR_STORE)
        return type != IR_I128 && ir_type_size(type) <= 16;
    if (op == IR_POPCOUNT && options->general_regs_only)
        return false;
    return ir_is_word(type) || type == IR_F32 || type == IR_F64;
}

static unsigned vector_size(const CodeOptions *options) {
    (void)options;
    return 16;
}

static bool is_legal(const IrFunction *function, Value value, bool is_used) {
    (void)is_used;
    const IrInstr *instr = ir_instr(function, value);
    if (ir_is_vector(instr->type) && instr->op != IR_SELECT)
        return true;
    switch (instr->op) {
    case IR_POPCOUNT:
        return !function->options.general_regs_only;
    case IR_SDIV:
    case IR_UDIV:
    case IR_SREM:
    case IR_UREM:
        return instr->type != IR_I128;
    case IR_SELECT:
        return ir_type_size(instr->type) < 16 || instr->type == IR_I128;
    case IR_FCONVERT:
        return instr->type != IR_F128 && ir_type_of(function, ir_arg(function, value, 0)) != IR_F128;
    case IR_FADD:
    case IR_FSUB:
    case IR_FMUL:
    case IR_FDIV:
    case IR_FSQRT:
    case IR_FCMP:
    case IR_SITOF:
    case IR_UITOF:
    case IR_FTOSI:
    case IR_FTOUI:
        return is_native(&function->options, instr->op, instr->type) &&
               is_native(&function->options, instr->op, ir_type_of(function, ir_arg(function, value, 0)));
    default:
        return true;
    }
}

static void define_extension_macros(const CodeOptions *options, Buffer *out) {
    const uint32_t crypto = A64_HAS_AES | A64_HAS_SHA2;
    uint32_t features = options->features & (options->general_regs_only ? A64_HAS_CRC | A64_HAS_LSE : UINT32_MAX);
    define_feature_macros(a64_features, features, out);
    if ((features & crypto) == crypto)
        buffer_add_string(out, "#define __ARM_FEATURE_CRYPTO 1\n");
    if (features & A64_HAS_SHA3)
        buffer_add_string(out, "#define __ARM_FEATURE_SHA512 1\n");
    if (!options->general_regs_only)
        buffer_add_string(out, "#define __ARM_FP 14\n"
                               "#define __ARM_FEATURE_FMA 1\n"
                               "#define __ARM_FEATURE_NUMERIC_MAXMIN 1\n"
                               "#define __ARM_NEON 1\n"
                               "#define __FP_FAST_FMA 1\n"
                               "#define __FP_FAST_FMAF 1\n");
}

static void define_macros(const Options *options, Buffer *out) {
    buffer_add_string(out, "#define __aarch64__ 1\n"
                           "#define __AARCH64EL__ 1\n"
                           "#define __AARCH64_CMODEL_SMALL__ 1\n"
                           "#define __ARM_64BIT_STATE 1\n"
                           "#define __ARM_ALIGN_MAX_PWR 28\n"
                           "#define __ARM_ALIGN_MAX_STACK_PWR 16\n"
                           "#define __ARM_ARCH_8A 1\n"
                           "#define __ARM_ARCH_ISA_A64 1\n"
                           "#define __ARM_ARCH_PROFILE 65\n"
                           "#define __ARM_FEATURE_CLZ 1\n"
                           "#define __ARM_FEATURE_IDIV 1\n"
                           "#define __ARM_FEATURE_UNALIGNED 1\n"
                           "#define __ARM_PCS_AAPCS64 1\n"
                           "#define __GCC_HAVE_SYNC_COMPARE_AND_SWAP_8 1\n");
    buffer_format(out, "#define __ARM_ARCH %d\n",
                  options->architecture && strncmp(options->architecture, "armv9", 5) == 0 ? 9 : 8);
    buffer_format(out, "#define __ARM_SIZEOF_MINIMAL_ENUM %d\n", options->short_enums ? 1 : 4);
    buffer_format(out, "#define __ARM_SIZEOF_WCHAR_T %d\n", options->short_wchar ? 2 : 4);
    define_extension_macros(&options->code, out);
    if (options->code.cf_protection & CF_PROTECT_BRANCH)
        buffer_add_string(out, "#define __ARM_FEATURE_BTI_DEFAULT 1\n");
    if (options->code.cf_protection & CF_PROTECT_RETURN)
        buffer_add_string(out, "#define __ARM_FEATURE_PAC_DEFAULT 1\n");
}

static const IrAsm *builtin_asm(const char *name) {
    static const IrAsmOperand pointer = {"=r", .type = IR_P64, .is_output = true};
    static const IrAsmOperand output = {"=r", .type = IR_I32, .is_output = true};
    static const IrAsmOperand input = {"r", .type = IR_I64};
    static const NamedAsm builtins[] = {
        {"thread_pointer", {"mrs\t%0, tpidr_el0", &pointer, 1, .is_volatile = false}},
        {"aarch64_get_fpcr", {"mrs\t%x0, fpcr", &output, 1, .is_volatile = true}},
        {"aarch64_get_fpsr", {"mrs\t%x0, fpsr", &output, 1, .is_volatile = true}},
        {"aarch64_set_fpcr", {"msr\tfpcr, %x0", &input, 1, .is_volatile = true, .clobbers_memory = true}},
        {"aarch64_set_fpsr", {"msr\tfpsr, %x0", &input, 1, .is_volatile = true, .clobbers_memory = true}},
    };
    return find_named_asm(builtins, COUNT_OF(builtins), name);
}

const Target aarch64_target = {
    .triple = "aarch64-linux-gnu",
    .tools = {.emulation = "aarch64linux", .dynamic_loader = "/lib/ld-linux-aarch64.so.1", .assembler_option = "-EL"},
    .layout =
        {
            .pointer_size = 8,
            .int64_alignment = 8,
            .long_double = IR_F128,
            .long_double_size = 16,
            .long_double_alignment = 16,
            .biggest_alignment = 16,
            .largest_atomic = 8,
            .has_int128 = true,
            .unnamed_bit_fields_align = true,
            .names_arm_vectors = true,
            .va_list = VA_LIST_AARCH64,
        },
    .costs = {.integer_registers = 27,
              .largest_index_scale = 8,
              .has_widening_multiply = true,
              .rounds_ties_away = true,
              .largest_free_step = 255,
              .largest_chained_constant = A64_LARGEST_CHAINED_IMMEDIATE,
              .is_native = is_native,
              .vector_size = vector_size,
              .vector_cost = a64_vector_cost},
    .has_frame_records = true,
    .abi = &aarch64_abi,
    .machine = &aarch64_machine,
    .longest_copy = 256,
    .longest_small_copy = 64,
    .is_legal = is_legal,
    .define_macros = define_macros,
    .asm_constraint = a64_asm_constraint,
    .is_register_name = a64_is_register_name,
    .intrinsics = &a64_intrinsics,
    .features = a64_features,
    .apply_option = a64_apply_option,
    .builtin_asm = builtin_asm,
};
