// Builds checked expressions. Each function takes operands as the parser found them, applies C's conversions, reports
// what is wrong and returns a node. Given an erroneous operand it quietly returns an error node.
#pragma once

#include "front/internal.h"

static inline bool is_error(const Expr *expr) {
    return expr->type->kind == TYPE_ERROR;
}

// ---- nodes.c: unchecked construction ----

// All else in the node is zero.
static inline Expr *new_expr(Parser *parser, ExprKind kind, Type *type, Location location) {
    Expr *expr = arena_allocate(parser->tree, sizeof(Expr));
    *expr = (Expr){.kind = kind, .location = location, .first = location, .last = location, .type = type};
    return expr;
}

Expr *new_error(Parser *parser, Location location);
// The value is wrapped to the type.
Expr *new_integer(Parser *parser, Type *type, Wide value, Location location);
Expr *new_int(Parser *parser, int value, Location location);
Expr *new_size(Parser *parser, uint64_t value, Location location);
Expr *new_float(Parser *parser, Type *type, Wide bits, Location location);
// Of an arithmetic value.
Expr *new_constant(Parser *parser, Type *type, const Constant *value, Location location);
// `bytes`, which end with the terminator, are copied.
Expr *new_string_node(Parser *parser, Type *element, const char *bytes, uint64_t size, Location location);
// `text` is copied. The result is an array of char.
Expr *new_string(Parser *parser, const char *text, Location location);
// These two take over the operands' effects and extent.
Expr *new_unary(Parser *parser, ExprKind kind, Type *type, Expr *operand, Location location);
Expr *new_binary(Parser *parser, ExprKind kind, Type *type, Expr *left, Expr *right, Location location);
Expr *new_variable(Parser *parser, Decl *decl, Location location);
// `first`, which may be null, and then `second`.
Expr *new_sequence(Parser *parser, Expr *first, Expr *second);
// An assignment of a value that has the right type.
Expr *new_store(Parser *parser, Expr *target, Expr *value, Location location);
// A hidden local of the current function.
Decl *new_temporary(Parser *parser, Type *type, Location location);
// The size of a complete type, which may be variable.
Expr *size_of_type(Parser *parser, Type *type, Location location);

// ---- conversion.c ----

Expr *read_lvalue(Parser *parser, Expr *expr);

// The expression as an operand whose value is used: an array or a function decays. An lvalue stays one, with its
// qualifiers.
static inline Expr *value_of(Parser *parser, Expr *expr) {
    bool is_simple = is_scalar(expr->type) && expr->type->is_complete && !(expr->type->qualifiers & ~QUALIFIER_CONST);
    return LIKELY(is_simple) ? expr : read_lvalue(parser, expr);
}

// Unchecked: `value` has been through value_of. Adds no node if the types are the same.
Expr *convert(Parser *parser, Expr *value, Type *type);
// value_of, then the integer promotions.
Expr *promote(Parser *parser, Expr *expr);
// value_of, then the default argument promotions.
Expr *promote_argument(Parser *parser, Expr *expr);
// The type that `promote` gives a value, which for a bit-field depends on its width.
Type *promoted_type_of(Parser *parser, const Expr *value);
bool is_null_pointer_constant(const Expr *value);

// Where a value is converted as if by assignment, for messages.
typedef enum { FOR_ASSIGNMENT, FOR_INITIALIZATION, FOR_ARGUMENT, FOR_RETURN } Purpose;

Expr *convert_for(Parser *parser, Purpose purpose, Expr *expr, Type *type);
// Warns of a constant that `bits` bits of the type cannot hold, whether taken as signed or as unsigned.
void check_constant_fits(Parser *parser, const Expr *value, const Type *type, unsigned bits);
Expr *build_cast(Parser *parser, Type *type, Expr *operand, Location location);
// A scalar that is to be compared with zero.
Expr *build_condition(Parser *parser, Expr *expr);
// An expression whose value is dropped.
Expr *discard(Parser *parser, Expr *expr);
// Reports an expression that is not an integer constant. `what` names its role.
bool require_integer_constant(Parser *parser, Expr *expr, const char *what, Wide *value);

// For the operators: whether pointers to these types may meet, qualifiers aside.
bool pointees_agree(const Type *a, const Type *b);
// Whether a vector operand may stand for one of the other type.
bool vectors_agree(const Type *a, const Type *b);

// ---- operators.c and assignment.c ----

// `kind` is EXPR_NEGATE, EXPR_COMPLEMENT, EXPR_NOT, or EXPR_ADD for the unary plus.
Expr *build_unary(Parser *parser, ExprKind kind, Expr *operand, Location location);
// `kind` is one of EXPR_ADD to EXPR_GREATER_EQUAL, EXPR_LOGICAL_AND or EXPR_LOGICAL_OR.
Expr *build_binary(Parser *parser, ExprKind kind, Expr *left, Expr *right, Location location);
// Converts the values `*left` and `*right` for one of EXPR_ADD to EXPR_GREATER_EQUAL, and may exchange them. Returns
// the type of the result, or null after an error. `*kind` becomes the pointer operation if it is one.
Type *convert_operands(Parser *parser, ExprKind *kind, Expr **left, Expr **right, Location location);
// `left` is null for `condition ?: right`.
Expr *build_conditional(Parser *parser, Expr *condition, Expr *left, Expr *right, Location location);
Expr *build_comma(Parser *parser, Expr *left, Expr *right, Location location);
Expr *build_assignment(Parser *parser, Expr *left, Expr *right, Location location);
Expr *build_compound_assignment(Parser *parser, ExprKind operation, Expr *left, Expr *right, Location location);
// `operation` is EXPR_ADD or EXPR_SUBTRACT.
Expr *build_increment(Parser *parser, ExprKind operation, bool is_postfix, Expr *operand, Location location);
// Reports a pointer to an incomplete type.
bool check_pointer_arithmetic(Parser *parser, const Expr *pointer, Location location);
// Reports an operand that cannot be assigned to, and else records that it is.
bool check_modifiable(Parser *parser, Expr *target, Location location);
const char *operator_spelling(ExprKind kind);

// ---- access.c ----

Expr *build_identifier(Parser *parser, Name *name, Location location, bool is_called);
Expr *build_address(Parser *parser, Expr *operand, Location location);
Expr *build_dereference(Parser *parser, Expr *operand, Location location);
Expr *build_index(Parser *parser, Expr *left, Expr *right, Location location);
Expr *build_member(Parser *parser, Expr *left, Name *name, bool is_arrow, Location location);
// `kind` is EXPR_REAL or EXPR_IMAGINARY.
Expr *build_complex_part(Parser *parser, ExprKind kind, Expr *operand, Location location);

void mark_address_taken(Parser *parser, const Expr *lvalue, Location location);
// Reports a name that `record` lacks, unless it is found.
const Member *require_member(Parser *parser, const Type *record, const Name *name, Location location);

// ---- layout.c ----

// The member that is named so, or the anonymous one that holds it; or null.
const Member *find_member(const Type *type, const Name *name);
// Places the members and completes the type. `pack` limits their alignment, unless it is 0.
void lay_out_record(Parser *parser, Type *type, uint32_t pack);

// ---- call.c ----

// Keeps `arguments`. `last` is the closing parenthesis.
Expr *build_call(Parser *parser, Expr *callee, Expr **arguments, uint32_t count, Location last);
// Checks the number of a call's arguments and converts them in place, as the callee's type says. False after an error.
bool convert_arguments(Parser *parser, Expr *call);

// ---- suspicious.c: warnings about valid code ----

// The operands are values, not yet converted.
void inspect_operands(Parser *parser, ExprKind kind, const Expr *left, const Expr *right, Location location);
// `common` is the type that the integers are about to be converted to.
void inspect_signs(Parser *parser, ExprKind kind, const Expr *left, const Expr *right, const Type *common,
                   Location location);
void inspect_condition(Parser *parser, const Expr *condition);
void inspect_discarded(Parser *parser, const Expr *expr);
void inspect_call(Parser *parser, const Expr *call);
void inspect_returned_pointer(Parser *parser, const Expr *value);
// `value` is not yet promoted.
void inspect_switch(Parser *parser, const Expr *value, const SwitchTable *table, Location location);
// For `deprecated` and `unavailable`.
void inspect_use(Parser *parser, const Attributes *attributes, const Name *name, Location location);

static inline bool is_deprecated(const Attributes *attributes) {
    return has_attribute(attributes, ATTRIBUTE_DEPRECATED) || has_attribute(attributes, ATTRIBUTE_UNAVAILABLE);
}

// Whether the code being read can run, and so deserves warnings about what it would do.
static inline bool is_live(const Parser *parser) {
    return !parser->unevaluated && !parser->unreachable;
}

// ---- format.c and flow.c ----

// The call's arguments are converted.
void inspect_format(Parser *parser, const Expr *call);
// The body has no errors.
void inspect_flow(Parser *parser, const Function *function);

// ---- attribute_sets.c ----

// A copy to change, in the context's arena. With `rare`, that part is copied too, and stored there.
Attributes *copy_attributes(Parser *parser, const Attributes *attributes, RareAttributes **rare);
