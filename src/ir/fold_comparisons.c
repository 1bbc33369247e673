// Fold rules for integer comparisons. In the comments, c and d are constants.
#include "ir/evaluate.h"
#include "ir/fold_rule.h"
#include "ir/interval.h"

static bool is_equality(const Fold *fold) {
    return fold->condition == IR_EQ || fold->condition == IR_NE;
}

static Value compare(const Fold *fold, Value a, Value b) {
    return ir_compare(fold->builder, fold->condition, a, b);
}

static Value compare_int(const Fold *fold, Value a, uint64_t b) {
    return ir_compare_int(fold->builder, fold->condition, a, (int64_t)b);
}

static IrCondition as_unsigned(const Fold *fold) {
    return is_equality(fold) ? fold->condition : fold->condition | IR_UNSIGNED;
}

static Value compare_with_itself(const Fold *fold) {
    return fold_truth(fold, fold->condition & IR_EQ);
}

// At the ends of the range, an inequality is always or never true, or is an equality: x <u 1 => x == 0.
static Value compare_with_limit(const Fold *fold) {
    Interval holds;
    if (!interval_of_condition(fold->condition, fold->right.constant, fold->bits, &holds))
        return fold_truth(fold, fold->condition & IR_EQ);
    if (is_equality(fold))
        return NO_VALUE;
    if (holds.first == holds.last)
        return ir_compare_int(fold->builder, IR_EQ, fold->left.value, (int64_t)holds.first);
    Interval fails = interval_complement(holds, fold->bits);
    if (fails.first == fails.last)
        return ir_compare_int(fold->builder, IR_NE, fold->left.value, (int64_t)fails.first);
    return NO_VALUE;
}

// test != 0 => test;  test == 0 => !test
static Value compare_test(const Fold *fold) {
    if (!is_equality(fold) || (uint64_t)fold->right.constant > 1 || !ir_is_test(fold->function, fold->left.value))
        return NO_VALUE;
    bool keeps_sense = (fold->condition == IR_EQ) == fold->right.constant;
    return keeps_sense ? fold->left.value : ir_not_truth(fold->builder, fold->left.value);
}

static Value compare_known_bits(const Fold *fold) {
    if (!fold_may_search(fold))
        return NO_VALUE;
    KnownBits known = ir_known_bits(fold->function, fold->left.value);
    uint64_t constant = fold_unsigned(fold);
    if (is_equality(fold)) {
        bool differs = (constant & known.zeros) || (~constant & known.ones);
        return differs ? fold_truth(fold, fold->condition == IR_NE) : NO_VALUE;
    }
    if (!((known.zeros | known.ones) >> (fold->bits - 1)))
        return NO_VALUE;
    bool at_least = ir_condition_holds(fold->condition, sign_extend(known.ones, fold->bits), fold->right.constant);
    bool at_most = ir_condition_holds(fold->condition, sign_extend(~known.zeros, fold->bits), fold->right.constant);
    return at_least == at_most ? fold_truth(fold, at_least) : NO_VALUE;
}

// ext(x) < c => x < c, in the narrow type.
static Value compare_extension(const Fold *fold) {
    unsigned narrow = ir_type_bits(ir_type_of(fold->function, fold->left.a));
    if (fold->left.op == IR_ZEXT) {
        if (fold_unsigned(fold) > low_mask(narrow))
            return fold_truth(fold, ir_condition_holds(fold->condition, 0, fold->right.constant));
        return ir_compare_int(fold->builder, as_unsigned(fold), fold->left.a, fold->right.constant);
    }
    if (fits_signed(fold->right.constant, narrow))
        return compare_int(fold, fold->left.a, (uint64_t)fold->right.constant);
    if (fold->condition & IR_UNSIGNED)
        return NO_VALUE;
    return fold_truth(fold, ir_condition_holds(fold->condition, 0, fold->right.constant));
}

// trunc(x) == c => x == c, if the truncation lost only zeros.
static Value compare_truncation(const Fold *fold) {
    if (as_unsigned(fold) != fold->condition || !fold_may_search(fold) ||
        !ir_is_word(ir_type_of(fold->function, fold->left.a)) ||
        ir_possible_bits(fold->function, fold->left.a) > fold->mask)
        return NO_VALUE;
    return compare_int(fold, fold->left.a, fold_unsigned(fold));
}

// ext(x) < ext(y) => x < y
static Value compare_extensions(const Fold *fold) {
    if (ir_type_of(fold->function, fold->left.a) != ir_type_of(fold->function, fold->right.a))
        return NO_VALUE;
    IrCondition condition = fold->left.op == IR_ZEXT ? as_unsigned(fold) : fold->condition;
    return ir_compare(fold->builder, condition, fold->left.a, fold->right.a);
}

// A pointer compares as the integer that it is cast to or from.
static Value compare_cast(const Fold *fold) {
    if (!ir_is_word(ir_type_of(fold->function, fold->left.a)))
        return NO_VALUE;
    if (fold->right.op == IR_CONST)
        return compare_int(fold, fold->left.a, (uint64_t)fold->right.constant);
    bool same_type = ir_type_of(fold->function, fold->left.a) == ir_type_of(fold->function, fold->right.a);
    return same_type ? compare(fold, fold->left.a, fold->right.a) : NO_VALUE;
}

// -x == c => x == -c
static Value compare_negation(const Fold *fold) {
    return is_equality(fold) ? compare_int(fold, fold->left.a, -(uint64_t)fold->right.constant) : NO_VALUE;
}

// x - y == 0 => x == y;  x ^ y == 0 => x == y;  (x ^ c) == d => x == (c ^ d)
static Value compare_difference(const Fold *fold) {
    if (!is_equality(fold))
        return NO_VALUE;
    if (fold->left.op == IR_XOR && ir_op(fold->function, fold->left.b) == IR_CONST)
        return compare_int(fold, fold->left.a, (uint64_t)(fold->left.constant ^ fold->right.constant));
    return fold->right.constant == 0 ? compare(fold, fold->left.a, fold->left.b) : NO_VALUE;
}

// (x > y) - (x < y) < 0 => x < y, and likewise for the other conditions.
static Value compare_three_way(const Fold *fold) {
    const IrFunction *function = fold->function;
    const IrInstr *plus = ir_instr(function, fold->left.a);
    const IrInstr *minus = ir_instr(function, fold->left.b);
    if (fold->right.constant != 0 || (fold->condition & IR_UNSIGNED) || plus->op != IR_CMP || minus->op != IR_CMP ||
        plus->bits.low != minus->bits.low || plus->aux != ir_swap_condition(minus->aux) || (plus->aux & IR_EQ) ||
        plus->aux == IR_NE)
        return NO_VALUE;
    IrCondition condition = plus->aux & IR_GT ? fold->condition : ir_swap_condition(fold->condition);
    condition |= is_equality(fold) ? 0 : plus->aux & IR_UNSIGNED;
    return ir_compare(fold->builder, condition, plus->arg[0], plus->arg[1]);
}

// bswap(x) == bswap(y) => x == y, and likewise with a constant.
static Value compare_swapped(const Fold *fold) {
    if (!is_equality(fold))
        return NO_VALUE;
    return compare(fold, fold->left.a, ir_unary(fold->builder, IR_BSWAP, fold->right.value));
}

// x + c == d => x == d - c. Not for d = 0: the addition sets the flags for that, and a counter stays in one register.
static Value compare_sum(const Fold *fold) {
    if (!is_equality(fold) || fold->right.constant == 0 || ir_op(fold->function, fold->left.a) == IR_PHI)
        return NO_VALUE;
    return compare_int(fold, fold->left.a, (uint64_t)fold->right.constant - (uint64_t)fold->left.constant);
}

// x + y < x => y < 0, if the sum does not wrap.
static Value compare_sum_with_term(const Fold *fold) {
    bool is_exact = is_equality(fold) || (!(fold->condition & IR_UNSIGNED) && (fold->left.flags & IR_NO_SIGNED_WRAP));
    if (!is_exact || (fold->left.a != fold->right.value && fold->left.b != fold->right.value))
        return NO_VALUE;
    return compare_int(fold, fold->left.a == fold->right.value ? fold->left.b : fold->left.a, 0);
}

// x + y == x + z => y == z, for pointers too.
static Value compare_sums(const Fold *fold) {
    if (!is_equality(fold) || fold->left.a != fold->right.a)
        return NO_VALUE;
    return compare(fold, fold->left.b, fold->right.b);
}

// (x & 2^n) == 2^n => (x & 2^n) != 0
static Value compare_single_bit(const Fold *fold) {
    if (!is_equality(fold) || fold->left.b != fold->right.value || !is_power_of_two(fold_unsigned(fold)))
        return NO_VALUE;
    return ir_compare_int(fold->builder, ir_invert_condition(IR_CMP, fold->condition), fold->left.value, 0);
}

// ((x >> c) & d) == 0 => (x & (d << c)) == 0;  (zext(x) & d) == 0 => (x & d) == 0
static Value test_bits_in_place(const Fold *fold) {
    const IrFunction *function = fold->function;
    Value inner = fold->left.a;
    uint64_t tested = (uint64_t)fold->left.constant & fold->mask;
    int64_t count = 0;
    if (!is_equality(fold) || fold->right.constant != 0)
        return NO_VALUE;
    if (ir_op(function, inner) != IR_ZEXT &&
        (ir_op(function, inner) != IR_LSHR || !ir_get_int(function, ir_arg(function, inner, 1), &count) ||
         (uint64_t)count >= fold->bits || tested > (uint64_t)INT32_MAX >> count))
        return NO_VALUE;
    return compare_int(fold, fold_build_int(fold, IR_AND, ir_arg(function, inner, 0), tested << count), 0);
}

// x << c < 0 => x < 0, and likewise for other conditions and shifts that keep the sign or lose no bit;
// x >>u c == 0 => x <u 2^c
static Value compare_shifted_with_zero(const Fold *fold) {
    const FoldOperand *shift = &fold->left;
    if (fold->right.constant != 0 || (fold->condition & IR_UNSIGNED) || (uint64_t)shift->constant >= fold->bits)
        return NO_VALUE;
    bool keeps_sign = shift->op == IR_ASHR || (shift->flags & IR_NO_SIGNED_WRAP);
    bool keeps_bits = shift->flags & (IR_NO_SIGNED_WRAP | IR_NO_UNSIGNED_WRAP | IR_EXACT);
    bool tests_sign = fold->condition == IR_LT || fold->condition == IR_GE;
    if ((keeps_sign || is_equality(fold)) && (keeps_bits || tests_sign))
        return compare_int(fold, shift->a, 0);
    if (shift->op != IR_LSHR || !is_equality(fold) || shift->constant >= 31)
        return NO_VALUE;
    return ir_compare_int(fold->builder, fold->condition == IR_EQ ? IR_ULT : IR_UGE, shift->a,
                          (int64_t)1 << shift->constant);
}

// x % 2^n == 0 => (x & (2^n - 1)) == 0, signed.
static Value compare_remainder(const Fold *fold) {
    if (!is_equality(fold) || fold->right.constant != 0 || !is_power_of_two((uint64_t)fold->left.constant & fold->mask))
        return NO_VALUE;
    return compare_int(fold, fold_build_int(fold, IR_AND, fold->left.a, (uint64_t)fold->left.constant - 1), 0);
}

// x / c < d => x < c * d, unsigned.
static Value compare_quotient(const Fold *fold) {
    uint64_t divisor = (uint64_t)fold->left.constant & fold->mask;
    // The least quotient on the upper side of the comparison.
    uint64_t least = fold_unsigned(fold) + (fold->condition == IR_ULE || fold->condition == IR_UGT);
    if (!(fold->condition & IR_UNSIGNED) || !divisor || !least || least > fold->mask / divisor)
        return NO_VALUE;
    return ir_compare_int(fold->builder, fold->condition & IR_LT ? IR_ULT : IR_UGE, fold->left.a,
                          (int64_t)(least * divisor));
}

// x % c == 0 => x * inverse(c) <= greatest / c, for an odd c: the multiples of c are what that maps to their quotients.
static Value compare_unsigned_remainder(const Fold *fold) {
    uint64_t divisor = (uint64_t)fold->left.constant & fold->mask;
    if (!is_equality(fold) || fold->right.constant != 0 || !(divisor & 1))
        return NO_VALUE;
    Value product = fold_build_int(fold, IR_MUL, fold->left.a, odd_inverse(divisor));
    return ir_compare_int(fold->builder, fold->condition == IR_EQ ? IR_ULE : IR_UGT, product,
                          (int64_t)(fold->mask / divisor));
}

// The size of the object that an address lies in, if no other object or null can have that address; else 0.
static uint64_t distinct_size(const IrFunction *function, const IrInstr *address) {
    if (address->op == IR_SLOT)
        return function->slots.items[address->address.base].size;
    const IrSymbol *symbol = ir_symbol_of(function, address);
    bool is_distinct = ir_definition_is_final(function->module, symbol) && !symbol->is_mergeable && !symbol->is_aliased;
    // While the unit is being read, an alias may still come.
    if (!is_distinct || function->is_growing || symbol->kind == IR_LABEL)
        return 0;
    return symbol->kind == IR_FUNCTION ? 1 : symbol->size;
}

static Value compare_addresses(const Fold *fold) {
    const IrInstr *a = ir_instr(fold->function, fold->left.value);
    const IrInstr *b = ir_instr(fold->function, fold->right.value);
    if (a->op == b->op && a->address.base == b->address.base)
        return fold_truth(fold, ir_condition_holds(fold->condition & IR_ORDERED, a->address.offset, b->address.offset));
    if (!is_equality(fold) || (uint64_t)a->address.offset >= distinct_size(fold->function, a))
        return NO_VALUE;
    bool differs = a->op != b->op || (uint64_t)b->address.offset < distinct_size(fold->function, b);
    return differs ? fold_truth(fold, fold->condition == IR_NE) : NO_VALUE;
}

static Value compare_address_with_null(const Fold *fold) {
    const IrInstr *address = ir_instr(fold->function, fold->left.value);
    if (!is_equality(fold) || fold->right.constant != 0)
        return NO_VALUE;
    if (address->op == IR_GLOBAL) {
        const IrSymbol *symbol = ir_symbol_of(fold->function, address);
        bool may_be_null = symbol->linkage == IR_WEAK || symbol->alias ||
                           !fold->function->options.delete_null_pointer_checks || fold->function->is_growing;
        if (may_be_null && symbol->linkage != IR_PRIVATE)
            return NO_VALUE;
    }
    return fold_truth(fold, fold->condition == IR_NE);
}

const FoldRule fold_cmp[] = {
    {ANY, SAME, compare_with_itself},
    {IR_NEG, IR_CONST, compare_negation},
    {ANY, IR_CONST, compare_with_limit},
    {ANY, IR_CONST, compare_test},
    {IR_ZEXT, IR_CONST, compare_extension},
    {IR_SEXT, IR_CONST, compare_extension},
    {IR_TRUNC, IR_CONST, compare_truncation},
    {IR_SELECT, IR_CONST, fold_into_constant_select},
    {IR_GLOBAL, IR_CONST, compare_address_with_null},
    {IR_SLOT, IR_CONST, compare_address_with_null},
    {IR_BITCAST, IR_CONST, compare_cast},
    {ANY, IR_CONST, compare_known_bits},
    {IR_SUB, IR_CONST, compare_three_way},
    {IR_SUB, IR_CONST, compare_difference},
    {IR_BSWAP, IR_CONST, compare_swapped},
    {IR_BSWAP, IR_BSWAP, compare_swapped},
    {IR_XOR, IR_CONST, compare_difference},
    {IR_ADD | BY_CONSTANT, IR_CONST, compare_sum},
    {IR_AND | BY_CONSTANT, IR_CONST, compare_single_bit},
    {IR_AND | BY_CONSTANT, IR_CONST, test_bits_in_place},
    {IR_SHL | BY_CONSTANT, IR_CONST, compare_shifted_with_zero},
    {IR_LSHR | BY_CONSTANT, IR_CONST, compare_shifted_with_zero},
    {IR_ASHR | BY_CONSTANT, IR_CONST, compare_shifted_with_zero},
    {IR_SREM | BY_CONSTANT, IR_CONST, compare_remainder},
    {IR_UREM | BY_CONSTANT, IR_CONST, compare_unsigned_remainder},
    {IR_UDIV | BY_CONSTANT, IR_CONST, compare_quotient},
    {IR_ZEXT, IR_ZEXT, compare_extensions},
    {IR_SEXT, IR_SEXT, compare_extensions},
    {IR_BITCAST, IR_BITCAST, compare_cast},
    {IR_ADD, ANY, compare_sum_with_term},
    {IR_ADD, IR_ADD, compare_sums},
    {IR_PTRADD, IR_PTRADD, compare_sums},
    {IR_GLOBAL, IR_GLOBAL, compare_addresses},
    {IR_SLOT, IR_SLOT, compare_addresses},
    {IR_SLOT, IR_GLOBAL, compare_addresses},
    {0},
};
