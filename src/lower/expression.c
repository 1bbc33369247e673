// Expressions: in which order their parts are evaluated, and where results go.
#include "lower/lowering.h"

static Value lower_binary(Lowering *lowering, const Expr *expr) {
    Operand left, right;
    if (has_effects(expr->right) && is_private_variable(expr->left)) {
        right = lower_operand(lowering, expr->right);
        left = lower_operand(lowering, expr->left);
    } else {
        left = lower_operand(lowering, expr->left);
        right = lower_operand(lowering, expr->right);
    }
    lowering->builder.location = expr->location;
    return apply_binary(lowering, expr->kind, expr->type, left, right);
}

// What a place holds after `value` has been written to it.
static Value stored_value(Lowering *lowering, Place place, Value value) {
    return place.bit_field ? wrap_to_bits(lowering, value, place.bit_field->bit_width, !place.type->is_unsigned)
                           : value;
}

static bool is_plain_local(const Expr *expr) {
    return expr->kind == EXPR_VARIABLE && is_private_variable(expr) && !expr->type->qualifiers;
}

// A copy of an object, which stays as it is whatever the rest of the expression does.
static Value snapshot(Lowering *lowering, Value address, Type *type) {
    Place copy = new_temporary_place(lowering, type);
    write_place(lowering, copy, address);
    return copy.address;
}

static Value lower_assignment(Lowering *lowering, const Expr *expr, bool is_wanted) {
    if (expr->right->kind == EXPR_CALL && lives_in_memory(expr->type) && is_plain_local(expr->left)) {
        // The callee cannot see the variable, so it may build its result there.
        Place place = lower_place(lowering, expr->left);
        return lower_call(lowering, expr->right, &place);
    }
    Value value = lower_value(lowering, expr->right);
    if (is_wanted && lives_in_memory(expr->type) && expr->right->kind != EXPR_CALL && !is_private_variable(expr->right))
        value = snapshot(lowering, value, expr->type->plain);
    Local *local = named_local(lowering, expr->left);
    if (local && local->kind == LOCAL_PRIVATE) {
        lowering->builder.location = expr->location;
        write_private_local(lowering, local, value);
        return value;
    }
    Place place = lower_place(lowering, expr->left);
    lowering->builder.location = expr->location;
    write_place(lowering, place, value);
    return is_wanted ? stored_value(lowering, place, value) : NO_VALUE;
}

// Whether the low bits of the result depend on the low bits of the operands alone.
static bool is_modular(const Expr *assignment) {
    const Type *type = assignment->left->type;
    if (!is_integer(type) || is_boolean(type) || type->kind == TYPE_BIT_INT ||
        !is_integer(assignment->computation_type))
        return false;
    ExprKind operation = assignment->operation;
    return operation == EXPR_ADD || operation == EXPR_SUBTRACT || (operation >= EXPR_AND && operation <= EXPR_XOR);
}

// The value that a compound assignment stores.
static Value updated_value(Lowering *lowering, const Expr *expr, Value old, Operand right) {
    Type *type = expr->left->type;
    Type *computation = expr->computation_type;
    // Atomic arithmetic wraps even on signed types, and narrow arithmetic can update memory in place.
    if ((type->size < computation->size || type->qualifiers & QUALIFIER_ATOMIC) && is_modular(expr)) {
        Type *wrapping = integer_of_size(lowering->types, type->size, true);
        Operand narrowed = {convert_value(lowering, right, wrapping), wrapping};
        return apply_binary(lowering, expr->operation, wrapping, (Operand){old, wrapping}, narrowed);
    }
    // Widening a real number to a complex one could turn an infinity into a NaN.
    bool stays_real = is_floating(type) && is_complex(computation) && expr->operation != EXPR_DIVIDE;
    Type *left_type = stays_real ? computation->base : computation;
    Operand left = {convert_value(lowering, (Operand){old, type}, left_type), left_type};
    Value result = apply_binary(lowering, expr->operation, computation, left, right);
    return convert_value(lowering, (Operand){result, computation}, type);
}

static Value update_in_one_step(Lowering *lowering, const Expr *expr, Place place, Value right) {
    static const uint8_t updates[] = {
        [EXPR_ADD] = IR_UPDATE_ADD,
        [EXPR_SUBTRACT] = IR_UPDATE_SUB,
        [EXPR_AND] = IR_UPDATE_AND,
        [EXPR_OR] = IR_UPDATE_OR,
        [EXPR_XOR] = IR_UPDATE_XOR,
        [EXPR_POINTER_ADD] = IR_UPDATE_ADD,
        [EXPR_POINTER_SUBTRACT] = IR_UPDATE_SUB,
    };
    if (is_pointer(place.type))
        right = scale_index(lowering, right, place.type->base);
    right = ir_resize(&lowering->builder, value_type(lowering, place.type), right, !expr->right->type->is_unsigned);
    return atomic_update(lowering, place, updates[expr->operation], right, IR_SEQ_CST);
}

static Value update_by_retrying(Lowering *lowering, const Expr *expr, Place place, Operand right) {
    Attempt attempt = begin_attempt(lowering, place);
    return finish_attempt(lowering, &attempt, updated_value(lowering, expr, read_place(lowering, attempt.seen), right));
}

static Value lower_atomic_assignment(Lowering *lowering, const Expr *expr, Place place, Operand right) {
    bool is_simple = is_pointer(place.type) || is_modular(expr);
    Value old = is_simple ? update_in_one_step(lowering, expr, place, right.value)
                          : update_by_retrying(lowering, expr, place, right);
    return expr->kind == EXPR_POSTFIX ? old : updated_value(lowering, expr, old, right);
}

static Value update_private_local(Lowering *lowering, const Expr *expr, Local *local, Operand right) {
    lowering->builder.location = expr->location;
    Value old = read_private_local(lowering, local, expr->left->type);
    Value value = updated_value(lowering, expr, old, right);
    write_private_local(lowering, local, value);
    return expr->kind == EXPR_POSTFIX ? old : value;
}

static Value lower_compound_assignment(Lowering *lowering, const Expr *expr, bool is_wanted) {
    Operand right = lower_operand(lowering, expr->right);
    Local *local = named_local(lowering, expr->left);
    if (local && local->kind == LOCAL_PRIVATE)
        return update_private_local(lowering, expr, local, right);
    Place place = lower_place(lowering, expr->left);
    lowering->builder.location = expr->location;
    if (UNLIKELY(place.type->qualifiers & QUALIFIER_ATOMIC))
        return lower_atomic_assignment(lowering, expr, place, right);
    Value old = read_place(lowering, place);
    if (expr->kind == EXPR_POSTFIX && lives_in_memory(place.type))
        old = snapshot(lowering, old, place.type);
    Value value = updated_value(lowering, expr, old, right);
    write_place(lowering, place, value);
    return expr->kind == EXPR_POSTFIX || !is_wanted ? old : stored_value(lowering, place, value);
}

static Value lower_variable(Lowering *lowering, const Expr *expr) {
    Local *local = named_local(lowering, expr);
    if (local && local->kind == LOCAL_PRIVATE)
        return read_private_local(lowering, local, expr->type);
    if (local && local->kind == LOCAL_BOUND)
        return local->value;
    return read_place(lowering, lower_place(lowering, expr));
}

static Value lower_access(Lowering *lowering, const Expr *expr) {
    Place place = lower_place(lowering, expr);
    lowering->builder.location = expr->location;
    return read_place(lowering, place);
}

static Value lower_conversion(Lowering *lowering, const Expr *expr) {
    if (is_void(expr->type)) {
        lower_effects(lowering, expr->left);
        return NO_VALUE;
    }
    if (is_boolean(expr->type) && !is_boolean(expr->left->type))
        return ir_resize(&lowering->builder, IR_I8, lower_truth(lowering, expr->left), false);
    return convert_value(lowering, lower_operand(lowering, expr->left), expr->type);
}

static Value lower_bit_cast(Lowering *lowering, const Expr *expr) {
    Value address = spill(lowering, lower_operand(lowering, expr->left));
    return read_place(lowering, place_at(address, 0, expr->type->plain));
}

static Value lower_through_temporary(Lowering *lowering, const Expr *expr) {
    Place result = new_temporary_place(lowering, expr->type->plain);
    lower_into(lowering, expr, result);
    return result.address;
}

static Value lower_complex_parts(Lowering *lowering, const Expr *expr) {
    Value real = lower_value(lowering, expr->left);
    return make_complex(lowering, expr->type, real, lower_value(lowering, expr->right));
}

Value lower_value(Lowering *lowering, const Expr *expr) {
    switch ((ExprKind)expr->kind) {
    case EXPR_INTEGER:
    case EXPR_FLOAT:
        return constant_of_type(lowering, expr->type, expr->bits);
    case EXPR_VARIABLE:
        return lower_variable(lowering, expr);
    case EXPR_LABEL_ADDRESS:
        return ir_global(lowering->builder.function, symbol_for_label(lowering, expr->label), 0);
    case EXPR_STRING:
    case EXPR_COMPOUND_LITERAL:
    case EXPR_DEREFERENCE:
    case EXPR_MEMBER:
    case EXPR_INDEX:
    case EXPR_REAL:
    case EXPR_IMAGINARY:
        return lower_access(lowering, expr);
    case EXPR_ADDRESS:
        return lower_address(lowering, expr->left);
    case EXPR_CONVERT:
        return lower_conversion(lowering, expr);
    case EXPR_BIT_CAST:
        return lower_bit_cast(lowering, expr);
    case EXPR_SPLAT:
        return splat_vector(lowering, expr->type, lower_value(lowering, expr->left));
    case EXPR_COMPLEX:
        return lower_complex_parts(lowering, expr);
    case EXPR_NEGATE:
    case EXPR_COMPLEMENT:
        return apply_unary(lowering, expr->kind, lower_operand(lowering, expr->left));
    case EXPR_NOT:
        return ir_compare_int(&lowering->builder, IR_EQ, lower_truth(lowering, expr->left), 0);
    case EXPR_LOGICAL_AND:
    case EXPR_LOGICAL_OR:
        return lower_logical(lowering, expr);
    case EXPR_CONDITIONAL:
        if (is_void(expr->type)) {
            lower_conditional_into(lowering, expr, NULL);
            return NO_VALUE;
        }
        return lives_in_memory(expr->type) ? lower_through_temporary(lowering, expr)
                                           : lower_conditional(lowering, expr);
    case EXPR_ASSIGN:
        return lower_assignment(lowering, expr, true);
    case EXPR_COMPOUND_ASSIGN:
    case EXPR_POSTFIX:
        return lower_compound_assignment(lowering, expr, true);
    case EXPR_COMMA:
        lower_effects(lowering, expr->left);
        return lower_value(lowering, expr->right);
    case EXPR_CALL:
        return lower_call(lowering, expr, NULL);
    case EXPR_BUILTIN:
        return lower_builtin(lowering, expr);
    case EXPR_VA_ARG:
        return lower_va_arg(lowering, expr);
    case EXPR_STATEMENT:
        return lives_in_memory(expr->type) ? lower_through_temporary(lowering, expr)
                                           : lower_statement_expression(lowering, expr, NULL);
    case EXPR_ERROR:
        internal_error(lowering->context, "an erroneous expression was handed over");
    default:
        return lower_binary(lowering, expr);
    }
}

static void lower_logical_effects(Lowering *lowering, const Expr *expr) {
    Block right = NO_BLOCK;
    Block done = NO_BLOCK;
    bool is_and = expr->kind == EXPR_LOGICAL_AND;
    lower_condition(lowering, expr->left, is_and ? &right : &done, is_and ? &done : &right, IR_UNKNOWN_PROBABILITY);
    enter_block(lowering, right);
    lower_effects(lowering, expr->right);
    enter_block(lowering, done);
}

void lower_effects(Lowering *lowering, const Expr *expr) {
    if ((!has_effects(expr) && !(expr->type->qualifiers & QUALIFIER_VOLATILE)) || !is_reachable(lowering))
        return;
    switch (expr->kind) {
    case EXPR_ASSIGN:
        lower_assignment(lowering, expr, false);
        break;
    case EXPR_COMPOUND_ASSIGN:
    case EXPR_POSTFIX:
        lower_compound_assignment(lowering, expr, false);
        break;
    case EXPR_COMMA:
        lower_effects(lowering, expr->left);
        lower_effects(lowering, expr->right);
        break;
    case EXPR_CONVERT:
        lower_effects(lowering, expr->left);
        break;
    case EXPR_CONDITIONAL:
        lower_conditional_into(lowering, expr, NULL);
        break;
    case EXPR_LOGICAL_AND:
    case EXPR_LOGICAL_OR:
        lower_logical_effects(lowering, expr);
        break;
    default:
        lower_value(lowering, expr);
    }
}

void lower_into(Lowering *lowering, const Expr *expr, Place destination) {
    bool is_direct = lives_in_memory(expr->type) && !(destination.type->qualifiers & ~QUALIFIER_CONST);
    if (is_direct && expr->kind == EXPR_CALL)
        lower_call(lowering, expr, &destination);
    else if (is_direct && expr->kind == EXPR_CONDITIONAL)
        lower_conditional_into(lowering, expr, &destination);
    else if (is_direct && expr->kind == EXPR_STATEMENT)
        lower_statement_expression(lowering, expr, &destination);
    else
        write_place(lowering, destination, lower_value(lowering, expr));
}
