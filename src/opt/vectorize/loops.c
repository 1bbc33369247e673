// The loop vectorizer: runs several iterations of a counted innermost loop at once, one in each lane of a vector.
//
//     accesses.c      Which memory does an iteration touch?
//     dependence.c    May iterations run side by side, and what must be checked first?
//     body.c          What does an iteration compute? The answer is a lane graph, which narrow.c improves.
//     schedule.c      How many lanes pay best, if any?
//     skeleton.c      Builds the loops, whose insides come from stage.c and memory.c.
//
// The cheap questions come first, as most loops fail one of them.
#include "ir/known_bits.h"
#include "opt/passes.h"
#include "opt/vectorize/plan.h"
#include "support/buffer.h"

enum { MOST_INSTRS = 600, MOST_CASES = 12 };
// Each vectorized loop becomes several, which a function of this many instructions can ill afford.
enum { LARGEST_FUNCTION = 200000 };
// A loop that seems to start less often than this for each call is not worth its copies.
#define LEAST_FREQUENCY 0.02f

bool decline(const Plan *plan, const char *format, ...) {
    Optimizer *optimizer = plan->loop->optimizer;
    if (!opt_wants_remarks(optimizer, REMARK_NOT_VECTORIZED))
        return false;
    Buffer reason = {.heap = &optimizer->context->heap};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&reason, format, arguments);
    va_end(arguments);
    opt_remark(optimizer, REMARK_NOT_VECTORIZED, loop_landmark(plan->loop), "loop not vectorized: %.*s",
               (int)reason.size, reason.bytes);
    buffer_free(&reason);
    return false;
}

// What the instruction is, if no vector loop can hold it.
static const char *obstacle(const IrFunction *function, const IrInstr *instr) {
    switch (instr->op) {
    case IR_LOAD:
    case IR_STORE:
        return is_plain_access(instr) ? NULL : "a volatile or atomic access";
    case IR_JUMP:
    case IR_BRANCH:
        return NULL;
    case IR_CALL:
        return "a call";
    case IR_ASM:
        return "inline assembly";
    case IR_SWITCH:
        return function->switches.items[instr->aux].count > MOST_CASES ? "a large switch" : NULL;
    case IR_COPY:
    case IR_FILL:
        return "an assignment of a whole object";
    default:
        return ir_op_is(instr->op, OP_UPDATES | OP_ENDS_BLOCK) ? "an operation with an effect" : NULL;
    }
}

static bool has_plain_body(const Plan *plan) {
    const Loop *loop = plan->loop;
    uint32_t count = 0;
    if (!loop->shape->is_innermost)
        return decline(plan, "it holds another loop");
    LOOP_EACH_BLOCK(block, loop)
    IR_EACH_INSTR (value, plan->function, block) {
        const char *what = obstacle(plan->function, ir_instr(plan->function, value));
        if (what)
            return opt_wants_remarks(loop->optimizer, REMARK_NOT_VECTORIZED) &&
                   decline(plan, "it has %s at line %u", what, opt_line_of(loop->optimizer, value));
        if (++count > MOST_INSTRS || loop->shape->block_count > MOST_BLOCKS)
            return decline(plan, "it is too large");
    }
    return (loop->preheader && has_one_way_out(loop)) || decline(plan, "it has more than one way in or out");
}

static bool find_exit(Plan *plan) {
    const Loop *loop = plan->loop;
    IrFunction *function = plan->function;
    if (!assume_counted_exit(loop, &plan->exit) ||
        ir_type_size(ir_type_of(function, plan->exit.bound)) > ir_type_size(function->module->size_type))
        return decline(plan, "how often it runs is not known when it starts");
    return true;
}

// The count is built only to be looked at.
static void bound_trips(Plan *plan) {
    IrFunction *function = plan->function;
    Value first_new = function->instr_count;
    Value repeats = build_repeats(plan->loop, &plan->exit);
    uint64_t greatest = ir_possible_bits(function, repeats);
    plan->has_constant_trips = ir_op(function, repeats) == IR_CONST && greatest < UINT32_MAX;
    plan->most_trips = greatest + (greatest < UINT64_MAX);
    for (Value value = function->instr_count; value-- > first_new;)
        if (ir_instr(function, value)->block)
            ir_remove(function, value);
}

static void report(const Plan *plan, const Schedule *schedule) {
    Optimizer *optimizer = plan->loop->optimizer;
    if (!opt_wants_remarks(optimizer, REMARK_VECTORIZED))
        return;
    const char *second = schedule->lanes[1] ? arena_format(plan->arena, ", then %u", schedule->lanes[1]) : "";
    opt_remark(optimizer, REMARK_VECTORIZED, loop_landmark(plan->loop),
               "loop vectorized: %u iterations at a time%s%s%s", schedule->lanes[0], second,
               plan->checks.count ? ", if the arrays do not overlap" : "",
               plan->assumed_exact.count || plan->exit.may_wrap ? ", if the index does not wrap" : "");
}

// What is kept from loop to loop. Each table is made when it is first needed.
typedef struct {
    LoopMemory memory;
    const float *frequencies;
    IrUses uses;
    Arena plans;
} Vectorizer;

static bool vectorize_loop(Vectorizer *vectorizer, const Loop *loop) {
    Optimizer *optimizer = loop->optimizer;
    Plan plan = {loop, loop->function, &vectorizer->memory, &vectorizer->plans, .fields = 1};
    plan.graph = new_graph(plan.function, plan.arena);
    if (plan.function->instr_count > LARGEST_FUNCTION)
        return decline(&plan, "the function is too large");
    if (!has_plain_body(&plan) || !find_exit(&plan) || !find_cells(&plan) || !find_dependences(&plan))
        return false;
    if (!vectorizer->frequencies)
        vectorizer->frequencies = opt_frequencies(optimizer);
    if (vectorizer->frequencies[loop->preheader] < LEAST_FREQUENCY)
        return decline(&plan, "it seems to run seldom");
    bound_trips(&plan);
    Schedule schedule;
    if (!read_body(&plan) || !choose_schedule(&plan, &schedule) || !opt_may_transform(optimizer))
        return false;
    report(&plan, &schedule);
    if (!vectorizer->uses.start)
        vectorizer->uses = ir_uses(plan.function, optimizer->scratch);
    build_vector_loops(&plan, &schedule, &vectorizer->uses);
    return true;
}

// A loop is taken before those that it leads to, so that the table of uses stays right for the values of the later
// ones.
bool vectorize_loops(Optimizer *optimizer) {
    IrFunction *function = optimizer->function;
    if (!function->options.vectorize_loops || opt_for_size(optimizer) || !ir_vector_register_size(function))
        return false;
    LoopVec loops = find_loops(optimizer);
    if (!loops.count)
        return false;
    const IrOrder order = loops.items[0].tree->order;
    const IrLoops *nest = loops.items[0].nest;
    Vectorizer vectorizer = {.memory.optimizer = optimizer, .plans.heap = &optimizer->context->heap};
    bool changed = false;
    for (uint32_t i = 0; i < order.count; i++) {
        const IrLoop *shape = nest->innermost[order.blocks[i]];
        if (shape && shape->header == order.blocks[i]) {
            changed |= vectorize_loop(&vectorizer, &loops.items[shape - nest->loops]);
            arena_release_all(&vectorizer.plans);
        }
    }
    arena_free(&vectorizer.plans);
    return changed;
}
