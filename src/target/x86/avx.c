// What changes once a function may use AVX. Selection knows none of this: it chooses SSE's instructions.
#include "target/x86/features.h"
#include "target/x86/machine.h"

// VEX names the result apart from the sources, but for the forms that have no room.
static void use_vex(MirInstr *instr) {
    if (instr->op < MIR_FIRST_TARGET_OP || !x86_has_vex_form(instr->op))
        return;
    X86Form form = x86_instructions[instr->op].form;
    instr->flags |= X86_VEX;
    if (instr->operands[0].role == MIR_TIED_DEF && form != X86_FORM_VEX_FUSED && form != X86_FORM_VEX_GATHER)
        instr->operands[0].role = MIR_DEF;
}

void x86_use_vex(MirFunction *function) {
    MIR_EACH_BLOCK (block, function)
        MIR_EACH_INSTR (instr, block)
            use_vex(instr);
    VEC_EACH (MirInstr, constant, function->constants)
        use_vex(constant);
}

static bool leaves_function(const MirInstr *instr) {
    return instr->flags & MIR_CALLS || instr->op == MIR_RETURN || instr->op == MIR_TAIL_CALL;
}

// A call or return has a size of 32 if it passes a whole register.
static bool are_dirty_after(const MirInstr *instr, bool are_dirty) {
    return instr->size == 32 || instr->op == MIR_ASM ||
           (are_dirty && !leaves_function(instr) && instr->op != X86_VZEROUPPER);
}

// For each block, whether the upper halves may be in use when it begins.
static bool *find_dirty_blocks(MirFunction *function) {
    bool *is_dirty = NEW_ARRAY(function->arena, bool, function->blocks.count);
    IndexVec pending = {0};
    for (uint32_t i = function->order.count; i-- > 0;)
        VEC_PUSH(function->arena, pending, function->order.items[i]);
    while (pending.count) {
        Block number = VEC_POP(pending);
        const MirBlock *block = mir_block(function, number);
        bool are_dirty = is_dirty[number];
        MIR_EACH_INSTR (instr, block)
            are_dirty = are_dirty_after(instr, are_dirty);
        VEC_EACH (IrEdge, edge, block->successors) {
            if (are_dirty && !is_dirty[edge->block])
                VEC_PUSH(function->arena, pending, edge->block);
            is_dirty[edge->block] |= are_dirty;
        }
    }
    return is_dirty;
}

static bool has_wide_values(const MirFunction *function) {
    for (Reg reg = FIRST_VIRTUAL; reg < function->virtuals.count; reg++)
        if (function->virtuals.items[reg].class == CLASS_FLOAT256)
            return true;
    return false;
}

// Other code may use SSE's own encodings, which are slow on some processors while any upper half is in use.
void x86_clear_upper_halves(MirFunction *function) {
    if (!x86_has(&function->ir->options, X86_HAS_AVX) || !has_wide_values(function))
        return;
    const bool *is_dirty = find_dirty_blocks(function);
    VEC_EACH (const Block, number, function->order) {
        MirBlock *block = mir_block(function, *number);
        bool are_dirty = is_dirty[*number];
        MIR_EACH_INSTR (instr, block) {
            if (are_dirty && leaves_function(instr) && instr->size != 32)
                *mir_emit(function) = (MirInstr){.op = X86_VZEROUPPER, .location = instr->location};
            are_dirty = are_dirty_after(instr, are_dirty);
            *mir_emit(function) = *instr;
        }
        mir_close_block(function, block);
    }
}
