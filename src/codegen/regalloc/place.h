// What both allocators share: the places that hold values, and the instructions that move values between them.
#pragma once

#include "codegen/machine.h"
#include "support/diagnostics.h"

// A physical register, or FIRST_SLOT_PLACE plus the index of a slot.
typedef uint32_t Place;
enum { FIRST_SLOT_PLACE = FIRST_VIRTUAL };

static inline bool is_register(Place place) {
    return place < FIRST_SLOT_PLACE;
}

static inline MirAddress slot_address(Place slot) {
    return (MirAddress){.anchor = slot - FIRST_SLOT_PLACE, .kind = MIR_AT_SLOT};
}

static inline Place new_spill_slot(MirFunction *function, unsigned size) {
    uint32_t slot = mir_add_slot(function, size, MIN(size, function->frame.spill_alignment));
    function->slots.items[slot].is_spill = true;
    return FIRST_SLOT_PLACE + slot;
}

static inline const RegisterClass *class_of(const MirFunction *function, Reg reg) {
    return &function->target->classes[function->virtuals.items[reg].class];
}

static inline bool is_constant(const MirFunction *function, Reg reg) {
    return function->virtuals.items[reg].constant;
}

static inline RegSet barred_registers(const MirFunction *function, const MirInstr *instr, unsigned operand) {
    const MachineTarget *target = function->target;
    return target->barred_registers && !(instr->flags & MIR_HAS_LIST) ? target->barred_registers(instr, operand) : 0;
}

// At least one of the places is a register.
static inline MirInstr move_instr(Place to, Place from, unsigned size) {
    if (!is_register(to))
        return (MirInstr){MIR_SPILL, .size = (uint8_t)size, .operands = {mir_use(from)}, .address = slot_address(to)};
    if (!is_register(from))
        return (MirInstr){MIR_RELOAD, .size = (uint8_t)size, .operands = {mir_def(to)}, .address = slot_address(from)};
    return (MirInstr){MIR_COPY, .size = (uint8_t)size, .operands = {mir_def(to), mir_use(from)}};
}

static inline bool is_idle_copy(const MirInstr *instr) {
    return instr->op == MIR_COPY && instr->operands[0].reg == instr->operands[1].reg;
}

static inline MirInstr constant_instr(const MirFunction *function, Reg to, Reg constant) {
    MirInstr instr = function->constants.items[function->virtuals.items[constant].constant - 1];
    instr.operands[0].reg = to;
    return instr;
}

// Turns a copy of a constant into the constant's definition.
static inline void absorb_constant(const MirFunction *function, MirInstr *copy) {
    IrLocation location = copy->location;
    *copy = constant_instr(function, copy->operands[0].reg, copy->operands[1].reg);
    copy->location = location;
}

// Only inline assembly can ask for that many at once.
static inline _Noreturn void report_too_few_registers(const MirFunction *function, const MirInstr *instr) {
    fatal_error(function->context, ir_source_location(function->ir->module, instr->location),
                "'asm' needs more registers than there are");
}

// For -fverify: says that `place` holds the register `value` here (MIR_CLAIM_USE), or does from here on
// (MIR_CLAIM_DEF).
static inline MirInstr claim_instr(MirOp op, Reg value, Place place) {
    return (MirInstr){(uint16_t)op, .address.anchor = place, .immediate = value};
}

// Proves the claims, then removes them and idle copies. The phis and predecessors must still be there.
void check_allocation(MirFunction *function);
