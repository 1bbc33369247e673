// The constraints and register names of inline `asm`, as gcc defines them for x86.
#pragma once

#include "target/x86/registers.h"

typedef struct {
    RegSet registers;    // Any of these will do.
    int tied_output;     // The output whose register an input shares, or -1.
    int x87_depth;       // 0 for the top of that stack, 1 for the next, X87_ANY_DEPTH; or -1.
    int flag;            // The X86Condition of a flag output, or -1.
    int64_t least, most; // The integers that it allows; none if least > most.
    bool allows_symbol, allows_memory;
    bool is_address; // Wants a pointer that the template uses as a memory operand.
    bool is_early;   // An output that is written before all inputs are read.
    bool is_known;
} Constraint;

enum { X87_ANY_DEPTH = 8 };

// What any of the alternatives allows.
Constraint x86_parse_constraint(const char *text);
// Whether the name is that of a general or an SSE register, at any width.
bool x86_find_register(const char *name, Reg *reg);
// The place in the x87's stack that has this name, or -1.
int x86_find_x87_register(const char *name);
