// Routes the text that a compilation produces beside its result: diagnostics, remarks and dumps.
#pragma once

#include "driver/command.h"

typedef struct Reports {
    Context *context; // The command's, which takes the text that has no file.
    int descriptors[OUTPUT_KIND_COUNT];
    int error; // The errno of the first write to a file that failed.
} Reports;

// A WriteOutput whose client is a Reports.
void write_report(void *client, OutputKind kind, const char *text, size_t size);

// Opens the files that the command asks for. `stem` starts the names of those that it does not name.
// A named file is emptied for the command's first unit, and takes the text of all.
Reports *open_reports(Command *command, const char *stem);
// Whether all text has been written. If not, that is an error of the command.
bool check_reports(const Reports *reports);
void close_reports(Reports *reports);
