// What the object writer needs to know of x86-64 and i386.
#include "target/x86/write.h"

#include <elf.h>

#include "codegen/simple_asm.h"

// DWARF numbers the first eight registers in another order than the hardware, and puts the return address at 16.
static const uint16_t dwarf_numbers[] = {0,  2,  1,  3,  7,  6,  4,  5,  8,  9,  10, 11, 12, 13, 14, 15,
                                         17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32};

static const uint16_t i386_dwarf_numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, [X86_XMM0] = 21, 22, 23, 24, 25, 26, 27, 28};

static void write_distance(uint8_t *code, int64_t distance) {
    memcpy(code, &distance, 4);
}

const ObjectFormat x86_64_object_format = {
    .elf_machine = EM_X86_64,
    .pointer_size = 8,
    .absolute32 = R_X86_64_32,
    .absolute64 = R_X86_64_64,
    .relative32 = R_X86_64_PC32,
    .thread_offset = R_X86_64_DTPOFF32,
    .thread_offset_suffix = "@dtpoff",
    .call = R_X86_64_PLT32,
    .local_call = R_X86_64_PC32,
    .comment = "#",
    .instruction_alignment = 1,
    .function_alignment_log2 = 4,
    .stack_pointer = 7,
    .return_address = 16,
    .entry_frame_offset = 8,
    .short_jump_size = 2,
    .write_jump = x86_write_jump,
    .write_distance = write_distance,
    .write_nops = x86_write_nops,
    .protection_property = GNU_PROPERTY_X86_FEATURE_1_AND,
};

static void write_addend(uint8_t *place, unsigned type, int64_t addend) {
    (void)type;
    write_distance(place, addend);
}

const ObjectFormat i386_object_format = {
    .elf_machine = EM_386,
    .pointer_size = 4,
    .absolute32 = R_386_32,
    .relative32 = R_386_PC32,
    .thread_offset = R_386_TLS_LDO_32,
    .thread_offset_suffix = "@dtpoff",
    .call = R_386_PLT32,
    .local_call = R_386_PC32,
    .write_addend = write_addend,
    .comment = "#",
    .instruction_alignment = 1,
    .function_alignment_log2 = 4,
    .stack_pointer = 4,
    .return_address = 8,
    .entry_frame_offset = 4,
    .short_jump_size = 2,
    .write_jump = x86_write_jump,
    .write_distance = write_distance,
    .write_nops = i386_write_nops,
    .protection_property = GNU_PROPERTY_X86_FEATURE_1_AND,
};

static const char *text_unless(unsigned op, unsigned excluded) {
    const X86InstructionInfo *info = &x86_instructions[op];
    return info->form == X86_FORM_FIXED && !(info->properties & excluded) ? info->mnemonic : NULL;
}

static const char *fixed_text(unsigned op) {
    return text_unless(op, X86_ONLY_32);
}

static const char *i386_fixed_text(unsigned op) {
    return text_unless(op, X86_ONLY_64);
}

static const AsmSyntax syntax = {&x86_64_object_format, false, fixed_text, X86_OPCODE_COUNT, x86_print_asm, x86_encode};
static const AsmSyntax i386_syntax = {&i386_object_format, false,         i386_fixed_text,
                                      X86_OPCODE_COUNT,    x86_print_asm, x86_encode};

bool x86_can_assemble(const char *text) {
    return is_simple_asm(&syntax, text);
}

bool i386_can_assemble(const char *text) {
    return is_simple_asm(&i386_syntax, text);
}

void x86_assemble(Emitter *emitter, const MirInstr *instr) {
    encode_simple_asm(x86_address_size(emitter) == 8 ? &syntax : &i386_syntax, emitter, instr);
}

void x86_write_function(ObjectWriter *writer, const MirFunction *function) {
    InstructionWriter instructions = {writer->as_text ? x86_print : x86_encode,
                                      writer->format->pointer_size == 8 ? dwarf_numbers : i386_dwarf_numbers};
    emit_function(writer, function, &instructions);
}
