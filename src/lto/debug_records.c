// The stored form of debug information: the module's entries, and each function's tables (ir/debug.h).
#include "ir/debug.h"
#include "lto/records.h"
#include "support/context.h"

// Zero stays zero, and the unit's other numbers move behind those of the units before it.
static void transfer_entry_index(Stream *stream, DebugEntryIndex *index) {
    uint32_t number = (uint32_t)transfer_number(stream, *index, MAX(stream->debug_entries.count, 1) - 1);
    *index = number ? stream->debug_entries.first + number : 0;
}

// An entry describes its own unit's definition, even one that has lost to another.
static void transfer_described_symbol(Stream *stream, IrSymbol **symbol) {
    uint64_t number = transfer_number(stream, *symbol ? (*symbol)->index + 1 : 0, stream->symbol_count);
    if (number)
        *symbol = stream->homes[number - 1]->is_live ? stream->homes[number - 1] : stream->symbols[number - 1];
}

static void transfer_entry(Stream *stream, DebugEntry *entry) {
    TRANSFER(stream, entry->kind, DEBUG_FUNCTION_TYPE);
    TRANSFER(stream, entry->flags, UINT16_MAX);
    transfer_location(stream, &entry->location);
    transfer_entry_index(stream, &entry->unit);
    transfer_entry_index(stream, &entry->type);
    transfer_entry_index(stream, &entry->child);
    transfer_entry_index(stream, &entry->next);
    TRANSFER(stream, entry->size, UINT64_MAX);
    TRANSFER(stream, entry->number, UINT64_MAX);
    transfer_name(stream, &entry->name);
    if (entry->kind == DEBUG_ENTER_FILE)
        transfer_path(stream, &entry->text);
    else if (entry->kind == DEBUG_DEFINE || entry->kind == DEBUG_UNDEFINE)
        transfer_string(stream, &entry->text);
    else
        transfer_optional_string(stream, &entry->text);
    transfer_described_symbol(stream, &entry->symbol);
}

// Each walk along `next` marks the entries with the one it started from, and stops at a mark.
static void check_entries(const Stream *stream) {
    const DebugEntry *entries = stream->module->debug_entries.items;
    TableSpan span = stream->debug_entries;
    Arena *scratch = &stream->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    uint32_t *starts = NEW_ARRAY(scratch, uint32_t, span.count);
    for (DebugEntryIndex start = span.first + 1; start < span.first + span.count; start++) {
        const DebugEntry *unit = &entries[entries[start].unit];
        check_stream(stream, unit->kind == DEBUG_UNIT && unit->name && unit->text, "a debug entry is in no unit");
        DebugEntryIndex index = start;
        for (; index && !starts[index - span.first]; index = entries[index].next)
            starts[index - span.first] = start;
        check_stream(stream, !index || starts[index - span.first] != start, "debug entries form a cycle");
    }
    arena_release(scratch, mark);
}

void transfer_debug_entries(Stream *stream) {
    DebugEntryVec *entries = &stream->module->debug_entries;
    DebugEntry *first = extend_table(stream, (Table *)entries, sizeof(DebugEntry));
    stream->debug_entries.first = entries->count ? (uint32_t)(first - entries->items) : 0;
    stream->debug_entries.count = entries->count - stream->debug_entries.first;
    // Entry 0 is a blank.
    for (uint32_t i = 1; i < stream->debug_entries.count; i++)
        transfer_entry(stream, &first[i]);
    if (is_reading(stream))
        check_entries(stream);
}

void transfer_debug_point(Stream *stream, DebugPoint *point) {
    TRANSFER(stream, point->scope, UINT32_MAX);
    TRANSFER(stream, point->state, UINT32_MAX);
    TRANSFER_FLAG(stream, point->is_moved);
}

static void transfer_record(Stream *stream, const IrFunction *function, DebugRecord *record) {
    TRANSFER(stream, record->op, DEBUG_PART);
    transfer_type(stream, &record->type);
    TRANSFER(stream, record->aux, UINT32_MAX);
    if (record->op == IR_CONST) {
        record->bits.low = (uint64_t)transfer_signed(stream, (int64_t)record->bits.low);
        record->bits.high = (uint64_t)transfer_signed(stream, (int64_t)record->bits.high);
    } else if (record->op == IR_GLOBAL) {
        TRANSFER_SIGNED(stream, record->address.offset);
        record->address.base =
            stream->symbols[transfer_index(stream, record->address.base, stream->symbol_count)]->index;
    } else if (record->op == IR_SLOT) {
        TRANSFER_SIGNED(stream, record->address.offset);
        record->address.base = transfer_index(stream, record->address.base, function->slots.count);
    } else {
        check_stream(stream, debug_operand_count(record->op) <= COUNT_OF(record->arg), "a debug value is unknown");
        for (unsigned i = 0; i < debug_operand_count(record->op); i++)
            record->arg[i] = transfer_index(stream, record->arg[i], function->debug->values.count);
        TRANSFER_SIGNED(stream, record->offset);
    }
}

// A scope, binding or state names only earlier ones; the first names itself.
static uint32_t transfer_earlier(Stream *stream, uint32_t index, ptrdiff_t own_index) {
    return transfer_index(stream, index, MAX((uint32_t)own_index, 1));
}

static void transfer_scopes(Stream *stream, IrDebug *debug) {
    TRANSFER_EACH (stream, &debug->arena, DebugScope, scope, debug->scopes) {
        transfer_entry_index(stream, &scope->entry);
        check_stream(stream, scope->entry, "a scope is not described");
        scope->parent = transfer_earlier(stream, scope->parent, scope - debug->scopes.items);
        transfer_location(stream, &scope->call);
    }
    TRANSFER_EACH (stream, &debug->arena, DebugVariable, variable, debug->variables) {
        transfer_entry_index(stream, &variable->entry);
        variable->scope = transfer_index(stream, variable->scope, debug->scopes.count);
        variable->value = transfer_index(stream, variable->value, debug->values.count);
        TRANSFER_FLAG(stream, variable->is_in_memory);
    }
}

static void transfer_states(Stream *stream, IrDebug *debug) {
    TRANSFER_EACH (stream, &debug->arena, DebugBinding, binding, debug->bindings) {
        binding->key = transfer_index(stream, binding->key, debug->values.count);
        binding->value = transfer_index(stream, binding->value, debug->values.count);
        binding->previous = transfer_earlier(stream, binding->previous, binding - debug->bindings.items);
    }
    TRANSFER_EACH (stream, &debug->arena, DebugState, state, debug->states) {
        state->binding = transfer_index(stream, state->binding, debug->bindings.count);
        state->rest = transfer_earlier(stream, state->rest, state - debug->states.items);
    }
}

// What floating values define is made again when it is asked for.
static void transfer_definitions(Stream *stream, IrFunction *function, Value first, uint32_t count) {
    IrDebug *debug = function->debug;
    if (is_reading(stream))
        debug->defined = (IndexVec){NEW_ARRAY(&debug->arena, uint32_t, first + count), first + count, first + count};
    for (Value value = first; value < first + count; value++) {
        DebugValue tracked = transfer_index(stream, debug_tracked(debug, value), debug->values.count);
        DebugPoint point = debug_point(function->module, function->locations[value]);
        check_stream(stream, point.scope < debug->scopes.count && point.state < debug->states.count,
                     "an instruction is in no scope");
        if (is_reading(stream))
            debug->defined.items[value] = tracked;
    }
}

void transfer_debug_tables(Stream *stream, IrFunction *function, Value first_placed, uint32_t placed_count) {
    if (!transfer_number(stream, function->debug != NULL, 1))
        return;
    if (is_reading(stream))
        debug_describe_function(function, 0);
    IrDebug *debug = function->debug;
    transfer_signature_number(stream, &debug->signature);
    TRANSFER(stream, debug->unpassed, UINT64_MAX);
    TRANSFER_EACH (stream, &debug->arena, DebugRecord, record, debug->values)
        transfer_record(stream, function, record);
    transfer_scopes(stream, debug);
    transfer_states(stream, debug);
    TRANSFER_EACH (stream, &debug->arena, uint32_t, address, debug->slots)
        *address = transfer_index(stream, *address, debug->values.count);
    transfer_definitions(stream, function, first_placed, placed_count);
}
