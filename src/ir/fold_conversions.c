// Fold rules for changes of width and of type.
#include "ir/fold_rule.h"

static IrType inner_type(const Fold *fold) {
    return ir_type_of(fold->function, fold->left.a);
}

// Two conversions are the inner one, all the way.
static Value convert_once(const Fold *fold) {
    return ir_convert(fold->builder, fold->left.op, fold->type, fold->left.a);
}

// ext(trunc(x)) => x, resized, if the truncation lost only zeros.
static Value extend_truncation(const Fold *fold) {
    uint64_t greatest = fold->op == IR_SEXT ? fold->mask >> 1 : fold->mask;
    if (!fold_may_search(fold) || !ir_is_word(inner_type(fold)) ||
        ir_possible_bits(fold->function, fold->left.a) > greatest)
        return NO_VALUE;
    return ir_resize(fold->builder, fold->type, fold->left.a, false);
}

// zext(x & c) => zext(x) & c: machines have no narrow arithmetic worth keeping.
static Value widen_logic(const Fold *fold) {
    if (fold->left.type >= IR_I32 || !ir_is_word(fold->type))
        return NO_VALUE;
    Value wide = ir_convert(fold->builder, IR_ZEXT, fold->type, fold->left.a);
    return fold_build_int(fold, fold->left.op, wide, (uint64_t)fold->left.constant & fold->mask);
}

const FoldRule fold_zext[] = {
    {IR_ZEXT, ANY, convert_once},
    {IR_TRUNC, ANY, extend_truncation},
    {IR_AND | BY_CONSTANT, ANY, widen_logic},
    {IR_SELECT, ANY, fold_into_constant_select},
    {0},
};

// Zero extension is free more often than sign extension.
static Value extend_without_sign(const Fold *fold) {
    if (!fold_may_search(fold) || !ir_is_nonnegative(fold->function, fold->left.value))
        return NO_VALUE;
    return ir_build(fold->builder,
                    (IrInstr){.op = IR_ZEXT, .type = fold->type, .flags = IR_NONNEGATIVE, .arg = {fold->left.value}});
}

// sext(x << c) => sext(x) << c, if the shift does not wrap and an address can do it.
static Value extend_before_scaling(const Fold *fold) {
    enum { GREATEST_SCALE_LOG2 = 3 };
    if (!(fold->left.flags & IR_NO_SIGNED_WRAP) || (uint64_t)fold->left.constant > GREATEST_SCALE_LOG2 ||
        !ir_is_word(fold->type))
        return NO_VALUE;
    Value wide = ir_convert(fold->builder, IR_SEXT, fold->type, fold->left.a);
    return ir_binary_flagged(fold->builder, IR_SHL, IR_NO_SIGNED_WRAP, wide, fold->left.b);
}

const FoldRule fold_sext[] = {
    {IR_SHL | BY_CONSTANT, ANY, extend_before_scaling},
    {IR_SEXT, ANY, convert_once},
    {IR_ZEXT, ANY, convert_once},
    {IR_TRUNC, ANY, extend_truncation},
    {IR_SELECT, ANY, fold_into_constant_select},
    {ANY, ANY, extend_without_sign},
    {0},
};

// trunc(ext(x)) => x, resized.
static Value truncate_extension(const Fold *fold) {
    return ir_resize(fold->builder, fold->type, fold->left.a, fold->left.op == IR_SEXT);
}

// Whether truncating the value leaves no instruction behind.
static bool truncates_freely(const Fold *fold, Value value) {
    IrOp op = ir_op(fold->function, value);
    bool is_extension = op == IR_ZEXT || op == IR_SEXT;
    return op == IR_CONST ||
           (is_extension && ir_type_of(fold->function, ir_arg(fold->function, value, 0)) == fold->type);
}

// trunc(ext(x) op ext(y)) => x op y: the low bits of these operations depend on low bits alone.
static Value narrow_operation(const Fold *fold) {
    if (!truncates_freely(fold, fold->left.a) || !truncates_freely(fold, fold->left.b))
        return NO_VALUE;
    Value a = ir_convert(fold->builder, IR_TRUNC, fold->type, fold->left.a);
    return fold_build(fold, fold->left.op, a, ir_convert(fold->builder, IR_TRUNC, fold->type, fold->left.b));
}

// trunc(x & c) => trunc(x), if c keeps all that remains.
static Value truncate_mask(const Fold *fold) {
    uint64_t remaining = low_mask(ir_type_bits(fold->type));
    if (!ir_is_word(fold->left.type) || ((uint64_t)fold->left.constant & remaining) != remaining)
        return NO_VALUE;
    return ir_convert(fold->builder, IR_TRUNC, fold->type, fold->left.a);
}

// trunc(x | y) => trunc(x), if nothing of y remains.
static Value truncate_union(const Fold *fold) {
    uint64_t remaining = low_mask(ir_type_bits(fold->type));
    if (!fold_may_search(fold) || !ir_is_word(fold->left.type))
        return NO_VALUE;
    if (!(ir_possible_bits(fold->function, fold->left.b) & remaining))
        return ir_convert(fold->builder, IR_TRUNC, fold->type, fold->left.a);
    if (!(ir_possible_bits(fold->function, fold->left.a) & remaining))
        return ir_convert(fold->builder, IR_TRUNC, fold->type, fold->left.b);
    return NO_VALUE;
}

const FoldRule fold_trunc[] = {
    {IR_TRUNC, ANY, convert_once},
    {IR_ZEXT, ANY, truncate_extension},
    {IR_SEXT, ANY, truncate_extension},
    {IR_AND | BY_CONSTANT, ANY, truncate_mask},
    {IR_OR, ANY, truncate_union},
    {IR_ADD, ANY, narrow_operation},
    {IR_SUB, ANY, narrow_operation},
    {IR_AND, ANY, narrow_operation},
    {IR_OR, ANY, narrow_operation},
    {IR_XOR, ANY, narrow_operation},
    {IR_SELECT, ANY, fold_into_constant_select},
    {0},
};

const FoldRule fold_bitcast[] = {
    {IR_BITCAST, ANY, convert_once},
    {0},
};
