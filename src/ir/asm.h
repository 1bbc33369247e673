// An inline `asm` statement in the IR.
#pragma once

#include "ir/type.h"
#include "support/vec.h"

#include <string.h>

// The outputs come first, numbered as in the template. A "+r" output is an "=r" output and, after the written inputs,
// an input tied to it. An IR_ASM instruction has one operand for each of these that is an input or `is_address`, and
// one result for each of the others.
typedef struct {
    const char *constraint;
    const char *register_name; // Of a register variable, or null.
    IrType type;               // Of the value; void for memory that holds no scalar.
    bool is_output;
    bool is_address; // The operand is memory, and the instruction is given its address.
} IrAsmOperand;

typedef struct IrAsm {
    const char *text; // With operands and labels named by number.
    const IrAsmOperand *operands;
    uint32_t operand_count;
    uint32_t first_label; // The template's number for successor 1 of the block's IR_ASM_GOTO.
    uint32_t label_count;
    StringVec clobbers; // Registers only.
    bool is_basic;      // Has no colons, so `%` means nothing.
    bool is_volatile;
    bool clobbers_memory;
    bool reports_label; // Set by legalization: it never jumps, and a last result says to which successor it would.
} IrAsm;

// Such a statement must not be copied, or the assembler would meet the label twice.
static inline bool ir_asm_may_define_label(const IrAsm *statement) {
    return strchr(statement->text, ':');
}

// Whether legalization has made two operands or results of it, on a target whose widest register holds a `word`.
static inline bool ir_asm_operand_is_pair(const IrAsmOperand *operand, IrType word) {
    return !operand->is_address && ir_is_integer(operand->type) && operand->type > word;
}

// After legalization, and without that for `reports_label`.
static inline uint32_t ir_asm_result_count(const IrAsm *statement, IrType word) {
    uint32_t count = 0;
    for (const IrAsmOperand *operand = statement->operands; operand < statement->operands + statement->operand_count;
         operand++)
        if (operand->is_output && !operand->is_address)
            count += 1 + ir_asm_operand_is_pair(operand, word);
    return count;
}

// A row of a target's table of builtins that are assembly.
typedef struct {
    const char *name;
    IrAsm statement;
} NamedAsm;

static inline const IrAsm *find_named_asm(const NamedAsm *builtins, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(builtins[i].name, name) == 0)
            return &builtins[i].statement;
    return NULL;
}
