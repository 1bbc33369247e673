// Final values and empty loops: a counted loop that does nothing, or nothing but count, is replaced by what it counts
// up to.
//
//     for (i = 0; i < n; i++) sum += 3    =>    sum += 3 * n
#include "ir/uses.h"
#include "opt/loop_counters.h"
#include "opt/passes.h"

// The instructions that may be copied for a loop's final values.
enum { MOST_FINAL_WORK = 32 };

typedef struct {
    const Loop *loop;
    IrFunction *function;
    IrUses uses; // Made when first needed, as things were before any loop went.
    const CountedExit *exit;
    uint32_t work;
} Deleter;

static bool has_effects(const Loop *loop) {
    LOOP_EACH_BLOCK(block, loop) {
        IR_EACH_INSTR (value, loop->function, block) {
            const IrInstr *instr = ir_instr(loop->function, value);
            if (!ir_op_is(instr->op, OP_ENDS_BLOCK) && ir_has_effect(loop->function, instr))
                return true;
        }
    }
    return false;
}

// Whether the value is a function of the counters alone.
static bool has_closed_form(Deleter *deleter, Value value) {
    Counter counter;
    value = ir_resolve(deleter->function, value);
    if (is_invariant(deleter->loop, value))
        return true;
    const IrInstr *instr = ir_instr(deleter->function, value);
    if (++deleter->work > MOST_FINAL_WORK || !ir_op_is(instr->op, OP_PURE))
        return deleter->work <= MOST_FINAL_WORK && find_counter(deleter->loop, value, &counter);
    IR_EACH_OPERAND (operand, instr)
        if (!has_closed_form(deleter, *operand))
            return false;
    return true;
}

// The last iteration computes the value, so doing so here traps only if that would.
static Value build_final_value(const Deleter *deleter, Value value) {
    const Loop *loop = deleter->loop;
    Counter counter;
    value = ir_resolve(deleter->function, value);
    if (is_invariant(loop, value))
        return value;
    if (find_counter(loop, value, &counter))
        return build_counter_after(loop, &counter, build_repeats(loop, deleter->exit));
    IrInstr instr = *ir_instr(deleter->function, value);
    IR_EACH_OPERAND (operand, &instr)
        if (find_counter(loop, ir_resolve(deleter->function, *operand), &counter) && counter.next == value)
            return build_counter_after(loop, &counter,
                                       build_trips(loop, deleter->exit, ir_type_of(deleter->function, counter.step)));
    IR_EACH_OPERAND (operand, &instr)
        *operand = build_final_value(deleter, *operand);
    IrBuilder builder = preheader_builder(loop);
    return ir_build(&builder, instr);
}

// Fails if one of them has no closed form.
static bool find_results(Deleter *deleter, IndexVec *results) {
    Optimizer *optimizer = deleter->loop->optimizer;
    if (!deleter->uses.start)
        deleter->uses = ir_uses(deleter->function, optimizer->scratch);
    deleter->work = 0;
    LOOP_EACH_BLOCK(block, deleter->loop) {
        IR_EACH_INSTR (value, deleter->function, block) {
            if (!is_used_after(deleter->loop, &deleter->uses, value))
                continue;
            if (!has_closed_form(deleter, value))
                return false;
            VEC_PUSH(optimizer->scratch, *results, value);
        }
    }
    return true;
}

typedef struct {
    const Loop *loop;
    CountedExit exit;
    IndexVec results;
} Deletion;

static void delete_loop(Deleter *deleter, const Deletion *deletion) {
    const Loop *loop = deleter->loop = deletion->loop;
    opt_remark(loop->optimizer, REMARK_OPTIMIZED, loop_landmark(loop), "loop removed: it %s",
               deletion->results.count ? "only counts" : "does nothing");
    deleter->exit = &deletion->exit;
    Value finals[MOST_FINAL_WORK];
    for (uint32_t i = 0; i < deletion->results.count; i++)
        finals[i] = build_final_value(deleter, deletion->results.items[i]);
    for (uint32_t i = 0; i < deletion->results.count; i++)
        ir_replace(deleter->function, deletion->results.items[i], finals[i]);
    bypass_loop(loop, deletion->exit.block, deletion->exit.leaving);
}

// Earlier loops go first: folding a later one's final values must not look into a loop that is about to vanish.
bool delete_loops(Optimizer *optimizer) {
    LoopVec loops = find_loops(optimizer);
    Deleter deleter = {.function = optimizer->function};
    VEC(Deletion) deletions = {0};
    VEC_EACH (const Loop, loop, loops) {
        Deletion deletion = {.loop = deleter.loop = loop};
        if (loop->preheader && loop->shape->is_innermost && !has_effects(loop) &&
            find_counted_exit(loop, &deletion.exit) && has_one_way_out(loop) &&
            find_results(&deleter, &deletion.results) && opt_may_transform(optimizer))
            VEC_PUSH(optimizer->scratch, deletions, deletion);
    }
    for (uint32_t i = deletions.count; i-- > 0;)
        delete_loop(&deleter, &deletions.items[i]);
    return deletions.count > 0;
}
