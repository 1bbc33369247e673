// hone's side of the conversation with its linker plugin (lto/protocol.h): it takes the objects that hold IR, optimizes
// them as one module, and gives machine code back.
#pragma once

#include "driver/toolchain.h"

// Answers until the linker is done or an error is reported. `words` are the linker's arguments.
void serve_plugin(const Toolchain *toolchain, int channel, const StringVec *words, const char *output);
