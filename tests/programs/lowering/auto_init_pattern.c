// flags: -ftrivial-auto-var-init=pattern
#define EXPECTED 0xfe
#include "_auto_init.h"
