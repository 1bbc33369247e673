// Compilation units: one for each source file that has a function or a variable in this object.
#include "object/dwarf/state.h"
#include "support/names.h"

enum { ADDRESSES_HEADER_SIZE = 12 };

static void begin_lists(const DebugInfo *debug, Chunk *chunk) {
    *chunk = new_chunk(debug);
    if (debug->version < 5)
        return;
    begin_table(chunk, 5);
    put_integer(chunk, debug->pointer_size, 1);
    put_integer(chunk, 0, 1 + 4); // No segments, and no index of lists.
}

DebugInfo *debug_info_new(ObjectWriter *writer) {
    Context *context = writer->context;
    if (!writer->module->debug_entries.count)
        return NULL;
    DebugInfo *debug = NEW(&context->arena, DebugInfo);
    debug->writer = writer;
    debug->arena = &context->arena;
    debug->version = context->options.dwarf_version >= 5 ? 5 : 4;
    debug->pointer_size = writer->format->pointer_size;
    debug->abbreviations.heap = &context->heap;
    debug->macros = debug->expression = new_chunk(debug);
    begin_lists(debug, &debug->locations);
    begin_lists(debug, &debug->ranges);
    return debug;
}

// Version 5 wants the main file as number 0. It is number 1 as well, since valgrind takes 0 for none.
static uint32_t number_of_spelling(DebugInfo *debug, const char *path) {
    Unit *unit = debug->unit;
    const Name *spelling = intern_string(debug->writer->context, path);
    MapValue *known = map_slot(debug->arena, &unit->file_by_path, pointer_key(spelling));
    if (!known->number) {
        VEC_PUSH(debug->arena, unit->files, spelling->text);
        known->number = unit->files.count;
        if (unit->files.count == 1 && debug->version >= 5)
            debug->writer->backend->add_file(debug->writer, 0, entry_of(debug, unit->entry)->text, spelling->text);
        debug->writer->backend->add_file(debug->writer, unit->files.count, NULL, spelling->text);
    }
    return (uint32_t)known->number;
}

uint32_t file_number(DebugInfo *debug, const char *path, const DebugEntry *owner) {
    uint64_t key = pointer_key(path) ^ (uint64_t)owner->unit << 47;
    uint32_t number = (uint32_t)map_get(&debug->unit->file_by_owned_path, key).number;
    if (number)
        return number;
    const char *directory = entry_of(debug, owner->unit)->text;
    const char *mapped = map_path_prefix(debug->arena, &debug->writer->context->options.debug_prefix_maps, path);
    if (mapped[0] != '/' && strcmp(directory, entry_of(debug, debug->unit->entry)->text) != 0)
        mapped = arena_format(debug->arena, "%s/%s", directory, mapped);
    number = number_of_spelling(debug, mapped);
    map_slot(debug->arena, &debug->unit->file_by_owned_path, key)->number = number;
    return number;
}

static unsigned language(const DebugInfo *debug, Standard standard) {
    if (standard < STD_C99)
        return DW_LANG_C89;
    return standard >= STD_C11 && debug->version >= 5 ? DW_LANG_C11 : DW_LANG_C99;
}

static void begin_unit(DebugInfo *debug) {
    Unit *unit = debug->unit;
    const DebugEntry *entry = entry_of(debug, unit->entry);
    Chunk *out = &unit->info;
    number_of_spelling(debug, entry->name->text);
    begin_table(out, debug->version);
    if (debug->version >= 5) {
        put_integer(out, DW_UT_compile, 1);
        put_integer(out, debug->pointer_size, 1);
    }
    put_section_offset(debug, out, SECTION_DEBUG_ABBREVIATIONS, 0);
    if (debug->version < 5)
        put_integer(out, debug->pointer_size, 1);

    Die die;
    begin_die(debug, &die, DW_TAG_compile_unit, true);
    add_text(&die, DW_AT_producer, PRODUCER);
    add_number(&die, DW_AT_language, language(debug, (Standard)entry->number));
    add_text(&die, DW_AT_name, entry->name->text);
    add_text(&die, DW_AT_comp_dir, entry->text);
    put_integer(add_attribute(&die, DW_AT_low_pc, DW_FORM_addr), 0, debug->pointer_size);
    unit->ranges_field =
        put_section_offset(debug, add_attribute(&die, DW_AT_ranges, DW_FORM_sec_offset), ranges_section(debug), 0);
    unit->lines_field =
        put_section_offset(debug, add_attribute(&die, DW_AT_stmt_list, DW_FORM_sec_offset), SECTION_DEBUG_LINES, 0);
    if (entry->type) {
        add_attribute(&die, debug->version >= 5 ? DW_AT_macros : DW_AT_GNU_macros, DW_FORM_sec_offset);
        unit->macros_field = put_section_offset(debug, out, SECTION_DEBUG_MACROS, 0);
    }
    end_die(&die);
}

// The assembler makes just one line table, and units cannot share one. So in text, the first unit takes in the others.
static void enter_unit(DebugInfo *debug, DebugEntryIndex entry) {
    MapValue *known = map_slot(debug->arena, &debug->unit_by_entry, entry);
    if (!known->pointer && debug->writer->as_text && debug->units.count)
        known->pointer = debug->units.items[0];
    debug->unit = known->pointer;
    if (debug->unit)
        return;
    Unit *unit = known->pointer = debug->unit = NEW(debug->arena, Unit);
    unit->entry = entry;
    unit->info = unit->ranges = unit->addresses = unit->line_program = new_chunk(debug);
    VEC_PUSH(debug->arena, debug->units, unit);
    begin_unit(debug);
}

// A hidden symbol that is only referred to is defined by another object of the same link.
bool object_defines_or_shares(ObjectWriter *writer, const IrSymbol *symbol) {
    if (symbol->is_defined)
        return symbol->is_live;
    return symbol->visibility == IR_HIDDEN && symbol->linkage != IR_WEAK &&
           object_placement(writer, symbol)->is_referenced;
}

// ---- Functions ----

void debug_begin_function(ObjectWriter *writer) {
    DebugInfo *debug = writer->debug;
    const IrDebug *tables = writer->function->function->debug;
    debug->unit = NULL;
    debug->position.path = NULL;
    if (tables)
        enter_unit(debug, entry_of(debug, tables->scopes.items[0].entry)->unit);
}

void object_add_source_row(ObjectWriter *writer, SourceRow row) {
    DebugInfo *debug = writer->debug;
    SourcePosition position = source_position(writer->context, row.location);
    bool is_same_line = position.path == debug->position.path && position.line == debug->position.line;
    if (!position.path || (is_same_line && !row.ends_prologue && (debug->is_statement || !row.is_statement)))
        return;
    debug->position = position;
    debug->is_statement = row.is_statement;
    uint32_t file = file_number(debug, position.path, entry_of(debug, row.scope));
    writer->backend->add_line(writer,
                              (LineRow){file, position.line, position.column, row.is_statement, row.ends_prologue});
}

void debug_end_function(ObjectWriter *writer, const FunctionDebug *function) {
    DebugInfo *debug = writer->debug;
    CodeRange whole = {{LABEL_START, 0}, {LABEL_END, 0}};
    if (!function)
        return;
    if (!writer->as_text)
        add_line_sequence(debug);
    write_function_entry(debug, function);
    put_absolute_range(debug, &debug->unit->ranges, whole);
    put_code_address(debug, &debug->unit->addresses, whole.from);
    put_code_length(debug, &debug->unit->addresses, whole, debug->pointer_size);
}

// ---- The end ----

static bool is_defined_here(const DebugEntry *variable) {
    return variable->symbol && variable->symbol->is_defined && variable->symbol->is_live;
}

// One that another object of the same link defines is described there, unless this one needs the declaration.
static bool is_described_here(DebugInfo *debug, const DebugEntry *variable) {
    const IrSymbol *symbol = variable->symbol;
    return !symbol || symbol->is_defined || object_placement(debug->writer, symbol)->is_referenced;
}

static void write_file_scope(DebugInfo *debug, DebugEntryIndex index) {
    const DebugEntryVec *entries = &debug->writer->module->debug_entries;
    bool is_needed = map_get(&debug->unit_by_entry, index).pointer || !debug->units.count;
    for (DebugEntryIndex each = entries->items[index].child; each && !is_needed; each = entries->items[each].next)
        is_needed = is_defined_here(&entries->items[each]);
    if (!is_needed)
        return;
    enter_unit(debug, index);
    for (DebugEntryIndex each = entries->items[index].child; each; each = entries->items[each].next)
        if (is_described_here(debug, &entries->items[each]))
            write_static_variable(debug, &entries->items[each]);
    for (DebugEntryIndex each = index + 1; each < entries->count && entries->items[each].unit == index; each++)
        if (entries->items[each].flags & DEBUG_IS_WANTED)
            write_type(debug, each);
}

// A debugger finds a function that is only declared here by the name of its symbol.
static uint32_t offset_of_callee(DebugInfo *debug, const IrSymbol *callee) {
    uint32_t offset = (uint32_t)map_get(&debug->unit->callee_offsets, callee->index).number;
    if (offset)
        return offset;
    Die die;
    begin_die(debug, &die, DW_TAG_subprogram, false);
    add_text(&die, DW_AT_name, callee->name->text);
    add_flag(&die, DW_AT_external, true);
    add_flag(&die, DW_AT_declaration, true);
    offset = end_die(&die);
    map_slot(debug->arena, &debug->unit->callee_offsets, callee->index)->number = offset;
    return offset;
}

// A reference to a part of an abstract function comes after one to the function.
static void write_what_is_referred_to(DebugInfo *debug) {
    Unit *unit = debug->unit;
    for (uint32_t i = 0; i < unit->references.count; i++) {
        Reference reference = unit->references.items[i];
        if (entry_of(debug, reference.entry)->kind == DEBUG_FUNCTION)
            write_abstract_function(debug, reference.entry);
        else if (debug_is_type(entry_of(debug, reference.entry)->kind))
            write_type(debug, reference.entry);
        uint32_t offset =
            reference.callee ? offset_of_callee(debug, reference.callee) : offset_of_entry(debug, reference.entry);
        memcpy(unit->info.bytes.bytes + reference.offset, &offset, 4);
    }
}

// The table from which tools find the unit that holds an address.
static void write_addresses(DebugInfo *debug, uint64_t unit_offset) {
    uint64_t pair_size = 2 * (uint64_t)debug->pointer_size;
    Chunk table = new_chunk(debug);
    begin_table(&table, 2);
    put_section_offset(debug, &table, SECTION_DEBUG_INFO, unit_offset);
    put_integer(&table, debug->pointer_size, 2);
    buffer_add_repeated(&table.bytes, 0, align_up(ADDRESSES_HEADER_SIZE, pair_size) - ADDRESSES_HEADER_SIZE);
    put_chunk(debug, &table, &debug->unit->addresses);
    buffer_add_repeated(&table.bytes, 0, pair_size);
    end_table(&table);
    write_chunk(debug, &table, SECTION_DEBUG_ADDRESSES);
}

// Returns its size.
static uint64_t finish_unit(DebugInfo *debug, uint64_t offset) {
    Unit *unit = debug->unit;
    bool has_macros = entry_of(debug, unit->entry)->type;
    write_what_is_referred_to(debug);
    end_children(debug);
    end_table(&unit->info);

    Fix *fields = unit->info.fixes.items;
    fields[unit->ranges_field].addend = (int64_t)debug->ranges.bytes.size;
    put_chunk(debug, &debug->ranges, &unit->ranges);
    end_list(debug, &debug->ranges);
    if (has_macros)
        fields[unit->macros_field].addend = (int64_t)debug->macros.bytes.size;
    uint32_t lines_of_macros = has_macros ? put_macros(debug) : 0;
    enter_standard_section(debug->writer, SECTION_DEBUG_LINES);
    fields[unit->lines_field].addend = debug->writer->as_text ? 0 : (int64_t)write_line_table(debug);
    if (has_macros)
        debug->macros.fixes.items[lines_of_macros].addend = fields[unit->lines_field].addend;

    uint64_t size = unit->info.bytes.size;
    write_chunk(debug, &unit->info, SECTION_DEBUG_INFO);
    write_addresses(debug, offset);
    return size;
}

static void write_lists(DebugInfo *debug, Chunk *lists, SectionKind section) {
    if (debug->version >= 5)
        end_table(lists);
    if (lists->fixes.count || section == ranges_section(debug))
        write_chunk(debug, lists, section);
}

void debug_finish(ObjectWriter *writer) {
    DebugInfo *debug = writer->debug;
    for (DebugEntryIndex index = 1; index < writer->module->debug_entries.count; index++)
        if (entry_of(debug, index)->kind == DEBUG_UNIT)
            write_file_scope(debug, index);
    uint64_t offset = 0;
    VEC_EACH (Unit *const, unit, debug->units) {
        debug->unit = *unit;
        offset += finish_unit(debug, offset);
    }
    write_lists(debug, &debug->locations, locations_section(debug));
    write_lists(debug, &debug->ranges, ranges_section(debug));
    if (debug->macros.bytes.size)
        write_chunk(debug, &debug->macros, SECTION_DEBUG_MACROS);
    enter_standard_section(writer, SECTION_DEBUG_ABBREVIATIONS);
    buffer_add_byte(&debug->abbreviations, 0);
    writer->backend->add_bytes(writer, debug->abbreviations.bytes, debug->abbreviations.size);
}
