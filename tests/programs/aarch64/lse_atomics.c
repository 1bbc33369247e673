// Atomics as the single instructions of Armv8.1.
// flags: -pthread -march=armv8.1-a
// target: aarch64
#include "_atomics.h"
