// Starts other programs and waits for them. One that is still running when the command ends is killed.
#pragma once

#include "support/context.h"

typedef struct {
    const char *const *words; // End in a null. PATH is searched for the first.
    const char *input;        // The files for its standard streams. If null, it has hone's.
    const char *output;
    bool errors_go_to_output;
    const char *channel_variable; // If not null, it inherits `channel`, and finds the number in this variable.
    int channel;
} Launch;

// Each returns an errno, or zero. The program that was started last is the one waited for; `status` is as from `wait`.
int start_process(Context *context, const Launch *launch);
int wait_for_process(Context *context, int *status);
int run_process(Context *context, const Launch *launch, int *status);
