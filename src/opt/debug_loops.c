// What a debugger needs of the passes that rework loops.
//
// A pass may put code of its own before a loop, to do some of the iterations, and give that the loop's locations. Their
// states name the loop's values, which the new code does not have. That is harmless until the rest of the loop is
// simplified: a counter that turned out to be 16 there would be 16 in the new code too.
//
// So each value of such a loop becomes a key that is bound only where its instruction dominates.
#include "opt/debug_loops.h"

#include "ir/debug_layer.h"

static bool has_new_work(const IrFunction *function, Block first_new) {
    for (Block block = first_new; block < function->blocks.count; block++)
        if (ir_block(function, block)->first && ir_first_after_phis(function, block) != ir_block(function, block)->last)
            return true;
    return false;
}

static bool has_new_entry(const IrFunction *function, const IrLoop *loop, Block first_new) {
    VEC_EACH (const IrEdge, edge, ir_block(function, loop->header)->predecessors)
        if (edge->block >= first_new)
            return loop->header < first_new;
    return false;
}

void confine_loop_values(Optimizer *optimizer, Block first_new) {
    IrFunction *function = optimizer->function;
    if (!has_new_work(function, first_new))
        return;
    // Not the optimizer's analyses: whether those exist must not depend on -g.
    ArenaMark mark = arena_mark(optimizer->scratch);
    IrDominators tree = ir_dominators(function, optimizer->scratch);
    IrLoops nest = ir_loops(function, &tree, optimizer->scratch);
    DebugLayer layer = {.function = function, .arena = optimizer->scratch};
    for (uint32_t i = 0; i < tree.order.count; i++) {
        Block block = tree.order.blocks[i];
        if (!nest.innermost[block] || !has_new_entry(function, nest.innermost[block], first_new))
            continue;
        IR_EACH_INSTR (value, function, block) {
            DebugValue key = debug_make_varying(function, value);
            if (key)
                debug_bind_at_start(&layer, block, key, debug_track(function, value));
        }
    }
    debug_finish_layer(&layer, &tree);
    arena_release(optimizer->scratch, mark);
}

static DebugValue combine(IrDebug *debug, unsigned op, IrType type, DebugValue a, DebugValue b) {
    return debug_add_value(debug, (DebugRecord){(uint8_t)op, type, .arg = {a, b}});
}

static DebugValue scale(IrDebug *debug, IrOp op, IrType type, DebugValue value, int64_t factor) {
    if (factor == 1)
        return value;
    return combine(debug, op, type, value,
                   debug_add_value(debug, (DebugRecord){IR_CONST, type, .bits = wide_from_signed(factor)}));
}

// The counter's value, given that it is `own` when the other one is `theirs`.
static DebugValue follow(IrFunction *function, const Counter *counter, Value own, const Counter *other, Value theirs) {
    IrDebug *debug = function->debug;
    IrType type = ir_type_of(function, other->phi);
    DebugValue current = debug_track(function, other->phi);
    DebugValue distance = combine(debug, IR_SUB, type, current, debug_track(function, theirs));
    DebugValue rounds = scale(debug, IR_SDIV, type, distance, other->stride);
    DebugValue moved = scale(debug, IR_MUL, type, rounds, counter->stride);
    return combine(debug, IR_ADD, ir_type_of(function, counter->phi), moved, debug_track(function, own));
}

// It is reckoned from where both start or from where both end, whichever the registers still tell.
void describe_retired_counter(const Loop *loop, const CountedExit *exit, const Counter *other, Value end) {
    IrFunction *function = loop->function;
    const Counter *counter = &exit->counter;
    IrType type = ir_type_of(function, counter->phi);
    IrType other_type = ir_type_of(function, other->phi);
    bool divides_exactly = ir_is_pointer(other_type) || other->stride == 1 || other->stride == -1;
    if (!function->debug || !counter->stride || !divides_exactly || ir_type_size(type) > ir_type_size(other_type))
        return;
    DebugValue retired = debug_make_varying(function, counter->phi);
    DebugValue next = debug_make_varying(function, counter->next);
    DebugValue value = follow(function, counter, counter->start, other, other->start);
    if (exit->condition == IR_NE && exit->tested == counter->next)
        value = combine(function->debug, DEBUG_EITHER, type, value, follow(function, counter, exit->bound, other, end));
    // A key that no layer binds stands for its first operand.
    if (retired)
        debug_record(function->debug, retired)->arg[0] = value;
    if (next) {
        DebugValue stepped = combine(function->debug, IR_ADD, type, value, debug_track(function, counter->step));
        debug_record(function->debug, next)->arg[0] = stepped;
    }
}
