// The ARM registers: r0 to r15, then d0 to d15.
//
// The allocator knows no registers that overlap, so a float takes a whole d register and lies in its low half, an even
// s register. Only the calling convention wants the odd ones; they have numbers for the moves into and out of them.
#pragma once

#include "codegen/mir.h"

enum {
    ARM_R0,
    ARM_IP = 12,
    ARM_SP,
    ARM_LR,
    ARM_PC,
    ARM_D0,
    ARM_HIGH_HALF0 = ARM_D0 + 16, // s1, s3...
    ARM_REGISTER_COUNT = ARM_HIGH_HALF0 + 16,
};

#define ARM_GENERAL_REGISTERS ((RegSet)0x5fff)
#define ARM_FLOAT_REGISTERS ((RegSet)0xffff << ARM_D0)
// r4 to r11, and d8 to d15.
#define ARM_CALLEE_SAVED ((RegSet)0x0ff0 | (RegSet)0xff00 << ARM_D0)
#define ARM_CALLER_SAVED ((ARM_GENERAL_REGISTERS | ARM_FLOAT_REGISTERS) & ~ARM_CALLEE_SAVED)

static inline bool arm_is_float(Reg reg) {
    return reg >= ARM_D0;
}

// Most 16-bit instructions reach only these.
static inline bool arm_is_low(Reg reg) {
    return reg < 8;
}

static inline Reg arm_high_half(Reg reg) {
    return reg - ARM_D0 + ARM_HIGH_HALF0;
}

// The number in the register's name, if it holds `size` bytes.
static inline unsigned arm_float_number(Reg reg, unsigned size) {
    return size == 8 ? reg - ARM_D0 : 2 * (reg % 16) + (reg >= ARM_HIGH_HALF0);
}
