// Fold rules that make one comparison of the `and` or `or` of two. An `or` is false where both its tests are, so each
// rule intersects the sets on which the tests have the outcome that it is about. In the comments, c and d are
// constants.
#include "ir/fold_rule.h"
#include "ir/interval.h"

// The value that a comparison with a constant tests, and the interval on which it has the given outcome.
static Value tested_interval(const IrFunction *function, const FoldOperand *test, bool outcome, Interval *interval) {
    IrType type = ir_type_of(function, test->a);
    IrCondition condition = outcome ? test->aux : ir_invert_condition(IR_CMP, test->aux);
    if (ir_op(function, test->b) != IR_CONST || !ir_is_word(type) || ir_is_pointer(type) ||
        !interval_of_condition(condition, test->constant, ir_type_bits(type), interval))
        return NO_VALUE;
    int64_t added;
    if (ir_op(function, test->a) != IR_ADD || !ir_get_int(function, ir_arg(function, test->a, 1), &added))
        return test->a;
    *interval = interval_slide(*interval, -(uint64_t)added, ir_type_bits(type));
    return ir_arg(function, test->a, 0);
}

// Fails if the intersection is empty or in two parts.
static bool intersect(Interval a, Interval b, unsigned bits, Interval *both) {
    if (!interval_has(a, b.first, bits))
        SWAP(Interval, a, b);
    if (!interval_has(a, b.first, bits) || (a.first != b.first && interval_has(b, a.first, bits)))
        return false;
    uint64_t span = MIN(interval_span(b, bits), interval_span((Interval){b.first, a.last}, bits));
    *both = (Interval){b.first, (b.first + span) & low_mask(bits)};
    return true;
}

// x >= c && x <= d => x - c <=u d - c;  x < y || x == y => x <= y
Value fold_join_comparisons(const Fold *fold) {
    const FoldOperand *left = &fold->left;
    const FoldOperand *right = &fold->right;
    bool is_and = fold->op == IR_AND;
    if (left->a == right->a && left->b == right->b && !((left->aux ^ right->aux) & IR_UNSIGNED)) {
        IrCondition joined = is_and ? left->aux & right->aux : left->aux | right->aux;
        IrCondition outcomes = joined & IR_ORDERED;
        if (outcomes == 0 || outcomes == IR_ORDERED)
            return fold_truth(fold, outcomes);
        return ir_compare(fold->builder, outcomes == IR_EQ || outcomes == IR_NE ? outcomes : joined, left->a, left->b);
    }
    Interval first;
    Interval second;
    Interval both;
    Value tested = tested_interval(fold->function, left, is_and, &first);
    unsigned bits = ir_type_bits(ir_type_of(fold->function, tested));
    if (!tested || tested != tested_interval(fold->function, right, is_and, &second) ||
        !intersect(first, second, bits, &both))
        return NO_VALUE;
    Value distance = fold_build_int(fold, IR_ADD, tested, -both.first);
    return ir_compare_int(fold->builder, is_and ? IR_ULE : IR_UGT, distance, (int64_t)interval_span(both, bits));
}

// The test has a given outcome exactly if (subject & mask) == bits.
typedef struct {
    Value subject;
    uint64_t mask, bits;
} BitPattern;

static bool tested_pattern(const IrFunction *function, const FoldOperand *test, bool outcome, BitPattern *pattern) {
    IrType type = ir_type_of(function, test->a);
    IrCondition condition = outcome ? test->aux : ir_invert_condition(IR_CMP, test->aux);
    if (ir_op(function, test->b) != IR_CONST || !ir_is_word(type) || ir_is_pointer(type))
        return false;
    uint64_t all = low_mask(ir_type_bits(type));
    *pattern = (BitPattern){test->a, all, (uint64_t)test->constant & all};
    int64_t mask;
    if (ir_op(function, test->a) == IR_AND && ir_get_int(function, ir_arg(function, test->a, 1), &mask))
        *pattern = (BitPattern){ir_arg(function, test->a, 0), (uint64_t)mask & all, pattern->bits};
    if (pattern->bits & ~pattern->mask)
        return false;
    if (condition == IR_NE)
        pattern->bits ^= pattern->mask;
    return condition == IR_EQ || (condition == IR_NE && is_power_of_two(pattern->mask));
}

static Value test_pattern(const Fold *fold, BitPattern pattern, bool outcome) {
    Value masked = fold_build_int(fold, IR_AND, pattern.subject, pattern.mask);
    return ir_compare_int(fold->builder, outcome ? IR_EQ : IR_NE, masked, (int64_t)pattern.bits);
}

// (x & c) == 0 && (x & d) == 0 => (x & (c | d)) == 0;  x == 0 && y == 0 => (x | y) == 0
Value fold_join_patterns(const Fold *fold) {
    bool outcome = fold->op == IR_AND;
    BitPattern a;
    BitPattern b;
    if (!tested_pattern(fold->function, &fold->left, outcome, &a) ||
        !tested_pattern(fold->function, &fold->right, outcome, &b))
        return NO_VALUE;
    if (a.subject == b.subject && ((a.bits ^ b.bits) & a.mask & b.mask))
        return fold_truth(fold, !outcome);
    if (a.subject == b.subject)
        return test_pattern(fold, (BitPattern){a.subject, a.mask | b.mask, a.bits | b.bits}, outcome);
    if (a.bits || b.bits || a.mask != b.mask ||
        ir_type_of(fold->function, a.subject) != ir_type_of(fold->function, b.subject))
        return NO_VALUE;
    return test_pattern(fold, (BitPattern){fold_build(fold, IR_OR, a.subject, b.subject), a.mask, 0}, outcome);
}

// x == c || x == d => (x & ~(c ^ d)) == (c & d), if c and d differ in one bit.
Value fold_join_alternatives(const Fold *fold) {
    bool outcome = fold->op == IR_OR;
    BitPattern a;
    BitPattern b;
    if (!tested_pattern(fold->function, &fold->left, outcome, &a) ||
        !tested_pattern(fold->function, &fold->right, outcome, &b) || a.subject != b.subject || a.mask != b.mask ||
        !is_power_of_two(a.bits ^ b.bits))
        return NO_VALUE;
    return test_pattern(fold, (BitPattern){a.subject, a.mask & ~(a.bits ^ b.bits), a.bits & b.bits}, outcome);
}
