// What codegen/join_accesses.c may make on AArch64: `ldp`, `stp`, and pre- and post-indexed accesses.
#include "codegen/join_accesses.h"
#include "target/aarch64/machine.h"
#include "target/aarch64/neon.h"

static bool is_pair(const MirInstr *instr) {
    return instr->op == A64_LDP || instr->op == A64_STP;
}

static unsigned plain_access_size(const MirInstr *instr) {
    bool is_plain = (a64_is_access(instr->op) || is_pair(instr)) && instr->address.kind == MIR_AT_REGISTERS &&
                    instr->address.modifier == A64_PLAIN && !instr->operands[MIR_INDEX].role;
    return is_plain ? (unsigned)instr->size << is_pair(instr) : 0;
}

static bool make_pair(const MirFunction *function, MirInstr *low, const MirInstr *high) {
    (void)function;
    if ((low->op != A64_LDR && low->op != A64_STR) || !a64_is_pair_offset(low->address.offset, low->size) ||
        a64_is_vector(low->operands[0].reg) != a64_is_vector(high->operands[0].reg))
        return false;
    low->op = low->op == A64_LDR ? A64_LDP : A64_STP;
    low->operands[1] = high->operands[0];
    return true;
}

static int32_t step_of(const MirInstr *instr, Reg reg) {
    if ((instr->op != A64_ADD && instr->op != A64_SUB) || instr->size != 8 || instr->operands[2].role ||
        instr->address.kind || instr->operands[0].reg != reg || instr->operands[1].reg != reg)
        return 0;
    return (int32_t)(instr->op == A64_ADD ? instr->immediate : -instr->immediate);
}

static bool can_step(const MirFunction *function, const MirInstr *access, int32_t step) {
    (void)function;
    return is_pair(access) ? a64_is_pair_offset(step, access->size) : fits_signed(step, 9);
}

static bool names(const MirInstr *instr, Reg reg) {
    for (unsigned i = 0; i < MIR_OPERAND_COUNT; i++)
        if (instr->operands[i].role && instr->operands[i].reg == reg)
            return true;
    return false;
}

// An access to lanes or to interleaved vectors can step its base only afterward, and only past what it has moved.
// Returns the instruction whose step it has taken, or null.
static MirInstr *take_neon_step(MirInstr *access, const MirInstr *end) {
    enum { WINDOW = 12 };
    Reg base = access->operands[MIR_BASE].reg;
    MirInstr *other = access + 1;
    while (other < end && other < access + WINDOW && !names(other, base) && !a64_describe(other).is_barrier)
        other++;
    if (other == end || base == A64_SP || step_of(other, base) != neon_moved_bytes(access))
        return NULL;
    access->address.modifier = A64_POST_INDEX;
    access->address.offset = neon_moved_bytes(access);
    return other;
}

static void take_neon_steps(MirBlock *block) {
    enum { TAKEN = MIR_COPY };
    MirInstr *kept = block->instrs;
    MIR_EACH_INSTR (instr, block) {
        bool is_access = neon_loads(instr->op) || neon_stores(instr->op);
        MirInstr *step = is_access ? take_neon_step(instr, block->instrs + block->count) : NULL;
        if (step)
            *step = (MirInstr){TAKEN};
        if (instr->op != TAKEN)
            *kept++ = *instr;
    }
    block->count = (uint32_t)(kept - block->instrs);
}

void a64_apply_peepholes(const MirFunction *function, MirBlock *block) {
    static const JoinRules rules = {A64_SP,    A64_PRE_INDEX, A64_POST_INDEX, plain_access_size,
                                    make_pair, step_of,       can_step};
    join_accesses(function, block, &rules);
    if (function->ir->types_seen & IR_SEEN_VECTOR)
        take_neon_steps(block);
}
