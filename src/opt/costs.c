// The optimizer's rough model of what instructions cost.
#include "opt/optimizer.h"

enum { COST_OF_CALL = 2, COST_OF_BLOCK_OPERATION = 4, COST_OF_DIVISION = 3, COST_OF_ASM = 2, COST_OF_WIDE_PRODUCT = 5 };

uint32_t instr_cost(const IrFunction *function, const IrInstr *instr) {
    switch (instr->op) {
    case IR_PARAM:
    case IR_PHI:
    case IR_RESULT:
    case IR_ZEXT:
    case IR_SEXT:
    case IR_TRUNC:
    case IR_BITCAST:
    case IR_SLOT_BEGIN:
    case IR_SLOT_END:
    case IR_IS_CONSTANT:
    case IR_OBJECT_SIZE:
    case IR_JUMP:
    case IR_RETURN:
    case IR_UNREACHABLE:
        return 0;
    case IR_SDIV:
    case IR_UDIV:
    case IR_SREM:
    case IR_UREM:
        return COST_OF_DIVISION;
    case IR_COPY:
    case IR_FILL:
        return COST_OF_BLOCK_OPERATION;
    case IR_CALL:
        return COST_OF_CALL + instr->count - 1;
    case IR_ASM:
        return COST_OF_ASM;
    case IR_SWITCH:
    case IR_TABLE_JUMP:
        return 2 + function->switches.items[instr->aux].count;
    default:
        if (instr->type == function->module->size_type + 1) // It is done in halves.
            return instr->op == IR_MUL ? COST_OF_WIDE_PRODUCT : 2;
        return 1;
    }
}

uint32_t block_cost(const IrFunction *function, Block block) {
    uint32_t cost = 0;
    IR_EACH_INSTR (value, function, block)
        cost += instr_cost(function, ir_instr(function, value));
    return cost;
}

bool may_speculate(const IrFunction *function, const IrInstr *instr) {
    if (!ir_op_is(instr->op, OP_PURE))
        return false;
    if (!ir_op_is(instr->op, OP_MAY_TRAP))
        return true;
    int64_t divisor;
    return ir_get_int(function, ir_resolve(function, instr->arg[1]), &divisor) && divisor != 0 && divisor != -1;
}
