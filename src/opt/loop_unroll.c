// Partial unrolling: a tight counted loop does several iterations for each test, and the loop as it was does the rest.
//
//     do body while (t)    =>    if (trips >= 4) { do body body body body while (i != stop); if (!t) goto done; }
//                                do body while (t)
//
// It pays only where the counter and the branch are much of the work, so it is kept to short loops of one block.
#include "opt/loop_counters.h"
#include "opt/passes.h"

// The cost that the unrolled body may have, at -O2, and at -O3 or with -funroll-loops.
enum { LARGEST_UNROLLED = 32, LARGEST_UNROLLED_EAGERLY = 128, MOST_COPIES = 4 };

// The loop must seem to run this often for each call: one on a side path is not worth its copies.
#define LEAST_FREQUENCY 8.0f
// Most loops that are counted run for longer than a few iterations.
#define CHANCE_OF_LONG_RUN 0.9f
#define CHANCE_OF_REPEATING 0.9f
#define CHANCE_OF_REMAINDER 0.5f

typedef struct {
    Loop *loop;
    CountedExit exit;
    uint32_t copies;
    Value is_long; // There are at least that many iterations.
    Value stop;    // The counter after the last whole group of them.
    bool is_exact; // There is no remainder.
} Unrolling;

static uint32_t choose_copies(const Loop *loop) {
    const CodeOptions *options = &loop->function->options;
    uint32_t limit = options->level >= 3 || options->unroll_loops ? LARGEST_UNROLLED_EAGERLY : LARGEST_UNROLLED;
    uint32_t cost = loop_copy_cost(loop, limit);
    uint32_t copies = MOST_COPIES;
    while (copies > 1 && cost > limit / copies)
        copies /= 2;
    return loop_has_calls(loop) ? 1 : copies;
}

static bool is_candidate(Loop *loop, Unrolling *unrolling) {
    *unrolling = (Unrolling){.loop = loop, .copies = loop->shape->block_count == 1 ? choose_copies(loop) : 1};
    return unrolling->copies > 1 && find_counted_exit(loop, &unrolling->exit) &&
           opt_frequencies(loop->optimizer)[loop->header] >= LEAST_FREQUENCY && opt_may_transform(loop->optimizer);
}

// A count of trips that wraps to zero leaves all of them to the loop as it was.
static bool count_groups(Unrolling *unrolling) {
    const Loop *loop = unrolling->loop;
    IrFunction *function = loop->function;
    const CountedExit *exit = &unrolling->exit;
    if (!loop->preheader || !is_cheap_to_count(loop, exit))
        return false;
    IrBuilder builder = preheader_builder(loop);
    Value trips = ir_binary_int(&builder, IR_ADD, build_repeats(loop, exit), 1);
    Value grouped = ir_binary_int(&builder, IR_AND, trips, -(int64_t)unrolling->copies);
    unrolling->is_long = ir_compare_int(&builder, IR_NE, grouped, 0);
    unrolling->stop = build_counter_after(loop, &exit->counter, grouped);
    unrolling->is_exact = grouped == trips && ir_is_int(function, unrolling->is_long, 1);
    return !ir_is_int(function, unrolling->is_long, 0);
}

// Adds a second way out of a block that jumps: to a twin of the header, if the condition is true.
static void branch_to_twin(IrFunction *function, Block from, Value condition, IrEdge model, Block twin, float chance) {
    add_twin_edge(function, from, model, twin);
    ir_rewrite(function, ir_block(function, from)->last, (IrInstr){.op = IR_BRANCH, .arg = {condition}});
    ir_swap_successors(function, from);
    ir_hint_branch(function, from, chance);
}

static void unroll(const Unrolling *unrolling, Duplicator *duplicator) {
    const Loop *loop = unrolling->loop;
    IrFunction *function = loop->function;
    uint32_t staying = !unrolling->exit.leaving;
    Block copies[MOST_COPIES] = {0};
    for (uint32_t i = 0; i < unrolling->copies; i++)
        copies[i] = copy_loop(loop, duplicator)[0];
    Block last = copies[unrolling->copies - 1];
    for (uint32_t i = 0; copies[i] != last; i++) {
        redirect_to_twin(function, copies[i], staying, copies[i + 1]);
        ir_keep_only_successor(function, copies[i], staying);
    }
    redirect_to_twin(function, last, staying, loop->header);

    // The last copy keeps its own test, for when the unrolled loop is done.
    Block after = ir_split_block(function, ir_block(function, last)->last);
    IrBuilder builder = ir_builder_at_end(function, last, function->locations[ir_block(function, after)->last]);
    IrInstr test = {.op = IR_CMP, .type = IR_TRUTH, .arg = {unrolling->exit.counter.next, unrolling->stop}};
    test.aux = IR_NE;
    Value goes_on = ir_insert(function, &test, last, NO_VALUE, builder.location);
    ir_jump(&builder, after);
    IrEdge back = ir_block(function, after)->successors.items[staying];
    branch_to_twin(function, last, goes_on, back, copies[0], CHANCE_OF_REPEATING);
    ir_hint_branch(function, after, CHANCE_OF_REMAINDER);
    if (unrolling->is_exact)
        ir_keep_only_successor(function, after, !staying);

    IrEdge entry = ir_block(function, loop->preheader)->successors.items[0];
    branch_to_twin(function, loop->preheader, unrolling->is_long, entry, copies[0], CHANCE_OF_LONG_RUN);
    ir_hint_branch(function, loop->header, CHANCE_OF_REMAINDER);
    opt_remark(loop->optimizer, REMARK_OPTIMIZED, loop_landmark(loop), "loop unrolled %u times", unrolling->copies);
}

bool unroll_loops(Optimizer *optimizer) {
    if (opt_for_size(optimizer))
        return false;
    LoopVec loops = find_loops(optimizer);
    VEC(Unrolling) unrollings = {0};
    VEC_EACH (Loop, loop, loops) {
        Unrolling unrolling;
        if (is_candidate(loop, &unrolling))
            VEC_PUSH(optimizer->scratch, unrollings, unrolling);
    }
    VEC_EACH (Unrolling, unrolling, unrollings) {
        add_preheader(unrolling->loop);
        if (!count_groups(unrolling))
            unrolling->copies = 1;
    }
    Duplicator duplicator = {.optimizer = optimizer};
    VEC_EACH (const Unrolling, unrolling, unrollings)
        if (unrolling->copies > 1)
            unroll(unrolling, &duplicator);
    repair_ssa(&duplicator);
    return unrollings.count > 0;
}
