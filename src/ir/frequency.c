// Static branch prediction in the manner of Ball and Larus: each heuristic that applies to a branch multiplies the
// odds of one of its edges. Frequencies then flow from the entry, and a loop's header runs 1 / (1 - p) times for each
// entry, where p is the chance of coming round again.
#include "ir/frequency.h"

// The odds for an edge, against one of which nothing is known.
#define ODDS_OF_COLD 0.0005f       // It can only end in a call that is cold or never returns.
#define ODDS_OF_LOOP_EXIT 0.07f    // It leaves a loop, as that loop's one exit.
#define ODDS_OF_EQUAL 0.55f        // Two numbers are equal.
#define ODDS_OF_SAME_POINTER 0.45f // A pointer is null, or equal to another.
#define ODDS_OF_NEGATIVE 0.4f
#define ODDS_OF_NAN 0.01f
#define ODDS_OF_CALL 0.55f // It leads to a call that the other edge avoids.
#define ODDS_OF_EARLY_RETURN 0.6f
#define ODDS_OF_DEFAULT 0.5f // It is a switch's default.

// Even a loop that seems endless runs only so often, which keeps a deep nest's frequencies finite.
#define GREATEST_LOOP_CHANCE 0.98f
#define GREATEST_FREQUENCY 1e12f
#define LEAST_FREQUENCY 1e-12f

// A loop's exits share its chance of ending, but none becomes less likely than by this divisor.
enum { MOST_SHARING_EXITS = 4 };
enum { BLOCK_IS_COLD = 1, BLOCK_CALLS = 2 };

typedef struct {
    IrFunction *function;
    const IrLoops *nest;
    uint8_t *kinds;       // By block.
    uint32_t *exit_count; // By loop: its exits that are not cold.
    float *repeats;       // By loop: the header's runs for each entry.
    float *frequency;     // By block.
} Estimate;

static uint8_t classify_block(const Estimate *estimate, Block block) {
    const IrFunction *function = estimate->function;
    uint8_t kind = 0;
    IR_EACH_INSTR (value, function, block) {
        const IrInstr *instr = ir_instr(function, value);
        if (instr->op == IR_CALL)
            kind |= ir_call_traits(function, instr) & (IR_COLD | IR_NO_RETURN) ? BLOCK_IS_COLD : BLOCK_CALLS;
        else if (instr->op == IR_UNREACHABLE || instr->op == IR_LANDING)
            kind |= BLOCK_IS_COLD;
    }
    // A loop on the way to `exit` is as hot as any other: its latch sees a header that is not yet classified.
    bool all_cold = ir_block(function, block)->successors.count > 0;
    VEC_EACH (const IrEdge, edge, ir_block(function, block)->successors)
        all_cold &= estimate->kinds[edge->block] & BLOCK_IS_COLD;
    return kind | (all_cold ? BLOCK_IS_COLD : 0);
}

static bool leaves_loop(const Estimate *estimate, Block from, Block to) {
    const IrLoop *loop = estimate->nest->innermost[from];
    return loop && !ir_loop_contains(estimate->nest, loop, to);
}

static void classify_blocks(Estimate *estimate) {
    const IrLoops *nest = estimate->nest;
    for (uint32_t i = nest->order.count; i-- > 0;) {
        Block block = nest->order.blocks[i];
        estimate->kinds[block] = classify_block(estimate, block);
        VEC_EACH (const IrEdge, edge, ir_block(estimate->function, block)->successors)
            if (leaves_loop(estimate, block, edge->block) && !(estimate->kinds[edge->block] & BLOCK_IS_COLD))
                estimate->exit_count[nest->innermost[block] - nest->loops]++;
    }
}

// The odds of the condition being true.
static float condition_odds(const IrFunction *function, Value condition) {
    const IrInstr *test = ir_instr(function, condition);
    if (ir_is_overflow_test(test->op))
        return ODDS_OF_NAN;
    if (test->op != IR_CMP && test->op != IR_FCMP)
        return 1;
    if (test->aux == IR_UNORDERED || test->aux == IR_ORDERED)
        return test->aux == IR_UNORDERED ? ODDS_OF_NAN : 1 / ODDS_OF_NAN;
    IrCondition relation = test->aux & ~IR_UNORDERED;
    bool with_zero = ir_is_int(function, ir_arg(function, condition, 1), 0);
    bool of_pointers = ir_is_pointer(ir_type_of(function, test->arg[0]));
    if (relation == IR_EQ || relation == IR_NE) {
        // A comparison with zero tests a flag, which is as often set as not.
        float odds = of_pointers ? ODDS_OF_SAME_POINTER : with_zero ? 1 : ODDS_OF_EQUAL;
        return relation == IR_EQ ? odds : 1 / odds;
    }
    if (with_zero && !(relation & IR_UNSIGNED))
        return relation & IR_LT ? ODDS_OF_NEGATIVE : 1 / ODDS_OF_NEGATIVE;
    return 1;
}

static float edge_odds(const Estimate *estimate, Block from, Block to) {
    const IrFunction *function = estimate->function;
    const IrLoop *loop = estimate->nest->innermost[from];
    uint32_t exits = loop ? estimate->exit_count[loop - estimate->nest->loops] : 0;
    bool exits_loop = leaves_loop(estimate, from, to);
    if (estimate->kinds[to] & BLOCK_IS_COLD)
        return ODDS_OF_COLD;
    if (exits_loop)
        return ODDS_OF_LOOP_EXIT / (float)MIN(exits, MOST_SHARING_EXITS);
    if (ir_block(function, to)->predecessors.count > 1 || ir_terminator(function, from)->op != IR_BRANCH)
        return 1;
    if (estimate->kinds[to] & BLOCK_CALLS)
        return ODDS_OF_CALL;
    return ir_terminator(function, to)->op == IR_RETURN ? ODDS_OF_EARLY_RETURN : 1;
}

// Each case adds a little to its edge: many cases on one edge are usually rare ones.
static void weigh_cases(const IrFunction *function, const IrInstr *terminator, IrEdgeVec *edges) {
    if (terminator->op == IR_SWITCH)
        edges->items[0].probability *= ODDS_OF_DEFAULT;
    VEC_EACH (const IrCase, each, function->switches.items[terminator->aux]) {
        float *odds = &edges->items[each->successor].probability;
        if (*odds >= 1)
            *odds += 1 / (*odds * *odds);
    }
}

static void predict(const Estimate *estimate, Block block) {
    const IrFunction *function = estimate->function;
    const IrInstr *terminator = ir_terminator(function, block);
    IrEdgeVec *edges = &ir_block(function, block)->successors;
    bool may_be_hinted = terminator->op == IR_BRANCH || terminator->op == IR_SWITCH || terminator->op == IR_TABLE_JUMP;
    if (!may_be_hinted || !(terminator->flags & IR_HINTED)) {
        VEC_EACH (IrEdge, edge, *edges)
            edge->probability = edges->count == 1 ? 1 : edge_odds(estimate, block, edge->block);
        if (terminator->op == IR_SWITCH || terminator->op == IR_TABLE_JUMP)
            weigh_cases(function, terminator, edges);
        else if (terminator->op == IR_BRANCH && !leaves_loop(estimate, block, edges->items[0].block) &&
                 !leaves_loop(estimate, block, edges->items[1].block))
            edges->items[0].probability *= condition_odds(function, ir_resolve(function, terminator->arg[0]));
    }
    float total = 0;
    VEC_EACH (IrEdge, edge, *edges)
        total += edge->probability = MAX(edge->probability, LEAST_FREQUENCY);
    VEC_EACH (IrEdge, edge, *edges)
        edge->probability /= total;
}

static float flow_along(const Estimate *estimate, const IrEdge *incoming) {
    return estimate->frequency[incoming->block] * ir_edge_probability(estimate->function, incoming);
}

// Sets the frequencies in a run of the order, for one run of its first block. Returns the flow back to that block.
static float propagate(Estimate *estimate, const Block *blocks, uint32_t count) {
    const IrLoops *nest = estimate->nest;
    estimate->frequency[blocks[0]] = 1;
    for (uint32_t i = 1; i < count; i++) {
        Block block = blocks[i];
        float sum = 0;
        VEC_EACH (const IrEdge, edge, ir_block(estimate->function, block)->predecessors)
            if (nest->order.position[edge->block] < nest->order.position[block])
                sum += flow_along(estimate, edge);
        const IrLoop *loop = nest->innermost[block];
        if (loop && loop->header == block)
            sum *= estimate->repeats[loop - nest->loops];
        estimate->frequency[block] = MAX(MIN(sum, GREATEST_FREQUENCY), LEAST_FREQUENCY);
    }
    float back = 0;
    VEC_EACH (const IrEdge, edge, ir_block(estimate->function, blocks[0])->predecessors)
        if (nest->order.position[edge->block] - nest->order.position[blocks[0]] < count)
            back += flow_along(estimate, edge);
    return back;
}

float *ir_estimate_frequencies(IrFunction *function, const IrLoops *nest, Arena *arena) {
    Estimate estimate = {.function = function, .nest = nest};
    estimate.frequency = NEW_ARRAY(arena, float, function->blocks.count);
    ArenaMark mark = arena_mark(arena);
    estimate.kinds = NEW_ARRAY(arena, uint8_t, function->blocks.count);
    estimate.exit_count = NEW_ARRAY(arena, uint32_t, nest->count);
    estimate.repeats = NEW_ARRAY(arena, float, nest->count);
    classify_blocks(&estimate);
    for (uint32_t i = 0; i < nest->order.count; i++)
        predict(&estimate, nest->order.blocks[i]);
    for (uint32_t i = 0; i < nest->count; i++) {
        float chance = propagate(&estimate, nest->loops[i].blocks, nest->loops[i].block_count);
        estimate.repeats[i] = 1 / (1 - MIN(chance, GREATEST_LOOP_CHANCE));
    }
    propagate(&estimate, nest->order.blocks, nest->order.count);
    arena_release(arena, mark);
    return estimate.frequency;
}
