// Partial unrolling: a tight counted loop does several iterations for each test, and the loop as it was does the last
// few. As every way out still leads through that one, nothing after it needs to change.
//
//     do body while (t)    =>    if (repeats >= 4) do body body body body while (i != stop)
//                                do body while (t)
//
// A sum, or a least or greatest value, first combines the terms of all the copies and takes them in at once, so that
// the copies do not wait for each other.
//
// It pays only where the counter and the branch are much of the work, so it is kept to short loops of one block.
#include "ir/debug_layer.h"
#include "opt/loop_counters.h"
#include "opt/passes.h"
#include "target/target.h"

// The cost that the unrolled body may have, at -O2, and at -O3 or with -funroll-loops.
enum { LARGEST_UNROLLED = 48, LARGEST_UNROLLED_EAGERLY = 128, MOST_COPIES = 4 };
// With fewer groups of iterations than this, too many are left to the loop as it was.
enum { LEAST_GROUPS = 3 };

// The loop must seem to run this often for each call: one on a side path is not worth its copies.
#define LEAST_FREQUENCY 8.0f
// Most loops that are counted run for longer than a few iterations.
#define CHANCE_OF_LONG_RUN 0.9f
#define CHANCE_OF_REPEATING 0.9f
#define CHANCE_OF_MORE_REMAINDER 0.55f

// A phi of the loop.
typedef struct {
    Value phi, next;
    Value twin;    // The phi of the unrolled loop.
    Value current; // After the copies made so far. For a reduction, their terms combined.
    Value term;    // If it is a reduction: next = phi op term.
} Variable;

typedef struct {
    Loop *loop;
    IrFunction *function;
    CountedExit exit;
    uint32_t copies;
    VEC(Variable) variables;
    Map latest; // From a value of the loop to what it is in the copy in hand.
    IrBuilder builder;
    DebugLayer *layer;
    Map keys; // From a value of the loop to the key that stands for it in each copy.
} Unroller;

static uint32_t choose_copies(const Loop *loop) {
    const CodeOptions *options = &loop->function->options;
    bool is_eager = options->level >= 3 || options->unroll_loops;
    // Where accesses step their own pointers, there is too little left to save for the size that it costs.
    if (!is_eager && loop->optimizer->context->target->costs.largest_free_step)
        return 1;
    uint32_t limit = is_eager ? LARGEST_UNROLLED_EAGERLY : LARGEST_UNROLLED;
    uint32_t cost = loop_copy_cost(loop, limit);
    uint32_t copies = MOST_COPIES;
    while (copies > 1 && cost > limit / copies)
        copies /= 2;
    return loop_has_calls(loop) ? 1 : copies;
}

static uint32_t uses_in_loop(const Unroller *unroller, Value value) {
    uint32_t count = 0;
    IR_EACH_INSTR (user, unroller->function, unroller->loop->header)
        IR_EACH_OPERAND (operand, ir_instr(unroller->function, user))
            count += ir_resolve(unroller->function, *operand) == value;
    return count;
}

// Whether it picks the lesser or the greater of two integers, by a comparison that nothing else uses.
static bool is_extreme(const Unroller *unroller, Value select) {
    const IrFunction *function = unroller->function;
    if (ir_op(function, select) != IR_SELECT)
        return false;
    Value test = ir_arg(function, select, 0);
    if (ir_op(function, test) != IR_CMP || uses_in_loop(unroller, test) != 1)
        return false;
    IrCondition direction = ir_instr(function, test)->aux & IR_NE;
    unsigned side = ir_arg(function, test, 0) != ir_arg(function, select, 1);
    return (direction == IR_LT || direction == IR_GT) && ir_arg(function, test, side) == ir_arg(function, select, 1) &&
           ir_arg(function, test, !side) == ir_arg(function, select, 2);
}

// The loop must use the running value for nothing else.
static Value find_reduction_term(const Unroller *unroller, Value phi, Value next) {
    const IrFunction *function = unroller->function;
    unsigned first = is_extreme(unroller, next);
    if (!ir_is_integer(ir_type_of(function, phi)) || (!first && !ir_op_is(ir_op(function, next), OP_ASSOCIATES)) ||
        uses_in_loop(unroller, phi) != 1 + first || uses_in_loop(unroller, next) != 1)
        return NO_VALUE;
    Value a = ir_arg(function, next, first);
    Value b = ir_arg(function, next, first + 1);
    return a == phi ? b : b == phi ? a : NO_VALUE;
}

// The sums along the way are new ones, so they may wrap.
static Value combine(Unroller *unroller, const Variable *variable, Value a, Value b) {
    const IrFunction *function = unroller->function;
    if (ir_op(function, variable->next) != IR_SELECT)
        return ir_binary(&unroller->builder, ir_op(function, variable->next), a, b);
    Value test = ir_arg(function, variable->next, 0);
    IrCondition condition = ir_instr(function, test)->aux;
    if (ir_arg(function, test, 0) != ir_arg(function, variable->next, 1))
        condition = ir_swap_condition(condition);
    return ir_select(&unroller->builder, ir_compare(&unroller->builder, condition, b, a), b, a);
}

static Value in_copy(const Unroller *unroller, Value value) {
    value = ir_resolve(unroller->function, value);
    return is_invariant(unroller->loop, value) ? value : (Value)map_get(&unroller->latest, value).number;
}

static void set_in_copy(Unroller *unroller, Value value, Value copy) {
    map_slot(unroller->loop->optimizer->scratch, &unroller->latest, value)->number = copy;
    DebugValue key = (DebugValue)map_get(&unroller->keys, value).number;
    if (key)
        debug_bind_before(unroller->layer, unroller->builder.before, key, debug_track(unroller->function, copy));
}

// A debugger sees each value of the copy in hand, but for a reduction's, which no copy has.
static void describe_values(Unroller *unroller) {
    IrFunction *function = unroller->function;
    Arena *scratch = unroller->layer->arena;
    IR_EACH_INSTR (value, function, unroller->loop->header) {
        DebugValue key = debug_make_varying(function, value);
        if (!key)
            continue;
        debug_bind_at_start(unroller->layer, unroller->loop->header, key, debug_track(function, value));
        map_slot(scratch, &unroller->keys, value)->number = key;
    }
    VEC_EACH (const Variable, variable, unroller->variables) {
        if (variable->term) {
            map_slot(scratch, &unroller->keys, variable->phi)->number = 0;
            map_slot(scratch, &unroller->keys, variable->next)->number = 0;
        }
    }
}

// The tests, and a reduction's own steps, are copied too, and left for dead.
static void copy_body(Unroller *unroller) {
    IrFunction *function = unroller->function;
    VEC_EACH (const Variable, variable, unroller->variables)
        set_in_copy(unroller, variable->phi, variable->term ? variable->twin : variable->current);
    IR_EACH_INSTR (value, function, unroller->loop->header) {
        IrInstr instr = *ir_instr(function, value);
        if (instr.op == IR_PHI || instr.op == IR_BRANCH)
            continue;
        ir_unshare_list(function, &instr);
        IR_EACH_OPERAND (operand, &instr)
            *operand = in_copy(unroller, *operand);
        unroller->builder.location = function->locations[value];
        set_in_copy(unroller, value, ir_build(&unroller->builder, instr));
    }
    VEC_EACH (Variable, variable, unroller->variables) {
        Value latest = in_copy(unroller, variable->term ? variable->term : variable->next);
        variable->current =
            variable->term && variable->current ? combine(unroller, variable, variable->current, latest) : latest;
    }
}

// Until the copies are made, each new phi is undefined round the back edge, so that folding learns nothing from it.
static Block start_unrolled_loop(Unroller *unroller, Value is_long) {
    const Loop *loop = unroller->loop;
    IrFunction *function = unroller->function;
    Block block = ir_add_block(function);
    IrEdge entry = ir_block(function, loop->preheader)->successors.items[0];
    IrEdge back = ir_block(function, loop->header)->successors.items[!unroller->exit.leaving];
    ir_add_edge(function, loop->preheader, block);
    ir_rewrite(function, ir_block(function, loop->preheader)->last, (IrInstr){.op = IR_BRANCH, .arg = {is_long}});
    ir_swap_successors(function, loop->preheader);
    ir_hint_branch(function, loop->preheader, CHANCE_OF_LONG_RUN);
    IrBuilder builder = ir_builder_at_end(function, block, function->locations[loop_landmark(loop)]);
    ir_terminate(&builder, IR_BRANCH, is_long, (Block[]){block, loop->header}, 2);
    ir_hint_branch(function, block, CHANCE_OF_REPEATING);
    IR_EACH_PHI (phi, function, loop->header) {
        IrType type = ir_type_of(function, phi);
        Variable variable = {phi, ir_value_on_edge(function, phi, back), .twin = ir_add_phi(function, block, type)};
        Value *operands = ir_instr(function, variable.twin)->list;
        operands[0] = ir_value_on_edge(function, phi, entry);
        operands[1] = ir_undef(function, type);
        VEC_PUSH(loop->optimizer->scratch, unroller->variables, variable);
    }
    return block;
}

static void finish_unrolled_loop(Unroller *unroller, Block block, Value stop) {
    IrFunction *function = unroller->function;
    IrEdge onward = ir_block(function, block)->successors.items[1];
    Value goes_on = NO_VALUE;
    VEC_EACH (const Variable, variable, unroller->variables) {
        Value next =
            variable->term ? combine(unroller, variable, variable->twin, variable->current) : variable->current;
        if (variable->phi == unroller->exit.counter.phi)
            goes_on = ir_compare(&unroller->builder, IR_NE, next, stop);
        ir_instr(function, variable->twin)->list[1] = next;
        ir_instr(function, variable->phi)->list[onward.index] = next;
    }
    ir_terminator(function, block)->arg[0] = goes_on;
}

static void unroll(Unroller *unroller) {
    const Loop *loop = unroller->loop;
    IrFunction *function = unroller->function;
    IrBuilder builder = preheader_builder(loop);
    Value grouped = ir_binary_int(&builder, IR_AND, build_repeats(loop, &unroller->exit), -(int64_t)unroller->copies);
    Value stop = build_counter_after(loop, &unroller->exit.counter, grouped);
    Block block = start_unrolled_loop(unroller, ir_compare_int(&builder, IR_NE, grouped, 0));
    VEC_EACH (Variable, variable, unroller->variables) {
        variable->term = find_reduction_term(unroller, variable->phi, variable->next);
        variable->current = variable->term ? NO_VALUE : variable->twin;
    }
    unroller->builder = ir_builder_before(function, ir_block(function, block)->last);
    if (function->debug)
        describe_values(unroller);
    for (uint32_t i = 0; i < unroller->copies; i++)
        copy_body(unroller);
    finish_unrolled_loop(unroller, block, stop);
    ir_hint_branch(function, loop->header,
                   unroller->exit.leaving ? CHANCE_OF_MORE_REMAINDER : 1 - CHANCE_OF_MORE_REMAINDER);
    opt_remark(loop->optimizer, REMARK_OPTIMIZED, loop_landmark(loop), "loop unrolled %u times", unroller->copies);
}

// As are a vector loop, which is unrolled already, and the loop for what it leaves.
static bool is_hinted_short(const Unroller *unroller) {
    const IrBlock *block = ir_block(unroller->function, unroller->exit.block);
    return (ir_instr(unroller->function, block->last)->flags & IR_HINTED) &&
           block->successors.items[!unroller->exit.leaving].probability < CHANCE_OF_REPEATING - 0.01f;
}

static bool is_candidate(Unroller *unroller) {
    const Loop *loop = unroller->loop;
    unroller->copies = loop->shape->block_count == 1 ? choose_copies(loop) : 1;
    uint32_t few;
    return unroller->copies > 1 && find_counted_exit(loop, &unroller->exit) && !is_hinted_short(unroller) &&
           !constant_repeats(loop, &unroller->exit, LEAST_GROUPS * unroller->copies, &few) &&
           opt_frequencies(loop->optimizer)[loop->header] >= LEAST_FREQUENCY && opt_may_transform(loop->optimizer);
}

bool unroll_loops(Optimizer *optimizer) {
    if (opt_for_size(optimizer))
        return false;
    LoopVec loops = find_loops(optimizer);
    VEC(Unroller) unrollers = {0};
    DebugLayer layer = {.function = optimizer->function, .arena = optimizer->scratch};
    VEC_EACH (Loop, loop, loops) {
        Unroller unroller = {.loop = loop, .function = optimizer->function, .layer = &layer};
        if (is_candidate(&unroller))
            VEC_PUSH(optimizer->scratch, unrollers, unroller);
    }
    VEC_EACH (Unroller, unroller, unrollers) {
        add_preheader(unroller->loop);
        if (is_cheap_to_count(unroller->loop, &unroller->exit))
            unroll(unroller);
    }
    if (layer.events.count) {
        IrDominators tree = ir_dominators(optimizer->function, optimizer->scratch);
        debug_finish_layer(&layer, &tree);
    }
    return unrollers.count > 0;
}
