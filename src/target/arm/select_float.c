// Selection of floating-point arithmetic, comparisons and conversions.
#include "target/arm/select.h"

// Unordered operands set C and V, which none of these conditions accepts.
ArmCondition arm_emit_float_comparison(Selector *selector, const IrInstr *instr) {
    static const uint8_t ordered[] = {[IR_LT] = ARM_MI, [IR_EQ] = ARM_EQ, [IR_LE] = ARM_LS,
                                      [IR_GT] = ARM_GT, [IR_GE] = ARM_GE, [IR_ORDERED] = ARM_VC};
    bool is_inverted = instr->aux & IR_UNORDERED;
    IrCondition condition = is_inverted ? ir_invert_condition(IR_FCMP, instr->aux) : instr->aux;
    MirInstr compare = make(instr->flags & IR_SIGNALS ? ARM_VCMPE : ARM_VCMP, size_of(selector, instr->arg[0]));
    compare.operands[0] = use_of(selector, instr->arg[0]);
    if (!is_positive_zero(selector, instr->arg[1]))
        compare.operands[2] = use_of(selector, instr->arg[1]);
    emit(selector, compare);
    emit(selector, make(ARM_VMRS, 4));
    if (condition && condition != IR_NE)
        return ordered[condition] ^ is_inverted;
    // No one condition says "less or greater", or "never". Comparing zero with itself makes the rest look equal.
    MirInstr equalize = make(ARM_CMP, 4);
    equalize.operands[1] = mir_use(arm_integer_constant(selector, 0, 4));
    emit(selector, equalize)->condition = condition ? ARM_VS : ARM_ALWAYS;
    return ARM_NE ^ is_inverted;
}

void arm_join_float(Selector *selector, Reg result, const Reg *words, unsigned size) {
    if (size == 8)
        emit_binary(selector, ARM_VMOV_PAIR_IN, size, result, words[0], words[1]);
    else
        emit_unary(selector, ARM_VMOV_IN, size, result, words[0]);
}

static void emit_words(Selector *selector, Value value, const Reg *words) {
    unsigned size = size_of(selector, value);
    MirInstr *move =
        emit_unary(selector, size == 8 ? ARM_VMOV_PAIR_OUT : ARM_VMOV_OUT, size, words[0], reg_of(selector, value));
    if (size == 8)
        move->operands[1] = mir_def(words[1]);
}

void arm_split_float(Selector *selector, Value value, Reg *words) {
    const IrInstr *instr = instr_of(selector, value);
    bool is_whole = instr->op != IR_CONST && instr->op != IR_JOIN;
    for (unsigned i = 0; i < size_of(selector, value) / 4; i++) {
        if (instr->op == IR_CONST)
            words[i] = arm_integer_constant(selector, (int64_t)(instr->bits.low >> 32 * i), 4);
        else
            words[i] = is_whole ? new_word(selector) : reg_of(selector, instr->arg[i]);
    }
    if (is_whole)
        emit_words(selector, value, words);
}

// The earlier half of a double takes both out.
static void select_half(Selector *selector, const IrInstr *instr, Reg result) {
    Value later = selector->values[selector->root].twin;
    const IrInstr *previous = instr_of(selector, instr->previous);
    if (!later && previous->op == IR_HALF && previous->arg[0] == instr->arg[0] && previous->aux != instr->aux) {
        reg_of(selector, instr->previous);
        selector->values[instr->previous].twin = selector->root;
        return;
    }
    Reg words[2] = {result, result};
    words[!instr->aux] = later ? reg_of(selector, later) : new_word(selector);
    emit_words(selector, instr->arg[0], words);
}

static void select_bitcast(Selector *selector, const IrInstr *instr, Reg result) {
    const IrInstr *source = instr_of(selector, instr->arg[0]);
    bool gives_word = ir_is_word(instr->type);
    if (!covers_load(selector, instr->arg[0]) || !(gives_word || arm_is_aligned(selector, source))) {
        emit_unary(selector, gives_word ? ARM_VMOV_OUT : ARM_VMOV_IN, 4, result, reg_of(selector, instr->arg[0]));
        return;
    }
    MirInstr load = make_def(gives_word ? ARM_LDR : ARM_VLDR, 4, result);
    arm_set_address(selector, &load, source->arg[0], source->offset);
    arm_emit_access(selector, load);
}

// The integer is in a float register as well.
static void select_conversion(Selector *selector, const IrInstr *instr, Reg result) {
    bool takes_word = instr->op == IR_SITOF || instr->op == IR_UITOF;
    bool gives_word = ir_is_word(instr->type);
    unsigned from = size_of(selector, instr->arg[0]);
    unsigned to = ir_type_size(instr->type);
    ArmOpcode op = instr->op == IR_FCONVERT ? ARM_VCVT_WIDEN + (from == 8)
                                            : ARM_VCVT_F32_S32 + 2 * (instr->op - IR_SITOF) + (from + to == 12);
    Reg source = reg_of(selector, instr->arg[0]);
    Reg between = takes_word || gives_word ? new_reg(selector, CLASS_FLOAT32) : 0;
    if (takes_word)
        emit_unary(selector, ARM_VMOV_IN, 4, between, source);
    emit_unary(selector, op, to, gives_word ? between : result, takes_word ? between : source)->scale = (uint8_t)from;
    if (gives_word)
        emit_unary(selector, ARM_VMOV_OUT, 4, result, between);
}

static void emit_accumulation(Selector *selector, ArmOpcode op, Reg result, Value sum, const IrInstr *product) {
    MirInstr instr = make_tied(op, ir_type_size(product->type), result, reg_of(selector, sum));
    instr.operands[2] = use_of(selector, product->arg[0]);
    instr.operands[3] = use_of(selector, product->arg[1]);
    emit(selector, instr);
}

// These round the product, and so give just what two instructions would.
static bool select_accumulation(Selector *selector, const IrInstr *instr, Reg result) {
    unsigned side = covers(selector, instr->arg[1], IR_FMUL);
    if (!selector->optimizes || !covers(selector, instr->arg[side], IR_FMUL))
        return false;
    ArmOpcode op = instr->op == IR_FADD ? ARM_VMLA : side ? ARM_VMLS : ARM_VNMLS;
    emit_accumulation(selector, op, result, instr->arg[!side], instr_of(selector, instr->arg[side]));
    return true;
}

static void select_fused(Selector *selector, const IrInstr *instr, Reg result) {
    IrInstr product = *instr;
    Value sum = instr->third;
    ArmOpcode op = ARM_VFMA;
    if (covers(selector, sum, IR_FNEG)) {
        op = ARM_VFNMS;
        sum = instr_of(selector, sum)->arg[0];
    } else if (covers(selector, instr->arg[0], IR_FNEG)) {
        op = ARM_VFMS;
        product.arg[0] = instr_of(selector, instr->arg[0])->arg[0];
    }
    emit_accumulation(selector, op, result, sum, &product);
}

static void select_arithmetic(Selector *selector, const IrInstr *instr, Reg result) {
    static const uint16_t opcodes[IR_OP_COUNT] = {
        [IR_FADD] = ARM_VADD, [IR_FSUB] = ARM_VSUB, [IR_FMUL] = ARM_VMUL,   [IR_FDIV] = ARM_VDIV,
        [IR_FNEG] = ARM_VNEG, [IR_FABS] = ARM_VABS, [IR_FSQRT] = ARM_VSQRT, [IR_JOIN] = ARM_VMOV_PAIR_IN};
    ArmOpcode op = opcodes[instr->op];
    unsigned size = ir_type_size(instr->type);
    if (!op)
        internal_error(selector->mir->context, "cannot select %s for a float", ir_ops[instr->op].name);
    if (op == ARM_VNEG && covers(selector, instr->arg[0], IR_FMUL)) {
        op = ARM_VNMUL;
        instr = instr_of(selector, instr->arg[0]);
    }
    Reg first = reg_of(selector, instr->arg[0]);
    if (ir_operand_count(instr) == 1)
        emit_unary(selector, op, size, result, first);
    else
        emit_binary(selector, op, size, result, first, reg_of(selector, instr->arg[1]));
}

void arm_select_float(Selector *selector, const IrInstr *instr, Reg result) {
    if (instr->op == IR_BITCAST)
        select_bitcast(selector, instr, result);
    else if (instr->op == IR_HALF)
        select_half(selector, instr, result);
    else if (instr->op == IR_FMA)
        select_fused(selector, instr, result);
    else if (ir_is_conversion(instr->op))
        select_conversion(selector, instr, result);
    else if ((instr->op != IR_FADD && instr->op != IR_FSUB) || !select_accumulation(selector, instr, result))
        select_arithmetic(selector, instr, result);
}
