// How C values cross a call. Lowering describes each type's shape, and the target says how to take it apart into IR
// parameters. The optimizer thus sees through small structs, and the back end meets only scalars and block copies.
#pragma once

#include "ir/builder.h"

// A scalar or vector inside a type. The leaves of a union overlap. A bit-field is the IR_I8s that it touches.
typedef struct {
    uint32_t offset;
    IrType type;
} AbiLeaf;

// The leaves of a structure or union inside a type, from `first` to just before `end`.
typedef struct {
    uint32_t first, end;
} AbiRecord;

// No target passes a larger type in registers, so larger ones come with no leaves.
enum { ABI_LARGEST_DESCRIBED = 64, ABI_MAX_PIECES = IR_MAX_RESULTS };

typedef struct {
    uint64_t size; // 0 for void.
    uint32_t alignment;
    uint32_t natural_alignment; // What its members and their bit-fields' types need, whatever the whole is given.
    const AbiLeaf *leaves;
    const AbiRecord *records; // Each before those that it holds.
    uint32_t leaf_count, record_count;
    bool is_aggregate; // If not, it is its one leaf.
    bool is_complex;
    bool is_signed;
    bool is_one_float;         // A floating, complex or vector value, perhaps all alone in structures.
    bool has_aligned_scalar;   // Is or holds a scalar or vector that is aligned to 16 bytes or more.
    bool has_empty_array;      // Holds a flexible array, or one of length 0.
    bool has_one_lane_float;   // Is or holds a vector of a single floating element.
    bool has_misaligned_field; // By packing. As in gcc, of an array only the first element counts.
    bool is_padding;           // A record of nothing but unnamed bit-fields.
} AbiType;

typedef enum {
    ABI_IN_PIECES,    // None, for void or an empty struct.
    ABI_IN_MEMORY,    // One piece: IR_BY_MEMORY for a parameter, IR_RESULT_ADDRESS (the first parameter) for a result.
    ABI_BY_REFERENCE, // One piece: the address of a copy that the caller makes.
} AbiKind;

// The bytes `offset` to `offset + size` of the value. `size` may be less than that of the piece's type.
typedef struct {
    IrParam param;
    uint8_t offset, size;
} AbiPiece;

typedef struct {
    AbiKind kind;
    uint32_t piece_count;
    AbiPiece pieces[ABI_MAX_PIECES];
} AbiPassing;

typedef struct {
    AbiType result;
    const AbiType *params;
    uint32_t param_count, fixed_count;
    bool is_variadic;
    uint8_t convention;
    const CodeOptions *options; // The command line's.
    uint32_t features;          // The instruction sets that both sides have.
} AbiSignature;

typedef struct TargetAbi {
    // Fills `result`, and `params` with one entry for each parameter.
    void (*classify)(const AbiSignature *signature, AbiPassing *result, AbiPassing *params);
    // Advances the va_list at `list`, and returns the address of the argument or of a copy. May add blocks and slots.
    Value (*build_va_arg)(IrBuilder *builder, Value list, const AbiType *type);
    // A call with no prototype is made like one with it, not like one of a variadic function.
    bool takes_unprototyped_as_fixed;
} TargetAbi;

// For the classifiers.

static inline bool abi_is_scalar(const AbiType *type) {
    return !type->is_aggregate && type->leaf_count == 1 && !ir_is_vector(type->leaves[0].type);
}

static inline bool abi_is_vector(const AbiType *type) {
    return !type->is_aggregate && type->leaf_count == 1 && ir_is_vector(type->leaves[0].type);
}

static inline void abi_add_piece(AbiPassing *passing, IrParam param, unsigned offset, unsigned size) {
    passing->pieces[passing->piece_count++] = (AbiPiece){param, (uint8_t)offset, (uint8_t)size};
}

static inline AbiPassing abi_in_one_piece(IrType type) {
    return (AbiPassing){ABI_IN_PIECES, 1, {{.param.type = type, .size = (uint8_t)ir_type_size(type)}}};
}

// A narrow integer is extended by its sender.
static inline AbiPassing abi_pass_scalar(const AbiType *type) {
    AbiPassing passing = abi_in_one_piece(type->leaves[0].type);
    if (type->leaves[0].type == IR_I8 || type->leaves[0].type == IR_I16)
        passing.pieces[0].param.flags = type->is_signed ? IR_SIGN_EXTEND : IR_ZERO_EXTEND;
    return passing;
}

static inline AbiPassing abi_return_in_memory(IrType pointer) {
    return (AbiPassing){ABI_IN_MEMORY, 1, {{.param = {.type = pointer, .flags = IR_RESULT_ADDRESS}}}};
}

// The type of a piece in a general register that starts at the offset and has `size` bytes. Where a pointer fills it,
// that is the pointer's, so that no conversion is needed.
static inline IrType abi_word_type(const AbiType *type, unsigned offset, unsigned size) {
    for (const AbiLeaf *leaf = type->leaves; leaf != type->leaves + type->leaf_count; leaf++)
        if (leaf->offset == offset && ir_is_pointer(leaf->type))
            return leaf->type;
    return size == 1 ? IR_I8 : size == 2 ? IR_I16 : size <= 4 ? IR_I32 : IR_I64;
}
