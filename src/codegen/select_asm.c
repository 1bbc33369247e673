// Selection of inline `asm`: finds each operand a place that meets its constraint.
//
// An operand that may be in any register of its kind is left to the allocator. For the others a register is chosen
// here, and copied to or from beside the statement.
#include "codegen/select_asm.h"

#include "ir/vector.h"
#include "target/vector_costs.h"

_Noreturn void reject_asm_operand(const Assembly *assembly, const char *problem, uint32_t operand) {
    fatal_error(assembly->selector->mir->context, source_location(assembly->selector), "'asm' operand %u (\"%s\") %s",
                operand, assembly->statement->operands[operand].constraint, problem);
}

static RegSet existing_registers(const Assembly *assembly) {
    return assembly->rules->general | assembly->rules->vectors | reg_bit(assembly->selector->rules->stack_pointer);
}

static bool is_pair(const Assembly *assembly, uint32_t index) {
    return ir_asm_operand_is_pair(&assembly->statement->operands[index],
                                  assembly->selector->function->module->size_type);
}

static void read_clobbers(Assembly *assembly) {
    VEC_EACH (const char *, name, assembly->statement->clobbers) {
        Reg reg;
        if (assembly->rules->find_register(*name, &reg) && reg != assembly->selector->rules->stack_pointer)
            assembly->clobbered |= reg_bit(reg);
    }
}

static void read_operands(Assembly *assembly, const IrInstr *instr) {
    uint32_t inputs = 0;
    uint32_t results = 0;
    for (uint32_t i = 0; i < assembly->statement->operand_count; i++) {
        const IrAsmOperand *source = &assembly->statement->operands[i];
        Operand *operand = &assembly->operands[i];
        *operand = (Operand){parse_constraint(assembly->rules->syntax, source->constraint), .tied_input = -1};
        operand->constraint.registers &= existing_registers(assembly);
        operand->constraint.is_address &= !source->is_output;
        if (operand->constraint.flag >= 0 && (!source->is_output || !ir_is_word(source->type) || is_pair(assembly, i)))
            reject_asm_operand(assembly, "must be an output that fits a general register, to take a flag", i);
        if (ir_type_size(source->type) == 1 && !source->is_address && !operand->constraint.is_address &&
            operand->constraint.registers & ~assembly->rules->without_bytes)
            operand->constraint.registers &= ~assembly->rules->without_bytes;
        bool is_result = source->is_output && !source->is_address;
        operand->value = is_result ? result_of_root(assembly->selector, results++) : instr->list[inputs++];
        if (is_pair(assembly, i))
            operand->high = is_result ? result_of_root(assembly->selector, results++) : instr->list[inputs++];
        assembly->placed[i] = (AsmOperand){.size = (uint8_t)ir_type_size(source->type), .position = -1};
        int tied = operand->constraint.tied_output;
        if (tied < 0)
            continue;
        const IrAsmOperand *output = &assembly->statement->operands[MIN((uint32_t)tied, i)];
        if (source->is_output || !output->is_output || output->is_address || assembly->operands[tied].tied_input >= 0 ||
            assembly->operands[tied].constraint.flag >= 0)
            reject_asm_operand(assembly, "names no output that it can share a register with", i);
        if (!is_pair(assembly, (uint32_t)tied))
            operand->high = NO_VALUE;
        assembly->operands[tied].tied_input = (int)i;
    }
}

static int add_register(Assembly *assembly, MirOperand operand) {
    VEC_PUSH(assembly->selector->mir->arena, assembly->registers, operand);
    return (int)assembly->registers.count - 1;
}

static bool get_number(const Assembly *assembly, const Operand *operand, Value value, int64_t *number) {
    const IrFunction *function = assembly->selector->function;
    int64_t high;
    if (!ir_get_int(function, value, number))
        return false;
    if (!operand->high)
        return true;
    if (!ir_get_int(function, operand->high, &high) || word_size(assembly->selector) != 4)
        return false;
    *number = (int64_t)((uint64_t)high << 32 | (uint32_t)*number);
    return true;
}

static bool place_constant(Assembly *assembly, uint32_t index) {
    const Selector *selector = assembly->selector;
    const Constraint *constraint = &assembly->operands[index].constraint;
    Value value = assembly->operands[index].value;
    while (op_of(selector, value) == IR_BITCAST)
        value = instr_of(selector, value)->arg[0];
    const IrInstr *instr = instr_of(selector, value);
    AsmOperand *placed = &assembly->placed[index];
    if (instr->op == IR_GLOBAL && !is_pair(assembly, index) && constraint->allows_symbol &&
        !(constraint->registers && selector->options->pic_level)) {
        placed->symbol = ir_symbol_of(selector->function, instr);
        placed->number = instr->address.offset;
    } else if (!get_number(assembly, &assembly->operands[index], value, &placed->number)) {
        return false;
    } else if (!constraint->tests || !assembly->rules->passes_test(constraint->tests, placed->number)) {
        if (placed->number < constraint->least) // The IR does not know whether it was signed.
            placed->number &= (int64_t)low_mask(8u * placed->size);
        if (placed->number < constraint->least || placed->number > constraint->most)
            return false;
    }
    placed->kind = ASM_CONSTANT;
    return true;
}

static void place_memory(Assembly *assembly, uint32_t index) {
    Selector *selector = assembly->selector;
    const IrInstr *address = instr_of(selector, assembly->operands[index].value);
    AsmOperand *placed = &assembly->placed[index];
    placed->kind = ASM_IN_MEMORY;
    if (address->op == IR_GLOBAL && assembly->rules->is_addressable &&
        assembly->rules->is_addressable(selector, ir_symbol_of(selector->function, address))) {
        placed->symbol = ir_symbol_of(selector->function, address);
        placed->number = address->address.offset;
    } else if (address->op == IR_SLOT && assembly->rules->addresses_slots && fits_signed(address->address.offset, 24)) {
        placed->slot = 1 + address->address.base;
        placed->number = address->address.offset;
    } else {
        placed->position = add_register(assembly, mir_use(reg_of(selector, assembly->operands[index].value)));
    }
}

// The registers of one kind that the operand may take: the kind that holds its type, if the constraint allows that.
static RegSet candidates(const Assembly *assembly, uint32_t index) {
    const IrAsmOperand *source = &assembly->statement->operands[index];
    Reg named;
    if (source->register_name && assembly->rules->find_register(source->register_name, &named))
        return reg_bit(named);
    RegSet allowed = assembly->operands[index].constraint.registers;
    if (is_pair(assembly, index) && allowed & assembly->rules->general)
        return allowed & assembly->rules->general;
    RegSet natural = allowed & (ir_is_word(source->type) ? ~assembly->rules->vectors : assembly->rules->vectors);
    if (!allowed || source->type == IR_F80 || is_pair(assembly, index) ||
        ir_type_size(source->type) > (allowed & assembly->rules->vectors
                                          ? MAX(ir_vector_register_size(assembly->selector->function), 16)
                                          : word_size(assembly->selector)))
        reject_asm_operand(assembly, "cannot meet its constraint", index);
    return natural ? natural : allowed;
}

static bool is_left_to_allocator(const Assembly *assembly, uint32_t index, RegSet registers) {
    const Operand *operand = &assembly->operands[index];
    bool is_whole_kind = registers == assembly->rules->general || registers == assembly->rules->vectors;
    // A tied register could be shared with another input that has the same value.
    return is_whole_kind && !is_pair(assembly, index) && !(operand->constraint.is_early && operand->tied_input >= 0);
}

// Those of the registers that the operand can take, or that start a pair which it can.
static RegSet free_among(const Assembly *assembly, uint32_t index, RegSet registers, RegSet taken) {
    bool has_choice = !is_power_of_two(registers);
    registers &= has_choice ? ~taken : registers;
    if (!is_pair(assembly, index))
        return registers;
    RegSet starts = 0;
    REG_EACH (low, registers) {
        Reg high = assembly->rules->high_register((Reg)low);
        if (high < FIRST_VIRTUAL && (!has_choice || registers & reg_bit(high)))
            starts |= reg_bit((Reg)low);
    }
    return starts;
}

static void choose_register(Assembly *assembly, uint32_t index, RegSet registers) {
    Operand *operand = &assembly->operands[index];
    bool is_output = assembly->statement->operands[index].is_output;
    RegSet barred = assembly->clobbered | reg_bit(assembly->selector->rules->frame_pointer);
    RegSet unshared = free_among(assembly, index, registers, barred | assembly->inputs | assembly->outputs);
    // If it must, an input shares its register with an output that is written late.
    bool is_late = is_output && !operand->constraint.is_early && operand->tied_input < 0;
    barred |= (is_late ? 0 : assembly->inputs) | (is_output ? assembly->outputs : assembly->early_outputs);
    registers = unshared ? unshared : free_among(assembly, index, registers, barred);
    if (registers & assembly->selector->rules->caller_saved)
        registers &= assembly->selector->rules->caller_saved;
    if (!registers)
        reject_asm_operand(assembly, "finds no free register", index);
    Reg reg = first_reg(registers);
    RegSet chosen = reg_bit(reg) | (is_pair(assembly, index) ? reg_bit(assembly->rules->high_register(reg)) : 0);
    operand->is_chosen = true;
    assembly->placed[index].fixed = reg;
    assembly->outputs |= is_output ? chosen : 0;
    assembly->early_outputs |= is_output && operand->constraint.is_early ? chosen : 0;
    assembly->inputs |= !is_output || operand->tied_input >= 0 ? chosen : 0;
}

static ValueClass class_among(const Assembly *assembly, RegSet registers, unsigned size) {
    return registers & assembly->rules->vectors ? float_class(size) : integer_class(size);
}

static bool is_foreign(const Assembly *assembly, IrType type, RegSet registers) {
    return (ir_is_word(type) || ir_is_integer(type)) == ((registers & assembly->rules->vectors) != 0);
}

// The input in a register of the wanted kind.
static Reg input_register(Assembly *assembly, uint32_t index, RegSet registers) {
    Selector *selector = assembly->selector;
    Value value = assembly->operands[index].value;
    unsigned size = size_of(selector, value);
    if (type_of(selector, value) == IR_F80)
        reject_asm_operand(assembly, "cannot meet its constraint", index);
    Reg reg = reg_of(selector, value);
    if (!is_foreign(assembly, type_of(selector, value), registers))
        return reg;
    Reg moved = new_reg(selector, class_among(assembly, registers, size));
    emit(selector, make_unary(assembly->rules->move_across, size == 8 ? 8 : 4, moved, reg));
    return moved;
}

static void place_register(Assembly *assembly, uint32_t index) {
    Selector *selector = assembly->selector;
    const IrAsmOperand *source = &assembly->statement->operands[index];
    Operand *operand = &assembly->operands[index];
    AsmOperand *placed = &assembly->placed[index];
    RegSet registers = candidates(assembly, index);
    if (!operand->is_chosen && !is_left_to_allocator(assembly, index, registers))
        choose_register(assembly, index, registers);
    if (!source->is_output) {
        operand->reg = input_register(assembly, index, registers);
        placed->position = operand->is_chosen ? -1 : add_register(assembly, mir_use(operand->reg));
        return;
    }
    bool is_direct = operand->value && !is_foreign(assembly, source->type, registers);
    operand->reg = is_direct
                       ? reg_of(selector, operand->value)
                       : new_reg(selector, class_among(assembly, registers, placed->size >> is_pair(assembly, index)));
    MirRole role = operand->tied_input >= 0 ? MIR_TIED_DEF : operand->constraint.is_early ? MIR_EARLY_DEF : MIR_DEF;
    if (!operand->is_chosen)
        placed->position = add_register(assembly, (MirOperand){operand->reg, role});
    if (operand->tied_input < 0)
        return;
    Operand *input = &assembly->operands[operand->tied_input];
    input->reg = input_register(assembly, (uint32_t)operand->tied_input, registers);
    input->is_chosen = operand->is_chosen;
    assembly->placed[operand->tied_input].position = placed->position;
    assembly->placed[operand->tied_input].fixed = placed->fixed;
    if (!operand->is_chosen)
        add_register(assembly, mir_use(input->reg));
}

static unsigned general_registers_wanted(const Assembly *assembly, uint32_t index) {
    const Operand *operand = &assembly->operands[index];
    if (assembly->statement->operands[index].is_address)
        return op_of(assembly->selector, operand->value) != IR_SLOT;
    return operand->constraint.registers & assembly->rules->general ? 1 + is_pair(assembly, index) : 0;
}

// Where registers run short, inputs that may as well be in memory are put there.
static void relieve_registers(Assembly *assembly) {
    Selector *selector = assembly->selector;
    int spare = __builtin_popcountll(assembly->rules->general & ~assembly->clobbered &
                                     ~reg_bit(selector->rules->frame_pointer));
    for (uint32_t i = 0; i < assembly->statement->operand_count; i++)
        spare -= (int)general_registers_wanted(assembly, i);
    for (uint32_t i = assembly->statement->operand_count; i-- > 0 && spare < 0;) {
        const IrAsmOperand *source = &assembly->statement->operands[i];
        const Operand *operand = &assembly->operands[i];
        if (source->is_output || source->is_address || source->register_name || !operand->constraint.allows_memory ||
            !ir_is_word(source->type) || is_pair(assembly, i) || place_constant(assembly, i))
            continue;
        uint32_t slot = mir_add_slot(selector->mir, word_size(selector), word_size(selector));
        MirInstr store = {MIR_SPILL, .size = selector->word_size,
                          .operands = {mir_use(reg_of(selector, operand->value))}};
        emit(selector, store)->address = slot_address(slot, 0);
        assembly->placed[i] = (AsmOperand){ASM_IN_MEMORY, assembly->placed[i].size, .position = -1, .slot = 1 + slot};
        spare++;
    }
}

void place_asm_operands(Assembly *assembly) {
    const IrAsm *statement = assembly->statement;
    if (assembly->rules->addresses_slots)
        relieve_registers(assembly);
    for (uint32_t i = 0; i < statement->operand_count; i++) { // Those with no choice come first.
        bool is_bound =
            statement->operands[i].register_name || is_power_of_two(assembly->operands[i].constraint.registers);
        if (is_bound && !assembly->placed[i].slot && !statement->operands[i].is_address &&
            assembly->operands[i].constraint.tied_output < 0 &&
            (statement->operands[i].is_output || !place_constant(assembly, i)))
            choose_register(assembly, i, candidates(assembly, i));
    }
    for (uint32_t i = 0; i < statement->operand_count; i++) {
        const Operand *operand = &assembly->operands[i];
        if (assembly->placed[i].kind == ASM_STACKED || assembly->placed[i].slot || operand->constraint.tied_output >= 0)
            continue;
        if (statement->operands[i].is_address || operand->constraint.is_address) {
            place_memory(assembly, i);
        } else if (operand->constraint.flag >= 0) {
            assembly->placed[i].kind = ASM_FLAG;
        } else if (statement->operands[i].is_output || !place_constant(assembly, i)) {
            place_register(assembly, i);
        }
    }
}

static void take_output(Assembly *assembly, uint32_t index) {
    Selector *selector = assembly->selector;
    const Operand *operand = &assembly->operands[index];
    const AsmOperand *placed = &assembly->placed[index];
    if (placed->kind == ASM_FLAG) {
        assembly->rules->take_flag(selector, (unsigned)operand->constraint.flag, operand->value);
    } else if (placed->kind == ASM_IN_REGISTER && operand->reg != reg_of(selector, operand->value)) {
        emit(selector, make_unary(assembly->rules->move_across, placed->size == 8 ? 8 : 4,
                                  reg_of(selector, operand->value), operand->reg));
    }
}

Assembly read_asm(Selector *selector, const IrInstr *instr, const AsmRules *rules) {
    const IrAsm *statement = selector->function->asms.items[instr->aux];
    Assembly assembly = {.rules = rules, .selector = selector, .statement = statement};
    assembly.operands = NEW_ARRAY(selector->mir->arena, Operand, statement->operand_count);
    assembly.placed = NEW_ARRAY(selector->mir->arena, AsmOperand, statement->operand_count);
    read_clobbers(&assembly);
    read_operands(&assembly, instr);
    return assembly;
}

static void copy_chosen(Assembly *assembly, uint32_t index, bool is_input) {
    const Operand *operand = &assembly->operands[index];
    Reg fixed = assembly->placed[index].fixed;
    emit_copy(assembly->selector, is_input ? fixed : operand->reg, is_input ? operand->reg : fixed);
    if (!operand->high)
        return;
    Reg high = reg_of(assembly->selector, operand->high);
    fixed = assembly->rules->high_register(fixed);
    emit_copy(assembly->selector, is_input ? fixed : high, is_input ? high : fixed);
}

static void take_outputs(Assembly *assembly) {
    const IrAsm *statement = assembly->statement;
    for (uint32_t i = 0; i < statement->operand_count && statement->operands[i].is_output; i++)
        if (assembly->operands[i].is_chosen)
            copy_chosen(assembly, i, false);
    for (uint32_t i = 0; i < statement->operand_count && statement->operands[i].is_output; i++)
        if (!statement->operands[i].is_address && assembly->operands[i].value)
            take_output(assembly, i);
}

void emit_asm(Assembly *assembly) {
    Selector *selector = assembly->selector;
    const IrAsm *statement = assembly->statement;
    Reg stack_pointer = selector->rules->stack_pointer;
    SelectedAsm record = {statement, assembly->placed, .block = selector->block};
    if (statement->reports_label) {
        Reg number = reg_of(
            selector, result_of_root(selector, ir_asm_result_count(statement, selector->function->module->size_type)));
        record.label_position = add_register(assembly, mir_def(number));
    }
    // A variable that names the stack pointer only stands for it.
    for (uint32_t i = 0; i < statement->operand_count; i++)
        if (assembly->operands[i].is_chosen && !statement->operands[i].is_output &&
            assembly->placed[i].fixed != stack_pointer)
            copy_chosen(assembly, i, true);

    MirInstr machine = make(MIR_ASM, 0);
    machine.immediate = selector->frame->asms.count;
    machine.effects = mir_effects(selector->mir, assembly->inputs, assembly->outputs | assembly->clobbered);
    machine.flags = (assembly->inputs | assembly->outputs) & reg_bit(stack_pointer) ? MIR_NEEDS_FRAME : 0;
    mir_set_operand_list(selector->mir, &machine, assembly->registers.items, assembly->registers.count);
    emit(selector, machine);
    VEC_PUSH(selector->mir->arena, selector->frame->asms, record);
    selector->asm_writes |= assembly->outputs | assembly->clobbered;
    take_outputs(assembly);
}
