// Full unrolling: a small loop that runs a constant number of times becomes that many copies of its body.
//
// The counter is then a constant in each copy, so whatever depends on it alone folds away, and a local array that it
// indexes can be split into variables. Only innermost loops are unrolled; the pipeline comes back for the next level.
#include "opt/loop_counters.h"
#include "opt/passes.h"

enum { MOST_REPEATS = 32, LARGEST_BODY = 200 };

// By how much the copies may outgrow the loop: when they only save its branches, and when they turn a local array into
// variables or a constant table into constants.
enum { MOST_GROWTH = 10, MOST_GROWTH_IF_ENABLING = 120, EAGER_FACTOR = 4 };

typedef struct {
    const Loop *loop;
    CountedExit exit;
    uint32_t repeats;
} Unrolling;

typedef struct {
    const Loop *loop;
    Block *folds_in; // By value: the header of the loop in each of whose copies it is a constant.
    uint32_t cost;   // Of what does not fold.
    bool is_enabling, has_calls;
} Estimate;

static bool folds(const Estimate *estimate, Value value) {
    return ir_op_is(ir_op(estimate->loop->function, value), OP_FLOATS) ||
           estimate->folds_in[value] == estimate->loop->header;
}

static bool operands_fold(const Estimate *estimate, const IrInstr *instr) {
    IR_EACH_OPERAND (operand, instr)
        if (!folds(estimate, *operand))
            return false;
    return true;
}

// The variable that an address in the loop lies in, as far as a glance shows.
static const IrInstr *indexed_object(const IrFunction *function, Value address) {
    while (ir_op(function, address) == IR_PTRADD)
        address = ir_arg(function, address, 0);
    return ir_instr(function, address);
}

// Says whether the access goes away.
static bool weigh_access(Estimate *estimate, Value access) {
    const IrFunction *function = estimate->loop->function;
    Value address = ir_arg(function, access, 0);
    if (is_invariant(estimate->loop, address) || !folds(estimate, address))
        return false;
    const IrInstr *object = indexed_object(function, address);
    bool is_table = object->op == IR_GLOBAL && ir_symbol_of(function, object)->is_constant &&
                    ir_symbol_of(function, object)->is_defined;
    estimate->is_enabling |= is_table || object->op == IR_SLOT;
    return is_table;
}

static void weigh_instr(Estimate *estimate, Value value) {
    const IrFunction *function = estimate->loop->function;
    const IrInstr *instr = ir_instr(function, value);
    Counter counter;
    bool is_folded = false;
    if (instr->op == IR_PHI)
        is_folded = find_counter(estimate->loop, value, &counter) && counter.stride && folds(estimate, counter.start);
    else if (instr->op == IR_LOAD || instr->op == IR_STORE)
        is_folded = weigh_access(estimate, value);
    else if (ir_op_is(instr->op, OP_PURE) || instr->op == IR_BRANCH)
        is_folded = operands_fold(estimate, instr);
    bool becomes_offset = instr->op == IR_PTRADD && folds(estimate, instr->arg[1]);
    estimate->has_calls |= instr->op == IR_CALL;
    if (is_folded)
        estimate->folds_in[value] = estimate->loop->header;
    else if (!becomes_offset)
        estimate->cost += instr_cost(function, instr);
}

static uint32_t allowed_growth(const Estimate *estimate) {
    const CodeOptions *options = &estimate->loop->function->options;
    if (opt_for_size(estimate->loop->optimizer) || (estimate->has_calls && !estimate->is_enabling))
        return 0;
    uint32_t growth = estimate->is_enabling && !estimate->has_calls ? MOST_GROWTH_IF_ENABLING : MOST_GROWTH;
    return options->level >= 3 || options->unroll_loops ? EAGER_FACTOR * growth : growth;
}

static bool is_worth_unrolling(const Unrolling *unrolling, Block *folds_in) {
    const Loop *loop = unrolling->loop;
    uint32_t cost = loop_copy_cost(loop, LARGEST_BODY);
    if (cost == UINT32_MAX)
        return false;
    Estimate estimate = {.loop = loop, .folds_in = folds_in};
    LOOP_EACH_BLOCK(block, loop)
    IR_EACH_INSTR (value, loop->function, block)
        weigh_instr(&estimate, value);
    // If the loop tests at its top, the last round is only that test.
    uint32_t bodies = unrolling->repeats + (unrolling->exit.block != loop->header || loop->shape->block_count == 1);
    return bodies * estimate.cost <= cost + allowed_growth(&estimate);
}

// Puts a copy of one iteration before the loop, with a test that is known to stay.
static void peel(const Unrolling *unrolling, Duplicator *duplicator) {
    const Loop *loop = unrolling->loop;
    IrFunction *function = loop->function;
    const Block *copies = copy_loop(loop, duplicator);
    ir_keep_only_successor(function, copy_of(loop, copies, unrolling->exit.block), !unrolling->exit.leaving);
    uint32_t back_edges = ir_block(function, copies[0])->predecessors.count;
    redirect_entries(loop, copies[0], copies[0]);
    for (uint32_t i = back_edges; i-- > 0;) {
        IrEdge edge = ir_block(function, copies[0])->predecessors.items[i];
        redirect_to_twin(function, edge.block, edge.index, loop->header);
    }
}

static void unroll(const Unrolling *unrolling, Duplicator *duplicator) {
    const Loop *loop = unrolling->loop;
    opt_remark(loop->optimizer, REMARK_OPTIMIZED, ir_block(loop->function, unrolling->exit.block)->last,
               "loop unrolled completely");
    for (uint32_t i = 0; i < unrolling->repeats; i++)
        peel(unrolling, duplicator);
    ir_keep_only_successor(loop->function, unrolling->exit.block, unrolling->exit.leaving);
}

bool unroll_completely(Optimizer *optimizer) {
    LoopVec loops = find_loops(optimizer);
    VEC(Unrolling) unrollings = {0};
    VEC_EACH (const Loop, loop, loops) {
        Unrolling unrolling = {.loop = loop};
        if (loop->shape->is_innermost && find_counted_exit(loop, &unrolling.exit) &&
            constant_repeats(loop, &unrolling.exit, MOST_REPEATS, &unrolling.repeats))
            VEC_PUSH(optimizer->scratch, unrollings, unrolling);
    }
    if (!unrollings.count)
        return false;
    Block *folds_in = NEW_ARRAY(optimizer->scratch, Block, optimizer->function->instr_count);
    uint32_t kept = 0;
    VEC_EACH (const Unrolling, unrolling, unrollings)
        if (is_worth_unrolling(unrolling, folds_in) && opt_may_transform(optimizer))
            unrollings.items[kept++] = *unrolling;
    Duplicator duplicator = {.optimizer = optimizer};
    for (uint32_t i = 0; i < kept; i++)
        unroll(&unrollings.items[i], &duplicator);
    repair_ssa(&duplicator);
    return kept > 0;
}
