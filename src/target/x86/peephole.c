// After allocation: copies, spills and reloads become moves, and instructions give way to shorter or quicker ones that
// selection could not choose, not knowing the registers or where the allocator would put its own code.
//
// One backward sweep, which knows whether anything reads the flags; they are dead at the end of a block.
#include "target/x86/features.h"
#include "target/x86/machine.h"
#include "target/x86/write.h"

static void lower_move(MirInstr *instr, const CodeOptions *options) {
    bool is_sse = x86_is_sse(instr->operands[0].reg);
    if (instr->op == MIR_SPILL) {
        instr->operands[1] = instr->operands[0];
        instr->operands[0] = (MirOperand){0};
    }
    if (is_sse)
        instr->op = instr->op == MIR_COPY ? X86_MOVAPS : x86_sse_move(instr->size);
    else
        instr->op = X86_MOV;
    if (is_sse && x86_has(options, X86_HAS_AVX))
        instr->flags |= X86_VEX;
}

static bool is_idle_copy(const MirInstr *instr) {
    return instr->op == MIR_COPY && instr->operands[0].reg == instr->operands[1].reg;
}

// mov a, d;  add b, d    =>    lea (a,b), d        and likewise for a constant and for a short shift
static bool merge_into_lea(const MirInstr *copy, MirInstr *instr, bool wants_small) {
    Reg result = instr->operands[0].reg;
    if (copy->op != MIR_COPY || instr->operands[0].role != MIR_TIED_DEF || copy->operands[0].reg != result ||
        instr->address.kind)
        return false;
    Reg source = copy->operands[1].reg;
    MirOperand other = instr->operands[2];
    MirInstr lea = {.op = X86_LEA, .size = instr->size, .scale = 1, .location = instr->location};
    lea.operands[0] = mir_def(result);
    mir_set_base(&lea, source, 0);
    if (instr->op == X86_ADD && other.role) {
        lea.operands[MIR_INDEX] = mir_use(other.reg == result ? source : other.reg);
        if (source == X86_RBP || source == X86_R13) // As a base, these take an offset.
            SWAP(MirOperand, lea.operands[MIR_BASE], lea.operands[MIR_INDEX]);
    } else if (instr->op == X86_ADD) {
        lea.address.offset = (int32_t)instr->immediate;
    } else if (other.role || instr->immediate < 1 || instr->immediate > (wants_small ? 1 : 3)) {
        return false;
    } else {
        lea.operands[MIR_INDEX] = mir_use(source);
        if (instr->immediate > 1) {
            lea.operands[MIR_BASE] = (MirOperand){0};
            lea.scale = (uint8_t)(1 << instr->immediate);
        }
    }
    *instr = lea;
    return true;
}

// Of the flags that an instruction sets, these keep all but the carry and overflow; `mov` sets none.
static void shorten(MirInstr *instr, bool wants_small) {
    if (!x86_has_immediate_source(instr))
        return;
    if (instr->op == X86_MOV && instr->immediate == 0 && !instr->address.kind) {
        instr->op = X86_ZERO;
        instr->size = 4;
    } else if (instr->op == X86_MOV && instr->immediate == -1 && !instr->address.kind && wants_small) {
        instr->op = X86_OR;
    } else if (instr->op == X86_ADD && (instr->immediate == 1 || instr->immediate == -1)) {
        instr->op = instr->immediate == 1 ? X86_INC : X86_DEC;
    } else if (instr->op == X86_ADD && instr->immediate == INT8_MAX + 1) {
        instr->op = X86_SUB;
        instr->immediate = INT8_MIN;
    } else if (instr->op == X86_SHL && instr->immediate == 1 && !instr->address.kind) {
        instr->op = X86_ADD;
        instr->operands[2] = instr->operands[1];
    }
}

// Only the zero flag is read after a test with a mask.
static void shorten_test(MirInstr *test) {
    bool has_low_byte = !test->operands[0].role || reg_bit(test->operands[0].reg) & I386_BYTE_REGISTERS;
    if (x86_has_immediate_source(test) && (uint64_t)test->immediate <= UINT8_MAX && has_low_byte)
        test->size = 1;
}

// Whether the reader of the flags only asks if a result is zero or negative.
static bool is_about_result(const MirInstr *reader) {
    return (reader->condition | 1) == X86_NE || (reader->condition | 1) == X86_NS;
}

// spill r, slot;  reload slot, s    =>    spill r, slot;  copy r, s
static void forward_spill(const MirInstr *previous, MirInstr *reload) {
    if (previous->op != MIR_SPILL || previous->size != reload->size ||
        memcmp(&previous->address, &reload->address, sizeof reload->address) != 0 ||
        x86_is_sse(previous->operands[0].reg) != x86_is_sse(reload->operands[0].reg))
        return;
    reload->op = MIR_COPY;
    reload->address = (MirAddress){0};
    reload->operands[1] = mir_use(previous->operands[0].reg);
}

void x86_apply_peepholes(MirFunction *function, MirBlock *block) {
    bool wants_small = function->ir->options.goal == GOAL_SIZE;
    bool needs_flags = mir_terminator(block)->op == MIR_BRANCH;
    bool needs_carry = needs_flags && !is_about_result(mir_terminator(block));
    MirInstr *first = block->instrs;
    MirInstr *kept = mir_terminator(block);
    for (MirInstr *instr = kept; instr != first;) {
        instr--;
        MirInstr *current = instr;
        if (instr->op <= MIR_RELOAD) {
            if (instr->op == MIR_RELOAD && instr != first)
                forward_spill(instr - 1, instr);
            if (is_idle_copy(instr))
                continue;
            lower_move(instr, &function->ir->options);
        } else if (!needs_flags && (instr->op == X86_MOV || instr->op == X86_ADD || instr->op == X86_SHL)) {
            if (instr->op != X86_MOV && instr != first && !is_idle_copy(instr - 1) &&
                merge_into_lea(instr - 1, instr, wants_small))
                instr--;
            else
                shorten(instr, wants_small);
        } else if (instr->op == X86_MOVSL && instr->operands[0].reg == X86_RAX && !instr->address.kind &&
                   instr->operands[1].reg == X86_RAX) {
            instr->op = X86_CLTQ;
        } else if (x86_instructions[instr->op].properties & X86_READS_FLAGS) {
            needs_flags = true;
            needs_carry |= !is_about_result(instr);
        } else if (x86_writes_flags(instr)) {
            if (instr->op == X86_TEST)
                shorten_test(instr);
            else if (!needs_carry)
                shorten(instr, wants_small);
            needs_flags = needs_carry = false;
        }
        if (--kept != current)
            *kept = *current;
    }
    block->count -= (uint32_t)(kept - first);
    block->instrs = kept;
}
