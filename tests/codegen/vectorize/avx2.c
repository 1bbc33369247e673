// target: x86_64
// flags: -O2 -march=x86-64-v3
#include "_kernels.h"

// function: weighted_sum
// check: vpaddd.*ymm

// function: mix
// check: vpaddsw.*ymm

// function: distance
// check: vpsadbw.*ymm

// function: keep_positive
// check: vmaskmovps %ymm
