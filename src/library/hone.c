// The functions of hone.h. A Hone is a command whose words arrive in pieces: the driver parses and builds it as it does
// the hone command's, and the loader stands in for the linker.
//
// Each function hands a step to `attempt`, where fatal errors end up.
#include "hone.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "driver/build.h"
#include "driver/cleanup.h"
#include "driver/files.h"
#include "driver/large_stack.h"
#include "driver/loader_inputs.h"
#include "driver/paths.h"
#include "driver/tools.h"
#include "driver/words.h"
#include "library/headers.h"
#include "library/messages.h"
#include "support/diagnostics.h"

typedef enum { HONE_GATHERING, HONE_COMPILED, HONE_LOADED, HONE_SPENT } HoneState;

typedef struct {
    const char *name;
    const void *address;
} HostSymbol;

struct Hone {
    Context context;
    Cleanup cleanup;
    Messages messages;
    HoneCallback *callback;
    void *client;
    HoneState state;

    StringVec words;
    InputVec inputs;
    VEC(HostSymbol) symbols;
    Command command; // Has a context once the words are parsed.
    Toolchain toolchain;
    InputVec objects;
    Loader *loader;
};

typedef struct Call Call;
struct Call {
    Hone *hone;
    const char *function;
    HoneState earliest, latest; // When it may be called.
    bool (*step)(Hone *hone, const Call *call);
    bool needs_large_stack;
    const char *text;
    const void *data;
    bool succeeded;
};

// ---- Running a step

static void run_step(void *data) {
    static const char *const TOO_LATE[] = {[HONE_GATHERING] = "hone_compile", [HONE_COMPILED] = "hone_lookup"};
    Call *call = data;
    Hone *hone = call->hone;
    Context *context = &hone->context;
    if (setjmp(context->bail_out))
        return;
    if (!context->diagnostics)
        diagnostics_init(context);
    if (hone->state < call->earliest)
        fatal_error(context, NO_LOCATION, "%s needs hone_compile first", call->function);
    if (hone->state > call->latest)
        fatal_error(context, NO_LOCATION, "%s cannot follow %s", call->function, TOO_LATE[call->latest]);
    call->succeeded = call->step(hone, call) && !error_count(context);
}

static bool attempt(Call call) {
    Hone *hone = call.hone;
    if (!hone || hone->state == HONE_SPENT)
        return false;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    if (!call.needs_large_stack)
        run_step(&call);
    else if (!run_on_large_stack(run_step, &call))
        context_write(&hone->context, OUTPUT_MESSAGES, OUT_OF_MEMORY_MESSAGE, strlen(OUT_OF_MEMORY_MESSAGE));
    remove_leftovers(&hone->cleanup);
    end_compilation(&hone->cleanup);
    if (!deliver_messages(&hone->messages, hone->callback, hone->client) || !call.succeeded)
        hone->state = HONE_SPENT;
    pthread_setcancelstate(cancel_state, NULL);
    return hone->state != HONE_SPENT;
}

static const void *not_null(const Call *call, const void *argument) {
    if (!argument)
        fatal_error(&call->hone->context, NO_LOCATION, "%s was given a null pointer", call->function);
    return argument;
}

static const char *copy_text(const Call *call, const char *text) {
    return arena_format(&call->hone->context.arena, "%s", (const char *)not_null(call, text));
}

// Here "-" is a file like any other.
static const char *copy_path(const Call *call) {
    const char *path = copy_text(call, call->text);
    return is_standard_stream(path) ? "./-" : path;
}

// ---- Gathering

static bool begin(Hone *hone, const Call *call) {
    (void)call;
    VEC_PUSH(&hone->context.arena, hone->words, DEFAULT_LEVEL_IN_MEMORY);
    return true;
}

Hone *hone_new(HoneCallback *callback, void *client) {
    Hone *hone = calloc(1, sizeof(Hone));
    if (!hone) {
        deliver_messages(&(Messages){.has_lost_some = true}, callback, client);
        return NULL;
    }
    Options options = default_options();
    context_init(&hone->context, &options, keep_message, &hone->messages);
    hone->context.cleanup = &hone->cleanup;
    hone->callback = callback;
    hone->client = client;
    if (attempt((Call){.hone = hone, .function = __func__, .step = begin}))
        return hone;
    hone_free(hone);
    return NULL;
}

static bool parse_words(Hone *hone) {
    Command *command = &hone->command;
    parse_command(command, &hone->context, "hone", hone->words);
    if (!asks_only_for_code(command) || command->runs)
        error_at(&hone->context, NO_LOCATION, "options that name or choose the output have no meaning in libhone");
    VEC_EACH (Input, input, command->inputs)
        if (is_standard_stream(input->text))
            error_at(&hone->context, NO_LOCATION, "libhone does not read standard input");
    return !error_count(&hone->context);
}

static bool add_options(Hone *hone, const Call *call) {
    split_words(&hone->context, not_null(call, call->text), &hone->words);
    return parse_words(hone);
}

bool hone_set_options(Hone *hone, const char *options) {
    return attempt((Call){.hone = hone, .function = __func__, .step = add_options, .text = options});
}

static bool add_source(Hone *hone, const Call *call) {
    const char *name = copy_text(call, call->text);
    size_t size = strlen(not_null(call, call->data));
    const char *text = arena_string(&hone->context.arena, call->data, size);
    VEC_PUSH(&hone->context.arena, hone->inputs, (Input){name, LANGUAGE_C, text, size});
    return true;
}

bool hone_add_source(Hone *hone, const char *name, const char *text) {
    return attempt((Call){.hone = hone, .function = __func__, .step = add_source, .text = name, .data = text});
}

static bool add_file(Hone *hone, const Call *call) {
    VEC_PUSH(&hone->context.arena, hone->inputs, (Input){.text = copy_path(call)});
    return true;
}

bool hone_add_file(Hone *hone, const char *path) {
    return attempt((Call){.hone = hone, .function = __func__, .step = add_file, .text = path});
}

static bool add_symbol(Hone *hone, const Call *call) {
    const char *name = copy_text(call, call->text);
    VEC_PUSH(&hone->context.arena, hone->symbols, (HostSymbol){name, not_null(call, call->data)});
    return true;
}

bool hone_add_symbol(Hone *hone, const char *name, const void *address) {
    return attempt((Call){.hone = hone,
                          .function = __func__,
                          .latest = HONE_COMPILED,
                          .step = add_symbol,
                          .text = name,
                          .data = address});
}

// ---- Compiling

// glibc gives freed memory back to the system beyond twice the largest block that it has seen freed. Without this one,
// a small unit would spend a third of its time faulting the same pages in again.
static void keep_heap_warm(void) {
    enum { SMALL_UNIT_MEMORY = 512 << 10 };
    void *volatile block = malloc(SMALL_UNIT_MEMORY);
    free(block);
}

static bool compile(Hone *hone, const Call *call) {
    (void)call;
    keep_heap_warm();
    Command *command = &hone->command;
    if (!command->context && !parse_words(hone))
        return false;
    VEC_EACH (Input, input, hone->inputs) {
        if (input->bytes)
            VEC_PUSH(&hone->context.arena, command->inputs, *input);
        else
            add_input(command, input->text);
    }
    command->is_embedded = true;
    command->options.for_running_process = true;
    command->options.color = command->color == COLOR_ALWAYS;
    command->options.preprocess.built_in_headers = BUILT_IN_HEADERS;
    hone->toolchain = find_toolchain(command);
    hone->state = HONE_COMPILED;
    return build_in_memory(&hone->toolchain, &hone->objects);
}

bool hone_compile(Hone *hone) {
    return attempt((Call){.hone = hone, .function = __func__, .step = compile, .needs_large_stack = true});
}

// The system's linker joins several.
static bool write_object(Hone *hone, const Call *call) {
    Context *context = &hone->context;
    const char *path = copy_path(call);
    InputVec compiled = {0};
    VEC_EACH (Input, input, hone->objects)
        if (input->bytes)
            VEC_PUSH(&context->arena, compiled, *input);
    if (!compiled.count)
        fatal_error(context, NO_LOCATION, "no source was compiled, so there is no object to write");
    if (compiled.count == 1)
        return write_whole_file(context, path,
                                &(Buffer){.bytes = (char *)compiled.items->bytes, .size = compiled.items->size});
    StringVec parts = {0};
    VEC_EACH (Input, input, compiled)
        VEC_PUSH(&context->arena, parts, write_temporary_file(context, ".o", input->bytes, input->size));
    hone->command.link.relocatable = true;
    hone->command.link.no_plugin = true;
    return run_linker(&hone->toolchain, &parts, path);
}

bool hone_write_object(Hone *hone, const char *path) {
    return attempt((Call){.hone = hone,
                          .function = __func__,
                          .earliest = HONE_COMPILED,
                          .latest = HONE_LOADED,
                          .step = write_object,
                          .needs_large_stack = true,
                          .text = path});
}

// ---- Loading

static void add_all(Loader *loader, LoaderInputs inputs) {
    VEC_EACH (LoaderInput, input, inputs)
        loader_add(loader, input);
}

// On the caller's stack, as constructors may call back into the host.
static bool load(Hone *hone, const Call *call) {
    static char *const no_arguments[] = {NULL};
    const Toolchain *toolchain = &hone->toolchain;
    not_null(call, call->text);
    if (toolchain->is_cross)
        fatal_error(&hone->context, NO_LOCATION, "code for %s cannot run in this process", toolchain->target->triple);
    Loader *loader = hone->loader =
        loader_new(&hone->context, processor_to_load(toolchain), loader_settings(toolchain));
    VEC_EACH (HostSymbol, symbol, hone->symbols)
        loader_offer(loader, symbol->name, symbol->address);
    add_all(loader, loader_inputs(toolchain, &hone->objects));
    // Most code needs no more, and finding the rest takes longer than loading does.
    if (!loader_resolve(loader)) {
        add_all(loader, runtime_inputs(toolchain, NULL));
        loader_resolve(loader);
    }
    if (!loader_load(loader))
        return false;
    hone->state = HONE_LOADED;
    loader_start(loader, 0, (char **)no_arguments, environ);
    return true;
}

void *hone_lookup(Hone *hone, const char *name) {
    bool is_loaded = hone && hone->state == HONE_LOADED;
    Call call = {hone, __func__, HONE_COMPILED, HONE_LOADED, .step = load, .text = name};
    return (is_loaded && name) || attempt(call) ? loader_lookup(hone->loader, name) : NULL;
}

void hone_free(Hone *hone) {
    if (!hone)
        return;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    if (hone->loader)
        loader_free(hone->loader);
    context_free(&hone->context);
    free(hone);
    pthread_setcancelstate(cancel_state, NULL);
}
