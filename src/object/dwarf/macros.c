// .debug_macro, for -g3. GNU's extension to version 4 has the same form.
#include "object/dwarf/state.h"

enum { HAS_LINE_TABLE = 2 };

static void put_event(DebugInfo *debug, unsigned opcode, const DebugEntry *event) {
    Chunk *out = &debug->macros;
    put_integer(out, opcode, 1);
    buffer_add_uleb128(&out->bytes, source_position(debug->writer->context, event->location).line);
    if (opcode == DW_MACRO_start_file)
        buffer_add_uleb128(&out->bytes, file_number(debug, event->text, event));
    else
        put_string(out, event->text);
}

static void put_definition(DebugInfo *debug, const DebugEntry *event) {
    put_event(debug, event->kind == DEBUG_DEFINE ? DW_MACRO_define : DW_MACRO_undef, event);
}

static bool is_predefinition(const DebugEntry *event) {
    return !event->location && (event->kind == DEBUG_DEFINE || event->kind == DEBUG_UNDEFINE);
}

// What is defined outside any file comes first.
uint32_t put_macros(DebugInfo *debug) {
    DebugEntryIndex first = entry_of(debug, debug->unit->entry)->type;
    Chunk *out = &debug->macros;
    uint32_t depth = 0;
    put_integer(out, debug->version, 2);
    put_integer(out, HAS_LINE_TABLE, 1);
    uint32_t lines_field = put_section_offset(debug, out, SECTION_DEBUG_LINES, 0);
    for (DebugEntryIndex index = first; index; index = entry_of(debug, index)->next)
        if (is_predefinition(entry_of(debug, index)))
            put_definition(debug, entry_of(debug, index));
    for (DebugEntryIndex index = first; index; index = entry_of(debug, index)->next) {
        const DebugEntry *event = entry_of(debug, index);
        if (event->kind == DEBUG_ENTER_FILE) {
            put_event(debug, DW_MACRO_start_file, event);
            depth++;
        } else if (event->kind == DEBUG_LEAVE_FILE) {
            put_integer(out, DW_MACRO_end_file, 1);
            depth--;
        } else if (event->location) {
            put_definition(debug, event);
        }
    }
    buffer_add_repeated(&out->bytes, DW_MACRO_end_file, depth);
    put_integer(out, 0, 1);
    return lines_field;
}
