// The x86 targets, and the parts that they are made of.
#pragma once

#include "target/abi.h"
#include "target/target.h"
#include "target/x86/features.h"

extern const Target x86_64_target, i386_target;
extern const TargetAbi x86_64_abi, i386_abi;
extern const struct MachineTarget x86_64_machine, i386_machine;

// The System V register save area of a variadic function: the integer argument registers, then the vector ones.
enum {
    SYSV_INTEGER_ARGUMENTS = 6,
    SYSV_VECTOR_ARGUMENTS = 8,
    SYSV_SAVED_INTEGERS_END = 8 * SYSV_INTEGER_ARGUMENTS,
    SYSV_SAVED_VECTORS_END = SYSV_SAVED_INTEGERS_END + 16 * SYSV_VECTOR_ARGUMENTS,
};

// The members of a va_list.
enum { SYSV_GP_OFFSET = 0, SYSV_FP_OFFSET = 4, SYSV_OVERFLOW_AREA = 8, SYSV_SAVE_AREA = 16 };

// Longer copies and fills call the library, whose wider vectors then make up for the call.
enum { X86_LONGEST_INLINE_COPY = 256 };

void x86_classify_microsoft(const AbiSignature *signature, AbiPassing *result, AbiPassing *params);
unsigned x86_vector_size(const CodeOptions *options);
unsigned x86_vector_cost(const CodeOptions *options, const VectorOperation *operation, unsigned word_size);
unsigned x86_asm_constraint(const char *text);
bool x86_is_register_name(const char *name);
bool i386_is_register_name(const char *name);
bool x86_64_apply_option(CodeOptions *options, const char *option);
const IrAsm *x86_builtin_asm(const char *name);
const IrAsm *i386_builtin_asm(const char *name);
bool x86_find_cpu_test(const char *name, bool is_feature, CpuTest *test);
