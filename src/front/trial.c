#include "front/trial.h"

#include "front/constant.h"
#include "support/names.h"

// Trials are made only where a warning is about to be given, so these can be generous.
enum { TRIAL_COUNT = 256, MOST_NODES = 64, MOST_CONSTANTS = 8 };

typedef struct {
    uint64_t round;
    uint64_t varied, variation; // The identity of one operand, and which of its values it has in this round.
    uint32_t node_count;
    bool met_varied, is_undefined;
    Wide constants[MOST_CONSTANTS]; // The expression's own. Answers change at and beside them.
    uint32_t constant_count;
    uint64_t operands[MOST_NODES]; // Their identities.
    uint32_t operand_count;
    bool repeats_operand;
} Trial;

// A vector is tried in one lane.
static const Type *lane_of(const Type *type) {
    return is_vector(type) ? type->base : type;
}

static bool is_whole_number(const Type *type) {
    return is_integer(lane_of(type)) || is_pointer(type);
}

static Wide wrapped(Wide value, const Type *type) {
    type = lane_of(type);
    return is_boolean(type) ? wide_from_unsigned(!wide_is_zero(value))
                            : wide_extend(value, type->bits, !type->is_unsigned);
}

// The same for operands that name the same object.
static uint64_t identity(const Expr *operand) {
    switch (operand->kind) {
    case EXPR_VARIABLE:
        return hash_mix(operand->decl->location, operand->decl->name ? operand->decl->name->hash : 0);
    case EXPR_INTEGER:
        return operand->bits.low;
    case EXPR_MEMBER:
        return hash_mix(identity(operand->left), operand->member->offset * 8 + operand->member->bit_offset);
    case EXPR_INDEX:
        return hash_mix(identity(operand->left), identity(operand->right));
    case EXPR_DEREFERENCE:
    case EXPR_CONVERT:
        return hash_mix(identity(operand->left), operand->kind);
    default:
        return hash_mix(operand->location, operand->kind);
    }
}

static void note_operand(Trial *trial, uint64_t name) {
    for (uint32_t i = 0; i < trial->operand_count; i++)
        trial->repeats_operand |= trial->operands[i] == name;
    if (trial->operand_count < MOST_NODES)
        trial->operands[trial->operand_count++] = name;
}

static Wide sample(Trial *trial, const Expr *operand) {
    uint64_t name = identity(operand);
    if (trial->round == 0)
        note_operand(trial, name);
    trial->met_varied |= name == trial->varied;
    uint64_t random = hash_mix(hash_mix(name, trial->round), name == trial->varied ? trial->variation : 0);
    const Type *type = lane_of(operand->type);
    unsigned bits = is_bit_field(operand) ? operand->member->bit_width : is_whole_number(type) ? type->bits : WIDE_BITS;
    Wide landmarks[] = {{0, 0}, {0, 0}, wide_mask(bits - 1), {random, random}};
    uint32_t choice = (uint32_t)(random >> 48) % (uint32_t)(COUNT_OF(landmarks) + trial->constant_count);
    Wide landmark = choice < COUNT_OF(landmarks) ? landmarks[choice] : trial->constants[choice - COUNT_OF(landmarks)];
    Wide beside = wide_add(landmark, wide_from_signed((int64_t)((random >> 32) % 3) - 1));
    return wide_extend(beside, bits, !type->is_unsigned);
}

static Wide try_value(Trial *trial, const Expr *expr);

static bool try_truth(Trial *trial, const Expr *expr) {
    return !wide_is_zero(try_value(trial, expr));
}

static Wide try_binary(Trial *trial, ExprKind operation, const Type *type, const Expr *expr) {
    Wide left = wrapped(try_value(trial, expr->left), type);
    Wide result = {0, 0};
    if (!fold_integers(operation, lane_of(type), left, try_value(trial, expr->right), &result, &trial->is_undefined))
        trial->is_undefined = true;
    return wrapped(result, expr->type);
}

// Both arms are tried, so that each operand is met.
static Wide try_choice(Trial *trial, const Expr *expr) {
    Wide condition = try_value(trial, expr->condition);
    Wide left = expr->left ? try_value(trial, expr->left) : condition;
    Wide right = try_value(trial, expr->right);
    return wide_is_zero(condition) ? right : left;
}

static Wide try_value(Trial *trial, const Expr *expr) {
    ExprKind kind = expr->kind;
    if (++trial->node_count > MOST_NODES || !is_whole_number(expr->type))
        return sample(trial, expr);
    if (kind == EXPR_INTEGER) {
        if (trial->round == 0 && trial->constant_count < MOST_CONSTANTS)
            trial->constants[trial->constant_count++] = expr->bits;
        return expr->bits;
    }
    if (kind == EXPR_NOT)
        return wide_from_unsigned(!try_truth(trial, expr->left));
    if (kind == EXPR_LOGICAL_AND || kind == EXPR_LOGICAL_OR) {
        bool left = try_truth(trial, expr->left);
        bool right = try_truth(trial, expr->right);
        return wide_from_unsigned(kind == EXPR_LOGICAL_AND ? left && right : left || right);
    }
    if (kind == EXPR_CONDITIONAL)
        return try_choice(trial, expr);
    if (kind == EXPR_ASSIGN || kind == EXPR_COMMA)
        return try_value(trial, expr->right);
    if (kind == EXPR_COMPOUND_ASSIGN && is_integer(lane_of(expr->computation_type)))
        return try_binary(trial, expr->operation, expr->computation_type, expr);
    if (kind < EXPR_CONVERT || kind > EXPR_GREATER_EQUAL || !is_whole_number(expr->left->type))
        return sample(trial, expr);
    if (kind >= EXPR_ADD)
        return try_binary(trial, kind, expr->left->type, expr);
    Wide value = try_value(trial, expr->left);
    return wrapped(kind == EXPR_NEGATE       ? wide_negate(value)
                   : kind == EXPR_COMPLEMENT ? wide_not(value)
                                             : value,
                   expr->type);
}

static bool is_too_large(const Trial *trial) {
    return trial->node_count > MOST_NODES;
}

// False if the expression overflows or has no value.
static bool run_trial(Trial *trial, const Expr *expr, uint64_t variation, Wide *value) {
    trial->variation = variation;
    trial->node_count = 0;
    trial->is_undefined = false;
    *value = try_value(trial, expr);
    return !trial->is_undefined;
}

// Trials seldom meet several conditions at once. So `a && b` and `a || b` are taken apart if they share no operand.
static bool has_independent_sides(const Expr *expr) {
    if (expr->kind != EXPR_LOGICAL_AND && expr->kind != EXPR_LOGICAL_OR)
        return false;
    Trial trial = {0};
    try_value(&trial, expr);
    return !trial.repeats_operand && !is_too_large(&trial);
}

bool can_have_truth(const Expr *condition, bool truth) {
    if (has_independent_sides(condition)) {
        bool is_decisive = truth == (condition->kind == EXPR_LOGICAL_OR);
        return can_have_truth(condition->left, truth) == is_decisive ? is_decisive
                                                                     : can_have_truth(condition->right, truth);
    }
    Wide value;
    for (Trial trial = {0}; trial.round < TRIAL_COUNT; trial.round++)
        if ((run_trial(&trial, condition, 0, &value) && wide_is_zero(value) != truth) || is_too_large(&trial))
            return true;
    return false;
}

bool depends_on(const Expr *whole, const Expr *operand) {
    if (has_independent_sides(whole))
        return can_have_truth(whole, whole->kind == EXPR_LOGICAL_AND) && depends_on(whole->left, operand) &&
               depends_on(whole->right, operand);
    Trial trial = {.varied = identity(operand)};
    Wide first, second;
    // Round 0 gathers the constants, and shows whether the operand is within reach.
    run_trial(&trial, whole, 0, &first);
    if (!trial.met_varied || is_too_large(&trial))
        return true;
    for (trial.round = 1; trial.round < TRIAL_COUNT; trial.round++)
        if (run_trial(&trial, whole, 1, &first) && run_trial(&trial, whole, 2, &second) && !wide_equal(first, second))
            return true;
    return false;
}
