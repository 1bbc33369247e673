#include "support/context.h"

void context_init(Context *context, const Options *options, WriteOutput *write_output, void *client) {
    *context = (Context){
        .heap = {.context = context},
        .arena = {.heap = &context->heap},
        .scratch = {.heap = &context->heap},
        .options = *options,
        .phase = "start",
        .write_output = write_output,
        .client = client,
    };
}

void context_free(Context *context) {
    heap_free_all(&context->heap);
}
