// The x86 instruction table, which drives the encoder and the printer, and tells the allocator what operands do.
//
// An opcode is a mnemonic; the kinds of its operands choose among its encodings. In a MirInstr, the destination is
// operand 0 and the source is operand 1, or operand 2 if the destination is tied. The address stands for the first of
// the two that is absent, and the immediate for a source that is still missing:
//
//     {tied, use, use}   add r, r        {tied, use}, address    add r, [m]      {tied, use}        add r, i
//     {use, use}         cmp r, r        {absent, use}, address  mov [m], r      {}, address        mov [m], i
//
// Integer instructions have a `size` of 1, 2, 4 or 8 bytes, and one on whole AVX registers has 32.
//
// With the flag X86_VEX, an instruction that updates its destination is not tied, and reads operand 1 instead. A third
// source is operand 3, where the base of an address would be, or else the address.
#pragma once

#include "codegen/mir.h"

// A family of encodings, and the operands that it takes: r is a general register, x an SSE register, m memory and
// i an immediate. `opcode` and `extra` are the table's columns.
typedef enum {
    X86_FORM_FIXED,         // None.
    X86_FORM_MOV,           // r/m, r    r, m    r/m, i    (i of 64 bits or X86_IMMEDIATE only into r)
    X86_FORM_LEA,           // r, m
    X86_FORM_EXTEND,        // r, r/m
    X86_FORM_ALU,           // r/m, r    r, m    r/m, i
    X86_FORM_TEST,          // r/m, r    r, m    r/m, i
    X86_FORM_SELF,          // r, which stands for both operands.
    X86_FORM_UNARY,         // r/m
    X86_FORM_REG_RM,        // r, r/m    (no bytes)
    X86_FORM_RM_REG,        // r/m, r    r, m (the same: memory is always what is updated)
    X86_FORM_IMUL,          // r, r/m, i
    X86_FORM_SHIFT,         // r/m, i    r/m, rcx
    X86_FORM_SHIFT_PAIR,    // r/m, r, i    (an immediate of 0 stands for cl)
    X86_FORM_BIT,           // r, r    r/m, i
    X86_FORM_SET,           // r/m
    X86_FORM_IN_OPCODE,     // r
    X86_FORM_PUSH,          // r/m    i
    X86_FORM_POP,           // r/m
    X86_FORM_JUMP,          // a block or an X86_PLT symbol as the address    r/m (if it has no condition)
    X86_FORM_RETURN,        // i
    X86_FORM_TLS,           // a symbol as the address
    X86_FORM_GOT,           // r, i    (r becomes the GOT's address, if it held that of the place i bytes back)
    X86_FORM_MMX,           // x, i, for mm(i)
    X86_FORM_MEMORY,        // m
    X86_FORM_X87_STACK,     // i, for st(i)
    X86_FORM_SSE,           // x, x/m
    X86_FORM_SSE_IMMEDIATE, // x, x/m, i
    X86_FORM_SSE_MOVE,      // x, x/m    m, x (`extra` is its opcode)
    X86_FORM_SSE_TRANSFER,  // x, r/m    r/m, x (likewise)
    X86_FORM_SSE_SELF,      // x, which stands for all operands.
    X86_FORM_SSE_SHIFT,     // x, i
    X86_FORM_SSE_FROM_INT,  // x, r/m
    X86_FORM_SSE_TO_INT,    // r, x/m
    X86_FORM_SSE_INSERT,    // x, r/m, i
    X86_FORM_SSE_EXTRACT,   // r, x, i
    X86_FORM_SSE_LANE,      // r/m, x, i
    X86_FORM_SSE_PART,      // x/m, x, i
    X86_FORM_SSE_STORE,     // m, x
    X86_FORM_VEX_STORE,     // m, x, x
    X86_FORM_VEX_BLEND,     // x, x, x (the mask), x/m
    X86_FORM_VEX_FUSED,     // x (tied), x, x/m
    X86_FORM_VEX_GATHER,    // x (tied), x (the mask), m with an x as its index
    X86_FORM_CRC,           // r, r/m
    X86_FORM_BMI,           // r, r, r/m
    X86_FORM_BMI_COUNTED,   // r, r, r/m
    X86_FORM_BMI_UNARY,     // r, r/m
    X86_FORM_BMI_ROTATE,    // r, r/m, i
} X86Form;

enum {
    // What happens to operand 0. The others are read.
    X86_READS = 1 << 0,
    X86_SETS = 1 << 1,
    X86_UPDATES = X86_READS | X86_SETS,
    X86_EXCHANGES = 1 << 2, // Operand 1 is written too.
    X86_COMMUTES = 1 << 3,  // Operands 0 and 1 may be exchanged.

    X86_READS_FLAGS = 1 << 4,
    X86_WRITES_FLAGS = 1 << 5,  // Some of them, perhaps.
    X86_HAS_CONDITION = 1 << 6, // An X86Condition is added to the opcode, and its name to the mnemonic.
    X86_EFFECT = 1 << 7,        // Does more than its operands tell, so it is never deleted or moved.
    X86_LOCKED = 1 << 8,        // Has that prefix.
    X86_NOTRACK = 1 << 9,       // Likewise.
    X86_NEEDS_MEMORY = 1 << 10, // One operand must be memory.
    X86_VEX_ONLY = 1 << 11,
    X86_NO_VEX = 1 << 12,
    X86_WIDE = 1 << 13, // Has the W bit, whatever its size.
    // At a size of 32, `memory_size` doubles and the result takes a whole register, unless one of these says otherwise.
    X86_FIXED_SOURCE = 1 << 14,
    X86_WHOLE_SOURCE = 1 << 15,
    X86_NARROW_RESULT = 1 << 16,
    X86_ONLY_32 = 1 << 17, // Exists, or is of use, in that mode alone.
    X86_ONLY_64 = 1 << 18,
    X86_PUSHES_X87 = 1 << 24,
    X86_POPS_X87 = 1 << 25,

    X86_CONDITIONAL = X86_HAS_CONDITION | X86_READS_FLAGS,
    X86_COMPUTES = X86_UPDATES | X86_WRITES_FLAGS,
    X86_COMPARES = X86_READS | X86_WRITES_FLAGS,
    X86_ATOMIC = X86_COMPUTES | X86_EFFECT | X86_LOCKED | X86_NEEDS_MEMORY,
};

// In the hardware's order, so `condition ^ 1` is the opposite.
typedef enum {
    X86_O,
    X86_NO,
    X86_B,
    X86_AE,
    X86_E,
    X86_NE,
    X86_BE,
    X86_A,
    X86_S,
    X86_NS,
    X86_P,
    X86_NP,
    X86_L,
    X86_GE,
    X86_LE,
    X86_G,
    X86_CONDITION_COUNT
} X86Condition;

typedef struct {
    const char *mnemonic;
    uint32_t opcode;     // Its bytes as a number, the first highest, a mandatory prefix included.
    uint32_t extra;      // The digit in the ModRM byte of the encodings that have one, unless the form says otherwise.
    uint32_t properties; // X86_READS...
    uint8_t form;        // X86Form
    // The bytes of a memory operand. 0 is the instruction's size or, in an SSE form that takes no integer operand from
    // there, says that none is allowed. Operands of 16 bytes must be aligned, but under VEX and for unaligned moves.
    uint8_t memory_size;
} X86InstructionInfo;

// A MirAddress's modifier.
typedef enum {
    X86_PLAIN,      // On x86-64, a symbol, table or block is relative to rip if there is no register; else absolute.
    X86_PLT,        // The target of a direct call or jump. On i386 it goes through the PLT if operand 1 is ebx.
    X86_IMMEDIATE,  // No memory operand: X86_MOV of the symbol's 32-bit address into a register.
    X86_GOT,        // symbol@GOTPCREL(%rip), or symbol@GOT(base)
    X86_GOT_OFFSET, // symbol@GOTOFF(registers), on i386
    X86_GOT_TPOFF,  // symbol@gottpoff(%rip), or symbol@gotntpoff(base), or symbol@indntpoff
    X86_TPOFF,      // symbol@tpoff(registers)
    X86_DTPOFF,     // symbol@dtpoff(registers)
    X86_FS,         // %fs:offset(registers). The thread's segment is gs on i386.
    X86_FS_TPOFF,   // %fs:symbol@tpoff(registers)
    X86_MODIFIER_COUNT
} X86Modifier;

typedef enum {
    X86_BEFORE_FIRST = MIR_FIRST_TARGET_OP - 1,
#define X(name, mnemonic, form, opcode, extra, memory_size, properties) X86_##name,
#include "target/x86/instructions.def"
#undef X
    X86_OPCODE_COUNT
} X86Opcode;

extern const X86InstructionInfo x86_instructions[X86_OPCODE_COUNT];
extern const char *const x86_condition_names[X86_CONDITION_COUNT];

// A MirInstr's flag.
enum { X86_VEX = MIR_TARGET_FLAG << 1 };

static inline bool x86_updates(X86Opcode opcode) {
    return (x86_instructions[opcode].properties & X86_UPDATES) == X86_UPDATES;
}

// Where the source of a two-operand instruction is.
static inline unsigned x86_source_index(const MirInstr *instr) {
    return 1 + (instr->operands[0].role == MIR_TIED_DEF || (instr->flags & X86_VEX && x86_updates(instr->op)));
}

// MIR_ABSENT if it is memory or the immediate.
static inline MirOperand x86_source(const MirInstr *instr) {
    return instr->operands[x86_source_index(instr)];
}

// The bytes that the instruction's memory operand has, or would have.
unsigned x86_memory_size(const MirInstr *instr);
// The fused multiplication that computes the same with its last two operands exchanged.
X86Opcode x86_exchange_fused_sources(X86Opcode opcode);
// Whether the instruction works on SSE registers, and has an encoding with VEX.
bool x86_has_vex_form(X86Opcode opcode);

// Whether the destination (0) or the source (1) may be memory, provided that no other is.
bool x86_accepts_memory(X86Opcode opcode, unsigned operand);
