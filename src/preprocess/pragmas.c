// #pragma and _Pragma. Some are carried out here. Those that concern the parser, and with -E all that the compiler
// proper must still see, become one TOKEN_PRAGMA in the stream.
#include "preprocess/internal.h"
#include "target/target.h"

typedef struct {
    const Token *arguments; // Up to a TOKEN_END.
    Location location;      // In a file.
} PragmaUse;

static void malformed(Preprocessor *pp, const Token *token, const char *expected) {
    warning_at(pp->context, WARNING_PRAGMAS, token->location, "expected %s; the pragma is ignored", expected);
}

static void pragma_once(Preprocessor *pp, PragmaUse use) {
    if (pp->inclusions.count == 1)
        warning_at(pp->context, WARNING_OTHER, use.location, "#pragma once in main file");
    VEC_PUSH(&pp->arena, pp->once_files, current_inclusion(pp)->file);
}

// ( "name" )
static Name *named_macro(Preprocessor *pp, const Token *arguments) {
    if (arguments[0].kind == TOKEN_LEFT_PAREN && is_plain_string(&arguments[1]) &&
        arguments[2].kind == TOKEN_RIGHT_PAREN)
        return intern_string(pp->context, string_value(pp, &arguments[1]));
    error_at(pp->context, arguments->location, "expected a macro's name in quotes and parentheses");
    return NULL;
}

static void pragma_push_macro(Preprocessor *pp, PragmaUse use) {
    Name *name = named_macro(pp, use.arguments);
    if (name)
        VEC_PUSH(&pp->arena, pp->pushed_macros, (PushedMacro){name, name->macro});
}

static void pragma_pop_macro(Preprocessor *pp, PragmaUse use) {
    Name *name = named_macro(pp, use.arguments);
    for (uint32_t i = pp->pushed_macros.count; i-- > 0;) {
        PushedMacro *pushed = &pp->pushed_macros.items[i];
        if (pushed->name == name) {
            name->macro = pushed->macro;
            note_macro_change(pp, name, use.arguments->location);
            memmove(pushed, pushed + 1, (--pp->pushed_macros.count - i) * sizeof *pushed);
            return;
        }
    }
}

static void pragma_poison(Preprocessor *pp, PragmaUse use) {
    const Token *token = use.arguments;
    for (; token->kind == TOKEN_IDENTIFIER; token++)
        poison_name(pp, token->name);
    if (token->kind != TOKEN_END)
        error_at(pp->context, token->location, "only identifiers can be poisoned");
}

static void pragma_system_header(Preprocessor *pp, PragmaUse use) {
    SourceRegion region = current_inclusion(pp)->region;
    region.is_system = true;
    if (pp->inclusions.count == 1)
        warning_at(pp->context, WARNING_OTHER, use.location, "#pragma GCC system_header is ignored in the main file");
    else
        begin_region(pp, region, FILE_RENAMED);
}

// One or more strings, perhaps in parentheses.
static const char *message_text(Preprocessor *pp, const Token *token) {
    token += token->kind == TOKEN_LEFT_PAREN;
    if (!is_plain_string(token))
        malformed(pp, token, "a string");
    const char *text = NULL;
    for (; is_plain_string(token); token++)
        text = arena_format(&pp->arena, "%s%s", text ? text : "", string_value(pp, token));
    return text;
}

static void pragma_message(Preprocessor *pp, PragmaUse use) {
    const char *text = pp->printer ? NULL : message_text(pp, use.arguments);
    if (text)
        inform_at(pp->context, use.location, "#pragma message: %s", text);
}

static void pragma_warning(Preprocessor *pp, PragmaUse use) {
    const char *text = message_text(pp, use.arguments);
    if (text)
        warning_at(pp->context, WARNING_OTHER, use.location, "%s", text);
}

static void pragma_error(Preprocessor *pp, PragmaUse use) {
    const char *text = message_text(pp, use.arguments);
    error_at(pp->context, use.location, "%s", text ? text : "#pragma GCC error");
}

// A macro's tokens all count as standing at its name, and its arguments behind that. So a `pop` in a macro takes effect
// behind the whole invocation. Options that name no warning of hone's have nothing to change.
static void pragma_diagnostic(Preprocessor *pp, PragmaUse use) {
    const Token *action = use.arguments;
    Severity severity = spells(action, "error")     ? SEVERITY_ERROR
                        : spells(action, "warning") ? SEVERITY_WARNING
                                                    : SEVERITY_IGNORED;
    if (spells(action, "push"))
        diagnostics_push(pp->context);
    else if (spells(action, "pop"))
        diagnostics_pop(pp->context, lexer_location(&pp->lexer, pp->lexer.cursor));
    else if (severity == SEVERITY_IGNORED && !spells(action, "ignored") && !spells(action, "ignored_attributes"))
        malformed(pp, action, "'push', 'pop', 'ignored', 'warning' or 'error'");
    else if (!is_plain_string(action + 1))
        malformed(pp, action + 1, "an option in quotes");
    else if (strncmp(action[1].text, "\"-W", 3) == 0)
        diagnostics_override(pp->context, use.location, string_value(pp, action + 1) + 2, severity);
}

static CodeOptions current_target_options(Preprocessor *pp) {
    if (!pp->target_options.count)
        VEC_PUSH(&pp->arena, pp->target_options, pp->context->options.code);
    return VEC_LAST(pp->target_options);
}

static const char *target_definitions(Preprocessor *pp, CodeOptions code) {
    Options options = pp->context->options;
    options.code = code;
    Buffer out = {.heap = &pp->context->heap};
    pp->context->target->define_macros(&options, &out);
    const char *text = arena_string(&pp->arena, buffer_string(&out), out.size);
    buffer_free(&out);
    return text;
}

// Gives `meaning`, which may be null, to each macro that `lines` define as 1 and `others` do not.
static void change_macros(Preprocessor *pp, const char *lines, const char *others, const Macro *meaning) {
    for (const char *line = lines; *line; line = strchr(line, '\n') + 1) {
        const char *text = line + strlen("#define ");
        size_t length = strcspn(text, " ");
        const char *end = text + length;
        if (strncmp(end, " 1\n", 3) != 0 || strstr(others, arena_string(&pp->arena, text - 1, length + 4)))
            continue;
        if (strncmp(text, "__FP_FAST_", 10) == 0) // As in gcc, what <math.h> promises holds for the whole unit.
            continue;
        Name *name = intern_string(pp->context, arena_string(&pp->arena, text, length));
        name->macro = meaning ? arena_copy(&pp->arena, meaning, sizeof *meaning) : NULL;
        if (name->macro)
            name->macro->name = name;
    }
}

// The macros of instruction sets follow the pragmas. They are defined as __STDC__ is.
static void set_target_options(Preprocessor *pp, CodeOptions options) {
    CodeOptions old = current_target_options(pp);
    VEC_LAST(pp->target_options) = options;
    const Macro *one = intern_string(pp->context, "__STDC__")->macro;
    if (!one || old.features == options.features)
        return;
    const char *before = target_definitions(pp, old);
    const char *after = target_definitions(pp, options);
    change_macros(pp, before, after, NULL);
    change_macros(pp, after, before, one);
}

static void pragma_target(Preprocessor *pp, PragmaUse use) {
    CodeOptions options = current_target_options(pp);
    for (const Token *token = use.arguments; token->kind != TOKEN_END; token++)
        for (const char *rest = is_plain_string(token) ? string_value(pp, token) : ""; *(rest += strspn(rest, ","));
             rest += strcspn(rest, ","))
            pp->context->target->apply_option(&options, arena_string(&pp->arena, rest, strcspn(rest, ",")));
    set_target_options(pp, options);
}

static void pragma_push_options(Preprocessor *pp, PragmaUse use) {
    (void)use;
    CodeOptions options = current_target_options(pp);
    VEC_PUSH(&pp->arena, pp->target_options, options);
}

static void pragma_pop_options(Preprocessor *pp, PragmaUse use) {
    (void)use;
    if (pp->target_options.count < 2)
        return;
    set_target_options(pp, pp->target_options.items[pp->target_options.count - 2]);
    pp->target_options.count--;
}

static void pragma_reset_options(Preprocessor *pp, PragmaUse use) {
    (void)use;
    set_target_options(pp, pp->context->options.code);
}

enum { IS_KEPT = 1, EXPANDS_MACROS = 2 };

// A pragma that has a kind goes to the parser. IS_KEPT matters for the others: it keeps them in preprocessed text.
typedef struct {
    const char *space, *name;
    void (*run)(Preprocessor *pp, PragmaUse use);
    PragmaKind kind;
    unsigned traits;
} PragmaRow;

static const PragmaRow pragma_table[] = {
    {NULL, "once", pragma_once, PRAGMA_OTHER, 0},
    {NULL, "push_macro", pragma_push_macro, PRAGMA_OTHER, 0},
    {NULL, "pop_macro", pragma_pop_macro, PRAGMA_OTHER, 0},
    {NULL, "message", pragma_message, PRAGMA_OTHER, IS_KEPT | EXPANDS_MACROS},
    {"GCC", "poison", pragma_poison, PRAGMA_OTHER, 0},
    {"GCC", "system_header", pragma_system_header, PRAGMA_OTHER, 0},
    {"GCC", "warning", pragma_warning, PRAGMA_OTHER, 0},
    {"GCC", "error", pragma_error, PRAGMA_OTHER, 0},
    {"GCC", "diagnostic", pragma_diagnostic, PRAGMA_GCC_DIAGNOSTIC, 0},
    {NULL, "pack", NULL, PRAGMA_PACK, 0},
    {NULL, "weak", NULL, PRAGMA_WEAK, 0},
    {NULL, "redefine_extname", NULL, PRAGMA_REDEFINE_EXTNAME, EXPANDS_MACROS},
    {NULL, "scalar_storage_order", NULL, PRAGMA_SCALAR_STORAGE_ORDER, 0},
    {NULL, "STDC", NULL, PRAGMA_STDC, 0},
    {"hone", "intrinsics", NULL, PRAGMA_HONE_INTRINSICS, 0},
    {"GCC", "visibility", NULL, PRAGMA_GCC_VISIBILITY, 0},
    {"GCC", "optimize", NULL, PRAGMA_GCC_OPTIMIZE, 0},
    {"GCC", "target", pragma_target, PRAGMA_GCC_TARGET, 0},
    {"GCC", "push_options", pragma_push_options, PRAGMA_GCC_PUSH_OPTIONS, 0},
    {"GCC", "pop_options", pragma_pop_options, PRAGMA_GCC_POP_OPTIONS, 0},
    {"GCC", "reset_options", pragma_reset_options, PRAGMA_GCC_RESET_OPTIONS, 0},
    {"GCC", "unroll", NULL, PRAGMA_GCC_UNROLL, EXPANDS_MACROS},
    {"GCC", "ivdep", NULL, PRAGMA_GCC_IVDEP, 0},
};

static const PragmaRow *find_pragma(const Token *words) {
    for (const PragmaRow *row = pragma_table; row < pragma_table + COUNT_OF(pragma_table); row++)
        if (row->space ? spells(words, row->space) && spells(words + 1, row->name) : spells(words, row->name))
            return row;
    return NULL;
}

// Expands the tokens from `start` on, which end in TOKEN_END before and after.
static void expand_arguments(Preprocessor *pp, TokenList *words, uint32_t start) {
    TokenList *expanded = acquire_list(pp);
    Token end = VEC_POP(*words);
    expand_tokens(pp, words->items + start, words->count - start, expanded);
    words->count = start;
    VEC_EACH (Token, token, *expanded)
        append_token(pp, words, *token);
    append_token(pp, words, end);
    release_list(pp, expanded);
}

// `words` ends in TOKEN_END, and is released.
static void run_pragma(Preprocessor *pp, TokenList *words, Location location) {
    const PragmaRow *row = find_pragma(words->items);
    uint32_t name_count = !row ? 0 : row->space ? 2 : 1;
    if (row && (row->traits & EXPANDS_MACROS))
        expand_arguments(pp, words, name_count);
    if (row && row->run)
        row->run(pp, (PragmaUse){words->items + name_count, location});
    if (!row && !pp->printer)
        warning_at(pp->context, WARNING_UNKNOWN_PRAGMAS, location, "ignoring '#pragma %.*s'", SPELLED(words->items));
    bool is_for_parser = row && row->kind != PRAGMA_OTHER;
    if (!is_for_parser && !(pp->printer && (!row || (row->traits & IS_KEPT)))) {
        release_list(pp, words);
        return;
    }
    Pragma *pragma = NEW(&pp->arena, Pragma);
    pragma->kind = row ? row->kind : PRAGMA_OTHER;
    pragma->words = arena_copy(&pp->arena, words->items, words->count * sizeof(Token));
    pragma->arguments = pragma->words + name_count;
    words->count = 0;
    append_token(pp, words, (Token){.kind = TOKEN_PRAGMA, .location = location, .pragma = pragma});
    push_list(pp, words);
}

static TokenList *lex_line(Preprocessor *pp) {
    TokenList *words = acquire_list(pp);
    do
        lex(pp, reserve_tokens(pp, words, 1));
    while (words->items[words->count++].kind != TOKEN_END);
    return words;
}

void pragma_directive(Preprocessor *pp, const Token *directive) {
    TokenList *words = lex_line(pp);
    abandon_directive(pp);
    run_pragma(pp, words, directive->location);
}

void run_pragma_operator(Preprocessor *pp, const Token *string, Location location) {
    const char *end = string->text + token_length(string) - 1;
    char *text = arena_zeroed(&pp->arena, token_length(string) + SOURCE_PADDING);
    size_t size = 0;
    for (const char *p = strchr(string->text, '"') + 1; p < end; p++) {
        p += p[0] == '\\' && (p[1] == '\\' || p[1] == '"');
        text[size++] = *p;
    }
    // The second newline ends the line if a final backslash makes a splice of the first.
    memset(text + size, '\n', 2);

    Lexer interrupted = pp->lexer;
    pp->lexer = lexer_at(text, text + size + 2, location);
    pp->lexer.in_directive = true;
    TokenList *words = lex_line(pp);
    pp->lexer = interrupted;
    VEC_EACH (Token, word, *words)
        word->location = string->location;
    run_pragma(pp, words, location);
}
