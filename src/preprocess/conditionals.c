// #if and its kin, the skipping of false groups, and the detection of include guards.
#include "preprocess/internal.h"

// ---- Include guards: a file that is nothing but `#ifndef X ... #endif`, or `#if !defined X ... #endif`

static bool is_first_in_file(Preprocessor *pp) {
    const Inclusion *inclusion = current_inclusion(pp);
    return inclusion->directive_count == 1 && pp->inclusions.count > 1 &&
           lexer_location(&pp->lexer, skip_blanks(pp, inclusion->file->source.text, true)) == pp->directive_start;
}

static bool lexes_as(Preprocessor *pp, Token *token, TokenKind kind) {
    lex(pp, token);
    return token->kind == kind;
}

// Reads the rest of the directive, and gives X if it only asks whether X is undefined.
static Name *read_guard_condition(Preprocessor *pp, Directive code) {
    Token name;
    Token token;
    if (code == DIRECTIVE_IFDEF)
        return NULL;
    if (code == DIRECTIVE_IF &&
        !(lexes_as(pp, &token, TOKEN_BANG) && lexes_as(pp, &token, TOKEN_IDENTIFIER) && token.name == pp->defined))
        return NULL;
    bool has_paren = lexes_as(pp, &name, TOKEN_LEFT_PAREN);
    if (has_paren)
        lex(pp, &name);
    if (name.kind != TOKEN_IDENTIFIER || (has_paren && !lexes_as(pp, &token, TOKEN_RIGHT_PAREN)))
        return NULL;
    return lexes_as(pp, &token, TOKEN_END) ? name.name : NULL;
}

static Name *possible_guard(Preprocessor *pp, Directive code) {
    if (!is_first_in_file(pp))
        return NULL;
    Lexer start = pp->lexer;
    Name *guard = read_guard_condition(pp, code);
    pp->lexer = start;
    return guard;
}

// ---- Groups

static bool test_condition(Preprocessor *pp, const Token *directive) {
    Directive code = directive->name->special;
    bool holds;
    if (code == DIRECTIVE_IF || code == DIRECTIVE_ELIF) {
        holds = evaluate_condition(pp) != 0;
    } else {
        Token token;
        Name *name = read_macro_name(pp, directive, &token);
        holds = name && (name->macro != NULL) == (code == DIRECTIVE_IFDEF || code == DIRECTIVE_ELIFDEF);
        if (name)
            end_directive(pp, directive);
    }
    abandon_directive(pp);
    return holds;
}

// Handles #elif, #else or #endif, and returns whether the lines behind it count.
static bool next_group(Preprocessor *pp, const Token *directive) {
    Conditional *conditional = &VEC_LAST(pp->conditionals);
    Directive code = directive->name->special;
    if (code == DIRECTIVE_ENDIF) {
        end_directive(pp, directive);
        if (conditional->guard && skip_blanks(pp, pp->lexer.cursor, true) == pp->lexer.end)
            current_inclusion(pp)->file->guard = conditional->guard;
        pp->conditionals.count--;
        return true;
    }
    if (conditional->has_else) {
        error_at(pp->context, directive->location, "#%s after #else", directive->name->text);
        note_at(pp->context, conditional->location, "the conditional began here");
    }
    conditional->guard = NULL;
    if (code == DIRECTIVE_ELSE) {
        conditional->has_else = true;
        end_directive(pp, directive);
    }
    bool is_taken = !conditional->was_taken && (code == DIRECTIVE_ELSE || test_condition(pp, directive));
    conditional->was_taken |= is_taken;
    abandon_directive(pp);
    return is_taken;
}

// If the line at `p` is a directive that may be a conditional, returns where its name starts.
static const char *conditional_name(Preprocessor *pp, const char *p) {
    if (*p == '#')
        p++;
    else if (*p == '%' && pp->has_digraphs && *skip_splices(p + 1) == ':')
        p = skip_splices(p + 1) + 1;
    else
        return NULL;
    p = skip_blanks(pp, p, false);
    return *p == 'i' || *p == 'e' ? p : NULL;
}

// Skips to the directive that ends the current group, and reads its name. Returns false at the end of the file.
static bool find_group_end(Preprocessor *pp, Token *directive) {
    Lexer *lexer = &pp->lexer;
    uint32_t depth = 0;
    for (const char *p = lexer->cursor; (p = skip_blanks(pp, p, true)) < lexer->end; p = skip_line(pp, p)) {
        const char *name = conditional_name(pp, p);
        if (!name)
            continue;
        lexer->cursor = name;
        lex(pp, directive);
        p = lexer->cursor;
        Directive code = directive->kind == TOKEN_IDENTIFIER ? directive->name->special : DIRECTIVE_NONE;
        if (code == DIRECTIVE_NONE || code > DIRECTIVE_ENDIF)
            continue;
        if (code <= DIRECTIVE_IFNDEF) {
            depth++;
        } else if (depth == 0) {
            lexer->in_directive = true;
            return true;
        } else if (code == DIRECTIVE_ENDIF) {
            depth--;
        }
    }
    lexer->cursor = lexer->end;
    return false;
}

static void skip_false_groups(Preprocessor *pp) {
    Token directive;
    while (find_group_end(pp, &directive) && !next_group(pp, &directive))
        continue;
}

void open_conditional(Preprocessor *pp, const Token *directive) {
    Conditional conditional = {.location = directive->location, .guard = possible_guard(pp, directive->name->special)};
    conditional.was_taken = test_condition(pp, directive);
    VEC_PUSH(&pp->arena, pp->conditionals, conditional);
    if (!conditional.was_taken)
        skip_false_groups(pp);
}

void continue_conditional(Preprocessor *pp, const Token *directive) {
    if (pp->conditionals.count == current_inclusion(pp)->conditional_depth)
        error_at(pp->context, directive->location, "#%s without #if", directive->name->text);
    else if (!next_group(pp, directive))
        skip_false_groups(pp);
}

void close_conditionals_of_file(Preprocessor *pp) {
    while (pp->conditionals.count > current_inclusion(pp)->conditional_depth)
        error_at(pp->context, VEC_POP(pp->conditionals).location, "unterminated conditional: #endif is missing");
}
