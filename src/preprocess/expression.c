// The expressions of #if, evaluated while they are parsed, in 64 bits with or without a sign.
#include "preprocess/internal.h"
#include "preprocess/number.h"
#include "preprocess/unicode.h"
#include "target/target.h"

typedef struct {
    uint64_t bits;
    bool is_unsigned;
} Integer;

typedef struct {
    Preprocessor *pp;
    Token token;
    uint32_t nesting;
    uint32_t unevaluated; // Nonzero in the operand that `&&`, `||` or `?:` does not need.
    bool failed;          // After an error the token stays TOKEN_END, which unwinds the parse.
} Evaluator;

static void advance(Evaluator *evaluator) {
    if (!evaluator->failed)
        read_expanded(evaluator->pp, &evaluator->token);
}

static Integer fail_at(Evaluator *evaluator, Location location, const char *message) {
    if (!evaluator->failed)
        error_at(evaluator->pp->context, location, "%s", message);
    evaluator->failed = true;
    evaluator->token.kind = TOKEN_END;
    return (Integer){0};
}

static Integer fail(Evaluator *evaluator, const char *expected) {
    const Token *token = &evaluator->token;
    Arena *arena = &evaluator->pp->arena;
    if (evaluator->failed)
        return (Integer){0};
    const char *found =
        token->kind == TOKEN_END ? "the end of the line" : arena_format(arena, "'%.*s'", SPELLED(token));
    return fail_at(evaluator, token->location,
                   arena_format(arena, "expected %s in preprocessor expression, not %s", expected, found));
}

static Integer truth(bool holds) {
    return (Integer){holds, false};
}

// ---- Operands

static Integer number_value(Evaluator *evaluator) {
    const Token *token = &evaluator->token;
    Number number = scan_integer(token);
    if (number.form != NUMBER_INTEGER || number.is_imaginary)
        return fail(evaluator, "an integer constant");
    Integer value = {number.value.low, number.is_unsigned};
    bool overflowed = number.is_huge || number.value.high;
    if (overflowed || (number.radix == 10 && !value.is_unsigned && value.bits > INT64_MAX))
        warning_at(evaluator->pp->context, WARNING_CONSTRAINT, token->location, "integer constant is %s",
                   overflowed ? "too large for its type" : "so large that it is unsigned");
    value.is_unsigned |= value.bits > INT64_MAX;
    return value;
}

static Integer character_value(Evaluator *evaluator) {
    Context *context = evaluator->pp->context;
    const Token *token = &evaluator->token;
    const char *end = token->text + token_length(token) - 1;
    const char *p = strchr(token->text, '\'') + 1;
    char prefix = token->text[0];
    bool is_wide = prefix != '\'';
    if (p == end)
        return fail_at(evaluator, token->location, "empty character constant");
    uint32_t value = 0;
    unsigned count = 0;
    for (; p < end; count++) {
        uint32_t code = decode_character(&p, is_wide);
        value = is_wide ? code : value << 8 | (code & 0xff);
    }
    if (count > 1)
        warning_at(context, WARNING_MULTICHAR, token->location, "multi-character character constant");
    if (is_wide) {
        bool is_signed = prefix == 'L' && !context->options.short_wchar && context->target->layout.wchar_is_signed;
        return (Integer){is_signed ? (uint64_t)sign_extend(value, 32) : value, !is_signed};
    }
    if (count == 1 && char_is_unsigned(&context->target->layout, &context->options))
        return (Integer){value, true};
    return (Integer){(uint64_t)sign_extend(value, count == 1 ? 8 : 32), false};
}

// defined name | defined ( name )
static Integer defined_value(Evaluator *evaluator) {
    Preprocessor *pp = evaluator->pp;
    Token *token = &evaluator->token;
    read_token(pp, token);
    bool has_paren = token->kind == TOKEN_LEFT_PAREN;
    if (has_paren)
        read_token(pp, token);
    if (token->kind != TOKEN_IDENTIFIER)
        return fail(evaluator, "a macro's name after 'defined'");
    bool is_defined = token->name->macro && !is_poisoned(pp, token);
    if (has_paren)
        read_token(pp, token);
    return has_paren && token->kind != TOKEN_RIGHT_PAREN ? fail(evaluator, "')'") : truth(is_defined);
}

static Integer identifier_value(Evaluator *evaluator) {
    Preprocessor *pp = evaluator->pp;
    const Token *token = &evaluator->token;
    if (token->name == pp->defined)
        return defined_value(evaluator);
    if (pp->is_c23 && (spells(token, "true") || spells(token, "false")))
        return truth(spells(token, "true"));
    if (!evaluator->unevaluated)
        warning_at(pp->context, WARNING_UNDEF, token->location, "'%s' is not defined, and counts as 0",
                   token->name->text);
    return truth(false);
}

// ---- Operators

enum { COMMA_PRECEDENCE = 1, CHOICE_PRECEDENCE, UNARY_PRECEDENCE = 13 };

static const uint8_t precedences[TOKEN_KIND_COUNT] = {
    [TOKEN_COMMA] = 1,       [TOKEN_QUESTION] = 2,     [TOKEN_OR_OR] = 3,     [TOKEN_AND_AND] = 4,
    [TOKEN_PIPE] = 5,        [TOKEN_CARET] = 6,        [TOKEN_AMPERSAND] = 7, [TOKEN_EQUAL_EQUAL] = 8,
    [TOKEN_NOT_EQUAL] = 8,   [TOKEN_LESS] = 9,         [TOKEN_GREATER] = 9,   [TOKEN_LESS_EQUAL] = 9,
    [TOKEN_SHIFT_LEFT] = 10, [TOKEN_SHIFT_RIGHT] = 10, [TOKEN_PLUS] = 11,     [TOKEN_GREATER_EQUAL] = 9,
    [TOKEN_MINUS] = 11,      [TOKEN_STAR] = 12,        [TOKEN_SLASH] = 12,    [TOKEN_PERCENT] = 12,
};

// A negative count shifts the other way, as in gcc.
static Integer shift(Integer value, Integer count, bool leftward) {
    if (!count.is_unsigned && (int64_t)count.bits < 0) {
        leftward = !leftward;
        count.bits = -count.bits;
    }
    if (leftward)
        value.bits = count.bits < 64 ? value.bits << count.bits : 0;
    else if (value.is_unsigned)
        value.bits = count.bits < 64 ? value.bits >> count.bits : 0;
    else
        value.bits = (uint64_t)((int64_t)value.bits >> MIN(count.bits, 63));
    return value;
}

static Integer divide(Evaluator *evaluator, const Token *operation, uint64_t a, uint64_t b, bool is_unsigned) {
    bool wants_quotient = operation->kind == TOKEN_SLASH;
    if (b == 0 && !evaluator->unevaluated)
        return fail_at(evaluator, operation->location, "division by zero in preprocessor expression");
    if (b == 0 || (!is_unsigned && b == UINT64_MAX))
        return (Integer){wants_quotient ? -a : 0, is_unsigned};
    if (is_unsigned)
        return (Integer){wants_quotient ? a / b : a % b, true};
    return (Integer){(uint64_t)(wants_quotient ? (int64_t)a / (int64_t)b : (int64_t)a % (int64_t)b), false};
}

static Integer apply(Evaluator *evaluator, const Token *operation, Integer left, Integer right) {
    uint64_t a = left.bits;
    uint64_t b = right.bits;
    bool is_unsigned = left.is_unsigned || right.is_unsigned;
    bool is_less = is_unsigned ? a < b : (int64_t)a < (int64_t)b;
    // clang-format off
    switch (operation->kind) {
    case TOKEN_OR_OR:         return truth(a || b);
    case TOKEN_AND_AND:       return truth(a && b);
    case TOKEN_EQUAL_EQUAL:   return truth(a == b);
    case TOKEN_NOT_EQUAL:     return truth(a != b);
    case TOKEN_LESS:          return truth(is_less);
    case TOKEN_GREATER:       return truth(!is_less && a != b);
    case TOKEN_LESS_EQUAL:    return truth(is_less || a == b);
    case TOKEN_GREATER_EQUAL: return truth(!is_less);
    case TOKEN_PIPE:          return (Integer){a | b, is_unsigned};
    case TOKEN_CARET:         return (Integer){a ^ b, is_unsigned};
    case TOKEN_AMPERSAND:     return (Integer){a & b, is_unsigned};
    case TOKEN_PLUS:          return (Integer){a + b, is_unsigned};
    case TOKEN_MINUS:         return (Integer){a - b, is_unsigned};
    case TOKEN_STAR:          return (Integer){a * b, is_unsigned};
    case TOKEN_SHIFT_LEFT:    return shift(left, right, true);
    case TOKEN_SHIFT_RIGHT:   return shift(left, right, false);
    case TOKEN_COMMA:         return right;
    default:                  return divide(evaluator, operation, a, b, is_unsigned);
    }
    // clang-format on
}

// ---- Parsing

static Integer parse(Evaluator *evaluator, unsigned least_precedence, bool is_needed);

// The current token is `+`, `-`, `~` or `!`.
static Integer parse_unary(Evaluator *evaluator) {
    TokenKind kind = evaluator->token.kind;
    Integer value = parse(evaluator, UNARY_PRECEDENCE, true);
    if (kind == TOKEN_BANG)
        return truth(!value.bits);
    value.bits = kind == TOKEN_MINUS ? -value.bits : kind == TOKEN_TILDE ? ~value.bits : value.bits;
    return value;
}

static Integer parse_operand(Evaluator *evaluator) {
    Integer value;
    switch (evaluator->token.kind) {
    case TOKEN_NUMBER:
        value = number_value(evaluator);
        break;
    case TOKEN_CHARACTER:
        value = character_value(evaluator);
        break;
    case TOKEN_IDENTIFIER:
        value = identifier_value(evaluator);
        break;
    case TOKEN_LEFT_PAREN:
        value = parse(evaluator, COMMA_PRECEDENCE, true);
        if (evaluator->token.kind != TOKEN_RIGHT_PAREN)
            return fail(evaluator, "')'");
        break;
    case TOKEN_PLUS:
    case TOKEN_MINUS:
    case TOKEN_TILDE:
    case TOKEN_BANG:
        return parse_unary(evaluator);
    default:
        return fail(evaluator, "a value");
    }
    advance(evaluator);
    return value;
}

// The current token is `?`.
static Integer parse_choice(Evaluator *evaluator, bool condition) {
    Integer if_true = parse(evaluator, COMMA_PRECEDENCE, condition);
    if (evaluator->token.kind != TOKEN_COLON)
        return fail(evaluator, "':'");
    Integer if_false = parse(evaluator, CHOICE_PRECEDENCE, !condition);
    return (Integer){condition ? if_true.bits : if_false.bits, if_true.is_unsigned || if_false.is_unsigned};
}

// Passes the current token, and parses operands joined by operators that bind at least so tightly.
static Integer parse(Evaluator *evaluator, unsigned least_precedence, bool is_needed) {
    if (++evaluator->nesting > MAX_EXPRESSION_NESTING)
        fatal_error(evaluator->pp->context, evaluator->token.location,
                    "preprocessor expression is nested more than %d deep", MAX_EXPRESSION_NESTING);
    evaluator->unevaluated += !is_needed;
    advance(evaluator);
    Integer left = parse_operand(evaluator);
    while (precedences[evaluator->token.kind] >= least_precedence) {
        Token operation = evaluator->token;
        bool decides = operation.kind == (left.bits ? TOKEN_OR_OR : TOKEN_AND_AND);
        if (operation.kind == TOKEN_QUESTION)
            left = parse_choice(evaluator, left.bits != 0);
        else
            left = apply(evaluator, &operation, left, parse(evaluator, precedences[operation.kind] + 1u, !decides));
    }
    evaluator->unevaluated -= !is_needed;
    evaluator->nesting--;
    return left;
}

int64_t evaluate_condition(Preprocessor *pp) {
    Evaluator evaluator = {.pp = pp};
    Integer value = parse(&evaluator, COMMA_PRECEDENCE, true);
    if (evaluator.token.kind != TOKEN_END)
        fail(&evaluator, "an operator");
    return evaluator.failed ? 0 : (int64_t)value.bits;
}

int64_t evaluate_tokens(Preprocessor *pp, const TokenList *tokens) {
    Frame *outer = pp->frame;
    push_barrier(pp, tokens->items, tokens->count);
    int64_t value = evaluate_condition(pp);
    while (pp->frame != outer)
        pop_frame(pp);
    return value;
}
