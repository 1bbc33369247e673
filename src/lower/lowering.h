// The state of lowering, and what its parts offer one another.
//
// An expression of integer, pointer or real floating type lowers to its value. One of any other type lives in memory,
// and lowers to an address: of the object itself or of a temporary. The optimizer takes temporaries apart again.
//
// There is always a current block. Where control cannot reach, it is the function's `dead_block`, which nothing enters
// or leaves, so that no caller has to ask. Blocks are made by the first jump to them: a target is a `Block *`.
#pragma once

#include "front/builtin.h"
#include "ir/builder.h"
#include "lower/lower.h"
#include "support/context.h"
#include "support/diagnostics.h"
#include "support/names.h"
#include "target/target.h"

// Where an object is, and how to access it.
typedef struct {
    Value address;
    AliasTag tag;
    int64_t offset; // For a bit-field, that of its record.
    Type *type;
    const Member *bit_field;
} Place;

typedef struct {
    Value value;
    Type *type;
} Operand;

typedef enum {
    LOCAL_UNSEEN,
    LOCAL_IN_MEMORY, // `value` is its address.
    LOCAL_PRIVATE,   // The same, for a plain scalar that is reached by its name alone.
    LOCAL_INDIRECT,  // `value` is where its address is kept: an array of variable length, or see place_local.
    LOCAL_BOUND,     // It never changes, and `value` is what it holds.
} LocalKind;

typedef struct {
    Value value;
    LocalKind kind;
    // What a private local was last seen to hold. That saves a load in the same block and stretch.
    Value contents;
    Block block;
    uint32_t stretch;
} Local;

// What is in force at a place in a function, and has to be undone by a jump out of it.
typedef struct {
    Cleanup *cleanups;
    uint32_t live_slot_count;
} Scope;

// Where `break` or `continue` goes.
typedef struct {
    Block block;
    Scope scope;
} Exit;

// A block that gets a value from each of its predecessors.
typedef struct {
    Block block;
    IndexVec values;
} Join;

typedef struct {
    const Cleanup *cleanup;
    Value saved_stack;     // Where the stack pointer from before an array is kept.
    uint32_t alloca_count; // The function's, when the array was made.
    Block unwinding;       // Runs the cleanup and the outer ones for an exception.
} CleanupState;

typedef struct Convention Convention;

// The state for one function.
typedef struct {
    const Function *tree;
    const Convention *convention;
    Value result_address; // If the result goes through memory.
    Block dead_block;
    Local *locals;
    Block *labels;
    CleanupState *cleanup_states;
    Cleanup *cleanups;
    IndexVec live_slots; // The addresses of those whose lifetime has begun.
    Exit *break_exit, *continue_exit;
    Join dispatch;    // Of computed gotos.
    Value exception;  // Where the one that is unwinding is kept.
    uint32_t stretch; // Counts the points that no local's contents are to be carried past.
    Location step;    // Of the current statement, outside macros.
    uint32_t alloca_count;
    uint32_t block_depth;
    bool allows_binding; // The enclosing block can be entered only at its top.
} Body;

typedef struct Lowering Lowering;

struct Lowering {
    IrBuilder builder;
    Body body;
    Arena arena;                // Released after each function.
    const CodeOptions *options; // The function's.
    bool optimizes;
    bool uses_alias_tags;

    Context *context;
    IrModule *module;
    Parser *parser;
    ParserClient client;
    Types *types;
    IrType pointer_type, size_type;
    struct Describer *describer; // Null without -g.

    DeclVec named;     // Those that have symbols.
    DeclVec functions; // Those that have been defined.
    Map label_symbols; // Label -> IrSymbol
    Map conventions;   // The hash of a signature -> Convention
    Map union_classes; // Record -> its members' alias classes
};

static inline bool lives_in_memory(const Type *type) {
    return type->kind == TYPE_COMPLEX || type->kind >= TYPE_VECTOR;
}

// The type of what an expression lowers to.
static inline IrType value_type(const Lowering *lowering, const Type *type) {
    if (is_integer(type))
        return ir_integer_type(type->size);
    return is_floating(type) ? (IrType)(IR_F16 + type->format) : lowering->pointer_type;
}

static inline Value int_constant(Lowering *lowering, int number) {
    return ir_int(lowering->builder.function, IR_I32, number);
}

static inline Value size_constant(Lowering *lowering, uint64_t size) {
    return ir_int(lowering->builder.function, lowering->size_type, (int64_t)size);
}

static inline IrType type_of_value(const Lowering *lowering, Value value) {
    return ir_type_of(lowering->builder.function, value);
}

// ---- symbols.c ----

IrSymbol *create_symbol(Lowering *lowering, Decl *decl);

// Of a function or a static object.
static inline IrSymbol *symbol_for(Lowering *lowering, Decl *decl) {
    return decl->index ? lowering->module->symbols.items[decl->index - 1] : create_symbol(lowering, decl);
}

IrSymbol *symbol_for_string(Lowering *lowering, StringLiteral *string);
IrSymbol *symbol_for_label(Lowering *lowering, const Label *label);
IrTraits traits_of_attributes(const Attributes *attributes);
// The alignment to give a variable that is defined here.
uint32_t variable_alignment(const Lowering *lowering, const Decl *variable);
// Says whether the symbol is free for this definition; if not, it may have reported an error.
bool claim_symbol(Lowering *lowering, const Decl *decl, IrSymbol *symbol);
void define_object(Lowering *lowering, Decl *object);
void define_alias(Lowering *lowering, Decl *alias);
// Brings the symbols up to date with the last declarations.
void finish_symbols(Lowering *lowering);

// ---- flow.c ----

static inline bool is_reachable(const Lowering *lowering) {
    return lowering->builder.block != lowering->body.dead_block;
}

static inline void become_unreachable(Lowering *lowering) {
    lowering->builder.block = lowering->body.dead_block;
}

static inline Block block_for(Lowering *lowering, Block *target) {
    return *target ? *target : (*target = ir_add_block(lowering->builder.function));
}

void jump_to(Lowering *lowering, Block *target);
// Falls into a target and goes on there. If nothing has jumped to it, the current block simply goes on.
void enter_block(Lowering *lowering, Block target);
void branch(Lowering *lowering, Value truth, Block *if_true, Block *if_false, float probability);
// Ends the block with IR_UNREACHABLE.
void end_in_unreachable(Lowering *lowering);
// Adds a block that stands on an edge which cannot be split.
Block add_pinned_block(Lowering *lowering);
// Says that the edges into the join that have no value yet bring this one.
void join_supply(Lowering *lowering, Join *join, Value value);
void jump_to_join(Lowering *lowering, Join *join, Value value);
// Falls into the join with a last value, and returns the merged one.
Value enter_join(Lowering *lowering, Join *join, Value value);

// The chance of what `__builtin_expect` calls unlikely, and of the slow path of an inline expansion.
#define UNLIKELY_PROBABILITY 0.02f

// `probability` is that of truth, if known.
void lower_condition(Lowering *lowering, const Expr *condition, Block *if_true, Block *if_false, float probability);
// Whether a scalar is not zero, as an IR_TRUTH.
Value lower_truth(Lowering *lowering, const Expr *expr);
Value lower_logical(Lowering *lowering, const Expr *expr);
Value lower_conditional(Lowering *lowering, const Expr *expr);
// Stores the result in `destination`, or drops it if that is null.
void lower_conditional_into(Lowering *lowering, const Expr *expr, const Place *destination);

// ---- function.c and statement.c ----

static inline Block *label_block(Lowering *lowering, const Label *label) {
    return &lowering->body.labels[label->index];
}

void lower_function(Lowering *lowering, const Function *tree);
void lower_statement(Lowering *lowering, const Stmt *statement);
// `destination` is null if the value is a scalar or void.
Value lower_statement_expression(Lowering *lowering, const Expr *expr, const Place *destination);

// ---- locals.c ----

Place new_temporary_place(Lowering *lowering, Type *type);
// The address of a copy of the value, or the value itself if it is an address already.
Value spill(Lowering *lowering, Operand operand);
Place local_place(Lowering *lowering, const Decl *decl);
// The local that the expression names, or null if it is anything else.
static inline Local *named_local(Lowering *lowering, const Expr *expr) {
    bool is_local = expr->kind == EXPR_VARIABLE && expr->decl->kind == DECL_LOCAL;
    return is_local ? &lowering->body.locals[expr->decl->index] : NULL;
}

// For a parameter that lies in memory of the caller's.
void place_local(Lowering *lowering, const Decl *decl, Value address, bool is_on_stack);
Value read_private_local(Lowering *lowering, Local *local, const Type *type);
void write_private_local(Lowering *lowering, Local *local, Value value);
// Gives a parameter or a scalar variable its first value.
void initialize_local(Lowering *lowering, const Decl *decl, Value value);
void apply_initializer(Lowering *lowering, Place object, const Initializer *initializer);
void lower_declaration(Lowering *lowering, const Stmt *declaration);
// In bytes; it may be variable.
Value size_of(Lowering *lowering, const Type *type);

// ---- cleanup.c ----

static inline Scope current_scope(const Lowering *lowering) {
    return (Scope){lowering->body.cleanups, lowering->body.live_slots.count};
}

static inline bool is_in_scope(const Lowering *lowering, Scope scope) {
    return lowering->body.cleanups == scope.cleanups && lowering->body.live_slots.count == scope.live_slot_count;
}

// Emits what a jump to `scope` has to do first.
void undo_scopes(Lowering *lowering, Scope scope);
// The same, and makes it the current scope.
void close_scopes(Lowering *lowering, Scope scope);
void run_cleanups_for_return(Lowering *lowering);
// Whether an exception from a call here has cleanups to run.
bool catches_exceptions(const Lowering *lowering);
// Ends the block after an IR_CAUGHT call, and goes on in a new one.
void catch_exception(Lowering *lowering);
void emit_unwinding_paths(Lowering *lowering);

// ---- place.c ----

static inline Place place_at(Value address, int64_t offset, Type *type) {
    return (Place){.address = address, .offset = offset, .type = type};
}

static inline unsigned access_flags(const Type *type) {
    return type->qualifiers & QUALIFIER_VOLATILE ? IR_VOLATILE : 0;
}

// Of an lvalue, or of any expression that lives in memory.
Place lower_place(Lowering *lowering, const Expr *expr);
Value lower_address(Lowering *lowering, const Expr *lvalue);
Value offset_address(Lowering *lowering, Value address, int64_t offset);
Value address_of(Lowering *lowering, Place place);
Value read_place(Lowering *lowering, Place place);
void write_place(Lowering *lowering, Place place, Value value);
// Moves any number of bytes, up to the type's size, between memory and the low end of a value.
Value load_bytes(Lowering *lowering, IrType type, Value address, int64_t offset, unsigned size);
void store_bytes(Lowering *lowering, Value address, int64_t offset, unsigned size, Value value);

// ---- bit_field.c ----

Value read_bit_field(Lowering *lowering, Place place);
void write_bit_field(Lowering *lowering, Place place, Value value);

// ---- alias_tag.c ----

AliasTag alias_tag_for(Lowering *lowering, const Expr *lvalue);
// The tag changed so that alias_tag_implies_alignment tells the truth of it.
AliasTag alias_tag_with_alignment(const Expr *lvalue, AliasTag tag);
AliasTag alias_tag_for_variable(const Type *type);

// ---- expression.c ----

// NO_VALUE if the type is void.
Value lower_value(Lowering *lowering, const Expr *expr);
void lower_effects(Lowering *lowering, const Expr *expr);
// Nothing that the expression reads may overlap the destination.
void lower_into(Lowering *lowering, const Expr *expr, Place destination);

// A variable that no other part of an expression can change may be read late, so that its value need not outlive a
// call.
static inline bool is_private_variable(const Expr *expr) {
    if (expr->kind == EXPR_CONVERT)
        expr = expr->left;
    return expr->kind == EXPR_VARIABLE && expr->decl->kind == DECL_LOCAL && !expr->decl->is_address_taken &&
           !has_effects(expr);
}

static inline Operand lower_operand(Lowering *lowering, const Expr *expr) {
    return (Operand){lower_value(lowering, expr), expr->type};
}

// ---- arithmetic.c ----

Value constant_of_type(Lowering *lowering, const Type *type, Wide bits);
// Extends the low `bits` bits of an integer over the rest.
Value wrap_to_bits(Lowering *lowering, Value value, unsigned bits, bool is_signed);
// Makes the padding bits of a _BitInt agree with its value. Other types have none.
static inline Value normalize(Lowering *lowering, Value value, const Type *type) {
    return UNLIKELY(type->kind == TYPE_BIT_INT) ? wrap_to_bits(lowering, value, type->bits, !type->is_unsigned) : value;
}

Value truth_of(Lowering *lowering, Operand operand);
Value convert_value(Lowering *lowering, Operand operand, Type *type);
// What an operator does to operands of a real type.
IrOp arithmetic_op(ExprKind kind, const Type *type);
IrCondition comparison_condition(ExprKind kind, const Type *type);
// `kind` is EXPR_NEGATE or EXPR_COMPLEMENT.
Value apply_unary(Lowering *lowering, ExprKind kind, Operand operand);
// `kind` is one of EXPR_ADD to EXPR_GREATER_EQUAL, or of the three on pointers. `type` is the result's.
Value apply_binary(Lowering *lowering, ExprKind kind, Type *type, Operand left, Operand right);
// The bytes that `count` elements take.
Value scale_index(Lowering *lowering, Value count, const Type *element);

// ---- complex.c ----

Value make_complex(Lowering *lowering, Type *type, Value real, Value imaginary);
Value complex_truth(Lowering *lowering, Operand operand);
// One of the two types is complex.
Value convert_complex(Lowering *lowering, Operand operand, Type *type);
Value complex_unary(Lowering *lowering, ExprKind kind, Operand operand);
Value complex_binary(Lowering *lowering, ExprKind kind, Type *type, Operand left, Operand right);
// The name of one of libgcc's routines: two underscores, the prefix, a letter for the type's format, the suffix.
const char *libgcc_name(Lowering *lowering, const char *prefix, const Type *type, const char *suffix);

// ---- vector.c ----

// The type in which a vector is passed.
IrType vector_type(const Lowering *lowering, const Type *type);
// The type in which it is computed; IR_VOID if that takes several pieces.
IrType whole_vector_type(const Lowering *lowering, const Type *type);
Value splat_vector(Lowering *lowering, Type *type, Value element);
Value convert_vector(Lowering *lowering, Operand operand, Type *type);
Value vector_unary(Lowering *lowering, ExprKind kind, Operand operand);
Value vector_binary(Lowering *lowering, ExprKind kind, Type *type, Operand left, Operand right);
Value lower_shuffle(Lowering *lowering, const Expr *call);
Value lower_shuffle_vector(Lowering *lowering, const Expr *call);

// ---- atomic.c ----

Value atomic_read(Lowering *lowering, Place place, IrOrdering ordering);
void atomic_write(Lowering *lowering, Place place, Value value, IrOrdering ordering);
// Returns the old value.
Value atomic_update(Lowering *lowering, Place place, IrUpdate update, Value value, IrOrdering ordering);

// An update that computes from the value last seen, and starts over if the object has changed meanwhile.
typedef struct {
    Place object, seen;
    Block start;
} Attempt;

Attempt begin_attempt(Lowering *lowering, Place object);
// Returns the value that `desired` replaced.
Value finish_attempt(Lowering *lowering, Attempt *attempt, Value desired);
Value lower_atomic_builtin(Lowering *lowering, const Expr *call);

// ---- call.c ----

// Also sets the convention of the body, which `receive_parameters` and `lower_return` follow.
uint32_t signature_of_definition(Lowering *lowering, const Function *tree);
void receive_parameters(Lowering *lowering);
// `expr` may be null.
void lower_return(Lowering *lowering, const Expr *expr);
// A result that lives in memory goes to `destination`, or to a temporary if that is null.
Value lower_call(Lowering *lowering, const Expr *expr, const Place *destination);
// The same with arguments that have been evaluated.
Value call_with_arguments(Lowering *lowering, const Expr *expr, const Operand *arguments);
Value call_library(Lowering *lowering, const char *name, IrTraits traits, Type *result, const Operand *arguments,
                   uint32_t count);
Value lower_va_arg(Lowering *lowering, const Expr *expr);

// ---- asm.c ----

void lower_asm(Lowering *lowering, const AsmStatement *source);
// What the general register of this name holds now.
Value read_register(Lowering *lowering, const char *name, IrType type);

// ---- builtin.c, builtin_integer.c, builtin_float.c, intrinsic.c, padding.c ----

Value lower_builtin(Lowering *lowering, const Expr *call);
Value lower_integer_builtin(Lowering *lowering, const Expr *call);
Value lower_intrinsic(Lowering *lowering, const Expr *call);
Value lower_float_builtin(Lowering *lowering, const Expr *call);
void clear_padding(Lowering *lowering, Value object, const Type *type);
