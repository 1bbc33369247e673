// Expressions that look like calls but take types or choose among their operands: _Generic, and the builtins that have
// a syntax of their own. Each function here reads what stands between the parentheses.
#include "front/builtin.h"
#include "front/syntax.h"

static Expr *parse_unevaluated(Parser *parser) {
    parser->unevaluated++;
    Expr *expr = parse_assignment(parser);
    parser->unevaluated--;
    return expr;
}

// Reads an operand that may turn out to be dropped.
static Expr *parse_choice(Parser *parser, bool is_chosen) {
    parser->unreachable += !is_chosen;
    Expr *expr = parse_assignment(parser);
    parser->unreachable -= !is_chosen;
    return expr;
}

// A type name whose sizes are not evaluated.
static Type *parse_bare_type(Parser *parser) {
    Expr *sizes;
    return parse_type_name(parser, &sizes);
}

static void check_association(Parser *parser, uint32_t base, const Type *type, Location location) {
    if (type->is_variably_modified)
        report(parser, location, "a '_Generic' association has a variably modified type");
    for (uint32_t i = base; i < parser->stack.count && !is_error_type(type); i++)
        if (types_compatible(parser->stack.items[i], type))
            report(parser, location, "'_Generic' has two associations for the type %s", quoted(parser, type));
}

// _Generic(expression, type: expression, default: expression...)
static Expr *parse_generic(Parser *parser, Location location) {
    note_feature(parser, STD_C11, location, "'_Generic'");
    parser->unevaluated++;
    Type *selector = starts_type_name(&parser->token) ? parse_bare_type(parser)
                                                      : value_of(parser, parse_assignment(parser))->type->unqualified;
    parser->unevaluated--;
    Expr *chosen = NULL, *fallback = NULL;
    uint32_t base = parser->stack.count;
    expect(parser, TOKEN_COMMA);
    do {
        Location place = parser->token.location;
        Type *type = accept(parser, KEYWORD_DEFAULT) ? NULL : parse_bare_type(parser);
        expect(parser, TOKEN_COLON);
        if (type) {
            check_association(parser, base, type, place);
            push_item(parser, type);
        } else if (fallback) {
            report(parser, place, "'_Generic' has two 'default' associations");
        }
        bool matches = type && types_compatible(type, selector);
        Expr *expr = parse_choice(parser, matches);
        chosen = matches ? expr : chosen;
        fallback = type ? fallback : expr;
    } while (accept(parser, TOKEN_COMMA));
    parser->stack.count = base;
    if (!is_error_type(selector) && (chosen || fallback))
        return chosen ? chosen : fallback;
    if (!is_error_type(selector))
        report(parser, location, "'_Generic' has no association for the type %s", quoted(parser, selector));
    return new_error(parser, location);
}

// __builtin_choose_expr(constant, expression, expression)
static Expr *parse_choose_expr(Parser *parser, Location location) {
    Expr *condition = parse_integer_constant(parser, "the condition of '__builtin_choose_expr'");
    bool truth = condition && !wide_is_zero(condition->bits);
    expect(parser, TOKEN_COMMA);
    Expr *first = parse_choice(parser, truth);
    expect(parser, TOKEN_COMMA);
    Expr *second = parse_choice(parser, !truth);
    return !condition ? new_error(parser, location) : truth ? first : second;
}

// __builtin_va_arg(list, type)
static Expr *parse_va_arg(Parser *parser, Location location) {
    Expr *list = parse_assignment(parser), *sizes = NULL;
    expect(parser, TOKEN_COMMA);
    Type *type = parse_type_name(parser, &sizes)->unqualified;
    list = va_list_address(parser, list, "va_arg");
    if (is_error(list) || is_error_type(type))
        return new_error(parser, location);
    if (!type->is_complete || type->has_variable_size) {
        report(parser, location, "'va_arg' cannot read a value of type %s", quoted(parser, type));
        return new_error(parser, location);
    }
    Type *passed = promoted_argument_type(&parser->types, type);
    if (passed->size == type->size)
        passed = type;
    else
        warn(parser, WARNING_OTHER, parser->previous, "%s is promoted to %s when passed through '...'",
             quoted(parser, type), quoted(parser, passed));
    Expr *expr = new_unary(parser, EXPR_VA_ARG, passed, list, location);
    expr->flags |= EXPR_HAS_EFFECTS;
    return new_sequence(parser, sizes, convert(parser, expr, type));
}

// Adds the offset of a member of `*type`, and moves on to that member's type.
static Expr *add_member_offset(Parser *parser, Expr *offset, Type **type) {
    Location location = parser->token.location;
    Name *name = expect_identifier(parser);
    for (const Member *member = NULL; !member || member->name != name; *type = member->type) {
        member = name && !is_error(offset) ? require_member(parser, *type, name, location) : NULL;
        if (member && member->is_bit_field)
            report(parser, location, "cannot take the offset of the bit-field '%s'", name->text);
        if (!member)
            return new_error(parser, location);
        offset = build_binary(parser, EXPR_ADD, offset, new_size(parser, member->offset, location), location);
    }
    return offset;
}

static Expr *add_element_offset(Parser *parser, Expr *offset, Type **type, Expr *index, Location location) {
    if (is_error(offset) || is_error(index))
        return new_error(parser, location);
    if (!is_array(*type) || !is_integer(index->type)) {
        report(parser, location, "'offsetof' needs an array and an integer here");
        return new_error(parser, location);
    }
    *type = (*type)->base;
    index = convert(parser, index, parser->types.size);
    Expr *scaled = build_binary(parser, EXPR_MULTIPLY, index, size_of_type(parser, *type, location), location);
    return build_binary(parser, EXPR_ADD, offset, scaled, location);
}

// __builtin_offsetof(type, name { .name | ->name | [expression] })
static Expr *parse_offsetof(Parser *parser, Location location) {
    Type *type = parse_bare_type(parser);
    expect(parser, TOKEN_COMMA);
    Expr *offset = add_member_offset(parser, new_size(parser, 0, location), &type);
    for (;;) {
        Location step = parser->token.location;
        if (accept(parser, TOKEN_DOT)) {
            offset = add_member_offset(parser, offset, &type);
        } else if (accept(parser, TOKEN_ARROW)) {
            offset = add_element_offset(parser, offset, &type, new_size(parser, 0, step), step);
            offset = add_member_offset(parser, offset, &type);
        } else if (accept(parser, TOKEN_LEFT_BRACKET)) {
            Expr *index = value_of(parser, parse_expression(parser));
            expect(parser, TOKEN_RIGHT_BRACKET);
            offset = add_element_offset(parser, offset, &type, index, step);
        } else {
            return offset;
        }
    }
}

// __builtin_types_compatible_p(type, type)
static Expr *parse_types_compatible(Parser *parser, Location location) {
    Type *first = parse_bare_type(parser);
    expect(parser, TOKEN_COMMA);
    return new_int(parser, unqualified_types_compatible(first, parse_bare_type(parser)), location);
}

// __builtin_convertvector(vector, type)
static Expr *parse_convert_vector(Parser *parser, Location location) {
    Expr *value = value_of(parser, parse_assignment(parser));
    expect(parser, TOKEN_COMMA);
    Type *type = parse_bare_type(parser);
    if (is_vector(type) && is_vector(value->type) && type->length == value->type->length)
        return new_unary(parser, EXPR_CONVERT, type->unqualified, value, location);
    if (!is_error(value))
        report(parser, location, "'__builtin_convertvector' needs two vector types of one length");
    return new_error(parser, location);
}

// __builtin_complex(real, imaginary)
static Expr *parse_complex(Parser *parser, Location location) {
    Expr *real = value_of(parser, parse_assignment(parser));
    expect(parser, TOKEN_COMMA);
    Expr *imaginary = value_of(parser, parse_assignment(parser));
    if (is_floating(real->type) && real->type->plain == imaginary->type->plain)
        return new_binary(parser, EXPR_COMPLEX, complex_of(&parser->types, real->type), real, imaginary, location);
    if (!is_error(real) && !is_error(imaginary))
        report(parser, location, "'__builtin_complex' needs two operands of one floating type");
    return new_error(parser, location);
}

// gcc's numbering.
static int type_class(const Type *type) {
    enum {
        VOID_CLASS,
        INTEGER_CLASS,
        POINTER_CLASS = 5,
        REAL_CLASS = 8,
        COMPLEX_CLASS,
        STRUCT_CLASS = 12,
        UNION_CLASS
    };
    if (is_real(type))
        return is_integer(type) ? INTEGER_CLASS : REAL_CLASS;
    if (is_record(type))
        return type->kind == TYPE_STRUCT ? STRUCT_CLASS : UNION_CLASS;
    return is_complex(type) ? COMPLEX_CLASS : is_scalar(type) ? POINTER_CLASS : is_void(type) ? VOID_CLASS : -1;
}

// __builtin_classify_type(expression)
static Expr *parse_classify_type(Parser *parser, Location location) {
    return new_int(parser, type_class(value_of(parser, parse_unevaluated(parser))->type), location);
}

// __builtin_has_attribute(type or expression, attribute)
static Expr *parse_has_attribute(Parser *parser, Location location) {
    const Expr *expr = starts_type_name(&parser->token) ? NULL : parse_unevaluated(parser);
    const Type *type = expr ? expr->type : parse_bare_type(parser);
    const Attributes *attributes = is_record(type) ? type->record->attributes : type->attributes;
    if (expr && (expr->kind == EXPR_VARIABLE || expr->kind == EXPR_MEMBER))
        attributes = expr->kind == EXPR_VARIABLE ? expr->decl->attributes : expr->member->attributes;
    expect(parser, TOKEN_COMMA);
    return new_int(parser, parse_attribute_test(parser, attributes ? attributes : &no_attributes), location);
}

// ---- __builtin_tgmath(functions..., arguments...) ----

typedef struct {
    Expr **functions, **arguments;
    uint32_t function_count, argument_count;
} GenericCall;

static const Type *parameter_type(const GenericCall *call, uint32_t function, uint32_t index) {
    return call->functions[function]->type->base->signature.parameters[index];
}

// A parameter is generic if the functions disagree about its type.
static bool is_generic_parameter(const GenericCall *call, uint32_t index) {
    for (uint32_t i = 1; i < call->function_count; i++)
        if (!types_compatible(parameter_type(call, 0, index), parameter_type(call, i, index)))
            return true;
    return false;
}

// False if the operands are not functions of one arity, followed by that many arguments.
static bool split_generic_call(Parser *parser, Expr **operands, uint32_t count, GenericCall *call) {
    *call = (GenericCall){.functions = operands};
    do {
        Expr *function = operands[call->function_count] = value_of(parser, operands[call->function_count]);
        if (!is_pointer(function->type) || !is_function(function->type->base))
            return false;
        uint32_t arity = function->type->base->signature.parameter_count;
        if (!arity || (call->function_count++ && arity != call->argument_count))
            return false;
        call->argument_count = arity;
    } while (call->function_count + call->argument_count < count);
    call->arguments = operands + call->function_count;
    return call->function_count + call->argument_count == count;
}

// How well a function whose generic parameter has type `offered` suits arguments of type `wanted`: 0 if not at all.
// The same type is best; then the complex one; then, for a narrowing function, the nearest wider one.
static unsigned suitability(const Type *offered, const Type *wanted) {
    const Type *offered_part = real_type_of(offered);
    const Type *wanted_part = real_type_of(wanted);
    if (!is_floating(offered_part) || (is_complex(wanted) && !is_complex(offered)) ||
        offered_part->format < wanted_part->format)
        return 0;
    unsigned closeness = offered_part->kind == wanted_part->kind ? TYPE_COMPLEX : TYPE_COMPLEX - offered_part->kind;
    return 2 * closeness + (is_complex(offered) == is_complex(wanted));
}

static Expr *choose_generic_function(Parser *parser, const GenericCall *call) {
    Type *wanted = NULL, *double_type = basic_type(parser, TYPE_DOUBLE);
    uint32_t generic = 0;
    for (uint32_t i = call->argument_count; i-- > 0;) {
        Type *type = call->arguments[i]->type;
        if (!is_generic_parameter(call, i) || !is_arithmetic(type))
            continue;
        if (!is_floating(real_type_of(type)))
            type = is_complex(type) ? complex_of(&parser->types, double_type) : double_type;
        wanted = wanted ? common_arithmetic_type(&parser->types, wanted, type) : type;
        generic = i;
    }
    Expr *best = NULL;
    for (uint32_t i = 0, best_score = 0; wanted && i < call->function_count; i++) {
        unsigned score = suitability(parameter_type(call, i, generic), wanted);
        best = score > best_score ? call->functions[i] : best;
        best_score = MAX(best_score, score);
    }
    return best;
}

static Expr *parse_tgmath(Parser *parser, Location location) {
    uint32_t count;
    Expr **operands = parse_arguments(parser, &count);
    for (uint32_t i = 0; i < count; i++)
        if (is_error(operands[i]))
            return operands[i];
    GenericCall call;
    Expr *function =
        count && split_generic_call(parser, operands, count, &call) ? choose_generic_function(parser, &call) : NULL;
    if (function)
        return build_call(parser, function, call.arguments, call.argument_count, parser->token.location);
    report(parser, location, "no function matches this type-generic call");
    return new_error(parser, location);
}

Expr *parse_special_form(Parser *parser) {
    static Expr *(*const readers[KEYWORD_END - KEYWORD_GENERIC])(Parser *, Location) = {
        parse_generic,        parse_va_arg,  parse_offsetof, parse_types_compatible, parse_choose_expr,
        parse_convert_vector, parse_complex, parse_tgmath,   parse_classify_type,    parse_has_attribute,
    };
    Token keyword = parser->token;
    advance(parser);
    expect(parser, TOKEN_LEFT_PAREN);
    Expr *expr = readers[keyword.kind - KEYWORD_GENERIC](parser, keyword.location);
    expect(parser, TOKEN_RIGHT_PAREN);
    expr->flags |= EXPR_IS_PARENTHESIZED;
    expr->first = keyword.location;
    expr->last = parser->previous;
    return expr;
}
