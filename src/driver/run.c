// The program gets a process of its own, for three reasons. hone is usually linked statically, and so has no C library
// to share. Its allocator, signal handlers and stack are not what a program expects. And the room for thread-local
// variables has to be known when a process starts.
//
// A program that takes the place of something in a library is linked after all; loader/interposition.h says why.
#include "driver/run.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "driver/build.h"
#include "driver/cleanup.h"
#include "driver/files.h"
#include "driver/loader_inputs.h"
#include "driver/paths.h"
#include "driver/signals.h"
#include "driver/tools.h"
#include "loader/handover.h"
#include "loader/interposition.h"
#include "loader/reserve.h"
#include "support/diagnostics.h"

#define RUNNER "hone-run"

enum { LONGEST_INTERPRETER_LINE = 256 }; // Linux reads no more.

// ---- The command line

// Whether the file starts with a #! line that has `word` in it.
static bool is_script_with(const char *path, const char *word) {
    char line[LONGEST_INTERPRETER_LINE + 1] = {0};
    if (!is_regular_file(path) || !read_start_of_file(path, line, sizeof line - 1))
        return false;
    line[strcspn(line, "\n")] = '\0';
    return strncmp(line, "#!", 2) == 0 && strstr(line, word);
}

static bool is_named_like_input(const char *word) {
    static const char *const SUFFIXES[] = {".c", ".i", ".s", ".S", ".sx", ".ir", ".o", ".a", ".so"};
    for (size_t i = 0; i < COUNT_OF(SUFFIXES); i++)
        if (strcmp(path_suffix(word), SUFFIXES[i]) == 0)
            return word[0] != '-';
    return word[0] != '-' && strstr(path_base(word), ".so.");
}

typedef struct {
    uint32_t first_file; // The index of the first word after --run that is no option; the count if there is none.
    bool runs;
    bool names_language;
    bool may_have_inputs; // Before that word.
} Prelude;

static Prelude scan_options(Context *context, const StringVec *words) {
    Prelude prelude = {0};
    uint32_t i = 0;
    for (; i < words->count; i += 1 + takes_next_word(context, words->items[i])) {
        const char *word = words->items[i];
        bool is_file = word[0] != '@' && (word[0] != '-' || !word[1]);
        if (prelude.runs && (is_file || strcmp(word, "--") == 0))
            break;
        prelude.runs |= strcmp(word, "--run") == 0;
        prelude.names_language |= strncmp(word, "-x", 2) == 0;
        prelude.may_have_inputs |= is_file || word[0] == '@';
    }
    prelude.first_file = MIN(i, words->count);
    return prelude;
}

// The files end before the first word that is not named like one, or with a script: `./count.c other.c` counts the
// other. A script, and the first file, are C whatever their names.
StringVec take_program_arguments(Context *context, StringVec *words) {
    Prelude prelude = strings_contain(words, "--run") ? scan_options(context, words) : (Prelude){0};
    if (!prelude.runs)
        return (StringVec){0};
    StringVec own = {0};
    uint32_t next = 0;
    while (next < prelude.first_file)
        VEC_PUSH(&context->arena, own, words->items[next++]);
    for (bool is_last = false; !is_last && next < words->count && strcmp(words->items[next], "--") != 0; next++) {
        const char *word = words->items[next];
        bool is_named = is_named_like_input(word);
        is_last = is_script_with(word, "--run");
        if (!is_named && !is_last && (next > prelude.first_file || prelude.may_have_inputs))
            break;
        bool needs_language = !is_named && !prelude.names_language;
        if (needs_language)
            VEC_PUSH(&context->arena, own, "-xc");
        VEC_PUSH(&context->arena, own, word);
        if (needs_language)
            VEC_PUSH(&context->arena, own, "-xnone");
    }
    next += next < words->count && strcmp(words->items[next], "--") == 0;
    StringVec arguments = {words->items + next, words->count - next, words->count - next};
    *words = own;
    return arguments;
}

// ---- Compiling

// The #! line becomes blank, so that lines keep their numbers.
static void read_script(Context *context, Input *input) {
    Buffer text = read_needed_file(context, input->text);
    input->bytes = text.bytes;
    input->size = text.size;
    if (strncmp(text.bytes, "#!", 2) == 0)
        memset(text.bytes, ' ', strcspn(text.bytes, "\n"));
}

static bool compile_inputs(const Toolchain *toolchain, InputVec *objects) {
    Command *command = toolchain->command;
    if (!asks_only_for_code(command) || command->link.kind == LINK_SHARED || command->link.relocatable)
        fatal_error(command->context, NO_LOCATION, "options that name or choose the output cannot be used with --run");
    if (!command->options.pic_level) {
        command->options.pic_level = 2;
        command->options.pie = true;
    }
    VEC_EACH (Input, input, command->inputs)
        if (input->language == LANGUAGE_C && (is_standard_stream(input->text) || is_script_with(input->text, "")))
            read_script(command->context, input);
    return build_in_memory(toolchain, objects);
}

// ---- Handing over

// A -B folder may have one that starts an emulator.
static const char *find_runner(const Toolchain *toolchain) {
    const Command *command = toolchain->command;
    const char *path = find_in_folders(&command->context->arena, &command->prefixes, RUNNER);
    if (!path && toolchain->is_cross)
        fatal_error(command->context, NO_LOCATION, "code for %s cannot run on this machine", toolchain->target->triple);
    return path ? path : own_file(toolchain, RUNNER);
}

static void set_variable(Context *context, const char *name, const char *value) {
    if (setenv(name, value, true) != 0)
        fatal_error(context, NO_LOCATION, "out of memory");
}

// The user's own preloads stay first.
static void preload(Context *context, const char *path) {
    const char *before = getenv(PRELOAD_VARIABLE);
    set_variable(context, PRELOAD_VARIABLE, before ? arena_format(&context->arena, "%s:%s", before, path) : path);
}

// Preloaded, a library comes before the C library and has fixed room for its thread-local variables, as it would in a
// linked program. The list cannot hold a path with a separator in it, so such a library is only opened later.
static void preload_libraries(Context *context, Handover *handover) {
    VEC_EACH (LoaderInput, input, handover->inputs) {
        if (input->kind != LOAD_SHARED || input->is_fallback)
            continue;
        handover->settings.exports = true;
        if (!strpbrk(input->name, ": "))
            preload(context, input->name);
    }
}

static void preload_thread_storage(Context *context, const Processor *processor, Handover *handover) {
    ThreadBlock block = handover->settings.reserved = most_thread_storage(context, processor, &handover->inputs);
    if (!block.size)
        return;
    preload(context, reserve_thread_storage(context, processor, block, &handover->reserve_descriptor));
    fcntl(handover->reserve_descriptor, F_SETFD, 0);
}

// Returns a descriptor.
static int file_in_memory(Context *context, const Buffer *contents, unsigned flags) {
    int descriptor = memfd_create("hone", flags);
    if (descriptor < 0 || !write_all(descriptor, contents->bytes, contents->size))
        fatal_error(context, NO_LOCATION, "cannot make a file in memory: %s", strerror(errno));
    return descriptor;
}

static void leave_handover(const Toolchain *toolchain, LoaderInputs inputs, const LoaderInputs *runtime) {
    Context *context = toolchain->command->context;
    const char *preloads = getenv(PRELOAD_VARIABLE);
    Handover handover = {loader_settings(toolchain), -1, preloads ? (int32_t)strlen(preloads) : -1, inputs};
    handover.settings.owns_process = true;
    handover.settings.exports = toolchain->command->link.export_dynamic;
    VEC_EACH (const LoaderInput, input, *runtime)
        VEC_PUSH(&context->arena, handover.inputs, *input);
    preload_libraries(context, &handover);
    preload_thread_storage(context, processor_to_load(toolchain), &handover);
    Buffer bytes = {.heap = &context->heap};
    write_handover(&bytes, &handover);
    set_variable(context, HANDOVER_VARIABLE, arena_format(&context->arena, "%d", file_in_memory(context, &bytes, 0)));
}

// Returns the executable's path, or null. It is a file in memory, as nobody would be left to remove another.
static const char *link_program(const Toolchain *toolchain, const LoaderInputs *inputs, const char *interposed) {
    Context *context = toolchain->command->context;
    LinkSettings *link = &toolchain->command->link;
    link->is_static = link->is_static_pie = link->no_start_files = false;
    StringVec arguments = linker_arguments(toolchain, inputs);
    const char *path = make_temporary_file(context, "");
    if (toolchain->is_cross)
        error_at(context, NO_LOCATION, "a linked program for %s cannot run on this machine", toolchain->target->triple);
    if (toolchain->is_cross || !run_linker(toolchain, &arguments, path)) {
        note_at(context, NO_LOCATION, "the program has to be linked, because a library uses its '%s'", interposed);
        return NULL;
    }
    Buffer program = read_needed_file(context, path);
    return arena_format(&context->arena, "/proc/self/fd/%d", file_in_memory(context, &program, MFD_CLOEXEC));
}

// Returns what is to be executed, or null after an error.
static const char *prepare_program(const Toolchain *toolchain) {
    Context *context = toolchain->command->context;
    const Processor *processor = processor_to_load(toolchain);
    const char *runner = find_runner(toolchain);
    InputVec objects = {0};
    if (!compile_inputs(toolchain, &objects))
        return NULL;
    LoaderInputs inputs = loader_inputs(toolchain, &objects);
    if (error_count(context))
        return NULL;
    const char *libc;
    LoaderInputs runtime = runtime_inputs(toolchain, &libc);
    const char *interposed = find_interposed_name(context, processor, &inputs, libc);
    if (interposed)
        return link_program(toolchain, &inputs, interposed);
    leave_handover(toolchain, inputs, &runtime);
    return runner;
}

// The last script if there is one, else the first file.
static const char *program_name(const Command *command) {
    const char *name = NULL;
    VEC_EACH (const Input, input, command->inputs)
        if (input->language != LANGUAGE_LINKER_OPTION && (!name || (input->bytes && !is_standard_stream(input->text))))
            name = input->text;
    return name ? name : RUNNER;
}

bool run_program(const Toolchain *toolchain, StringVec arguments) {
    Context *context = toolchain->command->context;
    const char *executable = prepare_program(toolchain);
    if (!executable)
        return false;
    StringVec words = {0};
    VEC_PUSH(&context->arena, words, program_name(toolchain->command));
    VEC_EACH (const char *, argument, arguments)
        VEC_PUSH(&context->arena, words, *argument);
    VEC_PUSH(&context->arena, words, NULL);
    remove_leftovers(context->cleanup);
    restore_signals(context->cleanup);
    execv(executable, (char *const *)words.items);
    error_at(context, NO_LOCATION, "cannot run '%s': %s", executable, strerror(errno));
    return false;
}
