// Where every call of a function passes the same constant, puts that constant in its body.
#include "opt/passes.h"
#include "opt/pipeline.h"
#include "opt/references.h"
#include "opt/summary.h"
#include "support/names.h"

// Each round takes the constants one call deeper.
enum { MOST_ROUNDS = 4 };

// What a function's calls pass for one parameter: nothing yet (IR_NOP), one constant, or various things (IR_PHI).
typedef struct {
    IrInstr *arguments;
    bool is_opaque;
} Callers;

static void note_call(Optimizer *optimizer, const IrFunction *function, const IrInstr *call, Callers *callers) {
    const IrSymbol *callee = ir_callee(function, call);
    if (!is_closed(callee) || !body_of(callee) || !call_fits_callee(function, call, callee->function)) {
        callers->is_opaque = true;
        return;
    }
    const IrSignature *signature = ir_signature(function, callee->function->signature);
    if (!callers->arguments)
        callers->arguments = NEW_ARRAY(optimizer->scratch, IrInstr, signature->param_count);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const IrInstr *passed = ir_instr(function, call->list[i + 1]);
        IrInstr *known = &callers->arguments[i];
        bool is_constant =
            (passed->op == IR_CONST || passed->op == IR_GLOBAL) && !(signature->params[i].flags & IR_BY_MEMORY);
        if (function == callee->function && passed->op == IR_PARAM && passed->aux == i)
            continue;
        if (is_constant && (known->op == IR_NOP || ir_same_computation(known, passed)))
            *known = *passed;
        else
            known->op = IR_PHI;
    }
}

static void note_calls(Optimizer *optimizer, const IrFunction *function, Callers *callers) {
    for (Value value = 1; value < function->instr_count; value++) {
        const IrInstr *instr = ir_instr(function, value);
        IR_EACH_OPERAND (operand, instr) {
            const IrInstr *global = ir_instr(function, *operand);
            if (global->op != IR_GLOBAL)
                continue;
            if (instr->op == IR_CALL && operand == instr->list && global->address.offset == 0)
                note_call(optimizer, function, instr, &callers[global->address.base]);
            else
                callers[global->address.base].is_opaque = true;
        }
    }
}

static bool substitute_arguments(Optimizer *optimizer, IrFunction *function, const IrInstr *arguments) {
    optimizer->function = function;
    bool changed = false;
    IR_EACH_INSTR (value, function, ENTRY_BLOCK) {
        if (ir_op(function, value) != IR_PARAM)
            break;
        uint32_t index = ir_instr(function, value)->aux;
        if (!ir_op_is(arguments[index].op, OP_FLOATS) || !opt_may_transform(optimizer))
            continue;
        opt_remark(optimizer, REMARK_OPTIMIZED, NO_VALUE, "every call passes the same constant as argument %u of %s",
                   index + 1, function->symbol->name->text);
        ir_replace(function, value, ir_floating(function, &arguments[index]));
        changed = true;
    }
    if (changed)
        simplify_function(optimizer, function);
    return changed;
}

static bool propagate_once(Optimizer *optimizer) {
    const IrModule *module = optimizer->module;
    ArenaMark mark = arena_mark(optimizer->scratch);
    Callers *callers = NEW_ARRAY(optimizer->scratch, Callers, module->symbols.count);
    Bitset is_in_data = find_addresses_in_data(optimizer);
    VEC_EACH (IrSymbol *const, each, module->definitions)
        if ((*each)->is_live && body_of(*each))
            note_calls(optimizer, (*each)->function, callers);
    bool changed = false;
    for (uint32_t i = 0, count = module->definitions.count; i < count; i++) {
        const IrSymbol *symbol = module->definitions.items[i];
        const Callers *own = &callers[symbol->index];
        if (own->arguments && !own->is_opaque && !bitset_has(is_in_data, symbol->index) &&
            symbol->function->options.level > 0)
            changed |= substitute_arguments(optimizer, symbol->function, own->arguments);
    }
    arena_release(optimizer->scratch, mark);
    return changed;
}

bool propagate_constant_arguments(Optimizer *optimizer) {
    unsigned round = 0;
    while (round < MOST_ROUNDS && propagate_once(optimizer))
        round++;
    return round > 0;
}
