#include "lto/stream.h"

#include "support/context.h"
#include "support/diagnostics.h"
#include "support/names.h"

enum { DIGIT_BITS = 7, MORE_DIGITS = 1 << DIGIT_BITS };

void reject_stream(const Stream *stream, const char *reason) {
    fatal_error(stream->context, NO_LOCATION, "'%s' is damaged: %s; recompile it", stream->file, reason);
}

static uint64_t read_number(Stream *stream) {
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += DIGIT_BITS) {
        check_stream(stream, stream->next < stream->end && shift < 64, "it ends too soon");
        uint8_t digit = *stream->next++;
        value |= (uint64_t)(digit % MORE_DIGITS) << shift;
        if (digit < MORE_DIGITS)
            return value;
    }
}

uint64_t transfer_long_number(Stream *stream, uint64_t value, uint64_t greatest) {
    if (is_reading(stream)) {
        value = read_number(stream);
        check_stream(stream, value <= greatest, "a number is out of range");
        return value;
    }
    uint64_t rest = value;
    for (; rest >= MORE_DIGITS; rest >>= DIGIT_BITS)
        buffer_add_byte(stream->out, (int)(rest % MORE_DIGITS) | MORE_DIGITS);
    buffer_add_byte(stream->out, (int)rest);
    return value;
}

// The sign goes into the lowest bit, so that small negative numbers are short too.
int64_t transfer_signed(Stream *stream, int64_t value) {
    uint64_t folded = transfer_number(stream, (uint64_t)value << 1 ^ (uint64_t)(value >> 63), UINT64_MAX);
    return (int64_t)(folded >> 1 ^ -(folded & 1));
}

const void *transfer_bytes(Stream *stream, const void *bytes, uint64_t size) {
    if (!is_reading(stream)) {
        buffer_add(stream->out, bytes, size);
        return bytes;
    }
    check_stream(stream, size <= (uint64_t)(stream->end - stream->next), "it ends too soon");
    stream->next += size;
    return stream->next - size;
}

void transfer_plain(Stream *stream, void *object, size_t size) {
    memmove(object, transfer_bytes(stream, object, size), size);
}

// 0 for null, the name's number from 1, or the next number and the spelling.
void transfer_name(Stream *stream, Name **name) {
    Arena *arena = &stream->context->arena;
    uint64_t unseen = (uint64_t)stream->names.count + 1;
    uint64_t number = 0;
    if (!is_reading(stream) && *name) {
        MapValue *known = map_slot(arena, &stream->name_numbers, pointer_key(*name));
        number = known->number = known->number ? known->number : unseen;
    }
    number = transfer_number(stream, number, unseen);
    if (number == unseen) {
        uint32_t length = transfer_count(stream, is_reading(stream) ? 0 : (*name)->length);
        const char *text = transfer_bytes(stream, is_reading(stream) ? NULL : (*name)->text, length);
        check_stream(stream, !memchr(text, 0, length), "a name holds a zero byte");
        VEC_PUSH(arena, stream->names, is_reading(stream) ? intern(stream->context, text, length) : *name);
    }
    *name = number ? stream->names.items[number - 1] : NULL;
}

void transfer_optional_string(Stream *stream, const char **text) {
    Name *name = !is_reading(stream) && *text ? intern_string(stream->context, *text) : NULL;
    transfer_name(stream, &name);
    if (is_reading(stream))
        *text = name ? name->text : NULL;
}

void transfer_string(Stream *stream, const char **text) {
    transfer_optional_string(stream, text);
    check_stream(stream, *text, "a string is missing");
}

void transfer_optional_symbol(Stream *stream, IrSymbol **symbol) {
    uint64_t number = !is_reading(stream) && *symbol ? (*symbol)->index + 1 : 0;
    number = transfer_number(stream, number, stream->symbol_count);
    *symbol = number ? stream->symbols[number - 1] : NULL;
}

void transfer_symbol(Stream *stream, IrSymbol **symbol) {
    transfer_optional_symbol(stream, symbol);
    check_stream(stream, *symbol && (*symbol)->is_live, "a symbol is missing");
}

void transfer_signature_number(Stream *stream, uint32_t *signature) {
    uint32_t number = transfer_index(stream, *signature, stream->signatures.count);
    if (is_reading(stream))
        *signature = stream->signatures.items[number];
}

void *extend_table(Stream *stream, Table *table, size_t row_size) {
    uint32_t count = transfer_count(stream, table->count);
    if (!is_reading(stream))
        return table->items;
    size_t needed = (size_t)table->count + count;
    if (needed >= table->capacity)
        table->items = vec_grow(stream->module->arena, table->items, &table->capacity, needed + 1, row_size);
    char *first = memset(table->items + table->count * row_size, 0, count * row_size);
    table->count += count;
    return first;
}

// How a location differs from the one before it.
typedef enum { PLACE_NONE, PLACE_SAME, PLACE_IN_LINE, PLACE_IN_FILE, PLACE_ELSEWHERE, PLACE_INLINED } PlaceChange;

static PlaceChange find_change(const Stream *stream, Location location, SourcePosition *position) {
    if (location & IR_INLINED_LOCATION)
        return PLACE_INLINED;
    if (location == NO_LOCATION || location == stream->location)
        return location ? PLACE_SAME : PLACE_NONE;
    *position = source_position(stream->context, location);
    if (position->path != stream->position.path)
        return PLACE_ELSEWHERE;
    if (position->line != stream->position.line)
        return PLACE_IN_FILE;
    return position->column != stream->position.column ? PLACE_IN_LINE : PLACE_SAME;
}

void transfer_path(Stream *stream, const char **path) {
    Context *context = stream->context;
    if (is_reading(stream)) {
        transfer_string(stream, path);
        return;
    }
    const char *mapped = map_path_prefix(&context->arena, &context->options.debug_prefix_maps, *path);
    transfer_string(stream, &mapped);
}

static Location transfer_place(Stream *stream, IrLocation location, PlaceChange greatest) {
    SourcePosition position = stream->position;
    PlaceChange change = is_reading(stream) ? PLACE_NONE : find_change(stream, location, &position);
    TRANSFER(stream, change, greatest);
    if (change == PLACE_INLINED) {
        TableSpan span = stream->inlined_locations;
        return IR_INLINED_LOCATION | (span.first + transfer_index(stream, location & ~IR_INLINED_LOCATION, span.count));
    }
    if (change <= PLACE_SAME)
        return is_reading(stream) && change == PLACE_SAME ? stream->location : location;
    if (change == PLACE_ELSEWHERE)
        transfer_path(stream, &position.path);
    check_stream(stream, position.path, "a line has no file");
    if (change >= PLACE_IN_FILE)
        position.line =
            stream->position.line + (uint32_t)transfer_signed(stream, (int32_t)(position.line - stream->position.line));
    TRANSFER(stream, position.column, UINT32_MAX);
    stream->position = position;
    stream->location = is_reading(stream) ? sources_add_position(stream->context, position) : location;
    return stream->location;
}

void transfer_location(Stream *stream, Location *location) {
    *location = transfer_place(stream, *location, PLACE_ELSEWHERE);
}

void transfer_ir_location(Stream *stream, IrLocation *location) {
    *location = transfer_place(stream, *location, PLACE_INLINED);
}
