// Legalization: what the target has no instruction for is built from what it has, as IR, where the fold rules tidy the
// result and every target shares the work. Most functions need none of it, and are not even walked.
#include "codegen/legalize.h"

#include "ir/edit.h"
#include "support/context.h"
#include "target/target.h"

// x * 24 becomes (x * 3) << 3, of which an address can take the shift. The fold rules would join the two again.
static void expose_index_scales(IrFunction *function) {
    const TargetCosts *costs = &function->module->context->target->costs;
    uint64_t largest = costs->largest_index_scale;
    for (Value value = 1, end = function->instr_count; value < end; value++) {
        IrInstr product = *ir_instr(function, value);
        int64_t factor;
        if (product.op != IR_MUL || product.type != function->module->size_type ||
            !ir_get_int(function, product.arg[1], &factor) || factor <= 0)
            continue;
        if (costs->has_widening_multiply && ir_op(function, product.arg[0]) == IR_SEXT)
            continue;
        uint64_t scale = (uint64_t)(factor & -factor);
        uint64_t rest = (uint64_t)factor / scale;
        if (scale == 1 || scale > largest || rest - 1 > largest || !is_power_of_two(rest - 1))
            continue;
        product.arg[1] = ir_int(function, product.type, (int64_t)rest);
        Value smaller = ir_insert(function, &product, product.block, value, function->locations[value]);
        IrInstr shift = {IR_SHL, product.type, .arg = {smaller, ir_int(function, IR_I32, floor_log2(scale))}};
        ir_replace(function, value, ir_insert(function, &shift, product.block, value, function->locations[value]));
    }
    ir_apply_forwards(function);
}

static bool may_lack_arithmetic(const IrFunction *function) {
    bool divides = false;
    for (IrOp op = IR_SDIV; op <= IR_UREM; op++)
        divides |= ir_may_contain(function, op);
    return divides || function->types_seen & (1u << IR_F32 | 1u << IR_F64);
}

static bool may_need_expansion(const IrFunction *function, IrType wide) {
    static const IrOp doubtful[] = {IR_POPCOUNT, IR_UITOF, IR_FTOUI, IR_COPY, IR_FILL, IR_ATOMIC_UPDATE};
    if (function->types_seen & (1u << wide | 1u << IR_F16 | 1u << IR_F80 | 1u << IR_F128 | IR_SEEN_VECTOR))
        return true;
    for (size_t i = 0; i < COUNT_OF(doubtful); i++)
        if (ir_may_contain(function, doubtful[i]))
            return true;
    return false;
}

void legalize_function(IrFunction *function) {
    Arena *scratch = &function->module->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    IrType wide = function->module->size_type + 1;
    uint32_t version = function->graph_version;
    contract_products(function);
    if (function->types_seen & IR_SEEN_VECTOR)
        legalize_vectors(function);
    const Target *target = function->module->context->target;
    if (may_need_expansion(function, wide) || (target->has_float_registers && may_lack_arithmetic(function)))
        expand_illegal_instructions(function);
    if (target->has_float_registers && !target->has_float_registers(&function->options))
        soften_floats(function);
    for (IrType type = IR_I128; type >= wide; type--) // The bits of a vector may pass through the widest integer.
        split_wide_integers(function, type);
    if (function->types_seen & 1u << IR_F80 && ir_may_contain(function, IR_PHI))
        legalize_x87_phis(function);
    if (function->options.level > 0 && ir_may_contain(function, IR_MUL))
        expose_index_scales(function);
    if (ir_may_contain(function, IR_ASM_GOTO))
        expand_asm_goto_outputs(function);
    if (function->options.stack_clash_protection && ir_may_contain(function, IR_ALLOCA))
        probe_allocas(function);
    if (function->options.stack_protector)
        protect_stack(function);
    // The fold rules may decide a branch that an expansion builds, and the back end expects every block to be reached.
    if (version != function->graph_version && ir_remove_unreachable_blocks(function))
        ir_apply_forwards(function);
    arena_release(scratch, mark);
}
