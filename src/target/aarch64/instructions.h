// The AArch64 instruction table, which drives the encoder and the printer.
//
// Each MirInstr is one instruction of four bytes, whose immediates and distances fit. Its operands 0 to 3 are the
// registers that the architecture calls d, n, m and a; an absent one is the zero register. `size` is 4 or 8 for
// integers, and the bytes of a float or of an access to memory.
#pragma once

#include "codegen/mir.h"
#include "target/vfp_immediate.h"

// A family of encodings, and what it takes from the MirInstr.
typedef enum {
    A64_FORM_FIXED,          // Nothing.
    A64_FORM_ARITHMETIC,     // d, n, and m under A64Shift `condition` by `scale`; or the immediate, or a symbol's part.
    A64_FORM_LOGIC,          // Likewise; the immediate is the mask itself.
    A64_FORM_MOVE,           // d, n; either may be sp.
    A64_FORM_WIDE_MOVE,      // d, 16 bits of immediate, shifted by `scale`.
    A64_FORM_BIT_FIELD,      // d, n (operand 2 if d is tied), immr in `scale`, imms in the immediate.
    A64_FORM_EXTRACT,        // d, n, m, the immediate.
    A64_FORM_UNARY,          // d, n
    A64_FORM_BINARY,         // d, n, m
    A64_FORM_CHECKSUM,       // d and n of 32 bits, m of `size` bytes.
    A64_FORM_MULTIPLY,       // d, n, m, a
    A64_FORM_SELECT,         // d, n, m, the condition.
    A64_FORM_COMPARE_IF,     // n, m or the immediate, the condition, and in `scale` the flags if that fails.
    A64_FORM_ACCESS,         // d, the address. An index has A64_LSL, A64_UXTW or A64_SXTW in `condition`, by `scale`.
    A64_FORM_PAIR,           // d, n, a base and an offset.
    A64_FORM_PREFETCH,       // The immediate, a base and an offset.
    A64_FORM_PAGE,           // d, a symbol.
    A64_FORM_ORDERED,        // d, a base.
    A64_FORM_EXCLUSIVE,      // d for the status, n, a base.
    A64_FORM_SWAP_IF,        // d is expected and becomes the old value, n is new; a base; A64_ACQUIRE... in `scale`.
    A64_FORM_UPDATE,         // d is the old value, n the operand; likewise.
    A64_FORM_JUMP,           // A block or a symbol. With no address, these four go as far as the immediate says.
    A64_FORM_BRANCH_IF,      // The condition, a block.
    A64_FORM_BRANCH_ZERO,    // d, a block.
    A64_FORM_BRANCH_BIT,     // d, the bit in `scale`, a block.
    A64_FORM_INDIRECT,       // d; for A64_TLSDESC_CALL, a symbol too.
    A64_FORM_THREAD,         // d
    A64_FORM_TRAP,           // The immediate.
    A64_FORM_UNARY_FLOAT,    // d, n
    A64_FORM_BINARY_FLOAT,   // d, n, m
    A64_FORM_FUSED,          // d, n, m, a
    A64_FORM_MOVE_FLOAT,     // d, n, one or both of them vector registers.
    A64_FORM_FLOAT_CONSTANT, // d, the float's bits in the immediate.
    A64_FORM_COMPARE_FLOAT,  // n, m or zero.
    A64_FORM_SELECT_FLOAT,   // d, n, m, the condition.
    A64_FORM_RESIZE_FLOAT,   // d, and n of `scale` bytes, as in the next two.
    A64_FORM_TO_FLOAT,
    A64_FORM_TO_INTEGER,
    A64_FORM_NEON, // See neon.h.
    A64_FORM_COUNT
} A64Form;

// In the hardware's order, so `condition ^ 1` is the opposite.
// clang-format off
typedef enum {
    A64_EQ, A64_NE, A64_HS, A64_LO, A64_MI, A64_PL, A64_VS, A64_VC, A64_HI, A64_LS, A64_GE, A64_LT, A64_GT, A64_LE,
    A64_CONDITION_COUNT
} A64Condition;

typedef enum {
    A64_LSL, A64_LSR, A64_ASR, A64_ROR,
    A64_UXTB, A64_UXTH, A64_UXTW, A64_UXTX, A64_SXTB, A64_SXTH, A64_SXTW, A64_SXTX,
    A64_SHIFT_COUNT
} A64Shift;
// clang-format on

enum { A64_ACQUIRE = 1, A64_RELEASE = 2 };

// A MirAddress's modifier. Those from A64_LO12 on take a part of a symbol's address, as in assembly.
typedef enum {
    A64_PLAIN,
    A64_PRE_INDEX,
    A64_POST_INDEX,
    A64_LO12,
    A64_GOT,
    A64_GOT_LO12,
    A64_GOTTPREL,
    A64_GOTTPREL_LO12,
    A64_TPREL_HI12,
    A64_TPREL_LO12,
    A64_TLSDESC,
    A64_TLSDESC_LO12,
    A64_MODIFIER_COUNT
} A64Modifier;

typedef struct {
    const char *mnemonic;
    uint32_t bits; // With all fields zero, for the smallest size that it has, and in its form with registers.
    uint8_t form;  // A64Form
} A64InstructionInfo;

typedef enum {
    A64_BEFORE_FIRST = MIR_FIRST_TARGET_OP - 1,
#define X(name, mnemonic, form, bits) A64_##name,
#include "target/aarch64/instructions.def"
#undef X
#define X(name, ...) NEON_##name,
#include "target/aarch64/neon.def"
#undef X
    A64_OPCODE_COUNT,
    A64_FIRST_NEON = NEON_ADD
} A64Opcode;

extern const A64InstructionInfo a64_instructions[A64_OPCODE_COUNT];
extern const char *const a64_condition_names[A64_CONDITION_COUNT];

// The field that stands for the low `size` bytes of `bits`, or A64_NO_FIELD.
enum { A64_NO_FIELD = -1 };
int a64_logical_field(uint64_t bits, unsigned size);

static inline bool a64_is_logical_immediate(uint64_t bits, unsigned size) {
    return a64_logical_field(bits, size) != A64_NO_FIELD;
}

static inline bool a64_is_float_immediate(uint64_t bits, unsigned size) {
    return vfp_immediate_field(bits, size) != VFP_NO_FIELD;
}
