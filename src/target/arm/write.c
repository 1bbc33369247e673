// What the object writer needs to know of ARM, and the build attributes by which a linker tells which objects go
// together (Addenda to the ABI for the Arm Architecture, 3.3).
#include "target/arm/write.h"

#include <elf.h>

#include "codegen/frame_needs.h"
#include "codegen/simple_asm.h"
#include "object/arm.h"
#include "support/context.h"
#include "target/arm/machine.h"

// What is left of an instruction, behind data, stays zero.
static void write_arm_nops(uint8_t *code, size_t size) {
    const uint32_t nop = 0xe0000000 | arm_instructions[ARM_NOP].arm;
    memset(code, 0, size % 4);
    for (size_t offset = size % 4; offset < size; offset += 4)
        memcpy(code + offset, &nop, 4);
}

static void write_thumb_nops(uint8_t *code, size_t size) {
    static const uint16_t wide_nop[] = {0xf3af, 0x8000};
    if (size & 2)
        memcpy(code + size % 2, &arm_instructions[ARM_NOP].narrow, 2);
    for (size_t offset = size % 4; offset < size; offset += 4)
        memcpy(code + offset, wide_nop, 4);
}

static void print_variant(ObjectWriter *writer, const CodeOptions *code) {
    static const char *const extensions[] = {"+mp", "+sec", "+crc"};
    const char *asked = writer->context->options.architecture_extensions;
    buffer_format(writer->out, "\t.arch\t%s\n", arm_architecture(code)->name);
    for (size_t i = 0; asked && i < COUNT_OF(extensions); i++)
        if (strstr(asked, extensions[i]))
            buffer_format(writer->out, "\t.arch_extension\t%s\n", extensions[i] + 1);
    buffer_format(writer->out, "\t.fpu\t%s\n\t.syntax\tunified\n", arm_float_unit(code)->name);
}

static void describe_unit(ObjectWriter *writer) {
    enum { VERSION_1 = 1, VERSION_2, IEEE_754 = 3, FOR_SPEED = 2, FOR_SIZE = 4, FOR_DEBUGGING = 6 };
    const Options *options = &writer->context->options;
    const CodeOptions *code = &options->code;
    const ArmArchitecture *architecture = arm_architecture(code);
    const ArmFloatUnit *unit = arm_float_unit(code);
    bool is_application = !(code->features & ARM_PROFILE_M);
    const ArmAttribute attributes[] = {
        {"CPU_arch", 6, architecture->attribute},
        {"CPU_arch_profile", 7, (uint8_t)architecture->profile},
        {"ARM_ISA_use", 8, is_application},
        {"THUMB_ISA_use", 9, VERSION_2},
        {"FP_arch", 10, unit->attribute},
        {"Advanced_SIMD_arch", 12, unit->vector_attribute},
        {"ABI_PCS_wchar_t", 18, options->short_wchar ? 2 : 4},
        {"ABI_FP_denormal", 20, !options->fast_math},
        {"ABI_FP_exceptions", 21, !options->fast_math},
        {"ABI_FP_number_model", 23, code->finite_math ? 1 : IEEE_754},
        {"ABI_align_needed", 24, 1},
        {"ABI_align_preserved", 25, 1},
        {"ABI_enum_size", 26, options->short_enums ? 1 : 2},
        {"ABI_HardFP_use", 27, unit->features && !(unit->features & ARM_HAS_DOUBLE)},
        {"ABI_VFP_args", 28, (code->features & ARM_HARD_FLOAT) != 0},
        {"ABI_optimization_goals", 30,
         code->goal == GOAL_SIZE ? FOR_SIZE
         : code->level           ? FOR_SPEED
                                 : FOR_DEBUGGING},
        {"CPU_unaligned_access", 34, 1},
        {"DIV_use", 44,
         is_application && architecture->version == 7 && code->features & ARM_HAS_DIVIDE ? VERSION_2 : 0},
    };
    if (writer->as_text) {
        print_variant(writer, code);
        buffer_add_string(writer->out, arm_is_thumb(code) ? "\t.thumb\n" : "\t.arm\n");
    }
    object_write_arm_attributes(writer, architecture->attribute_name, attributes, COUNT_OF(attributes));
}

#define FORMAT_OF_BOTH_SETS \
    .elf_machine = EM_ARM, .elf_flags = EF_ARM_EABI_VER5, .pointer_size = 4, .absolute32 = R_ARM_ABS32, \
    .relative32 = R_ARM_REL32, .thread_offset = R_ARM_TLS_LDO32, .thread_offset_suffix = "(tlsldo)", \
    .write_addend = arm_write_field, .comment = "@", .instruction_alignment = 2, .stack_pointer = ARM_SP, \
    .return_address = ARM_LR, .describe_unit = describe_unit

static const ObjectFormat arm_object_format = {FORMAT_OF_BOTH_SETS, .write_nops = write_arm_nops};
const ObjectFormat thumb_object_format = {FORMAT_OF_BOTH_SETS, .write_nops = write_thumb_nops, .is_thumb = true};

static const char *fixed_text(unsigned op) {
    const ArmInstructionInfo *info = &arm_instructions[op];
    return info->form == ARM_FORM_FIXED && !*info->operands ? info->mnemonic : NULL;
}

static const AsmSyntax syntax = {&arm_object_format, true, fixed_text, ARM_OPCODE_COUNT, arm_print_asm, arm_encode};

bool arm_can_assemble(const char *text) {
    return is_simple_asm(&syntax, text);
}

void arm_assemble(Emitter *emitter, const MirInstr *instr) {
    encode_simple_asm(&syntax, emitter, instr);
}

// The assembler may put an `it` before a statement, if it is told to.
uint32_t arm_longest_asm(const MirFunction *function, const MirInstr *instr) {
    return longest_asm_size(&syntax, function, instr, uses_thumb(function) ? 6 : 4);
}

void arm_write_function(ObjectWriter *writer, const MirFunction *function) {
    enum { DWARF_D0 = 256 };
    const CodeOptions *own = &function->ir->options;
    const CodeOptions *usual = &writer->context->options.code;
    bool is_unusual = writer->as_text && (own->features ^ usual->features) & ~(uint32_t)ARM_THUMB;
    uint16_t dwarf_numbers[ARM_REGISTER_COUNT];
    for (Reg reg = 0; reg < ARM_REGISTER_COUNT; reg++)
        dwarf_numbers[reg] = (uint16_t)(arm_is_float(reg) ? DWARF_D0 + reg % 16 : reg);
    writer->format = uses_thumb(function) ? &thumb_object_format : &arm_object_format;
    if (!uses_thumb(function))
        function->ir->symbol->alignment = MAX(function->ir->symbol->alignment, 4);
    if (is_unusual)
        print_variant(writer, own);
    InstructionWriter instructions = {writer->as_text ? arm_print : arm_encode, dwarf_numbers};
    emit_function(writer, function, &instructions);
    if (is_unusual)
        print_variant(writer, usual);
}
