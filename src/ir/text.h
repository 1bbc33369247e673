// The IR as text: see docs/internals/ir.md.
#pragma once

#include "ir/function.h"
#include "support/buffer.h"

void ir_print_function(Buffer *out, const IrFunction *function);
void ir_print_module(Buffer *out, const IrModule *module);
// `text` ends in a zero byte. A mistake in it is a fatal error that names `path` and the line.
IrModule *ir_parse_module(Context *context, const char *path, const char *text);
