// The allocator gives a register back as soon as it can, so that unrelated chains of instructions come to share it, and
// no order can overlap them. Before scheduling, this moves values that live within a block to registers that the
// function has no other use for:
//
//     ldr w3, [x0];  add w1, w1, w3;  ldr w3, [x2]    =>    ldr w9, [x0];  add w1, w1, w9;  ldr w3, [x2]
//
// A value is known to be dead where its register is written again, so no analysis of liveness is needed.
#include "codegen/machine.h"
#include "codegen/schedule.h"

// How far the end of a value is sought, which keeps this linear.
enum { LONGEST_LIFE = 32 };

typedef struct {
    MirFunction *function;
    RegSet idle;                       // Named by no instruction before renaming, and not to be saved.
    uint32_t free_from[FIRST_VIRTUAL]; // For each of those, the instruction from which it is free again.
    uint32_t clock;                    // Counts the instructions of all blocks.
} Renamer;

static RegSet find_idle_registers(const MirFunction *function) {
    RegSet named = function->frame.reserved | function->target->callee_saved;
    MIR_EACH_BLOCK (block, function) {
        MIR_EACH_INSTR (instr, block) {
            named |= function->effects.items[instr->effects].reads;
            MIR_EACH_OPERAND (operand, function, instr)
                named |= operand->role ? reg_bit(operand->reg) : 0;
        }
    }
    return ~named;
}

static RegSet peers_of(const MachineTarget *target, Reg reg) {
    for (unsigned i = 0; i < target->class_count; i++)
        if (target->classes[i].members & reg_bit(reg))
            return target->classes[i].members;
    return 0;
}

static bool is_fixed(const MirFunction *function, const MirInstr *instr) {
    MirTraits traits = function->target->describe(instr);
    return instr->effects || instr->flags & MIR_HAS_LIST || traits.is_barrier || traits.is_choosy;
}

// The instruction that next gives the register a value of its own, or null if renaming cannot get that far.
static MirInstr *find_end(const MirFunction *function, MirInstr *definition, const MirInstr *limit, Reg reg) {
    for (MirInstr *instr = definition + 1; instr < limit && !is_fixed(function, instr); instr++) {
        if (!mir_is_def(instr->operands[0]) || instr->operands[0].reg != reg || instr->operands[0].role == MIR_TIED_DEF)
            continue;
        // What is computed from the old value must wait for it anyway.
        bool continues = false;
        for (unsigned i = 1; i < MIR_OPERAND_COUNT; i++)
            continues |= instr->operands[i].role == MIR_USE && instr->operands[i].reg == reg;
        if (!continues)
            return instr;
    }
    return NULL;
}

static void rename_value(Renamer *renamer, MirInstr *definition, const MirInstr *limit) {
    Reg old = definition->operands[0].reg;
    RegSet choices = peers_of(renamer->function->target, old) & renamer->idle;
    MirInstr *end = choices ? find_end(renamer->function, definition, limit, old) : NULL;
    if (!end)
        return;
    Reg new = first_reg(choices);
    REG_EACH (reg, choices)
        new = renamer->free_from[reg] < renamer->free_from[new] ? (Reg)reg : new;
    if (renamer->free_from[new] > renamer->clock)
        return;
    renamer->free_from[new] = renamer->clock + (uint32_t)(end - definition);
    renamer->function->frame.written |= reg_bit(new);
    definition->operands[0].reg = new;
    for (MirInstr *instr = definition + 1; instr < end; instr++)
        MIR_EACH_OPERAND (operand, renamer->function, instr)
            if (operand->role && operand->reg == old)
                operand->reg = new;
}

void spread_over_idle_registers(MirFunction *function) {
    const float loop_frequency = 1.5f;
    Renamer renamer = {function, .idle = find_idle_registers(function)};
    MIR_EACH_BLOCK (block, function) {
        if (block->is_cold || block->frequency < loop_frequency)
            continue;
        MIR_EACH_INSTR (instr, block) {
            MirOperand result = instr->operands[0];
            if (!is_fixed(function, instr) && result.role == MIR_DEF && !(renamer.idle & reg_bit(result.reg)))
                rename_value(&renamer, instr, MIN(mir_terminator(block), instr + LONGEST_LIFE));
            renamer.clock++;
        }
    }
}
