// Finds which value each register and spill slot holds, by forward data flow over the steps. A place holds a value at a
// block's start if it does so on every way there.
//
// That is all the proof that a location needs. It also rules out a value from an earlier round of a loop, as the first
// round does not have it.
#include "codegen/debug/internal.h"

#include "support/bitset.h"

Contents new_contents(const Trace *trace) {
    Contents contents = {.names = NEW_ARRAY(trace->arena, ValueName, trace->place_count)};
    contents.holders = NEW_ARRAY(trace->arena, uint32_t, trace->name_count);
    contents.latest = NEW_ARRAY(trace->arena, TracedPlace, trace->name_count);
    return contents;
}

static inline void put(Contents *contents, TracedPlace place, ValueName name) {
    ValueName old = contents->names[place];
    if (old == name)
        return;
    contents->holders[old]--;
    contents->holders[name]++;
    contents->names[place] = name;
    if (contents->on_change)
        contents->on_change(contents, place, name);
}

// It stays with a place for as long as that holds the value, which keeps location lists short.
TracedPlace find_place(const Trace *trace, Contents *contents, ValueName name) {
    if (!name || !contents->holders[name])
        return NO_PLACE;
    if (contents->names[contents->latest[name]] == name)
        return contents->latest[name];
    TracedPlace place = 0;
    while (place + 1u < trace->place_count && contents->names[place] != name)
        place++;
    return contents->latest[name] = place;
}

void apply_overwrites(Contents *contents, const Step *step) {
    REG_EACH (reg, step->writes)
        put(contents, (TracedPlace)reg, 0);
}

static void drop_value(const Trace *trace, Contents *contents, ValueName name) {
    while (contents->holders[name])
        put(contents, find_place(trace, contents, name), 0);
}

void drop_stale_values(const Trace *trace, Contents *contents, const Step *step) {
    for (uint32_t i = 0; i < step->definition_count; i++)
        if (trace->definitions.items[step->first_definition + i].place == NO_PLACE)
            drop_value(trace, contents, trace->definitions.items[step->first_definition + i].name);
}

// Tail duplication may have given a value two definitions, so that an older one can still be about.
static void apply_one(const Trace *trace, Contents *contents, const Step *step) {
    apply_overwrites(contents, step);
    if (step->to != NO_PLACE)
        put(contents, step->to, step->from == NO_PLACE ? 0 : contents->names[step->from]);
    const Definition *first = trace->definitions.items + step->first_definition;
    for (uint32_t i = 0; i < step->definition_count; i++) {
        drop_value(trace, contents, first[i].name);
        if (first[i].place != NO_PLACE)
            put(contents, first[i].place, first[i].name);
    }
}

// Joined steps take effect in their old order.
void apply_step(const Trace *trace, Contents *contents, uint32_t index) {
    const Step *steps = trace->steps.items;
    if (steps[index].is_absorbed)
        return;
    for (uint32_t done = 0;;) {
        uint32_t next = UINT32_MAX;
        for (uint32_t each = index; each; each = steps[each].joined)
            next = each > done ? MIN(next, each) : next;
        if (next == UINT32_MAX)
            return;
        apply_one(trace, contents, &steps[next]);
        done = next;
    }
}

static void apply_notes(const Trace *trace, Contents *contents, uint32_t list) {
    for (; list; list = trace->notes.items[list].next) {
        const Note *note = &trace->notes.items[list];
        uint32_t place = note->place < FIRST_VIRTUAL ? note->place : trace->place_of_slot[note->place - FIRST_VIRTUAL];
        if (place != NO_PLACE)
            put(contents, (TracedPlace)place, note->name);
    }
}

void enter_block_contents(Trace *trace, Contents *contents, const ContentsFlow *flow, Block block) {
    const ValueName *names = flow->at_start[block];
    for (uint32_t place = 0; place < trace->place_count; place++)
        put(contents, (TracedPlace)place, names ? names[place] : 0);
    apply_notes(trace, contents, block_trace(trace, block)->at_start);
}

static IndexVec reverse_postorder(const Trace *trace) {
    const MirFunction *function = trace->function;
    Block *order = NEW_UNSET_ARRAY(trace->arena, Block, function->blocks.count);
    uint32_t *visited_edges = NEW_ARRAY(trace->arena, uint32_t, function->blocks.count);
    Bitset seen = bitset_new(trace->arena, function->blocks.count);
    uint32_t first = function->blocks.count;
    IndexVec path = {0};
    bitset_add(seen, ENTRY_BLOCK);
    VEC_PUSH(trace->arena, path, ENTRY_BLOCK);
    while (path.count) {
        Block block = VEC_LAST(path);
        const IrEdgeVec *edges = &trace->blocks.items[block].successors;
        if (visited_edges[block] == edges->count) {
            order[--first] = VEC_POP(path);
            continue;
        }
        Block next = edges->items[edges->count - 1 - visited_edges[block]++].block;
        if (bitset_insert(seen, next))
            VEC_PUSH(trace->arena, path, next);
    }
    return (IndexVec){order + first, function->blocks.count - first, 0};
}

static ValueName *contents_on_entry(const Trace *trace) {
    const IrFunction *ir = trace->function->ir;
    ValueName *names = NEW_ARRAY(trace->arena, ValueName, trace->place_count);
    for (uint32_t i = 0; i < ir_signature(ir, ir->signature)->param_count; i++)
        if (trace->arrivals[i].kind == ARRIVES_IN_REGISTER)
            names[trace->arrivals[i].reg] = trace->arrivals[i].reg + 1;
    names[STACK_PARAMETERS] = PARAMETERS_INTACT;
    return names;
}

// Says whether that changed anything. A block that is entered from the middle of another gets no register.
static bool pass_on(const Trace *trace, const Contents *contents, ValueName **known, bool is_sideways) {
    bool changed = !*known;
    if (!*known)
        *known = arena_copy(trace->arena, contents->names, trace->place_count * sizeof(ValueName));
    for (uint32_t place = 0; place < trace->place_count; place++) {
        if ((*known)[place] && ((*known)[place] != contents->names[place] || is_sideways)) {
            (*known)[place] = 0;
            changed = true;
        }
    }
    return changed;
}

static void cross_block(Trace *trace, Contents *contents, ContentsFlow *flow, Block block, bool *is_stale) {
    BlockTrace own = *block_trace(trace, block);
    enter_block_contents(trace, contents, flow, block);
    for (uint32_t step = own.first_step; step < own.end_step; step++)
        apply_step(trace, contents, step);
    apply_notes(trace, contents, own.at_end);
    for (uint32_t i = 0; i < own.successors.count; i++) {
        Block next = own.successors.items[i].block;
        is_stale[next] |= pass_on(trace, contents, &flow->at_start[next], i > 0 && own.ends_in_jump);
    }
}

ContentsFlow find_contents(Trace *trace, bool follows_values) {
    const MirFunction *function = trace->function;
    ContentsFlow flow = {.order = reverse_postorder(trace)};
    flow.at_start = NEW_ARRAY(trace->arena, ValueName *, function->blocks.count);
    if (!follows_values)
        return flow;
    Contents contents = new_contents(trace);
    bool *is_stale = NEW_ARRAY(trace->arena, bool, function->blocks.count);
    flow.at_start[ENTRY_BLOCK] = contents_on_entry(trace);
    is_stale[ENTRY_BLOCK] = true;
    for (bool goes_on = true; goes_on;) {
        goes_on = false;
        VEC_EACH (const Block, block, flow.order) {
            if (!is_stale[*block])
                continue;
            is_stale[*block] = false;
            cross_block(trace, &contents, &flow, *block, is_stale);
            goes_on = true;
        }
    }
    return flow;
}
