// Loop rotation: tests the condition once before the loop and again at its end.
//
//     while (c) body    =>    if (c) do body while (c)
//
// The body is then sure to run once the loop is entered, so its loads may be hoisted, and the loop can be counted.
// Block layout gives any loop one branch an iteration without a copy, so where neither is likely, the test is left
// alone.
#include "opt/loop_counters.h"
#include "opt/passes.h"

// The cost of a test that may be copied: for an innermost loop, and for one around it.
enum { LARGEST_TEST = 8, LARGEST_OUTER_TEST = 3, EAGER_FACTOR = 2 };

// Most loops that are reached are entered.
#define CHANCE_OF_ENTERING 0.9f

static bool tests_at_end(const Loop *loop) {
    uint32_t leaving;
    return loop->back_edge_count == 1 && is_exit_branch(loop, loop->latch, &leaving);
}

// Whether the test is on a value that comes round the loop and on no memory: such a loop is counted at its top, and a
// test at its end is a mere `break`.
static bool tests_counter(const Loop *loop) {
    const IrFunction *function = loop->function;
    const IrInstr *test = ir_instr(function, ir_terminator(function, loop->header)->arg[0]);
    if (test->op != IR_CMP)
        return false;
    for (unsigned i = 0; i < 2; i++) {
        const IrInstr *side = ir_instr(function, test->arg[i]);
        if (side->op == IR_PHI && side->block == loop->header)
            return true;
    }
    return false;
}

// A call in every iteration pins the loads, and dwarfs what else the loop could save.
static bool always_calls(const Loop *loop) {
    const IrFunction *function = loop->function;
    for (Block block = loop->latch; loop_contains(loop, block); block = loop->tree->nodes[block].parent)
        IR_EACH_INSTR (value, function, block)
            if (ir_op(function, value) == IR_CALL && may_interrupt(function, ir_instr(function, value)))
                return true;
    return false;
}

// Whether the test compares constants on entry, so that its copy folds away.
static bool first_test_is_known(const Loop *loop) {
    const IrFunction *function = loop->function;
    const IrInstr *test = ir_instr(function, ir_terminator(function, loop->header)->arg[0]);
    if (test->op != IR_CMP)
        return false;
    VEC_EACH (const IrEdge, edge, ir_block(function, loop->header)->predecessors) {
        IrEdge entry = ir_block(function, edge->block)->successors.items[edge->index];
        for (unsigned i = 0; i < 2 && !loop_contains(loop, edge->block); i++)
            if (!ir_op_is(ir_op(function, ir_value_on_edge(function, test->arg[i], entry)), OP_FLOATS))
                return false;
    }
    return true;
}

static bool is_worth_rotating(const Loop *loop, uint32_t leaving) {
    const IrFunction *function = loop->function;
    if (ir_successor(function, loop->header, !leaving) == loop->header || (tests_at_end(loop) && !tests_counter(loop)))
        return false;
    uint32_t cost = block_cost(function, loop->header);
    if (cost <= LARGEST_OUTER_TEST && first_test_is_known(loop))
        return true;
    if (function->options.level >= 3)
        return cost <= EAGER_FACTOR * LARGEST_TEST;
    return !opt_for_size(loop->optimizer) && cost <= (loop->shape->is_innermost ? LARGEST_TEST : LARGEST_OUTER_TEST) &&
           !always_calls(loop);
}

// Whether it is a counter plus a constant, or extended, or both.
static bool follows_counter(const Loop *loop, Value value) {
    const IrFunction *function = loop->function;
    if (is_extension(ir_op(function, value)))
        value = ir_arg(function, value, 0);
    else if (ir_op(function, value) != IR_ADD)
        return false;
    if (ir_op(function, value) == IR_ADD && ir_op(function, ir_arg(function, value, 1)) == IR_CONST)
        value = ir_arg(function, value, 0);
    Counter counter;
    return find_counter(loop, value, &counter);
}

// As in `while (++i < n)`, where the sum is the counter from then on.
static bool is_tested_step(const Loop *loop, Value value) {
    const IrFunction *function = loop->function;
    const IrInstr *test = ir_instr(function, ir_terminator(function, loop->header)->arg[0]);
    Counter counter;
    return find_counter(loop, ir_arg(function, value, 0), &counter) && counter.next == value &&
           (test->op != IR_CMP || (test->arg[0] != counter.phi && test->arg[1] != counter.phi));
}

// What the body takes from the test would come round the loop in a phi of its own, and no longer show that it moves
// with a counter. So the body computes it again.
static void recompute_in_body(const Loop *loop, Block body) {
    IrFunction *function = loop->function;
    for (Value value = ir_block(function, loop->header)->last; value; value = ir_instr(function, value)->previous) {
        if (!follows_counter(loop, value) || is_tested_step(loop, value))
            continue;
        IrInstr instr = *ir_instr(function, value);
        Value copy = ir_insert(function, &instr, body, ir_first_after_phis(function, body),
                               debug_out_of_order(function, function->locations[value]));
        LOOP_EACH_BLOCK(block, loop)
        IR_EACH_INSTR (user, function, block)
            if (block != loop->header || ir_op(function, user) == IR_PHI)
                IR_EACH_OPERAND (operand, ir_instr(function, user))
                    *operand =
                        *operand == value && (block != body || ir_op(function, user) != IR_PHI) ? copy : *operand;
    }
}

static void rotate(const Loop *loop, uint32_t leaving, Duplicator *duplicator) {
    IrFunction *function = loop->function;
    // The body's first block becomes the header, so it must not be that of an inner loop already.
    if (ir_block(function, ir_successor(function, loop->header, !leaving))->predecessors.count > 1)
        ir_split_edge(function, loop->header, !leaving);
    else if (loop->shape->is_innermost)
        recompute_in_body(loop, ir_successor(function, loop->header, !leaving));
    Block guard;
    duplicate_blocks(duplicator, &loop->header, 1, &guard);
    redirect_entries(loop, guard, guard);
    if (!(ir_terminator(function, guard)->flags & IR_HINTED))
        ir_hint_branch(function, guard, leaving ? CHANCE_OF_ENTERING : 1 - CHANCE_OF_ENTERING);
}

// Outer loops go first: then no new block lies on a back edge of a loop that is still to come.
bool rotate_loops(Optimizer *optimizer) {
    LoopVec loops = find_loops(optimizer);
    Duplicator duplicator = {.optimizer = optimizer};
    bool changed = false;
    for (uint32_t i = loops.count; i-- > 0;) {
        const Loop *loop = &loops.items[i];
        uint32_t leaving;
        if (is_exit_branch(loop, loop->header, &leaving) && is_worth_rotating(loop, leaving) &&
            can_duplicate_block(loop->function, loop->header) && opt_may_transform(optimizer)) {
            rotate(loop, leaving, &duplicator);
            changed = true;
        }
    }
    repair_ssa(&duplicator);
    return changed;
}
