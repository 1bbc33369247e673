// Lets `hone --explain` watch a compilation. A context's observer is usually null; if not, it has all of these.
#pragma once

#include "support/options.h"
#include "support/sources.h"

struct FunctionDebug;
struct IrFunction;
struct MirFunction;
struct MirInstr;
struct Optimizer;

typedef struct Observer Observer;

struct Observer {
    // `function` is the one being optimized, or null.
    void (*remark)(Observer *observer, const struct IrFunction *function, RemarkKind kind, SourcePosition position,
                   const char *text);
    // Lowering has left out the statement there, as control cannot reach it.
    void (*skipped)(Observer *observer, Location location);
    // The optimizer's function has been lowered or changed by the pass. With no pass: one is about to run.
    void (*pass)(Observer *observer, struct Optimizer *optimizer, const char *pass);
    // The IR as the back end takes it.
    void (*optimized)(Observer *observer, struct IrFunction *function);
    // The code has its registers and its order, but still names slots.
    void (*allocated)(Observer *observer, const struct MirFunction *function);
    // `text` is what assembly output has of the instruction or, if that is null, of a label. It is empty in an object.
    void (*written)(Observer *observer, const struct MirFunction *function, const struct MirInstr *instr,
                    const char *text, size_t size);
    void (*finished)(Observer *observer, const struct MirFunction *function, const struct FunctionDebug *description);
};
