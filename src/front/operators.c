// Checks the unary, binary and conditional operators, and folds those on integer constants.
#include "front/semantics.h"

const char *operator_spelling(ExprKind kind) {
    static const char *const spellings[] = {
        [EXPR_NEGATE] = "-",
        [EXPR_COMPLEMENT] = "~",
        [EXPR_ADD] = "+",
        [EXPR_SUBTRACT] = "-",
        [EXPR_MULTIPLY] = "*",
        [EXPR_DIVIDE] = "/",
        [EXPR_REMAINDER] = "%",
        [EXPR_AND] = "&",
        [EXPR_OR] = "|",
        [EXPR_XOR] = "^",
        [EXPR_SHIFT_LEFT] = "<<",
        [EXPR_SHIFT_RIGHT] = ">>",
        [EXPR_EQUAL] = "==",
        [EXPR_NOT_EQUAL] = "!=",
        [EXPR_LESS] = "<",
        [EXPR_LESS_EQUAL] = "<=",
        [EXPR_GREATER] = ">",
        [EXPR_GREATER_EQUAL] = ">=",
        [EXPR_NOT] = "!",
        [EXPR_LOGICAL_AND] = "&&",
        [EXPR_LOGICAL_OR] = "||",
        [EXPR_POINTER_ADD] = "+",
        [EXPR_POINTER_SUBTRACT] = "-",
        [EXPR_POINTER_DIFFERENCE] = "-",
    };
    return spellings[kind];
}

static bool is_shift(ExprKind kind) {
    return kind == EXPR_SHIFT_LEFT || kind == EXPR_SHIFT_RIGHT;
}

static bool needs_integers(ExprKind kind) {
    return kind >= EXPR_REMAINDER && kind <= EXPR_SHIFT_RIGHT;
}

static bool is_ordering(ExprKind kind) {
    return kind >= EXPR_LESS && kind <= EXPR_GREATER_EQUAL;
}

// ---- Folding ----

// The constant that `operation` gives, standing where the operands `first` to `last` stood.
static Expr *new_folded(Parser *parser, ExprKind operation, Type *type, Wide bits, const Expr *first, const Expr *last,
                        Location location) {
    Expr *result = new_integer(parser, type, bits, location);
    result->operation = operation;
    result->flags = EXPR_IS_FOLDED | ((first->flags | last->flags) & EXPR_HAS_OVERFLOWED);
    result->first = first->first;
    result->last = last->last;
    return result;
}

static void warn_of_overflow(Parser *parser, Expr *result) {
    char text[WIDE_TEXT_SIZE];
    if (is_live(parser) && !(result->flags & EXPR_HAS_OVERFLOWED)) {
        underline(parser, result);
        warn(parser, WARNING_OVERFLOW, result->location, "integer overflow in an expression of type %s gives %s",
             quoted(parser, result->type), wide_to_text(result->bits, true, text));
    }
    result->flags |= EXPR_HAS_OVERFLOWED;
}

// Null if the operation has no value.
static Expr *fold(Parser *parser, ExprKind kind, Type *type, const Expr *left, const Expr *right, Location location) {
    Wide bits;
    bool overflowed = false;
    if (!fold_integers(kind, left->type, left->bits, right->bits, &bits, &overflowed))
        return NULL;
    Expr *result = new_folded(parser, kind, type, bits, left, right, location);
    if (overflowed)
        warn_of_overflow(parser, result);
    return result;
}

// ---- Unary operators ----

static bool suits_unary(ExprKind kind, const Type *type) {
    if (kind == EXPR_NOT)
        return is_scalar(type);
    if (kind == EXPR_COMPLEMENT)
        return is_integer(type) || is_complex(type) || (is_vector(type) && is_integer(type->base));
    return is_arithmetic(type) || is_vector(type);
}

static Expr *fold_unary(Parser *parser, ExprKind kind, Type *type, const Expr *value, Location location) {
    if (value->kind == EXPR_FLOAT) {
        Wide bits = kind == EXPR_NEGATE ? float_negate(type->format, value->bits) : value->bits;
        return new_float(parser, type, bits, location);
    }
    Wide bits = kind == EXPR_NOT          ? wide_from_unsigned(wide_is_zero(value->bits))
                : kind == EXPR_NEGATE     ? wide_negate(value->bits)
                : kind == EXPR_COMPLEMENT ? wide_not(value->bits)
                                          : value->bits;
    Expr *result = new_folded(parser, kind, type, bits, value, value, location);
    if (kind == EXPR_NEGATE && !type->is_unsigned && wide_is_negative(value->bits) && wide_is_negative(result->bits))
        warn_of_overflow(parser, result);
    return result;
}

Expr *build_unary(Parser *parser, ExprKind kind, Expr *operand, Location location) {
    Expr *value = kind == EXPR_NOT ? value_of(parser, operand) : promote(parser, operand);
    if (!suits_unary(kind, value->type)) {
        if (!is_error(value)) {
            underline(parser, value);
            report(parser, location, "invalid operand of type %s to unary '%s'", quoted(parser, value->type),
                   operator_spelling(kind));
        }
        return new_error(parser, location);
    }
    Type *type = kind == EXPR_NOT ? basic_type(parser, TYPE_INT) : value->type->unqualified;
    Expr *result = value->kind == EXPR_INTEGER || (value->kind == EXPR_FLOAT && kind != EXPR_NOT)
                       ? fold_unary(parser, kind, type, value, location)
                       : new_unary(parser, kind == EXPR_ADD ? EXPR_CONVERT : kind, type, value, location);
    result->first = location;
    result->last = value->last;
    return result;
}

// ---- Binary operators ----

typedef struct {
    Parser *parser;
    ExprKind kind;
    Expr *left, *right;
    Location location;
} Operands;

static void underline_operands(const Operands *operands) {
    underline(operands->parser, operands->left);
    underline(operands->parser, operands->right);
}

static void check_constant_right_operand(const Operands *operands, const Type *type) {
    Parser *parser = operands->parser;
    Wide value = operands->right->bits;
    if (operands->right->kind != EXPR_INTEGER || !is_live(parser))
        return;
    if (!is_shift(operands->kind)) {
        if (wide_is_zero(value))
            warn(parser, WARNING_DIV_BY_ZERO, operands->location, "division by zero");
    } else if (wide_is_negative(value)) {
        warn(parser, WARNING_SHIFT_COUNT_NEGATIVE, operands->location, "shift count is negative");
    } else if (value.high || value.low >= type->bits) {
        warn(parser, WARNING_SHIFT_COUNT_OVERFLOW, operands->location, "shift count is not less than the width of %s",
             quoted(parser, type));
    }
}

static Type *convert_arithmetic_operands(Operands *operands) {
    Parser *parser = operands->parser;
    ExprKind kind = operands->kind;
    Type *left = promoted_type_of(parser, operands->left), *right = promoted_type_of(parser, operands->right);
    if (needs_integers(kind) && (!is_integer(left) || !is_integer(right)))
        return NULL;
    Type *common = is_shift(kind) || left == right ? left : common_arithmetic_type(&parser->types, left, right);
    if (UNLIKELY(is_complex(common))) {
        if (is_ordering(kind))
            return NULL;
        bool may_stay_real = is_floating(common->base) && !is_comparison(kind);
        left = may_stay_real && !is_complex(left) && kind != EXPR_DIVIDE ? common->base : common;
        right = may_stay_real && !is_complex(right) ? common->base : common;
    } else if (!is_shift(kind)) {
        left = right = common;
    }
    if (kind == EXPR_DIVIDE || kind == EXPR_REMAINDER || is_shift(kind))
        check_constant_right_operand(operands, common);
    if (parser->warns_of_style && is_comparison(kind) && is_integer(common))
        inspect_signs(parser, kind, operands->left, operands->right, common, operands->location);
    operands->left = convert(parser, operands->left, left);
    operands->right = convert(parser, operands->right, right);
    return is_comparison(kind) ? basic_type(parser, TYPE_INT) : common;
}

// Null if the operand cannot be made a vector of that type.
static Expr *as_vector(Parser *parser, Expr *operand, Type *vector) {
    if (operand->type->plain == vector->plain)
        return operand;
    if (vectors_agree(operand->type, vector))
        return new_unary(parser, EXPR_BIT_CAST, vector, operand, operand->location);
    if (!is_real(operand->type) || (is_floating(operand->type) && !is_floating(vector->base)))
        return NULL;
    return new_unary(parser, EXPR_SPLAT, vector, convert(parser, operand, vector->base), operand->location);
}

static Type *convert_vector_operands(Operands *operands) {
    Parser *parser = operands->parser;
    Type *vector = (is_vector(operands->left->type) ? operands->left : operands->right)->type->unqualified;
    if (needs_integers(operands->kind) && !is_integer(vector->base))
        return NULL;
    Expr *left = as_vector(parser, operands->left, vector);
    Expr *right = is_shift(operands->kind) && is_integer(operands->right->type)
                      ? promote(parser, operands->right)
                      : as_vector(parser, operands->right, vector);
    if (!left || !right)
        return NULL;
    operands->left = left;
    operands->right = right;
    if (!is_comparison(operands->kind))
        return vector;
    return vector_of(&parser->types, integer_of_size(&parser->types, vector->base->size, false), vector->length);
}

bool check_pointer_arithmetic(Parser *parser, const Expr *pointer, Location location) {
    const Type *target = pointer->type->base;
    if (LIKELY(target->is_complete))
        return true;
    underline(parser, pointer);
    if (is_void(target) || is_function(target)) {
        warn(parser, WARNING_POINTER_ARITH, location, "arithmetic on a pointer to %s is a GNU extension",
             is_void(target) ? "void" : "a function");
        return true;
    }
    report(parser, location, "arithmetic on a pointer to the incomplete type %s", quoted(parser, target));
    return false;
}

static Type *convert_pointer_arithmetic(Operands *operands) {
    Parser *parser = operands->parser;
    if (operands->kind == EXPR_ADD && is_integer(operands->left->type))
        SWAP(Expr *, operands->left, operands->right);
    Type *left = operands->left->type, *right = operands->right->type;
    bool is_difference = operands->kind == EXPR_SUBTRACT && is_pointer(right);
    if (!is_pointer(left) || !(is_difference ? pointees_agree(left->base, right->base) : is_integer(right)))
        return NULL;
    if (!check_pointer_arithmetic(parser, operands->left, operands->location))
        return basic_type(parser, TYPE_ERROR);
    if (is_difference) {
        operands->kind = EXPR_POINTER_DIFFERENCE;
        return parser->types.ptrdiff;
    }
    operands->kind = operands->kind == EXPR_ADD ? EXPR_POINTER_ADD : EXPR_POINTER_SUBTRACT;
    operands->right = convert(parser, operands->right, parser->types.ptrdiff);
    return left->unqualified;
}

static void check_pointer_comparison(const Operands *operands) {
    Parser *parser = operands->parser;
    const Type *left = operands->left->type->base, *right = operands->right->type->base;
    if (pointees_agree(left, right) || is_null_pointer_constant(operands->left) ||
        is_null_pointer_constant(operands->right))
        return;
    if (!is_ordering(operands->kind) && (is_void(left) || is_void(right))) {
        if (is_function(left) || is_function(right))
            note_extension(parser, operands->location, "comparing a function pointer with 'void *'");
        return;
    }
    underline_operands(operands);
    warn(parser, WARNING_CONSTRAINT, operands->location, "comparison of the distinct pointer types %s and %s",
         quoted(parser, operands->left->type), quoted(parser, operands->right->type));
}

static Type *convert_pointer_comparison(Operands *operands) {
    Parser *parser = operands->parser;
    bool left_leads = is_pointer(operands->left->type) || is_arithmetic(operands->right->type);
    Expr **pointer = left_leads ? &operands->left : &operands->right;
    Expr **other = left_leads ? &operands->right : &operands->left;
    if (is_pointer((*other)->type) && is_pointer((*pointer)->type)) {
        check_pointer_comparison(operands);
        return basic_type(parser, TYPE_INT);
    }
    if (is_null_pointer_constant(*other)) {
        if (is_ordering(operands->kind))
            note_extension(parser, operands->location, "an ordered comparison of a pointer with zero");
    } else if (is_integer((*other)->type) && is_pointer((*pointer)->type)) {
        underline_operands(operands);
        warn(parser, WARNING_CONSTRAINT, operands->location, "comparison between a pointer and an integer");
    } else {
        return NULL;
    }
    *other = convert(parser, *other, (*pointer)->type);
    return basic_type(parser, TYPE_INT);
}

static Type *convert_by_types(Operands *operands) {
    const Type *left = operands->left->type, *right = operands->right->type;
    if (LIKELY(is_arithmetic(left) && is_arithmetic(right)))
        return convert_arithmetic_operands(operands);
    if (is_error_type(left) || is_error_type(right))
        return basic_type(operands->parser, TYPE_ERROR);
    if (is_vector(left) || is_vector(right))
        return convert_vector_operands(operands);
    if (!is_scalar(left) || !is_scalar(right))
        return NULL;
    if (is_comparison(operands->kind))
        return convert_pointer_comparison(operands);
    return operands->kind == EXPR_ADD || operands->kind == EXPR_SUBTRACT ? convert_pointer_arithmetic(operands) : NULL;
}

Type *convert_operands(Parser *parser, ExprKind *kind, Expr **left, Expr **right, Location location) {
    Operands operands = {parser, *kind, *left, *right, location};
    Type *type = convert_by_types(&operands);
    if (UNLIKELY(!type)) {
        underline_operands(&operands);
        report(parser, location, "invalid operands to binary '%s' (%s and %s)", operator_spelling(*kind),
               quoted(parser, (*left)->type), quoted(parser, (*right)->type));
        return NULL;
    }
    *kind = operands.kind;
    *left = operands.left;
    *right = operands.right;
    return is_error_type(type) ? NULL : type;
}

static Expr *build_logical(Parser *parser, ExprKind kind, Expr *left, Expr *right, Location location) {
    left = build_condition(parser, left);
    right = build_condition(parser, right);
    if (is_error(left) || is_error(right))
        return new_error(parser, location);
    Type *type = basic_type(parser, TYPE_INT);
    if (left->kind != EXPR_INTEGER || right->kind != EXPR_INTEGER)
        return new_binary(parser, kind, type, left, right, location);
    bool first = !wide_is_zero(left->bits), second = !wide_is_zero(right->bits);
    bool truth = kind == EXPR_LOGICAL_AND ? first && second : first || second;
    return new_folded(parser, kind, type, wide_from_unsigned(truth), left, right, location);
}

Expr *build_binary(Parser *parser, ExprKind kind, Expr *left, Expr *right, Location location) {
    left = value_of(parser, left);
    right = value_of(parser, right);
    if (parser->warns_of_style)
        inspect_operands(parser, kind, left, right, location);
    if (kind == EXPR_LOGICAL_AND || kind == EXPR_LOGICAL_OR)
        return build_logical(parser, kind, left, right, location);
    Location first = left->first, last = right->last;
    Type *type = convert_operands(parser, &kind, &left, &right, location);
    if (!type)
        return new_error(parser, location);
    Expr *result = NULL;
    if (left->kind == EXPR_INTEGER && right->kind == EXPR_INTEGER && is_integer(left->type))
        result = fold(parser, kind, type, left, right, location);
    if (!result)
        result = new_binary(parser, kind, type, left, right, location);
    result->first = first;
    result->last = last;
    return result;
}

// ---- The conditional and comma operators ----

static Type *common_pointer_type(const Operands *arms) {
    Parser *parser = arms->parser;
    Type *left = arms->left->type->base, *right = arms->right->type->base;
    Type *target = basic_type(parser, TYPE_VOID);
    if (pointees_agree(left, right)) {
        target = composite_type(&parser->types, left, right);
        // What one function promises, such as never to return, the other may not.
        if (left->attributes != right->attributes)
            target = function_returning(&parser->types, target->base, target->signature);
    } else if (!is_void(left) && !is_void(right)) {
        underline_operands(arms);
        warn(parser, WARNING_CONSTRAINT, arms->location,
             "pointer type mismatch in a conditional expression (%s and %s)", quoted(parser, arms->left->type),
             quoted(parser, arms->right->type));
    }
    unsigned qualifiers = (left->qualifiers | right->qualifiers) & ~QUALIFIER_ATOMIC;
    return pointer_to(&parser->types, qualified_type(&parser->types, target, qualifiers));
}

// C17 6.5.15. Null if the arms do not go together.
static Type *conditional_type(const Operands *arms) {
    Parser *parser = arms->parser;
    Type *left = arms->left->type->unqualified, *right = arms->right->type->unqualified;
    if (is_arithmetic(left) && is_arithmetic(right)) {
        Type *common = common_arithmetic_type(&parser->types, promoted_type_of(parser, arms->left),
                                              promoted_type_of(parser, arms->right));
        if (parser->warns_of_style && is_integer(common))
            inspect_signs(parser, EXPR_CONDITIONAL, arms->left, arms->right, common, arms->location);
        return common;
    }
    if (left->plain == right->plain || (is_record(left) && types_compatible(left, right)) || vectors_agree(left, right))
        return left;
    if (is_void(left) || is_void(right)) {
        note_extension(parser, arms->location, "a conditional expression with only one void arm");
        return basic_type(parser, TYPE_VOID);
    }
    if (is_pointer(left) && is_null_pointer_constant(arms->right))
        return left;
    if (is_pointer(right) && is_null_pointer_constant(arms->left))
        return right;
    if (is_pointer(left) && is_pointer(right))
        return common_pointer_type(arms);
    if (!(is_pointer(left) && is_integer(right)) && !(is_pointer(right) && is_integer(left)))
        return NULL;
    underline_operands(arms);
    warn(parser, WARNING_CONSTRAINT, arms->location, "a conditional expression mixes a pointer and an integer");
    return is_pointer(left) ? left : right;
}

static Expr *convert_arm(Parser *parser, Expr *arm, Type *type) {
    return is_vector(type) ? as_vector(parser, arm, type) : convert(parser, arm, type);
}

Expr *build_conditional(Parser *parser, Expr *condition, Expr *left, Expr *right, Location location) {
    condition = build_condition(parser, condition);
    Operands arms = {parser, EXPR_CONDITIONAL, left ? value_of(parser, left) : condition, value_of(parser, right),
                     location};
    if (is_error(condition) || is_error(arms.left) || is_error(arms.right))
        return new_error(parser, location);
    Type *type = conditional_type(&arms);
    if (!type) {
        underline_operands(&arms);
        report(parser, location, "the arms of a conditional expression have the incompatible types %s and %s",
               quoted(parser, arms.left->type), quoted(parser, arms.right->type));
        return new_error(parser, location);
    }
    Expr *chosen = convert_arm(parser, arms.left, type);
    right = convert_arm(parser, arms.right, type);
    if (condition->kind == EXPR_INTEGER && chosen->kind == EXPR_INTEGER && right->kind == EXPR_INTEGER) {
        Wide bits = (wide_is_zero(condition->bits) ? right : chosen)->bits;
        return new_folded(parser, EXPR_CONDITIONAL, type, bits, condition, right, location);
    }
    Expr *result = new_binary(parser, EXPR_CONDITIONAL, type, chosen, right, location);
    result->condition = left ? condition : chosen;
    result->left = left ? chosen : NULL;
    result->flags |= condition->flags & EXPR_HAS_EFFECTS;
    result->first = condition->first;
    return result;
}

Expr *build_comma(Parser *parser, Expr *left, Expr *right, Location location) {
    left = discard(parser, left);
    right = value_of(parser, right);
    return new_binary(parser, EXPR_COMMA, right->type->unqualified, left, right, location);
}
