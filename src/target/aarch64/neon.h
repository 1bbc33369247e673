// The table of NEON instructions, which drives their encoder, their printer, selection and the intrinsics.
//
// In the MirInstr, `scale` is the bytes of a lane: of the narrower one, where lanes of two widths meet. `size` is the
// bytes of a register that has such lanes, 8 or 16; so 16 makes `smull` into `smull2`. If `size` is `scale`, this is
// the scalar form, if the row has one. A tied result is followed by its old value, and then by the sources.
#pragma once

#include "target/aarch64/instructions.h"

// How the lanes' size and the immediate are encoded.
typedef enum {
    NEON_NO_FIELD,
    NEON_SIZE_FIELD,
    NEON_FLOAT_FIELD,
    NEON_WIDER_FLOAT_FIELD,
    NEON_LEFT_FIELD,  // The immediate is a count, from 0 to the lane's bits less one.
    NEON_RIGHT_FIELD, // From 1 to the lane's bits.
    NEON_INDEX_FIELD, // The immediate is a lane. A second one, of the source, is in `condition`.
    NEON_BYTES_FIELD, // The immediate counts bytes.
    NEON_ROTATION_FIELD,
    NEON_CONSTANT_FIELD, // The immediate is the bits of a lane.
    NEON_MEMORY_FIELD,
    NEON_MEMORY_LANE_FIELD,
} NeonField;

// A shape has a letter for each operand, the result first:
//
//     v      a vector of such lanes      w    a whole register of lanes twice as wide     b    a vector of bytes
//     s S    one lane, or one as wide    l    as v, but with lanes twice as wide          q    a whole register
//     e E    the lane that the immediate, or `condition`, names                           g    a general register
//     t      a table of 16 bytes           m M  a list of vectors, or a lane, and a base    =    no text: n again
//     i      the immediate               0    zero                                k    the constant
//
// clang-format off
#define NEON_SHAPES(X) \
    X(SAME, "vvv", SIZE, 0)             X(UNARY, "vv", SIZE, 0)             X(WITH_ZERO, "vv0", SIZE, 0) \
    X(BITS, "bbb", NO, 0)               X(UNARY_BITS, "bb", NO, 0)          X(COPY, "bb=", NO, 0) \
    X(LONG, "wvv", SIZE, 0)             X(WIDE, "wwv", SIZE, 0)             X(LONG_PAIRS, "lv", SIZE, 0) \
    X(HIGH_HALVES, "vww", SIZE, 0)      X(NARROW, "vw", SIZE, 0)            X(TABLE, "btb", NO, 1) \
    X(LEFT, "vvi", LEFT, 0)             X(RIGHT, "vvi", RIGHT, 0)           X(DOT, "vbb", SIZE, 0) \
    X(LONG_LEFT, "wvi", LEFT, 0)        X(NARROW_RIGHT, "vwi", RIGHT, 0)    X(EXTRACT, "bbbi", BYTES, 0) \
    X(FLOATS, "vvv", FLOAT, 0)          X(FLOAT, "vv", FLOAT, 0)            X(FLOAT_ACROSS, "sv", FLOAT, 0) \
    X(LONG_FLOAT, "wv", WIDER_FLOAT, 0) X(NARROW_FLOAT, "vw", WIDER_FLOAT, 0) \
    X(ACROSS, "sv", SIZE, 0)            X(LONG_ACROSS, "Sv", SIZE, 0) \
    X(DUP_LANE, "ve", INDEX, 0)         X(DUP_GENERAL, "vg", INDEX, 0)      X(TO_GENERAL, "ge", INDEX, 0) \
    X(INS_LANE, "eE", INDEX, 0)         X(INS_GENERAL, "eg", INDEX, 0) \
    X(CONSTANT, "vk", CONSTANT, 0)      X(FLOAT_CONSTANT, "vk", CONSTANT, 0) \
    X(MEMORY_1, "m", MEMORY, 1)         X(MEMORY_2, "m", MEMORY, 2)         X(MEMORY_3, "m", MEMORY, 3) \
    X(MEMORY_4, "m", MEMORY, 4)         X(MEMORY_LANE, "M", MEMORY_LANE, 1) \
    X(CIPHER_1, "vv", NO, 0)            X(CIPHER_2, "vvv", NO, 0)           X(CIPHER_3, "bbbb", NO, 0) \
    X(CIPHER_ROTATE, "vvvi", ROTATION, 0) X(SHA1_ROUND, "qsv", NO, 0)       X(SHA2_ROUND, "qqv", NO, 0)
// clang-format on

typedef enum {
#define X(name, operands, field, list) NEON_SHAPE_##name,
    NEON_SHAPES(X)
#undef X
        NEON_SHAPE_COUNT
} NeonShape;

typedef struct {
    char operands[5];
    uint8_t field; // NeonField
    uint8_t list;  // How many consecutive registers its list has. The operand names the first.
} NeonShapeInfo;

typedef struct {
    uint32_t element_bits;  // Of the form whose last source is one lane, or 0. `condition` asks for it.
    uint8_t shape;          // NeonShape
    uint8_t vector, scalar; // The sizes of lane that each form has, as a set.
    uint8_t latency;
    bool is_tied; // It reads its result's register too.
} NeonInfo;

extern const NeonShapeInfo neon_shapes[NEON_SHAPE_COUNT];
extern const NeonInfo neon_instructions[A64_OPCODE_COUNT - A64_FIRST_NEON];

// Makes `instr` put these bits in each half of its register, if one instruction can.
bool neon_find_constant(uint64_t bits, MirInstr *instr);

// Which lane of its two sources, one after the other, a `zip`, `uzp`, `trn` or `rev` puts in lane i. The lanes have
// `size` bytes, and a source has `count` of them.
unsigned neon_permuted_lane(unsigned op, unsigned size, unsigned count, unsigned i);

static inline bool is_neon(unsigned op) {
    return op >= A64_FIRST_NEON && op < A64_OPCODE_COUNT;
}

static inline const NeonInfo *neon_info(unsigned op) {
    return &neon_instructions[op - A64_FIRST_NEON];
}

static inline const NeonShapeInfo *neon_shape(unsigned op) {
    return &neon_shapes[neon_info(op)->shape];
}

static inline bool neon_narrows(unsigned op) {
    return neon_shape(op)->operands[0] == 'v' && neon_shape(op)->operands[1] == 'w';
}

static inline bool neon_loads(unsigned op) {
    return op >= NEON_LD1R && op <= NEON_LD4;
}

static inline bool neon_stores(unsigned op) {
    return op >= NEON_ST1 && op <= NEON_ST4;
}

static inline int32_t neon_moved_bytes(const MirInstr *access) {
    unsigned count = neon_shape(access->op)->list;
    return count == 1 ? access->scale : (int32_t)count * access->size;
}

static inline bool neon_is_scalar(const MirInstr *instr) {
    return instr->size == instr->scale && neon_info(instr->op)->scalar & instr->scale;
}

static inline bool neon_is_by_element(const MirInstr *instr) {
    return instr->condition && neon_info(instr->op)->element_bits;
}

// The register that stands at this place in the text.
static inline MirOperand neon_operand(const MirInstr *instr, unsigned place) {
    return instr->operands[place + (place && instr->operands[0].role == MIR_TIED_DEF)];
}

// How far a constant's one significant byte is shifted.
static inline unsigned neon_constant_shift(const MirInstr *instr) {
    return instr->immediate ? (unsigned)__builtin_ctzll((uint64_t)instr->immediate) & ~7u : 0;
}
