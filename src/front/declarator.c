// Declarators and type names (C17 6.7.6 and 6.7.7).
//
// A declarator is read into a list of derivations, in the order in which they apply to the specifiers' type: for
// `*(*name)[3]` that is pointer, array, pointer.
#include "front/nesting.h"
#include "front/syntax.h"

typedef struct Derivation {
    uint8_t kind;                   // TYPE_POINTER, TYPE_ARRAY or TYPE_FUNCTION
    uint8_t qualifiers;             // Of a pointer, or within the brackets of an array.
    bool is_static, is_unspecified; // [static n] and [*]
    Location location;
    struct Derivation *next;
    union {
        uint32_t align; // Of a pointer, by an attribute after its `*`; or 0.
        Expr *length;   // May be null.
        struct {
            Signature signature;
            ParameterList *parameters;
        };
    };
} Derivation;

static Derivation *new_derivation(Parser *parser, TypeKind kind, Derivation *next) {
    Derivation *derivation = arena_allocate(&parser->passing, sizeof *derivation);
    *derivation = (Derivation){.kind = kind, .location = parser->previous, .next = next};
    return derivation;
}

// ---- Parameters ----

void check_implicit_int(Parser *parser, const Specifiers *specifiers, const Declarator *declarator) {
    if (UNLIKELY(specifiers->has_implicit_int))
        warn(parser, WARNING_IMPLICIT_INT, declarator->location, "the type of '%s' defaults to 'int'",
             declarator->name ? declarator->name->text : "<unnamed>");
}

Decl *new_parameter(Parser *parser, const Specifiers *specifiers, const Declarator *declarator) {
    Type *type = declarator->type;
    if (is_array(type))
        type = qualified_type(&parser->types, pointer_to(&parser->types, type->base), declarator->array_qualifiers);
    else if (is_function(type))
        type = pointer_to(&parser->types, type);
    check_implicit_int(parser, specifiers, declarator);
    Decl *decl = new_decl(parser, DECL_LOCAL, declarator->name, type, declarator->location);
    decl->is_parameter = true;
    decl->was_array = is_array(declarator->type);
    decl->is_register = specifiers->storage == KEYWORD_REGISTER;
    if (UNLIKELY(declarator->attributes.location))
        decl->attributes = keep_attributes(parser, &declarator->attributes);
    return decl;
}

static Decl *parse_parameter(Parser *parser, ParameterList *list) {
    Specifiers specifiers;
    Declarator declarator;
    parse_specifiers(parser, IN_PARAMETERS, NULL, &specifiers);
    if (specifiers.is_empty && at(parser, TOKEN_IDENTIFIER) && !parser->token.name->binding) {
        specifiers.type = reject_unknown_type(parser);
        specifiers.has_implicit_int = false;
        advance(parser);
    } else if (specifiers.is_empty || specifiers.infers_type) {
        syntax_error(parser, "the type of a parameter");
    }
    parse_declarator(parser, IN_PARAMETERS, &specifiers, &declarator);
    if (declarator.unspecified_size)
        list->unspecified_size = declarator.unspecified_size;
    Decl *decl = new_parameter(parser, &specifiers, &declarator);
    if (decl->name)
        bind_unlinked(parser, decl);
    return decl;
}

static void parse_prototype(Parser *parser, ParameterList *list, Signature *signature) {
    uint32_t base = parser->stack.count;
    signature->has_prototype = true;
    do {
        if (accept(parser, TOKEN_ELLIPSIS)) {
            signature->is_variadic = true;
            if (parser->stack.count == base)
                note_feature(parser, STD_C23, parser->previous, "'...' with no parameter before it");
            break;
        }
        Decl *decl = parse_parameter(parser, list);
        if (!is_void(decl->type))
            push_item(parser, decl);
        else if (decl->name || decl->type->qualifiers || parser->stack.count > base || !at(parser, TOKEN_RIGHT_PAREN))
            report(parser, decl->location, "'void' must be the only parameter, with no name or qualifier");
    } while (accept(parser, TOKEN_COMMA));
    list->count = signature->parameter_count = parser->stack.count - base;
    list->decls = pop_list(parser, &parser->passing, base);
    signature->parameters = NEW_UNSET_ARRAY(&parser->context->arena, Type *, list->count);
    for (uint32_t i = 0; i < list->count; i++) {
        Type *type = list->decls[i]->type;
        signature->parameters[i] =
            qualified_type(&parser->types, type->unqualified, type->qualifiers & QUALIFIER_ATOMIC);
    }
}

static void parse_identifier_list(Parser *parser, ParameterList *list) {
    uint32_t base = parser->stack.count;
    do {
        Location location = parser->token.location;
        Name *name = expect_identifier(parser);
        if (name)
            push_item(parser, new_decl(parser, DECL_LOCAL, name, NULL, location));
    } while (accept(parser, TOKEN_COMMA));
    list->count = parser->stack.count - base;
    list->decls = pop_list(parser, &parser->passing, base);
    list->is_identifier_list = true;
}

static bool at_identifier_list(Parser *parser) {
    return at(parser, TOKEN_IDENTIFIER) && !is_typedef_name(&parser->token) &&
           (peek(parser)->kind == TOKEN_COMMA || peek(parser)->kind == TOKEN_RIGHT_PAREN);
}

void save_other_bindings(Parser *parser, ParameterList *list) {
    for (const Binding *binding = parser->bindings; binding && binding->depth == parser->depth;
         binding = binding->previous)
        if (!binding->decl || !binding->decl->is_parameter)
            VEC_PUSH(&parser->passing, list->other_bindings, *binding);
}

// The opening parenthesis has been read.
static Derivation *parse_function_suffix(Parser *parser, Derivation *next) {
    Derivation *function = new_derivation(parser, TYPE_FUNCTION, next);
    ParameterList *list = function->parameters = NEW(&parser->passing, ParameterList);
    if (at(parser, TOKEN_RIGHT_PAREN)) {
        function->signature.has_prototype = parser->options->standard >= STD_C23;
        list->is_identifier_list = !function->signature.has_prototype;
    } else if (at_identifier_list(parser)) {
        parse_identifier_list(parser, list);
    } else {
        Expr *outer_sizes = take_pending_sizes(parser);
        enter_scope(parser);
        parser->prototype_depth++;
        parse_prototype(parser, list, &function->signature);
        save_other_bindings(parser, list);
        leave_scope(parser);
        parser->prototype_depth--;
        list->sizes = parser->pending_sizes;
        parser->pending_sizes = outer_sizes;
    }
    expect(parser, TOKEN_RIGHT_PAREN);
    return function;
}

// ---- Reading derivations ----

static unsigned parse_qualifiers(Parser *parser, AttributeList *attributes) {
    for (unsigned qualifiers = 0;;) {
        if (qualifier_of(parser->token.kind)) {
            qualifiers |= qualifier_of(parser->token.kind);
            advance(parser);
        } else if (at_attributes(parser)) {
            parse_attribute_specifier(parser, attributes);
        } else {
            return qualifiers;
        }
    }
}

// Of the attributes behind a `*`, `aligned` stays with the pointer, and `packed` means nothing. The others pass to what
// is declared.
static void parse_pointer_qualifiers(Parser *parser, Derivation *pointer, AttributeList *attributes) {
    Attributes *values = &attributes->values;
    bool was_packed = has_attribute(values, ATTRIBUTE_PACKED);
    SWAP(uint32_t, pointer->align, values->align);
    pointer->qualifiers = parse_qualifiers(parser, attributes);
    SWAP(uint32_t, pointer->align, values->align);
    if (UNLIKELY(has_attribute(values, ATTRIBUTE_PACKED)) && !was_packed) {
        warn(parser, WARNING_ATTRIBUTES, attributes->location, "attribute 'packed' of a pointer type is ignored");
        values->flags &= ~(1ull << ATTRIBUTE_PACKED);
    }
}

// The opening bracket has been read.
static Derivation *parse_array_suffix(Parser *parser, Derivation *next, AttributeList *attributes) {
    Derivation *array = new_derivation(parser, TYPE_ARRAY, next);
    array->is_static = accept(parser, KEYWORD_STATIC);
    array->qualifiers = parse_qualifiers(parser, attributes);
    array->is_static |= accept(parser, KEYWORD_STATIC);
    if (at(parser, TOKEN_STAR) && peek(parser)->kind == TOKEN_RIGHT_BRACKET)
        array->is_unspecified = accept(parser, TOKEN_STAR);
    else if (!at(parser, TOKEN_RIGHT_BRACKET))
        array->length = value_of(parser, parse_assignment(parser));
    expect(parser, TOKEN_RIGHT_BRACKET);
    return array;
}

// After a parenthesis where no name need come: whether parameters follow, and not a nested declarator.
static bool at_parameters(Parser *parser) {
    return at(parser, TOKEN_RIGHT_PAREN) || at(parser, TOKEN_ELLIPSIS) || starts_declaration(&parser->token);
}

static Derivation *parse_derivations(Parser *parser, DeclarationPlace place, Declarator *declarator);

// name | ( declarator ) | nothing
static Derivation *parse_innermost(Parser *parser, DeclarationPlace place, Declarator *declarator) {
    bool may_be_abstract = place == IN_PARAMETERS || place == IN_TYPE_NAME;
    if (at(parser, TOKEN_IDENTIFIER) && place != IN_TYPE_NAME) {
        declarator->name = parser->token.name;
        declarator->location = parser->token.location;
        advance(parser);
    } else if (accept(parser, TOKEN_LEFT_PAREN)) {
        parse_attributes(parser, &declarator->attributes);
        if (may_be_abstract && at_parameters(parser))
            return parse_function_suffix(parser, NULL);
        Derivation *nested = parse_derivations(parser, place, declarator);
        expect(parser, TOKEN_RIGHT_PAREN);
        return nested;
    } else if (!may_be_abstract) {
        syntax_error(parser, "an identifier or '('");
    }
    return NULL;
}

// * qualifiers declarator | innermost { [length] | (parameters) }
static Derivation *parse_derivations(Parser *parser, DeclarationPlace place, Declarator *declarator) {
    Derivation *list;
    enter_nesting(parser);
    if (accept(parser, TOKEN_STAR)) {
        list = new_derivation(parser, TYPE_POINTER, NULL);
        parse_pointer_qualifiers(parser, list, &declarator->attributes);
        list->next = parse_derivations(parser, place, declarator);
    } else {
        list = parse_innermost(parser, place, declarator);
        while (at(parser, TOKEN_LEFT_PAREN) || at(parser, TOKEN_LEFT_BRACKET)) {
            if (accept(parser, TOKEN_LEFT_PAREN))
                list = parse_function_suffix(parser, list);
            else if (at_standard_attributes(parser))
                parse_attribute_specifier(parser, &declarator->attributes);
            else if (accept(parser, TOKEN_LEFT_BRACKET))
                list = parse_array_suffix(parser, list, &declarator->attributes);
        }
    }
    leave_nesting(parser);
    return list;
}

// ---- Applying them ----

static Type *derive_pointer(Parser *parser, Type *target, const Derivation *pointer) {
    Type *type = pointer_to(&parser->types, target);
    if (UNLIKELY(pointer->align)) {
        AttributeList attributes = empty_attributes();
        attributes.values.align = pointer->align;
        attributes.location = pointer->location;
        type = attributed_type(parser, type, &attributes, NULL);
    }
    return qualified_type(&parser->types, type, pointer->qualifiers);
}

// `length` is null for [*].
static Type *derive_variable_array(Parser *parser, Type *element, Expr *length, Location location) {
    if (!length)
        return variable_array_of(&parser->types, element, NULL);
    Decl *size = new_temporary(parser, parser->types.size, location);
    Expr *bytes = new_binary(parser, EXPR_MULTIPLY, size->type, convert(parser, length, size->type),
                             size_of_type(parser, element, location), location);
    Expr *store = new_store(parser, new_variable(parser, size, location), bytes, location);
    parser->pending_sizes = new_sequence(parser, parser->pending_sizes, store);
    return variable_array_of(&parser->types, element, size);
}

static Type *derive_sized_array(Parser *parser, Type *element, Expr *length) {
    Wide count = length->bits;
    if (!is_integer(length->type)) {
        if (!is_error(length))
            report(parser, length->location, "the size of an array has the non-integer type %s",
                   quoted(parser, length->type));
        return basic_type(parser, TYPE_ERROR);
    }
    if (length->kind != EXPR_INTEGER && (has_effects(length) || !evaluate_integer(parser->context, length, &count))) {
        if (!parser->function && !parser->prototype_depth && !parser->unevaluated) {
            underline(parser, length);
            report(parser, length->location, "the size of an array at file scope must be constant");
            return basic_type(parser, TYPE_ERROR);
        }
        warn(parser, WARNING_VLA, length->location, "variable-length array is used");
        return derive_variable_array(parser, element, length, length->location);
    }
    if (!length->type->is_unsigned && wide_is_negative(count)) {
        underline(parser, length);
        report(parser, length->location, "the size of an array is negative");
        return basic_type(parser, TYPE_ERROR);
    }
    if (count.high || count.low > largest_object_size(parser) / MAX(element->size, 1)) {
        report(parser, length->location, "the array is too large");
        return basic_type(parser, TYPE_ERROR);
    }
    if (length->kind != EXPR_INTEGER && !parser->function && !parser->prototype_depth)
        note_extension(parser, length->location, "an array size that is not an integer constant expression");
    if (count.low == 0)
        note_extension(parser, length->location, "an array of length zero");
    if (!element->has_variable_size)
        return array_of(&parser->types, element, count.low);
    Type *type = derive_variable_array(parser, element, length, length->location);
    type->length = count.low;
    return type;
}

static Type *derive_array(Parser *parser, Type *element, const Derivation *array, DeclarationPlace place) {
    if ((array->qualifiers || array->is_static) && (place != IN_PARAMETERS || array->next))
        report(parser, array->location, "'static' and qualifiers belong only in the first brackets of a parameter");
    if (!element->is_complete) {
        report(parser, array->location, "an array cannot have elements of the %s type %s",
               is_function(element) ? "function" : "incomplete", quoted(parser, element));
        return basic_type(parser, TYPE_ERROR);
    }
    if (is_record(element) && element->record->has_flexible_array)
        note_extension(parser, array->location, "an array of structures with a flexible array member");
    if (element->size % element->align)
        report(parser, array->location, "the size of the array's elements is not a multiple of their alignment");
    if (array->is_unspecified && !parser->prototype_depth) {
        report(parser, array->location, "'[*]' is allowed only in a prototype");
        return basic_type(parser, TYPE_ERROR);
    }
    if (array->is_unspecified)
        return derive_variable_array(parser, element, NULL, array->location);
    return array->length ? derive_sized_array(parser, element, array->length)
                         : incomplete_array_of(&parser->types, element);
}

static Type *derive_function(Parser *parser, Type *result, const Derivation *function) {
    if (is_array(result) || is_function(result)) {
        report(parser, function->location, "a function cannot return %s", is_array(result) ? "an array" : "a function");
        result = basic_type(parser, TYPE_ERROR);
    }
    if (UNLIKELY(parser->warns_of_style)) {
        if (result->qualifiers & (QUALIFIER_CONST | QUALIFIER_VOLATILE))
            warn(parser, WARNING_IGNORED_QUALIFIERS, function->location,
                 "qualifiers on a function's result are ignored");
        if (!function->signature.has_prototype && (function->next || !function->parameters->count) &&
            !at(parser, TOKEN_LEFT_BRACE))
            warn(parser, WARNING_STRICT_PROTOTYPES, function->location, "function declaration is not a prototype");
    }
    Type *type = function_returning(&parser->types, result->unqualified, function->signature);
    if (type->parts > MOST_TYPE_PARTS)
        fatal_error(parser->context, function->location, "the type has more parts than the limit of %d",
                    MOST_TYPE_PARTS);
    return type;
}

void parse_declarator(Parser *parser, DeclarationPlace place, const Specifiers *specifiers, Declarator *declarator) {
    *declarator = (Declarator){.location = parser->token.location, .attributes = specifiers->attributes};
    parse_attributes(parser, &declarator->attributes);
    Type *type = specifiers->type;
    for (Derivation *step = parse_derivations(parser, place, declarator); step; step = step->next) {
        declarator->parameters = step->kind == TYPE_FUNCTION ? step->parameters : NULL;
        declarator->array_qualifiers = step->qualifiers;
        if (step->is_unspecified)
            declarator->unspecified_size = step->location;
        if (step->kind == TYPE_FUNCTION)
            type = derive_function(parser, type, step);
        else if (is_error_type(type))
            continue;
        else if (step->kind == TYPE_POINTER)
            type = derive_pointer(parser, type, step);
        else
            type = derive_array(parser, type, step, place);
    }
    if (place <= IN_BLOCK && accept(parser, KEYWORD_ASM)) {
        expect(parser, TOKEN_LEFT_PAREN);
        change_rare_attributes(parser, &declarator->attributes.values)->asm_name = parse_text(parser);
        expect(parser, TOKEN_RIGHT_PAREN);
    }
    parse_attributes(parser, &declarator->attributes);
    if (declarator->attributes.location) {
        type = apply_type_attributes(parser, type, &declarator->attributes);
        if (declarator->attributes.values.rare->cleanup &&
            (place != IN_BLOCK || (specifiers->storage && specifiers->storage < KEYWORD_AUTO)))
            warn(parser, WARNING_ATTRIBUTES, declarator->location,
                 "attribute 'cleanup' is ignored, as this is no automatic variable");
    }
    if (UNLIKELY(specifiers->alignas_value)) {
        if (specifiers->alignas_value < type->align)
            report(parser, declarator->location, "'_Alignas' cannot reduce the alignment of %s", quoted(parser, type));
        declarator->attributes.values.align = MAX(declarator->attributes.values.align, specifiers->alignas_value);
    }
    declarator->type = type;
}

Type *parse_type_name(Parser *parser, Expr **sizes) {
    Expr *outer_sizes = sizes ? take_pending_sizes(parser) : NULL;
    Specifiers specifiers;
    Declarator declarator;
    parse_specifiers(parser, IN_TYPE_NAME, NULL, &specifiers);
    if (specifiers.is_empty || specifiers.infers_type)
        syntax_error(parser, "a type");
    parse_declarator(parser, IN_TYPE_NAME, &specifiers, &declarator);
    check_implicit_int(parser, &specifiers, &declarator);
    if (sizes) {
        *sizes = parser->pending_sizes;
        parser->pending_sizes = outer_sizes;
    }
    return attributed_type(parser, declarator.type, &declarator.attributes, NULL);
}
