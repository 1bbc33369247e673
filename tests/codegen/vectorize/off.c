// target: x86_64
// flags: -O2 -fno-tree-vectorize
// check-not: padd|addps
#include "_kernels.h"
