// What the target-neutral parts of the compiler know of x86-64 and i386.
#include "target/x86/target.h"

#include "target/x86/intrinsics.h"

static bool is_native(const CodeOptions *options, IrOp op, IrType type) {
    if (op == IR_LOAD || op == IR_STORE)
        return type != IR_I128 && ir_type_size(type) <= 16;
    if (op == IR_FMA || op == IR_FROUND)
        return (type == IR_F32 || type == IR_F64) && x86_has(options, op == IR_FMA ? X86_HAS_FMA : X86_HAS_SSE4_1);
    if (type == IR_F80)
        return op != IR_SELECT;
    if (type == IR_F32 || type == IR_F64)
        return op != IR_UITOF;
    return ir_is_word(type) && (op != IR_POPCOUNT || x86_has(options, X86_HAS_POPCNT)) && op != IR_FTOUI;
}

static unsigned vector_cost(const CodeOptions *options, const VectorOperation *operation) {
    return x86_vector_cost(options, operation, 8);
}

static uint32_t masked_access(const CodeOptions *options, IrType type, bool is_store) {
    unsigned size = ir_type_size(ir_element_type(type));
    if (x86_vector_size(options) < 32 || ir_type_size(type) < 16 || size < 4)
        return 0;
    if (is_store)
        return size == 4 ? X86_VMASKMOVPS_TO : X86_VMASKMOVPD_TO;
    return size == 4 ? X86_VMASKMOVPS : X86_VMASKMOVPD;
}

static unsigned i386_vector_cost(const CodeOptions *options, const VectorOperation *operation) {
    return x86_vector_cost(options, operation, 4);
}

static bool i386_is_native(const CodeOptions *options, IrOp op, IrType type) {
    return type != IR_I64 && is_native(options, op, type);
}

static bool works_on_halves(const CodeOptions *options, IrOp op, IrType type) {
    (void)options;
    return op != IR_JOIN && type == IR_I64;
}

static bool i386_works_on_halves(const CodeOptions *options, IrOp op, IrType type) {
    (void)options;
    return type == (op == IR_JOIN ? IR_F64 : IR_I32);
}

static bool is_soft_float(IrType type) {
    return type == IR_F16 || type == IR_F128;
}

static bool is_wide_atomic_access(const IrFunction *function, const IrInstr *access) {
    IrType type = access->op == IR_LOAD ? access->type : ir_type_of(function, ir_resolve(function, access->arg[1]));
    return access->flags & IR_ORDERING_MASK && ir_type_size(type) > ir_type_size(function->module->size_type);
}

static bool is_legal(const IrFunction *function, Value value, bool is_used) {
    const IrInstr *instr = ir_instr(function, value);
    if (ir_is_vector(instr->type))
        return instr->op != IR_SELECT;
    bool is_wide = ir_is_integer(instr->type) && instr->type > function->module->size_type;
    switch (instr->op) {
    case IR_LOAD:
    case IR_STORE:
        return !function->options.general_regs_only || !is_wide_atomic_access(function, instr);
    case IR_POPCOUNT:
        return !is_wide && x86_has(&function->options, X86_HAS_POPCNT);
    case IR_UITOF:
    case IR_FTOUI:
        return false;
    case IR_SDIV:
    case IR_UDIV:
    case IR_SREM:
    case IR_UREM:
        return !is_wide;
    case IR_SELECT:
        return instr->type != IR_F80 && instr->type != IR_F128;
    case IR_FADD:
    case IR_FSUB:
    case IR_FMUL:
    case IR_FDIV:
    case IR_FSQRT:
    case IR_FCMP:
    case IR_SITOF:
    case IR_FTOSI:
    case IR_FCONVERT: {
        IrType from = ir_type_of(function, ir_arg(function, value, 0));
        return !is_soft_float(from) && !is_soft_float(instr->type) && from != IR_I128 && instr->type != IR_I128;
    }
    case IR_ATOMIC_UPDATE:
        return !is_wide && (instr->aux <= IR_UPDATE_SUB || (instr->aux != IR_UPDATE_NAND && !is_used));
    default:
        return true;
    }
}

static void define_shared_macros(const Options *options, Buffer *out) {
    buffer_add_string(out, "#define __GCC_HAVE_SYNC_COMPARE_AND_SWAP_8 1\n");
    if (!options->code.general_regs_only)
        buffer_add_string(out, "#define __FXSR__ 1\n"
                               "#define __SSE_MATH__ 1\n"
                               "#define __SSE2_MATH__ 1\n");
    x86_define_feature_macros(&options->code, out);
    static const char *const conventions[] = {"cdecl", "stdcall", "fastcall", "thiscall"};
    for (size_t i = 0; options->ms_extensions && i < COUNT_OF(conventions); i++)
        for (const char *prefix = "__"; *prefix; prefix++)
            buffer_format(out, "#define %s%s __attribute__((__%s__))\n", prefix, conventions[i], conventions[i]);
    if (options->code.cf_protection)
        buffer_format(out, "#define __CET__ %d\n", options->code.cf_protection);
}

static void define_macros(const Options *options, Buffer *out) {
    buffer_add_string(out, "#define __x86_64__ 1\n"
                           "#define __x86_64 1\n"
                           "#define __amd64__ 1\n"
                           "#define __amd64 1\n"
                           "#define __k8__ 1\n"
                           "#define __k8 1\n"
                           "#define __code_model_small__ 1\n");
    define_shared_macros(options, out);
}

static void i386_define_macros(const Options *options, Buffer *out) {
    buffer_add_string(out, "#define __i386__ 1\n"
                           "#define __i386 1\n"
                           "#define __i686__ 1\n"
                           "#define __i686 1\n"
                           "#define __pentiumpro__ 1\n"
                           "#define __pentiumpro 1\n"
                           "#define __ILP32__ 1\n"
                           "#define _ILP32 1\n"
                           "#define __code_model_32__ 1\n");
    if (options->gnu)
        buffer_add_string(out, "#define i386 1\n");
    define_shared_macros(options, out);
}

const Target x86_64_target = {
    .triple = "x86_64-linux-gnu",
    .tools = {.emulation = "elf_x86_64", .dynamic_loader = "/lib64/ld-linux-x86-64.so.2", .assembler_option = "--64"},
    .layout =
        {
            .pointer_size = 8,
            .int64_alignment = 8,
            .long_double = IR_F80,
            .long_double_size = 16,
            .long_double_alignment = 16,
            .biggest_alignment = 16,
            .largest_atomic = 8,
            .char_is_signed = true,
            .wchar_is_signed = true,
            .has_int128 = true,
            .aligns_vectors_to_size = true,
            .va_list = VA_LIST_X86_64,
        },
    .costs = {.integer_registers = 15,
              .largest_index_scale = 8,
              .is_native = is_native,
              .vector_size = x86_vector_size,
              .vector_cost = vector_cost,
              .masked_access = masked_access},
    .abi = &x86_64_abi,
    .machine = &x86_64_machine,
    .longest_copy = X86_LONGEST_INLINE_COPY,
    .longest_small_copy = 32,
    .is_legal = is_legal,
    .works_on_halves = works_on_halves,
    .define_macros = define_macros,
    .asm_constraint = x86_asm_constraint,
    .is_register_name = x86_is_register_name,
    .features = x86_features,
    .default_features = X86_64_BASELINE,
    .apply_option = x86_64_apply_option,
    .intrinsics = &x86_intrinsics,
    .builtin_asm = x86_builtin_asm,
    .find_cpu_test = x86_find_cpu_test,
};

const Target i386_target = {
    .triple = "i686-linux-gnu",
    .tools = {.emulation = "elf_i386", .dynamic_loader = "/lib/ld-linux.so.2", .assembler_option = "--32"},
    .layout =
        {
            .pointer_size = 4,
            .int64_alignment = 4,
            .long_double = IR_F80,
            .long_double_size = 12,
            .long_double_alignment = 4,
            .biggest_alignment = 16,
            .largest_atomic = 8,
            .char_is_signed = true,
            .wchar_is_signed = true,
            .wchar_is_long = true,
            .aligns_vectors_to_size = true,
            .va_list = VA_LIST_POINTER,
        },
    .costs = {.integer_registers = 7,
              .keeps_vectors_rolled = true,
              .largest_index_scale = 8,
              .is_native = i386_is_native,
              .vector_size = x86_vector_size,
              .vector_cost = i386_vector_cost,
              .masked_access = masked_access},
    .abi = &i386_abi,
    .machine = &i386_machine,
    .longest_copy = X86_LONGEST_INLINE_COPY,
    .longest_small_copy = 32,
    .is_legal = is_legal,
    .works_on_halves = i386_works_on_halves,
    .has_stack_conventions = true,
    .define_macros = i386_define_macros,
    .asm_constraint = x86_asm_constraint,
    .is_register_name = i386_is_register_name,
    .features = x86_features,
    .default_features = X86_64_BASELINE,
    .apply_option = x86_64_apply_option,
    .intrinsics = &x86_intrinsics,
    .builtin_asm = i386_builtin_asm,
    .find_cpu_test = x86_find_cpu_test,
};
