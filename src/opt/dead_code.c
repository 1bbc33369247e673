// Dead code: keeps the instructions that have an effect and those that they need, and removes the rest, unused cycles
// of phis included. A slot that only its lifetime marks mention goes too.
#include "opt/passes.h"

enum { IS_ROOT = 1, IS_USED = 2 };

typedef struct {
    IrFunction *function;
    uint8_t *marks; // By value.
    Value *stack;
    uint32_t depth;
} Marker;

static inline void need(Marker *marker, Value value, uint8_t reason) {
    if (!marker->marks[value])
        marker->stack[marker->depth++] = value;
    marker->marks[value] |= reason;
}

// A stack height that nothing restores need not be remembered.
static bool is_root(const IrFunction *function, const IrInstr *instr) {
    if (!ir_op_is(instr->op, OP_UPDATES | OP_ENDS_BLOCK) || ir_is_lifetime_mark(instr->op) ||
        instr->op == IR_STACK_SAVE)
        return false;
    return ir_has_effect(function, instr);
}

static void mark_needed(Marker *marker) {
    IrFunction *function = marker->function;
    VEC_EACH (IrSlot, slot, function->slots)
        slot->is_unused = true;
    for (Value root = function->instr_count; root-- > 1;) {
        if (is_root(function, ir_instr(function, root)))
            need(marker, root, IS_ROOT);
        while (marker->depth) {
            const IrInstr *instr = ir_instr(function, marker->stack[--marker->depth]);
            if (instr->op == IR_SLOT)
                function->slots.items[instr->address.base].is_unused = false;
            IR_EACH_OPERAND (operand, instr)
                need(marker, *operand, IS_USED);
        }
    }
}

bool remove_dead_code(Optimizer *optimizer) {
    IrFunction *function = optimizer->function;
    Marker marker = {function, NEW_ARRAY(optimizer->scratch, uint8_t, function->instr_count),
                     NEW_UNSET_ARRAY(optimizer->scratch, Value, function->instr_count), 0};
    mark_needed(&marker);
    bool changed = false;
    for (Value value = 1; value < function->instr_count; value++) {
        IrInstr *instr = ir_instr(function, value);
        if (instr->op == IR_CALL && instr->type != IR_VOID && marker.marks[value] == IS_ROOT)
            instr->flags |= IR_RESULT_UNUSED;
        if (marker.marks[value] || instr->op < IR_PARAM)
            continue;
        if (ir_is_lifetime_mark(instr->op) &&
            !function->slots.items[ir_instr(function, instr->arg[0])->address.base].is_unused)
            continue;
        ir_remove(function, value);
        changed = true;
    }
    return changed;
}
