// What the steps of ARM code generation share: selection, then allocation (src/codegen), then finishing.
#pragma once

#include "codegen/frame_needs.h"
#include "codegen/machine.h"
#include "target/arm/instructions.h"
#include "target/arm/registers.h"
#include "target/arm/target.h"

// Operations that stay whole until the registers are allocated, and then become one or more instructions.
enum {
    ARM_CONSTANT = ARM_OPCODE_COUNT, // d = the immediate's bits, in a register of either kind.
    ARM_ADDRESS,                     // d = the address: a base plus any offset, or a symbol under its modifier.
    ARM_SELECT,   // d = the condition ? m : n. An absent n is the immediate's low word, an absent m its high one.
    ARM_MOVE,     // d = n, where one is reserved or the two are of different kinds.
    ARM_GET_HIGH, // d = the float in the high half of m.
    ARM_SET_HIGH, // d = n, which is tied, with the float m in its high half.
    // d = *base; *base = n = d op index. m is for the status, and the immediate is the IrUpdate.
    ARM_UPDATE_LOOP,
    ARM_SWAP_LOOP,      // d = *base; if (d == m) *base = index. n is for the status.
    ARM_PAIR_SWAP_LOOP, // The same for two words, in the registers below. It compares only if the immediate is set.
    ARM_OPERATION_COUNT,
};

// In the Arm set a pair is an even register and the next, which the allocator cannot promise.
enum { ARM_PAIR_OLD = 0, ARM_PAIR_NEW = 2, ARM_PAIR_EXPECTED = 4, ARM_PAIR_BASE = 6, ARM_PAIR_STATUS = ARM_LR };

// Reaches the locals when they are over-aligned and the stack pointer moves.
enum { ARM_LOCALS_POINTER = 10 };

// A Thumb jump table with more entries than this is a row of branches, and its index is in bytes.
enum { ARM_LONGEST_DISTANCE_TABLE = 16384 };

// Each set's own, as in gcc. A function whose `asm` needs that register takes the other.
enum { THUMB_FRAME_POINTER = 7, ARM_FRAME_POINTER = 11 };

void arm_select(MirFunction *mir);
MirTraits arm_describe(const MirInstr *instr);
bool arm_writes_flags(const MirInstr *instr);
void arm_finish(MirFunction *function);

// The part of an offset that the access can hold. The rest is a round number.
int32_t arm_near_offset(unsigned op, int32_t offset, bool is_thumb);
// Whether one instruction puts the number in a register.
bool arm_is_cheap_constant(uint32_t number, bool is_thumb);

// The steps of arm_finish.

typedef struct {
    MirFunction *function;
    IrLocation location;
    uint8_t condition; // Of all that is made.
    bool is_thumb;
    bool has_scratch; // ip is free.
} ArmExpansion;

// Emits the instructions for a shared or a pseudo-operation, or for an access whose offset may be out of reach.
// Addresses in the frame have a base register by now.
void arm_expand(ArmExpansion expansion, const MirInstr *instr);
// As much of the amount as one `add` or `sub` takes.
uint32_t arm_addable_part(uint32_t amount, bool is_thumb);
void arm_emit_addition(ArmExpansion expansion, Reg d, Reg n, int32_t number);
// A push or a pop, of either kind of register.
void arm_emit_list(ArmExpansion expansion, ArmOpcode op, RegSet registers);
// Joins neighbouring accesses into pairs, and steps of a base register into the accesses beside them.
void arm_join_accesses(MirFunction *function);
// Makes short blocks conditional, in place of the branches around them.
void arm_predicate_blocks(MirFunction *function);
// Lets instructions set the flags where that spares a comparison, or allows a short encoding.
void arm_use_flags(MirFunction *function);
// Adds the `it` instructions and the pools of literals.
void arm_place_literals(MirFunction *function);
// Gives each branch, load of a literal and jump table the shortest form that reaches.
void arm_relax(MirFunction *function);

// In bytes, as long as the instruction's form may still change.
uint32_t arm_longest_asm(const MirFunction *function, const MirInstr *instr);
uint32_t arm_longest_size(const MirFunction *function, const MirInstr *instr);
// Whether the next instruction never runs after this one.
bool arm_leaves(const MirInstr *instr);

// A number for a label within a block.
static inline Block arm_new_label(MirFunction *function) {
    return function->blocks.count + function->inner_label_count++;
}

static inline bool arm_is_access(const MirInstr *instr) {
    return instr->op >= ARM_LDR && instr->op <= ARM_PLD;
}

static inline bool arm_compares_with_zero(const MirInstr *instr) {
    return instr->op == ARM_CMP && !instr->condition && !instr->operands[2].role && instr->immediate == 0;
}

static inline bool uses_thumb(const MirFunction *function) {
    return arm_is_thumb(&function->ir->options);
}
