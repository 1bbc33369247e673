// Drops the moves and comparisons that would change nothing. A target's `finish` begins with it.
#pragma once

#include "codegen/machine.h"

typedef struct {
    unsigned general_count; // The general registers are the first ones.
    // Whether the instruction only compares two registers, or one with its immediate; if so, gives those operands.
    const MirOperand *(*compared_operands)(const MirInstr *instr);
    // Whether it only sets operand 0 to its immediate.
    bool (*sets_constant)(const MirInstr *instr);
    bool (*writes_flags)(const MirInstr *instr);
} RepeatRules;

void drop_repeats(MirFunction *function, const RepeatRules *rules);
