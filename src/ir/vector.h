// Makes and inspects instructions on vectors.
//
// The arithmetic operations and conversions of ir/ops.h work lane by lane, on any element type, and ir_unary, ir_binary
// and ir_convert build them. Comparisons and selects have their own forms, IR_MASK and IR_BLEND; IR_SELECT picks one
// of two whole vectors. A shift's count is one IR_I32 for all lanes, or a vector of the shifted type.
//
// A vector may be wider than any register, and any operation may be asked for: legalization halves it until the target
// takes it. Unless said otherwise, the functions here take scalars too, as vectors of one lane.
#pragma once

#include "ir/builder.h"

// Builds a lanewise instruction. For one lane, it builds the scalar instructions that mean the same.
Value ir_lanewise(IrBuilder *builder, IrInstr instr);
// An operation from IR_SMIN to IR_BLEND in terms of simpler ones; NO_VALUE for an IR_MASK of vectors.
Value ir_expand_lanewise(IrBuilder *builder, const IrInstr *instr);

Value ir_splat(IrBuilder *builder, IrType type, Value scalar);
// `number`, wrapped, in every lane of an integer type.
Value ir_splat_int(IrFunction *function, IrType type, int64_t number);
// From the bytes that a store of it would write. Above 16 bytes it may be an IR_CONCAT of constants.
Value ir_vector_const(IrBuilder *builder, IrType type, const uint8_t *bytes);
// From one scalar for each lane, as a tree of IR_CONCAT.
Value ir_vector_of(IrBuilder *builder, IrType type, const Value *lanes);

Value ir_mask(IrBuilder *builder, IrCondition condition, Value a, Value b);
Value ir_blend(IrBuilder *builder, Value mask, Value if_set, Value if_clear);
Value ir_extract(IrBuilder *builder, Value vector, unsigned first, unsigned lanes);
// What a load of the type would read `offset` bytes into the vector, and the vector after such a store.
Value ir_extract_vector_bytes(IrBuilder *builder, IrType type, Value vector, unsigned offset);
Value ir_insert_vector_bytes(IrBuilder *builder, Value vector, unsigned offset, Value part);
// Puts a scalar or a shorter vector at lane `first`, a multiple of its number of lanes.
Value ir_insert_lanes(IrBuilder *builder, Value vector, unsigned first, Value part);
Value ir_concat(IrBuilder *builder, Value low, Value high);
// Picks any power of two of lanes from `a` followed by `b`, which may be the same value. An IR_SHUFFLE itself has the
// type of its first two operands, and its third is any integer vector with as many lanes.
Value ir_shuffle(IrBuilder *builder, Value a, Value b, const uint8_t *indices, unsigned lanes);
// `op` is IR_ADD, IR_MUL, IR_AND, IR_OR, IR_XOR, a minimum or maximum, IR_FADD or IR_FMUL.
Value ir_reduce(IrBuilder *builder, IrOp op, Value vector);

// Whether the value is a constant, or an IR_CONCAT of constants; if so, gives its bytes.
bool ir_get_vector(const IrFunction *function, Value value, uint8_t *bytes);
// Whether it is an integer constant with one number in all lanes; if so, gives that sign-extended.
bool ir_get_splat_int(const IrFunction *function, Value value, int64_t *number);
// Whether an IR_SHUFFLE's indices are constant; if so, gives them, wrapped. If `a` is `b`, all point into `a`.
bool ir_get_indices(const IrFunction *function, const IrInstr *shuffle, uint8_t *indices);
