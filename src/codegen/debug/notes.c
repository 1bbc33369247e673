// Notes on instructions and blocks. An instruction's hang from its location, so they go wherever it goes.
#include "codegen/debug/internal.h"

#include "support/sources.h"

void trace_begin(MirFunction *function) {
    IrFunction *ir = function->ir;
    if (!ir->debug)
        return;
    Trace *trace = function->trace = NEW(function->arena, Trace);
    trace->function = function;
    trace->debug = ir->debug;
    trace->arena = function->arena;
    trace->old_location_count = ir->module->inlined_locations.count;
    VEC_PUSH(trace->arena, trace->notes, (Note){0});
}

void trace_end(MirFunction *function) {
    function->ir->module->inlined_locations.count = function->trace->old_location_count;
}

BlockTrace *block_trace(Trace *trace, Block block) {
    while (trace->blocks.count <= block)
        VEC_PUSH(trace->arena, trace->blocks, (BlockTrace){0});
    return &trace->blocks.items[block];
}

static uint32_t prepend(Trace *trace, Note note, uint32_t list) {
    note.next = list;
    VEC_PUSH(trace->arena, trace->notes, note);
    return trace->notes.count - 1;
}

static DebugPoint point_of(const Trace *trace, const MirInstr *instr) {
    return debug_point(trace->function->ir->module, instr->location);
}

static void set_point(const Trace *trace, MirInstr *instr, DebugPoint point) {
    instr->location = debug_location_at(trace->function->ir->module, instr->location, point);
}

void attach_note(Trace *trace, MirInstr *instr, Note note) {
    DebugPoint point = point_of(trace, instr);
    point.note = prepend(trace, note, point.note);
    set_point(trace, instr, point);
}

static ValueName name_of(const Trace *trace, Reg reg) {
    return reg < trace->name_count ? trace->name_of_reg[reg] : 0;
}

void trace_phi(MirFunction *function, Block block, Reg phi, uint32_t place) {
    Trace *trace = function->trace;
    if (!name_of(trace, phi))
        return;
    uint32_t list = prepend(trace, (Note){NOTE_PLACE, phi, place, 0}, block_trace(trace, block)->at_start);
    block_trace(trace, block)->at_start = list;
}

// The instruction that wrote the register takes the note, or else the block's start.
void trace_idle_copy(MirFunction *function, Block block, const MirInstr *copy, Reg reg) {
    Trace *trace = function->trace;
    ValueName name = name_of(trace, copy->operands[0].reg);
    if (!name || mir_is_virtual(copy->operands[1]))
        return;
    for (MirInstr *instr = function->next; instr-- != function->run;) {
        MIR_EACH_OPERAND (operand, function, instr) {
            if (mir_is_def(*operand) && operand->reg == reg) {
                attach_note(trace, instr,
                            (Note){NOTE_OPERAND, name, (uint32_t)(operand - mir_operands(function, instr)), 0});
                return;
            }
        }
        if (function->effects.items[instr->effects].writes & reg_bit(reg)) {
            attach_note(trace, instr, (Note){NOTE_PLACE, name, reg, 0});
            return;
        }
    }
    trace_phi(function, block, name, reg);
}

static bool share_line(Context *context, Location a, Location b) {
    SourcePosition first = source_position(context, a);
    SourcePosition second = source_position(context, b);
    return first.path == second.path && first.line == second.line;
}

// Leaves a scope. Seen from outside, an inlined function's code is on the line of the call.
static void climb(const IrDebug *debug, uint32_t *scope, Location *location) {
    const DebugScope *left = &debug->scopes.items[*scope];
    *location = left->call ? left->call : *location;
    *scope = left->parent;
}

// It keeps what the two have in common. If that is not the line, it has one of the two, but is no place to stop at.
void trace_merge(MirFunction *function, MirInstr *kept, const MirInstr *other) {
    Trace *trace = function->trace;
    IrModule *module = function->ir->module;
    DebugPoint point = point_of(trace, kept);
    DebugPoint theirs = point_of(trace, other);
    Location location = ir_source_location(module, kept->location);
    Location their_location = ir_source_location(module, other->location);
    bool is_alike = point.scope == theirs.scope && point.state == theirs.state && location == their_location;
    if (!location || !their_location) {
        location = NO_LOCATION;
        point.scope = theirs.scope = 0;
    }
    while (point.scope != theirs.scope)
        climb(trace->debug, point.scope > theirs.scope ? &point.scope : &theirs.scope,
              point.scope > theirs.scope ? &location : &their_location);
    point.is_moved |= theirs.is_moved || !share_line(function->context, location, their_location);
    if (point.state != theirs.state)
        point.state = 0;
    if (!is_alike || kept->flags & MIR_CALLS || kept->op == MIR_TAIL_CALL)
        point.note = prepend(trace, (Note){.kind = NOTE_MERGED}, point.note);
    kept->location = debug_location_at(module, location, point);
}

static bool writes_place(const MirFunction *function, const MirBlock *block, uint32_t place) {
    MIR_EACH_INSTR (instr, block) {
        if (place >= FIRST_VIRTUAL) {
            if (instr->address.kind == MIR_AT_SLOT && function->target->describe(instr).stores)
                return true;
            continue;
        }
        MIR_EACH_OPERAND (operand, function, instr)
            if (mir_is_def(*operand) && operand->reg == place)
                return true;
        if (function->effects.items[instr->effects].writes & reg_bit(place))
            return true;
    }
    return false;
}

// The tail's phis now take effect in the middle of a block, whose instructions may yet be reordered. So they are
// unknown in the copy, and known again at its end.
void trace_appended_tail(MirFunction *function, MirBlock *block, const MirBlock *tail) {
    Trace *trace = function->trace;
    BlockTrace original = *block_trace(trace, (Block)(tail - function->blocks.items));
    uint32_t at_end = original.at_end;
    for (uint32_t index = original.at_start; index; index = trace->notes.items[index].next) {
        Note phi = trace->notes.items[index];
        for (uint32_t i = block->count - tail->count; i < block->count; i++)
            attach_note(trace, &block->instrs[i], (Note){.kind = NOTE_STALE, .name = phi.name});
        if (!writes_place(function, tail, phi.place))
            at_end = prepend(trace, phi, at_end);
    }
    block_trace(trace, (Block)(block - function->blocks.items))->at_end = at_end;
}

void trace_displaced(MirFunction *function, MirInstr *instr) {
    DebugPoint point = point_of(function->trace, instr);
    point.is_moved = true;
    set_point(function->trace, instr, point);
}
