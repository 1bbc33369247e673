// `tbz` reaches 32 KB and the other conditional branches 1 MB, and the assembler lengthens none. One that may fall
// short is turned round to skip a `b`. Distances are measured as if all were that long, so one pass decides.
#include "target/aarch64/machine.h"

enum { INSTRUCTION = 4, BIT_BRANCH_REACH = 1 << 15, BRANCH_REACH = 1 << 20 };

static bool is_conditional(const MirInstr *instr) {
    return instr->address.kind == MIR_AT_BLOCK && instr->op != A64_B;
}

static uint64_t longest_size(const MirFunction *function, const MirInstr *instr) {
    if (instr->op != MIR_ASM)
        return instr->op < MIR_FIRST_TARGET_OP ? 0 : INSTRUCTION << is_conditional(instr);
    return a64_longest_asm(function, instr);
}

static MirInstr turned_round(MirInstr branch) {
    if (branch.op == A64_BCOND)
        branch.condition ^= 1;
    else
        branch.op = A64_CBZ + ((branch.op - A64_CBZ) ^ 1);
    branch.address = (MirAddress){0};
    branch.immediate = 2 * INSTRUCTION;
    return branch;
}

static void relax_block(MirFunction *function, MirBlock *block, uint64_t offset, const uint64_t *starts) {
    MIR_EACH_INSTR (instr, block) {
        uint64_t target = is_conditional(instr) ? starts[instr->address.anchor] : offset;
        uint64_t reach = instr->op == A64_TBZ || instr->op == A64_TBNZ ? BIT_BRANCH_REACH : BRANCH_REACH;
        if (MAX(target, offset) - MIN(target, offset) < reach) {
            *mir_emit(function) = *instr;
        } else {
            *mir_emit(function) = turned_round(*instr);
            *mir_emit(function) = (MirInstr){A64_B, .address = instr->address, .location = instr->location};
        }
        offset += longest_size(function, instr);
    }
    mir_close_block(function, block);
}

void a64_relax_branches(MirFunction *function) {
    uint64_t *starts = NEW_UNSET_ARRAY(function->arena, uint64_t, function->blocks.count);
    uint64_t size = 0;
    VEC_EACH (Block, number, function->order) {
        const MirBlock *block = mir_block(function, *number);
        size += low_mask(block->alignment_log2);
        starts[*number] = size;
        MIR_EACH_INSTR (instr, block)
            size += longest_size(function, instr);
    }
    if (size < BIT_BRANCH_REACH)
        return;
    VEC_EACH (Block, number, function->order)
        relax_block(function, mir_block(function, *number), starts[*number], starts);
}
