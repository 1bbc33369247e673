// What selection learns of a function, and leaves for the target's `finish` and `write_function`.
#pragma once

#include "codegen/machine.h"

enum { STACK_ALIGNMENT = 16 };

static inline uint32_t usual_stack_alignment(const MirFunction *function) {
    return function->target->stack_alignment ? function->target->stack_alignment : STACK_ALIGNMENT;
}

// The register classes of every target. Integers narrower than their class have any bits above them.
typedef enum {
    CLASS_INT32,
    CLASS_INT64,
    CLASS_FLOAT32,
    CLASS_FLOAT64,
    CLASS_FLOAT128,
    CLASS_FLOAT256,
    CLASS_FLOAT80,
    CLASS_COUNT
} ValueClass;

// An operand of an inline `asm` statement, as its template will name it.
typedef struct {
    enum { ASM_IN_REGISTER, ASM_STACKED, ASM_CONSTANT, ASM_IN_MEMORY, ASM_FLAG } kind;
    uint8_t size;
    int position;           // Of its register, or its address's, in the MIR_ASM's operands; or -1 for `fixed`.
    Reg fixed;              // A physical register, or a depth in a stack of registers.
    const IrSymbol *symbol; // Of a constant or of an address with no register; may be null.
    int64_t number;
    uint32_t slot; // 1 + that which it lies in, until the target turns this into `fixed` and `number`; or 0.
} AsmOperand;

typedef struct {
    const IrAsm *statement;
    AsmOperand *operands;
    Block block;        // Whose successors are its labels.
    int label_position; // Of the register for IrAsm's `reports_label`.
} SelectedAsm;

typedef struct FrameNeeds {
    uint32_t stack_alignment; // Above the usual one, the prologue aligns the stack pointer.
    bool has_frame_pointer;
    bool moves_stack_pointer;
    uint8_t pushed_parameters; // Argument registers that the prologue puts right below the stack's parameters.
    bool aligns_calls;         // Some callee needs the stack to be aligned.
    RegSet tail_writes;        // What the targets of its tail calls may change.
    VEC(SelectedAsm) asms;     // Indexed by a MIR_ASM's immediate.
} FrameNeeds;
