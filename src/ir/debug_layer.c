#include "ir/debug_layer.h"

// Past this many events in a layer, and more for each instruction, a key with more than a few joins is given up.
enum { EVENT_BUDGET = 1 << 20, EVENTS_PER_INSTRUCTION = 8, FEW_JOINS = 16 };

void debug_bind_at_start(DebugLayer *layer, Block block, DebugValue key, DebugValue value) {
    VEC_PUSH(layer->arena, layer->events, (DebugEvent){key, value, block, NO_VALUE, 0});
}

void debug_bind_before(DebugLayer *layer, Value instr, DebugValue key, DebugValue value) {
    const IrInstr *place = ir_instr(layer->function, instr);
    VEC_PUSH(layer->arena, layer->events, (DebugEvent){key, value, place->block, place->previous, 0});
}

// A join's binding must come before those of the assignments that open its block, which have been added already.
#define AT_JOIN UINT32_MAX

void debug_bind_at_joins(DebugLayer *layer, Ssa *ssa, DebugValue key) {
    IndexVec joins = ssa_joins(ssa);
    if (joins.count > FEW_JOINS &&
        layer->events.count > EVENT_BUDGET + (uint64_t)EVENTS_PER_INSTRUCTION * layer->function->instr_count) {
        debug_record(layer->function->debug, key)->op = IR_NOP;
        return;
    }
    VEC_EACH (const Block, join, joins) {
        Value phi = ssa_phi_at(ssa, *join);
        DebugValue value = phi ? debug_track(layer->function, phi) : 0;
        VEC_PUSH(layer->arena, layer->events, (DebugEvent){key, value, *join, AT_JOIN, 0});
    }
}

// Each list starts with one more than the index of an event.
typedef struct {
    uint32_t *at_join, *at_start; // By block.
    uint32_t *after;              // By value.
} Agenda;

// A deleted instruction still points back at the one that was before it. The way is shortened as it is walked.
static Value survivor_before(IrFunction *function, Value *shortcuts, Value value) {
    Value end = value;
    while (end && ir_op(function, end) <= IR_FORWARD)
        end = shortcuts[end] ? shortcuts[end] - 1 : ir_instr(function, end)->previous;
    while (value != end) {
        Value next = shortcuts[value] ? shortcuts[value] - 1 : ir_instr(function, value)->previous;
        shortcuts[value] = end + 1;
        value = next;
    }
    return end;
}

static Agenda make_agenda(DebugLayer *layer) {
    IrFunction *function = layer->function;
    Agenda agenda;
    agenda.at_join = NEW_ARRAY(layer->arena, uint32_t, function->blocks.count);
    agenda.at_start = NEW_ARRAY(layer->arena, uint32_t, function->blocks.count);
    agenda.after = NEW_ARRAY(layer->arena, uint32_t, function->instr_count);
    Value *shortcuts = NEW_ARRAY(layer->arena, Value, function->instr_count);
    for (uint32_t i = layer->events.count; i-- > 0;) {
        DebugEvent *event = &layer->events.items[i];
        uint32_t *list = &agenda.at_join[event->block];
        if (event->after != AT_JOIN) {
            Value after = survivor_before(function, shortcuts, event->after);
            list = after ? &agenda.after[after] : &agenda.at_start[event->block];
        }
        event->next = *list;
        *list = i + 1;
    }
    return agenda;
}

static uint32_t apply_events(const DebugLayer *layer, uint32_t list, uint32_t binding) {
    IrDebug *debug = layer->function->debug;
    for (; list; list = layer->events.items[list - 1].next) {
        const DebugEvent *event = &layer->events.items[list - 1];
        VEC_PUSH(&debug->arena, debug->bindings, (DebugBinding){event->key, event->value, binding});
        binding = debug->bindings.count - 1;
    }
    return binding;
}

// Neighbours mostly share their location, or at least their state.
typedef struct {
    uint32_t binding;
    IrLocation old_location, new_location;
    uint32_t old_state, new_state;
} Latest;

static IrLocation with_binding(IrFunction *function, Latest *latest, IrLocation location, uint32_t binding) {
    if (binding == latest->binding && location == latest->old_location)
        return latest->new_location;
    DebugPoint point = debug_point(function->module, location);
    if (binding != latest->binding || point.state != latest->old_state)
        latest->new_state = debug_add_state(function->debug, binding, point.state);
    latest->binding = binding;
    latest->old_state = point.state;
    latest->old_location = location;
    point.state = latest->new_state;
    return latest->new_location = debug_location_at(function->module, location, point);
}

void debug_finish_layer(DebugLayer *layer, const IrDominators *tree) {
    IrFunction *function = layer->function;
    IrDebug *debug = function->debug;
    if (!layer->events.count)
        return;
    Agenda agenda = make_agenda(layer);
    uint32_t root = debug->bindings.count;
    VEC_PUSH(&debug->arena, debug->bindings, (DebugBinding){0});
    uint32_t *at_end = NEW_UNSET_ARRAY(layer->arena, uint32_t, function->blocks.count);
    at_end[NO_BLOCK] = root;
    Latest latest = {0};
    for (uint32_t i = 0; i < tree->order.count; i++) {
        Block block = tree->order.blocks[i];
        uint32_t binding = apply_events(layer, agenda.at_join[block], at_end[tree->nodes[block].parent]);
        binding = apply_events(layer, agenda.at_start[block], binding);
        IR_EACH_INSTR (value, function, block) {
            if (binding != root && function->locations[value])
                function->locations[value] = with_binding(function, &latest, function->locations[value], binding);
            binding = apply_events(layer, agenda.after[value], binding);
        }
        at_end[block] = binding;
    }
    layer->events.count = 0;
    debug->layer_count++;
}
