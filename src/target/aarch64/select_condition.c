// Selection of comparisons and of what depends on them: branches, truth values and conditional selects.
//
// A comparison is made again for each user, which is cheaper than keeping its truth value. Comparisons that are joined
// by `and` or `or` become a chain, in which each is made only if the outcome is still open:
//
//     a == 1 & b < c    =>    cmp a, 1;  ccmp b, c, 0, eq;  b.lt
#include "target/aarch64/select.h"

enum { LONGEST_CHAIN = 4 };

static const uint8_t integer_conditions[] = {
    [IR_EQ] = A64_EQ, [IR_NE] = A64_NE,  [IR_LT] = A64_LT,  [IR_LE] = A64_LE,  [IR_GT] = A64_GT,
    [IR_GE] = A64_GE, [IR_ULT] = A64_LO, [IR_ULE] = A64_LS, [IR_UGT] = A64_HI, [IR_UGE] = A64_HS,
};

// For each condition, flags under which it holds.
enum { N = 8, Z = 4, C = 2, V = 1 };
static const uint8_t satisfying_flags[A64_CONDITION_COUNT] = {
    [A64_EQ] = Z, [A64_HS] = C, [A64_MI] = N, [A64_VS] = V, [A64_HI] = C, [A64_LT] = N, [A64_LE] = Z,
};

// The second operand of a comparison, as a constant that is extended as the first will be.
static bool get_compared_number(const Selector *selector, const IrInstr *instr, int64_t *number) {
    if (!get_immediate(selector, instr->arg[1], number))
        return false;
    if (size_of(selector, instr->arg[1]) < 4 && !compares_signed(instr->aux))
        *number &= (int64_t)low_mask(8 * size_of(selector, instr->arg[1]));
    return true;
}

// `op` subtracts; with a negative immediate, `opposite` takes its place.
static MirInstr plain_comparison(Selector *selector, const IrInstr *instr, A64Opcode op, A64Opcode opposite,
                                 int64_t limit) {
    bool is_signed = compares_signed(instr->aux);
    MirInstr compare = make(op, register_size(type_of(selector, instr->arg[0])));
    compare.operands[1] = mir_use(extended_reg(selector, instr->arg[0], is_signed, 4));
    int64_t number;
    if (get_compared_number(selector, instr, &number) && number >= -limit && number <= limit) {
        compare.op = number < 0 ? opposite : op;
        compare.immediate = number < 0 ? -number : number;
    } else {
        compare.operands[2] = mir_use(extended_reg(selector, instr->arg[1], is_signed, 4));
    }
    return compare;
}

// If the comparison asks whether any bit of a constant mask is set, returns the mask and sets the value; else 0.
static uint64_t tested_bits(const Selector *selector, const IrInstr *instr, Value *value) {
    const IrInstr *masked = instr_of(selector, instr->arg[0]);
    uint64_t all = low_mask(ir_type_bits(masked->type));
    int64_t mask;
    *value = instr->arg[0];
    if (!is_equality(instr->aux) || !is_int(selector, instr->arg[1], 0))
        return 0;
    if (masked->op != IR_AND || !ir_get_int(selector->function, masked->arg[1], &mask) || !((uint64_t)mask & all) ||
        !(covers(selector, *value, IR_AND) || (!selector->values[*value].reg && is_near(selector, *value))))
        return all;
    *value = masked->arg[0];
    return (uint64_t)mask & all;
}

static void emit_mask_test(Selector *selector, Value value, uint64_t mask) {
    unsigned size = mask > UINT32_MAX ? 8 : 4;
    MirInstr test = make(A64_ANDS, size);
    test.operands[1] = use_of(selector, value);
    if (a64_is_logical_immediate(mask, size))
        test.immediate = (int64_t)mask;
    else
        test.operands[2] = mir_use(a64_integer_constant(selector, (int64_t)mask, size));
    emit(selector, test);
}

// Whether testing the mask is testing the whole register.
static bool is_whole_register(const Selector *selector, Value value, uint64_t mask) {
    unsigned size = size_of(selector, value);
    return mask == low_mask(8 * size) && (size >= 4 || is_zero_extended(selector, value));
}

static A64Condition emit_integer_comparison(Selector *selector, const IrInstr *instr) {
    Value a = instr->arg[0];
    Value b = instr->arg[1];
    unsigned size = size_of(selector, a);
    IrCondition condition = instr->aux;
    Value tested;
    uint64_t mask = tested_bits(selector, instr, &tested);
    if (mask && !is_whole_register(selector, tested, mask)) {
        emit_mask_test(selector, tested, mask);
    } else if (size < 4) {
        emit(selector, plain_comparison(selector, instr, A64_SUBS, A64_ADDS, 0xfff));
    } else if (mask && covers(selector, a, IR_AND)) {
        a64_emit_logic(selector, A64_ANDS, size, ZERO_REGISTER, instr_of(selector, a)->arg[0],
                       instr_of(selector, a)->arg[1]);
    } else {
        bool swaps = op_of(selector, b) != IR_CONST &&
                     (a64_match_shifted(selector, a).value != a || a64_match_extended(selector, a).value != a);
        a64_emit_arithmetic(selector, A64_SUBS, size, ZERO_REGISTER, swaps ? b : a, swaps ? a : b);
        condition = swaps ? ir_swap_condition(condition) : condition;
    }
    return integer_conditions[condition];
}

// A product fits if its high half only extends its low one.
static A64Condition emit_product_test(Selector *selector, const IrInstr *instr, unsigned size) {
    bool is_signed = instr->op == IR_SMUL_OVERFLOWS;
    MirOperand a = use_of(selector, instr->arg[0]);
    MirOperand b = use_of(selector, instr->arg[1]);
    Reg wide = new_integer(selector, 8);
    MirInstr compare = make(A64_SUBS, 8);
    compare.operands[1] = mir_use(wide);
    if (size == 4) {
        emit_binary(selector, is_signed ? A64_SMADDL : A64_UMADDL, 8, mir_def(wide), a, b);
        compare.operands[2] = mir_use(wide);
        compare.condition = is_signed ? A64_SXTW : A64_UXTW;
    } else {
        emit_binary(selector, is_signed ? A64_SMULH : A64_UMULH, 8, mir_def(wide), a, b);
    }
    if (size == 8 && is_signed) {
        Reg low = result_for_flags(selector, IR_MUL, instr);
        emit_binary(selector, A64_MADD, 8, mir_def(low), a, b);
        compare.operands[2] = mir_use(low);
        compare.condition = A64_ASR;
        compare.scale = 63;
    }
    emit(selector, compare);
    return A64_NE;
}

static A64Condition emit_overflow_test(Selector *selector, const IrInstr *instr) {
    unsigned size = size_of(selector, instr->arg[0]);
    if (instr->op == IR_SMUL_OVERFLOWS || instr->op == IR_UMUL_OVERFLOWS)
        return emit_product_test(selector, instr, size);
    bool adds = instr->op == IR_SADD_OVERFLOWS || instr->op == IR_UADD_OVERFLOWS;
    Reg result = result_for_flags(selector, adds ? IR_ADD : IR_SUB, instr);
    a64_emit_arithmetic(selector, adds ? A64_ADDS : A64_SUBS, size, mir_def(result), instr->arg[0], instr->arg[1]);
    return instr->op == IR_UADD_OVERFLOWS ? A64_HS : instr->op == IR_USUB_OVERFLOWS ? A64_LO : A64_VS;
}

static bool covers_comparison(const Selector *selector, Value value) {
    return covers(selector, value, IR_CMP) || covers(selector, value, IR_FCMP);
}

// Which operand of an `and` or an `or` can be the last link of a chain; or -1.
static int last_link(const Selector *selector, const IrInstr *instr, unsigned length) {
    if ((instr->op != IR_AND && instr->op != IR_OR) || length >= LONGEST_CHAIN)
        return -1;
    for (int side = 1; side >= 0; side--) {
        Value rest = instr->arg[!side];
        const IrInstr *joined = instr_of(selector, rest);
        if (covers(selector, instr->arg[side], IR_CMP) &&
            (covers_comparison(selector, rest) ||
             (last_link(selector, joined, length + 1) >= 0 && covers(selector, rest, joined->op))))
            return side;
    }
    return -1;
}

bool a64_is_chain(const Selector *selector, Value value) {
    return last_link(selector, instr_of(selector, value), 1) >= 0;
}

static unsigned emit_test(Selector *selector, Value value) {
    const IrInstr *instr = instr_of(selector, value);
    if (instr->op == IR_CMP)
        return emit_integer_comparison(selector, instr);
    if (instr->op == IR_FCMP)
        return a64_emit_float_comparison(selector, instr);
    if (is_predicate(instr->op))
        return emit_overflow_test(selector, instr);
    int side = last_link(selector, instr, 1);
    const IrInstr *last = instr_of(selector, instr->arg[side]);
    bool is_or = instr->op == IR_OR;
    A64Condition condition = integer_conditions[last->aux];
    MirInstr link = plain_comparison(selector, last, A64_CCMP, A64_CCMN, A64_LARGEST_CHAINED_IMMEDIATE);
    link.condition = (uint8_t)(emit_test(selector, instr->arg[!side]) ^ is_or);
    link.scale = satisfying_flags[condition ^ !is_or];
    emit(selector, link);
    return condition;
}

static unsigned emit_nonzero(Selector *selector, Value value) {
    emit_binary(selector, A64_SUBS, 4, ZERO_REGISTER, use_of(selector, value), ZERO_REGISTER);
    return A64_NE;
}

const ConditionRules a64_condition_rules = {a64_is_chain, emit_test, emit_nonzero};

void a64_select_truth(Selector *selector, Reg result) {
    emit_set(selector, result, emit_test(selector, selector->root));
}

// Makes the branch test a register by itself, for zero or for one bit, if that is what the comparison asks.
static bool set_register_test(Selector *selector, MirInstr *branch, const IrInstr *instr) {
    Value value;
    uint64_t mask = tested_bits(selector, instr, &value);
    bool if_set = instr->aux == IR_NE;
    bool is_below_zero = is_int(selector, instr->arg[1], 0) ? instr->aux == IR_LT : instr->aux == IR_LE;
    bool is_not_below = is_int(selector, instr->arg[1], 0) ? instr->aux == IR_GE : instr->aux == IR_GT;
    if ((is_int(selector, instr->arg[1], 0) || is_int(selector, instr->arg[1], -1)) &&
        (is_below_zero || is_not_below)) {
        mask = (uint64_t)1 << (8 * size_of(selector, value) - 1);
        if_set = is_below_zero;
    }
    if (is_power_of_two(mask)) {
        branch->condition = A64_IF_BIT_CLEAR + if_set;
        branch->scale = (uint8_t)floor_log2(mask);
        branch->size = mask > UINT32_MAX ? 8 : 4;
    } else if (is_whole_register(selector, value, mask)) {
        branch->condition = A64_IF_ZERO + if_set;
        branch->size = (uint8_t)register_size(type_of(selector, value));
    } else {
        return false;
    }
    branch->operands[0] = use_of(selector, value);
    return true;
}

void a64_select_branch(Selector *selector, Value condition) {
    const IrInstr *instr = instr_of(selector, condition);
    MirInstr branch = make(MIR_BRANCH, 4);
    if (!is_tested_here(selector, condition) && instr->op != IR_XOR) {
        branch.condition = A64_IF_NONZERO;
        branch.operands[0] = use_of(selector, condition);
    } else if (instr->op != IR_CMP || !set_register_test(selector, &branch, instr)) {
        branch.condition = emit_condition(selector, condition);
    }
    emit(selector, branch);
}

// The select that makes the value out of its second operand, and that operand: NO_VALUE for the zero register.
static A64Opcode select_for(const Selector *selector, Value value, Value *operand) {
    const IrInstr *instr = instr_of(selector, value);
    *operand = NO_VALUE;
    if (is_int(selector, value, 1) || is_int(selector, value, -1))
        return is_int(selector, value, 1) ? A64_CSINC : A64_CSINV;
    *operand = instr->arg[0];
    if (covers(selector, value, IR_ADD) && is_int(selector, instr->arg[1], 1))
        return A64_CSINC;
    if (covers(selector, value, IR_NOT) || covers(selector, value, IR_NEG))
        return instr->op == IR_NOT ? A64_CSINV : A64_CSNEG;
    *operand = value;
    return A64_CSEL;
}

void a64_select_choice(Selector *selector, const IrInstr *instr, Reg result) {
    Value first = instr->arg[1];
    Value second = instr->third;
    A64Opcode op = A64_FCSEL;
    bool swaps = false;
    if (ir_is_word(instr->type)) {
        op = select_for(selector, instr->third, &second);
        swaps = op == A64_CSEL;
    }
    if (swaps) {
        first = instr->third;
        op = select_for(selector, instr->arg[1], &second);
    }
    MirOperand n = use_or_zero(selector, first);
    MirOperand m = second ? use_or_zero(selector, second) : ZERO_REGISTER;
    A64Condition condition = emit_condition(selector, instr->arg[0]) ^ swaps;
    emit_binary(selector, op, MAX(ir_type_size(instr->type), 4), mir_def(result), n, m)->condition = condition;
}
