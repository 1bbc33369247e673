// hone --run: compiles in memory, then becomes hone-run, which loads the objects and calls `main`.
#pragma once

#include "driver/toolchain.h"

// If `words` have the option --run, takes the program's arguments off their end, and returns these.
StringVec take_program_arguments(Context *context, StringVec *words);

// Returns only after an error, and then false.
bool run_program(const Toolchain *toolchain, StringVec arguments);
