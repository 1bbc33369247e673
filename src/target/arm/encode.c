// Encodes the 32-bit instructions of both sets. They have the same fields, which lie at different places.
#include <elf.h>

#include "target/arm/write.h"
#include "target/vfp_immediate.h"

enum { ALWAYS_BITS = 14, SETS_FLAGS_BIT = 1 << 20, UP_BIT = 1 << 23, BEFORE_BIT = 1 << 24, WRITE_BACK_BIT = 1 << 21 };

// Where operands 0 to 3 go in the Arm set and in Thumb, for the forms whose registers are all general ones.
// clang-format off
static const uint8_t register_places[ARM_FORM_COUNT][2][4] = {
    [ARM_FORM_DATA]            = {{12, 16,  0},     { 8, 16,  0}},
    [ARM_FORM_SHIFT]           = {{12,  0,  8},     { 8, 16,  0}},
    [ARM_FORM_HALFWORD]        = {{12},             { 8}},
    [ARM_FORM_MULTIPLY]        = {{16,  0,  8, 12}, { 8, 16,  0, 12}},
    [ARM_FORM_LONG]            = {{12, 16,  0,  8}, {12,  8, 16,  0}},
    [ARM_FORM_UNARY]           = {{12,  0,  0},     { 8,  0,  0}},
    [ARM_FORM_EXTEND]          = {{12, 16,  0},     { 8, 16,  0}},
    [ARM_FORM_EXTRACT]         = {{12,  0,  0},     { 8,  0, 16}},
    [ARM_FORM_INSERT]          = {{12,  0,  0},     { 8,  0, 16}},
    [ARM_FORM_ACCESS]          = {{12,  0,  0, 16}, {12,  0,  0, 16}},
    [ARM_FORM_SHORT_ACCESS]    = {{12,  0,  0, 16}, {12,  0,  0, 16}},
    [ARM_FORM_PAIR]            = {{12, 32,  0, 16}, {12,  8,  0, 16}},
    [ARM_FORM_LITERAL]         = {{12},             {12}},
    [ARM_FORM_LOAD_EXCLUSIVE]  = {{12, 32,  0, 16}, {12,  8,  0, 16}},
    [ARM_FORM_STORE_EXCLUSIVE] = {{12,  0, 32, 16}, { 0, 12,  8, 16}},
    [ARM_FORM_THREAD]          = {{12},             {12}},
};
// clang-format on

// A register at place 32 is implied by the one before it.
static uint32_t register_fields(const MirInstr *instr, const ArmInstructionInfo *info, bool is_thumb) {
    static const uint8_t positions[128] = {
        ['d'] = 1, ['p'] = 1, ['n'] = 2, ['m'] = 3, ['o'] = 3, ['t'] = 3, ['a'] = 4, ['['] = 4};
    const uint8_t *places = register_places[info->form][is_thumb];
    uint64_t bits = 0;
    for (const char *letter = info->operands; *letter; letter++) {
        unsigned position = positions[(unsigned char)*letter];
        if (position)
            bits |= (uint64_t)instr->operands[position - 1].reg << places[position - 1];
    }
    if (is_thumb && info->form == ARM_FORM_UNARY)
        bits |= (uint64_t)instr->operands[2].reg << 16;
    if (is_thumb && instr->op == ARM_STREX)
        bits = (bits & ~(uint64_t)15) | (uint64_t)instr->operands[0].reg << 8;
    return (uint32_t)bits;
}

// Thumb scatters a number of up to 16 bits over four fields.
static uint32_t scattered(uint32_t number) {
    return (number >> 12) << 16 | (number >> 11 & 1) << 26 | (number >> 8 & 7) << 12 | (number & 0xff);
}

static uint32_t bit_position(unsigned count, bool is_thumb) {
    return is_thumb ? (count >> 2) << 12 | (count & 3) << 6 : count << 7;
}

static uint32_t halfword_field(uint32_t number, bool is_thumb) {
    return is_thumb ? scattered(number & 0xffff) : (number >> 12 & 15) << 16 | (number & 0xfff);
}

// Thumb adds and subtracts any twelve bits too, by another instruction.
static uint32_t data(const MirInstr *instr, uint32_t bits, bool is_thumb) {
    const uint32_t immediate_bit = 1 << 25;
    const uint32_t thumb_immediate_bits = 0x1a000000;
    uint32_t number = (uint32_t)instr->immediate;
    if (instr->operands[2].role)
        return bits | bit_position(instr->scale & ARM_SHIFT_COUNT_MASK, is_thumb) |
               (uint32_t)(instr->scale >> 5) << (is_thumb ? 4 : 5);
    int field = arm_immediate_field(number, is_thumb);
    if (!is_thumb)
        return bits | immediate_bit | (uint32_t)field;
    if (field != ARM_NO_FIELD)
        return (bits ^ thumb_immediate_bits) | scattered((uint32_t)field);
    return (bits ^ thumb_immediate_bits ^ 0x03000000) | scattered(number);
}

static uint32_t bit_field(const MirInstr *instr, bool is_thumb) {
    uint32_t last = (uint32_t)instr->immediate - 1 + (arm_form(instr) == ARM_FORM_INSERT ? instr->scale : 0);
    return bit_position(instr->scale, is_thumb) | last << (is_thumb ? 0 : 16);
}

static uint32_t magnitude(int64_t offset) {
    return (uint32_t)(offset < 0 ? -offset : offset);
}

static uint32_t direction(const MirInstr *access) {
    return access->address.offset < 0 || access->address.modifier == ARM_MINUS_INDEX ? 0 : UP_BIT;
}

static uint32_t arm_access(const MirInstr *instr) {
    ArmModifier modifier = instr->address.modifier;
    MirOperand index = instr->operands[MIR_INDEX];
    uint32_t offset = magnitude(instr->address.offset);
    uint32_t bits = direction(instr) | (modifier == ARM_POST_INDEX ? 0 : BEFORE_BIT) |
                    (modifier == ARM_PRE_INDEX ? WRITE_BACK_BIT : 0);
    if (arm_form(instr) == ARM_FORM_ACCESS)
        return bits | (index.role ? 1 << 25 | (uint32_t)instr->scale << 7 | index.reg : offset);
    return bits | (index.role ? index.reg : 1 << 22 | (offset >> 4) << 8 | (offset & 15));
}

static uint32_t thumb_access(const MirInstr *instr) {
    int32_t offset = instr->address.offset;
    bool is_before = instr->address.modifier != ARM_POST_INDEX;
    bool writes_back = arm_writes_back(instr);
    if (arm_form(instr) == ARM_FORM_PAIR)
        return direction(instr) | (is_before ? BEFORE_BIT : 0) | (writes_back ? WRITE_BACK_BIT : 0) |
               magnitude(offset) / 4;
    if (instr->operands[MIR_INDEX].role)
        return (uint32_t)instr->scale << 4 | instr->operands[MIR_INDEX].reg;
    if (offset >= 0 && !writes_back)
        return UP_BIT | (uint32_t)offset;
    return 0x800 | (uint32_t)(is_before << 10 | (offset >= 0) << 9 | writes_back << 8) | magnitude(offset);
}

// A float register's number has four bits at one place and one at another: the lowest of an s register's.
static uint32_t float_register(MirOperand operand, unsigned size, unsigned place, unsigned extra_place) {
    unsigned number = operand.role ? arm_float_number(operand.reg, size) : 0;
    return size == 8 ? number << place : (number >> 1) << place | (number & 1) << extra_place;
}

static uint32_t float_d(MirOperand operand, unsigned size) {
    return float_register(operand, size, 12, 22);
}

static uint32_t float_n(MirOperand operand, unsigned size) {
    return float_register(operand, size, 16, 7);
}

static uint32_t float_m(MirOperand operand, unsigned size) {
    return float_register(operand, size, 0, 5);
}

static uint32_t transfer(const MirInstr *instr) {
    const MirOperand *operands = instr->operands;
    switch (instr->op) {
    case ARM_VMOV_IN:
        return float_n(operands[0], 4) | (uint32_t)operands[2].reg << 12;
    case ARM_VMOV_OUT:
        return float_n(operands[2], 4) | (uint32_t)operands[0].reg << 12;
    case ARM_VMOV_PAIR_IN:
        return float_m(operands[0], 8) | (uint32_t)operands[1].reg << 12 | (uint32_t)operands[2].reg << 16;
    default:
        return float_m(operands[2], 8) | (uint32_t)operands[0].reg << 12 | (uint32_t)operands[1].reg << 16;
    }
}

static uint32_t float_fields(const MirInstr *instr, const ArmInstructionInfo *info) {
    enum { DOUBLE_BIT = 1 << 8, WITH_ZERO_BIT = 1 << 16 };
    const MirOperand *operands = instr->operands;
    unsigned size = instr->size;
    uint32_t bits = float_d(operands[0], size) | (size == 8 ? DOUBLE_BIT : 0);
    switch (info->form) {
    case ARM_FORM_FLOAT:
        bits |= operands[2].role ? float_m(operands[2], size) : WITH_ZERO_BIT;
        return bits | (info->operands[1] == 'N' ? float_n(operands[1], size) : 0);
    case ARM_FORM_ACCUMULATE:
        return bits | float_n(operands[2], size) | float_m(operands[3], size);
    case ARM_FORM_CONVERT:
        return float_d(operands[0], size) | float_m(operands[2], instr->scale);
    case ARM_FORM_FLOAT_CONSTANT: {
        uint32_t field = (uint32_t)vfp_immediate_field((uint64_t)instr->immediate, size);
        return bits | (field >> 4) << 16 | (field & 15);
    }
    case ARM_FORM_TRANSFER:
        return transfer(instr);
    case ARM_FORM_FLOAT_ACCESS:
        if (instr->address.kind == MIR_AT_BLOCK)
            return bits | ARM_PC << 16;
        return bits | (uint32_t)operands[MIR_BASE].reg << 16 | direction(instr) | magnitude(instr->address.offset) / 4;
    default:
        return (first_reg((RegSet)instr->immediate) - ARM_D0) << 12 |
               2 * (uint32_t)__builtin_popcountll((RegSet)instr->immediate);
    }
}

static uint32_t wide_encoding(const MirInstr *instr, bool is_thumb) {
    const ArmInstructionInfo *info = &arm_instructions[instr->op];
    uint32_t condition = is_thumb || !instr->condition ? ALWAYS_BITS : instr->condition - ARM_EQ;
    uint32_t bits = is_thumb && info->thumb ? info->thumb : info->arm | condition << 28;
    if (info->form >= ARM_FORM_FLOAT)
        return bits | float_fields(instr, info);
    bits |= register_fields(instr, info, is_thumb);
    if (info->form <= ARM_FORM_MULTIPLY && instr->flags & ARM_SETS_FLAGS)
        bits |= SETS_FLAGS_BIT;
    switch (info->form) {
    case ARM_FORM_DATA:
        return data(instr, bits, is_thumb);
    case ARM_FORM_HALFWORD:
        return bits | halfword_field((uint32_t)instr->immediate, is_thumb);
    case ARM_FORM_EXTRACT:
    case ARM_FORM_INSERT:
        return bits | bit_field(instr, is_thumb);
    case ARM_FORM_ACCESS:
    case ARM_FORM_SHORT_ACCESS:
    case ARM_FORM_PAIR:
        return bits | (is_thumb ? thumb_access(instr) : arm_access(instr));
    case ARM_FORM_LIST:
        return bits | (uint32_t)instr->immediate;
    default:
        return bits;
    }
}

// Thumb's long instructions are two halfwords, the upper one first.
static uint32_t swap_halves(uint32_t bits) {
    return bits << 16 | bits >> 16;
}

static void add_bytes(Code *code, uint32_t bits, unsigned size) {
    memcpy(buffer_reserve(&code->bytes, sizeof bits), &bits, sizeof bits);
    code->bytes.size += size;
}

// Relocations that never reach an object have numbers that <elf.h> spells in its own way, or not at all.
enum { THUMB_CALL = R_ARM_THM_PC22, THUMB_VLDR = R_ARM_THM_ALU_PREL_11_0 };

static uint32_t thumb_branch_field(uint32_t halfwords) {
    uint32_t sign = halfwords >> 23 & 1;
    uint32_t first = (~halfwords >> 22 & 1) ^ sign;
    uint32_t second = (~halfwords >> 21 & 1) ^ sign;
    return sign << 26 | (halfwords >> 11 & 0x3ff) << 16 | first << 13 | second << 11 | (halfwords & 0x7ff);
}

// A Thumb instruction that reads a literal rounds pc down to a word. The literal is aligned, so the distance tells.
static uint32_t literal_field(int64_t distance, bool is_thumb, unsigned unit) {
    distance += is_thumb ? distance & 2 : 0;
    return (distance < 0 ? 0 : UP_BIT) | magnitude(distance) / unit;
}

static uint32_t relocation_field(unsigned type, int64_t number) {
    uint32_t halfwords = (uint32_t)(number >> 1);
    switch (type) {
    case R_ARM_CALL:
    case R_ARM_JUMP24:
        return halfwords >> 1 & 0xffffff;
    case R_ARM_XPC25: // These two also turn `bl` into `blx`.
        return (halfwords >> 1 & 0xffffff) | (~halfwords & 1) << 24 | 1 << 28;
    case R_ARM_THM_XPC22:
        return swap_halves(thumb_branch_field(halfwords + (halfwords & 1)) | 1 << 12);
    case THUMB_CALL:
    case R_ARM_THM_JUMP24:
        return swap_halves(thumb_branch_field(halfwords));
    case R_ARM_THM_JUMP19:
        return swap_halves((halfwords >> 19 & 1) << 26 | (halfwords >> 11 & 0x3f) << 16 | (halfwords >> 17 & 1) << 13 |
                           (halfwords >> 18 & 1) << 11 | (halfwords & 0x7ff));
    case R_ARM_THM_PC11:
        return halfwords & 0x7ff;
    case R_ARM_THM_PC9:
    case R_ARM_ABS8:
        return halfwords & 0xff;
    case R_ARM_ABS16:
        return halfwords & 0xffff;
    case R_ARM_THM_JUMP6:
        return (halfwords >> 5 & 1) << 9 | (halfwords & 31) << 3;
    case R_ARM_THM_PC8:
        return literal_field(number, true, 4) & 0xff;
    case R_ARM_THM_PC12:
    case THUMB_VLDR:
        return swap_halves(literal_field(number, true, type == THUMB_VLDR ? 4 : 1));
    case R_ARM_PC13:
    case R_ARM_LDC_PC_G0:
        return literal_field(number, false, type == R_ARM_PC13 ? 1 : 4);
    case R_ARM_MOVW_ABS_NC:
    case R_ARM_MOVT_ABS:
        return halfword_field((uint32_t)number, false);
    case R_ARM_THM_MOVW_ABS_NC:
    case R_ARM_THM_MOVT_ABS:
        return swap_halves(halfword_field((uint32_t)number, true));
    case R_ARM_PREL31:
        return (uint32_t)number & INT32_MAX;
    case R_ARM_NONE:
        return 0;
    default:
        return (uint32_t)number;
    }
}

// The field is still zero. Any other bit that is given is turned over.
void arm_write_field(uint8_t *code, unsigned type, int64_t number) {
    for (uint32_t bits = relocation_field(type, number); bits; bits >>= 8)
        *code++ ^= (uint8_t)bits;
}

static CodeReference *refer(Emitter *emitter, MirAddress address, unsigned type, ReferenceKind kind, int32_t bias) {
    Code *code = &emitter->writer->code;
    VEC_PUSH(code->arena, code->references,
             (CodeReference){.position = code_position(code),
                             .symbol = emitter_symbol(emitter, address),
                             .label = block_label(address.anchor),
                             .addend = address.offset - bias,
                             .type = (uint16_t)type,
                             .kind = (uint8_t)kind});
    return &VEC_LAST(code->references);
}

static void encode_datum(Emitter *emitter, const MirInstr *instr, bool is_thumb) {
    static const uint8_t types[ARM_MODIFIER_COUNT] = {[ARM_PLAIN] = R_ARM_REL32,
                                                      [ARM_GOT] = R_ARM_GOT_PREL,
                                                      [ARM_TLS_PAIR] = R_ARM_TLS_GD32,
                                                      [ARM_TLS_ENTRY] = R_ARM_TLS_IE32,
                                                      [ARM_TLS_OFFSET] = R_ARM_TLS_LE32};
    Code *code = &emitter->writer->code;
    MirAddress address = instr->address;
    Label origin = block_label((Block)instr->immediate);
    code_mark(code, "$d");
    if (instr->op == ARM_DISTANCE)
        refer(emitter, address, instr->size == 1 ? R_ARM_ABS8 : R_ARM_ABS16, REFER_RELATIVE, 0)->origin = origin;
    else if (address.kind && instr->immediate)
        refer(emitter, address, types[address.modifier], address.modifier ? REFER_BY_SYMBOL : REFER_BY_JUMP,
              arm_pc_bias(is_thumb))
            ->origin = origin;
    else if (address.kind)
        refer(emitter, address, address.modifier ? types[address.modifier] : R_ARM_ABS32,
              address.modifier ? REFER_BY_SYMBOL : REFER_ABSOLUTE, 0);
    add_bytes(code, address.kind ? 0 : (uint32_t)instr->immediate, instr->size);
}

// Sets the instruction's bits, if they are not its wide encoding.
static unsigned thumb_relocation(const MirInstr *instr, uint32_t *bits) {
    const ArmInstructionInfo *info = &arm_instructions[instr->op];
    uint32_t condition = instr->condition - ARM_EQ;
    bool holds_condition = instr->condition && !instr->scale;
    switch (instr->op) {
    case ARM_B:
        if (instr->size == 2)
            *bits = holds_condition ? 0xd000 | condition << 8 : info->narrow;
        else if (holds_condition)
            *bits = 0xf0008000 | condition << 22;
        if (instr->size == 2)
            return holds_condition ? R_ARM_THM_PC9 : R_ARM_THM_PC11;
        return holds_condition ? R_ARM_THM_JUMP19 : R_ARM_THM_JUMP24;
    case ARM_BL:
        return THUMB_CALL;
    case ARM_CBZ:
    case ARM_CBNZ:
        *bits = info->narrow | (uint32_t)instr->operands[0].reg;
        return R_ARM_THM_JUMP6;
    case ARM_LDR_LITERAL:
        if (instr->size == 2)
            *bits = info->narrow | (uint32_t)instr->operands[0].reg << 8;
        return instr->size == 2 ? R_ARM_THM_PC8 : R_ARM_THM_PC12;
    case ARM_VLDR:
        return THUMB_VLDR;
    default:
        return instr->op == ARM_MOVW ? R_ARM_THM_MOVW_ABS_NC : R_ARM_THM_MOVT_ABS;
    }
}

static unsigned arm_relocation(const MirInstr *instr) {
    static const uint8_t types[ARM_OPCODE_COUNT] = {
        [ARM_B] = R_ARM_JUMP24,       [ARM_BL] = R_ARM_CALL,          [ARM_LDR_LITERAL] = R_ARM_PC13,
        [ARM_VLDR] = R_ARM_LDC_PC_G0, [ARM_MOVW] = R_ARM_MOVW_ABS_NC, [ARM_MOVT] = R_ARM_MOVT_ABS};
    return types[instr->op];
}

// `movw` and `movt` have no room for the offset of a symbol in its section.
static void encode_reference(Emitter *emitter, const MirInstr *instr, bool is_thumb) {
    uint32_t bits = wide_encoding(instr, is_thumb);
    unsigned type = is_thumb ? thumb_relocation(instr, &bits) : arm_relocation(instr);
    unsigned size = arm_instruction_size(instr, is_thumb);
    if (arm_form(instr) == ARM_FORM_HALFWORD)
        refer(emitter, instr->address, type, REFER_BY_SYMBOL, 0);
    else
        refer(emitter, instr->address, type, REFER_RELATIVE, arm_pc_bias(is_thumb));
    add_bytes(&emitter->writer->code, is_thumb && size == 4 ? swap_halves(bits) : bits, size);
}

static void encode_instruction(Emitter *emitter, const MirInstr *instr, bool is_thumb) {
    Code *code = &emitter->writer->code;
    code_mark(code, is_thumb ? "$t" : "$a");
    if (instr->address.kind > MIR_AT_REGISTERS) {
        encode_reference(emitter, instr, is_thumb);
        return;
    }
    int narrow = is_thumb ? arm_narrow_encoding(instr) : ARM_NO_FIELD;
    if (narrow != ARM_NO_FIELD)
        add_bytes(code, (uint32_t)narrow, 2);
    else
        add_bytes(code, is_thumb ? swap_halves(wide_encoding(instr, true)) : wide_encoding(instr, false), 4);
}

void arm_encode(Emitter *emitter, const MirInstr *instr) {
    if (instr->op < ARM_LABEL && instr->op != MIR_ASM)
        encode_instruction(emitter, instr, emits_thumb(emitter));
    else if (instr->op == MIR_ASM)
        arm_assemble(emitter, instr);
    else if (instr->op == ARM_LABEL)
        object_place_label(emitter->writer, block_label(instr->address.anchor));
    else if (instr->op == ARM_ALIGN)
        object_align_code(emitter->writer, 2, 3);
    else
        encode_datum(emitter, instr, emits_thumb(emitter));
}
