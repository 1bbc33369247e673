// Says which phase is running: for -ftime-report, and for the message of an internal error.
// Time is charged to the current phase alone, so phases may nest and interleave.
//
//     const char *outer = phase_enter(context, "lower");
//     ...
//     phase_enter(context, outer);
#pragma once

#include "support/context.h"

void timing_charge_current_phase(Context *context);

// `name` must outlive the context. Returns the phase that was running.
static inline const char *phase_enter(Context *context, const char *name) {
    if (UNLIKELY(context->timing))
        timing_charge_current_phase(context);
    const char *outer = context->phase;
    context->phase = name;
    return outer;
}

void timing_start(Context *context);
// Writes each phase's time to OUTPUT_MESSAGES, in order of first appearance.
void timing_report(Context *context);
