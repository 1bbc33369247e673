// The AArch64 encoder. An instruction is its row's bits with fields filled in, most of them at the same places:
//
//     31   23-22   20-16   15-10             9-5   4-0
//     sf   type    m       amount, or a      n     d
#include <elf.h>

#include "target/aarch64/write.h"

enum { N_SHIFT = 5, A_SHIFT = 10, M_SHIFT = 16, TYPE_SHIFT = 22, SIZE_SHIFT = 30 };
#define SIXTY_FOUR_BITS ((uint32_t)1 << 31)

static uint32_t d(const MirInstr *instr) {
    return a64_register_number(instr->operands[0]);
}

static uint32_t n(const MirInstr *instr) {
    return a64_register_number(instr->operands[1]) << N_SHIFT;
}

static uint32_t m(const MirInstr *instr) {
    return a64_register_number(instr->operands[2]) << M_SHIFT;
}

static uint32_t a(const MirInstr *instr) {
    return a64_register_number(instr->operands[3]) << A_SHIFT;
}

static uint32_t base(const MirInstr *instr) {
    return a64_register_number(instr->operands[MIR_BASE]) << N_SHIFT;
}

static uint32_t field(int64_t value, unsigned width, unsigned shift) {
    return (uint32_t)((uint64_t)value & low_mask(width)) << shift;
}

static uint32_t integer_size(unsigned size) {
    return size == 8 ? SIXTY_FOUR_BITS : 0;
}

// Instructions that number bits have one more bit for it at that size.
static uint32_t numbering_size(unsigned size) {
    return size == 8 ? SIXTY_FOUR_BITS | 1 << TYPE_SHIFT : 0;
}

static uint32_t float_type(unsigned size) {
    return size == 8 ? 1 : size == 2 ? 3 : 0;
}

static uint32_t float_size(unsigned size) {
    return float_type(size) << TYPE_SHIFT;
}

static uint32_t access_size(unsigned size) {
    return field(floor_log2(size), 2, SIZE_SHIFT);
}

static uint32_t shifted_register(const MirInstr *instr) {
    return m(instr) | field(instr->condition, 2, TYPE_SHIFT) | field(instr->scale, 6, A_SHIFT);
}

static uint32_t arithmetic(const MirInstr *instr, uint32_t bits) {
    enum { TO_IMMEDIATE = 0x1a000000, HIGH_IMMEDIATE = 1 << 22, EXTENDED = 1 << 21 };
    bits |= integer_size(instr->size) | d(instr) | n(instr);
    if (!instr->operands[2].role) {
        if (instr->address.modifier == A64_TPREL_HI12 || instr->immediate >> 12)
            return (bits ^ TO_IMMEDIATE) | HIGH_IMMEDIATE | field(instr->immediate >> 12, 12, A_SHIFT);
        return (bits ^ TO_IMMEDIATE) | field(instr->immediate, 12, A_SHIFT);
    }
    // Only the form with an extension can name sp.
    unsigned extension = instr->condition;
    if (extension == A64_LSL && (a64_is_stack_pointer(instr->operands[0]) || a64_is_stack_pointer(instr->operands[1])))
        extension = instr->size == 8 ? A64_UXTX : A64_UXTW;
    if (extension < A64_UXTB)
        return bits | shifted_register(instr);
    return bits | EXTENDED | m(instr) | field(extension - A64_UXTB, 3, 13) | field(instr->scale, 3, A_SHIFT);
}

static uint32_t logic(const MirInstr *instr, uint32_t bits) {
    enum { TO_IMMEDIATE = 0x18000000 };
    bits |= integer_size(instr->size) | d(instr) | n(instr);
    if (instr->operands[2].role)
        return bits | shifted_register(instr);
    return (bits ^ TO_IMMEDIATE) | field(a64_logical_field((uint64_t)instr->immediate, instr->size), 13, A_SHIFT);
}

// An `orr` with zero, or else an `add` of zero.
static uint32_t move(const MirInstr *instr, uint32_t bits) {
    enum { ADD_IMMEDIATE = 0x11000000 };
    if (a64_is_stack_pointer(instr->operands[0]) || a64_is_stack_pointer(instr->operands[1]))
        return ADD_IMMEDIATE | integer_size(instr->size) | d(instr) | n(instr);
    return bits | integer_size(instr->size) | d(instr) | a64_register_number(instr->operands[1]) << M_SHIFT;
}

static uint32_t move_float(const MirInstr *instr, uint32_t bits) {
    enum { TO_GENERAL = 0x1e260000, FROM_GENERAL = 0x1e270000 };
    bool to_vector = a64_holds_vector(instr->operands[0]);
    if (!to_vector || !a64_holds_vector(instr->operands[1]))
        bits = (to_vector ? FROM_GENERAL : TO_GENERAL) | integer_size(instr->size);
    return bits | float_size(instr->size) | d(instr) | n(instr);
}

enum { OF_VECTORS = 1 << 26 };

static uint32_t address_mode(const MirInstr *instr, unsigned size) {
    enum { SCALED = 1 << 24, BY_REGISTER = 1 << 21 | 2 << 10, PRE_INDEX = 3 << 10, POST_INDEX = 1 << 10 };
    MirAddress address = instr->address;
    if (instr->operands[MIR_INDEX].role) {
        unsigned extension = instr->condition == A64_LSL ? A64_UXTX : instr->condition;
        return BY_REGISTER | a64_register_number(instr->operands[MIR_INDEX]) << M_SHIFT |
               field(extension - A64_UXTB, 3, 13) | field(instr->scale != 0, 1, 12);
    }
    if (address.modifier >= A64_LO12)
        return SCALED;
    if (address.modifier != A64_PLAIN)
        return (address.modifier == A64_PRE_INDEX ? PRE_INDEX : POST_INDEX) | field(address.offset, 9, 12);
    if (address.offset < 0 || address.offset % (int)size)
        return field(address.offset, 9, 12);
    return SCALED | field(address.offset / (int)size, 12, A_SHIFT);
}

static uint32_t access(const MirInstr *instr, uint32_t bits) {
    enum { WHOLE_VECTOR = 1 << 23 };
    if (a64_holds_vector(instr->operands[0]))
        bits |= OF_VECTORS | (instr->size == 16 ? WHOLE_VECTOR : 0);
    return bits | access_size(instr->size) | d(instr) | base(instr) | address_mode(instr, instr->size);
}

static uint32_t pair(const MirInstr *instr, uint32_t bits) {
    static const uint8_t modes[] = {[A64_PLAIN] = 2, [A64_PRE_INDEX] = 3, [A64_POST_INDEX] = 1};
    bits |=
        a64_holds_vector(instr->operands[0]) ? OF_VECTORS | access_size(instr->size / 4) : integer_size(instr->size);
    return bits | field(modes[instr->address.modifier], 2, 23) | field(instr->address.offset / instr->size, 7, 15) |
           d(instr) | a64_register_number(instr->operands[1]) << A_SHIFT | base(instr);
}

static uint32_t atomic(const MirInstr *instr, A64Form form) {
    uint32_t acquires = (instr->scale & A64_ACQUIRE) != 0;
    uint32_t releases = (instr->scale & A64_RELEASE) != 0;
    uint32_t source = a64_register_number(a64_source(instr));
    uint32_t bits = access_size(instr->size) | base(instr);
    switch (form) {
    case A64_FORM_EXCLUSIVE:
        return bits | d(instr) << M_SHIFT | source;
    case A64_FORM_SWAP_IF:
        return bits | d(instr) << M_SHIFT | source | acquires << 22 | releases << 15;
    case A64_FORM_UPDATE:
        return bits | d(instr) | source << M_SHIFT | acquires << 23 | releases << 22;
    default:
        return bits | d(instr);
    }
}

static uint32_t condition(const MirInstr *instr) {
    return field(instr->condition, 4, 12);
}

static uint32_t compare_if(const MirInstr *instr) {
    enum { WITH_IMMEDIATE = 1 << 11 };
    uint32_t right = instr->operands[2].role ? m(instr) : WITH_IMMEDIATE | field(instr->immediate, 5, M_SHIFT);
    return integer_size(instr->size) | n(instr) | right | condition(instr) | instr->scale;
}

static uint32_t float_fields(const MirInstr *instr, A64Form form) {
    enum { WITH_ZERO = 1 << 3 };
    uint32_t usual = float_size(instr->size) | d(instr) | n(instr);
    switch (form) {
    case A64_FORM_BINARY_FLOAT:
        return usual | m(instr);
    case A64_FORM_FUSED:
        return usual | m(instr) | a(instr);
    case A64_FORM_FLOAT_CONSTANT:
        return float_size(instr->size) | d(instr) |
               field(vfp_immediate_field((uint64_t)instr->immediate, instr->size), 8, 13);
    case A64_FORM_COMPARE_FLOAT:
        return float_size(instr->size) | n(instr) | (instr->operands[2].role ? m(instr) : WITH_ZERO);
    case A64_FORM_SELECT_FLOAT:
        return usual | m(instr) | condition(instr);
    case A64_FORM_RESIZE_FLOAT:
        return float_size(instr->scale) | float_type(instr->size) << 15 | d(instr) | n(instr);
    case A64_FORM_TO_FLOAT:
        return usual | integer_size(instr->scale);
    case A64_FORM_TO_INTEGER:
        return integer_size(instr->size) | float_size(instr->scale) | d(instr) | n(instr);
    default:
        return usual;
    }
}

static uint32_t other_fields(const MirInstr *instr, A64Form form) {
    uint32_t usual = integer_size(instr->size) | d(instr) | n(instr);
    switch (form) {
    case A64_FORM_FIXED:
    case A64_FORM_JUMP:
        return 0;
    case A64_FORM_WIDE_MOVE:
        return integer_size(instr->size) | d(instr) | field(instr->immediate, 16, N_SHIFT) |
               field(instr->scale / 16, 2, 21);
    case A64_FORM_BIT_FIELD:
        return numbering_size(instr->size) | d(instr) | a64_register_number(a64_source(instr)) << N_SHIFT |
               field(instr->scale, 6, M_SHIFT) | field(instr->immediate, 6, A_SHIFT);
    case A64_FORM_EXTRACT:
        return usual | numbering_size(instr->size) | m(instr) | field(instr->immediate, 6, A_SHIFT);
    case A64_FORM_UNARY:
        return usual | field(instr->op == A64_REV && instr->size == 8, 1, A_SHIFT);
    case A64_FORM_BINARY:
        return usual | m(instr);
    case A64_FORM_CHECKSUM:
        return usual | m(instr) | floor_log2(instr->size) << A_SHIFT;
    case A64_FORM_MULTIPLY:
        return usual | m(instr) | a(instr);
    case A64_FORM_SELECT:
        return usual | m(instr) | condition(instr);
    case A64_FORM_COMPARE_IF:
        return compare_if(instr);
    case A64_FORM_PREFETCH:
        return field(instr->immediate, 5, 0) | base(instr) | address_mode(instr, 8);
    case A64_FORM_PAGE:
    case A64_FORM_THREAD:
        return d(instr);
    case A64_FORM_BRANCH_IF:
        return instr->condition;
    case A64_FORM_BRANCH_ZERO:
        return integer_size(instr->size) | d(instr);
    case A64_FORM_BRANCH_BIT:
        return field(instr->scale >> 5, 1, 31) | field(instr->scale, 5, 19) | d(instr);
    case A64_FORM_INDIRECT:
        return d(instr) << N_SHIFT;
    case A64_FORM_TRAP:
        return field(instr->immediate, 16, N_SHIFT);
    default:
        return form >= A64_FORM_UNARY_FLOAT ? float_fields(instr, form) : atomic(instr, form);
    }
}

// All but the distance of a jump and the parts of a symbol's address.
static uint32_t encode(const MirInstr *instr, const A64InstructionInfo *info) {
    switch (info->form) {
    case A64_FORM_ARITHMETIC:
        return arithmetic(instr, info->bits);
    case A64_FORM_LOGIC:
        return logic(instr, info->bits);
    case A64_FORM_MOVE:
        return move(instr, info->bits);
    case A64_FORM_MOVE_FLOAT:
        return move_float(instr, info->bits);
    case A64_FORM_ACCESS:
        return access(instr, info->bits);
    case A64_FORM_PAIR:
        return pair(instr, info->bits);
    case A64_FORM_NEON:
        return a64_encode_neon(instr);
    default:
        return info->bits | other_fields(instr, info->form);
    }
}

static unsigned relocation_type(const MirInstr *instr, A64Form form) {
    static const uint16_t low_bits[] = {R_AARCH64_LDST8_ABS_LO12_NC, R_AARCH64_LDST16_ABS_LO12_NC,
                                        R_AARCH64_LDST32_ABS_LO12_NC, R_AARCH64_LDST64_ABS_LO12_NC,
                                        R_AARCH64_LDST128_ABS_LO12_NC};
    static const uint16_t types[A64_MODIFIER_COUNT] = {
        [A64_PLAIN] = R_AARCH64_ADR_PREL_PG_HI21,
        [A64_LO12] = R_AARCH64_ADD_ABS_LO12_NC,
        [A64_GOT] = R_AARCH64_ADR_GOT_PAGE,
        [A64_GOT_LO12] = R_AARCH64_LD64_GOT_LO12_NC,
        [A64_GOTTPREL] = R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21,
        [A64_GOTTPREL_LO12] = R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC,
        [A64_TPREL_HI12] = R_AARCH64_TLSLE_ADD_TPREL_HI12,
        [A64_TPREL_LO12] = R_AARCH64_TLSLE_ADD_TPREL_LO12_NC,
        [A64_TLSDESC] = R_AARCH64_TLSDESC_ADR_PAGE21,
        [A64_TLSDESC_LO12] = R_AARCH64_TLSDESC_ADD_LO12,
    };
    unsigned modifier = instr->address.modifier;
    if (form == A64_FORM_JUMP)
        return instr->op == A64_BL ? R_AARCH64_CALL26 : R_AARCH64_JUMP26;
    if (form == A64_FORM_INDIRECT)
        return R_AARCH64_TLSDESC_CALL;
    if (form == A64_FORM_ACCESS && modifier == A64_LO12)
        return low_bits[floor_log2(instr->size)];
    return form == A64_FORM_ACCESS && modifier == A64_TLSDESC_LO12 ? R_AARCH64_TLSDESC_LD64_LO12 : types[modifier];
}

static void add_reference(Emitter *emitter, const MirInstr *instr, A64Form form) {
    Code *code = &emitter->writer->code;
    bool is_plain = instr->address.modifier <= A64_LO12 && form != A64_FORM_INDIRECT;
    CodeReference reference = {
        .position = code_position(code),
        .symbol = emitter_symbol(emitter, instr->address),
        .label = block_label(instr->address.anchor),
        .addend = instr->address.offset,
        .type = (uint16_t)relocation_type(instr, form),
        .kind = is_plain ? REFER_ABSOLUTE : REFER_BY_SYMBOL,
    };
    if (form == A64_FORM_JUMP)
        reference.kind = REFER_RELATIVE;
    VEC_PUSH(code->arena, code->references, reference);
}

// The opcode of a jump tells how many bits it has for the distance, in words.
static uint32_t with_distance(uint32_t bits, int64_t distance) {
    enum { KIND_MASK = 0x7e000000, OF_BIT = 0x36000000, UNCONDITIONAL = 0x14000000 };
    if ((bits & KIND_MASK) == UNCONDITIONAL)
        return bits | field(distance / 4, 26, 0);
    return bits | field(distance / 4, (bits & KIND_MASK) == OF_BIT ? 14 : 19, N_SHIFT);
}

void a64_encode(Emitter *emitter, const MirInstr *instr) {
    if (UNLIKELY(instr->op == MIR_ASM)) {
        a64_assemble(emitter, instr);
        return;
    }
    Code *code = &emitter->writer->code;
    const A64InstructionInfo *info = &a64_instructions[instr->op];
    uint32_t bits = encode(instr, info);
    bool jumps = info->form >= A64_FORM_JUMP && info->form <= A64_FORM_BRANCH_BIT;
    if (jumps && instr->address.kind == MIR_AT_BLOCK) {
        code_add_jump(code, block_label(instr->address.anchor), bits, sizeof bits);
        return;
    }
    if (instr->address.kind >= MIR_AT_SYMBOL)
        add_reference(emitter, instr, info->form);
    else if (jumps)
        bits = with_distance(bits, instr->immediate);
    buffer_add(&code->bytes, &bits, sizeof bits);
}

// This distance is from the jump's end.
void a64_write_jump(uint8_t *code, uint32_t bits, unsigned size, int64_t distance) {
    bits = with_distance(bits, distance + size);
    memcpy(code, &bits, sizeof bits);
}

void a64_write_distance(uint8_t *code, int64_t distance) {
    uint32_t bits;
    memcpy(&bits, code, sizeof bits);
    a64_write_jump(code, bits, 0, distance);
}
