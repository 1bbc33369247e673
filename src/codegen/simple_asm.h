// The few inline asm statements that need no assembler: comments, alignment, and instructions that have no operands.
// Barriers and hints of that kind are most of the asm in portable programs, and running `as` would cost more than all
// the rest of their compilation.
#pragma once

#include "codegen/emit.h"

typedef struct {
    const ObjectFormat *format;
    bool aligns_by_log2; // What the operand of `.align` is.
    // The text of one of the target's operations, if it takes no operands; else null.
    const char *(*fixed_text)(unsigned op);
    unsigned op_count;
    void (*print_asm)(Emitter *emitter, const MirInstr *instr);
    void (*encode)(Emitter *emitter, const MirInstr *instr);
} AsmSyntax;

bool is_simple_asm(const AsmSyntax *syntax, const char *text);
// For a MIR_ASM whose template is simple.
void encode_simple_asm(const AsmSyntax *syntax, Emitter *emitter, const MirInstr *instr);
// The most bytes that a MIR_ASM may take. As gcc does, this takes an unknown statement for one instruction.
uint32_t longest_asm_size(const AsmSyntax *syntax, const MirFunction *function, const MirInstr *instr,
                          unsigned instruction_size);
