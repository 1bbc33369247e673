// Shrink-wrapping: lets the quick ways through a function run with no prologue and no epilogue.
#pragma once

#include "codegen/mir.h"
#include "ir/loops.h"

// Before allocation: clears `has_frame` in the blocks that should do without. Returns how often the frame then opens.
float plan_shrink_wrapping(MirFunction *function, const IrDominators *dominators, const IrLoops *loops);
// After it: gives the frame back to those that turn out to need it, and says where it opens.
void place_prologues(MirFunction *function);
