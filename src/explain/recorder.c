#include "explain/recorder.h"

#include "lto/container.h"
#include "support/names.h"

Recorder *start_recording(Explanation *explanation, unsigned level, Context *context) {
    Recorder *recorder = NEW(&explanation->context->arena, Recorder);
    *recorder = (Recorder){.explanation = explanation, .context = context, .level = level};
    recorder->observer = (Observer){record_remark,     record_skipped,     record_pass, record_graph,
                                    record_allocation, record_instruction, record_frame};
    context->observer = &recorder->observer;
    return recorder;
}

LineKey key_of(Recorder *recorder, Location location) {
    MapValue *known = map_slot(&recorder->context->arena, &recorder->keys, location);
    if (!known->number)
        known->number = 1 + line_key(recorder->explanation, source_position(recorder->context, location));
    return known->number - 1;
}

// If #line or #include puts the closing brace in another file, it is the last line with code in the first one.
static uint32_t find_last_line(Recorder *recorder, const IrFunction *function, LineKey start) {
    LineKey end = key_of(recorder, function->end_location);
    if (end >> 32 == start >> 32)
        return (uint32_t)MAX(start, end);
    end = start;
    for (Value value = 1; value < function->instr_count; value++) {
        LineKey key = key_of(recorder, ir_source_location(function->module, function->locations[value]));
        end = key >> 32 == start >> 32 ? MAX(end, key) : end;
    }
    return (uint32_t)end;
}

// A copy of a function, or one that a link has renamed, has a suffix behind a dot.
static ExplainedFunction *find_function(Recorder *recorder, const IrFunction *function) {
    Explanation *explanation = recorder->explanation;
    Arena *arena = lasting_arena(recorder);
    const IrSymbol *symbol = function->symbol;
    const char *name = arena_string(arena, symbol->name->text, strcspn(symbol->name->text, "."));
    LineKey start = key_of(recorder, symbol->location);
    MapValue *known = map_slot(arena, &explanation->functions_by_place, text_key(name, start));
    if (known->pointer || function->module->is_linked || !start)
        return known->pointer;
    if (explanation->wanted.count
            ? !strings_contain(&explanation->wanted, name)
            : location_is_system(recorder->context, location_in_file(recorder->context, symbol->location)))
        return NULL;
    ExplainedFunction found = {.name = name, .file = (uint32_t)(start >> 32), .first_line = (uint32_t)start};
    found.last_line = find_last_line(recorder, function, start);
    known->pointer = arena_copy(arena, &found, sizeof found);
    VEC_PUSH(arena, explanation->functions, known->pointer);
    return known->pointer;
}

// A header's function may have been written for another file already.
static Body *find_body(Recorder *recorder, ExplainedFunction *function, const char *symbol) {
    VEC_EACH (Body *, body, function->bodies[recorder->level])
        if (strcmp((*body)->symbol, symbol) == 0 && !(*body)->is_written)
            return *body;
    Arena *arena = lasting_arena(recorder);
    Body *body = NEW(arena, Body);
    body->symbol = arena_format(arena, "%s", symbol);
    VEC_PUSH(arena, function->bodies[recorder->level], body);
    return body;
}

Subject *subject_of(Recorder *recorder, const IrFunction *function) {
    MapValue *known = map_slot(&recorder->context->arena, &recorder->subjects, pointer_key(function));
    if (!known->pointer) {
        Subject *subject = known->pointer = NEW(&recorder->context->arena, Subject);
        subject->function = find_function(recorder, function);
        if (subject->function)
            subject->body = find_body(recorder, subject->function, function->symbol->name->text);
    }
    return known->pointer;
}

void record_sizes(const Recorder *recorder, const void *object, size_t size) {
    Container container = open_container(object, size);
    ContainerSymbols symbols = container_symbols(&container);
    for (ContainerSymbol symbol; next_container_symbol(&symbols, &symbol);) {
        Body *body = map_get(&recorder->bodies_by_name, text_key(symbol.name, 0)).pointer;
        if (body && symbol.is_defined)
            body->figures[BYTES] = symbol.size;
    }
}
