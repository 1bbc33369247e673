// With masked loads and stores.
// target: x86_64
// flags: -mavx2 -lm
#include "_untouched.h"
