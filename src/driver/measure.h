// Runs programs with their input and output in files: those of `--explain --time`, and Graphviz.
#pragma once

#include "driver/toolchain.h"
#include "explain/explanation.h"

// `words` end in a null. Returns an errno if the program could not be started; else `status` is as from `wait`.
int run_with_files(Context *context, const char *const *words, const char *input, const char *output, int *status);

// Runs each level's program several times, the levels taking turns, and fills in the explanation's timings.
void measure_programs(const Toolchain *toolchain, const char *const *programs, StringVec arguments,
                      Explanation *explanation);
