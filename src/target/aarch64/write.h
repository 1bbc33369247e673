// Turns finished AArch64 machine IR into bytes or text.
#pragma once

#include "codegen/emit.h"
#include "target/aarch64/instructions.h"
#include "target/aarch64/registers.h"

extern const ObjectFormat aarch64_object_format;

// The target's `write_function` and `can_assemble`.
void a64_write_function(ObjectWriter *writer, const MirFunction *function);
bool a64_can_assemble(const char *text);

void a64_encode(Emitter *emitter, const MirInstr *instr);
void a64_print(Emitter *emitter, const MirInstr *instr);
uint32_t a64_encode_neon(const MirInstr *instr);
void a64_print_neon(Emitter *emitter, const MirInstr *instr);
// Encodes a MIR_ASM whose template a64_can_assemble.
void a64_assemble(Emitter *emitter, const MirInstr *instr);
void a64_write_distance(uint8_t *code, int64_t distance);
void a64_write_jump(uint8_t *code, uint32_t bits, unsigned size, int64_t distance);

// These append to the writer's `out`: a register at that size, the memory operand of an access, and the template of
// a MIR_ASM with its operands filled in.
void a64_print_register(Emitter *emitter, MirOperand operand, unsigned size);
void a64_print_address(Emitter *emitter, const MirInstr *instr);
void a64_print_asm(Emitter *emitter, const MirInstr *instr);
// Likewise, a float that a64_is_float_immediate.

// The rest is what the encoder and the printer must read alike in an instruction.

static inline uint32_t a64_register_number(MirOperand operand) {
    return operand.role ? operand.reg % 32 : 31;
}

static inline bool a64_is_stack_pointer(MirOperand operand) {
    return operand.role && operand.reg == A64_SP;
}

static inline bool a64_holds_vector(MirOperand operand) {
    return operand.role && a64_is_vector(operand.reg);
}

// Operand 1, unless that is only the old value of a tied operand 0.
static inline MirOperand a64_source(const MirInstr *instr) {
    return instr->operands[1 + (instr->operands[0].role == MIR_TIED_DEF)];
}
