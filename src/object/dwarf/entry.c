// Entries of .debug_info and their attributes. An entry's shape is noted as its values are written, and each shape
// becomes an abbreviation the first time that it occurs.
#include "object/dwarf/state.h"
#include "support/names.h"

static void add_to_shape(Die *die, unsigned number) {
    die->shape_size += encode_uleb128(die->shape + die->shape_size, number);
}

void begin_die(DebugInfo *debug, Die *die, unsigned tag, bool has_children) {
    Unit *unit = debug->unit;
    die->debug = debug;
    die->out = &unit->info;
    die->start = (uint32_t)unit->info.bytes.size;
    die->first_fix = unit->info.fixes.count;
    die->first_reference = unit->references.count;
    die->shape_size = 0;
    add_to_shape(die, tag);
    add_to_shape(die, has_children);
    put_integer(die->out, 0, 1);
}

// The map has the abbreviation's number, and where its shape stands in the table.
static uint32_t abbreviation_for(DebugInfo *debug, const uint8_t *shape, uint32_t size) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < size; i++)
        hash = hash_mix(hash, shape[i]);
    for (;; hash++) {
        MapValue *known = map_slot(debug->arena, &debug->abbreviation_by_hash, hash);
        if (!known->number) {
            buffer_add_uleb128(&debug->abbreviations, ++debug->abbreviation_count);
            known->number = pair_key((uint32_t)debug->abbreviations.size, debug->abbreviation_count);
            buffer_add(&debug->abbreviations, shape, size);
        }
        size_t at = known->number >> 32;
        if (size <= debug->abbreviations.size - at && memcmp(debug->abbreviations.bytes + at, shape, size) == 0)
            return (uint32_t)known->number;
    }
}

// For an abbreviation's number that takes more than the one byte that was left for it.
static void make_room(const Die *die, unsigned extra) {
    Unit *unit = die->debug->unit;
    Buffer *bytes = &unit->info.bytes;
    buffer_reserve(bytes, extra);
    memmove(bytes->bytes + die->start + extra, bytes->bytes + die->start, bytes->size - die->start);
    bytes->size += extra;
    for (uint32_t i = die->first_fix; i < unit->info.fixes.count; i++)
        unit->info.fixes.items[i].offset += extra;
    for (uint32_t i = die->first_reference; i < unit->references.count; i++)
        unit->references.items[i].offset += extra;
}

uint32_t end_die(Die *die) {
    uint8_t number[LEB128_MAX_SIZE];
    add_to_shape(die, 0);
    add_to_shape(die, 0);
    unsigned size = encode_uleb128(number, abbreviation_for(die->debug, die->shape, die->shape_size));
    if (size > 1)
        make_room(die, size - 1);
    memcpy(die->out->bytes.bytes + die->start, number, size);
    return die->start;
}

void end_children(DebugInfo *debug) {
    put_integer(&debug->unit->info, 0, 1);
}

Chunk *add_attribute(Die *die, unsigned attribute, unsigned form) {
    add_to_shape(die, attribute);
    add_to_shape(die, form);
    return die->out;
}

void add_flag(Die *die, unsigned attribute, bool is_set) {
    if (is_set)
        add_attribute(die, attribute, DW_FORM_flag_present);
}

void add_number(Die *die, unsigned attribute, uint64_t number) {
    buffer_add_uleb128(&add_attribute(die, attribute, DW_FORM_udata)->bytes, number);
}

void add_text(Die *die, unsigned attribute, const char *text) {
    put_string(add_attribute(die, attribute, DW_FORM_string), text);
}

void add_declaration(Die *die, const DebugEntry *entry) {
    if (entry->name)
        add_text(die, DW_AT_name, entry->name->text);
    SourcePosition position = source_position(die->debug->writer->context, entry->location);
    if (!position.path)
        return;
    add_number(die, DW_AT_decl_file, file_number(die->debug, position.path, entry));
    add_number(die, DW_AT_decl_line, position.line);
}

uint32_t offset_of_entry(const DebugInfo *debug, DebugEntryIndex entry) {
    return (uint32_t)map_get(&debug->unit->offsets, entry).number;
}

void note_offset(DebugInfo *debug, DebugEntryIndex entry, uint32_t offset) {
    map_slot(debug->arena, &debug->unit->offsets, entry)->number = offset;
}

static void add_later(Die *die, unsigned attribute, Reference reference) {
    reference.offset = (uint32_t)die->out->bytes.size;
    VEC_PUSH(die->debug->arena, die->debug->unit->references, reference);
    put_integer(add_attribute(die, attribute, DW_FORM_ref4), 0, 4);
}

void add_reference(Die *die, unsigned attribute, DebugEntryIndex entry) {
    uint32_t offset = entry ? offset_of_entry(die->debug, entry) : 0;
    if (offset)
        put_integer(add_attribute(die, attribute, DW_FORM_ref4), offset, 4);
    else if (entry)
        add_later(die, attribute, (Reference){.entry = entry});
}

void add_callee_reference(Die *die, unsigned attribute, const IrSymbol *callee) {
    add_later(die, attribute, (Reference){.callee = callee});
}

void add_expression(Die *die, unsigned attribute) {
    const Chunk *expression = &die->debug->expression;
    buffer_add_uleb128(&add_attribute(die, attribute, DW_FORM_exprloc)->bytes, expression->bytes.size);
    put_chunk(die->debug, die->out, expression);
}
