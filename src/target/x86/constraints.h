// The constraints and register names of inline `asm`, as gcc defines them for x86.
#pragma once

#include "codegen/select_asm.h"
#include "target/x86/registers.h"

enum { X87_ANY_DEPTH = 8 };

extern const ConstraintSyntax x86_constraints, i386_constraints;

// Whether the name is that of a general or an SSE register, at any width.
bool x86_find_register(const char *name, Reg *reg);
// The place in the x87's stack that has this name, or -1.
int x86_find_x87_register(const char *name);
