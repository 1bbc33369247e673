// The parser's state, and what all its parts use: tokens, messages and scopes.
//
// After a syntax error the parser *unwinds*: the current token reads as TOKEN_END and messages are dropped, so every
// production returns by itself, until a list of statements, members or declarations calls `recover`.
#pragma once

#include "front/constant.h"
#include "front/parser.h"
#include "preprocess/token.h"
#include "support/context.h"
#include "support/diagnostics.h"
#include "support/map.h"

// Keywords are further kinds of token.
typedef enum {
    // Those that start a type name.
    KEYWORD_VOID = TOKEN_KIND_COUNT,
    KEYWORD_BOOL,
    KEYWORD_CHAR,
    KEYWORD_INT,
    KEYWORD_INT128,
    KEYWORD_FLOAT,
    KEYWORD_DOUBLE,
    KEYWORD_FLOAT16,
    KEYWORD_FLOAT32,
    KEYWORD_FLOAT32X,
    KEYWORD_FLOAT64,
    KEYWORD_FLOAT64X,
    KEYWORD_FLOAT128,
    KEYWORD_SHORT,
    KEYWORD_LONG,
    KEYWORD_SIGNED,
    KEYWORD_UNSIGNED,
    KEYWORD_COMPLEX,
    KEYWORD_BIT_INT,
    KEYWORD_DECIMAL,
    KEYWORD_ADDRESS_SPACE,
    KEYWORD_STRUCT,
    KEYWORD_UNION,
    KEYWORD_ENUM,
    KEYWORD_TYPEOF,
    KEYWORD_TYPEOF_UNQUAL,
    KEYWORD_AUTO_TYPE,
    KEYWORD_CONST,
    KEYWORD_VOLATILE,
    KEYWORD_RESTRICT,
    KEYWORD_ATOMIC,
    KEYWORD_ATTRIBUTE,
    KEYWORD_ALIGNAS,
    // The others that start a declaration.
    KEYWORD_TYPEDEF,
    KEYWORD_EXTERN,
    KEYWORD_STATIC,
    KEYWORD_AUTO,
    KEYWORD_REGISTER,
    KEYWORD_THREAD_LOCAL,
    KEYWORD_CONSTEXPR,
    KEYWORD_INLINE,
    KEYWORD_NORETURN,
    KEYWORD_STATIC_ASSERT,
    // Statements.
    KEYWORD_IF,
    KEYWORD_ELSE,
    KEYWORD_WHILE,
    KEYWORD_DO,
    KEYWORD_FOR,
    KEYWORD_SWITCH,
    KEYWORD_CASE,
    KEYWORD_DEFAULT,
    KEYWORD_GOTO,
    KEYWORD_BREAK,
    KEYWORD_CONTINUE,
    KEYWORD_RETURN,
    KEYWORD_ASM,
    KEYWORD_LABEL,
    // Expressions.
    KEYWORD_SIZEOF,
    KEYWORD_ALIGNOF,
    KEYWORD_EXTENSION,
    KEYWORD_REAL,
    KEYWORD_IMAG,
    KEYWORD_TRUE,
    KEYWORD_FALSE,
    KEYWORD_NULLPTR,
    KEYWORD_FUNC,
    KEYWORD_GENERIC,
    // The builtins that have a syntax of their own.
    KEYWORD_VA_ARG,
    KEYWORD_OFFSETOF,
    KEYWORD_TYPES_COMPATIBLE,
    KEYWORD_CHOOSE_EXPR,
    KEYWORD_CONVERT_VECTOR,
    KEYWORD_BUILTIN_COMPLEX,
    KEYWORD_TGMATH,
    KEYWORD_CLASSIFY_TYPE,
    KEYWORD_HAS_ATTRIBUTE,
    KEYWORD_END
} Keyword;

// What a name means in one scope.
typedef struct Binding {
    Name *name;
    Decl *decl;               // Null for a tag.
    Type *type;               // Of a tag.
    struct Binding *shadowed; // The name's meaning outside.
    struct Binding *previous; // The binding made before this one.
    uint32_t depth;           // Of its scope: 0 for the file.
} Binding;

// No jump may enter the scope of a variably modified type, or a statement expression. Those around a place form a
// chain.
typedef struct JumpBarrier {
    struct JumpBarrier *outer;
    uint32_t depth;
    const Decl *decl; // Null for a statement expression.
    Location location;
} JumpBarrier;

typedef struct {
    const Label *label;
    const JumpBarrier *barriers;
    Location location;
} Jump;

// What a `__label__` declaration hides.
typedef struct {
    Name *name;
    Label *label;
} HiddenLabel;

// Of the function whose body is being read.
typedef struct {
    Function *tree;
    Map labels; // Name -> Label
    VEC(Label *) named_labels;
    VEC(HiddenLabel) hidden_labels;
    VEC(Jump) jumps;
    Cleanup *cleanups;
    JumpBarrier *barriers;
    struct SwitchState *current_switch;
    bool has_skipped_code; // After a syntax error. What seems unused or undefined may then not be.
    uint32_t loop_depth;
    uint32_t entry_count; // Labels so far, less those of finished switches and statement expressions.
    StringLiteral *name;  // __func__, once used.
} FunctionState;

struct Parser {
    Token token;
    Token next;        // If `has_next`.
    Token resume;      // The true current token while unwinding.
    Location previous; // Of the token before the current one.
    bool has_next;     // Also set while unwinding.
    bool is_unwinding;
    bool has_recovered;         // Some tokens have been skipped.
    bool had_next;              // `has_next` when unwinding began.
    bool last_message_shown;    // Decides about its notes.
    uint32_t unclosed_braces;   // Left open by the productions that have unwound...
    uint32_t unread_semicolons; // ...and the semicolons that they would have read.
    uint32_t nesting, operand_nesting;
    uint32_t chain_length;  // The longest so far since begin_chain.
    uint32_t name_searches; // For a suggestion.
    const Expr *highlights[2];

    Context *context;
    const Options *options;
    Preprocessor *preprocessor;
    const ParserClient *client;
    Types types;

    Arena *tree;         // Where the tree goes: `passing` or, in an inline function, the context's arena.
    Arena passing;       // Released after each external declaration.
    VEC(void *) stack;   // Collects the items of nested lists before their length is known.
    VEC(Member) members; // Likewise.
    VEC(Token) strings;  // Adjacent literals.
    Buffer text;         // For the string literal being read.

    Binding *bindings; // The newest in a block or prototype.
    Binding *free_bindings;
    uint32_t depth;
    uint32_t prototype_depth; // How many parameter lists are open.
    Map hidden_externals;     // Name -> a Decl with linkage that has no binding at file scope.

    FunctionState *function;    // Null outside bodies.
    Expr *pending_sizes;        // Assignments to the size variables of the types just read, not yet placed in the tree.
    uint32_t unevaluated;       // Depth of sizeof and its kin.
    uint32_t unreachable;       // Depth of operands that a constant condition rules out.
    uint32_t extension;         // Depth of __extension__.
    bool in_static_initializer; // Or in any other constant expression.
    bool is_pedantic;
    bool has_intrinsics; // A header has asked for the target's.
    bool warns_of_style; // Some option or pragma asks for warnings, so it may pay to look for more than errors.

    DeclVec early_locals; // The temporaries of parameter lists, which a body may follow.
    DeclVec objects, aliases, required;
    DeclVec functions; // Those that are static or inline.
    struct Pragmas *pragmas;
    Map attribute_rows; // Name -> its row in the table of attributes, once looked up.
};

// ---- tokens.c ----

// Marks the names of keywords and builtins, unless that has been done.
void define_reserved_names(Context *context);
void advance(Parser *parser);
// The token after the current one.
const Token *peek(Parser *parser);

static inline bool at(const Parser *parser, unsigned kind) {
    return parser->token.kind == kind;
}

static inline bool accept(Parser *parser, unsigned kind) {
    if (!at(parser, kind))
        return false;
    advance(parser);
    return true;
}

// Identifiers and keywords both.
static inline bool is_word(const Token *token) {
    return token->kind == TOKEN_IDENTIFIER || token->kind >= TOKEN_KIND_COUNT;
}

void report_missing(Parser *parser, TokenKind kind);

static inline void expect(Parser *parser, TokenKind kind) {
    if (LIKELY(at(parser, kind)))
        advance(parser);
    else
        report_missing(parser, kind);
}

// Null after an error.
Name *expect_identifier(Parser *parser);
// Reports "expected `what`" and starts to unwind.
void syntax_error(Parser *parser, const char *what);
// Starts to unwind after an error that has been reported.
void unwind(Parser *parser);
// Ends unwinding, and skips what is left of the statement or declaration.
void recover(Parser *parser);

// Moves the items above `base` from the parser's stack to an array.
void *pop_list(Parser *parser, Arena *arena, uint32_t base);

static inline void push_item(Parser *parser, void *item) {
    VEC_PUSH(&parser->context->arena, parser->stack, item);
}

// ---- messages.c ----

void report(Parser *parser, Location location, const char *format, ...) PRINTF_LIKE(3, 4);
bool warn(Parser *parser, Warning warning, Location location, const char *format, ...) PRINTF_LIKE(4, 5);
void add_note(Parser *parser, Location location, const char *format, ...) PRINTF_LIKE(3, 4);
// Underlines the expression in the next message.
void underline(Parser *parser, const Expr *expr);
// Under -pedantic: "`feature` is a GNU extension", and "`feature` is a C11 feature" before that standard.
void note_extension(Parser *parser, Location location, const char *feature);
void note_feature(Parser *parser, Standard standard, Location location, const char *feature);
// The end of a message: empty if `suggestion` is null.
const char *did_you_mean(Parser *parser, const char *suggestion);
// quote_type for this parser.
const char *quoted(Parser *parser, const Type *type);

// ---- library_headers.c ----

// The end of a message about an undeclared name: the header that it needs, a similar name, or nothing.
const char *advise_on_name(Parser *parser, const Name *name, bool wants_type);

// ---- scope.c ----

static inline Decl *lookup(const Name *name) {
    return name->binding ? name->binding->decl : NULL;
}

static inline bool is_typedef_name(const Token *token) {
    return token->kind == TOKEN_IDENTIFIER && token->name->binding && token->name->binding->decl->kind == DECL_TYPEDEF;
}

static inline void enter_scope(Parser *parser) {
    parser->depth++;
}

void leave_scope(Parser *parser);
// The same for the scope of a statement. Under -g, a block learns what it has declared.
void leave_scope_of(Parser *parser, Stmt *stmt);
// Under -g, tells the client of a type that a debugger should know even if no variable has it.
void mention_type(Parser *parser, Type *type);
void bind(Parser *parser, Name *name, Decl *decl);
// For a name that has no binding at all.
void bind_at_file_scope(Parser *parser, Decl *decl);
void bind_tag(Parser *parser, Name *name, Type *type);
// The name's meaning if the current scope gives it one.
Decl *lookup_in_scope(const Parser *parser, const Name *name);
// The function or object with linkage that has this name, whether or not it is visible.
Decl *lookup_linked(const Parser *parser, const Name *name);
// Makes it known to lookup_linked alone.
void remember_linked(Parser *parser, Decl *decl);
// Locals go in the tree's arena, and others in the context's.
Decl *new_decl(Parser *parser, DeclKind kind, Name *name, Type *type, Location location);
// Gives a local its place in the current function.
void add_local(Parser *parser, Decl *decl);
// Lists an object with static storage for the client.
void add_static_object(Parser *parser, Decl *decl);
// A visible name with a similar spelling, or null.
const char *suggest_name(Parser *parser, const Name *name, bool wants_type);

static inline Function *current_function(const Parser *parser) {
    return parser->function ? parser->function->tree : NULL;
}

static inline Type *basic_type(const Parser *parser, TypeKind kind) {
    return parser->types.basic[kind];
}

static inline uint64_t largest_object_size(const Parser *parser) {
    return low_mask(parser->types.ptrdiff->bits - 1);
}
