// Places the members of structures and unions as gcc does for the System V ABIs, and finds them by name.
#include "front/semantics.h"
#include "target/target.h"

// A record with more members gets a hash table of them, which costs memory but keeps look-ups from being linear.
enum { LARGEST_SCANNED_RECORD = 24 };

typedef struct {
    uint64_t byte;
    unsigned bit; // Of that byte, the first that is free.
    uint64_t size;
    uint32_t align;
    uint32_t pack;
    bool is_packed;
    bool unnamed_bit_fields_align;
} Layout;

static bool is_anonymous_record(const Member *member) {
    return !member->name && is_record(member->type);
}

const Member *find_member(const Type *type, const Name *name) {
    const Record *record = type->record;
    if (record->member_index)
        return map_get(record->member_index, pointer_key(name)).pointer;
    EACH_MEMBER (member, record)
        if (member->name == name || (is_anonymous_record(member) && find_member(member->type, name)))
            return member;
    return NULL;
}

// Checks that the names which `member` brings are new. It is, or lies within, the record's member `holder`.
static void index_member(Parser *parser, Type *type, const Member *member, Member *holder) {
    if (is_anonymous_record(member)) {
        for (uint32_t i = 0; i < member->type->record->member_count; i++)
            index_member(parser, type, &member->type->record->members[i], holder);
        return;
    }
    if (!member->name)
        return;
    const Member *first = find_member(type, member->name);
    if (!first) {
        map_slot(&parser->context->arena, type->record->member_index, pointer_key(member->name))->pointer = holder;
    } else if (first != holder) {
        report(parser, member->location, "duplicate member '%s'", member->name->text);
        add_note(parser, first->location, "previous declaration is here");
    }
}

static void align_position(Layout *layout, uint32_t align) {
    layout->byte = align_up(layout->byte + (layout->bit != 0), align);
    layout->bit = 0;
}

static uint32_t limit_by_pack(const Layout *layout, uint32_t align) {
    return layout->pack ? MIN(align, layout->pack) : align;
}

static void place_ordinary_member(Layout *layout, Member *member) {
    member->align = limit_by_pack(layout, MAX(member->is_packed ? 1 : member->type->align, member->attributes->align));
    align_position(layout, member->align);
    member->offset = layout->byte;
    layout->byte += member->type->size;
    layout->align = MAX(layout->align, member->align);
}

// A bit-field may not touch more aligned units than an object of its type does.
static bool straddles_units(const Layout *layout, const Member *member) {
    uint64_t unit = member->type->align * 8;
    uint64_t start = layout->byte % member->type->align * 8 + layout->bit;
    return (start + member->bit_width + unit - 1) / unit > member->type->size * 8 / unit;
}

static void place_bit_field(Layout *layout, Member *member) {
    uint32_t stated = limit_by_pack(layout, member->attributes->align);
    if (stated)
        align_position(layout, stated);
    if (member->bit_width == 0 || (!member->is_packed && !layout->pack && straddles_units(layout, member)))
        align_position(layout, member->type->align);
    member->offset = layout->byte;
    member->bit_offset = layout->bit;
    member->align = MAX(stated, limit_by_pack(layout, member->is_packed && !layout->pack ? 1 : member->type->align));
    layout->byte += (layout->bit + member->bit_width) / 8;
    layout->bit = (layout->bit + member->bit_width) % 8;
    if (member->bit_width == 0 && layout->unnamed_bit_fields_align) // No packing reaches it.
        member->align = MAX(member->align, member->type->align);
    if (member->name || layout->unnamed_bit_fields_align)
        layout->align = MAX(layout->align, member->align);
}

static bool is_stored_bit_field(const Member *member) {
    return member->is_bit_field && member->bit_width;
}

// Groups a run of bit-fields where one ends in the byte in which the next begins.
static void find_clusters(Member *first, const Member *end) {
    while (first != end) {
        Member *last = first;
        while (last + 1 != end && last[1].bit_offset)
            last++;
        uint64_t start = first->offset;
        uint64_t size = bit_field_end(last) - start;
        for (; first <= last; first++) {
            first->cluster_size = size <= sizeof(uint64_t) ? (uint8_t)size : 0;
            first->cluster_lead = (uint8_t)(first->offset - start);
        }
    }
}

// C17 3.14: a run of bit-fields is one memory location, and no write to it may touch another.
static void find_bit_field_spans(Type *type) {
    Member *member = type->record->members, *end = member + type->record->member_count;
    while (member != end) {
        Member *first = member++;
        if (!is_stored_bit_field(first))
            continue;
        while (member != end && is_stored_bit_field(member))
            member++;
        find_clusters(first, member);
        uint64_t start = first->offset;
        uint64_t limit = member != end && type->kind == TYPE_STRUCT ? member->offset : type->size;
        for (; first != member; first++) {
            first->span_offset = start;
            first->span_size = (uint32_t)MIN(limit - start, UINT32_MAX);
        }
    }
}

static void note_member_qualifiers(Record *record, const Type *type) {
    record->has_const_member |= (type->qualifiers & QUALIFIER_CONST) != 0;
    record->has_volatile_member |= (type->qualifiers & QUALIFIER_VOLATILE) != 0;
    while (is_array(type))
        type = type->base;
    if (is_record(type)) {
        record->has_const_member |= type->record->has_const_member;
        record->has_volatile_member |= type->record->has_volatile_member;
    }
}

// Whether gcc holds the value as a whole, and nothing but a vector asks for its alignment.
static bool is_plain_word(const Type *type, const Attributes *attributes) {
    if (attributes->align || type->has_explicit_align || type->qualifiers & QUALIFIER_ATOMIC ||
        !is_power_of_two(type->size))
        return false;
    if (is_vector(type))
        return is_integer(type->base);
    if (is_array(type))
        return is_plain_word(type->base, attributes);
    for (uint32_t i = 0; is_record(type) && i < type->record->member_count; i++)
        if (!is_plain_word(type->record->members[i].type, type->record->members[i].attributes))
            return false;
    return !is_record(type) || !type->record->attributes->align;
}

void lay_out_record(Parser *parser, Type *type, uint32_t pack) {
    Record *record = type->record;
    Layout layout = {.align = MAX(1, record->attributes->align),
                     .pack = pack,
                     .unnamed_bit_fields_align = parser->context->target->layout.unnamed_bit_fields_align,
                     .is_packed = has_attribute(record->attributes, ATTRIBUTE_PACKED)};
    if (record->member_count > LARGEST_SCANNED_RECORD)
        record->member_index = NEW(&parser->context->arena, Map);
    for (uint32_t i = 0; i < record->member_count; i++) {
        Member *member = &record->members[i];
        member->is_packed = layout.is_packed || has_attribute(member->attributes, ATTRIBUTE_PACKED);
        if (type->kind == TYPE_UNION)
            layout.byte = layout.bit = 0;
        if (member->is_bit_field)
            place_bit_field(&layout, member);
        else
            place_ordinary_member(&layout, member);
        layout.size = MAX(layout.size, layout.byte + (layout.bit != 0));
        note_member_qualifiers(record, member->type);
        index_member(parser, type, member, member);
    }
    if (layout.size > largest_object_size(parser)) {
        report(parser, record->location, "type %s is too large", quoted(parser, type));
        layout.size = 0;
    }
    type->may_alias = has_attribute(record->attributes, ATTRIBUTE_MAY_ALIAS);
    complete_tagged_type(type, align_up(layout.size, layout.align), layout.align);
    // To gcc, such a union is a 64-bit integer, which on i386 needs less than a vector in it does.
    if (type->kind == TYPE_UNION && type->size == 8 && type->align == 8 && is_plain_word(type, &no_attributes))
        complete_tagged_type(type, 8, parser->context->target->layout.int64_alignment);
    find_bit_field_spans(type);
}
