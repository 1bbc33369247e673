// What the parts of the DWARF writer share.
//
// Sections are put together in chunks and written at the end, when all that they refer to is known. Every field in a
// chunk has a known size, even in assembly text, so offsets within debug sections need no labels.
#pragma once

#include "object/backend.h"
#include "object/debug.h"
#include "object/dwarf.h"
#include "support/sources.h"

typedef enum {
    FIX_ADDRESS,       // Of the symbol or the section, plus the addend.
    FIX_LABEL,         // In text only, as is the next: of a label of the function.
    FIX_LENGTH,        // From `start` to that label.
    FIX_THREAD_OFFSET, // Of a symbol in its module's thread-local block.
} FixKind;

// Bytes of a chunk that the back end has to fill.
typedef struct {
    uint32_t offset;
    uint8_t kind; // FixKind
    uint8_t size;
    Label label, start;
    union {
        const IrSymbol *symbol; // Also the function whose label it is.
        Section *section;
    };
    bool is_in_section;
    int64_t addend;
} Fix;

typedef struct {
    Buffer bytes;
    VEC(Fix) fixes;
} Chunk;

// Four bytes of a unit that are to hold the offset of an entry, or of one for a function that is called.
typedef struct {
    uint32_t offset;
    DebugEntryIndex entry;
    const IrSymbol *callee;
} Reference;

// A compilation unit in the output. It repeats what it needs of other units' entries, so that it refers to none.
typedef struct {
    DebugEntryIndex entry;
    Chunk info;
    uint32_t lines_field, ranges_field, macros_field; // Which of the fixes of `info`.
    Map offsets;                                      // By entry.
    Map callee_offsets;                               // By symbol index.
    VEC(Reference) references;
    Chunk ranges, addresses; // Its functions, as a range list and as in .debug_aranges.

    StringVec files;        // File n is item n - 1; the first is the main one. The prefix maps have been applied.
    Map file_by_path;       // By its interned spelling.
    Map file_by_owned_path; // By the address of a path as the sources give it, and the unit that named it.
    Chunk line_program;
} Unit;

typedef struct DebugInfo {
    ObjectWriter *writer;
    Arena *arena;
    unsigned version, pointer_size;
    VEC(Unit *) units;
    Map unit_by_entry;
    Unit *unit;              // The one being written; null in a function that has no debug information.
    SourcePosition position; // Of the latest row; its path is null if the next location starts a row in any case.
    bool is_statement;

    Buffer abbreviations;
    Map abbreviation_by_hash;
    uint32_t abbreviation_count;
    Chunk locations, ranges, macros;
    Chunk expression; // For the moment.
} DebugInfo;

static inline const DebugEntry *entry_of(const DebugInfo *debug, DebugEntryIndex index) {
    return debug_entry(debug->writer->module, index);
}

static inline SectionKind locations_section(const DebugInfo *debug) {
    return debug->version >= 5 ? SECTION_DEBUG_LOCATION_LISTS : SECTION_DEBUG_LOCATIONS;
}

static inline SectionKind ranges_section(const DebugInfo *debug) {
    return debug->version >= 5 ? SECTION_DEBUG_RANGE_LISTS : SECTION_DEBUG_RANGES;
}

// ---- chunk.c ----

Chunk new_chunk(const DebugInfo *debug);
void put_integer(Chunk *chunk, uint64_t value, unsigned size);
void put_string(Chunk *chunk, const char *text);
void put_chunk(DebugInfo *debug, Chunk *chunk, const Chunk *other);
void put_symbol(DebugInfo *debug, Chunk *chunk, FixKind kind, const IrSymbol *symbol, int64_t addend);
// Returns the index of the fix.
uint32_t put_section_offset(DebugInfo *debug, Chunk *chunk, SectionKind section, uint64_t offset);
// These three are about the function that was written last. Its offsets are not known in text.
void put_code_address(DebugInfo *debug, Chunk *chunk, CodePoint point);
void put_code_length(DebugInfo *debug, Chunk *chunk, CodeRange range, unsigned size);
uint32_t code_point_offset(const DebugInfo *debug, CodePoint point);
// Starts a table with its length, which end_table fills in, and version.
void begin_table(Chunk *chunk, unsigned version);
void end_table(Chunk *chunk);
// Appends the chunk to the section, and frees it.
void write_chunk(DebugInfo *debug, Chunk *chunk, SectionKind section);

// ---- entry.c ----

enum { LONGEST_SHAPE = 64 };

// An entry of the current unit while it gets its attributes.
typedef struct {
    DebugInfo *debug;
    Chunk *out;
    uint32_t start, first_fix, first_reference;
    uint32_t shape_size;
    uint8_t shape[LONGEST_SHAPE]; // Its abbreviation, without the number.
} Die;

void begin_die(DebugInfo *debug, Die *die, unsigned tag, bool has_children);
// Returns its offset in the unit.
uint32_t end_die(Die *die);
void end_children(DebugInfo *debug);
// The caller puts the value in the chunk that this returns.
Chunk *add_attribute(Die *die, unsigned attribute, unsigned form);
void add_flag(Die *die, unsigned attribute, bool is_set);
void add_number(Die *die, unsigned attribute, uint64_t number);
void add_text(Die *die, unsigned attribute, const char *text);
// Its name and place in the source, as far as it has them.
void add_declaration(Die *die, const DebugEntry *entry);
// Nothing for entry 0. The entry is written at the end of the unit, if not before.
void add_reference(Die *die, unsigned attribute, DebugEntryIndex entry);
void add_callee_reference(Die *die, unsigned attribute, const IrSymbol *callee);
// Takes what is in the state's `expression`.
void add_expression(Die *die, unsigned attribute);
// Zero if it has not been written.
uint32_t offset_of_entry(const DebugInfo *debug, DebugEntryIndex entry);
void note_offset(DebugInfo *debug, DebugEntryIndex entry, uint32_t offset);

// ---- unit.c ----

// In the current unit, for a path that was named by `owner`'s.
uint32_t file_number(DebugInfo *debug, const char *path, const DebugEntry *owner);

// ---- types.c ----

void write_type(DebugInfo *debug, DebugEntryIndex type);
// Writes anew those parts of a variable's type that are variably modified. In an abstract instance, they get no length.
void write_varying_type(DebugInfo *debug, DebugEntryIndex type, bool is_abstract);

// ---- scopes.c ----

void write_function_entry(DebugInfo *debug, const FunctionDebug *function);
// The entry from which the inlined copies of a function take their names and types.
void write_abstract_function(DebugInfo *debug, DebugEntryIndex function);
void write_static_variable(DebugInfo *debug, const DebugEntry *variable);

// ---- lists.c ----

// Into the state's `expression`.
void encode_place(DebugInfo *debug, const FunctionDebug *function, PlaceExpression place);
void add_places(Die *die, const FunctionDebug *function, const VariablePlaces *places);
void add_code_ranges(Die *die, const CodeRange *ranges, uint32_t count);
// For a list of ranges in several functions.
void put_absolute_range(DebugInfo *debug, Chunk *chunk, CodeRange range);
void end_list(DebugInfo *debug, Chunk *chunk);

// ---- macros.c, lines.c ----

// These take the current unit. The first returns the fix that is to hold the offset that the second returns.
uint32_t put_macros(DebugInfo *debug);
uint64_t write_line_table(DebugInfo *debug);
// Not in text, where the assembler makes the table.
void add_line_sequence(DebugInfo *debug);
