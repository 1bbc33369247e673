// Conversions: of operands to values, as if by assignment (C17 6.5.16.1), and by casts.
#include "front/syntax.h"

// ---- Values ----

static Expr *decay(Parser *parser, Expr *expr) {
    Type *target = is_array(expr->type) ? expr->type->base : expr->type;
    if (is_array(expr->type))
        mark_address_taken(parser, expr, expr->location);
    Expr *address = new_unary(parser, EXPR_ADDRESS, pointer_to(&parser->types, target), expr, expr->location);
    address->flags |= EXPR_IS_IMPLICIT;
    return address;
}

Expr *read_lvalue(Parser *parser, Expr *expr) {
    Type *type = expr->type;
    if (is_array(type) || is_function(type))
        return decay(parser, expr);
    if (!type->is_complete && !is_void(type)) {
        underline(parser, expr);
        report(parser, expr->location, "use of a value of incomplete type %s", quoted(parser, type));
        return new_error(parser, expr->location);
    }
    if ((type->qualifiers & (QUALIFIER_VOLATILE | QUALIFIER_ATOMIC)) ||
        (is_record(type) && type->record->has_volatile_member))
        expr->flags |= EXPR_HAS_EFFECTS;
    return expr;
}

bool is_null_pointer_constant(const Expr *value) {
    if (value->type->kind == TYPE_NULLPTR || (value->flags & EXPR_IS_NULL_POINTER))
        return true;
    return is_zero_constant(value) && is_integer(value->type);
}

// Under -frounding-math the conversion of a constant to a floating type waits for the rounding mode.
static bool can_fold_conversion(const Parser *parser, const Expr *value, const Type *type) {
    if ((value->kind != EXPR_INTEGER && value->kind != EXPR_FLOAT) || !is_scalar(type) || is_complex(type))
        return false;
    return !is_floating(type) || !parser->options->code.rounding_math;
}

static Expr *new_conversion(Parser *parser, Expr *value, Type *type) {
    if (!can_fold_conversion(parser, value, type))
        return new_unary(parser, EXPR_CONVERT, type, value, value->location);
    Expr *result = arena_copy(parser->tree, value, sizeof *value);
    result->type = type;
    result->flags &= ~EXPR_IS_NULL_POINTER;
    if (LIKELY(is_integer(value->type) && !is_floating(type) && !is_boolean(type))) {
        result->bits = wide_extend(value->bits, type->bits, !type->is_unsigned);
        return result;
    }
    Constant constant = {.kind = value->kind == EXPR_FLOAT ? CONSTANT_FLOAT : CONSTANT_INTEGER, .bits = value->bits};
    convert_constant(&constant, value->type, type);
    result->kind = is_floating(type) ? EXPR_FLOAT : EXPR_INTEGER;
    result->bits = constant.bits;
    return result;
}

Expr *convert(Parser *parser, Expr *value, Type *type) {
    if (value->type->plain == type->plain || is_error(value))
        return value;
    Expr *result = new_conversion(parser, value, type->unqualified);
    result->flags |= EXPR_IS_IMPLICIT;
    return result;
}

// The bit-field whose value the expression has, or null.
static const Member *bit_field_behind(const Expr *value) {
    while (value->kind == EXPR_COMMA || (value->kind == EXPR_STATEMENT && value->result))
        value = value->kind == EXPR_COMMA ? value->right : value->result;
    if (value->kind >= EXPR_ASSIGN && value->kind <= EXPR_POSTFIX)
        value = value->left;
    return is_bit_field(value) ? value->member : NULL;
}

Type *promoted_type_of(Parser *parser, const Expr *value) {
    Type *type = value->type;
    const Member *field = value->kind >= EXPR_MEMBER ? bit_field_behind(value) : NULL;
    if (LIKELY(!field) || field->bit_width == type->bits || type->kind == TYPE_BIT_INT)
        return promoted_type(&parser->types, type);
    unsigned int_bits = basic_type(parser, TYPE_INT)->bits;
    if (field->bit_width > int_bits)
        return wide_bit_field_type(&parser->types, field->bit_width, type->is_unsigned);
    return basic_type(parser, field->bit_width == int_bits && type->is_unsigned ? TYPE_UNSIGNED : TYPE_INT);
}

Expr *promote(Parser *parser, Expr *expr) {
    expr = value_of(parser, expr);
    return convert(parser, expr, promoted_type_of(parser, expr));
}

static Expr *reject_void(Parser *parser, Expr *value) {
    underline(parser, value);
    report(parser, value->location, "void value is used where a value is needed");
    return new_error(parser, value->location);
}

Expr *promote_argument(Parser *parser, Expr *expr) {
    expr = promote(parser, expr);
    if (is_void(expr->type))
        return reject_void(parser, expr);
    return convert(parser, expr, promoted_argument_type(&parser->types, expr->type));
}

Expr *build_condition(Parser *parser, Expr *expr) {
    expr = value_of(parser, expr);
    if (LIKELY(is_scalar(expr->type))) {
        if (parser->warns_of_style)
            inspect_condition(parser, expr);
        return expr;
    }
    if (!is_error(expr)) {
        underline(parser, expr);
        report(parser, expr->location, "a condition must be a scalar, not %s", quoted(parser, expr->type));
    }
    return new_error(parser, expr->location);
}

Expr *discard(Parser *parser, Expr *expr) {
    expr = value_of(parser, expr);
    if (parser->warns_of_style || expr->kind == EXPR_CALL || expr->kind == EXPR_CONVERT)
        inspect_discarded(parser, expr);
    return expr;
}

bool require_integer_constant(Parser *parser, Expr *expr, const char *what, Wide *value) {
    if (is_error(expr))
        return false;
    if (LIKELY(expr->kind == EXPR_INTEGER && is_integer(expr->type))) {
        *value = expr->bits;
        return true;
    }
    underline(parser, expr);
    if (is_integer(expr->type) && evaluate_integer(parser->context, value_of(parser, expr), value)) {
        warn(parser, WARNING_PEDANTIC, expr->location, "%s is not an integer constant expression", what);
        return true;
    }
    report(parser, expr->location, "%s is not an integer constant", what);
    return false;
}

// ---- As if by assignment ----

typedef struct {
    Parser *parser;
    Purpose purpose;
    Expr *value;
    Type *type;
} Assignment;

// "passing 'int' to a parameter of type 'char *'", and so on.
static const char *describe(const Assignment *assignment) {
    Parser *parser = assignment->parser;
    const char *from = quoted(parser, assignment->value->type->unqualified), *to = quoted(parser, assignment->type);
    underline(parser, assignment->value);
    switch (assignment->purpose) {
    case FOR_ASSIGNMENT:
        return arena_format(&parser->passing, "assigning to %s from %s", to, from);
    case FOR_INITIALIZATION:
        return arena_format(&parser->passing, "initializing %s with a value of type %s", to, from);
    case FOR_ARGUMENT:
        return arena_format(&parser->passing, "passing %s to a parameter of type %s", from, to);
    default:
        return arena_format(&parser->passing, "returning %s from a function with result type %s", from, to);
    }
}

static void complain(const Assignment *assignment, Warning warning, const char *problem) {
    Parser *parser = assignment->parser;
    if (warning_enabled(parser->context, warning, assignment->value->first))
        warn(parser, warning, assignment->value->first, "%s %s", describe(assignment), problem);
}

bool pointees_agree(const Type *a, const Type *b) {
    return !((a->qualifiers ^ b->qualifiers) & QUALIFIER_ATOMIC) && unqualified_types_compatible(a, b);
}

bool vectors_agree(const Type *a, const Type *b) {
    return is_vector(a) && is_vector(b) && a->size == b->size && a->length == b->length &&
           is_floating(a->base) == is_floating(b->base);
}

static bool differ_in_sign_only(const Type *a, const Type *b) {
    if (!is_integer(a) || !is_integer(b) || (a->kind == TYPE_ENUM && b->kind == TYPE_ENUM))
        return false;
    unsigned first = (a->kind == TYPE_ENUM ? a->base : a)->kind, second = (b->kind == TYPE_ENUM ? b->base : b)->kind;
    if (is_character(a) && is_character(b))
        return true;
    return MIN(first, second) >= TYPE_SIGNED_CHAR && (first - TYPE_SIGNED_CHAR) / 2 == (second - TYPE_SIGNED_CHAR) / 2;
}

static void check_pointer_assignment(const Assignment *assignment) {
    const Type *to = assignment->type->base, *from = assignment->value->type->base;
    bool agree = is_void(to) || is_void(from) || pointees_agree(to, from) || vectors_agree(to, from);
    unsigned lost = from->qualifiers & ~to->qualifiers & ~QUALIFIER_ATOMIC;
    if (!agree && !differ_in_sign_only(to, from))
        complain(assignment, WARNING_INCOMPATIBLE_POINTER_TYPES, "mixes incompatible pointer types");
    else if (lost && !is_function(from))
        complain(assignment, is_array(from) ? WARNING_DISCARDED_ARRAY_QUALIFIERS : WARNING_DISCARDED_QUALIFIERS,
                 lost & QUALIFIER_CONST ? "discards the 'const' qualifier" : "discards qualifiers");
    else if (!agree)
        complain(assignment, WARNING_POINTER_SIGN, "mixes pointers to types that differ in signedness");
    else if (is_function(to) != is_function(from) && !assignment->parser->extension &&
             !is_null_pointer_constant(assignment->value))
        complain(assignment, WARNING_PEDANTIC, "converts between a function pointer and 'void *'");
}

void check_constant_fits(Parser *parser, const Expr *value, const Type *type, unsigned bits) {
    if (value->kind != EXPR_INTEGER || !is_integer(type) || is_boolean(type) || (value->flags & EXPR_HAS_OVERFLOWED) ||
        !is_live(parser) || bits >= value->type->bits || wide_fits(value->bits, bits, false) ||
        wide_fits(wide_extend(value->bits, value->type->bits, true), bits, true))
        return;
    char before[WIDE_TEXT_SIZE], after[WIDE_TEXT_SIZE];
    underline(parser, value);
    warn(parser, WARNING_OVERFLOW, value->location, "conversion to %s%s changes the value from %s to %s",
         bits < type->bits ? "a bit-field of " : "", quoted(parser, type->unqualified),
         wide_to_text(value->bits, !value->type->is_unsigned, before),
         wide_to_text(wide_extend(value->bits, bits, !type->is_unsigned), !type->is_unsigned, after));
}

// Checks a conversion that involves a pointer, and says whether it can be done at all.
static bool check_scalar_assignment(const Assignment *assignment) {
    const Type *to = assignment->type, *from = assignment->value->type;
    if (is_pointer(to) && is_pointer(from))
        check_pointer_assignment(assignment);
    else if (is_pointer(to) || to->kind == TYPE_NULLPTR) {
        if (is_null_pointer_constant(assignment->value))
            return true;
        if (!is_integer(from) || !is_pointer(to))
            return false;
        complain(assignment, WARNING_INT_CONVERSION, "makes a pointer from an integer without a cast");
    } else if (!is_boolean(to)) {
        if (!is_integer(to) || !is_pointer(from))
            return false;
        complain(assignment, WARNING_INT_CONVERSION, "makes an integer from a pointer without a cast");
    }
    return true;
}

static Expr *new_bit_cast(Parser *parser, Expr *value, Type *type) {
    return new_unary(parser, EXPR_BIT_CAST, type->unqualified, value, value->location);
}

Expr *convert_for(Parser *parser, Purpose purpose, Expr *expr, Type *type) {
    Expr *value = value_of(parser, expr);
    Type *from = value->type;
    if (from->plain == type->plain && !is_void(from))
        return value;
    if (is_error(value) || is_error_type(type))
        return new_error(parser, value->location);
    Assignment assignment = {parser, purpose, value, type->unqualified};
    if (is_arithmetic(from) && is_arithmetic(type)) {
        check_constant_fits(parser, value, type, type->bits);
        return convert(parser, value, type);
    }
    if (is_scalar(from) && is_scalar(type) && check_scalar_assignment(&assignment))
        return convert(parser, value, type);
    if (is_record(type) && unqualified_types_compatible(from, type))
        return value;
    // As in gcc, the result of comparing vectors suits any vector of its size.
    if (vectors_agree(from, type) ||
        (is_vector(from) && is_vector(type) && from->size == type->size && is_comparison(value->kind)))
        return new_bit_cast(parser, value, type);
    if (is_void(from))
        return reject_void(parser, value);
    report(parser, value->first, "incompatible types when %s", describe(&assignment));
    return new_error(parser, value->location);
}

// ---- Casts ----

static void inspect_pointer_cast(Parser *parser, const Type *type, const Expr *value, Location location) {
    const Type *from = value->type;
    if (is_pointer(from) && is_pointer(type)) {
        if (parser->warns_of_style && !is_function(type->base) &&
            (from->base->qualifiers & ~type->base->qualifiers & (QUALIFIER_CONST | QUALIFIER_VOLATILE)))
            warn(parser, WARNING_CAST_QUAL, location, "cast from %s to %s discards qualifiers", quoted(parser, from),
                 quoted(parser, type));
        if (is_function(from->base) != is_function(type->base) && !is_null_pointer_constant(value))
            note_extension(parser, location, "a cast between a function pointer and an object pointer");
    } else if (from->size != type->size && is_pointer(from)) {
        if (!is_boolean(type) && type->kind != TYPE_ENUM)
            warn(parser, WARNING_POINTER_TO_INT_CAST, location, "cast from a pointer to an integer of another size");
    } else if (from->size != type->size && value->kind != EXPR_INTEGER && !is_boolean(from) &&
               from->kind != TYPE_ENUM) {
        Wide ignored;
        if (!evaluate_integer(parser->context, value, &ignored))
            warn(parser, WARNING_INT_TO_POINTER_CAST, location, "cast to a pointer from an integer of another size");
    }
}

static bool can_cast_scalar(const Expr *value, const Type *type) {
    const Type *from = value->type;
    if (type->kind == TYPE_NULLPTR)
        return is_null_pointer_constant(value);
    if (from->kind == TYPE_NULLPTR)
        return is_pointer(type) || is_boolean(type);
    if (is_pointer(from) || is_pointer(type))
        return (is_pointer(from) || is_integer(from)) && (is_pointer(type) || is_integer(type));
    return true;
}

static Expr *cast_scalar(Parser *parser, Type *type, Expr *value, Location location) {
    if (is_pointer(type) || is_pointer(value->type))
        inspect_pointer_cast(parser, type, value, location);
    Expr *result = new_conversion(parser, value, type);
    if (is_pointer(type) && is_void(type->base) && !type->base->qualifiers && is_null_pointer_constant(value) &&
        !has_effects(value))
        result->flags |= EXPR_IS_NULL_POINTER;
    if (result->kind != EXPR_CONVERT) {
        result->flags = (result->flags | EXPR_IS_FOLDED) & ~EXPR_IS_IMPLICIT;
        result->operation = EXPR_CONVERT;
    }
    return result;
}

// Null if there is no such cast.
static Expr *cast_value(Parser *parser, Type *type, Expr *value, Location location) {
    const Type *from = value->type;
    if (is_scalar(type) && is_scalar(from))
        return can_cast_scalar(value, type) ? cast_scalar(parser, type, value, location) : NULL;
    if (is_void(type) || ((is_record(type) || is_vector(type)) && unqualified_types_compatible(from, type))) {
        if (is_record(type))
            note_extension(parser, location, "a cast to a structure or union");
        return new_unary(parser, EXPR_CONVERT, type, value, location);
    }
    if ((is_vector(type) || is_integer(type)) && (is_vector(from) || is_integer(from)))
        return type->size == from->size ? new_bit_cast(parser, value, type) : NULL;
    for (uint32_t i = 0; type->kind == TYPE_UNION && i < type->record->member_count; i++) {
        const Member *member = &type->record->members[i];
        if (unqualified_types_compatible(member->type, from)) {
            note_extension(parser, location, "a cast to a union");
            return build_union_cast(parser, type, member, value, location);
        }
    }
    return NULL;
}

Expr *build_cast(Parser *parser, Type *type, Expr *operand, Location location) {
    Expr *value = value_of(parser, operand);
    if (is_error(value) || is_error_type(type))
        return new_error(parser, location);
    Expr *result = type->is_complete || is_void(type) ? cast_value(parser, type->unqualified, value, location) : NULL;
    if (!result) {
        underline(parser, value);
        report(parser, location, "cannot cast %s to %s", quoted(parser, value->type), quoted(parser, type));
        return new_error(parser, location);
    }
    result->location = result->first = location;
    return result;
}
