// Machine IR: a target's instructions in the IR's control-flow graph, first on virtual registers, then on real ones.
//
// Virtual registers are in SSA form. Where an instruction or the ABI wants a particular register, selection copies to
// or from it just beside the instruction, and the allocator makes the copy vanish if it can:
//
//     rdi = copy v1;  rsi = copy v2;  call f (reads rdi, rsi; writes rax, rcx...);  v3 = copy rax
//
// A physical register lives within a block. One that is read before it is written there is live from the block's start
// (parameters, an exception), and should be copied first thing.
//
// The allocator knows nothing of condition flags. It may put copies, spills, reloads and constants between any two
// instructions, so those must leave the flags alone.
#pragma once

#include "ir/function.h"

// Below FIRST_VIRTUAL, a physical register in the target's numbering.
typedef uint32_t Reg;
typedef uint64_t RegSet;
enum { FIRST_VIRTUAL = 64 };
// Operands and addresses keep an index in 24 bits.
enum { MIR_LARGEST_INDEX = (1 << 24) - 1 };

static inline RegSet reg_bit(Reg reg) {
    return (RegSet)1 << reg;
}

// `set` is not empty.
static inline Reg first_reg(RegSet set) {
    return (Reg)__builtin_ctzll(set);
}

#define REG_EACH(reg, set) \
    for (RegSet rest_##reg = (set), reg; rest_##reg && (reg = first_reg(rest_##reg), true); \
         rest_##reg &= rest_##reg - 1)

typedef enum {
    MIR_ABSENT,
    MIR_USE,
    MIR_DEF,       // Written after all uses are read, so it may share a register with one.
    MIR_EARLY_DEF, // Shares a register with no use: also serves as a temporary.
    MIR_TIED_DEF,  // Gets the same register as the next operand, a use, which is copied first if it lives on.
                   // Both are virtual, or both the same physical register.
} MirRole;

typedef struct {
    uint32_t reg : 24;
    uint32_t role : 8; // MirRole
} MirOperand;

// What an address is relative to, beside its base and index registers.
typedef enum {
    MIR_NO_ADDRESS,
    MIR_AT_REGISTERS, // Nothing else.
    MIR_AT_SLOT,      // `anchor` indexes the function's `slots`.
    MIR_AT_INCOMING,  // The first parameter on the stack.
    MIR_AT_SYMBOL,    // `anchor` indexes the module's `symbols`.
    MIR_AT_TABLE,     // `anchor` indexes the function's `tables`.
    MIR_AT_BLOCK,     // `anchor` is a Block. Only in what the target's `finish` makes.
} MirAnchorKind;

typedef struct {
    int32_t offset;
    uint32_t anchor : 24;
    uint32_t kind : 3;     // MirAnchorKind
    uint32_t modifier : 5; // The target's: through the GOT, thread-local...
} MirAddress;

// The operations that all targets share. The target's `finish` turns the first two groups into its own.
typedef enum {
    MIR_COPY,   // Operand 0 = operand 1, in one bank. `size` bytes matter; the copy may be removed.
    MIR_SPILL,  // Stores `size` bytes of operand 0 at the address, a slot. Made by the allocator, as is the next.
    MIR_RELOAD, // Loads them into operand 0.

    // A block's last instruction is one of these. It defines no register. Its uses, effects, condition, address and
    // immediate mean what the target likes.
    MIR_JUMP,          // To successor 0. Any others are reached sideways, from an `asm goto` or a call that unwinds.
    MIR_BRANCH,        // To successor 0 if the condition holds, else to 1.
    MIR_TABLE_JUMP,    // To a successor that a table lists.
    MIR_INDIRECT_JUMP, // To the successor whose label has that address.
    MIR_RETURN,
    MIR_TAIL_CALL,
    MIR_UNREACHABLE,

    // The allocator's claims, which exist only until regalloc/checker.c has checked them.
    MIR_CLAIM_USE,
    MIR_CLAIM_DEF,

    MIR_ASM, // Has a list of operands. `immediate` indexes the `asms` of the function's `needs`.

    // Call-frame information, made by `finish`. The register is operand 0, the number `immediate`.
    MIR_CFI_DEF_CFA,   // The frame's address is now the register plus the number.
    MIR_CFI_OFFSET,    // The register is saved at the frame's address plus the number.
    MIR_CFI_RESTORE,   // The register holds the caller's value again.
    MIR_CFI_NEGATE_RA, // The return address is now signed if it was not, or the reverse.
    MIR_CFI_REMEMBER,  // Pushes all of these rules,
    MIR_CFI_RECALL,    // and pops them.
    MIR_FIRST_TARGET_OP,
} MirOp;

enum {
    MIR_COMMUTES = 1 << 0,    // Operand 0 is tied, and the allocator may exchange operands 1 and 2.
    MIR_CALLS = 1 << 1,       // A call, but no tail call.
    MIR_NEEDS_FRAME = 1 << 2, // Must follow the prologue, though it neither calls nor names a slot or stack pointer.
    MIR_CAUGHT = 1 << 3,      // A call that unwinds to the block's `handler`.
    MIR_HAS_LIST = 1 << 4,
    MIR_RETURNS_TWICE = 1 << 5, // A call whose return address is also the target of an indirect jump.
    MIR_TARGET_FLAG = 1 << 6,   // This bit and those above it are the target's.
};

// Operands 0 to 2 are the instruction's own, definitions first. The last two belong to its address.
enum { MIR_BASE = 3, MIR_INDEX = 4, MIR_OPERAND_COUNT = 5 };

typedef struct MirInstr {
    uint16_t op;      // MirOp, or the target's.
    uint16_t effects; // From mir_effects; 0 for none.
    uint8_t size;     // Of the data, in bytes.
    uint8_t condition;
    uint8_t flags;
    uint8_t scale; // Of the index.
    union {
        MirOperand operands[MIR_OPERAND_COUNT];
        struct {
            uint32_t first, count; // In the function's `operand_lists`.
        } list;
    };
    MirAddress address;
    IrLocation location;
    int64_t immediate;
} MirInstr;

// Physical registers that an instruction uses without naming them. It writes as MIR_DEF does, but that no virtual
// register that it defines, nor any that a MIR_ASM reads, gets one of `writes`.
typedef struct {
    RegSet reads, writes;
} MirEffects;

typedef struct {
    Reg result;
    Reg *arguments; // By predecessor.
} MirPhi;

typedef struct {
    MirInstr *instrs;
    uint32_t count;
    uint32_t phi_count;
    MirPhi *phis;
    IrEdgeVec predecessors, successors; // Only the successors are kept up after allocation.
    IrSymbol *label;
    float frequency;        // Runs for each call of the function; 1 when not optimizing.
    Block handler;          // Where its MIR_CAUGHT calls unwind to.
    uint32_t table;         // The IR's switch, if it ends in a table jump.
    uint8_t alignment_log2; // Wanted, not needed.
    bool is_pinned;         // As in the IR.
    bool is_cold;           // Seldom runs even when the code around it does. Known only after allocation.
    bool opens_frame;       // The prologue goes at its start.
    bool has_frame;         // Runs after the prologue, or opens the frame; if it returns, it needs the epilogue.
} MirBlock;

typedef struct {
    uint32_t constant; // 1 + an index into the function's `constants`; 0 if an instruction or phi defines it.
    uint8_t class;     // Indexes the target's `classes`.
    bool is_dear;      // A constant that takes several instructions.
    bool is_in_memory; // A constant that is all of what its definition's address holds.
    bool is_undefined; // A constant for which any value will do.
} MirVirtual;

// The first ones are the IR's slots, under the same numbers.
typedef struct {
    uint64_t size;
    uint32_t alignment;
    uint32_t offset; // From the bottom of the locals. Set by frame layout, for the slots that an instruction names.
    bool is_spill;
    bool is_placed; // It has an offset.
    // Slots of one kind, spills or not, may share their bytes if these spans do not meet. 0 to 0 is always.
    uint32_t live_from, live_to;
} MirSlot;

// For the IR's switch of the same number. Filled in by block layout; empty if its jump is gone.
typedef struct {
    Block *targets;
    uint32_t count;
} MirTable;

typedef struct {
    // Set by selection.
    RegSet reserved;          // Never allocated, and may be named freely: the stack pointer, any frame pointer.
    uint32_t outgoing_size;   // Of the stack arguments of calls.
    uint32_t spill_alignment; // The most that a spill slot gets.
    uint32_t guard_slot;      // 1 + the stack protector's slot, which is put above all others; or 0.
    bool uses_frame_pointer;  // Slots are reached from above, so the hot ones go at the top.
    bool opens_at_entry;      // Forbids shrink-wrapping.
    // Set by allocation.
    RegSet written; // Every register that an instruction may change.
    bool has_calls;
    // Set by frame layout. The target puts the locals at an address with this alignment.
    uint32_t locals_size, locals_alignment;
    // Set by the target's `finish`. The locals start `locals_offset` above that register, which is `base_depth` below
    // the canonical frame address unless the frame is realigned.
    Reg locals_base;
    int32_t locals_offset, base_depth;
    bool is_realigned;
    const struct ArmFrame *compact; // Set by `finish`, where unwind tables describe a frame as a whole.
} MirFrame;

// What a finished function's callers may rely on, beyond the ABI. All zero if nothing.
typedef struct {
    RegSet spared;            // It changes none of these registers.
    bool takes_any_alignment; // Of the stack, as long as it is a word's.
} MirSummary;

typedef VEC(MirSummary) MirSummaries; // By symbol, as far as there are any.

typedef struct MirFunction {
    Context *context;
    const struct MachineTarget *target;
    IrFunction *ir;
    Arena *arena; // Released when the function has been written.
    // Selection sees the IR's blocks and edges under the same numbers, and changes neither.
    VEC(MirBlock) blocks;
    IndexVec order;           // The reachable blocks: in the order for allocation, and after layout in that for output.
    VEC(MirVirtual) virtuals; // By Reg; the first FIRST_VIRTUAL are unused.
    VEC(MirInstr) constants;
    VEC(MirEffects) effects;
    VEC(MirOperand) operand_lists;
    VEC(MirSlot) slots;
    MirTable *tables;
    uint32_t inner_label_count; // Labels within blocks, which `finish` may make. Their numbers follow the blocks'.
    MirFrame frame;
    struct FrameNeeds *needs; // Set by selection.
    struct Trace *trace;      // Null without debug information.
    MirSummaries summaries;   // The function's own is set by the target's `finish`.

    MirInstr *run, *next, *limit; // The instructions emitted since a block was last closed, and the room behind them.
    Map effects_by_hash;
} MirFunction;

static inline MirOperand mir_use(Reg reg) {
    return (MirOperand){reg, MIR_USE};
}

static inline MirOperand mir_def(Reg reg) {
    return (MirOperand){reg, MIR_DEF};
}

static inline MirOperand mir_early_def(Reg reg) {
    return (MirOperand){reg, MIR_EARLY_DEF};
}

static inline MirOperand mir_tied_def(Reg reg) {
    return (MirOperand){reg, MIR_TIED_DEF};
}

static inline bool mir_is_def(MirOperand operand) {
    return operand.role >= MIR_DEF;
}

static inline bool mir_is_virtual(MirOperand operand) {
    return operand.reg >= FIRST_VIRTUAL;
}

static inline bool mir_is_frame_rule(const MirInstr *instr) {
    return instr->op >= MIR_CFI_DEF_CFA && instr->op <= MIR_CFI_RECALL;
}

static inline void mir_set_base(MirInstr *instr, Reg base, int32_t offset) {
    instr->address = (MirAddress){.offset = offset, .kind = MIR_AT_REGISTERS};
    instr->operands[MIR_BASE] = mir_use(base);
}

static inline MirBlock *mir_block(const MirFunction *function, Block block) {
    return &function->blocks.items[block];
}

static inline uint32_t mir_label_count(const MirFunction *function) {
    return function->blocks.count + function->inner_label_count;
}

static inline Block mir_successor(const MirBlock *block, uint32_t index) {
    return block->successors.items[index].block;
}

static inline MirInstr *mir_terminator(const MirBlock *block) {
    return &block->instrs[block->count - 1];
}

static inline MirOperand *mir_operands(const MirFunction *function, const MirInstr *instr) {
    return UNLIKELY(instr->flags & MIR_HAS_LIST) ? function->operand_lists.items + instr->list.first
                                                 : (MirOperand *)instr->operands;
}

static inline uint32_t mir_operand_count(const MirInstr *instr) {
    return UNLIKELY(instr->flags & MIR_HAS_LIST) ? instr->list.count : MIR_OPERAND_COUNT;
}

// The absent ones too.
#define MIR_EACH_OPERAND(operand, function, instr) \
    for (MirOperand *operand = mir_operands(function, instr), *end_##operand = operand + mir_operand_count(instr); \
         operand < end_##operand; operand++)

// Of the block as it was when the loop began.
#define MIR_EACH_INSTR(instr, block) \
    for (MirInstr *instr = (block)->instrs, *end_##instr = instr + (block)->count; instr != end_##instr; instr++)

// In `order`. The body must add no block.
#define MIR_EACH_BLOCK(block, function) \
    for (MirBlock * block, *once_##block = (function)->blocks.items; once_##block; once_##block = NULL) \
        for (uint32_t at_##block = 0; \
             at_##block < (function)->order.count && (block = once_##block + (function)->order.items[at_##block]); \
             at_##block++)

// A block is written, or rewritten, by emitting all of its instructions and then closing it.
void mir_grow_run(MirFunction *function);

// Room for one more instruction, which the caller fills in before the next.
static inline MirInstr *mir_emit(MirFunction *function) {
    if (UNLIKELY(function->next == function->limit))
        mir_grow_run(function);
    return function->next++;
}

// Likewise, already with an operation and nothing else of its own.
static inline MirInstr *mir_emit_op(MirFunction *function, unsigned op, unsigned size, IrLocation location) {
    MirInstr *instr = mir_emit(function);
    *instr = (MirInstr){.op = (uint16_t)op, .size = (uint8_t)size, .location = location};
    return instr;
}

static inline void mir_close_block(MirFunction *function, MirBlock *block) {
    block->instrs = function->run;
    block->count = (uint32_t)(function->next - function->run);
    function->run = function->next;
}

static inline Reg mir_new_reg(MirFunction *function, unsigned class) {
    VEC_PUSH(function->arena, function->virtuals, (MirVirtual){.class = (uint8_t) class});
    return function->virtuals.count - 1;
}

// A register that floats, as the IR's constants do: any instruction or phi may use it, and the allocator puts a copy of
// `definition` wherever it sees fit. That must set operand 0 (filled in here), read no register that is not reserved,
// and give the same value anywhere. A copy of a constant to a physical register becomes the definition itself.
Reg mir_new_constant(MirFunction *function, unsigned class, MirInstr definition);
uint16_t mir_effects(MirFunction *function, RegSet reads, RegSet writes);
// Gives the instruction a copy of these operands in place of its own five.
void mir_set_operand_list(MirFunction *function, MirInstr *instr, const MirOperand *operands, uint32_t count);
// Returns the arguments, for the caller to set. A block has room for as many phis as it has in the IR.
Reg *mir_add_phi(MirFunction *function, Block block, Reg result);
uint32_t mir_add_slot(MirFunction *function, uint64_t size, uint32_t alignment);
// An empty block with no edges, which is not yet in `order`. May move the others.
Block mir_add_block(MirFunction *function);
IrEdgeVec mir_single_edge(MirFunction *function, IrEdge edge);
// Puts a new block, which holds just a jump, on an edge. It is not yet in `order`.
Block mir_split_edge(MirFunction *function, Block from, uint32_t successor);
// Emits copies of some instructions.
void mir_emit_all(MirFunction *function, const MirInstr *instrs, uint32_t count);

// A function with the IR's blocks, edges and slots, and no instructions.
void mir_function_init(MirFunction *function, IrFunction *ir, Arena *arena);
