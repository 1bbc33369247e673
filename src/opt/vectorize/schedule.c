// The cost model. It tries each number of lanes on an emitter that only counts, and compares that with the scalar loop.
#include "opt/vectorize/plan.h"

// Vectors must cost at most this share of the scalar code, as a processor runs fewer of them at once.
#define GREATEST_SHARE 0.8f
// More lanes must save this share of the cost, or they only leave more iterations over.
#define LEAST_SAVING 0.04f
#define COST_OF_LOOPING 1.0f
// What a short run is left to is not unrolled, and takes a branch in every iteration.
#define COST_OF_ROLLED_LOOPING 2.5f
// Vector instructions take longer to give their results, which shows as this share of one iteration's cost.
#define SHARE_OF_LATENCY 0.5f
enum { COST_OF_ENTERING = 8, COST_OF_CHECK = 3 };
// The loop is unrolled while its body costs at most this, and its lanes are at most so many.
enum { LARGEST_UNROLLED = 24, LARGEST_UNROLLED_EAGERLY = 40, MOST_COPIES = 4, MOST_UNROLLED_LANES = 64 };
// Past this cost, a loop spills what it gains.
enum { LARGEST_BODY = 600 };
// A second vector loop is worth its code if the first leaves this many iterations. It has few lanes, so
// that short runs are vectorized too.
enum { LEAST_LANES_FOR_SECOND = 8, USUAL_SECOND_LANES = 4, MOST_SECOND_REPEATS = 8 };
// A loop that needs this many iterations to gain anything will seldom have them.
enum { LATEST_BREAK_EVEN = 128 };

typedef struct {
    unsigned lanes;
    float body, setup;
    bool has_state; // One vector iteration hands something to the next.
} Trial;

static Trial try_lanes(Plan *plan, unsigned lanes) {
    Value starts[MOST_VARIABLES];
    for (uint32_t i = 0; i < plan->variables.count; i++)
        starts[i] = ir_undef(plan->function, plan->variables.items[i].type);
    Stage stage = {.plan = plan, .scalars = starts};
    emit_stage(&stage, lanes, NULL, NULL, NULL);
    bool has_state = stage.carriers.count;
    VEC_EACH (const Variable, variable, plan->variables)
        has_state |= variable->kind != VARIABLE_COUNTER;
    return (Trial){lanes, (float)stage.emitter.body.cost, (float)stage.emitter.setup.cost, has_state};
}

static float cost_per_lane(Trial trial) {
    return (trial.body + COST_OF_LOOPING) / (float)trial.lanes;
}

static bool pays(const Plan *plan, Trial trial) {
    return cost_per_lane(trial) <= GREATEST_SHARE * plan->scalar_cost && trial.body <= LARGEST_BODY;
}

// Between a register of the widest element in memory and one of the narrowest.
static Trial best_trial(Plan *plan, unsigned most_lanes) {
    unsigned widest = 1;
    unsigned narrowest = ir_type_size(plan->cells.count ? IR_I64 : IR_I32);
    VEC_EACH (const Cell, cell, plan->cells) {
        widest = MAX(widest, ir_type_size(cell->type));
        narrowest = stream_of(plan, cell)->stride ? MIN(narrowest, ir_type_size(cell->type)) : narrowest;
    }
    unsigned room = plan->graph.register_size / (plan->fields & -plan->fields);
    unsigned most = MIN(MAX(room / narrowest, 1), most_lanes);
    unsigned least = MIN(MAX(room / MAX(widest, ir_type_size(IR_I32)), 1), most);
    Trial best = try_lanes(plan, least);
    for (unsigned lanes = 2 * least; lanes <= most; lanes *= 2) {
        Trial trial = try_lanes(plan, lanes);
        if (cost_per_lane(trial) < (1 - LEAST_SAVING) * cost_per_lane(best) && trial.body <= LARGEST_BODY)
            best = trial;
    }
    return best;
}

static unsigned unrolled_lanes(const Plan *plan, Trial trial, unsigned most_lanes) {
    const CodeOptions *options = &plan->function->options;
    bool is_eager = options->level >= 3 || options->unroll_loops;
    if (!is_eager && plan->function->module->context->target->costs.keeps_vectors_rolled)
        return trial.lanes;
    float limit = is_eager ? LARGEST_UNROLLED_EAGERLY : LARGEST_UNROLLED;
    unsigned copies = 1;
    while (copies < MOST_COPIES && (float)(2 * copies) * trial.body <= limit &&
           2 * copies * trial.lanes <= MIN(most_lanes, MOST_UNROLLED_LANES))
        copies *= 2;
    return copies * trial.lanes;
}

// The iterations after which the loop has paid for being set up.
static unsigned break_even(const Plan *plan, Trial trial, unsigned extra_cost) {
    float gain = plan->scalar_cost + COST_OF_ROLLED_LOOPING - cost_per_lane(trial);
    float start = trial.setup + (float)extra_cost + SHARE_OF_LATENCY * trial.body;
    return MAX(trial.lanes, 1 + (unsigned)(start / gain));
}

// A loop hardly runs off the end of a variable, though nothing but the choice of lanes may rest on that.
static uint64_t likely_most_trips(const Plan *plan) {
    const IrFunction *function = plan->function;
    uint64_t most = plan->most_trips;
    VEC_EACH (const Stream, stream, plan->streams) {
        const IrInstr *base =
            ir_instr(function, stream->linear.base ? stream->linear.base : stream->linear.counter.start);
        uint64_t size = base->op == IR_SLOT     ? function->slots.items[base->address.base].size
                        : base->op == IR_GLOBAL ? ir_symbol_of(function, base)->size
                                                : 0;
        if (size && stream->stride && !plan->has_constant_trips)
            most = MIN(most, 1 + (size - 1) / stride_size(stream));
    }
    return most;
}

bool choose_schedule(Plan *plan, Schedule *schedule) {
    uint64_t most_trips = likely_most_trips(plan);
    unsigned most_lanes = 1u << floor_log2(MIN(plan->most_lanes, most_trips));
    if (most_lanes < 2)
        return decline(plan, "it runs too few times");
    Trial best = best_trial(plan, most_lanes);
    if (reroll(plan)) {
        Trial rerolled = best_trial(plan, most_lanes);
        plan->fields = cost_per_lane(rerolled) < cost_per_lane(best) ? plan->fields : 1;
        best = plan->fields > 1 ? rerolled : best;
    }
    if (!pays(plan, best))
        return decline(plan, "vectors would cost %.1f instructions an iteration, against %.1f", cost_per_lane(best),
                       plan->scalar_cost);
    unsigned lanes = unrolled_lanes(plan, best, most_lanes);
    unsigned entering = COST_OF_CHECK * (plan->checks.count + plan->assumed_exact.count + plan->exit.may_wrap);
    entering += plan->has_constant_trips ? 0 : COST_OF_ENTERING;
    *schedule = (Schedule){{lanes, 0}, .least_trips = MAX(lanes, break_even(plan, best, entering))};
    uint64_t left = plan->has_constant_trips ? plan->most_trips % lanes : lanes - 1;
    for (unsigned fewer = MAX(MIN(lanes / 4, USUAL_SECOND_LANES), lanes / MOST_SECOND_REPEATS);
         lanes >= LEAST_LANES_FOR_SECOND && fewer <= left; fewer *= 2) {
        Trial second = try_lanes(plan, fewer);
        if (cost_per_lane(second) <= plan->scalar_cost && second.body <= LARGEST_BODY &&
            break_even(plan, second, 0) <= lanes / 2) {
            schedule->lanes[1] = fewer;
            schedule->steps_back = !second.has_state && fewer > 2 && may_repeat_iterations(plan);
            schedule->least_trips = MIN(schedule->least_trips, break_even(plan, second, entering));
            break;
        }
    }
    if (schedule->least_trips > MIN(most_trips, LATEST_BREAK_EVEN))
        return decline(plan, "it would have to run %u times to pay for setting vectors up", schedule->least_trips);
    return true;
}
