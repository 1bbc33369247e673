// When a store to a variable in memory is taken away, the variable is hidden from there until it is written again.
#include "ir/debug.h"

#include "support/context.h"

// If more instructions than this lie on the way, the variable is given up altogether.
enum { LARGEST_STALE_REGION = 300, DEEPEST_ADDRESS = 4 };

// The bytes that an instruction writes in a slot. Where `base` is no IR_SLOT, an index is part of it.
typedef struct {
    uint32_t slot; // One more than its number; zero if the instruction writes to none.
    Value base;
    int64_t offset, size;
} SlotWrite;

static SlotWrite slot_write(const IrFunction *function, Value value) {
    const IrInstr *instr = ir_instr(function, value);
    if (instr->op != IR_STORE && instr->op != IR_COPY && instr->op != IR_FILL)
        return (SlotWrite){0};
    SlotWrite write = {.base = ir_arg(function, value, 0)};
    Value origin = write.base;
    for (unsigned depth = 0; depth < DEEPEST_ADDRESS && ir_op(function, origin) == IR_PTRADD; depth++)
        origin = ir_arg(function, origin, 0);
    if (ir_op(function, origin) != IR_SLOT)
        return (SlotWrite){0};
    write.slot = ir_instr(function, origin)->address.base + 1;
    write.offset = origin == write.base ? ir_instr(function, origin)->address.offset : 0;
    if (instr->op == IR_STORE) {
        write.offset += instr->offset;
        write.size = ir_type_size(ir_type_of(function, ir_arg(function, value, 1)));
    } else {
        ir_get_int(function, ir_arg(function, value, 2), &write.size);
    }
    return write;
}

static bool ends_staleness(const IrFunction *function, Value value, SlotWrite lost) {
    if (ir_op(function, value) == IR_SLOT_END)
        return ir_instr(function, ir_arg(function, value, 0))->address.base == lost.slot - 1;
    SlotWrite write = slot_write(function, value);
    if (write.slot != lost.slot)
        return false;
    bool is_plain = ir_op(function, write.base) == IR_SLOT;
    if (is_plain && (uint64_t)write.size == function->slots.items[lost.slot - 1].size)
        return true;
    bool is_comparable = write.base == lost.base || (is_plain && ir_op(function, lost.base) == IR_SLOT);
    return is_comparable && lost.size && write.offset <= lost.offset &&
           write.offset + write.size >= lost.offset + lost.size;
}

// The instructions up to and with those that end it. False if there are too many.
static bool find_stale_region(const IrFunction *function, Value store, SlotWrite lost, Arena *arena, IndexVec *region) {
    Map entered = {0};
    IndexVec starts = {0};
    VEC_PUSH(arena, starts, ir_instr(function, store)->next);
    while (starts.count) {
        Value value = VEC_POP(starts);
        Block block = ir_instr(function, value)->block;
        for (; value; value = ir_instr(function, value)->next) {
            VEC_PUSH(arena, *region, value);
            if (region->count > LARGEST_STALE_REGION)
                return false;
            if (value != store && ends_staleness(function, value, lost))
                break;
        }
        for (uint32_t i = 0; !value && i < ir_block(function, block)->successors.count; i++) {
            Block next = ir_successor(function, block, i);
            if (!map_slot(arena, &entered, next)->number++)
                VEC_PUSH(arena, starts, ir_block(function, next)->first);
        }
    }
    return true;
}

// The slot's old debug value becomes a key, which is its address but where a layer of one binding says otherwise.
static void hide_slot(IrFunction *function, uint32_t slot, IndexVec region) {
    IrDebug *debug = function->debug;
    DebugValue key = debug->slots.items[slot];
    debug->slots.items[slot] = debug_add_value(debug, *debug_record(debug, key));
    *debug_record(debug, key) =
        (DebugRecord){DEBUG_VARYING, function->module->pointer_type, .arg = {debug->slots.items[slot]}};
    uint32_t root = debug->bindings.count;
    VEC_PUSH(&debug->arena, debug->bindings, (DebugBinding){0});
    VEC_PUSH(&debug->arena, debug->bindings, (DebugBinding){key, 0, root});
    uint32_t old_state = 0;
    uint32_t new_state = 0;
    VEC_EACH (const Value, value, region) {
        IrLocation *location = &function->locations[*value];
        DebugPoint point = debug_point(function->module, *location);
        if (!*location || debug->states.items[point.state].binding == root + 1)
            continue;
        if (!new_state || point.state != old_state)
            new_state = debug_add_state(debug, root + 1, point.state);
        old_state = point.state;
        point.state = new_state;
        *location = debug_location_at(function->module, *location, point);
    }
}

// A newer write of the same line just before it does its work.
static bool is_replaced(const IrFunction *function, Value store, SlotWrite lost) {
    Value previous = ir_instr(function, store)->previous;
    return previous > store && slot_write(function, previous).slot == lost.slot &&
           function->locations[previous] == function->locations[store];
}

void debug_note_lost_write(IrFunction *function, Value value) {
    const IrDebug *debug = function->debug;
    SlotWrite lost = slot_write(function, value);
    if (!lost.slot || lost.slot > debug->slots.count || debug->is_final || !ir_instr(function, value)->next ||
        debug_record(debug, debug->slots.items[lost.slot - 1])->op != IR_SLOT || is_replaced(function, value, lost))
        return;
    Arena *scratch = &function->module->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    IndexVec region = {0};
    if (find_stale_region(function, value, lost, scratch, &region))
        hide_slot(function, lost.slot - 1, region);
    else
        debug_forget_slot(function, lost.slot - 1);
    arena_release(scratch, mark);
}
