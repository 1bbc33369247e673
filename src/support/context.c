#include "support/context.h"

static void write_diagnostic(void *context, Severity severity, const char *text, size_t size) {
    (void)severity;
    context_write(context, OUTPUT_MESSAGES, text, size);
}

void context_init(Context *context, const Options *options, WriteOutput *write_output, void *client) {
    *context = (Context){
        .heap = {.context = context},
        .arena = {.heap = &context->heap},
        .scratch = {.heap = &context->heap},
        .options = *options,
        .diagnostics = {.sink = write_diagnostic,
                        .sink_data = context,
                        .warnings = options->warnings,
                        .use_colour = options->color,
                        .hide_source = !options->show_caret,
                        .max_errors = options->max_errors},
        .phase = "start",
        .write_output = write_output,
        .client = client,
    };
}

void context_free(Context *context) {
    heap_free_all(&context->heap);
}
