// What the targets' `finish` steps share: where the frame lies, and the making of instructions and unwind rules.
#pragma once

#include "codegen/frame_needs.h"

// A target's own state for finishing begins with this.
typedef struct {
    MirFunction *function;
    const FrameNeeds *needs;
    const CodeOptions *options;
    Reg stack_pointer, frame_pointer;
    uint8_t word_size;
    // Depths below the canonical frame address (CFA).
    int32_t entry_depth;   // Of the stack pointer before the prologue,
    int32_t pointer_depth; // of any frame pointer,
    int32_t pushed;        // and of the lowest saved register.
    int32_t allotted;      // The bytes below that.
    bool realigns;
    bool parameters_use_pointer; // Those on the stack are reached from the frame pointer.
    Reg locals_base;
    int32_t locals_offset;

    IrLocation location; // Of the instructions that are being made.
} FramePlan;

// Tells later callers what they may rely on. `scratch` are the registers that the prologue may change.
void summarize_function(MirFunction *function, RegSet scratch);

FramePlan new_frame_plan(MirFunction *function, Reg stack_pointer, Reg frame_pointer);
// Ends the compilation if offsets in a frame of this size might overflow.
void check_frame_size(const FramePlan *plan, uint64_t size);
// Ends the plan.
void publish_frame(const FramePlan *plan);

static inline bool is_in_frame(MirAddress address) {
    return address.kind == MIR_AT_SLOT || address.kind == MIR_AT_INCOMING;
}

// Gives such an address its base register. `has_frame` is the block's.
void resolve_frame_address(const FramePlan *plan, MirInstr *instr, bool has_frame);

// How far the stack pointer is below the CFA, inside the frame or outside it.
static inline int32_t stack_depth(const FramePlan *plan, bool in_frame) {
    return in_frame ? plan->pushed + plan->allotted : plan->entry_depth;
}

static inline bool has_empty_frame(const FramePlan *plan) {
    return stack_depth(plan, true) == plan->entry_depth;
}

// An instruction of a word's size, good until the next is made.
MirInstr *plan_emit(FramePlan *plan, unsigned op);
// An unwind rule: one of MIR_CFI_DEF_CFA, MIR_CFI_OFFSET and MIR_CFI_RESTORE.
void emit_frame_rule(FramePlan *plan, MirOp rule, Reg reg, int64_t number);
// Notes that the stack pointer is now this far below the CFA.
void describe_depth(FramePlan *plan, int32_t depth);
// Notes that the CFA is now found from the frame pointer.
void describe_pointer(FramePlan *plan);

// A callee may assume that the stack has been touched no farther than this above its entry. It is what gcc's do.
enum { LARGEST_UNPROBED = 1024 };

// Each keeps the unwind rules true.
typedef struct {
    void (*move)(FramePlan *plan, int32_t depth, int32_t new_depth); // Moves the stack pointer.
    void (*probe)(FramePlan *plan);                                  // Touches the stack there.
    // Allots and touches about that many bytes, which are whole pages, and returns how many.
    int32_t (*probe_in_loop)(FramePlan *plan, int32_t bytes);
} StackSteps;

// Moves the stack pointer from below the saved registers to the frame's end. Against stack clashes, it touches each
// page on the way, so that it cannot jump over the guard. Returns the bytes below the last touch.
int32_t allot_frame(FramePlan *plan, const StackSteps *steps);

// For the targets whose calls leave the stack pointer alone, and whose every condition has `condition ^ 1` as opposite.
typedef struct {
    uint16_t jump, trap; // Opcodes.
    // Emits that rule, MIR_CFI_OFFSET or MIR_CFI_RESTORE, for each saved register.
    void (*restate_saves)(FramePlan *plan, MirOp rule);
    // Emits all of the block but its terminator, with the prologue if it opens the frame.
    void (*emit_body)(FramePlan *plan, Block block);
    // Emits a MIR_BRANCH, whose address is now its target, a MIR_TABLE_JUMP or a MIR_INDIRECT_JUMP.
    void (*emit_branch)(FramePlan *plan, MirInstr branch);
    // Emits a MIR_RETURN or a MIR_TAIL_CALL, with the epilogue if asked.
    // Says whether it has left the unwind rules as they were in the frame.
    bool (*emit_exit)(FramePlan *plan, MirInstr exit, bool closes_frame);
} FinishRules;

// Rewrites each block in turn, with no jump to the next one, and keeps the unwind rules true throughout.
void finish_blocks(FramePlan *plan, const FinishRules *rules);

static inline MirAddress block_address(Block block) {
    return (MirAddress){.anchor = block, .kind = MIR_AT_BLOCK};
}

static inline bool starts_in_frame(const MirBlock *block) {
    return block->has_frame && !block->opens_frame;
}

// The successor to which the block's conditional jump goes: the one that is not next, or else the likelier one.
static inline unsigned jumping_successor(const MirBlock *block, Block next) {
    return mir_successor(block, 0) == next ||
           (mir_successor(block, 1) != next &&
            block->successors.items[1].probability > block->successors.items[0].probability);
}
