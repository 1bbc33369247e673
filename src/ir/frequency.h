// Guesses how often each edge and block runs.
#pragma once

#include "ir/loops.h"

// Sets the probability of every edge that is not hinted. Returns, by block, the runs for each call of the function.
float *ir_estimate_frequencies(IrFunction *function, const IrLoops *nest, Arena *arena);

// The probability of an edge, given as it stands in its target's list of predecessors.
static inline float ir_edge_probability(const IrFunction *function, const IrEdge *incoming) {
    return ir_block(function, incoming->block)->successors.items[incoming->index].probability;
}
