// target: x86_64
// flags: -O1 -ftree-slp-vectorize
#include "_kernels.h"

// function: weighted_sum
// check-not: xmm

// function: add_four
// check: addps
