// Turns finished x86 machine IR into bytes or text.
#pragma once

#include "codegen/emit.h"
#include "target/x86/instructions.h"
#include "target/x86/registers.h"

extern const ObjectFormat x86_64_object_format, i386_object_format;

// The target's `write_function` and `can_assemble`.
void x86_write_function(ObjectWriter *writer, const MirFunction *function);
bool x86_can_assemble(const char *text);
bool i386_can_assemble(const char *text);

void x86_encode(Emitter *emitter, const MirInstr *instr);
void x86_print(Emitter *emitter, const MirInstr *instr);
// Encodes a MIR_ASM whose template x86_can_assemble.
void x86_assemble(Emitter *emitter, const MirInstr *instr);
void x86_write_jump(uint8_t *code, uint32_t kind, unsigned size, int64_t distance);
void x86_write_nops(uint8_t *code, size_t size);
void i386_write_nops(uint8_t *code, size_t size);

// Without the `%`. An SSE register has one name for all sizes below 32.
const char *x86_register_name(Reg reg, unsigned size);
// Appends the memory operand of the instruction to the writer's `out`.
void x86_print_address(Emitter *emitter, const MirInstr *instr);
// Appends the template of a MIR_ASM, with its operands filled in, to the writer's `out`.
void x86_print_asm(Emitter *emitter, const MirInstr *instr);

// The rest is what the encoder and the printer must read alike in an instruction.

static inline unsigned x86_address_size(const Emitter *emitter) {
    return emitter->writer->format->pointer_size;
}

static inline bool x86_uses_fs(MirAddress address) {
    return address.modifier == X86_FS || address.modifier == X86_FS_TPOFF;
}

static inline bool x86_is_rip_relative(const Emitter *emitter, const MirInstr *instr) {
    unsigned modifier = instr->address.modifier;
    return x86_address_size(emitter) == 8 && instr->address.kind != MIR_AT_REGISTERS &&
           !instr->operands[MIR_BASE].role && !instr->operands[MIR_INDEX].role &&
           (modifier == X86_PLAIN || modifier == X86_GOT || modifier == X86_GOT_TPOFF);
}

static inline bool x86_jumps_to_symbol(const MirInstr *instr) {
    return instr->address.modifier == X86_PLT && instr->op != X86_CALL;
}

static inline bool x86_has_immediate_source(const MirInstr *instr) {
    return !x86_source(instr).role &&
           (!instr->address.kind || !instr->operands[0].role || instr->address.modifier == X86_IMMEDIATE);
}

static inline int64_t x86_immediate(const MirInstr *instr) {
    return sign_extend((uint64_t)instr->immediate, 8u * instr->size);
}

// The size that calls for a prefix, or else 4.
static inline unsigned x86_operand_size(const MirInstr *instr) {
    const X86InstructionInfo *info = &x86_instructions[instr->op];
    if (info->form == X86_FORM_SELF)
        return instr->op == X86_CARRY_MASK && instr->size == 8 ? 8 : 4;
    return info->form < X86_FORM_SET || info->form == X86_FORM_IN_OPCODE ? instr->size : 4;
}

// Writing a 32-bit register clears its upper half, in fewer bytes.
static inline unsigned x86_move_size(const MirInstr *instr) {
    bool fits = instr->address.modifier == X86_IMMEDIATE || (uint64_t)instr->immediate <= UINT32_MAX;
    return instr->size == 8 && instr->operands[0].role && x86_has_immediate_source(instr) && fits ? 4 : instr->size;
}

static inline const IrSymbol *x86_thread_local_helper(const Emitter *emitter) {
    return ir_runtime_function(emitter->writer->module,
                               x86_address_size(emitter) == 8 ? "__tls_get_addr" : "___tls_get_addr");
}
