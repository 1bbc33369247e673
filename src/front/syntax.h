// The productions of the grammar, as its files call each other.
#pragma once

#include "front/semantics.h"

// ---- attributes.c, attribute_sets.c, type_attributes.c and function_options.c ----

// What attribute `mode` may name.
typedef struct {
    const char *name;
    uint8_t kind;   // Of the element: a floating type, or TYPE_INT for any integer.
    uint8_t size;   // Of an integer, or 0 for that of a pointer.
    uint8_t length; // More than 1 for a vector.
} MachineMode;

extern const MachineMode machine_modes[];
extern const unsigned machine_mode_count;

// Attributes as they are read. Those that change a type are kept apart until the type is known.
typedef struct {
    Attributes values;
    const MachineMode *mode;
    uint32_t vector_size;
    uint8_t convention; // Parts of a CallingConvention.
    Location location;  // Of the last attribute, if there is any.
} AttributeList;

static inline AttributeList empty_attributes(void) {
    return (AttributeList){.values.rare = no_attributes.rare};
}

static inline void set_attribute(Attributes *attributes, AttributeFlag flag) {
    attributes->flags |= (uint64_t)1 << flag;
}

static inline bool at_standard_attributes(Parser *parser) {
    return at(parser, TOKEN_LEFT_BRACKET) && peek(parser)->kind == TOKEN_LEFT_BRACKET;
}

static inline bool at_attributes(Parser *parser) {
    return at(parser, KEYWORD_ATTRIBUTE) || at_standard_attributes(parser);
}

void parse_attribute_specifier(Parser *parser, AttributeList *list);

// Any number of __attribute__((...)) and [[...]].
static inline void parse_attributes(Parser *parser, AttributeList *list) {
    while (at_attributes(parser))
        parse_attribute_specifier(parser, list);
}

// The part that few declarations have, as a copy to change.
RareAttributes *change_rare_attributes(Parser *parser, Attributes *attributes);
void add_symbol_version(Arena *arena, RareAttributes *rare, const char *text);
const Attributes *keep_attributes(Parser *parser, const AttributeList *list);
// What `newer` states wins.
const Attributes *merge_attributes(Parser *parser, const Attributes *older, const Attributes *newer);
// Applies `mode` and `vector_size`, and gives a function type that is pointed at the attributes that concern calls.
Type *apply_type_attributes(Parser *parser, Type *type, const AttributeList *list);
// For a typedef or a type name: a variant with the alignment and the like that the attributes ask for.
Type *attributed_type(Parser *parser, Type *type, const AttributeList *list, Name *typedef_name);
// `list` has a mode.
Type *type_in_mode(Parser *parser, Type *type, const AttributeList *list);
void make_transparent(Parser *parser, Type *type, Location location);
// Reports a value that is no alignment, and then returns 0.
uint32_t check_alignment(Parser *parser, Expr *value);
// Reads the name of an attribute with its arguments, and says whether `attributes` have it.
bool parse_attribute_test(Parser *parser, const Attributes *attributes);
// A Visibility, or -1.
int find_visibility(const char *name);
// Applies one string of the `optimize` attribute or pragma.
void apply_optimize_option(Attributes *attributes, const char *option);
// Likewise for `target`. The string may hold several options, and still have its quotes.
void apply_target_options(Parser *parser, Attributes *attributes, const char *options, Location location);
// A function with ATTRIBUTE_WIDE_VECTORS is of this type or calls one: reports what other units would pass otherwise.
void check_wide_vectors(Parser *parser, const Type *function, Location location);

// ---- specifiers.c and tagged.c ----

typedef enum { IN_FILE, IN_BLOCK, IN_PARAMETERS, IN_RECORD, IN_TYPE_NAME } DeclarationPlace;

typedef struct {
    Type *type;
    Location location;
    uint8_t storage; // KEYWORD_TYPEDEF to KEYWORD_REGISTER, or 0.
    bool is_thread_local, is_constexpr, is_inline;
    bool is_empty; // No specifier at all.
    bool has_implicit_int;
    bool infers_type;  // __auto_type, or C23's auto: `type` has only the qualifiers.
    bool is_plain_int; // Not said to be signed, which matters to -funsigned-bitfields.
    bool has_tag_specifier, has_attributes;
    uint32_t alignas_value;
    AttributeList attributes;
} Specifiers;

static inline bool starts_type_name(const Token *token) {
    return (token->kind >= KEYWORD_VOID && token->kind <= KEYWORD_ALIGNAS) || is_typedef_name(token);
}

static inline bool starts_declaration(const Token *token) {
    return (token->kind >= KEYWORD_VOID && token->kind <= KEYWORD_STATIC_ASSERT) || is_typedef_name(token);
}

// The QUALIFIER_ bit of a keyword, or 0.
static inline unsigned qualifier_of(unsigned kind) {
    return kind >= KEYWORD_CONST && kind <= KEYWORD_ATOMIC ? 1u << (kind - KEYWORD_CONST) : 0;
}

// `leading` are attributes that the caller has read already, or null.
void parse_specifiers(Parser *parser, DeclarationPlace place, const AttributeList *leading, Specifiers *specifiers);
// Whether the current token is an undeclared name that is evidently meant as a type.
bool at_unknown_type_name(Parser *parser);
// Reports the current token as such, and declares it as a type so that this happens once. Returns the error type.
Type *reject_unknown_type(Parser *parser);
// `specifiers` are those before it.
Type *parse_tagged_specifier(Parser *parser, const Specifiers *specifiers);

// ---- declarator.c ----

// What a function's body needs of its parameter list.
typedef struct {
    Decl **decls; // With an identifier list, their types are null until declared.
    uint32_t count;
    bool is_identifier_list;
    Location unspecified_size; // Of a `[*]`.
    Expr *sizes;
    VEC(Binding) other_bindings; // Tags and enumerators.
} ParameterList;

typedef struct {
    Name *name;
    Location location;
    Type *type;
    ParameterList *parameters; // If it is a function declarator, and not only of function type.
    AttributeList attributes;  // The specifiers' too.
    uint8_t array_qualifiers;  // Of a parameter: those in its first brackets.
    Location unspecified_size; // Of a `[*]`.
} Declarator;

// Leaves the sizes of variable-length arrays pending.
void parse_declarator(Parser *parser, DeclarationPlace place, const Specifiers *specifiers, Declarator *declarator);
// Stores the assignments that its variable sizes need, or null. With no place to store them, they stay pending.
Type *parse_type_name(Parser *parser, Expr **sizes);
// Makes a parameter of the declarator.
Decl *new_parameter(Parser *parser, const Specifiers *specifiers, const Declarator *declarator);
// Copies the tags and enumerators of the current scope.
void save_other_bindings(Parser *parser, ParameterList *list);
void check_implicit_int(Parser *parser, const Specifiers *specifiers, const Declarator *declarator);

static inline Expr *take_pending_sizes(Parser *parser) {
    Expr *sizes = parser->pending_sizes;
    parser->pending_sizes = NULL;
    return sizes;
}

// ---- declaration.c, linkage.c and function.c ----

typedef struct {
    Stmt *first, *last;
} StmtList;

// In a block, what has to run goes to `out`; at file scope that is null. `leading` is as for parse_specifiers.
void parse_declaration(Parser *parser, const AttributeList *leading, StmtList *out);
void parse_static_assert(Parser *parser);
// Declares a function, or an object with linkage, and merges it with its earlier declarations.
Decl *declare_linked(Parser *parser, const Specifiers *specifiers, const Declarator *declarator, bool is_definition);
// Binds a name that has no linkage.
void bind_unlinked(Parser *parser, Decl *decl);
// The declarator has been read, and old-style parameter declarations or the body follow.
void parse_function_definition(Parser *parser, const Specifiers *specifiers, Declarator *declarator);
// Hands the function to the client, unless there have been errors.
void hand_over_function(Parser *parser, Function *function);

// ---- initializer.c ----

// Reads an initializer for the object, completing its type if that is an array of unknown length. A static object gets
// it as its own; for a local it is returned. `first` is the initializer if the caller has read it as an expression.
Initializer *parse_initializer(Parser *parser, Decl *object, Expr *first);
// (union u)value, where the value is that of `member`.
Expr *build_union_cast(Parser *parser, Type *type, const Member *member, Expr *value, Location location);
// The type name has been read, with `storage` (KEYWORD_STATIC or 0) before it.
Expr *parse_compound_literal(Parser *parser, Type *type, unsigned storage, Location location);

// ---- expression.c, special_forms.c and literal.c ----

Expr *parse_expression(Parser *parser);
Expr *parse_assignment(Parser *parser);
// Up to the closing parenthesis of a call.
Expr **parse_arguments(Parser *parser, uint32_t *count);
// The expression as an EXPR_INTEGER; null after an error. `what` names its role.
Expr *fold_integer_constant(Parser *parser, Expr *expr, const char *what);
// A conditional expression that must be an integer constant, folded likewise.
Expr *parse_integer_constant(Parser *parser, const char *what);
// At one of KEYWORD_GENERIC to KEYWORD_HAS_ATTRIBUTE.
Expr *parse_special_form(Parser *parser);
Expr *parse_number(Parser *parser);
Expr *parse_character(Parser *parser);
Expr *parse_string(Parser *parser);
// Narrow string literals, as a C string in the context's arena. Empty after an error.
const char *parse_text(Parser *parser);

// ---- statement.c, jumps.c and asm.c ----

static inline Stmt *new_stmt(Parser *parser, StmtKind kind, Location location) {
    Stmt *stmt = arena_allocate(parser->tree, sizeof(Stmt));
    *stmt = (Stmt){.kind = kind, .location = location};
    return stmt;
}

// `stmt` may be null.
static inline void append_stmt(StmtList *list, Stmt *stmt) {
    if (!stmt)
        return;
    *(list->last ? &list->last->next : &list->first) = stmt;
    list->last = stmt;
}

// Null for a null expression.
Stmt *new_expression_stmt(Parser *parser, Expr *expr);
// The braces of a function's body, in the scope of its parameters. `list` has what comes before its statements.
Stmt *parse_function_body(Parser *parser, StmtList list);
// At the brace of `({`.
Expr *parse_statement_expression(Parser *parser, Location location);

typedef struct SwitchState {
    struct SwitchState *outer;
    const Expr *value; // Before promotion.
    Type *type;
    const JumpBarrier *barriers;
    VEC(SwitchCase) cases;
    Label *default_label;
    uint32_t label_count;
} SwitchState;

// Reads the name of a label that is jumped to or has its address taken. Null after an error.
Label *parse_label_use(Parser *parser, bool is_jump);
// At `name:`, `case` or `default`.
Stmt *parse_label(Parser *parser, const AttributeList *leading);
// At `__label__`.
void parse_local_labels(Parser *parser);
// Ends the scope of local labels, so that `count` stay hidden.
void restore_hidden_labels(Parser *parser, uint32_t count);
// `decl` is as in JumpBarrier.
void add_jump_barrier(Parser *parser, const Decl *decl, Location location);
SwitchTable *finish_switch(Parser *parser, SwitchState *state, Location location);
// At the end of the function.
void check_jumps(Parser *parser);
Stmt *parse_asm_statement(Parser *parser);

// ---- pragmas.c ----

void pragmas_init(Parser *parser);
void handle_pragma(Parser *parser, const Token *token);
// The limit on the alignment of members, or 0.
uint32_t current_pack(const Parser *parser);
// Adds what the pragmas in force say about a declaration with linkage.
void apply_pragmas(Parser *parser, Decl *decl);
// At the end of the unit: `#pragma weak a = b` may name what is never declared.
void finish_pragmas(Parser *parser);

// ---- unused.c ----

// A name's block has ended.
void inspect_finished_local(Parser *parser, const Decl *decl);
// A name is about to be bound in a block.
void inspect_shadowing(Parser *parser, const Decl *decl);
// The unit has ended.
void inspect_unused_statics(Parser *parser);
