// Errors, warnings and notes. Each is rendered with its source line, the includes and macros that led to it,
// and handed to the context's sink. Formats are printf's; quote source text as '%s'.
#pragma once

#include "support/vec.h"
#include "support/warnings.h"

// Receives one whole diagnostic, with its last newline.
typedef void DiagnosticSink(void *data, Severity severity, const char *text, size_t length);

// The locations of the first and the last token of a construct.
typedef struct {
    Location first, last;
} SourceRange;

// From `start` on, `#pragma GCC diagnostic` has overridden the severities that are not NO_OVERRIDE.
typedef struct {
    Location start;
    const uint8_t *severities;
} WarningOverrides;

// The driver sets the first group of members; the rest start as zero.
typedef struct Diagnostics {
    DiagnosticSink *sink;
    void *sink_data;
    WarningOptions warnings;
    bool use_colour;
    bool hide_source;    // -fno-diagnostics-show-caret
    uint32_t max_errors; // Give up after so many; zero for the default limit.

    uint32_t error_count; // Warnings that were made errors count too.
    bool notes_muted;     // The last warning was not shown, so neither are its notes.
    SourceRange highlights[2];
    uint32_t highlight_count;
    Location last_include_shown;
    VEC(WarningOverrides) overrides;
    VEC(const uint8_t *) pushed_overrides;
    bool enabled_by_pragma[WARNING_COUNT];
} Diagnostics;

void error_at(Context *context, Location location, const char *format, ...) PRINTF_LIKE(3, 4);
// Returns whether it was shown: not if it is off, or in a system header.
bool warning_at(Context *context, Warning warning, Location location, const char *format, ...) PRINTF_LIKE(4, 5);
// Belongs to the error or warning before it, and is shown only if that was.
void note_at(Context *context, Location location, const char *format, ...) PRINTF_LIKE(3, 4);
// These two abandon the compilation by jumping to the context's `bail_out`.
_Noreturn void fatal_error(Context *context, Location location, const char *format, ...) PRINTF_LIKE(3, 4);
// A fault in hone itself. Names the context's current phase and function.
_Noreturn void internal_error(Context *context, const char *format, ...) PRINTF_LIKE(2, 3);

// Underlines a range in the next diagnostic, which may have two.
void highlight(Context *context, Location first, Location last);

// Whether `warning_at` would show it. Ask before an analysis that costs time.
bool warning_enabled(Context *context, Warning warning, Location location);

// `#pragma GCC diagnostic`. Locations arrive in order.
void diagnostics_override(Context *context, Location location, const char *option, Severity severity);
void diagnostics_push(Context *context);
void diagnostics_pop(Context *context, Location location);
