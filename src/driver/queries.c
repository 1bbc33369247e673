#include "driver/queries.h"

#include "driver/option_actions.h"
#include "driver/paths.h"
#include "driver/words.h"
#include "opt/pipeline.h"
#include "support/diagnostics.h"

// The gcc whose language and options hone follows. It agrees with __GNUC__.
#define GCC_MAJOR_VERSION "12"
#define GCC_FULL_VERSION GCC_MAJOR_VERSION ".2.0"

enum { HELP_COLUMN = 30 };

static void write_help_row(Arena *arena, const OptionRow *row, Buffer *out) {
    int length = (int)strcspn(row->name, " ");
    bool is_joined = row->form == FORM_JOINED && row->name[length];
    const char *usage =
        is_joined ? arena_format(arena, "%.*s%s", length, row->name, row->name + length + 1) : row->name;
    buffer_format(out, "  %-*s%s\n", HELP_COLUMN, usage, row->help);
}

static void write_help(const Command *command, Buffer *out) {
    buffer_add_string(out,
                      "Usage: hone [options] file...\n"
                      "       hone --run [options] file... [--] [arguments]\n"
                      "An optimizing C compiler that takes gcc's options. The files are .c, .i, .s, .S, .o, .a or\n"
                      ".so; @FILE reads more arguments from FILE. Each -fNAME has a -fno-NAME.\n");
    for (const OptionRow *row = OPTION_TABLE; row->name; row++) {
        if (!row->apply)
            buffer_format(out, "\n%s:\n", row->help);
        else if (row->help && row_applies(command, row))
            write_help_row(&command->context->arena, row, out);
    }
}

static void write_state(Buffer *out, const char *prefix, const char *name, bool enabled) {
    buffer_format(out, "  %s%-*s\t[%s]\n", prefix, HELP_COLUMN, name, enabled ? "enabled" : "disabled");
}

static void write_optimizers(const Options *options, Buffer *out) {
    buffer_add_string(out, "The following options control optimizations:\n");
    for (unsigned i = 0; pass_name(i); i++)
        write_state(out, "-f", pass_name(i), pass_is_enabled(options, i));
}

static void write_warnings(Context *context, Buffer *out) {
    buffer_add_string(out, "The following options control warnings:\n");
    for (Warning warning = 0; warning < WARNING_COUNT; warning++)
        if (warning_name(warning)[0])
            write_state(out, "-W", warning_name(warning),
                        warning_severity(warning_options(context), warning) != SEVERITY_IGNORED);
}

static void offer(const Command *command, Buffer *out, const char *start, int length, const char *rest) {
    const char *word = arena_format(&command->context->arena, "%.*s%s", length, start, rest);
    if (strncmp(word, command->query_subject, strlen(command->query_subject)) == 0)
        buffer_format(out, "%s\n", word);
}

static void offer_row(const Command *command, const OptionRow *row, Buffer *out) {
    int length = (int)strcspn(row->name, " ");
    if (row->choices && row->form == FORM_JOINED) {
        StringVec choices = split_text(&command->context->arena, row->choices, '|');
        VEC_EACH (const char *, choice, choices)
            if (**choice)
                offer(command, out, row->name, length, *choice);
        return;
    }
    offer(command, out, row->name, length, "");
    if (row->form == FORM_FLAG && row->name[1] == 'f' && strncmp(row->name, "-fno-", 5) != 0)
        offer(command, out, "-fno-", 5, row->name + 2);
}

// The options that start with the query's subject, for a shell to complete.
static void write_completions(const Command *command, Buffer *out) {
    for (const OptionRow *row = OPTION_TABLE; row->name; row++)
        if (row_applies(command, row) && row->apply != refuse_option)
            offer_row(command, row, out);
    for (unsigned i = 0; pass_name(i); i++) {
        offer(command, out, "-fno-", 5, pass_name(i));
        offer(command, out, "-fdump-ir=", 10, pass_name(i));
    }
    for (Warning warning = 0; warning < WARNING_COUNT; warning++) {
        if (!warning_name(warning)[0])
            continue;
        offer(command, out, "-W", 2, warning_name(warning));
        offer(command, out, "-Wno-", 5, warning_name(warning));
        offer(command, out, "-Werror=", 8, warning_name(warning));
    }
}

static void write_folders(Arena *arena, Buffer *out, const char *title, const StringVec *folders) {
    buffer_add_string(out, title);
    for (uint32_t i = 0; i < folders->count; i++)
        buffer_format(out, "%s%s", i ? ":" : "", path_join(arena, folders->items[i], ""));
    buffer_add_byte(out, '\n');
}

static void write_search_folders(const Toolchain *toolchain, Buffer *out) {
    Arena *arena = &toolchain->command->context->arena;
    const char *headers = own_header_folder(toolchain);
    StringVec libraries = library_folders(toolchain);
    buffer_format(out, "install: %.*s\n", (int)(path_base(headers) - headers), headers);
    write_folders(arena, out, "programs: =", &toolchain->command->prefixes);
    write_folders(arena, out, "libraries: =", &libraries);
}

static const char *file_path(const Toolchain *toolchain, const char *name) {
    if (strcmp(name, "include") == 0)
        return own_header_folder(toolchain);
    StringVec folders = library_folders(toolchain);
    const char *path = find_in_folders(&toolchain->command->context->arena, &folders, name);
    return path ? path : name;
}

static const char *short_answer(const Toolchain *toolchain) {
    const Command *command = toolchain->command;
    const char *subject = command->query_subject;
    switch (command->query) {
    case QUERY_VERSION:
        // Meson takes a compiler for one of gcc's kind if it names the foundation here.
        return "hone " HONE_VERSION "\n"
               "An optimizing C compiler. It accepts the options of the Free Software Foundation's GCC.";
    case QUERY_GCC_MAJOR_VERSION:
        return GCC_MAJOR_VERSION;
    case QUERY_GCC_FULL_VERSION:
        return GCC_FULL_VERSION;
    case QUERY_MACHINE:
        return toolchain->target->triple;
    case QUERY_FILE:
        return file_path(toolchain, subject);
    case QUERY_LIBGCC:
        return file_path(toolchain, "libgcc.a");
    case QUERY_PROGRAM:
        return strcmp(subject, "ld") == 0 ? find_linker(toolchain) : find_program(toolchain, subject);
    case QUERY_MULTILIB:
        return ".;";
    case QUERY_MULTILIB_FOLDER:
        return ".";
    case QUERY_MULTILIB_OS_FOLDER:
        return "../lib";
    default:
        return command->sysroot;
    }
}

void answer_query(const Toolchain *toolchain, Buffer *out) {
    const Command *command = toolchain->command;
    switch (command->query) {
    case QUERY_HELP:
        write_help(command, out);
        break;
    case QUERY_OPTIMIZERS:
        write_optimizers(&command->options, out);
        break;
    case QUERY_WARNINGS:
        write_warnings(command->context, out);
        break;
    case QUERY_COMPLETIONS:
        write_completions(command, out);
        break;
    case QUERY_TARGETS:
        for (unsigned i = 0; target_at(i); i++)
            buffer_format(out, "%s\n", target_at(i)->triple);
        break;
    case QUERY_SEARCH_FOLDERS:
        write_search_folders(toolchain, out);
        break;
    default:
        buffer_add_string(out, short_answer(toolchain));
        if (out->size)
            buffer_add_byte(out, '\n');
    }
}

void describe_compiler(const Toolchain *toolchain, Buffer *out) {
    buffer_format(out, "Target: %s\nThread model: posix\n", toolchain->target->triple);
    buffer_add_string(out, "hone version " HONE_VERSION " (compatible with gcc " GCC_FULL_VERSION ")\n");
}

static void write_indented(Buffer *out, const StringVec *lines) {
    VEC_EACH (const char *, line, *lines)
        buffer_format(out, " %s\n", *line);
}

void describe_include_paths(const Toolchain *toolchain, Buffer *out) {
    const PreprocessOptions *options = &toolchain->command->options.preprocess;
    buffer_add_string(out, "#include \"...\" search starts here:\n");
    write_indented(out, &options->quote_paths);
    buffer_add_string(out, "#include <...> search starts here:\n");
    write_indented(out, &options->paths);
    write_indented(out, &options->system_paths);
    buffer_add_string(out, "End of search list.\n");
}
