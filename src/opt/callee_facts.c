// Uses what is known of a callee that was not inlined: an argument that it ignores is not computed, and a result that
// is always the same constant is that constant.
#include "ir/debug.h"
#include "opt/passes.h"
#include "opt/references.h"
#include "opt/summary.h"

static bool drop_unused_arguments(IrFunction *function, Value call, const IrFunction *callee, uint64_t used_params) {
    const IrSignature *signature = ir_signature(function, callee->signature);
    Value *arguments = ir_instr(function, call)->list + 1;
    bool changed = false;
    for (uint32_t i = 0; i < signature->param_count; i++) {
        if ((used_params >> MIN(i, 63) & 1) || (signature->params[i].flags & (IR_BY_MEMORY | IR_RESULT_ADDRESS)))
            continue;
        Value undefined = ir_undef(function, signature->params[i].type);
        changed |= arguments[i] != undefined;
        arguments[i] = undefined;
        if (callee->debug)
            callee->debug->unpassed |= (uint64_t)1 << MIN(i, 63);
    }
    return changed;
}

// The call itself stays, under a new name.
static void replace_result(IrFunction *function, Value call, const IrInstr *result) {
    IrInstr instr = *ir_instr(function, call);
    instr.flags |= IR_RESULT_UNUSED;
    ir_insert(function, &instr, instr.block, call, function->locations[call]);
    ir_replace(function, call, ir_floating(function, result));
}

bool use_callee_facts(Optimizer *optimizer) {
    IrFunction *function = optimizer->function;
    bool changed = false;
    for (Value value = 1, end = function->instr_count; value < end; value++) {
        const IrInstr *call = ir_instr(function, value);
        const IrSymbol *callee = call->op == IR_CALL ? ir_callee(function, call) : NULL;
        // Whoever writes `noinline` often means the call to be made as written.
        if (!callee || !body_speaks_for(callee) || (callee->traits & IR_NO_INLINE) ||
            !call_fits_callee(function, call, callee->function))
            continue;
        const SymbolFacts *facts = opt_facts(optimizer, callee);
        bool has_user = !(call->flags & IR_RESULT_UNUSED);
        if (!facts->is_summarized || ir_may_contain(callee->function, IR_ASM))
            continue;
        changed |= drop_unused_arguments(function, value, callee->function, facts->used_params);
        if (facts->result.op != IR_NOP && has_user) {
            replace_result(function, value, &facts->result);
            changed = true;
        }
    }
    return changed;
}
