// Says what C's rules on effective types (C17 6.5p7) promise about an access.
//
// A member is known by its name and offset, not by its structure: programs look at one object through several
// structures that begin alike, and the members that these share then get the same tag.
#include "lower/lowering.h"

static unsigned scalar_class(const Type *type) {
    if (is_integer(type) && type->size <= 8)
        return ALIAS_BYTE << floor_log2(type->size);
    if (is_floating(type))
        return type->size == 4 ? ALIAS_FLOAT32 : type->size == 8 ? ALIAS_FLOAT64 : ALIAS_OTHER;
    return is_integer(type) ? ALIAS_OTHER : ALIAS_POINTER;
}

// The classes of all the scalars in a type.
static unsigned classes_within(Lowering *lowering, const Type *type) {
    if (type->may_alias)
        return ALIAS_ALL_CLASSES;
    if (!is_record(type))
        return lives_in_memory(type) ? classes_within(lowering, type->base) : scalar_class(type);
    uint64_t key = pointer_key(type->record);
    unsigned classes = (unsigned)map_get(&lowering->union_classes, key).number;
    if (classes)
        return classes;
    EACH_MEMBER (member, type->record) {
        classes |= member->is_bit_field ? ALIAS_OTHER : classes_within(lowering, member->type);
    }
    map_slot(&lowering->context->arena, &lowering->union_classes, key)->number = classes;
    return classes;
}

static uint32_t member_hash(const Member *member) {
    // Adjacent bit-fields share their bytes, and so their tag.
    uint64_t hash = member->is_bit_field ? hash_mix(1, member->span_offset)
                                         : hash_mix(hash_mix(0, member->name ? member->name->hash : 0), member->offset);
    return (uint32_t)(hash >> (32 + ALIAS_CLASS_BITS));
}

AliasTag alias_tag_for_variable(const Type *type) {
    return lives_in_memory(type) || type->may_alias ? 0 : alias_tag(scalar_class(type), 0);
}

AliasTag alias_tag_for(Lowering *lowering, const Expr *lvalue) {
    if (lvalue->kind == EXPR_VARIABLE)
        return alias_tag_for_variable(lvalue->type);
    if (is_void(lvalue->type) || (is_character(lvalue->type) && lvalue->kind != EXPR_MEMBER))
        return 0;
    const Member *member = NULL;
    const Type *outermost_union = NULL;
    for (const Expr *part = lvalue; part; part = enclosing_object(part)) {
        const Type *type = part->type;
        // A packed structure is the customary way to read any bytes at any alignment.
        if (type->may_alias || (is_record(type) && has_attribute(type->record->attributes, ATTRIBUTE_PACKED)))
            return 0;
        if (type->kind == TYPE_UNION)
            outermost_union = type;
        if (part->kind == EXPR_MEMBER && !member)
            member = part->member;
    }
    if (outermost_union)
        return alias_tag(classes_within(lowering, outermost_union), 0);
    return alias_tag(is_bit_field(lvalue) ? ALIAS_OTHER : scalar_class(lvalue->type), member ? member_hash(member) : 0);
}

AliasTag alias_tag_with_alignment(const Expr *lvalue, AliasTag tag) {
    if (lvalue->type->size < 4 || is_bit_field(lvalue))
        return tag;
    for (const Expr *part = lvalue; part; part = enclosing_object(part))
        if (part->type->align < 4 || (part->kind == EXPR_MEMBER && part->member->align < 4))
            return 0;
    return tag ? tag : ALIAS_ALL_CLASSES;
}
