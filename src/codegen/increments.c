// In `*p++` and `while (n--)` the old value is used after the new one is made. Both are then live at once, so they need
// two registers, and the phi that joins them a copy. The step is therefore moved down to its first use, and what still
// comes after it is made to use the new value:
//
//     q = p + 4;  x = load p;  f(q);  y = load p + 8      =>      x = load p;  q = p + 4;  f(q);  y = load q + 4
#include "codegen/increments.h"

// How far ahead of a step this looks, which keeps it linear.
enum { WINDOW = 96 };

static bool has_operand(const IrInstr *instr, Value value) {
    IR_EACH_OPERAND (operand, instr)
        if (*operand == value)
            return true;
    return false;
}

// `step` is the value `base` + `amount`.
static void use_new_value(IrFunction *function, Value user, Value base, Value step, int64_t amount) {
    IrInstr *instr = ir_instr(function, user);
    int64_t number;
    if ((instr->op == IR_LOAD || instr->op == IR_STORE) && instr->arg[0] == base &&
        fits_signed(instr->offset - amount, 31)) {
        instr->arg[0] = step;
        instr->offset -= (int32_t)amount;
    } else if (instr->op == IR_CMP && instr->arg[0] == base && (instr->aux == IR_EQ || instr->aux == IR_NE) &&
               ir_get_int(function, instr->arg[1], &number) && fits_signed(number, 31)) {
        Value bound = ir_int(function, ir_type_of(function, base), number + amount);
        ir_instr(function, user)->arg[0] = step;
        ir_instr(function, user)->arg[1] = bound;
    }
}

static void untangle(IrFunction *function, Value step) {
    const IrInstr instr = *ir_instr(function, step);
    int64_t amount;
    if (!ir_get_int(function, instr.arg[1], &amount) || !fits_signed(amount, 31) ||
        !ir_instr(function, instr.arg[0])->block)
        return;
    const IrBlock *block = ir_block(function, instr.block);
    // The block may be left before its end.
    if (ir_op(function, block->last) == IR_CATCH || ir_op(function, block->last) == IR_ASM_GOTO)
        return;
    Value user = instr.next;
    uint32_t distance = 0;
    for (; user != block->last && !has_operand(ir_instr(function, user), step); user = ir_instr(function, user)->next)
        if (++distance == WINDOW)
            return;
    if (user != instr.next)
        ir_move(function, step, instr.block, user);
    // A branch's comparison is made at the branch, wherever it stands.
    Value condition = ir_op(function, block->last) == IR_BRANCH ? ir_instr(function, block->last)->arg[0] : NO_VALUE;
    Value previous = ir_instr(function, step)->previous;
    if (user == block->last && condition && condition == previous) {
        ir_move(function, step, instr.block, condition);
        user = condition;
    }
    for (; user && distance < WINDOW; user = ir_instr(function, user)->next, distance++)
        use_new_value(function, user, instr.arg[0], step, amount);
}

void untangle_increments(IrFunction *function) {
    IR_EACH_BLOCK (block, function) {
        IR_EACH_PHI (phi, function, block) {
            for (uint32_t i = 0; i < ir_instr(function, phi)->count; i++) {
                Value argument = ir_instr(function, phi)->list[i];
                if (ir_op(function, argument) == IR_ADD || ir_op(function, argument) == IR_PTRADD)
                    untangle(function, argument);
            }
        }
    }
}
