// The blocks with no frame are a prefix of the graph: once open, the frame stays until the function returns. A short
// block that returns may be reached both with and without it, and is then copied.
//
// The choice is made before allocation, which keeps callee-saved registers out of the prefix. Otherwise a parameter
// that lives across a call on the slow path would be moved to one at the entry, and the frame would be needed there.
#include "codegen/shrink_wrap.h"

#include "codegen/frame_needs.h"

// The prefix has fewer registers, so it is kept too short to want more.
enum { LONGEST_PREFIX = 48, LONGEST_PREFIX_LOOP = 12 };
// With fewer general registers than this that need no saving, it holds no loop, and less else.
enum { AMPLE_SCRATCH = 8, LONGEST_TIGHT_PREFIX = 20 };
// Each of these is a copy of some code.
enum { MOST_PROLOGUES = 2, LONGEST_SHARED_EXIT = 6 };
// The share of calls that must return with no frame.
static const float LEAST_QUICK_SHARE = 0.08F;

static bool instr_needs_frame(const MirFunction *function, const MirInstr *instr) {
    if (instr->flags & (MIR_CALLS | MIR_NEEDS_FRAME) || instr->op == MIR_ASM || instr->op == MIR_INDIRECT_JUMP ||
        instr->address.kind == MIR_AT_SLOT)
        return true;
    RegSet named = function->effects.items[instr->effects].writes;
    MIR_EACH_OPERAND (operand, function, instr) {
        uint32_t constant = function->virtuals.items[operand->reg].constant;
        if (constant && function->constants.items[constant - 1].address.kind == MIR_AT_SLOT)
            return true;
        if (operand->role && !mir_is_virtual(*operand))
            named |= reg_bit(operand->reg);
    }
    return named & (function->target->callee_saved | function->frame.reserved);
}

static bool block_needs_frame(const MirFunction *function, const MirBlock *block) {
    MIR_EACH_INSTR (instr, block)
        if (instr_needs_frame(function, instr))
            return true;
    return block->is_pinned;
}

static bool is_short_exit(const MirBlock *block) {
    return !block->successors.count && block->count <= LONGEST_SHARED_EXIT;
}

static bool has_ample_scratch(const MirFunction *function) {
    return __builtin_popcountll(function->target->classes[CLASS_INT32].members & ~function->target->callee_saved) >=
           AMPLE_SCRATCH;
}

static bool heads_long_loop(const MirFunction *function, const IrLoops *loops, Block block) {
    const IrLoop *loop = loops->innermost[block];
    if (!loop || loop->header != block)
        return false;
    uint32_t length = 0;
    for (uint32_t i = 0; i < loop->block_count && length <= LONGEST_PREFIX_LOOP; i++)
        length += mir_block(function, loop->blocks[i])->count;
    return length > LONGEST_PREFIX_LOOP || !has_ample_scratch(function);
}

// Gives the frame to all that follows a block with one, but for short exits.
static void spread_frame(MirFunction *function) {
    IndexVec work = {0};
    VEC_EACH (uint32_t, block, function->order)
        if (mir_block(function, *block)->has_frame)
            VEC_PUSH(function->arena, work, *block);
    while (work.count) {
        const MirBlock *block = mir_block(function, VEC_POP(work));
        VEC_EACH (IrEdge, edge, block->successors) {
            MirBlock *next = mir_block(function, edge->block);
            if (next->has_frame || is_short_exit(next))
                continue;
            next->has_frame = true;
            VEC_PUSH(function->arena, work, edge->block);
        }
    }
}

// A block from which every way leads into the frame may as well have it.
static void open_frame_early(MirFunction *function) {
    for (uint32_t i = function->order.count; i-- > 0;) {
        MirBlock *block = mir_block(function, function->order.items[i]);
        bool is_bound_for_frame = block->successors.count > 0;
        VEC_EACH (IrEdge, edge, block->successors)
            is_bound_for_frame &= mir_block(function, edge->block)->has_frame;
        block->has_frame |= is_bound_for_frame;
    }
}

static void frame_everything(MirFunction *function) {
    MIR_EACH_BLOCK (block, function)
        block->has_frame = true;
}

typedef struct {
    float frequency;
    uint32_t count;  // Leaving out blocks that never return, whose prologues are seldom more than an instruction.
    Block dominator; // Of those.
} Openings;

static Openings find_openings(const MirFunction *function, const IrDominators *dominators) {
    Openings openings = {0};
    VEC_EACH (uint32_t, number, function->order) {
        const MirBlock *block = mir_block(function, *number);
        bool opens = false;
        VEC_EACH (IrEdge, edge, block->predecessors) {
            const MirBlock *source = mir_block(function, edge->block);
            if (source->has_frame || !block->has_frame)
                continue;
            openings.frequency += source->frequency * source->successors.items[edge->index].probability;
            opens = true;
        }
        if (!opens || (mir_terminator(block)->op == MIR_UNREACHABLE && !openings.count))
            continue;
        openings.dominator = openings.count++ ? ir_common_dominator(dominators, openings.dominator, *number) : *number;
    }
    return openings;
}

float plan_shrink_wrapping(MirFunction *function, const IrDominators *dominators, const IrLoops *loops) {
    MirBlock *entry = mir_block(function, ENTRY_BLOCK);
    uint32_t longest = has_ample_scratch(function) ? LONGEST_PREFIX : LONGEST_TIGHT_PREFIX;
    if (function->frame.opens_at_entry || function->ir->options.goal != GOAL_SPEED || entry->successors.count == 0 ||
        function->ir->calls_returns_twice || entry->count > longest || block_needs_frame(function, entry))
        return 1;

    // Only what the prefix reaches is looked at.
    uint32_t length = entry->count;
    entry->has_frame = false;
    for (uint32_t i = 1; i < function->order.count; i++) {
        MirBlock *block = mir_block(function, function->order.items[i]);
        bool is_reached = false;
        bool is_reached_with_frame = false;
        VEC_EACH (IrEdge, edge, block->predecessors)
            if (loops->order.position[edge->block] < i)
                *(mir_block(function, edge->block)->has_frame ? &is_reached_with_frame : &is_reached) = true;
        bool fits = is_short_exit(block) || (!is_reached_with_frame && length + block->count <= longest);
        block->has_frame = !is_reached || !fits || heads_long_loop(function, loops, function->order.items[i]) ||
                           block_needs_frame(function, block);
        length += block->has_frame ? 0 : block->count;
    }

    Openings openings;
    do {
        spread_frame(function);
        open_frame_early(function);
        openings = find_openings(function, dominators);
        if (openings.count > MOST_PROLOGUES)
            mir_block(function, openings.dominator)->has_frame = true;
    } while (openings.count > MOST_PROLOGUES && !entry->has_frame);
    if (!entry->has_frame && openings.frequency <= 1 - LEAST_QUICK_SHARE)
        return openings.frequency;
    frame_everything(function);
    return 1;
}

// A block for the edges that reach `target` in the other state than its own.
static Block make_twin(MirFunction *function, Block target) {
    Block number = mir_add_block(function);
    MirBlock *twin = mir_block(function, number);
    const MirBlock *original = mir_block(function, target);
    if (original->has_frame) {
        *mir_emit(function) = (MirInstr){.op = MIR_JUMP};
        VEC_PUSH(function->arena, twin->successors, (IrEdge){target, 0, 1});
        twin->opens_frame = true;
    } else {
        mir_emit_all(function, original->instrs, original->count);
    }
    mir_close_block(function, twin);
    return number;
}

static void redirect_to_twins(MirFunction *function, const bool *is_mixed) {
    Block *twins = NEW_ARRAY(function->arena, Block, function->blocks.count);
    IndexVec order = {0};
    VEC_EACH (uint32_t, number, function->order) {
        const MirBlock source = *mir_block(function, *number);
        VEC_EACH (IrEdge, edge, source.successors) {
            Block target = edge->block;
            if (!is_mixed[target] || mir_block(function, target)->has_frame == source.has_frame)
                continue;
            if (!twins[target])
                twins[target] = make_twin(function, target);
            edge->block = twins[target];
            mir_block(function, twins[target])->frequency += source.frequency * edge->probability;
        }
    }
    VEC_EACH (uint32_t, number, function->order) {
        MirBlock *block = mir_block(function, *number);
        if (twins[*number])
            VEC_PUSH(function->arena, order, twins[*number]);
        if (twins[*number] && !block->has_frame)
            block->frequency = MAX(block->frequency - mir_block(function, twins[*number])->frequency, 0);
        VEC_PUSH(function->arena, order, *number);
    }
    function->order = order;
}

void place_prologues(MirFunction *function) {
    MirBlock *entry = mir_block(function, ENTRY_BLOCK);
    if (entry->has_frame)
        return;
    MIR_EACH_BLOCK (block, function)
        block->has_frame = block->has_frame || block_needs_frame(function, block);
    spread_frame(function);
    open_frame_early(function);
    const MirFrame *frame = &function->frame;
    if (entry->has_frame ||
        !(frame->has_calls || function->slots.count || frame->written & function->target->callee_saved)) {
        frame_everything(function);
        return;
    }

    enum { WITHOUT = 1, WITH = 2 };
    uint8_t *arrivals = NEW_ARRAY(function->arena, uint8_t, function->blocks.count);
    MIR_EACH_BLOCK (block, function)
        VEC_EACH (IrEdge, edge, block->successors)
            arrivals[edge->block] |= block->has_frame ? WITH : WITHOUT;
    bool *is_mixed = NEW_ARRAY(function->arena, bool, function->blocks.count);
    VEC_EACH (uint32_t, number, function->order) {
        MirBlock *block = mir_block(function, *number);
        is_mixed[*number] = arrivals[*number] == (WITH | WITHOUT);
        block->has_frame |= arrivals[*number] == WITH;
        block->opens_frame = block->has_frame && arrivals[*number] == WITHOUT;
    }
    redirect_to_twins(function, is_mixed);
}
