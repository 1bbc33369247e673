// Records what each instruction does while that is still plain to see: before the target turns copies, spills and slots
// into instructions of its own. Each location then names its step, by which the finished code is matched with them.
#include "codegen/debug/internal.h"

#include "support/map.h"

// The analysis keeps a word for each block and place. Spill slots beyond either limit hide what is in them.
enum { MOST_TRACED_SLOTS = 1024, MOST_TRACED_WORDS = 1 << 23 };

// Spill slots that share their bytes are one place.
static void number_places(Trace *trace) {
    const MirFunction *function = trace->function;
    uint32_t most = MIN(MOST_TRACED_SLOTS, MOST_TRACED_WORDS / function->order.count);
    Map by_offset = {0};
    trace->place_of_slot = NEW_UNSET_ARRAY(trace->arena, TracedPlace, function->slots.count);
    for (uint32_t i = 0; i < function->slots.count; i++) {
        const MirSlot *slot = &function->slots.items[i];
        trace->place_of_slot[i] = NO_PLACE;
        if (!slot->is_spill || !slot->is_placed || function->ir->options.level == 0)
            continue;
        MapValue *place = map_slot(trace->arena, &by_offset, slot->offset);
        if (!place->number && trace->slot_of_place.count < most) {
            place->number = FIRST_TRACED_SLOT + trace->slot_of_place.count;
            VEC_PUSH(trace->arena, trace->slot_of_place, i);
        }
        if (place->number)
            trace->place_of_slot[i] = (TracedPlace)place->number;
    }
    trace->place_count = FIRST_TRACED_SLOT + trace->slot_of_place.count;
}

static TracedPlace place_at(const Trace *trace, MirAddress address) {
    if (address.kind == MIR_AT_INCOMING)
        return STACK_PARAMETERS;
    return address.kind == MIR_AT_SLOT ? trace->place_of_slot[address.anchor] : NO_PLACE;
}

static void add_definition(Trace *trace, Step *step, ValueName name, TracedPlace place) {
    VEC_PUSH(trace->arena, trace->definitions, (Definition){name, place});
    step->definition_count++;
}

// A result that the allocator has sent straight to its slot is no operand any more.
static TracedPlace place_of_result(const Trace *trace, const Step *step, const MirInstr *instr, uint32_t index) {
    MirOperand operand = mir_operands(trace->function, instr)[index];
    if (mir_is_def(operand))
        return (TracedPlace)operand.reg;
    return index == 0 && step->to >= FIRST_TRACED_SLOT ? step->to : NO_PLACE;
}

static void read_notes(Trace *trace, Step *step, const MirInstr *instr) {
    step->first_definition = trace->definitions.count;
    for (uint32_t index = step->point.note; index; index = trace->notes.items[index].next) {
        const Note *note = &trace->notes.items[index];
        if (note->kind == NOTE_MERGED)
            step->is_merged = true;
        else if (note->kind == NOTE_CALL)
            step->call = step->is_merged ? 0 : note->place + 1;
        else if (note->kind == NOTE_OPERAND)
            add_definition(trace, step, note->name, place_of_result(trace, step, instr, note->place));
        else
            add_definition(trace, step, note->name, note->kind == NOTE_PLACE ? (TracedPlace)note->place : NO_PLACE);
    }
}

static void read_effects(const Trace *trace, Step *step, const MirInstr *instr) {
    const MirFunction *function = trace->function;
    MirEffects effects = function->effects.items[instr->effects];
    step->writes = effects.writes;
    MIR_EACH_OPERAND (operand, function, instr)
        step->writes |= mir_is_def(*operand) ? reg_bit(operand->reg) : 0;
    if (instr->op == MIR_COPY || instr->op == MIR_RELOAD) {
        step->to = (TracedPlace)instr->operands[0].reg;
        step->from = instr->op == MIR_COPY ? (TracedPlace)instr->operands[1].reg : place_at(trace, instr->address);
        step->writes = 0;
    } else if (instr->op == MIR_SPILL) {
        step->to = place_at(trace, instr->address);
        step->from = (TracedPlace)instr->operands[0].reg;
        step->is_store = step->to == STACK_PARAMETERS;
    } else if (instr->op == MIR_RETURN || instr->op == MIR_TAIL_CALL) {
        step->kind = instr->op == MIR_RETURN ? STEP_RETURN : STEP_TAIL_CALL;
        step->writes = ~effects.reads | function->target->callee_saved;
    } else if (instr->flags & MIR_CALLS) {
        step->kind = STEP_CALL;
    } else if (instr->address.kind && function->target->describe(instr).stores) {
        step->to = place_at(trace, instr->address);
        step->is_store = true;
    }
    if (step->from == STACK_PARAMETERS || step->to == STACK_PARAMETERS)
        step->from = NO_PLACE;
}

static void record_step(Trace *trace, MirInstr *instr) {
    IrModule *module = trace->function->ir->module;
    Step step = {.to = NO_PLACE, .from = NO_PLACE, .kind = STEP_PLAIN};
    step.owner = trace->steps.count;
    step.location = ir_source_location(module, instr->location);
    step.point = debug_point(module, instr->location);
    // A jump mostly has the line of a statement that is over, and perhaps did not even run.
    step.is_statement = !step.point.is_moved && instr->op != MIR_JUMP;
    read_effects(trace, &step, instr);
    read_notes(trace, &step, instr);
    instr->location = debug_location_at(module, instr->location, (DebugPoint){.note = trace->steps.count});
    VEC_PUSH(trace->arena, trace->steps, step);
}

void trace_record_steps(MirFunction *function) {
    Trace *trace = function->trace;
    uint32_t count = 1;
    MIR_EACH_BLOCK (block, function)
        count += 1 + block->count;
    number_places(trace);
    VEC_RESERVE(trace->arena, trace->steps, count);
    VEC_PUSH(trace->arena, trace->steps, (Step){0});
    VEC_EACH (const Block, block, function->order) {
        const MirBlock *code = mir_block(function, *block);
        BlockTrace *own = block_trace(trace, *block);
        own->first_step = trace->steps.count;
        own->ends_in_jump = mir_terminator(code)->op == MIR_JUMP;
        own->successors = code->successors;
        VEC_PUSH(trace->arena, trace->order, *block);
        VEC_PUSH(trace->arena, trace->steps, (Step){.to = NO_PLACE, .from = NO_PLACE, .kind = STEP_BLOCK_START});
        MIR_EACH_INSTR (instr, code)
            record_step(trace, instr);
        own->end_step = trace->steps.count;
    }
}

static uint32_t step_of(const Trace *trace, const MirInstr *instr) {
    return debug_point(trace->function->ir->module, instr->location).note;
}

void trace_join(const MirFunction *function, const MirInstr *kept, const MirInstr *absorbed) {
    Trace *trace = function->trace;
    uint32_t host = trace ? step_of(trace, kept) : 0;
    uint32_t guest = trace ? step_of(trace, absorbed) : 0;
    if (!host || !guest || host == guest)
        return;
    Step *steps = trace->steps.items;
    steps[guest].is_absorbed = true;
    // On the way, memory is not what the source says.
    for (uint32_t each = MIN(host, guest) + 1; steps[guest].is_store && each <= MAX(host, guest); each++)
        steps[each].is_statement = false;
    while (steps[host].joined)
        host = steps[host].joined;
    steps[host].joined = guest;
}

void trace_make_conditional(const MirFunction *function, const MirInstr *instr) {
    uint32_t index = function->trace ? step_of(function->trace, instr) : 0;
    if (!index)
        return;
    Step *step = &function->trace->steps.items[index];
    step->is_conditional = step->is_merged = true;
    step->is_statement = false;
    step->point.state = 0;
}

// ---- Matching the finished code ----

static void reach_step(Trace *trace, uint32_t step) {
    if (step <= trace->step)
        return;
    trace->step = step;
    trace->done = 0;
}

// A block that `finish` has added goes on with the step before it.
void trace_enter_block(const MirFunction *function, Block block) {
    reach_step(function->trace, block_trace(function->trace, block)->first_step);
}

static void count_instructions(Trace *trace) {
    const MirFunction *function = trace->function;
    VEC_EACH (const Block, block, function->order) {
        trace_enter_block(function, *block);
        MIR_EACH_INSTR (instr, mir_block(function, *block)) {
            if (mir_is_frame_rule(instr))
                continue;
            reach_step(trace, step_of(trace, instr));
            Step *step = &trace->steps.items[trace->step];
            step->size++;
            if (step->size == 1 || instr->flags & MIR_CALLS)
                step->middle = step->size;
        }
    }
    trace->step = 0;
}

static bool has_own_point(const Step *step) {
    return step->location && (!step->point.is_moved || step->is_merged);
}

// Gives the steps from `first` to `end` what they lack, from the next one that has it, as a reload or a constant serves
// what follows. `model` is for those at the end.
static void spread_points(const Step *first, Step *end, Step model) {
    model.is_statement = false;
    for (Step *step = end; step-- != first;) {
        if (has_own_point(step)) {
            model = *step;
        } else if (step->location) {
            step->point.state = model.point.state;
            step->owner = model.owner;
        } else {
            step->location = model.location;
            step->point = model.point;
            step->owner = model.owner;
            step->is_statement = model.is_statement;
        }
    }
}

static const Step *last_with_point(const Step *first, const Step *end) {
    for (const Step *step = end; step-- != first;)
        if (has_own_point(step))
            return step;
    return NULL;
}

// By block: its one predecessor, or NO_BLOCK.
static Block *find_sole_predecessors(Trace *trace) {
    const MirFunction *function = trace->function;
    Block *sole = NEW_ARRAY(trace->arena, Block, function->blocks.count);
    uint32_t *counts = NEW_ARRAY(trace->arena, uint32_t, function->blocks.count);
    VEC_EACH (const Block, block, trace->order)
        VEC_EACH (const IrEdge, edge, trace->blocks.items[*block].successors)
            sole[edge->block] = counts[edge->block]++ ? NO_BLOCK : *block;
    return sole;
}

// A block of nothing but moves counts as the end of the one before it.
static void fill_in_points(Trace *trace) {
    Step *steps = trace->steps.items;
    IndexVec bare = {0};
    VEC_EACH (const Block, block, trace->order) {
        BlockTrace own = *block_trace(trace, *block);
        const Step *model = last_with_point(steps + own.first_step, steps + own.end_step);
        if (model)
            spread_points(steps + own.first_step, steps + own.end_step, *model);
        else
            VEC_PUSH(trace->arena, bare, *block);
    }
    const Block *sole = bare.count ? find_sole_predecessors(trace) : NULL;
    VEC_EACH (const Block, block, bare) {
        BlockTrace own = *block_trace(trace, *block);
        uint32_t end = sole[*block] ? block_trace(trace, sole[*block])->end_step : 0;
        Step model = steps[end ? end - 1 : 0];
        spread_points(steps + own.first_step, steps + own.end_step, model);
    }
}

// A breakpoint on the function goes where its parameters can be read: at once, unless they are first stored.
static void find_prologue_end(Trace *trace) {
    const IrFunction *ir = trace->function->ir;
    BlockTrace entry = *block_trace(trace, ENTRY_BLOCK);
    Step *steps = trace->steps.items;
    Location heading = debug_entry(ir->module, trace->debug->scopes.items[0].entry)->location;
    bool is_plain = follows_source(&ir->options);
    uint32_t end = entry.first_step + is_plain;
    for (uint32_t i = entry.first_step; i < entry.end_step; i++)
        if (steps[i].location == heading && (is_plain || steps[i].is_store))
            end = i + 1;
    while (end + 1 < trace->steps.count && !steps[end].size)
        end++;
    trace->prologue_end = end;
    if (steps[end].point.is_moved && !steps[end].is_merged) // Its own line may never be reached.
        steps[end].location = NO_LOCATION;
    steps[entry.first_step].location = heading;
    steps[entry.first_step].is_statement = true;
    steps[entry.first_step].point = (DebugPoint){.state = debug_point(ir->module, trace->entry_location).state};
}

void measure_steps(Trace *trace) {
    count_instructions(trace);
    find_prologue_end(trace);
    fill_in_points(trace);
}

static void place_label(const Trace *trace, const Step *step, StepLabel which) {
    if (step->labels[which] >= FIRST_FREE_LABEL)
        object_place_label(trace->writer, step->labels[which]);
}

void trace_before_instruction(const MirFunction *function, const MirInstr *instr) {
    Trace *trace = function->trace;
    const DebugScope *scopes = trace->debug->scopes.items;
    if (!trace->has_rows && !trace->steps.items[1].size)
        object_add_source_row(trace->writer, (SourceRow){trace->steps.items[1].location, scopes[0].entry, true, false});
    trace->has_rows = true;
    reach_step(trace, step_of(trace, instr));
    if (trace->done)
        return;
    const Step *step = &trace->steps.items[trace->step];
    bool ends_prologue = trace->step == trace->prologue_end;
    place_label(trace, step, STEP_START);
    object_add_source_row(trace->writer, (SourceRow){step->location, scopes[step->point.scope].entry,
                                                     step->is_statement || ends_prologue, ends_prologue});
}

void trace_after_instruction(const MirFunction *function) {
    Trace *trace = function->trace;
    const Step *step = &trace->steps.items[trace->step];
    trace->done++;
    if (trace->done == step->middle)
        place_label(trace, step, STEP_MIDDLE);
    if (trace->done == step->size)
        place_label(trace, step, STEP_END);
}
