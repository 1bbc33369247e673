// The entries for types.
#include "object/dwarf/state.h"

// clang-format off
static const uint8_t tags[] = {
    [DEBUG_BASE] = DW_TAG_base_type,
    [DEBUG_POINTER] = DW_TAG_pointer_type,
    [DEBUG_CONST] = DW_TAG_const_type,
    [DEBUG_VOLATILE] = DW_TAG_volatile_type,
    [DEBUG_RESTRICT] = DW_TAG_restrict_type,
    [DEBUG_ATOMIC] = DW_TAG_atomic_type,
    [DEBUG_TYPEDEF] = DW_TAG_typedef,
    [DEBUG_ARRAY] = DW_TAG_array_type,
    [DEBUG_VECTOR] = DW_TAG_array_type,
    [DEBUG_STRUCT] = DW_TAG_structure_type,
    [DEBUG_UNION] = DW_TAG_union_type,
    [DEBUG_ENUM] = DW_TAG_enumeration_type,
    [DEBUG_FUNCTION_TYPE] = DW_TAG_subroutine_type,
};

static const uint8_t encodings[] = {
    [DEBUG_BOOLEAN] = DW_ATE_boolean,
    [DEBUG_SIGNED] = DW_ATE_signed,
    [DEBUG_UNSIGNED] = DW_ATE_unsigned,
    [DEBUG_SIGNED_CHARACTER] = DW_ATE_signed_char,
    [DEBUG_UNSIGNED_CHARACTER] = DW_ATE_unsigned_char,
    [DEBUG_FLOAT] = DW_ATE_float,
    [DEBUG_COMPLEX_FLOAT] = DW_ATE_complex_float,
    [DEBUG_COMPLEX_INTEGER] = DW_ATE_lo_user, // As gcc has it.
};
// clang-format on

static void write_member(DebugInfo *debug, const DebugEntry *member) {
    Die die;
    begin_die(debug, &die, DW_TAG_member, false);
    add_declaration(&die, member);
    add_reference(&die, DW_AT_type, member->type);
    if (member->size) {
        add_number(&die, DW_AT_bit_size, member->size);
        add_number(&die, DW_AT_data_bit_offset, member->number);
    } else {
        add_number(&die, DW_AT_data_member_location, member->number / 8);
    }
    end_die(&die);
}

static void write_enumerator(DebugInfo *debug, const DebugEntry *enumerator) {
    Die die;
    begin_die(debug, &die, DW_TAG_enumerator, false);
    add_declaration(&die, enumerator);
    if (enumerator->flags & DEBUG_IS_NEGATIVE)
        buffer_add_sleb128(&add_attribute(&die, DW_AT_const_value, DW_FORM_sdata)->bytes, (int64_t)enumerator->number);
    else
        add_number(&die, DW_AT_const_value, enumerator->number);
    end_die(&die);
}

static void write_parameter_type(DebugInfo *debug, unsigned tag, DebugEntryIndex type) {
    Die die;
    begin_die(debug, &die, tag, false);
    add_reference(&die, DW_AT_type, type);
    end_die(&die);
}

static void write_bounds(DebugInfo *debug, const DebugEntry *array, bool is_abstract) {
    Die die;
    begin_die(debug, &die, DW_TAG_subrange_type, false);
    if (array->child && !is_abstract)
        add_reference(&die, DW_AT_count, array->child);
    else if (!array->child && !(array->flags & DEBUG_IS_INCOMPLETE))
        add_number(&die, DW_AT_count, array->number);
    end_die(&die);
}

static void write_children(DebugInfo *debug, const DebugEntry *type) {
    for (DebugEntryIndex index = type->child; index; index = entry_of(debug, index)->next) {
        const DebugEntry *child = entry_of(debug, index);
        if (child->kind == DEBUG_MEMBER)
            write_member(debug, child);
        else if (child->kind == DEBUG_ENUMERATOR)
            write_enumerator(debug, child);
        else
            write_parameter_type(debug, DW_TAG_formal_parameter, child->type);
    }
    if (type->flags & DEBUG_IS_VARIADIC)
        write_parameter_type(debug, DW_TAG_unspecified_parameters, 0);
}

static void write_entry(DebugInfo *debug, DebugEntryIndex index, bool is_abstract) {
    const DebugEntry *type = entry_of(debug, index);
    bool is_array = tags[type->kind] == DW_TAG_array_type;
    bool is_tagged = type->kind >= DEBUG_STRUCT && type->kind <= DEBUG_ENUM;
    bool is_declared = is_tagged && type->flags & DEBUG_IS_INCOMPLETE;
    bool has_children = is_array || type->child || type->flags & DEBUG_IS_VARIADIC;
    // Version 4 has no atomic types, and a nameless typedef adds nothing to a type.
    unsigned tag = type->kind == DEBUG_ATOMIC && debug->version < 5 ? DW_TAG_typedef : tags[type->kind];
    Die die;
    begin_die(debug, &die, tag, has_children);
    add_declaration(&die, type);
    add_reference(&die, DW_AT_type, type->type);
    if (type->kind == DEBUG_BASE || type->kind == DEBUG_POINTER || (is_tagged && !is_declared))
        add_number(&die, DW_AT_byte_size, type->size);
    if (type->kind == DEBUG_BASE)
        add_number(&die, DW_AT_encoding, encodings[type->number]);
    add_flag(&die, DW_AT_declaration, is_declared);
    add_flag(&die, DW_AT_GNU_vector, type->kind == DEBUG_VECTOR);
    add_flag(&die, DW_AT_prototyped, type->flags & DEBUG_HAS_PROTOTYPE);
    note_offset(debug, index, end_die(&die));
    if (is_array)
        write_bounds(debug, type, is_abstract);
    else
        write_children(debug, type);
    if (has_children)
        end_children(debug);
}

void write_type(DebugInfo *debug, DebugEntryIndex type) {
    if (!offset_of_entry(debug, type))
        write_entry(debug, type, true);
}

void write_varying_type(DebugInfo *debug, DebugEntryIndex type, bool is_abstract) {
    if (!(entry_of(debug, type)->flags & DEBUG_IS_VARIABLY_MODIFIED))
        return;
    write_varying_type(debug, entry_of(debug, type)->type, is_abstract);
    write_entry(debug, type, is_abstract);
}
