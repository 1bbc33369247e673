// C's types as debug entries. Each is described once, when something that has it is.
#include "lower/describe.h"

DebugEntryIndex add_debug_entry(Lowering *lowering, DebugEntry entry) {
    IrModule *module = lowering->module;
    entry.unit = lowering->describer->unit;
    VEC_PUSH(module->arena, module->debug_entries, entry);
    return module->debug_entries.count - 1;
}

// Appends to the parent's children, of which `*last` is the last so far.
static void add_child(Lowering *lowering, DebugEntryIndex parent, DebugEntryIndex *last, DebugEntry entry) {
    DebugEntryIndex child = add_debug_entry(lowering, entry);
    *(*last ? &entry_at(lowering, *last)->next : &entry_at(lowering, parent)->child) = child;
    *last = child;
}

// The front end makes such types anew wherever they are written.
static DebugEntryIndex derive(Lowering *lowering, DebugEntry entry) {
    if (entry.type)
        entry.flags |= entry_at(lowering, entry.type)->flags & DEBUG_IS_VARIABLY_MODIFIED;
    uint64_t key = hash_mix(pair_key(entry.type, (uint32_t)entry.kind << 16 | entry.flags), entry.number);
    MapValue *known = map_slot(&lowering->context->arena, &lowering->describer->entry_by_shape, key);
    const DebugEntry *other = entry_at(lowering, (DebugEntryIndex)known->number);
    if (!known->number || other->kind != entry.kind || other->type != entry.type || other->flags != entry.flags ||
        other->number != entry.number)
        known->number = add_debug_entry(lowering, entry);
    return (DebugEntryIndex)known->number;
}

static DebugEntryIndex qualify(Lowering *lowering, DebugEntryIndex type, unsigned qualifiers) {
    static const struct {
        uint8_t qualifier, kind;
    } wrappers[] = {{QUALIFIER_ATOMIC, DEBUG_ATOMIC},
                    {QUALIFIER_RESTRICT, DEBUG_RESTRICT},
                    {QUALIFIER_CONST, DEBUG_CONST},
                    {QUALIFIER_VOLATILE, DEBUG_VOLATILE}};
    for (size_t i = 0; qualifiers && i < COUNT_OF(wrappers); i++)
        if (qualifiers & wrappers[i].qualifier)
            type = derive(lowering, (DebugEntry){.kind = wrappers[i].kind, .type = type});
    return type;
}

static DebugEncoding encoding_of(const Type *type) {
    if (is_complex(type))
        return is_floating(type->base) ? DEBUG_COMPLEX_FLOAT : DEBUG_COMPLEX_INTEGER;
    if (is_floating(type))
        return DEBUG_FLOAT;
    if (is_character(type))
        return type->is_unsigned ? DEBUG_UNSIGNED_CHARACTER : DEBUG_SIGNED_CHARACTER;
    return is_boolean(type) ? DEBUG_BOOLEAN : type->is_unsigned ? DEBUG_UNSIGNED : DEBUG_SIGNED;
}

static Name *name_of_type(Lowering *lowering, const Type *type) {
    Buffer text = {.heap = &lowering->context->heap};
    print_type(&text, type, "");
    Name *name = intern(lowering->context, text.bytes, text.size);
    buffer_free(&text);
    return name;
}

void describe_signature(Lowering *lowering, DebugEntryIndex entry, const Type *type) {
    DebugEntryIndex result = describe_type(lowering, type->base);
    if (result && entry_at(lowering, result)->flags & DEBUG_IS_VARIABLY_MODIFIED)
        result = describe_type(lowering, lowering->types->void_pointer);
    entry_at(lowering, entry)->type = result;
    entry_at(lowering, entry)->flags |= (type->signature.has_prototype ? DEBUG_HAS_PROTOTYPE : 0) |
                                        (type->signature.is_variadic ? DEBUG_IS_VARIADIC : 0);
}

// In a function type, the length of a parameter's array belongs to no function that is running.
static DebugEntryIndex describe_function_type(Lowering *lowering, const Type *type) {
    Describer *describer = lowering->describer;
    DebugEntryIndex function = add_debug_entry(lowering, (DebugEntry){.kind = DEBUG_FUNCTION_TYPE});
    DebugEntryIndex last = 0;
    bool knew_lengths = describer->knows_lengths;
    describer->knows_lengths = false;
    describe_signature(lowering, function, type);
    for (uint32_t i = 0; type->signature.has_prototype && i < type->signature.parameter_count; i++) {
        DebugEntryIndex parameter = describe_type(lowering, type->signature.parameters[i]);
        add_child(lowering, function, &last, (DebugEntry){.kind = DEBUG_PARAMETER, .type = parameter});
    }
    describer->knows_lengths = knew_lengths;
    return function;
}

static DebugEntryIndex describe_array(Lowering *lowering, const Type *type) {
    DebugEntry array = {.kind = is_vector(type) ? DEBUG_VECTOR : DEBUG_ARRAY};
    array.type = describe_type(lowering, type->base);
    if (type->has_variable_size && type->size_variable && lowering->describer->knows_lengths) {
        array.flags = DEBUG_IS_VARIABLY_MODIFIED;
        array.child = describe_length(lowering, type);
        return add_debug_entry(lowering, array);
    }
    if (type->is_complete && !type->has_variable_size)
        array.number = type->length;
    else
        array.flags = DEBUG_IS_INCOMPLETE;
    array.size = type->size;
    return derive(lowering, array);
}

static DebugEntryIndex describe_typedef(Lowering *lowering, Type *type) {
    DebugEntry entry = {.kind = DEBUG_TYPEDEF, .name = type->typedef_name, .size = type->size};
    entry.type = describe_type(lowering, type->aliased);
    entry.flags = entry_at(lowering, entry.type)->flags & DEBUG_IS_VARIABLY_MODIFIED;
    return add_debug_entry(lowering, entry);
}

static DebugEntryIndex describe_named(Lowering *lowering, Type *type) {
    if (type->typedef_name)
        return describe_typedef(lowering, type);
    if (is_function(type))
        return describe_function_type(lowering, type);
    if (type->kind == TYPE_NULLPTR) {
        DebugEntryIndex pointer = describe_type(lowering, lowering->types->void_pointer);
        return add_debug_entry(lowering,
                               (DebugEntry){DEBUG_TYPEDEF, .type = pointer, .name = name_of_type(lowering, type)});
    }
    if (!is_record(type) && type->kind != TYPE_ENUM)
        return add_debug_entry(lowering, (DebugEntry){DEBUG_BASE, .size = type->size, .number = encoding_of(type),
                                                      .name = name_of_type(lowering, type)});
    VEC_PUSH(&lowering->context->arena, lowering->describer->records, type);
    DebugEntryKind kind = type->kind == TYPE_STRUCT  ? DEBUG_STRUCT
                          : type->kind == TYPE_UNION ? DEBUG_UNION
                                                     : DEBUG_ENUM;
    return add_debug_entry(lowering, (DebugEntry){kind, .name = type->record->tag});
}

// A variably modified type is described anew for each variable, with lengths that are found in that one's scope.
static DebugEntryIndex describe_once(Lowering *lowering, Type *type) {
    Map *known = &lowering->describer->entry_by_type;
    DebugEntryIndex entry = (DebugEntryIndex)map_get(known, pointer_key(type)).number;
    if (entry)
        return entry;
    entry = describe_named(lowering, type);
    if (!type->is_variably_modified)
        map_slot(&lowering->context->arena, known, pointer_key(type))->number = entry;
    return entry;
}

DebugEntryIndex describe_type(Lowering *lowering, Type *type) {
    if (type->typedef_name)
        return qualify(lowering, describe_once(lowering, type->unqualified),
                       type->qualifiers & ~type->aliased->qualifiers);
    if (is_array(type))
        return describe_array(lowering, type);
    DebugEntryIndex plain = 0;
    if (is_vector(type)) {
        plain = describe_array(lowering, type);
    } else if (is_pointer(type)) {
        DebugEntryIndex target = describe_type(lowering, type->base);
        plain = derive(lowering, (DebugEntry){DEBUG_POINTER, .type = target, .size = type->size});
    } else if (!is_void(type)) {
        plain = describe_once(lowering, type->plain);
    }
    return qualify(lowering, plain, type->qualifiers);
}

static void describe_enumerators(Lowering *lowering, DebugEntryIndex parent, const Type *type) {
    DebugEntryIndex last = 0;
    DebugEntryIndex base = describe_type(lowering, type->base);
    entry_at(lowering, parent)->type = base;
    for (uint32_t i = 0; i < type->record->enumerator_count; i++) {
        const Decl *enumerator = type->record->enumerators[i];
        Wide bits = enumerator->value->bits;
        add_child(lowering, parent, &last,
                  (DebugEntry){DEBUG_ENUMERATOR, (int64_t)bits.high < 0 ? DEBUG_IS_NEGATIVE : 0, .number = bits.low,
                               .name = enumerator->name});
    }
}

static void describe_fields(Lowering *lowering, DebugEntryIndex parent, const Record *record) {
    DebugEntryIndex last = 0;
    EACH_MEMBER (member, record) {
        if (member->is_bit_field && !member->name)
            continue;
        DebugEntry entry = {DEBUG_MEMBER, .location = member->location, .name = member->name};
        entry.type = describe_type(lowering, member->type);
        entry.number = 8 * member->offset + (member->is_bit_field ? member->bit_offset : 0);
        entry.size = member->is_bit_field ? member->bit_width : 0;
        add_child(lowering, parent, &last, entry);
    }
}

void describe_members(Lowering *lowering) {
    Describer *describer = lowering->describer;
    for (uint32_t i = 0; i < describer->records.count; i++) {
        Type *type = describer->records.items[i];
        DebugEntryIndex index = describe_type(lowering, type);
        entry_at(lowering, index)->location = type->record->location;
        entry_at(lowering, index)->size = type->size;
        if (!type->is_complete)
            entry_at(lowering, index)->flags |= DEBUG_IS_INCOMPLETE;
        else if (type->kind == TYPE_ENUM)
            describe_enumerators(lowering, index, type);
        else
            describe_fields(lowering, index, type->record);
    }
}
