// The attributes that change a type, as opposed to a declaration.
#include "front/syntax.h"

#include "target/target.h"

const MachineMode machine_modes[] = {
    {"QI", TYPE_INT, 1, 1},         {"HI", TYPE_INT, 2, 1},      {"SI", TYPE_INT, 4, 1},
    {"DI", TYPE_INT, 8, 1},         {"TI", TYPE_INT, 16, 1},     {"byte", TYPE_INT, 1, 1},
    {"word", TYPE_INT, 0, 1},       {"pointer", TYPE_INT, 0, 1}, {"unwind_word", TYPE_INT, 0, 1},
    {"HF", TYPE_FLOAT16, 0, 1},     {"SF", TYPE_FLOAT, 0, 1},    {"DF", TYPE_DOUBLE, 0, 1},
    {"XF", TYPE_LONG_DOUBLE, 0, 1}, {"TF", TYPE_FLOAT128, 0, 1}, {"HC", TYPE_FLOAT16, 0, 1},
    {"SC", TYPE_FLOAT, 0, 1},       {"DC", TYPE_DOUBLE, 0, 1},   {"XC", TYPE_LONG_DOUBLE, 0, 1},
    {"TC", TYPE_FLOAT128, 0, 1},    {"V8QI", TYPE_INT, 1, 8},    {"V4HI", TYPE_INT, 2, 4},
    {"V2SI", TYPE_INT, 4, 2},       {"V16QI", TYPE_INT, 1, 16},  {"V8HI", TYPE_INT, 2, 8},
    {"V4SI", TYPE_INT, 4, 4},       {"V2DI", TYPE_INT, 8, 2},    {"V2SF", TYPE_FLOAT, 0, 2},
    {"V4SF", TYPE_FLOAT, 0, 4},     {"V2DF", TYPE_DOUBLE, 0, 2},
};
const unsigned machine_mode_count = COUNT_OF(machine_modes);

Type *type_in_mode(Parser *parser, Type *type, const AttributeList *list) {
    const MachineMode *mode = list->mode;
    Types *types = &parser->types;
    Type *result = mode->kind == TYPE_INT
                       ? integer_of_size(types, mode->size ? mode->size : types->size->size, type->is_unsigned)
                       : types->basic[mode->kind];
    if (result && is_pointer(type) && result->size == type->size)
        return type;
    if (!result || !is_arithmetic(type) || is_integer(type) != is_integer(result)) {
        report(parser, list->location, "mode '%s' does not suit the type %s", mode->name, quoted(parser, type));
        return type;
    }
    result = mode->length > 1   ? vector_of(types, result, mode->length)
             : is_complex(type) ? complex_of(types, result)
                                : result;
    return qualified_type(types, result, type->qualifiers);
}

// The attribute applies to the innermost type, under any pointers, arrays and functions.
static Type *vectorized_type(Parser *parser, Type *type, const AttributeList *list) {
    Types *types = &parser->types;
    if (is_pointer(type) || is_function(type) || (is_array(type) && !type->has_variable_size)) {
        Type *base = vectorized_type(parser, type->base, list);
        if (is_pointer(type))
            return qualified_type(types, pointer_to(types, base), type->qualifiers);
        if (is_function(type))
            return function_returning(types, base, type->signature);
        return type->is_complete ? array_of(types, base, type->length) : incomplete_array_of(types, base);
    }
    if (!is_real(type) || !type->is_complete || type->kind == TYPE_BOOL || type->kind == TYPE_BIT_INT ||
        !is_power_of_two(type->size)) {
        report(parser, list->location, "a vector cannot have elements of type %s", quoted(parser, type));
        return type;
    }
    if (list->vector_size % type->size || !is_power_of_two(list->vector_size / type->size)) {
        report(parser, list->location, "the size of a vector must be a power of two times that of its element");
        return type;
    }
    return qualified_type(types, vector_of(types, type, list->vector_size / type->size), type->qualifiers);
}

static bool concern_calls(const Attributes *attributes) {
    const uint64_t flags = 1ull << ATTRIBUTE_NORETURN | 1ull << ATTRIBUTE_CONST | 1ull << ATTRIBUTE_WARN_UNUSED_RESULT |
                           1ull << ATTRIBUTE_SENTINEL | 1ull << ATTRIBUTE_NO_CF_CHECK;
    return (attributes->flags & flags) || attributes->nonnull || attributes->rare->format_kind ||
           attributes->rare->alloc_size[0];
}

static Type *function_with_attributes(Parser *parser, Type *function, const AttributeList *list) {
    Type *variant = new_variant(&parser->types, function);
    const Attributes *older = function->attributes ? function->attributes : &no_attributes;
    variant->attributes = merge_attributes(parser, older, keep_attributes(parser, list));
    return variant;
}

// Applies to a function, or to the one that a pointer leads to.
static Type *with_convention(Parser *parser, Type *type, CallingConvention convention) {
    Types *types = &parser->types;
    if (is_pointer(type))
        return qualified_type(types, pointer_to(types, with_convention(parser, type->base, convention)),
                              type->qualifiers);
    if (!is_function(type))
        return type;
    Signature signature = type->signature;
    signature.convention |= convention;
    return function_returning(types, type->base, signature);
}

Type *apply_type_attributes(Parser *parser, Type *type, const AttributeList *list) {
    if (list->mode)
        type = type_in_mode(parser, type, list);
    if (list->vector_size)
        type = vectorized_type(parser, type, list);
    if (list->convention)
        type = with_convention(parser, type, list->convention);
    if (!is_pointer(type) || !is_function(type->base) || !concern_calls(&list->values))
        return type;
    Type *pointer = pointer_to(&parser->types, function_with_attributes(parser, type->base, list));
    return qualified_type(&parser->types, pointer, type->qualifiers);
}

void make_transparent(Parser *parser, Type *type, Location location) {
    if (type->kind == TYPE_UNION && type->record->member_count && type->record->members[0].type->size == type->size)
        type->record->is_transparent = true;
    else
        warn(parser, WARNING_ATTRIBUTES, location, "the type cannot be made a transparent union");
}

Type *attributed_type(Parser *parser, Type *type, const AttributeList *list, Name *typedef_name) {
    const Attributes *attributes = &list->values;
    bool may_alias = has_attribute(attributes, ATTRIBUTE_MAY_ALIAS);
    if (has_attribute(attributes, ATTRIBUTE_TRANSPARENT_UNION))
        make_transparent(parser, type, list->location);
    if (is_function(type) && concern_calls(attributes))
        type = function_with_attributes(parser, type, list);
    if (!typedef_name && !may_alias && !attributes->align)
        return type;
    Type *variant = new_variant(&parser->types, type);
    variant->may_alias |= may_alias;
    variant->may_be_unused |= has_attribute(attributes, ATTRIBUTE_UNUSED);
    if (typedef_name) {
        variant->typedef_name = typedef_name;
        variant->aliased = type;
    }
    if (attributes->align && !is_function(type)) {
        variant->align = attributes->align;
        variant->has_explicit_align = true;
    }
    return qualified_type(&parser->types, variant, type->qualifiers);
}
