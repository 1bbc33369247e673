// Checks assignments, simple and compound, and increments.
#include "front/semantics.h"

static void report_read_only(Parser *parser, const Expr *target, Location location) {
    const char *type = quoted(parser, target->type);
    if (target->kind == EXPR_VARIABLE) {
        report(parser, location, "cannot assign to the read-only variable '%s' of type %s", target->decl->name->text,
               type);
        add_note(parser, target->decl->location, "'%s' is declared here", target->decl->name->text);
    } else if (target->kind == EXPR_MEMBER && target->member->name) {
        report(parser, location, "cannot assign to the read-only member '%s' of type %s", target->member->name->text,
               type);
    } else {
        report(parser, location, "cannot assign to a read-only location of type %s", type);
    }
}

bool check_modifiable(Parser *parser, Expr *target, Location location) {
    const Type *type = target->type;
    bool is_read_only = (type->qualifiers & QUALIFIER_CONST) || (is_record(type) && type->record->has_const_member);
    if (is_error(target))
        return false;
    if (LIKELY(is_lvalue(target) && type->is_complete && !is_array(type) && !is_read_only)) {
        Decl *variable = enclosing_variable(target);
        if (variable)
            variable->is_assigned = true;
        return true;
    }
    underline(parser, target);
    if (!is_lvalue(target))
        report(parser, location, "expression is not assignable: it is not an lvalue");
    else if (is_array(type))
        report(parser, location, "cannot assign to an array of type %s", quoted(parser, type));
    else if (!type->is_complete)
        report(parser, location, "cannot assign to the incomplete type %s", quoted(parser, type));
    else
        report_read_only(parser, target, location);
    return false;
}

Expr *build_assignment(Parser *parser, Expr *left, Expr *right, Location location) {
    if (!check_modifiable(parser, left, location))
        return new_error(parser, location);
    Expr *value = convert_for(parser, FOR_ASSIGNMENT, right, left->type);
    if (is_bit_field(left))
        check_constant_fits(parser, value, left->type, left->member->bit_width);
    return new_store(parser, left, value, location);
}

// `integer += pointer` and `pointer -= pointer`, which gcc accepts with a warning, are spelled out with `=`.
static Expr *spell_out_assignment(Parser *parser, ExprKind operation, Expr *left, Expr *right, Location location) {
    Expr *setup = NULL;
    if (has_effects(left)) {
        Expr *address = build_address(parser, left, location);
        Expr *holder = new_variable(parser, new_temporary(parser, address->type, location), location);
        setup = new_store(parser, holder, address, location);
        left = build_dereference(parser, holder, location);
    }
    Expr *value = build_binary(parser, operation, left, right, location);
    return new_sequence(parser, setup, build_assignment(parser, left, value, location));
}

Expr *build_compound_assignment(Parser *parser, ExprKind operation, Expr *left, Expr *right, Location location) {
    if (!check_modifiable(parser, left, location))
        return new_error(parser, location);
    Expr *operand = left;
    right = value_of(parser, right);
    const Type *right_type = right->type;
    if (UNLIKELY(is_pointer(right_type)))
        return spell_out_assignment(parser, operation, left, right, location);
    Type *type = convert_operands(parser, &operation, &operand, &right, location);
    if (!type)
        return new_error(parser, location);
    if (is_vector(type) != is_vector(left->type)) {
        report(parser, location, "invalid operands to '%s=' (%s and %s)", operator_spelling(operation),
               quoted(parser, left->type), quoted(parser, right_type));
        return new_error(parser, location);
    }
    Expr *result = new_store(parser, left, right, location);
    result->kind = EXPR_COMPOUND_ASSIGN;
    result->operation = operation;
    result->computation_type = type;
    return result;
}

Expr *build_increment(Parser *parser, ExprKind operation, bool is_postfix, Expr *operand, Location location) {
    const Type *type = operand->type;
    if (!is_error(operand) && !is_arithmetic(type) && !is_pointer(type) && !is_vector(type)) {
        underline(parser, operand);
        report(parser, location, "cannot %s a value of type %s", operation == EXPR_ADD ? "increment" : "decrement",
               quoted(parser, type));
        return new_error(parser, location);
    }
    Expr *result = build_compound_assignment(parser, operation, operand, new_int(parser, 1, location), location);
    if (is_error(result))
        return result;
    result->flags |= EXPR_IS_INCREMENT;
    if (is_postfix) {
        result->kind = EXPR_POSTFIX;
    } else {
        result->first = location;
        result->last = operand->last;
    }
    return result;
}
