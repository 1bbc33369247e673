// Fold rules for bitwise logic, shifts and rotations. In the comments, c and d are constants.
#include "ir/fold_rule.h"

// x & 0 => 0;  x & -1 => x;  x | 0 => x;  x | -1 => -1;  x ^ 0 => x;  x ^ -1 => ~x
static Value trivial_mask(const Fold *fold) {
    if (fold->right.constant == (fold->op == IR_AND ? -1 : 0))
        return fold->left.value;
    if (fold->right.constant != 0 && fold->right.constant != -1)
        return NO_VALUE;
    return fold->op == IR_XOR ? ir_unary(fold->builder, IR_NOT, fold->left.value) : fold->right.value;
}

// The mask clears only bits that are clear, or keeps only bits that are known.
static Value mask_known_bits(const Fold *fold) {
    if (!fold_may_search(fold))
        return NO_VALUE;
    KnownBits known = ir_known_bits(fold->function, fold->left.value);
    uint64_t kept = fold_unsigned(fold);
    if ((kept | known.zeros) == fold->mask)
        return fold->left.value;
    return (kept & ~(known.zeros | known.ones)) == 0 ? fold_int(fold, kept & known.ones) : NO_VALUE;
}

// One side of an `or` or `xor` that has none of the bits that `wanted` names drops out.
static Value side_that_matters(const Fold *fold, uint64_t wanted) {
    if (!fold_may_search(fold))
        return NO_VALUE;
    if (!(ir_possible_bits(fold->function, fold->left.b) & wanted))
        return fold->left.a;
    return ir_possible_bits(fold->function, fold->left.a) & wanted ? NO_VALUE : fold->left.b;
}

// (x | y) & c => x & c, if y has no bit of c.
static Value mask_union(const Fold *fold) {
    Value side = side_that_matters(fold, fold_unsigned(fold));
    return side ? fold_build(fold, IR_AND, side, fold->right.value) : NO_VALUE;
}

// sext(x) & c => zext(x) & c, if c has none of the added bits.
static Value mask_extension(const Fold *fold) {
    if (fold_unsigned(fold) > low_mask(ir_type_bits(ir_type_of(fold->function, fold->left.a))))
        return NO_VALUE;
    return fold_build(fold, IR_AND, ir_convert(fold->builder, IR_ZEXT, fold->type, fold->left.a), fold->right.value);
}

// (x >>s c) & d => (x >>u c) & d, if d has none of the copies of the sign.
static Value mask_signed_shift(const Fold *fold) {
    if ((uint64_t)fold->left.constant >= fold->bits || fold_unsigned(fold) > fold->mask >> fold->left.constant)
        return NO_VALUE;
    return fold_build(fold, IR_AND, fold_build(fold, IR_LSHR, fold->left.a, fold->left.b), fold->right.value);
}

static bool left_holds_right(const Fold *fold) {
    return fold->left.a == fold->right.value || fold->left.b == fold->right.value;
}

// (x & y) & x => x & y;  (x | y) & x => x;  and their duals.
static Value absorb(const Fold *fold) {
    return !left_holds_right(fold) ? NO_VALUE : fold->left.op == fold->op ? fold->left.value : fold->right.value;
}

// ~x & x => 0;  ~x | x => -1;  ~x ^ x => -1
static Value with_complement(const Fold *fold) {
    return fold->left.a == fold->right.value ? fold_int(fold, fold->op == IR_AND ? 0 : UINT64_MAX) : NO_VALUE;
}

// zext(x) op zext(y) => zext(x op y)
static Value logic_before_extension(const Fold *fold) {
    IrType type = ir_type_of(fold->function, fold->left.a);
    if (type != ir_type_of(fold->function, fold->right.a) || type < IR_I32)
        return NO_VALUE;
    return ir_convert(fold->builder, IR_ZEXT, fold->type, fold_build(fold, fold->op, fold->left.a, fold->right.a));
}

const FoldRule fold_and[] = {
    {ANY, IR_CONST, trivial_mask},
    {IR_AND | BY_CONSTANT, IR_CONST, fold_merge_constants},
    {ANY, IR_CONST, mask_known_bits},
    {IR_OR, IR_CONST, mask_union},
    {IR_XOR, IR_CONST, mask_union},
    {IR_SEXT, IR_CONST, mask_extension},
    {IR_ASHR | BY_CONSTANT, IR_CONST, mask_signed_shift},
    {IR_SELECT, IR_CONST, fold_into_constant_select},
    {ANY, SAME, fold_to_left},
    {IR_AND, ANY, absorb},
    {IR_OR, ANY, absorb},
    {IR_NOT, ANY, with_complement},
    {IR_ZEXT, IR_ZEXT, logic_before_extension},
    {IR_CMP, IR_CMP, fold_join_comparisons},
    {IR_CMP, IR_CMP, fold_join_patterns},
    {IR_CMP, IR_CMP, fold_join_alternatives},
    {0},
};

// (x & c) | (x & d) => x & (c | d)
static Value unite_masks(const Fold *fold) {
    if (fold->left.a != fold->right.a)
        return NO_VALUE;
    return fold_build(fold, IR_AND, fold->left.a, fold_build(fold, fold->op, fold->left.b, fold->right.b));
}

// Looks through a mask that keeps a count below the width.
static Value unmasked_count(const Fold *fold, Value count) {
    bool is_masked = ir_op(fold->function, count) == IR_AND &&
                     ir_is_int(fold->function, ir_arg(fold->function, count, 1), fold->bits - 1);
    return is_masked ? ir_arg(fold->function, count, 0) : count;
}

// Whether `other` is the width less `count`, or, if `may_be_zero`, that modulo the width.
static bool is_opposite_count(const Fold *fold, Value count, Value other, bool may_be_zero) {
    const IrFunction *function = fold->function;
    if (may_be_zero) {
        count = unmasked_count(fold, count);
        other = unmasked_count(fold, other);
    }
    if (ir_op(function, other) == IR_NEG)
        return may_be_zero && unmasked_count(fold, ir_arg(function, other, 0)) == count;
    if (ir_op(function, other) != IR_SUB || !ir_is_int(function, ir_arg(function, other, 0), fold->bits))
        return false;
    return (may_be_zero ? unmasked_count(fold, ir_arg(function, other, 1)) : ir_arg(function, other, 1)) == count;
}

// (x << n) | (x >> (width - n)) => x rotated
Value fold_to_rotation(const Fold *fold) {
    Value up = fold->left.b;
    Value down = fold->right.b;
    if (fold->left.a != fold->right.a)
        return NO_VALUE;
    if (ir_op(fold->function, up) == IR_CONST && ir_op(fold->function, down) == IR_CONST)
        return fold->left.constant + fold->right.constant == fold->bits ? fold_build(fold, IR_ROTL, fold->left.a, up)
                                                                        : NO_VALUE;
    // With a count of zero both sides are x, and only `or` then gives x.
    if (is_opposite_count(fold, up, down, fold->op == IR_OR))
        return fold_build(fold, IR_ROTL, fold->left.a, up);
    return is_opposite_count(fold, down, up, fold->op == IR_OR) ? fold_build(fold, IR_ROTR, fold->left.a, down)
                                                                : NO_VALUE;
}

const FoldRule fold_or[] = {
    {ANY, IR_CONST, trivial_mask},
    {IR_OR | BY_CONSTANT, IR_CONST, fold_merge_constants},
    {IR_SELECT, IR_CONST, fold_into_constant_select},
    {ANY, SAME, fold_to_left},
    {IR_AND, ANY, absorb},
    {IR_OR, ANY, absorb},
    {IR_NOT, ANY, with_complement},
    {IR_AND | BY_CONSTANT, IR_AND | BY_CONSTANT, unite_masks},
    {IR_SHL, IR_LSHR, fold_to_rotation},
    {IR_ZEXT, IR_ZEXT, logic_before_extension},
    {IR_CMP, IR_CMP, fold_join_comparisons},
    {IR_CMP, IR_CMP, fold_join_patterns},
    {IR_CMP, IR_CMP, fold_join_alternatives},
    {0},
};

// (x < y) ^ 1 => x >= y
static Value invert_comparison(const Fold *fold) {
    if (fold->right.constant != 1)
        return NO_VALUE;
    return ir_compare_flagged(fold->builder, ir_invert_condition(fold->left.op, fold->left.aux), fold->left.flags,
                              fold->left.a, fold->left.b);
}

// (x ^ y) ^ x => y
static Value cancel_xor(const Fold *fold) {
    return !left_holds_right(fold) ? NO_VALUE : fold->left.a == fold->right.value ? fold->left.b : fold->left.a;
}

const FoldRule fold_xor[] = {
    {ANY, IR_CONST, trivial_mask},
    {IR_XOR | BY_CONSTANT, IR_CONST, fold_merge_constants},
    {IR_CMP, IR_CONST, invert_comparison},
    {IR_FCMP, IR_CONST, invert_comparison},
    {IR_SELECT, IR_CONST, fold_into_constant_select},
    {ANY, SAME, fold_to_zero},
    {IR_XOR, ANY, cancel_xor},
    {IR_NOT, ANY, with_complement},
    {IR_AND | BY_CONSTANT, IR_AND | BY_CONSTANT, unite_masks},
    {IR_SHL, IR_LSHR, fold_to_rotation},
    {IR_ZEXT, IR_ZEXT, logic_before_extension},
    {0},
};

// ~(x + c) => ~c - x
static Value complement_sum(const Fold *fold) {
    return fold_build(fold, IR_SUB, fold_int(fold, ~(uint64_t)fold->left.constant), fold->left.a);
}

// ~-x => x - 1
static Value complement_negation(const Fold *fold) {
    return fold_build_int(fold, IR_ADD, fold->left.a, -1);
}

const FoldRule fold_not[] = {
    {IR_NOT, ANY, fold_to_inner},
    {IR_ADD | BY_CONSTANT, ANY, complement_sum},
    {IR_NEG, ANY, complement_negation},
    {0},
};

const FoldRule fold_bswap[] = {
    {IR_BSWAP, ANY, fold_to_inner},
    {0},
};

static bool both_counts_fit(const Fold *fold) {
    return (uint64_t)fold->left.constant < fold->bits && (uint64_t)fold->right.constant < fold->bits;
}

// 0 shifted is 0, and -1 shifted with its sign is -1.
static Value shift_uniform_bits(const Fold *fold) {
    return fold->left.constant == 0 || (fold->left.constant == -1 && fold->op == IR_ASHR) ? fold->left.value : NO_VALUE;
}

// (x << c) << d => x << (c + d), and likewise to the right.
static Value merge_shifts(const Fold *fold) {
    if (!both_counts_fit(fold))
        return NO_VALUE;
    int64_t count = fold->left.constant + fold->right.constant;
    if (count >= fold->bits && fold->op != IR_ASHR)
        return fold_int(fold, 0);
    Value merged = ir_int(fold->function, IR_I32, MIN(count, fold->bits - 1));
    return ir_binary_flagged(fold->builder, fold->op, fold->flags & fold->left.flags, fold->left.a, merged);
}

// (x >> c) << c => x & -2^c, or x if nothing was lost.
static Value shift_back_left(const Fold *fold) {
    int64_t more = fold->right.constant - fold->left.constant;
    if (!both_counts_fit(fold) || more < 0)
        return NO_VALUE;
    if (fold->left.flags & IR_EXACT)
        return fold_build_int(fold, IR_SHL, fold->left.a, (uint64_t)more);
    return more ? NO_VALUE : fold_build_int(fold, IR_AND, fold->left.a, UINT64_MAX << fold->left.constant);
}

// (x * c) << d => x * (c << d)
static Value shift_product(const Fold *fold) {
    return fold_build(fold, IR_MUL, fold->left.a, fold_build(fold, IR_SHL, fold->left.b, fold->right.value));
}

// ((x >> c) & d) << e => (x >> (c - e)) & (d << e), through an extension too: how interpreters index by a field of an
// instruction. Not for the small shifts that an address does for free.
static Value shift_field(const Fold *fold) {
    enum { LARGEST_FREE_SHIFT = 3 };
    const IrFunction *function = fold->function;
    Value field = fold->left.op == IR_ZEXT ? fold->left.a : fold->left.value;
    uint64_t up = (uint64_t)fold->right.constant;
    int64_t mask;
    int64_t down;
    if (up <= LARGEST_FREE_SHIFT || ir_op(function, field) != IR_AND || ir_type_of(function, field) < IR_I32 ||
        !ir_get_int(function, ir_arg(function, field, 1), &mask))
        return NO_VALUE;
    Value shifted = ir_arg(function, field, 0);
    if (ir_op(function, shifted) != IR_LSHR || !ir_get_int(function, ir_arg(function, shifted, 1), &down) ||
        up > (uint64_t)down || up >= 32 || (uint64_t)mask > (uint64_t)INT32_MAX >> up)
        return NO_VALUE;
    Value moved = fold_build_int(fold, IR_LSHR, ir_arg(function, shifted, 0), (uint64_t)down - up);
    return ir_resize(fold->builder, fold->type, fold_build_int(fold, IR_AND, moved, (uint64_t)mask << up), false);
}

const FoldRule fold_shl[] = {
    {ANY, IR_CONST, fold_right_zero},
    {IR_CONST, ANY, shift_uniform_bits},
    {IR_SHL | BY_CONSTANT, IR_CONST, merge_shifts},
    {IR_LSHR | BY_CONSTANT, IR_CONST, shift_back_left},
    {IR_ASHR | BY_CONSTANT, IR_CONST, shift_back_left},
    {IR_MUL | BY_CONSTANT, IR_CONST, shift_product},
    {IR_AND | BY_CONSTANT, IR_CONST, shift_field},
    {IR_ZEXT, IR_CONST, shift_field},
    {IR_SELECT, IR_CONST, fold_into_constant_select},
    {0},
};

// (x << c) >> c => x, extended from its low bits unless nothing was lost.
static Value shift_back_right(const Fold *fold) {
    if (!both_counts_fit(fold) || fold->left.b != fold->right.value)
        return NO_VALUE;
    if (fold->left.flags & (fold->op == IR_ASHR ? IR_NO_SIGNED_WRAP : IR_NO_UNSIGNED_WRAP))
        return fold->left.a;
    unsigned kept = fold->bits - (unsigned)fold->right.constant;
    if (fold->op == IR_LSHR)
        return fold_build_int(fold, IR_AND, fold->left.a, low_mask(kept));
    if (kept < 8 || !is_power_of_two(kept))
        return NO_VALUE;
    Value low = ir_convert(fold->builder, IR_TRUNC, ir_integer_type(kept / 8), fold->left.a);
    return ir_convert(fold->builder, IR_SEXT, fold->type, low);
}

// (x | y) >> c => x >> c, if all of y is shifted out.
static Value shift_union(const Fold *fold) {
    if ((uint64_t)fold->right.constant >= fold->bits)
        return NO_VALUE;
    Value side = side_that_matters(fold, UINT64_MAX << fold->right.constant);
    return side ? fold_build(fold, fold->op, side, fold->right.value) : NO_VALUE;
}

// All bits that may be set are shifted out.
static Value shift_all_out(const Fold *fold) {
    bool is_zero = fold_may_search(fold) && (uint64_t)fold->right.constant < fold->bits &&
                   ir_possible_bits(fold->function, fold->left.value) >> fold->right.constant == 0;
    return is_zero ? fold_int(fold, 0) : NO_VALUE;
}

// (x >>s y) >>u (width - 1) => x >>u (width - 1)
static Value take_sign(const Fold *fold) {
    return fold->right.constant == fold->bits - 1 ? fold_build(fold, IR_LSHR, fold->left.a, fold->right.value)
                                                  : NO_VALUE;
}

const FoldRule fold_lshr[] = {
    {ANY, IR_CONST, fold_right_zero},
    {IR_CONST, ANY, shift_uniform_bits},
    {IR_LSHR | BY_CONSTANT, IR_CONST, merge_shifts},
    {IR_SHL | BY_CONSTANT, IR_CONST, shift_back_right},
    {IR_ASHR, IR_CONST, take_sign},
    {IR_OR, IR_CONST, shift_union},
    {ANY, IR_CONST, shift_all_out},
    {0},
};

static Value shift_without_sign(const Fold *fold) {
    if (!fold_may_search(fold) || !ir_is_nonnegative(fold->function, fold->left.value))
        return NO_VALUE;
    return ir_binary_flagged(fold->builder, IR_LSHR, fold->flags, fold->left.value, fold->right.value);
}

const FoldRule fold_ashr[] = {
    {ANY, IR_CONST, fold_right_zero},
    {IR_CONST, ANY, shift_uniform_bits},
    {IR_ASHR | BY_CONSTANT, IR_CONST, merge_shifts},
    {IR_SHL | BY_CONSTANT, IR_CONST, shift_back_right},
    {ANY, ANY, shift_without_sign},
    {0},
};

// A constant rotation is to the left, by less than the width.
static Value rotate_by_constant(const Fold *fold) {
    uint64_t count = (uint64_t)(fold->op == IR_ROTL ? fold->right.constant : -fold->right.constant) % fold->bits;
    if (count == 0)
        return fold->left.value;
    if (fold->op == IR_ROTL && count == (uint64_t)fold->right.constant)
        return NO_VALUE;
    return fold_build_int(fold, IR_ROTL, fold->left.value, count);
}

static Value rotate_by_masked_count(const Fold *fold) {
    Value count = unmasked_count(fold, fold->right.value);
    return count != fold->right.value ? fold_build(fold, fold->op, fold->left.value, count) : NO_VALUE;
}

const FoldRule fold_rotate[] = {
    {ANY, IR_CONST, rotate_by_constant},
    {ANY, IR_AND | BY_CONSTANT, rotate_by_masked_count},
    {0},
};
