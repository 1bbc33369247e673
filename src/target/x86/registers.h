// The x86 registers, numbered as the hardware does, with the SSE registers behind the general ones.
#pragma once

#include "codegen/mir.h"

// clang-format off
enum {
    X86_RAX, X86_RCX, X86_RDX, X86_RBX, X86_RSP, X86_RBP, X86_RSI, X86_RDI,
    X86_R8, X86_R9, X86_R10, X86_R11, X86_R12, X86_R13, X86_R14, X86_R15,
    X86_XMM0,
    X86_REGISTER_COUNT = X86_XMM0 + 16,
    X86_ST0 = X86_REGISTER_COUNT + 8, // See x87_registers.c. The eight before it are MMX's, as places of arguments.
};
// clang-format on

#define X86_GENERAL_REGISTERS ((RegSet)0x0000ffff)
#define X86_SSE_REGISTERS ((RegSet)0xffff0000)
#define X87_REGISTERS ((RegSet)0x1f << X86_ST0)
#define X86_CALLEE_SAVED ((RegSet)(1 << X86_RBX | 1 << X86_RBP | 0xf << X86_R12))
#define X86_CALLER_SAVED ((X86_GENERAL_REGISTERS | X86_SSE_REGISTERS) & ~X86_CALLEE_SAVED & ~(RegSet)(1 << X86_RSP))

// i386 has the first eight of each kind, and only four of those have a name for their low byte.
#define I386_GENERAL_REGISTERS ((RegSet)0x000000ff)
#define I386_BYTE_REGISTERS ((RegSet)0x0000000f)
#define I386_SSE_REGISTERS ((RegSet)0x00ff0000)
#define I386_CALLEE_SAVED ((RegSet)(1 << X86_RBX | 1 << X86_RBP | 1 << X86_RSI | 1 << X86_RDI))
#define I386_CALLER_SAVED ((RegSet)(1 << X86_RAX | 1 << X86_RCX | 1 << X86_RDX) | I386_SSE_REGISTERS)

static inline bool x86_is_sse(Reg reg) {
    return reg >= X86_XMM0;
}
