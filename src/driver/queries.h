// Text about hone itself: --help, --version, -v, and the questions that build systems ask.
#pragma once

#include "driver/toolchain.h"

// The answer to the command's `query`.
void answer_query(const Toolchain *toolchain, Buffer *out);

// What -v shows, in the forms that CMake and Meson read.
void describe_compiler(const Toolchain *toolchain, Buffer *out);
void describe_include_paths(const Toolchain *toolchain, Buffer *out);
