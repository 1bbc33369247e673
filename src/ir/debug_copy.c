#include "ir/debug_copy.h"

struct DebugCopy {
    IrFunction *function;
    const IrFunction *original;
    IrDebug *to;
    const IrDebug *from; // Null if the original has none: all of it then counts as the call.
    Arena *arena;
    DebugPoint call;
    // By the original's index: its copy, or zero. For scopes, one more than that.
    uint32_t *scopes, *values, *bindings, *states;
    IndexVec unfilled; // The original's values whose copies have no record yet.
    IndexVec path;
};

static DebugCopy *begin(IrFunction *to, const IrFunction *from, Arena *arena) {
    DebugCopy *copy = NEW(arena, DebugCopy);
    *copy = (DebugCopy){.function = to, .original = from, .to = to->debug, .from = from->debug, .arena = arena};
    if (copy->from) {
        copy->scopes = NEW_ARRAY(arena, uint32_t, copy->from->scopes.count);
        copy->values = NEW_ARRAY(arena, uint32_t, copy->from->values.count);
        copy->bindings = NEW_ARRAY(arena, uint32_t, copy->from->bindings.count);
        copy->states = NEW_ARRAY(arena, uint32_t, copy->from->states.count);
    }
    return copy;
}

DebugCopy *debug_begin_inlining(IrFunction *to, const IrFunction *from, IrLocation call, Arena *arena) {
    if (!to->debug)
        return NULL;
    DebugCopy *copy = begin(to, from, arena);
    copy->call = debug_point(to->module, call);
    if (copy->from) {
        DebugScope scope = {copy->from->scopes.items[0].entry, copy->call.scope, ir_source_location(to->module, call)};
        VEC_PUSH(&copy->to->arena, copy->to->scopes, scope);
        copy->scopes[0] = copy->to->scopes.count;
        copy->states[0] = copy->call.state;
        copy->to->layer_count++;
    }
    return copy;
}

DebugCopy *debug_begin_cloning(IrFunction *to, const IrFunction *from, Arena *arena) {
    if (!from->debug)
        return NULL;
    debug_describe_function(to, from->debug->scopes.items[0].entry);
    DebugCopy *copy = begin(to, from, arena);
    copy->scopes[0] = 1;
    to->debug->unpassed = from->debug->unpassed;
    return copy;
}

static uint32_t copy_scope(DebugCopy *copy, uint32_t index) {
    if (!copy->scopes[index]) {
        DebugScope scope = copy->from->scopes.items[index];
        scope.parent = copy_scope(copy, scope.parent);
        VEC_PUSH(&copy->to->arena, copy->to->scopes, scope);
        copy->scopes[index] = copy->to->scopes.count;
    }
    return copy->scopes[index] - 1;
}

static DebugValue copy_value(DebugCopy *copy, DebugValue value) {
    if (value && !copy->values[value]) {
        copy->values[value] = debug_add_value(copy->to, (DebugRecord){.op = IR_NOP});
        VEC_PUSH(copy->arena, copy->unfilled, value);
    }
    return copy->values[value];
}

// The way to the root may be as long as the function, so it is not followed by recursion.
static uint32_t copy_binding(DebugCopy *copy, uint32_t index) {
    for (uint32_t at = index; at && !copy->bindings[at]; at = copy->from->bindings.items[at].previous)
        VEC_PUSH(copy->arena, copy->path, at);
    while (copy->path.count) {
        uint32_t at = VEC_POP(copy->path);
        DebugBinding binding = copy->from->bindings.items[at];
        binding.key = copy_value(copy, binding.key);
        binding.value = copy_value(copy, binding.value);
        binding.previous = copy->bindings[binding.previous];
        copy->bindings[at] = copy->to->bindings.count;
        VEC_PUSH(&copy->to->arena, copy->to->bindings, binding);
    }
    return copy->bindings[index];
}

static uint32_t copy_state(DebugCopy *copy, uint32_t index) {
    if (index && !copy->states[index]) {
        DebugState state = copy->from->states.items[index];
        uint32_t rest = copy_state(copy, state.rest);
        uint32_t binding = copy_binding(copy, state.binding);
        copy->states[index] = debug_add_state(copy->to, binding, rest);
    }
    return copy->states[index];
}

DebugPoint debug_copy_point(DebugCopy *copy, IrLocation location) {
    if (!copy || !copy->from)
        return copy ? copy->call : (DebugPoint){0};
    DebugPoint point = debug_point(copy->function->module, location);
    point.scope = copy_scope(copy, point.scope);
    point.state = copy_state(copy, point.state);
    return point;
}

static void fill_slot(DebugCopy *copy, DebugValue value, IrType type, uint32_t slot) {
    DebugValue address = slot ? debug_track_slot(copy->function, slot - 1) : 0;
    *debug_record(copy->to, value) = (DebugRecord){IR_FORWARD, type, .arg = {address}};
}

static void fill_parameter(DebugCopy *copy, DebugValue value, uint32_t index, const Value *arguments) {
    const IrFunction *original = copy->original;
    if (copy->from->signature == original->signature && arguments[index] &&
        !(ir_signature(original, original->signature)->params[index].flags & IR_BY_MEMORY))
        debug_define(copy->function, value, arguments[index]);
}

static void fill_value(DebugCopy *copy, DebugValue original, DebugCounterparts counterparts) {
    DebugRecord record = *debug_record(copy->from, original);
    DebugValue value = copy->values[original];
    if (record.op == IR_SLOT) {
        fill_slot(copy, value, record.type, counterparts.slots[record.address.base]);
    } else if (record.op == IR_PARAM) {
        fill_parameter(copy, value, record.aux, counterparts.arguments);
    } else if (record.op != DEBUG_DEFINED) {
        for (unsigned i = 0; i < debug_operand_count(record.op); i++)
            record.arg[i] = copy_value(copy, record.arg[i]);
        *debug_record(copy->to, value) = record;
    }
}

void debug_finish_copy(DebugCopy *copy, DebugCounterparts counterparts) {
    if (!copy || !copy->from)
        return;
    for (uint32_t i = 0; i < copy->from->variables.count; i++) {
        DebugVariable variable = copy->from->variables.items[i];
        if (!copy->scopes[variable.scope])
            continue;
        variable.scope = copy->scopes[variable.scope] - 1;
        variable.value = copy_value(copy, variable.value);
        VEC_PUSH(&copy->to->arena, copy->to->variables, variable);
    }
    while (copy->unfilled.count)
        fill_value(copy, VEC_POP(copy->unfilled), counterparts);
    for (Value value = 1; value < copy->original->instr_count; value++) {
        DebugValue original = debug_tracked(copy->from, value);
        if (copy->values[original] && counterparts.values[value] &&
            debug_record(copy->from, original)->op == DEBUG_DEFINED)
            debug_define(copy->function, copy->values[original], counterparts.values[value]);
    }
}
