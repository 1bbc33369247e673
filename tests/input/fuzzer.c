// A libFuzzer target for each kind of input that hone parses. $HONE_FUZZ names the kind; tests/fuzz-input runs them.
// An input may be refused, but must not crash, hang, leak, or draw an internal error.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

#include "driver/command.h"
#include "driver/compile.h"
#include "driver/large_stack.h"
#include "driver/words.h"
#include "ir/text.h"
#include "lto/container.h"
#include "lto/merge.h"
#include "support/diagnostics.h"
#include "target/target.h"

typedef struct {
    char *text; // With a zero byte behind it.
    size_t size;
} Sample;

// The build has the linker send hone's calls of `open` here, so that an input names no file outside the working folder.
int __real_open(const char *path, int flags, ...);
int __wrap_open(const char *path, int flags, ...) {
    if (path[0] != '/' && !strstr(path, "..") && (flags & O_ACCMODE) == O_RDONLY)
        return __real_open(path, flags);
    errno = ENOENT;
    return -1;
}

// Likewise. hone would report it and carry on with the next file.
void __wrap_internal_error(Context *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "internal error during '%s': %s\n", context->phase,
            arena_vformat(&context->arena, format, arguments));
    va_end(arguments);
    abort();
}

static void drop_output(void *client, OutputKind kind, const char *text, size_t size) {
    (void)client, (void)kind, (void)text, (void)size;
}

// The sample's size picks the options, so that seeds can be plain sources.
static void choose_options(Context *context, Sample sample) {
    static const char *const choices[] = {
        "-O0 -Wall -Wextra -pedantic -std=c99",
        "-O2 -Wall",
        "-O2 -g -fPIC -std=gnu2x",
        "-O0 -g3 -trigraphs",
        "-Os -std=gnu89",
        "-O3 -fstack-protector-strong -fexceptions",
        "-O1 -flto -g",
    };
    unsigned target_count = 0;
    while (target_at(target_count))
        target_count++;
    const char *line = arena_format(&context->arena, "%s --target=%s -fverify -fmax-errors=20",
                                    choices[sample.size % COUNT_OF(choices)],
                                    target_at(sample.size / COUNT_OF(choices) % target_count)->triple);
    if (getenv("HONE_FUZZ_SHOW"))
        fprintf(stderr, "options: %s\n", line);
    StringVec words = {0};
    split_words(context, line, &words);
    Command command;
    parse_command(&command, context, "hone", words);
    context->options = command.options;
    context->target = command.target;
}

static void compile_as(Context *context, Sample sample, Product product) {
    choose_options(context, sample);
    Context unit;
    context_init(&unit, &context->options, drop_output, NULL);
    unit.target = context->target;
    unit.options.input_name = "sample.c";
    unit.options.working_directory = ".";
    Compiled compiled;
    compile_unit(&unit, &(Source){"sample.c", sample.text, sample.size, false}, product, &compiled);
    context_free(&unit);
}

static void fuzz_preprocessor(Context *context, Sample sample) {
    compile_as(context, sample, PRODUCT_PREPROCESSED);
}

// What the parser accepts goes through the whole compiler.
static void fuzz_parser(Context *context, Sample sample) {
    compile_as(context, sample, PRODUCT_OBJECT);
}

static void fuzz_ir_text(Context *context, Sample sample) {
    start_compilation(context);
    IrModule *module = ir_module_new(context, context->target->layout.pointer_size);
    ir_parse_module(module, "sample.ir", sample.text);
    ir_print_module(&(Buffer){.heap = &context->heap}, module);
}

// The checksum is made to fit, or it alone would refuse nearly every sample.
static void fuzz_stored_ir(Context *context, Sample sample) {
    start_compilation(context);
    Container container = open_container(sample.text, sample.size);
    ContainerSymbols symbols = container_symbols(&container);
    for (ContainerSymbol symbol; next_container_symbol(&symbols, &symbol);)
        continue;
    enum { HEADER_ROOM = 128 };
    if (!container.has_unit || container.unit.size < HEADER_ROOM)
        return;
    seal_unit((void *)container.unit.bytes, container.unit.size);
    if (find_unit_fault(context, container.unit.bytes, container.unit.size))
        return;
    IrModule *module = ir_module_new(context, context->target->layout.pointer_size);
    Link link = {.output = MAKES_PIE};
    VEC_PUSH(&context->arena, link.units, open_unit(module, "sample.o", container.unit.bytes, container.unit.size));
    resolve_without_linker(module, &link.units);
    merge_units(module, &link);
    ir_print_module(&(Buffer){.heap = &context->heap}, module);
}

static void fuzz_response_file(Context *context, Sample sample) {
    StringVec words = {0};
    split_words(context, sample.text, &words);
    Command command;
    parse_command(&command, context, "hone", expand_response_files(context, words.items, words.count));
}

static const struct {
    const char *name;
    void (*run)(Context *context, Sample sample);
} kinds[] = {
    {"preprocessor", fuzz_preprocessor},
    {"parser", fuzz_parser},
    {"ir-text", fuzz_ir_text},
    {"stored-ir", fuzz_stored_ir},
    {"response-file", fuzz_response_file},
};

static void run_or_bail_out(Context *context, Sample sample) {
    if (setjmp(context->bail_out))
        return;
    diagnostics_init(context);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strcmp(kinds[i].name, getenv("HONE_FUZZ")) == 0)
            kinds[i].run(context, sample);
}

static void try_sample(void *sample) {
    Options options = default_options();
    Context context;
    context_init(&context, &options, drop_output, NULL);
    context.target = find_target(NULL);
    run_or_bail_out(&context, *(Sample *)sample);
    context_free(&context);
}

// hone's limits on nesting are set for the stack that it gives itself.
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Sample sample = {memcpy(calloc(size + 1, 1), bytes, size), size};
    if (!run_on_large_stack(try_sample, &sample))
        abort();
    free(sample.text);
    return 0;
}
