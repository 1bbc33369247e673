// The global allocator's data, and its steps: see docs/internals/codegen.md for how they fit together.
#pragma once

#include "codegen/regalloc/occupancy.h"
#include "codegen/regalloc/place.h"
#include "ir/loops.h"

// Instructions are numbered along the block order, with one number more at each block's start for its phis. An
// instruction reads at twice its number and writes at the position after. Moves go only before even positions.
typedef uint32_t Position;

// From `from` up to, but without, `to`.
typedef struct {
    Position from, to;
} Segment;

typedef VEC(Segment) SegmentVec;

enum {
    USE_WRITES = 1 << 0,
    USE_NEEDS_REGISTER = 1 << 1, // Or else folding. Copies and phis take memory just as well.
    USE_HAS_PARTNER = 1 << 2,
    USE_BARS_REGISTERS = 1 << 3,
};

// All that one instruction, or the phis on one edge, do with a bundle.
typedef struct {
    Position at;           // Even.
    float cost;            // Of finding the bundle in memory here.
    uint32_t partner : 24; // The register at the other end of a copy.
    uint32_t flags : 8;
    union {
        uint32_t phi;    // At a block's start: which of its phis writes.
        uint32_t barred; // Elsewhere: the registers that the instruction cannot take.
    };
} Use;

// The physical register that the use copies from or to, if any.
static inline RegSet physical_partner(const Use *use) {
    return use->flags & USE_HAS_PARTNER && use->partner < FIRST_VIRTUAL ? reg_bit(use->partner) : 0;
}

typedef struct Bundle Bundle;
typedef struct Range Range;

// All or part of a bundle's life, which gets one register or none.
struct Range {
    Bundle *bundle;
    Range *next_piece;
    const IrLoop *weighed_loop;
    Segment *segments; // In order, and never touching.
    Use *uses;         // In order.
    RegSet members;    // The bundle's registers that suit all of these uses.
    uint32_t segment_count, use_count;
    uint32_t length;
    float cost;         // Of all its uses.
    float weight;       // Its claim to a register.
    float weight_there; // In `weighed_loop`.
    uint32_t last_survey;
    uint8_t reg;
    uint8_t splits, evictions; // How often it and the ranges that it came from were split; how often it has evicted.
    bool has_register;
    bool is_minimal; // One instruction long, so that it must have a register.
};

// A stretch of one block for which a split bundle stays in one register.
typedef struct {
    Position from, to;
    uint8_t reg;
    bool is_written;
    bool is_dirty; // At its end, the bundle's slot may be out of date.
} Stay;

// Virtual registers that are never live together, and that copies or phis connect. They share one spill slot.
struct Bundle {
    Range whole;
    Range *pieces; // Once it is split. What no piece with a register covers is in memory.
    RegSet members;
    Reg constant; // If it is one: then "in memory" means that it is computed again when needed.
    bool is_cheap_constant;
    Place slot; // 0 until it has one.
    Stay *stays;
    uint32_t stay_count;
    uint8_t size;
    uint8_t last_reg; // That a piece of it was given.
    bool has_last_reg;
    bool is_split;
    bool is_always_stored; // An unwinding call or an `asm goto` may leave its block at any point.
};

typedef struct {
    SegmentVec segments; // Once coalesced, the leader has those of the whole bundle.
    Reg leader;          // In the union-find forest; 0 for a root.
    uint32_t mentions;
    Bundle *bundle; // Null if it is never live.
} Virtual;

// A copy that goes away if both registers are in one bundle.
typedef struct {
    Reg first, second;
    float weight;
} Affinity;

// A constant's copy that is to be live throughout a loop or, if that is null, from the function's start to its uses.
typedef struct {
    Reg reg;
    const IrLoop *loop;
} Hoisted;

// What a folded instruction reads from and writes to its slot, for the checker. Either may be 0.
typedef struct {
    Reg read, written;
} Folded;

// A block's rank is its place in the order.
typedef struct {
    MirFunction *function;
    const IrLoops *loops;
    Arena *arena;
    bool makes_claims;

    float *loop_entries; // By loop: how often it is entered.
    VEC(Hoisted) hoisted;

    Position *block_starts; // By rank, with one more at the end.
    uint32_t *ranks;        // By instruction number.
    float *block_weights;   // By rank: the cost of one instruction there.
    double *time_before;    // By rank: the summed weight of the positions before the block.
    double *calls_before;   // By instruction number: the summed weight of the calls before it. Every call raises it.
    SegmentVec frameless;   // The blocks with no frame.
    Virtual *virtuals;
    VEC(Affinity) affinities;
    Bundle *bundles;
    uint32_t bundle_count;

    Occupancy fixed;                 // By physical registers in their own right.
    Occupancy busy;                  // By those, and by ranges.
    uint32_t *owners[FIRST_VIRTUAL]; // By register and position: an index into `tenancies`, where a range has it.
    VEC(struct Tenancy) tenancies;
    VEC(Range *) waiting;  // For a register: a heap, longest first.
    VEC(Range *) deferred; // To be split: a heap, costliest first.
    RegSet unsaved;        // The callee-saved registers that nothing uses so far.
    float save_cost;       // Of starting to use one.
    float forgone;         // By not doing so, since it was last done.
    uint32_t survey;

    int64_t budget;    // Of steps for the searches that only improve the result.
    uint64_t turnover; // The summed length of the ranges that have been evicted.
    uint32_t *by_rank; // Zero, but while one step uses it.
    Folded *folded;    // By instruction number, if it makes claims.
} Allocator;

static inline uint32_t rank_at(const Allocator *allocator, Position position) {
    return allocator->ranks[position / 2];
}

static inline uint32_t rank_of(const Allocator *allocator, Block block) {
    return allocator->loops->order.position[block];
}

static inline MirBlock *block_of_rank(const Allocator *allocator, uint32_t rank) {
    return mir_block(allocator->function, allocator->loops->order.blocks[rank]);
}

// `position` is not at a block's start.
static inline MirInstr *instr_at(const Allocator *allocator, Position position) {
    uint32_t rank = rank_at(allocator, position);
    return &block_of_rank(allocator, rank)->instrs[(position - allocator->block_starts[rank]) / 2 - 1];
}

static inline bool is_within_block(const Allocator *allocator, const Range *range) {
    return rank_at(allocator, range->segments[0].from) ==
           rank_at(allocator, range->segments[range->segment_count - 1].to - 1);
}

static inline bool lies_within(const Range *range, Segment span) {
    return span.from <= range->segments[0].from && range->segments[range->segment_count - 1].to <= span.to;
}

static inline const IrLoop *loop_at(const Allocator *allocator, Position position) {
    return allocator->loops->innermost[allocator->loops->order.blocks[rank_at(allocator, position)]];
}

static inline Segment loop_segment(const Allocator *allocator, const IrLoop *loop) {
    uint32_t rank = rank_of(allocator, loop->header);
    return (Segment){allocator->block_starts[rank], allocator->block_starts[rank + loop->block_count]};
}

static inline float loop_entries(const Allocator *allocator, const IrLoop *loop) {
    return allocator->loop_entries[loop - allocator->loops->loops];
}

// Even an instruction that never runs costs its bytes.
static inline float weight_of_frequency(const Allocator *allocator, float frequency) {
    return allocator->function->ir->options.goal == GOAL_SIZE ? 1 + MIN(frequency, 64) / 512 : frequency + 1.0F / 64;
}

// The cost of a move on the edge from a predecessor.
static inline float edge_weight(const Allocator *allocator, const MirBlock *to, IrEdge from) {
    const MirBlock *source = mir_block(allocator->function, from.block);
    float weight = weight_of_frequency(allocator, source->frequency * source->successors.items[from.index].probability);
    // A critical edge needs a block of its own, and so perhaps a jump.
    return source->successors.count > 1 && to->predecessors.count > 1 ? 1.5F * weight : weight;
}

static inline bool can_commute(const MirInstr *instr) {
    return instr->flags & MIR_COMMUTES && instr->operands[0].role == MIR_TIED_DEF && !instr->address.kind &&
           mir_is_virtual(instr->operands[1]) && mir_is_virtual(instr->operands[2]);
}

// Whether the block is entered from the middle of its predecessor.
static inline bool is_entered_sideways(const Allocator *allocator, const MirBlock *block) {
    return block->is_pinned && block->predecessors.items[0].index > 0 &&
           mir_terminator(mir_block(allocator->function, block->predecessors.items[0].block))->op == MIR_JUMP;
}

// prepare.c: removes copies between virtual registers, and gives each constant a copy for each place that uses it.
void prepare_registers(Allocator *allocator);
// liveness.c: numbers the instructions, and finds the segments, the affinities and `fixed`. False if it gives up.
bool find_liveness(Allocator *allocator);
// coalesce.c: makes the bundles, with their uses.
void coalesce(Allocator *allocator);

// assign.c: gives registers to all ranges, splitting and spilling as it must.
void assign_registers(Allocator *allocator);
// Fills in a range's length, cost and weight.
void measure_range(const Allocator *allocator, Range *range);
void enqueue_range(Allocator *allocator, Range *range);
void give_register(Allocator *allocator, Range *range, Reg reg);
// Of these registers, the one that saves the most copies, or else is cheapest.
Reg best_register(const Allocator *allocator, const Range *range, RegSet choices);

// split.c: replaces a range that found no register by pieces.
void split_range(Allocator *allocator, Range *range);
// Gives the blocks with no frame a piece of their own, if the range lies both in those and in others.
bool split_at_frame(Allocator *allocator, Range *range);
Place slot_of(Allocator *allocator, Bundle *bundle);

typedef struct {
    SegmentVec segments;
    VEC(Use) uses;
} Part;

// region.c: the part of a range that is best kept in some register that is free there.
typedef struct {
    Part part;
    Reg reg;
    float cost; // Of the moves at its borders and of the uses outside it.
} Region;

// Its part is empty if there is none worth having.
Region find_best_region(Allocator *allocator, const Range *range);

// resolve.c: finds the moves between pieces, and rewrites the function.
void rewrite_function(Allocator *allocator);
