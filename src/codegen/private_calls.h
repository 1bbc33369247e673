// A function that is only ever called by name, from its own module, need not follow the ABI.
#pragma once

#include "ir/module.h"

// Gives each such function of the usual convention, and each call of it, CONVENTION_PRIVATE.
void use_private_convention(IrModule *module);
