// Tail calls. A call whose result is returned at once needs nothing more of the frame, unless the frame's address has
// escaped. It is marked, for the back end to make it a jump.
#include "opt/tail_calls.h"

#include "ir/alias.h"
#include "opt/passes.h"

// How many jumps may lie between the call and the return.
enum { LONGEST_WAY = 3 };

static Value skip_lifetime_marks(const IrFunction *function, Value value) {
    while (ir_op(function, value) == IR_SLOT_END)
        value = ir_instr(function, value)->next;
    return value;
}

// The call that the block ends in, but for its results and the terminator.
static Value last_call(const IrFunction *function, Block block) {
    Value value = ir_terminator(function, block)->previous;
    while (ir_op(function, value) == IR_SLOT_END || ir_op(function, value) == IR_RESULT)
        value = ir_instr(function, value)->previous;
    return ir_op(function, value) == IR_CALL ? value : NO_VALUE;
}

static bool find_results(const IrFunction *function, Block block, Value *results, unsigned depth) {
    const IrInstr *terminator = ir_terminator(function, block);
    if (terminator->op == IR_RETURN) {
        for (uint32_t i = 0; i < terminator->count; i++)
            results[i] = ir_resolve(function, terminator->list[i]);
        return true;
    }
    if (terminator->op != IR_JUMP || depth == LONGEST_WAY)
        return false;
    IrEdge edge = ir_block(function, block)->successors.items[0];
    if (skip_lifetime_marks(function, ir_first_after_phis(function, edge.block)) !=
            ir_block(function, edge.block)->last ||
        !find_results(function, edge.block, results, depth + 1))
        return false;
    for (uint32_t i = 0; i < ir_signature(function, function->signature)->result_count; i++)
        results[i] = ir_value_on_edge(function, results[i], edge);
    return true;
}

bool leads_to_return(const IrFunction *function, Block block, Value *results) {
    return find_results(function, block, results, 0);
}

Value find_tail_call(const IrFunction *function, Block block, Value *results) {
    Value call = last_call(function, block);
    if (!call || !find_results(function, block, results, 0))
        return NO_VALUE;
    const IrInstr *instr = ir_instr(function, call);
    const IrSignature *own = ir_signature(function, function->signature);
    const IrSignature *called = ir_signature(function, instr->aux);
    // A result on the x87 stack has to be popped even if it is unused.
    if (own->result_count != called->result_count && (own->result_count || !ir_is_word(instr->type)))
        return NO_VALUE;
    for (uint32_t i = 0; i < own->result_count; i++) {
        const IrInstr *result = ir_instr(function, results[i]);
        bool is_same = instr->type == IR_TUPLE ? result->op == IR_RESULT && result->arg[0] == call && result->aux == i
                                               : results[i] == call;
        if (!is_same || own->results[i].flags != called->results[i].flags)
            return NO_VALUE;
    }
    for (uint32_t i = 0; i < called->param_count; i++)
        if (called->params[i].flags & IR_BY_MEMORY)
            return NO_VALUE;
    return ir_call_traits(function, instr) & (IR_NO_RETURN | IR_RETURNS_TWICE | IR_CAUGHT) ? NO_VALUE : call;
}

bool frame_is_private(Optimizer *optimizer) {
    const IrFunction *function = optimizer->function;
    const IrSignature *own = ir_signature(function, function->signature);
    if (function->calls_returns_twice || ir_may_contain(function, IR_ALLOCA) || ir_may_contain(function, IR_VA_START) ||
        ir_may_contain(function, IR_FRAME_ADDRESS) || ir_may_contain(function, IR_RETURN_ADDRESS) ||
        ir_returns_in_memory(own))
        return false;
    for (uint32_t i = 0; i < own->param_count; i++)
        if (own->params[i].flags & IR_BY_MEMORY)
            return false;
    if (!ir_may_contain(function, IR_SLOT))
        return true;
    IrOrder order = opt_order(optimizer);
    AliasOracle oracle = alias_oracle(function, &order, optimizer->scratch);
    for (uint32_t slot = 0; slot < function->slots.count; slot++)
        if (oracle.slot_escapes[slot])
            return false;
    return true;
}

bool mark_tail_calls(Optimizer *optimizer) {
    IrFunction *function = optimizer->function;
    IndexVec calls = {0};
    Value results[IR_MAX_RESULTS];
    if (!function->options.sibling_calls || !ir_may_contain(function, IR_CALL))
        return false;
    IR_EACH_BLOCK (block, function) {
        Value call = find_tail_call(function, block, results);
        if (call)
            VEC_PUSH(optimizer->scratch, calls, call);
    }
    if (!calls.count || !frame_is_private(optimizer))
        return false;
    VEC_EACH (const Value, call, calls) {
        Block block = ir_instr(function, *call)->block;
        IrBuilder builder = ir_builder_at_end(function, block, function->locations[*call]);
        opt_remark(optimizer, REMARK_OPTIMIZED, *call, "this call is in tail position, and may become a jump");
        find_tail_call(function, block, results);
        ir_remove_terminator(function, block);
        while (ir_terminator(function, block)->op == IR_SLOT_END)
            ir_remove(function, ir_block(function, block)->last);
        ir_return(&builder, results, ir_signature(function, function->signature)->result_count);
        ir_instr(function, *call)->flags |= IR_TAIL;
    }
    return true;
}
