// Selection of floating-point arithmetic, comparisons and conversions.
#include "target/aarch64/select_neon.h"

// Unordered operands set C and V, which none of these conditions accepts.
A64Condition a64_emit_float_comparison(Selector *selector, const IrInstr *instr) {
    static const uint8_t ordered[] = {[IR_LT] = A64_MI, [IR_EQ] = A64_EQ, [IR_LE] = A64_LS,
                                      [IR_GT] = A64_GT, [IR_GE] = A64_GE, [IR_ORDERED] = A64_VC};
    bool is_inverted = instr->aux & IR_UNORDERED;
    IrCondition condition = is_inverted ? ir_invert_condition(IR_FCMP, instr->aux) : instr->aux;
    MirOperand a = use_of(selector, instr->arg[0]);
    MirOperand b = is_positive_zero(selector, instr->arg[1]) ? ZERO_REGISTER : use_of(selector, instr->arg[1]);
    emit_binary(selector, instr->flags & IR_SIGNALS ? A64_FCMPE : A64_FCMP, size_of(selector, instr->arg[0]),
                ZERO_REGISTER, a, b);
    if (condition && condition != IR_NE)
        return ordered[condition] ^ is_inverted;
    // No one condition says "less or greater", or "never".
    Reg is_less = new_integer(selector, 4);
    Reg holds = new_integer(selector, 4);
    emit_set(selector, is_less, A64_MI);
    emit_binary(selector, A64_CSINC, 4, mir_def(holds), mir_use(is_less), ZERO_REGISTER)->condition = A64_LE;
    emit_binary(selector, A64_ANDS, 4, ZERO_REGISTER, mir_use(holds), ZERO_REGISTER)->immediate = condition ? 1 : 2;
    return A64_NE ^ is_inverted;
}

// Also counts the negations.
static Value without_negation(const Selector *selector, Value value, unsigned *count) {
    bool is_negation = op_of(selector, value) == IR_FNEG && can_take_in(selector, value);
    *count += is_negation;
    return is_negation ? instr_of(selector, value)->arg[0] : value;
}

static void select_fused(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    static const uint16_t opcodes[2][2] = {{A64_FMADD, A64_FMSUB}, {A64_FNMSUB, A64_FNMADD}};
    unsigned of_addend = 0;
    unsigned of_product = 0;
    MirOperand addend = use_of(selector, without_negation(selector, instr->third, &of_addend));
    Value a = without_negation(selector, instr->arg[0], &of_product);
    Value b = without_negation(selector, instr->arg[1], &of_product);
    emit_on_two(selector, opcodes[of_addend][of_product % 2], size, result, a, b)->operands[3] = addend;
}

static void select_unary(Selector *selector, A64Opcode op, const IrInstr *instr, Reg result) {
    Value source = instr->arg[0];
    if (instr->op == IR_FROUND) {
        op += instr->aux;
    } else if ((instr->op == IR_FTOSI || instr->op == IR_FTOUI) && covers(selector, source, IR_FROUND)) {
        op = A64_FCVTNS + 2 * instr_of(selector, source)->aux + (instr->op == IR_FTOUI);
        source = instr_of(selector, source)->arg[0];
    }
    MirInstr unary = make_unary(op, ir_type_size(instr->type), result, reg_of(selector, source));
    unary.scale = (uint8_t)size_of(selector, source);
    emit(selector, unary);
}

static void select_arithmetic(Selector *selector, A64Opcode op, const IrInstr *instr, Reg result) {
    emit_on_two(selector, op, ir_type_size(instr->type), result, instr->arg[0], instr->arg[1]);
}

// The instructions change the sign of a float or a double, and look at no other bit.
static void select_sign_change(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    bool negates = instr->op == IR_FNEG;
    if (negates && covers(selector, instr->arg[0], IR_FMUL)) {
        select_arithmetic(selector, A64_FNMUL, instr_of(selector, instr->arg[0]), result);
        return;
    }
    Reg source = reg_of(selector, instr->arg[0]);
    if (size == 16) {
        const Lanes doubles = {16, 8};
        Reg both = emit_neon(selector, negates ? NEON_FNEG : NEON_FABS, doubles, source, 0, 0);
        deliver(selector, result, emit_neon(selector, NEON_INS, doubles, both, source, 0), instr->type);
    } else if (size == 2) {
        Reg bits = new_integer(selector, 4);
        emit(selector, make_unary(A64_FMOV, 4, bits, source));
        bits = emit_immediate(selector, negates ? A64_EOR : A64_AND, 4, new_integer(selector, 4), bits,
                              negates ? 0x8000 : 0x7fff);
        emit(selector, make_unary(A64_FMOV, 4, result, bits));
    } else {
        emit(selector, make_unary(negates ? A64_FNEG : A64_FABS, size, result, source));
    }
}

static void select_bitcast(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    const IrInstr *source = instr_of(selector, instr->arg[0]);
    if (!ir_is_word(instr->type)) {
        deliver(selector, result, vector_reg(selector, instr->arg[0]), instr->type);
    } else if (covers_load(selector, instr->arg[0])) {
        MirInstr load = make_def(A64_LDR, size, result);
        a64_set_address(selector, &load, source->arg[0], source->offset);
        emit(selector, load);
    } else {
        emit(selector, make_unary(A64_FMOV, MAX(size, 4), result, reg_of(selector, instr->arg[0])));
    }
}

void a64_select_float(Selector *selector, const IrInstr *instr, Reg result) {
    static const uint16_t opcodes[IR_OP_COUNT] = {
        [IR_FADD] = A64_FADD,    [IR_FSUB] = A64_FSUB,     [IR_FMUL] = A64_FMUL,     [IR_FDIV] = A64_FDIV,
        [IR_FSQRT] = A64_FSQRT,  [IR_SITOF] = A64_SCVTF,   [IR_UITOF] = A64_UCVTF,   [IR_FTOSI] = A64_FCVTZS,
        [IR_FTOUI] = A64_FCVTZU, [IR_FCONVERT] = A64_FCVT, [IR_FROUND] = A64_FRINTN,
    };
    unsigned size = ir_type_size(instr->type);
    if (instr->op == IR_BITCAST) {
        select_bitcast(selector, instr, result, size);
    } else if (ir_is_vector(instr->type) || ir_is_vector(type_of(selector, instr->arg[0]))) {
        a64_select_vector(selector, instr, result);
    } else if (instr->op == IR_FNEG || instr->op == IR_FABS) {
        select_sign_change(selector, instr, result, size);
    } else if (instr->op == IR_FMA) {
        select_fused(selector, instr, result, size);
    } else if (!opcodes[instr->op]) {
        internal_error(selector->mir->context, "cannot select %s for a float", ir_ops[instr->op].name);
    } else if (ir_operand_count(instr) == 1) {
        select_unary(selector, opcodes[instr->op], instr, result);
    } else {
        select_arithmetic(selector, opcodes[instr->op], instr, result);
    }
}
