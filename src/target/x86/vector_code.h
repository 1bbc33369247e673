// Building the code for one vector operation.
//
// The same functions select an operation and say what it costs: with no selector they only count instructions, and
// know nothing of the operands. So the cost model cannot drift from what is emitted.
#pragma once

#include "ir/vector.h"
#include "target/x86/select.h"

typedef struct {
    Selector *selector; // Null when only counting.
    uint32_t features;
    unsigned word_size;
    unsigned size; // Of the registers that instructions work on: 16 or 32.
    unsigned cost;
    bool has_failed; // x86 has no good way to do it.
} VectorCode;

// An operand: a value of the IR, which may yet be taken from memory or looked into, or else a register.
typedef struct {
    Value value;
    Reg reg;
} Lanes;

static inline bool has(const VectorCode *code, uint32_t features) {
    return (code->features & features) == features;
}

static inline Lanes give_up(VectorCode *code) {
    code->has_failed = true;
    return (Lanes){0};
}

static inline Lanes lanes_of(Value value) {
    return (Lanes){value, 0};
}

static inline unsigned lane_size(IrType type) {
    return ir_type_size(ir_element_type(type));
}

// Instructions for lanes of 1, 2, 4 and 8 bytes follow each other in the table.
static inline X86Opcode for_lanes(X86Opcode for_bytes, unsigned size) {
    return for_bytes + floor_log2(size);
}

// Likewise for floats and doubles.
static inline X86Opcode for_floats(X86Opcode for_float, IrType type) {
    return for_float + (ir_element_type(type) == IR_F64);
}

// vector_code.c
VectorCode x86_vector_code(Selector *selector, unsigned size);
// Makes `result`, a new register, hold the lanes.
void x86_finish_lanes(VectorCode *code, Reg result, Lanes lanes);
Reg x86_lanes_register(VectorCode *code, Lanes lanes);
Reg x86_new_lanes(VectorCode *code);
// Makes the lanes the instruction's address if they can be read from memory, or else that operand.
void x86_set_lanes_source(VectorCode *code, MirInstr *instr, unsigned operand, Lanes source);
// Whether x86_set_lanes_source would read `size` bytes of them from the program's memory.
bool x86_is_in_memory(const VectorCode *code, Lanes lanes, unsigned size);

// Each of these is one instruction: op(a), a op b, and the same with an immediate.
Lanes x86_unary(VectorCode *code, X86Opcode op, Lanes a);
Lanes x86_binary(VectorCode *code, X86Opcode op, Lanes a, Lanes b);
Lanes x86_unary_by(VectorCode *code, X86Opcode op, Lanes a, unsigned immediate);
Lanes x86_binary_by(VectorCode *code, X86Opcode op, Lanes a, Lanes b, unsigned immediate);
// The lanes of `if_set` where the mask's have their sign set. `op` is PBLENDVB, BLENDVPS or BLENDVPD.
Lanes x86_blend_by_signs(VectorCode *code, X86Opcode op, Lanes mask, Lanes if_set, Lanes if_clear);
// Bitwise, with what any processor has.
Lanes x86_blend_bits(VectorCode *code, Lanes mask, Lanes if_set, Lanes if_clear);
// PAND, PANDN, POR or PXOR, or what stands for it on registers that have no integer instructions.
Lanes x86_bitwise(VectorCode *code, X86Opcode op, Lanes a, Lanes b);
// The two halves of an AVX register.
Lanes x86_high_half(VectorCode *code, Lanes whole, bool is_float);
Lanes x86_with_half(VectorCode *code, Lanes whole, unsigned which, Lanes half, bool is_float);

Lanes x86_constant_lanes(VectorCode *code, const uint8_t *bytes);
// The number in each lane of `size` bytes.
Lanes x86_repeated(VectorCode *code, uint64_t number, unsigned size);

// The instruction that makes the lanes, casts between vectors aside; an IR_NOP if that is not known.
const IrInstr *x86_origin(const VectorCode *code, Lanes lanes);
// The instruction that makes them, if it is an `op` with no other user; or null.
const IrInstr *x86_covered(const VectorCode *code, Lanes lanes, IrOp op);
bool x86_get_splat(const VectorCode *code, Lanes lanes, int64_t *number);
bool x86_is_splat(const VectorCode *code, Lanes lanes, int64_t number);
// How many bits each lane of `bits` needs at most, as an unsigned and as a signed number.
unsigned x86_unsigned_bits(const VectorCode *code, Lanes lanes, unsigned bits);
unsigned x86_signed_bits(const VectorCode *code, Lanes lanes, unsigned bits);

// vector_integer.c
Lanes x86_compute_integers(VectorCode *code, const VectorOperation *operation, Lanes a, Lanes b);
// With `is_inverted`, gives the opposite mask if that is cheaper, and says so.
Lanes x86_compare_integers(VectorCode *code, IrCondition condition, unsigned size, Lanes a, Lanes b, bool *is_inverted);
Lanes x86_shift_lanes(VectorCode *code, IrOp op, unsigned size, Lanes a, unsigned count);

// vector_float.c
Lanes x86_compute_floats(VectorCode *code, const VectorOperation *operation, const Lanes *operands);
// The floats, in a register whose other lanes cannot raise an exception.
Lanes x86_clean_floats(VectorCode *code, IrType type, Lanes floats);
// The minimum or maximum that a blend amounts to, if any.
bool x86_blend_as_extreme(VectorCode *code, IrType type, const Lanes *operands, Lanes *result);

// vector_convert.c
Lanes x86_convert_lanes(VectorCode *code, const VectorOperation *operation, Lanes a);
// Whether the two halves of a concatenation are narrowed alike; if so, packs them at once.
bool x86_pack_halves(VectorCode *code, Lanes low, Lanes high, Lanes *result);

// vector_move.c
Lanes x86_move_lanes(VectorCode *code, const VectorOperation *operation, Lanes a, Lanes b);
// A scalar or a short vector in the low bytes of a vector register.
Lanes x86_into_vector(VectorCode *code, IrType type, Lanes value);

// vector_shuffle.c
// `indices` has one for each lane of the type, into `a` followed by `b`.
Lanes x86_shuffle(VectorCode *code, IrType type, Lanes a, Lanes b, const uint8_t *indices);
