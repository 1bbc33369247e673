// What the steps of x86 code generation share: selection, then allocation (src/codegen), then finishing.
#pragma once

#include "codegen/machine.h"
#include "target/x86/instructions.h"
#include "target/x86/registers.h"

// Two more conditions for MIR_BRANCH, which take two jumps: after an unordered comparison, ZF and PF are both set.
enum { X86_ORDERED_E = X86_CONDITION_COUNT, X86_UNORDERED_NE };

// A call's flag: its return address is also the target of an indirect jump.
enum { X86_RETURNS_TWICE = MIR_TARGET_FLAG };
// A sum's or difference's flag: the program is undefined if it overflows.
enum { X86_NEVER_OVERFLOWS = MIR_TARGET_FLAG << 1 };

enum {
    X86_STACK_ALIGNMENT = 16,
    // Reaches the locals when they are over-aligned and the stack pointer moves. No instruction or constraint needs it.
    X86_LOCALS_POINTER = X86_R15,
};

// An operand of an inline `asm` statement, as its template will name it.
typedef struct {
    enum { X86_ASM_REGISTER, X86_ASM_X87, X86_ASM_CONSTANT, X86_ASM_MEMORY, X86_ASM_FLAG } kind;
    uint8_t size;
    int position;           // Of its register, or its address's, in the MIR_ASM's operands; or -1 for `fixed`.
    Reg fixed;              // A physical register, or a depth in the x87's stack.
    const IrSymbol *symbol; // Of a constant or of an address with no register; may be null.
    int64_t number;
} X86AsmOperand;

typedef struct {
    const IrAsm *statement;
    X86AsmOperand *operands;
    Block block;        // Whose successors are its labels.
    int label_position; // Of the register for IrAsm's `reports_label`.
} X86Asm;

// A MirFunction's `target_data`.
typedef struct {
    uint32_t stack_alignment; // Above X86_STACK_ALIGNMENT, the prologue aligns the stack pointer.
    bool has_frame_pointer;
    bool moves_stack_pointer;
    bool aligns_calls;  // Some callee needs the stack to be aligned.
    RegSet tail_writes; // What the targets of its tail calls may change.
    VEC(X86Asm) asms;   // Indexed by a MIR_ASM's immediate.
} X86Function;

void x86_select(MirFunction *mir);
MirTraits x86_describe(const MirInstr *instr);
void x86_finish(MirFunction *function);

// The steps of x86_finish.

void x86_drop_repeats(MirFunction *function);
// Turns a block's copies, spills and reloads into moves, and replaces instructions by shorter or faster ones.
void x86_apply_peepholes(MirFunction *function, MirBlock *block);

static inline X86Opcode x86_sse_move(unsigned size) {
    return size <= 4 ? X86_MOVSS : size == 8 ? X86_MOVSD : X86_MOVUPS;
}

static inline void x86_set_base(MirInstr *instr, Reg base, int32_t offset) {
    instr->address = (MirAddress){.offset = offset, .kind = MIR_AT_REGISTERS};
    instr->operands[MIR_BASE] = mir_use(base);
}

static inline bool x86_writes_flags(const MirInstr *instr) {
    return x86_instructions[instr->op].properties & X86_WRITES_FLAGS || instr->op == MIR_ASM;
}
