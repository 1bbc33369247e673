// After allocation: turns the shared operations and the pseudo-operations into instructions, and brings offsets within
// reach. None of it changes the flags, but for the atomic loops.
#include "codegen/finish.h"
#include "support/context.h"
#include "target/arm/machine.h"
#include "target/vfp_immediate.h"

static MirInstr *emit(ArmExpansion expansion, unsigned op) {
    MirInstr *instr = mir_emit_op(expansion.function, op, 4, expansion.location);
    instr->condition = expansion.condition;
    return instr;
}

static MirInstr *emit_number(ArmExpansion expansion, unsigned op, Reg d, int64_t number) {
    MirInstr *instr = emit(expansion, op);
    instr->operands[0] = mir_def(d);
    instr->immediate = number;
    return instr;
}

static MirInstr *emit_unary(ArmExpansion expansion, unsigned op, Reg d, Reg m) {
    MirInstr *instr = emit_number(expansion, op, d, 0);
    instr->operands[2] = mir_use(m);
    return instr;
}

// A unit for single precision alone can load and store a double, but not move one.
static void emit_move(ArmExpansion expansion, Reg d, Reg m, unsigned size) {
    bool is_in_halves = size == 8 && !(expansion.function->ir->options.features & ARM_HAS_DOUBLE);
    static const uint16_t moves[2][2] = {{ARM_MOV, ARM_VMOV_OUT}, {ARM_VMOV_IN, ARM_VMOV}};
    if (d == m)
        return;
    emit_unary(expansion, moves[arm_is_float(d)][arm_is_float(m)], d, m)->size = (uint8_t)(is_in_halves ? 4 : size);
    if (is_in_halves)
        emit_unary(expansion, ARM_VMOV, arm_high_half(d), arm_high_half(m));
}

bool arm_is_cheap_constant(uint32_t number, bool is_thumb) {
    return number <= UINT16_MAX || arm_is_immediate(number, is_thumb) || arm_is_immediate(~number, is_thumb);
}

// A load of a literal has its bits or its symbol until literals.c gives it a label.
static void emit_constant(ArmExpansion expansion, Reg d, uint64_t bits, unsigned size) {
    const CodeOptions *options = &expansion.function->ir->options;
    uint32_t word = (uint32_t)bits;
    if (arm_is_float(d)) {
        bool fits =
            vfp_immediate_field(bits, size) != VFP_NO_FIELD && (size == 4 || options->features & ARM_HAS_DOUBLE);
        emit_number(expansion, fits ? ARM_VMOV_CONSTANT : ARM_VLDR, d, (int64_t)bits)->size = (uint8_t)size;
    } else if (arm_is_immediate(word, expansion.is_thumb)) {
        emit_number(expansion, ARM_MOV, d, word);
    } else if (arm_is_immediate(~word, expansion.is_thumb)) {
        emit_number(expansion, ARM_MVN, d, ~word);
    } else if (word > UINT16_MAX && options->goal == GOAL_SIZE) {
        emit_number(expansion, ARM_LDR_LITERAL, d, word);
    } else {
        emit_number(expansion, (uint16_t)word <= UINT8_MAX ? ARM_MOV : ARM_MOVW, d, word & UINT16_MAX);
        if (word > UINT16_MAX)
            emit_number(expansion, ARM_MOVT, d, word >> 16)->operands[1] = mir_use(d);
    }
}

uint32_t arm_addable_part(uint32_t amount, bool is_thumb) {
    if (arm_is_immediate(amount, is_thumb) || (is_thumb && amount <= 0xfff))
        return amount;
    return amount & (uint32_t)UINT8_MAX << ((floor_log2(amount) & ~1u) - 6);
}

void arm_emit_addition(ArmExpansion expansion, Reg d, Reg n, int32_t number) {
    uint32_t amount = number < 0 ? -(uint32_t)number : (uint32_t)number;
    if (!amount)
        emit_move(expansion, d, n, 4);
    for (; amount; n = d) {
        uint32_t part = arm_addable_part(amount, expansion.is_thumb);
        emit_number(expansion, number < 0 ? ARM_SUB : ARM_ADD, d, part)->operands[1] = mir_use(n);
        amount -= part;
    }
}

static void emit_label(ArmExpansion expansion, Block label) {
    MirInstr *instr = emit(expansion, ARM_LABEL);
    instr->address = block_address(label);
}

// In position-independent code, the literal is a distance from the instruction that adds pc to it.
static void expand_symbol(ArmExpansion expansion, Reg d, MirAddress address) {
    MirFunction *function = expansion.function;
    bool is_fixed = address.modifier == ARM_PLAIN && !function->context->options.pic_level;
    if (is_fixed && function->ir->options.goal != GOAL_SIZE) {
        emit_number(expansion, ARM_MOVW, d, 0)->address = address;
        MirInstr *top = emit_number(expansion, ARM_MOVT, d, 0);
        top->operands[1] = mir_use(d);
        top->address = address;
        return;
    }
    Block origin = is_fixed || address.modifier == ARM_TLS_OFFSET ? NO_BLOCK : arm_new_label(function);
    emit_number(expansion, ARM_LDR_LITERAL, d, origin)->address = address;
    if (!origin)
        return;
    emit_label(expansion, origin);
    emit_unary(expansion, ARM_ADD, d, expansion.is_thumb ? ARM_PC : d)->operands[1] =
        mir_use(expansion.is_thumb ? d : ARM_PC);
    if (address.modifier == ARM_GOT || address.modifier == ARM_TLS_ENTRY)
        mir_set_base(emit_number(expansion, ARM_LDR, d, 0), d, 0);
}

int32_t arm_near_offset(unsigned op, int32_t offset, bool is_thumb) {
    ArmForm form = arm_instructions[op].form;
    uint32_t mask = form == ARM_FORM_ACCESS ? 0xfff : 0xff;
    if (form == ARM_FORM_FLOAT_ACCESS || (is_thumb && form == ARM_FORM_PAIR))
        mask = 0x3fc;
    else if (is_thumb)
        mask = offset < 0 ? 0xff : 0xfff;
    return offset < 0 ? -(int32_t)(-(uint32_t)offset & mask) : (int32_t)((uint32_t)offset & mask);
}

// A load builds a far address in its own register. Anything else takes ip if that is free, and else borrows one.
static void expand_access(ArmExpansion expansion, MirInstr access) {
    Reg base = access.operands[MIR_BASE].reg;
    Reg data = access.operands[0].reg;
    int32_t offset = access.address.offset;
    if (arm_near_offset(access.op, offset, expansion.is_thumb) == offset) {
        *mir_emit(expansion.function) = access;
        return;
    }
    bool has_own = mir_is_def(access.operands[0]) && !arm_is_float(data);
    bool borrows = !has_own && !expansion.has_scratch;
    Reg scratch = has_own ? data : borrows ? first_reg(~(reg_bit(data) | reg_bit(base))) : ARM_IP;
    if (borrows)
        arm_emit_list(expansion, ARM_PUSH, reg_bit(scratch));
    offset += borrows && base == ARM_SP ? 4 : 0;
    int32_t near = arm_near_offset(access.op, offset, expansion.is_thumb);
    arm_emit_addition(expansion, scratch, base, offset - near);
    mir_set_base(&access, scratch, near);
    access.flags |= borrows ? ARM_EXACT : 0;
    *mir_emit(expansion.function) = access;
    if (borrows)
        arm_emit_list(expansion, ARM_POP, reg_bit(scratch));
}

// The long encodings take no list of one register.
void arm_emit_list(ArmExpansion expansion, ArmOpcode op, RegSet registers) {
    MirInstr *instr = emit(expansion, op);
    instr->immediate = (int64_t)registers;
    if (op > ARM_POP || !is_power_of_two(registers) || arm_instruction_size(instr, expansion.is_thumb) == 2)
        return;
    bool pops = op == ARM_POP;
    instr->op = pops ? ARM_LDR : ARM_STR;
    instr->flags = ARM_EXACT;
    instr->operands[0] = (MirOperand){first_reg(registers), pops ? MIR_DEF : MIR_USE};
    mir_set_base(instr, ARM_SP, pops ? 4 : -4);
    instr->address.modifier = pops ? ARM_POST_INDEX : ARM_PRE_INDEX;
}

static void expand_select(ArmExpansion expansion, const MirInstr *instr) {
    Reg d = instr->operands[0].reg;
    for (unsigned side = 2; side-- > 0;) {
        MirOperand source = instr->operands[1 + side];
        expansion.condition = (uint8_t)(instr->condition ^ !side);
        if (source.role)
            emit_move(expansion, d, source.reg, instr->size);
        else
            emit_constant(expansion, d, (uint64_t)instr->immediate >> 32 * side, 4);
    }
}

static void emit_comparison(ArmExpansion expansion, ArmCondition condition, Reg n, MirOperand m) {
    MirInstr *compare = emit(expansion, ARM_CMP);
    compare->condition = condition;
    compare->operands[1] = mir_use(n);
    compare->operands[2] = m;
}

static void emit_branch_if_unequal(ArmExpansion expansion, Block label) {
    expansion.condition = ARM_NE;
    emit(expansion, ARM_B)->address = block_address(label);
}

// Returns the value that an update stores.
static Reg emit_update(ArmExpansion expansion, const MirInstr *instr) {
    static const uint16_t opcodes[] = {
        [IR_UPDATE_ADD] = ARM_ADD, [IR_UPDATE_SUB] = ARM_SUB, [IR_UPDATE_AND] = ARM_AND,
        [IR_UPDATE_OR] = ARM_ORR,  [IR_UPDATE_XOR] = ARM_EOR, [IR_UPDATE_NAND] = ARM_AND};
    Reg operand = instr->operands[MIR_INDEX].reg;
    Reg result = instr->operands[1].reg;
    if (instr->immediate == IR_UPDATE_EXCHANGE)
        return operand;
    emit_unary(expansion, opcodes[instr->immediate], result, operand)->operands[1] = mir_use(instr->operands[0].reg);
    if (instr->immediate == IR_UPDATE_NAND)
        emit_unary(expansion, ARM_MVN, result, result);
    return result;
}

// Made only now, because a spill between the two exclusive accesses could make the second fail for ever.
static void expand_atomic_loop(ArmExpansion expansion, const MirInstr *instr) {
    bool is_pair = instr->op == ARM_PAIR_SWAP_LOOP;
    bool compares = is_pair ? instr->immediate : instr->op == ARM_SWAP_LOOP;
    Reg old = is_pair ? ARM_PAIR_OLD : instr->operands[0].reg;
    Reg base = is_pair ? ARM_PAIR_BASE : instr->operands[MIR_BASE].reg;
    Reg status = is_pair ? ARM_PAIR_STATUS : instr->operands[compares ? 1 : 2].reg;
    Block again = arm_new_label(expansion.function);
    Block done = arm_new_label(expansion.function);
    emit_label(expansion, again);
    MirInstr *load = emit_number(expansion, ARM_LDREXB + floor_log2(instr->size), old, 0);
    load->operands[1] = is_pair ? mir_def(old + 1) : (MirOperand){0};
    mir_set_base(load, base, 0);
    if (compares) {
        emit_comparison(expansion, ARM_ALWAYS, old, is_pair ? mir_use(ARM_PAIR_EXPECTED) : instr->operands[2]);
        if (is_pair)
            emit_comparison(expansion, ARM_EQ, old + 1, mir_use(ARM_PAIR_EXPECTED + 1));
        emit_branch_if_unequal(expansion, done);
    }
    Reg stored = is_pair ? ARM_PAIR_NEW : compares ? instr->operands[MIR_INDEX].reg : emit_update(expansion, instr);
    MirInstr *store = emit_number(expansion, ARM_STREXB + floor_log2(instr->size), status, 0);
    store->operands[1] = mir_use(stored);
    store->operands[2] = is_pair ? mir_use(stored + 1) : (MirOperand){0};
    mir_set_base(store, base, 0);
    emit_comparison(expansion, ARM_ALWAYS, status, (MirOperand){0});
    emit_branch_if_unequal(expansion, again);
    if (compares)
        emit_label(expansion, done);
}

// The list had each half twice, as a tied definition and as its use.
static void expand_long_accumulation(ArmExpansion expansion, const MirInstr *instr) {
    const MirOperand *list = mir_operands(expansion.function, instr);
    MirInstr *product = emit_unary(expansion, instr->op, list[0].reg, list[4].reg);
    product->operands[1] = mir_def(list[2].reg);
    product->operands[3] = list[5];
}

static void expand_spill(ArmExpansion expansion, MirInstr access) {
    bool is_float = arm_is_float(access.operands[0].reg);
    access.op = access.op == MIR_SPILL ? (is_float ? ARM_VSTR : ARM_STR) : is_float ? ARM_VLDR : ARM_LDR;
    access.flags |= ARM_ALIGNED;
    expand_access(expansion, access);
}

void arm_expand(ArmExpansion expansion, const MirInstr *instr) {
    Reg d = instr->operands[0].reg;
    expansion.location = instr->location;
    switch (instr->op) {
    case MIR_COPY:
    case ARM_MOVE:
        emit_move(expansion, d, instr->operands[1].reg, instr->size);
        break;
    case MIR_SPILL:
    case MIR_RELOAD:
        expand_spill(expansion, *instr);
        break;
    case ARM_CONSTANT:
        emit_constant(expansion, d, (uint64_t)instr->immediate, instr->size);
        break;
    case ARM_ADDRESS:
        if (instr->address.kind == MIR_AT_REGISTERS)
            arm_emit_addition(expansion, d, instr->operands[MIR_BASE].reg, instr->address.offset);
        else
            expand_symbol(expansion, d, instr->address);
        break;
    case ARM_SELECT:
        expand_select(expansion, instr);
        break;
    case ARM_GET_HIGH:
        emit_move(expansion, d, arm_high_half(instr->operands[2].reg), 4);
        break;
    case ARM_SET_HIGH:
        emit_move(expansion, arm_high_half(d), instr->operands[2].reg, 4);
        break;
    case ARM_SMLAL:
    case ARM_UMLAL:
        expand_long_accumulation(expansion, instr);
        break;
    default:
        if (instr->op >= ARM_UPDATE_LOOP)
            expand_atomic_loop(expansion, instr);
        else if (arm_is_access(instr))
            expand_access(expansion, *instr);
        else
            *mir_emit(expansion.function) = *instr;
    }
}
