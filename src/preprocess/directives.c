// Dispatches directives, and holds the small ones: #line and line markers, #error, #warning and #ident.
#include "preprocess/internal.h"
#include "preprocess/unicode.h"
#include "support/suggestion.h"

static void drop_frames(Preprocessor *pp) {
    while (pp->frame)
        pop_frame(pp);
}

void abandon_directive(Preprocessor *pp) {
    Lexer *lexer = &pp->lexer;
    if (!lexer->in_directive)
        return;
    drop_frames(pp);
    if (*lexer->cursor != '\n')
        lexer->cursor = skip_line(pp, lexer->cursor);
    lexer->cursor += *lexer->cursor == '\n';
    lexer->flags = TOKEN_STARTS_LINE;
    lexer->in_directive = false;
}

void end_directive(Preprocessor *pp, const Token *directive) {
    if (pp->frame || *pp->lexer.cursor != '\n') {
        Directive code = directive->name->special;
        Token token;
        (code >= DIRECTIVE_INCLUDE ? read_expanded : read_token)(pp, &token);
        Warning warning = code == DIRECTIVE_ELSE || code == DIRECTIVE_ENDIF ? WARNING_ENDIF_LABELS : WARNING_CONSTRAINT;
        if (token.kind != TOKEN_END)
            warning_at(pp->context, warning, token.location, "extra tokens at end of #%s directive",
                       directive->name->text);
    }
    abandon_directive(pp);
}

const char *string_value(Preprocessor *pp, const Token *string) {
    const char *end = string->text + token_length(string) - 1;
    char *value = arena_allocate(&pp->arena, token_length(string));
    char *next = value;
    for (const char *p = string->text + 1; p < end;)
        *next++ = (char)decode_character(&p, false);
    *next = '\0';
    return value;
}

// ---- #line

static bool read_line_number(Preprocessor *pp, const Token *token, uint32_t *line) {
    uint64_t value = 0;
    bool is_valid = token->kind == TOKEN_NUMBER;
    for (uint32_t i = 0; is_valid && i < token_length(token); i++) {
        if (token->text[i] != '\'')
            value = value * 10 + digit_value(token->text[i]);
        is_valid = (digit_value(token->text[i]) < 10 || token->text[i] == '\'') && value <= UINT32_MAX;
    }
    if (!is_valid)
        error_at(pp->context, token->location, "'%.*s' is not a valid line number", SPELLED(token));
    *line = (uint32_t)value;
    return is_valid;
}

// Reads the file name, if there is one, into the region.
static bool read_line_path(Preprocessor *pp, SourceRegion *region) {
    Token token;
    read_expanded(pp, &token);
    if (is_plain_string(&token))
        region->path = intern_string(pp->context, string_value(pp, &token))->text;
    else if (token.kind != TOKEN_END)
        error_at(pp->context, token.location, "'%.*s' is not a valid file name", SPELLED(&token));
    return token.kind == TOKEN_END || is_plain_string(&token);
}

// The directive has ended; the next line is to have this number.
static void renumber(Preprocessor *pp, SourceRegion region, uint32_t line, FileChange change) {
    uint32_t last_byte = (uint32_t)(pp->lexer.cursor - 1 - region.file->text);
    region.line_shift = (int32_t)(line - source_file_line(pp->context, region.file, last_byte).number - 1);
    begin_region(pp, region, change);
}

static void line_directive(Preprocessor *pp, const Token *directive) {
    SourceRegion region = current_inclusion(pp)->region;
    Token number;
    read_expanded(pp, &number);
    uint32_t line;
    if (!read_line_number(pp, &number, &line) || !read_line_path(pp, &region))
        return;
    end_directive(pp, directive);
    renumber(pp, region, line, FILE_RENAMED);
}

// # line ["path" {flag}], where the flags are 1: an included file begins, 2: its includer goes on, 3: a system header.
static void line_marker(Preprocessor *pp, const Token *number) {
    SourceRegion region = current_inclusion(pp)->region;
    uint32_t line;
    bool has_path = *skip_blanks(pp, pp->lexer.cursor, false) != '\n';
    if (!read_line_number(pp, number, &line) || !read_line_path(pp, &region))
        return;
    region.is_system &= !has_path;
    FileChange change = FILE_RENAMED;
    Token flag;
    for (read_token(pp, &flag); flag.kind != TOKEN_END; read_token(pp, &flag)) {
        unsigned value = flag.kind == TOKEN_NUMBER && token_length(&flag) == 1 ? digit_value(flag.text[0]) : 0;
        if (value < 1 || value > 4) {
            error_at(pp->context, flag.location, "invalid flag '%.*s' in a line marker", SPELLED(&flag));
            return;
        }
        change = value <= FILE_RESUMED ? (FileChange)value : change;
        region.is_system |= value == 3;
    }
    // Preprocessed text opens with the name of its source, which the object file is to bear.
    if (pp->options->preprocessed && pp->directive_start == pp->context->sources->regions.items[0].start)
        pp->context->options.input_name = region.path;
    if (change == FILE_ENTERED)
        region.included_at = number->location;
    else if (change == FILE_RESUMED && region.included_at)
        region.included_at = source_region(pp->context, region.included_at)->included_at;
    abandon_directive(pp);
    renumber(pp, region, line, change);
}

// ---- Messages

static void message_directive(Preprocessor *pp, const Token *directive) {
    Buffer *message = &pp->pasted;
    message->size = 0;
    Token token;
    for (lex(pp, &token); token.kind != TOKEN_END; lex(pp, &token)) {
        if (message->size == 0 || (token.flags & TOKEN_AFTER_SPACE))
            buffer_add_byte(message, ' ');
        add_spelling(message, &token);
    }
    if (directive->name->special == DIRECTIVE_ERROR)
        error_at(pp->context, directive->location, "#error%s", buffer_string(message));
    else
        warning_at(pp->context, WARNING_CPP, directive->location, "#warning%s", buffer_string(message));
}

// The string is only a remark about the object file, and is kept in preprocessed text alone.
static void ident_directive(Preprocessor *pp, const Token *directive) {
    Token string;
    read_expanded(pp, &string);
    if (!is_plain_string(&string)) {
        error_at(pp->context, string.location, "#%s needs a string literal", directive->name->text);
        return;
    }
    if (pp->printer)
        buffer_format(print_directive(pp, directive->location), "#ident %.*s", SPELLED(&string));
    end_directive(pp, directive);
}

// ---- Dispatch

enum { IS_EXTENSION = 1, IS_C23 = 2, RUNS_WHEN_PREPROCESSED = 4, CHANGES_INPUT = 8 };

static const struct {
    const char *name;
    void (*run)(Preprocessor *pp, const Token *directive);
    unsigned traits;
} directives[DIRECTIVE_COUNT] = {
    [DIRECTIVE_IF] = {"if", open_conditional, 0},
    [DIRECTIVE_IFDEF] = {"ifdef", open_conditional, 0},
    [DIRECTIVE_IFNDEF] = {"ifndef", open_conditional, 0},
    [DIRECTIVE_ELIF] = {"elif", continue_conditional, 0},
    [DIRECTIVE_ELIFDEF] = {"elifdef", continue_conditional, IS_C23},
    [DIRECTIVE_ELIFNDEF] = {"elifndef", continue_conditional, IS_C23},
    [DIRECTIVE_ELSE] = {"else", continue_conditional, 0},
    [DIRECTIVE_ENDIF] = {"endif", continue_conditional, 0},
    [DIRECTIVE_DEFINE] = {"define", define_directive, 0},
    [DIRECTIVE_UNDEF] = {"undef", undef_directive, 0},
    [DIRECTIVE_INCLUDE] = {"include", include_directive, CHANGES_INPUT},
    [DIRECTIVE_INCLUDE_NEXT] = {"include_next", include_directive, CHANGES_INPUT | IS_EXTENSION},
    [DIRECTIVE_IMPORT] = {"import", include_directive, CHANGES_INPUT | IS_EXTENSION},
    [DIRECTIVE_EMBED] = {"embed", embed_directive, IS_C23},
    [DIRECTIVE_LINE] = {"line", line_directive, RUNS_WHEN_PREPROCESSED},
    [DIRECTIVE_ERROR] = {"error", message_directive, 0},
    [DIRECTIVE_WARNING] = {"warning", message_directive, 0},
    [DIRECTIVE_PRAGMA] = {"pragma", pragma_directive, RUNS_WHEN_PREPROCESSED},
    [DIRECTIVE_IDENT] = {"ident", ident_directive, RUNS_WHEN_PREPROCESSED | IS_EXTENSION},
    [DIRECTIVE_SCCS] = {"sccs", ident_directive, RUNS_WHEN_PREPROCESSED | IS_EXTENSION},
};

void register_directives(Preprocessor *pp) {
    for (Directive code = DIRECTIVE_NONE + 1; code < DIRECTIVE_COUNT; code++)
        intern_string(pp->context, directives[code].name)->special = (uint8_t)code;
}

static void report_unknown_directive(Preprocessor *pp, const Token *name) {
    Suggestion suggestion = {.misspelled = name->kind == TOKEN_IDENTIFIER ? name->name->text : ""};
    for (Directive code = DIRECTIVE_NONE + 1; code < DIRECTIVE_COUNT; code++)
        suggestion_consider(&suggestion, directives[code].name);
    if (suggestion.best)
        error_at(pp->context, name->location, "invalid preprocessing directive #%s; did you mean #%s?",
                 suggestion.misspelled, suggestion.best);
    else
        error_at(pp->context, name->location, "invalid preprocessing directive #%.*s", SPELLED(name));
}

static void run_named_directive(Preprocessor *pp, const Token *name) {
    Directive code = name->name->special;
    unsigned traits = directives[code].traits;
    if (pp->options->preprocessed && !(traits & RUNS_WHEN_PREPROCESSED)) {
        if (code != DIRECTIVE_DEFINE && code != DIRECTIVE_UNDEF) // These two are what -dD leaves.
            error_at(pp->context, name->location, "#%s in a file that is already preprocessed", name->name->text);
        return;
    }
    if ((traits & IS_EXTENSION) || ((traits & IS_C23) && !pp->is_c23))
        warning_at(pp->context, WARNING_PEDANTIC, name->location, "#%s is an extension", name->name->text);
    if ((traits & CHANGES_INPUT) && pp->stops_at_file_end)
        error_at(pp->context, name->location, "#%s inside the arguments of a macro", name->name->text);
    else
        directives[code].run(pp, name);
}

bool run_directive(Preprocessor *pp, const Token *hash) {
    Lexer after_hash = pp->lexer;
    Location root = pp->root;
    pp->lexer.in_directive = true;
    pp->directive_start = hash->location;
    current_inclusion(pp)->directive_count++;
    Token name;
    lex(pp, &name);
    if (name.kind == TOKEN_IDENTIFIER && name.name->special) {
        run_named_directive(pp, &name);
    } else if (pp->options->assembly && name.kind != TOKEN_END) {
        pp->lexer = after_hash;
        return false;
    } else if (name.kind == TOKEN_NUMBER) {
        line_marker(pp, &name);
    } else if (name.kind != TOKEN_END) {
        report_unknown_directive(pp, &name);
    }
    abandon_directive(pp);
    pp->root = root;
    return true;
}
