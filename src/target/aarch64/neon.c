// The NEON table as data, and the constants that one instruction makes.
#include "target/aarch64/neon.h"

const NeonShapeInfo neon_shapes[NEON_SHAPE_COUNT] = {
#define X(name, operands, field, list) {operands, NEON_##field##_FIELD, list},
    NEON_SHAPES(X)
#undef X
};

enum { B = 1, H = 2, S = 4, D = 8, BH = B | H, BD = B | D, HS = H | S, SD = S | D, BHS = BH | S, BHSD = BHS | D };
enum { TIED = true };

const NeonInfo neon_instructions[A64_OPCODE_COUNT - A64_FIRST_NEON] = {
#define X(name, shape, bits, element, vector, scalar, latency, tied) \
    {element, NEON_SHAPE_##shape, vector, scalar, latency, tied},
#include "target/aarch64/neon.def"
#undef X
};

static bool is_one_byte(uint64_t lane) {
    return !lane || lane >> (__builtin_ctzll(lane) & ~7) <= UINT8_MAX;
}

// The instruction that puts the number in each lane of this size, or 0.
static unsigned constant_opcode(uint64_t number, unsigned lane) {
    const uint64_t ones = 0x0101010101010101;
    if (lane == 8 ? (number & ones) * UINT8_MAX == number : is_one_byte(number))
        return NEON_MOVI;
    if (lane < 8 && is_one_byte(number ^ low_mask(8 * lane)))
        return NEON_MVNI;
    return a64_is_float_immediate(number, lane) ? NEON_FMOV : 0;
}

// The widest lanes are tried first, since processors know `movi v0.2d, 0` to depend on nothing.
bool neon_find_constant(uint64_t bits, MirInstr *instr) {
    for (unsigned lane = 8; lane; lane /= 2) {
        unsigned op = constant_opcode(bits, lane);
        if (op) {
            instr->op = (uint16_t)op;
            instr->size = 16;
            instr->scale = (uint8_t)lane;
            instr->immediate = (int64_t)(op == NEON_MVNI ? bits ^ low_mask(8 * lane) : bits);
            return true;
        }
        if (bits >> 4 * lane != (bits & low_mask(4 * lane)))
            return false;
        bits >>= 4 * lane;
    }
    return false;
}

unsigned neon_permuted_lane(unsigned op, unsigned size, unsigned count, unsigned i) {
    unsigned second = (op - NEON_ZIP1) % 2;
    switch (op) {
    case NEON_ZIP1:
    case NEON_ZIP2:
        return i % 2 * count + second * count / 2 + i / 2;
    case NEON_UZP1:
    case NEON_UZP2:
        return 2 * i + second;
    case NEON_TRN1:
    case NEON_TRN2:
        return i % 2 * count + i / 2 * 2 + second;
    default:
        return i ^ ((2u << (op - NEON_REV16)) / size - 1);
    }
}
