#include "ir/uses.h"

// Deleted instructions have no operands, so these walks need not follow the blocks.

uint32_t *ir_count_uses(const IrFunction *function, Arena *arena) {
    uint32_t *counts = NEW_ARRAY(arena, uint32_t, function->instr_count + 1);
    for (Value value = 1; value < function->instr_count; value++)
        IR_EACH_OPERAND (operand, ir_instr(function, value))
            counts[*operand]++;
    return counts;
}

IrUses ir_uses(const IrFunction *function, Arena *arena) {
    // Each count becomes the end of its list, which is then filled from the back.
    uint32_t *start = ir_count_uses(function, arena);
    for (Value value = 1; value <= function->instr_count; value++)
        start[value] += start[value - 1];
    Value *users = NEW_UNSET_ARRAY(arena, Value, start[function->instr_count]);
    for (Value value = function->instr_count; value-- > 1;)
        IR_EACH_OPERAND (operand, ir_instr(function, value))
            users[--start[*operand]] = value;
    return (IrUses){start, users};
}
