// Works out what a function can do to its callers: whether it returns, whether it reads or writes their memory, and
// which types and members it writes. Callers, which come later, keep values across a call that cannot change them.
#include "ir/alias.h"
#include "opt/passes.h"
#include "opt/references.h"
#include "support/names.h"

typedef struct {
    bool returns, reads, may_loop;
    bool has_effect;  // Any write, or anything else that must happen.
    uint64_t written; // An alias_filter.
} Effects;

// Whether the address is in the frame, which is gone after the call.
static bool is_local(const IrFunction *function, Value address) {
    enum { MOST_STEPS = 4 };
    for (unsigned step = 0; step < MOST_STEPS && ir_op(function, address) == IR_PTRADD; step++)
        address = ir_arg(function, address, 0);
    return ir_op(function, address) == IR_SLOT;
}

static void add_write(Effects *effects, uint64_t filter) {
    effects->has_effect = true;
    effects->written |= filter;
}

static void add_call(const IrFunction *function, const IrInstr *call, Effects *effects) {
    IrTraits traits = ir_call_traits(function, call);
    const IrSymbol *callee = ir_callee(function, call);
    const IrSignature *signature = ir_signature(function, call->aux);
    effects->reads |= !(traits & IR_NO_READS);
    effects->may_loop |= (traits & (IR_MAY_LOOP | IR_NO_RETURN)) != 0;
    for (uint32_t i = 0; i < signature->param_count; i++) {
        effects->reads |= (signature->params[i].flags & IR_BY_MEMORY) != 0;
        if (signature->params[i].flags & IR_RESULT_ADDRESS)
            add_write(effects, UINT64_MAX);
    }
    // What a function writes on its way out of the program, or to a longjmp, its caller's next load never sees.
    if (callee == function->symbol && !(call->flags & IR_NO_INLINE))
        effects->may_loop = true;
    else if (!(traits & IR_NO_WRITES))
        add_write(effects, (traits & IR_NO_RETURN) && !(traits & IR_CAUGHT) ? 0
                           : callee                                         ? ~callee->never_writes
                                                                            : UINT64_MAX);
}

static void add_instr(const IrFunction *function, const IrInstr *instr, Effects *effects) {
    bool is_access = ir_is_access(instr->op) && is_plain_access(instr);
    if (instr->op == IR_RETURN) {
        effects->returns = true;
    } else if (instr->op == IR_CALL) {
        add_call(function, instr, effects);
    } else if (is_access) {
        if (instr->op == IR_LOAD || instr->op == IR_COPY)
            effects->reads |= !is_local(function, instr->arg[instr->op == IR_COPY]);
        if (instr->op != IR_LOAD && !is_local(function, instr->arg[0]))
            add_write(effects, alias_filter(instr->op == IR_STORE ? instr->aux : 0));
    } else if (instr->op == IR_RETURN_ADDRESS || instr->op == IR_FRAME_ADDRESS ||
               (!ir_is_lifetime_mark(instr->op) && ir_op_is(instr->op, OP_UPDATES))) {
        add_write(effects, UINT64_MAX);
    }
}

bool infer_effects(Optimizer *optimizer) {
    const IrFunction *function = optimizer->function;
    IrSymbol *symbol = function->symbol;
    if (!body_speaks_for(symbol))
        return false;
    IrOrder order = opt_order(optimizer);
    Effects effects = {0};
    for (uint32_t i = 0; i < order.count; i++) {
        IR_EACH_INSTR (value, function, order.blocks[i])
            add_instr(function, ir_instr(function, value), &effects);
        VEC_EACH (const IrEdge, edge, ir_block(function, order.blocks[i])->successors)
            effects.may_loop |= order.position[edge->block] <= i;
    }
    symbol->never_writes = ~effects.written;
    if (!effects.returns) {
        symbol->traits |= IR_NO_RETURN;
    } else if (!effects.has_effect && !(symbol->traits & IR_NO_WRITES)) {
        symbol->traits |= IR_NO_WRITES | (effects.reads ? 0 : IR_NO_READS) | (effects.may_loop ? IR_MAY_LOOP : 0);
        opt_remark_on(optimizer, symbol, "found %s to be pure: it %s no memory", symbol->name->text,
                      effects.reads ? "writes" : "reads and writes");
    }
    return false;
}
