// Reorders the instructions of each block so that long chains start early. Follows register allocation.
#pragma once

#include "codegen/mir.h"

void schedule_blocks(MirFunction *function);
