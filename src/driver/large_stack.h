// The parser and the lowering recurse as deeply as the source nests, so they need a large stack. A thread is the
// portable way to one.
#pragma once

#include "support/base.h"

// Calls `work` on a new thread and waits for it. That thread starts with signals blocked, and so may the caller wait.
// Returns false if no such thread can be had.
bool run_on_large_stack(void *(*work)(void *data), void *data, bool caller_takes_signals);
