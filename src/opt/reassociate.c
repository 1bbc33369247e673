// Reassociation: regroups a chain of one associative operation inside a loop. What the loop does not change is combined
// once, before it; and the value that goes round the loop comes in last, so that each iteration waits for one
// operation.
//
//     sum = ((sum + a[i]) + x) + y    =>    t = x + y; ...  sum = (a[i] + t) + sum
//
// Anywhere, the constants of a chain are combined.
#include "ir/uses.h"
#include "opt/passes.h"

enum { MOST_TERMS = 8 };
// Each chain searches the phi for its own result, so in a loop with more ways round nothing counts as carried.
enum { MOST_LATCHES = 256 };

typedef enum { TERM_VARYING, TERM_INVARIANT, TERM_CONSTANT, TERM_CARRIED, TERM_KIND_COUNT } TermKind;

typedef struct {
    IrFunction *function;
    const IrDominators *tree;
    const IrLoops *nest;
    const uint32_t *use_counts;
    bool *is_inner; // By value: part of a longer chain.

    Value terms[MOST_TERMS];
    TermKind kinds[MOST_TERMS];
    uint32_t count, kind_counts[TERM_KIND_COUNT];
    uint32_t carried_depth;
} Regrouper;

static bool may_regroup(const IrFunction *function, const IrInstr *instr) {
    if (instr->op == IR_FADD || instr->op == IR_FMUL)
        return function->options.associative_math && !function->options.trapping_math;
    return ir_op_is(instr->op, OP_ASSOCIATES) && ir_is_word(ir_element_type(instr->type));
}

// Intrinsics keep their vectors in one type, whatever lanes they compute in.
static Value without_cast(const IrFunction *function, Value value) {
    const IrInstr *instr = ir_instr(function, value);
    return instr->op == IR_BITCAST && ir_is_vector(instr->type) ? instr->arg[0] : value;
}

static TermKind kind_of(const Regrouper *regrouper, Value term, Value root) {
    const IrInstr *instr = ir_instr(regrouper->function, term);
    const IrLoop *loop = regrouper->nest->innermost[ir_instr(regrouper->function, root)->block];
    if (instr->op == IR_CONST)
        return TERM_CONSTANT;
    if (!loop || !instr->block)
        return TERM_VARYING;
    if (!ir_loop_contains(regrouper->nest, loop, instr->block))
        return TERM_INVARIANT;
    instr = ir_instr(regrouper->function, without_cast(regrouper->function, term));
    if (instr->op == IR_PHI && instr->block == loop->header && instr->count <= MOST_LATCHES)
        IR_EACH_OPERAND (operand, instr)
            if (without_cast(regrouper->function, *operand) == root)
                return TERM_CARRIED;
    return TERM_VARYING;
}

// `room` is how many more terms the chain may split into.
static void collect(Regrouper *regrouper, Value value, Value root, uint32_t depth, uint32_t *room) {
    const IrInstr *instr = ir_instr(regrouper->function, value);
    const IrInstr *top = ir_instr(regrouper->function, root);
    if (value == root ||
        (*room && instr->op == top->op && instr->block == top->block && regrouper->use_counts[value] == 1)) {
        --*room;
        regrouper->is_inner[value] = true;
        collect(regrouper, instr->arg[0], root, depth + 1, room);
        collect(regrouper, instr->arg[1], root, depth + 1, room);
        return;
    }
    TermKind kind = kind_of(regrouper, value, root);
    regrouper->terms[regrouper->count] = value;
    regrouper->kinds[regrouper->count++] = kind;
    regrouper->kind_counts[kind]++;
    if (kind == TERM_CARRIED)
        regrouper->carried_depth = depth;
}

static Value combine(const Regrouper *regrouper, IrBuilder *builder, IrOp op, TermKind kind, Value result) {
    for (uint32_t i = 0; i < regrouper->count; i++)
        if (regrouper->kinds[i] == kind)
            result = result ? ir_binary(builder, op, result, regrouper->terms[i]) : regrouper->terms[i];
    return result;
}

static Block block_before_loop(const Regrouper *regrouper, Value root) {
    const IrLoop *loop = regrouper->nest->innermost[ir_instr(regrouper->function, root)->block];
    return regrouper->tree->nodes[loop->header].parent;
}

static Value regroup(Regrouper *regrouper, Value root) {
    IrFunction *function = regrouper->function;
    IrOp op = ir_op(function, root);
    uint32_t room = MOST_TERMS - 1;
    regrouper->count = regrouper->carried_depth = 0;
    memset(regrouper->kind_counts, 0, sizeof regrouper->kind_counts);
    collect(regrouper, root, root, 0, &room);
    const uint32_t *counts = regrouper->kind_counts;
    bool hoists = counts[TERM_INVARIANT] > 1 && regrouper->count > 2 &&
                  !ir_may_leave_early(function, block_before_loop(regrouper, root));
    if (!hoists && counts[TERM_CONSTANT] < 2 && regrouper->carried_depth < 2)
        return NO_VALUE;
    IrBuilder builder = ir_builder_before(function, root);
    Value result = NO_VALUE;
    if (hoists) {
        IrBuilder before = ir_builder_before(function, ir_block(function, block_before_loop(regrouper, root))->last);
        result = combine(regrouper, &before, op, TERM_INVARIANT, NO_VALUE);
    }
    Value constant = combine(regrouper, &builder, op, TERM_CONSTANT, NO_VALUE);
    Value rest = combine(regrouper, &builder, op, TERM_VARYING, NO_VALUE);
    rest = hoists ? rest : combine(regrouper, &builder, op, TERM_INVARIANT, rest);
    Value parts[] = {rest, constant};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i])
            result = result ? ir_binary(&builder, op, result, parts[i]) : parts[i];
    return combine(regrouper, &builder, op, TERM_CARRIED, result);
}

// Roots come before the rest of their chains, and no term of a later chain has been replaced.
bool reassociate(Optimizer *optimizer) {
    IrFunction *function = optimizer->function;
    Regrouper regrouper = {function, opt_dominators(optimizer), .nest = opt_loops(optimizer)};
    regrouper.use_counts = ir_count_uses(function, optimizer->scratch);
    regrouper.is_inner = NEW_ARRAY(optimizer->scratch, bool, function->instr_count);
    uint32_t count = function->instr_count;
    bool changed = false;
    for (uint32_t i = regrouper.tree->order.count; i-- > 0;) {
        for (Value value = ir_block(function, regrouper.tree->order.blocks[i])->last, previous; value;
             value = previous) {
            previous = ir_instr(function, value)->previous;
            if (value >= count || regrouper.is_inner[value] || !may_regroup(function, ir_instr(function, value)))
                continue;
            Value better = regroup(&regrouper, value);
            if (better)
                ir_replace(function, value, better);
            changed |= better != NO_VALUE;
        }
    }
    return changed;
}
