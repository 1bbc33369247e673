#include "support/excerpt.h"

#include "support/context.h"
#include "support/sources.h"

// Generated code may have lines of megabytes; only so many bytes on each side of the caret are shown.
enum { BYTES_AROUND_CARET = 160, TAB_WIDTH = 8 };

static bool is_continuation_byte(char byte) {
    return (byte & 0xc0) == 0x80;
}

void write_excerpt(Context *context, const Excerpt *excerpt, Buffer *output) {
    SourcePosition position = source_position(context, excerpt->caret);
    const char *caret = source_spelling(context, excerpt->caret);
    if (!caret)
        return;
    const char *first = caret - MIN(position.column - 1, BYTES_AROUND_CARET);
    Location caret_end = location_after(context, excerpt->caret);
    Buffer marks = {.heap = &context->heap};
    size_t marks_size = 0;

    buffer_format(output, "%5u | ", position.line);
    for (const char *p = first; p < caret + BYTES_AROUND_CARET && (p <= caret || *p != '\n'); p++) {
        Location here = excerpt->caret + (Location)(p - caret);
        bool underlined = here > excerpt->caret && here < caret_end;
        for (const SourceRange *range = excerpt->ranges; range < excerpt->ranges + excerpt->range_count; range++)
            underlined |= here >= range->first && (here <= range->last || here < location_after(context, range->last));
        size_t width = *p == '\t' ? TAB_WIDTH - marks.size % TAB_WIDTH : !is_continuation_byte(*p);
        buffer_add_repeated(&marks, p == caret ? '^' : underlined ? '~' : ' ', p == caret ? MAX(width, 1) : width);
        if (underlined || p == caret)
            marks_size = marks.size;
        if (*p == '\n')
            break;
        // Control characters could drive the terminal.
        if ((unsigned char)*p < ' ' || *p == '\177')
            buffer_add_repeated(output, ' ', width);
        else
            buffer_add_byte(output, *p);
    }
    buffer_format(output, "\n      | %s%.*s%s\n", excerpt->colour, (int)marks_size, marks.bytes, excerpt->plain);
    buffer_free(&marks);
}
