// Declarations (C17 6.7): what each declarator declares, and what has to run where it stands in a block.
#include "front/syntax.h"

#include "target/target.h"

// One declarator of a declaration.
typedef struct {
    Parser *parser;
    const Specifiers *specifiers;
    Declarator declarator;
    Expr *value;   // The initializer, if it was read to infer the type.
    StmtList *out; // Null at file scope.
    bool has_initializer;
} Declaration;

static void reject(const Declaration *declaration, const char *problem) {
    report(declaration->parser, declaration->declarator.location, "'%s' %s", declaration->declarator.name->text,
           problem);
}

static Decl *new_unlinked(const Declaration *declaration, DeclKind kind, Type *type) {
    Parser *parser = declaration->parser;
    const Declarator *declarator = &declaration->declarator;
    Decl *decl = new_decl(parser, kind, declarator->name, type, declarator->location);
    decl->attributes = keep_attributes(parser, &declarator->attributes);
    decl->is_block_scope = parser->depth != 0;
    if (UNLIKELY(decl->attributes->rare->alias) && kind != DECL_TYPEDEF)
        reject(declaration, "has no linkage, and cannot be an alias");
    bind_unlinked(parser, decl);
    if (type->is_variably_modified && parser->function)
        add_jump_barrier(parser, decl, decl->location);
    return decl;
}

// False after an error.
static bool check_complete(Parser *parser, Decl *decl) {
    if (LIKELY(decl->type->is_complete))
        return true;
    report(parser, decl->location, "variable '%s' has the incomplete type %s", decl->name->text,
           quoted(parser, decl->type));
    decl->type = basic_type(parser, TYPE_ERROR);
    return false;
}

// Null if there is no initializer, and for a static object.
static Initializer *initialize(const Declaration *declaration, Decl *decl) {
    Parser *parser = declaration->parser;
    decl->is_constexpr = declaration->specifiers->is_constexpr;
    if (decl->is_constexpr && decl->type->qualifiers != QUALIFIER_CONST)
        reject(declaration, "is 'constexpr', and cannot be volatile, atomic or restrict-qualified");
    if (!declaration->has_initializer) {
        if (decl->is_constexpr)
            reject(declaration, "is 'constexpr' but has no initializer");
        return NULL;
    }
    if (!is_array(decl->type))
        check_complete(parser, decl);
    return parse_initializer(parser, decl, declaration->value);
}

// ---- Typedefs and functions ----

static void declare_typedef(const Declaration *declaration) {
    const Declarator *declarator = &declaration->declarator;
    Type *type = attributed_type(declaration->parser, declarator->type, &declarator->attributes, declarator->name);
    if (declaration->specifiers->alignas_value)
        reject(declaration, "is a typedef, and cannot have '_Alignas'");
    new_unlinked(declaration, DECL_TYPEDEF, type);
}

static void declare_function(const Declaration *declaration) {
    Parser *parser = declaration->parser;
    const Specifiers *specifiers = declaration->specifiers;
    const Declarator *declarator = &declaration->declarator;
    unsigned storage = specifiers->storage;
    if (storage == KEYWORD_AUTO && parser->depth)
        reject(declaration, "is a nested function, which hone does not support");
    else if (storage > KEYWORD_STATIC || (storage == KEYWORD_STATIC && parser->depth) || specifiers->is_thread_local ||
             specifiers->is_constexpr)
        reject(declaration, "is a function, and cannot have this storage class");
    if (declarator->parameters && declarator->parameters->is_identifier_list && declarator->parameters->count)
        warn(parser, WARNING_CONSTRAINT, declarator->location,
             "parameter names without types in a function declaration");
    Decl *decl = declare_linked(parser, specifiers, declarator, false);
    decl->was_prototyped |= declarator->type->signature.has_prototype;
}

// ---- Objects ----

static void declare_linked_object(const Declaration *declaration) {
    Parser *parser = declaration->parser;
    const Specifiers *specifiers = declaration->specifiers;
    const Declarator *declarator = &declaration->declarator;
    bool is_extern = specifiers->storage == KEYWORD_EXTERN, has_initializer = declaration->has_initializer;
    if (specifiers->storage == KEYWORD_REGISTER && declarator->attributes.values.rare->asm_name)
        reject(declaration, "is a global register variable, which hone does not support");
    else if (specifiers->storage > KEYWORD_STATIC)
        reject(declaration, "is at file scope, and cannot be 'auto' or 'register'");
    else if (declarator->type->is_variably_modified)
        reject(declaration, "has linkage, and cannot have a variably modified type");
    else if (has_initializer && parser->depth)
        reject(declaration, "is 'extern' in a block, and cannot have an initializer");
    else if (has_initializer && is_extern && !(declarator->type->qualifiers & QUALIFIER_CONST))
        warn(parser, WARNING_OTHER, declarator->location, "'%s' is initialized and declared 'extern'",
             declarator->name->text);
    Decl *decl = declare_linked(parser, specifiers, declarator, has_initializer);
    if (decl->attributes->rare->alias || (is_extern && !has_initializer))
        return;
    if (!decl->is_defined) {
        VEC_PUSH(&parser->context->arena, parser->objects, decl);
        decl->is_defined = decl->is_tentative = true;
        decl->location = declarator->location;
    }
    initialize(declaration, decl);
    decl->is_tentative &= !has_initializer;
}

static void declare_static_local(const Declaration *declaration) {
    Parser *parser = declaration->parser;
    Decl *decl = new_unlinked(declaration, DECL_STATIC, declaration->declarator.type);
    decl->is_thread_local = declaration->specifiers->is_thread_local;
    if (decl->type->has_variable_size)
        reject(declaration, "is static, and cannot have a variable length");
    add_static_object(parser, decl);
    initialize(declaration, decl);
    check_complete(parser, decl);
    decl->is_defined = true;
}

// `call` is as in Cleanup.
static Cleanup *push_cleanup(Parser *parser, Decl *variable, Expr *call) {
    FunctionState *function = parser->function;
    Cleanup *cleanup = NEW(parser->tree, Cleanup), *outer = function->cleanups;
    *cleanup = (Cleanup){outer, outer ? outer->depth + 1 : 1, function->tree->cleanup_count++, variable, call};
    return function->cleanups = cleanup;
}

static Expr *build_cleanup_call(Parser *parser, Decl *variable) {
    Location location = variable->location;
    Expr **arguments = NEW(parser->tree, Expr *);
    arguments[0] = build_address(parser, new_variable(parser, variable, location), location);
    variable->is_used = true;
    variable->read_count = UINT8_MAX;
    return build_call(parser, new_variable(parser, variable->attributes->rare->cleanup, location), arguments, 1,
                      location);
}

static void check_register_name(const Declaration *declaration, Decl *decl) {
    Parser *parser = declaration->parser;
    const char *name = decl->attributes->rare->asm_name;
    if (decl->is_register && !parser->context->target->is_register_name(name)) {
        report(parser, decl->location, "unknown register name '%s'", name);
    } else if (!decl->is_register) {
        RareAttributes *rare;
        warn(parser, WARNING_OTHER, decl->location, "the assembler name of the local '%s' is ignored",
             decl->name->text);
        decl->attributes = copy_attributes(parser, decl->attributes, &rare);
        rare->asm_name = NULL;
    }
}

static void declare_local(const Declaration *declaration) {
    Parser *parser = declaration->parser;
    Decl *decl = new_unlinked(declaration, DECL_LOCAL, declaration->declarator.type);
    decl->is_register = declaration->specifiers->storage == KEYWORD_REGISTER;
    add_local(parser, decl);
    if (declaration->specifiers->is_thread_local)
        reject(declaration, "is thread-local, and so must be 'static' or 'extern'");
    if (UNLIKELY(decl->attributes->rare->asm_name))
        check_register_name(declaration, decl);
    if (UNLIKELY(decl->attributes->rare->section))
        reject(declaration, "is a local, and cannot be put in a section");
    if (UNLIKELY(has_attribute(decl->attributes, ATTRIBUTE_WEAK)))
        reject(declaration, "is a local, and cannot be weak");
    Stmt *stmt = new_stmt(parser, STMT_DECLARATION, decl->location);
    stmt->decl = decl;
    append_stmt(declaration->out, stmt);
    if (decl->type->has_variable_size)
        stmt->cleanup = push_cleanup(parser, decl, NULL);
    stmt->initializer = initialize(declaration, decl);
    if (check_complete(parser, decl) && decl->attributes->rare->cleanup)
        stmt->cleanup = push_cleanup(parser, decl, build_cleanup_call(parser, decl));
}

// ---- Declarations ----

// __auto_type name = value
static void infer_type(Declaration *declaration) {
    Parser *parser = declaration->parser;
    Declarator *declarator = &declaration->declarator;
    if (!declaration->has_initializer || declarator->type != declaration->specifiers->type) {
        reject(declaration, "has an inferred type, and needs to be a plain name with an initializer");
        return;
    }
    bool was_constant = parser->in_static_initializer;
    parser->in_static_initializer = !parser->function || declaration->specifiers->storage == KEYWORD_STATIC;
    declaration->value = value_of(parser, parse_assignment(parser));
    parser->in_static_initializer = was_constant;
    declarator->type =
        qualified_type(&parser->types, declaration->value->type->unqualified, declarator->type->qualifiers);
}

static void declare(Declaration *declaration) {
    Parser *parser = declaration->parser;
    const Specifiers *specifiers = declaration->specifiers;
    Declarator *declarator = &declaration->declarator;
    unsigned storage = specifiers->storage;
    if (UNLIKELY(specifiers->infers_type))
        infer_type(declaration);
    if (UNLIKELY(specifiers->is_constexpr))
        declarator->type = qualified_type(&parser->types, declarator->type, QUALIFIER_CONST);
    if (UNLIKELY(specifiers->is_inline) && (storage == KEYWORD_TYPEDEF || !is_function(declarator->type)))
        warn(parser, WARNING_CONSTRAINT, declarator->location, "'%s' is declared 'inline', but is not a function",
             declarator->name->text);
    if (storage == KEYWORD_TYPEDEF || is_function(declarator->type)) {
        (storage == KEYWORD_TYPEDEF ? declare_typedef : declare_function)(declaration);
        if (declaration->has_initializer) {
            reject(declaration, "is not a variable, and cannot have an initializer");
            unwind(parser);
        }
    } else if (!declaration->out || storage == KEYWORD_EXTERN) {
        declare_linked_object(declaration);
    } else if (storage == KEYWORD_STATIC || (specifiers->is_constexpr && is_aggregate(declarator->type))) {
        declare_static_local(declaration);
    } else {
        declare_local(declaration);
    }
    if (parser->warns_of_style && parser->depth && (storage == KEYWORD_EXTERN || declarator->parameters) &&
        storage != KEYWORD_TYPEDEF)
        warn(parser, WARNING_NESTED_EXTERNS, declarator->location, "nested extern declaration of '%s'",
             declarator->name->text);
}

// _Static_assert(constant [, message]);
void parse_static_assert(Parser *parser) {
    Location location = parser->token.location;
    note_feature(parser, STD_C11, location, "'_Static_assert'");
    advance(parser);
    expect(parser, TOKEN_LEFT_PAREN);
    Expr *condition = parse_integer_constant(parser, "the condition of a static assertion");
    const char *message = NULL;
    if (accept(parser, TOKEN_COMMA))
        message = parse_text(parser);
    else
        note_feature(parser, STD_C23, location, "a static assertion with no message");
    expect(parser, TOKEN_RIGHT_PAREN);
    if (condition && wide_is_zero(condition->bits)) {
        underline(parser, condition);
        report(parser, location, "static assertion failed%s%s", message ? ": " : "", message ? message : "");
    }
    expect(parser, TOKEN_SEMICOLON);
}

static void check_empty_declaration(Parser *parser, const Specifiers *specifiers) {
    const Type *type = specifiers->type;
    if (is_error_type(type) || (specifiers->has_implicit_int && specifiers->has_attributes))
        return;
    if (!specifiers->has_tag_specifier || (is_record(type) && !type->record->tag))
        warn(parser, WARNING_CONSTRAINT, specifiers->location, "declaration does not declare anything");
    else if (specifiers->storage)
        warn(parser, WARNING_OTHER, specifiers->location, "useless storage class in an empty declaration");
}

static bool at_function_body(Parser *parser, const Declarator *declarator) {
    if (!declarator->parameters)
        return false;
    return at(parser, TOKEN_LEFT_BRACE) || (declarator->parameters->is_identifier_list &&
                                            declarator->parameters->count && starts_declaration(&parser->token));
}

// Returns whether a function definition took the place of the declarators.
static bool parse_declarators(Parser *parser, const Specifiers *specifiers, StmtList *out) {
    for (bool is_first = true; is_first || accept(parser, TOKEN_COMMA); is_first = false) {
        Declaration declaration;
        declaration.parser = parser;
        declaration.specifiers = specifiers;
        declaration.value = NULL;
        declaration.out = out;
        parse_declarator(parser, out ? IN_BLOCK : IN_FILE, specifiers, &declaration.declarator);
        if (!declaration.declarator.name)
            break;
        if (is_first && at_function_body(parser, &declaration.declarator)) {
            parse_function_definition(parser, specifiers, &declaration.declarator);
            return true;
        }
        if (specifiers->is_empty && !at(parser, TOKEN_SEMICOLON) && !at(parser, TOKEN_COMMA) &&
            !at(parser, TOKEN_ASSIGN))
            syntax_error(parser, "';'");
        check_implicit_int(parser, specifiers, &declaration.declarator);
        if (out)
            append_stmt(out, new_expression_stmt(parser, take_pending_sizes(parser)));
        declaration.has_initializer = accept(parser, TOKEN_ASSIGN);
        declare(&declaration);
    }
    return false;
}

void parse_declaration(Parser *parser, const AttributeList *leading, StmtList *out) {
    if (accept(parser, KEYWORD_EXTENSION)) {
        parser->extension++;
        parse_declaration(parser, leading, out);
        parser->extension--;
        return;
    }
    if (at(parser, KEYWORD_STATIC_ASSERT)) {
        parse_static_assert(parser);
        return;
    }
    Expr *outer_sizes = take_pending_sizes(parser);
    Specifiers specifiers;
    parse_specifiers(parser, out ? IN_BLOCK : IN_FILE, leading, &specifiers);
    // The body of an inline function is kept, and so must be its parameters.
    if (specifiers.is_inline && !out)
        parser->tree = &parser->context->arena;
    if (accept(parser, TOKEN_SEMICOLON))
        check_empty_declaration(parser, &specifiers);
    else if (!parse_declarators(parser, &specifiers, out))
        expect(parser, TOKEN_SEMICOLON);
    if (out)
        append_stmt(out, new_expression_stmt(parser, parser->pending_sizes));
    parser->pending_sizes = outer_sizes;
}
