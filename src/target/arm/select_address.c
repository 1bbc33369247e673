// Addresses: a base with an offset or with an index, and symbols as the kind of output demands.
//
// A symbol's address is a floating constant, which all accesses to an object share and the allocator keeps out of
// loops.
#include "target/arm/select.h"

// `movw` and `movt` hold no more of an addend. It also leaves room for a slot's own offset.
enum { LARGEST_ANCHOR_OFFSET = INT16_MAX };

static bool is_small_offset(int64_t offset) {
    return offset >= -LARGEST_ANCHOR_OFFSET && offset <= LARGEST_ANCHOR_OFFSET;
}

static Reg symbol_constant(Selector *selector, const IrSymbol *symbol, int32_t offset, ArmModifier modifier) {
    uint64_t key = ((uint64_t)symbol->index + 1) << 37 | (uint64_t)modifier << 32 | (uint32_t)offset;
    MapValue *known = map_slot(selector->mir->arena, &((ArmSelector *)selector)->symbol_constants, key);
    if (!known->number) {
        MirInstr definition = make(ARM_ADDRESS, 4);
        definition.address = symbol_address(symbol, offset, modifier);
        known->number = mir_new_constant(selector->mir, CLASS_INT32, definition);
        selector->mir->virtuals.items[known->number].is_dear = true;
    }
    return (Reg)known->number;
}

// A missing weak symbol is at address zero, which is at no fixed distance from the code.
static bool is_direct(const Selector *selector, const IrSymbol *symbol) {
    return !is_position_independent(selector) ||
           (ir_binds_locally(selector->function->module, symbol) && !symbol->is_ifunc &&
            (symbol->is_defined || symbol->linkage != IR_WEAK));
}

// The offset must be zero unless the symbol is direct.
Reg arm_symbol_register(Selector *selector, const IrSymbol *symbol, int32_t offset) {
    return symbol_constant(selector, symbol, offset, is_direct(selector, symbol) ? ARM_PLAIN : ARM_GOT);
}

Reg arm_offset_register(Selector *selector, Reg base, int32_t offset) {
    if (!offset)
        return base;
    Reg sum = new_word(selector);
    mir_set_base(emit(selector, make_def(ARM_ADDRESS, 4, sum)), base, offset);
    return sum;
}

// What no constant gives is computed anew for each user, from one without the offset.
Reg arm_address_constant(Selector *selector, Value value) {
    const IrInstr *instr = instr_of(selector, value);
    int32_t offset = (int32_t)instr->address.offset;
    int32_t held = is_small_offset(offset) ? offset : 0;
    Reg constant;
    if (instr->op == IR_GLOBAL) {
        const IrSymbol *symbol = ir_symbol_of(selector->function, instr);
        held = is_direct(selector, symbol) ? held : 0;
        constant = arm_symbol_register(selector, symbol, held);
    } else {
        MirInstr definition = make(ARM_ADDRESS, 4);
        definition.address = slot_address(instr->address.base, held);
        constant = mir_new_constant(selector->mir, CLASS_INT32, definition);
    }
    if (held == offset)
        selector->values[value].reg = constant;
    return arm_offset_register(selector, constant, offset - held);
}

static bool is_near_offset(const Selector *selector, const MirInstr *access, int64_t offset) {
    return is_small_offset(offset) && arm_near_offset(access->op, (int32_t)offset, selects_thumb(selector)) == offset;
}

void arm_set_block_address(Selector *selector, MirInstr *access, Value pointer, int32_t offset) {
    const IrInstr *instr = instr_of(selector, pointer);
    int64_t number;
    if (instr->op == IR_SLOT && is_small_offset(instr->address.offset) && is_small_offset(offset))
        access->address = slot_address(instr->address.base, (int32_t)instr->address.offset + offset);
    else if (instr->op == IR_GLOBAL && is_small_offset(instr->address.offset) &&
             is_near_offset(selector, access, instr->address.offset + offset))
        mir_set_base(access, arm_symbol_register(selector, ir_symbol_of(selector->function, instr), 0),
                     (int32_t)instr->address.offset + offset);
    else if (instr->op == IR_PTRADD && get_immediate(selector, instr->arg[1], &number) &&
             is_near_offset(selector, access, number + offset) && is_worth_taking(selector, pointer, 0))
        arm_set_block_address(selector, access, instr->arg[0], (int32_t)(number + offset));
    else if (instr->op == IR_PARAM && is_passed_by_memory(selector, instr) && is_small_offset(offset) &&
             get_incoming_address(selector, instr, &access->address))
        access->address.offset += offset;
    else
        mir_set_base(access, reg_of(selector, pointer), offset);
}

void arm_emit_access(Selector *selector, MirInstr access) {
    int32_t offset = access.address.offset;
    int32_t near = arm_near_offset(access.op, offset, selects_thumb(selector));
    if (access.address.kind == MIR_AT_REGISTERS && near != offset && access.operands[MIR_BASE].reg != ARM_SP)
        mir_set_base(&access, arm_offset_register(selector, access.operands[MIR_BASE].reg, offset - near), near);
    emit(selector, access);
}

static unsigned largest_index_shift(const Selector *selector, const MirInstr *access) {
    return selects_thumb(selector) ? 3 : arm_form(access) == ARM_FORM_ACCESS ? ARM_SHIFT_COUNT_MASK : 0;
}

static bool set_indexed(Selector *selector, MirInstr *access, Value pointer) {
    const IrInstr *instr = instr_of(selector, pointer);
    if (arm_form(access) == ARM_FORM_FLOAT_ACCESS || instr->op != IR_PTRADD ||
        op_of(selector, instr->arg[1]) == IR_CONST || selector->values[pointer].reg ||
        !is_worth_taking(selector, pointer, 0))
        return false;
    // An addition would take in the shift that the access cannot, or the product, and is then the only instruction.
    Shifted index = arm_match_shifted(selector, instr->arg[1]);
    if (index.shift > largest_index_shift(selector, access) || covers(selector, instr->arg[1], IR_MUL))
        return false;
    mir_set_base(access, reg_of(selector, instr->arg[0]), 0);
    if (!selects_thumb(selector) && !index.shift && covers(selector, index.value, IR_NEG)) {
        index.value = instr_of(selector, index.value)->arg[0];
        access->address.modifier = ARM_MINUS_INDEX;
    }
    access->operands[MIR_INDEX] = use_of(selector, index.value);
    access->scale = index.shift;
    return true;
}

void arm_set_address(Selector *selector, MirInstr *access, Value pointer, int32_t offset) {
    if (offset != 0 || !set_indexed(selector, access, pointer))
        arm_set_block_address(selector, access, pointer, offset);
}

// A microcontroller has no register for it.
static Reg thread_pointer(Selector *selector) {
    if (!has_feature(selector, ARM_PROFILE_M))
        return mir_new_constant(selector->mir, CLASS_INT32, make(ARM_MRC_THREAD, 4));
    Reg pointer = new_word(selector);
    arm_call_helper(selector, "__aeabi_read_tp", NULL, 0);
    emit_copy(selector, pointer, ARM_R0);
    return pointer;
}

void arm_select_thread_address(Selector *selector, const IrInstr *instr, Reg result) {
    const IrSymbol *symbol = thread_symbol(selector, instr);
    IrTlsModel model = tls_model(selector, symbol);
    if (model < IR_INITIAL_EXEC) {
        Reg entries = symbol_constant(selector, symbol, 0, ARM_TLS_PAIR);
        arm_call_helper(selector, "__tls_get_addr", &entries, 1);
        emit_copy(selector, result, ARM_R0);
        return;
    }
    Reg distance = symbol_constant(selector, symbol, 0, model == IR_LOCAL_EXEC ? ARM_TLS_OFFSET : ARM_TLS_ENTRY);
    emit_binary(selector, ARM_ADD, 4, result, thread_pointer(selector), distance);
}
