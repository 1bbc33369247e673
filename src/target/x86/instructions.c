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

unsigned x86_memory_size(const MirInstr *instr) {
    const X86InstructionInfo *info = &x86_instructions[instr->op];
    if (instr->size < 32 || info->properties & X86_FIXED_SOURCE)
        return info->memory_size ? info->memory_size : instr->size;
    return info->memory_size && !(info->properties & X86_WHOLE_SOURCE) ? 2u * info->memory_size : 32;
}

X86Opcode x86_exchange_fused_sources(X86Opcode opcode) {
    unsigned order = (opcode - X86_VFMADD132SS) % 3;
    return order == 0 ? opcode + 1 : order == 1 ? opcode - 1 : opcode;
}

bool x86_has_vex_form(X86Opcode opcode) {
    const X86InstructionInfo *info = &x86_instructions[opcode];
    bool is_vector = info->form >= X86_FORM_SSE && info->form < X86_FORM_CRC;
    return is_vector && !(info->properties & X86_NO_VEX);
}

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
    case X86_FORM_SSE_LANE:
    case X86_FORM_SSE_PART:
    case X86_FORM_SSE_STORE:
        return operand == 0;
    case X86_FORM_JUMP:
        return operand == 0 && !(info->properties & X86_HAS_CONDITION);
    case X86_FORM_EXTEND:
    case X86_FORM_REG_RM:
    case X86_FORM_IMUL:
    case X86_FORM_SSE_FROM_INT:
    case X86_FORM_SSE_INSERT:
    case X86_FORM_CRC:
    case X86_FORM_BMI:
    case X86_FORM_BMI_COUNTED:
    case X86_FORM_BMI_UNARY:
    case X86_FORM_BMI_ROTATE:
        return operand == 1;
    case X86_FORM_SSE:
    case X86_FORM_SSE_IMMEDIATE:
    case X86_FORM_SSE_TO_INT:
        return operand == 1 && info->memory_size;
    default:
        return false;
    }
}
