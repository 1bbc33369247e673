// Expressions that designate something: names, members, elements, and what pointers point at.
#include "front/builtin.h"
#include "front/intrinsic.h"
#include "front/semantics.h"
#include "support/suggestion.h"

// ---- Names ----

static bool is_reserved_for_builtins(const Name *name) {
    static const char *const prefixes[] = {"__builtin_", "__atomic_", "__sync_"};
    for (unsigned i = 0; i < COUNT_OF(prefixes); i++)
        if (!strncmp(name->text, prefixes[i], strlen(prefixes[i])))
            return true;
    return false;
}

static void report_implicit_function(Parser *parser, const Name *name, Location location) {
    Warning warning = WARNING_IMPLICIT_FUNCTION_DECLARATION;
    if (is_reserved_for_builtins(name))
        report(parser, location, "hone has no builtin function '%s'", name->text);
    else if (warning_enabled(parser->context, warning, location))
        warn(parser, warning, location, "implicit declaration of function '%s'%s", name->text,
             advise_on_name(parser, name, false));
}

static Decl *declare_implicitly(Parser *parser, Name *name, Location location) {
    bool is_quiet = name->builtin && is_reserved_for_builtins(name);
    if (!is_quiet)
        report_implicit_function(parser, name, location);
    Decl *decl = lookup_linked(parser, name);
    if (!decl) {
        Type *type = function_returning(&parser->types, basic_type(parser, TYPE_INT), (Signature){0});
        decl = new_decl(parser, DECL_FUNCTION, name, type, is_quiet ? NO_LOCATION : location);
        decl->linkage = DECL_EXTERNAL;
        decl->is_implicit = true;
        decl->builtin = name->builtin;
        if (decl->builtin)
            describe_builtin(parser, decl);
    }
    bind_at_file_scope(parser, decl);
    return decl;
}

static Expr *reject_undeclared(Parser *parser, Name *name, Location location) {
    if (at(parser, TOKEN_STRING) && name->length <= strlen("u8R") && name->text[name->length - 1] == 'R') {
        report(parser, location, "raw string literals are not supported");
        unwind(parser);
        return new_error(parser, location);
    }
    report(parser, location, "use of undeclared identifier '%s'%s", name->text, advise_on_name(parser, name, false));
    Decl *decl = new_decl(parser, DECL_STATIC, name, basic_type(parser, TYPE_ERROR), location);
    decl->is_implicit = true;
    bind_at_file_scope(parser, decl);
    return new_error(parser, location);
}

// An enumerator or a constexpr integer.
static Expr *named_constant(Parser *parser, const Decl *decl, Location location) {
    Expr *expr = new_expr(parser, decl->value->kind, decl->value->type, location);
    expr->bits = decl->value->bits;
    return expr;
}

Expr *build_identifier(Parser *parser, Name *name, Location location, bool is_called) {
    Decl *decl = lookup(name);
    if (UNLIKELY(!decl) && !(decl = declare_intrinsic(parser, name))) {
        if (!is_called && !(name->builtin && is_reserved_for_builtins(name)))
            return reject_undeclared(parser, name, location);
        decl = declare_implicitly(parser, name, location);
    }
    if (UNLIKELY(parser->has_intrinsics) && decl->attributes->rare->intrinsic && !is_called && !parser->unevaluated &&
        !at(parser, TOKEN_RIGHT_PAREN)) {
        report(parser, location, "the intrinsic '%s' can only be called", name->text);
        return new_error(parser, location);
    }
    decl->is_used = true;
    decl->is_evaluated |= !parser->unevaluated;
    decl->read_count += decl->read_count < UINT8_MAX;
    if (UNLIKELY(is_deprecated(decl->attributes)))
        inspect_use(parser, decl->attributes, name, location);
    if (decl->kind == DECL_ENUMERATOR) {
        if (parser->function)
            mention_type(parser, decl->type);
        return named_constant(parser, decl, location);
    }
    if (UNLIKELY(decl->kind == DECL_TYPEDEF)) {
        report(parser, location, "expected an expression, but '%s' names a type", name->text);
        unwind(parser);
        return new_error(parser, location);
    }
    return new_variable(parser, decl, location);
}

// ---- Addresses ----

void mark_address_taken(Parser *parser, const Expr *lvalue, Location location) {
    Decl *variable = enclosing_variable(lvalue);
    if (!variable)
        return;
    if (variable->is_register)
        report(parser, location, "cannot take the address of the register variable '%s'", variable->name->text);
    variable->is_address_taken = true;
}

Expr *build_address(Parser *parser, Expr *operand, Location location) {
    if (is_error(operand))
        return operand;
    if ((!is_lvalue(operand) && !is_function(operand->type) && operand->kind != EXPR_DEREFERENCE) ||
        is_bit_field(operand)) {
        underline(parser, operand);
        report(parser, location, "cannot take the address of %s",
               is_lvalue(operand) ? "a bit-field" : "a value that is not an lvalue");
        return new_error(parser, location);
    }
    mark_address_taken(parser, operand, location);
    Expr *result = new_unary(parser, EXPR_ADDRESS, pointer_to(&parser->types, operand->type), operand, location);
    result->first = location;
    return result;
}

static Expr *new_dereference(Parser *parser, Expr *pointer, Location location) {
    Type *type = pointer->type->base;
    Expr *result = new_unary(parser, EXPR_DEREFERENCE, type, pointer, location);
    result->flags |= is_function(type) ? 0 : EXPR_IS_LVALUE;
    return result;
}

Expr *build_dereference(Parser *parser, Expr *operand, Location location) {
    Expr *pointer = value_of(parser, operand);
    if (!is_pointer(pointer->type)) {
        if (!is_error(pointer)) {
            underline(parser, pointer);
            report(parser, location, "the operand of unary '*' must be a pointer, not %s",
                   quoted(parser, pointer->type));
        }
        return new_error(parser, location);
    }
    if (pointer->kind == EXPR_ADDRESS && is_function(pointer->left->type))
        return pointer->left;
    Expr *result = new_dereference(parser, pointer, location);
    result->first = location;
    return result;
}

// ---- Elements and members ----

static bool can_be_indexed(const Type *type) {
    return is_pointer(type) || is_array(type) || is_vector(type);
}

Expr *build_index(Parser *parser, Expr *left, Expr *right, Location location) {
    Location first = left->first;
    if (!can_be_indexed(left->type))
        SWAP(Expr *, left, right);
    if (is_pointer(left->type))
        left = value_of(parser, left);
    right = value_of(parser, right);
    if (is_error(left) || is_error(right))
        return new_error(parser, location);
    if (!can_be_indexed(left->type) || !is_integer(right->type)) {
        underline(parser, right);
        report(parser, location, "%s",
               can_be_indexed(left->type) ? "array subscript is not an integer"
                                          : "subscripted value is not an array, a pointer or a vector");
        return new_error(parser, location);
    }
    if (is_pointer(left->type) && !check_pointer_arithmetic(parser, left, location))
        return new_error(parser, location);
    if (right->type->kind == TYPE_CHAR && right->kind != EXPR_INTEGER)
        warn(parser, WARNING_CHAR_SUBSCRIPTS, location, "array subscript has type 'char'");
    Type *element =
        qualified_type(&parser->types, left->type->base, is_vector(left->type) ? left->type->qualifiers : 0);
    Expr *result =
        new_binary(parser, EXPR_INDEX, element, left, convert(parser, right, parser->types.ptrdiff), location);
    result->flags |= is_pointer(left->type) ? EXPR_IS_LVALUE : left->flags & EXPR_IS_LVALUE;
    result->first = first;
    return result;
}

static void suggest_members(Suggestion *suggestion, const Record *record) {
    EACH_MEMBER (member, record) {
        if (member->name)
            suggestion_consider(suggestion, member->name->text);
        else if (is_record(member->type))
            suggest_members(suggestion, member->type->record);
    }
}

const Member *require_member(Parser *parser, const Type *record, const Name *name, Location location) {
    const Member *member = is_record(record) ? find_member(record, name) : NULL;
    if (LIKELY(member) || is_error_type(record) || (is_record(record) && record->record->has_errors))
        return member;
    if (!is_record(record)) {
        report(parser, location, "request for the member '%s' in %s, which is not a structure or union", name->text,
               quoted(parser, record));
    } else if (!record->is_complete) {
        report(parser, location, "use of a member of the incomplete type %s", quoted(parser, record));
        add_note(parser, record->record->location, "the type is declared here");
    } else {
        Suggestion suggestion = {.misspelled = name->text};
        suggest_members(&suggestion, record->record);
        report(parser, location, "no member named '%s' in %s%s", name->text, quoted(parser, record),
               did_you_mean(parser, suggestion.best));
    }
    return NULL;
}

// What stands left of `.` or `->`, as a structure or union. Recovers from the use of the wrong one of the two.
static Expr *member_holder(Parser *parser, Expr *left, bool is_arrow, Location location) {
    if (is_arrow)
        left = value_of(parser, left);
    bool is_indirect = is_pointer(left->type);
    if (UNLIKELY(is_arrow != is_indirect) && is_record(is_indirect ? left->type->base : left->type)) {
        underline(parser, left);
        report(parser, location, "%s is %s; did you mean to use '%s'?", quoted(parser, left->type),
               is_indirect ? "a pointer" : "not a pointer", is_indirect ? "->" : ".");
    }
    return is_indirect ? new_dereference(parser, left, location) : left;
}

Expr *build_member(Parser *parser, Expr *left, Name *name, bool is_arrow, Location location) {
    Expr *result = member_holder(parser, left, is_arrow, location);
    const Member *member;
    do {
        member = require_member(parser, result->type, name, location);
        if (!member)
            return new_error(parser, location);
        Expr *holder = result;
        Type *type = qualified_type(&parser->types, member->type, holder->type->qualifiers & ~QUALIFIER_ATOMIC);
        result = new_unary(parser, EXPR_MEMBER, type, holder, location);
        result->member = member;
        result->flags |= holder->flags & EXPR_IS_LVALUE;
    } while (member->name != name);
    if (UNLIKELY(is_deprecated(member->attributes)))
        inspect_use(parser, member->attributes, name, location);
    return result;
}

Expr *build_complex_part(Parser *parser, ExprKind kind, Expr *operand, Location location) {
    Type *type = operand->type;
    if (is_real(type) && kind == EXPR_REAL)
        return operand;
    if (is_real(type))
        return new_sequence(parser, value_of(parser, operand),
                            convert(parser, new_int(parser, 0, location), type->unqualified));
    if (!is_complex(type)) {
        if (!is_error(operand))
            report(parser, location, "%s has no real or imaginary part", quoted(parser, type));
        return new_error(parser, location);
    }
    Expr *result =
        new_unary(parser, kind, qualified_type(&parser->types, type->base, type->qualifiers), operand, location);
    result->flags |= operand->flags & EXPR_IS_LVALUE;
    result->first = location;
    return result;
}
