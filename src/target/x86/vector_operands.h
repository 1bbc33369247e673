// Where the operands of an instruction of SSE or a later set go in its encoding, and how wide their registers are.
// The encoder and the printer both work from this, whether the instruction has VEX or not.
#pragma once

#include "target/x86/instructions.h"

typedef enum {
    X86_IN_REG, // The two fields of the ModRM byte. Where no operand is in the first, the table's `extra` is.
    X86_IN_RM,
    X86_IN_VEX,
    X86_IN_IMMEDIATE,
    X86_FIELD_COUNT
} X86Field;

typedef struct {
    MirOperand operand; // Absent for the address.
    uint8_t size;
    uint8_t field; // X86Field
} X86FieldOperand;

typedef struct {
    X86FieldOperand items[X86_FIELD_COUNT]; // The destination first.
    unsigned count;
    uint32_t opcode;
    unsigned size; // 8 if it has the W bit, 2 if the operand-size prefix, or else 4.
    bool has_immediate;
    const char *suffix; // Of the mnemonic.
} X86VectorOperands;

X86VectorOperands x86_vector_operands(const MirInstr *instr);
bool x86_form_has_immediate(X86Form form);
