// Walks the steps in the order of the text, and cuts it into ranges: those of each scope, and those in which a variable
// stays in one place.
//
// A variable is looked for again only when something changes that the last search depended on, and then not before its
// scope is the current one. So the work grows with the size of the result, not with steps times variables.
#include "codegen/debug/internal.h"

// A step, and whether at its start or in its middle. The function's end is step 0.
typedef struct {
    uint32_t step;
    StepLabel label;
} Moment;

typedef struct {
    PlaceExpression place; // Since `from`.
    Moment from;
    uint32_t next_stale; // In its scope's list; one more than an index.
    bool is_stale;
    bool is_from_start; // `from` is where its scope first began.
} VariableState;

typedef struct {
    Moment from; // Of the range that is open, or was last.
    Moment left; // Where it last ended.
    uint32_t first_stale;
    uint32_t entry_step; // Of an inlined call: the first of its steps to run.
    uint32_t entry_range;
    bool was_entered;
} ScopeState;

typedef struct {
    Walk walk; // First, so that its users can get to the rest.
    VariableState *variables;
    ScopeState *scopes;
    uint32_t scope; // The current one.
    uint32_t label_count;
    uint32_t first_step, last_step; // That have any code; the second, so far.
    bool has_news;                  // Since the variables were last brought up to date.
} Cutter;

void watch(Walk *walk, WatchKind kind, uint32_t index) {
    uint32_t *list = &walk->watchers[kind][index];
    if (!walk->subject || (*list && walk->watcher_pool.items[*list].variable == walk->subject - 1))
        return;
    uint32_t watcher = walk->free_watcher;
    if (watcher) {
        walk->free_watcher = walk->watcher_pool.items[watcher].next;
    } else {
        watcher = walk->watcher_pool.count;
        VEC_PUSH(walk->trace->arena, walk->watcher_pool, (Watcher){0});
    }
    walk->watcher_pool.items[watcher] = (Watcher){walk->subject - 1, *list};
    *list = watcher;
}

static void make_stale(Cutter *cutter, uint32_t index) {
    VariableState *variable = &cutter->variables[index];
    if (variable->is_stale)
        return;
    ScopeState *scope = &cutter->scopes[cutter->walk.trace->debug->variables.items[index].scope];
    variable->is_stale = cutter->has_news = true;
    variable->next_stale = scope->first_stale;
    scope->first_stale = index + 1;
}

void alert_watchers(Walk *walk, WatchKind kind, uint32_t index) {
    uint32_t *list = &walk->watchers[kind][index];
    while (*list) {
        uint32_t first = *list;
        Watcher *watcher = &walk->watcher_pool.items[first];
        make_stale((Cutter *)walk, watcher->variable);
        *list = watcher->next;
        watcher->next = walk->free_watcher;
        walk->free_watcher = first;
    }
}

static void on_contents_change(Contents *contents, TracedPlace place, ValueName name) {
    alert_watchers((Walk *)contents, WATCH_PLACE, place);
    alert_watchers((Walk *)contents, WATCH_NAME, name);
}

static bool is_same_moment(Moment a, Moment b) {
    return a.step == b.step && a.label == b.label;
}

static Label label_at(Cutter *cutter, Moment moment) {
    if (!moment.step || (moment.step == cutter->first_step && moment.label == STEP_START))
        return moment.step ? LABEL_START : LABEL_END;
    Label *label = &cutter->walk.trace->steps.items[moment.step].labels[moment.label];
    return *label ? *label : (*label = cutter->label_count++);
}

// For a frame that has called another, debuggers look at the byte before the return address.
static CodePoint code_point(Cutter *cutter, Moment moment) {
    bool is_in_call = moment.label == STEP_MIDDLE && cutter->walk.trace->steps.items[moment.step].kind == STEP_CALL;
    return (CodePoint){label_at(cutter, moment), is_in_call};
}

static CodeRange code_range(Cutter *cutter, Moment from, Moment to) {
    CodeRange range;
    range.from = code_point(cutter, from);
    range.to = code_point(cutter, to);
    return range;
}

// ---- Scopes ----

static void close_scope(Cutter *cutter, uint32_t index, Moment now) {
    ScopeState *scope = &cutter->scopes[index];
    CodeRangeVec *ranges = &cutter->walk.result->scopes[index].ranges;
    if (scope->from.step == scope->entry_step)
        scope->entry_range = ranges->count;
    VEC_PUSH(cutter->walk.trace->arena, *ranges, code_range(cutter, scope->from, now));
    scope->left = now;
}

// A scope comes after its parent, so of two the later one is never the other's ancestor.
static void enter_scope(Cutter *cutter, uint32_t target, Moment now) {
    const DebugScope *scopes = cutter->walk.trace->debug->scopes.items;
    uint32_t from = cutter->scope;
    uint32_t to = target;
    cutter->has_news |= from != to;
    while (from != to) {
        if (from > to) {
            close_scope(cutter, from, now);
            from = scopes[from].parent;
        } else {
            cutter->scopes[to].from = now;
            to = scopes[to].parent;
        }
    }
    cutter->scope = target;
    // An inlined call's entry starts a range, even if other code of it comes just before.
    for (; to && cutter->walk.trace->steps.items[now.step].enters_call; to = scopes[to].parent) {
        if (cutter->scopes[to].entry_step == now.step) {
            close_scope(cutter, to, now);
            cutter->scopes[to].from = now;
        }
    }
}

static void find_entries(Cutter *cutter, const ContentsFlow *flow) {
    Trace *trace = cutter->walk.trace;
    const DebugScope *scopes = trace->debug->scopes.items;
    for (uint32_t i = 0; i < flow->order.count && trace->debug->scopes.count > 1; i++) {
        BlockTrace own = *block_trace(trace, flow->order.items[i]);
        for (uint32_t index = own.first_step; index < own.end_step; index++) {
            Step *step = &trace->steps.items[index];
            if (!step->size || !step->is_statement)
                continue;
            for (uint32_t scope = step->point.scope; scope && !cutter->scopes[scope].was_entered;
                 scope = scopes[scope].parent) {
                cutter->scopes[scope].was_entered = true;
                cutter->scopes[scope].entry_step = scopes[scope].call ? index : 0;
                step->enters_call |= scopes[scope].call != NO_LOCATION;
            }
        }
    }
}

// ---- Variables ----

static bool is_same_place(const FunctionDebug *result, PlaceExpression a, PlaceExpression b) {
    return a.count == b.count && (!a.count || memcmp(result->ops.items + a.first, result->ops.items + b.first,
                                                     a.count * sizeof(PlaceOp)) == 0);
}

static void close_variable(Cutter *cutter, uint32_t index, Moment end) {
    const VariableState *variable = &cutter->variables[index];
    if (variable->place.count)
        VEC_PUSH(cutter->walk.trace->arena, cutter->walk.result->variables[index].ranges,
                 (PlaceRange){code_range(cutter, variable->from, end), variable->place});
}

static void update_variable(Cutter *cutter, uint32_t index, Moment now) {
    Walk *walk = &cutter->walk;
    const DebugVariable *declared = &walk->trace->debug->variables.items[index];
    const ScopeState *scope = &cutter->scopes[declared->scope];
    VariableState *variable = &cutter->variables[index];
    bool is_first = !variable->from.step;
    variable->is_stale = false;
    walk->subject = index + 1;
    PlaceExpression place = locate_variable(walk, declared);
    walk->subject = 0;
    if (!is_first && is_same_place(walk->result, place, variable->place)) {
        walk->result->ops.count = place.first;
        return;
    }
    close_variable(cutter, index, is_same_moment(scope->from, now) ? scope->left : now);
    variable->place = place;
    variable->from = now;
    variable->is_from_start = is_first;
}

static void update_variables(Cutter *cutter, Moment now) {
    if (!cutter->has_news)
        return;
    cutter->has_news = false;
    for (uint32_t index = cutter->scope;; index = cutter->walk.trace->debug->scopes.items[index].parent) {
        ScopeState *scope = &cutter->scopes[index];
        while (scope->first_stale) {
            uint32_t variable = scope->first_stale - 1;
            scope->first_stale = cutter->variables[variable].next_stale;
            update_variable(cutter, variable, now);
        }
        if (!index)
            return;
    }
}

// ---- Calls ----

static void describe_call(Cutter *cutter, uint32_t index) {
    Walk *walk = &cutter->walk;
    const Trace *trace = walk->trace;
    const Step *step = &trace->steps.items[index];
    const TracedCall *traced = step->call ? &trace->calls.items[step->call - 1] : &(TracedCall){0};
    CallDescription call = {.is_tail_call = step->kind == STEP_TAIL_CALL, .callee = traced->callee};
    call.return_address = label_at(cutter, (Moment){index, call.is_tail_call ? STEP_END : STEP_MIDDLE});
    walk->frame_is_gone = call.is_tail_call;
    call.target = compute_value(walk, traced->target, cutter->scope);
    VEC_EACH (const TracedArgument, argument, traced->arguments) {
        PlaceExpression value = compute_value(walk, argument->value, cutter->scope);
        if (value.count)
            VEC_PUSH(trace->arena, call.arguments, (PassedValue){walk->dwarf_numbers[argument->reg], value});
    }
    walk->frame_is_gone = false;
    VEC_PUSH(trace->arena, walk->result->calls, call);
}

// ---- The walk ----

static void visit_step(Cutter *cutter, uint32_t index) {
    Walk *walk = &cutter->walk;
    const Step *step = &walk->trace->steps.items[index];
    Moment now = {index, STEP_START};
    drop_stale_values(walk->trace, &walk->contents, &walk->trace->steps.items[step->owner]);
    if (step->is_conditional)
        apply_overwrites(&walk->contents, &(Step){.writes = ~(RegSet)0});
    enter_scope(cutter, step->point.scope, now);
    enter_state(walk, step->point.state);
    update_variables(cutter, now);
    if (!walk->result->has_all_calls || (step->kind != STEP_CALL && step->kind != STEP_TAIL_CALL && step->size == 1))
        return;
    apply_overwrites(&walk->contents, step);
    if (step->kind == STEP_CALL || step->size > 1)
        update_variables(cutter, (Moment){index, STEP_MIDDLE});
    if (step->kind == STEP_CALL || step->kind == STEP_TAIL_CALL)
        describe_call(cutter, index);
}

// A step that has left no instruction changed nothing, or else the next instruction does its work too. Until that one
// has run, its destination is not to be trusted.
static void distrust_step(Walk *walk, const Step *step) {
    if (!step->is_absorbed && step->to < FIRST_VIRTUAL && step->to != step->from)
        apply_overwrites(&walk->contents, &(Step){.writes = reg_bit(step->to)});
}

static void visit_block(Cutter *cutter, BlockTrace block, bool follows_values) {
    Walk *walk = &cutter->walk;
    const Step *steps = walk->trace->steps.items;
    uint32_t applied = block.first_step;
    for (uint32_t index = block.first_step; index < block.end_step; index++) {
        if (!steps[index].size) {
            distrust_step(walk, &steps[index]);
            continue;
        }
        visit_step(cutter, index);
        cutter->last_step = index;
        while (follows_values && applied <= index)
            apply_step(walk->trace, &walk->contents, applied++);
    }
}

// Control may fall through the padding before a loop, when the last instruction has done its work.
static void visit_padding(Cutter *cutter) {
    if (cutter->last_step)
        update_variables(cutter, (Moment){cutter->last_step, STEP_END});
    cutter->last_step = 0;
}

static void visit_steps(Cutter *cutter, const ContentsFlow *flow, bool follows_values) {
    Walk *walk = &cutter->walk;
    Trace *trace = walk->trace;
    VEC_EACH (const Block, block, trace->order) {
        if (mir_block(trace->function, *block)->alignment_log2)
            visit_padding(cutter);
        if (follows_values)
            enter_block_contents(trace, &walk->contents, flow, *block);
        visit_block(cutter, *block_trace(trace, *block), follows_values);
    }
}

// The lists are built from the back, so that they are in the order of the tables.
static void finish_ranges(Cutter *cutter) {
    const IrDebug *debug = cutter->walk.trace->debug;
    FunctionDebug *result = cutter->walk.result;
    enter_scope(cutter, 0, (Moment){0});
    for (uint32_t index = debug->variables.count; index-- > 0;) {
        uint32_t scope = debug->variables.items[index].scope;
        close_variable(cutter, index, cutter->scopes[scope].left);
        result->variables[index].is_everywhere = cutter->variables[index].is_from_start;
        result->variables[index].next = result->scopes[scope].first_variable;
        result->scopes[scope].first_variable = index + 1;
    }
    for (uint32_t index = debug->scopes.count; index-- > 1;) {
        ScopeCode *scope = &result->scopes[index];
        if (!scope->ranges.count)
            continue;
        SWAP(CodeRange, scope->ranges.items[0], scope->ranges.items[cutter->scopes[index].entry_range]);
        scope->next = result->scopes[debug->scopes.items[index].parent].first_child;
        result->scopes[debug->scopes.items[index].parent].first_child = index + 1;
    }
}

static void init_cutter(Cutter *cutter) {
    Walk *walk = &cutter->walk;
    const Trace *trace = walk->trace;
    const IrDebug *debug = trace->debug;
    const uint32_t counts[WATCH_KIND_COUNT] = {debug->values.count, debug->bindings.count, trace->name_count,
                                               trace->place_count};
    walk->contents = new_contents(trace);
    walk->contents.on_change = on_contents_change;
    walk->result = NEW(trace->arena, FunctionDebug);
    walk->result->tables = debug;
    walk->result->scopes = NEW_ARRAY(trace->arena, ScopeCode, debug->scopes.count);
    walk->result->variables = NEW_ARRAY(trace->arena, VariablePlaces, debug->variables.count);
    for (unsigned kind = 0; kind < WATCH_KIND_COUNT; kind++)
        walk->watchers[kind] = NEW_ARRAY(trace->arena, uint32_t, counts[kind]);
    VEC_PUSH(trace->arena, walk->watcher_pool, (Watcher){0});
    init_states(walk);
    cutter->variables = NEW_ARRAY(trace->arena, VariableState, debug->variables.count);
    cutter->scopes = NEW_ARRAY(trace->arena, ScopeState, debug->scopes.count);
    for (uint32_t index = 0; index < debug->variables.count; index++)
        make_stale(cutter, index);
    while (cutter->first_step + 1 < trace->steps.count && !trace->steps.items[cutter->first_step].size)
        cutter->first_step++;
}

const FunctionDebug *trace_describe(const MirFunction *function, ObjectWriter *writer, const uint16_t *dwarf_numbers,
                                    uint32_t *label_count) {
    Trace *trace = function->trace;
    bool follows_values = trace_follows_values(trace);
    trace->writer = writer;
    measure_steps(trace);
    Cutter cutter = {.walk = {.trace = trace, .dwarf_numbers = dwarf_numbers}, .label_count = *label_count};
    init_cutter(&cutter);
    cutter.walk.result->has_all_calls = follows_values;
    ContentsFlow flow = find_contents(trace, follows_values);
    find_entries(&cutter, &flow);
    visit_steps(&cutter, &flow, follows_values);
    finish_ranges(&cutter);
    *label_count = cutter.label_count;
    return cutter.walk.result;
}
