// The AArch64 registers: x0 to x30, the stack pointer, then v0 to v31. The zero register is an absent operand.
#pragma once

#include "codegen/mir.h"

enum {
    A64_X0,
    A64_RESULT_ADDRESS = 8,
    // Never allocated: finishing uses these two to expand what no one instruction can do.
    A64_X16 = 16,
    A64_X17,
    A64_FP = 29,
    A64_LR,
    A64_SP,
    A64_V0,
    A64_REGISTER_COUNT = A64_V0 + 32,
};

#define A64_GENERAL_REGISTERS ((RegSet)0x1ffcffff)
#define A64_VECTOR_REGISTERS ((RegSet)0xffffffff << A64_V0)
// x19 to x28, and the low 64 bits of v8 to v15.
#define A64_CALLEE_SAVED ((RegSet)0x1ff80000 | (RegSet)0xff00 << A64_V0)
#define A64_CALLER_SAVED ((A64_GENERAL_REGISTERS | A64_VECTOR_REGISTERS) & ~A64_CALLEE_SAVED)

static inline bool a64_is_vector(Reg reg) {
    return reg >= A64_V0;
}
