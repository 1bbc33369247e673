#include "ir/loops.h"

// Work on a loop takes in those inside it, so a nest costs its height times its size. A state machine of `goto`s can
// be thousands high.
enum { GREATEST_HEIGHT = 64 };

// `shortcuts` gives each loop that has a parent some loop around it. Each search halves the way.
static IrLoop *outermost(const IrLoops *nest, IrLoop **shortcuts, IrLoop *loop) {
    while (loop->parent) {
        IrLoop **shortcut = &shortcuts[loop - nest->loops];
        if ((*shortcut)->parent)
            *shortcut = shortcuts[*shortcut - nest->loops];
        loop = *shortcut;
    }
    return loop;
}

static bool is_header(const IrFunction *function, const IrDominators *tree, Block block) {
    VEC_EACH (const IrEdge, edge, ir_block(function, block)->predecessors)
        if (tree->order.position[edge->block] != IR_UNREACHED && ir_dominates(tree, block, edge->block))
            return true;
    return false;
}

// Walks back from the header's latches, claiming free blocks and adopting the loops found earlier.
// `stack` has room for every block.
static void collect(const IrFunction *function, const IrDominators *tree, IrLoops *nest, IrLoop *loop, Block *stack,
                    IrLoop **shortcuts) {
    uint32_t depth = 0;
    nest->innermost[loop->header] = loop;
    stack[depth++] = loop->header;
    while (depth) {
        Block block = stack[--depth];
        VEC_EACH (const IrEdge, edge, ir_block(function, block)->predecessors) {
            if (tree->order.position[edge->block] == IR_UNREACHED || !ir_dominates(tree, loop->header, edge->block))
                continue;
            if (!nest->innermost[edge->block]) {
                nest->innermost[edge->block] = loop;
                loop->block_count++;
                stack[depth++] = edge->block;
                continue;
            }
            IrLoop *inner = outermost(nest, shortcuts, nest->innermost[edge->block]);
            if (inner != loop) {
                inner->parent = shortcuts[inner - nest->loops] = loop;
                loop->is_innermost = false;
                loop->block_count += inner->block_count;
                stack[depth++] = inner->header;
            }
        }
    }
}

static void forget_tall_loops(const IrOrder *order, IrLoops *nest, Arena *arena) {
    uint32_t *heights = NEW_ARRAY(arena, uint32_t, nest->count);
    IrLoop **moved = NEW_ARRAY(arena, IrLoop *, nest->count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < nest->count; i++) {
        const IrLoop *parent = nest->loops[i].parent;
        if (parent)
            heights[parent - nest->loops] = MAX(heights[parent - nest->loops], heights[i] + 1);
        if (heights[i] < GREATEST_HEIGHT) {
            moved[i] = &nest->loops[kept++];
            *moved[i] = nest->loops[i];
        }
    }
    nest->count = kept;
    for (IrLoop *loop = nest->loops; loop < nest->loops + kept; loop++)
        loop->parent = loop->parent ? moved[loop->parent - nest->loops] : NULL;
    for (uint32_t i = 0; i < order->count; i++) {
        IrLoop **loop = &nest->innermost[order->blocks[i]];
        *loop = *loop ? moved[*loop - nest->loops] : NULL;
    }
}

// A header reserves a run for its whole loop inside its parent's, and the other blocks fill the runs in order.
static void order_blocks(const IrFunction *function, const IrOrder *plain, IrLoops *nest, Arena *arena) {
    uint32_t position_bytes = function->blocks.count * sizeof(uint32_t);
    nest->order.count = plain->count;
    nest->order.blocks = NEW_UNSET_ARRAY(arena, Block, plain->count);
    nest->order.position = memset(arena_allocate(arena, position_bytes), 0xff, position_bytes);
    uint32_t *next_free = NEW_UNSET_ARRAY(arena, uint32_t, nest->count);
    uint32_t next_outside = 0;
    for (uint32_t i = 0; i < plain->count; i++) {
        Block block = plain->blocks[i];
        IrLoop *loop = nest->innermost[block];
        uint32_t *next = loop ? &next_free[loop - nest->loops] : &next_outside;
        if (loop && loop->header == block) {
            uint32_t *outer = loop->parent ? &next_free[loop->parent - nest->loops] : &next_outside;
            loop->depth = loop->parent ? loop->parent->depth + 1 : 1;
            loop->blocks = nest->order.blocks + *outer;
            *next = *outer;
            *outer += loop->block_count;
        }
        nest->order.position[block] = *next;
        nest->order.blocks[(*next)++] = block;
    }
}

IrLoops ir_loops(const IrFunction *function, const IrDominators *tree, Arena *arena) {
    IrLoops nest = {.innermost = NEW_ARRAY(arena, IrLoop *, function->blocks.count), .order = tree->order};
    IndexVec headers = {0};
    for (uint32_t i = tree->order.count; i-- > 0;)
        if (is_header(function, tree, tree->order.blocks[i]))
            VEC_PUSH(arena, headers, tree->order.blocks[i]);
    if (!headers.count)
        return nest;
    nest.count = headers.count;
    nest.loops = NEW_UNSET_ARRAY(arena, IrLoop, nest.count);
    Block *stack = NEW_UNSET_ARRAY(arena, Block, tree->order.count);
    IrLoop **shortcuts = NEW_UNSET_ARRAY(arena, IrLoop *, nest.count);
    for (uint32_t i = 0; i < nest.count; i++) {
        nest.loops[i] = (IrLoop){.header = headers.items[i], .block_count = 1, .is_innermost = true};
        collect(function, tree, &nest, &nest.loops[i], stack, shortcuts);
    }
    if (nest.count > GREATEST_HEIGHT)
        forget_tall_loops(&tree->order, &nest, arena);
    order_blocks(function, &tree->order, &nest, arena);
    return nest;
}
