// -E: writes the token stream as text that lexes to the same tokens. Each token stays on its line (that of the macro's
// use, if it came from one), by means of blank lines or line markers.
#include "preprocess/lexer.h"

// A marker is shorter than more blank lines than this.
enum { MOST_BLANK_LINES = 7, MOST_INDENTATION = 256 };

struct Printer {
    Buffer *output;
    bool has_markers;
    uint32_t line;     // Of the output's last line, in the source.
    Location line_end; // Locations before this one belong on that line or earlier.
    bool line_is_empty;
    bool line_is_closed; // It holds a directive.
    bool in_hidden_file;
    Token previous;
};

static void end_line(Printer *printer) {
    if (!printer->line_is_empty) {
        buffer_add_byte(printer->output, '\n');
        printer->line++;
    }
    printer->line_is_empty = true;
    printer->line_is_closed = false;
}

static void print_marker(Printer *printer, const SourceRegion *region, uint32_t line, FileChange change) {
    static const char *const flags[] = {[FILE_RENAMED] = "", [FILE_ENTERED] = " 1", [FILE_RESUMED] = " 2"};
    end_line(printer);
    printer->line = line;
    if (!printer->has_markers)
        return;
    buffer_format(printer->output, "# %u ", line);
    add_quoted(printer->output, region->path);
    buffer_format(printer->output, "%s%s\n", flags[change], region->is_system ? " 3 4" : "");
}

// Starts an output line for a location in a file, and returns the location's column.
static uint32_t move_to(Preprocessor *pp, Location location) {
    Printer *printer = pp->printer;
    SourcePosition position = source_position(pp->context, location);
    end_line(printer);
    if (position.line < printer->line || position.line > printer->line + MOST_BLANK_LINES)
        print_marker(printer, source_region(pp->context, location), position.line, FILE_RENAMED);
    else if (printer->has_markers)
        buffer_add_repeated(printer->output, '\n', position.line - printer->line);
    printer->line = position.line;
    const char *text = source_spelling(pp->context, location);
    printer->line_end = location + (Location)strcspn(text, "\n") + 1;
    return position.column;
}

void print_file_change(Preprocessor *pp, FileChange change) {
    Printer *printer = pp->printer;
    const SourceRegion *region = &current_inclusion(pp)->region;
    bool was_hidden = printer->in_hidden_file;
    printer->in_hidden_file = region->file->is_built_in && pp->options->macro_dump != MACRO_DUMP_IN_PLACE;
    printer->line_end = NO_LOCATION;
    if (was_hidden || printer->in_hidden_file)
        return;
    if (change == FILE_ENTERED && region->included_at)
        move_to(pp, region->included_at);
    printer->line_end = NO_LOCATION;
    uint32_t line = source_position(pp->context, region->start).line + (region->offset == region->file->size);
    print_marker(printer, region, line, region->included_at || change != FILE_ENTERED ? change : FILE_RENAMED);
}

Buffer *print_directive(Preprocessor *pp, Location location) {
    move_to(pp, location);
    pp->printer->line_is_empty = false;
    pp->printer->line_is_closed = true;
    return pp->printer->output;
}

static void print_pragma(Preprocessor *pp, const Token *token) {
    Buffer *output = print_directive(pp, token->location);
    buffer_add_string(output, "#pragma");
    for (const Token *word = token->pragma->words; word->kind != TOKEN_END; word++) {
        if (word == token->pragma->words || (word->flags & TOKEN_AFTER_SPACE))
            buffer_add_byte(output, ' ');
        add_spelling(output, word);
    }
}

// Whether the two might lex differently if nothing stood between them.
static bool might_join(Preprocessor *pp, const Token *left, const Token *right) {
    Spelling first = token_spelling(left);
    Spelling second = token_spelling(right);
    char last = first.text[first.length - 1];
    if (left->location + first.length == right->location || class_of(last) == CLASS_SINGLE ||
        class_of(second.text[0]) == CLASS_SINGLE)
        return false;
    if ((last == '/' && (second.text[0] == '/' || second.text[0] == '*')) || (last == '.' && second.text[0] == '.'))
        return true;
    if (left->kind == TOKEN_STRING || left->kind == TOKEN_CHARACTER || left->kind == TOKEN_COMMENT)
        return false;
    Buffer *text = &pp->pasted;
    text->size = 0;
    buffer_add(text, first.text, first.length);
    buffer_add(text, second.text, second.length);
    buffer_add_repeated(text, '\n', SOURCE_PADDING);
    Token joined = {0};
    return scan_token(pp, text->bytes, &joined) != text->bytes + first.length;
}

// With -P and in assembly, a line that a splice or a macro's arguments continue stays one line.
static void place_token(Preprocessor *pp, const Token *token) {
    Printer *printer = pp->printer;
    Location location = pp->frame && pp->frame->macro ? pp->root : location_in_file(pp->context, token->location);
    bool follows_lines = printer->has_markers && !pp->options->assembly;
    bool is_later = location >= printer->line_end;
    if (printer->line_is_closed || printer->line_is_empty ||
        (is_later && (follows_lines || (token->flags & TOKEN_STARTS_LINE)))) {
        uint32_t indentation = MIN(move_to(pp, location) - 1, MOST_INDENTATION);
        bool looks_like_directive = token->kind == TOKEN_HASH && !pp->options->assembly;
        buffer_add_repeated(printer->output, ' ', MAX(indentation, (uint32_t)looks_like_directive));
    } else if ((token->flags & (TOKEN_AFTER_SPACE | TOKEN_STARTS_LINE)) || might_join(pp, &printer->previous, token)) {
        buffer_add_byte(printer->output, ' ');
    }
}

static void print_token(Preprocessor *pp, const Token *token) {
    Printer *printer = pp->printer;
    place_token(pp, token);
    Spelling spelling = token_spelling(token);
    buffer_add(printer->output, spelling.text, spelling.length);
    printer->line_is_empty = false;
    printer->previous = *token;
    if (token->kind != TOKEN_COMMENT)
        return;
    for (uint32_t i = 0; i < spelling.length; i++)
        printer->line += spelling.text[i] == '\n';
    printer->line_end = token->location + spelling.length + (Location)strcspn(pp->lexer.cursor, "\n") + 1;
}

static void write_all_definitions(Preprocessor *pp, Buffer *output) {
    Token token;
    do
        read_expanded(pp, &token);
    while (token.kind != TOKEN_END);
    for (uint32_t i = 0; i < pp->names->count; i++) {
        Macro *macro = pp->names->all[i]->macro;
        if (macro && !macro->dynamic) {
            write_definition(pp, macro, output);
            buffer_add_byte(output, '\n');
        }
    }
}

void preprocessor_write_text(Preprocessor *pp, Buffer *output) {
    if (pp->options->macro_dump == MACRO_DUMP_ONLY) {
        write_all_definitions(pp, output);
        return;
    }
    pp->printer = NEW(&pp->arena, Printer);
    *pp->printer = (Printer){.output = output, .has_markers = pp->options->line_markers, .line_is_empty = true};
    pp->keep_comments = pp->options->keep_comments;
    Token token;
    for (read_expanded(pp, &token); token.kind != TOKEN_END; read_expanded(pp, &token))
        (token.kind == TOKEN_PRAGMA ? print_pragma : print_token)(pp, &token);
    end_line(pp->printer);
}
