// Makes the hone command clean up when a signal ends it, and report a crash as an internal error.
#pragma once

#include "driver/cleanup.h"

// `spare_stack` serves the handler when the stack has overflowed.
void catch_signals(Cleanup *cleanup, void *spare_stack, size_t size);
// For a program that takes hone's place: undoes what exec does not.
void restore_signals(const Cleanup *cleanup);
