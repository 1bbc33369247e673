#include "driver/reports.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "driver/files.h"
#include "driver/paths.h"
#include "support/diagnostics.h"

Reports default_reports(void) {
    Reports reports = {0};
    for (int kind = 0; kind < OUTPUT_KIND_COUNT; kind++)
        reports.descriptors[kind] = STDERR_FILENO;
    return reports;
}

void write_report(void *client, OutputKind kind, const char *text, size_t size) {
    Reports *reports = client;
    int descriptor = reports->descriptors[kind];
    if (!write_all(descriptor, text, size) && descriptor != STDERR_FILENO && !reports->error)
        reports->error = errno;
}

static int open_report(Context *context, const char *path, bool keep_contents) {
    if (strcmp(path, "stderr") == 0)
        return STDERR_FILENO;
    if (strcmp(path, "stdout") == 0 || is_standard_stream(path))
        return STDOUT_FILENO;
    int descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | (keep_contents ? 0 : O_TRUNC), 0666);
    if (descriptor < 0)
        fatal_error(context, NO_LOCATION, "cannot write '%s': %s", path, strerror(errno));
    return descriptor;
}

Reports open_reports(const Command *command, const char *stem, bool is_first_unit) {
    const char *suffixes[OUTPUT_KIND_COUNT] = {
        [OUTPUT_CFG_DUMP] = command->options.dump_cfg ? "cfg" : NULL,
        [OUTPUT_MACHINE_DUMP] = command->options.dump_machine_ir ? "expand" : NULL,
    };
    Context *context = command->context;
    Reports reports = default_reports();
    for (int kind = 0; kind < OUTPUT_KIND_COUNT; kind++) {
        if (command->report_files[kind])
            reports.descriptors[kind] = open_report(context, command->report_files[kind], !is_first_unit);
        else if (suffixes[kind])
            reports.descriptors[kind] =
                open_report(context, arena_format(&context->arena, "%s.%s", stem, suffixes[kind]), false);
    }
    return reports;
}

void close_reports(const Command *command, Reports *reports) {
    for (int kind = 0; kind < OUTPUT_KIND_COUNT; kind++)
        if (reports->descriptors[kind] > STDERR_FILENO)
            close(reports->descriptors[kind]);
    if (reports->error)
        error_at(command->context, NO_LOCATION, "cannot write a report: %s", strerror(reports->error));
}
