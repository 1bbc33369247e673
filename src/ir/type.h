// The types of IR values. Integers have no sign: operations do. Aggregates are not values: they live in memory.
#pragma once

#include "support/base.h"

// A scalar type in the low four bits; for a vector, the log2 of the number of lanes above them. A vector's elements
// are IR_I8 to IR_I64, IR_F16, IR_F32 or IR_F64. A vector of one lane is the scalar.
typedef uint8_t IrType;

enum {
    IR_VOID,
    IR_I8,
    IR_I16,
    IR_I32,
    IR_I64,
    IR_I128,
    IR_P32, // A module uses one of the two pointer types: its `pointer_type`.
    IR_P64,
    IR_F16,
    IR_F32,
    IR_F64,
    IR_F80,
    IR_F128,
    IR_TUPLE, // Several results, which IR_RESULT instructions pick.
    IR_SCALAR_TYPE_COUNT,

    // What comparisons give, and branches and selects take: always 0 or 1.
    IR_TRUTH = IR_I32,
    IR_LANE_SHIFT = 4,
};

enum { IR_LARGEST_VECTOR = 128, IR_MOST_LANES = IR_LARGEST_VECTOR };

static inline bool ir_is_integer(IrType type) {
    return type >= IR_I8 && type <= IR_I128;
}

static inline bool ir_is_pointer(IrType type) {
    return type == IR_P32 || type == IR_P64;
}

static inline bool ir_is_float(IrType type) {
    return type >= IR_F16 && type <= IR_F128;
}

static inline bool ir_is_vector(IrType type) {
    return type >> IR_LANE_SHIFT;
}

// An integer or pointer whose constants fit in 64 bits.
static inline bool ir_is_word(IrType type) {
    return type >= IR_I8 && type <= IR_P64 && type != IR_I128;
}

static inline IrType ir_element_type(IrType type) {
    return type & ((1 << IR_LANE_SHIFT) - 1);
}

static inline unsigned ir_lane_count(IrType type) {
    return 1u << (type >> IR_LANE_SHIFT);
}

static inline IrType ir_vector_type(IrType element, unsigned lanes) {
    return (IrType)(element | floor_log2(lanes) << IR_LANE_SHIFT);
}

// The bytes that a load or store touches: ten for IR_F80.
static inline unsigned ir_type_size(IrType type) {
    static const uint8_t sizes[1 << IR_LANE_SHIFT] = {0, 1, 2, 4, 8, 16, 4, 8, 2, 4, 8, 10, 16};
    return (unsigned)sizes[ir_element_type(type)] << (type >> IR_LANE_SHIFT);
}

static inline unsigned ir_type_bits(IrType type) {
    return 8 * ir_type_size(type);
}

// For one that was read from a file.
static inline bool ir_is_valid_type(IrType type) {
    IrType element = ir_element_type(type);
    if (!ir_is_vector(type))
        return type < IR_SCALAR_TYPE_COUNT;
    bool is_lane = (element >= IR_I8 && element <= IR_I64) || (element >= IR_F16 && element <= IR_F64);
    return is_lane && ir_type_size(type) <= IR_LARGEST_VECTOR;
}

// `size` is 1, 2, 4, 8 or 16.
static inline IrType ir_integer_type(uint64_t size) {
    return (IrType)(IR_I8 + floor_log2(size));
}

// The same number of lanes, of another element.
static inline IrType ir_with_element(IrType type, IrType element) {
    return (IrType)(type - ir_element_type(type) + element);
}

// Half as many lanes: of two lanes, the scalar.
static inline IrType ir_half_vector(IrType type) {
    return (IrType)(type - (1 << IR_LANE_SHIFT));
}

// Integer lanes as wide as the type's: what IR_MASK gives.
static inline IrType ir_mask_type(IrType type) {
    return ir_with_element(type, ir_integer_type(ir_type_size(ir_element_type(type))));
}
