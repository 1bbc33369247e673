// Fold rules for sums, products, quotients and addresses. In the comments, c and d are constants.
#include "ir/fold_rule.h"

// x + -y => x - y;  x - -y => x + y
static Value absorb_negation(const Fold *fold) {
    return fold_build(fold, fold->op == IR_ADD ? IR_SUB : IR_ADD, fold->left.value, fold->right.a);
}

// (x - y) + y => x
static Value add_back(const Fold *fold) {
    return fold->left.b == fold->right.value ? fold->left.a : NO_VALUE;
}

// (c - x) + d => (c + d) - x
static Value add_to_minuend(const Fold *fold) {
    if (ir_op(fold->function, fold->left.a) != IR_CONST)
        return NO_VALUE;
    return fold_build(fold, IR_SUB, fold_build(fold, IR_ADD, fold->left.a, fold->right.value), fold->left.b);
}

// -x + c => c - x;  ~x + c => (c - 1) - x
static Value add_to_negation(const Fold *fold) {
    Value minuend = fold_int(fold, (uint64_t)fold->right.constant - (fold->left.op == IR_NOT));
    return fold_build(fold, IR_SUB, minuend, fold->left.a);
}

// x + x => x << 1
static Value add_to_itself(const Fold *fold) {
    return ir_binary_flagged(fold->builder, IR_SHL, fold->flags, fold->left.value, ir_int(fold->function, IR_I32, 1));
}

// (x + c) op (y + d) => (x op y) + (c op d)
static Value gather_constants(const Fold *fold) {
    Value constant = fold_build(fold, fold->op, fold->left.b, fold->right.b);
    return fold_build(fold, IR_ADD, fold_build(fold, fold->op, fold->left.a, fold->right.a), constant);
}

const FoldRule fold_add[] = {
    {ANY, IR_CONST, fold_right_zero},
    {IR_ADD | BY_CONSTANT, IR_CONST, fold_merge_constants},
    {IR_SUB, IR_CONST, add_to_minuend},
    {IR_NEG, IR_CONST, add_to_negation},
    {IR_NOT, IR_CONST, add_to_negation},
    {IR_SELECT, IR_CONST, fold_into_constant_select},
    {ANY, IR_NEG, absorb_negation},
    {IR_SUB, ANY, add_back},
    {ANY, SAME, add_to_itself},
    {IR_SHL, IR_LSHR, fold_to_rotation},
    {IR_ADD | BY_CONSTANT, IR_ADD | BY_CONSTANT, gather_constants},
    {0},
};

// x - c => x + -c
static Value subtract_constant(const Fold *fold) {
    bool is_least = fold_unsigned(fold) == (uint64_t)1 << (fold->bits - 1);
    unsigned flags = is_least ? 0 : fold->flags & IR_NO_SIGNED_WRAP;
    Value negated = fold_int(fold, -(uint64_t)fold->right.constant);
    return ir_binary_flagged(fold->builder, IR_ADD, flags, fold->left.value, negated);
}

// 0 - x => -x;  -1 - x => ~x
static Value subtract_from_constant(const Fold *fold) {
    if (fold->left.constant != 0 && fold->left.constant != -1)
        return NO_VALUE;
    if (fold->left.constant)
        return ir_unary(fold->builder, IR_NOT, fold->right.value);
    uint16_t flags = fold->flags & IR_NO_SIGNED_WRAP;
    return ir_build(fold->builder,
                    (IrInstr){.op = IR_NEG, .type = fold->type, .flags = flags, .arg = {fold->right.value}});
}

// c - (x + d) => (c - d) - x
static Value subtract_sum_from_constant(const Fold *fold) {
    return fold_build(fold, IR_SUB, fold_build(fold, IR_SUB, fold->left.value, fold->right.b), fold->right.a);
}

// The other term of a sum that has `term` as one.
static Value other_term(const FoldOperand *sum, Value term) {
    return sum->a == term ? sum->b : sum->b == term ? sum->a : NO_VALUE;
}

// (x + y) - x => y
static Value cancel_left_term(const Fold *fold) {
    return other_term(&fold->left, fold->right.value);
}

// x - (x + y) => -y
static Value cancel_right_term(const Fold *fold) {
    Value rest = other_term(&fold->right, fold->left.value);
    return rest ? ir_unary(fold->builder, IR_NEG, rest) : NO_VALUE;
}

// (x + y) - (x + z) => y - z
static Value cancel_common_term(const Fold *fold) {
    Value common = other_term(&fold->right, fold->left.a) ? fold->left.a : fold->left.b;
    Value right_rest = other_term(&fold->right, common);
    return right_rest ? fold_build(fold, IR_SUB, other_term(&fold->left, common), right_rest) : NO_VALUE;
}

// x - (x - y) => y
static Value subtract_difference(const Fold *fold) {
    return fold->right.a == fold->left.value ? fold->right.b : NO_VALUE;
}

// Takes a pointer apart into a base and an offset from it.
static Value split_pointer(IrFunction *function, Value pointer, Value *offset) {
    IrInstr instr = *ir_instr(function, pointer);
    if (instr.op == IR_PTRADD) {
        *offset = ir_arg(function, pointer, 1);
        return ir_arg(function, pointer, 0);
    }
    bool is_address = ir_is_address(instr.op);
    *offset = ir_int(function, function->module->size_type, is_address ? instr.address.offset : 0);
    instr.address.offset = 0;
    return is_address ? ir_floating(function, &instr) : pointer;
}

// (p + i) - (p + j) => i - j, of pointers as integers.
static Value subtract_pointers(const Fold *fold) {
    IrFunction *function = fold->function;
    if (!ir_is_pointer(ir_type_of(function, fold->left.a)) || !ir_is_pointer(ir_type_of(function, fold->right.a)))
        return NO_VALUE;
    Value left_offset;
    Value right_offset;
    Value left_base = split_pointer(function, fold->left.a, &left_offset);
    if (left_base == fold->right.a)
        return left_offset;
    Value right_base = split_pointer(function, fold->right.a, &right_offset);
    return left_base == right_base ? fold_build(fold, IR_SUB, left_offset, right_offset) : NO_VALUE;
}

const FoldRule fold_sub[] = {
    {ANY, IR_CONST, subtract_constant},
    {ANY, SAME, fold_to_zero},
    {IR_CONST, ANY, subtract_from_constant},
    {IR_CONST, IR_ADD | BY_CONSTANT, subtract_sum_from_constant},
    {ANY, IR_NEG, absorb_negation},
    {IR_ADD, ANY, cancel_left_term},
    {ANY, IR_ADD, cancel_right_term},
    {IR_ADD, IR_ADD, cancel_common_term},
    {IR_ADD | BY_CONSTANT, IR_ADD | BY_CONSTANT, gather_constants},
    {ANY, IR_SUB, subtract_difference},
    {IR_BITCAST, IR_BITCAST, subtract_pointers},
    {0},
};

// -(x - y) => y - x
static Value negate_difference(const Fold *fold) {
    return fold_build(fold, IR_SUB, fold->left.b, fold->left.a);
}

// -(x * c) => x * -c
static Value negate_product(const Fold *fold) {
    return fold_build_int(fold, IR_MUL, fold->left.a, -(uint64_t)fold->left.constant);
}

// -(x >>u (width - 1)) => x >>s (width - 1)
static Value negate_sign(const Fold *fold) {
    return fold->left.constant == fold->bits - 1 ? fold_build(fold, IR_ASHR, fold->left.a, fold->left.b) : NO_VALUE;
}

const FoldRule fold_neg[] = {
    {IR_LSHR | BY_CONSTANT, ANY, negate_sign},
    {IR_NEG, ANY, fold_to_inner},
    {IR_SUB, ANY, negate_difference},
    {IR_MUL | BY_CONSTANT, ANY, negate_product},
    {0},
};

// x * 0 => 0;  x * -1 => -x;  x * 2^n => x << n
static Value multiply_by_constant(const Fold *fold) {
    if (fold->right.constant == 0)
        return fold->right.value;
    if (fold->right.constant == -1)
        return ir_unary(fold->builder, IR_NEG, fold->left.value);
    if (!is_power_of_two(fold_unsigned(fold)))
        return NO_VALUE;
    Value count = ir_int(fold->function, IR_I32, floor_log2(fold_unsigned(fold)));
    return ir_binary_flagged(fold->builder, IR_SHL, fold->right.constant > 0 ? fold->flags : 0, fold->left.value,
                             count);
}

// (x << c) * d => x * (d << c)
static Value multiply_shifted(const Fold *fold) {
    return fold_build(fold, IR_MUL, fold->left.a, fold_build(fold, IR_SHL, fold->right.value, fold->left.b));
}

// (x / c) * c => x, if the division is exact.
static Value multiply_back(const Fold *fold) {
    return (fold->left.flags & IR_EXACT) && fold->left.b == fold->right.value ? fold->left.a : NO_VALUE;
}

const FoldRule fold_mul[] = {
    {IR_SDIV, IR_CONST, multiply_back},
    {IR_MUL | BY_CONSTANT, IR_CONST, fold_merge_constants},
    {ANY, IR_CONST, multiply_by_constant},
    {IR_SHL | BY_CONSTANT, IR_CONST, multiply_shifted},
    {IR_SELECT, IR_CONST, fold_into_constant_select},
    {0},
};

// x / 1 => x;  x / -1 => -x;  x / 2^n => x >> n where no rounding stands in the way.
static Value divide_by_constant(const Fold *fold) {
    bool is_signed = fold->op == IR_SDIV;
    if (fold->right.constant == 1)
        return fold->left.value;
    if (is_signed && fold->right.constant == -1)
        return ir_unary(fold->builder, IR_NEG, fold->left.value);
    if (!is_power_of_two(fold_unsigned(fold)) || (is_signed && (fold->right.constant < 0 || !(fold->flags & IR_EXACT))))
        return NO_VALUE;
    Value count = ir_int(fold->function, IR_I32, floor_log2(fold_unsigned(fold)));
    return ir_binary_flagged(fold->builder, is_signed ? IR_ASHR : IR_LSHR, fold->flags, fold->left.value, count);
}

// (x * c) / c => x, if the product does not wrap or the division is exact and c odd.
static Value divide_product(const Fold *fold) {
    unsigned no_wrap = fold->op == IR_SDIV ? IR_NO_SIGNED_WRAP : IR_NO_UNSIGNED_WRAP;
    bool is_undone = (fold->left.flags & no_wrap) || ((fold->flags & IR_EXACT) && (fold->right.constant & 1));
    return fold->left.b == fold->right.value && is_undone ? fold->left.a : NO_VALUE;
}

// Signed division of numbers that are not negative is unsigned division, which is cheaper.
static Value drop_sign(const Fold *fold) {
    if ((fold->op != IR_SDIV && fold->op != IR_SREM) || !fold_may_search(fold) ||
        !ir_is_nonnegative(fold->function, fold->right.value) || !ir_is_nonnegative(fold->function, fold->left.value))
        return NO_VALUE;
    IrOp op = fold->op == IR_SDIV ? IR_UDIV : IR_UREM;
    return ir_binary_flagged(fold->builder, op, fold->flags, fold->left.value, fold->right.value);
}

const FoldRule fold_divide[] = {
    {IR_MUL | BY_CONSTANT, IR_CONST, divide_product},
    {ANY, IR_CONST, divide_by_constant},
    {ANY, ANY, drop_sign},
    {0},
};

// x % 1 => 0;  x % 2^n => x & (2^n - 1), unsigned.
static Value remainder_by_constant(const Fold *fold) {
    if (fold->op == IR_SREM)
        return fold->right.constant == 1 || fold->right.constant == -1 ? fold_int(fold, 0) : NO_VALUE;
    if (!is_power_of_two(fold_unsigned(fold)))
        return NO_VALUE;
    return fold_build_int(fold, IR_AND, fold->left.value, fold_unsigned(fold) - 1);
}

// x % (1 << n) => x & ((1 << n) - 1), unsigned.
static Value remainder_by_shifted_one(const Fold *fold) {
    if (fold->op != IR_UREM || !ir_is_int(fold->function, fold->right.a, 1))
        return NO_VALUE;
    return fold_build(fold, IR_AND, fold->left.value, fold_build_int(fold, IR_ADD, fold->right.value, -1));
}

const FoldRule fold_remainder[] = {
    {ANY, IR_CONST, remainder_by_constant},
    {ANY, IR_SHL, remainder_by_shifted_one},
    {ANY, ANY, drop_sign},
    {0},
};

// An address's constant part moves outward, where an access can take it as its offset, and accesses to neighbouring
// elements share the rest.

static Value offset_address(const Fold *fold) {
    IrInstr address = *ir_instr(fold->function, fold->left.value);
    address.address.offset = sign_extend((uint64_t)address.address.offset + (uint64_t)fold->right.constant, fold->bits);
    return ir_floating(fold->function, &address);
}

// (p + c) + d => p + (c + d)
static Value merge_offsets(const Fold *fold) {
    return fold_build(fold, IR_PTRADD, fold->left.a, fold_build(fold, IR_ADD, fold->left.b, fold->right.value));
}

// (p + c) + i => (p + i) + c
static Value offset_outward(const Fold *fold) {
    Value offset;
    Value base = split_pointer(fold->function, fold->left.value, &offset);
    if (base == fold->left.value)
        return NO_VALUE;
    return fold_build(fold, IR_PTRADD, fold_build(fold, IR_PTRADD, base, fold->right.value), offset);
}

enum { DEEPEST_INDEX = 4 };

// Returns `index` less a constant term, which it adds to `*constant` after scaling; NO_VALUE if there is none.
// `no_wrap` is the flag that the arithmetic needs for the extension around it, if any, to distribute over it.
static Value strip_constant(IrBuilder *builder, Value index, unsigned no_wrap, uint64_t *constant, unsigned depth) {
    IrFunction *function = builder->function;
    IrInstr instr = *ir_instr(function, index);
    int64_t right = 0;
    if (depth == DEEPEST_INDEX)
        return NO_VALUE;
    if ((instr.op == IR_SEXT || instr.op == IR_ZEXT) && !no_wrap) {
        Value narrow = ir_arg(function, index, 0);
        bool is_signed = instr.op == IR_SEXT ||
                         ((instr.flags & IR_NONNEGATIVE) && !(ir_instr(function, narrow)->flags & IR_NO_UNSIGNED_WRAP));
        Value rest =
            strip_constant(builder, narrow, is_signed ? IR_NO_SIGNED_WRAP : IR_NO_UNSIGNED_WRAP, constant, depth + 1);
        return rest ? ir_resize(builder, instr.type, rest, is_signed) : NO_VALUE;
    }
    if ((instr.op != IR_ADD && instr.op != IR_MUL && instr.op != IR_SHL) || (instr.flags & no_wrap) != no_wrap ||
        !ir_get_int(function, ir_arg(function, index, 1), &right))
        return NO_VALUE;
    if (instr.op == IR_ADD) {
        *constant = (uint64_t)right & low_mask(no_wrap == IR_NO_UNSIGNED_WRAP ? ir_type_bits(instr.type) : 64);
        return ir_arg(function, index, 0);
    }
    Value rest = no_wrap ? NO_VALUE : strip_constant(builder, ir_arg(function, index, 0), 0, constant, depth + 1);
    if (!rest)
        return NO_VALUE;
    *constant = instr.op == IR_MUL ? *constant * (uint64_t)right : *constant << (right & 63);
    return ir_binary_int(builder, instr.op, rest, right);
}

// p + (i + c) * d => (p + i * d) + c * d
static Value index_constant_outward(const Fold *fold) {
    uint64_t constant = 0;
    Value rest = fold_may_search(fold) ? strip_constant(fold->builder, fold->right.value, 0, &constant, 0) : NO_VALUE;
    if (!rest)
        return NO_VALUE;
    return fold_build_int(fold, IR_PTRADD, fold_build(fold, IR_PTRADD, fold->left.value, rest), constant);
}

const FoldRule fold_ptradd[] = {
    {ANY, IR_CONST, fold_right_zero},
    {IR_GLOBAL, IR_CONST, offset_address},
    {IR_SLOT, IR_CONST, offset_address},
    {IR_PTRADD | BY_CONSTANT, IR_CONST, merge_offsets},
    {IR_PTRADD | BY_CONSTANT, ANY, offset_outward},
    {IR_GLOBAL, ANY, offset_outward},
    {IR_SLOT, ANY, offset_outward},
    {ANY, IR_ADD | BY_CONSTANT, index_constant_outward},
    {ANY, IR_SHL | BY_CONSTANT, index_constant_outward},
    {ANY, IR_MUL | BY_CONSTANT, index_constant_outward},
    {ANY, IR_SEXT, index_constant_outward},
    {ANY, IR_ZEXT, index_constant_outward},
    {0},
};
