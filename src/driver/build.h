// Takes a command's inputs through the stages that it asks for, and names the files on the way.
#pragma once

#include "driver/toolchain.h"

// Returns false if anything failed.
bool run_build(const Toolchain *toolchain);
// Stops short of linking. `objects` gets the command's inputs, with an object in memory in the place of each source.
bool build_in_memory(const Toolchain *toolchain, InputVec *objects);
// A fatal error if the file, which may be null, is one of the inputs.
void refuse_to_overwrite_input(Command *command, const char *output);
