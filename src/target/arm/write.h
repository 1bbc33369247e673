// Turns finished ARM machine IR into bytes or text.
#pragma once

#include "codegen/emit.h"
#include "target/arm/instructions.h"
#include "target/arm/registers.h"
#include "target/arm/target.h"

extern const ObjectFormat thumb_object_format;

// The target's `write_function` and `can_assemble`.
void arm_write_function(ObjectWriter *writer, const MirFunction *function);
bool arm_can_assemble(const char *text);

void arm_encode(Emitter *emitter, const MirInstr *instr);
void arm_print(Emitter *emitter, const MirInstr *instr);
// Encodes a MIR_ASM whose template arm_can_assemble.
void arm_assemble(Emitter *emitter, const MirInstr *instr);
// Appends the template of a MIR_ASM, with its operands filled in.
void arm_print_asm(Emitter *emitter, const MirInstr *instr);
void arm_print_register(Buffer *out, Reg reg, unsigned size);

// Puts a number into the field that a relocation of this type stands for.
void arm_write_field(uint8_t *code, unsigned type, int64_t number);

static inline bool emits_thumb(const Emitter *emitter) {
    return arm_is_thumb(&emitter->function->ir->options);
}
