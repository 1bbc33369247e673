// Atomics as loops of exclusive accesses.
// flags: -pthread
// target: aarch64
#include "_atomics.h"
