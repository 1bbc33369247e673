// The instruction table as data.
#include "target/x86/instructions.h"

const X86InstructionInfo x86_instructions[X86_OPCODE_COUNT] = {
#define X(name, mnemonic, form, opcode, extra, memory_size, properties) \
    [X86_##name] = {mnemonic, opcode, extra, properties, X86_FORM_##form, memory_size},
#include "target/x86/instructions.def"
#undef X
};

const char *const x86_condition_names[X86_CONDITION_COUNT] = {
    "o", "no", "b", "ae", "e", "ne", "be", "a", "s", "ns", "p", "np", "l", "ge", "le", "g",
};

bool x86_accepts_memory(X86Opcode opcode, unsigned operand) {
    const X86InstructionInfo *info = &x86_instructions[opcode];
    switch (info->form) {
    case X86_FORM_MOV:
    case X86_FORM_ALU:
    case X86_FORM_SSE_MOVE:
    case X86_FORM_SSE_TRANSFER:
        return operand <= 1;
    case X86_FORM_TEST:
    case X86_FORM_UNARY:
    case X86_FORM_RM_REG:
    case X86_FORM_SHIFT:
    case X86_FORM_SHIFT_PAIR:
    case X86_FORM_SET:
    case X86_FORM_PUSH:
    case X86_FORM_POP:
    case X86_FORM_MEMORY:
        return operand == 0;
    case X86_FORM_JUMP:
        return operand == 0 && info->memory_size;
    case X86_FORM_EXTEND:
    case X86_FORM_REG_RM:
    case X86_FORM_IMUL:
    case X86_FORM_SSE_FROM_INT:
    case X86_FORM_SSE_INSERT:
        return operand == 1;
    case X86_FORM_SSE:
    case X86_FORM_SSE_IMMEDIATE:
    case X86_FORM_SSE_TO_INT:
        return operand == 1 && info->memory_size;
    default:
        return false;
    }
}
