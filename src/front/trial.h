// Finds out whether an integer expression varies, by trying it on sample values of its operands.
//
// gcc simplifies `x ^ x` and `u >= 0` before it looks for faults, and so says nothing of them. Trials stand in for all
// its rules at once. They prove nothing, and serve only to hold a warning back.
#pragma once

#include "front/tree.h"

// Whether some trial gives the condition this truth, or it cannot be tried.
bool can_have_truth(const Expr *condition, bool truth);
// Whether the value of `whole` changes with that of `operand` in some trial, or it cannot be tried.
bool depends_on(const Expr *whole, const Expr *operand);
