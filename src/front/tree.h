// The typed tree: declarations, expressions, initializers and statements, as the parser hands them over.
//
// Every conversion is a node, but for one: where a value is wanted and the operand is an lvalue, it is read (as its
// qualifiers say). Arrays and functions have decayed. Operators on integer constants are folded, and `sizeof`,
// `_Generic`, enumerators and parentheses leave no node. A tree with an error in it is never handed over.
#pragma once

#include "front/type.h"

typedef struct Expr Expr;
typedef struct Function Function;
typedef struct Initializer Initializer;
typedef struct Label Label;
typedef struct Stmt Stmt;
struct CodeOptions;

// ---- Declarations ----

typedef enum {
    ATTRIBUTE_ALWAYS_INLINE,
    ATTRIBUTE_COLD,
    ATTRIBUTE_COMMON,
    ATTRIBUTE_CONST,
    ATTRIBUTE_CONSTRUCTOR,
    ATTRIBUTE_DEPRECATED,
    ATTRIBUTE_DESTRUCTOR,
    ATTRIBUTE_ERROR, // A call that survives optimization is an error, with `call_message`.
    ATTRIBUTE_EXTERNALLY_VISIBLE,
    ATTRIBUTE_FALLTHROUGH,
    ATTRIBUTE_FLATTEN,
    ATTRIBUTE_GNU_INLINE,
    ATTRIBUTE_HOT,
    ATTRIBUTE_IFUNC, // `alias` names the resolver.
    ATTRIBUTE_MALLOC,
    ATTRIBUTE_MAY_ALIAS,
    ATTRIBUTE_NO_CF_CHECK,
    ATTRIBUTE_NO_CLONE,
    ATTRIBUTE_NO_COMMON,
    ATTRIBUTE_NO_FOLDING, // no_icf
    ATTRIBUTE_NO_INLINE,
    ATTRIBUTE_NO_IPA,
    ATTRIBUTE_NO_OPTIMIZE,        // optimize("O0")
    ATTRIBUTE_NO_STRICT_ALIASING, // optimize("no-strict-aliasing")
    ATTRIBUTE_NO_STACK_PROTECTOR,
    ATTRIBUTE_NODISCARD, // Like warn_unused_result, but a cast to void silences it.
    ATTRIBUTE_NORETURN,
    ATTRIBUTE_NOTHROW,
    ATTRIBUTE_PACKED,
    ATTRIBUTE_PURE,
    ATTRIBUTE_REALIGNS_STACK, // force_align_arg_pointer
    ATTRIBUTE_RETAIN,
    ATTRIBUTE_RETURNS_TWICE,
    ATTRIBUTE_SENTINEL,
    ATTRIBUTE_STACK_PROTECT,
    ATTRIBUTE_TARGET,    // `target_options` is stated.
    ATTRIBUTE_TLS_MODEL, // `tls_model` is stated.
    ATTRIBUTE_TRANSPARENT_UNION,
    ATTRIBUTE_UNAVAILABLE,
    ATTRIBUTE_UNINITIALIZED, // Exempt from -ftrivial-auto-var-init.
    ATTRIBUTE_UNUSED,
    ATTRIBUTE_USED,
    ATTRIBUTE_VECTOR_PCS, // aarch64_vector_pcs
    ATTRIBUTE_VISIBILITY, // `visibility` is stated, by the attribute or the pragma.
    ATTRIBUTE_WARN_UNUSED_RESULT,
    ATTRIBUTE_WARNING, // As ATTRIBUTE_ERROR.
    ATTRIBUTE_WEAK,
    ATTRIBUTE_WEAKREF,      // A weak reference to `alias`; no symbol of its own.
    ATTRIBUTE_WIDE_VECTORS, // target("avx512f")
    ATTRIBUTE_WRAPV,        // optimize("wrapv")
} AttributeFlag;

typedef enum { FORMAT_NONE, FORMAT_PRINTF, FORMAT_SCANF, FORMAT_STRFTIME, FORMAT_OTHER } FormatKind;
enum { DEFAULT_INIT_PRIORITY = 65535 };

typedef struct SymbolVersion {
    const char *text; // name@version
    const struct SymbolVersion *next;
} SymbolVersion;

// The attributes that few declarations have. Parameters are counted from 1, and 0 means none.
typedef struct {
    const char *asm_name; // asm("name"): the symbol's name or, for a `register` variable, the register's.
    const char *section;
    const char *alias; // An assembler name.
    const SymbolVersion *symbol_versions;
    const char *target_options; // Each with a comma behind it.
    const char *deprecation_message, *call_message;
    Decl *cleanup;
    struct Intrinsic *intrinsic;                        // front/intrinsic.h
    uint16_t constructor_priority, destructor_priority; // Set with their flags.
    uint8_t alloc_size[2];
    uint8_t format_kind, format_index, format_first; // FormatKind
    uint8_t format_arg;
    uint8_t sentinel_position;
} RareAttributes;

// Shared and never changed: a redeclaration makes new ones.
struct Attributes {
    uint64_t flags;   // 1 << AttributeFlag
    uint32_t nonnull; // Bit i for parameter i, from 0; all bits if no parameter is named.
    uint32_t align;   // By `aligned` or _Alignas, or 0.
    uint8_t visibility, tls_model;
    const RareAttributes *rare; // Never null.
};

extern const Attributes no_attributes;

// Changes the command line's options as the function's `target` attributes say.
void apply_target_attributes(Context *context, const Attributes *attributes, struct CodeOptions *options);

static inline bool has_attribute(const Attributes *attributes, AttributeFlag flag) {
    return attributes->flags >> flag & 1;
}

typedef enum {
    DECL_LOCAL,  // An automatic variable, a parameter, or a hidden temporary.
    DECL_STATIC, // An object with static or thread storage, whatever its scope and linkage.
    DECL_FUNCTION,
    DECL_TYPEDEF,
    DECL_ENUMERATOR,
} DeclKind;

typedef enum { DECL_NO_LINKAGE, DECL_INTERNAL, DECL_EXTERNAL } DeclLinkage;

// All declarations of one function or object share a Decl, so later ones may change its type, attributes and flags:
// they are final only at the end of the unit. Locals die with their function's tree; all others last.
struct Decl {
    uint8_t kind;          // DeclKind
    uint8_t linkage;       // DeclLinkage
    bool is_defined : 1;   // A function with a body; an object with a definition, tentative or not. Not an alias.
    bool is_tentative : 1; // Defined at file scope with no initializer.
    bool is_thread_local : 1;
    bool is_parameter : 1;
    bool was_array : 1; // A parameter that is declared as an array.
    bool is_register : 1;
    bool is_constexpr : 1;
    bool is_inline : 1;
    // The body serves for inlining only, and the symbol is defined elsewhere: C99's `inline`, GNU's `extern inline`.
    bool is_inline_only : 1;
    // By `&`, by the decay of an array, or by an asm operand in memory; of the whole or of a part. Not by `array[i]`.
    bool is_address_taken : 1;
    bool is_used : 1;                    // Named in an expression.
    bool is_evaluated : 1;               // The same, but not only under sizeof and its kin.
    bool is_assigned : 1;                // A local that is changed other than by its initializer.
    bool is_implicit : 1;                // Declared by a call, or as a builtin, and not yet by the program.
    bool is_required : 1;                // See require_definition.
    bool is_block_scope : 1;             // A local or a static local.
    bool forces_external_definition : 1; // Some declaration rules out `is_inline_only` by C99's rules...
    bool forces_gnu_definition : 1;      // ...or by GNU's.
    bool is_listed : 1;                  // Among the parser's static and inline functions.
    bool was_prototyped : 1;
    uint8_t read_count; // Uses other than as the target of `=`. Stops at its maximum.
    uint16_t builtin;   // Its name's code in the table of builtins, or 0.
    Location location;
    uint32_t index; // Of a local: its place in Function.locals. Of others: the client's to use, and 0 until then.
    Name *name;     // Null for a compound literal or a temporary.
    Type *type;
    const Attributes *attributes; // Never null.
    union {
        Initializer *initializer; // Of a static object; null if it is all zero. Of a constant local, at times.
        Function *body;           // Of an inline function.
    };
    Expr *value; // Of an enumerator; of a const or constexpr scalar with an arithmetic constant as its initializer.
};

// Whether its address may be null.
static inline bool is_weak(const Decl *decl) {
    return has_attribute(decl->attributes, ATTRIBUTE_WEAK) || has_attribute(decl->attributes, ATTRIBUTE_WEAKREF);
}

// What the object is aligned to.
static inline uint32_t decl_align(const Decl *decl) {
    return MAX(decl->attributes->align, preferred_alignment(decl->type));
}

// ---- Expressions ----

// Lasts as long as the unit.
typedef struct {
    const char *bytes; // In the target's encoding and byte order.
    uint64_t size;     // In bytes, with the terminator.
    uint8_t element_size;
    uint32_t index; // The client's to use, and 0 until then.
} StringLiteral;

typedef enum {
    EXPR_ERROR,
    EXPR_INTEGER,       // `bits`, extended to 128 as the type's sign says. The type may be a pointer or nullptr_t.
    EXPR_FLOAT,         // `bits`, in the type's format.
    EXPR_STRING,        // `string`: an lvalue of array type.
    EXPR_VARIABLE,      // `decl`: an object or a function.
    EXPR_LABEL_ADDRESS, // `label`

    // An lvalue: `decl`. If that is local, `initializer` is applied to it at each evaluation.
    EXPR_COMPOUND_LITERAL,
    EXPR_DEREFERENCE, // *left
    EXPR_MEMBER,      // left.member, where `left` need not be an lvalue. p->m is (*p).m.
    // left[right]. `left` is a pointer, or an array that has not decayed, or a vector; the last two need not be
    // lvalues. `right` is a ptrdiff_t.
    EXPR_INDEX,
    EXPR_REAL, // Of the complex `left`; an lvalue if that is.
    EXPR_IMAGINARY,
    // &left, or the decay of an array or function. An array that is a member of a value may not be an lvalue.
    EXPR_ADDRESS,

    // `left` to the node's type, by value: between any scalars, between vectors of one length by element, or to void.
    // The types may be the same, even two structures.
    EXPR_CONVERT,
    EXPR_BIT_CAST, // Between types of one size, of which at least one is a vector.
    EXPR_SPLAT,    // The vector whose elements are all `left`.
    EXPR_COMPLEX,  // From the parts `left` and `right`.

    // The operands have the node's type: an integer type after promotion, a floating, complex or vector type.
    EXPR_NEGATE,
    EXPR_COMPLEMENT, // Of a complex number: the conjugate.
    // One operand of these four on complex floating numbers may be real (C17 G.5), but for a dividend.
    EXPR_ADD,
    EXPR_SUBTRACT,
    EXPR_MULTIPLY,
    EXPR_DIVIDE,
    EXPR_REMAINDER,
    EXPR_AND,
    EXPR_OR,
    EXPR_XOR,
    EXPR_SHIFT_LEFT, // The count is any promoted integer or, with a vector, a vector of the same shape.
    EXPR_SHIFT_RIGHT,

    // The operands have one type (any two pointers count as such). The result is an int, or a vector of 0 and -1.
    EXPR_EQUAL,
    EXPR_NOT_EQUAL,
    EXPR_LESS,
    EXPR_LESS_EQUAL,
    EXPR_GREATER,
    EXPR_GREATER_EQUAL,

    // The operands of these, like every condition, are scalars of any type, to be compared with zero.
    EXPR_NOT,
    EXPR_LOGICAL_AND,
    EXPR_LOGICAL_OR,
    EXPR_CONDITIONAL, // condition ? left : right. In `c ?: r`, `left` is null and `condition` has the node's type.

    // The pointer `left` and the ptrdiff_t `right`, which counts elements.
    EXPR_POINTER_ADD,
    EXPR_POINTER_SUBTRACT,
    EXPR_POINTER_DIFFERENCE, // Of two pointers, in elements.

    EXPR_ASSIGN,
    // left = (left's type)((computation_type)left `operation` right), with `left` evaluated once. `operation` is one of
    // EXPR_ADD to EXPR_SHIFT_RIGHT, EXPR_POINTER_ADD or EXPR_POINTER_SUBTRACT, and `right` suits it. Also ++x and --x.
    EXPR_COMPOUND_ASSIGN,
    EXPR_POSTFIX, // The same, but gives the old value.
    EXPR_COMMA,

    // `callee` is a pointer to a function. The arguments are converted or promoted; one for a transparent union has
    // the type of the union's first member.
    EXPR_CALL,
    EXPR_BUILTIN, // `builtin` and `arguments`: see front/builtin.h.
    EXPR_VA_ARG,  // `left` is the address of the va_list (of its element, if it is an array).
    // ({ ... }): `statement` is a block. Unless the type is void, `result` (converted already) is evaluated after the
    // block's statements and before its cleanups.
    EXPR_STATEMENT,
} ExprKind;

enum {
    EXPR_IS_LVALUE = 1,
    EXPR_HAS_EFFECTS = 2, // Assigns, calls, reads something volatile or holds statements.
    EXPR_IS_PARENTHESIZED = 4,
    EXPR_IS_IMPLICIT = 8,      // A conversion or decay that the source does not spell.
    EXPR_IS_FOLDED = 16,       // A constant that is not a lone literal.
    EXPR_HAS_OVERFLOWED = 32,  // A folded constant that has drawn a warning.
    EXPR_IS_NULL_POINTER = 64, // The null pointer constant (void *)0.
    EXPR_IS_INCREMENT = 128,   // Spelled ++ or --.
};

struct Expr {
    uint8_t kind;      // ExprKind
    uint8_t operation; // ExprKind. Of a folded constant: the operator that gave it.
    uint8_t flags;
    Location location;    // Of the operator.
    Location first, last; // Of its first and last tokens.
    Type *type;
    union {
        Wide bits;
        StringLiteral *string;
        Label *label;
        struct {
            Decl *decl;
            Initializer *initializer;
        };
        struct {
            Expr *left;
            union {
                Expr *right;
                const Member *member;
            };
            union {
                Expr *condition;
                Type *computation_type;
            };
        };
        struct {
            Expr *callee;
            Expr **arguments;
            uint32_t argument_count;
            uint32_t builtin;
        };
        struct {
            Stmt *statement;
            Expr *result;
        };
    };
};

static inline bool is_comparison(ExprKind kind) {
    return kind >= EXPR_EQUAL && kind <= EXPR_GREATER_EQUAL;
}

// Whether it gives 0 or 1, unless its operands are vectors.
static inline bool is_truth_operator(ExprKind kind) {
    return kind >= EXPR_EQUAL && kind <= EXPR_LOGICAL_OR;
}

// An integer or a pointer.
static inline bool is_zero_constant(const Expr *expr) {
    return expr->kind == EXPR_INTEGER && wide_is_zero(expr->bits);
}

static inline bool is_lvalue(const Expr *expr) {
    return expr->flags & EXPR_IS_LVALUE;
}

static inline bool has_effects(const Expr *expr) {
    return expr->flags & EXPR_HAS_EFFECTS;
}

static inline bool is_bit_field(const Expr *expr) {
    return expr->kind == EXPR_MEMBER && expr->member->is_bit_field;
}

// The object that `part` is a member or an element of, or null.
static inline const Expr *enclosing_object(const Expr *part) {
    bool is_element = part->kind == EXPR_INDEX && !is_pointer(part->left->type);
    bool is_part = is_element || part->kind == EXPR_MEMBER || part->kind == EXPR_REAL || part->kind == EXPR_IMAGINARY;
    return is_part ? part->left : NULL;
}

// The variable that the lvalue is, or is a part of; or null.
static inline Decl *enclosing_variable(const Expr *lvalue) {
    while (enclosing_object(lvalue))
        lvalue = lvalue->left;
    return lvalue->kind == EXPR_VARIABLE || lvalue->kind == EXPR_COMPOUND_LITERAL ? lvalue->decl : NULL;
}

// The function that a call names, or null if it goes through a pointer.
static inline Decl *called_function(const Expr *call) {
    const Expr *callee = call->callee;
    return callee->kind == EXPR_ADDRESS && callee->left->kind == EXPR_VARIABLE ? callee->left->decl : NULL;
}

// ---- Initializers ----

typedef enum { BASE_NONE, BASE_DECL, BASE_STRING, BASE_LABEL } AddressBase;

// What the linker can compute.
typedef struct {
    uint8_t base; // AddressBase
    union {
        Decl *decl; // A static object or a function.
        StringLiteral *string;
        Label *label;
    };
    Label *minus_label; // With BASE_LABEL: &&label - &&minus_label. Else null.
    int64_t offset;     // In bytes.
} Address;

typedef enum {
    INIT_BYTES,   // `bytes`, as they lie in the target's memory.
    INIT_ADDRESS, // `address`. Static objects only. The size is a pointer's, or any for a difference of labels.
    INIT_VALUE,   // `value`, of the subobject's type: a scalar, a vector, a structure or a union. Locals only.
    INIT_ZERO,    // Takes back earlier items. Locals only.
} InitKind;

typedef struct {
    uint8_t kind;          // InitKind
    uint64_t offset, size; // In bytes.
    union {
        const char *bytes;
        const Address *address;
        Expr *value;
    };
    const Member *bit_field; // If the value is for one: then `offset` is that of the record which has the member.
} InitItem;

// What the items leave out is zero. Those of a static object are sorted and do not overlap. Those of a local are to be
// applied in order.
struct Initializer {
    InitItem *items;
    uint32_t count;
    bool covers_object; // The items leave out nothing but padding, so nothing needs clearing first.
    uint64_t size;      // Of the object: more than its type's if a flexible array member has elements.
};

// ---- Statements ----

// Something that leaving a scope has to undo. Those in force at a place form a chain, innermost first; a jump runs
// those of its own chain that its target's lacks. No jump enters the scope of a variable-length array.
typedef struct Cleanup {
    struct Cleanup *outer;
    uint32_t depth; // The length of the chain from here.
    uint32_t index; // Below Function.cleanup_count.
    Decl *variable;
    Expr *call; // What attribute `cleanup` asks for. If null, the variable is an array to be freed from the stack.
} Cleanup;

// Lasts as long as the unit if its address is taken; `cleanups` dies with the tree.
struct Label {
    Name *name;
    Location location;
    uint32_t index; // Below Function.label_count.
    bool is_defined, is_used, is_address_taken;
    const Attributes *attributes; // Never null.
    Cleanup *cleanups;
    struct JumpBarrier *barriers; // For checking jumps.
};

typedef struct {
    Name *name; // [name], or null.
    const char *constraint;
    Expr *expr; // An lvalue for an output. An array or function has decayed, unless the constraint allows only memory.
} AsmOperand;

typedef struct {
    const char *text;
    bool is_basic; // No colon: `%` means nothing.
    bool is_volatile, is_goto;
    uint32_t output_count, input_count, clobber_count, label_count;
    AsmOperand *operands; // Outputs, then inputs.
    const char **clobbers;
    Label **labels;
} AsmStatement;

typedef struct {
    Wide low, high; // Extended as the type of the switch says; equal, but for `case low ... high`.
    Label *label;
} SwitchCase;

typedef struct {
    SwitchCase *cases; // Sorted and disjoint.
    uint32_t count;
    Label *default_label; // May be null.
} SwitchTable;

// A statement that is absent or empty is null, as is an absent expression.
typedef enum {
    STMT_EXPRESSION, // `expr`, whose value is dropped.
    // The life of the local `decl` starts: an array of variable length is allocated, `initializer` (if any) is applied,
    // and `cleanup` (if any) comes into force until the end of the enclosing block.
    STMT_DECLARATION,
    STMT_BLOCK,  // `body` and those that follow it by `next`.
    STMT_IF,     // `expr`, `body`, `otherwise`
    STMT_WHILE,  // `expr`, `body`, `step`. A `for` is this, in a block after its first clause if it has one.
    STMT_DO,     // `body`, `expr`
    STMT_SWITCH, // `expr` (promoted), `body`, `table`
    // `label`, before the statements that follow in the block. A case or default label has no name.
    STMT_LABEL,
    STMT_GOTO,          // `label`
    STMT_COMPUTED_GOTO, // `expr`. Runs no cleanup.
    STMT_BREAK,
    STMT_CONTINUE,
    STMT_RETURN,      // `expr`, converted. It may be null in any function, and have type void.
    STMT_ASM,         // `assembly`
    STMT_FALLTHROUGH, // The attribute: does nothing.
} StmtKind;

struct Stmt {
    uint8_t kind;   // StmtKind
    bool has_label; // Is or holds a label that a jump from outside it may reach. Statement expressions do not count.
    Location location;
    Stmt *next; // In a block.
    union {
        struct {
            Expr *expr;
            Stmt *body;
            union {
                Stmt *otherwise;
                Expr *step;
                SwitchTable *table;
                struct {
                    Location end;          // Of a block: its closing brace.
                    uint32_t declarations; // Under -g, one more than where its own start in the function's; or 0.
                };
            };
        };
        struct {
            Decl *decl;
            Initializer *initializer;
            Cleanup *cleanup;
        };
        Label *label;
        AsmStatement *assembly;
    };
};

typedef VEC(Decl *) DeclVec;

// A name that a block declares. One that is neither of the two ends the block's list.
typedef struct {
    Decl *decl;
    Type *tagged;
} Declared;

struct Function {
    Decl *decl;
    // The definition's own. An argument arrives as signature.parameters[i] says, which in an old-style definition may
    // differ from the type of locals[i]: then it is converted.
    Type *type;
    DeclVec locals;  // The parameters come first.
    DeclVec statics; // Its static locals, which may hold addresses of its labels.
    VEC(Label *) addressed_labels;
    VEC(Declared) declarations;
    Stmt *body; // A block. For `main` it ends by returning zero.
    uint32_t label_count, cleanup_count;
};
