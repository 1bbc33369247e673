// After allocation, joins instructions of a block two at a time:
//
//     ldr x1, [x0];  ldr x2, [x0, 8]     =>    ldp x1, x2, [x0]
//     ldr x1, [x0];  add x0, x0, 8       =>    ldr x1, [x0], 8
//     add x0, x0, 8;  ldr x1, [x0]       =>    ldr x1, [x0, 8]!
//
// Others may stand between the two, if one of the two can move past them.
#include "codegen/join_accesses.h"

#include "codegen/debug/trace.h"

// How far apart the two may be, which keeps this linear.
enum { WINDOW = 12 };
// What is left of an instruction that has joined another.
enum { JOINED = MIR_COPY };

typedef struct {
    const MirFunction *function;
    const MirBlock *block;
    const JoinRules *rules;
} Joiner;

static RegSet registers_of(const Joiner *joiner, const MirInstr *instr, bool only_written) {
    RegSet registers = 0;
    for (const MirOperand *operand = instr->operands; operand < instr->operands + MIR_OPERAND_COUNT; operand++)
        if (only_written ? mir_is_def(*operand) : operand->role)
            registers |= reg_bit(operand->reg);
    bool writes_back =
        instr->address.modifier == joiner->rules->pre_index || instr->address.modifier == joiner->rules->post_index;
    return registers | (writes_back ? reg_bit(instr->operands[MIR_BASE].reg) : 0);
}

static MirTraits traits_of(const Joiner *joiner, const MirInstr *instr) {
    MirTraits traits = joiner->function->target->describe(instr);
    traits.is_barrier |= instr->effects != 0; // It has registers that its operands do not show.
    return traits;
}

// With the same value in their bases, if that is one register.
static bool may_conflict(const Joiner *joiner, const MirInstr *a, const MirInstr *b) {
    MirTraits other = traits_of(joiner, b);
    // A fence that holds back only the compiler has left no instruction, and may have stood anywhere.
    if (ir_may_contain(joiner->function->ir, IR_FENCE))
        return other.loads || other.stores;
    if (!other.stores && !(other.loads && traits_of(joiner, a).stores))
        return false;
    int32_t size = (int32_t)joiner->rules->plain_access_size(b);
    if (!size || a->operands[MIR_BASE].reg != b->operands[MIR_BASE].reg)
        return true;
    return a->address.offset < b->address.offset + size && b->address.offset < a->address.offset + a->size;
}

// Whether the access can change places with all that lies strictly between two instructions.
static bool can_cross(const Joiner *joiner, const MirInstr *access, const MirInstr *first, const MirInstr *last) {
    RegSet named = registers_of(joiner, access, false);
    RegSet written = registers_of(joiner, access, true);
    for (const MirInstr *other = first + 1; other < last; other++)
        if (registers_of(joiner, other, true) & named || registers_of(joiner, other, false) & written ||
            may_conflict(joiner, access, other))
            return false;
    return true;
}

static bool are_neighbours(const Joiner *joiner, const MirInstr *a, const MirInstr *b) {
    return a->op == b->op && a->size == b->size && a->operands[MIR_BASE].reg == b->operands[MIR_BASE].reg &&
           (a->address.offset - b->address.offset == a->size || b->address.offset - a->address.offset == a->size) &&
           joiner->rules->plain_access_size(b) && !(registers_of(joiner, a, true) & registers_of(joiner, b, false));
}

static void absorb(const Joiner *joiner, const MirInstr *kept, MirInstr *other) {
    trace_join(joiner->function, kept, other);
    *other = (MirInstr){JOINED};
}

static void find_pair(const Joiner *joiner, MirInstr *first) {
    const MirInstr *end = joiner->block->instrs + joiner->block->count;
    for (MirInstr *second = first + 1;
         second < end && second <= first + WINDOW && !traits_of(joiner, second).is_barrier; second++) {
        if (!are_neighbours(joiner, first, second))
            continue;
        bool is_ascending = first->address.offset < second->address.offset;
        MirInstr pair = is_ascending ? *first : *second;
        if (!joiner->rules->make_pair(joiner->function, &pair, is_ascending ? second : first))
            continue;
        bool rises = can_cross(joiner, second, first, second);
        if (!rises && !can_cross(joiner, first, first, second))
            return;
        pair.location = (rises ? first : second)->location;
        *(rises ? first : second) = pair;
        absorb(joiner, rises ? first : second, rises ? second : first);
        return;
    }
}

// Looks for a step of the base in one direction, up to the next instruction that names the base.
static bool take_step(const Joiner *joiner, MirInstr *access, int direction) {
    const JoinRules *rules = joiner->rules;
    const MirBlock *block = joiner->block;
    Reg base = access->operands[MIR_BASE].reg;
    ptrdiff_t room = direction > 0 ? block->instrs + block->count - 1 - access : access - block->instrs;
    for (ptrdiff_t distance = 1; distance <= MIN(room, WINDOW); distance++) {
        MirInstr *other = access + direction * distance;
        if (traits_of(joiner, other).is_barrier)
            return false;
        if (!(registers_of(joiner, other, false) & reg_bit(base)))
            continue;
        int32_t step = rules->step_of(other, base);
        int32_t from_old_base = access->address.offset + (direction < 0 ? step : 0);
        if (!step || !rules->can_step(joiner->function, access, step) || (from_old_base != 0 && from_old_base != step))
            return false;
        access->address = (MirAddress){
            .offset = step, .kind = MIR_AT_REGISTERS, .modifier = from_old_base ? rules->pre_index : rules->post_index};
        absorb(joiner, access, other);
        return true;
    }
    return false;
}

// The architectures do not define an access that both moves and updates a register.
static bool can_write_back(const Joiner *joiner, const MirInstr *access) {
    Reg base = access->operands[MIR_BASE].reg;
    for (unsigned i = 0; i < 2; i++)
        if (access->operands[i].role && access->operands[i].reg == base)
            return false;
    return base != joiner->rules->stack_pointer;
}

static bool is_candidate(const Joiner *joiner, const MirInstr *instr) {
    return joiner->rules->plain_access_size(instr) && !traits_of(joiner, instr).is_barrier;
}

void join_accesses(const MirFunction *function, MirBlock *block, const JoinRules *rules) {
    const Joiner joiner = {function, block, rules};
    if (function->ir->options.goal == GOAL_DEBUGGING)
        return;
    MIR_EACH_INSTR (instr, block)
        if (instr->size >= 4 && is_candidate(&joiner, instr))
            find_pair(&joiner, instr);
    MIR_EACH_INSTR (instr, block)
        if (is_candidate(&joiner, instr) && can_write_back(&joiner, instr) && !take_step(&joiner, instr, 1))
            take_step(&joiner, instr, -1);
    MirInstr *kept = block->instrs;
    MIR_EACH_INSTR (instr, block)
        if (instr->op != JOINED)
            *kept++ = *instr;
    block->count = (uint32_t)(kept - block->instrs);
}
