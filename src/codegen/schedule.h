// Reorders the instructions of each block so that long chains start early. Follows register allocation.
#pragma once

#include "codegen/mir.h"

// Frees the instructions of loops from waiting for each other only because they share a register.
void spread_over_idle_registers(MirFunction *function);
void schedule_blocks(MirFunction *function);
