// flags: -ftrivial-auto-var-init=zero
#define EXPECTED 0
#include "_auto_init.h"
