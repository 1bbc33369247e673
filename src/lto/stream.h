// The bytes of a stored unit, going one way or the other. Private to src/lto/.
//
// Each record has one `transfer` function that names its fields, and the stream either writes them or fills them in, so
// writer and reader cannot drift apart. A field states its limit there, and the reader rejects what exceeds it.
#pragma once

#include "ir/function.h"
#include "support/buffer.h"
#include "support/sources.h"

// Where a unit's rows lie in one of the module's tables.
typedef struct {
    uint32_t first, count;
} TableSpan;

typedef struct Stream {
    Context *context;
    IrModule *module;
    Buffer *out;               // Null when reading.
    const uint8_t *next, *end; // What is left to read.
    const char *file;          // That is being read, for messages.

    // A name is spelled out the first time, and numbered from then on.
    Map name_numbers;
    VEC(struct Name *) names;
    // A position is written as the change from the one before.
    Location location;
    SourcePosition position;

    // By the unit's numbers. References go to `symbols`; a definition that has lost to another goes to a symbol apart.
    IrSymbol **symbols, **homes;
    uint32_t symbol_count;
    IndexVec signatures;
    TableSpan inlined_locations, debug_entries;
} Stream;

static inline bool is_reading(const Stream *stream) {
    return !stream->out;
}

// A fatal error that asks for the file to be recompiled.
_Noreturn void reject_stream(const Stream *stream, const char *reason);

static inline void check_stream(const Stream *stream, bool holds, const char *reason) {
    if (UNLIKELY(!holds) && is_reading(stream))
        reject_stream(stream, reason);
}

uint64_t transfer_long_number(Stream *stream, uint64_t value, uint64_t greatest);

// Seven bits a byte, the low ones first. Like the other functions here, it returns what it has written or read.
static inline uint64_t transfer_number(Stream *stream, uint64_t value, uint64_t greatest) {
    if (is_reading(stream) && stream->next < stream->end && *stream->next <= MIN(greatest, INT8_MAX))
        return *stream->next++;
    if (is_reading(stream) || value > INT8_MAX)
        return transfer_long_number(stream, value, greatest);
    buffer_add_byte(stream->out, (int)value);
    return value;
}

static inline uint32_t transfer_index(Stream *stream, uint32_t index, uint32_t count) {
    check_stream(stream, count > 0, "a number is out of range");
    return (uint32_t)transfer_number(stream, index, count - 1);
}

// Every item takes a byte at least, so a false count cannot make the reader ask for much memory.
static inline uint32_t transfer_count(Stream *stream, uint32_t count) {
    return (uint32_t)transfer_number(stream, count,
                                     is_reading(stream) ? MIN(stream->end - stream->next, INT32_MAX) : 0);
}

int64_t transfer_signed(Stream *stream, int64_t value);
// What is read stays where it is.
const void *transfer_bytes(Stream *stream, const void *bytes, uint64_t size);
// For a structure that holds no pointer and no padding.
void transfer_plain(Stream *stream, void *object, size_t size);

// These take null too.
void transfer_name(Stream *stream, struct Name **name);
void transfer_optional_string(Stream *stream, const char **text);
void transfer_optional_symbol(Stream *stream, IrSymbol **symbol);

void transfer_string(Stream *stream, const char **text);
// With the compilation's prefix maps applied, since the link may not have them.
void transfer_path(Stream *stream, const char **path);
void transfer_symbol(Stream *stream, IrSymbol **symbol);
void transfer_signature_number(Stream *stream, uint32_t *signature);
void transfer_location(Stream *stream, Location *location);
void transfer_ir_location(Stream *stream, IrLocation *location);

#define TRANSFER(stream, field, greatest) ((field) = transfer_number(stream, field, greatest))
#define TRANSFER_FLAG(stream, field) TRANSFER(stream, field, 1)
#define TRANSFER_SIGNED(stream, field) ((field) = transfer_signed(stream, field))

// Transfers a vector's length, and then runs the body for each item; the reader's are zeroed at first.
#define TRANSFER_EACH(stream, arena, type, item, vec) \
    (vec).count = transfer_count(stream, (vec).count); \
    if (is_reading(stream)) { \
        (vec).items = NEW_ARRAY(arena, type, (vec).count); \
        (vec).capacity = (vec).count; \
    } \
    VEC_EACH (type, item, vec)

// Like TRANSFER_EACH for a table of the module, to which the reader appends.
#define TRANSFER_ROWS(stream, type, row, table) \
    for (type *row = extend_table(stream, (Table *)&(table), sizeof(type)); row < (table).items + (table).count; row++)

typedef VEC(char) Table;

// Returns the first of the unit's rows.
void *extend_table(Stream *stream, Table *table, size_t row_size);
