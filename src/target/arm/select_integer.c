// Selection of integer arithmetic.
#include "ir/known_bits.h"
#include "target/arm/select.h"

// x * factor as `op x, x << count`, if one instruction does that.
static ArmOpcode single_step_product(const Selector *selector, const IrInstr *product, unsigned *count) {
    static const uint16_t steps[] = {ARM_ADD, ARM_RSB, ARM_SUB};
    int64_t factor;
    if (!get_immediate(selector, product->arg[1], &factor))
        return 0;
    const uint32_t powers[] = {(uint32_t)factor - 1, (uint32_t)factor + 1, 1 - (uint32_t)factor};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        if (is_power_of_two(powers[i])) {
            *count = floor_log2(powers[i]);
            return steps[i];
        }
    }
    return 0;
}

static bool covers_product(const Selector *selector, Value value) {
    unsigned count;
    return covers(selector, value, IR_MUL) && !single_step_product(selector, instr_of(selector, value), &count);
}

static MirInstr *emit_on_operands(Selector *selector, ArmOpcode op, Reg result, const IrInstr *instr) {
    Reg a = reg_of(selector, instr->arg[0]);
    return emit_binary(selector, op, 4, result, a, reg_of(selector, instr->arg[1]));
}

static void emit_long_product(Selector *selector, Reg low, Reg high, const IrInstr *instr) {
    bool is_signed = instr->op == IR_SMULH;
    MirInstr product = make_def(is_signed ? ARM_SMULL : ARM_UMULL, 4, low);
    product.operands[1] = mir_def(high);
    product.operands[2] = mir_use(extended_reg(selector, instr->arg[0], is_signed, 4));
    product.operands[3] = mir_use(extended_reg(selector, instr->arg[1], is_signed, 4));
    emit(selector, product);
}

// Whichever half of a long product comes first makes both.
static void select_product(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    Value later = selector->values[selector->root].twin;
    unsigned count;
    ArmOpcode step = single_step_product(selector, instr, &count);
    if (later) {
        emit_long_product(selector, result, reg_of(selector, later), instr_of(selector, later));
    } else if (instr->type == IR_I32 &&
               (leave_to_twin(selector, instr, IR_UMULH) || leave_to_twin(selector, instr, IR_SMULH))) {
        return;
    } else if (step) {
        Reg source = reg_of(selector, instr->arg[0]);
        emit_binary(selector, step, size, result, source, source)->scale = (uint8_t)count;
    } else {
        emit_on_operands(selector, ARM_MUL, result, instr);
    }
}

static void select_high_product(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    Value later = selector->values[selector->root].twin;
    if (instr->type != IR_I32) {
        Reg low = new_word(selector);
        emit_long_product(selector, low, new_word(selector), instr);
        emit_unary(selector, ARM_MOV, size, result, low)->scale = (uint8_t)(ARM_BY_LSR + ir_type_bits(instr->type));
    } else if (!leave_to_twin(selector, instr, IR_MUL)) {
        emit_long_product(selector, later ? reg_of(selector, later) : new_word(selector), result, instr);
    }
}

static bool is_low_half_of(const Selector *selector, Value value, const IrInstr *high) {
    const IrInstr *low = instr_of(selector, value);
    return low->op == IR_MUL && low->arg[0] == high->arg[0] && low->arg[1] == high->arg[1] &&
           selector->values[value].uses == 2 && !selector->values[value].reg;
}

// The high half of a sum with a long product: `highs` adds the high halves, and `carry` tests the low ones.
static bool select_long_accumulation(Selector *selector, const IrInstr *highs, const IrInstr *carry, Reg result) {
    for (unsigned i = 0; i < 4; i++) {
        Value high = highs->arg[i % 2];
        const IrInstr *product = instr_of(selector, high);
        if (!(covers(selector, high, IR_UMULH) || covers(selector, high, IR_SMULH)) ||
            !is_low_half_of(selector, carry->arg[i / 2], product))
            continue;
        MirOperand operands[6] = {mir_tied_def(result_for_flags(selector, IR_ADD, carry)), [2] = mir_tied_def(result)};
        operands[1] = use_of(selector, carry->arg[!(i / 2)]);
        operands[3] = use_of(selector, highs->arg[!(i % 2)]);
        operands[4] = use_of(selector, product->arg[0]);
        operands[5] = use_of(selector, product->arg[1]);
        MirInstr instr = make(product->op == IR_SMULH ? ARM_SMLAL : ARM_UMLAL, 4);
        mir_set_operand_list(selector->mir, &instr, operands, COUNT_OF(operands));
        emit(selector, instr);
        return true;
    }
    return false;
}

// result = the condition holds ? value op number : value
static void emit_conditional(Selector *selector, ArmOpcode op, Reg result, Value value, Value truth, uint32_t number) {
    MirInstr instr = make_tied(op, 4, result, reg_of(selector, value));
    instr.immediate = number;
    instr.condition = (uint8_t)(emit_condition(selector, truth) ^ (op == ARM_MOV));
    emit(selector, instr);
}

// a + b + carry is `adc`, a - b - borrow is `sbc`, and any other truth value is a conditional step.
static bool select_with_truth(Selector *selector, bool adds, Value other, Value truth, Reg result) {
    if (!covers_condition(selector, truth))
        return false;
    const IrInstr *inner = instr_of(selector, other);
    if (op_of(selector, truth) != (adds ? IR_UADD_OVERFLOWS : IR_USUB_OVERFLOWS)) {
        emit_conditional(selector, adds ? ARM_ADD : ARM_SUB, result, other, truth, 1);
        return true;
    }
    bool has_inner = covers(selector, other, adds ? IR_ADD : IR_SUB);
    if (has_inner && adds && select_long_accumulation(selector, inner, instr_of(selector, truth), result))
        return true;
    MirInstr instr = make(adds ? ARM_ADC : ARM_SBC, 4);
    if (has_inner && !covers_product(selector, inner->arg[1]))
        instr = arm_data(selector, instr.op, 0, inner->arg[0], inner->arg[1]);
    else
        instr.operands[1] = use_of(selector, other);
    emit_condition(selector, truth);
    emit_into(selector, result, instr);
    return true;
}

static bool select_extended_sum(Selector *selector, Value other, Value value, Reg result) {
    const IrInstr *instr = instr_of(selector, value);
    if (!has_feature(selector, ARM_HAS_DSP) || op_of(selector, other) == IR_CONST ||
        !(covers(selector, value, IR_ZEXT) || covers(selector, value, IR_SEXT)) ||
        !covers(selector, instr->arg[0], IR_TRUNC) ||
        arm_match_shifted(selector, instr_of(selector, instr->arg[0])->arg[0]).shift)
        return false;
    Reg base = reg_of(selector, other);
    ArmOpcode op = (instr->op == IR_SEXT ? ARM_SXTAB : ARM_UXTAB) + (type_of(selector, instr->arg[0]) == IR_I16);
    emit_binary(selector, op, 4, result, base, reg_of(selector, instr->arg[0]));
    return true;
}

static void select_sum(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    (void)size;
    bool adds = instr->op != IR_SUB;
    Value a = instr->arg[0];
    Value b = instr->arg[1];
    if (select_with_truth(selector, adds, a, b, result) ||
        (adds && (select_with_truth(selector, adds, b, a, result) || select_extended_sum(selector, a, b, result) ||
                  select_extended_sum(selector, b, a, result))))
        return;
    if (adds && covers(selector, b, IR_NEG)) {
        adds = false;
        b = instr_of(selector, b)->arg[0];
    }
    if (adds && covers_product(selector, a) && op_of(selector, b) != IR_CONST)
        SWAP(Value, a, b);
    if (covers_product(selector, b)) {
        MirOperand addend = use_of(selector, a);
        emit_on_operands(selector, adds ? ARM_MLA : ARM_MLS, result, instr_of(selector, b))->operands[3] = addend;
    } else {
        emit_into(selector, result, arm_data(selector, adds ? ARM_ADD : ARM_SUB, 0, a, b));
    }
}

static void select_negation(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    Value operand = instr->arg[0];
    if (instr->op == IR_NOT) {
        MirInstr complement = make(ARM_MVN, size);
        arm_set_operand(selector, &complement, operand);
        emit_into(selector, result, complement);
    } else if (covers_condition(selector, operand)) {
        emit_set(selector, result, emit_condition(selector, operand), -1);
    } else {
        emit(selector, make_unary(ARM_RSB, size, result, reg_of(selector, operand)));
    }
}

// A truth value is joined to a value by a conditional instruction: it is never made by itself.
static bool select_logic_with_truth(Selector *selector, IrOp op, Value other, Value truth, Reg result) {
    if (!covers_condition(selector, truth) || op_of(selector, other) == IR_CONST ||
        (op == IR_AND && !ir_is_test(selector->function, other)))
        return false;
    emit_conditional(selector,
                     op == IR_AND  ? ARM_MOV
                     : op == IR_OR ? ARM_ORR
                                   : ARM_EOR,
                     result, other, truth, op != IR_AND);
    return true;
}

static void select_logic(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    (void)size;
    Value a = instr->arg[0];
    Value b = instr->arg[1];
    ArmOpcode op = instr->op == IR_AND ? ARM_AND : instr->op == IR_OR ? ARM_ORR : ARM_EOR;
    if (!select_logic_with_truth(selector, instr->op, a, b, result) &&
        !select_logic_with_truth(selector, instr->op, b, a, result) && !arm_select_field_logic(selector, instr, result))
        emit_into(selector, result, arm_data(selector, op, 0, a, b));
}

// A narrow value is repeated to fill the register, whose rotation then is its own.
static void select_rotation(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    Reg source = extended_reg(selector, instr->arg[0], false, size);
    for (unsigned bits = ir_type_bits(instr->type); bits < 32; bits *= 2) {
        Reg doubled = new_word(selector);
        emit_binary(selector, ARM_ORR, size, doubled, source, source)->scale = (uint8_t)bits;
        source = doubled;
    }
    int64_t number;
    if (get_immediate(selector, instr->arg[1], &number)) {
        number = (instr->op == IR_ROTL ? -number : number) & ARM_SHIFT_COUNT_MASK;
        emit_unary(selector, ARM_MOV, size, result, source)->scale = (uint8_t)(number ? ARM_BY_ROR + number : 0);
        return;
    }
    Reg count = reg_of(selector, unmasked_count(selector, instr->arg[1], size));
    if (instr->op == IR_ROTL) {
        Reg negated = new_word(selector);
        emit(selector, make_unary(ARM_RSB, size, negated, count));
        count = negated;
    }
    emit_binary(selector, ARM_ROR, size, result, source, count);
}

static void select_shift(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    Field field;
    unsigned count;
    bool is_constant = get_shift_count(selector, instr, &count);
    if (is_constant && instr->op == IR_SHL) {
        emit_unary(selector, ARM_MOV, size, result, reg_of(selector, instr->arg[0]))->scale = (uint8_t)count;
    } else if (is_constant && match_root_field(selector, &field)) {
        arm_emit_field(selector, result, field);
    } else {
        Reg source = instr->op == IR_SHL ? reg_of(selector, instr->arg[0])
                                         : extended_reg(selector, instr->arg[0], instr->op == IR_ASHR, size);
        emit_binary(selector, ARM_LSL + (instr->op - IR_SHL), size, result, source, reg_of(selector, instr->arg[1]));
    }
}

// A remainder takes the quotient that the program has already.
static void select_division(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    bool is_signed = instr->op == IR_SDIV || instr->op == IR_SREM;
    bool is_remainder = instr->op == IR_SREM || instr->op == IR_UREM;
    Reg a = extended_reg(selector, instr->arg[0], is_signed, size);
    Reg b = extended_reg(selector, instr->arg[1], is_signed, size);
    Value earlier =
        is_remainder ? find_earlier(selector, instr->op - IR_SREM + IR_SDIV, instr->arg[0], instr->arg[1]) : NO_VALUE;
    Reg quotient = earlier ? reg_of(selector, earlier) : is_remainder ? new_word(selector) : result;
    if (!earlier)
        emit_binary(selector, is_signed ? ARM_SDIV : ARM_UDIV, size, quotient, a, b);
    if (is_remainder)
        emit_binary(selector, ARM_MLS, size, result, quotient, b)->operands[3] = mir_use(a);
}

static void select_bit_count(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    Reg source = reg_of(selector, instr->arg[0]);
    if (instr->op == IR_CTZ) {
        Reg reversed = new_word(selector);
        emit_unary(selector, ARM_RBIT, size, reversed, source);
        source = reversed;
    }
    emit_unary(selector, ARM_CLZ, size, result, source);
}

static void select_byte_swap(Selector *selector, const IrInstr *instr, Reg result, unsigned size) {
    emit_unary(selector, instr->type == IR_I16 ? ARM_REV16 : ARM_REV, size, result, reg_of(selector, instr->arg[0]));
}

const IntegerPatterns arm_integer_patterns = {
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
