// In `*p++` and `while (n--)` the old value is used after the new one is made. Both are then live at once, so they need
// two registers, and the phi that joins them a copy. The step is therefore moved down to its first use, and what still
// comes after it is made to use the new value:
//
//     q = p + 4;  x = load p;  f(q);  y = load p + 8      =>      x = load p;  q = p + 4;  f(q);  y = load q + 4
#include "codegen/increments.h"

// How far ahead of a step this looks, which keeps it linear.
enum { WINDOW = 96 };

static bool is_addition(IrOp op) {
    return op == IR_ADD || op == IR_PTRADD;
}

static bool has_operand(const IrInstr *instr, Value value) {
    IR_EACH_OPERAND (operand, instr)
        if (*operand == value)
            return true;
    return false;
}

static bool get_amount(const IrFunction *function, const IrInstr *instr, int64_t *amount) {
    return ir_get_int(function, instr->arg[1], amount) && fits_signed(*amount, 31);
}

// The user's first operand is what `step` adds a constant to.
static void use_new_value(IrFunction *function, Value user, Value step) {
    const IrInstr instr = *ir_instr(function, user);
    int64_t amount = (int64_t)ir_instr(function, ir_instr(function, step)->arg[1])->bits.low;
    int64_t number;
    bool is_equality = instr.op == IR_CMP && (instr.aux == IR_EQ || instr.aux == IR_NE);
    if ((instr.op == IR_LOAD || instr.op == IR_STORE) && fits_signed(instr.offset - amount, 31)) {
        ir_instr(function, user)->offset -= (int32_t)amount;
    } else if ((is_equality || is_addition(instr.op)) && get_amount(function, &instr, &number)) {
        Value constant =
            ir_int(function, ir_type_of(function, instr.arg[1]), is_equality ? number + amount : number - amount);
        ir_instr(function, user)->arg[1] = constant;
        ir_instr(function, user)->flags = 0;
    } else {
        return;
    }
    ir_instr(function, user)->arg[0] = step;
}

static bool has_first_operand(const IrInstr *instr) {
    return ir_ops[instr->op].operand_count > 0 && ir_ops[instr->op].operand_count != OP_LIST;
}

// Where the block's closing test begins: a branch's comparison is made at the branch, wherever it stands, and needs no
// instruction if it directly follows the addition whose result it tests.
static Value start_of_test(const IrFunction *function, Value last, Value step) {
    Value start = last;
    while (start == last ? ir_op(function, last) == IR_BRANCH : ir_op(function, start) == IR_CMP) {
        Value operand = ir_instr(function, start)->arg[0];
        if (operand != ir_instr(function, start)->previous || operand == step ||
            operand == ir_instr(function, step)->arg[0] ||
            !(ir_op(function, operand) == IR_CMP || is_addition(ir_op(function, operand))))
            break;
        start = operand;
    }
    return start;
}

static void untangle(IrFunction *function, Value step) {
    const IrInstr instr = *ir_instr(function, step);
    Value end = start_of_test(function, ir_block(function, instr.block)->last, step);
    Value user = instr.next;
    uint32_t distance = 0;
    for (; user != end && !has_operand(ir_instr(function, user), step); user = ir_instr(function, user)->next)
        if (++distance == WINDOW)
            return;
    if (user != instr.next)
        ir_move(function, step, instr.block, user);
    for (; user && distance < WINDOW; user = ir_instr(function, user)->next, distance++)
        if (has_first_operand(ir_instr(function, user)) && ir_instr(function, user)->arg[0] == instr.arg[0])
            use_new_value(function, user, step);
}

static bool can_be_left_early(const IrFunction *function, Block block) {
    IrOp op = ir_terminator(function, block)->op;
    return op == IR_CATCH || op == IR_ASM_GOTO;
}

static bool is_step(const IrFunction *function, Value value) {
    const IrInstr *instr = ir_instr(function, value);
    int64_t amount;
    return is_addition(instr->op) && get_amount(function, instr, &amount) && ir_instr(function, instr->arg[0])->block;
}

// `steps` has, for each phi that is stepped, the value that comes back to it.
static void untangle_later_blocks(IrFunction *function, const IrDominators *dominators, const Value *steps) {
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTR (user, function, block) {
            Value step =
                has_first_operand(ir_instr(function, user)) ? steps[ir_instr(function, user)->arg[0]] : NO_VALUE;
            Block home = ir_instr(function, step)->block;
            if (step && home != block && ir_dominates(dominators, home, block) &&
                ir_instr(function, step)->arg[0] == ir_instr(function, user)->arg[0])
                use_new_value(function, user, step);
        }
    }
}

void untangle_increments(IrFunction *function, const IrDominators *dominators, Arena *arena) {
    Value *steps = NULL;
    uint32_t value_count = function->instr_count;
    IR_EACH_BLOCK (block, function) {
        IR_EACH_PHI (phi, function, block) {
            for (uint32_t i = 0; i < ir_instr(function, phi)->count; i++) {
                Value argument = ir_instr(function, phi)->list[i];
                if (!is_step(function, argument) || can_be_left_early(function, ir_instr(function, argument)->block))
                    continue;
                untangle(function, argument);
                if (ir_instr(function, argument)->arg[0] != phi)
                    continue;
                if (!steps)
                    steps = NEW_ARRAY(arena, Value, value_count);
                steps[phi] = argument;
            }
        }
    }
    if (steps)
        untangle_later_blocks(function, dominators, steps);
}
