// Block layout, after Pettis and Hansen: going through the edges from the most frequent down, each one that can still
// fall through joins two chains of blocks. The chains then keep the source's order, but that cold ones go last.
//
// Rotating a loop needs no code of its own: a cycle is left open at its least valuable edge, and a jump is worth more
// to get rid of than a branch is to turn round.
#include "codegen/layout.h"

#include "codegen/machine.h"
#include "support/bitset.h"
#include "support/sort.h"

// Falling through instead of jumping saves an instruction as well as a taken branch.
static const float JUMP_BONUS = 1.3F;
// A branch back to a loop's top had best stay there, or entering and leaving the loop each cost a jump.
static const float BACK_BRANCH_DISCOUNT = 0.3F;
// A block is cold if it runs this much less often than the hottest one that leads to it.
static const float COLD_RATIO = 0.04F;
// Padding is worth its bytes before a loop that runs this many times for each call, and for each time it is entered.
static const float ALIGNED_FREQUENCY = 3.0F;

static bool only_jumps(const MirBlock *block) {
    return block->count == 1 && block->instrs[0].op == MIR_JUMP && block->successors.count == 1 && !block->opens_frame;
}

// Where control ends up from this block. `final` remembers the answers, and breaks cycles of empty blocks.
static Block destination(const MirFunction *function, Block *final, Block start) {
    Block end = start;
    while (!final[end]) {
        final[end] = end;
        if (only_jumps(mir_block(function, end)))
            end = mir_successor(mir_block(function, end), 0);
    }
    end = final[end];
    for (Block block = start; final[block] != end; block = mir_successor(mir_block(function, block), 0))
        final[block] = end;
    return end;
}

void bypass_empty_blocks(MirFunction *function) {
    Block *final = NEW_ARRAY(function->arena, Block, function->blocks.count);
    Bitset reached = bitset_new(function->arena, function->blocks.count);
    Block *work = NEW_UNSET_ARRAY(function->arena, Block, function->order.count);
    uint32_t count = 0;
    work[count++] = ENTRY_BLOCK;
    bitset_add(reached, ENTRY_BLOCK);
    while (count) {
        MirBlock *block = mir_block(function, work[--count]);
        VEC_EACH (IrEdge, edge, block->successors) {
            if (!mir_block(function, edge->block)->is_pinned)
                edge->block = destination(function, final, edge->block);
            if (bitset_insert(reached, edge->block))
                work[count++] = edge->block;
        }
        if (mir_terminator(block)->op == MIR_BRANCH && mir_successor(block, 0) == mir_successor(block, 1)) {
            *mir_terminator(block) = (MirInstr){.op = MIR_JUMP};
            block->successors.count = 1;
            block->successors.items[0].probability = 1;
        }
    }
    VEC_EACH (uint32_t, block, function->order)
        if (bitset_has(reached, *block))
            function->order.items[count++] = *block;
    function->order.count = count;
}

typedef struct {
    Block next, previous;
    Block other_end;   // Of the chain, for a block at either end of one.
    uint32_t position; // In the order before layout.

} Link;

typedef struct {
    Block from, to;
} Edge;

// What it is worth to let an edge fall through.
static float edge_value(const MirFunction *function, const Link *links, Block from, uint32_t successor) {
    const MirBlock *block = mir_block(function, from);
    IrEdge edge = block->successors.items[successor];
    // For size, every jump counts alike, and keeping the source's order keeps the rest short.
    if (function->ir->options.goal == GOAL_SIZE)
        return 1.0F + 2 * (mir_terminator(block)->op == MIR_JUMP) +
               (links[edge.block].position == links[from].position + 1);
    if (mir_terminator(block)->op == MIR_JUMP)
        return block->frequency * JUMP_BONUS;
    if (links[edge.block].position <= links[from].position)
        return block->frequency * edge.probability * BACK_BRANCH_DISCOUNT;
    // In `if (c) then; join`, falling into `join` costs `then` a jump there as well as the branch to it.
    IrEdge other = block->successors.items[1 - successor];
    const MirBlock *then = mir_block(function, other.block);
    if (then->successors.count == 1 && mir_successor(then, 0) == edge.block)
        return block->frequency * MAX(edge.probability - other.probability, 0);
    return block->frequency * edge.probability;
}

void find_cold_blocks(MirFunction *function) {
    if (function->ir->options.goal == GOAL_SIZE)
        return;
    // By block: the frequency of the hottest one that is not cold and leads there.
    float *leads = NEW_ARRAY(function->arena, float, function->blocks.count);
    leads[ENTRY_BLOCK] = 1;
    VEC_EACH (uint32_t, number, function->order) {
        MirBlock *block = mir_block(function, *number);
        block->is_cold = !leads[*number] || block->frequency < leads[*number] * COLD_RATIO;
        // Each case of a large switch is rare, but one of them runs.
        float share = block->successors.count > 2 ? 0.25F / (float)block->successors.count : 1;
        for (uint32_t i = 0; i < block->successors.count && !block->is_cold; i++)
            leads[mir_successor(block, i)] = MAX(leads[mir_successor(block, i)], block->frequency * share);
    }
}

static void join_chains(Link *links, Edge edge) {
    Link *tail = &links[edge.from];
    Link *head = &links[edge.to];
    if (tail->next || head->previous || tail->other_end == edge.to)
        return;
    Block first = tail->other_end;
    Block last = head->other_end;
    tail->next = edge.to;
    head->previous = edge.from;
    links[first].other_end = last;
    links[last].other_end = first;
}

static void build_chains(const MirFunction *function, Link *links) {
    Edge *edges = NEW_UNSET_ARRAY(function->arena, Edge, 2 * function->order.count);
    uint64_t *keys = NEW_UNSET_ARRAY(function->arena, uint64_t, 2 * function->order.count);
    uint32_t count = 0;
    VEC_EACH (uint32_t, from, function->order) {
        const MirBlock *block = mir_block(function, *from);
        MirOp op = mir_terminator(block)->op;
        links[*from].other_end = *from;
        for (uint32_t i = 0; i < (op == MIR_BRANCH ? 2U : op == MIR_JUMP); i++) {
            IrEdge edge = block->successors.items[i];
            if (block->is_cold && !mir_block(function, edge.block)->is_cold)
                continue;
            edges[count] = (Edge){*from, edge.block};
            keys[count] = heaviest_first_key(edge_value(function, links, *from, i), count);
            count++;
        }
    }
    sort_keys(keys, count, function->arena);
    for (uint32_t i = 0; i < count; i++)
        join_chains(links, edges[(uint32_t)keys[i]]);
}

// Aligns each block that is jumped back to much more often than it is fallen into.
void align_loops(MirFunction *function) {
    if (function->ir->options.goal != GOAL_SPEED)
        return;
    uint32_t *positions = NEW_UNSET_ARRAY(function->arena, uint32_t, function->blocks.count);
    float *from_below = NEW_ARRAY(function->arena, float, function->order.count);
    for (uint32_t i = 0; i < function->order.count; i++)
        positions[function->order.items[i]] = i;
    for (uint32_t i = 0; i < function->order.count; i++) {
        const MirBlock *block = mir_block(function, function->order.items[i]);
        VEC_EACH (IrEdge, edge, block->successors)
            if (positions[edge->block] <= i)
                from_below[positions[edge->block]] += block->frequency * edge->probability;
    }
    for (uint32_t i = 1; i < function->order.count; i++) {
        const MirBlock *above = mir_block(function, function->order.items[i - 1]);
        float fallen = 0;
        VEC_EACH (IrEdge, edge, above->successors)
            if (edge->block == function->order.items[i])
                fallen += above->frequency * edge->probability;
        if (from_below[i] >= ALIGNED_FREQUENCY * MAX(fallen, 1))
            mir_block(function, function->order.items[i])->alignment_log2 = function->target->loop_alignment_log2;
    }
}

void order_blocks(MirFunction *function) {
    uint32_t count = function->order.count;
    if (count == 1)
        return;
    Link *links = NEW_ARRAY(function->arena, Link, function->blocks.count);
    for (uint32_t i = 0; i < count; i++)
        links[function->order.items[i]].position = i;
    build_chains(function, links);

    Block *order = NEW_UNSET_ARRAY(function->arena, Block, count);
    uint32_t placed = 0;
    for (int cold = 0; cold <= 1; cold++) {
        VEC_EACH (uint32_t, head, function->order)
            if (!links[*head].previous && mir_block(function, *head)->is_cold == cold)
                for (Block block = *head; block; block = links[block].next)
                    order[placed++] = block;
    }
    function->order = (IndexVec){order, count, count};
}

void fill_jump_tables(MirFunction *function) {
    const IrFunction *ir = function->ir;
    if (!ir->switches.count)
        return;
    VEC_EACH (uint32_t, index, function->order) {
        const MirBlock *block = mir_block(function, *index);
        if (mir_terminator(block)->op != MIR_TABLE_JUMP)
            continue;
        uint32_t number = block->table;
        IrCaseVec cases = ir->switches.items[number];
        MirTable *table = &function->tables[number];
        if (table->count)
            continue;
        table->count = (uint32_t)VEC_LAST(cases).high + 1;
        table->targets = NEW_UNSET_ARRAY(function->arena, Block, table->count);
        VEC_EACH (IrCase, entry, cases)
            for (int64_t value = entry->low; value <= entry->high; value++)
                table->targets[value] = mir_successor(block, entry->successor);
    }
}
