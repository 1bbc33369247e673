// The x86 intrinsics. The number of an IR_MACHINE is an X86Opcode, and above it one more than a condition to test.
#pragma once

#include "target/intrinsics.h"
#include "target/x86/instructions.h"

enum { X86_TESTED_CONDITION_SHIFT = 16 };

extern const TargetIntrinsics x86_intrinsics;

static inline X86Opcode x86_opcode_of(uint32_t operation) {
    return (uint16_t)operation;
}

static inline bool x86_tests_condition(uint32_t operation) {
    return operation >> X86_TESTED_CONDITION_SHIFT;
}

static inline X86Condition x86_tested_condition(uint32_t operation) {
    return (operation >> X86_TESTED_CONDITION_SHIFT) - 1;
}
