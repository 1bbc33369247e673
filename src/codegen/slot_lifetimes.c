// Finds when each slot is in use, so that frame layout can let slots share their bytes.
// A lifetime is kept as the span of instruction numbers that holds all points between a begin and an end.
#include "codegen/frame.h"

typedef struct {
    MirFunction *function;
    uint32_t *number;  // By value, from 1.
    uint32_t *visitor; // By block: 1 + the last slot that was found live at its start.
    IndexVec work;
    uint64_t budget;
} LifetimeSearch;

static bool is_marker(const IrFunction *ir, Value value, IrOp op, uint32_t *slot) {
    if (ir_op(ir, value) != op || ir_op(ir, ir_instr(ir, value)->arg[0]) != IR_SLOT)
        return false;
    *slot = ir_instr(ir, ir_instr(ir, value)->arg[0])->address.base;
    return true;
}

static void trace_lifetime(LifetimeSearch *search, uint32_t index, Value begin) {
    const IrFunction *ir = search->function->ir;
    MirSlot *slot = &search->function->slots.items[index];
    if (!slot->live_to)
        slot->live_from = UINT32_MAX;
    VEC_PUSH(search->function->arena, search->work, begin);
    while (search->work.count && search->budget) {
        Value value = VEC_POP(search->work);
        slot->live_from = MIN(slot->live_from, search->number[value]);
        uint32_t ended = UINT32_MAX;
        while (ir_instr(ir, value)->next && !(is_marker(ir, value, IR_SLOT_END, &ended) && ended == index)) {
            value = ir_instr(ir, value)->next;
            search->budget -= search->budget > 0;
        }
        slot->live_to = MAX(slot->live_to, search->number[value]);
        if (ir_instr(ir, value)->next)
            continue;
        VEC_EACH (IrEdge, edge, ir_block(ir, ir_instr(ir, value)->block)->successors) {
            search->budget -= search->budget > 0;
            if (search->visitor[edge->block] != index + 1)
                VEC_PUSH(search->function->arena, search->work, ir_block(ir, edge->block)->first);
            search->visitor[edge->block] = index + 1;
        }
    }
    if (!search->budget) {
        slot->live_from = slot->live_to = 0;
        search->work.count = 0;
    }
}

void find_slot_lifetimes(MirFunction *function) {
    // The work grows with the depth to which scopes nest. Past this much for each instruction, slots do not share.
    enum { STEPS_PER_INSTRUCTION = 32 };
    const IrFunction *ir = function->ir;
    if (!ir_may_contain(ir, IR_SLOT_BEGIN) || ir->calls_returns_twice)
        return;
    LifetimeSearch search = {
        function,
        NEW_UNSET_ARRAY(function->arena, uint32_t, ir->instr_count),
        NEW_ARRAY(function->arena, uint32_t, ir->blocks.count),
        .budget = (uint64_t)ir->instr_count * STEPS_PER_INSTRUCTION,
    };
    IndexVec begins = {0};
    uint32_t count = 0;
    VEC_EACH (uint32_t, block, function->order) {
        IR_EACH_INSTR (value, ir, *block) {
            search.number[value] = ++count;
            if (ir_op(ir, value) == IR_SLOT_BEGIN)
                VEC_PUSH(function->arena, begins, value);
        }
    }
    VEC_EACH (Value, begin, begins) {
        uint32_t slot;
        if (is_marker(ir, *begin, IR_SLOT_BEGIN, &slot) && !ir->slots.items[slot].is_pinned)
            trace_lifetime(&search, slot, *begin);
    }
}
