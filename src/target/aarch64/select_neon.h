// Selection of NEON instructions: the helpers that its files share.
//
// Each function here emits the instructions for a value and returns the register that holds it. A vector of less than
// eight bytes is computed as one of eight, whose other lanes hold anything.
#pragma once

#include "ir/vector.h"
#include "target/aarch64/neon.h"
#include "target/aarch64/select.h"

// An instruction's `size` and `scale`.
typedef struct {
    uint8_t size, lane;
} Lanes;

// An instruction whose sources are still values. A tied one has the old value first.
typedef struct {
    A64Opcode op;
    Lanes lanes;
    Value sources[3];
    int64_t immediate;
} NeonOperation;

// select_neon.c
// A source that the instruction lacks is 0. The instruction is then the last of `pending`.
Reg emit_neon(Selector *selector, A64Opcode op, Lanes lanes, Reg a, Reg b, Reg c);
Reg emit_neon_immediate(Selector *selector, A64Opcode op, Lanes lanes, Reg a, Reg b, int64_t immediate);
// Takes in high halves and repeated lanes where the instruction can. If `low` is given, a narrowing instruction puts
// its result above that register's low half.
Reg emit_operation(Selector *selector, NeonOperation operation, Reg low);
// The value, of any type, in the low bytes of a vector register.
Reg vector_reg(Selector *selector, Value value);
// Lane `index` in a general register of `size` bytes, by NEON_UMOV or NEON_SMOV.
Reg emit_lane_to_general(Selector *selector, A64Opcode op, unsigned size, Reg vector, unsigned lane, unsigned index);
// Leaves in lane 0 what `op`, an instruction across lanes, gives for the vector, even one of two lanes.
Reg emit_across(Selector *selector, A64Opcode op, Lanes lanes, Reg vector);
// The bits of `if_set` where those of `mask` are set, and else those of `if_clear`.
Reg emit_bit_select(Selector *selector, Lanes lanes, Value mask, Value if_set, Value if_clear);
// Makes `result` hold what `reg` does: lane 0, if a general register is to get a vector's.
void deliver(Selector *selector, Reg result, Reg reg, IrType type);

// select_vector.c
// Whether the value is one instruction that narrows its lanes.
bool match_narrowing(const Selector *selector, Value value, NeonOperation *operation);

// select_intrinsic.c
// Whether the instruction is an IR_MACHINE that names a NEON instruction. The next two take such.
bool is_neon_intrinsic(const IrInstr *instr);
NeonOperation intrinsic_operation(const Selector *selector, const IrInstr *instr);
Reg emit_intrinsic(Selector *selector, const IrInstr *instr);

// select_lanes.c
// Selects an operation from IR_SPLAT to IR_SHUFFLE.
Reg select_lane_move(Selector *selector, const IrInstr *instr);
unsigned shuffle_cost(const VectorOperation *shuffle);

static inline Lanes lanes_of(IrType type) {
    unsigned size = ir_type_size(type);
    return (Lanes){(uint8_t)(ir_is_vector(type) ? MAX(size, 8) : size), (uint8_t)ir_type_size(ir_element_type(type))};
}

static inline Lanes bytes_of(Lanes lanes) {
    return (Lanes){MAX(lanes.size, 8), 1};
}

// The bytes of its operand that lie below what an IR_EXTRACT takes.
static inline unsigned extracted_offset(const IrInstr *extract) {
    return extract->aux * lanes_of(extract->type).lane;
}
