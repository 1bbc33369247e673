// Thumb's 16-bit encodings. Most reach only r0 to r7, and most that compute set the flags, unless they are conditional.
// Where there is a choice, it is made as `as` makes it.
#include "target/arm/instructions.h"
#include "target/arm/registers.h"

typedef struct {
    Reg d, n, m;
    uint32_t number;
    bool has_m, is_low;
    bool sets_flags;
    bool flags_fit; // The instruction does to the flags what the usual short encoding does.
} Operands;

static int high_registers(unsigned bits, Reg d, Reg m) {
    return (int)(bits | (d & 8) << 4 | m << 3 | (d & 7));
}

static int add_immediate(Operands in, bool subtracts) {
    bool is_stack_offset = in.n == ARM_SP && !in.sets_flags && in.number % 4 == 0;
    if (is_stack_offset && in.d == ARM_SP && in.number / 4 <= 127)
        return (int)(0xb000 | subtracts << 7 | in.number / 4);
    if (is_stack_offset && arm_is_low(in.d) && !subtracts && in.number / 4 <= UINT8_MAX)
        return (int)(0xa800 | in.d << 8 | in.number / 4);
    if (!in.is_low || !in.flags_fit)
        return ARM_NO_FIELD;
    if (in.d == in.n && in.number <= UINT8_MAX)
        return (int)(0x3000 | subtracts << 11 | in.d << 8 | in.number);
    return in.number <= 7 ? (int)(0x1c00 | subtracts << 9 | in.number << 6 | in.n << 3 | in.d) : ARM_NO_FIELD;
}

static int add_register(Operands in, unsigned bits, bool subtracts) {
    if (in.is_low && in.flags_fit)
        return (int)(bits | in.m << 6 | in.n << 3 | in.d);
    if (subtracts || in.sets_flags || (in.d != in.n && in.d != in.m))
        return ARM_NO_FIELD;
    return high_registers(0x4400, in.d, in.d == in.m ? in.n : in.m);
}

static int move(Operands in, unsigned bits, unsigned shift) {
    if (in.has_m && !shift && !in.sets_flags)
        return high_registers(bits, in.d, in.m);
    if (!arm_is_low(in.d | in.m) || !in.flags_fit || shift >= ARM_BY_ROR)
        return ARM_NO_FIELD;
    if (in.has_m)
        return (int)(shift << 6 | in.m << 3 | in.d);
    return in.number <= UINT8_MAX ? (int)(0x2000 | in.d << 8 | in.number) : ARM_NO_FIELD;
}

static int compare(Operands in, unsigned bits, bool is_cmp) {
    if (!in.has_m)
        return is_cmp && in.is_low && in.number <= UINT8_MAX ? (int)(0x2800 | in.n << 8 | in.number) : ARM_NO_FIELD;
    if (in.is_low)
        return (int)(bits | in.m << 3 | in.n);
    return is_cmp ? high_registers(0x4500, in.n, in.m) : ARM_NO_FIELD;
}

// d = d op m
static int two_address(Operands in, unsigned bits, bool commutes) {
    if (!in.has_m || !in.is_low || !in.flags_fit || (in.d != in.n && !(commutes && in.d == in.m)))
        return ARM_NO_FIELD;
    return (int)(bits | (in.d == in.n ? in.m : in.n) << 3 | in.d);
}

static int computation(const MirInstr *instr, Operands in, unsigned bits) {
    if (instr->op == ARM_MOV)
        return move(in, bits, instr->scale);
    if (instr->scale)
        return ARM_NO_FIELD;
    switch (instr->op) {
    case ARM_ADD:
    case ARM_SUB:
        return in.has_m ? add_register(in, bits, instr->op == ARM_SUB) : add_immediate(in, instr->op == ARM_SUB);
    case ARM_RSB:
        return !in.has_m && !in.number && in.is_low && in.flags_fit ? (int)(bits | in.n << 3 | in.d) : ARM_NO_FIELD;
    case ARM_MVN:
        return in.has_m && arm_is_low(in.d | in.m) && in.flags_fit ? (int)(bits | in.m << 3 | in.d) : ARM_NO_FIELD;
    case ARM_CMP:
    case ARM_CMN:
    case ARM_TST:
        return compare(in, bits, instr->op == ARM_CMP);
    default:
        return two_address(
            in, bits, instr->op == ARM_ADC || (instr->op >= ARM_AND && instr->op <= ARM_EOR) || instr->op == ARM_MUL);
    }
}

static int access(const MirInstr *instr, unsigned bits) {
    static const uint16_t with_offset[ARM_OPCODE_COUNT] = {
        [ARM_LDR] = 0x6800, [ARM_LDRB] = 0x7800, [ARM_LDRH] = 0x8800,
        [ARM_STR] = 0x6000, [ARM_STRB] = 0x7000, [ARM_STRH] = 0x8000};
    Reg d = instr->operands[0].reg;
    Reg base = instr->operands[MIR_BASE].reg;
    Reg index = instr->operands[MIR_INDEX].reg;
    uint32_t offset = (uint32_t)instr->address.offset;
    uint32_t units = offset >> floor_log2(instr->size);
    if (instr->address.modifier != ARM_PLAIN || !arm_is_low(d))
        return ARM_NO_FIELD;
    if (instr->operands[MIR_INDEX].role)
        return arm_is_low(base | index) && !instr->scale ? (int)(bits | index << 6 | base << 3 | d) : ARM_NO_FIELD;
    if (!with_offset[instr->op] || units * instr->size != offset)
        return ARM_NO_FIELD;
    if (base == ARM_SP && instr->size == 4 && units <= UINT8_MAX)
        return (int)((instr->op == ARM_LDR ? 0x9800 : 0x9000) | d << 8 | units);
    return arm_is_low(base) && units <= 31 ? (int)(with_offset[instr->op] | units << 6 | base << 3 | d) : ARM_NO_FIELD;
}

static int register_list(const MirInstr *instr, unsigned bits) {
    RegSet link = reg_bit(instr->op == ARM_PUSH ? ARM_LR : ARM_PC);
    RegSet others = (RegSet)instr->immediate & ~link;
    return others <= UINT8_MAX ? (int)(bits | (instr->immediate & link ? 0x100 : 0) | others) : ARM_NO_FIELD;
}

int arm_narrow_encoding(const MirInstr *instr) {
    unsigned bits = arm_instructions[instr->op].narrow;
    const MirOperand *operands = instr->operands;
    if (!bits)
        return ARM_NO_FIELD;
    Operands in = {operands[0].reg, operands[1].reg, operands[2].reg, (uint32_t)instr->immediate,
                   .has_m = operands[2].role};
    in.is_low = arm_is_low(in.d | in.n | in.m);
    in.sets_flags = instr->flags & ARM_SETS_FLAGS;
    in.flags_fit = in.sets_flags == (instr->condition == ARM_ALWAYS);
    switch (arm_form(instr)) {
    case ARM_FORM_UNARY:
    case ARM_FORM_EXTEND:
        return arm_is_low(in.d | in.m) ? (int)(bits | in.m << 3 | in.d) : ARM_NO_FIELD;
    case ARM_FORM_ACCESS:
    case ARM_FORM_SHORT_ACCESS:
        return access(instr, bits);
    case ARM_FORM_LIST:
        return register_list(instr, bits);
    case ARM_FORM_INDIRECT:
        return (int)(bits | in.m << 3);
    case ARM_FORM_IF_THEN:
        return (int)(bits | (unsigned)(instr->scale - ARM_EQ) << 4 | in.number);
    case ARM_FORM_FIXED:
        return (int)bits;
    default:
        return computation(instr, in, bits);
    }
}
