// Selection of integer arithmetic. Each 32-bit result comes from an instruction that clears the rest of its register.
#include "target/aarch64/select_neon.h"

enum { LARGEST_EXTENDED_SHIFT = 4 };

Shifted a64_match_shifted(const Selector *selector, Value value) {
    static const uint8_t shifts[] = {A64_LSL, A64_LSR, A64_ASR, A64_ROR, A64_ROR};
    const IrInstr *instr = instr_of(selector, value);
    unsigned bits = ir_type_bits(instr->type);
    unsigned count;
    if (!get_shift_count(selector, instr, &count) || !count || (bits < 32 && instr->op != IR_SHL) ||
        !can_take_in(selector, value))
        return (Shifted){value, A64_LSL, 0};
    return (Shifted){instr->arg[0], shifts[instr->op - IR_SHL], instr->op == IR_ROTL ? bits - count : count};
}

Shifted a64_match_extended(const Selector *selector, Value value) {
    const Shifted plain = {value, A64_LSL, 0};
    Shifted scaled = a64_match_shifted(selector, value);
    if (scaled.shift != A64_LSL || scaled.amount > LARGEST_EXTENDED_SHIFT || !can_take_in(selector, scaled.value))
        return plain;
    const IrInstr *instr = instr_of(selector, scaled.value);
    int64_t mask;
    if (instr->op == IR_AND && ir_get_int(selector->function, instr->arg[1], &mask) &&
        (mask == UINT8_MAX || mask == UINT16_MAX || mask == UINT32_MAX))
        return (Shifted){instr->arg[0], A64_UXTB + floor_log2(floor_log2((uint64_t)mask + 1) / 8), scaled.amount};
    bool is_free = instr->op == IR_ZEXT && is_zero_extended(selector, instr->arg[0]);
    if ((instr->op != IR_ZEXT && instr->op != IR_SEXT) || is_free)
        return plain;
    A64Shift first = instr->op == IR_SEXT ? A64_SXTB : A64_UXTB;
    return (Shifted){instr->arg[0], first + floor_log2(size_of(selector, instr->arg[0])), scaled.amount};
}

static void emit_shifted(Selector *selector, A64Opcode op, unsigned size, MirOperand result, MirOperand n, Shifted m) {
    MirInstr *instr = emit_binary(selector, op, size, result, n, use_of(selector, m.value));
    instr->condition = m.shift;
    instr->scale = (uint8_t)m.amount;
}

static Shifted arithmetic_operand(const Selector *selector, Value value, bool may_extend) {
    const Shifted plain = {value, A64_LSL, 0};
    Shifted operand = may_extend ? a64_match_extended(selector, value) : plain;
    if (operand.value == value)
        operand = a64_match_shifted(selector, value);
    return operand.shift == A64_ROR ? plain : operand;
}

// Adding a number and subtracting its opposite set the flags alike, but for zero.
void a64_emit_arithmetic(Selector *selector, A64Opcode op, unsigned size, MirOperand result, Value a, Value b) {
    bool adds = op == A64_ADD || op == A64_ADDS;
    int64_t number;
    if (get_immediate(selector, b, &number) && a64_is_arithmetic_immediate((uint64_t)(number < 0 ? -number : number))) {
        if (number < 0)
            op += adds ? A64_SUB - A64_ADD : A64_ADD - A64_SUB;
        emit_binary(selector, op, size, result, use_of(selector, a), ZERO_REGISTER)->immediate =
            number < 0 ? -number : number;
        return;
    }
    if (adds && arithmetic_operand(selector, b, true).value == b && arithmetic_operand(selector, a, true).value != a)
        SWAP(Value, a, b);
    emit_shifted(selector, op, size, result, use_of(selector, a), arithmetic_operand(selector, b, true));
}

// The bits above a narrow type do not matter, and are chosen so that the mask can be encoded.
static bool find_logical_immediate(const Selector *selector, Value value, unsigned size, int64_t *mask) {
    unsigned bits = ir_type_bits(type_of(selector, value));
    if (!ir_get_int(selector->function, value, mask))
        return false;
    if (a64_is_logical_immediate((uint64_t)*mask & low_mask(bits), size))
        *mask &= (int64_t)low_mask(bits);
    return a64_is_logical_immediate((uint64_t)*mask, size);
}

static unsigned logic_gain(const Selector *selector, Value value) {
    return covers(selector, value, IR_NOT) ? 2 : a64_match_shifted(selector, value).value != value;
}

void a64_emit_logic(Selector *selector, A64Opcode op, unsigned size, MirOperand result, Value a, Value b) {
    int64_t mask;
    if (find_logical_immediate(selector, b, size, &mask)) {
        emit_binary(selector, op, size, result, use_of(selector, a), ZERO_REGISTER)->immediate = mask;
        return;
    }
    if (logic_gain(selector, a) > logic_gain(selector, b))
        SWAP(Value, a, b);
    if (covers(selector, b, IR_NOT)) {
        op += A64_BIC - A64_AND;
        b = instr_of(selector, b)->arg[0];
    }
    emit_shifted(selector, op, size, result, use_of(selector, a), a64_match_shifted(selector, b));
}

// The 32-bit value of which a factor is the extension; or NO_VALUE. A constant stands for itself.
static Value narrow_factor(const Selector *selector, Value value, IrOp extension) {
    const IrInstr *instr = instr_of(selector, value);
    int64_t number;
    if (get_immediate(selector, value, &number))
        return number >= 0 || extension == IR_SEXT ? value : NO_VALUE;
    bool is_extension = instr->op == extension && type_of(selector, instr->arg[0]) == IR_I32;
    return is_extension && can_take_in(selector, value) ? instr->arg[0] : NO_VALUE;
}

// result = addend + product, or addend - product
static void emit_multiply(Selector *selector, Reg result, const IrInstr *product, MirOperand addend, bool subtracts) {
    MirInstr instr = make_def(A64_MADD, register_size(product->type), result);
    Value a = product->arg[0];
    Value b = product->arg[1];
    for (IrOp extension = IR_ZEXT; extension <= IR_SEXT && instr.size == 8 && instr.op == A64_MADD; extension++) {
        if (!narrow_factor(selector, a, extension) || !narrow_factor(selector, b, extension))
            continue;
        instr.op = extension == IR_SEXT ? A64_SMADDL : A64_UMADDL;
        a = narrow_factor(selector, a, extension);
        b = narrow_factor(selector, b, extension);
    }
    instr.op += subtracts; // In the table, each is followed by the one that subtracts.
    instr.operands[1] = use_of(selector, a);
    instr.operands[2] = use_of(selector, b);
    instr.operands[3] = addend;
    emit(selector, instr);
}

// n if the product is x + (x << n), -n if it is x - (x << n), or else 0.
static int single_step_product(const Selector *selector, const IrInstr *product) {
    int64_t factor;
    if (!get_immediate(selector, product->arg[1], &factor))
        return 0;
    if (factor > 2 && is_power_of_two((uint64_t)(factor - 1)))
        return (int)floor_log2((uint64_t)(factor - 1));
    return factor < 0 && is_power_of_two((uint64_t)(1 - factor)) ? -(int)floor_log2((uint64_t)(1 - factor)) : 0;
}

static bool covers_product(const Selector *selector, Value value) {
    return covers(selector, value, IR_MUL) && !single_step_product(selector, instr_of(selector, value));
}

static void select_product(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    int step = single_step_product(selector, instr);
    if (!step) {
        emit_multiply(selector, result, instr, ZERO_REGISTER, false);
        return;
    }
    Shifted shifted = {instr->arg[0], A64_LSL, (unsigned)(step < 0 ? -step : step)};
    emit_shifted(selector, step < 0 ? A64_SUB : A64_ADD, size, mir_def(result), use_of(selector, instr->arg[0]),
                 shifted);
}

// The truth value that `value` is, or is an extension of, if the flags can stand for it; or NO_VALUE.
static Value truth_in(const Selector *selector, Value value) {
    if (covers(selector, value, IR_ZEXT))
        value = instr_of(selector, value)->arg[0];
    return selector->optimizes && covers_condition(selector, value) ? value : NO_VALUE;
}

static void emit_conditional(Selector *selector, A64Opcode op, unsigned size, Reg result, MirOperand source,
                             A64Condition condition) {
    emit_binary(selector, op, size, mir_def(result), source, source)->condition = condition ^ 1;
}

// a + b + carry is `adc`, a - b - borrow is `sbc`, and any other a + truth is `cinc`.
static bool select_with_truth(Selector *selector, bool adds, Value other, Value addend, Reg result) {
    Value truth = truth_in(selector, addend);
    if (!truth || (!adds && op_of(selector, truth) != IR_USUB_OVERFLOWS))
        return false;
    unsigned size = register_size(type_of(selector, selector->root));
    const IrInstr *inner = instr_of(selector, other);
    A64Condition condition = emit_condition(selector, truth);
    if (condition == (adds ? A64_HS : A64_LO) && covers(selector, other, adds ? IR_ADD : IR_SUB))
        emit_on_two(selector, adds ? A64_ADC : A64_SBC, size, result, inner->arg[0], inner->arg[1]);
    else if (adds)
        emit_conditional(selector, A64_CSINC, size, result, use_of(selector, other), condition);
    else
        emit_binary(selector, A64_SBC, size, mir_def(result), use_or_zero(selector, other), ZERO_REGISTER);
    return true;
}

static void select_sum(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    bool adds = instr->op != IR_SUB;
    Value a = instr->arg[0];
    Value b = instr->arg[1];
    if (select_with_truth(selector, adds, a, b, result) || (adds && select_with_truth(selector, adds, b, a, result)))
        return;
    if (adds && covers(selector, b, IR_NEG)) {
        adds = false;
        b = instr_of(selector, b)->arg[0];
    }
    if (adds && covers_product(selector, a) && op_of(selector, b) != IR_CONST)
        SWAP(Value, a, b);
    if (covers_product(selector, b))
        emit_multiply(selector, result, instr_of(selector, b), use_of(selector, a), !adds);
    else
        a64_emit_arithmetic(selector, adds ? A64_ADD : A64_SUB, size, mir_def(result), a, b);
}

static void select_negation(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    Value operand = instr->arg[0];
    Value truth = truth_in(selector, operand);
    if (instr->op == IR_NOT)
        emit_shifted(selector, A64_ORN, size, mir_def(result), ZERO_REGISTER, a64_match_shifted(selector, operand));
    else if (truth)
        emit_conditional(selector, A64_CSINV, size, result, ZERO_REGISTER, emit_condition(selector, truth));
    else if (covers_product(selector, operand))
        emit_multiply(selector, result, instr_of(selector, operand), ZERO_REGISTER, true);
    else
        emit_shifted(selector, A64_SUB, size, mir_def(result), ZERO_REGISTER,
                     arithmetic_operand(selector, operand, false));
}

// high << n | low >> (width - n)
static bool select_extraction(Selector *selector, Value high, Value low, Reg result, unsigned size) {
    Shifted left = a64_match_shifted(selector, high);
    Shifted right = a64_match_shifted(selector, low);
    if (left.shift != A64_LSL || right.shift != A64_LSR || left.amount + right.amount != 8 * size)
        return false;
    emit_on_two(selector, A64_EXTR, size, result, left.value, right.value)->immediate = right.amount;
    return true;
}

static void select_logic(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    Value a = instr->arg[0];
    Value b = instr->arg[1];
    if (a64_is_chain(selector, selector->root)) {
        a64_select_truth(selector, result);
        return;
    }
    if (instr->op == IR_AND && a64_select_field(selector, result))
        return;
    if (instr->op == IR_OR &&
        (a64_select_insertion(selector, instr, result) || select_extraction(selector, a, b, result, size) ||
         select_extraction(selector, b, a, result, size)))
        return;
    a64_emit_logic(selector,
                   instr->op == IR_AND  ? A64_AND
                   : instr->op == IR_OR ? A64_ORR
                                        : A64_EOR,
                   size, mir_def(result), a, b);
}

// A narrow value is repeated to fill the register, whose rotation then is its own.
static Reg rotated_register(Selector *selector, Value value) {
    Reg reg = extended_reg(selector, value, false, 4);
    for (unsigned bits = ir_type_bits(type_of(selector, value)); bits < 32; bits *= 2) {
        Reg doubled = new_integer(selector, 4);
        emit_binary(selector, A64_ORR, 4, mir_def(doubled), mir_use(reg), mir_use(reg))->scale = (uint8_t)bits;
        reg = doubled;
    }
    return reg;
}

static void select_rotation(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    MirOperand source = mir_use(rotated_register(selector, instr->arg[0]));
    int64_t number;
    if (get_immediate(selector, instr->arg[1], &number)) {
        emit_binary(selector, A64_EXTR, size, mir_def(result), source, source)->immediate =
            (instr->op == IR_ROTL ? -number : number) & (8 * size - 1);
        return;
    }
    Reg count = reg_of(selector, unmasked_count(selector, instr->arg[1], size));
    if (instr->op == IR_ROTL) {
        Reg negated = new_integer(selector, 4);
        emit_binary(selector, A64_SUB, 4, mir_def(negated), ZERO_REGISTER, mir_use(count));
        count = negated;
    }
    emit_binary(selector, A64_RORV, size, mir_def(result), source, mir_use(count));
}

static void select_shift(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    if (a64_select_field(selector, result))
        return;
    Reg source = instr->op == IR_SHL ? reg_of(selector, instr->arg[0])
                                     : extended_reg(selector, instr->arg[0], instr->op == IR_ASHR, size);
    MirOperand count = use_of(selector, unmasked_count(selector, instr->arg[1], size));
    emit_binary(selector, A64_LSLV + (instr->op - IR_SHL), size, mir_def(result), mir_use(source), count);
}

static void select_high_product(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    bool is_signed = instr->op == IR_SMULH;
    MirOperand a = mir_use(extended_reg(selector, instr->arg[0], is_signed, size));
    MirOperand b = mir_use(extended_reg(selector, instr->arg[1], is_signed, size));
    if (size == 8) {
        emit_binary(selector, is_signed ? A64_SMULH : A64_UMULH, 8, mir_def(result), a, b);
        return;
    }
    Reg product = new_integer(selector, 8);
    emit_binary(selector, is_signed ? A64_SMADDL : A64_UMADDL, 8, mir_def(product), a, b);
    emit_immediate(selector, A64_UBFM, 8, result, product, 63);
    VEC_LAST(selector->pending).scale = (uint8_t)ir_type_bits(instr->type);
}

// Whichever of a quotient and its remainder comes first does the division.
static void select_division(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    bool is_signed = instr->op == IR_SDIV || instr->op == IR_SREM;
    bool is_remainder = instr->op == IR_SREM || instr->op == IR_UREM;
    IrOp twin_op = is_remainder ? instr->op - IR_SREM + IR_SDIV : instr->op - IR_SDIV + IR_SREM;
    Value later = selector->values[selector->root].twin;
    Value earlier = later ? NO_VALUE : find_earlier(selector, twin_op, instr->arg[0], instr->arg[1]);
    Reg quotient = is_remainder ? 0 : result;
    if (earlier) {
        quotient = reg_of(selector, earlier);
        selector->values[earlier].twin = selector->root;
        if (!is_remainder)
            return;
    }
    MirOperand a = mir_use(extended_reg(selector, instr->arg[0], is_signed, size));
    MirOperand b = mir_use(extended_reg(selector, instr->arg[1], is_signed, size));
    if (!quotient)
        quotient = later ? reg_of(selector, later) : new_integer(selector, size);
    if (!earlier)
        emit_binary(selector, is_signed ? A64_SDIV : A64_UDIV, size, mir_def(quotient), a, b);
    if (is_remainder)
        emit_binary(selector, A64_MSUB, size, mir_def(result), mir_use(quotient), b)->operands[3] = a;
}

static void select_bit_count(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    const Lanes bytes = {8, 1};
    Reg source = extended_reg(selector, instr->arg[0], false, size);
    if (instr->op != IR_CLZ) {
        Reg moved = new_reg(selector, instr->op == IR_CTZ ? integer_class(size) : CLASS_FLOAT64);
        emit(selector, make_unary(instr->op == IR_CTZ ? A64_RBIT : A64_FMOV, size, moved, source));
        source = moved;
    }
    if (instr->op == IR_POPCOUNT) {
        Reg counts = emit_neon(selector, NEON_CNT, bytes, source, 0, 0);
        emit(selector, make_unary(A64_FMOV, 4, result, emit_across(selector, NEON_ADDV, bytes, counts)));
    } else {
        emit(selector, make_unary(A64_CLZ, size, result, source));
    }
}

static void select_byte_swap(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    Reg source = reg_of(selector, instr->arg[0]);
    emit(selector, make_unary(instr->type == IR_I16 ? A64_REV16 : A64_REV, size, result, source));
}

const IntegerPatterns a64_integer_patterns = {
    .sum = select_sum,
    .logic = select_logic,
    .shift = select_shift,
    .rotation = select_rotation,
    .product = select_product,
    .high_product = select_high_product,
    .division = select_division,
    .negation = select_negation,
    .bit_count = select_bit_count,
    .byte_swap = select_byte_swap,
};
