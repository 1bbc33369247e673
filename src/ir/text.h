// The IR as text: see docs/internals/ir.md.
#pragma once

#include "ir/function.h"
#include "support/buffer.h"

void ir_print_function(Buffer *out, const IrFunction *function);
void ir_print_module(Buffer *out, const IrModule *module);
// Fills an empty module. `text` ends in a zero byte. A mistake in it is a fatal error that names `path` and the line.
void ir_parse_module(IrModule *module, const char *path, const char *text);
