// What the loop vectorizer finds out about one loop. Nothing in the function changes until all of it is known.
#pragma once

#include "ir/uses.h"
#include "opt/loop_linear.h"
#include "opt/loop_memory.h"
#include "opt/vectorize/reductions.h"

// A set of the loop's blocks has a bit for each, and a set of its variables likewise.
enum { MOST_BLOCKS = 32, MOST_VARIABLES = 32 };

// Addresses that keep a constant distance from each other as the loop runs.
typedef struct {
    Linear linear; // With no constant. If the stride is 0, it has only a base.
    int64_t stride;
    Value first; // The address in the first iteration, once it is built.
} Stream;

// Some bytes of a stream. Within one iteration they are like a variable: a vector iteration reads them at most once,
// before anything is written, and writes them at most once.
typedef struct {
    uint32_t stream;
    int64_t offset;
    IrType type;
    AliasTag tag;
    Value access;                           // The first store, or else the first load.
    uint32_t loaded_in, stored_in;          // Sets of blocks.
    uint32_t last_load, first_store;        // Counted from 1 in the order of the loop; 0 if there is none.
    bool has_masked_load, has_masked_store; // Only some iterations touch it, or write it.
    Node *load_mask, *store_mask;
    Node *loaded;
    Node *computed, *stored; // What is written, as the loop has it and narrowed.
    Node *rerolled;          // What is written to the whole record that begins here.
    uint32_t variable;       // If the cell is written and does not move: the variable whose last value it gets.
} Cell;

enum { MOST_FIELDS = 8 };

// Cells of one type that between them cover a stream, in order of their addresses.
typedef struct {
    const Cell *cells[MOST_FIELDS];
    unsigned count;
    AliasTag tag;
} Record;

// In a rerolled loop, the nodes for each field, and the one that stands for them all.
typedef struct {
    Node *fields[MOST_FIELDS];
    Node *merged;
    const Cell *lowest; // If they are loads: where their record begins.
} Tuple;

// Two streams that might meet, which is checked before the loop.
typedef struct {
    uint32_t written, other;
} OverlapCheck;

typedef VEC(OverlapCheck) OverlapCheckVec;

typedef enum {
    VARIABLE_COUNTER,
    VARIABLE_REDUCTION,
    VARIABLE_RECURRENCE, // Holds what the iteration before has computed, without its help.
} VariableKind;

// A phi of the header, or else a cell that does not move and is both read and written.
typedef struct {
    Value phi, start;
    const Cell *cell;
    IrType type;
    VariableKind kind;
    Counter counter;
    Node *next;
    Reduction *reduction;
} Variable;

typedef struct {
    const Loop *loop;
    IrFunction *function;
    LoopMemory *memory;
    Arena *arena;
    CountedExit exit;
    uint64_t most_trips; // UINT64_MAX if nothing is known.
    bool has_constant_trips;

    VEC(Stream) streams;
    VEC(Cell) cells;
    Map cell_of;            // From an access to its cell's index.
    IndexVec assumed_exact; // Extended indices that must be checked not to wrap.
    OverlapCheckVec checks;
    // The one is not read once the other has written there, as their types differ; but it may be read just before.
    OverlapCheckVec reuses;
    unsigned most_lanes; // As far as the accesses go.
    bool is_backward;    // The first lane holds the last iteration, as most addresses fall.

    Graph graph;
    VEC(Variable) variables;
    unsigned fields; // The lanes for each iteration: 1, unless the loop is rerolled.
    VEC(Tuple *) tuples;
    float scalar_cost; // Of one iteration.
} Plan;

// Says why the loop stays as it is. Returns false.
bool decline(const Plan *plan, const char *format, ...) PRINTF_LIKE(2, 3);

static inline uint32_t block_index(const Loop *loop, Block block) {
    return loop->nest->order.position[block] - loop->nest->order.position[loop->header];
}

static inline Stream *stream_of(const Plan *plan, const Cell *cell) {
    return &plan->streams.items[cell->stream];
}

static inline uint64_t stride_size(const Stream *stream) {
    return (uint64_t)(stream->stride < 0 ? -stream->stride : stream->stride);
}

// In accesses.c.
bool find_cells(Plan *plan);
// Whether every iteration runs one of the blocks.
bool always_reaches(const Loop *loop, uint32_t blocks);
Value build_stream_start(IrBuilder *builder, Stream *stream);

// In dependence.c.
bool find_dependences(Plan *plan);
// Truth values that all hold if this many of the loop's `trips` iterations can run at a time.
IndexVec build_checks(Plan *plan, IrBuilder *builder, Value trips, unsigned lanes);

// Whether, as far as memory goes, running the last few iterations again changes nothing. The second
// function checks what can be known only at run time, and gives the `count` of iterations if all is well.
bool may_repeat_iterations(const Plan *plan);
Value select_if_repeatable(Plan *plan, IrBuilder *builder, unsigned lanes, Value count, Value otherwise);

// In body.c: fills in the graph, the variables and what the cells are given.
bool read_body(Plan *plan);

// One vector loop, which runs while this many iterations are left.
typedef struct {
    Emitter emitter; // First, so that a leaf can get from it to the rest.
    Plan *plan;
    Value index;      // The iterations done before the one in hand.
    Value done;       // Those done before this loop.
    Value *addresses; // By stream, once they are made.
    Value *scalars;   // By variable that is no counter: its value before this loop, and then after it.
    VEC(struct Carrier) carriers;
} Stage;

// In stage.c. With `body`, a block that has itself as its second predecessor, it makes one iteration there, what comes
// before at `setup` and what comes after at `finish`. Without, it counts costs.
void emit_stage(Stage *stage, unsigned iterations, const IrBuilder *body, const IrBuilder *setup,
                const IrBuilder *finish);

// In memory.c.
bool is_contiguous(const Plan *plan, const Cell *cell);
// The target's operation for a part of this many lanes; 0 if it has none.
uint32_t masked_access(const Plan *plan, const Cell *cell, unsigned count, bool is_store);
bool find_record(const Plan *plan, const Cell *cell, bool is_written, Record *record);
// The address of the cell's stream in the first of the iterations in hand.
Value stream_address(Stage *stage, const Cell *cell);
Value emit_cell_load(Stage *stage, Node *load, unsigned first, unsigned count);
void emit_cell_stores(Stage *stage);

// In reroll.c. The first says whether the loop can be rerolled, and if so sets its `fields`.
bool reroll(Plan *plan);
Value emit_tuple(Stage *stage, Node *leaf, unsigned first, unsigned count);
void emit_rerolled_stores(Stage *stage);

// How the iterations are shared out.
typedef struct {
    unsigned lanes[2];    // Of the main loop, and of a second one for what that leaves, or 0.
    unsigned least_trips; // With fewer, only the loop as it was runs.
    bool steps_back;      // The second loop leaves nothing, as its last vector may repeat some iterations.
} Schedule;

// In schedule.c.
bool choose_schedule(Plan *plan, Schedule *schedule);
// In skeleton.c. `uses` may be older than the changes to loops that come before this one.
void build_vector_loops(Plan *plan, const Schedule *schedule, const IrUses *uses);
