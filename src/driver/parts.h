// Generates a link's code in several processes at once.
#pragma once

#include "driver/toolchain.h"
#include "ir/module.h"

// Writes the optimized module as objects, and appends their paths, each with its zero byte. Says whether it could.
bool generate_parts(const Toolchain *toolchain, IrModule *module, bool must_stay_whole, Buffer *paths);
