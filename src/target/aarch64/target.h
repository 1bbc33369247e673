// The AArch64 target, and the parts that it is made of.
#pragma once

#include "target/aarch64/features.h"
#include "target/abi.h"
#include "target/target.h"

extern const Target aarch64_target;
extern const TargetAbi aarch64_abi;
extern const struct MachineTarget aarch64_machine;

// Of each kind: x0 to x7, and v0 to v7.
enum { AAPCS_ARGUMENT_REGISTERS = 8 };

enum { A64_LARGEST_CHAINED_IMMEDIATE = 31 }; // Of `ccmp`.

// The members of a va_list. The two offsets count up to zero, from below the tops of the areas of saved registers.
enum { AAPCS_STACK = 0, AAPCS_GR_TOP = 8, AAPCS_VR_TOP = 16, AAPCS_GR_OFFS = 24, AAPCS_VR_OFFS = 28 };

unsigned a64_vector_cost(const CodeOptions *options, const VectorOperation *operation);
unsigned a64_asm_constraint(const char *text);
bool a64_is_register_name(const char *name);
