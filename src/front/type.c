// Makes types, compares them, and gives the results of C's promotions.
#include "front/type.h"

#include "front/tree.h"
#include "support/context.h"
#include "support/names.h"
#include "target/target.h"

static Type *new_type(Types *types, TypeKind kind, uint64_t size, uint32_t align) {
    Type *type = arena_allocate(&types->context->arena, sizeof(Type));
    *type = (Type){.kind = kind, .size = size, .align = align, .is_complete = true, .plain = type, .unqualified = type};
    return type;
}

static Type *new_derived_type(Types *types, TypeKind kind, Type *base, uint64_t size, uint32_t align) {
    Type *type = new_type(types, kind, size, align);
    type->base = base;
    type->parts = base->parts + 1;
    type->is_variably_modified = base->is_variably_modified;
    return type;
}

// ---- The basic types ----

static uint32_t scalar_alignment(const Types *types, unsigned size) {
    return size == 8 ? types->context->target->layout.int64_alignment : size;
}

static void define_integer(Types *types, TypeKind kind, unsigned size, bool is_unsigned) {
    Type *type = types->basic[kind] = new_type(types, kind, size, scalar_alignment(types, size));
    type->bits = size * 8;
    type->is_unsigned = is_unsigned;
}

static void define_integer_pair(Types *types, TypeKind signed_kind, unsigned size) {
    define_integer(types, signed_kind, size, false);
    define_integer(types, signed_kind + 1, size, true);
}

static void define_integers(Types *types) {
    const DataLayout *layout = &types->context->target->layout;
    const Options *options = &types->context->options;
    define_integer(types, TYPE_BOOL, 1, true);
    types->basic[TYPE_BOOL]->bits = 1;
    define_integer(types, TYPE_CHAR, 1, char_is_unsigned(layout, options));
    define_integer_pair(types, TYPE_SIGNED_CHAR, 1);
    define_integer_pair(types, TYPE_SHORT, 2);
    define_integer_pair(types, TYPE_INT, 4);
    define_integer_pair(types, TYPE_LONG, layout->pointer_size);
    define_integer_pair(types, TYPE_LONG_LONG, 8);
    if (layout->has_int128)
        define_integer_pair(types, TYPE_INT128, 16);
    types->size = integer_of_size(types, layout->pointer_size, true);
    types->ptrdiff = integer_of_size(types, layout->pointer_size, false);
    types->wchar =
        types->basic[options->short_wchar ? TYPE_UNSIGNED_SHORT
                                          : (layout->wchar_is_long ? TYPE_LONG : TYPE_INT) + !layout->wchar_is_signed];
}

static void define_floating(Types *types, TypeKind kind, FloatFormat format) {
    const DataLayout *layout = &types->context->target->layout;
    unsigned size = format == FLOAT_X87 ? layout->long_double_size : float_bits(format) / 8;
    unsigned align = format == FLOAT_X87 ? layout->long_double_alignment : scalar_alignment(types, size);
    types->basic[kind] = new_type(types, kind, size, align);
    types->basic[kind]->format = format;
}

bool target_has_type(const Context *context, TypeKind kind) {
    const Target *target = context->target;
    if (kind == TYPE_FLOAT16 || kind == TYPE_FLOAT64X || kind == TYPE_FLOAT128)
        return target->layout.long_double != IR_F64;
    return (kind != TYPE_INT128 && kind != TYPE_UNSIGNED_INT128) || target->layout.has_int128;
}

static void define_floating_types(Types *types) {
    IrType long_double = types->context->target->layout.long_double;
    FloatFormat extended = long_double == IR_F80 ? FLOAT_X87 : long_double == IR_F128 ? FLOAT_QUAD : FLOAT_DOUBLE;
    define_floating(types, TYPE_FLOAT, FLOAT_SINGLE);
    define_floating(types, TYPE_FLOAT32, FLOAT_SINGLE);
    define_floating(types, TYPE_FLOAT32X, FLOAT_DOUBLE);
    define_floating(types, TYPE_DOUBLE, FLOAT_DOUBLE);
    define_floating(types, TYPE_FLOAT64, FLOAT_DOUBLE);
    define_floating(types, TYPE_LONG_DOUBLE, extended);
    if (target_has_type(types->context, TYPE_FLOAT128)) {
        define_floating(types, TYPE_FLOAT16, FLOAT_HALF);
        define_floating(types, TYPE_FLOAT64X, extended);
        define_floating(types, TYPE_FLOAT128, FLOAT_QUAD);
    }
}

typedef struct {
    const char *name;
    Type *type;
} PlainMember;

// The members need no padding, and one is a pointer.
static Type *builtin_struct(Types *types, const char *name, const PlainMember *members, uint32_t count) {
    Context *context = types->context;
    Type *tag = new_tagged_type(types, TYPE_STRUCT, intern_string(context, name), NO_LOCATION);
    Record *record = tag->record;
    record->members = NEW_ARRAY(&context->arena, Member, count);
    record->member_count = count;
    record->is_defined = true;
    uint64_t offset = 0;
    for (unsigned i = 0; i < count; i++) {
        Type *type = members[i].type;
        record->members[i] = (Member){.name = intern_string(context, members[i].name),
                                      .type = type,
                                      .offset = offset,
                                      .align = type->align,
                                      .attributes = &no_attributes};
        offset += type->size;
    }
    complete_tagged_type(tag, offset, types->void_pointer->align);
    return tag;
}

static Type *va_list_type(Types *types) {
    Type *pointer = types->void_pointer, *count = types->basic[TYPE_UNSIGNED], *offset = types->basic[TYPE_INT];
    const PlainMember x86_64[] = {
        {"gp_offset", count}, {"fp_offset", count}, {"overflow_arg_area", pointer}, {"reg_save_area", pointer}};
    const PlainMember aarch64[] = {{"__stack", pointer},
                                   {"__gr_top", pointer},
                                   {"__vr_top", pointer},
                                   {"__gr_offs", offset},
                                   {"__vr_offs", offset}};
    switch (types->context->target->layout.va_list) {
    case VA_LIST_X86_64:
        return array_of(types, builtin_struct(types, "__va_list_tag", x86_64, COUNT_OF(x86_64)), 1);
    case VA_LIST_AARCH64:
        return builtin_struct(types, "__va_list", aarch64, COUNT_OF(aarch64));
    case VA_LIST_ARM:
        return builtin_struct(types, "__va_list", &(PlainMember){"__ap", pointer}, 1);
    default:
        return pointer_to(types, types->basic[TYPE_CHAR]);
    }
}

void types_init(Types *types, Context *context) {
    *types = (Types){.context = context};
    types->basic[TYPE_ERROR] = new_type(types, TYPE_ERROR, 1, 1);
    types->basic[TYPE_VOID] = new_type(types, TYPE_VOID, 1, 1);
    types->basic[TYPE_VOID]->is_complete = false;
    define_integers(types);
    define_floating_types(types);
    types->void_pointer = pointer_to(types, types->basic[TYPE_VOID]);
    types->nullptr_type = make_pointer_type(types, new_variant(types, types->basic[TYPE_VOID]));
    types->nullptr_type->kind = TYPE_NULLPTR;
    types->va_list = va_list_type(types);
}

Type *integer_of_size(Types *types, uint64_t size, bool is_unsigned) {
    for (unsigned kind = TYPE_SIGNED_CHAR; kind <= TYPE_INT128; kind += 2)
        if (types->basic[kind] && types->basic[kind]->size == size)
            return types->basic[kind + is_unsigned];
    return NULL;
}

// ---- Variants ----

static Type *copy_type(Types *types, const Type *type) {
    Type *copy = arena_copy(&types->context->arena, type, sizeof *type);
    copy->pointer = NULL;
    copy->next_qualified = NULL;
    if (!type->is_complete && (is_record(type) || type->kind == TYPE_ENUM))
        VEC_PUSH(&types->context->arena, type->record->early_variants, copy);
    return copy;
}

Type *new_variant(Types *types, Type *type) {
    Type *variant = copy_type(types, is_array(type) ? type : type->unqualified);
    variant->unqualified = variant;
    return variant;
}

// An atomic object is aligned to its size if an instruction could access it whole.
static void align_if_atomic(Type *type) {
    enum { WIDEST_ATOMIC = 16 };
    if ((type->qualifiers & QUALIFIER_ATOMIC) && !is_array(type) && is_power_of_two(type->size) &&
        type->size <= WIDEST_ATOMIC)
        type->align = MAX(type->align, (uint32_t)type->size);
}

Type *make_qualified_type(Types *types, Type *type, unsigned qualifiers) {
    Type *origin = type->unqualified;
    qualifiers |= type->qualifiers;
    for (Type *variant = origin->next_qualified; variant; variant = variant->next_qualified)
        if (variant->qualifiers == qualifiers)
            return variant;
    Type *variant = copy_type(types, origin);
    variant->qualifiers = qualifiers;
    if (is_array(type))
        variant->base = qualified_type(types, type->base, qualifiers);
    align_if_atomic(variant);
    variant->next_qualified = origin->next_qualified;
    origin->next_qualified = variant;
    return variant;
}

// ---- Derived types ----

Type *make_pointer_type(Types *types, Type *target) {
    unsigned size = types->context->target->layout.pointer_size;
    Type *type = target->pointer = new_derived_type(types, TYPE_POINTER, target, size, size);
    type->bits = size * 8;
    type->is_unsigned = true;
    return type;
}

Type *array_of(Types *types, Type *element, uint64_t length) {
    Type *type = new_derived_type(types, TYPE_ARRAY, element, element->size * length, element->align);
    type->qualifiers = element->qualifiers;
    type->length = length;
    return type;
}

Type *incomplete_array_of(Types *types, Type *element) {
    Type *type = array_of(types, element, 0);
    type->is_complete = false;
    return type;
}

Type *variable_array_of(Types *types, Type *element, Decl *size_variable) {
    Type *type = array_of(types, element, 0);
    type->is_variably_modified = true;
    type->has_variable_size = true;
    type->size_variable = size_variable;
    return type;
}

Type *vector_of(Types *types, Type *element, uint64_t length) {
    enum { LARGEST_ALIGNMENT = 1 << 28 };
    element = element->plain;
    VEC_EACH (Type *, known, types->vectors)
        if ((*known)->base == element && (*known)->length == length)
            return *known;
    uint64_t size = element->size * length;
    const DataLayout *layout = &types->context->target->layout;
    uint64_t align = MIN(size, layout->aligns_vectors_to_size ? LARGEST_ALIGNMENT : layout->biggest_alignment);
    Type *type = new_derived_type(types, TYPE_VECTOR, element, size, (uint32_t)align);
    type->length = length;
    VEC_PUSH(&types->context->arena, types->vectors, type);
    return type;
}

Type *complex_of(Types *types, Type *element) {
    if (element->kind == TYPE_ENUM)
        element = element->base;
    if (element->kind == TYPE_BIT_INT)
        element = integer_of_size(types, element->size, element->is_unsigned);
    Type **known = &types->complex[element->kind];
    if (!*known)
        *known = new_derived_type(types, TYPE_COMPLEX, element->plain, element->size * 2, element->plain->align);
    return *known;
}

static Type *precise_integer(Types *types, unsigned bits, bool is_unsigned, bool is_bit_field_type) {
    VEC_EACH (Type *, known, types->bit_ints)
        if ((*known)->bits == bits && (*known)->is_unsigned == is_unsigned &&
            (*known)->is_bit_field_type == is_bit_field_type)
            return *known;
    unsigned size = 1;
    while (size * 8 < bits)
        size *= 2;
    Type *type = new_type(types, TYPE_BIT_INT, size, scalar_alignment(types, MIN(size, 8)));
    type->bits = bits;
    type->is_unsigned = is_unsigned;
    type->is_bit_field_type = is_bit_field_type;
    VEC_PUSH(&types->context->arena, types->bit_ints, type);
    return type;
}

Type *bit_int_type(Types *types, unsigned bits, bool is_unsigned) {
    return precise_integer(types, bits, is_unsigned, false);
}

Type *wide_bit_field_type(Types *types, unsigned bits, bool is_unsigned) {
    return bits % 64 ? precise_integer(types, bits, is_unsigned, true) : integer_of_size(types, bits / 8, is_unsigned);
}

Type *function_returning(Types *types, Type *result, Signature signature) {
    Type *type = new_derived_type(types, TYPE_FUNCTION, result, 1, 1);
    type->is_complete = false;
    type->signature = signature;
    for (uint32_t i = 0; i < signature.parameter_count && type->parts <= MOST_TYPE_PARTS; i++)
        type->parts += signature.parameters[i]->parts + 1;
    return type;
}

Type *new_tagged_type(Types *types, TypeKind kind, Name *tag, Location location) {
    Type *type = new_type(types, kind, 0, 1);
    type->is_complete = false;
    type->record = NEW(&types->context->arena, Record);
    *type->record =
        (Record){.tag = tag, .location = location, .number = ++types->record_count, .attributes = &no_attributes};
    if (kind == TYPE_ENUM)
        type->base = types->basic[TYPE_UNSIGNED];
    return type;
}

static void complete_variant(Type *variant, uint64_t size, uint32_t align) {
    const Type *plain = variant->plain;
    variant->is_complete = true;
    variant->size = size;
    variant->may_alias |= plain->may_alias;
    if (!variant->has_explicit_align)
        variant->align = align;
    align_if_atomic(variant);
    if (variant->kind == TYPE_ENUM) {
        variant->base = plain->base;
        variant->bits = plain->base->bits;
        variant->is_unsigned = plain->base->is_unsigned;
    }
}

void complete_tagged_type(Type *type, uint64_t size, uint32_t align) {
    complete_variant(type, size, align);
    VEC_EACH (Type *, variant, type->record->early_variants)
        complete_variant(*variant, size, align);
}

// ---- Compatibility ----

static bool is_changed_by_promotion(const Type *type) {
    if (type->kind == TYPE_ENUM)
        type = type->base;
    return type->kind == TYPE_FLOAT || (type->kind >= TYPE_BOOL && type->kind < TYPE_INT);
}

// As in gcc, a transparent union goes with the type of any of its members. Within a member's own type it goes only with
// itself, or the comparison might never end.
static bool parameters_compatible(const Type *a, const Type *b) {
    if (types_compatible(a, b))
        return true;
    if (b->kind == TYPE_UNION)
        SWAP(const Type *, a, b);
    if (a->kind != TYPE_UNION || !a->record->is_transparent || a->record->is_being_compared)
        return false;
    Record *record = a->record;
    bool matches = false;
    record->is_being_compared = true;
    for (uint32_t i = 0; i < record->member_count && !matches; i++)
        matches = unqualified_types_compatible(record->members[i].type, b);
    record->is_being_compared = false;
    return matches;
}

static bool signatures_compatible(const Signature *a, const Signature *b) {
    if (a->convention != b->convention)
        return false;
    if (!a->has_prototype)
        SWAP(const Signature *, a, b);
    if (!a->has_prototype)
        return true;
    if (!b->has_prototype && !b->is_old_style_definition) {
        for (uint32_t i = 0; i < a->parameter_count; i++)
            if (is_changed_by_promotion(a->parameters[i]))
                return false;
        return !a->is_variadic;
    }
    if (a->parameter_count != b->parameter_count || a->is_variadic != b->is_variadic)
        return false;
    for (uint32_t i = 0; i < a->parameter_count; i++)
        if (!parameters_compatible(a->parameters[i], b->parameters[i]))
            return false;
    return true;
}

// An array of variable-size elements keeps its own length if that is constant, and else has zero there.
static bool has_known_length(const Type *array) {
    return array->is_complete && (!array->has_variable_size || array->length);
}

// C23 6.2.7: two definitions of one tag are compatible if their members are. `same_as` records that they were found so.
static bool records_compatible(const Record *a, const Record *b) {
    return (a->same_as ? a->same_as : a) == (b->same_as ? b->same_as : b);
}

bool unqualified_types_compatible(const Type *a, const Type *b) {
    if (a->plain == b->plain || is_error_type(a) || is_error_type(b))
        return true;
    if (a->kind != b->kind)
        return (a->kind == TYPE_ENUM && a->base == b->plain) || (b->kind == TYPE_ENUM && b->base == a->plain);
    switch (a->kind) {
    case TYPE_POINTER:
        return types_compatible(a->base, b->base);
    case TYPE_ARRAY:
        return unqualified_types_compatible(a->base, b->base) &&
               (!has_known_length(a) || !has_known_length(b) || a->length == b->length);
    case TYPE_FUNCTION:
        return unqualified_types_compatible(a->base, b->base) && signatures_compatible(&a->signature, &b->signature);
    case TYPE_STRUCT:
    case TYPE_UNION:
    case TYPE_ENUM:
        return records_compatible(a->record, b->record);
    default:
        return false;
    }
}

bool types_compatible(const Type *a, const Type *b) {
    return a == b || ((a->qualifiers == b->qualifiers || is_error_type(a) || is_error_type(b)) &&
                      unqualified_types_compatible(a, b));
}

static Type *composite_array(Types *types, Type *a, Type *b) {
    if (!has_known_length(a) && (has_known_length(b) || !a->is_complete))
        SWAP(Type *, a, b);
    Type *element = composite_type(types, a->base, b->base);
    if (element == a->base || a->has_variable_size)
        return a;
    return a->is_complete ? array_of(types, element, a->length) : incomplete_array_of(types, element);
}

static Type *composite_function(Types *types, Type *a, Type *b) {
    if (!a->signature.has_prototype && (b->signature.has_prototype || b->signature.is_old_style_definition))
        SWAP(Type *, a, b);
    Signature signature = a->signature;
    for (uint32_t i = 0; b->signature.has_prototype && i < signature.parameter_count; i++) {
        Type *parameter = composite_type(types, signature.parameters[i], b->signature.parameters[i]);
        if (parameter == signature.parameters[i])
            continue;
        if (signature.parameters == a->signature.parameters)
            signature.parameters =
                arena_copy(&types->context->arena, signature.parameters, signature.parameter_count * sizeof(Type *));
        signature.parameters[i] = parameter;
    }
    Type *result = composite_type(types, a->base, b->base);
    if (result == a->base && signature.parameters == a->signature.parameters)
        return a;
    Type *type = function_returning(types, result, signature);
    type->attributes = a->attributes;
    return type;
}

Type *composite_type(Types *types, Type *a, Type *b) {
    if (a->plain == b->plain || a->kind != b->kind)
        return a;
    if (is_array(a))
        return composite_array(types, a, b);
    if (is_function(a))
        return composite_function(types, a, b);
    if (!is_pointer(a))
        return a;
    Type *target = composite_type(types, a->base, b->base);
    return target == a->base ? a : qualified_type(types, pointer_to(types, target), a->qualifiers);
}

// ---- Promotions ----

Type *promoted_type(Types *types, Type *type) {
    if (type->kind == TYPE_ENUM)
        type = type->base;
    return type->kind >= TYPE_BOOL && type->kind < TYPE_INT ? types->basic[TYPE_INT] : type->unqualified;
}

Type *promoted_argument_type(Types *types, Type *type) {
    if (type->is_bit_field_type)
        return integer_of_size(types, type->size, type->is_unsigned);
    return type->kind == TYPE_FLOAT ? types->basic[TYPE_DOUBLE] : promoted_type(types, type);
}

// Of two types of one width, a standard one outranks a bit-precise one.
static unsigned integer_rank(const Type *type) {
    return type->bits * 16u + (type->kind == TYPE_BIT_INT ? 0 : (type->kind - TYPE_SIGNED_CHAR) / 2u + 1);
}

static Type *common_real_type(Types *types, Type *a, Type *b) {
    if (a->plain == b->plain)
        return a == b ? a : a->plain;
    if (is_floating(a) || is_floating(b))
        return a->kind > b->kind ? a : b;
    if (integer_rank(a) < integer_rank(b))
        SWAP(Type *, a, b);
    if (a->is_unsigned || !b->is_unsigned || a->bits > b->bits)
        return a;
    return integer_rank(a) == integer_rank(b) ? b : types->basic[a->kind + 1];
}

Type *common_arithmetic_type(Types *types, Type *a, Type *b) {
    if (LIKELY(!is_complex(a) && !is_complex(b)))
        return common_real_type(types, promoted_type(types, a), promoted_type(types, b));
    // As in gcc, the parts of a complex integer are not promoted.
    a = is_complex(a) ? a->base : promoted_type(types, a);
    b = is_complex(b) ? b->base : promoted_type(types, b);
    return complex_of(types, common_real_type(types, a, b));
}
