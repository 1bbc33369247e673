// Selection of comparisons and of what depends on them: branches, truth values and conditional instructions.
//
// A comparison is made again for each user, which is cheaper than keeping its truth value. Two that ask the same of
// the flags become a chain, in which the second is made only if the outcome is still open:
//
//     a == 1 & b == c    =>    cmp a, #1;  cmpeq b, c;  beq
#include "target/arm/select.h"

static const uint8_t integer_conditions[] = {
    [IR_EQ] = ARM_EQ, [IR_NE] = ARM_NE,  [IR_LT] = ARM_LT,  [IR_LE] = ARM_LE,  [IR_GT] = ARM_GT,
    [IR_GE] = ARM_GE, [IR_ULT] = ARM_LO, [IR_ULE] = ARM_LS, [IR_UGT] = ARM_HI, [IR_UGE] = ARM_HS,
};

// Of whole registers: narrower operands are extended as the condition asks.
static MirInstr plain_comparison(Selector *selector, Value a, Value b, IrCondition condition) {
    bool is_signed = compares_signed(condition);
    unsigned size = size_of(selector, a);
    if (size == 4)
        return arm_data(selector, ARM_CMP, 0, a, b);
    MirInstr compare = make(ARM_CMP, 4);
    compare.operands[1] = mir_use(extended_reg(selector, a, is_signed, 4));
    int64_t number;
    if (!get_immediate(selector, b, &number) ||
        !arm_set_immediate(selector, &compare, (uint32_t)(is_signed ? number : number & (int64_t)low_mask(8 * size))))
        compare.operands[2] = mir_use(extended_reg(selector, b, is_signed, 4));
    return compare;
}

// Returns the condition under which one of the bits is set. In Thumb, a shift that leaves just those is shorter.
static ArmCondition emit_mask_test(Selector *selector, Value value, uint32_t mask) {
    MirInstr test = make(ARM_TST, 4);
    test.operands[1] = use_of(selector, value);
    bool is_encodable = arm_set_immediate(selector, &test, mask);
    bool is_low_run = is_power_of_two((uint64_t)mask + 1);
    if ((is_low_run || is_power_of_two(mask)) && (!is_encodable || selects_thumb(selector))) {
        MirInstr *shift = emit_unary(selector, ARM_MOV, 4, new_word(selector), test.operands[1].reg);
        shift->flags = ARM_SETS_FLAGS;
        shift->scale = (uint8_t)(31 - floor_log2(mask));
        return is_low_run ? ARM_NE : ARM_MI;
    }
    if (!is_encodable)
        test.operands[2] = mir_use(arm_integer_constant(selector, mask, 4));
    emit(selector, test);
    return ARM_NE;
}

// The difference of two wide integers is zero if that of each half is.
static bool emit_halves_test(Selector *selector, const IrInstr *either) {
    MirInstr tests[2];
    if (!covers(selector, either->arg[0], IR_XOR) && !covers(selector, either->arg[1], IR_XOR))
        return false;
    for (unsigned i = 0; i < 2; i++) {
        const IrInstr *half = instr_of(selector, either->arg[i]);
        tests[i] = make(ARM_CMP, 4);
        if (covers(selector, either->arg[i], IR_XOR))
            tests[i] = arm_data(selector, ARM_CMP, 0, half->arg[0], half->arg[1]);
        else
            tests[i].operands[1] = use_of(selector, either->arg[i]);
    }
    emit(selector, tests[0]);
    emit(selector, tests[1])->condition = ARM_EQ;
    return true;
}

// Returns the condition under which the value is not zero, or ARM_ALWAYS if it takes a plain comparison.
static ArmCondition emit_zero_test(Selector *selector, Value value) {
    const IrInstr *instr = instr_of(selector, value);
    uint32_t all = (uint32_t)low_mask(ir_type_bits(instr->type));
    int64_t mask;
    if (instr->op == IR_AND && get_immediate(selector, instr->arg[1], &mask) && mask & all &&
        (covers(selector, value, IR_AND) || (!selector->values[value].reg && is_near(selector, value))))
        return emit_mask_test(selector, instr->arg[0], (uint32_t)mask & all);
    if (instr->type != IR_I32)
        return ARM_ALWAYS;
    if (covers(selector, value, IR_AND) && !covers(selector, instr->arg[0], IR_NOT) &&
        !covers(selector, instr->arg[1], IR_NOT)) {
        emit(selector, arm_data(selector, ARM_TST, 0, instr->arg[0], instr->arg[1]));
        return ARM_NE;
    }
    return covers(selector, value, IR_OR) && emit_halves_test(selector, instr) ? ARM_NE : ARM_ALWAYS;
}

// A test of the sign needs only the flag that any instruction can set.
static ArmCondition emit_sign_test(Selector *selector, Value value) {
    if (size_of(selector, value) < 4)
        return emit_mask_test(selector, value, 1u << (8 * size_of(selector, value) - 1));
    MirInstr compare = make(ARM_CMP, 4);
    compare.operands[1] = use_of(selector, value);
    emit(selector, compare);
    return ARM_MI;
}

static bool is_immediate(const Selector *selector, int64_t number) {
    MirInstr compare = make(ARM_CMP, 4);
    return arm_set_immediate(selector, &compare, (uint32_t)number);
}

// x < 4096 is x <= 4095, and only one of the two numbers may fit. Neither is the least or the greatest, which do.
static bool emit_with_neighbour(Selector *selector, Value a, Value b, IrCondition *condition) {
    int64_t number;
    if (is_equality(*condition) || size_of(selector, a) != 4 || !get_immediate(selector, b, &number) ||
        is_immediate(selector, number) || number == INT32_MAX)
        return false;
    bool goes_down = (*condition & IR_ORDERED) == IR_LT || (*condition & IR_ORDERED) == IR_GE;
    MirInstr compare = make(ARM_CMP, 4);
    if (!arm_set_immediate(selector, &compare, (uint32_t)(goes_down ? number - 1 : number + 1)))
        return false;
    compare.operands[1] = use_of(selector, a);
    emit(selector, compare);
    *condition ^= IR_EQ;
    return true;
}

static ArmCondition emit_integer_comparison(Selector *selector, const IrInstr *instr) {
    Value a = instr->arg[0];
    Value b = instr->arg[1];
    IrCondition condition = instr->aux;
    bool is_zero = is_int(selector, b, 0);
    ArmCondition if_nonzero = is_zero && is_equality(condition) ? emit_zero_test(selector, a) : ARM_ALWAYS;
    if (if_nonzero)
        return if_nonzero ^ (condition == IR_EQ);
    if (is_zero ? condition == IR_LT || condition == IR_GE
                : is_int(selector, b, -1) && (condition == IR_LE || condition == IR_GT))
        return emit_sign_test(selector, a) ^ ((condition & IR_GT) != 0);
    if (op_of(selector, b) != IR_CONST && arm_match_shifted(selector, a).shift) {
        SWAP(Value, a, b);
        condition = ir_swap_condition(condition);
    }
    if (!emit_with_neighbour(selector, a, b, &condition))
        emit(selector, plain_comparison(selector, a, b, condition));
    return integer_conditions[condition];
}

// A product fits if its high half only extends its low one.
static ArmCondition emit_product_test(Selector *selector, const IrInstr *instr) {
    bool is_signed = instr->op == IR_SMUL_OVERFLOWS;
    MirInstr product = make_def(is_signed ? ARM_SMULL : ARM_UMULL, 4, result_for_flags(selector, IR_MUL, instr));
    product.operands[1] = mir_def(new_word(selector));
    product.operands[2] = use_of(selector, instr->arg[0]);
    product.operands[3] = use_of(selector, instr->arg[1]);
    emit(selector, product);
    MirInstr *compare = emit(selector, make(ARM_CMP, 4));
    compare->operands[1] = mir_use(product.operands[1].reg);
    if (is_signed) {
        compare->operands[2] = mir_use(product.operands[0].reg);
        compare->scale = ARM_BY_ASR + 31;
    }
    return ARM_NE;
}

static ArmCondition emit_overflow_test(Selector *selector, const IrInstr *instr) {
    if (instr->op == IR_SMUL_OVERFLOWS || instr->op == IR_UMUL_OVERFLOWS)
        return emit_product_test(selector, instr);
    bool adds = instr->op == IR_SADD_OVERFLOWS || instr->op == IR_UADD_OVERFLOWS;
    Reg result = result_for_flags(selector, adds ? IR_ADD : IR_SUB, instr);
    emit_into(selector, result,
              arm_data(selector, adds ? ARM_ADD : ARM_SUB, ARM_SETS_FLAGS, instr->arg[0], instr->arg[1]));
    return instr->op == IR_UADD_OVERFLOWS ? ARM_HS : instr->op == IR_USUB_OVERFLOWS ? ARM_LO : ARM_VS;
}

static ArmCondition emit_wide_comparison(Selector *selector, const IrInstr *instr) {
    const IrInstr *lows = instr_of(selector, instr->third);
    MirInstr highs = arm_data(selector, ARM_SBC, ARM_SETS_FLAGS, instr->arg[0], instr->arg[1]);
    emit(selector, arm_data(selector, ARM_CMP, 0, lows->arg[0], lows->arg[1]));
    emit_into(selector, new_word(selector), highs);
    return integer_conditions[instr->aux];
}

static bool is_chain(const Selector *selector, Value value) {
    const IrInstr *instr = instr_of(selector, value);
    return (instr->op == IR_AND || instr->op == IR_OR) && covers(selector, instr->arg[0], IR_CMP) &&
           covers(selector, instr->arg[1], IR_CMP) &&
           instr_of(selector, instr->arg[0])->aux == instr_of(selector, instr->arg[1])->aux;
}

static ArmCondition emit_chain(Selector *selector, const IrInstr *instr) {
    const IrInstr *first = instr_of(selector, instr->arg[0]);
    const IrInstr *last = instr_of(selector, instr->arg[1]);
    ArmCondition condition = integer_conditions[last->aux];
    MirInstr link = plain_comparison(selector, last->arg[0], last->arg[1], last->aux);
    emit(selector, plain_comparison(selector, first->arg[0], first->arg[1], first->aux));
    emit(selector, link)->condition = (uint8_t)(condition ^ (instr->op == IR_OR));
    return condition;
}

static unsigned emit_test(Selector *selector, Value value) {
    const IrInstr *instr = instr_of(selector, value);
    switch (instr->op) {
    case IR_CMP:
        return emit_integer_comparison(selector, instr);
    case IR_FCMP:
        return arm_emit_float_comparison(selector, instr);
    case IR_CMP_BORROW:
        return emit_wide_comparison(selector, instr);
    default:
        return is_predicate(instr->op) ? emit_overflow_test(selector, instr) : emit_chain(selector, instr);
    }
}

static unsigned emit_nonzero(Selector *selector, Value value) {
    MirOperand truth = use_of(selector, value);
    emit(selector, make(ARM_CMP, 4))->operands[1] = truth;
    return ARM_NE;
}

const ConditionRules arm_condition_rules = {is_chain, emit_test, emit_nonzero};

void arm_select_truth(Selector *selector, Reg result) {
    emit_set(selector, result, emit_test(selector, selector->root), 1);
}

void arm_select_branch(Selector *selector, Value condition) {
    MirInstr branch = make(MIR_BRANCH, 4);
    branch.condition = emit_condition(selector, condition);
    emit(selector, branch);
}

// The instruction that makes `changed` out of `kept` in place, or a zero operation.
static MirInstr change_in_place(Selector *selector, Value kept, Value changed) {
    static const uint16_t opcodes[IR_OP_COUNT] = {
        [IR_ADD] = ARM_ADD, [IR_PTRADD] = ARM_ADD, [IR_SUB] = ARM_SUB, [IR_AND] = ARM_AND,
        [IR_OR] = ARM_ORR,  [IR_XOR] = ARM_EOR,    [IR_NEG] = ARM_RSB};
    const IrInstr *instr = instr_of(selector, changed);
    bool is_second = ir_op_is(instr->op, OP_COMMUTES) && instr->arg[1] == kept;
    if (!opcodes[instr->op] || !covers(selector, changed, instr->op) || instr->arg[is_second] != kept)
        return (MirInstr){0};
    MirInstr change = make(opcodes[instr->op], 4);
    if (instr->op != IR_NEG)
        arm_set_operand(selector, &change, instr->arg[!is_second]);
    return change;
}

static void set_alternative(Selector *selector, MirInstr *select, unsigned index, Value value) {
    int64_t number;
    if (get_immediate(selector, value, &number) && arm_is_cheap_constant((uint32_t)number, selects_thumb(selector)))
        select->immediate |= (int64_t)((uint64_t)(uint32_t)number << 32 * index);
    else
        select->operands[1 + index] = use_of(selector, value);
}

// One of the two values is kept, in place if the other is a constant or is computed from it.
static void emit_choice(Selector *selector, const IrInstr *instr, Reg result, ArmCondition condition) {
    const Value values[] = {instr->third, instr->arg[1]};
    unsigned kept = 0;
    MirInstr choice = change_in_place(selector, values[0], values[1]);
    if (!choice.op) {
        choice = change_in_place(selector, values[1], values[0]);
        kept = choice.op || op_of(selector, values[0]) == IR_CONST;
    }
    bool is_tied = choice.op;
    if (is_tied) {
        choice.operands[1] = use_of(selector, values[kept]);
    } else {
        choice = make(ARM_SELECT, MAX(ir_type_size(instr->type), 4));
        set_alternative(selector, &choice, 0, values[kept]);
        set_alternative(selector, &choice, 1, values[!kept]);
        is_tied = choice.operands[1].role && !choice.operands[2].role;
    }
    choice.operands[0] = is_tied ? mir_tied_def(result) : mir_def(result);
    choice.condition = (uint8_t)(condition ^ kept);
    emit(selector, choice);
}

// The choices in a row that have the root's condition share one test, as the halves of a wide integer do.
void arm_select_choice(Selector *selector, const IrInstr *instr, Reg result) {
    Value first = selector->root;
    for (Value value = instr->previous; op_of(selector, value) == IR_SELECT && selector->values[value].uses &&
                                        instr_of(selector, value)->arg[0] == instr->arg[0];
         value = instr_of(selector, value)->previous)
        first = value;
    ArmCondition condition = emit_condition(selector, instr->arg[0]);
    for (Value value = first; value != selector->root; value = instr_of(selector, value)->next) {
        selector->values[value].is_done = true;
        emit_choice(selector, instr_of(selector, value), reg_of(selector, value), condition);
    }
    emit_choice(selector, instr, result, condition);
}
