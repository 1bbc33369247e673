// Times the programs of `--explain --time`.
#pragma once

#include "driver/toolchain.h"
#include "explain/explanation.h"

// Runs each level's program several times, the levels taking turns, and fills in the explanation's timings.
void measure_programs(const Toolchain *toolchain, const char *const *programs, StringVec arguments,
                      Explanation *explanation);
