// Lets a variable that is stepped by a constant stay in one register. Works on the IR, just before selection.
#pragma once

#include "ir/function.h"

void untangle_increments(IrFunction *function);
