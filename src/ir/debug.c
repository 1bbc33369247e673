// Keeps debug values true while instructions come and go. It makes no instruction, not even a constant, as that would
// change the numbers by which passes break ties.
#include "ir/debug.h"

// How many deleted instructions in a row are followed to save a value.
enum { DEEPEST_SALVAGE = 6 };

void debug_describe_function(IrFunction *function, DebugEntryIndex entry) {
    IrDebug *debug = function->debug = NEW(function->module->arena, IrDebug);
    debug->arena.heap = function->arena.heap;
    debug->signature = function->signature;
    VEC_PUSH(&debug->arena, debug->scopes, (DebugScope){.entry = entry});
    VEC_PUSH(&debug->arena, debug->values, (DebugRecord){.op = IR_NOP});
    VEC_PUSH(&debug->arena, debug->bindings, (DebugBinding){0});
    VEC_PUSH(&debug->arena, debug->states, (DebugState){0});
}

unsigned debug_operand_count(unsigned op) {
    if (op == DEBUG_EITHER || op == DEBUG_PAIR || op == DEBUG_PART)
        return 2;
    if (op == IR_FORWARD || op == DEBUG_VARYING)
        return 1;
    return op == DEBUG_DEFINED ? 0 : ir_ops[op].operand_count;
}

DebugValue debug_add_value(IrDebug *debug, DebugRecord record) {
    VEC_PUSH(&debug->arena, debug->values, record);
    return debug->values.count - 1;
}

static uint32_t *extend_to(IrDebug *debug, IndexVec *vec, uint32_t index) {
    if (index >= vec->count) {
        VEC_RESERVE(&debug->arena, *vec, (size_t)index + 1);
        memset(vec->items + vec->count, 0, (index + 1 - vec->count) * sizeof *vec->items);
        vec->count = index + 1;
    }
    return &vec->items[index];
}

static uint32_t mark_of(const IrDebug *debug, Value value) {
    return value < debug->defined.count ? debug->defined.items[value] : 0;
}

static void set_mark(IrDebug *debug, Value value, uint32_t mark) {
    *extend_to(debug, &debug->defined, value) = mark;
}

DebugValue debug_tracked(const IrDebug *debug, Value value) {
    return mark_of(debug, value) & DEBUG_WAS_REMOVED ? 0 : mark_of(debug, value);
}

static DebugValue add_slot_address(IrFunction *function, uint32_t slot) {
    DebugRecord address = {.op = IR_SLOT, .type = function->module->pointer_type, .address.base = slot};
    return debug_add_value(function->debug, address);
}

DebugValue debug_track_slot(IrFunction *function, uint32_t slot) {
    DebugValue *tracked = extend_to(function->debug, &function->debug->slots, slot);
    return *tracked ? *tracked : (*tracked = add_slot_address(function, slot));
}

static DebugValue track_floating(IrFunction *function, IrInstr instr) {
    IrDebug *debug = function->debug;
    if (instr.op == IR_UNDEF)
        return 0;
    if (instr.op != IR_SLOT)
        return debug_add_value(debug, (DebugRecord){instr.op, instr.type, .bits = instr.bits});
    DebugValue slot = debug_track_slot(function, instr.address.base);
    if (!instr.address.offset)
        return slot;
    DebugRecord offset = {IR_CONST, function->module->size_type, .bits = wide_from_signed(instr.address.offset)};
    DebugValue distance = debug_add_value(debug, offset);
    return debug_add_value(debug, (DebugRecord){IR_PTRADD, instr.type, .arg = {slot, distance}});
}

static bool debugger_can_compute(IrOp op, IrType type) {
    switch (op) {
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_SDIV:
    case IR_UDIV:
    case IR_SREM:
    case IR_UREM:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
    case IR_NEG:
    case IR_NOT:
    case IR_PTRADD:
    case IR_CMP:
    case IR_ZEXT:
    case IR_SEXT:
    case IR_TRUNC:
        return ir_is_word(type);
    default:
        return op == IR_BITCAST;
    }
}

static DebugValue track(IrFunction *function, Value value, unsigned depth);

// A deleted instruction keeps its operands, but not its operation.
static DebugRecord computation(IrFunction *function, Value value, IrOp op, unsigned depth) {
    IrInstr instr = *ir_instr(function, value);
    if (op == IR_PARAM && function->debug->signature == function->signature)
        return (DebugRecord){.op = op, .type = instr.type, .aux = instr.aux};
    if (!debugger_can_compute(op, instr.type) || depth > DEEPEST_SALVAGE)
        return (DebugRecord){.op = IR_NOP};
    // The variable may be looked at before the program has made sure of its divisor.
    if (ir_op_is(op, OP_MAY_TRAP) && ir_op(function, ir_resolve(function, instr.arg[1])) != IR_CONST)
        return (DebugRecord){.op = IR_NOP};
    DebugRecord record = {.op = op, .type = instr.type, .aux = instr.aux};
    for (unsigned i = 0; i < ir_ops[op].operand_count; i++) {
        record.arg[i] = track(function, instr.arg[i], depth + 1);
        if (!record.arg[i])
            return (DebugRecord){.op = IR_NOP};
    }
    return record;
}

DebugRecord debug_computation(IrFunction *function, Value value) {
    return computation(function, value, ir_op(function, value), 0);
}

static DebugValue track(IrFunction *function, Value value, unsigned depth) {
    IrDebug *debug = function->debug;
    value = ir_resolve(function, value);
    uint32_t mark = mark_of(debug, value);
    DebugValue tracked = 0;
    if (mark & DEBUG_WAS_REMOVED) {
        DebugRecord record = computation(function, value, (IrOp)(mark & ~DEBUG_WAS_REMOVED), depth);
        tracked = record.op == IR_NOP ? 0 : debug_add_value(debug, record);
    } else if (mark || ir_op(function, value) == IR_NOP) {
        return mark;
    } else if (ir_op_is(ir_op(function, value), OP_FLOATS)) {
        tracked = track_floating(function, *ir_instr(function, value));
    } else {
        tracked = debug_add_value(debug, (DebugRecord){.op = DEBUG_DEFINED, .type = ir_type_of(function, value)});
    }
    set_mark(debug, value, tracked);
    return tracked;
}

DebugValue debug_track(IrFunction *function, Value value) {
    return track(function, value, 0);
}

void debug_define(IrFunction *function, DebugValue tracked, Value value) {
    IrDebug *debug = function->debug;
    value = ir_resolve(function, value);
    if (!mark_of(debug, value) && ir_op(function, value) != IR_NOP && !ir_op_is(ir_op(function, value), OP_FLOATS)) {
        *debug_record(debug, tracked) = (DebugRecord){.op = DEBUG_DEFINED, .type = ir_type_of(function, value)};
        set_mark(debug, value, tracked);
        return;
    }
    DebugValue same = debug_track(function, value);
    *debug_record(debug, tracked) = (DebugRecord){IR_FORWARD, ir_type_of(function, value), .arg = {same}};
}

// Ends the instruction's tie to its debug value, and returns that.
static DebugValue release(IrFunction *function, Value value) {
    DebugValue tracked = function->debug ? debug_tracked(function->debug, value) : 0;
    if (!tracked || debug_record(function->debug, tracked)->op != DEBUG_DEFINED)
        return 0;
    set_mark(function->debug, value, 0);
    debug_record(function->debug, tracked)->op = IR_NOP;
    return tracked;
}

void debug_forget(IrFunction *function, Value value) {
    release(function, value);
}

DebugValue debug_make_varying(IrFunction *function, Value value) {
    DebugValue key = release(function, value);
    if (key)
        debug_record(function->debug, key)->op = DEBUG_VARYING;
    return key;
}

void debug_forget_slot(IrFunction *function, uint32_t slot) {
    if (!function->debug)
        return;
    DebugValue address = debug_track_slot(function, slot);
    debug_record(function->debug, address)->op = IR_NOP;
}

void debug_forget_entry_values(IrFunction *function) {
    if (function->debug)
        VEC_EACH (DebugRecord, record, function->debug->values)
            if (record->op == IR_PARAM)
                record->op = IR_NOP;
}

void debug_split(IrFunction *function, Value value, Value low, Value high) {
    DebugValue tracked = release(function, value);
    if (!tracked)
        return;
    DebugRecord pair = {.op = DEBUG_PAIR, .type = ir_type_of(function, value)};
    pair.arg[0] = debug_track(function, low);
    pair.arg[1] = debug_track(function, high);
    *debug_record(function->debug, tracked) = pair;
}

IrLocation debug_out_of_order(const IrFunction *function, IrLocation location) {
    DebugPoint point = debug_point(function->module, location);
    if (!function->debug || !location || point.is_moved)
        return location;
    point.is_moved = true;
    return debug_location_at(function->module, location, point);
}

void debug_note_removal(IrFunction *function, Value value) {
    if (ir_type_of(function, value) == IR_VOID) {
        debug_note_lost_write(function, value);
        return;
    }
    DebugValue tracked = release(function, value);
    if (tracked) {
        DebugRecord record = debug_computation(function, value);
        *debug_record(function->debug, tracked) = record;
    }
    set_mark(function->debug, value, tracked ? tracked : DEBUG_WAS_REMOVED | ir_op(function, value));
}

void debug_note_replacement(IrFunction *function, Value value, Value replacement) {
    DebugValue tracked = release(function, value);
    if (tracked)
        debug_define(function, tracked, replacement);
}

void debug_note_renaming(IrFunction *function, const Value *renamed) {
    IrDebug *debug = function->debug;
    Arena aside = {.heap = debug->arena.heap};
    uint32_t count = debug->defined.count;
    const uint32_t *marks = count ? arena_copy(&aside, debug->defined.items, count * sizeof *marks) : NULL;
    debug->defined.count = 0;
    for (Value old = 1; old < count; old++)
        if (marks[old] && renamed[old])
            set_mark(debug, renamed[old], marks[old]);
    arena_free(&aside);
}

IrLocation debug_location_at(IrModule *module, IrLocation location, DebugPoint point) {
    IrInlinedLocation entry = {.location = location};
    if (location & IR_INLINED_LOCATION)
        entry = module->inlined_locations.items[location & ~IR_INLINED_LOCATION];
    entry.point = point;
    return ir_add_location(module, entry);
}

uint32_t debug_add_state(IrDebug *debug, uint32_t binding, uint32_t rest) {
    VEC_PUSH(&debug->arena, debug->states, (DebugState){binding, rest});
    return debug->states.count - 1;
}
