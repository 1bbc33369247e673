#pragma once

#include "opt/optimizer.h"

// For the pipeline, after a pass that has added the blocks from `first_new` on but has said nothing to a debugger.
void confine_loop_values(Optimizer *optimizer, Block first_new);
