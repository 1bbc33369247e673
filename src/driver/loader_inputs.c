#include "driver/loader_inputs.h"

#include <ar.h>
#include <elf.h>
#include <errno.h>

#include "driver/files.h"
#include "driver/paths.h"
#include "support/diagnostics.h"

enum { DEEPEST_SCRIPT = 16 }; // Ends a script that names itself.

typedef struct {
    const Toolchain *toolchain;
    Context *context;
    Arena *arena;
    LoaderInputs inputs;
    StringVec folders; // Empty until a library is looked for.
    bool takes_whole_archives;
    bool takes_only_archives;
    bool is_in_as_needed; // Of a script.
    unsigned script_depth;
} Finder;

const Processor *processor_to_load(const Toolchain *toolchain) {
    const Processor *processor = find_processor(toolchain->target->triple);
    if (!processor)
        fatal_error(toolchain->command->context, NO_LOCATION, "only code for x86-64 and AArch64 can be run in memory");
    return processor;
}

static bool has_libc(const LinkSettings *link) {
    return !link->no_default_libraries && !link->no_libc;
}

LoaderSettings loader_settings(const Toolchain *toolchain) {
    return (LoaderSettings){.sees_process = has_libc(&toolchain->command->link)};
}

static Finder new_finder(const Toolchain *toolchain) {
    Context *context = toolchain->command->context;
    return (Finder){.toolchain = toolchain, .context = context, .arena = &context->arena};
}

static void add(Finder *finder, LoadKind kind, const char *name, bool is_fallback) {
    VEC_PUSH(finder->arena, finder->inputs, (LoaderInput){.kind = kind, .is_fallback = is_fallback, .name = name});
}

static const StringVec *search_folders(Finder *finder) {
    if (finder->folders.count)
        return &finder->folders;
    StringVec standard = library_folders(finder->toolchain);
    VEC_EACH (const char *, folder, finder->toolchain->command->link.folders)
        VEC_PUSH(finder->arena, finder->folders, *folder);
    VEC_EACH (const char *, folder, standard)
        VEC_PUSH(finder->arena, finder->folders, *folder);
    return &finder->folders;
}

static void add_file(Finder *finder, const char *path);

// `name` is what follows -l. The first folder that has either kind of library counts.
static void add_library(Finder *finder, const char *name) {
    const char *shared = name[0] == ':' ? name + 1 : arena_format(finder->arena, "lib%s.so", name);
    const char *archive = name[0] == ':' ? name + 1 : arena_format(finder->arena, "lib%s.a", name);
    const StringVec *folders = search_folders(finder);
    VEC_EACH (const char *, folder, *folders) {
        const char *path = path_join(finder->arena, *folder, shared);
        if (finder->takes_only_archives || !file_exists(path))
            path = path_join(finder->arena, *folder, archive);
        if (file_exists(path)) {
            add_file(finder, path);
            return;
        }
    }
    error_at(finder->context, NO_LOCATION, "cannot find -l%s", name);
}

// ---- Linker scripts, as far as libraries use them: GROUP ( FILE -lNAME AS_NEEDED ( FILE ) )

// A parenthesis or a word; empty at the end.
static const char *next_token(Arena *arena, const char **text) {
    const char *at = *text + strspn(*text, " \t\r\n,;\"");
    while (strncmp(at, "/*", 2) == 0 && strstr(at + 2, "*/")) {
        at = strstr(at + 2, "*/") + 2;
        at += strspn(at, " \t\r\n,;\"");
    }
    size_t length = *at == '(' || *at == ')' ? 1 : strcspn(at, " \t\r\n,;\"()");
    *text = at + length;
    return arena_string(arena, at, length);
}

static void add_named_by_script(Finder *finder, const char *name) {
    if (strncmp(name, "-l", 2) == 0)
        add_library(finder, name + 2);
    else if (name[0] == '/' || file_exists(name))
        add_file(finder, name);
    else
        add_library(finder, arena_format(finder->arena, ":%s", name));
}

// Reads to the closing parenthesis.
static void read_file_list(Finder *finder, const char **text, bool is_ignored) {
    bool was_in_as_needed = finder->is_in_as_needed;
    for (unsigned depth = 1; depth;) {
        const char *token = next_token(finder->arena, text);
        if (token[0] == '(')
            depth++;
        else if (token[0] == ')' || !token[0])
            depth--;
        else if (!is_ignored && strcmp(token, "AS_NEEDED") != 0)
            add_named_by_script(finder, token);
        finder->is_in_as_needed = was_in_as_needed || depth > 1;
    }
}

static void add_script(Finder *finder, const char *path) {
    Buffer contents = {.heap = &finder->context->heap};
    if (++finder->script_depth > DEEPEST_SCRIPT || !read_whole_file(path, &contents))
        fatal_error(finder->context, NO_LOCATION, "%s: cannot be read to its end; does it name itself?", path);
    const char *text = buffer_string(&contents);
    bool is_text = strlen(text) == contents.size;
    for (const char *word; (word = next_token(finder->arena, &text))[0] || !is_text;) {
        bool names_files = strcmp(word, "GROUP") == 0 || strcmp(word, "INPUT") == 0;
        bool is_known = is_text && (names_files || strcmp(word, "OUTPUT_FORMAT") == 0);
        if (!is_known || next_token(finder->arena, &text)[0] != '(')
            fatal_error(finder->context, NO_LOCATION, "%s: file format not recognized", path);
        read_file_list(finder, &text, !names_files);
    }
    finder->script_depth--;
    buffer_free(&contents);
}

// ---- Files and options

static void add_file(Finder *finder, const char *path) {
    Elf64_Ehdr header = {0};
    if (!read_start_of_file(path, &header, sizeof header))
        fatal_error(finder->context, NO_LOCATION, "%s: %s", path, strerror(errno));
    if (memcmp(&header, ARMAG, SARMAG) == 0 || memcmp(&header, THIN_ARCHIVE_MAGIC, SARMAG) == 0)
        add(finder, finder->takes_whole_archives ? LOAD_WHOLE_ARCHIVE : LOAD_ARCHIVE, path, false);
    else if (memcmp(&header, ELFMAG, SELFMAG) != 0)
        add_script(finder, path);
    else if (header.e_type != ET_DYN)
        add(finder, LOAD_OBJECT, path, false);
    else // dlopen would search for a name that has no slash.
        add(finder, LOAD_SHARED, strchr(path, '/') ? path : path_join(finder->arena, ".", path),
            finder->is_in_as_needed);
}

// Those that cannot change what a program does in memory. Returns how many words the option has, or zero.
static unsigned harmless_option_length(const char *word) {
    static const char *const FLAGS[] = {
        "(",  ")",  "start-group", "end-group", "as-needed",    "no-as-needed", "gc-sections", "no-gc-sections",
        "O1", "O2", "s",           "S",         "no-undefined", "build-id",     "sort-common"};
    static const char *const WITH_VALUE[] = {"rpath", "rpath-link", "z", "hash-style", "build-id"};
    const char *name = word + strspn(word, "-");
    size_t length = strcspn(name, "=");
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++)
        if (strcmp(name, FLAGS[i]) == 0)
            return 1;
    for (size_t i = 0; i < COUNT_OF(WITH_VALUE); i++)
        if (strlen(WITH_VALUE[i]) == length && strncmp(name, WITH_VALUE[i], length) == 0)
            return name[length] ? 1 : 2;
    return 0;
}

// Returns how many words it has.
static unsigned apply_linker_option(Finder *finder, const char *word) {
    if (word[0] != '-')
        add_file(finder, word);
    else if (word[1] == 'l')
        add_library(finder, word + 2);
    else if (strcmp(word, "--whole-archive") == 0 || strcmp(word, "--no-whole-archive") == 0)
        finder->takes_whole_archives = word[2] == 'w';
    else if (strcmp(word, "-Bstatic") == 0 || strcmp(word, "-Bdynamic") == 0)
        finder->takes_only_archives = word[2] == 's';
    else if (strcmp(word, "-E") == 0 || strcmp(word, "--export-dynamic") == 0)
        finder->toolchain->command->link.export_dynamic = true;
    else if (harmless_option_length(word))
        return harmless_option_length(word);
    else
        fatal_error(finder->context, NO_LOCATION, "linker option '%s' is not supported for code that runs in memory",
                    word);
    return 1;
}

LoaderInputs loader_inputs(const Toolchain *toolchain, const InputVec *objects) {
    Finder finder = new_finder(toolchain);
    for (uint32_t i = 0; i < objects->count; i++) {
        const Input *input = &objects->items[i];
        if (input->bytes)
            VEC_PUSH(finder.arena, finder.inputs,
                     (LoaderInput){LOAD_OBJECT, false, input->text, input->bytes, input->size});
        else if (input->language == LANGUAGE_LINKER_OPTION)
            i += apply_linker_option(&finder, input->text) - 1;
        else
            add_file(&finder, input->text);
    }
    return finder.inputs;
}

static void add_if_installed(Finder *finder, LoadKind kind, const char *name) {
    const char *path = find_in_folders(finder->arena, search_folders(finder), name);
    if (path)
        add(finder, kind, path, kind != LOAD_OBJECT);
}

// The cheapest come first. libc_nonshared.a has atexit. libm is there as a courtesy to scripts.
LoaderInputs runtime_inputs(const Toolchain *toolchain, const char **libc) {
    const Command *command = toolchain->command;
    Finder finder = new_finder(toolchain);
    if (libc)
        *libc = has_libc(&command->link) ? find_in_folders(finder.arena, search_folders(&finder), "libc.so.6") : NULL;
    // It turns on flush-to-zero for the whole process, which is not a library's to decide.
    if (command->runs && command->options.fast_math)
        add_if_installed(&finder, LOAD_OBJECT, "crtfastmath.o");
    if (has_libc(&command->link))
        add_if_installed(&finder, LOAD_ARCHIVE, "libc_nonshared.a");
    add_if_installed(&finder, LOAD_ARCHIVE, "libgcc.a");
    if (has_libc(&command->link)) {
        add(&finder, LOAD_SHARED, "libm.so.6", true);
        add(&finder, LOAD_SHARED, UNWINDER_LIBRARY, true);
    }
    return finder.inputs;
}

// ---- Back to the linker

static void add_words(Arena *arena, StringVec *words, const char *const *more) {
    for (; *more; more++)
        VEC_PUSH(arena, *words, *more);
}

static void add_library_argument(Arena *arena, StringVec *words, const LoaderInput *library) {
    const char *path = library->name;
    if (library->kind == LOAD_SHARED) {
        const char *folder = arena_string(arena, path, (size_t)(path_base(path) - path));
        const char *need = library->is_fallback ? "--as-needed" : "--no-as-needed";
        add_words(arena, words, (const char *[]){"-rpath", folder, need, path, "--as-needed", NULL});
    } else if (library->kind == LOAD_WHOLE_ARCHIVE) {
        add_words(arena, words, (const char *[]){"--whole-archive", path, "--no-whole-archive", NULL});
    } else if (library->kind == LOAD_ARCHIVE) {
        VEC_PUSH(arena, *words, path);
    }
}

// As in the loader, the objects come first, every library serves every reference, and libm need not be named.
StringVec linker_arguments(const Toolchain *toolchain, const LoaderInputs *inputs) {
    Context *context = toolchain->command->context;
    Arena *arena = &context->arena;
    StringVec words = {0};
    VEC_EACH (const LoaderInput, input, *inputs)
        if (input->kind == LOAD_OBJECT)
            VEC_PUSH(arena, words,
                     input->bytes ? write_temporary_file(context, ".o", input->bytes, input->size) : input->name);
    VEC_PUSH(arena, words, "--start-group");
    VEC_EACH (const LoaderInput, input, *inputs)
        add_library_argument(arena, &words, input);
    VEC_PUSH(arena, words, "--end-group");
    if (has_libc(&toolchain->command->link))
        VEC_PUSH(arena, words, "-lm");
    return words;
}
