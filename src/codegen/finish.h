// What the targets' `finish` steps share: where the frame lies, and the making of instructions and unwind rules.
#pragma once

#include "codegen/frame_needs.h"

// A target's own state for finishing begins with this.
typedef struct {
    MirFunction *function;
    const FrameNeeds *needs;
    const CodeOptions *options;
    Reg stack_pointer;
    uint8_t word_size;

    int32_t pushed;   // The bytes from the canonical frame address (CFA) down to the lowest saved register.
    int32_t allotted; // The bytes below that.
    bool realigns;
    Reg locals_base;
    int32_t locals_offset;

    IrLocation location; // Of the instructions that are being made.
} FramePlan;

FramePlan new_frame_plan(MirFunction *function, Reg stack_pointer);
// Ends the compilation if offsets in a frame of this size might overflow.
void check_frame_size(const FramePlan *plan, uint64_t size);
// Ends the plan. Any frame pointer is to be this far below the CFA.
void publish_frame(const FramePlan *plan, int32_t pointer_depth);
// Gives an address in a slot its base register.
void resolve_slot(const FramePlan *plan, MirInstr *instr);

// An instruction of a word's size, good until the next is made.
MirInstr *plan_emit(FramePlan *plan, unsigned op);
// An unwind rule: one of MIR_CFI_DEF_CFA, MIR_CFI_OFFSET and MIR_CFI_RESTORE.
void emit_frame_rule(FramePlan *plan, MirOp rule, Reg reg, int64_t number);
// Notes that the stack pointer is now this far below the CFA.
void describe_depth(FramePlan *plan, int32_t depth);

// For the targets whose calls leave the stack pointer alone, and whose every condition has `condition ^ 1` as opposite.
typedef struct {
    uint16_t jump, trap; // Opcodes.
    // Emits the unwind rules that hold inside the frame, or outside it.
    void (*restate_rules)(FramePlan *plan, bool in_frame);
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
