// Hands each root to the target's pattern for its kind, and selects those that are the same on every target.
#include "codegen/select.h"

_Noreturn static void cannot_select(const Selector *selector, const IrInstr *instr) {
    internal_error(selector->mir->context, "cannot select %s", ir_ops[instr->op].name);
}

static void emit_pointer_move(Selector *selector, Reg to, Reg from) {
    unsigned size = ir_type_size(selector->function->module->size_type);
    emit(selector, make_unary(selector->rules->move, size, to, from));
}

int64_t required_immediate(Selector *selector, Value value) {
    int64_t number;
    if (!ir_get_int(selector->function, value, &number))
        error_at(selector->mir->context, source_location(selector), "an argument of this intrinsic must be a constant");
    return number;
}

static IntegerPattern *integer_pattern(const Selector *selector, const IrInstr *instr) {
    const IntegerPatterns *patterns = selector->rules->integers;
    switch (instr->op) {
    case IR_ADD:
    case IR_PTRADD:
    case IR_SUB:
        return patterns->sum;
    case IR_AND:
    case IR_OR:
    case IR_XOR:
        return patterns->logic;
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
        return patterns->shift;
    case IR_ROTL:
    case IR_ROTR:
        return patterns->rotation;
    case IR_MUL:
        return patterns->product;
    case IR_SMULH:
    case IR_UMULH:
        return patterns->high_product;
    case IR_SDIV:
    case IR_UDIV:
    case IR_SREM:
    case IR_UREM:
        return patterns->division;
    case IR_NEG:
    case IR_NOT:
        return patterns->negation;
    case IR_CLZ:
    case IR_CTZ:
    case IR_POPCOUNT:
        return patterns->bit_count;
    case IR_BSWAP:
        return patterns->byte_swap;
    case IR_FUNNEL_LEFT:
    case IR_FUNNEL_RIGHT:
        return patterns->funnel;
    default:
        cannot_select(selector, instr);
    }
}

static void select_computation(Selector *selector, const IrInstr *instr, Reg result) {
    const SelectionRules *rules = selector->rules;
    if (is_predicate(instr->op))
        rules->select_truth(selector, result);
    else if (!ir_is_word(instr->type) || !ir_is_word(type_of(selector, instr->arg[0])) || instr->op == IR_HALF)
        rules->select_float(selector, instr, result);
    else if (instr->op == IR_ZEXT || instr->op == IR_SEXT)
        rules->emit_extension(selector, result, instr->arg[0], instr->op == IR_SEXT, register_size(instr->type));
    else
        integer_pattern(selector, instr)(selector, instr, result, register_size(instr->type));
}

void select_value(Selector *selector, const IrInstr *instr, Reg result) {
    const SelectionRules *rules = selector->rules;
    switch (instr->op) {
    case IR_PHI:
    case IR_PARAM:
    case IR_RESULT:
        break;
    case IR_LOAD:
        rules->memory->load(selector, instr);
        break;
    case IR_SELECT:
        rules->select_choice(selector, instr, result);
        break;
    case IR_MACHINE:
        rules->select_machine(selector, instr, result);
        break;
    case IR_THREAD_ADDRESS:
        rules->select_thread_address(selector, instr, result);
        break;
    case IR_FRAME_ADDRESS:
        emit_pointer_move(selector, result, rules->frame_pointer);
        break;
    case IR_RETURN_ADDRESS:
        rules->select_return_address(selector, result);
        break;
    default:
        select_computation(selector, instr, result);
    }
}

static Pattern *effect_pattern(const Selector *selector, const IrInstr *instr) {
    const SelectionRules *rules = selector->rules;
    switch (instr->op) {
    case IR_LOAD:
        return rules->memory->load;
    case IR_STORE:
        return rules->memory->store;
    case IR_COPY:
    case IR_FILL:
        return rules->memory->block;
    case IR_ATOMIC_UPDATE:
        return rules->memory->atomic_update;
    case IR_ATOMIC_CAS:
        return rules->memory->compare_and_swap;
    case IR_PAIR_LOAD:
    case IR_PAIR_STORE:
    case IR_PAIR_CAS:
        return rules->memory->atomic_pair;
    case IR_FENCE:
        return rules->memory->fence;
    case IR_PREFETCH:
        return rules->memory->prefetch;
    case IR_ALLOCA:
        return rules->memory->allocate;
    case IR_CALL:
        return rules->select_call;
    case IR_ASM:
        return rules->select_asm;
    case IR_MACHINE_EFFECT:
        return rules->select_machine_effect;
    case IR_VA_START:
        return rules->select_va_start;
    default:
        cannot_select(selector, instr);
    }
}

void select_effect(Selector *selector, const IrInstr *instr) {
    const SelectionRules *rules = selector->rules;
    switch (instr->op) {
    case IR_SLOT_BEGIN:
    case IR_SLOT_END:
        break;
    case IR_LANDING:
        emit_copy(selector, reg_of(selector, selector->root), rules->exception);
        break;
    case IR_STOP_HERE:
        emit(selector, make(selector->rules->nop, 0));
        break;
    case IR_TRAP:
        emit(selector, rules->trap);
        break;
    case IR_STACK_SAVE:
        emit_pointer_move(selector, reg_of(selector, selector->root), rules->stack_pointer);
        break;
    case IR_STACK_RESTORE:
        emit_pointer_move(selector, rules->stack_pointer, reg_of(selector, instr->arg[0]));
        break;
    case IR_STACK_GUARD:
        rules->memory->stack_guard(selector, reg_of(selector, selector->root));
        break;
    default:
        effect_pattern(selector, instr)(selector, instr);
    }
}

void select_terminator(Selector *selector, const IrInstr *instr) {
    const SelectionRules *rules = selector->rules;
    switch (instr->op) {
    case IR_RETURN:
        rules->select_return(selector, instr);
        break;
    case IR_BRANCH:
        rules->select_branch(selector, instr->arg[0]);
        break;
    case IR_TABLE_JUMP:
        rules->select_table_jump(selector, instr);
        break;
    case IR_INDIRECT_JUMP:
        rules->select_indirect_jump(selector, instr->arg[0]);
        break;
    case IR_SWITCH:
        cannot_select(selector, instr);
    default:
        if (instr->op == IR_CATCH)
            mir_block(selector->mir, selector->block)->handler = ir_successor(selector->function, selector->block, 1);
        emit(selector, make(instr->op == IR_UNREACHABLE ? MIR_UNREACHABLE : MIR_JUMP, 8));
    }
}
