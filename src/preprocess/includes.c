// The stack of files being read, the search for headers, and what is read before the main file.
//
// Every path is tried once: the result, a failure too, is remembered. A header is not entered again while its include
// guard is defined.
#include <errno.h>

#include "preprocess/internal.h"

// ---- Entering and leaving

void begin_region(Preprocessor *pp, SourceRegion region, FileChange change) {
    Inclusion *inclusion = current_inclusion(pp);
    const Lexer *lexer = &pp->lexer;
    region.file = &inclusion->file->source;
    region.start = lexer_location(lexer, lexer->cursor);
    region.offset = (uint32_t)(lexer->cursor - region.file->text);
    if (region.start + (uint64_t)(lexer->end - lexer->cursor) + SOURCE_PADDING >= FIRST_EXPANSION_LOCATION)
        fatal_error(pp->context, region.included_at, "the source with its headers exceeds the limit of %d bytes",
                    FIRST_EXPANSION_LOCATION);
    inclusion->region = region;
    sources_add_region(pp->context, region);
    if (pp->printer)
        print_file_change(pp, change);
}

// Locations go on from where the old lexer stands, so that they stay in reading order.
static void switch_lexer(Preprocessor *pp, const char *cursor, const char *end) {
    pp->lexer = lexer_at(cursor, end, lexer_location(&pp->lexer, pp->lexer.cursor) + 1);
    pp->lexer.flags = TOKEN_STARTS_LINE;
}

void list_dependency(Preprocessor *pp, InputFile *file, bool is_system) {
    if (!file->is_listed && !file->source.is_built_in)
        VEC_PUSH(&pp->arena, pp->dependencies, (Dependency){file->source.path, is_system, file->device, file->inode});
    file->is_listed = true;
}

static void list_header(Preprocessor *pp, const char *path) {
    Buffer *line = &pp->spelling;
    line->size = 0;
    buffer_add_repeated(line, '.', pp->inclusions.count);
    buffer_format(line, " %s\n", path);
    context_write(pp->context, OUTPUT_MESSAGES, line->bytes, line->size);
}

static void enter_file(Preprocessor *pp, FoundFile found, Location included_at) {
    SourceFile *source = &found.file->source;
    normalize_file(pp, found.file, included_at);
    list_dependency(pp, found.file, found.is_system);
    if (pp->inclusions.count > MAX_INCLUDE_DEPTH)
        fatal_error(pp->context, included_at, "#include is nested more than %d deep", MAX_INCLUDE_DEPTH);
    if (pp->files_entered++ > MAX_INCLUSIONS)
        fatal_error(pp->context, included_at, "more files are included than the limit of %d", MAX_INCLUSIONS);
    if (pp->inclusions.count)
        current_inclusion(pp)->lexer = pp->lexer;
    Inclusion inclusion = {found.file, .next_folder = found.next_folder, .conditional_depth = pp->conditionals.count};
    VEC_PUSH(&pp->arena, pp->inclusions, inclusion);
    switch_lexer(pp, source->text, source->text + source->size);
    SourceRegion region = {.path = source->path, .included_at = included_at, .is_system = found.is_system};
    begin_region(pp, region, FILE_ENTERED);
    note_file_change(pp, &current_inclusion(pp)->region, true);
}

static void resume_includer(Preprocessor *pp) {
    note_file_change(pp, &current_inclusion(pp)->region, false);
    pp->inclusions.count--;
    const Inclusion *includer = current_inclusion(pp);
    switch_lexer(pp, includer->lexer.cursor, includer->lexer.end);
    begin_region(pp, includer->region, FILE_RESUMED);
}

// ---- Searching

static InputFile *try_path(Preprocessor *pp, const char *folder, size_t folder_length, const HeaderName *header) {
    Buffer *path = &pp->spelling;
    path->size = 0;
    buffer_add(path, folder, folder_length);
    if (folder_length && folder[folder_length - 1] != '/')
        buffer_add_byte(path, '/');
    buffer_add_string(path, header->text);
    Name *name = intern(pp->context, path->bytes, path->size);
    if (header->byte_limit)
        return read_file(pp, name->text, header->byte_limit, header->location);
    MapValue *known = map_slot(&pp->arena, &pp->files, pointer_key(name));
    if (!known->pointer) {
        InputFile *file = read_file(pp, name->text, 0, header->location);
        known->pointer = file ? file : &pp->missing_file;
    }
    return known->pointer == &pp->missing_file ? NULL : known->pointer;
}

static FoundFile search_folders(Preprocessor *pp, const HeaderName *header, uint32_t first) {
    for (uint32_t i = first; i < pp->folders.count && header->text[0] != '/'; i++) {
        const Folder *folder = &pp->folders.items[i];
        InputFile *file = try_path(pp, folder->path, strlen(folder->path), header);
        if (file)
            return (FoundFile){file, i + 1, folder->is_system || current_inclusion(pp)->region.is_system};
    }
    return (FoundFile){0};
}

// Looks beside the file at `neighbour` first.
static FoundFile search_from(Preprocessor *pp, const HeaderName *header, const char *neighbour) {
    const char *slash = header->text[0] == '/' ? NULL : strrchr(neighbour, '/');
    InputFile *file = try_path(pp, neighbour, slash ? (size_t)(slash + 1 - neighbour) : 0, header);
    return file ? (FoundFile){file, 0, current_inclusion(pp)->region.is_system} : search_folders(pp, header, 0);
}

FoundFile find_header(Preprocessor *pp, const HeaderName *header, bool is_next) {
    const Inclusion *includer = current_inclusion(pp);
    bool is_absolute = header->text[0] == '/';
    if (is_next && pp->inclusions.count > 1 && !is_absolute)
        return search_folders(pp, header, includer->next_folder);
    if (header->is_angled && !is_absolute)
        return search_folders(pp, header, pp->options->quote_paths.count);
    return search_from(pp, header, includer->file->source.path);
}

void report_missing_header(Preprocessor *pp, const HeaderName *header) {
    if (!pp->options->missing_headers_are_generated)
        fatal_error(pp->context, header->location, "%s: No such file or directory", header->text);
    VEC_EACH (Dependency, dependency, pp->dependencies)
        if (strcmp(dependency->path, header->text) == 0)
            return;
    bool is_system = header->is_angled || current_inclusion(pp)->region.is_system;
    VEC_PUSH(&pp->arena, pp->dependencies, (Dependency){.path = header->text, .is_system = is_system});
}

// ---- #include

// Between `<` and `>` in the source, nothing is a comment, a literal or a macro.
static bool scan_angled_name(Preprocessor *pp, HeaderName *header) {
    const char *start = pp->frame ? "" : skip_blanks(pp, pp->lexer.cursor, false);
    size_t length = *start == '<' ? strcspn(start, ">\n") : 0;
    if (!length || start[length] != '>')
        return false;
    *header = (HeaderName){.is_angled = true, .location = lexer_location(&pp->lexer, start)};
    header->text = arena_string(&pp->arena, start + 1, length - 1);
    pp->lexer.cursor = start + length + 1;
    return true;
}

// Joins the tokens behind a `<` that came from a macro.
static const char *join_angled_name(Preprocessor *pp) {
    Buffer text = {.heap = &pp->context->heap};
    Token token;
    for (read_expanded(pp, &token); token.kind != TOKEN_GREATER && token.kind != TOKEN_END; read_expanded(pp, &token)) {
        if (token.flags & TOKEN_AFTER_SPACE)
            buffer_add_byte(&text, ' ');
        add_spelling(&text, &token);
    }
    const char *name = token.kind == TOKEN_GREATER ? arena_string(&pp->arena, text.bytes, text.size) : NULL;
    buffer_free(&text);
    return name;
}

bool read_header_name(Preprocessor *pp, HeaderName *header) {
    if (!scan_angled_name(pp, header)) {
        Token token;
        read_expanded(pp, &token);
        *header = (HeaderName){.is_angled = token.kind == TOKEN_LESS, .location = token.location};
        if (is_plain_string(&token))
            header->text = arena_string(&pp->arena, token.text + 1, token_length(&token) - 2);
        else if (header->is_angled)
            header->text = join_angled_name(pp);
    }
    if (header->text && *header->text)
        return true;
    error_at(pp->context, header->location, "expected \"FILENAME\" or <FILENAME>");
    return false;
}

static bool needs_no_entering(const Preprocessor *pp, const InputFile *file) {
    if (file->guard && file->guard->macro)
        return true;
    VEC_EACH (InputFile *, once, pp->once_files)
        if ((*once)->inode == file->inode && (*once)->device == file->device)
            return true;
    return false;
}

// Returns whether the file was entered.
static bool include(Preprocessor *pp, const HeaderName *header, FoundFile found, Location location) {
    if (!found.file)
        report_missing_header(pp, header);
    if (!found.file || needs_no_entering(pp, found.file))
        return false;
    if (pp->options->list_headers && header->location)
        list_header(pp, found.file->source.path);
    enter_file(pp, found, location);
    return true;
}

void include_directive(Preprocessor *pp, const Token *directive) {
    HeaderName header;
    if (!read_header_name(pp, &header))
        return;
    end_directive(pp, directive);
    FoundFile found = find_header(pp, &header, directive->name->special == DIRECTIVE_INCLUDE_NEXT);
    bool is_import = directive->name->special == DIRECTIVE_IMPORT && found.file;
    if (!(is_import && found.file->is_listed) && include(pp, &header, found, directive->location) && is_import)
        VEC_PUSH(&pp->arena, pp->once_files, found.file);
}

// ---- Preludes: predefined macros, -D and -U, -imacros, libc's stdc-predef.h and -include, in this order

static void enter_built_in(Preprocessor *pp, const char *name, bool is_system, Location location) {
    InputFile *file = file_from_text(pp, name, pp->pasted.bytes, pp->pasted.size);
    file->source.is_built_in = true;
    enter_file(pp, (FoundFile){file, .is_system = is_system}, location);
}

// "NAME=BODY" becomes "#define NAME BODY". A newline ends it.
static void write_macro_option(const MacroOption *option, Buffer *text) {
    int length = (int)strcspn(option->text, "\n\r");
    int name_length = (int)strcspn(option->text, "=\n\r");
    if (option->undefine)
        buffer_format(text, "#undef %.*s", length, option->text);
    else if (name_length == length)
        buffer_format(text, "#define %.*s 1", length, option->text);
    else
        buffer_format(text, "#define %.*s %.*s", name_length, option->text, length - name_length - 1,
                      option->text + name_length + 1);
}

// Reads the current file to its end for its macros alone.
static void discard_file(Preprocessor *pp) {
    pp->discarded_depth = pp->inclusions.count;
    Token token;
    do
        read_expanded(pp, &token);
    while (token.kind != TOKEN_END);
    pp->discarded_depth = 0;
    resume_includer(pp);
}

static bool include_option_file(Preprocessor *pp, const char *path, Location location) {
    HeaderName header = {.text = path};
    return include(pp, &header, search_from(pp, &header, ""), location);
}

static void read_macro_preludes(Preprocessor *pp, Location location) {
    pp->pasted.size = 0;
    write_predefined_macros(pp->context, &pp->pasted);
    enter_built_in(pp, "<built-in>", true, location);
    discard_file(pp);
    VEC_EACH (MacroOption, option, pp->options->macros) {
        pp->pasted.size = 0;
        write_macro_option(option, &pp->pasted);
        enter_built_in(pp, "<command-line>", false, location);
        discard_file(pp);
    }
    VEC_EACH (const char *, path, pp->options->macro_files)
        if (include_option_file(pp, *path, location))
            discard_file(pp);
    HeaderName header = {.text = "stdc-predef.h", .is_angled = true};
    FoundFile found = pp->context->options.hosted ? find_header(pp, &header, false) : (FoundFile){0};
    if (found.file && include(pp, &header, found, location))
        discard_file(pp);
}

static void enter_next_option_file(Preprocessor *pp) {
    const StringVec *paths = &pp->options->included_files;
    Location start = pp->context->sources->regions.items[0].start;
    while (pp->option_files_entered < paths->count && !pp->options->preprocessed)
        if (include_option_file(pp, paths->items[pp->option_files_entered++], start))
            return;
}

static void add_folders(Preprocessor *pp, const StringVec *paths, bool is_system) {
    VEC_EACH (const char *, path, *paths)
        VEC_PUSH(&pp->arena, pp->folders, (Folder){*path, is_system});
}

static void enter_main_file(Preprocessor *pp) {
    const PreprocessorInput *input = &pp->input;
    add_folders(pp, &pp->options->quote_paths, false);
    add_folders(pp, &pp->options->paths, false);
    add_folders(pp, &pp->options->system_paths, true);
    InputFile *file = input->text ? file_from_text(pp, input->path, input->text, input->size)
                                  : read_file(pp, input->path, 0, NO_LOCATION);
    if (!file)
        fatal_error(pp->context, NO_LOCATION, "%s: %s", input->path, strerror(errno));
    enter_file(pp, (FoundFile){.file = file}, NO_LOCATION);
    if (pp->options->preprocessed)
        return;
    define_dynamic_macros(pp);
    read_macro_preludes(pp, current_inclusion(pp)->region.start);
    enter_next_option_file(pp);
}

bool leave_file(Preprocessor *pp) {
    if (!pp->inclusions.count) {
        enter_main_file(pp);
        return true;
    }
    close_conditionals_of_file(pp);
    if (pp->inclusions.count == 1 || pp->inclusions.count == pp->discarded_depth)
        return false;
    resume_includer(pp);
    if (pp->inclusions.count == 1)
        enter_next_option_file(pp);
    return true;
}
