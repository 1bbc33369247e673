// The grammar of expressions (C17 6.5). Binary operators are read by precedence climbing.
#include "front/nesting.h"
#include "front/syntax.h"

static Expr *parse_cast(Parser *parser);

// ---- Primary and postfix expressions ----

static Expr *function_name(Parser *parser, Location location) {
    FunctionState *function = parser->function;
    if (!function)
        warn(parser, WARNING_CONSTRAINT, location, "'__func__' is used outside a function");
    Expr *expr = new_string(parser, function ? function->tree->decl->name->text : "", location);
    expr->type = qualified_type(&parser->types, expr->type, QUALIFIER_CONST);
    if (function && function->name)
        expr->string = function->name;
    else if (function)
        function->name = expr->string;
    return expr;
}

// The opening parenthesis has been read.
static Expr *parse_parenthesized(Parser *parser, Location location) {
    Expr *expr = at(parser, TOKEN_LEFT_BRACE) ? parse_statement_expression(parser, location) : parse_expression(parser);
    expr->flags |= EXPR_IS_PARENTHESIZED;
    expr->first = location;
    expr->last = parser->token.location;
    expect(parser, TOKEN_RIGHT_PAREN);
    return expr;
}

// primary: identifier | constant | string | special form
static Expr *parse_primary(Parser *parser) {
    Token token = parser->token;
    switch (token.kind) {
    case TOKEN_IDENTIFIER:
        advance(parser);
        return build_identifier(parser, token.name, token.location, at(parser, TOKEN_LEFT_PAREN));
    case TOKEN_NUMBER:
        return parse_number(parser);
    case TOKEN_CHARACTER:
        return parse_character(parser);
    case TOKEN_STRING:
        return parse_string(parser);
    case KEYWORD_TRUE:
    case KEYWORD_FALSE:
        advance(parser);
        return new_integer(parser, basic_type(parser, TYPE_BOOL), wide_from_unsigned(token.kind == KEYWORD_TRUE),
                           token.location);
    case KEYWORD_NULLPTR:
        advance(parser);
        return new_integer(parser, parser->types.nullptr_type, (Wide){0}, token.location);
    case KEYWORD_FUNC:
        advance(parser);
        return function_name(parser, token.location);
    default:
        if (token.kind >= KEYWORD_GENERIC)
            return parse_special_form(parser);
        syntax_error(parser, "an expression");
        return new_error(parser, token.location);
    }
}

Expr **parse_arguments(Parser *parser, uint32_t *count) {
    uint32_t base = parser->stack.count;
    if (!at(parser, TOKEN_RIGHT_PAREN)) {
        do
            push_item(parser, parse_assignment(parser));
        while (accept(parser, TOKEN_COMMA));
    }
    *count = parser->stack.count - base;
    return pop_list(parser, parser->tree, base);
}

static Expr *parse_call(Parser *parser, Expr *callee) {
    uint32_t count;
    Expr **arguments = parse_arguments(parser, &count);
    expect(parser, TOKEN_RIGHT_PAREN);
    return build_call(parser, callee, arguments, count, parser->previous);
}

static Expr *parse_index(Parser *parser, Expr *array, Location location) {
    Expr *index = parse_expression(parser);
    expect(parser, TOKEN_RIGHT_BRACKET);
    return build_index(parser, array, index, location);
}

static Expr *parse_member(Parser *parser, Expr *holder, bool is_arrow) {
    Location location = parser->token.location;
    Name *name = expect_identifier(parser);
    return name ? build_member(parser, holder, name, is_arrow, location) : new_error(parser, location);
}

// postfix: primary { [expression] | (arguments) | .name | ->name | ++ | -- }
static inline Expr *parse_postfix(Parser *parser, Expr *expr) {
    for (;; expr->last = parser->previous) {
        Location location = parser->token.location;
        TokenKind kind = parser->token.kind;
        switch (kind) {
        case TOKEN_LEFT_PAREN:
            advance(parser);
            expr = parse_call(parser, expr);
            break;
        case TOKEN_LEFT_BRACKET:
            advance(parser);
            expr = parse_index(parser, expr, location);
            break;
        case TOKEN_DOT:
        case TOKEN_ARROW:
            advance(parser);
            expr = parse_member(parser, expr, kind == TOKEN_ARROW);
            break;
        case TOKEN_PLUS_PLUS:
        case TOKEN_MINUS_MINUS:
            advance(parser);
            expr = build_increment(parser, kind == TOKEN_PLUS_PLUS ? EXPR_ADD : EXPR_SUBTRACT, true, expr, location);
            break;
        default:
            return expr;
        }
        lengthen_chain(parser, LINKS_PER_POSTFIX);
    }
}

// ---- sizeof and _Alignof ----

static bool check_measurable(Parser *parser, const Type *type, const char *keyword, Location location) {
    if (is_void(type) || is_function(type))
        warn(parser, WARNING_POINTER_ARITH, location, "'%s' of %s is a GNU extension", keyword, quoted(parser, type));
    else if (!type->is_complete)
        report(parser, location, "'%s' of the incomplete type %s", keyword, quoted(parser, type));
    return !is_error_type(type) && (type->is_complete || is_void(type) || is_function(type));
}

static uint32_t alignment_of(const Expr *operand) {
    if (operand->kind == EXPR_VARIABLE)
        return decl_align(operand->decl);
    return operand->kind == EXPR_MEMBER ? operand->member->align : preferred_alignment(operand->type);
}

// The operand is a type, which needs `*sizes` evaluated, or else an expression, which goes to `*operand`.
static Type *parse_measured_operand(Parser *parser, Expr **operand, Expr **sizes) {
    Location location = parser->token.location;
    if (at(parser, TOKEN_LEFT_PAREN) && starts_type_name(peek(parser))) {
        advance(parser);
        Type *type = parse_type_name(parser, sizes);
        expect(parser, TOKEN_RIGHT_PAREN);
        if (!at(parser, TOKEN_LEFT_BRACE))
            return type;
        *operand = parse_postfix(parser, parse_compound_literal(parser, type, 0, location));
    } else {
        *operand = parse_cast(parser);
    }
    return (*operand)->type;
}

static Expr *measure_size(Parser *parser, Type *type, Expr *operand, Expr *sizes, Location location) {
    if (operand && operand->kind == EXPR_VARIABLE && operand->decl->was_array)
        warn(parser, WARNING_SIZEOF_ARRAY_ARGUMENT, location,
             "'sizeof' of the array parameter '%s' gives the size of %s", operand->decl->name->text,
             quoted(parser, type));
    Expr *size = size_of_type(parser, type, location);
    if (!type->has_variable_size)
        return size;
    return new_sequence(parser, operand ? value_of(parser, operand) : sizes, size);
}

static Expr *parse_size_or_alignment(Parser *parser) {
    Token keyword = parser->token;
    Expr *operand = NULL, *sizes = NULL;
    advance(parser);
    parser->unevaluated++;
    Type *type = parse_measured_operand(parser, &operand, &sizes);
    parser->unevaluated--;
    bool is_alignment = keyword.kind == KEYWORD_ALIGNOF;
    if (operand && is_bit_field(operand)) {
        report(parser, keyword.location, "'%s' of a bit-field", keyword.name->text);
        return new_error(parser, keyword.location);
    }
    bool is_gnu_spelling = keyword.name->text[1] == '_';
    if (is_alignment && operand && !is_gnu_spelling)
        note_extension(parser, keyword.location, "the alignment of an expression");
    if (!(is_alignment && operand && is_array(type)) &&
        !check_measurable(parser, type, keyword.name->text, keyword.location))
        return new_error(parser, keyword.location);
    uint32_t alignment = operand ? alignment_of(operand) : is_gnu_spelling ? preferred_alignment(type) : type->align;
    Expr *result = is_alignment ? new_size(parser, alignment, keyword.location)
                                : measure_size(parser, type, operand, sizes, keyword.location);
    result->first = keyword.location;
    result->last = parser->previous;
    return result;
}

// ---- Unary and cast expressions ----

static Expr *parse_label_address(Parser *parser, Location location) {
    note_extension(parser, location, "the address of a label");
    if (!parser->function) {
        report(parser, location, "the address of a label is taken outside a function");
        unwind(parser);
    }
    Label *label = parse_label_use(parser, false);
    if (!label)
        return new_error(parser, location);
    Expr *expr = new_expr(parser, EXPR_LABEL_ADDRESS, parser->types.void_pointer, location);
    expr->label = label;
    expr->last = parser->previous;
    return expr;
}

// The opening parenthesis has been read.
static Expr *parse_cast_or_literal(Parser *parser, Location location) {
    unsigned storage = parser->token.kind;
    bool has_storage =
        accept(parser, KEYWORD_STATIC) || accept(parser, KEYWORD_CONSTEXPR) || accept(parser, KEYWORD_REGISTER);
    Expr *sizes = NULL;
    Type *type = parse_type_name(parser, &sizes);
    expect(parser, TOKEN_RIGHT_PAREN);
    mention_type(parser, type);
    if (!at(parser, TOKEN_LEFT_BRACE) && !has_storage)
        return new_sequence(parser, sizes, build_cast(parser, type, parse_cast(parser), location));
    Expr *literal = parse_compound_literal(parser, type, has_storage ? storage : 0, location);
    if (sizes && !is_error(literal))
        literal =
            build_dereference(parser, new_sequence(parser, sizes, build_address(parser, literal, location)), location);
    return parse_postfix(parser, literal);
}

// The operator has been read.
static Expr *parse_prefixed(Parser *parser, unsigned kind, Location location) {
    Expr *operand;
    switch (kind) {
    case TOKEN_LEFT_PAREN:
        if (starts_declaration(&parser->token))
            return parse_cast_or_literal(parser, location);
        return parse_postfix(parser, parse_parenthesized(parser, location));
    case TOKEN_AMPERSAND:
        return build_address(parser, parse_cast(parser), location);
    case TOKEN_STAR:
        return build_dereference(parser, parse_cast(parser), location);
    case TOKEN_PLUS:
        return build_unary(parser, EXPR_ADD, parse_cast(parser), location);
    case TOKEN_MINUS:
        return build_unary(parser, EXPR_NEGATE, parse_cast(parser), location);
    case TOKEN_TILDE:
        return build_unary(parser, EXPR_COMPLEMENT, parse_cast(parser), location);
    case TOKEN_BANG:
        return build_unary(parser, EXPR_NOT, parse_cast(parser), location);
    case TOKEN_PLUS_PLUS:
        return build_increment(parser, EXPR_ADD, false, parse_cast(parser), location);
    case TOKEN_MINUS_MINUS:
        return build_increment(parser, EXPR_SUBTRACT, false, parse_cast(parser), location);
    case TOKEN_AND_AND:
        return parse_label_address(parser, location);
    case KEYWORD_REAL:
        return build_complex_part(parser, EXPR_REAL, parse_cast(parser), location);
    case KEYWORD_IMAG:
        return build_complex_part(parser, EXPR_IMAGINARY, parse_cast(parser), location);
    default:
        parser->extension++;
        operand = parse_cast(parser);
        parser->extension--;
        return operand;
    }
}

// cast: (type) cast | operator cast | sizeof ... | postfix
static Expr *parse_cast(Parser *parser) {
    static const bool is_prefix[KEYWORD_END] = {
        [TOKEN_LEFT_PAREN] = true, [TOKEN_AMPERSAND] = true,   [TOKEN_STAR] = true,        [TOKEN_PLUS] = true,
        [TOKEN_MINUS] = true,      [TOKEN_TILDE] = true,       [TOKEN_BANG] = true,        [TOKEN_PLUS_PLUS] = true,
        [TOKEN_AND_AND] = true,    [TOKEN_MINUS_MINUS] = true, [KEYWORD_REAL] = true,      [KEYWORD_IMAG] = true,
        [KEYWORD_SIZEOF] = true,   [KEYWORD_ALIGNOF] = true,   [KEYWORD_EXTENSION] = true,
    };
    unsigned kind = parser->token.kind;
    Location location = parser->token.location;
    Expr *expr;
    enter_operand(parser);
    if (!is_prefix[kind]) {
        expr = parse_postfix(parser, parse_primary(parser));
    } else if (kind == KEYWORD_SIZEOF || kind == KEYWORD_ALIGNOF) {
        expr = parse_size_or_alignment(parser);
    } else {
        advance(parser);
        expr = parse_prefixed(parser, kind, location);
    }
    leave_operand(parser);
    return expr;
}

// ---- Binary operators ----

enum { PRECEDENCE_ASSIGNMENT = 1, PRECEDENCE_CONDITIONAL, PRECEDENCE_LOGICAL_OR };

typedef struct {
    uint8_t precedence; // Zero for a token that is no such operator.
    uint8_t kind;       // ExprKind
} BinaryOperator;

static const BinaryOperator binary_operators[KEYWORD_END] = {
    [TOKEN_STAR] = {12, EXPR_MULTIPLY},
    [TOKEN_SLASH] = {12, EXPR_DIVIDE},
    [TOKEN_PERCENT] = {12, EXPR_REMAINDER},
    [TOKEN_PLUS] = {11, EXPR_ADD},
    [TOKEN_MINUS] = {11, EXPR_SUBTRACT},
    [TOKEN_SHIFT_LEFT] = {10, EXPR_SHIFT_LEFT},
    [TOKEN_SHIFT_RIGHT] = {10, EXPR_SHIFT_RIGHT},
    [TOKEN_LESS] = {9, EXPR_LESS},
    [TOKEN_LESS_EQUAL] = {9, EXPR_LESS_EQUAL},
    [TOKEN_GREATER] = {9, EXPR_GREATER},
    [TOKEN_GREATER_EQUAL] = {9, EXPR_GREATER_EQUAL},
    [TOKEN_EQUAL_EQUAL] = {8, EXPR_EQUAL},
    [TOKEN_NOT_EQUAL] = {8, EXPR_NOT_EQUAL},
    [TOKEN_AMPERSAND] = {7, EXPR_AND},
    [TOKEN_CARET] = {6, EXPR_XOR},
    [TOKEN_PIPE] = {5, EXPR_OR},
    [TOKEN_AND_AND] = {4, EXPR_LOGICAL_AND},
    [TOKEN_OR_OR] = {PRECEDENCE_LOGICAL_OR, EXPR_LOGICAL_OR},
    [TOKEN_QUESTION] = {PRECEDENCE_CONDITIONAL, EXPR_CONDITIONAL},
    [TOKEN_ASSIGN] = {PRECEDENCE_ASSIGNMENT, EXPR_ASSIGN},
    [TOKEN_STAR_ASSIGN] = {PRECEDENCE_ASSIGNMENT, EXPR_MULTIPLY},
    [TOKEN_SLASH_ASSIGN] = {PRECEDENCE_ASSIGNMENT, EXPR_DIVIDE},
    [TOKEN_PERCENT_ASSIGN] = {PRECEDENCE_ASSIGNMENT, EXPR_REMAINDER},
    [TOKEN_PLUS_ASSIGN] = {PRECEDENCE_ASSIGNMENT, EXPR_ADD},
    [TOKEN_MINUS_ASSIGN] = {PRECEDENCE_ASSIGNMENT, EXPR_SUBTRACT},
    [TOKEN_SHIFT_LEFT_ASSIGN] = {PRECEDENCE_ASSIGNMENT, EXPR_SHIFT_LEFT},
    [TOKEN_SHIFT_RIGHT_ASSIGN] = {PRECEDENCE_ASSIGNMENT, EXPR_SHIFT_RIGHT},
    [TOKEN_AMPERSAND_ASSIGN] = {PRECEDENCE_ASSIGNMENT, EXPR_AND},
    [TOKEN_CARET_ASSIGN] = {PRECEDENCE_ASSIGNMENT, EXPR_XOR},
    [TOKEN_PIPE_ASSIGN] = {PRECEDENCE_ASSIGNMENT, EXPR_OR},
};

static Expr *parse_operators(Parser *parser, unsigned least_precedence);

// Reads an operand that is evaluated only if `condition` has the truth `wanted`.
static Expr *parse_guarded(Parser *parser, const Expr *condition, bool wanted, unsigned least_precedence) {
    bool is_dead = condition->kind == EXPR_INTEGER && wide_is_zero(condition->bits) == wanted;
    parser->unreachable += is_dead;
    Expr *expr = least_precedence ? parse_operators(parser, least_precedence) : parse_expression(parser);
    parser->unreachable -= is_dead;
    return expr;
}

// The question mark has been read.
static Expr *parse_arms(Parser *parser, Expr *condition, Location location) {
    Expr *left = NULL;
    if (at(parser, TOKEN_COLON))
        note_extension(parser, location, "omitting the middle operand of '?:'");
    else
        left = parse_guarded(parser, condition, true, 0);
    expect(parser, TOKEN_COLON);
    Expr *right = parse_guarded(parser, condition, false, PRECEDENCE_CONDITIONAL);
    return build_conditional(parser, condition, left, right, location);
}

// The operator has been read.
static Expr *parse_right_operand(Parser *parser, Expr *left, BinaryOperator row, Location location) {
    if (row.kind == EXPR_CONDITIONAL)
        return parse_arms(parser, left, location);
    if (row.precedence == PRECEDENCE_ASSIGNMENT) {
        Expr *right = parse_operators(parser, PRECEDENCE_ASSIGNMENT);
        return row.kind == EXPR_ASSIGN ? build_assignment(parser, left, right, location)
                                       : build_compound_assignment(parser, row.kind, left, right, location);
    }
    Expr *right = row.kind >= EXPR_LOGICAL_AND
                      ? parse_guarded(parser, left, row.kind == EXPR_LOGICAL_AND, row.precedence + 1)
                      : parse_operators(parser, row.precedence + 1);
    return build_binary(parser, row.kind, left, right, location);
}

static Expr *parse_operators(Parser *parser, unsigned least_precedence) {
    uint32_t outer_chain = begin_chain(parser);
    Expr *left = parse_cast(parser);
    for (BinaryOperator row; (row = binary_operators[parser->token.kind]).precedence >= least_precedence;) {
        Location location = parser->token.location;
        advance(parser);
        enter_operand(parser);
        left = parse_right_operand(parser, left, row, location);
        leave_operand(parser);
        lengthen_chain(parser, 1);
    }
    end_chain(parser, outer_chain);
    return left;
}

Expr *parse_assignment(Parser *parser) {
    return parse_operators(parser, PRECEDENCE_ASSIGNMENT);
}

// expression: assignment { , assignment }
Expr *parse_expression(Parser *parser) {
    uint32_t outer_chain = begin_chain(parser);
    Expr *expr = parse_assignment(parser);
    while (at(parser, TOKEN_COMMA)) {
        Location location = parser->token.location;
        advance(parser);
        expr = build_comma(parser, expr, parse_assignment(parser), location);
        lengthen_chain(parser, 1);
    }
    end_chain(parser, outer_chain);
    return expr;
}

Expr *fold_integer_constant(Parser *parser, Expr *expr, const char *what) {
    Wide value;
    if (!require_integer_constant(parser, expr, what, &value))
        return NULL;
    return expr->kind == EXPR_INTEGER ? expr : new_integer(parser, expr->type->unqualified, value, expr->location);
}

Expr *parse_integer_constant(Parser *parser, const char *what) {
    bool was_constant = parser->in_static_initializer;
    parser->in_static_initializer = true;
    Expr *expr = parse_operators(parser, PRECEDENCE_CONDITIONAL);
    parser->in_static_initializer = was_constant;
    return fold_integer_constant(parser, expr, what);
}
