// The parser's errors and warnings, which fall silent while it unwinds.
#include "front/internal.h"

void underline(Parser *parser, const Expr *expr) {
    parser->highlights[parser->highlights[0] != NULL] = expr;
}

// Passes the underlined expressions on if the message is to be shown, and forgets them.
static bool begin_message(Parser *parser, bool is_wanted) {
    parser->last_message_shown = is_wanted && !parser->is_unwinding;
    for (unsigned i = 0; i < COUNT_OF(parser->highlights); i++) {
        if (parser->last_message_shown && parser->highlights[i])
            highlight(parser->context, parser->highlights[i]->first, parser->highlights[i]->last);
        parser->highlights[i] = NULL;
    }
    return parser->last_message_shown;
}

void report(Parser *parser, Location location, const char *format, ...) {
    if (!begin_message(parser, true))
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(&parser->passing, format, arguments);
    va_end(arguments);
    error_at(parser->context, location, "%s", text);
}

bool warn(Parser *parser, Warning warning, Location location, const char *format, ...) {
    bool is_excused = parser->extension && (warning == WARNING_PEDANTIC || warning == WARNING_POINTER_ARITH ||
                                            warning == WARNING_LONG_LONG || warning == WARNING_VLA);
    if (!begin_message(parser, !is_excused && warning_enabled(parser->context, warning, location)))
        return false;
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(&parser->passing, format, arguments);
    va_end(arguments);
    return warning_at(parser->context, warning, location, "%s", text);
}

void add_note(Parser *parser, Location location, const char *format, ...) {
    if (!parser->last_message_shown || location == NO_LOCATION)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(&parser->passing, format, arguments);
    va_end(arguments);
    note_at(parser->context, location, "%s", text);
}

void note_extension(Parser *parser, Location location, const char *feature) {
    if (parser->is_pedantic)
        warn(parser, WARNING_PEDANTIC, location, "%s is a GNU extension", feature);
}

void note_feature(Parser *parser, Standard standard, Location location, const char *feature) {
    static const char *const names[] = {[STD_C99] = "C99", [STD_C11] = "C11", [STD_C23] = "C23"};
    if (parser->is_pedantic && parser->options->standard < standard)
        warn(parser, WARNING_PEDANTIC, location, "%s is a %s feature", feature, names[standard]);
}

const char *quoted(Parser *parser, const Type *type) {
    return quote_type(parser->context, type);
}

const char *did_you_mean(Parser *parser, const char *suggestion) {
    return suggestion ? arena_format(&parser->passing, "; did you mean '%s'?", suggestion) : "";
}
