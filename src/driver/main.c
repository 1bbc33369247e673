// The hone command: sets the process up for compiling, reads the command line, and answers or builds.
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "driver/allocator.h"
#include "driver/build.h"
#include "driver/files.h"
#include "driver/queries.h"
#include "driver/signals.h"
#include "support/diagnostics.h"

// The parser and the lowering recurse as deeply as the source nests. Pages that are not touched cost nothing.
#define STACK_SIZE ((size_t)512 << 20)
enum { SIGNAL_STACK_SIZE = 64 * 1024 };

typedef struct {
    const char *name;
    const char *const *arguments;
    size_t argument_count;
    sigset_t signal_mask; // As hone's parent left it.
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
    StringVec words = expand_response_files(context, process->arguments, process->argument_count);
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
    return run_build(&toolchain) && !error_count(context);
}

static bool obey_or_bail_out(Context *context, const Process *process) {
    if (setjmp(context->bail_out))
        return false;
    diagnostics_init(context);
    return obey(context, process);
}

// Ends the process itself, which is quicker than unwinding the thread.
static void *work(void *data) {
    const Process *process = data;
    char signal_stack[SIGNAL_STACK_SIZE];
    Cleanup cleanup = {0};
    catch_signals(&cleanup, signal_stack, sizeof signal_stack);
    pthread_sigmask(SIG_SETMASK, &process->signal_mask, NULL);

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

// The work is done on a thread because that is the portable way to a large stack. Signals go to that thread alone.
int main(int argc, char **argv) {
    tune_allocator();
    Process process = {.name = argc ? argv[0] : "",
                       .arguments = (const char *const *)argv + 1,
                       .argument_count = (size_t)MAX(argc - 1, 0)};
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &process.signal_mask);

    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    if (pthread_create(&thread, &attributes, work, &process) == 0)
        pthread_join(thread, NULL);
    // Reached only where processes or address space are rationed. The usual stack serves all but extreme nesting.
    work(&process);
}
