#include "support/timing.h"

#include <time.h>

#include "support/buffer.h"

typedef struct {
    const char *name;
    uint64_t nanoseconds;
} PhaseTime;

typedef struct Timing {
    VEC(PhaseTime) phases;
    uint64_t last_reading;
} Timing;

static uint64_t read_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static PhaseTime *find_phase(Context *context, const char *name) {
    Timing *timing = context->timing;
    VEC_EACH (PhaseTime, phase, timing->phases)
        if (phase->name == name || strcmp(phase->name, name) == 0)
            return phase;
    VEC_PUSH(&context->arena, timing->phases, (PhaseTime){.name = name});
    return &VEC_LAST(timing->phases);
}

void timing_start(Context *context) {
    context->timing = NEW(&context->arena, Timing);
    context->timing->last_reading = read_clock();
}

void timing_charge_current_phase(Context *context) {
    uint64_t now = read_clock();
    find_phase(context, context->phase)->nanoseconds += now - context->timing->last_reading;
    context->timing->last_reading = now;
}

static void add_row(Buffer *text, const char *name, uint64_t nanoseconds, uint64_t total) {
    buffer_format(text, " %-28s %10.3f ms %5.1f%%\n", name, (double)nanoseconds / 1e6,
                  100.0 * (double)nanoseconds / (double)MAX(total, 1));
}

void timing_report(Context *context) {
    timing_charge_current_phase(context);
    uint64_t total = 0;
    VEC_EACH (PhaseTime, phase, context->timing->phases)
        total += phase->nanoseconds;

    Buffer text = {.heap = &context->heap};
    buffer_format(&text, "Time by phase for %s:\n", context->options.input_name);
    VEC_EACH (PhaseTime, phase, context->timing->phases)
        add_row(&text, phase->name, phase->nanoseconds, total);
    add_row(&text, "total", total, total);
    context_write(context, OUTPUT_MESSAGES, text.bytes, text.size);
    buffer_free(&text);
}
