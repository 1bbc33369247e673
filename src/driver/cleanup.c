#include "driver/cleanup.h"

#include <sys/stat.h>
#include <unistd.h>

#include "driver/reports.h"

struct Temporary {
    const char *path;
    const Temporary *next;
};

void remove_at_end(Context *context, const char *path) {
    volatile Temporary *temporary = NEW(&context->arena, Temporary);
    temporary->path = path;
    temporary->next = context->cleanup->temporaries;
    context->cleanup->temporaries = (const Temporary *)temporary;
}

void begin_output(Context *context, const char *path) {
    context->cleanup->incomplete_output = path;
}

void end_output(Context *context, bool is_complete) {
    if (!is_complete)
        remove_if_regular(context->cleanup->incomplete_output);
    context->cleanup->incomplete_output = NULL;
}

void remove_if_regular(const char *path) {
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISREG(status.st_mode))
        unlink(path);
}

void remove_leftovers(Cleanup *cleanup) {
    if (cleanup->incomplete_output)
        remove_if_regular(cleanup->incomplete_output);
    cleanup->incomplete_output = NULL;
    for (; cleanup->temporaries; cleanup->temporaries = cleanup->temporaries->next)
        unlink(cleanup->temporaries->path);
}

void end_compilation(Cleanup *cleanup) {
    Context *compilation = cleanup->compilation;
    cleanup->compilation = NULL;
    if (compilation)
        context_free(compilation);
    if (cleanup->reports)
        close_reports(cleanup->reports);
    cleanup->reports = NULL;
}
