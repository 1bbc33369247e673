#include "opt/slot_uses.h"

#include "ir/alias.h"
#include "opt/passes.h"
#include "support/names.h"

// Fills in the use, or fails if it keeps the slot in memory.
static bool describe_use(const IrFunction *function, const IrInstr *instr, uint32_t index, SlotUse *use) {
    uint64_t slot_size = function->slots.items[use->slot].size;
    int64_t size = 0;
    switch (instr->op) {
    case IR_LOAD:
    case IR_STORE:
        use->offset = (int64_t)((uint64_t)use->offset + (uint64_t)instr->offset);
        size = ir_type_size(ir_accessed_type(function, instr));
        if (index != 0)
            return false;
        break;
    case IR_COPY:
    case IR_FILL:
        if (slot_size > LARGEST_SPLIT_SLOT || !ir_get_int(function, instr->third, &size))
            return false;
        break;
    default:
        return instr->op == IR_SLOT_BEGIN;
    }
    use->size = (uint32_t)size;
    return is_plain_access(instr) && (uint64_t)use->offset <= slot_size &&
           (uint64_t)size <= slot_size - (uint64_t)use->offset;
}

typedef VEC(SlotUse) SlotUseVec;

static void note_uses(Optimizer *optimizer, Value value, SlotUses *slots, SlotUseVec *found) {
    const IrFunction *function = optimizer->function;
    const IrInstr *instr = ir_instr(function, value);
    IR_EACH_OPERAND (operand, instr) {
        const IrInstr *address = ir_instr(function, *operand);
        if (address->op != IR_SLOT || !slots->is_promotable[address->address.base] || instr->op == IR_SLOT_END)
            continue;
        SlotUse use = {value, address->address.base, address->address.offset, 0};
        if (describe_use(function, instr, (uint32_t)(operand - ir_operands(instr)), &use))
            VEC_PUSH(optimizer->scratch, *found, use);
        else
            slots->is_promotable[use.slot] = false;
    }
}

SlotUses find_slot_uses(Optimizer *optimizer) {
    const IrFunction *function = optimizer->function;
    uint32_t slot_count = function->slots.count;
    SlotUses slots = {.is_promotable = NEW_UNSET_ARRAY(optimizer->scratch, bool, slot_count)};
    slots.start = NEW_ARRAY(optimizer->scratch, uint32_t, slot_count + 1);
    for (uint32_t slot = 0; slot < slot_count; slot++)
        slots.is_promotable[slot] = !function->slots.items[slot].is_pinned;
    SlotUseVec found = {0};
    VEC_RESERVE(optimizer->scratch, found, function->instr_count / 2);
    IR_EACH_BLOCK (block, function)
        IR_EACH_INSTR (value, function, block)
            note_uses(optimizer, value, &slots, &found);

    VEC_EACH (const SlotUse, use, found)
        slots.start[use->slot] += slots.is_promotable[use->slot];
    for (uint32_t slot = 0; slot < slot_count; slot++)
        slots.start[slot + 1] += slots.start[slot];
    slots.count = slots.start[slot_count];
    slots.uses = NEW_UNSET_ARRAY(optimizer->scratch, SlotUse, slots.count);
    for (uint32_t i = found.count; i-- > 0;) {
        const SlotUse *use = &found.items[i];
        if (!slots.is_promotable[use->slot])
            continue;
        slots.uses[--slots.start[use->slot]] = *use;
        slots.has_block_operations |= ir_op(function, use->instr) == IR_COPY || ir_op(function, use->instr) == IR_FILL;
    }
    return slots;
}

static const char *why_kept(const IrFunction *function, const IrInstr *user) {
    if (function->calls_returns_twice)
        return "the function calls setjmp or its like";
    if (user->op == IR_CALL)
        return "its address is passed to a call that is not inlined";
    if (user->op == IR_PTRADD)
        return "it is indexed by a value that is not constant";
    return ir_is_access(user->op) && !is_plain_access(user) ? "it is volatile or atomic" : "its address is kept";
}

// Changes nothing: says at its first such use why each variable is still in memory.
bool report_kept_slots(Optimizer *optimizer) {
    const IrFunction *function = optimizer->function;
    if (!opt_wants_remarks(optimizer, REMARK_MISSED))
        return false;
    bool *is_reported = NEW_ARRAY(optimizer->scratch, bool, function->slots.count);
    for (Value value = 1; value < function->instr_count; value++) {
        const IrInstr *instr = ir_instr(function, value);
        IR_EACH_OPERAND (operand, instr) {
            const IrInstr *address = ir_instr(function, *operand);
            if (address->op != IR_SLOT || instr->op == IR_SLOT_END || instr->op == IR_COPY || instr->op == IR_FILL)
                continue;
            SlotUse use = {value, address->address.base, address->address.offset, 0};
            const Name *name = function->slots.items[use.slot].name;
            if (!name || is_reported[use.slot] ||
                (describe_use(function, instr, (uint32_t)(operand - ir_operands(instr)), &use) &&
                 !function->calls_returns_twice))
                continue;
            is_reported[use.slot] = true;
            opt_remark(optimizer, REMARK_MISSED, value, "%s stays in memory: %s", name->text,
                       why_kept(function, instr));
        }
    }
    return false;
}
