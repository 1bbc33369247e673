// Function definitions (C17 6.9.1), with prototypes or in the old style.
#include "front/syntax.h"

#include "support/sources.h"

// ---- Old-style parameters ----

static void declare_old_style_parameter(Parser *parser, ParameterList *list, Decl *decl) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->decls[i]->name == decl->name) {
            list->decls[i] = decl;
            bind_unlinked(parser, decl);
            return;
        }
    }
    report(parser, decl->location, "'%s' is declared as a parameter, but is not in the parameter list",
           decl->name->text);
}

// The declarations between `)` and `{`.
static void parse_parameter_declarations(Parser *parser, ParameterList *list) {
    enter_scope(parser);
    parser->prototype_depth++;
    while (starts_declaration(&parser->token)) {
        Specifiers specifiers;
        parse_specifiers(parser, IN_PARAMETERS, NULL, &specifiers);
        while (!at(parser, TOKEN_SEMICOLON)) {
            Declarator declarator;
            parse_declarator(parser, IN_PARAMETERS, &specifiers, &declarator);
            if (declarator.name)
                declare_old_style_parameter(parser, list, new_parameter(parser, &specifiers, &declarator));
            if (!accept(parser, TOKEN_COMMA))
                break;
        }
        expect(parser, TOKEN_SEMICOLON);
    }
    save_other_bindings(parser, list);
    leave_scope(parser);
    parser->prototype_depth--;
    list->sizes = take_pending_sizes(parser);
}

static Type *old_style_type(Parser *parser, const Declarator *declarator) {
    ParameterList *list = declarator->parameters;
    parse_parameter_declarations(parser, list);
    Signature signature = {.parameters = NEW_ARRAY(&parser->context->arena, Type *, list->count),
                           .parameter_count = list->count,
                           .is_old_style_definition = true};
    for (uint32_t i = 0; i < list->count; i++) {
        Decl *decl = list->decls[i];
        if (!decl->type) {
            check_implicit_int(parser, &(Specifiers){.has_implicit_int = true},
                               &(Declarator){.name = decl->name, .location = decl->location});
            decl->type = basic_type(parser, TYPE_INT);
            decl->is_parameter = true;
        }
        signature.parameters[i] = promoted_argument_type(&parser->types, decl->type);
    }
    return function_returning(&parser->types, declarator->type->base, signature);
}

// ---- The definition ----

static bool is_main(const Decl *decl) {
    return decl->linkage == DECL_EXTERNAL && !strcmp(decl->name->text, "main");
}

// `previous` is the function as it was declared before, or null.
static void inspect_definition(Parser *parser, const Decl *decl, const Decl *previous, const Declarator *declarator) {
    const char *name = decl->name->text;
    Location location = decl->location;
    bool was_declared = previous && !previous->is_implicit, was_prototyped = was_declared && previous->was_prototyped;
    bool is_old_style = declarator->parameters->is_identifier_list;
    if (is_old_style)
        warn(parser, WARNING_OLD_STYLE_DEFINITION, location, "old-style function definition");
    if (is_main(decl) && parser->options->hosted && decl->type->base->kind != TYPE_INT)
        warn(parser, WARNING_MAIN, location, "the return type of 'main' is not 'int'");
    if (was_prototyped ||
        (is_old_style && warn(parser, WARNING_STRICT_PROTOTYPES, location, "function declaration is not a prototype")))
        return;
    if (decl->linkage == DECL_EXTERNAL && !decl->is_inline && !is_main(decl) &&
        !warn(parser, WARNING_MISSING_PROTOTYPES, location, "no previous prototype for '%s'", name) && !was_declared)
        warn(parser, WARNING_MISSING_DECLARATIONS, location, "no previous declaration of '%s'", name);
}

static void check_signature(Parser *parser, const Specifiers *specifiers, const Declarator *declarator) {
    const ParameterList *list = declarator->parameters;
    const Type *result = declarator->type->base;
    if (specifiers->storage && specifiers->storage != KEYWORD_EXTERN && specifiers->storage != KEYWORD_STATIC)
        report(parser, specifiers->location, "a function definition cannot have this storage class");
    if (!result->is_complete && !is_void(result))
        report(parser, declarator->location, "the function returns the incomplete type %s", quoted(parser, result));
    if (list->unspecified_size)
        report(parser, list->unspecified_size, "'[*]' is allowed only in a prototype");
    for (uint32_t i = 0; i < list->count; i++) {
        Decl *decl = list->decls[i];
        if (!decl->name)
            note_feature(parser, STD_C23, decl->location, "a parameter with no name");
        if (!decl->type->is_complete) {
            report(parser, decl->location, "a parameter has the incomplete type %s", quoted(parser, decl->type));
            decl->type = basic_type(parser, TYPE_ERROR);
        }
    }
}

static void bind_parameters(Parser *parser, const ParameterList *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        Decl *decl = list->decls[i];
        add_local(parser, decl);
        // A repeated name has been reported with the prototype.
        if (decl->name && (list->is_identifier_list || !lookup_in_scope(parser, decl->name)))
            bind_unlinked(parser, decl);
    }
    VEC_EACH (Binding, binding, list->other_bindings) {
        if (binding->decl)
            bind(parser, binding->name, binding->decl);
        else
            bind_tag(parser, binding->name, binding->type);
    }
    VEC_EACH (Decl *, temporary, parser->early_locals)
        add_local(parser, *temporary);
}

// C17 5.1.2.2.3. It does no harm in C89 either.
static void end_main(Parser *parser, Stmt *body) {
    Stmt **end = &body->body;
    while (*end)
        end = &(*end)->next;
    *end = new_stmt(parser, STMT_RETURN, body->end);
    (*end)->expr = new_int(parser, 0, body->end);
}

// A body that `is_kept` has its flow inspected when it turns out to be needed.
static Function *parse_body(Parser *parser, Decl *decl, const Declarator *declarator, bool is_kept) {
    Function *function = NEW(parser->tree, Function);
    function->decl = decl;
    function->type = declarator->type;
    if (!function->type->signature.has_prototype && decl->type->signature.has_prototype)
        function->type = decl->type;
    FunctionState state = {.tree = function};
    uint32_t errors_before = error_count(parser->context);
    parser->function = &state;
    parser->context->function_name = decl->name->text;
    enter_scope(parser);
    bind_parameters(parser, declarator->parameters);
    StmtList prologue = {0};
    append_stmt(&prologue, new_expression_stmt(parser, declarator->parameters->sizes));
    function->body = parse_function_body(parser, prologue);
    leave_scope_of(parser, function->body);
    check_jumps(parser);
    if (is_main(decl) && function->type->base->kind == TYPE_INT)
        end_main(parser, function->body);
    // gcc never looks at the paths of a function that it drops, so programs hold such faults unnoticed.
    bool may_be_dropped =
        decl->linkage == DECL_INTERNAL && !decl->is_used && has_attribute(decl->attributes, ATTRIBUTE_UNUSED);
    if (!is_kept && !may_be_dropped && !state.has_skipped_code && error_count(parser->context) == errors_before)
        inspect_flow(parser, function);
    parser->function = NULL;
    parser->context->function_name = NULL;
    return function;
}

void hand_over_function(Parser *parser, Function *function) {
    if (parser->client && !error_count(parser->context))
        parser->client->define_function(parser->client->data, function);
}

void parse_function_definition(Parser *parser, const Specifiers *specifiers, Declarator *declarator) {
    if (parser->function) {
        report(parser, declarator->location, "'%s' is a nested function, which hone does not support",
               declarator->name->text);
        if (source_position(parser->context, specifiers->location).column == 1)
            add_note(parser, current_function(parser)->decl->location, "or does '%s' lack a closing '}'?",
                     current_function(parser)->decl->name->text);
        if (!lookup_in_scope(parser, declarator->name))
            bind(parser, declarator->name,
                 new_decl(parser, DECL_STATIC, declarator->name, basic_type(parser, TYPE_ERROR), declarator->location));
        while (!at(parser, TOKEN_LEFT_BRACE) && !at(parser, TOKEN_END))
            advance(parser);
        unwind(parser);
        return;
    }
    check_implicit_int(parser, specifiers, declarator);
    if (declarator->parameters->is_identifier_list)
        declarator->type = old_style_type(parser, declarator);
    check_signature(parser, specifiers, declarator);
    const Decl *known = parser->warns_of_style ? lookup_linked(parser, declarator->name) : NULL;
    Decl previous = known ? *known : (Decl){0};
    Decl *decl = declare_linked(parser, specifiers, declarator, true);
    decl->is_defined = true;
    if (UNLIKELY(has_attribute(decl->attributes, ATTRIBUTE_WIDE_VECTORS)) && decl->linkage == DECL_EXTERNAL &&
        !decl->is_inline_only)
        check_wide_vectors(parser, decl->type, decl->location);
    if (parser->warns_of_style)
        inspect_definition(parser, decl, known ? &previous : NULL, declarator);
    Function *function = parse_body(parser, decl, declarator, specifiers->is_inline);
    // Whether an inline function is needed shows only at the end of the unit.
    if (specifiers->is_inline)
        decl->body = function;
    else
        hand_over_function(parser, function);
    if (decl->body && decl->is_required)
        VEC_PUSH(&parser->context->arena, parser->required, decl);
}
