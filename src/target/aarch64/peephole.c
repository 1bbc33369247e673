// What codegen/join_accesses.c may make on AArch64: `ldp`, `stp`, and pre- and post-indexed accesses.
#include "codegen/join_accesses.h"
#include "target/aarch64/machine.h"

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

void a64_apply_peepholes(const MirFunction *function, MirBlock *block) {
    static const JoinRules rules = {A64_SP,    A64_PRE_INDEX, A64_POST_INDEX, plain_access_size,
                                    make_pair, step_of,       can_step};
    join_accesses(function, block, &rules);
}
