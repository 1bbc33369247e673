// Warnings about expressions and switches that are valid but probably not meant. Each keeps to cases in which gcc warns
// too, so that code which builds under its -Werror builds under hone's.
#include "front/semantics.h"

#include <stdlib.h>

#include "support/sources.h"

static const Expr *as_written(const Expr *expr) {
    while (expr->kind == EXPR_CONVERT && (expr->flags & EXPR_IS_IMPLICIT))
        expr = expr->left;
    return expr;
}

// The operator at the top of an operand that has no parentheses, or EXPR_ERROR.
static ExprKind bare_operator(const Expr *operand) {
    if (operand->flags & EXPR_IS_PARENTHESIZED)
        return EXPR_ERROR;
    return operand->flags & EXPR_IS_FOLDED ? operand->operation : operand->kind;
}

static bool is_truth_value(const Expr *expr) {
    ExprKind kind = expr->flags & EXPR_IS_FOLDED ? expr->operation : expr->kind;
    return is_boolean(expr->type) || is_truth_operator(kind);
}

// ---- Operators ----

// Whether `inner` binds tighter than `outer` in a way that surprises people.
static bool needs_parentheses(ExprKind outer, ExprKind inner) {
    bool is_sum = inner == EXPR_ADD || inner == EXPR_SUBTRACT;
    switch (outer) {
    case EXPR_SHIFT_LEFT:
    case EXPR_SHIFT_RIGHT:
        return is_sum;
    case EXPR_LOGICAL_OR:
        return inner == EXPR_LOGICAL_AND;
    case EXPR_AND:
    case EXPR_OR:
    case EXPR_XOR:
        return is_sum || is_comparison(inner) || (inner != outer && (inner == EXPR_AND || inner == EXPR_XOR));
    default:
        return is_comparison(outer) && is_comparison(inner);
    }
}

static void inspect_precedence(Parser *parser, ExprKind outer, const Expr *operand) {
    ExprKind inner = bare_operator(operand);
    if (!needs_parentheses(outer, inner))
        return;
    underline(parser, operand);
    warn(parser, WARNING_PARENTHESES, operand->location, "suggest parentheses around '%s' within '%s'",
         operator_spelling(inner), operator_spelling(outer));
}

// The name of the function or object whose address this is, if that cannot be null.
static const char *never_null_name(const Expr *expr) {
    if (expr->kind != EXPR_ADDRESS || expr->left->kind != EXPR_VARIABLE || location_is_from_macro(expr->location) ||
        location_is_from_macro(expr->first))
        return NULL;
    const Decl *decl = expr->left->decl;
    return is_weak(decl) ? NULL : decl->name->text;
}

static bool is_string(const Expr *expr) {
    return expr->kind == EXPR_ADDRESS && expr->left->kind == EXPR_STRING;
}

static void inspect_address_comparison(Parser *parser, const Expr *operand, const Expr *other, Location location) {
    bool other_is_null = is_zero_constant(other);
    if (location_is_from_macro(location))
        return;
    if (is_string(operand) && !other_is_null)
        warn(parser, WARNING_ADDRESS, location, "comparison with a string literal compares addresses; use strcmp");
    else if (other_is_null && never_null_name(operand))
        warn(parser, WARNING_ADDRESS, location, "the address of '%s' is never null", never_null_name(operand));
}

// Whether `value kind constant` has one answer for all values from `low` to `high`. That is then `*answer`.
static bool is_decided(ExprKind kind, int64_t low, int64_t high, int64_t constant, bool *answer) {
    if (kind <= EXPR_NOT_EQUAL) {
        *answer = kind == EXPR_NOT_EQUAL;
        return constant < low || constant > high;
    }
    int64_t first_above = constant + (kind == EXPR_LESS_EQUAL || kind == EXPR_GREATER);
    *answer = (high < first_above) == (kind <= EXPR_LESS_EQUAL);
    return high < first_above || low >= first_above;
}

// A narrow integer against any `int` constant, or an unsigned one against zero. Macros do such things on purpose.
static void inspect_limits(Parser *parser, ExprKind kind, const Expr *value, const Expr *constant, Location location) {
    const Type *type = value->type;
    if (constant->kind != EXPR_INTEGER || constant->type->kind != TYPE_INT || !is_lvalue(value) ||
        type->kind < TYPE_CHAR || type->kind > TYPE_UNSIGNED_LONG_LONG || is_bit_field(value) ||
        (type->qualifiers & QUALIFIER_CONST) || location_is_from_macro(location) ||
        location_is_from_macro(value->location))
        return;
    if (type->kind >= TYPE_INT && !(type->is_unsigned && wide_is_zero(constant->bits)))
        return;
    int64_t high = (int64_t)low_mask(MIN(type->bits - !type->is_unsigned, 32));
    bool answer;
    if (!is_decided(kind, type->is_unsigned ? 0 : -high - 1, high, (int64_t)constant->bits.low, &answer))
        return;
    underline(parser, value);
    warn(parser, WARNING_TYPE_LIMITS, location, "the comparison is %s for every value of type %s",
         answer ? "true" : "false", quoted(parser, type));
}

void inspect_operands(Parser *parser, ExprKind kind, const Expr *left, const Expr *right, Location location) {
    inspect_precedence(parser, kind, left);
    inspect_precedence(parser, kind, right);
    if (!is_comparison(kind) || !is_live(parser))
        return;
    if (bare_operator(left) == EXPR_NOT && left->kind == EXPR_NOT && left->left->kind != EXPR_NOT &&
        !is_truth_value(left->left) && !is_truth_value(right) && !is_zero_constant(right))
        warn(parser, WARNING_LOGICAL_NOT_PARENTHESES, location, "'!' applies only to the left side of the comparison");
    if (left->type->kind == TYPE_ENUM && right->type->kind == TYPE_ENUM && left->type->plain != right->type->plain)
        warn(parser, WARNING_ENUM_COMPARE, location, "comparison between %s and %s", quoted(parser, left->type),
             quoted(parser, right->type));
    inspect_limits(parser, kind, left, right, location);
    if (kind <= EXPR_NOT_EQUAL) {
        inspect_address_comparison(parser, left, right, location);
        inspect_address_comparison(parser, right, left, location);
    }
}

static bool is_never_negative(Parser *parser, const Expr *expr, unsigned depth);

static bool may_be_square(const Expr *expr) {
    const Expr *left = as_written(expr->left), *right = as_written(expr->right);
    return expr->kind == EXPR_MULTIPLY && left->kind == right->kind &&
           (left->kind != EXPR_VARIABLE || left->decl == right->decl);
}

// What looks like an absolute value counts, and so does what may be the greater of two.
static bool is_choice_never_negative(Parser *parser, const Expr *choice, unsigned depth) {
    const Expr *left = choice->left ? choice->left : choice->condition;
    if (left->kind == EXPR_NEGATE || choice->right->kind == EXPR_NEGATE)
        return true;
    ExprKind test = as_written(choice->condition)->kind;
    unsigned needed = is_comparison(test) && test >= EXPR_LESS ? 1 : 2;
    unsigned known = is_never_negative(parser, left, depth);
    return known + is_never_negative(parser, choice->right, depth) >= needed;
}

// Whether a value is evidently not negative. As in gcc, sums and products of such values count. The search gives up
// below a depth, and then says yes.
static bool is_never_negative(Parser *parser, const Expr *expr, unsigned depth) {
    enum { DEEPEST_SEARCH = 8 };
    Wide value;
    if (expr->type->is_unsigned || is_truth_value(expr) || depth++ == DEEPEST_SEARCH)
        return true;
    if (evaluate_integer(parser->context, expr, &value))
        return !wide_is_negative(value);
    switch (expr->kind) {
    case EXPR_CONVERT:
        return is_integer(expr->left->type) &&
               expr->left->type->bits <= expr->type->bits - expr->left->type->is_unsigned &&
               is_never_negative(parser, expr->left, depth);
    case EXPR_AND:
        return is_never_negative(parser, expr->left, depth) || is_never_negative(parser, expr->right, depth);
    case EXPR_REMAINDER:
    case EXPR_SHIFT_LEFT:
    case EXPR_SHIFT_RIGHT:
        return is_never_negative(parser, expr->left, depth) &&
               (expr->kind != EXPR_SHIFT_LEFT || expr->left->kind != EXPR_INTEGER);
    case EXPR_CONDITIONAL:
        return is_choice_never_negative(parser, expr, depth);
    case EXPR_ADD:
    case EXPR_MULTIPLY:
    case EXPR_DIVIDE:
    case EXPR_OR:
    case EXPR_XOR:
        return may_be_square(expr) ||
               (is_never_negative(parser, expr->left, depth) && is_never_negative(parser, expr->right, depth));
    case EXPR_COMMA:
    case EXPR_ASSIGN:
        return is_never_negative(parser, expr->right, depth);
    default:
        return expr->kind == EXPR_BUILTIN || expr->kind == EXPR_STATEMENT;
    }
}

// Whether an unsigned value is evidently below the sign bit of `common`.
static bool fits_as_signed(Parser *parser, const Expr *expr, const Type *common) {
    Wide value;
    if (evaluate_integer(parser->context, expr, &value))
        return wide_fits(value, common->bits - 1, false);
    if (expr->kind == EXPR_AND)
        return expr->left->kind == EXPR_INTEGER || expr->right->kind == EXPR_INTEGER;
    while (expr->kind == EXPR_CONVERT && is_integer(expr->left->type) && expr->left->type->is_unsigned)
        expr = expr->left;
    return expr->type->bits < common->bits || is_bit_field(expr);
}

void inspect_signs(Parser *parser, ExprKind kind, const Expr *left, const Expr *right, const Type *common,
                   Location location) {
    if (!common->is_unsigned || !is_live(parser) || left->type->is_unsigned == right->type->is_unsigned ||
        !warning_enabled(parser->context, WARNING_SIGN_COMPARE, location))
        return;
    const Expr *with_sign = left->type->is_unsigned ? right : left, *without = with_sign == left ? right : left;
    if (is_never_negative(parser, with_sign, 0) || (kind <= EXPR_NOT_EQUAL && fits_as_signed(parser, without, common)))
        return;
    underline(parser, left);
    underline(parser, right);
    warn(parser, WARNING_SIGN_COMPARE, location, "%s integers of different signedness: %s and %s",
         kind == EXPR_CONDITIONAL ? "'?:' chooses between" : "comparison of", quoted(parser, left->type),
         quoted(parser, right->type));
}

void inspect_condition(Parser *parser, const Expr *condition) {
    if (bare_operator(condition) == EXPR_ASSIGN && !is_boolean(condition->type)) {
        underline(parser, condition);
        warn(parser, WARNING_PARENTHESES, condition->location,
             "an assignment is used as a condition; write '==', or add parentheses");
    } else if (never_null_name(condition) && is_live(parser)) {
        warn(parser, WARNING_ADDRESS, condition->location, "the address of '%s' is always true",
             never_null_name(condition));
    }
}

// ---- Values that are dropped ----

static const Attributes *callee_attributes(const Expr *call) {
    const Decl *function = called_function(call);
    const Attributes *of_type = call->callee->type->base->attributes;
    return function ? function->attributes : of_type ? of_type : &no_attributes;
}

// As in gcc, a cast to void does not excuse warn_unused_result.
static void inspect_unused_result(Parser *parser, const Expr *call, bool is_cast) {
    const Attributes *attributes = callee_attributes(call);
    bool is_nodiscard = has_attribute(attributes, ATTRIBUTE_NODISCARD) ||
                        (is_record(call->type) && has_attribute(call->type->record->attributes, ATTRIBUTE_NODISCARD));
    if (!(has_attribute(attributes, ATTRIBUTE_WARN_UNUSED_RESULT) || (is_nodiscard && !is_cast)) ||
        is_void(call->type) || !is_live(parser))
        return;
    underline(parser, call);
    warn(parser, WARNING_UNUSED_RESULT, call->location, "the result of '%s' should not be ignored",
         called_function(call) ? called_function(call)->name->text : "this call");
}

// Whether the operator at the top computes something and does nothing else.
static bool only_computes(const Expr *expr) {
    if (expr->kind == EXPR_COMMA)
        return false;
    if (expr->kind == EXPR_LOGICAL_AND || expr->kind == EXPR_LOGICAL_OR)
        return only_computes(expr->right);
    if (!has_effects(expr))
        return expr->kind < EXPR_CALL;
    if (expr->kind == EXPR_DEREFERENCE)
        return !(expr->type->qualifiers & QUALIFIER_VOLATILE);
    return expr->kind >= EXPR_NEGATE && expr->kind <= EXPR_NOT;
}

void inspect_discarded(Parser *parser, const Expr *expr) {
    while (expr->kind == EXPR_COMMA)
        expr = expr->right;
    bool is_cast = expr->kind == EXPR_CONVERT && is_void(expr->type);
    const Expr *inner = is_cast ? expr->left : expr;
    Decl *target = expr->kind == EXPR_ASSIGN ? enclosing_variable(expr->left) : NULL;
    if (inner->kind == EXPR_CALL) {
        inspect_unused_result(parser, inner, is_cast);
    } else if (target) {
        target->read_count -= target->read_count && target->read_count < UINT8_MAX;
    } else if (!is_void(expr->type) && !is_error(expr) && is_live(parser) && only_computes(expr) &&
               !location_is_from_macro(expr->location) && !location_is_from_macro(expr->first)) {
        underline(parser, expr);
        warn(parser, WARNING_UNUSED_VALUE, expr->location, "the value of this expression is not used");
    }
}

// ---- Calls and results ----

// The list of arguments has to end with a null pointer.
static void inspect_sentinel(Parser *parser, const Expr *call, uint32_t position) {
    const Signature *signature = &call->callee->type->base->signature;
    if (!signature->is_variadic || call->argument_count <= signature->parameter_count + position)
        return;
    const Expr *argument = call->arguments[call->argument_count - 1 - position];
    if (argument->kind == EXPR_ADDRESS || (argument->kind == EXPR_INTEGER && is_integer(argument->type)))
        warn(parser, WARNING_FORMAT, argument->first, "the arguments do not end with a null pointer");
}

void inspect_call(Parser *parser, const Expr *call) {
    if (has_attribute(callee_attributes(call), ATTRIBUTE_SENTINEL))
        inspect_sentinel(parser, call, callee_attributes(call)->rare->sentinel_position);
    uint32_t nonnull = callee_attributes(call)->nonnull;
    uint32_t typed = call->callee->type->base->signature.parameter_count;
    for (uint32_t i = 0; nonnull && i < MIN(MIN(call->argument_count, typed), 32) && is_live(parser); i++) {
        const Expr *argument = call->arguments[i];
        if ((nonnull >> i & 1) && is_pointer(argument->type) && is_zero_constant(argument))
            warn(parser, WARNING_NONNULL, call->location,
                 "argument %u is null, but the function requires that it is not", i + 1);
    }
}

void inspect_returned_pointer(Parser *parser, const Expr *value) {
    value = as_written(value);
    const Decl *variable = value->kind == EXPR_ADDRESS ? enclosing_variable(value->left) : NULL;
    if (variable && variable->kind == DECL_LOCAL && variable->name && is_live(parser))
        warn(parser, WARNING_RETURN_LOCAL_ADDR, value->first, "the function returns the address of its local '%s'",
             variable->name->text);
}

void inspect_use(Parser *parser, const Attributes *attributes, const Name *name, Location location) {
    const char *message = attributes->rare->deprecation_message, *separator = message ? ": " : "";
    if (has_attribute(attributes, ATTRIBUTE_UNAVAILABLE))
        report(parser, location, "'%s' is unavailable%s%s", name->text, separator, message ? message : "");
    else if (!parser->function || !is_deprecated(current_function(parser)->decl->attributes))
        warn(parser, WARNING_DEPRECATED_DECLARATIONS, location, "'%s' is deprecated%s%s", name->text, separator,
             message ? message : "");
}

// ---- Switches ----

static int locate_case(const void *key, const void *element) {
    const Expr *value = key;
    const SwitchCase *entry = element;
    bool is_signed = !value->type->is_unsigned;
    return wide_less(entry->high, value->bits, is_signed) - wide_less(value->bits, entry->low, is_signed);
}

static void inspect_enum_cases(Parser *parser, const Expr *value, const SwitchTable *table, Location location) {
    const Record *record = value->type->record;
    bool is_plain = warning_enabled(parser->context, WARNING_SWITCH, location);
    bool *is_named = NEW_ARRAY(&parser->passing, bool, table->count);
    for (uint32_t i = 0; i < record->enumerator_count; i++) {
        const Decl *enumerator = record->enumerators[i];
        const Expr *key = convert(parser, enumerator->value, promoted_type_of(parser, value));
        const SwitchCase *found =
            table->count ? bsearch(key, table->cases, table->count, sizeof *found, locate_case) : NULL;
        if (found)
            is_named[found - table->cases] = true;
        else if (!has_attribute(enumerator->attributes, ATTRIBUTE_UNUSED))
            warn(parser, is_plain && !table->default_label ? WARNING_SWITCH : WARNING_SWITCH_ENUM, location,
                 "the switch does not handle the enumerator '%s'", enumerator->name->text);
    }
    for (uint32_t i = 0; i < table->count; i++)
        if (!is_named[i])
            warn(parser, is_plain ? WARNING_SWITCH : WARNING_SWITCH_ENUM, table->cases[i].label->location,
                 "the value of this case is not in %s", quoted(parser, value->type));
}

void inspect_switch(Parser *parser, const Expr *value, const SwitchTable *table, Location location) {
    if (!table->default_label)
        warn(parser, WARNING_SWITCH_DEFAULT, location, "the switch has no 'default' case");
    if (value->type->kind == TYPE_ENUM && value->kind != EXPR_INTEGER)
        inspect_enum_cases(parser, value, table, location);
}
