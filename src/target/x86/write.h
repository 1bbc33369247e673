// Turns finished x86 machine IR into bytes or text.
#pragma once

#include "codegen/emit.h"

extern const ObjectFormat x86_64_object_format;

// The target's `write_function` and `can_assemble`.
void x86_write_function(ObjectWriter *writer, const MirFunction *function);
bool x86_can_assemble(const char *text);

void x86_encode(Emitter *emitter, const MirInstr *instr);
void x86_print(Emitter *emitter, const MirInstr *instr);
void x86_write_jump(uint8_t *code, unsigned kind, unsigned size, int64_t distance);
void x86_write_nops(uint8_t *code, size_t size);

// Without the `%`. `size` matters only for a general register.
const char *x86_register_name(Reg reg, unsigned size);
// Appends the memory operand of the instruction to the writer's `out`.
void x86_print_address(Emitter *emitter, const MirInstr *instr);
// Appends the template of a MIR_ASM, with its operands filled in, to the writer's `out`.
void x86_print_asm(Emitter *emitter, const MirInstr *instr);
