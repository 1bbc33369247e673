// Control flow within expressions: jumps, merged values, and conditions as branches.
//
//     if (a && !b) s    =>    branch a, next, done;  next: branch b, done, then;  then: s
#include "ir/edit.h"
#include "lower/lowering.h"

void jump_to(Lowering *lowering, Block *target) {
    if (is_reachable(lowering))
        ir_jump(&lowering->builder, block_for(lowering, target));
    become_unreachable(lowering);
}

void enter_block(Lowering *lowering, Block target) {
    if (!target)
        return;
    jump_to(lowering, &target);
    lowering->builder.block = target;
}

void branch(Lowering *lowering, Value truth, Block *if_true, Block *if_false, float probability) {
    int64_t known = 0;
    if (!is_reachable(lowering) || if_true == if_false || ir_get_int(lowering->builder.function, truth, &known)) {
        jump_to(lowering, known ? if_true : if_false);
        return;
    }
    Block true_block = block_for(lowering, if_true);
    ir_branch(&lowering->builder, truth, true_block, block_for(lowering, if_false), probability);
    become_unreachable(lowering);
}

void end_in_unreachable(Lowering *lowering) {
    if (is_reachable(lowering))
        ir_terminate(&lowering->builder, IR_UNREACHABLE, NO_VALUE, NULL, 0);
    become_unreachable(lowering);
}

Block add_pinned_block(Lowering *lowering) {
    Block block = ir_add_block(lowering->builder.function);
    ir_block(lowering->builder.function, block)->is_pinned = true;
    return block;
}

void join_supply(Lowering *lowering, Join *join, Value value) {
    while (join->block && join->values.count < ir_block(lowering->builder.function, join->block)->predecessors.count)
        VEC_PUSH(&lowering->arena, join->values, value);
}

void jump_to_join(Lowering *lowering, Join *join, Value value) {
    jump_to(lowering, &join->block);
    join_supply(lowering, join, value);
}

Value enter_join(Lowering *lowering, Join *join, Value value) {
    if (!join->block)
        return value;
    jump_to_join(lowering, join, value);
    lowering->builder.block = join->block;
    if (join->values.count <= 1)
        return join->values.count ? join->values.items[0] : value;
    Value phi = ir_add_phi(lowering->builder.function, join->block, type_of_value(lowering, value));
    memcpy(ir_instr(lowering->builder.function, phi)->list, join->values.items, join->values.count * sizeof(Value));
    return phi;
}

static bool is_expectation(const Expr *expr) {
    return expr->kind == EXPR_BUILTIN && expr->builtin == BUILTIN_EXPECT;
}

static bool is_zero_or_one(const Expr *expr) {
    while (is_expectation(expr) || (expr->kind == EXPR_CONVERT && is_integer(expr->type) && expr->type->bits > 1))
        expr = expr->kind == EXPR_CONVERT ? expr->left : expr->arguments[0];
    return is_boolean(expr->type) || is_truth_operator(expr->kind);
}

// Skips the conversions that keep zero zero and all else not.
static const Expr *skip_conversions(const Expr *expr) {
    while (expr->kind == EXPR_CONVERT && is_integer(expr->type)) {
        const Type *from = expr->left->type;
        bool is_widening = (is_integer(from) || is_pointer(from)) && from->bits <= expr->type->bits;
        if (!is_widening && !is_boolean(expr->type) && !is_zero_or_one(expr->left))
            break;
        expr = expr->left;
    }
    return expr;
}

Value lower_truth(Lowering *lowering, const Expr *expr) {
    expr = skip_conversions(expr);
    if (is_truth_operator(expr->kind))
        return lower_value(lowering, expr);
    return truth_of(lowering, lower_operand(lowering, expr));
}

static float complement(float probability) {
    return probability < 0 ? probability : 1 - probability;
}

// The probability that the first argument of __builtin_expect is not zero.
static float expected_truth(Lowering *lowering, const Expr *call) {
    enum { FRACTION_BITS = 16 };
    const Expr *expected = call->arguments[1];
    if (expected->kind != EXPR_INTEGER)
        return IR_UNKNOWN_PROBABILITY;
    float confidence = 1 - UNLIKELY_PROBABILITY;
    Constant stated;
    if (call->argument_count > 2 && evaluate_constant(lowering->context, call->arguments[2], &stated)) {
        Wide scaled = float_scale(FLOAT_DOUBLE, stated.bits, FRACTION_BITS, NULL);
        uint64_t fraction = float_to_integer(FLOAT_DOUBLE, scaled, FRACTION_BITS, false, NULL).low;
        confidence = (float)MAX(fraction, 1) / (1 << FRACTION_BITS);
    }
    return is_zero_constant(expected) ? complement(confidence) : confidence;
}

// a && b, with a || b as its mirror image. Either operand is as likely as the other to decide.
static void lower_both(Lowering *lowering, const Expr *expr, Block *if_true, Block *if_false, float probability) {
    bool is_and = expr->kind == EXPR_LOGICAL_AND;
    float of_both = is_and ? probability : complement(probability);
    float of_left = of_both < 0 ? of_both : (1 + of_both) / 2;
    float of_right = of_both < 0 ? of_both : of_both / of_left;
    Block right = NO_BLOCK;
    if (is_and)
        lower_condition(lowering, expr->left, &right, if_false, of_left);
    else
        lower_condition(lowering, expr->left, if_true, &right, complement(of_left));
    enter_block(lowering, right);
    lower_condition(lowering, expr->right, if_true, if_false, is_and ? of_right : complement(of_right));
}

static void lower_choice(Lowering *lowering, const Expr *expr, Block *if_true, Block *if_false, float probability) {
    Block left = NO_BLOCK;
    Block right = NO_BLOCK;
    lower_condition(lowering, expr->condition, expr->left ? &left : if_true, &right, IR_UNKNOWN_PROBABILITY);
    enter_block(lowering, left);
    lower_condition(lowering, expr->left, if_true, if_false, probability);
    enter_block(lowering, right);
    lower_condition(lowering, expr->right, if_true, if_false, probability);
}

void lower_condition(Lowering *lowering, const Expr *condition, Block *if_true, Block *if_false, float probability) {
    if (!is_reachable(lowering))
        return;
    const Expr *expr = skip_conversions(condition);
    bool is_zero_test = (expr->kind == EXPR_EQUAL || expr->kind == EXPR_NOT_EQUAL) && is_zero_constant(expr->right);
    if (expr->kind == EXPR_NOT || (is_zero_test && expr->kind == EXPR_EQUAL)) {
        lower_condition(lowering, expr->left, if_false, if_true, complement(probability));
    } else if (is_zero_test) {
        lower_condition(lowering, expr->left, if_true, if_false, probability);
    } else if (expr->kind == EXPR_LOGICAL_AND || expr->kind == EXPR_LOGICAL_OR) {
        lower_both(lowering, expr, if_true, if_false, probability);
    } else if (expr->kind == EXPR_CONDITIONAL) {
        lower_choice(lowering, expr, if_true, if_false, probability);
    } else if (expr->kind == EXPR_COMMA) {
        lower_effects(lowering, expr->left);
        lower_condition(lowering, expr->right, if_true, if_false, probability);
    } else if (is_expectation(expr)) {
        lower_effects(lowering, expr->arguments[1]);
        lower_condition(lowering, expr->arguments[0], if_true, if_false, expected_truth(lowering, expr));
    } else {
        Value truth = lower_truth(lowering, expr);
        lowering->builder.location = expr->location;
        branch(lowering, truth, if_true, if_false, probability);
    }
}

Value lower_logical(Lowering *lowering, const Expr *expr) {
    bool is_and = expr->kind == EXPR_LOGICAL_AND;
    Join join = {0};
    Block right = NO_BLOCK;
    lower_condition(lowering, expr->left, is_and ? &right : &join.block, is_and ? &join.block : &right,
                    IR_UNKNOWN_PROBABILITY);
    Value decided = int_constant(lowering, !is_and);
    join_supply(lowering, &join, decided);
    enter_block(lowering, right);
    return enter_join(lowering, &join, is_reachable(lowering) ? lower_truth(lowering, expr->right) : decided);
}

// Branches on the condition and goes on where it is true. Returns its value if the left operand is left out.
static Value begin_conditional(Lowering *lowering, const Expr *expr, Block *if_false) {
    Block if_true = NO_BLOCK;
    Value value = NO_VALUE;
    if (expr->left) {
        lower_condition(lowering, expr->condition, &if_true, if_false, IR_UNKNOWN_PROBABILITY);
    } else {
        value = lower_value(lowering, expr->condition);
        branch(lowering, truth_of(lowering, (Operand){value, expr->condition->type}), &if_true, if_false,
               IR_UNKNOWN_PROBABILITY);
    }
    enter_block(lowering, if_true);
    return value;
}

static Value lower_arm(Lowering *lowering, const Expr *arm) {
    return is_reachable(lowering) ? lower_value(lowering, arm)
                                  : ir_undef(lowering->builder.function, value_type(lowering, arm->type));
}

// Whether the condition takes no branch of its own, and both arms are integer constants.
static bool is_choice_of_constants(const Expr *expr) {
    ExprKind test = skip_conversions(expr->condition)->kind;
    return expr->left && expr->left->kind == EXPR_INTEGER && expr->right->kind == EXPR_INTEGER &&
           test != EXPR_LOGICAL_AND && test != EXPR_LOGICAL_OR && test != EXPR_BUILTIN;
}

Value lower_conditional(Lowering *lowering, const Expr *expr) {
    if (is_choice_of_constants(expr)) {
        Value truth = lower_truth(lowering, expr->condition);
        return ir_select(&lowering->builder, truth, lower_value(lowering, expr->left),
                         lower_value(lowering, expr->right));
    }
    Block if_false = NO_BLOCK;
    Join join = {0};
    Value value = begin_conditional(lowering, expr, &if_false);
    if (expr->left)
        value = lower_arm(lowering, expr->left);
    if (!if_false)
        return value;
    jump_to_join(lowering, &join, value);
    enter_block(lowering, if_false);
    return enter_join(lowering, &join, lower_arm(lowering, expr->right));
}

static void lower_arm_into(Lowering *lowering, const Expr *arm, const Place *destination) {
    if (!is_reachable(lowering))
        return;
    if (destination)
        lower_into(lowering, arm, *destination);
    else
        lower_effects(lowering, arm);
}

void lower_conditional_into(Lowering *lowering, const Expr *expr, const Place *destination) {
    Block if_false = NO_BLOCK;
    Block done = NO_BLOCK;
    Value value = begin_conditional(lowering, expr, &if_false);
    if (expr->left)
        lower_arm_into(lowering, expr->left, destination);
    else if (destination)
        write_place(lowering, *destination, value);
    if (!if_false)
        return;
    jump_to(lowering, &done);
    enter_block(lowering, if_false);
    lower_arm_into(lowering, expr->right, destination);
    enter_block(lowering, done);
}
