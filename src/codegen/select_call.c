// The part of selecting calls that is the same for every convention.
#include "codegen/select.h"

void reserve_arguments(Selector *selector, const ArgumentLayout *layout) {
    selector->mir->frame.outgoing_size = MAX(selector->mir->frame.outgoing_size, layout->stack_size);
    selector->frame->stack_alignment = MAX(selector->frame->stack_alignment, layout->stack_alignment);
}

Value result_of_root(const Selector *selector, uint32_t index) {
    const IrInstr *root = instr_of(selector, selector->root);
    if (root->type != IR_TUPLE)
        return selector->root;
    for (Value value = root->next; op_of(selector, value) == IR_RESULT; value = instr_of(selector, value)->next)
        if (instr_of(selector, value)->aux == index)
            return value;
    return NO_VALUE;
}

void receive_register_parameters(Selector *selector) {
    for (Value value = selector->root; op_of(selector, value) == IR_PARAM; value = instr_of(selector, value)->next) {
        Place place = selector->parameters.places[instr_of(selector, value)->aux];
        if (!place.is_on_stack && selector->values[value].reg)
            emit_copy(selector, selector->values[value].reg, place.reg);
    }
}

Reg passed_register(Selector *selector, const IrParam *piece, Value value) {
    if (piece->flags & (IR_SIGN_EXTEND | IR_ZERO_EXTEND))
        return extended_reg(selector, value, piece->flags & IR_SIGN_EXTEND, 4);
    return reg_of(selector, value);
}

const IrSymbol *direct_callee(const Selector *selector, Value callee) {
    const IrInstr *instr = instr_of(selector, callee);
    return instr->op == IR_GLOBAL && instr->address.offset == 0 ? ir_symbol_of(selector->function, instr) : NULL;
}

// The unwinder restores only those that the ABI has a callee save.
RegSet note_callee(Selector *selector, const IrInstr *call, const ArgumentLayout *layout) {
    const IrSymbol *callee = ir_callee(selector->function, call);
    MirSummary summary = {0};
    if (callee && callee->index < selector->mir->summaries.count && !(call->flags & IR_CAUGHT))
        summary = selector->mir->summaries.items[callee->index];
    selector->frame->aligns_calls |= !summary.takes_any_alignment || layout->stack_alignment > word_size(selector);
    return selector->rules->caller_saved & ~summary.spared;
}

unsigned call_flags(const Selector *selector, const IrInstr *call) {
    const IrFunction *function = selector->function;
    bool returns_twice = function->calls_returns_twice && ir_call_traits(function, call) & IR_RETURNS_TWICE;
    return MIR_CALLS | (call->flags & IR_CAUGHT ? MIR_CAUGHT : 0) | (returns_twice ? MIR_RETURNS_TWICE : 0);
}

// Whether the function leaves its results where the callee does.
static bool returns_as_callee(const Selector *selector, const IrInstr *call, const IrInstr *exit) {
    const IrSignature *own = own_signature(selector);
    const IrSignature *callee = ir_signature(selector->function, call->aux);
    if (own->convention != callee->convention && !selector->rules->can_jump_to)
        return false;
    if (selector->result_address) {
        const IrInstr *address = callee->param_count ? instr_of(selector, call->list[1]) : call;
        return address->op == IR_PARAM && address->aux == 0 && callee->params[0].flags & IR_RESULT_ADDRESS;
    }
    if (exit->count == 0)
        return callee->result_count == 0 || callee->results[0].type != IR_F80;
    return own->result_count == callee->result_count;
}

const IrInstr *take_tail_call(Selector *selector, const IrInstr *exit, ArgumentLayout *layout) {
    Value value = exit->previous;
    while (op_of(selector, value) == IR_RESULT)
        value = instr_of(selector, value)->previous;
    const IrInstr *call = instr_of(selector, value);
    if (call->op != IR_CALL || !(call->flags & IR_TAIL) || !returns_as_callee(selector, call, exit))
        return NULL;
    *layout = selector->rules->lay_out_arguments(selector, ir_signature(selector->function, call->aux));
    if (selector->rules->can_jump_to ? !selector->rules->can_jump_to(selector, call, layout) : layout->stack_size)
        return NULL;
    selector->frame->tail_writes |= note_callee(selector, call, layout);
    selector->values[value].is_done = true;
    selector->root = value;
    selector->location = selector->function->locations[value];
    return call;
}
