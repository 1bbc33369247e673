// Fold rules for selects. Here `left` is the condition, `right` the value if it is true, and `third` the other.
// In the comments, c is a constant.
#include "ir/fold_rule.h"

static Value select_by_constant(const Fold *fold) {
    return fold->left.constant ? fold->right.value : fold->third;
}

static Value select_either(const Fold *fold) {
    if (fold->right.value == fold->third || ir_op(fold->function, fold->third) == IR_UNDEF)
        return fold->right.value;
    return fold->right.op == IR_UNDEF ? fold->third : NO_VALUE;
}

// !t ? x : y => t ? y : x
static Value select_by_negation(const Fold *fold) {
    if (fold->left.constant != 1)
        return NO_VALUE;
    return ir_select(fold->builder, fold->left.a, fold->third, fold->right.value);
}

// x < 0 ? -1 : 0 => x >>s (width - 1);  (x & 2^m) ? 2^n : 0 => (x & 2^m) shifted
static Value select_moved_bit(const Fold *fold) {
    const IrFunction *function = fold->function;
    Value x = fold->left.a;
    if (!ir_is_int(function, fold->third, 0) || !ir_is_int(function, fold->left.b, 0) ||
        ir_type_of(function, x) != fold->type || !ir_is_integer(fold->type))
        return NO_VALUE;
    unsigned bits = ir_type_bits(fold->type);
    if (fold->left.aux == IR_LT && fold->right.constant == -1)
        return fold_build_int(fold, IR_ASHR, x, bits - 1);
    uint64_t from = ir_possible_bits(function, x);
    uint64_t to = (uint64_t)fold->right.constant & low_mask(bits);
    if (fold->left.aux != IR_NE || !is_power_of_two(from) || !is_power_of_two(to))
        return NO_VALUE;
    return to >= from ? fold_build_int(fold, IR_SHL, x, floor_log2(to / from))
                      : fold_build_int(fold, IR_LSHR, x, floor_log2(from / to));
}

// t ? c + 1 : c => t + c;  t ? 2^n : 0 => t << n;  and the same with the arms exchanged.
static Value select_constants(const Fold *fold) {
    int64_t other;
    if (!ir_is_integer(fold->type) || !ir_get_int(fold->function, fold->third, &other))
        return NO_VALUE;
    uint64_t mask = low_mask(ir_type_bits(fold->type));
    for (unsigned exchanged = 0; exchanged < 2; exchanged++) {
        uint64_t base = (uint64_t)(exchanged ? fold->right.constant : other);
        uint64_t step = ((uint64_t)(exchanged ? other : fold->right.constant) - base) & mask;
        if (step != 1 && !(base == 0 && (is_power_of_two(step) || step == mask)))
            continue;
        Value test = exchanged ? ir_not_truth(fold->builder, fold->left.value) : fold->left.value;
        Value scaled = fold_build_int(fold, IR_MUL, ir_resize(fold->builder, fold->type, test, false), step);
        return fold_build_int(fold, IR_ADD, scaled, base);
    }
    return NO_VALUE;
}

// t ? u : 0 => t & u;  t ? 1 : u => t | u;  and their kin, for a test u.
static Value select_test(const Fold *fold) {
    bool constant_if_true = fold->right.op == IR_CONST;
    Value test = constant_if_true ? fold->third : fold->right.value;
    int64_t constant;
    if (fold->type != IR_TRUTH ||
        !ir_get_int(fold->function, constant_if_true ? fold->right.value : fold->third, &constant) ||
        (uint64_t)constant > 1 || !ir_is_test(fold->function, test))
        return NO_VALUE;
    Value guard = constant_if_true == constant ? fold->left.value : ir_not_truth(fold->builder, fold->left.value);
    return fold_build(fold, constant ? IR_OR : IR_AND, guard, test);
}

// x == y ? x : y => y. Not for pointers, which may be equal and yet lead to different objects.
static Value select_equal(const Fold *fold) {
    bool arms_are_operands = (fold->left.a == fold->right.value && fold->left.b == fold->third) ||
                             (fold->left.b == fold->right.value && fold->left.a == fold->third);
    if (!arms_are_operands || ir_is_pointer(fold->type))
        return NO_VALUE;
    return fold->left.aux == IR_EQ ? fold->third : fold->left.aux == IR_NE ? fold->right.value : NO_VALUE;
}

// t ? x + 1 : x => x + t;  t ? x - 1 : x => x - t;  and the same with the arms exchanged.
static Value select_step(const Fold *fold) {
    const IrFunction *function = fold->function;
    for (unsigned exchanged = 0; exchanged < 2 && ir_is_word(fold->type); exchanged++) {
        Value sum = exchanged ? fold->third : fold->right.value;
        Value base = exchanged ? fold->right.value : fold->third;
        int64_t step;
        if (ir_op(function, sum) != IR_ADD || ir_arg(function, sum, 0) != base ||
            !ir_get_int(function, ir_arg(function, sum, 1), &step) || (step != 1 && step != -1))
            continue;
        Value test = exchanged ? ir_not_truth(fold->builder, fold->left.value) : fold->left.value;
        return fold_build(fold, step == 1 ? IR_ADD : IR_SUB, base, ir_resize(fold->builder, fold->type, test, false));
    }
    return NO_VALUE;
}

// t ? (t ? x : y) : z => t ? x : z
static Value select_nested(const Fold *fold) {
    return fold->right.a == fold->left.value ? ir_select(fold->builder, fold->left.value, fold->right.b, fold->third)
                                             : NO_VALUE;
}

const FoldRule fold_select[] = {
    {IR_CONST, ANY, select_by_constant},
    {ANY, ANY, select_either},
    {IR_XOR | BY_CONSTANT, ANY, select_by_negation},
    {IR_CMP, IR_CONST, select_moved_bit},
    {ANY, IR_CONST, select_constants},
    {ANY, ANY, select_test},
    {IR_CMP, ANY, select_equal},
    {ANY, ANY, select_step},
    {ANY, IR_SELECT, select_nested},
    {0},
};
