// Errors, warnings and notes. Each is rendered with its source line, the includes and macros that led to it,
// and written to OUTPUT_MESSAGES. Formats are printf's; quote source text as '%s'.
#pragma once

#include "support/warnings.h"

// The locations of the first and the last token of a construct.
typedef struct {
    Location first, last;
} SourceRange;

// What is written when there is no memory to render a message in.
#define OUT_OF_MEMORY_MESSAGE "hone: fatal error: out of memory\n"

void diagnostics_init(Context *context);
// Warnings that were made errors count too.
uint32_t error_count(const Context *context);
const WarningOptions *warning_options(const Context *context);

void error_at(Context *context, Location location, const char *format, ...) PRINTF_LIKE(3, 4);
// Returns whether it was shown: not if it is off, or in a system header.
bool warning_at(Context *context, Warning warning, Location location, const char *format, ...) PRINTF_LIKE(4, 5);
// Belongs to the error or warning before it, and is shown only if that was.
void note_at(Context *context, Location location, const char *format, ...) PRINTF_LIKE(3, 4);
// A note that stands by itself.
void inform_at(Context *context, Location location, const char *format, ...) PRINTF_LIKE(3, 4);
// These two abandon the compilation by jumping to the context's `bail_out`.
_Noreturn void fatal_error(Context *context, Location location, const char *format, ...) PRINTF_LIKE(3, 4);
// A fault in hone itself. Names the context's current phase and function.
_Noreturn void internal_error(Context *context, const char *format, ...) PRINTF_LIKE(2, 3);

// Underlines a range in the next diagnostic, which may have two.
void highlight(Context *context, Location first, Location last);

// Whether `warning_at` would show it. Ask before an analysis that costs time.
bool warning_enabled(Context *context, Warning warning, Location location);
// Whether it is on anywhere so far. Quicker, as it does not look at a location.
bool warning_may_be_enabled(const Context *context, Warning warning);

// `#pragma GCC diagnostic`. Locations arrive in order.
void diagnostics_override(Context *context, Location location, const char *option, Severity severity);
void diagnostics_push(Context *context);
void diagnostics_pop(Context *context, Location location);
