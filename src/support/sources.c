#include "support/sources.h"

#include <ctype.h>

#include "support/context.h"
#include "support/words.h"

// Past this many expansions, tokens keep the locations of their definitions: notes get poorer, but memory is bounded.
enum { MOST_EXPANSIONS = 1 << 24, FIRST_EXPANSION_CAPACITY = 1024 };

void sources_init(Context *context) {
    context->sources = NEW(&context->arena, Sources);
}

void sources_add_region(Context *context, SourceRegion region) {
    VEC_PUSH(&context->arena, context->sources->regions, region);
}

Location sources_add_position(Context *context, SourcePosition position) {
    Sources *sources = context->sources;
    if (sources->positions.count == FIRST_EXPANSION_LOCATION - 1)
        return NO_LOCATION;
    if (!sources->regions.count)
        sources_add_region(context, (SourceRegion){0});
    VEC_PUSH(&context->arena, sources->positions, position);
    return sources->positions.count;
}

Location sources_add_expansion(Context *context, Location definition, uint32_t size, Location use) {
    Sources *sources = context->sources;
    if (UNLIKELY(size >= FIRST_EXPANSION_LOCATION - sources->expansion_space_used))
        return NO_LOCATION;
    if (UNLIKELY(sources->expansion_count == sources->expansion_capacity)) {
        if (sources->expansion_count == MOST_EXPANSIONS)
            return NO_LOCATION;
        sources->expansion_capacity = MAX(2 * sources->expansion_capacity, FIRST_EXPANSION_CAPACITY);
        sources->expansions =
            heap_resize(&context->heap, sources->expansions, sources->expansion_capacity * sizeof(SourceExpansion));
    }
    Location start = FIRST_EXPANSION_LOCATION + sources->expansion_space_used;
    sources->expansion_space_used += size;
    sources->expansions[sources->expansion_count++] = (SourceExpansion){start, definition, use};
    return start;
}

uint32_t find_containing(const void *items, uint32_t count, size_t item_size, uint32_t position) {
    uint32_t first = 0;
    while (count > 1) {
        uint32_t half = count / 2;
        const uint32_t *start = (const void *)((const char *)items + (first + half) * item_size);
        first += *start <= position ? half : 0;
        count -= half;
    }
    return first;
}

const SourceRegion *source_region(Context *context, Location location) {
    const Sources *sources = context->sources;
    const SourceRegion *regions = sources->regions.items;
    if (location >= VEC_LAST(sources->regions).start)
        return &VEC_LAST(sources->regions);
    return &regions[find_containing(regions, sources->regions.count, sizeof *regions, location)];
}

const SourceExpansion *source_expansion(Context *context, Location location) {
    const SourceExpansion *expansions = context->sources->expansions;
    return &expansions[find_containing(expansions, context->sources->expansion_count, sizeof *expansions, location)];
}

Location location_in_file(Context *context, Location location) {
    while (location_is_from_macro(location))
        location = source_expansion(context, location)->use;
    return location;
}

Location location_spelling(Context *context, Location location) {
    if (!location_is_from_macro(location))
        return location;
    const SourceExpansion *expansion = source_expansion(context, location);
    return expansion->definition + (location - expansion->start);
}

bool location_is_system(Context *context, Location location) {
    return location != NO_LOCATION && source_region(context, location_spelling(context, location))->is_system;
}

bool location_is_in_main_file(Context *context, Location location) {
    return location != NO_LOCATION && !source_region(context, location_in_file(context, location))->included_at;
}

// Trades the size of a file's index of lines against the bytes that each query counts.
enum { LINE_STRIDE = 256 };

// The top bit of each byte that is a newline.
static uint64_t newlines_in(uint64_t word) {
    uint64_t difference = word ^ EACH_BYTE('\n');
    return ~(((difference & EACH_BYTE(0x7f)) + EACH_BYTE(0x7f)) | difference) & EACH_BYTE(0x80);
}

// The line at `to`, given that at `from`. Eight bytes at a time, with no branch on the text.
static SourceLine advance_line(const char *text, SourceLine line, uint32_t from, uint32_t to) {
    uint64_t counts = 0;
    for (uint32_t at = from; at + 8 <= to; at += 8)
        counts += newlines_in(load_word(text + at)) >> 7;
    counts += (newlines_in(load_word(text + to - (to - from) % 8)) & low_mask((to - from) % 8 * 8)) >> 7;
    if (!counts)
        return line;
    uint64_t pairs = (counts & 0x00ff00ff00ff00ffu) + (counts >> 8 & 0x00ff00ff00ff00ffu);
    uint32_t last = (uint32_t)((const char *)memrchr(text + from, '\n', to - from) - text);
    return (SourceLine){line.number + (uint32_t)(pairs * 0x0001000100010001u >> 48), last + 1};
}

SourceLine source_file_line(Context *context, SourceFile *file, uint32_t offset) {
    uint32_t stride = offset / LINE_STRIDE;
    if (!file->stride_lines.count) {
        VEC_RESERVE(&context->arena, file->stride_lines, file->size / LINE_STRIDE + 1);
        VEC_PUSH(&context->arena, file->stride_lines, (SourceLine){1, 0});
    }
    for (uint32_t next = file->stride_lines.count; next <= stride; next++)
        VEC_PUSH(&context->arena, file->stride_lines,
                 advance_line(file->text, VEC_LAST(file->stride_lines), (next - 1) * LINE_STRIDE, next * LINE_STRIDE));
    return advance_line(file->text, file->stride_lines.items[stride], stride * LINE_STRIDE, offset);
}

static uint32_t offset_in_file(const SourceRegion *region, Location location) {
    return MIN(region->offset + (location - region->start), region->file->size - (region->file->size > 0));
}

SourcePosition source_position(Context *context, Location location) {
    if (location == NO_LOCATION)
        return (SourcePosition){0};
    if (context->sources->positions.count)
        return context->sources->positions.items[location - 1];
    location = location_in_file(context, location);
    const SourceRegion *region = source_region(context, location);
    uint32_t offset = offset_in_file(region, location);
    SourceLine line = source_file_line(context, region->file, offset);
    return (SourcePosition){region->path, line.number + (uint32_t)region->line_shift, offset - line.start + 1};
}

static bool has_text(const Context *context, Location location) {
    return location != NO_LOCATION && !context->sources->positions.count;
}

const char *source_spelling(Context *context, Location location) {
    if (!has_text(context, location))
        return NULL;
    location = location_spelling(context, location);
    const SourceRegion *region = source_region(context, location);
    return region->file->text + offset_in_file(region, location);
}

const char *source_line(Context *context, Location location) {
    if (!has_text(context, location))
        return NULL;
    location = location_in_file(context, location);
    return source_spelling(context, location) - (source_position(context, location).column - 1);
}

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$' || (byte & 0x80);
}

// Good enough for diagnostics; the lexer knows better, but lies above this layer.
static size_t token_width(const char *text) {
    size_t width = 0;
    while (is_word_byte(text[width]))
        width++;
    char quote = text[width];
    if (width == 0 && quote && strchr("+-&|<>=", quote) && text[1] == quote)
        return 2;
    if (quote != '"' && quote != '\'')
        return MAX(width, 1);
    for (width++; text[width] != quote && text[width] != '\n'; width++)
        width += text[width] == '\\' && text[width + 1] != '\n';
    return width + (text[width] == quote);
}

Location location_after(Context *context, Location token) {
    if (!has_text(context, token) || location_is_from_macro(token))
        return token;
    return token + (Location)token_width(source_spelling(context, token));
}
