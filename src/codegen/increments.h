// Lets a variable that is stepped by a constant stay in one register. Works on the IR, just before selection.
#pragma once

#include "ir/dominators.h"

void untangle_increments(IrFunction *function, const IrDominators *dominators, Arena *arena);
