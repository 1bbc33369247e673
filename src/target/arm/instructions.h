// The ARM instruction table, which drives the printer and the encoders of both instruction sets.
//
// Each MirInstr is one instruction, whose immediates and distances fit. Its operands 0 to 3 are the registers that the
// architecture calls d, n, m and a. Any instruction runs only if its `condition` holds. One with a single source takes
// it from m, which leaves n for the old value of a tied d.
#pragma once

#include "codegen/mir.h"

// A family of encodings, and what it takes from the MirInstr.
typedef enum {
    ARM_FORM_FIXED,           // Nothing.
    ARM_FORM_DATA,            // d, n, and m shifted by `scale` or else the immediate. The row may lack d or n.
    ARM_FORM_SHIFT,           // d, n, m
    ARM_FORM_HALFWORD,        // d, and 16 bits of immediate or a symbol.
    ARM_FORM_MULTIPLY,        // d, n, m and perhaps a.
    ARM_FORM_LONG,            // d and n are the low and the high word; m, a.
    ARM_FORM_UNARY,           // d, m
    ARM_FORM_EXTEND,          // d, m and perhaps n, which is added.
    ARM_FORM_EXTRACT,         // d, m, the lowest bit in `scale`, the width in the immediate.
    ARM_FORM_INSERT,          // Likewise, perhaps with no m.
    ARM_FORM_ACCESS,          // d, the address. `scale` shifts an index left. `size` is that of the data.
    ARM_FORM_SHORT_ACCESS,    // Likewise, but that in the Arm set it has a short offset and shifts nothing.
    ARM_FORM_PAIR,            // d, n, a base and an offset.
    ARM_FORM_LITERAL,         // d, a label. `size` is that of the instruction, as in the next two.
    ARM_FORM_JUMP,            // A label or a symbol. `scale` is set if an `it` gives the condition.
    ARM_FORM_BRANCH_ZERO,     // d, a label.
    ARM_FORM_LOAD_EXCLUSIVE,  // d and perhaps n, a base.
    ARM_FORM_STORE_EXCLUSIVE, // d for the status, n and perhaps m, a base.
    ARM_FORM_LIST,            // The immediate is a RegSet.
    ARM_FORM_INDIRECT,        // m
    ARM_FORM_TABLE,           // m
    ARM_FORM_IF_THEN,         // The first condition in `scale`, and the hardware's mask in the immediate.
    ARM_FORM_THREAD,          // d
    ARM_FORM_FLOAT,           // d, m and perhaps n, of `size` bytes. A comparison with no m is with zero.
    ARM_FORM_ACCUMULATE,      // d, m, a
    ARM_FORM_CONVERT,         // d of `size` bytes, m of `scale` bytes.
    ARM_FORM_FLOAT_CONSTANT,  // d, the float's bits in the immediate.
    ARM_FORM_TRANSFER,        // One float register and one or two general ones.
    ARM_FORM_FLOAT_ACCESS,    // d, and a base with an offset, or a label.
    ARM_FORM_FLOAT_LIST,      // The immediate is a RegSet with no gap.

    // What stands between instructions.
    ARM_FORM_LABEL, // The address is the label.
    ARM_FORM_ALIGN, // To four bytes.
    ARM_FORM_WORD,  // The immediate; or a symbol, less the value of pc at the label in the immediate if there is one.
    ARM_FORM_DISTANCE, // `size` bytes: how many halfwords a label lies behind the one in the immediate.
    ARM_FORM_COUNT
} ArmForm;

// Two more than in the hardware, so that zero is no condition and `condition ^ 1` is the opposite.
// clang-format off
typedef enum {
    ARM_ALWAYS,
    ARM_EQ = 2, ARM_NE, ARM_HS, ARM_LO, ARM_MI, ARM_PL, ARM_VS, ARM_VC, ARM_HI, ARM_LS, ARM_GE, ARM_LT, ARM_GT, ARM_LE,
    ARM_CONDITION_COUNT
} ArmCondition;
// clang-format on

// A shift is one of these plus its count.
enum { ARM_BY_LSL = 0, ARM_BY_LSR = 32, ARM_BY_ASR = 64, ARM_BY_ROR = 96, ARM_SHIFT_COUNT_MASK = 31 };

enum {
    ARM_SETS_FLAGS = MIR_TARGET_FLAG, // The suffix `s`.
    ARM_ALIGNED = MIR_TARGET_FLAG,    // For an access: its address is a multiple of four.
    ARM_EXACT = MIR_TARGET_FLAG << 1, // An access that is volatile or atomic, and so is neither moved nor joined.
};

// A MirAddress's modifier.
typedef enum {
    ARM_PLAIN,
    ARM_PRE_INDEX,
    ARM_POST_INDEX,
    ARM_MINUS_INDEX,
    ARM_GOT,        // Not the symbol, but its entry in the global offset table,
    ARM_TLS_PAIR,   // or the two entries that __tls_get_addr takes,
    ARM_TLS_ENTRY,  // or the one with its distance from the thread pointer,
    ARM_TLS_OFFSET, // or that distance itself.
    ARM_MODIFIER_COUNT
} ArmModifier;

typedef struct {
    const char *mnemonic;
    const char *operands; // A letter for each: see print.c.
    // With all fields zero, in the form with registers; 0 if there is none. Floats have one encoding for both sets.
    uint32_t arm, thumb;
    uint16_t narrow;
    uint8_t form; // ArmForm
} ArmInstructionInfo;

typedef enum {
    ARM_BEFORE_FIRST = MIR_FIRST_TARGET_OP - 1,
#define X(name, mnemonic, form, operands, arm, thumb, narrow) ARM_##name,
#include "target/arm/instructions.def"
#undef X
    ARM_OPCODE_COUNT
} ArmOpcode;

extern const ArmInstructionInfo arm_instructions[ARM_OPCODE_COUNT];
extern const char *const arm_condition_names[ARM_CONDITION_COUNT];

enum { ARM_NO_FIELD = -1 };
// The twelve bits that stand for the number in a data instruction, or ARM_NO_FIELD.
int arm_immediate_field(uint32_t number, bool is_thumb);
// The instruction in 16 bits, or ARM_NO_FIELD. Not for those that name a label.
int arm_narrow_encoding(const MirInstr *instr);
// In bytes; for an alignment, the most that it may take.
unsigned arm_instruction_size(const MirInstr *instr, bool is_thumb);

static inline bool arm_is_immediate(uint32_t number, bool is_thumb) {
    return arm_immediate_field(number, is_thumb) != ARM_NO_FIELD;
}

static inline ArmForm arm_form(const MirInstr *instr) {
    return arm_instructions[instr->op].form;
}

static inline bool arm_writes_back(const MirInstr *access) {
    return access->address.modifier == ARM_PRE_INDEX || access->address.modifier == ARM_POST_INDEX;
}

// How far pc reads ahead of the instruction that names it.
static inline int arm_pc_bias(bool is_thumb) {
    return is_thumb ? 4 : 8;
}
