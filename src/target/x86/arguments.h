// Where the pieces of a call go, under each x86 convention: in which register, or where on the stack.
#pragma once

#include "codegen/select.h"
#include "target/x86/registers.h"
#include "target/x86/target.h"

// A place's register may also be one of MMX's, which the allocator does not know.
enum { X86_MM0 = X86_REGISTER_COUNT };

enum { MICROSOFT_ARGUMENTS = 4 };
extern const uint8_t sysv_arguments[SYSV_INTEGER_ARGUMENTS], microsoft_arguments[MICROSOFT_ARGUMENTS];

ArgumentLayout x86_lay_out_arguments(Selector *selector, const IrSignature *signature);
Place x86_result_place(const Selector *selector, const IrSignature *signature, uint32_t index);
// The bytes of its arguments that a function takes off the stack as it returns.
uint32_t x86_popped_bytes(const Selector *selector, const IrSignature *signature, const ArgumentLayout *layout);
