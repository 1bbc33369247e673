// Widening: a narrow counter that is used as an index counts at the width of an address, so that no iteration has to
// extend it. What still wants it narrow takes the low half, which costs nothing.
//
//     for (int i = 0; i < n; i++) a[i]    =>    for (long i = 0; i < (long)n; i++) a[i]
#include "opt/loop_indices.h"
#include "opt/passes.h"

typedef struct {
    const Loop *loop;
    Counter narrow, wide;
    IrOp extension;
    bool is_nonnegative; // So both extensions give the same.
    Exactness exactness;
    IndexVec extensions; // Those of the phi, or of the phi plus a constant.
    Map *truncated;      // For widen_indices.
} Widening;

// Whether the value is the counter's phi plus a constant that it takes without wrapping.
static bool get_exact_offset(const Widening *widening, Value value, int64_t *offset) {
    const IrFunction *function = widening->loop->function;
    const IrInstr *instr = ir_instr(function, value);
    *offset = 0;
    if (value == widening->narrow.phi)
        return true;
    if (instr->op != IR_ADD || ir_arg(function, value, 0) != widening->narrow.phi ||
        !ir_get_int(function, ir_arg(function, value, 1), offset))
        return false;
    return (value == widening->narrow.next && widening->exactness == NEXT_IS_EXACT) ||
           (widening->extension == IR_SEXT && (instr->flags & IR_NO_SIGNED_WRAP));
}

static Value build_wide(const Widening *widening, Value narrow, int64_t offset, Value before) {
    IrBuilder builder = ir_builder_before(widening->loop->function, before);
    if (narrow == widening->narrow.next)
        return widening->wide.next;
    return ir_binary_flagged(&builder, IR_ADD, IR_NO_SIGNED_WRAP, widening->wide.phi,
                             ir_int(builder.function, builder.function->module->size_type, offset));
}

static void find_extensions(Widening *widening, const IndexVec *all) {
    const IrFunction *function = widening->loop->function;
    VEC_EACH (const Value, value, *all) {
        int64_t offset;
        if (get_exact_offset(widening, ir_arg(function, *value, 0), &offset) &&
            (extension_of(ir_instr(function, *value)) == widening->extension ||
             (widening->is_nonnegative && offset >= 0)))
            VEC_PUSH(widening->loop->optimizer->scratch, widening->extensions, *value);
    }
}

// The loop stays a counted one. Sign extension keeps both orders, and zero extension the unsigned one.
static void widen_test(const Widening *widening, const CountedExit *exit) {
    const Loop *loop = widening->loop;
    int64_t offset;
    if (exit->counter.phi != widening->narrow.phi || exit->extension ||
        !get_exact_offset(widening, exit->tested, &offset) ||
        (widening->extension == IR_ZEXT && exit->condition != IR_NE && !(exit->condition & IR_UNSIGNED)))
        return;
    IrBuilder builder = preheader_builder(loop);
    Value bound = ir_convert(&builder, widening->extension, loop->function->module->size_type, exit->bound);
    Value tested = build_wide(widening, exit->tested, offset, ir_block(loop->function, exit->block)->last);
    replace_exit_test(loop, exit, exit->condition, tested, bound);
}

static void narrow_again(const Widening *widening, Value narrow, Value wide, bool is_exact) {
    const Loop *loop = widening->loop;
    replace_by_truncation(loop->function, narrow, wide);
    if (is_exact && widening->extension == IR_SEXT)
        map_slot(loop->optimizer->scratch, widening->truncated, ir_resolve(loop->function, narrow))->number = wide;
}

static void widen(Widening *widening) {
    const Loop *loop = widening->loop;
    IrFunction *function = loop->function;
    const Counter *narrow = &widening->narrow;
    CountedExit exit;
    bool is_counted = find_counted_exit(loop, &exit);
    IrBuilder builder = preheader_builder(loop);
    Value start = ir_convert(&builder, widening->extension, function->module->size_type, narrow->start);
    Value step = ir_convert(&builder, IR_SEXT, function->module->size_type, narrow->step);
    widening->wide = add_counter_to_loop(loop, start, step, IR_NO_SIGNED_WRAP, narrow->next);
    if (is_counted)
        widen_test(widening, &exit);
    VEC_EACH (const Value, value, widening->extensions) {
        int64_t offset;
        get_exact_offset(widening, ir_arg(function, *value, 0), &offset);
        ir_replace(function, *value, build_wide(widening, ir_arg(function, *value, 0), offset, *value));
    }
    narrow_again(widening, narrow->next, widening->wide.next, widening->exactness == NEXT_IS_EXACT);
    narrow_again(widening, narrow->phi, widening->wide.phi, true);
}

static bool widen_counter(const Loop *loop, Value phi, const IndexVec *extensions, Map *truncated) {
    Widening widening = {.loop = loop,
                         .truncated = truncated,
                         .extension = extension_of(ir_instr(loop->function, extensions->items[0]))};
    if (!find_counter(loop, phi, &widening.narrow))
        return false;
    widening.is_nonnegative = stays_nonnegative(loop->function, &widening.narrow);
    if (widening.is_nonnegative)
        widening.extension = IR_SEXT;
    widening.exactness = counter_exactness(loop, &widening.narrow, widening.extension);
    if (widening.exactness != MAY_WRAP)
        find_extensions(&widening, extensions);
    if (!widening.extensions.count || !opt_may_transform(loop->optimizer))
        return false;
    widen(&widening);
    return true;
}

// From a phi to the IndexVec of the extensions, in loops, of it or of a sum with it.
static Map list_extensions(Optimizer *optimizer, const IrLoops *nest) {
    const IrFunction *function = optimizer->function;
    Map lists = {0};
    for (Value value = 1; value < function->instr_count; value++) {
        const IrInstr *instr = ir_instr(function, value);
        if (!is_extension(instr->op) || instr->type != function->module->size_type || !nest->innermost[instr->block])
            continue;
        Value phi = ir_op(function, instr->arg[0]) == IR_ADD ? ir_arg(function, instr->arg[0], 0) : instr->arg[0];
        if (ir_op(function, phi) != IR_PHI)
            continue;
        MapValue *list = map_slot(optimizer->scratch, &lists, phi);
        list->pointer = list->pointer ? list->pointer : NEW(optimizer->scratch, IndexVec);
        VEC_PUSH(optimizer->scratch, *(IndexVec *)list->pointer, value);
    }
    return lists;
}

bool widen_counters(Optimizer *optimizer) {
    LoopVec loops = find_loops(optimizer);
    if (!loops.count || opt_for_size(optimizer))
        return false;
    Map lists = list_extensions(optimizer, loops.items[0].nest);
    Map truncated = {0};
    bool changed = false;
    VEC_EACH (const Loop, loop, loops) {
        IR_EACH_PHI (phi, loop->function, loop->header) {
            const IndexVec *extensions = map_get(&lists, phi).pointer;
            changed |= extensions && loop->preheader && widen_counter(loop, phi, extensions, &truncated);
        }
    }
    if (optimizer->function->module->size_type != IR_I32 && lists.count)
        changed |= widen_indices(optimizer, &truncated);
    return sweep_if_changed(optimizer, changed);
}
