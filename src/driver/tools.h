// Runs the system's assembler and linker. Each says whether it succeeded; if not, it has left no output.
#pragma once

#include "driver/toolchain.h"

// `is_handwritten` is false for hone's own assembly, which has its own debug information.
bool run_assembler(const Toolchain *toolchain, const char *source, const char *object, bool is_handwritten);
// `inputs` are files and the linker's own options, in order.
bool run_linker(const Toolchain *toolchain, const StringVec *inputs, const char *output);
