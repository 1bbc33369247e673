#pragma once

#include "opt/optimizer.h"

// Whether the block leads straight to a return; if so, gives the results as the block knows them.
bool leads_to_return(const IrFunction *function, Block block, Value *results);
// The call whose results the function returns from this block, or NO_VALUE. Gives them as `leads_to_return` does.
Value find_tail_call(const IrFunction *function, Block block, Value *results);
// Whether no callee can reach the frame.
bool frame_is_private(Optimizer *optimizer);
