// Checks the IR's invariants: the graph, types, and that each value dominates its uses.
#pragma once

#include "ir/function.h"

// A breach is an internal error that names `after`, the pass that ran last.
void ir_verify(const IrFunction *function, const char *after);

// For a function that was read from a file, and whose indices are in range. `reject` does not return.
typedef void IrReject(const void *client, const char *fault);
void ir_verify_input(const IrFunction *function, IrReject *reject, const void *client);
