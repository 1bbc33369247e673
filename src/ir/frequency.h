// Guesses how often each edge and block runs.
#pragma once

#include "ir/loops.h"

// What __builtin_expect claims.
#define IR_EXPECTED_PROBABILITY 0.98f

// Sets the probability of every edge that is not hinted. Returns, by block, the runs for each call of the function.
float *ir_estimate_frequencies(IrFunction *function, const IrLoops *nest, Arena *arena);
