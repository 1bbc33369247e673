// Liveness. In SSA form it needs no iteration: a value is live along the paths that lead back from each use to its one
// definition. Most values never leave their block, and are done after the first scan.
#include <float.h>

#include "codegen/regalloc/allocator.h"
#include "support/bitset.h"

// Following values through blocks may take this many steps, and this many more for each instruction.
enum { LIVENESS_BUDGET = 1 << 22, LIVENESS_STEPS_PER_INSTRUCTION = 200 };

// A phi's copy is dearer than that of a tied operand, which can often be had for nothing in a three-operand form.
static const float PHI_AFFINITY = 2.0F;

enum { FIRST_INSTRUCTION = 2 }; // As a Position.

// A use outside the defining block.
typedef struct {
    Position to;
    uint32_t next;
} FarUse;

typedef struct {
    Allocator *allocator;
    Segment *homes;       // By register: its segment in the defining block.
    uint32_t *far_heads;  // By register: a list in `far_uses`, the latest first.
    VEC(FarUse) far_uses; // Index 0 is unused.
    Position block_start;
    VEC(uint64_t) early_writes; // Pairs of a position and a RegSet, in the current block.
    double calls;

    Position *ends; // By rank: how far the value being traced lives in the block, or 0.
    Bitset touched; // The ranks that have an end.
    uint32_t *work;
    int64_t budget;
} Scan;

static void number_instructions(Allocator *allocator) {
    uint32_t block_count = allocator->function->order.count;
    allocator->block_starts = NEW_UNSET_ARRAY(allocator->arena, Position, block_count + 1);
    allocator->block_weights = NEW_UNSET_ARRAY(allocator->arena, float, block_count);
    allocator->time_before = NEW_UNSET_ARRAY(allocator->arena, double, block_count);
    uint32_t count = 0;
    double time = 0;
    for (uint32_t rank = 0; rank < block_count; rank++) {
        allocator->block_starts[rank] = 2 * count;
        allocator->block_weights[rank] = weight_of_frequency(allocator, block_of_rank(allocator, rank)->frequency);
        allocator->time_before[rank] = time;
        time += 2.0 * allocator->block_weights[rank] * (1 + block_of_rank(allocator, rank)->count);
        count += 1 + block_of_rank(allocator, rank)->count;
    }
    allocator->block_starts[block_count] = 2 * count;
    allocator->ranks = NEW_UNSET_ARRAY(allocator->arena, uint32_t, count);
    allocator->calls_before = NEW_UNSET_ARRAY(allocator->arena, double, count + 1);
    allocator->fixed = occupancy_new(allocator->arena, 2 * count);
}

static inline void note_definition(Scan *scan, Reg reg, Position from) {
    scan->homes[reg] = (Segment){from, (from | 1) + 1};
    scan->allocator->virtuals[reg].mentions++;
}

static inline void note_use(Scan *scan, Reg reg, Position at, Position to) {
    Segment *home = &scan->homes[reg];
    Virtual *virtual = &scan->allocator->virtuals[reg];
    // Only a constant is used before it is defined.
    if (!virtual->mentions++)
        *home = (Segment){at, to};
    if (home->from >= scan->block_start) {
        home->to = MAX(home->to, to);
        return;
    }
    FarUse *latest = &scan->far_uses.items[scan->far_heads[reg]];
    if (latest->to > scan->block_start) {
        latest->to = MAX(latest->to, to);
        return;
    }
    VEC_PUSH(scan->allocator->arena, scan->far_uses, (FarUse){to, scan->far_heads[reg]});
    scan->far_heads[reg] = scan->far_uses.count - 1;
}

static void note_affinity(Allocator *allocator, Reg first, Reg second, float weight) {
    if (!is_constant(allocator->function, second))
        VEC_PUSH(allocator->arena, allocator->affinities, (Affinity){first, second, weight});
}

// The copy for a tied operand goes before the instruction, into the result's register. So whatever else the instruction
// reads must be kept out of that register, by living until the result is written; unless the operands can be exchanged.
static void scan_instruction(Scan *scan, const MirInstr *instr, Position at, float weight) {
    Allocator *allocator = scan->allocator;
    const MirOperand *operands = mir_operands(allocator->function, instr);
    MirEffects effects = allocator->function->effects.items[instr->effects];
    RegSet early = instr->op == MIR_ASM ? effects.writes : 0;
    bool has_list = instr->flags & MIR_HAS_LIST;
    bool has_tie = has_list || operands[0].role == MIR_TIED_DEF || operands[1].role == MIR_TIED_DEF;
    bool commutes = has_tie && !has_list && can_commute(instr);
    Reg tied = 0;
    if (commutes)
        note_affinity(allocator, operands[0].reg, operands[2].reg, weight);
    MIR_EACH_OPERAND (operand, allocator->function, instr) {
        if (!operand->role)
            continue;
        if (!mir_is_virtual(*operand)) {
            *(mir_is_def(*operand) ? &effects.writes : &effects.reads) |= reg_bit(operand->reg);
            early |= operand->role == MIR_EARLY_DEF ? reg_bit(operand->reg) : 0;
        } else if (mir_is_def(*operand)) {
            note_definition(scan, operand->reg, operand->role == MIR_EARLY_DEF ? at : at + 1);
        } else if (operand > operands && operand[-1].role == MIR_TIED_DEF) {
            tied = has_list ? 0 : operand->reg;
            note_affinity(allocator, operand[-1].reg, operand->reg, weight);
            if (!is_constant(allocator->function, operand->reg))
                note_use(scan, operand->reg, at, instr->op == MIR_ASM ? at + 2 : at + 1);
        } else {
            note_use(scan, operand->reg, at, has_tie && !commutes && operand->reg != tied ? at + 2 : at + 1);
        }
    }
    allocator->fixed.levels[0][at] = effects.reads;
    allocator->fixed.levels[0][at + 1] = effects.writes | (has_tie ? effects.reads : 0);
    allocator->function->frame.written |= effects.writes;
    if (early) {
        VEC_PUSH(allocator->arena, scan->early_writes, at);
        VEC_PUSH(allocator->arena, scan->early_writes, early);
    }
}

// So far `fixed` has just the reads at even positions and the writes at odd ones.
static void fill_in_fixed(Scan *scan, const MirBlock *block, Position end) {
    RegSet *fixed = scan->allocator->fixed.levels[0];
    RegSet barred = block->has_frame ? 0 : scan->allocator->function->target->callee_saved;
    RegSet live = 0;
    for (Position at = end; at > scan->block_start;) {
        at -= 2;
        RegSet writes = fixed[at + 1];
        fixed[at + 1] |= live | barred;
        live = (live & ~writes) | fixed[at];
        fixed[at] = live | barred;
    }
    while (scan->early_writes.count) {
        RegSet writes = VEC_POP(scan->early_writes);
        fixed[VEC_POP(scan->early_writes)] |= writes;
    }
}

static void scan_phi_arguments(Scan *scan, const MirBlock *block, Position end) {
    Allocator *allocator = scan->allocator;
    VEC_EACH (IrEdge, edge, block->successors) {
        const MirBlock *target = mir_block(allocator->function, edge->block);
        if (!target->phi_count)
            continue;
        float weight = PHI_AFFINITY * edge_weight(allocator, target, target->predecessors.items[edge->index]);
        for (const MirPhi *phi = target->phis; phi < target->phis + target->phi_count; phi++) {
            Reg argument = phi->arguments[edge->index];
            note_affinity(allocator, phi->result, argument, weight);
            if (!is_constant(allocator->function, argument))
                note_use(scan, argument, end - 2, end);
        }
    }
}

static void scan_block(Scan *scan, uint32_t rank) {
    Allocator *allocator = scan->allocator;
    const MirBlock *block = block_of_rank(allocator, rank);
    float weight = allocator->block_weights[rank];
    Position at = scan->block_start = allocator->block_starts[rank];
    allocator->ranks[at / 2] = rank;
    allocator->calls_before[at / 2] = scan->calls;
    for (uint32_t i = 0; i < block->phi_count; i++)
        note_definition(scan, block->phis[i].result, at);
    MIR_EACH_INSTR (instr, block) {
        at += 2;
        allocator->ranks[at / 2] = rank;
        allocator->calls_before[at / 2] = scan->calls;
        if (instr->flags & MIR_CALLS) // Not even the coldest may be rounded away: it too spoils registers.
            scan->calls += MAX(weight, scan->calls * DBL_EPSILON);
        scan_instruction(scan, instr, at, weight);
    }
    at += 2;
    allocator->calls_before[at / 2] = scan->calls;
    scan_phi_arguments(scan, block, at);
    if (!block->has_frame)
        VEC_PUSH(allocator->arena, allocator->frameless, (Segment){scan->block_start, at});
    fill_in_fixed(scan, block, at);
}

// Marks the blocks from which a use is reached, and returns the highest rank among them.
static uint32_t trace_back(Scan *scan, Reg reg, uint32_t home) {
    const Allocator *allocator = scan->allocator;
    uint32_t count = 0;
    uint32_t highest = home;
    for (uint32_t i = scan->far_heads[reg]; i; i = scan->far_uses.items[i].next) {
        uint32_t rank = rank_at(allocator, scan->far_uses.items[i].to - 1);
        scan->ends[rank] = scan->far_uses.items[i].to;
        scan->work[count++] = rank;
    }
    scan->ends[home] = scan->homes[reg].to;
    bitset_add(scan->touched, home);
    while (count) {
        uint32_t rank = scan->work[--count];
        const IrEdgeVec predecessors = block_of_rank(allocator, rank)->predecessors;
        bitset_add(scan->touched, rank);
        highest = MAX(highest, rank);
        scan->budget -= predecessors.count;
        for (uint32_t i = 0; i < predecessors.count; i++) {
            uint32_t earlier = rank_of(allocator, predecessors.items[i].block);
            if (!scan->ends[earlier])
                scan->work[count++] = earlier;
            scan->ends[earlier] = allocator->block_starts[earlier + 1];
        }
    }
    return highest;
}

static void find_far_segments(Scan *scan, Reg reg) {
    Allocator *allocator = scan->allocator;
    SegmentVec *segments = &allocator->virtuals[reg].segments;
    uint32_t home = rank_at(allocator, scan->homes[reg].from);
    uint32_t highest = trace_back(scan, reg, home);
    for (uint32_t rank = home;; rank = bitset_next(scan->touched, rank + 1)) {
        Position from = rank == home ? scan->homes[reg].from : allocator->block_starts[rank];
        if (segments->count && VEC_LAST(*segments).to == from)
            VEC_LAST(*segments).to = scan->ends[rank];
        else
            VEC_PUSH(allocator->arena, *segments, (Segment){from, scan->ends[rank]});
        scan->ends[rank] = 0;
        bitset_remove(scan->touched, rank);
        if (rank == highest)
            return;
    }
}

bool find_liveness(Allocator *allocator) {
    MirFunction *function = allocator->function;
    Arena *arena = allocator->arena;
    number_instructions(allocator);
    allocator->virtuals = NEW_ARRAY(arena, Virtual, function->virtuals.count);
    Scan scan = {.allocator = allocator, .ends = allocator->by_rank};
    scan.homes = NEW_UNSET_ARRAY(arena, Segment, function->virtuals.count);
    scan.far_heads = NEW_ARRAY(arena, uint32_t, function->virtuals.count);
    scan.touched = bitset_new(arena, function->order.count);
    scan.work = NEW_UNSET_ARRAY(arena, uint32_t, function->order.count);
    scan.budget = LIVENESS_BUDGET + (int64_t)LIVENESS_STEPS_PER_INSTRUCTION * allocator->fixed.size / 2;
    VEC_PUSH(arena, scan.far_uses, (FarUse){0});

    VEC_EACH (Hoisted, hoisted, allocator->hoisted)
        if (!hoisted->loop)
            note_definition(&scan, hoisted->reg, FIRST_INSTRUCTION);
    for (uint32_t rank = 0; rank < function->order.count; rank++)
        scan_block(&scan, rank);
    occupancy_summarize(&allocator->fixed);
    function->frame.has_calls = scan.calls > 0;

    VEC_EACH (Hoisted, hoisted, allocator->hoisted) {
        if (!hoisted->loop)
            continue;
        scan.homes[hoisted->reg] = loop_segment(allocator, hoisted->loop);
        scan.far_heads[hoisted->reg] = 0;
    }
    for (Reg reg = FIRST_VIRTUAL; reg < function->virtuals.count && scan.budget > 0; reg++) {
        if (scan.far_heads[reg])
            find_far_segments(&scan, reg);
        else if (allocator->virtuals[reg].mentions)
            allocator->virtuals[reg].segments = (SegmentVec){&scan.homes[reg], 1, 1};
    }
    return scan.budget > 0;
}
