// What is known of invariant values when a loop is entered.
#pragma once

#include "opt/loop_form.h"

// Whether the branches that lead to the loop show that `a condition b`.
bool holds_on_entry(const Loop *loop, IrCondition condition, Value a, Value b);
// Whether the value can move up, or else down, by `amount` without wrapping.
bool has_headroom(const IrFunction *function, Value value, uint64_t amount, bool is_signed, bool is_upward);
