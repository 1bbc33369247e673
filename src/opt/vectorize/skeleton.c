// Puts the vector loops before the loop as it was, which does what they leave, or all if they may not run:
//
//     if (trips >= least && no overlap) {
//         for (; i < (trips & -16); i += 16) ...
//         for (; i < (trips & -4); i += 4) ...
//         if (i == trips) goto after;
//     }
//     do ... while (++i < trips);
//     after:
//
// If what follows needs a value that the vector loops do not keep, the last iteration is always left to the scalar one.
#include "opt/vectorize/plan.h"

// A jump matters to a short loop and not to a long one, so the way to the scalar loop is made the straight one.
#define CHANCE_OF_ENOUGH_TRIPS 0.45f
#define CHANCE_OF_LONG_RUN 0.85f
#define CHANCE_OF_NO_OVERLAP 0.99f
#define CHANCE_OF_REPEATING 0.875f
#define CHANCE_OF_REMAINDER 0.55f

// A value of the loop that is used after it.
typedef struct {
    Value value;
    const Variable *variable; // Whose next value it is, or whose counter; null if it is anything else.
} Result;

typedef struct {
    Plan *plan;
    IrFunction *function;
    IrBuilder builder;
    Value count; // The iterations that vectors may do.
    Value done;
    Value scalars[MOST_VARIABLES];
    Block scalar_entry;
    VEC(Result) results;
} Skeleton;

// Says whether the vector loops can give them all.
static bool find_results(Skeleton *skeleton, const IrUses *uses) {
    const Plan *plan = skeleton->plan;
    const Loop *loop = plan->loop;
    IrEdge back = ir_block(plan->function, plan->exit.block)->successors.items[!plan->exit.leaving];
    if (back.block != loop->header || loop->back_edge_count != 1)
        return false;
    LOOP_EACH_BLOCK(block, loop)
    IR_EACH_INSTR (value, plan->function, block) {
        if (!is_used_after(loop, uses, value))
            continue;
        Result result = {value, NULL};
        VEC_EACH (const Variable, variable, plan->variables)
            if ((variable->phi && value == ir_value_on_edge(plan->function, variable->phi, back)) ||
                (value == variable->phi && variable->kind == VARIABLE_COUNTER))
                result.variable = variable;
        if (!result.variable)
            return false;
        VEC_PUSH(plan->arena, skeleton->results, result);
    }
    return true;
}

// A branch on a constant keeps both its edges for now, so that each block has the predecessors that its phis expect.
static void end_with_branch(Skeleton *skeleton, Value condition, Block if_true, Block if_false, float probability) {
    IrFunction *function = skeleton->function;
    Block block = skeleton->builder.block;
    ir_insert(function, &(IrInstr){.op = IR_BRANCH, .arg = {condition}}, block, NO_VALUE, skeleton->builder.location);
    ir_add_edge(function, block, if_true);
    ir_add_edge(function, block, if_false);
    ir_hint_branch(function, block, probability);
}

static void go_on_if(Skeleton *skeleton, Value condition, Block otherwise, float probability) {
    Block next = ir_add_block(skeleton->function);
    end_with_branch(skeleton, condition, next, otherwise, probability);
    skeleton->builder.block = next;
}

// Gives a builder for the end of the block that has been left.
static IrBuilder go_to(Skeleton *skeleton, Block target) {
    Block block = skeleton->builder.block;
    ir_jump(&skeleton->builder, target);
    skeleton->builder.block = target;
    return ir_builder_before(skeleton->function, ir_block(skeleton->function, block)->last);
}

// The block's last predecessor brings `last`, and the others `usual`.
static Value add_phi(IrFunction *function, Block block, Value usual, Value last) {
    Value phi = ir_add_phi(function, block, ir_type_of(function, usual));
    const IrInstr *instr = ir_instr(function, phi);
    for (uint32_t i = 0; i < instr->count; i++)
        instr->list[i] = i + 1 < instr->count ? usual : last;
    return phi;
}

// One vector loop, which goes on from the iterations that are done up to `end`.
typedef struct {
    unsigned lanes;
    Value end;
    Value latest; // If `end` may be no multiple of the lanes: the latest iteration with which a vector can start.
    bool is_sure_to_run, runs_once, is_main;
} Extent;

static void add_vector_loop(Skeleton *skeleton, const Extent *extent) {
    IrFunction *function = skeleton->function;
    Block body = ir_add_block(function);
    Block finish = ir_add_block(function);
    IrBuilder setup = go_to(skeleton, body);
    end_with_branch(skeleton, ir_int(function, IR_TRUTH, 0), body, finish,
                    extent->is_main ? CHANCE_OF_REPEATING : CHANCE_OF_REMAINDER);
    IrBuilder inside = ir_builder_before(function, ir_block(function, body)->last);
    Value index = add_phi(function, body, skeleton->done, ir_undef(function, function->module->size_type));
    skeleton->builder.block = finish;
    Stage stage = {.plan = skeleton->plan, .index = index, .done = skeleton->done, .scalars = skeleton->scalars};
    if (extent->latest)
        stage.index = ir_select(&inside, ir_compare(&inside, IR_ULT, index, extent->latest), index, extent->latest);
    emit_stage(&stage, extent->lanes, &inside, &setup, &skeleton->builder);
    Value step = ir_int(function, function->module->size_type, extent->lanes);
    Value next = ir_binary_flagged(&inside, IR_ADD, IR_NO_UNSIGNED_WRAP, index, step);
    Value goes_on = ir_compare(&inside, extent->latest ? IR_ULT : IR_NE, next, extent->end);
    ir_instr(function, index)->list[1] = next;
    if (!extent->runs_once)
        ir_terminator(function, body)->arg[0] = goes_on;
}

static void add_stage(Skeleton *skeleton, const Extent *extent) {
    IrFunction *function = skeleton->function;
    const Plan *plan = skeleton->plan;
    Block join = ir_add_block(function);
    if (!extent->is_sure_to_run)
        go_on_if(skeleton, ir_compare(&skeleton->builder, IR_NE, extent->end, skeleton->done), join,
                 extent->is_main ? CHANCE_OF_LONG_RUN : CHANCE_OF_REMAINDER);
    Value before[MOST_VARIABLES];
    memcpy(before, skeleton->scalars, sizeof before);
    add_vector_loop(skeleton, extent);
    go_to(skeleton, join);
    for (uint32_t i = 0; i < plan->variables.count; i++)
        if (plan->variables.items[i].kind != VARIABLE_COUNTER)
            skeleton->scalars[i] = add_phi(function, join, before[i], skeleton->scalars[i]);
    skeleton->done = extent->end;
}

static void add_stages(Skeleton *skeleton, const Schedule *schedule) {
    IrBuilder *builder = &skeleton->builder;
    unsigned lanes = schedule->lanes[0];
    Extent first = {lanes, ir_binary_int(builder, IR_AND, skeleton->count, -(int64_t)lanes), .is_main = true};
    first.is_sure_to_run = schedule->least_trips >= lanes;
    first.runs_once = skeleton->plan->most_trips < 2 * lanes;
    add_stage(skeleton, &first);
    if (!schedule->lanes[1])
        return;
    int64_t count;
    uint64_t most_left = ir_get_int(skeleton->function, skeleton->count, &count) ? (uint64_t)count % lanes : lanes - 1;
    lanes = schedule->lanes[1];
    Extent second = {lanes, .end = ir_binary_int(builder, IR_AND, skeleton->count, -(int64_t)lanes)};
    second.runs_once = most_left < 2 * lanes;
    if (schedule->steps_back && most_left % lanes) {
        second.end = select_if_repeatable(skeleton->plan, builder, lanes, skeleton->count, second.end);
        second.latest = ir_binary_int(builder, IR_SUB, skeleton->count, lanes);
        second.runs_once = most_left < lanes;
    }
    add_stage(skeleton, &second);
}

static void start_variables(Skeleton *skeleton) {
    const Plan *plan = skeleton->plan;
    for (uint32_t i = 0; i < plan->variables.count; i++) {
        const Cell *cell = plan->variables.items[i].cell;
        skeleton->scalars[i] =
            cell ? ir_load(&skeleton->builder, cell->type, stream_of(plan, cell)->first, cell->offset, cell->tag, 0)
                 : plan->variables.items[i].start;
    }
}

static void store_variables(Skeleton *skeleton) {
    VEC_EACH (const Cell, cell, skeleton->plan->cells)
        if (cell->computed && !cell->stored)
            ir_store(&skeleton->builder, stream_of(skeleton->plan, cell)->first, cell->offset,
                     skeleton->scalars[cell->variable], cell->tag, 0);
}

static Value value_after(Skeleton *skeleton, const Variable *variable, Value iterations) {
    if (variable->kind == VARIABLE_COUNTER)
        return build_counter_at(&skeleton->builder, &variable->counter, iterations);
    return skeleton->scalars[variable - skeleton->plan->variables.items];
}

// All uses after the loop come by way of its one exit.
static void skip_remainder_if_none(Skeleton *skeleton, const IrUses *uses) {
    IrFunction *function = skeleton->function;
    const Plan *plan = skeleton->plan;
    Block remainder = ir_add_block(function);
    Block after = ir_split_edge(function, plan->exit.block, plan->exit.leaving);
    go_on_if(skeleton, ir_compare(&skeleton->builder, IR_EQ, skeleton->done, skeleton->count), remainder,
             1 - CHANCE_OF_REMAINDER);
    skeleton->builder = go_to(skeleton, after);
    VEC_EACH (const Result, result, skeleton->results) {
        Value iterations =
            ir_binary_int(&skeleton->builder, IR_SUB, skeleton->count, result->value == result->variable->phi);
        Value phi = add_phi(function, after, result->value, value_after(skeleton, result->variable, iterations));
        IR_EACH_USER (user, uses, result->value)
            if (!loop_contains(plan->loop, ir_instr(function, *user)->block))
                IR_EACH_OPERAND (operand, ir_instr(function, *user))
                    *operand = *operand == result->value ? phi : *operand;
    }
    skeleton->builder = ir_builder_at_end(function, remainder, skeleton->builder.location);
}

static void resume_scalar_loop(Skeleton *skeleton) {
    IrFunction *function = skeleton->function;
    const Plan *plan = skeleton->plan;
    skeleton->builder = go_to(skeleton, skeleton->scalar_entry);
    uint32_t entry = ir_block(function, skeleton->scalar_entry)->successors.items[0].index;
    VEC_EACH (const Variable, variable, plan->variables) {
        if (variable->cell)
            continue;
        Value resumed = value_after(skeleton, variable, skeleton->done);
        Value start = add_phi(function, skeleton->scalar_entry, variable->start, resumed);
        ir_instr(function, variable->phi)->list[entry] = start;
    }
    ir_hint_branch(function, plan->exit.block, plan->exit.leaving ? CHANCE_OF_REMAINDER : 1 - CHANCE_OF_REMAINDER);
}

void build_vector_loops(Plan *plan, const Schedule *schedule, const IrUses *uses) {
    const Loop *loop = plan->loop;
    IrFunction *function = plan->function;
    Skeleton skeleton = {plan, function, .done = ir_int(function, function->module->size_type, 0)};
    bool may_do_all = find_results(&skeleton, uses);
    Value trips = plan->has_constant_trips ? ir_int(function, function->module->size_type, (int64_t)plan->most_trips)
                                           : build_trips(loop, &plan->exit, function->module->size_type);
    end_on_equality(loop, &plan->exit);
    skeleton.scalar_entry = ir_split_edge(function, loop->preheader, 0);
    ir_remove_terminator(function, loop->preheader);
    IrBuilder *builder = &skeleton.builder;
    *builder = ir_builder_at_end(function, loop->preheader, function->locations[loop_landmark(loop)]);
    go_on_if(&skeleton, ir_compare_int(builder, IR_UGE, trips, schedule->least_trips + !may_do_all),
             skeleton.scalar_entry, CHANCE_OF_ENOUGH_TRIPS);
    skeleton.count = ir_binary_int(builder, IR_SUB, trips, !may_do_all);
    VEC_EACH (Stream, stream, plan->streams)
        build_stream_start(builder, stream);
    IndexVec checks = build_checks(plan, builder, trips, schedule->lanes[0]);
    VEC_EACH (const Value, check, checks)
        go_on_if(&skeleton, *check, skeleton.scalar_entry, CHANCE_OF_NO_OVERLAP);
    start_variables(&skeleton);
    add_stages(&skeleton, schedule);
    store_variables(&skeleton);
    if (may_do_all)
        skip_remainder_if_none(&skeleton, uses);
    resume_scalar_loop(&skeleton);
}
