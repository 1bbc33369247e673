// C's types and their layout.
//
// A type never changes once made, except that a structure, union or enumeration is completed in place. Qualifiers, a
// typedef name and an `aligned` attribute each make a variant: a copy that points back at its `plain` type. So `kind`,
// `size` and the rest can be read from any variant, and arithmetic, structure and union types are the same exactly if
// their plain types are the same object.
#pragma once

#include "support/buffer.h"
#include "support/map.h"
#include "support/softfloat.h"
#include "support/vec.h"

typedef struct Attributes Attributes;
typedef struct Decl Decl;
typedef struct Name Name;
typedef struct Type Type;

// The order makes the predicates below range tests. Within the integers it is that of rank, and each unsigned type
// follows its signed one.
typedef enum {
    TYPE_ERROR, // Of an expression that has been reported. Whatever meets it stays quiet.
    TYPE_VOID,

    TYPE_BOOL,
    TYPE_CHAR,
    TYPE_SIGNED_CHAR,
    TYPE_UNSIGNED_CHAR,
    TYPE_SHORT,
    TYPE_UNSIGNED_SHORT,
    TYPE_INT,
    TYPE_UNSIGNED,
    TYPE_LONG,
    TYPE_UNSIGNED_LONG,
    TYPE_LONG_LONG,
    TYPE_UNSIGNED_LONG_LONG,
    TYPE_INT128,
    TYPE_UNSIGNED_INT128,
    TYPE_BIT_INT, // Arithmetic wraps at `bits`, which may be less than the size holds.
    TYPE_ENUM,    // `base` is the integer type that it is compatible with.

    TYPE_FLOAT16,
    TYPE_FLOAT,
    TYPE_FLOAT32,
    TYPE_FLOAT32X,
    TYPE_DOUBLE,
    TYPE_FLOAT64,
    TYPE_FLOAT64X,
    TYPE_LONG_DOUBLE,
    TYPE_FLOAT128,

    TYPE_COMPLEX, // Two of `base`, which is a floating or an integer type.
    TYPE_POINTER,
    TYPE_NULLPTR,
    TYPE_VECTOR, // `length` of `base`.
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_UNION,
    TYPE_FUNCTION, // `base` is the result.
} TypeKind;

// The qualifiers of an array type are those of its elements.
enum { QUALIFIER_CONST = 1, QUALIFIER_VOLATILE = 2, QUALIFIER_RESTRICT = 4, QUALIFIER_ATOMIC = 8 };

typedef struct {
    Name *name; // Null for an anonymous structure or union and for an unnamed bit-field.
    Type *type;
    // A bit-field takes `bit_width` bits, from bit `bit_offset` (0 to 7, least significant first) of the byte at
    // `offset`. The bytes that may be read and written with it are the `span_size` from `span_offset`: its run of
    // adjacent bit-fields and the padding after them.
    uint64_t offset;
    uint64_t span_offset;
    uint32_t span_size;
    // The fields that share bytes with it, directly or through others, take `cluster_size` bytes (0 if over eight), of
    // which `cluster_lead` lie before `offset`.
    uint8_t cluster_size, cluster_lead;
    Location location;
    // What the member is sure to have, given that its record is aligned. Less than its type's if packed.
    uint32_t align;
    uint8_t bit_offset, bit_width;
    bool is_bit_field;
    bool is_packed;               // By its own attribute or its record's; not by `#pragma pack`.
    const Attributes *attributes; // Never null.
} Member;

// The offset just past the last byte that a bit-field touches.
static inline uint64_t bit_field_end(const Member *field) {
    return field->offset + (field->bit_offset + field->bit_width + 7u) / 8;
}

// What the variants of a structure, union or enumeration share.
typedef struct Record {
    Name *tag; // May be null.
    Location location;
    uint32_t number; // From 1, in order of declaration.
    Member *members; // In order, with unnamed and zero-width bit-fields.
    uint32_t member_count;
    uint32_t enumerator_count;
    Decl **enumerators;
    const Attributes *attributes; // Never null.
    bool is_transparent;          // A union that is passed as its first member is.
    bool is_being_compared;       // Such a union, while its members are tried against a parameter's type.
    bool has_flexible_array;      // As its last member.
    bool has_const_member;        // At any depth, as is the next.
    bool has_volatile_member;
    bool has_fixed_base;          // enum e : T
    bool has_errors;              // Members may be missing, so that their uses are not to be reported.
    bool is_defined;              // From its opening brace on.
    VEC(Type *) early_variants;   // Made while it was incomplete, so they need completing too.
    const struct Record *same_as; // An earlier definition that C23 makes this one compatible with, or null.
    Map *member_index;            // Of a large record: Name -> Member.
} Record;

#define EACH_MEMBER(member, record) \
    for (const Member *member = (record)->members; member != (record)->members + (record)->member_count; member++)

typedef struct {
    Type **parameters; // Adjusted, and unqualified but for _Atomic.
    uint32_t parameter_count;
    bool has_prototype;
    bool is_variadic;
    uint8_t convention;           // CallingConvention
    bool is_old_style_definition; // No prototype, yet the parameters are known: they are the promoted types.
} Signature;

// Types are compared and printed part by part, and a few typedefs can double the parts again and again.
enum { MOST_TYPE_PARTS = 1 << 20 };

struct Type {
    uint8_t kind; // TypeKind
    uint8_t qualifiers;
    uint8_t bits;         // Of an integer's value, with its sign: 1 for _Bool. A pointer has them too.
    uint8_t format;       // The FloatFormat of a floating type.
    bool is_unsigned : 1; // Pointers are.
    bool is_complete : 1;
    bool is_variably_modified : 1;
    bool has_variable_size : 1; // An array of variable length, or of such arrays. Then `size` is zero.
    bool may_alias : 1;
    bool may_be_unused : 1; // Its typedef has attribute `unused`.
    bool has_explicit_align : 1;
    bool is_bit_field_type : 1; // A TYPE_BIT_INT that stands for a bit-field wider than int.
    uint32_t align;
    uint32_t parts; // How many types it is derived from, each counted as often as it is named.
    uint64_t size;  // 1 for void and functions, as GNU pointer arithmetic has it.
    Type *base;     // What is pointed at, the element, the result.
    Type *plain;
    Type *unqualified; // Keeps the typedef name and the attributes.
    Name *typedef_name;
    Type *aliased; // What that was declared to stand for.
    union {
        struct {
            uint64_t length; // Of a vector, or a complete array whose own length is constant.
            // With `has_variable_size`: a hidden local of type size_t that holds the size in bytes. The tree assigns
            // it before any use of the type. Null in a prototype.
            Decl *size_variable;
        };
        Record *record;
        Signature signature;
    };
    const Attributes *attributes; // Of a function type (noreturn, format...), or null.
    Type *pointer;                // To this type, once asked for.
    Type *next_qualified;         // The qualified variants of an unqualified type form a list from it.
};

// The types of one unit.
typedef struct Types {
    Context *context;
    Type *basic[TYPE_COMPLEX]; // By kind. Null for TYPE_BIT_INT and TYPE_ENUM, and for what the target lacks.
    Type *complex[TYPE_COMPLEX];
    Type *size, *ptrdiff, *wchar, *void_pointer, *nullptr_type, *va_list;
    VEC(Type *) bit_ints, vectors;
    uint32_t record_count;
} Types;

static inline bool is_error_type(const Type *type) {
    return type->kind == TYPE_ERROR;
}

static inline bool is_void(const Type *type) {
    return type->kind == TYPE_VOID;
}

static inline bool is_integer(const Type *type) {
    return type->kind >= TYPE_BOOL && type->kind <= TYPE_ENUM;
}

// Real floating types only.
static inline bool is_floating(const Type *type) {
    return type->kind >= TYPE_FLOAT16 && type->kind <= TYPE_FLOAT128;
}

static inline bool is_real(const Type *type) {
    return type->kind >= TYPE_BOOL && type->kind <= TYPE_FLOAT128;
}

static inline bool is_complex(const Type *type) {
    return type->kind == TYPE_COMPLEX;
}

static inline bool is_arithmetic(const Type *type) {
    return type->kind >= TYPE_BOOL && type->kind <= TYPE_COMPLEX;
}

static inline bool is_pointer(const Type *type) {
    return type->kind == TYPE_POINTER;
}

static inline bool is_scalar(const Type *type) {
    return type->kind >= TYPE_BOOL && type->kind <= TYPE_NULLPTR;
}

static inline bool is_vector(const Type *type) {
    return type->kind == TYPE_VECTOR;
}

static inline bool is_array(const Type *type) {
    return type->kind == TYPE_ARRAY;
}

static inline bool is_record(const Type *type) {
    return type->kind == TYPE_STRUCT || type->kind == TYPE_UNION;
}

static inline bool is_aggregate(const Type *type) {
    return type->kind >= TYPE_ARRAY && type->kind <= TYPE_UNION;
}

static inline bool is_function(const Type *type) {
    return type->kind == TYPE_FUNCTION;
}

static inline bool is_character(const Type *type) {
    return type->kind >= TYPE_CHAR && type->kind <= TYPE_UNSIGNED_CHAR;
}

// _Bool, or an enumeration that has it as its base.
static inline bool is_boolean(const Type *type) {
    return type->kind == TYPE_BOOL || (type->kind == TYPE_ENUM && type->base->kind == TYPE_BOOL);
}

// The type of a complex number's parts; any other type itself.
static inline Type *real_type_of(const Type *type) {
    return is_complex(type) ? type->base : type->plain;
}

void types_init(Types *types, Context *context);

Type *make_qualified_type(Types *types, Type *type, unsigned qualifiers);
Type *make_pointer_type(Types *types, Type *target);

// What a variable of the type is aligned to. On i386 an eight-byte number needs less in a structure.
static inline uint32_t preferred_alignment(const Type *type) {
    const Type *element = type;
    while (is_array(element) || is_complex(element))
        element = element->base;
    return element->size == 8 && is_real(element) && element->plain->align == 4 ? MAX(type->align, 8) : type->align;
}

// In bits. Division of a wider one would need helpers that the target's libgcc lacks.
static inline unsigned widest_bit_int(const Types *types) {
    return types->basic[TYPE_INT128] ? 128 : 64;
}

// `type` with these qualifiers added.
static inline Type *qualified_type(Types *types, Type *type, unsigned qualifiers) {
    return qualifiers & ~type->qualifiers ? make_qualified_type(types, type, qualifiers) : type;
}

static inline Type *pointer_to(Types *types, Type *target) {
    return target->pointer ? target->pointer : make_pointer_type(types, target);
}

bool target_has_type(const Context *context, TypeKind kind);

Type *array_of(Types *types, Type *element, uint64_t length);
Type *incomplete_array_of(Types *types, Type *element);
Type *variable_array_of(Types *types, Type *element, Decl *size_variable);
Type *vector_of(Types *types, Type *element, uint64_t length);
Type *complex_of(Types *types, Type *element);
Type *bit_int_type(Types *types, unsigned bits, bool is_unsigned);
// The type in which a bit-field wider than int is computed.
Type *wide_bit_field_type(Types *types, unsigned bits, bool is_unsigned);
// The standard integer type of least rank with this size in bytes, or null.
Type *integer_of_size(Types *types, uint64_t size, bool is_unsigned);
// Keeps `signature.parameters`, which must last as long as the unit.
Type *function_returning(Types *types, Type *result, Signature signature);
// A new structure, union or enumeration, incomplete.
Type *new_tagged_type(Types *types, TypeKind kind, Name *tag, Location location);
// Gives the type and its variants their size.
void complete_tagged_type(Type *type, uint64_t size, uint32_t align);
// A fresh variant, for the caller to give a typedef name, an alignment or attributes before anything uses it. It has
// no qualifiers, unless it is an array.
Type *new_variant(Types *types, Type *type);

// C17 6.2.7. The second ignores the outermost qualifiers.
bool types_compatible(const Type *a, const Type *b);
bool unqualified_types_compatible(const Type *a, const Type *b);
// `a` and `b` are compatible.
Type *composite_type(Types *types, Type *a, Type *b);

// The integer promotions; other types only lose their qualifiers.
Type *promoted_type(Types *types, Type *type);
// The default argument promotions.
Type *promoted_argument_type(Types *types, Type *type);
// The result of the usual arithmetic conversions.
Type *common_arithmetic_type(Types *types, Type *a, Type *b);

// Writes a declaration of `name`, which may be empty, as C would have it.
void print_type(Buffer *out, const Type *type, const char *name);
// For messages: 'size_t' (aka 'unsigned long'), with the quotes.
const char *quote_type(Context *context, const Type *type);
