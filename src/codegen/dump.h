// Machine IR as text, for people to read.
#pragma once

#include "codegen/mir.h"
#include "support/buffer.h"

void mir_print_function(Buffer *out, const MirFunction *function);
