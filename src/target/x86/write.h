// Turns finished x86 machine IR into bytes or text.
#pragma once

#include "codegen/mir.h"

struct ObjectWriter;

// The target's `write_function`.
void x86_write_function(struct ObjectWriter *writer, const MirFunction *function);
