// Keeps the bindings of the current state at hand. To reach another state, each layer undoes its bindings up to the one
// that the two share, and makes the others. Neighbouring instructions mostly differ by one binding or none.
#include "codegen/debug/internal.h"

// For each step and binding of the function. When it is used up, no key has a value any more.
enum { MOVES_PER_ITEM = 64 };

void init_states(Walk *walk) {
    const Trace *trace = walk->trace;
    const IrDebug *debug = trace->debug;
    walk->bindings = NEW_UNSET_ARRAY(trace->arena, BindingState, debug->bindings.count);
    walk->bound = NEW_ARRAY(trace->arena, uint32_t, debug->values.count);
    walk->budget = (int64_t)MOVES_PER_ITEM * (trace->steps.count + debug->bindings.count);
    for (uint32_t i = 0; i < debug->bindings.count; i++) {
        uint32_t previous = debug->bindings.items[i].previous;
        if (previous)
            walk->bindings[i] =
                (BindingState){.root = walk->bindings[previous].root, walk->bindings[previous].depth + 1};
        else
            walk->bindings[i] = (BindingState){.root = i, .cursor = i};
    }
}

static void set_binding(Walk *walk, DebugValue key, uint32_t binding) {
    walk->bound[key] = binding;
    walk->budget--;
    alert_watchers(walk, WATCH_KEY, key);
}

static void move_layer(Walk *walk, uint32_t target) {
    const DebugBinding *bindings = walk->trace->debug->bindings.items;
    BindingState *states = walk->bindings;
    BindingState *root = &states[states[target].root];
    uint32_t from = root->cursor;
    for (uint32_t to = target; from != to;) {
        if (states[from].depth >= states[to].depth) {
            set_binding(walk, bindings[from].key, states[from].shadowed);
            from = bindings[from].previous;
        } else {
            VEC_PUSH(walk->trace->arena, walk->path, to);
            to = bindings[to].previous;
        }
    }
    while (walk->path.count) {
        uint32_t binding = VEC_POP(walk->path);
        states[binding].shadowed = walk->bound[bindings[binding].key];
        set_binding(walk, bindings[binding].key, binding);
    }
    root->cursor = target;
}

static void set_active(Walk *walk, uint32_t root, bool is_active) {
    if (walk->bindings[root].is_active == is_active)
        return;
    walk->bindings[root].is_active = is_active;
    alert_watchers(walk, WATCH_LAYER, root);
}

// A layer that the state lacks is left as it is, since it is likely to come back.
void enter_state(Walk *walk, uint32_t state) {
    const DebugState *states = walk->trace->debug->states.items;
    state = walk->budget > 0 ? state : 0;
    if (state == walk->state)
        return;
    walk->state_count++;
    for (uint32_t each = state; each; each = states[each].rest) {
        uint32_t root = walk->bindings[states[each].binding].root;
        move_layer(walk, states[each].binding);
        walk->bindings[root].seen = walk->state_count;
        set_active(walk, root, true);
    }
    for (uint32_t each = walk->state; each; each = states[each].rest) {
        uint32_t root = walk->bindings[states[each].binding].root;
        set_active(walk, root, walk->bindings[root].seen == walk->state_count);
    }
    walk->state = state;
}

DebugValue value_of_key(Walk *walk, DebugValue key) {
    const IrDebug *debug = walk->trace->debug;
    uint32_t binding = walk->bound[key];
    uint32_t root = walk->bindings[binding].root;
    watch(walk, WATCH_KEY, key);
    if (binding)
        watch(walk, WATCH_LAYER, root);
    return binding && walk->bindings[root].is_active ? debug->bindings.items[binding].value
                                                     : debug_record(debug, key)->arg[0];
}
