// Declaration specifiers (C17 6.7.1 to 6.7.5): storage classes, the words that make up a type, qualifiers, alignment.
#include "front/nesting.h"
#include "front/syntax.h"

// The words of a type, as they are gathered.
typedef struct {
    Type *base; // Of the one word that is not a modifier, or null.
    bool takes_modifiers;
    uint8_t sign; // KEYWORD_SIGNED, KEYWORD_UNSIGNED or 0.
    uint8_t long_count;
    bool is_short, is_complex;
    uint8_t qualifiers;
} TypeWords;

static bool has_modifiers(const TypeWords *words) {
    return words->sign || words->long_count || words->is_short || words->is_complex;
}

static void set_base(Parser *parser, TypeWords *words, Type *type, bool takes_modifiers, Location location) {
    if (words->base && !is_error_type(words->base) && !is_error_type(type))
        report(parser, location, "a declaration has two types; is a ';' missing before this one?");
    words->base = type;
    words->takes_modifiers = takes_modifiers;
}

static void take_basic_type(Parser *parser, TypeWords *words) {
    static const uint8_t kinds[] = {TYPE_VOID,    TYPE_BOOL,     TYPE_CHAR,    TYPE_INT,     TYPE_INT128,
                                    TYPE_FLOAT,   TYPE_DOUBLE,   TYPE_FLOAT16, TYPE_FLOAT32, TYPE_FLOAT32X,
                                    TYPE_FLOAT64, TYPE_FLOAT64X, TYPE_FLOAT128};
    const Token *token = &parser->token;
    Type *type = basic_type(parser, kinds[token->kind - KEYWORD_VOID]);
    if (UNLIKELY(!type))
        report(parser, token->location, "'%s' is not supported on this target", token->name->text);
    if (UNLIKELY(parser->is_pedantic)) {
        if (token->kind == KEYWORD_INT128)
            note_extension(parser, token->location, "'__int128'");
        else if (token->kind == KEYWORD_BOOL)
            note_feature(parser, STD_C99, token->location, "'_Bool'");
        else if (token->kind >= KEYWORD_FLOAT16)
            note_feature(parser, STD_C23, token->location, "a '_FloatN' type");
    }
    set_base(parser, words, type ? type : basic_type(parser, TYPE_ERROR), true, token->location);
    advance(parser);
}

static void take_modifier(Parser *parser, TypeWords *words) {
    const Token *token = &parser->token;
    bool conflicts;
    if (token->kind == KEYWORD_LONG) {
        conflicts = words->is_short || words->long_count == 2;
        words->long_count += !conflicts;
        if (words->long_count == 2 && parser->warns_of_style)
            warn(parser, WARNING_LONG_LONG, token->location, "'long long' is a C99 feature");
    } else if (token->kind == KEYWORD_SHORT) {
        conflicts = words->is_short || words->long_count;
        words->is_short |= !conflicts;
    } else if (token->kind == KEYWORD_COMPLEX) {
        conflicts = words->is_complex;
        words->is_complex = true;
        note_feature(parser, STD_C99, token->location, "'_Complex'");
    } else {
        conflicts = words->sign;
        words->sign = token->kind;
    }
    if (conflicts)
        report(parser, token->location, "'%s' does not go with the specifiers before it", token->name->text);
    advance(parser);
}

static Type *modified_bit_int(Parser *parser, const Type *type, bool is_unsigned) {
    return is_unsigned || type->bits > 1 ? bit_int_type(&parser->types, type->bits, is_unsigned) : NULL;
}

// Null if the words do not go together.
static Type *modified_type(Parser *parser, const TypeWords *words, Type *type) {
    bool is_unsigned = words->sign == KEYWORD_UNSIGNED, is_resized = words->long_count || words->is_short;
    switch (type->kind) {
    case TYPE_INT:
        return basic_type(parser, (words->is_short ? TYPE_SHORT : TYPE_INT + 2 * words->long_count) + is_unsigned);
    case TYPE_CHAR:
        return is_resized ? NULL : words->sign ? basic_type(parser, TYPE_SIGNED_CHAR + is_unsigned) : type;
    case TYPE_INT128:
        return is_resized ? NULL : basic_type(parser, TYPE_INT128 + is_unsigned);
    case TYPE_BIT_INT:
        return is_resized ? NULL : modified_bit_int(parser, type, is_unsigned);
    case TYPE_DOUBLE:
        if (words->long_count == 1 && !words->sign)
            return basic_type(parser, TYPE_LONG_DOUBLE);
        return is_resized || words->sign ? NULL : type;
    default:
        return is_resized || words->sign ? NULL : type;
    }
}

static Type *assemble_type(Parser *parser, const TypeWords *words, Location location) {
    Type *type = words->base;
    if (type &&
        (is_error_type(type) || (!has_modifiers(words) && (!words->takes_modifiers || type->kind != TYPE_BIT_INT))))
        return type;
    if (!type) {
        bool is_bare_complex = words->is_complex && !words->sign && !words->long_count && !words->is_short;
        type = modified_type(parser, words, basic_type(parser, is_bare_complex ? TYPE_DOUBLE : TYPE_INT));
    } else {
        type = words->takes_modifiers ? modified_type(parser, words, type) : NULL;
    }
    if (type && words->is_complex)
        type = is_real(type) && type->kind != TYPE_BOOL ? complex_of(&parser->types, type) : NULL;
    if (type && words->is_complex && is_integer(type->base))
        note_extension(parser, location, "a complex integer type");
    if (!type)
        report(parser, location, "invalid combination of type specifiers");
    return type ? type : basic_type(parser, TYPE_ERROR);
}

// Reports the qualifiers that the type cannot have.
static Type *checked_qualified_type(Parser *parser, Type *type, unsigned qualifiers, Location location) {
    if (UNLIKELY(qualifiers & (QUALIFIER_RESTRICT | QUALIFIER_ATOMIC))) {
        const Type *element = type;
        while (is_array(element))
            element = element->base;
        if ((qualifiers & QUALIFIER_RESTRICT) && !is_pointer(element) && !is_error_type(element))
            report(parser, location, "'restrict' applies only to pointers, not to %s", quoted(parser, type));
        if ((qualifiers & QUALIFIER_ATOMIC) && (is_array(type) || is_function(type)))
            report(parser, location, "'_Atomic' cannot apply to %s", quoted(parser, type));
        else if (qualifiers & QUALIFIER_ATOMIC)
            note_feature(parser, STD_C11, location, "'_Atomic'");
    }
    if (!is_function(type))
        return qualified_type(&parser->types, type, qualifiers);
    note_extension(parser, location, "a qualified function type");
    return type;
}

// ---- Specifiers with operands ----

// _BitInt(width)
static Type *parse_bit_int(Parser *parser) {
    note_feature(parser, STD_C23, parser->token.location, "'_BitInt'");
    advance(parser);
    expect(parser, TOKEN_LEFT_PAREN);
    Expr *width = parse_integer_constant(parser, "the width of '_BitInt'");
    expect(parser, TOKEN_RIGHT_PAREN);
    if (width && !width->bits.high && width->bits.low >= 1 && width->bits.low <= widest_bit_int(&parser->types))
        return bit_int_type(&parser->types, (unsigned)width->bits.low, true);
    if (width)
        report(parser, width->location, "the width of '_BitInt' must be from 1 to %u", widest_bit_int(&parser->types));
    return basic_type(parser, TYPE_ERROR);
}

static Type *without_qualifiers(Types *types, Type *type) {
    if (!is_array(type) || type->has_variable_size || !type->qualifiers)
        return type->unqualified;
    Type *element = without_qualifiers(types, type->base);
    return type->is_complete ? array_of(types, element, type->length) : incomplete_array_of(types, element);
}

// An expression is evaluated only if its type is variably modified.
static Type *parse_typeof_expression(Parser *parser) {
    parser->unevaluated++;
    Expr *expr = parse_expression(parser);
    parser->unevaluated--;
    if (is_bit_field(expr))
        report(parser, expr->location, "'typeof' of a bit-field");
    if (expr->type->is_variably_modified && has_effects(expr))
        parser->pending_sizes = new_sequence(parser, parser->pending_sizes, value_of(parser, expr));
    return expr->type;
}

// typeof(type), typeof(expression), _Atomic(type)
static Type *parse_type_operator(Parser *parser) {
    Token keyword = parser->token;
    advance(parser);
    expect(parser, TOKEN_LEFT_PAREN);
    Type *type = keyword.kind == KEYWORD_ATOMIC || starts_type_name(&parser->token) ? parse_type_name(parser, NULL)
                                                                                    : parse_typeof_expression(parser);
    expect(parser, TOKEN_RIGHT_PAREN);
    if (keyword.kind == KEYWORD_ATOMIC)
        return checked_qualified_type(parser, type, QUALIFIER_ATOMIC, keyword.location);
    return keyword.kind == KEYWORD_TYPEOF ? type : without_qualifiers(&parser->types, type);
}

// _Alignas(type), _Alignas(constant)
static void parse_alignas(Parser *parser, Specifiers *specifiers) {
    note_feature(parser, STD_C11, parser->token.location, "'_Alignas'");
    advance(parser);
    expect(parser, TOKEN_LEFT_PAREN);
    uint32_t align = 0;
    Expr *value;
    if (starts_type_name(&parser->token))
        align = parse_type_name(parser, &value)->align;
    else if ((value = parse_integer_constant(parser, "the alignment")))
        align = check_alignment(parser, value);
    expect(parser, TOKEN_RIGHT_PAREN);
    specifiers->alignas_value = MAX(specifiers->alignas_value, align);
}

// ---- The list of specifiers ----

static void take_storage_class(Parser *parser, DeclarationPlace place, Specifiers *specifiers) {
    const Token *token = &parser->token;
    unsigned kind = token->kind;
    bool may_infer = parser->options->standard >= STD_C23 && specifiers->storage != KEYWORD_TYPEDEF;
    if (place > IN_PARAMETERS || (place == IN_PARAMETERS && kind != KEYWORD_REGISTER))
        report(parser, token->location, "'%s' is not allowed here", token->name->text);
    else if (kind == KEYWORD_THREAD_LOCAL)
        specifiers->is_thread_local = true;
    else if (kind == KEYWORD_CONSTEXPR)
        specifiers->is_constexpr = true;
    else if (kind == KEYWORD_INLINE)
        specifiers->is_inline = true;
    else if (kind == KEYWORD_NORETURN)
        set_attribute(&specifiers->attributes.values, ATTRIBUTE_NORETURN);
    else if (kind == KEYWORD_AUTO && may_infer)
        specifiers->infers_type = true;
    else if (specifiers->storage)
        report(parser, token->location, "a declaration has two storage classes");
    else
        specifiers->storage = kind;
    advance(parser);
}

bool at_unknown_type_name(Parser *parser) {
    if (!at(parser, TOKEN_IDENTIFIER) || parser->token.name->binding)
        return false;
    unsigned next = peek(parser)->kind;
    return next == TOKEN_IDENTIFIER || next == TOKEN_STAR || qualifier_of(next);
}

Type *reject_unknown_type(Parser *parser) {
    Name *name = parser->token.name;
    Location location = parser->token.location;
    if (name->tag)
        report(parser, location, "unknown type name '%s'; did you mean %s?", name->text,
               quoted(parser, name->tag->type));
    else
        report(parser, location, "unknown type name '%s'%s", name->text, advise_on_name(parser, name, true));
    Decl *decl = new_decl(parser, DECL_TYPEDEF, name, basic_type(parser, TYPE_ERROR), location);
    decl->is_implicit = true;
    bind_at_file_scope(parser, decl);
    return decl->type;
}

// False if the identifier is not a specifier, but the start of a declarator.
static bool take_type_name(Parser *parser, DeclarationPlace place, TypeWords *words) {
    if (words->base || has_modifiers(words))
        return false;
    Decl *decl = lookup(parser->token.name);
    if (LIKELY(decl && decl->kind == DECL_TYPEDEF)) {
        decl->is_used = true;
        if (UNLIKELY(is_deprecated(decl->attributes)))
            inspect_use(parser, decl->attributes, decl->name, parser->token.location);
        words->base = decl->type;
    } else if (at_unknown_type_name(parser) || (!decl && place == IN_TYPE_NAME)) {
        words->base = reject_unknown_type(parser);
    } else {
        return false;
    }
    advance(parser);
    return true;
}

static Type *parse_tagged_or_operator(Parser *parser, Specifiers *specifiers) {
    enter_nesting(parser);
    Type *type;
    if (at(parser, KEYWORD_STRUCT) || at(parser, KEYWORD_UNION) || at(parser, KEYWORD_ENUM)) {
        type = parse_tagged_specifier(parser, specifiers);
        specifiers->has_tag_specifier = true;
    } else {
        type = parse_type_operator(parser);
    }
    leave_nesting(parser);
    return type;
}

// False if the current token is no specifier.
static inline bool take_specifier(Parser *parser, DeclarationPlace place, Specifiers *specifiers, TypeWords *words) {
    unsigned kind = parser->token.kind;
    Location location = parser->token.location;
    if (kind == TOKEN_IDENTIFIER)
        return take_type_name(parser, place, words);
    if (kind < KEYWORD_VOID || kind > KEYWORD_NORETURN) {
        if (!at_standard_attributes(parser))
            return false;
        parse_attribute_specifier(parser, &specifiers->attributes);
        specifiers->has_attributes = true;
    } else if (kind <= KEYWORD_FLOAT128) {
        take_basic_type(parser, words);
    } else if (kind <= KEYWORD_COMPLEX) {
        take_modifier(parser, words);
    } else if (kind >= KEYWORD_TYPEDEF) {
        take_storage_class(parser, place, specifiers);
    } else if (qualifier_of(kind) && (kind != KEYWORD_ATOMIC || peek(parser)->kind != TOKEN_LEFT_PAREN)) {
        words->qualifiers |= qualifier_of(kind);
        advance(parser);
    } else if (kind == KEYWORD_ATTRIBUTE) {
        parse_attribute_specifier(parser, &specifiers->attributes);
        specifiers->has_attributes = true;
    } else if (kind == KEYWORD_ALIGNAS) {
        parse_alignas(parser, specifiers);
    } else if (kind == KEYWORD_BIT_INT) {
        set_base(parser, words, parse_bit_int(parser), true, location);
    } else if (kind == KEYWORD_DECIMAL) {
        report(parser, location, "decimal floating types are not supported");
        words->base = basic_type(parser, TYPE_ERROR);
        advance(parser);
    } else if (kind == KEYWORD_ADDRESS_SPACE) {
        report(parser, location, "the address space '%s' is not supported", parser->token.name->text);
        advance(parser);
    } else if (kind == KEYWORD_AUTO_TYPE) {
        specifiers->infers_type = true;
        advance(parser);
    } else {
        set_base(parser, words, parse_tagged_or_operator(parser, specifiers), false, location);
    }
    return true;
}

void parse_specifiers(Parser *parser, DeclarationPlace place, const AttributeList *leading, Specifiers *specifiers) {
    *specifiers = (Specifiers){
        .location = parser->token.location, .is_empty = true, .attributes = leading ? *leading : empty_attributes()};
    TypeWords words = {0};
    while (take_specifier(parser, place, specifiers, &words))
        specifiers->is_empty = false;
    bool has_type = words.base || has_modifiers(&words);
    specifiers->infers_type &= !has_type;
    specifiers->has_implicit_int = !has_type && !specifiers->infers_type;
    specifiers->is_plain_int = !words.sign && (!words.base || words.takes_modifiers);
    Type *type = assemble_type(parser, &words, specifiers->location);
    if (specifiers->infers_type)
        type = basic_type(parser, TYPE_ERROR);
    specifiers->type =
        words.qualifiers ? checked_qualified_type(parser, type, words.qualifiers, specifiers->location) : type;
}
