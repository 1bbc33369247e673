// Addresses, block copies, calls and conditions, as far as load-store machines select them alike.
#include "codegen/load_store.h"

bool is_at_fixed_distance(const Selector *selector, const IrSymbol *symbol) {
    if (symbol->is_ifunc || (symbol->linkage == IR_WEAK && !symbol->is_defined))
        return false;
    return !is_position_independent(selector) || ir_binds_locally(selector->function->module, symbol);
}

// What no constant gives is computed anew for each user, from one without the offset.
Reg anchored_constant(Selector *selector, Value value) {
    const AddressRules *rules = selector->rules->addresses;
    const IrInstr *instr = instr_of(selector, value);
    int64_t offset = sign_extend((uint64_t)instr->address.offset, 8 * word_size(selector));
    int32_t held = is_within_reach(selector, offset) ? (int32_t)offset : 0;
    Reg constant;
    if (instr->op == IR_GLOBAL) {
        const IrSymbol *symbol = ir_symbol_of(selector->function, instr);
        held = rules->is_direct(selector, symbol) ? held : 0;
        constant = rules->symbol_register(selector, symbol, held);
    } else {
        MirInstr definition = make(rules->address, word_size(selector));
        definition.address = slot_address(instr->address.base, held);
        constant = mir_new_constant(selector->mir, integer_class(word_size(selector)), definition);
    }
    if (held != offset)
        return rules->offset_register(selector, constant, offset);
    return selector->values[value].reg = constant;
}

void set_block_address(Selector *selector, MirInstr *access, Value pointer, int32_t offset) {
    const AddressRules *rules = selector->rules->addresses;
    const IrInstr *instr = instr_of(selector, pointer);
    bool is_anchored =
        (instr->op == IR_SLOT || instr->op == IR_GLOBAL) && is_within_reach(selector, instr->address.offset);
    int64_t number;
    if (is_anchored && instr->op == IR_SLOT && is_within_reach(selector, offset))
        access->address = slot_address(instr->address.base, (int32_t)instr->address.offset + offset);
    else if (is_anchored && instr->op == IR_GLOBAL &&
             rules->is_near_offset(selector, access, instr->address.offset + offset))
        mir_set_base(access, rules->symbol_register(selector, ir_symbol_of(selector->function, instr), 0),
                     (int32_t)instr->address.offset + offset);
    else if (instr->op == IR_PTRADD && get_immediate(selector, instr->arg[1], &number) &&
             rules->is_near_offset(selector, access, number + offset) && is_worth_taking(selector, pointer, 0))
        set_block_address(selector, access, instr->arg[0], (int32_t)(number + offset));
    else if (instr->op == IR_PARAM && is_passed_by_memory(selector, instr) && is_within_reach(selector, offset) &&
             get_incoming_address(selector, instr, &access->address))
        access->address.offset += offset;
    else
        mir_set_base(access, reg_of(selector, pointer), offset);
}

bool is_worth_indexing(const Selector *selector, Value pointer) {
    const IrInstr *instr = instr_of(selector, pointer);
    return instr->op == IR_PTRADD && op_of(selector, instr->arg[1]) != IR_CONST && !selector->values[pointer].reg &&
           is_worth_taking(selector, pointer, 0);
}

// Two loads, then two stores, so that each two can become a pair.
void copy_block(Selector *selector, MirInstr to, MirInstr from, uint64_t size, PieceMover *move) {
    for (Piece piece = first_piece(selector, size); piece.size;) {
        Piece pieces[2];
        Reg data[2];
        unsigned count = 0;
        for (; count < 2 && piece.size; count++, piece = next_piece(selector, piece, size)) {
            pieces[count] = piece;
            data[count] = new_reg(selector, piece.size == 16 ? CLASS_FLOAT128 : integer_class(piece.size));
            move(selector, from, piece, mir_def(data[count]));
        }
        for (unsigned i = 0; i < count; i++)
            move(selector, to, pieces[i], mir_use(data[i]));
    }
}

// Makes the instruction name its callee, or else returns the register that has it.
static Reg name_callee(Selector *selector, MirInstr *call, Value callee) {
    const IrSymbol *symbol = direct_callee(selector, callee);
    if (!symbol || (!selector->options->plt && is_position_independent(selector) &&
                    !ir_binds_locally(selector->function->module, symbol)))
        return reg_of(selector, callee);
    call->address = symbol_address(symbol, 0, 0);
    return 0;
}

void select_linked_call(Selector *selector, const IrInstr *instr) {
    const CallRules *rules = selector->rules->calls;
    const IrSignature *signature = ir_signature(selector->function, instr->aux);
    ArgumentLayout layout = selector->rules->lay_out_arguments(selector, signature);
    reserve_arguments(selector, &layout);
    MirInstr call = make(rules->direct, word_size(selector));
    call.flags = (uint8_t)call_flags(selector, instr);
    Reg callee = name_callee(selector, &call, instr->list[0]);
    if (callee) {
        call.op = rules->indirect;
        call.operands[rules->callee_operand] = mir_use(callee);
    }
    RegSet writes = note_callee(selector, instr, &layout);
    writes |= rules->result_registers(selector, signature); // Even one that the callee leaves undefined.
    call.effects = mir_effects(selector->mir, rules->pass_arguments(selector, instr, &layout), writes);
    emit(selector, call);
    rules->take_results(selector, signature);
}

static void select_tail_call(Selector *selector, const IrInstr *call, const ArgumentLayout *layout) {
    const CallRules *rules = selector->rules->calls;
    MirInstr jump = make(MIR_TAIL_CALL, word_size(selector));
    Reg callee = name_callee(selector, &jump, call->list[0]);
    RegSet reads = rules->pass_arguments(selector, call, layout);
    if (callee) {
        bool is_allocated = selector->mir->target->classes[CLASS_INT32].members & reg_bit(rules->tail_callee);
        emit(selector,
             make_unary(is_allocated ? MIR_COPY : selector->rules->move, jump.size, rules->tail_callee, callee));
        jump.operands[rules->callee_operand] = mir_use(rules->tail_callee);
        reads |= reg_bit(rules->tail_callee);
    }
    jump.effects = mir_effects(selector->mir, reads, 0);
    emit(selector, jump);
}

void select_linked_return(Selector *selector, const IrInstr *instr) {
    ArgumentLayout layout;
    const IrInstr *call = take_tail_call(selector, instr, &layout);
    if (call) {
        select_tail_call(selector, call, &layout);
        return;
    }
    uint16_t effects = mir_effects(selector->mir, selector->rules->calls->pass_results(selector, instr), 0);
    emit(selector, make(MIR_RETURN, word_size(selector)))->effects = effects;
}

bool covers_condition(const Selector *selector, Value value) {
    IrOp op = op_of(selector, value);
    return (is_predicate(op) || selector->rules->conditions->is_chain(selector, value)) && covers(selector, value, op);
}

bool is_tested_here(const Selector *selector, Value condition) {
    return is_repeatable(selector, condition) || covers_condition(selector, condition);
}

unsigned emit_condition(Selector *selector, Value condition) {
    const ConditionRules *rules = selector->rules->conditions;
    const IrInstr *instr = instr_of(selector, condition);
    if (instr->op == IR_XOR && is_int(selector, instr->arg[1], 1) && is_tested_here(selector, instr->arg[0]))
        return rules->emit_test(selector, instr->arg[0]) ^ 1;
    return (is_tested_here(selector, condition) ? rules->emit_test : rules->emit_nonzero)(selector, condition);
}
