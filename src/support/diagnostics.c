#include "support/diagnostics.h"

#include "support/context.h"
#include "support/excerpt.h"
#include "support/sources.h"

enum { MOST_HIGHLIGHTS = 2, MOST_MACRO_NOTES = 8 };

// From `start` on, `#pragma GCC diagnostic` has given each warning this severity.
typedef struct {
    Location start;
    const uint8_t *severities;
} SeverityChange;

typedef struct Diagnostics {
    WarningOptions options;
    uint8_t severities[WARNING_COUNT]; // As the command line has them.
    bool ever_enabled[WARNING_COUNT];
    VEC(SeverityChange) changes;
    VEC(const uint8_t *) pushed;

    uint32_t error_count;
    bool notes_muted; // The last warning was not shown, so neither are its notes.
    SourceRange highlights[MOST_HIGHLIGHTS];
    uint32_t highlight_count;
    Location last_include_shown;
    bool is_rendering; // Memory may run out meanwhile.
    Buffer text;
} Diagnostics;

typedef struct {
    const char *label, *colour;
} Style;

static const Style note_style = {"note", "\033[1;36m"};
static const Style warning_style = {"warning", "\033[1;35m"};
static const Style error_style = {"error", "\033[1;31m"};
static const Style fatal_style = {"fatal error", "\033[1;31m"};
static const Style internal_style = {"internal compiler error", "\033[1;31m"};
static const char bold[] = "\033[1m", green[] = "\033[1;32m", plain[] = "\033[0m";

void diagnostics_init(Context *context) {
    Diagnostics *diagnostics = context->diagnostics = NEW(&context->arena, Diagnostics);
    diagnostics->text.heap = &context->heap;
    WarningOptions *options = &diagnostics->options;
    options->silent = context->options.no_warnings;
    options->pedantic_errors = context->options.pedantic_errors;
    options->is_c89 = context->options.standard < STD_C99;
    VEC_EACH (const char *, option, context->options.warning_options)
        warning_option_apply(options, *option);
    for (Warning warning = 0; warning < WARNING_COUNT; warning++) {
        diagnostics->severities[warning] = (uint8_t)warning_severity(options, warning);
        diagnostics->ever_enabled[warning] = diagnostics->severities[warning] != SEVERITY_IGNORED;
    }
}

uint32_t error_count(const Context *context) {
    return context->diagnostics->error_count;
}

const WarningOptions *warning_options(const Context *context) {
    return &context->diagnostics->options;
}

// ---- Rendering

static const char *colour(const Context *context, const char *escape) {
    return context->options.color ? escape : "";
}

static void render_includes(Context *context, Location location) {
    Diagnostics *diagnostics = context->diagnostics;
    Location include = source_region(context, location)->included_at;
    if (include == diagnostics->last_include_shown)
        return;
    diagnostics->last_include_shown = include;
    for (const char *words = "In file included from"; include; words = "from") {
        SourcePosition position = source_position(context, include);
        include = source_region(context, include)->included_at;
        buffer_format(&diagnostics->text, "%21s %s:%u%c\n", words, position.path, position.line, include ? ',' : ':');
    }
}

static void render_heading(Context *context, const Style *style, Location location) {
    Buffer *text = &context->diagnostics->text;
    SourcePosition position = source_position(context, location);
    buffer_add_string(text, colour(context, bold));
    if (position.path)
        buffer_format(text, "%s:%u:%u: ", position.path, position.line, position.column);
    else
        buffer_add_string(text, "hone: ");
    buffer_format(text, "%s%s:%s ", colour(context, style->colour), style->label, colour(context, plain));
}

static void render_excerpt(Context *context, Location location, uint32_t range_count) {
    Diagnostics *diagnostics = context->diagnostics;
    Excerpt excerpt = {location, diagnostics->highlights, range_count, colour(context, green), colour(context, plain)};
    if (context->options.show_caret)
        write_excerpt(context, &excerpt, &diagnostics->text);
}

// Notes for the innermost macros that led to the location, from the outside in.
static void render_macro_notes(Context *context, Location location, unsigned allowed) {
    if (!location_is_from_macro(location) || allowed == 0)
        return;
    const SourceExpansion *expansion = source_expansion(context, location);
    render_macro_notes(context, expansion->use, allowed - 1);
    if (source_region(context, expansion->definition)->file->is_built_in)
        return;
    const char *name = source_spelling(context, expansion->definition);
    Location spelling = location_spelling(context, location);
    render_heading(context, &note_style, spelling);
    buffer_format(&context->diagnostics->text, "expanded from macro '%.*s'\n", (int)strcspn(name, "( \t\n/\\"), name);
    render_excerpt(context, spelling, 0);
}

static void render_option(Context *context, const Style *style, Warning warning) {
    Buffer *text = &context->diagnostics->text;
    const char *name = warning_name(warning);
    if (*name)
        buffer_format(text, " [-W%s%s]", style == &error_style ? "error=" : "", name);
    else if (style == &error_style && context->diagnostics->options.all_errors)
        buffer_add_string(text, " [-Werror]");
}

// `warning` is WARNING_COUNT for other kinds of diagnostic.
PRINTF_LIKE(5, 0)
static void report(Context *context, const Style *style, Warning warning, Location location, const char *format,
                   va_list arguments) {
    Diagnostics *diagnostics = context->diagnostics;
    diagnostics->is_rendering = true;
    diagnostics->text.size = 0;
    Location in_file = location_in_file(context, location);
    if (location)
        render_includes(context, in_file);
    render_heading(context, style, in_file);
    buffer_vformat(&diagnostics->text, format, arguments);
    if (warning != WARNING_COUNT)
        render_option(context, style, warning);
    buffer_add_byte(&diagnostics->text, '\n');
    if (location)
        render_excerpt(context, in_file, diagnostics->highlight_count);
    if (style != &note_style)
        render_macro_notes(context, location, MOST_MACRO_NOTES);
    context_write(context, OUTPUT_MESSAGES, diagnostics->text.bytes, diagnostics->text.size);
    diagnostics->highlight_count = 0;
    diagnostics->notes_muted = false;
    diagnostics->is_rendering = false;
}

// ---- Reporting

void highlight(Context *context, Location first, Location last) {
    Diagnostics *diagnostics = context->diagnostics;
    if (first && last && diagnostics->highlight_count < MOST_HIGHLIGHTS)
        diagnostics->highlights[diagnostics->highlight_count++] =
            (SourceRange){location_in_file(context, first), location_in_file(context, last)};
}

static void count_error(Context *context) {
    if (++context->diagnostics->error_count == context->options.max_errors)
        fatal_error(context, NO_LOCATION, "stopping at -fmax-errors=%u", context->options.max_errors);
}

void error_at(Context *context, Location location, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(context, &error_style, WARNING_COUNT, location, format, arguments);
    va_end(arguments);
    count_error(context);
}

void note_at(Context *context, Location location, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!context->diagnostics->notes_muted)
        report(context, &note_style, WARNING_COUNT, location, format, arguments);
    va_end(arguments);
    context->diagnostics->highlight_count = 0;
}

void inform_at(Context *context, Location location, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(context, &note_style, WARNING_COUNT, location, format, arguments);
    va_end(arguments);
}

_Noreturn static void bail_out(Context *context) {
    if (context->diagnostics)
        context->diagnostics->error_count++;
    longjmp(context->bail_out, 1);
}

void fatal_error(Context *context, Location location, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!context->diagnostics || context->diagnostics->is_rendering)
        context_write(context, OUTPUT_MESSAGES, OUT_OF_MEMORY_MESSAGE, strlen(OUT_OF_MEMORY_MESSAGE));
    else
        report(context, &fatal_style, WARNING_COUNT, location, format, arguments);
    va_end(arguments);
    bail_out(context);
}

void internal_error(Context *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(context, &internal_style, WARNING_COUNT, NO_LOCATION, format, arguments);
    va_end(arguments);
    if (context->function_name)
        note_at(context, NO_LOCATION, "in function '%s'", context->function_name);
    if (context->phase)
        note_at(context, NO_LOCATION, "during '%s'", context->phase);
    note_at(context, NO_LOCATION, "this is a fault in hone; please report it with the options and the output of -E");
    bail_out(context);
}

// ---- Which warnings are on

static const uint8_t *severities_at(Context *context, Location location) {
    const Diagnostics *diagnostics = context->diagnostics;
    if (!diagnostics->changes.count)
        return diagnostics->severities;
    const SeverityChange *changes = diagnostics->changes.items;
    location = location_in_file(context, location);
    if (location < changes->start)
        return diagnostics->severities;
    return changes[find_containing(changes, diagnostics->changes.count, sizeof *changes, location)].severities;
}

bool warning_may_be_enabled(const Context *context, Warning warning) {
    return context->diagnostics->ever_enabled[warning];
}

bool warning_enabled(Context *context, Warning warning, Location location) {
    const Diagnostics *diagnostics = context->diagnostics;
    return diagnostics->ever_enabled[warning] && severities_at(context, location)[warning] != SEVERITY_IGNORED &&
           (diagnostics->options.in_system_headers || warning == WARNING_CPP || !location_is_system(context, location));
}

bool warning_at(Context *context, Warning warning, Location location, const char *format, ...) {
    if (!warning_enabled(context, warning, location)) {
        context->diagnostics->notes_muted = true;
        context->diagnostics->highlight_count = 0;
        return false;
    }
    bool is_error = severities_at(context, location)[warning] == SEVERITY_ERROR;
    va_list arguments;
    va_start(arguments, format);
    report(context, is_error ? &error_style : &warning_style, warning, location, format, arguments);
    va_end(arguments);
    if (is_error)
        count_error(context);
    return true;
}

static const uint8_t *latest_severities(const Diagnostics *diagnostics) {
    return diagnostics->changes.count ? VEC_LAST(diagnostics->changes).severities : diagnostics->severities;
}

static void change_severities(Context *context, Location location, const uint8_t *severities) {
    Diagnostics *diagnostics = context->diagnostics;
    if (diagnostics->changes.count)
        location = MAX(location, VEC_LAST(diagnostics->changes).start);
    VEC_PUSH(&context->arena, diagnostics->changes, (SeverityChange){location, severities});
}

void diagnostics_override(Context *context, Location location, const char *option, Severity severity) {
    Diagnostics *diagnostics = context->diagnostics;
    if (diagnostics->options.silent)
        return;
    uint8_t *severities = arena_copy(&context->arena, latest_severities(diagnostics), WARNING_COUNT);
    bool named[WARNING_COUNT];
    find_named_warnings(option, named);
    for (Warning warning = 0; warning < WARNING_COUNT; warning++)
        if (named[warning]) {
            severities[warning] = (uint8_t)severity;
            diagnostics->ever_enabled[warning] |= severity != SEVERITY_IGNORED;
        }
    change_severities(context, location, severities);
}

void diagnostics_push(Context *context) {
    VEC_PUSH(&context->arena, context->diagnostics->pushed, latest_severities(context->diagnostics));
}

void diagnostics_pop(Context *context, Location location) {
    Diagnostics *diagnostics = context->diagnostics;
    change_severities(context, location,
                      diagnostics->pushed.count ? VEC_POP(diagnostics->pushed) : diagnostics->severities);
}
