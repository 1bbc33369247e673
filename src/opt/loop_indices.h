// The second half of `loop-widen`.
#pragma once

#include "opt/loop_counters.h"

// `truncated` leads from the low half of a counter that has been widened to the whole, which is its sign extension.
bool widen_indices(Optimizer *optimizer, const Map *truncated);
// `wide` is a phi of the same block, or else stands before `narrow`.
void replace_by_truncation(IrFunction *function, Value narrow, Value wide);
