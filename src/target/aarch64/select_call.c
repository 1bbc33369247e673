// Selection of calls, parameters and returns. aapcs.c has cut C's values into pieces; here each piece finds its
// register or its place on the stack. A frame has room at its bottom for the stack arguments of all its calls.
#include "target/aarch64/select.h"

// The pieces of a value go all in registers or all on the stack, and then no later value takes a register of that kind.
static void place_value(ArgumentLayout *layout, const IrParam *pieces, Place *places, uint32_t count) {
    bool is_general = ir_is_word(pieces->type);
    unsigned *taken = is_general ? &layout->integers : &layout->vectors;
    bool is_over_aligned = pieces->alignment_log2 ? pieces->alignment_log2 > 3 : ir_type_size(pieces->type) > 8;
    if (is_general && is_over_aligned)
        *taken += *taken % 2;
    if (*taken + count <= AAPCS_ARGUMENT_REGISTERS && !(pieces->flags & IR_ON_STACK)) {
        for (uint32_t i = 0; i < count; i++)
            places[i] = (Place){.reg = (is_general ? A64_X0 : A64_V0) + (*taken)++};
        return;
    }
    *taken = AAPCS_ARGUMENT_REGISTERS;
    uint32_t offset = (uint32_t)align_up(layout->stack_size, is_over_aligned ? 16 : 8);
    for (uint32_t i = 0; i < count; i++) {
        places[i] = (Place){.is_on_stack = true, .offset = offset};
        offset += is_general ? 8 : ir_type_size(pieces[i].type);
    }
    layout->stack_size = (uint32_t)align_up(offset, 8);
}

ArgumentLayout a64_lay_out_arguments(Selector *selector, const IrSignature *signature) {
    ArgumentLayout layout = {.places = NEW_UNSET_ARRAY(selector->mir->arena, Place, signature->param_count)};
    for (uint32_t first = 0, end = 1; first < signature->param_count; first = end++) {
        const IrParam *params = signature->params;
        while (end < signature->param_count && params[end].flags & IR_CONTINUES &&
               ir_is_word(params[end].type) == ir_is_word(params[first].type))
            end++;
        if (params[first].flags & IR_RESULT_ADDRESS)
            layout.places[first] = (Place){.reg = A64_RESULT_ADDRESS};
        else
            place_value(&layout, &params[first], &layout.places[first], end - first);
    }
    return layout;
}

static Reg result_register(const IrSignature *signature, uint32_t index) {
    return (ir_is_word(signature->results[index].type) ? A64_X0 : A64_V0) + index;
}

static void emit_save(Selector *selector, Reg reg, unsigned size, unsigned offset) {
    MirInstr *store = emit_binary(selector, A64_STR, size, mir_use(reg), ZERO_REGISTER, ZERO_REGISTER);
    store->address = slot_address(selector->save_area, (int32_t)offset);
}

static unsigned first_unnamed_vector(const Selector *selector) {
    return selector->function->options.general_regs_only ? AAPCS_ARGUMENT_REGISTERS : selector->parameters.vectors;
}

void a64_select_entry(Selector *selector) {
    if (ir_may_contain(selector->function, IR_VA_START)) {
        for (unsigned i = selector->parameters.integers; i < AAPCS_ARGUMENT_REGISTERS; i++)
            emit_save(selector, A64_X0 + i, 8, 8 * i);
        for (unsigned i = first_unnamed_vector(selector); i < AAPCS_ARGUMENT_REGISTERS; i++)
            emit_save(selector, A64_V0 + i, 16, A64_SAVED_INTEGERS_END + 16 * i);
    }
    receive_register_parameters(selector);
}

static void set_list_member(Selector *selector, Value list, int32_t offset, Reg value, unsigned size) {
    MirInstr store = make(A64_STR, size);
    store.operands[0] = mir_use(value);
    set_block_address(selector, &store, list, offset);
    emit(selector, store);
}

static void set_list_pointer(Selector *selector, Value list, int32_t offset, MirAddress address) {
    Reg pointer = new_integer(selector, 8);
    emit(selector, make_def(A64_ADDRESS, 8, pointer))->address = address;
    set_list_member(selector, list, offset, pointer, 8);
}

void a64_select_va_start(Selector *selector, const IrInstr *instr) {
    Value list = instr->arg[0];
    int64_t integers = AAPCS_ARGUMENT_REGISTERS - selector->parameters.integers;
    int64_t vectors = AAPCS_ARGUMENT_REGISTERS - first_unnamed_vector(selector);
    set_list_pointer(selector, list, AAPCS_STACK,
                     (MirAddress){.offset = (int32_t)selector->parameters.stack_size, .kind = MIR_AT_INCOMING});
    set_list_pointer(selector, list, AAPCS_GR_TOP, slot_address(selector->save_area, A64_SAVED_INTEGERS_END));
    set_list_pointer(selector, list, AAPCS_VR_TOP, slot_address(selector->save_area, A64_SAVED_VECTORS_END));
    set_list_member(selector, list, AAPCS_GR_OFFS, a64_integer_constant(selector, -8 * integers, 4), 4);
    set_list_member(selector, list, AAPCS_VR_OFFS, a64_integer_constant(selector, -16 * vectors, 4), 4);
}

// A narrow argument is extended by whoever receives it.
static RegSet pass_arguments(Selector *selector, const IrInstr *call, const ArgumentLayout *layout) {
    Reg sources[A64_REGISTER_COUNT];
    RegSet used = 0;
    for (uint32_t i = 0; i + 1 < call->count; i++) {
        Place place = layout->places[i];
        if (place.is_on_stack) {
            MirInstr store = a64_store_of(selector, call->list[1 + i]);
            mir_set_base(&store, A64_SP, (int32_t)place.offset);
            emit(selector, store);
        } else {
            sources[place.reg] = reg_of(selector, call->list[1 + i]);
            used |= reg_bit(place.reg);
        }
    }
    REG_EACH (reg, used)
        emit_copy(selector, (Reg)reg, sources[reg]);
    return used;
}

static RegSet result_registers(Selector *selector, const IrSignature *signature) {
    (void)selector;
    RegSet registers = 0;
    for (uint32_t i = 0; i < signature->result_count; i++)
        registers |= reg_bit(result_register(signature, i));
    return registers;
}

static void take_results(Selector *selector, const IrSignature *signature) {
    for (uint32_t i = 0; i < signature->result_count; i++) {
        Value result = result_of_root(selector, i);
        if (result && selector->values[result].reg)
            emit_copy(selector, selector->values[result].reg, result_register(signature, i));
    }
}

static RegSet pass_results(Selector *selector, const IrInstr *instr) {
    const IrSignature *signature = own_signature(selector);
    RegSet used = 0;
    for (uint32_t i = 0; i < instr->count; i++) {
        if (op_of(selector, instr->list[i]) == IR_UNDEF)
            continue;
        emit_copy(selector, result_register(signature, i), reg_of(selector, instr->list[i]));
        used |= reg_bit(result_register(signature, i));
    }
    return used;
}

const CallRules a64_call_rules = {
    .direct = A64_BL,
    .indirect = A64_BLR,
    .callee_operand = 0,
    .tail_callee = A64_X17, // May lead to a function's `bti c`.
    .pass_arguments = pass_arguments,
    .pass_results = pass_results,
    .result_registers = result_registers,
    .take_results = take_results,
};
