// Source files, and the meaning of a Location.
//
// Locations below FIRST_EXPANSION_LOCATION count the bytes of the translation unit in the order in which they are
// read, so they can be compared. Each stretch between two changes of file (or #line directives) is a region.
// Each macro expansion takes a run of the locations above, one for every byte of the macro's definition.
// The tokens of a macro's arguments keep the locations at which they were written.
//
// A link has no source text. There a location only numbers a position, and the functions that give text give null.
#pragma once

#include "support/vec.h"

enum {
    FIRST_EXPANSION_LOCATION = 1 << 30,
    SOURCE_PADDING = 32, // Zero bytes behind a file's text, so that scanners may read whole words.
};

typedef struct {
    uint32_t number; // From one.
    uint32_t start;  // The offset of its first byte.
} SourceLine;

typedef struct SourceFile {
    const char *path;
    const char *text; // Lines end in '\n' alone, the last one too.
    uint32_t size;
    bool is_built_in;             // Made up by hone: predefined macros, or those of the command line.
    VEC(SourceLine) stride_lines; // The line at every LINE_STRIDE bytes, as far as anybody has asked.
} SourceFile;

typedef struct {
    Location start;
    uint32_t offset; // Of `start` in the file.
    SourceFile *file;
    const char *path;     // As #line may have changed it.
    int32_t line_shift;   // Likewise.
    Location included_at; // NO_LOCATION in the main file.
    bool is_system;
} SourceRegion;

typedef struct {
    Location start;
    Location definition; // The macro's name in its #define, which `start` stands for.
    Location use;        // The macro's name where it was expanded.
} SourceExpansion;

typedef struct {
    const char *path; // Null for NO_LOCATION. The same pointer throughout one inclusion of a file.
    uint32_t line, column;
} SourcePosition;

typedef struct Sources {
    VEC(SourceRegion) regions;
    SourceExpansion *expansions;
    uint32_t expansion_count, expansion_capacity;
    uint32_t expansion_space_used;
    VEC(SourcePosition) positions; // Of a link: location n is item n - 1.
} Sources;

void sources_init(Context *context);

static inline bool location_is_from_macro(Location location) {
    return location >= FIRST_EXPANSION_LOCATION;
}

// Where the outermost macro that led to the location was used; the location itself if there is none.
Location location_in_file(Context *context, Location location);
// Where the token was written, which may be in a macro's definition.
Location location_spelling(Context *context, Location location);
// Just past the token that starts there; the location itself if it is from a macro.
Location location_after(Context *context, Location token);
// Whether the token was written in a system header, in one of its macros included.
bool location_is_system(Context *context, Location location);
// Whether the location is in the main file, and not in a header.
bool location_is_in_main_file(Context *context, Location location);

// The position of `location_in_file`. Columns count bytes, from one.
SourcePosition source_position(Context *context, Location location);
// The text of that position's line, which ends at a '\n'. Null for NO_LOCATION.
const char *source_line(Context *context, Location location);
// The text from where the token was written to the end of its file. Null for NO_LOCATION.
const char *source_spelling(Context *context, Location location);

// The region of a location that is in a file, and the expansion of one that is from a macro.
const SourceRegion *source_region(Context *context, Location location);
const SourceExpansion *source_expansion(Context *context, Location location);

// Each item begins with a 32-bit start, and these ascend. Finds the last item that starts at or before `position`.
uint32_t find_containing(const void *items, uint32_t count, size_t item_size, uint32_t position);

// The physical line of an offset.
SourceLine source_file_line(Context *context, SourceFile *file, uint32_t offset);
// The region's `start` lies beyond every file location given out so far.
void sources_add_region(Context *context, SourceRegion region);
// For a context that has no text. Returns NO_LOCATION when the locations have run out.
Location sources_add_position(Context *context, SourcePosition position);
// Returns the first of `size` new locations, or NO_LOCATION when they have run out.
Location sources_add_expansion(Context *context, Location definition, uint32_t size, Location use);
