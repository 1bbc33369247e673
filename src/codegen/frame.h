// Frame layout: gives each slot its offset among the function's locals.
#pragma once

#include "codegen/mir.h"

// Sets the spans of the IR's slots from their IR_SLOT_BEGIN and IR_SLOT_END. Needs the IR's graph, and `order`.
void find_slot_lifetimes(MirFunction *function);

// Puts the most used slots where they are cheapest to reach, lets slots share, and leaves out those that nothing names.
void lay_out_frame(MirFunction *function);
// Does none of that, and so need not look at the instructions.
void lay_out_frame_plainly(MirFunction *function);
