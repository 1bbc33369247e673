// The intrinsics of <arm_neon.h> and <arm_acle.h>. NEON's nearly four thousand are about two hundred families, each a
// row of intrinsics.def, and a name says which member it means:
//
//     v  qdmlal  _high  _laneq  _s16        the family; its form, half and source of one factor; the type of a lane
//
// A family's signature has a letter for the result and for each parameter. With T for the type in the name:
//
//     v       a vector of T, of the form's size; in the scalar form, a T. So for the next three lines too.
//     u s b   with unsigned lanes; with signed ones; with bytes       o r   of the name's first type: as wide; any
//     d q     of 8 bytes; of 16                                       l     with lanes twice as wide
//     w n m   of 16 bytes and twice as wide; of 8 and half as wide; that, unsigned
//     2 3 4   that many v's        e W   a T; one twice as wide       p P   a pointer to T; to const T
//     t T     the family's number of tables, as d's or as q's         C     a uint64_t          -   void
//     x       a lane of the parameter before it
//     < > [ ] a count: 0 to T's bits less one; 1 to its bits; 0 to its bits; 1 to half its bits
#pragma once

#include "target/aarch64/instructions.h"
#include "target/intrinsics.h"

typedef enum { LANE_SIGNED, LANE_UNSIGNED, LANE_POLYNOMIAL, LANE_FLOAT } LaneKind;

// The members of a family. The first three are forms: no letter in the name, `q`, and the letter of the lane's size.
enum {
    FORM_HALF = 1 << 0,
    FORM_WHOLE = 1 << 1,
    FORM_SCALAR = 1 << 2,
    WITH_HIGH = 1 << 3,  // Widens from high halves, or narrows into one.
    WITH_N = 1 << 4,     // The last parameter is a scalar for all lanes,
    WITH_LANE = 1 << 5,  // or one lane of a vector of 8 bytes,
    WITH_LANEQ = 1 << 6, // or of 16.
    NEVER_PLAIN = 1 << 7,
    NEVER_ONE_LANE = 1 << 8,
};

// What builds a family's IR.
// clang-format off
#define NEON_METHODS(X) \
    X(plain) X(same) X(inverted) X(shift_right) X(shift_long) X(multiply_add) X(compare) X(compare_swapped) X(test) \
    X(reduce) X(get_lane) X(set_lane) X(copy_lane) X(get_half) X(combine) X(ext) X(reverse) X(permute) X(look_up) \
    X(multiply_polynomials) X(load) X(load_interleaved) X(load_repeated) X(load_lane) X(store) X(store_interleaved) \
    X(store_lane)
// clang-format on

typedef enum {
#define X(name) METHOD_##name,
    NEON_METHODS(X)
#undef X
} NeonMethod;

// Marks an operation as the IR's, and not an instruction.
enum { OF_IR = 1 << 15 };

typedef struct {
    // In the name, ? is the form and any `_high`; # is the result's type; @ is T, and may be left off the end.
    char name[14];
    char signature[6];
    uint8_t method; // NeonMethod
    uint8_t features;
    uint16_t members;
    uint32_t types, scalar_types; // Sets of bits 5 * LaneKind + log2 of the lane's bytes.
    uint16_t operations[3];       // For signed, unsigned or polynomial, and float lanes; or what the method likes.
} NeonFamily;

typedef struct {
    uint8_t kind; // LaneKind
    uint8_t size;
} LaneType;

typedef struct {
    const NeonFamily *family;
    unsigned variant; // A form, and any of the four WITH bits.
    LaneType lane;
    LaneType first; // If the name has two types.
} NeonIntrinsic;

typedef struct {
    LaneType lane;
    uint8_t size; // Of a vector; 0 for a scalar.
    uint8_t count;
} NeonType;

enum { NEON_SIGNATURE_SIZE = 8 };

// An intrinsic's `operation` is a NeonIntrinsic, packed; or one of the few instructions for general registers.
NeonIntrinsic unpack_neon_intrinsic(uint32_t operation);
// The family's signature, as this member has it. H is a q of which the high half counts, N an n or m of 16 bytes, and
// E, D and Q are an e, a d and a q that stand for all lanes.
void neon_signature(const NeonIntrinsic *intrinsic, char letters[NEON_SIGNATURE_SIZE]);
NeonType neon_letter_type(const NeonIntrinsic *intrinsic, char letter);

void a64_build_intrinsic(IrBuilder *builder, const IntrinsicStep *step, Value *results);
extern const TargetIntrinsics a64_intrinsics;

// The `aux` of an IR_MACHINE or IR_MACHINE_EFFECT: an instruction, with its `size` and `scale`.
static inline uint32_t a64_machine_operation(unsigned op, unsigned size, unsigned lane) {
    return lane << 24 | size << 16 | op;
}
