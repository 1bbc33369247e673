// Structure, union and enumeration specifiers (C17 6.7.2.1 to 6.7.2.3).
#include "front/syntax.h"

// ---- Members ----

static void check_bit_field(Parser *parser, Member *member, const Expr *width) {
    const Type *type = member->type;
    const char *name = member->name ? member->name->text : "<unnamed>";
    if (is_error_type(type) || !width)
        return;
    if (!is_integer(type) || !type->is_complete || (type->qualifiers & QUALIFIER_ATOMIC))
        report(parser, member->location, "bit-field '%s' has the invalid type %s", name, quoted(parser, type));
    else if (wide_is_negative(width->bits))
        report(parser, width->location, "bit-field '%s' has a negative width", name);
    else if (width->bits.high || width->bits.low > type->bits)
        report(parser, width->location, "bit-field '%s' is wider than its type", name);
    else if (width->bits.low == 0 && member->name)
        report(parser, width->location, "the named bit-field '%s' has zero width", name);
    else
        member->is_bit_field = true;
    member->bit_width = (uint8_t)width->bits.low;
}

// The error type if a member cannot have this one.
static Type *check_member_type(Parser *parser, const Member *member) {
    Type *type = member->type;
    const char *name = member->name ? member->name->text : "<unnamed>";
    if (LIKELY((type->is_complete || is_array(type)) && !type->has_variable_size))
        return type;
    if (type->has_variable_size)
        report(parser, member->location, "member '%s' has a variable length, which hone does not support", name);
    else if (is_function(type))
        report(parser, member->location, "member '%s' is declared as a function", name);
    else
        report(parser, member->location, "member '%s' has the incomplete type %s", name, quoted(parser, type));
    return basic_type(parser, TYPE_ERROR);
}

// declarator [: width] | : width
static void parse_member_declarator(Parser *parser, const Specifiers *specifiers) {
    Declarator declarator = {
        .location = parser->token.location, .type = specifiers->type, .attributes = specifiers->attributes};
    if (!at(parser, TOKEN_COLON))
        parse_declarator(parser, IN_RECORD, specifiers, &declarator);
    check_implicit_int(parser, specifiers, &declarator);
    Member member = {.name = declarator.name, .type = declarator.type, .location = declarator.location};
    if (accept(parser, TOKEN_COLON)) {
        Expr *width = parse_integer_constant(parser, "the width of a bit-field");
        declarator.attributes.mode = NULL;
        parse_attributes(parser, &declarator.attributes);
        if (declarator.attributes.mode)
            member.type = type_in_mode(parser, member.type, &declarator.attributes);
        if (!parser->options->signed_bitfields && specifiers->is_plain_int && is_integer(member.type) &&
            !member.type->is_unsigned)
            member.type = qualified_type(&parser->types, integer_of_size(&parser->types, member.type->size, true),
                                         member.type->qualifiers);
        check_bit_field(parser, &member, width);
    }
    member.type = check_member_type(parser, &member);
    member.attributes = keep_attributes(parser, &declarator.attributes);
    VEC_PUSH(&parser->context->arena, parser->members, member);
}

static void add_anonymous_member(Parser *parser, const Specifiers *specifiers) {
    Type *type = specifiers->type;
    if (!is_record(type) ||
        (!parser->options->ms_extensions && (type->record->tag || !specifiers->has_tag_specifier))) {
        if (!is_error_type(type) && type->kind != TYPE_ENUM)
            warn(parser, WARNING_CONSTRAINT, specifiers->location, "declaration does not declare anything");
        return;
    }
    note_feature(parser, STD_C11, specifiers->location, "an anonymous structure or union");
    // As in gcc, attributes before the keyword have no declarator to apply to.
    AttributeList attributes = empty_attributes();
    attributes.values.align = specifiers->alignas_value;
    Member member = {
        .type = type, .location = specifiers->location, .attributes = keep_attributes(parser, &attributes)};
    member.type = check_member_type(parser, &member);
    VEC_PUSH(&parser->context->arena, parser->members, member);
}

static void parse_member_declaration(Parser *parser) {
    if (at(parser, KEYWORD_STATIC_ASSERT)) {
        parse_static_assert(parser);
        return;
    }
    if (accept(parser, TOKEN_SEMICOLON)) {
        note_extension(parser, parser->previous, "an extra ';' among members");
        return;
    }
    Specifiers specifiers;
    parse_specifiers(parser, IN_RECORD, NULL, &specifiers);
    if (specifiers.is_empty || specifiers.infers_type) {
        syntax_error(parser, "the type of a member");
    } else if (at(parser, TOKEN_SEMICOLON)) {
        add_anonymous_member(parser, &specifiers);
    } else {
        do
            parse_member_declarator(parser, &specifiers);
        while (accept(parser, TOKEN_COMMA));
    }
    if (at(parser, TOKEN_RIGHT_BRACE))
        warn(parser, WARNING_CONSTRAINT, parser->token.location, "no ';' after the last member");
    else
        expect(parser, TOKEN_SEMICOLON);
}

static void check_flexible_array(Parser *parser, Type *type) {
    Record *record = type->record;
    for (uint32_t i = 0; i < record->member_count; i++) {
        const Member *member = &record->members[i];
        type->is_variably_modified |= member->type->is_variably_modified;
        if (type->kind == TYPE_STRUCT && member->type->kind == TYPE_STRUCT && member->type->record->has_flexible_array)
            note_extension(parser, member->location, "nesting a structure with a flexible array member");
        if (member->type->is_complete)
            continue;
        if (type->kind == TYPE_UNION)
            report(parser, member->location, "a union cannot have a flexible array member");
        else if (i + 1 < record->member_count)
            report(parser, member->location, "a flexible array member must come last");
        else if (i == 0)
            report(parser, member->location, "a flexible array member cannot be the only member");
        else
            note_feature(parser, STD_C99, member->location, "a flexible array member");
        record->has_flexible_array = true;
    }
}

// The opening brace has been read.
static void parse_record_body(Parser *parser, Type *type, AttributeList *attributes) {
    Record *record = type->record;
    uint32_t base = parser->members.count;
    while (!at(parser, TOKEN_RIGHT_BRACE) && !at(parser, TOKEN_END)) {
        uint32_t extension = parser->extension;
        while (accept(parser, KEYWORD_EXTENSION))
            parser->extension++;
        parse_member_declaration(parser);
        parser->extension = extension;
        if (UNLIKELY(parser->is_unwinding)) {
            record->has_errors = true;
            recover(parser);
        }
    }
    uint32_t pack = current_pack(parser);
    expect(parser, TOKEN_RIGHT_BRACE);
    while (at(parser, KEYWORD_ATTRIBUTE))
        parse_attribute_specifier(parser, attributes);
    record->member_count = parser->members.count - base;
    record->members = NEW_UNSET_ARRAY(&parser->context->arena, Member, record->member_count);
    for (uint32_t i = 0; i < record->member_count; i++)
        record->members[i] = parser->members.items[base + i];
    parser->members.count = base;
    if (!record->member_count)
        note_extension(parser, record->location, "a structure or union with no members");
    record->attributes = keep_attributes(parser, attributes);
    check_flexible_array(parser, type);
    lay_out_record(parser, type, pack);
    if (has_attribute(record->attributes, ATTRIBUTE_TRANSPARENT_UNION))
        make_transparent(parser, type, record->location);
}

// ---- Enumerators ----

// The range of an enumeration's values.
typedef struct {
    bool has_negative;
    unsigned value_bits; // Not counting a sign.
} EnumRange;

static bool is_negative_constant(const Expr *value) {
    return !value->type->is_unsigned && wide_is_negative(value->bits);
}

static bool constant_fits(const Expr *value, const Type *type) {
    return wide_fits(value->bits, type->bits, !type->is_unsigned) &&
           is_negative_constant(value) == (!type->is_unsigned && wide_is_negative(value->bits));
}

// One more than `previous`, in a type that holds it if there is one.
static Expr *next_enumerator_value(Parser *parser, const Expr *previous, Location location) {
    if (!previous)
        return new_int(parser, 0, location);
    Wide bits = wide_add(previous->bits, wide_from_unsigned(1));
    Type *type = previous->type;
    if (!wide_fits(bits, type->bits, !type->is_unsigned))
        type = type->size < 8 ? integer_of_size(&parser->types, 8, type->is_unsigned) : NULL;
    if (!type)
        report(parser, location, "the value of an enumerator overflows");
    return new_integer(parser, type ? type : previous->type, bits, location);
}

// name [attributes] [= constant]
static Decl *parse_enumerator(Parser *parser, Type *type, const Expr *previous) {
    Location location = parser->token.location;
    Name *name = expect_identifier(parser);
    if (!name)
        return NULL;
    AttributeList attributes = empty_attributes();
    parse_attributes(parser, &attributes);
    Expr *value = accept(parser, TOKEN_ASSIGN) ? parse_integer_constant(parser, "the value of an enumerator") : NULL;
    value = arena_copy(&parser->context->arena, value ? value : next_enumerator_value(parser, previous, location),
                       sizeof *value);
    if (type->record->has_fixed_base) {
        if (!constant_fits(value, type->base))
            report(parser, location, "the value of '%s' does not fit %s", name->text, quoted(parser, type->base));
        value->type = type;
    } else if (constant_fits(value, basic_type(parser, TYPE_INT))) {
        value->type = basic_type(parser, TYPE_INT);
    } else {
        note_feature(parser, STD_C23, location, "an enumerator outside the range of 'int'");
    }
    Decl *decl = new_decl(parser, DECL_ENUMERATOR, name, type, location);
    decl->value = value;
    decl->attributes = keep_attributes(parser, &attributes);
    bind_unlinked(parser, decl);
    return decl;
}

// The first type that holds all the values: from int up, or from char up for a packed enumeration.
static Type *choose_enum_base(Parser *parser, const Record *record, const AttributeList *attributes) {
    EnumRange range = {0};
    for (uint32_t i = 0; i < record->enumerator_count; i++) {
        const Expr *value = record->enumerators[i]->value;
        bool is_negative = is_negative_constant(value);
        range.has_negative |= is_negative;
        range.value_bits =
            MAX(range.value_bits, WIDE_BITS - wide_leading_zeros(is_negative ? wide_not(value->bits) : value->bits));
    }
    bool is_short = parser->options->short_enums || has_attribute(record->attributes, ATTRIBUTE_PACKED);
    unsigned size = is_short ? 1 : 4;
    while (size < 8 && size * 8 < range.value_bits + range.has_negative)
        size *= 2;
    if (size * 8 < range.value_bits + range.has_negative)
        warn(parser, WARNING_CONSTRAINT, record->location,
             "the values of an enumeration exceed the largest integer type");
    Type *base = integer_of_size(&parser->types, size, !range.has_negative);
    return attributes->mode ? type_in_mode(parser, base, attributes) : base;
}

static void complete_enum(Parser *parser, Type *type, const AttributeList *attributes) {
    Record *record = type->record;
    type->base = choose_enum_base(parser, record, attributes);
    complete_tagged_type(type, type->base->size, type->base->align);
    // Enumerators that are not ints take the enumeration's type; in C23, so do their fellows.
    bool all_change = false;
    for (uint32_t i = 0; i < record->enumerator_count && parser->options->standard >= STD_C23; i++)
        all_change |= record->enumerators[i]->value->type->kind != TYPE_INT;
    for (uint32_t i = 0; i < record->enumerator_count; i++) {
        Expr *value = record->enumerators[i]->value;
        if (all_change || value->type->kind != TYPE_INT) {
            value->type = type;
            value->bits = wide_extend(value->bits, type->bits, !type->is_unsigned);
        }
    }
}

// The opening brace has been read.
static void parse_enum_body(Parser *parser, Type *type, AttributeList *attributes) {
    Record *record = type->record;
    uint32_t base = parser->stack.count;
    for (const Expr *previous = NULL;;) {
        Decl *decl = parse_enumerator(parser, type, previous);
        if (!decl)
            break;
        push_item(parser, decl);
        previous = decl->value;
        if (!accept(parser, TOKEN_COMMA))
            break;
        if (at(parser, TOKEN_RIGHT_BRACE)) {
            note_feature(parser, STD_C99, parser->previous, "a comma after the last enumerator");
            break;
        }
    }
    expect(parser, TOKEN_RIGHT_BRACE);
    while (at(parser, KEYWORD_ATTRIBUTE))
        parse_attribute_specifier(parser, attributes);
    record->enumerator_count = parser->stack.count - base;
    record->enumerators = pop_list(parser, &parser->context->arena, base);
    record->attributes = keep_attributes(parser, attributes);
    if (!record->has_fixed_base)
        complete_enum(parser, type, attributes);
}

// `: type`, unless the colon starts the width of a bit-field.
static Type *parse_fixed_base(Parser *parser) {
    if (!at(parser, TOKEN_COLON) || !starts_type_name(peek(parser)))
        return NULL;
    note_feature(parser, STD_C23, parser->token.location, "an enumeration with a fixed type");
    advance(parser);
    Specifiers specifiers;
    parse_specifiers(parser, IN_TYPE_NAME, NULL, &specifiers);
    if (is_integer(specifiers.type) && specifiers.type->kind < TYPE_BIT_INT)
        return specifiers.type->plain;
    if (!is_error_type(specifiers.type))
        report(parser, specifiers.location, "an enumeration cannot have the type %s", quoted(parser, specifiers.type));
    return basic_type(parser, TYPE_INT);
}

static void set_fixed_base(Parser *parser, Type *type, Type *base, Location location) {
    if (type->is_complete && (!type->record->has_fixed_base || type->base != base))
        report(parser, location, "%s was declared with another underlying type", quoted(parser, type));
    type->base = base;
    type->record->has_fixed_base = true;
    complete_tagged_type(type, base->size, base->align);
}

// ---- Tags ----

static bool members_match(const Member *a, const Member *b) {
    if (a->name != b->name || a->offset != b->offset || a->bit_width != b->bit_width || a->align != b->align)
        return false;
    return types_compatible(a->type, b->type);
}

// C23 lets a tag be defined again with the same content.
static bool definitions_match(Type *type, const Type *earlier) {
    Record *record = type->record;
    const Record *other = earlier->record;
    bool matches = type->kind == earlier->kind && type->size == earlier->size && is_record(type) &&
                   record->member_count == other->member_count;
    record->same_as = other->same_as ? other->same_as : other;
    for (uint32_t i = 0; matches && i < record->member_count; i++)
        matches = members_match(&record->members[i], &other->members[i]);
    if (!matches)
        record->same_as = NULL;
    return matches;
}

static void check_redefinition(Parser *parser, Type *type, const Binding *earlier, Location location) {
    if (parser->options->standard >= STD_C23 && definitions_match(type, earlier->type))
        return;
    if (earlier->depth == parser->depth) {
        report(parser, location, "redefinition of %s", quoted(parser, type));
        add_note(parser, earlier->type->record->location, "previous definition is here");
    }
}

// The type that a tag names, declared anew if need be. `is_local` looks in the current scope alone.
static Type *find_tag(Parser *parser, TypeKind kind, Name *tag, bool is_local, Location location) {
    const Binding *binding = tag ? tag->tag : NULL;
    if (binding && (!is_local || binding->depth == parser->depth)) {
        Type *known = binding->type;
        if (known->kind != kind) {
            report(parser, location, "'%s' is the tag of %s, which is another kind of type", tag->text,
                   quoted(parser, known));
            add_note(parser, known->record->location, "previous declaration is here");
            return new_tagged_type(&parser->types, kind, tag, location);
        }
        if (!known->record->is_defined || !at(parser, TOKEN_LEFT_BRACE))
            return known;
    }
    Type *type = new_tagged_type(&parser->types, kind, tag, location);
    if (tag)
        bind_tag(parser, tag, type);
    if (tag && parser->prototype_depth)
        warn(parser, WARNING_OTHER, location, "%s is declared inside a parameter list, and is not visible outside it",
             quoted(parser, type));
    return type;
}

// struct [attributes] [tag] [{ ... } [attributes]], and likewise for union and enum.
Type *parse_tagged_specifier(Parser *parser, const Specifiers *specifiers) {
    TypeKind kind = at(parser, KEYWORD_STRUCT) ? TYPE_STRUCT : at(parser, KEYWORD_UNION) ? TYPE_UNION : TYPE_ENUM;
    AttributeList attributes = empty_attributes();
    advance(parser);
    parse_attributes(parser, &attributes);
    Location location = parser->token.location;
    Name *tag = at(parser, TOKEN_IDENTIFIER) ? expect_identifier(parser) : NULL;
    Type *fixed_base = kind == TYPE_ENUM ? parse_fixed_base(parser) : NULL;
    bool has_body = at(parser, TOKEN_LEFT_BRACE);
    if (!tag && !has_body) {
        syntax_error(parser, "a tag or '{'");
        return basic_type(parser, TYPE_ERROR);
    }
    const Binding *earlier = tag && tag->tag && tag->tag->type->record->is_defined ? tag->tag : NULL;
    bool is_local = has_body || (at(parser, TOKEN_SEMICOLON) && specifiers->is_empty);
    Type *type = find_tag(parser, kind, tag, is_local, location);
    if (fixed_base)
        set_fixed_base(parser, type, fixed_base, location);
    if (!has_body) {
        if (UNLIKELY(is_deprecated(type->record->attributes)) && !is_local)
            inspect_use(parser, type->record->attributes, tag, location);
        if (kind == TYPE_ENUM && !type->is_complete)
            note_extension(parser, location, "a forward reference to an enumeration");
        return type;
    }
    type->record->location = location;
    type->record->is_defined = true;
    advance(parser);
    (kind == TYPE_ENUM ? parse_enum_body : parse_record_body)(parser, type, &attributes);
    if (earlier && earlier->type->kind == kind)
        check_redefinition(parser, type, earlier, location);
    return type;
}
