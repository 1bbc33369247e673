// Sparse conditional constant propagation, after Wegman and Zadeck. It assumes that a value is constant and a block
// unreachable until shown otherwise, and so finds what `simplify` cannot: constants that go round a loop.
//
//     for (x = 1; ...; ) if (x != 1) x = 2;    =>    x is 1
#include "ir/evaluate.h"
#include "ir/fold.h"
#include "ir/uses.h"
#include "opt/passes.h"

// A value's state is NO_VALUE until it is known to be computed, then a constant, then perhaps VARIES.
#define VARIES UINT32_MAX

// Each change of an operand reads the whole phi again.
enum { WIDEST_PHI = 64 };

typedef struct {
    IrFunction *function;
    Arena *arena;
    IrUses uses;
    Value *states;   // By value.
    bool **is_taken; // By block and predecessor; null until the block is reached.
    IndexVec changed_values, reached_blocks;
} Solver;

static Value state_of(const Solver *solver, Value value) {
    IrOp op = ir_op(solver->function, value);
    return !ir_op_is(op, OP_FLOATS) ? solver->states[value] : op == IR_UNDEF ? VARIES : value;
}

static Value meet(Value a, Value b) {
    return !a || a == b ? b : !b ? a : VARIES;
}

static Value evaluate_phi(const Solver *solver, const IrInstr *phi) {
    Value state = phi->count > WIDEST_PHI ? VARIES : NO_VALUE;
    for (uint32_t i = 0; i < phi->count && state != VARIES; i++)
        if (solver->is_taken[phi->block][i])
            state = meet(state, state_of(solver, phi->list[i]));
    return state;
}

static Value evaluate_pure(const Solver *solver, const IrInstr *instr) {
    IrFunction *function = solver->function;
    Value a = ir_operand_count(instr) ? state_of(solver, instr->arg[0]) : VARIES;
    Value b = ir_operand_count(instr) > 1 ? state_of(solver, instr->arg[1]) : a;
    if (instr->op == IR_SELECT && a) {
        Value c = state_of(solver, instr->third);
        return a == VARIES ? meet(b, c) : ir_is_int(function, a, 0) ? c : b;
    }
    if (!a || !b)
        return NO_VALUE;
    Wide result;
    if (a == VARIES || b == VARIES || ir_op(function, a) != IR_CONST || ir_op(function, b) != IR_CONST ||
        !ir_evaluate(instr, ir_type_of(function, a), ir_instr(function, a)->bits, ir_instr(function, b)->bits,
                     &function->options, &result))
        return VARIES;
    return ir_const(function, instr->type, result);
}

static void visit(Solver *solver, Value value);

static void take_edge(Solver *solver, IrEdge edge) {
    const IrFunction *function = solver->function;
    if (!solver->is_taken[edge.block]) {
        solver->is_taken[edge.block] =
            NEW_ARRAY(solver->arena, bool, ir_block(function, edge.block)->predecessors.count);
        VEC_PUSH(solver->arena, solver->reached_blocks, edge.block);
    }
    if (solver->is_taken[edge.block][edge.index])
        return;
    solver->is_taken[edge.block][edge.index] = true;
    IR_EACH_PHI (phi, function, edge.block)
        visit(solver, phi);
}

static void visit_terminator(Solver *solver, IrInstr terminator) {
    const IrFunction *function = solver->function;
    const IrEdgeVec *edges = &ir_block(function, terminator.block)->successors;
    bool has_test = terminator.op == IR_BRANCH || terminator.op == IR_SWITCH;
    terminator.arg[0] = has_test ? state_of(solver, terminator.arg[0]) : VARIES;
    uint32_t taken;
    if (terminator.arg[0] != VARIES && ir_constant_successor(function, &terminator, function->switches.items, &taken))
        take_edge(solver, edges->items[taken]);
    else if (terminator.arg[0])
        VEC_EACH (const IrEdge, edge, *edges)
            take_edge(solver, *edge);
}

static void visit(Solver *solver, Value value) {
    IrInstr instr = *ir_instr(solver->function, value);
    if (solver->states[value] == VARIES || !solver->is_taken[instr.block])
        return;
    if (ir_op_is(instr.op, OP_ENDS_BLOCK)) {
        visit_terminator(solver, instr);
        return;
    }
    Value state = instr.op == IR_PHI            ? evaluate_phi(solver, &instr)
                  : ir_op_is(instr.op, OP_PURE) ? evaluate_pure(solver, &instr)
                                                : VARIES;
    state = meet(solver->states[value], state);
    if (state != solver->states[value])
        VEC_PUSH(solver->arena, solver->changed_values, value);
    solver->states[value] = state;
}

static void solve(Solver *solver) {
    solver->is_taken[ENTRY_BLOCK] = NEW(solver->arena, bool);
    VEC_PUSH(solver->arena, solver->reached_blocks, ENTRY_BLOCK);
    while (solver->reached_blocks.count || solver->changed_values.count) {
        if (solver->changed_values.count) {
            Value value = VEC_POP(solver->changed_values);
            IR_EACH_USER (user, &solver->uses, value)
                visit(solver, *user);
        } else {
            Block block = VEC_POP(solver->reached_blocks);
            IR_EACH_INSTR (value, solver->function, block)
                visit(solver, value);
        }
    }
}

// Only a loop's phi that starts as a constant, and is no counter, can give the solver something to find.
static bool is_promising(const IrFunction *function, const IrLoops *nest) {
    for (const IrLoop *loop = nest->loops; loop < nest->loops + nest->count; loop++) {
        IR_EACH_PHI (phi, function, loop->header) {
            bool has_constant = false;
            bool may_stay = true;
            IR_EACH_OPERAND (operand, ir_instr(function, phi)) {
                IrOp op = ir_op(function, *operand);
                has_constant |= op == IR_CONST || op == IR_GLOBAL;
                may_stay &= op != IR_LOAD && op != IR_CALL && op != IR_PARAM && op != IR_PTRADD &&
                            (op != IR_ADD || ir_op(function, ir_arg(function, *operand, 1)) != IR_CONST);
            }
            if (has_constant && may_stay)
                return true;
        }
    }
    return false;
}

bool propagate_constants(Optimizer *optimizer) {
    IrFunction *function = optimizer->function;
    if (!ir_may_contain(function, IR_PHI) || !is_promising(function, opt_loops(optimizer)))
        return false;
    uint32_t count = function->instr_count;
    Solver solver = {function, optimizer->scratch, .uses = ir_uses(function, optimizer->scratch)};
    solver.states = NEW_ARRAY(optimizer->scratch, Value, count);
    solver.is_taken = NEW_ARRAY(optimizer->scratch, bool *, function->blocks.count);
    solve(&solver);
    bool changed = false;
    for (Value value = 1; value < count; value++) {
        if (solver.states[value] && solver.states[value] != VARIES) {
            ir_replace(function, value, solver.states[value]);
            changed = true;
        }
    }
    return changed;
}
