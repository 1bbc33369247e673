// Errors, warnings and notes.
#pragma once

#include "support/base.h"

void error_at(Context *context, Location location, const char *format, ...) PRINTF_LIKE(3, 4);
void note_at(Context *context, Location location, const char *format, ...) PRINTF_LIKE(3, 4);
// These two abandon the compilation by jumping to the context's `bail_out`.
_Noreturn void fatal_error(Context *context, Location location, const char *format, ...) PRINTF_LIKE(3, 4);
// A fault in hone itself. Names the context's current phase and function.
_Noreturn void internal_error(Context *context, const char *format, ...) PRINTF_LIKE(2, 3);
