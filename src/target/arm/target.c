// What the target-neutral parts of the compiler know of 32-bit ARM.
#include "target/arm/target.h"

#include "ir/known_bits.h"

static bool computes_in(const CodeOptions *options, IrType type) {
    if (ir_is_float(type))
        return options->features & (type == IR_F32 ? ARM_HAS_SINGLE : ARM_HAS_DOUBLE);
    return ir_type_size(type) <= 4;
}

static bool is_division(IrOp op) {
    return op >= IR_SDIV && op <= IR_UREM;
}

static bool is_native(const CodeOptions *options, IrOp op, IrType type) {
    if (ir_is_vector(type) || ir_type_size(type) > 8 || op == IR_POPCOUNT || op == IR_FROUND)
        return false;
    if (is_division(op))
        return options->features & ARM_HAS_DIVIDE && computes_in(options, type);
    if (op == IR_FMA && !(options->features & ARM_HAS_FMA))
        return false;
    return ir_is_word(type) || op == IR_LOAD || op == IR_STORE || op == IR_SELECT || computes_in(options, type);
}

static bool is_legal(const IrFunction *function, Value value, bool is_used) {
    (void)is_used;
    const IrInstr *instr = ir_instr(function, value);
    const CodeOptions *options = &function->options;
    IrOp op = instr->op;
    if (op == IR_POPCOUNT || is_division(op) || op == IR_FMA)
        return is_native(options, op, instr->type);
    if (op >= IR_SHL && op <= IR_ASHR && instr->type == IR_I64) { // What is known to stay within a word is cheap.
        Value count = ir_arg(function, value, 1);
        return ir_op(function, count) == IR_CONST || ir_possible_bits(function, count) < 32;
    }
    if (op == IR_ATOMIC_UPDATE)
        return instr->type != IR_I64;
    if (op == IR_FCMP || (op >= IR_FADD && op <= IR_FSQRT) || (op >= IR_SITOF && op <= IR_FCONVERT))
        return computes_in(options, instr->type) &&
               computes_in(options, ir_type_of(function, ir_arg(function, value, 0)));
    return true;
}

// Unlike the IR's, the instruction shifts every bit out if the count is 32 or more, or negative.
static Value shift_word(IrBuilder *builder, IrOp op, Value word, Value count) {
    if (ir_is_int(builder->function, word, 0))
        return word;
    return ir_build(builder, (IrInstr){IR_MACHINE, IR_I32, .arg = {word, count}, .aux = op});
}

// The word whose bits cross into the other is shifted both ways, and one of the two gives nothing.
static Value expand_wide_shift(IrBuilder *builder, const IrInstr *instr) {
    IrOp op = instr->op;
    Value count = instr->arg[1];
    bool is_left = op == IR_SHL;
    Value source = ir_extract_bytes(builder, IR_I32, instr->arg[0], is_left ? 0 : 4);
    Value sink = ir_extract_bytes(builder, IR_I32, instr->arg[0], is_left ? 4 : 0);
    Value excess = ir_binary_int(builder, IR_ADD, count, -32);
    Value rest = ir_binary(builder, IR_SUB, ir_int(builder->function, IR_I32, 32), count);
    Value near = shift_word(builder, is_left ? IR_SHL : IR_LSHR, sink, count);
    near = ir_binary(builder, IR_OR, near, shift_word(builder, is_left ? IR_LSHR : IR_SHL, source, rest));
    Value far = shift_word(builder, op, source, excess);
    sink = op == IR_ASHR ? ir_select(builder, ir_compare_int(builder, IR_LT, excess, 0), near, far)
                         : ir_binary(builder, IR_OR, near, far);
    source = shift_word(builder, op, source, count);
    Value high = ir_binary_int(builder, IR_SHL, ir_convert(builder, IR_ZEXT, IR_I64, is_left ? sink : source), 32);
    return ir_binary(builder, IR_OR, high, ir_convert(builder, IR_ZEXT, IR_I64, is_left ? source : sink));
}

static Value expand(IrBuilder *builder, const IrInstr *instr) {
    return ir_is_shift(instr->op) ? expand_wide_shift(builder, instr) : arm_call_runtime(builder, instr);
}

static bool works_on_halves(const CodeOptions *options, IrOp op, IrType type) {
    (void)options;
    return op == IR_CMP_BORROW || ((op == IR_JOIN || op == IR_HALF) && type == IR_F64);
}

static bool has_float_registers(const CodeOptions *options) {
    return options->features & ARM_HAS_SINGLE;
}

static const IrAsm *builtin_asm(const char *name) {
    static const IrAsmOperand pointer = {"=r", .type = IR_P32, .is_output = true};
    static const IrAsm thread_pointer = {
        .text = "mrc\tp15, 0, %0, c13, c0, 3", .operands = &pointer, .operand_count = 1};
    return strcmp(name, "thread_pointer") == 0 ? &thread_pointer : NULL;
}

// As with gcc, C code has unwind tables only when it asks for them.
static void set_soft_float_defaults(Options *options) {
    options->unwind_tables = false;
}

static void set_hard_float_defaults(Options *options) {
    set_soft_float_defaults(options);
    options->float_abi = FLOAT_ABI_HARD;
}

static void set_bare_defaults(Options *options) {
    set_soft_float_defaults(options);
    options->pic_level = 0;
    options->pie = false;
    options->short_enums = true;
}

static void define_hosted_macros(const Options *options, Buffer *out) {
    arm_define_macros(options, out);
    if (!(options->code.features & ARM_PROFILE_M))
        buffer_add_string(out, "#define __GCC_HAVE_SYNC_COMPARE_AND_SWAP_8 1\n");
}

// Microcontrollers have no exclusive access to two words.
#define ARM_TARGET(bare) \
    .is_bare = (bare), .abi_features = ARM_HARD_FLOAT, \
    .layout = {.pointer_size = 4, \
               .int64_alignment = 8, \
               .long_double = IR_F64, \
               .long_double_size = 8, \
               .long_double_alignment = 8, \
               .biggest_alignment = 8, \
               .largest_atomic = (bare) ? 4 : 8, \
               .int32_is_long = (bare), \
               .unnamed_bit_fields_align = true, \
               .needs_aligned_floats = true, \
               .lacks_frame_chain = true, \
               .va_list = VA_LIST_ARM}, \
    .costs = {.integer_registers = 13, .largest_index_scale = 8, .largest_free_step = 255, .is_native = is_native}, \
    .abi = &arm_abi, .machine = &arm_machine, .longest_copy = 32, .longest_small_copy = 16, .is_legal = is_legal, \
    .expand = expand, .works_on_halves = works_on_halves, .has_float_registers = has_float_registers, \
    .define_macros = (bare) ? arm_define_macros : define_hosted_macros, .asm_constraint = arm_asm_constraint, \
    .is_register_name = arm_is_register_name, .settle_options = arm_settle_options, .apply_option = arm_apply_option, \
    .builtin_asm = builtin_asm

const Target arm_hard_float_target = {
    .triple = "arm-linux-gnueabihf",
    .tools = {"armelf_linux_eabi", "/lib/ld-linux-armhf.so.3", "-meabi=5"},
    .set_defaults = set_hard_float_defaults,
    ARM_TARGET(false),
};

const Target arm_soft_float_target = {
    .triple = "arm-linux-gnueabi",
    .tools = {"armelf_linux_eabi", "/lib/ld-linux.so.3", "-meabi=5"},
    .set_defaults = set_soft_float_defaults,
    ARM_TARGET(false),
};

const Target arm_bare_target = {
    .triple = "arm-none-eabi",
    .tools = {"armelf", NULL, "-meabi=5", arm_library_variant},
    .set_defaults = set_bare_defaults,
    ARM_TARGET(true),
};
