#include "support/context.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

void context_init(Context *context, const Options *options, WriteOutput *write_output, void *client) {
    *context = (Context){
        .heap = {.context = context},
        .arena = {.heap = &context->heap},
        .scratch = {.heap = &context->heap},
        .options = *options,
        .phase = "start",
        .file_being_read = -1,
        .write_output = write_output,
        .client = client,
    };
}

void context_free(Context *context) {
    context_close_file(context);
    heap_free_all(&context->heap);
}

int context_open_file(Context *context, const char *path) {
    return context->file_being_read = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
}

void context_close_file(Context *context) {
    int error = errno;
    if (context->file_being_read >= 0)
        close(context->file_being_read);
    context->file_being_read = -1;
    errno = error;
}
