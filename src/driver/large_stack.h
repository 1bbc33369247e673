// The parser and the lowering recurse as deeply as the source nests, so they get a large stack of their own.
#pragma once

#include "support/base.h"

// Calls `work` on such a stack, in this thread. Returns false if there is no address space for one.
bool run_on_large_stack(void (*work)(void *data), void *data);
