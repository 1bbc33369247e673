// Macro definitions. A body is stored ready for substitution: parameters are numbered, `#` and `##` have become flags
// on their operands, and `__VA_OPT__(...)` is one token followed by its contents.
//
// Nearly all macros of system headers are never used, so their definitions are only skipped, and read on first use.
#include "preprocess/internal.h"

typedef struct {
    Preprocessor *pp;
    Macro *macro;
    TokenList *tokens; // The parameters at first, then the body.
    Token token;
} DefinitionReader;

static bool fail(DefinitionReader *reader, Location location, const char *message) {
    error_at(reader->pp->context, location, "%s", message);
    return false;
}

static bool add_parameter(DefinitionReader *reader, Name *name) {
    Context *context = reader->pp->context;
    if (name->parameter) {
        error_at(context, reader->token.location, "duplicate macro parameter '%s'", name->text);
        return false;
    }
    if (reader->tokens->count == MAX_MACRO_PARAMETERS)
        fatal_error(context, reader->token.location, "a macro may have at most %d parameters", MAX_MACRO_PARAMETERS);
    append_token(reader->pp, reader->tokens, (Token){.name = name});
    name->parameter = (uint16_t)reader->tokens->count;
    return true;
}

// parameters: ( [name {, name}] ) | ( {name ,} [name] ... )
static bool read_parameters(DefinitionReader *reader) {
    Preprocessor *pp = reader->pp;
    Token *token = &reader->token;
    lex(pp, token);
    do {
        lex(pp, token);
        if (token->kind == TOKEN_RIGHT_PAREN && reader->tokens->count == 0)
            return true;
        bool is_named = token->kind == TOKEN_IDENTIFIER;
        if (!is_named && token->kind != TOKEN_ELLIPSIS)
            return fail(reader, token->location, "expected a parameter name");
        if (!add_parameter(reader, is_named ? token->name : pp->va_args))
            return false;
        if (is_named)
            lex(pp, token);
        if (token->kind == TOKEN_ELLIPSIS) {
            reader->macro->is_variadic = true;
            if (is_named || pp->context->options.standard < STD_C99)
                warning_at(pp->context, WARNING_VARIADIC_MACROS, token->location, "%s",
                           is_named ? "ISO C does not allow named variadic macros" : "C89 has no variadic macros");
            lex(pp, token);
        }
    } while (token->kind == TOKEN_COMMA && !reader->macro->is_variadic);
    return token->kind == TOKEN_RIGHT_PAREN || fail(reader, token->location, "expected ')' after macro parameters");
}

static bool is_va_opt(const DefinitionReader *reader, const Token *token) {
    return token->kind == TOKEN_IDENTIFIER && token->name == reader->pp->va_opt && reader->macro->is_variadic;
}

static bool read_body(DefinitionReader *reader, bool in_va_opt);

// The current token is `__VA_OPT__`, and has been appended.
static bool read_va_opt(DefinitionReader *reader) {
    uint32_t start = reader->tokens->count;
    lex(reader->pp, &reader->token);
    if (reader->token.kind != TOKEN_LEFT_PAREN)
        return fail(reader, reader->token.location, "expected '(' after '__VA_OPT__'");
    if (!read_body(reader, true))
        return false;
    reader->tokens->items[start - 1].kind = TOKEN_VA_OPT;
    reader->tokens->items[start - 1].index = reader->tokens->count - start;
    return true;
}

// The current token is `#`. Moves on to its operand, and marks that.
static bool read_stringized(DefinitionReader *reader) {
    Preprocessor *pp = reader->pp;
    Lexer after_hash = pp->lexer;
    Token operand;
    lex(pp, &operand);
    if (is_va_opt(reader, &operand) || (operand.kind == TOKEN_IDENTIFIER && operand.name->parameter)) {
        operand.flags = (reader->token.flags & TOKEN_AFTER_SPACE) | TOKEN_STRINGIZE;
        reader->token = operand;
        return true;
    }
    pp->lexer = after_hash;
    return pp->options->assembly || fail(reader, reader->token.location, "'#' is not followed by a macro parameter");
}

static bool append_operand(DefinitionReader *reader, bool in_va_opt) {
    Preprocessor *pp = reader->pp;
    Token *token = &reader->token;
    if (token->kind == TOKEN_HASH && reader->macro->is_function && !read_stringized(reader))
        return false;
    if (token->kind == TOKEN_IDENTIFIER && token->name->parameter) {
        token->kind = TOKEN_PARAMETER;
        token->index = token->name->parameter - 1u;
    } else if (token->kind == TOKEN_IDENTIFIER && token->name == pp->va_args) {
        warning_at(pp->context, WARNING_CONSTRAINT, token->location, "'__VA_ARGS__' needs a '...' parameter");
    }
    append_token(pp, reader->tokens, *token);
    if (!is_va_opt(reader, token))
        return true;
    return in_va_opt ? fail(reader, token->location, "'__VA_OPT__' may not be nested") : read_va_opt(reader);
}

// Reads to the end of the line, or to the `)` of `__VA_OPT__`.
static bool read_body(DefinitionReader *reader, bool in_va_opt) {
    static const char misplaced_paste[] = "'##' cannot stand at either end of a macro's body";
    TokenList *tokens = reader->tokens;
    Token *token = &reader->token;
    uint32_t start = tokens->count;
    uint32_t last_operand = start;
    for (int depth = 0;;) {
        lex(reader->pp, token);
        depth += (token->kind == TOKEN_LEFT_PAREN) - (token->kind == TOKEN_RIGHT_PAREN);
        if (token->kind == TOKEN_END || (in_va_opt && depth < 0))
            break;
        if (tokens->count == start)
            token->flags &= ~TOKEN_AFTER_SPACE;
        if (token->kind != TOKEN_HASH_HASH) {
            last_operand = tokens->count;
            if (!append_operand(reader, in_va_opt))
                return false;
        } else if (tokens->count == start) {
            return fail(reader, token->location, misplaced_paste);
        } else {
            tokens->items[last_operand].flags |= TOKEN_PASTE_NEXT;
            reader->macro->has_paste = true;
        }
    }
    if (in_va_opt && token->kind == TOKEN_END)
        return fail(reader, token->location, "unterminated '__VA_OPT__'");
    if (tokens->count > start && (tokens->items[last_operand].flags & TOKEN_PASTE_NEXT))
        return fail(reader, token->location, misplaced_paste);
    return true;
}

// Reads from the lexer's cursor, which is just behind the name. After an error the body is empty.
static bool read_parameters_and_body(Preprocessor *pp, Macro *macro) {
    DefinitionReader reader = {.pp = pp, .macro = macro, .tokens = acquire_list(pp)};
    TokenList *tokens = reader.tokens;
    bool is_valid = !macro->is_function || read_parameters(&reader);
    macro->parameter_count = (uint16_t)tokens->count;
    macro->parameters = NEW_UNSET_ARRAY(&pp->arena, Name *, tokens->count);
    for (uint32_t i = 0; i < tokens->count; i++)
        macro->parameters[i] = tokens->items[i].name;

    tokens->count = 0;
    is_valid = is_valid && read_body(&reader, false);
    macro->body_count = is_valid ? tokens->count : 0;
    macro->body = arena_copy(&pp->arena, tokens->items, macro->body_count * sizeof(Token));
    for (uint32_t i = 0; i < macro->parameter_count; i++)
        macro->parameters[i]->parameter = 0;
    release_list(pp, tokens);
    return is_valid;
}

void read_definition(Preprocessor *pp, Macro *macro) {
    if (macro->body)
        return;
    const SourceRegion *region = source_region(pp->context, macro->location);
    const SourceFile *file = region->file;
    Lexer interrupted = pp->lexer;
    pp->lexer = lexer_at(file->text, file->text + file->size, region->start - region->offset);
    pp->lexer.cursor = macro->source;
    pp->lexer.in_directive = true;
    read_parameters_and_body(pp, macro);
    pp->lexer = interrupted;
}

static bool same_token(const Token *a, const Token *b) {
    if (a->kind != b->kind || a->flags != b->flags)
        return false;
    if (a->kind == TOKEN_PARAMETER || a->kind == TOKEN_VA_OPT)
        return a->index == b->index;
    Spelling first = token_spelling(a);
    Spelling second = token_spelling(b);
    return first.length == second.length && memcmp(first.text, second.text, first.length) == 0;
}

static bool same_definition(const Macro *a, const Macro *b) {
    if (a->is_function != b->is_function || a->is_variadic != b->is_variadic ||
        a->parameter_count != b->parameter_count || a->body_count != b->body_count ||
        memcmp(a->parameters, b->parameters, a->parameter_count * sizeof(Name *)) != 0)
        return false;
    for (uint32_t i = 0; i < a->body_count; i++)
        if (!same_token(&a->body[i], &b->body[i]))
            return false;
    return true;
}

static void check_redefinition(Preprocessor *pp, Macro *old, Macro *macro) {
    Context *context = pp->context;
    if (old->dynamic) {
        warning_at(context, WARNING_BUILTIN_MACRO_REDEFINED, macro->location, "'%s' redefined", macro->name->text);
        return;
    }
    if (!warning_enabled(context, WARNING_CONSTRAINT, macro->location))
        return;
    read_definition(pp, old);
    read_definition(pp, macro);
    if (same_definition(old, macro))
        return;
    warning_at(context, WARNING_CONSTRAINT, macro->location, "'%s' redefined", macro->name->text);
    note_at(context, old->location, "the previous definition is here");
}

Name *read_macro_name(Preprocessor *pp, const Token *directive, Token *token) {
    lex(pp, token);
    if (token->kind == TOKEN_END)
        error_at(pp->context, token->location, "no macro name given in #%s", directive->name->text);
    else if (token->kind != TOKEN_IDENTIFIER)
        error_at(pp->context, token->location, "macro names must be identifiers");
    else if (token->name == pp->defined && directive->name->special >= DIRECTIVE_DEFINE)
        error_at(pp->context, token->location, "'defined' cannot be the name of a macro");
    else if (!is_poisoned(pp, token))
        return token->name;
    return NULL;
}

static bool prints_definitions(const Preprocessor *pp) {
    return pp->printer && pp->options->macro_dump == MACRO_DUMP_IN_PLACE;
}

void define_directive(Preprocessor *pp, const Token *directive) {
    Token token;
    Name *name = read_macro_name(pp, directive, &token);
    if (!name)
        return;
    Lexer *lexer = &pp->lexer;
    Macro *macro = arena_allocate(&pp->arena, sizeof(Macro));
    *macro = (Macro){.name = name, .source = lexer->cursor, .location = token.location};
    macro->is_function = *macro->source == '(' || (*macro->source == '\\' && *skip_splices(macro->source) == '(');
    if (current_inclusion(pp)->region.is_system)
        lexer->cursor = skip_line(pp, lexer->cursor);
    else if (!read_parameters_and_body(pp, macro))
        return;
    macro->extent = lexer_location(lexer, lexer->cursor) - macro->location;
    if (name->macro)
        check_redefinition(pp, name->macro, macro);
    name->macro = macro;
    note_macro_change(pp, name, directive->location);
    if (prints_definitions(pp))
        write_definition(pp, macro, print_directive(pp, directive->location));
}

void undef_directive(Preprocessor *pp, const Token *directive) {
    Token token;
    Name *name = read_macro_name(pp, directive, &token);
    if (!name)
        return;
    if (name->macro && name->macro->dynamic)
        warning_at(pp->context, WARNING_BUILTIN_MACRO_REDEFINED, token.location, "undefining '%s'", name->text);
    name->macro = NULL;
    note_macro_change(pp, name, directive->location);
    if (prints_definitions(pp))
        buffer_format(print_directive(pp, directive->location), "#undef %s", name->text);
    end_directive(pp, directive);
}

static void write_body(const Macro *macro, const Token *token, const Token *end, Buffer *output) {
    for (; token < end; token++) {
        unsigned flags = token->flags;
        buffer_add_string(output, flags & TOKEN_AFTER_SPACE ? " " : "");
        buffer_add_string(output, flags & TOKEN_STRINGIZE ? "#" : "");
        if (token->kind == TOKEN_PARAMETER) {
            buffer_add_string(output, macro->parameters[token->index]->text);
        } else if (token->kind == TOKEN_VA_OPT) {
            buffer_add_string(output, "__VA_OPT__(");
            write_body(macro, token + 1, token + 1 + token->index, output);
            buffer_add_byte(output, ')');
            token += token->index;
        } else {
            add_spelling(output, token);
        }
        buffer_add_string(output, flags & TOKEN_PASTE_NEXT ? " ##" : "");
    }
}

void write_definition(Preprocessor *pp, Macro *macro, Buffer *output) {
    read_definition(pp, macro);
    buffer_format(output, "#define %s%s", macro->name->text, macro->is_function ? "(" : "");
    for (uint32_t i = 0; i < macro->parameter_count; i++) {
        Name *parameter = macro->parameters[i];
        buffer_format(output, "%s%s", i ? "," : "", parameter == pp->va_args ? "" : parameter->text);
    }
    buffer_add_string(output, macro->is_variadic ? "...) " : macro->is_function ? ") " : " ");
    write_body(macro, macro->body, macro->body + macro->body_count, output);
}
