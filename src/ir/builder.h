// Makes instructions. Each goes through the fold rules, so the result may be a constant, an older value, or
// something other than was asked for.
//
// What the rules leave is canonical: a constant operand of a commutative operation or comparison is the second;
// x - c is x + -c; multiplying by a power of two is a shift; constant offsets are in the IR_GLOBAL, the IR_SLOT or the
// access's `offset`. A branch on a constant is a jump.
#pragma once

#include "ir/function.h"

typedef struct ValueTable ValueTable;

typedef struct IrBuilder {
    IrFunction *function;
    Block block;  // NO_BLOCK after a terminator.
    Value before; // NO_VALUE for the block's end.
    IrLocation location;
    ValueTable *values; // If set, an equal value that dominates this place is used again.
} IrBuilder;

static inline IrBuilder ir_builder_at_end(IrFunction *function, Block block, IrLocation location) {
    return (IrBuilder){.function = function, .block = block, .location = location};
}

static inline IrBuilder ir_builder_before(IrFunction *function, Value value) {
    return (IrBuilder){function, ir_instr(function, value)->block, value, function->locations[value], NULL};
}

// Any instruction but a phi or a terminator: `ir_build(builder, (IrInstr){.op = IR_FENCE, .flags = IR_SEQ_CST})`.
// Fields that the operation does not use must be zero.
Value ir_build(IrBuilder *builder, IrInstr instr);

// Folds and numbers a pure instruction that is already in place, right after the builder's. Returns the value that is
// to replace it, or else the instruction itself.
Value ir_rebuild(IrBuilder *builder, Value value);

// The result has the type of `a`.
Value ir_unary(IrBuilder *builder, IrOp op, Value a);
Value ir_binary(IrBuilder *builder, IrOp op, Value a, Value b);
Value ir_binary_flagged(IrBuilder *builder, IrOp op, unsigned flags, Value a, Value b);
// With `b` as a constant of the type that the operation wants.
Value ir_binary_int(IrBuilder *builder, IrOp op, Value a, int64_t b);
// IR_CMP or IR_FCMP, as the operands' type asks.
Value ir_compare(IrBuilder *builder, IrCondition condition, Value a, Value b);
Value ir_compare_flagged(IrBuilder *builder, IrCondition condition, unsigned flags, Value a, Value b);
Value ir_compare_int(IrBuilder *builder, IrCondition condition, Value a, int64_t b);
Value ir_select(IrBuilder *builder, Value condition, Value if_true, Value if_false);
// Gives `a` itself if it has the type already.
Value ir_convert(IrBuilder *builder, IrOp op, IrType type, Value a);
// Extends or truncates between any two integer or pointer types.
Value ir_resize(IrBuilder *builder, IrType type, Value a, bool is_signed);
// An integer of the type with the IR_I8 in each byte.
Value ir_repeat_byte(IrBuilder *builder, IrType type, Value byte);
// What a load of the type would read `offset` bytes into the value. Unequal sizes must be powers of two.
Value ir_extract_bytes(IrBuilder *builder, IrType type, Value value, unsigned offset);

Value ir_load(IrBuilder *builder, IrType type, Value address, int64_t offset, AliasTag tag, unsigned flags);
void ir_store(IrBuilder *builder, Value address, int64_t offset, Value value, AliasTag tag, unsigned flags);
void ir_copy(IrBuilder *builder, Value to, Value from, Value size, unsigned flags);
void ir_fill(IrBuilder *builder, Value to, Value byte, Value size, unsigned flags);

Value ir_param(IrBuilder *builder, uint32_t index, unsigned flags);
// Stores the signature's results in `results`, and returns the call.
Value ir_call(IrBuilder *builder, uint32_t signature, IrTraits traits, Value callee, const Value *arguments,
              Value *results);
// Calls a library function with scalar arguments and at most one result, which it returns.
Value ir_call_runtime(IrBuilder *builder, const char *name, IrType result, const Value *arguments, uint32_t count);
// `statement` must outlive the function. Stores the results as ir_call does.
Value ir_asm(IrBuilder *builder, const IrAsm *statement, const Value *operands, Value *results);

void ir_jump(IrBuilder *builder, Block target);
// `probability` is that of the condition being true, or IR_UNKNOWN_PROBABILITY.
void ir_branch(IrBuilder *builder, Value condition, Block if_true, Block if_false, float probability);
#define IR_UNKNOWN_PROBABILITY (-1.0f)
// Here a case's `successor` is its Block. The cases come in any order, and do not overlap.
void ir_switch(IrBuilder *builder, Value value, Block otherwise, const IrCase *cases, uint32_t count);
void ir_return(IrBuilder *builder, const Value *results, uint32_t count);
// Any other terminator. `operand` is NO_VALUE if it has none.
void ir_terminate(IrBuilder *builder, IrOp op, Value operand, const Block *successors, uint32_t count);

// Fixes the probability of the block's branch being taken.
void ir_hint_branch(IrFunction *function, Block block, float probability);
// The `successor` of the sorted case that holds the value, or `otherwise`.
uint32_t ir_find_case(const IrCase *cases, uint32_t count, int64_t value, uint32_t otherwise);
