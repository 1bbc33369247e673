// The hone command: sets the process up for compiling, reads the command line, and answers, builds or runs.
#include <stdlib.h>
#include <unistd.h>

#include "driver/allocator.h"
#include "driver/build.h"
#include "driver/explain.h"
#include "driver/files.h"
#include "driver/large_stack.h"
#include "driver/queries.h"
#include "driver/run.h"
#include "driver/signals.h"
#include "driver/words.h"
#include "support/diagnostics.h"

enum { SIGNAL_STACK_SIZE = 64 * 1024 };

typedef struct {
    const char *name;
    StringVec arguments;
} Process;

static void write_to_standard_error(void *client, OutputKind kind, const char *text, size_t size) {
    (void)client;
    (void)kind;
    write_all(STDERR_FILENO, text, size);
}

static bool wants_color(ColorChoice choice) {
    if (choice != COLOR_AUTO)
        return choice == COLOR_ALWAYS;
    const char *terminal = getenv("TERM");
    const char *no_color = getenv("NO_COLOR");
    return terminal && strcmp(terminal, "dumb") != 0 && !(no_color && no_color[0]) && isatty(STDERR_FILENO);
}

static bool obey(Context *context, const Process *process) {
    Command command;
    StringVec words = process->arguments;
    StringVec program_arguments = strings_contain(&words, "--time") && !strings_contain(&words, "--run")
                                      ? take_timed_arguments(&words)
                                      : take_program_arguments(context, &words);
    words = expand_response_files(context, words.items, words.count);
    parse_command(&command, context, process->name, words);
    if (error_count(context))
        return false;
    command.options.color = wants_color(command.color);
    context->options = command.options;
    diagnostics_init(context); // Again, now that the options are known.
    Toolchain toolchain = find_toolchain(&command);

    Buffer text = {.heap = &context->heap};
    if (command.query != QUERY_NONE) {
        answer_query(&toolchain, &text);
        return write_whole_file(context, "-", &text);
    }
    if (command.verbose) {
        describe_compiler(&toolchain, &text);
        context_write(context, OUTPUT_MESSAGES, text.bytes, text.size);
        if (!command.inputs.count)
            return true;
    }
    bool succeeded = command.explain.wanted ? explain(&toolchain, process->name, words, program_arguments)
                     : command.runs         ? run_program(&toolchain, program_arguments)
                                            : run_build(&toolchain);
    return succeeded && !error_count(context);
}

static bool obey_or_bail_out(Context *context, const Process *process) {
    if (setjmp(context->bail_out))
        return false;
    diagnostics_init(context);
    return obey(context, process);
}

// Ends the process itself, which is quicker than going back to the first stack.
static void work(void *data) {
    const Process *process = data;
    char signal_stack[SIGNAL_STACK_SIZE];
    Cleanup cleanup = {0};
    catch_signals(&cleanup, signal_stack, sizeof signal_stack);

    Options options = default_options();
    Context context;
    context_init(&context, &options, write_to_standard_error, NULL);
    context.cleanup = &cleanup;
    bool succeeded = obey_or_bail_out(&context, process);
    remove_leftovers(&cleanup);
    end_compilation(&cleanup);
    context_free(&context);
    exit(succeeded ? EXIT_SUCCESS : EXIT_FAILURE);
}

int main(int argc, char **argv) {
    tune_allocator();
    uint32_t count = (uint32_t)MAX(argc - 1, 0);
    Process process = {.name = argc ? argv[0] : "", .arguments = {(const char **)argv + 1, count, count}};
    run_on_large_stack(work, &process);
    // Reached only where address space is rationed. The usual stack serves all but extreme nesting.
    work(&process);
}
