// The translation unit: a list of external declarations, and what is settled only at its end.
#include "front/syntax.h"
#include "target/target.h"

static void define_builtin_type(Parser *parser, const char *spelling, Type *type) {
    if (!type)
        return;
    Name *name = intern_string(parser->context, spelling);
    AttributeList none = empty_attributes();
    Decl *decl = new_decl(parser, DECL_TYPEDEF, name, attributed_type(parser, type, &none, name), NO_LOCATION);
    decl->is_implicit = true;
    bind(parser, name, decl);
}

// Those that <math.h> uses from glibc 2.38 on. The scalable ones are incomplete, and so serve only in prototypes.
static void define_arm_vector_types(Parser *parser) {
    static const char *const scalable[] = {"__SVBool_t", "__SVFloat32_t", "__SVFloat64_t"};
    Types *types = &parser->types;
    define_builtin_type(parser, "__Float32x4_t", vector_of(types, basic_type(parser, TYPE_FLOAT), 4));
    define_builtin_type(parser, "__Float64x2_t", vector_of(types, basic_type(parser, TYPE_DOUBLE), 2));
    for (size_t i = 0; i < COUNT_OF(scalable); i++) {
        Name *tag = intern_string(parser->context, scalable[i]);
        define_builtin_type(parser, scalable[i], new_tagged_type(types, TYPE_STRUCT, tag, NO_LOCATION));
    }
}

static void define_builtin_types(Parser *parser) {
    Type *long_double = basic_type(parser, TYPE_LONG_DOUBLE);
    define_builtin_type(parser, "__builtin_va_list", parser->types.va_list);
    define_builtin_type(parser, "__int128_t", basic_type(parser, TYPE_INT128));
    define_builtin_type(parser, "__uint128_t", basic_type(parser, TYPE_UNSIGNED_INT128));
    if (long_double->format == FLOAT_X87) {
        define_builtin_type(parser, "__float80", long_double);
        define_builtin_type(parser, "__float128", basic_type(parser, TYPE_FLOAT128));
    }
    if (parser->context->target->layout.names_arm_vectors)
        define_arm_vector_types(parser);
}

Parser *parser_new(Context *context, Preprocessor *preprocessor, const ParserClient *client) {
    const Options *options = &context->options;
    Parser *parser = NEW(&context->arena, Parser);
    parser->context = context;
    parser->options = options;
    parser->preprocessor = preprocessor;
    parser->client = client;
    parser->passing.heap = parser->text.heap = &context->heap;
    parser->tree = &parser->passing;
    parser->is_pedantic = options->pedantic_errors || warning_enabled(context, WARNING_PEDANTIC, NO_LOCATION);
    parser->warns_of_style = !options->no_warnings && (options->warning_options.count || options->pedantic_errors);
    types_init(&parser->types, context);
    define_reserved_names(context);
    define_builtin_types(parser);
    pragmas_init(parser);
    return parser;
}

Types *parser_types(Parser *parser) {
    return &parser->types;
}

void require_definition(Parser *parser, Decl *function) {
    if (function->kind != DECL_FUNCTION || function->is_required)
        return;
    function->is_required = true;
    if (function->body)
        VEC_PUSH(&parser->context->arena, parser->required, function);
}

// ---- External declarations ----

// asm("text");
static void parse_top_level_asm(Parser *parser) {
    advance(parser);
    expect(parser, TOKEN_LEFT_PAREN);
    const char *text = parse_text(parser);
    expect(parser, TOKEN_RIGHT_PAREN);
    expect(parser, TOKEN_SEMICOLON);
    if (parser->client && !error_count(parser->context))
        parser->client->top_level_asm(parser->client->data, text);
}

static void parse_external_declaration(Parser *parser) {
    while (accept(parser, KEYWORD_EXTENSION))
        parser->extension = 1;
    if (accept(parser, TOKEN_SEMICOLON))
        note_extension(parser, parser->previous, "an extra ';' outside a function");
    else if (accept(parser, TOKEN_RIGHT_BRACE))
        report(parser, parser->previous, "'}' closes nothing");
    else if (at(parser, KEYWORD_ASM))
        parse_top_level_asm(parser);
    else
        parse_declaration(parser, NULL, NULL);
    parser->extension = 0;
}

// ---- The end of the unit ----

// C17 6.9.2.
static void complete_tentative_definition(Parser *parser, Decl *decl) {
    if (decl->type->is_complete)
        return;
    if (is_array(decl->type)) {
        warn(parser, WARNING_OTHER, decl->location, "array '%s' is assumed to have one element", decl->name->text);
        decl->type = array_of(&parser->types, decl->type->base, 1);
    } else {
        report(parser, decl->location, "variable '%s' has the incomplete type %s", decl->name->text,
               quoted(parser, decl->type));
    }
}

static Decl *find_by_assembler_name(Parser *parser, const char *name) {
    Decl *decl = lookup_linked(parser, intern_string(parser->context, name));
    if (decl && !strcmp(assembler_name(decl), name) && (decl->is_defined || decl->attributes->rare->alias))
        return decl;
    const Names *names = parser->context->names;
    for (uint32_t i = 0; i < names->count; i++) {
        decl = lookup_linked(parser, names->all[i]);
        if (decl && (decl->is_defined || decl->attributes->rare->alias) && !strcmp(assembler_name(decl), name))
            return decl;
    }
    return NULL;
}

static void resolve_alias(Parser *parser, Decl *alias) {
    const char *name = alias->attributes->rare->alias;
    Decl *target = find_by_assembler_name(parser, name);
    if (alias->is_defined)
        report(parser, alias->location, "'%s' is defined both as an alias and normally", alias->name->text);
    else if ((!target || target == alias) && !has_attribute(alias->attributes, ATTRIBUTE_WEAKREF))
        report(parser, alias->location, "'%s' is an alias of '%s', which is not defined here", alias->name->text, name);
    else if (target && target->kind != alias->kind && !has_attribute(alias->attributes, ATTRIBUTE_WEAKREF))
        report(parser, alias->location, "'%s' is an alias of '%s', but only one of them is a function",
               alias->name->text, name);
    if (target) {
        target->is_used = true;
        require_definition(parser, target);
    }
}

static bool must_be_emitted(const Parser *parser, const Decl *function) {
    const uint64_t keeping = 1ull << ATTRIBUTE_USED | 1ull << ATTRIBUTE_CONSTRUCTOR | 1ull << ATTRIBUTE_DESTRUCTOR;
    return !function->is_inline_only &&
           (function->linkage == DECL_EXTERNAL || (function->attributes->flags & keeping) ||
            parser->options->keep_unused_functions);
}

static void hand_over_definitions(Parser *parser) {
    const ParserClient *client = parser->client;
    VEC_EACH (Decl *, object, parser->objects)
        client->define_object(client->data, *object);
    VEC_EACH (Decl *, function, parser->functions)
        if (must_be_emitted(parser, *function))
            require_definition(parser, *function);
    for (uint32_t i = 0; i < parser->required.count; i++) {
        Decl *function = parser->required.items[i];
        Function *body = function->body;
        function->body = NULL;
        if (body) {
            inspect_flow(parser, body);
            hand_over_function(parser, body);
        }
    }
    VEC_EACH (Decl *, alias, parser->aliases)
        if (!has_attribute((*alias)->attributes, ATTRIBUTE_WEAKREF))
            client->define_alias(client->data, *alias);
}

void parse_unit(Parser *parser) {
    advance(parser);
    if (at(parser, TOKEN_END))
        note_extension(parser, parser->token.location, "an empty translation unit");
    while (!at(parser, TOKEN_END)) {
        parse_external_declaration(parser);
        if (parser->is_unwinding)
            recover(parser);
        parser->tree = &parser->passing;
        parser->early_locals.count = 0;
        arena_release_all(&parser->passing);
    }
    finish_pragmas(parser);
    VEC_EACH (Decl *, object, parser->objects)
        complete_tentative_definition(parser, *object);
    VEC_EACH (Decl *, alias, parser->aliases)
        resolve_alias(parser, *alias);
    inspect_unused_statics(parser);
    if (parser->client && !error_count(parser->context))
        hand_over_definitions(parser);
    arena_free(&parser->passing);
}
