// The encoder of NEON instructions. Their registers are where other instructions have them, and bit 30 says that the
// vectors have 16 bytes.
#include "target/aarch64/neon.h"
#include "target/aarch64/write.h"

enum {
    WHOLE_REGISTER = 1 << 30,
    SCALAR = 0x50000000,
    STEPS_BASE = 0x9f0000,
    SIZE_SHIFT = 22,
    HIGH_IMMEDIATE_SHIFT = 16
};

static uint32_t register_fields(const MirInstr *instr, const char *letters) {
    static const uint8_t shifts[] = {0, 5, 16, 10};
    uint32_t bits = 0;
    for (unsigned i = 0; letters[i] && !strchr("i0k", letters[i]); i++)
        bits |= a64_register_number(neon_operand(instr, letters[i] == '=' ? i - 1 : i)) << shifts[i];
    return bits;
}

// The eight bits of a constant are in two places. Between them, a mode says how they fill a lane.
static uint32_t constant_fields(const MirInstr *instr) {
    enum { OF_DOUBLEWORDS = 1 << 29, HALFWORD_MODE = 8, BYTE_MODE = 14 };
    uint64_t number = (uint64_t)instr->immediate;
    uint32_t byte = 0;
    uint32_t mode = 0;
    if (instr->op == NEON_FMOV) {
        byte = (uint32_t)vfp_immediate_field(number, instr->scale);
    } else if (instr->scale == 8) {
        for (unsigned i = 0; i < 8; i++)
            byte |= (uint32_t)(number >> 8 * i & 1) << i;
        mode = BYTE_MODE;
    } else {
        byte = (uint32_t)(number >> neon_constant_shift(instr));
        mode = neon_constant_shift(instr) / 4 | (instr->scale == 1 ? BYTE_MODE : instr->scale == 2 ? HALFWORD_MODE : 0);
    }
    return (instr->scale == 8 ? OF_DOUBLEWORDS : 0) | byte >> 5 << 16 | mode << 12 | (byte & 31) << 5;
}

// The lane's offset in bytes is spread over bits 30 and 12 to 10.
static uint32_t memory_lane_fields(const MirInstr *instr) {
    uint32_t offset = (uint32_t)instr->immediate * instr->scale + (instr->scale == 8);
    return offset >> 3 << 30 | MIN(floor_log2(instr->scale), 2) << 14 | (offset & 7) << 10;
}

// The lane's offset in halfwords is in bits 11, 21 and 20. For wider lanes, the last belongs to the register's number.
static uint32_t element_fields(const MirInstr *instr) {
    uint32_t offset = (uint32_t)instr->immediate * instr->scale / 2;
    return offset >> 2 << 11 | (offset & 3) << 20;
}

static uint32_t lane_fields(const MirInstr *instr, NeonField field) {
    uint32_t lane = instr->scale;
    uint32_t immediate = (uint32_t)instr->immediate;
    switch (field) {
    case NEON_NO_FIELD:
        return 0;
    case NEON_SIZE_FIELD:
        return floor_log2(lane) << SIZE_SHIFT;
    case NEON_FLOAT_FIELD:
    case NEON_WIDER_FLOAT_FIELD:
        return (uint32_t)(lane == (field == NEON_FLOAT_FIELD ? 8 : 4)) << SIZE_SHIFT;
    case NEON_LEFT_FIELD:
        return (8 * lane + immediate) << HIGH_IMMEDIATE_SHIFT;
    case NEON_RIGHT_FIELD:
        return (16 * lane - immediate) << HIGH_IMMEDIATE_SHIFT;
    case NEON_INDEX_FIELD:
        return (2 * immediate + 1) * lane << HIGH_IMMEDIATE_SHIFT | instr->condition * lane << 11;
    case NEON_BYTES_FIELD:
        return immediate << 11;
    case NEON_ROTATION_FIELD:
        return immediate << 10;
    case NEON_CONSTANT_FIELD:
        return constant_fields(instr);
    default:
        return a64_register_number(instr->operands[MIR_BASE]) << 5 |
               (instr->address.modifier == A64_POST_INDEX ? STEPS_BASE : 0) |
               (field == NEON_MEMORY_FIELD ? floor_log2(lane) << 10 : memory_lane_fields(instr));
    }
}

static uint32_t width_bits(const MirInstr *instr) {
    NeonShape shape = neon_info(instr->op)->shape;
    if (neon_is_scalar(instr))
        return SCALAR;
    return instr->size == (shape == NEON_SHAPE_TO_GENERAL ? 8 : 16) && shape != NEON_SHAPE_MEMORY_LANE ? WHOLE_REGISTER
                                                                                                       : 0;
}

uint32_t a64_encode_neon(const MirInstr *instr) {
    const NeonShapeInfo *shape = neon_shape(instr->op);
    uint32_t bits = neon_is_by_element(instr) ? neon_info(instr->op)->element_bits | element_fields(instr)
                                              : a64_instructions[instr->op].bits;
    return bits | width_bits(instr) | register_fields(instr, shape->operands) | lane_fields(instr, shape->field);
}
