// For targets that have loads and stores of two registers, and ones that also step their base register.
#pragma once

#include "codegen/machine.h"

typedef struct {
    Reg stack_pointer;
    uint8_t pre_index, post_index; // A MirAddress's modifiers.
    // The bytes that the instruction loads or stores, if its address is just a base and an offset; else 0.
    unsigned (*plain_access_size)(const MirInstr *instr);
    // Makes an access also do the one right above it, or says that it cannot.
    bool (*make_pair)(const MirFunction *function, MirInstr *low, const MirInstr *high);
    // What the instruction adds to the register, or 0 if it does anything else.
    int32_t (*step_of)(const MirInstr *instr, Reg reg);
    bool (*can_step)(const MirFunction *function, const MirInstr *access, int32_t step);
} JoinRules;

// The block is finished: it has only the target's own instructions, and unwind rules.
void join_accesses(const MirFunction *function, MirBlock *block, const JoinRules *rules);
