// Fold rules for floating point. Each is exact under IEEE 754, or names the option that allows it.
#include "ir/evaluate.h"
#include "ir/fold_rule.h"

static const CodeOptions *options_of(const Fold *fold) {
    return &fold->function->options;
}

static Wide right_bits(const Fold *fold) {
    return ir_instr(fold->function, fold->right.value)->bits;
}

static Wide small_float(IrType type, int number) {
    return float_from_integer(ir_float_format(type), wide_from_signed(number), true, NULL);
}

static bool right_is(const Fold *fold, int number) {
    return wide_equal(right_bits(fold), small_float(fold->type, number));
}

// x + -0 => x;  x - 0 => x. With the other zero, -0 would become +0.
static Value add_zero(const Fold *fold) {
    FloatFormat format = ir_float_format(fold->type);
    bool keeps_sign = float_sign(format, right_bits(fold)) == (fold->op == IR_FADD) && !options_of(fold)->rounding_math;
    if (!float_is_zero(format, right_bits(fold)) || options_of(fold)->signaling_nans)
        return NO_VALUE;
    return keeps_sign || !options_of(fold)->signed_zeros ? fold->left.value : NO_VALUE;
}

// x + -y => x - y;  x - -y => x + y
static Value absorb_negation(const Fold *fold) {
    return fold_build(fold, fold->op == IR_FADD ? IR_FSUB : IR_FADD, fold->left.value, fold->right.a);
}

// (x op c) op d => x op (c op d), with -fassociative-math.
static Value reassociate(const Fold *fold) {
    if (!options_of(fold)->associative_math || options_of(fold)->trapping_math || options_of(fold)->rounding_math)
        return NO_VALUE;
    return fold_build(fold, fold->op, fold->left.a, fold_build(fold, fold->op, fold->left.b, fold->right.value));
}

const FoldRule fold_fadd[] = {
    {ANY, IR_CONST, add_zero},
    {ANY, IR_FNEG, absorb_negation},
    {IR_FADD | BY_CONSTANT, IR_CONST, reassociate},
    {0},
};

// x - x => 0, with -ffinite-math-only.
static Value subtract_itself(const Fold *fold) {
    if (!options_of(fold)->finite_math || options_of(fold)->rounding_math)
        return NO_VALUE;
    return ir_const(fold->function, fold->type, (Wide){0, 0});
}

const FoldRule fold_fsub[] = {
    {ANY, IR_CONST, add_zero},
    {ANY, IR_FNEG, absorb_negation},
    {ANY, SAME, subtract_itself},
    {0},
};

// x * 1 => x;  x * -1 => -x;  x * 2 => x + x;  x * 0 => 0, if neither NaNs nor the sign of zero matter.
static Value multiply_by_constant(const Fold *fold) {
    if (right_is(fold, 2))
        return fold_build(fold, IR_FADD, fold->left.value, fold->left.value);
    if (right_is(fold, 0) && options_of(fold)->finite_math && !options_of(fold)->signed_zeros)
        return fold->right.value;
    if (options_of(fold)->signaling_nans)
        return NO_VALUE;
    if (right_is(fold, 1))
        return fold->left.value;
    return right_is(fold, -1) ? ir_unary(fold->builder, IR_FNEG, fold->left.value) : NO_VALUE;
}

// -x op -y => x op y
static Value cancel_negations(const Fold *fold) {
    return fold_build(fold, fold->op, fold->left.a, fold->right.a);
}

const FoldRule fold_fmul[] = {
    {ANY, IR_CONST, multiply_by_constant},
    {IR_FNEG, IR_FNEG, cancel_negations},
    {IR_FMUL | BY_CONSTANT, IR_CONST, reassociate},
    {0},
};

// x / c => x * (1 / c), if the reciprocal is exact, or with -freciprocal-math.
static Value divide_by_constant(const Fold *fold) {
    FloatFormat format = ir_float_format(fold->type);
    FloatStatus status = 0;
    Wide reciprocal = float_divide(format, small_float(fold->type, 1), right_bits(fold), &status);
    if (float_classify(format, reciprocal) != FLOAT_NORMAL || (status && !options_of(fold)->reciprocal_math))
        return NO_VALUE;
    return fold_build(fold, IR_FMUL, fold->left.value, ir_const(fold->function, fold->type, reciprocal));
}

const FoldRule fold_fdiv[] = {
    {ANY, IR_CONST, divide_by_constant},
    {IR_FNEG, IR_FNEG, cancel_negations},
    {0},
};

const FoldRule fold_fneg[] = {
    {IR_FNEG, ANY, fold_to_inner},
    {0},
};

static Value drop_inner_sign(const Fold *fold) {
    return ir_unary(fold->builder, IR_FABS, fold->left.a);
}

const FoldRule fold_fabs[] = {
    {IR_FABS, ANY, fold_to_left},
    {IR_FNEG, ANY, drop_inner_sign},
    {0},
};

// The value in the narrower type, if it is an extension from there or a constant that fits exactly.
static Value narrowed(IrFunction *function, Value value, IrType type) {
    const IrInstr *instr = ir_instr(function, value);
    if (instr->op == IR_FCONVERT)
        return ir_type_of(function, instr->arg[0]) == type ? ir_arg(function, value, 0) : NO_VALUE;
    if (instr->op != IR_CONST || float_classify(ir_float_format(instr->type), instr->bits) == FLOAT_NAN)
        return NO_VALUE;
    FloatStatus status = 0;
    Wide bits = float_convert(ir_float_format(type), ir_float_format(instr->type), instr->bits, &status);
    return status ? NO_VALUE : ir_const(function, type, bits);
}

// (double)x < (double)y => x < y
static Value compare_narrowly(const Fold *fold) {
    IrType type = ir_type_of(fold->function, fold->left.a);
    Value other =
        type != IR_F16 && type < fold->left.type ? narrowed(fold->function, fold->right.value, type) : NO_VALUE;
    return other ? ir_compare_flagged(fold->builder, fold->condition, fold->flags, fold->left.a, other) : NO_VALUE;
}

// Strikes the outcomes that cannot occur from the condition, which may leave none or all.
static Value decide_by_outcomes(const Fold *fold, IrCondition possible) {
    if (options_of(fold)->finite_math)
        possible &= ~IR_UNORDERED;
    IrCondition holds = fold->condition & possible;
    return holds == 0 || holds == possible ? ir_int(fold->function, IR_TRUTH, holds != 0) : NO_VALUE;
}

static Value compare_anything(const Fold *fold) {
    return decide_by_outcomes(fold, (fold->left.value == fold->right.value ? IR_EQ : IR_ORDERED) | IR_UNORDERED);
}

// fabs(x) < 0 => false
static Value compare_magnitude(const Fold *fold) {
    bool is_zero = float_is_zero(ir_float_format(fold->left.type), right_bits(fold));
    return is_zero ? decide_by_outcomes(fold, IR_GE | IR_UNORDERED) : NO_VALUE;
}

// x < NaN => false;  x > infinity => false
static Value compare_with_extreme(const Fold *fold) {
    FloatFormat format = ir_float_format(fold->left.type);
    if (float_classify(format, right_bits(fold)) == FLOAT_NAN)
        return ir_int(fold->function, IR_TRUTH, (fold->condition & IR_UNORDERED) != 0);
    if (float_classify(format, right_bits(fold)) != FLOAT_INFINITE)
        return NO_VALUE;
    return decide_by_outcomes(fold, (float_sign(format, right_bits(fold)) ? IR_GE : IR_LE) | IR_UNORDERED);
}

const FoldRule fold_fcmp[] = {
    {ANY, IR_CONST, compare_with_extreme},
    {ANY, ANY, compare_anything},
    {IR_FABS, IR_CONST, compare_magnitude},
    {IR_FCONVERT, ANY, compare_narrowly},
    {0},
};

// Machines convert signed numbers more cheaply.
static Value convert_as_signed(const Fold *fold) {
    if (fold->op != IR_UITOF || !ir_is_nonnegative(fold->function, fold->left.value))
        return NO_VALUE;
    return ir_convert(fold->builder, IR_SITOF, fold->type, fold->left.value);
}

const FoldRule fold_to_float[] = {
    {ANY, ANY, convert_as_signed},
    {0},
};

// (int)(double)i => i, if the float holds every such integer.
static Value convert_back(const Fold *fold) {
    if (ir_type_bits(ir_type_of(fold->function, fold->left.a)) > float_precision(ir_float_format(fold->left.type)))
        return NO_VALUE;
    return ir_resize(fold->builder, fold->type, fold->left.a, fold->left.op == IR_SITOF);
}

const FoldRule fold_to_integer[] = {
    {IR_SITOF, ANY, convert_back},
    {IR_UITOF, ANY, convert_back},
    {0},
};

// A conversion after an extension rounds once either way.
static Value skip_extension(const Fold *fold) {
    IrType inner = ir_type_of(fold->function, fold->left.a);
    if (inner > fold->left.type || inner == IR_F16 || fold->type == IR_F16 || options_of(fold)->signaling_nans)
        return NO_VALUE;
    return ir_convert(fold->builder, IR_FCONVERT, fold->type, fold->left.a);
}

// (float)((double)x op (double)y) => x op y: with over twice the precision, rounding twice is rounding once.
static Value compute_narrowly(const Fold *fold) {
    if (fold->type != IR_F32 || fold->left.type != IR_F64)
        return NO_VALUE;
    Value a = narrowed(fold->function, fold->left.a, IR_F32);
    Value b = fold->left.b ? narrowed(fold->function, fold->left.b, IR_F32) : NO_VALUE;
    if (!a || (fold->left.b && !b))
        return NO_VALUE;
    return ir_build(fold->builder, (IrInstr){.op = fold->left.op, .type = IR_F32, .arg = {a, b}});
}

const FoldRule fold_fconvert[] = {
    {IR_FCONVERT, ANY, skip_extension}, {IR_FADD, ANY, compute_narrowly},
    {IR_FSUB, ANY, compute_narrowly},   {IR_FMUL, ANY, compute_narrowly},
    {IR_FDIV, ANY, compute_narrowly},   {IR_FNEG, ANY, compute_narrowly},
    {IR_FABS, ANY, compute_narrowly},   {0},
};
