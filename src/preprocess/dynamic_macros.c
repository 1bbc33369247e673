// The macros whose values are computed at each use, and the operators that look like macros to `defined`.
#include <time.h>

#include "preprocess/internal.h"

// Replaces the token. Returns false if none is left.
typedef bool Expander(Preprocessor *pp, Token *token);

// The text is in `pp->spelling`.
static bool become(Preprocessor *pp, Token *token, TokenKind kind) {
    uint8_t flags = token->flags;
    *token = literal_token(pp, kind, pp->spelling.bytes, pp->spelling.size, token->location);
    token->flags = flags;
    return true;
}

static bool become_number(Preprocessor *pp, Token *token, uint32_t value) {
    pp->spelling.size = 0;
    buffer_format(&pp->spelling, "%u", value);
    return become(pp, token, TOKEN_NUMBER);
}

static bool become_string(Preprocessor *pp, Token *token, const char *text) {
    pp->spelling.size = 0;
    add_quoted(&pp->spelling, text);
    return become(pp, token, TOKEN_STRING);
}

// ---- Places

static Location place_of(Preprocessor *pp, const Token *token) {
    return MAX(pp->root, location_in_file(pp->context, token->location));
}

static bool become_path(Preprocessor *pp, Token *token, const char *path) {
    return become_string(pp, token, map_path_prefix(&pp->arena, &pp->options->macro_prefix_maps, path));
}

static bool expand_line(Preprocessor *pp, Token *token) {
    return become_number(pp, token, source_position(pp->context, place_of(pp, token)).line);
}

static bool expand_file(Preprocessor *pp, Token *token) {
    return become_path(pp, token, source_region(pp->context, place_of(pp, token))->path);
}

static bool expand_file_name(Preprocessor *pp, Token *token) {
    const char *path = source_region(pp->context, place_of(pp, token))->path;
    const char *slash = strrchr(path, '/');
    return become_string(pp, token, slash ? slash + 1 : path);
}

static bool expand_base_file(Preprocessor *pp, Token *token) {
    return become_path(pp, token, pp->inclusions.items[0].file->source.path);
}

static bool expand_include_level(Preprocessor *pp, Token *token) {
    return become_number(pp, token, pp->inclusions.count - 1);
}

static bool expand_counter(Preprocessor *pp, Token *token) {
    return become_number(pp, token, pp->counter++);
}

// ---- Times. The names are English whatever the locale.

static const char months[][4] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
static const char weekdays[][4] = {"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"};

// SOURCE_DATE_EPOCH takes the place of `moment`.
static struct tm calendar_time(Preprocessor *pp, const Token *token, time_t moment) {
    warning_at(pp->context, WARNING_DATE_TIME, token->location, "macro '%s' might prevent reproducible builds",
               token->name->text);
    struct tm fields = {0};
    time_t epoch = (time_t)pp->options->source_date_epoch;
    if (epoch >= 0)
        gmtime_r(&epoch, &fields);
    else
        localtime_r(&moment, &fields);
    return fields;
}

static struct tm compilation_time(Preprocessor *pp, const Token *token) {
    if (!pp->now)
        pp->now = time(NULL);
    return calendar_time(pp, token, pp->now);
}

static bool expand_date(Preprocessor *pp, Token *token) {
    struct tm now = compilation_time(pp, token);
    const char *text = arena_format(&pp->arena, "%s %2d %d", months[now.tm_mon], now.tm_mday, now.tm_year + 1900);
    return become_string(pp, token, text);
}

static bool expand_time(Preprocessor *pp, Token *token) {
    struct tm now = compilation_time(pp, token);
    return become_string(pp, token, arena_format(&pp->arena, "%02d:%02d:%02d", now.tm_hour, now.tm_min, now.tm_sec));
}

static bool expand_timestamp(Preprocessor *pp, Token *token) {
    struct tm t = calendar_time(pp, token, current_inclusion(pp)->file->modified);
    const char *text = arena_format(&pp->arena, "%s %s %2d %02d:%02d:%02d %d", weekdays[t.tm_wday], months[t.tm_mon],
                                    t.tm_mday, t.tm_hour, t.tm_min, t.tm_sec, t.tm_year + 1900);
    return become_string(pp, token, text);
}

// ---- Operators

static bool check_kind(Preprocessor *pp, const Token *user, const Token *token, TokenKind kind) {
    if (token->kind == kind)
        return true;
    if (kind == TOKEN_IDENTIFIER || kind == TOKEN_STRING)
        error_at(pp->context, token->location, "'%s' needs %s", user->name->text,
                 kind == TOKEN_STRING ? "a string literal" : "an identifier");
    else
        error_at(pp->context, token->location, "missing '%s' in '%s'", punctuator_spelling(kind), user->name->text);
    return false;
}

// Operators can nest in each other's operands, so the depth is limited like that of arguments.
static void read_operand(Preprocessor *pp, Token *token) {
    enter_argument(pp);
    read_expanded(pp, token);
    pp->argument_nesting--;
}

static bool expect(Preprocessor *pp, const Token *user, Token *token, TokenKind kind) {
    read_operand(pp, token);
    return check_kind(pp, user, token, kind);
}

// Inside an argument it waits for the rescan, so that it runs as often as the argument is used, and in order.
static bool expand_pragma(Preprocessor *pp, Token *token) {
    if (pp->argument_nesting || pp->lexer.in_directive)
        return true;
    Token string;
    Token paren;
    Location root = pp->root;
    if (expect(pp, token, &paren, TOKEN_LEFT_PAREN) && expect(pp, token, &string, TOKEN_STRING) &&
        expect(pp, token, &paren, TOKEN_RIGHT_PAREN))
        run_pragma_operator(pp, &string, root);
    return false;
}

static bool has_include(Preprocessor *pp, Token *token, bool is_next) {
    Token paren;
    HeaderName header;
    enter_argument(pp);
    bool is_valid = expect(pp, token, &paren, TOKEN_LEFT_PAREN) && read_header_name(pp, &header) &&
                    expect(pp, token, &paren, TOKEN_RIGHT_PAREN);
    pp->argument_nesting--;
    return become_number(pp, token, is_valid && find_header(pp, &header, is_next).file);
}

static bool expand_has_include(Preprocessor *pp, Token *token) {
    return has_include(pp, token, false);
}

static bool expand_has_include_next(Preprocessor *pp, Token *token) {
    return has_include(pp, token, true);
}

static bool expand_has_embed(Preprocessor *pp, Token *token) {
    Token paren;
    enter_argument(pp);
    int value = expect(pp, token, &paren, TOKEN_LEFT_PAREN) ? has_embed(pp) : 0;
    pp->argument_nesting--;
    return become_number(pp, token, (uint32_t)value);
}

// ( [scope ::] name ). Gives null after an error.
static Name *read_feature_name(Preprocessor *pp, const Token *user, Name **scope) {
    Token name;
    Token next;
    if (!expect(pp, user, &next, TOKEN_LEFT_PAREN) || !expect(pp, user, &name, TOKEN_IDENTIFIER))
        return NULL;
    read_operand(pp, &next);
    if (scope && next.kind == TOKEN_COLON_COLON) {
        *scope = name.name;
        if (!expect(pp, user, &name, TOKEN_IDENTIFIER))
            return NULL;
        read_operand(pp, &next);
    }
    return check_kind(pp, user, &next, TOKEN_RIGHT_PAREN) ? name.name : NULL;
}

static bool expand_has_builtin(Preprocessor *pp, Token *token) {
    Name *name = read_feature_name(pp, token, NULL);
    return become_number(pp, token, name ? (uint32_t)pp->input.queries.has_builtin(pp->context, name) : 0);
}

static bool has_attribute(Preprocessor *pp, Token *token, bool standard_syntax) {
    Name *scope = NULL;
    Name *name = read_feature_name(pp, token, &scope);
    int value = name ? pp->input.queries.has_attribute(pp->context, scope, name, standard_syntax) : 0;
    return become_number(pp, token, (uint32_t)value);
}

static bool expand_has_attribute(Preprocessor *pp, Token *token) {
    return has_attribute(pp, token, false);
}

static bool expand_has_c_attribute(Preprocessor *pp, Token *token) {
    return has_attribute(pp, token, true);
}

// ---- Poisoned names are macros too, so that other names pay nothing for the check.

enum { POISONED = 1 };

static bool expand_poisoned(Preprocessor *pp, Token *token) {
    // Macros that were defined before the pragma may go on using the name.
    if (location_spelling(pp->context, token->location) > token->name->macro->location)
        is_poisoned(pp, token);
    token->flags |= TOKEN_NEVER_EXPAND;
    return true;
}

bool is_poisoned(Preprocessor *pp, const Token *token) {
    if (LIKELY(!token->name->macro || token->name->macro->dynamic != POISONED))
        return false;
    error_at(pp->context, token->location, "attempt to use poisoned '%s'", token->name->text);
    return true;
}

static void define_dynamic(Preprocessor *pp, Name *name, size_t code) {
    name->macro = NEW(&pp->arena, Macro);
    *name->macro = (Macro){.name = name, .dynamic = (uint8_t)code};
    name->macro->location = lexer_location(&pp->lexer, pp->lexer.cursor);
}

void poison_name(Preprocessor *pp, Name *name) {
    define_dynamic(pp, name, POISONED);
}

static const struct {
    const char *name;
    Expander *expand;
} dynamic_macros[] = {
    [POISONED] = {NULL, expand_poisoned},
    {"__LINE__", expand_line},
    {"__FILE__", expand_file},
    {"__FILE_NAME__", expand_file_name},
    {"__BASE_FILE__", expand_base_file},
    {"__INCLUDE_LEVEL__", expand_include_level},
    {"__COUNTER__", expand_counter},
    {"__DATE__", expand_date},
    {"__TIME__", expand_time},
    {"__TIMESTAMP__", expand_timestamp},
    {"_Pragma", expand_pragma},
    {"__has_include", expand_has_include},
    {"__has_include_next", expand_has_include_next},
    {"__has_embed", expand_has_embed},
    {"__has_builtin", expand_has_builtin},
    {"__has_attribute", expand_has_attribute},
    {"__has_cpp_attribute", expand_has_attribute},
    {"__has_c_attribute", expand_has_c_attribute},
};

void define_dynamic_macros(Preprocessor *pp) {
    for (size_t code = POISONED + 1; code < COUNT_OF(dynamic_macros); code++)
        define_dynamic(pp, intern_string(pp->context, dynamic_macros[code].name), code);
}

bool expand_dynamic_macro(Preprocessor *pp, Token *token) {
    return dynamic_macros[token->name->macro->dynamic].expand(pp, token);
}
