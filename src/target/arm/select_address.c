// Addresses: a base with an offset or with an index, and symbols as the kind of output demands.
//
// A symbol's address is a floating constant, which all accesses to an object share and the allocator keeps out of
// loops.
#include "target/arm/select.h"

// `movw` and `movt` hold no more of an addend. It also leaves room for a slot's own offset.
enum { LARGEST_ANCHOR_OFFSET = INT16_MAX };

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

// `movw` and `movt` can hold any address.
static bool is_direct(const Selector *selector, const IrSymbol *symbol) {
    return !is_position_independent(selector) || is_at_fixed_distance(selector, symbol);
}

// The offset must be zero unless the symbol is direct.
Reg arm_symbol_register(Selector *selector, const IrSymbol *symbol, int32_t offset) {
    return symbol_constant(selector, symbol, offset, is_direct(selector, symbol) ? ARM_PLAIN : ARM_GOT);
}

Reg arm_offset_register(Selector *selector, Reg base, int64_t offset) {
    if (!offset)
        return base;
    Reg sum = new_word(selector);
    mir_set_base(emit(selector, make_def(ARM_ADDRESS, 4, sum)), base, (int32_t)offset);
    return sum;
}

static bool is_near_offset(const Selector *selector, const MirInstr *access, int64_t offset) {
    return is_within_reach(selector, offset) &&
           arm_near_offset(access->op, (int32_t)offset, selects_thumb(selector)) == offset;
}

const AddressRules arm_address_rules = {
    .address = ARM_ADDRESS,
    .largest_reach = LARGEST_ANCHOR_OFFSET,
    .is_direct = is_direct,
    .symbol_register = arm_symbol_register,
    .offset_register = arm_offset_register,
    .is_near_offset = is_near_offset,
};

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
    if (arm_form(access) == ARM_FORM_FLOAT_ACCESS || !is_worth_indexing(selector, pointer))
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
        set_block_address(selector, access, pointer, offset);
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
