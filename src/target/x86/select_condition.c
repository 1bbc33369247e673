// Selection of comparisons and of what depends on them: truth values and conditional moves.
//
// A comparison is made again for each branch or move that it decides, which is cheaper than keeping its truth value.
#include "target/x86/select.h"

static const uint8_t integer_conditions[] = {
    [IR_EQ] = X86_E,  [IR_NE] = X86_NE, [IR_LT] = X86_L,   [IR_LE] = X86_LE, [IR_GT] = X86_G,
    [IR_GE] = X86_GE, [IR_ULT] = X86_B, [IR_ULE] = X86_BE, [IR_UGT] = X86_A, [IR_UGE] = X86_AE,
};

// The condition is noted for the sweep that drops repeated comparisons.
static X86Condition emit_self_test(Selector *selector, Value value, X86Condition condition) {
    MirInstr test = make(X86_TEST, size_of(selector, value));
    test.operands[0] = test.operands[1] = use_of(selector, value);
    test.condition = condition;
    emit(selector, test);
    return condition;
}

// Emits `cmp` or `test`, with either side in memory if `memory` allows.
static void emit_two_sided(Selector *selector, X86Opcode op, Value a, Value b, unsigned memory) {
    MirInstr instr = make(op, size_of(selector, a));
    x86_set_source(selector, &instr, 0, a, memory);
    x86_set_source(selector, &instr, 1, b, ALLOW_IMMEDIATE | (instr.address.kind ? 0 : memory));
    emit(selector, instr);
}

// Tests bit n for x & 1 << n and for x >> n & 1.
static bool emit_variable_bit_test(Selector *selector, Value a, Value b) {
    const IrInstr *left = instr_of(selector, a);
    Value word;
    if (left->op == IR_SHL && is_int(selector, left->arg[0], 1))
        word = b;
    else if ((left->op == IR_LSHR || left->op == IR_ASHR) && is_int(selector, b, 1))
        word = left->arg[0];
    else
        return false;
    if (!covers(selector, a, left->op) || op_of(selector, left->arg[1]) == IR_CONST)
        return false;
    MirInstr test = make(X86_BT, register_size(left->type));
    test.operands[0] = use_of(selector, word);
    test.operands[1] = use_of(selector, unmasked_count(selector, left->arg[1], test.size));
    emit(selector, test);
    return true;
}

// Returns the condition that holds if some bit of the mask is set.
static X86Condition emit_constant_mask_test(Selector *selector, Value value, uint64_t mask, unsigned memory) {
    const IrInstr *source = instr_of(selector, value);
    unsigned lowest_byte = (unsigned)__builtin_ctzll(mask) / 8;
    MirInstr test = make(X86_TEST, mask <= UINT8_MAX ? 1 : mask <= UINT32_MAX ? 4 : 8);
    if (memory && covers_load(selector, value) && mask >> 8 * lowest_byte <= UINT8_MAX &&
        source->offset < INT32_MAX - 8) {
        test.size = 1;
        mask >>= 8 * lowest_byte;
        x86_set_address(selector, &test, source->arg[0], source->offset + (int32_t)lowest_byte);
    } else {
        if (is_i386(selector)) // Then any register will do. A peephole shortens it for those that have a low byte.
            test.size = 4;
        x86_set_source(selector, &test, 0, value, memory);
    }
    test.immediate = sign_extend(mask, 8 * test.size);
    if (fits_signed(test.immediate, 32)) {
        emit(selector, test);
        return X86_NE;
    }
    if (is_power_of_two(mask)) {
        test.op = X86_BT;
        test.immediate = floor_log2(mask);
    } else {
        test.operands[1] = mir_use(x86_integer_constant(selector, (int64_t)mask, 8));
    }
    emit(selector, test);
    return test.op == X86_BT ? X86_B : X86_NE;
}

// Likewise, for any IR_AND.
static X86Condition emit_mask_test(Selector *selector, const IrInstr *instr, unsigned memory) {
    Value a = instr->arg[0];
    Value b = instr->arg[1];
    if (emit_variable_bit_test(selector, a, b) || emit_variable_bit_test(selector, b, a))
        return X86_B;
    int64_t mask;
    if (ir_get_int(selector->function, b, &mask) && mask != 0)
        return emit_constant_mask_test(selector, a, (uint64_t)mask & low_mask(ir_type_bits(instr->type)), memory);
    if (covers_load(selector, b))
        SWAP(Value, a, b);
    emit_two_sided(selector, X86_TEST, a, b, memory);
    return X86_NE;
}

static X86Condition emit_comparison_with_zero(Selector *selector, Value a, IrCondition condition, unsigned memory) {
    X86Condition tested;
    if (is_equality(condition) && memory && x86_emit_machine_test(selector, a, &tested))
        return tested ^ (condition == IR_EQ);
    if (is_equality(condition) && covers(selector, a, IR_AND))
        return emit_mask_test(selector, instr_of(selector, a), memory) ^ (condition == IR_EQ);
    if (condition == IR_LT || condition == IR_GE)
        return emit_self_test(selector, a, condition == IR_LT ? X86_S : X86_NS);
    return emit_self_test(selector, a, integer_conditions[condition]);
}

// A comparison that is made more than once does not take in loads, which would be repeated too.
static unsigned memory_allowed(const Selector *selector, Value comparison) {
    return selector->values[comparison].uses == 1 ? ALLOW_MEMORY : 0;
}

// if (--*p == 0): the instruction that updates memory sets the flags too.
static bool takes_update(Selector *selector, Value comparison) {
    const IrInstr *instr = instr_of(selector, comparison);
    const IrInstr *store = instr_of(selector, instr->previous);
    Value root = selector->root;
    ValueState *updated = &selector->values[instr->arg[0]];
    IrOp op = op_of(selector, instr->arg[0]);
    if (instr->next != root || op_of(selector, root) != IR_BRANCH || selector->values[comparison].uses != 1 ||
        store->op != IR_STORE || store->flags || store->arg[1] != instr->arg[0] || updated->uses != 2 ||
        (op != IR_ADD && op != IR_SUB && op != IR_AND))
        return false;
    updated->uses = 1;
    selector->root = instr->previous;
    selector->values[instr->previous].is_done = x86_select_update(selector, store);
    selector->root = root;
    updated->uses = 2;
    return selector->values[instr->previous].is_done;
}

static X86Condition emit_integer_comparison(Selector *selector, Value comparison) {
    const IrInstr *instr = instr_of(selector, comparison);
    Value a = instr->arg[0];
    Value b = instr->arg[1];
    IrCondition condition = instr->aux;
    unsigned memory = memory_allowed(selector, comparison);
    if (is_int(selector, b, 0) && is_equality(condition) && takes_update(selector, comparison))
        return integer_conditions[condition];
    if (!(memory && is_best_in_memory(selector, a))) {
        if (is_int(selector, b, 0))
            return emit_comparison_with_zero(selector, a, condition, memory);
        if (is_int(selector, b, -1) && (condition == IR_GT || condition == IR_LE))
            return emit_comparison_with_zero(selector, a, condition == IR_GT ? IR_GE : IR_LT, memory);
        if (is_int(selector, b, 1) && (condition == IR_GE || condition == IR_LT))
            return emit_comparison_with_zero(selector, a, condition == IR_GE ? IR_GT : IR_LE, memory);
    }
    emit_two_sided(selector, X86_CMP, a, b, memory);
    return VEC_LAST(selector->pending).condition = integer_conditions[condition];
}

static X86Condition emit_overflow_test(Selector *selector, const IrInstr *instr) {
    unsigned size = size_of(selector, instr->arg[0]);
    if (instr->op == IR_UMUL_OVERFLOWS) {
        MirInstr multiply = make(X86_MUL_WIDE, size);
        multiply.operands[0] = use_of(selector, instr->arg[0]);
        multiply.effects = mir_effects(selector->mir, reg_bit(X86_RAX), reg_bit(X86_RAX) | reg_bit(X86_RDX));
        emit_copy(selector, X86_RAX, reg_of(selector, instr->arg[1]));
        emit(selector, multiply);
        emit_copy(selector, result_for_flags(selector, IR_MUL, instr), X86_RAX);
        return X86_O;
    }
    bool adds = instr->op == IR_SADD_OVERFLOWS || instr->op == IR_UADD_OVERFLOWS;
    IrOp op = adds ? IR_ADD : instr->op == IR_SMUL_OVERFLOWS ? IR_MUL : IR_SUB;
    Reg result = result_for_flags(selector, op, instr);
    x86_emit_binary(selector, op == IR_MUL ? X86_IMUL : x86_update_opcode(op), size, result, instr->arg[0],
                    instr->arg[1]);
    return instr->op == IR_UADD_OVERFLOWS || instr->op == IR_USUB_OVERFLOWS ? X86_B : X86_O;
}

static unsigned emit_predicate(Selector *selector, Value value) {
    const IrInstr *instr = instr_of(selector, value);
    if (instr->op == IR_CMP)
        return emit_integer_comparison(selector, value);
    if (instr->op == IR_CMP_BORROW)
        return x86_emit_wide_comparison(selector, instr);
    return instr->op == IR_FCMP ? x86_emit_float_comparison(selector, value) : emit_overflow_test(selector, instr);
}

unsigned x86_emit_condition(Selector *selector, Value condition) {
    const IrInstr *instr = instr_of(selector, condition);
    if (instr->op == IR_XOR && is_int(selector, instr->arg[1], 1) && is_repeatable(selector, instr->arg[0]))
        return emit_predicate(selector, instr->arg[0]) ^ 1;
    if (is_repeatable(selector, condition))
        return emit_predicate(selector, condition);
    return emit_comparison_with_zero(selector, condition, IR_NE, 0);
}

X86Condition x86_emit_simple_condition(Selector *selector, Value condition) {
    const IrInstr *instr = instr_of(selector, condition);
    bool takes_two = instr->op == IR_FCMP && (instr->aux == IR_EQ || instr->aux == (IR_NE | IR_UNORDERED));
    if (takes_two || instr->op == IR_XOR)
        return emit_self_test(selector, condition, X86_NE);
    return x86_emit_condition(selector, condition);
}

bool x86_is_carry(const Selector *selector, Value condition) {
    const IrInstr *instr = instr_of(selector, condition);
    if (!is_predicate(instr->op) || !covers(selector, condition, instr->op))
        return false;
    if (instr->op != IR_CMP)
        return instr->op == IR_UADD_OVERFLOWS || instr->op == IR_USUB_OVERFLOWS;
    return instr->aux & IR_UNSIGNED || (is_equality(instr->aux) && is_int(selector, instr->arg[1], 0));
}

X86Condition x86_emit_carry(Selector *selector, Value condition) {
    const IrInstr *instr = instr_of(selector, condition);
    if (instr->op != IR_CMP)
        return emit_overflow_test(selector, instr);
    bool is_below = instr->aux == IR_ULT || instr->aux == IR_UGE;
    int64_t limit;
    if (!is_below && get_immediate(selector, instr->arg[1], &limit) && limit >= 0 &&
        fits_signed(limit + 1, MIN(32, 8 * size_of(selector, instr->arg[0])))) { // a <= k is a < k + 1
        MirInstr compare = make(X86_CMP, size_of(selector, instr->arg[0]));
        x86_set_source(selector, &compare, 0, instr->arg[0], ALLOW_MEMORY);
        compare.immediate = limit + 1;
        emit(selector, compare);
        return instr->aux & IR_EQ ? X86_B : X86_AE;
    }
    emit_two_sided(selector, X86_CMP, instr->arg[!is_below], instr->arg[is_below], ALLOW_MEMORY);
    return instr->aux & IR_EQ ? X86_AE : X86_B;
}

static Reg emit_set(Selector *selector, unsigned condition, Reg result, Reg cleared) {
    emit(selector, make_tied(X86_SETCC, 1, result, cleared))->condition = (uint8_t)condition;
    return result;
}

// The register is cleared first, so that setting its low byte neither waits for its old value nor needs an extension.
void x86_select_truth(Selector *selector, Reg result) {
    Reg cleared = new_reg(selector, CLASS_INT32);
    emit(selector, make_def(X86_ZERO, 4, cleared));
    unsigned condition = emit_predicate(selector, selector->root);
    if (condition < X86_CONDITION_COUNT) {
        emit_set(selector, condition, result, cleared);
        return;
    }
    bool is_equal = condition == X86_ORDERED_E;
    Reg by_zero = emit_set(selector, is_equal ? X86_E : X86_NE, new_reg(selector, CLASS_INT32), cleared);
    MirInstr move = make_tied(X86_CMOV, 4, result, by_zero);
    move.operands[2] = mir_use(x86_integer_constant(selector, !is_equal, 4));
    move.condition = X86_P;
    emit(selector, move);
}

// How good it is to overwrite the value's register: best if the value dies here, as far as the users seen so far tell.
static unsigned overwrite_rank(const Selector *selector, Value value) {
    if (covers_load(selector, value))
        return 0;
    if (op_of(selector, value) == IR_PHI && instr_of(selector, value)->block == selector->block)
        return 3;
    return ir_op_is(op_of(selector, value), OP_FLOATS) || !selector->values[value].reg ? 2 : 1;
}

void x86_select_choice(Selector *selector, const IrInstr *instr, Reg result) {
    if (!ir_is_word(instr->type)) {
        x86_select_sse_choice(selector, instr, result);
        return;
    }
    bool swaps = overwrite_rank(selector, instr->arg[1]) > overwrite_rank(selector, instr->third);
    X86Condition condition = x86_emit_simple_condition(selector, instr->arg[0]);
    Reg kept = reg_of(selector, swaps ? instr->arg[1] : instr->third);
    MirInstr move = make_tied(X86_CMOV, register_size(instr->type), result, kept);
    x86_set_source(selector, &move, 2, swaps ? instr->third : instr->arg[1], ALLOW_MEMORY);
    move.condition = condition ^ swaps;
    emit(selector, move);
}
