// Makes expression nodes from operands that have been checked.
#include "front/semantics.h"

Expr *new_error(Parser *parser, Location location) {
    return new_expr(parser, EXPR_ERROR, basic_type(parser, TYPE_ERROR), location);
}

Expr *new_integer(Parser *parser, Type *type, Wide value, Location location) {
    Expr *expr = new_expr(parser, EXPR_INTEGER, type, location);
    expr->bits = wide_extend(value, type->bits, !type->is_unsigned);
    return expr;
}

Expr *new_int(Parser *parser, int value, Location location) {
    return new_integer(parser, basic_type(parser, TYPE_INT), wide_from_signed(value), location);
}

Expr *new_size(Parser *parser, uint64_t value, Location location) {
    return new_integer(parser, parser->types.size, wide_from_unsigned(value), location);
}

Expr *new_float(Parser *parser, Type *type, Wide bits, Location location) {
    Expr *expr = new_expr(parser, EXPR_FLOAT, type, location);
    expr->bits = bits;
    return expr;
}

static Expr *new_real_constant(Parser *parser, Type *type, Wide bits, Location location) {
    return is_floating(type) ? new_float(parser, type, bits, location) : new_integer(parser, type, bits, location);
}

Expr *new_constant(Parser *parser, Type *type, const Constant *value, Location location) {
    if (!is_complex(type))
        return new_real_constant(parser, type, value->bits, location);
    Expr *real = new_real_constant(parser, type->base, value->bits, location);
    Expr *imaginary = new_real_constant(parser, type->base, value->imaginary, location);
    return new_binary(parser, EXPR_COMPLEX, type, real, imaginary, location);
}

Expr *new_string_node(Parser *parser, Type *element, const char *bytes, uint64_t size, Location location) {
    Arena *arena = &parser->context->arena;
    Expr *expr = new_expr(parser, EXPR_STRING, array_of(&parser->types, element, size / element->size), location);
    expr->flags = EXPR_IS_LVALUE;
    expr->string = NEW(arena, StringLiteral);
    *expr->string = (StringLiteral){arena_copy(arena, bytes, size), size, (uint8_t)element->size, 0};
    return expr;
}

Expr *new_string(Parser *parser, const char *text, Location location) {
    return new_string_node(parser, basic_type(parser, TYPE_CHAR), text, strlen(text) + 1, location);
}

Expr *new_unary(Parser *parser, ExprKind kind, Type *type, Expr *operand, Location location) {
    Expr *expr = new_expr(parser, kind, type, location);
    expr->flags = operand->flags & EXPR_HAS_EFFECTS;
    expr->first = operand->first;
    expr->last = operand->last;
    expr->left = operand;
    return expr;
}

Expr *new_binary(Parser *parser, ExprKind kind, Type *type, Expr *left, Expr *right, Location location) {
    Expr *expr = new_unary(parser, kind, type, left, location);
    expr->flags |= right->flags & EXPR_HAS_EFFECTS;
    expr->last = right->last;
    expr->right = right;
    return expr;
}

Expr *new_variable(Parser *parser, Decl *decl, Location location) {
    Expr *expr = new_expr(parser, EXPR_VARIABLE, decl->type, location);
    expr->flags = decl->kind == DECL_FUNCTION ? 0 : EXPR_IS_LVALUE;
    expr->decl = decl;
    return expr;
}

Expr *new_sequence(Parser *parser, Expr *first, Expr *second) {
    return first ? new_binary(parser, EXPR_COMMA, second->type->unqualified, first, second, second->location) : second;
}

Expr *new_store(Parser *parser, Expr *target, Expr *value, Location location) {
    Expr *expr = new_binary(parser, EXPR_ASSIGN, target->type->unqualified, target, value, location);
    expr->flags |= EXPR_HAS_EFFECTS;
    return expr;
}

Decl *new_temporary(Parser *parser, Type *type, Location location) {
    Decl *decl = new_decl(parser, DECL_LOCAL, NULL, type, location);
    decl->is_assigned = true;
    add_local(parser, decl);
    return decl;
}

Expr *size_of_type(Parser *parser, Type *type, Location location) {
    if (type->has_variable_size && type->size_variable)
        return new_unary(parser, EXPR_CONVERT, parser->types.size, new_variable(parser, type->size_variable, location),
                         location);
    return new_size(parser, type->size, location);
}
