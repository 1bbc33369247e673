#include "driver/reports.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "driver/cleanup.h"
#include "driver/files.h"
#include "driver/paths.h"
#include "support/diagnostics.h"

enum { NO_FILE = -1 };

void write_report(void *client, OutputKind kind, const char *text, size_t size) {
    Reports *reports = client;
    int descriptor = reports->descriptors[kind];
    if (descriptor == NO_FILE)
        context_write(reports->context, kind, text, size);
    else if (!write_all(descriptor, text, size) && !reports->error)
        reports->error = errno;
}

static int open_report(const Command *command, const char *path, bool keep_contents) {
    bool is_standard_output = strcmp(path, "stdout") == 0 || is_standard_stream(path);
    if (strcmp(path, "stderr") == 0 || (is_standard_output && command->is_embedded))
        return NO_FILE;
    int descriptor = is_standard_output
                         ? dup(STDOUT_FILENO)
                         : open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | (keep_contents ? 0 : O_TRUNC), 0666);
    if (descriptor < 0)
        fatal_error(command->context, NO_LOCATION, "cannot write '%s': %s", path, strerror(errno));
    return descriptor;
}

Reports *open_reports(Command *command, const char *stem) {
    const char *suffixes[OUTPUT_KIND_COUNT] = {
        [OUTPUT_CFG_DUMP] = command->options.dump_cfg ? "cfg" : NULL,
        [OUTPUT_MACHINE_DUMP] = command->options.dump_machine_ir ? "expand" : NULL,
    };
    Context *context = command->context;
    Reports *reports = context->cleanup->reports = NEW(&context->arena, Reports);
    reports->context = context;
    for (int kind = 0; kind < OUTPUT_KIND_COUNT; kind++)
        reports->descriptors[kind] = NO_FILE;
    for (int kind = 0; kind < OUTPUT_KIND_COUNT; kind++) {
        if (command->report_files[kind])
            reports->descriptors[kind] = open_report(command, command->report_files[kind], command->has_reported);
        else if (suffixes[kind])
            reports->descriptors[kind] =
                open_report(command, arena_format(&context->arena, "%s.%s", stem, suffixes[kind]), false);
    }
    command->has_reported = true;
    return reports;
}

bool check_reports(const Reports *reports) {
    if (reports->error)
        error_at(reports->context, NO_LOCATION, "cannot write a report: %s", strerror(reports->error));
    return !reports->error;
}

void close_reports(Reports *reports) {
    for (int kind = 0; kind < OUTPUT_KIND_COUNT; kind++)
        if (reports->descriptors[kind] != NO_FILE)
            close(reports->descriptors[kind]);
}
