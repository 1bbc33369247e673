// After allocation, joins instructions of a block two at a time:
//
//     ldr x1, [x0];  ldr x2, [x0, 8]     =>    ldp x1, x2, [x0]
//     ldr x1, [x0];  add x0, x0, 8       =>    ldr x1, [x0], 8
//     add x0, x0, 8;  ldr x1, [x0]       =>    ldr x1, [x0, 8]!
//
// Others may stand between the two, if one of the two can move past them.
#include "target/aarch64/machine.h"
#include "target/aarch64/neon.h"

// How far apart the two may be, which keeps this linear.
enum { WINDOW = 12 };
// What is left of an instruction that has joined another.
enum { JOINED = MIR_COPY };

static RegSet registers_of(const MirInstr *instr, bool only_written) {
    RegSet registers = 0;
    for (const MirOperand *operand = instr->operands; operand < instr->operands + MIR_OPERAND_COUNT; operand++)
        if (only_written ? mir_is_def(*operand) : operand->role)
            registers |= reg_bit(operand->reg);
    bool writes_back = instr->address.modifier == A64_PRE_INDEX || instr->address.modifier == A64_POST_INDEX;
    return registers | (writes_back ? reg_bit(instr->operands[MIR_BASE].reg) : 0);
}

static bool is_pair(const MirInstr *instr) {
    return instr->op == A64_LDP || instr->op == A64_STP;
}

static bool is_store(const MirInstr *instr) {
    return instr->op == A64_STR || instr->op == A64_STP;
}

static bool touches_memory(const MirInstr *instr) {
    return a64_is_access(instr->op) || is_pair(instr);
}

static bool has_plain_offset(const MirInstr *instr) {
    return touches_memory(instr) && instr->address.kind == MIR_AT_REGISTERS && instr->address.modifier == A64_PLAIN &&
           !instr->operands[MIR_INDEX].role;
}

static bool is_barrier(const MirInstr *instr) {
    return a64_describe(instr).is_barrier || instr->effects || neon_loads(instr->op) || neon_stores(instr->op);
}

// With the same value in their bases, if that is one register.
static bool may_conflict(const MirInstr *a, const MirInstr *b) {
    if (!touches_memory(b) || (!is_store(a) && !is_store(b)))
        return false;
    if (!has_plain_offset(b) || a->operands[MIR_BASE].reg != b->operands[MIR_BASE].reg)
        return true;
    return a->address.offset < b->address.offset + (b->size << is_pair(b)) &&
           b->address.offset < a->address.offset + a->size;
}

// Whether the access can change places with all that lies strictly between two instructions.
static bool can_cross(const MirInstr *access, const MirInstr *first, const MirInstr *last) {
    RegSet named = registers_of(access, false);
    RegSet written = registers_of(access, true);
    for (const MirInstr *other = first + 1; other < last; other++)
        if (registers_of(other, true) & named || registers_of(other, false) & written || may_conflict(access, other))
            return false;
    return true;
}

static bool holds_vector(const MirInstr *access) {
    return a64_is_vector(access->operands[0].reg);
}

static bool are_neighbours(const MirInstr *a, const MirInstr *b) {
    int32_t low = MIN(a->address.offset, b->address.offset);
    return a->op == b->op && a->size == b->size && has_plain_offset(b) &&
           a->operands[MIR_BASE].reg == b->operands[MIR_BASE].reg && holds_vector(a) == holds_vector(b) &&
           MAX(a->address.offset, b->address.offset) - low == a->size && a64_is_pair_offset(low, a->size) &&
           !(registers_of(a, true) & registers_of(b, false));
}

static void find_pair(MirInstr *first, const MirInstr *end) {
    for (MirInstr *second = first + 1; second < end && second <= first + WINDOW && !is_barrier(second); second++) {
        if (!are_neighbours(first, second))
            continue;
        bool rises = can_cross(second, first, second);
        if (!rises && !can_cross(first, first, second))
            return;
        bool is_ascending = first->address.offset < second->address.offset;
        MirInstr pair = is_ascending ? *first : *second;
        pair.op = first->op == A64_LDR ? A64_LDP : A64_STP;
        pair.operands[1] = (is_ascending ? second : first)->operands[0];
        *(rises ? first : second) = pair;
        *(rises ? second : first) = (MirInstr){JOINED};
        return;
    }
}

// What the instruction adds to the register, or 0 if it does anything else.
static int32_t step_of(const MirInstr *instr, Reg reg) {
    if ((instr->op != A64_ADD && instr->op != A64_SUB) || instr->size != 8 || instr->operands[2].role ||
        instr->address.kind || instr->operands[0].reg != reg || instr->operands[1].reg != reg)
        return 0;
    return (int32_t)(instr->op == A64_ADD ? instr->immediate : -instr->immediate);
}

// Looks for a step of the base in one direction, up to the next instruction that names the base.
static bool take_step(MirInstr *access, const MirBlock *block, int direction) {
    Reg base = access->operands[MIR_BASE].reg;
    ptrdiff_t room = direction > 0 ? block->instrs + block->count - 1 - access : access - block->instrs;
    for (ptrdiff_t distance = 1; distance <= MIN(room, WINDOW); distance++) {
        MirInstr *other = access + direction * distance;
        if (is_barrier(other))
            return false;
        if (!(registers_of(other, false) & reg_bit(base)))
            continue;
        int32_t step = step_of(other, base);
        int32_t from_old_base = access->address.offset + (direction < 0 ? step : 0);
        bool fits = is_pair(access) ? a64_is_pair_offset(step, access->size) : fits_signed(step, 9);
        if (!step || !fits || (from_old_base != 0 && from_old_base != step))
            return false;
        access->address = (MirAddress){
            .offset = step, .kind = MIR_AT_REGISTERS, .modifier = from_old_base ? A64_PRE_INDEX : A64_POST_INDEX};
        *other = (MirInstr){JOINED};
        return true;
    }
    return false;
}

// The architecture does not define an access that both moves and updates a register.
static bool can_write_back(const MirInstr *access) {
    Reg base = access->operands[MIR_BASE].reg;
    for (unsigned i = 0; i < 2; i++)
        if (access->operands[i].role && access->operands[i].reg == base)
            return false;
    return base != A64_SP;
}

void a64_apply_peepholes(MirBlock *block) {
    MIR_EACH_INSTR (instr, block)
        if ((instr->op == A64_LDR || instr->op == A64_STR) && instr->size >= 4 && has_plain_offset(instr) &&
            !is_barrier(instr))
            find_pair(instr, block->instrs + block->count);
    MIR_EACH_INSTR (instr, block)
        if (has_plain_offset(instr) && !is_barrier(instr) && can_write_back(instr) && !take_step(instr, block, 1))
            take_step(instr, block, -1);
    MirInstr *kept = block->instrs;
    MIR_EACH_INSTR (instr, block)
        if (instr->op != JOINED)
            *kept++ = *instr;
    block->count = (uint32_t)(kept - block->instrs);
}
