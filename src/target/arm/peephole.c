// After allocation, gives work to the instructions that can do more than one thing:
//
//     ldr r1, [r0];  ldr r2, [r0, #4]    =>    ldrd r1, r2, [r0]
//     ldr r1, [r0];  add r0, r0, #4      =>    ldr r1, [r0], #4
//     sub r0, r0, #1;  cmp r0, #0        =>    subs r0, r0, #1
#include "codegen/join_accesses.h"
#include "target/arm/machine.h"

// How far before a comparison the instruction that could stand for it is sought.
enum { FLAGS_WINDOW = 6 };

static unsigned plain_access_size(const MirInstr *instr) {
    bool is_plain = arm_is_access(instr) && instr->op != ARM_PLD && instr->address.kind == MIR_AT_REGISTERS &&
                    instr->address.modifier == ARM_PLAIN && !instr->operands[MIR_INDEX].role;
    return is_plain ? instr->size : 0;
}

static bool make_pair(const MirFunction *function, MirInstr *low, const MirInstr *high) {
    Reg first = low->operands[0].reg;
    bool is_thumb = uses_thumb(function);
    if ((low->op != ARM_LDR && low->op != ARM_STR) || !(low->flags & high->flags & ARM_ALIGNED) ||
        arm_near_offset(ARM_LDRD, low->address.offset, is_thumb) != low->address.offset ||
        (!is_thumb && (first % 2 || high->operands[0].reg != first + 1)))
        return false;
    // An interrupted `ldrd` that has overwritten its base goes wrong on some Cortex-M3s.
    if (function->ir->options.features & ARM_PROFILE_M && first == low->operands[MIR_BASE].reg)
        return false;
    low->op = low->op == ARM_LDR ? ARM_LDRD : ARM_STRD;
    low->size = 8;
    low->operands[1] = high->operands[0];
    return true;
}

static int32_t step_of(const MirInstr *instr, Reg reg) {
    if ((instr->op != ARM_ADD && instr->op != ARM_SUB) || instr->operands[2].role || instr->condition ||
        instr->flags & ARM_SETS_FLAGS || instr->operands[0].reg != reg || instr->operands[1].reg != reg ||
        instr->immediate > 0xfff)
        return 0;
    return (int32_t)(instr->op == ARM_ADD ? instr->immediate : -instr->immediate);
}

// A step reaches as far as a negative offset does.
static bool can_step(const MirFunction *function, const MirInstr *access, int32_t step) {
    int32_t negative = step < 0 ? step : -step;
    return arm_form(access) != ARM_FORM_FLOAT_ACCESS &&
           arm_near_offset(access->op, negative, uses_thumb(function)) == negative;
}

void arm_join_accesses(MirFunction *function) {
    static const JoinRules rules = {ARM_SP,    ARM_PRE_INDEX, ARM_POST_INDEX, plain_access_size,
                                    make_pair, step_of,       can_step};
    MIR_EACH_BLOCK (block, function)
        join_accesses(function, block, &rules);
}

// Which of the flags are read before they are next set.
enum { SIGN_AND_ZERO = 1, CARRY_AND_OVERFLOW = 2 };

static unsigned flags_read(const MirInstr *instr) {
    unsigned condition = instr->condition & ~1;
    if (instr->op == ARM_ADC || instr->op == ARM_SBC || (condition && condition != ARM_EQ && condition != ARM_MI))
        return SIGN_AND_ZERO | CARRY_AND_OVERFLOW;
    return condition ? SIGN_AND_ZERO : 0;
}

// A float comparison leaves these flags alone, but `vmrs` follows it.
static unsigned flags_live_before(const MirInstr *instr, unsigned after) {
    return flags_read(instr) | (arm_writes_flags(instr) && !instr->condition ? 0 : after);
}

static bool may_set_flags(const MirInstr *instr, bool is_thumb) {
    Reg d = instr->operands[0].reg;
    if (instr->op < ARM_ADD || instr->op > ARM_ROR || !instr->operands[0].role || instr->condition || d == ARM_SP ||
        d == ARM_PC || instr->operands[1].reg == ARM_PC || instr->operands[2].reg >= ARM_PC ||
        instr->operands[2].reg == ARM_SP)
        return false;
    return instr->operands[2].role || arm_is_immediate((uint32_t)instr->immediate, is_thumb);
}

static bool writes_register(const MirInstr *instr, Reg reg) {
    return (mir_is_def(instr->operands[0]) && instr->operands[0].reg == reg) ||
           (mir_is_def(instr->operands[1]) && instr->operands[1].reg == reg) ||
           (arm_writes_back(instr) && instr->operands[MIR_BASE].reg == reg);
}

// Lets the instruction that computed a value compare it with zero as well.
static bool pass_comparison_back(MirInstr *compare, const MirBlock *block, bool is_thumb) {
    Reg reg = compare->operands[1].reg;
    for (MirInstr *instr = compare; instr > block->instrs && compare - instr < FLAGS_WINDOW;) {
        MirTraits traits = arm_describe(--instr);
        if (traits.is_barrier)
            return false;
        if (writes_register(instr, reg)) {
            bool is_able = may_set_flags(instr, is_thumb);
            instr->flags |= is_able ? ARM_SETS_FLAGS : 0;
            return is_able;
        }
        if (traits.reads_flags || traits.writes_flags)
            return false;
    }
    return false;
}

static void shorten(MirInstr *instr) {
    if (instr->op < ARM_ADD || instr->op > ARM_MUL || instr->condition || instr->flags & ARM_SETS_FLAGS ||
        arm_narrow_encoding(instr) != ARM_NO_FIELD)
        return;
    instr->flags |= ARM_SETS_FLAGS;
    if (arm_narrow_encoding(instr) == ARM_NO_FIELD)
        instr->flags &= ~ARM_SETS_FLAGS;
}

static bool is_conditional_jump(const MirInstr *instr) {
    return instr->op == ARM_B && instr->condition && instr->address.kind == MIR_AT_BLOCK;
}

// Goes backward through the block, and returns the flags that are live at its start. A jump that is the only reader
// of a comparison gets a note in its immediate, since `cbz` might do for both.
static unsigned use_flags_in_block(const MirFunction *function, MirBlock *block, unsigned live,
                                   const uint8_t *at_starts) {
    bool is_thumb = uses_thumb(function);
    bool optimizes = function->ir->options.level > 0;
    MirInstr *end = block->instrs + block->count;
    MirInstr *kept = end;
    for (MirInstr *instr = end; instr-- != block->instrs;) {
        if (instr->op == ARM_B && instr->address.kind == MIR_AT_BLOCK)
            live = (instr->condition ? live : 0) | at_starts[instr->address.anchor];
        else if (arm_leaves(instr))
            live = 0;
        if (is_conditional_jump(instr))
            instr->immediate = !live;
        if (optimizes && arm_compares_with_zero(instr) && live == SIGN_AND_ZERO &&
            pass_comparison_back(instr, block, is_thumb))
            continue;
        if (is_thumb && !live)
            shorten(instr);
        live = flags_live_before(instr, live);
        *--kept = *instr;
    }
    block->instrs = kept;
    block->count = (uint32_t)(end - kept);
    return live;
}

// A block finds flags set only if all the ways to it come from earlier ones.
void arm_use_flags(MirFunction *function) {
    uint8_t *at_starts = NEW_ARRAY(function->arena, uint8_t, mir_label_count(function));
    unsigned live = 0;
    for (uint32_t i = function->order.count; i-- > 0;) {
        Block number = function->order.items[i];
        live = use_flags_in_block(function, mir_block(function, number), live, at_starts);
        at_starts[number] = (uint8_t)live;
    }
}
