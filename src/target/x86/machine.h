// What the steps of x86 code generation share: selection, then allocation (src/codegen), then finishing.
#pragma once

#include "codegen/frame_needs.h"
#include "codegen/machine.h"
#include "target/x86/instructions.h"
#include "target/x86/registers.h"

// Two more conditions for MIR_BRANCH, which take two jumps: after an unordered comparison, ZF and PF are both set.
enum { X86_ORDERED_E = X86_CONDITION_COUNT, X86_UNORDERED_NE };

// A sum's or difference's flag: the program is undefined if it overflows.
enum { X86_NEVER_OVERFLOWS = MIR_TARGET_FLAG };

enum {
    // Reaches the locals when they are over-aligned and the stack pointer moves.
    X86_LOCALS_POINTER = X86_R15,
    I386_LOCALS_POINTER = X86_RSI,
};

// X86_ARGUMENT stores a word at an offset from the stack pointer, and becomes a push. Its immediate holds the offset
// above the 32 bits of any constant. That of a call, and of a return, is the bytes that the callee pops.
enum { X86_ARGUMENT_OFFSET_SHIFT = 32 };

void x86_select(MirFunction *mir);
MirTraits x86_describe(const MirInstr *instr);
void x86_finish(MirFunction *function);

// avx.c
// Follows selection in a function that has AVX.
void x86_use_vex(MirFunction *function);
// Follows allocation: puts `vzeroupper` before calls and returns.
void x86_clear_upper_halves(MirFunction *function);

// A step of x86_finish.

// Turns a block's copies, spills and reloads into moves, and replaces instructions by shorter or faster ones.
void x86_apply_peepholes(MirFunction *function, MirBlock *block);

static inline X86Opcode x86_sse_move(unsigned size) {
    return size <= 4 ? X86_MOVSS : size == 8 ? X86_MOVSD : X86_MOVUPS;
}

static inline bool x86_writes_flags(const MirInstr *instr) {
    return x86_instructions[instr->op].properties & X86_WRITES_FLAGS || instr->op == MIR_ASM;
}
void x86_name_x87_registers(MirFunction *function);
