#include "driver/cleanup.h"

#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "driver/reports.h"

struct Leftover {
    const char *volatile path; // Null once it has been dealt with.
    Leftover *volatile next;
};

Leftover *remove_at_end(Context *context, const char *path) {
    Leftover *leftover = NEW(&context->arena, Leftover);
    leftover->path = path;
    leftover->next = context->cleanup->leftovers;
    context->cleanup->leftovers = leftover;
    return leftover;
}

void end_output(Leftover *output, bool is_complete) {
    if (!is_complete)
        remove_if_regular(output->path);
    output->path = NULL;
}

void remove_if_regular(const char *path) {
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISREG(status.st_mode))
        unlink(path);
}

// A tool is waited for, or it might write its output after that has been removed.
void remove_leftovers(Cleanup *cleanup) {
    for (unsigned i = MOST_TOOLS; i-- > 0;) {
        pid_t tool = cleanup->tools[i];
        if (tool && kill(tool, SIGKILL) == 0)
            waitpid(tool, NULL, 0);
        cleanup->tools[i] = 0;
    }
    for (; cleanup->leftovers; cleanup->leftovers = cleanup->leftovers->next)
        if (cleanup->leftovers->path)
            remove_if_regular(cleanup->leftovers->path);
}

Context *begin_compilation(Context *context, const struct Target *target, const Options *options, Reports *reports) {
    Context *unit = NEW(&context->arena, Context);
    context_init(unit, options, reports ? write_report : context->write_output, reports ? reports : context->client);
    unit->target = target;
    context->cleanup->compilation = unit;
    return unit;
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
