// Checks the IR's invariants: the graph, types, and that each value dominates its uses.
#pragma once

#include "ir/function.h"

// A breach is an internal error that names `after`, the pass that ran last.
void ir_verify(const IrFunction *function, const char *after);
