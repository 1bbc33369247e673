// What the back end makes: instructions, spills, the frame, and the places of variables.
#include "codegen/machine.h"
#include "explain/recorder.h"
#include "object/dwarf.h"
#include "object/format.h"
#include "object/function_debug.h"
#include "support/names.h"

enum { MOST_NAMED_REGISTERS = 4 };

static void count_traffic(const MirFunction *function, const MirInstr *instr, uint64_t *figures) {
    figures[CALLS] += instr->flags & MIR_CALLS || instr->op == MIR_TAIL_CALL;
    if (instr->address.kind != MIR_AT_SLOT || !function->slots.items[instr->address.anchor].is_spill)
        return;
    MirTraits traits = function->target->describe(instr);
    figures[SPILLS] += traits.stores;
    figures[RELOADS] += traits.loads;
}

void record_allocation(Observer *observer, const MirFunction *function) {
    Body *body = subject_of((Recorder *)observer, function->ir)->body;
    if (body)
        MIR_EACH_BLOCK (block, function)
            MIR_EACH_INSTR (instr, block)
                count_traffic(function, instr, body->figures);
}

// The call in the function itself by which the location came to be inlined, or NO_LOCATION.
static Location outermost_call(const IrModule *module, IrLocation location) {
    IrLocation call = NO_LOCATION;
    while (location & IR_INLINED_LOCATION) {
        location = module->inlined_locations.items[location & ~IR_INLINED_LOCATION].call;
        call = location ? location : call;
    }
    return ir_source_location(module, call);
}

void record_instruction(Observer *observer, const MirFunction *function, const MirInstr *instr, const char *text,
                        size_t size) {
    Recorder *recorder = (Recorder *)observer;
    Explanation *explanation = recorder->explanation;
    const IrModule *module = function->ir->module;
    Body *body = subject_of(recorder, function->ir)->body;
    AssemblyLine placed = {0};
    if (instr) {
        placed.line = key_of(recorder, ir_source_location(module, instr->location));
        placed.call = key_of(recorder, outermost_call(module, instr->location));
        line_at(explanation, recorder->level, placed.line)->instructions++;
        line_at(explanation, recorder->level, placed.call)->instructions += placed.call != placed.line;
    }
    if (!body)
        return;
    body->figures[INSTRUCTIONS] += instr != NULL;
    StringVec lines = split_lines(lasting_arena(recorder), text, explanation->is_for_page ? size : 0);
    VEC_EACH (const char *, line, lines) {
        placed.text = *line;
        VEC_PUSH(lasting_arena(recorder), body->assembly, placed);
    }
}

// Where a variable is to be found at one time or another.
typedef struct {
    uint8_t registers[MOST_NAMED_REGISTERS];
    unsigned register_count;
    bool has_more_registers, is_on_stack, is_constant, is_computed;
} Whereabouts;

static void add_register(Whereabouts *found, uint8_t reg) {
    if (memchr(found->registers, reg, found->register_count))
        return;
    if (found->register_count < MOST_NAMED_REGISTERS)
        found->registers[found->register_count++] = reg;
    else
        found->has_more_registers = true;
}

// `first` up to `end` describe the variable or one piece of it.
static void add_place(Whereabouts *found, const PlaceOp *first, const PlaceOp *end) {
    if (first == end)
        return;
    if (first->code == DW_OP_regx)
        add_register(found, first->reg);
    else if (first->code == DW_OP_implicit_value || (first->code == DW_OP_consts && end - first == 2))
        found->is_constant = true;
    else if (end[-1].code == DW_OP_stack_value)
        found->is_computed = true;
    else
        found->is_on_stack = true;
}

static Whereabouts find_whereabouts(const FunctionDebug *description, const VariablePlaces *places) {
    Whereabouts found = {0};
    VEC_EACH (const PlaceRange, range, places->ranges) {
        const PlaceOp *start = description->ops.items + range->place.first;
        const PlaceOp *end = start + range->place.count;
        for (const PlaceOp *op = start; op < end; op++) {
            if (op->code == DW_OP_piece) {
                add_place(&found, start, op);
                start = op + 1;
            }
        }
        add_place(&found, start, end);
    }
    return found;
}

static void describe_whereabouts(Buffer *text, const MachineTarget *target, const Whereabouts *found) {
    for (unsigned i = 0; i < found->register_count; i++)
        buffer_format(text, "%s%s", i ? ", " : " is kept in ", target->register_names[found->registers[i]]);
    if (found->has_more_registers)
        buffer_add_string(text, " and others");
    if (found->is_on_stack)
        buffer_add_string(text, found->register_count ? ", and on the stack" : " is kept on the stack");
    else if (!found->register_count)
        buffer_add_string(text, found->is_computed   ? " is not kept: it follows from other values"
                                : found->is_constant ? " is not kept: its value is known when compiling"
                                                     : " is optimized out");
}

static bool is_inlined(const IrDebug *tables, uint32_t scope) {
    for (; scope; scope = tables->scopes.items[scope].parent)
        if (tables->scopes.items[scope].call)
            return true;
    return false;
}

static void note_variables(Recorder *recorder, const MirFunction *function, const FunctionDebug *description) {
    const IrDebug *tables = description->tables;
    Buffer text = {.heap = &recorder->context->heap};
    for (uint32_t i = 0; i < tables->variables.count; i++) {
        const DebugVariable *variable = &tables->variables.items[i];
        const DebugEntry *entry = debug_entry(function->ir->module, variable->entry);
        Whereabouts found = find_whereabouts(description, &description->variables[i]);
        NoteKind kind = is_inlined(tables, variable->scope) ? NOTE_INLINED_VARIABLE : NOTE_VARIABLE;
        if (!entry->name || (kind == NOTE_INLINED_VARIABLE && !found.register_count && !found.is_on_stack))
            continue;
        text.size = 0;
        if (kind == NOTE_INLINED_VARIABLE)
            buffer_format(&text, "in %s: ", function->ir->symbol->name->text);
        buffer_add_string(&text, entry->name->text);
        describe_whereabouts(&text, function->target, &found);
        add_line_note(recorder->explanation, line_of(recorder, entry->location), kind, buffer_string(&text));
    }
    buffer_free(&text);
}

// All that the function takes below its caller's stack pointer, but for a return address that the call pushes.
static uint64_t frame_bytes(const MirFunction *function) {
    const MirFrame *frame = &function->frame;
    int64_t size = (int64_t)frame->base_depth + MAX(-(int64_t)frame->locals_offset, 0);
    size += frame->uses_frame_pointer ? frame->outgoing_size : 0;
    size -= function->target->object_format->entry_frame_offset;
    return (uint64_t)MAX(size, frame->locals_size);
}

void record_frame(Observer *observer, const MirFunction *function, const FunctionDebug *description) {
    Recorder *recorder = (Recorder *)observer;
    if (description)
        note_variables(recorder, function, description);
    Body *body = subject_of(recorder, function->ir)->body;
    if (!body)
        return;
    body->is_written = true;
    body->figures[FRAME_BYTES] = frame_bytes(function);
    map_slot(lasting_arena(recorder), &recorder->bodies_by_name, text_key(function->ir->symbol->name->text, 0))
        ->pointer = body;
}
