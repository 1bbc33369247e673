// What the object writer needs to know of AArch64.
#include "target/aarch64/write.h"

#include <elf.h>

#include "codegen/simple_asm.h"
#include "support/context.h"
#include "target/aarch64/features.h"
#include "target/aarch64/machine.h"

static void write_nops(uint8_t *code, size_t size) {
    // What is left of a word, behind data, stays zero.
    for (size_t offset = size % 4; offset < size; offset += 4)
        memcpy(code + offset, &a64_instructions[A64_NOP].bits, 4);
}

const ObjectFormat aarch64_object_format = {
    .elf_machine = EM_AARCH64,
    .pointer_size = 8,
    .absolute32 = R_AARCH64_ABS32,
    .absolute64 = R_AARCH64_ABS64,
    .relative32 = R_AARCH64_PREL32,
    .comment = "//",
    .code_marker = "$x",
    .instruction_alignment = 4,
    .function_alignment_log2 = 3,
    .stack_pointer = A64_SP,
    .return_address = A64_LR,
    .short_jump_size = 4,
    .write_jump = a64_write_jump,
    .write_distance = a64_write_distance,
    .write_nops = write_nops,
    .protection_property = GNU_PROPERTY_AARCH64_FEATURE_1_AND,
};

static const char *fixed_text(unsigned op) {
    return a64_instructions[op].form == A64_FORM_FIXED ? a64_instructions[op].mnemonic : NULL;
}

static const AsmSyntax syntax = {&aarch64_object_format, true, fixed_text, A64_OPCODE_COUNT, a64_print_asm, a64_encode};

bool a64_can_assemble(const char *text) {
    return is_simple_asm(&syntax, text);
}

uint32_t a64_longest_asm(const MirFunction *function, const MirInstr *instr) {
    return longest_asm_size(&syntax, function, instr, 4);
}

void a64_assemble(Emitter *emitter, const MirInstr *instr) {
    encode_simple_asm(&syntax, emitter, instr);
}

// The assembler takes some extensions only on top of Armv8.2.
static void print_extensions(ObjectWriter *writer, uint32_t features) {
    const Options *options = &writer->context->options;
    const char *architecture = options->architecture ? options->architecture : "";
    if (features & ~options->code.features & (A64_HAS_DOTPROD | A64_HAS_SHA3))
        buffer_format(writer->out, "\t.arch armv8.2-a%s\n", architecture + strcspn(architecture, "+"));
    for (unsigned i = 0; a64_features[i].name; i++)
        if (features >> i & 1)
            buffer_format(writer->out, "\t.arch_extension %s\n", a64_features[i].name);
}

void a64_write_function(ObjectWriter *writer, const MirFunction *function) {
    enum { DWARF_V0 = 64 };
    uint16_t dwarf_numbers[A64_REGISTER_COUNT];
    for (Reg reg = 0; reg < A64_REGISTER_COUNT; reg++)
        dwarf_numbers[reg] = (uint16_t)(a64_is_vector(reg) ? DWARF_V0 + reg - A64_V0 : reg);
    if (writer->as_text)
        print_extensions(writer, function->ir->options.features);
    InstructionWriter instructions = {writer->as_text ? a64_print : a64_encode, dwarf_numbers};
    emit_function(writer, function, &instructions);
}
