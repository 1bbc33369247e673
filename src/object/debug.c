// Describes the unit and its functions to debuggers. The entries are written as each function ends, since its labels
// last no longer; the lengths in the headers are differences of symbols, which either back end resolves later.
#include "object/debug.h"

#include "object/backend.h"
#include "object/dwarf.h"
#include "support/names.h"
#include "support/sources.h"

enum { UNIT_ENTRY = 1, FUNCTION_ENTRY = 2, RANGE_LISTS_HEADER_SIZE = 12, ADDRESSES_HEADER_SIZE = 12 };

// clang-format off
static const uint8_t abbreviations[] = {
    UNIT_ENTRY, DW_TAG_compile_unit, true,
        DW_AT_producer, DW_FORM_string,
        DW_AT_language, DW_FORM_data1,
        DW_AT_name, DW_FORM_string,
        DW_AT_comp_dir, DW_FORM_string,
        DW_AT_low_pc, DW_FORM_addr,
        DW_AT_ranges, DW_FORM_sec_offset,
        DW_AT_stmt_list, DW_FORM_sec_offset,
        0, 0,
    FUNCTION_ENTRY, DW_TAG_subprogram, false,
        DW_AT_name, DW_FORM_string,
        DW_AT_external, DW_FORM_flag,
        DW_AT_decl_file, DW_FORM_udata,
        DW_AT_decl_line, DW_FORM_udata,
        DW_AT_low_pc, DW_FORM_addr,
        DW_AT_high_pc, DW_FORM_data4,
        0, 0,
    0,
};
// clang-format on

static const char *debug_path(Context *context, const char *path) {
    return map_path_prefix(&context->arena, &context->options.debug_prefix_maps, path);
}

DebugInfo *debug_info_new(ObjectWriter *writer) {
    Context *context = writer->context;
    DebugInfo *debug = NEW(&context->arena, DebugInfo);
    debug->version = context->options.dwarf_version >= 5 ? 5 : 4;
    debug->directory = debug_path(context, context->options.working_directory);
    return debug;
}

static uint32_t file_number(ObjectWriter *writer, const char *path) {
    Context *context = writer->context;
    DebugInfo *debug = writer->debug;
    uint64_t number = map_get(&debug->file_by_path, pointer_key(path)).number;
    if (number)
        return (uint32_t)number;
    MapValue *by_spelling = map_slot(&context->arena, &debug->file_by_path, pointer_key(intern_string(context, path)));
    if (!by_spelling->number) {
        VEC_PUSH(&context->arena, debug->files, debug_path(context, path));
        by_spelling->number = debug->files.count;
        writer->backend->add_file(writer, debug->files.count, VEC_LAST(debug->files));
    }
    number = by_spelling->number;
    map_slot(&context->arena, &debug->file_by_path, pointer_key(path))->number = number;
    return (uint32_t)number;
}

// Writes a table's length and version. Returns the symbol to define at its end.
static IrSymbol *begin_table(ObjectWriter *writer, unsigned version) {
    IrSymbol *start = new_marker(writer, "start");
    IrSymbol *end = new_marker(writer, "end");
    writer->backend->add_difference(writer, at_symbol(end), at_symbol(start), 0, 4);
    writer->backend->define(writer, start, 0);
    writer->backend->add_integer(writer, version, 2);
    return end;
}

static Section *enter_ranges(ObjectWriter *writer) {
    bool has_lists = writer->debug->version >= 5;
    return enter_standard_section(writer, has_lists ? SECTION_DEBUG_RANGE_LISTS : SECTION_DEBUG_RANGES);
}

static Section *begin_ranges(ObjectWriter *writer) {
    Section *section = enter_ranges(writer);
    if (writer->debug->version >= 5) {
        writer->debug->ranges_end = begin_table(writer, 5);
        writer->backend->add_integer(writer, writer->format->pointer_size, 1);
        writer->backend->add_zeros(writer, 1 + 4); // No segments, and no index of lists.
    }
    return section;
}

// The table from which tools find the unit that holds an address.
static void begin_addresses(ObjectWriter *writer, Section *unit) {
    unsigned pointer_size = writer->format->pointer_size;
    enter_standard_section(writer, SECTION_DEBUG_ADDRESSES);
    writer->debug->addresses_end = begin_table(writer, 2);
    writer->backend->add_address(writer, at_section(unit), 0, 4);
    writer->backend->add_integer(writer, pointer_size, 2);
    writer->backend->add_zeros(writer,
                               align_up(ADDRESSES_HEADER_SIZE, 2 * (uint64_t)pointer_size) - ADDRESSES_HEADER_SIZE);
}

static unsigned language(const ObjectWriter *writer) {
    Standard standard = writer->context->options.standard;
    if (standard < STD_C99)
        return DW_LANG_C89;
    return standard >= STD_C11 && writer->debug->version >= 5 ? DW_LANG_C11 : DW_LANG_C99;
}

void debug_begin_unit(ObjectWriter *writer) {
    const ObjectBackend *backend = writer->backend;
    DebugInfo *debug = writer->debug;
    unsigned pointer_size = writer->format->pointer_size;
    file_number(writer, writer->context->options.input_name);
    Section *lines = enter_standard_section(writer, SECTION_DEBUG_LINES);
    Section *ranges = begin_ranges(writer);
    Section *shapes = enter_standard_section(writer, SECTION_DEBUG_ABBREVIATIONS);
    backend->add_bytes(writer, abbreviations, sizeof abbreviations);

    Section *unit = enter_standard_section(writer, SECTION_DEBUG_INFO);
    debug->unit_end = begin_table(writer, debug->version);
    if (debug->version >= 5) {
        backend->add_integer(writer, DW_UT_compile, 1);
        backend->add_integer(writer, pointer_size, 1);
    }
    backend->add_address(writer, at_section(shapes), 0, 4);
    if (debug->version < 5)
        backend->add_integer(writer, pointer_size, 1);

    backend->add_integer(writer, UNIT_ENTRY, 1);
    add_string(writer, PRODUCER);
    backend->add_integer(writer, language(writer), 1);
    add_string(writer, debug->files.items[0]);
    add_string(writer, debug->directory);
    backend->add_integer(writer, 0, pointer_size);
    backend->add_address(writer, at_section(ranges), debug->version >= 5 ? RANGE_LISTS_HEADER_SIZE : 0, 4);
    backend->add_address(writer, at_section(lines), 0, 4);
    begin_addresses(writer, unit);
}

void object_set_location(ObjectWriter *writer, Location location) {
    DebugInfo *debug = writer->debug;
    if (!debug || location == NO_LOCATION)
        return;
    SourcePosition position = source_position(writer->context, location);
    uint32_t file = file_number(writer, position.path);
    if (file == debug->file && position.line == debug->line)
        return;
    debug->file = file;
    debug->line = position.line;
    writer->backend->add_line(writer, file, position.line, position.column);
}

void debug_begin_function(ObjectWriter *writer) {
    DebugInfo *debug = writer->debug;
    debug->file = 1;
    debug->line = 0;
    object_set_location(writer, writer->function->location);
    debug->declared_file = debug->file;
    debug->declared_line = debug->line;
    // A debugger takes the second row for the prologue's end, so there is one even if the body is on the same line.
    debug->line = 0;
}

void debug_end_function(ObjectWriter *writer) {
    const ObjectBackend *backend = writer->backend;
    DebugInfo *debug = writer->debug;
    unsigned pointer_size = writer->format->pointer_size;
    enter_standard_section(writer, SECTION_DEBUG_INFO);
    backend->add_integer(writer, FUNCTION_ENTRY, 1);
    add_string(writer, writer->function->name->text);
    backend->add_integer(writer, !symbol_is_local(writer->function), 1);
    add_uleb128(writer, debug->declared_file);
    add_uleb128(writer, debug->declared_line);
    backend->add_address(writer, at_label(LABEL_START), 0, pointer_size);
    add_function_size(writer, 4);

    enter_ranges(writer);
    if (debug->version >= 5)
        backend->add_integer(writer, DW_RLE_start_end, 1);
    backend->add_address(writer, at_label(LABEL_START), 0, pointer_size);
    backend->add_address(writer, at_label(LABEL_END), 0, pointer_size);

    enter_standard_section(writer, SECTION_DEBUG_ADDRESSES);
    backend->add_address(writer, at_label(LABEL_START), 0, pointer_size);
    add_function_size(writer, pointer_size);
}

void debug_end_unit(ObjectWriter *writer) {
    const ObjectBackend *backend = writer->backend;
    DebugInfo *debug = writer->debug;
    uint64_t pair_size = 2 * (uint64_t)writer->format->pointer_size;
    enter_standard_section(writer, SECTION_DEBUG_INFO);
    backend->add_integer(writer, 0, 1);
    backend->define(writer, debug->unit_end, 0);

    enter_ranges(writer);
    if (debug->version >= 5) {
        backend->add_integer(writer, DW_RLE_end_of_list, 1);
        backend->define(writer, debug->ranges_end, 0);
    } else {
        backend->add_zeros(writer, pair_size);
    }

    enter_standard_section(writer, SECTION_DEBUG_ADDRESSES);
    backend->add_zeros(writer, pair_size);
    backend->define(writer, debug->addresses_end, 0);
}
