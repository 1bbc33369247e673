#pragma once

#include "opt/loop_counters.h"

// For the pipeline, after a pass that has added the blocks from `first_new` on but has said nothing to a debugger.
void confine_loop_values(Optimizer *optimizer, Block first_new);
// The counter that `exit` tested is about to go. `other` stays, and ends at `end`. Does nothing without -g.
void describe_retired_counter(const Loop *loop, const CountedExit *exit, const Counter *other, Value end);
