// Watches one compilation, and adds what it sees to an explanation.
#pragma once

#include "explain/explanation.h"
#include "ir/function.h"

#include "support/observer.h"

// What is known of one IrFunction.
typedef struct {
    ExplainedFunction *function; // Null if it is not to be explained.
    Body *body;

    // As it was last seen.
    uint32_t deleted_count;
    VEC(uint8_t) ops; // By value.
} Subject;

typedef struct {
    Observer observer;
    Explanation *explanation;
    Context *context; // The compilation's.
    unsigned level;
    Map subjects;       // By IrFunction.
    Map keys;           // By Location: its LineKey, plus one.
    Map bodies_by_name; // Those that have been written.
} Recorder;

// Makes the context's observer. Its options must ask for remarks and for debug information.
Recorder *start_recording(Explanation *explanation, unsigned level, Context *context);
// Gives the recorded functions their sizes, from the object that the same compilation makes.
void record_sizes(const Recorder *recorder, const void *object, size_t size);

// For the recorder's own files.
Subject *subject_of(Recorder *recorder, const IrFunction *function);
LineKey key_of(Recorder *recorder, Location location);

static inline Line *line_of(Recorder *recorder, Location location) {
    return line_at(recorder->explanation, recorder->level, key_of(recorder, location));
}

static inline Arena *lasting_arena(const Recorder *recorder) {
    return &recorder->explanation->context->arena;
}

void record_remark(Observer *observer, const IrFunction *function, RemarkKind kind, SourcePosition position,
                   const char *text);
void record_skipped(Observer *observer, Location location);
void record_pass(Observer *observer, struct Optimizer *optimizer, const char *pass);
void record_graph(Observer *observer, IrFunction *function);
void record_allocation(Observer *observer, const struct MirFunction *function);
void record_instruction(Observer *observer, const struct MirFunction *function, const struct MirInstr *instr,
                        const char *text, size_t size);
void record_frame(Observer *observer, const struct MirFunction *function, const struct FunctionDebug *description);
