// If-conversion: replaces a short branch by computing both sides and selecting, which no predictor can get wrong.
//
//     if (a < b) m = a; else m = b;    =>    m = a < b ? a : b
//
// It also joins two tests into one where that is a single comparison: c >= '0' && c <= '9'; or where the
// target can chain comparisons.
#include "ir/alias.h"
#include "ir/fold.h"
#include "opt/passes.h"
#include "target/target.h"

enum { LONGEST_ABSORBED = 200 };

// Work done in vain plus selects, in the units of instr_cost. A mispredicted branch costs some twenty cycles, but a
// select makes what follows wait for the condition, which a well-predicted branch does not.
enum { MOST_SPECULATED = 5, MOST_SELECTS = 3, MOST_JOINED = 3, TOO_COSTLY = 1000 };
// A test inside a test usually sorts out the rare cases, so the outer one predicts well. A plain clamp is exempt.
enum { COST_OF_INNER_SELECT = 4 };
// A branch that is hinted to go one way more often than this stays.
#define PREDICTABLE 0.9f

// One side of a branch: an edge, or a block of its own.
typedef struct {
    Block block; // NO_BLOCK if there is none.
    IrEdge onward;
    Value store; // The block's last instruction, if that is a store.
} Arm;

static Arm find_arm(const IrFunction *function, Block head, uint32_t successor) {
    IrEdge edge = ir_block(function, head)->successors.items[successor];
    const IrBlock *holder = ir_block(function, edge.block);
    if (holder->predecessors.count != 1 || ir_op(function, holder->last) != IR_JUMP ||
        ir_op(function, holder->first) == IR_PHI)
        return (Arm){NO_BLOCK, edge, NO_VALUE};
    Value last = ir_instr(function, holder->last)->previous;
    return (Arm){edge.block, holder->successors.items[0], ir_op(function, last) == IR_STORE ? last : NO_VALUE};
}

// Whether the select gives one of the two values that it compares: a minimum or maximum.
static bool chooses_operand(const IrFunction *function, Value condition, Value a, Value b) {
    if (ir_op(function, condition) != IR_CMP && ir_op(function, condition) != IR_FCMP)
        return false;
    Value left = ir_arg(function, condition, 0);
    Value right = ir_arg(function, condition, 1);
    return (left == a && right == b) || (left == b && right == a);
}

static bool is_extreme(const IrFunction *function, Value select) {
    return chooses_operand(function, ir_arg(function, select, 0), ir_arg(function, select, 1),
                           ir_arg(function, select, 2));
}

// Floating-point arithmetic may raise an exception that the program would not have raised.
static uint32_t speculation_cost(const IrFunction *function, Block block, Value end) {
    uint32_t cost = 0;
    for (Value value = ir_block(function, block)->first; block && value != end && cost < TOO_COSTLY;
         value = ir_instr(function, value)->next) {
        const IrInstr *instr = ir_instr(function, value);
        bool is_cheap = may_speculate(function, instr) && !ir_may_raise(instr->op) && instr->op != IR_THREAD_ADDRESS &&
                        instr->type != IR_I128;
        cost += !is_cheap                                                ? TOO_COSTLY
                : instr->op == IR_SELECT && !is_extreme(function, value) ? COST_OF_INNER_SELECT
                                                                         : instr_cost(function, instr);
    }
    return cost;
}

static Value arm_end(const IrFunction *function, const Arm *arm) {
    return arm->store ? arm->store : ir_block(function, arm->block)->last;
}

// A store in each arm to one place becomes one store of a selected value.
static bool stores_pair_up(const IrFunction *function, Value first, Value second) {
    if (!first || !second)
        return first == second;
    const IrInstr *a = ir_instr(function, first);
    const IrInstr *b = ir_instr(function, second);
    return ir_arg(function, first, 0) == ir_arg(function, second, 0) && a->offset == b->offset && a->aux == b->aux &&
           is_plain_access(a) && is_plain_access(b) &&
           ir_type_of(function, a->arg[1]) == ir_type_of(function, b->arg[1]);
}

static bool is_float_extreme(const IrFunction *function, Value condition, Value a, Value b) {
    const IrInstr *test = ir_instr(function, condition);
    return test->op == IR_FCMP && (test->flags & IR_SIGNALS) && (test->aux == IR_LT || test->aux == IR_GT) &&
           ir_type_of(function, a) <= IR_F64 && chooses_operand(function, condition, a, b);
}

static uint32_t select_cost(const IrFunction *function, Value condition, Value a, Value b) {
    IrType type = ir_type_of(function, a);
    if (a == b)
        return 0;
    bool is_native = function->module->context->target->costs.is_native(&function->options, IR_SELECT, type);
    return (is_native && ir_is_word(type)) || is_float_extreme(function, condition, a, b) ? 1 : TOO_COSTLY;
}

static Value phi_operand(const IrFunction *function, Value phi, const Arm *arm) {
    return ir_resolve(function, ir_instr(function, phi)->list[arm->onward.index]);
}

static bool is_worth_converting(const IrFunction *function, Value condition, const Arm *arms) {
    uint32_t selects = 0;
    IR_EACH_PHI (phi, function, arms[0].onward.block)
        selects += select_cost(function, condition, phi_operand(function, phi, &arms[0]),
                               phi_operand(function, phi, &arms[1]));
    if (arms[0].store)
        selects +=
            select_cost(function, condition, ir_arg(function, arms[0].store, 1), ir_arg(function, arms[1].store, 1));
    uint32_t speculated = 0;
    for (unsigned i = 0; i < 2; i++)
        speculated += speculation_cost(function, arms[i].block, arm_end(function, &arms[i]));
    return selects <= MOST_SELECTS && selects + speculated <= MOST_SPECULATED;
}

static void hoist_until(IrFunction *function, Block block, Value end, Value before) {
    while (block && ir_block(function, block)->first != end)
        ir_move(function, ir_block(function, block)->first, ir_instr(function, before)->block, before);
}

static bool is_predictable(const IrFunction *function, Block block) {
    float probability = ir_block(function, block)->successors.items[0].probability;
    return (ir_terminator(function, block)->flags & IR_HINTED) && MAX(probability, 1 - probability) > PREDICTABLE;
}

static bool is_short_return(const IrFunction *function, Block block) {
    const IrBlock *holder = ir_block(function, block);
    const IrInstr *end = ir_instr(function, holder->last);
    return end->op == IR_RETURN && end->count == 1 && holder->predecessors.count == 1 &&
           speculation_cost(function, block, holder->last) < MOST_SPECULATED;
}

// Gives two arms that each return a common return, so that they look like any others.
static void join_returns(IrFunction *function, Block head) {
    Block arms[] = {ir_successor(function, head, 0), ir_successor(function, head, 1)};
    if (!is_short_return(function, arms[0]) || !is_short_return(function, arms[1]))
        return;
    Block join = ir_add_block(function);
    Value results[2];
    IrBuilder builder;
    for (unsigned i = 0; i < 2; i++) {
        results[i] = ir_terminator(function, arms[i])->list[0];
        builder = ir_builder_at_end(function, arms[i], function->locations[ir_block(function, arms[i])->last]);
        ir_remove_terminator(function, arms[i]);
        ir_jump(&builder, join);
    }
    Value phi = ir_add_phi(function, join, ir_type_of(function, results[0]));
    memcpy(ir_instr(function, phi)->list, results, sizeof results);
    builder.block = join;
    ir_return(&builder, &phi, 1);
}

// Long blocks are left for merge-blocks, which goes forward and so moves each instruction once.
static bool absorb_short_successor(IrFunction *function, Block block) {
    if (ir_terminator(function, block)->op != IR_JUMP)
        return false;
    unsigned length = 0;
    IR_EACH_INSTR (value, function, ir_successor(function, block, 0))
        if (++length > LONGEST_ABSORBED)
            return false;
    return ir_absorb_successor(function, block);
}

// Whether all that the arm does is one floating-point operation with a constant.
static bool read_float_step(const IrFunction *function, const Arm *arm, IrInstr *step) {
    const IrBlock *holder = ir_block(function, arm->block);
    *step = *ir_instr(function, holder->first);
    ir_resolve_operands(function, step);
    return step->next == holder->last && step->op >= IR_FADD && step->op <= IR_FDIV &&
           (step->type == IR_F32 || step->type == IR_F64) && ir_op(function, step->arg[1]) == IR_CONST;
}

// c ? x - 0.5 : x + 0.5    =>    x + (c ? -0.5 : 0.5), which does nothing that the program would not have done.
static void join_float_steps(Optimizer *optimizer, Block head, const Arm *arms) {
    IrFunction *function = optimizer->function;
    IrInstr steps[2];
    if (!arms[0].block || !arms[1].block || !read_float_step(function, &arms[0], &steps[0]) ||
        !read_float_step(function, &arms[1], &steps[1]) || steps[0].arg[0] != steps[1].arg[0] ||
        (steps[0].op != steps[1].op && MAX(steps[0].op, steps[1].op) > IR_FSUB) ||
        !function->module->context->target->costs.is_native(&function->options, IR_SELECT, steps[0].type) ||
        !opt_may_transform(optimizer))
        return;
    Value branch = ir_block(function, head)->last;
    IrBuilder builder = ir_builder_before(function, branch);
    Value other = steps[0].op == steps[1].op ? steps[1].arg[1] : ir_unary(&builder, IR_FNEG, steps[1].arg[1]);
    Value constant = ir_select(&builder, ir_arg(function, branch, 0), steps[0].arg[1], other);
    Value result = ir_binary(&builder, steps[0].op, steps[0].arg[0], constant);
    for (unsigned i = 0; i < 2; i++)
        ir_replace(function, ir_block(function, arms[i].block)->first, result);
}

static bool convert_branch(Optimizer *optimizer, Block head) {
    IrFunction *function = optimizer->function;
    join_returns(function, head);
    Arm arms[2] = {find_arm(function, head, 0), find_arm(function, head, 1)};
    Value branch = ir_block(function, head)->last;
    Value condition = ir_arg(function, branch, 0);
    if (arms[0].onward.block != arms[1].onward.block || arms[0].onward.block == head || is_predictable(function, head))
        return false;
    join_float_steps(optimizer, head, arms);
    if (!stores_pair_up(function, arms[0].store, arms[1].store) || !is_worth_converting(function, condition, arms) ||
        !opt_may_transform(optimizer))
        return false;
    opt_remark(optimizer, REMARK_OPTIMIZED, branch, "replaced a branch by a conditional move");
    for (unsigned i = 0; i < 2; i++)
        hoist_until(function, arms[i].block, arm_end(function, &arms[i]), branch);
    IrBuilder builder = ir_builder_before(function, branch);
    IR_EACH_PHI (phi, function, arms[0].onward.block) {
        Value selected =
            ir_select(&builder, condition, phi_operand(function, phi, &arms[0]), phi_operand(function, phi, &arms[1]));
        ir_instr(function, phi)->list[arms[0].onward.index] = selected;
    }
    if (arms[0].store) {
        Value selected =
            ir_select(&builder, condition, ir_arg(function, arms[0].store, 1), ir_arg(function, arms[1].store, 1));
        ir_instr(function, arms[0].store)->arg[1] = selected;
        ir_move(function, arms[0].store, head, branch);
    }
    ir_keep_only_successor(function, head, 0);
    if (arms[1].block)
        ir_remove_block(function, arms[1].block);
    while (absorb_short_successor(function, head))
        continue;
    return true;
}

// The value that a comparison is about, before a constant is added to it or masks it.
static Value subject_of(const IrFunction *function, Value comparison) {
    Value left = ir_arg(function, comparison, 0);
    bool is_wrapped = (ir_op(function, left) == IR_ADD || ir_op(function, left) == IR_AND) &&
                      ir_op(function, ir_arg(function, left, 1)) == IR_CONST;
    return is_wrapped ? ir_arg(function, left, 0) : left;
}

// A test for zero is left to a branch that needs no comparison.
static bool are_worth_chaining(const IrFunction *function, Block head, Block inner) {
    int64_t limit = function->module->context->target->costs.largest_chained_constant;
    Value branch = ir_block(function, inner)->last;
    Value first = ir_arg(function, ir_block(function, head)->last, 0);
    Value second = ir_arg(function, branch, 0);
    int64_t number;
    if (!limit || ir_block(function, inner)->first != second || ir_instr(function, second)->next != branch ||
        is_predictable(function, head) || is_predictable(function, inner) ||
        ir_is_int(function, ir_arg(function, first, 1), 0) ||
        !ir_is_word(ir_type_of(function, ir_arg(function, second, 0))))
        return false;
    return !ir_get_int(function, ir_arg(function, second, 1), &number) ||
           (number != 0 && number >= -limit && number <= limit);
}

// head: if (a) goto inner; else goto out;  inner: if (b) ...; else goto out;    =>    inner: if (a && b) ...
static bool join_tests(Optimizer *optimizer, Block head, uint32_t inward) {
    IrFunction *function = optimizer->function;
    Block inner = ir_successor(function, head, inward);
    IrEdge out = ir_block(function, head)->successors.items[1 - inward];
    Value branch = ir_block(function, inner)->last;
    if (ir_op(function, branch) != IR_BRANCH || ir_block(function, inner)->predecessors.count != 1)
        return false;
    uint32_t outward = ir_successor(function, inner, 1) == out.block;
    IrEdge inner_out = ir_block(function, inner)->successors.items[outward];
    Value first = ir_arg(function, ir_block(function, head)->last, 0);
    Value second = ir_arg(function, branch, 0);
    if (inner_out.block != out.block || ir_op(function, first) != IR_CMP || ir_op(function, second) != IR_CMP)
        return false;
    bool chains = are_worth_chaining(function, head, inner);
    if ((!chains && subject_of(function, first) != subject_of(function, second)) ||
        speculation_cost(function, inner, branch) > MOST_JOINED ||
        !ir_phis_agree(function, out.block, out.index, inner_out.index))
        return false;
    // Built where both are known. If no rule joins them, it is dead code.
    IrBuilder builder = ir_builder_before(function, branch);
    Value enters = inward == 0 ? first : ir_not_truth(&builder, first);
    Value goes_on = ir_binary(&builder, IR_AND, enters, outward == 1 ? second : ir_not_truth(&builder, second));
    if ((ir_op(function, goes_on) == IR_AND && !chains) || !opt_may_transform(optimizer))
        return false;
    Value joined = outward == 1 ? goes_on : ir_not_truth(&builder, goes_on);
    ir_instr(function, branch)->arg[0] = joined;
    ir_keep_only_successor(function, head, inward);
    ir_absorb_successor(function, head);
    return true;
}

// Inner branches come first, so that an outer one may then be short enough too. Tests are joined before either can
// become a select.
bool convert_ifs(Optimizer *optimizer) {
    IrFunction *function = optimizer->function;
    IrOrder order = opt_order(optimizer);
    uint32_t instr_count = function->instr_count;
    uint32_t version = function->graph_version;
    for (uint32_t i = order.count; i-- > 0;)
        while (ir_terminator(function, order.blocks[i])->op == IR_BRANCH &&
               (join_tests(optimizer, order.blocks[i], 0) || join_tests(optimizer, order.blocks[i], 1)))
            continue;
    for (uint32_t i = order.count; i-- > 0;)
        while (ir_terminator(function, order.blocks[i])->op == IR_BRANCH && convert_branch(optimizer, order.blocks[i]))
            continue;
    return function->instr_count != instr_count || function->graph_version != version;
}
