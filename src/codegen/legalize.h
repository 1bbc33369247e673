// Rewrites a function's IR until the target's selector can take every instruction. Runs at every level, right before
// selection and before any analysis of the graph, since it may add blocks. Leaves no forwards.
#pragma once

#include "ir/function.h"

void legalize_function(IrFunction *function);
