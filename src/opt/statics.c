#include "opt/statics.h"

#include "ir/alias.h"
#include "opt/inline.h"
#include "opt/references.h"
#include "support/names.h"

enum { MAY_BE_WRITTEN = 1, IS_ADDRESSED = 2, MOST_STEPS = 4 };

static bool is_closed(const IrSymbol *symbol) {
    return symbol->is_live && symbol->is_defined && symbol->linkage == IR_INTERNAL && !symbol->is_kept &&
           !symbol->alias && !symbol->is_aliased;
}

// Marks each symbol that live data or the start-up tables mention, as those can be used in any way.
static void mark_indirect_uses(const IrModule *module, uint8_t *marks, uint8_t mark) {
    VEC_EACH (IrSymbol *const, each, module->definitions)
        VEC_EACH (const IrRelocation, relocation, (*each)->data.relocations)
            marks[relocation->symbol->index] |= (*each)->is_live ? mark : 0;
    VEC_EACH (const IrStartup, startup, module->startups)
        marks[startup->function->index] |= mark;
}

// The IR_GLOBAL that an address is computed from, or null. `*steps` counts the additions.
static const IrInstr *global_behind(const IrFunction *function, Value address, unsigned *steps) {
    for (*steps = 0; *steps < MOST_STEPS && ir_op(function, address) == IR_PTRADD; ++*steps)
        address = ir_instr(function, address)->arg[0];
    return ir_op(function, address) == IR_GLOBAL ? ir_instr(function, address) : NULL;
}

static void mark_object_uses(const IrFunction *function, uint8_t *marks) {
    for (Value value = 1; value < function->instr_count; value++) {
        const IrInstr *instr = ir_instr(function, value);
        for (uint32_t i = 0; i < ir_operand_count(instr); i++) {
            unsigned steps;
            const IrInstr *global = global_behind(function, ir_operands(instr)[i], &steps);
            if (!global)
                continue;
            bool is_read = (instr->op == IR_LOAD || (instr->op == IR_COPY && i == 1)) && is_plain_access(instr);
            bool is_followed = instr->op == IR_PTRADD && steps + 1 < MOST_STEPS;
            bool is_direct = (instr->op == IR_LOAD || instr->op == IR_STORE) && i == 0;
            marks[global->address.base] |=
                (is_read || is_followed ? 0 : MAY_BE_WRITTEN) | (is_direct ? 0 : IS_ADDRESSED);
        }
    }
}

void classify_static_objects(Optimizer *optimizer) {
    const IrModule *module = optimizer->module;
    uint8_t *marks = NEW_ARRAY(optimizer->scratch, uint8_t, module->symbols.count);
    mark_indirect_uses(module, marks, MAY_BE_WRITTEN | IS_ADDRESSED);
    VEC_EACH (IrSymbol *const, each, module->definitions)
        if ((*each)->is_live && body_of(*each))
            mark_object_uses((*each)->function, marks);
    VEC_EACH (IrSymbol *const, each, module->definitions) {
        IrSymbol *symbol = *each;
        if (symbol->kind != IR_OBJECT || !is_closed(symbol) || symbol->section || symbol->tls_model)
            continue;
        symbol->is_confined = !(marks[symbol->index] & IS_ADDRESSED);
        // A large array of zeros takes no room in the file so long as it counts as writable.
        bool is_worth_it = symbol->data.chunks.count || symbol->data.relocations.count || symbol->is_confined;
        symbol->is_constant |= !(marks[symbol->index] & MAY_BE_WRITTEN) && is_worth_it;
    }
}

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

static void substitute_arguments(Optimizer *optimizer, IrFunction *function, const IrInstr *arguments) {
    optimizer->function = function;
    IR_EACH_INSTR (value, function, ENTRY_BLOCK) {
        if (ir_op(function, value) != IR_PARAM)
            break;
        uint32_t index = ir_instr(function, value)->aux;
        if (!ir_op_is(arguments[index].op, OP_FLOATS) || !opt_may_transform(optimizer))
            continue;
        opt_remark(optimizer, REMARK_OPTIMIZED, NO_VALUE, "every call passes the same constant as argument %u of %s",
                   index + 1, function->symbol->name->text);
        ir_replace(function, value, ir_floating(function, &arguments[index]));
    }
    ir_apply_forwards(function);
}

void propagate_constant_arguments(Optimizer *optimizer) {
    const IrModule *module = optimizer->module;
    Callers *callers = NEW_ARRAY(optimizer->scratch, Callers, module->symbols.count);
    uint8_t *is_in_data = NEW_ARRAY(optimizer->scratch, uint8_t, module->symbols.count);
    mark_indirect_uses(module, is_in_data, true);
    VEC_EACH (IrSymbol *const, each, module->definitions)
        if ((*each)->is_live && body_of(*each))
            note_calls(optimizer, (*each)->function, callers);
    VEC_EACH (IrSymbol *const, each, module->definitions) {
        const Callers *own = &callers[(*each)->index];
        if (own->arguments && !own->is_opaque && !is_in_data[(*each)->index])
            substitute_arguments(optimizer, (*each)->function, own->arguments);
    }
}
