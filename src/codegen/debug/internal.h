// What the parts of the trace share.
//
// A *name* stands for a value that registers and slots can hold. Below FIRST_VIRTUAL, it is one more than the number of
// the register whose contents on entry it means; above, it is the virtual register that first held the value.
#pragma once

#include "codegen/debug/trace.h"
#include "codegen/machine.h"
#include "object/function_debug.h"

typedef uint32_t ValueName; // Zero is none.

typedef enum {
    NOTE_OPERAND, // Operand `place` gets the value `name`.
    NOTE_PLACE,   // The place does.
    NOTE_STALE,   // What any place holds of `name` is from an earlier round.
    NOTE_CALL,    // `place` indexes `calls`.
    NOTE_MERGED,  // It stands for instructions whose states differ.
} NoteKind;

typedef struct {
    uint8_t kind; // NoteKind
    ValueName name;
    uint32_t place;
    uint32_t next;
} Note;

typedef struct {
    uint32_t at_start, at_end; // Lists of notes.
    uint32_t first_step, end_step;
    IrEdgeVec successors; // As they were before `finish`.
    bool ends_in_jump;
} BlockTrace;

typedef struct {
    Reg reg;
    DebugValue value;
} TracedArgument;

typedef struct {
    const IrSymbol *callee;
    DebugValue target;
    VEC(TracedArgument) arguments;
} TracedCall;

// Where a parameter is on entry.
typedef struct {
    enum { ARRIVES_UNSEEN, ARRIVES_IN_REGISTER, ARRIVES_ON_STACK, ARRIVES_AS_COPY } kind;
    Reg reg;
    int32_t offset; // From the canonical frame address.
} Arrival;

// The places that the analysis follows: registers, the parameters on the stack as one, and then groups of spill slots.
typedef uint16_t TracedPlace;
enum { STACK_PARAMETERS = FIRST_VIRTUAL, FIRST_TRACED_SLOT, NO_PLACE = UINT16_MAX };
// What STACK_PARAMETERS holds until something overwrites one.
enum { PARAMETERS_INTACT = FIRST_VIRTUAL - 1 };

typedef struct {
    ValueName name;
    TracedPlace place; // NO_PLACE if the value only goes stale.
} Definition;

typedef enum { STEP_BLOCK_START, STEP_PLAIN, STEP_CALL, STEP_TAIL_CALL, STEP_RETURN } StepKind;
// The labels of a step: before it; once it has begun to overwrite, or has made its call; and after it.
typedef enum { STEP_START, STEP_MIDDLE, STEP_END, STEP_LABEL_COUNT } StepLabel;

// A machine instruction as it was before `finish`, or the start of a block, which stands for any prologue there.
typedef struct {
    RegSet writes;
    TracedPlace to, from; // What is in `from`, or else something unknown, goes to `to`.
    uint8_t kind;         // StepKind
    bool is_absorbed;     // Happens along with another step, in whose list of `joined` it is.
    bool is_merged, is_conditional, is_store;
    bool is_statement; // A debugger may stop at it.
    bool enters_call;  // It is the first step of an inlined call to run.
    uint32_t first_definition, definition_count;
    uint32_t joined;
    uint32_t call; // One more than an index into `calls`.

    uint32_t size;   // How many instructions it has become.
    uint32_t middle; // After how many of them STEP_MIDDLE lies.
    Label labels[STEP_LABEL_COUNT];

    // At first its own. A step that has none, or has been moved, then takes what it lacks from a neighbour.
    Location location;
    DebugPoint point;
    uint32_t owner; // The step whose state that is.
} Step;

typedef struct Trace {
    MirFunction *function;
    IrDebug *debug;
    Arena *arena;
    uint32_t old_location_count; // The module's, which the notes add to.

    VEC(Note) notes; // Index 0 is unused, as it is in `steps`.
    VEC(BlockTrace) blocks;
    VEC(TracedCall) calls;
    ValueName *name_of_reg;   // By virtual register, as far as `name_count`. Zero if no debug value wants it.
    ValueName *name_of_value; // By debug value.
    uint32_t name_count;
    Arrival *arrivals;
    IrLocation entry_location;

    VEC(Step) steps;
    IndexVec order; // Of the blocks that have steps.
    VEC(Definition) definitions;
    TracedPlace *place_of_slot;
    IndexVec slot_of_place; // From FIRST_TRACED_SLOT on.
    uint32_t place_count;
    uint32_t prologue_end; // A step.

    // As the finished code is walked.
    ObjectWriter *writer;
    uint32_t step, done; // The current step, and how many of its instructions have passed.
    bool has_rows;
} Trace;

// At -O0 all variables are in slots, and at -g1 there are none.
static inline bool trace_follows_values(const Trace *trace) {
    const IrModule *module = trace->function->ir->module;
    const DebugEntry *unit = debug_entry(module, debug_entry(module, trace->debug->scopes.items[0].entry)->unit);
    return trace->function->ir->options.level > 0 && unit->size > 1;
}

// ---- notes.c ----

BlockTrace *block_trace(Trace *trace, Block block);
void attach_note(Trace *trace, MirInstr *instr, Note note);

// ---- steps.c ----

// Finds each step's size, and gives it a line and a point.
void measure_steps(Trace *trace);

// ---- contents.c: what each place holds ----

typedef struct Contents Contents;

struct Contents {
    ValueName *names;    // By place.
    uint32_t *holders;   // By name: how many places.
    TracedPlace *latest; // By name: where it was last found.
    void (*on_change)(Contents *contents, TracedPlace place, ValueName name);
};

typedef struct {
    ValueName **at_start; // By block; null if nothing reaches it.
    IndexVec order;       // Reverse postorder.
} ContentsFlow;

Contents new_contents(const Trace *trace);
ContentsFlow find_contents(Trace *trace, bool follows_values);
void enter_block_contents(Trace *trace, Contents *contents, const ContentsFlow *flow, Block block);
// Those that are out of date in the step's state, before it has even begun.
void drop_stale_values(const Trace *trace, Contents *contents, const Step *step);
// The first half of a step, and all of it.
void apply_overwrites(Contents *contents, const Step *step);
void apply_step(const Trace *trace, Contents *contents, uint32_t index);
TracedPlace find_place(const Trace *trace, Contents *contents, ValueName name);

// ---- states.c, expressions.c, ranges.c: the walk over the steps ----

// Something on which the place of a variable depends.
typedef enum { WATCH_KEY, WATCH_LAYER, WATCH_NAME, WATCH_PLACE, WATCH_KIND_COUNT } WatchKind;

typedef struct {
    uint32_t root, depth;
    uint32_t shadowed; // While it is in force: the binding of the same key that it overrides.
    uint32_t cursor;   // Of a root: the latest binding in force in its layer.
    uint32_t seen;     // Of a root: the number of the latest state that had its layer.
    bool is_active;    // Of a root: the current state has its layer.
} BindingState;

typedef struct {
    uint32_t variable, next;
} Watcher;

typedef struct {
    Contents contents; // First, so that its callback can get to the rest.
    Trace *trace;
    const uint16_t *dwarf_numbers;
    FunctionDebug *result;

    uint32_t state, state_count;
    BindingState *bindings;
    uint32_t *bound; // By key: its binding.
    IndexVec path;
    int64_t budget; // Of steps between bindings.

    uint32_t *watchers[WATCH_KIND_COUNT]; // The heads of lists.
    VEC(Watcher) watcher_pool;
    uint32_t free_watcher;
    uint32_t subject; // One more than the variable that is being looked for, or zero.
    bool frame_is_gone;
} Walk;

// ranges.c
void watch(Walk *walk, WatchKind kind, uint32_t index);
void alert_watchers(Walk *walk, WatchKind kind, uint32_t index);

// states.c
void init_states(Walk *walk);
void enter_state(Walk *walk, uint32_t state);
// What a DEBUG_VARYING stands for in the current state.
DebugValue value_of_key(Walk *walk, DebugValue key);

// expressions.c. These append to the result's `ops`.
PlaceExpression locate_variable(Walk *walk, const DebugVariable *variable);
PlaceExpression compute_value(Walk *walk, DebugValue value, uint32_t scope);
