// hone-run: the second half of `hone --run`. It starts with the program's own arguments, loads what hone has left for
// it, and calls `main`.
//
// It names no variable of the C library. The linker would move that into this executable, out of the reach of loaded
// code.
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "loader/handover.h"
#include "support/diagnostics.h"

typedef int MainFunction(int argc, char **argv, char **environment);

#ifdef HAS_ADDRESS_SANITIZER
// Libraries are preloaded before the sanitizer's, and what leaks here is the program's.
__attribute__((visibility("default"))) const char *__asan_default_options(void) {
    return "verify_asan_link_order=0:detect_leaks=0";
}
#endif

static void write_message(void *client, OutputKind kind, const char *text, size_t size) {
    (void)client;
    (void)kind;
    if (write(STDERR_FILENO, text, size) < 0)
        exit(EXIT_FAILURE);
}

// Leaves the environment as hone found it.
static void restore_environment(const Handover *handover) {
    unsetenv(HANDOVER_VARIABLE);
    char *preloads = getenv(PRELOAD_VARIABLE);
    if (preloads && handover->preload_length >= 0)
        preloads[strnlen(preloads, (size_t)handover->preload_length)] = '\0';
    else
        unsetenv(PRELOAD_VARIABLE);
}

// A misplaced option is the likeliest cause of an undefined symbol.
static void explain_failure(Context *context, char **argv) {
    for (char **argument = argv + 1; *argument; argument++)
        if (strncmp(*argument, "-l", 2) == 0)
            note_at(context, NO_LOCATION, "'%s' is the program's argument; hone's options come before the files",
                    *argument);
}

// Null after errors.
static Loader *load(Context *context, const Handover *handover) {
    Loader *loader = loader_new(context, host_processor(), handover->settings);
    VEC_EACH (const LoaderInput, input, handover->inputs)
        loader_add(loader, input);
    loader_require(loader, "main");
    loader_resolve(loader);
    loader_open_unwinder(loader);
    return loader_load(loader) ? loader : NULL;
}

static Loader *take_over(Context *context) {
    const char *number = getenv(HANDOVER_VARIABLE);
    int descriptor = number ? (int)strtol(number, NULL, 10) : -1;
    struct stat status;
    char *bytes = MAP_FAILED;
    if (fstat(descriptor, &status) == 0)
        bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED)
        fatal_error(context, NO_LOCATION, "hone-run is only for 'hone --run' to start");
    Handover handover = read_handover(&context->arena, bytes);
    restore_environment(&handover);
    Loader *loader = load(context, &handover);
    munmap(bytes, (size_t)status.st_size);
    close(descriptor);
    if (handover.reserve_descriptor >= 0)
        close(handover.reserve_descriptor);
    return loader;
}

int main(int argc, char **argv, char **environment) {
    Options options = default_options();
    Context context;
    context_init(&context, &options, write_message, NULL);
    if (setjmp(context.bail_out))
        exit(EXIT_FAILURE);
    diagnostics_init(&context);
    Loader *loader = take_over(&context);
    if (!loader) {
        explain_failure(&context, argv);
        exit(EXIT_FAILURE);
    }
    loader_close_descriptor(loader);
    MainFunction *program = (MainFunction *)loader_lookup(loader, "main");
    errno = 0;
    loader_start(loader, argc, argv, environment);
    exit(program(argc, argv, environment));
}
