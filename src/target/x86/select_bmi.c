// Selection of the instructions on general registers that BMI and BMI2 added. None of them overwrites a source.
#include "target/x86/select.h"

void x86_emit_bmi(Selector *selector, X86Opcode op, unsigned size, Reg result, Value first, Value second) {
    MirInstr instr = make_def(op, size, result);
    instr.flags = X86_VEX;
    if (first)
        instr.operands[1] = mir_use(reg_of(selector, first));
    x86_set_source(selector, &instr, first ? 2 : 1, second, ALLOW_MEMORY);
    emit(selector, instr);
}

static bool is_one_less(const Selector *selector, Value value, Value than) {
    const IrInstr *instr = instr_of(selector, value);
    return covers(selector, value, IR_ADD) && instr->arg[0] == than && is_int(selector, instr->arg[1], -1);
}

// The n of a mask of the low n bits, or NO_VALUE.
static Value low_bit_count(const Selector *selector, Value mask) {
    const IrInstr *outer = instr_of(selector, mask);
    bool is_complement = covers(selector, mask, IR_NOT);
    if (!is_complement && !is_one_less(selector, mask, outer->arg[0]))
        return NO_VALUE;
    const IrInstr *shift = instr_of(selector, outer->arg[0]);
    return shift->op == IR_SHL && is_int(selector, shift->arg[0], is_complement ? -1 : 1) ? shift->arg[1] : NO_VALUE;
}

static bool select_in_order(Selector *selector, IrOp op, Value a, Value b, Reg result, unsigned size) {
    Value count = op == IR_AND && x86_may_use(selector, X86_HAS_BMI2) ? low_bit_count(selector, b) : NO_VALUE;
    if (count)
        x86_emit_bmi(selector, X86_BZHI, size, result, count, a);
    else if (op == IR_OR || !x86_may_use(selector, X86_HAS_BMI))
        return false;
    else if (is_one_less(selector, b, a))
        x86_emit_bmi(selector, op == IR_AND ? X86_BLSR : X86_BLSMSK, size, result, NO_VALUE, a);
    else if (op == IR_AND && covers(selector, b, IR_NEG) && instr_of(selector, b)->arg[0] == a)
        x86_emit_bmi(selector, X86_BLSI, size, result, NO_VALUE, a);
    else if (op == IR_AND && covers(selector, b, IR_NOT) && op_of(selector, a) != IR_CONST)
        x86_emit_bmi(selector, X86_ANDN, size, result, instr_of(selector, b)->arg[0], a);
    else
        return false;
    return true;
}

bool x86_select_bmi_logic(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    return selector->function->options.features & (X86_HAS_BMI | X86_HAS_BMI2) &&
           (select_in_order(selector, instr->op, instr->arg[0], instr->arg[1], result, size) ||
            select_in_order(selector, instr->op, instr->arg[1], instr->arg[0], result, size));
}

bool x86_select_bmi_shift(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    int64_t count;
    bool rotates = instr->op == IR_ROTL || instr->op == IR_ROTR;
    if (!x86_may_use(selector, X86_HAS_BMI2) || ir_type_size(instr->type) != size ||
        rotates != get_immediate(selector, instr->arg[1], &count))
        return false;
    if (rotates) {
        x86_emit_bmi(selector, X86_RORX, size, result, NO_VALUE, instr->arg[0]);
        VEC_LAST(selector->pending).immediate = (instr->op == IR_ROTR ? count : -count) & (8 * size - 1);
        return true;
    }
    X86Opcode op = instr->op == IR_SHL ? X86_SHLX : instr->op == IR_LSHR ? X86_SHRX : X86_SARX;
    x86_emit_bmi(selector, op, size, result, unmasked_count(selector, instr->arg[1], size), instr->arg[0]);
    return true;
}

void x86_emit_mulx(Selector *selector, Reg high, Reg low, Value in_rdx, Value other) {
    MirInstr multiply = make_def(X86_MULX, word_size(selector), high);
    multiply.flags = X86_VEX;
    multiply.operands[1] = mir_def(low);
    multiply.effects = mir_effects(selector->mir, reg_bit(X86_RDX), 0);
    x86_set_source(selector, &multiply, 2, other, ALLOW_MEMORY);
    emit_copy(selector, X86_RDX, reg_of(selector, in_rdx));
    emit(selector, multiply);
}
