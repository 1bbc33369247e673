// What the steps of AArch64 code generation share: selection, then allocation (src/codegen), then finishing.
#pragma once

#include "codegen/frame_needs.h"
#include "codegen/machine.h"
#include "target/aarch64/instructions.h"
#include "target/aarch64/registers.h"

// Operations that stay whole until the registers are allocated, and then become one or more instructions.
enum {
    A64_CONSTANT =
        A64_OPCODE_COUNT, // d = the immediate's bits, in a register of either kind; twice, in one of 16 bytes.
    A64_ADDRESS,          // d = the address: in the frame, of a table, of a symbol or from its A64_GOT entry.
    A64_ADD_CONSTANT,     // d = n + the immediate.
    A64_TLS_OFFSET,       // x0 = how far the symbol is from the thread pointer, by its descriptor.
    A64_RETURN_ADDRESS,
    A64_UPDATE_LOOP, // d = *base; *base = d op n. `condition` is the IrUpdate, `scale` the ordering.
    A64_SWAP_LOOP,   // d = *base; if (d == n) *base = m.
    A64_OPERATION_COUNT,
};

// The vectors whose 16-bit lanes can be one factor of a product: v0 to v15.
enum { A64_CLASS_LOW_VECTOR = CLASS_COUNT };

// More conditions for MIR_BRANCH, which test operand 0 and not the flags. `scale` is the bit.
enum { A64_IF_ZERO = A64_CONDITION_COUNT, A64_IF_NONZERO, A64_IF_BIT_CLEAR, A64_IF_BIT_SET };

// An access's flag: it is volatile or atomic, and so is neither moved nor joined with another.
enum { A64_EXACT = MIR_TARGET_FLAG };

// Reaches the locals when they are over-aligned and the stack pointer moves.
enum { A64_LOCALS_POINTER = 28 };

void a64_select(MirFunction *mir);
MirTraits a64_describe(const MirInstr *instr);
bool a64_writes_flags(const MirInstr *instr);
void a64_finish(MirFunction *function);

// The steps of a64_finish.

// Emits the instructions for a shared or a pseudo-operation, or for an access whose offset may be out of reach.
// Addresses in the frame have a base register by now.
void a64_expand(MirFunction *function, const MirInstr *instr, Reg scratch);
// Joins neighbouring accesses into pairs, and steps of a base register into the accesses beside them.
void a64_apply_peepholes(const MirFunction *function, MirBlock *block);
// Makes each conditional branch that may not reach its block skip a jump instead.
void a64_relax_branches(MirFunction *function);

// In bytes.
uint32_t a64_longest_asm(const MirFunction *function, const MirInstr *instr);
// How many instructions put the number in a register.
unsigned a64_constant_cost(uint64_t bits, unsigned size);

static inline bool a64_is_arithmetic_immediate(uint64_t number) {
    return number <= 0xfff || (number & ~(uint64_t)0xfff000) == 0;
}

static inline bool a64_is_access(unsigned op) {
    return op == A64_LDR || op == A64_STR || op == A64_LDRS32 || op == A64_LDRS64;
}

// Whether `ldp` and `stp` can have the offset.
static inline bool a64_is_pair_offset(int64_t offset, unsigned size) {
    return offset % size == 0 && fits_signed(offset / size, 7);
}
