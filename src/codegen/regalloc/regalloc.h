// The register allocators. Each leaves only physical registers and no phis, and fills in its part of the frame.
#pragma once

#include "codegen/machine.h"
#include "ir/loops.h"

// One sweep, with no analysis. Values cross blocks and calls in memory.
void allocate_locally(MirFunction *function);

// Needs frequencies, and `order` as `loops` has it. Callee-saved registers are kept out of blocks with no frame,
// and are priced by how often the frame is opened.
// Declines, leaving the function fit for the other allocator, if so much is live that time would grow out of bounds.
bool allocate_globally(MirFunction *function, const IrLoops *loops, float frame_frequency);
