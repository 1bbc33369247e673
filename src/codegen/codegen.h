// The back end's entry: from an optimized module to an object file or its assembly text.
#pragma once

#include "ir/module.h"
#include "support/buffer.h"

// Whether the module holds `asm` that only the system's assembler can turn into bytes.
bool module_needs_assembler(const IrModule *module);

// Whether -fdump-ir= can print the machine IR after a step of this name.
bool is_codegen_step(const char *name);

// Appends assembly text or else an ELF object to `out`, and frees the functions' bodies. May report errors.
void generate_module(IrModule *module, bool as_text, Buffer *out);
// generate_module does this too. A module that is to be divided needs it before, so that the parts agree.
void choose_conventions(IrModule *module);
