// flags: -lm
#include "_untouched.h"
