// The source line under a diagnostic, with a caret and underlined ranges.
//
//        12 |     total = count + "1";
//           |             ~~~~~ ^ ~~~
#pragma once

#include "support/buffer.h"
#include "support/diagnostics.h"

typedef struct {
    Location caret; // In a file, not in a macro expansion.
    const SourceRange *ranges;
    uint32_t range_count;
    const char *colour, *plain; // The escape sequences round the marks.
} Excerpt;

void write_excerpt(Context *context, const Excerpt *excerpt, Buffer *output);
