#include "support/sources.h"

#include "support/context.h"

// Past this many expansions, tokens keep the locations of their definitions: notes get poorer, but memory is bounded.
enum { MOST_EXPANSIONS = 1 << 24, FIRST_EXPANSION_CAPACITY = 1024 };

void sources_init(Context *context) {
    context->sources = NEW(&context->arena, Sources);
}

void sources_add_region(Context *context, SourceRegion region) {
    VEC_PUSH(&context->arena, context->sources->regions, region);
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

// Lines are found only as far as somebody asks.
uint32_t source_file_line(Context *context, SourceFile *file, uint32_t offset) {
    IndexVec *starts = &file->line_starts;
    if (!starts->count)
        VEC_PUSH(&context->arena, *starts, 0);
    while (VEC_LAST(*starts) <= offset && VEC_LAST(*starts) < file->size) {
        const char *newline = memchr(file->text + VEC_LAST(*starts), '\n', file->size - VEC_LAST(*starts));
        VEC_PUSH(&context->arena, *starts, (uint32_t)(newline + 1 - file->text));
    }
    if (starts->count == 1)
        return 1;
    // The last start is that of a line not reached yet, or the end of the file.
    if (offset >= starts->items[starts->count - 2])
        return starts->count - 1;
    return find_containing(starts->items, starts->count, sizeof(uint32_t), offset) + 1;
}

static uint32_t offset_in_file(const SourceRegion *region, Location location) {
    return MIN(region->offset + (location - region->start), region->file->size - (region->file->size > 0));
}

SourcePosition source_position(Context *context, Location location) {
    if (location == NO_LOCATION)
        return (SourcePosition){0};
    location = location_in_file(context, location);
    const SourceRegion *region = source_region(context, location);
    uint32_t offset = offset_in_file(region, location);
    uint32_t line = source_file_line(context, region->file, offset);
    uint32_t column = offset - region->file->line_starts.items[line - 1] + 1;
    return (SourcePosition){region->path, line + (uint32_t)region->line_shift, column};
}

const char *source_spelling(Context *context, Location location) {
    if (location == NO_LOCATION)
        return NULL;
    location = location_spelling(context, location);
    const SourceRegion *region = source_region(context, location);
    return region->file->text + offset_in_file(region, location);
}

const char *source_line(Context *context, Location location) {
    if (location == NO_LOCATION)
        return NULL;
    location = location_in_file(context, location);
    return source_spelling(context, location) - (source_position(context, location).column - 1);
}
