// How C values cross a call. Lowering describes each type's shape, and the target says how to take it apart into IR
// parameters. The optimizer thus sees through small structs, and the back end meets only scalars and block copies.
#pragma once

#include "ir/builder.h"

// A scalar or vector inside a type. The leaves of a union overlap. A bit-field is the IR_I8s that it touches.
typedef struct {
    uint32_t offset;
    IrType type;
} AbiLeaf;

// No target passes a larger type in registers, so larger ones come with no leaves.
enum { ABI_LARGEST_DESCRIBED = 64, ABI_MAX_PIECES = IR_MAX_RESULTS };

typedef struct {
    uint64_t size; // 0 for void.
    uint32_t alignment;
    uint32_t natural_alignment; // What its members and their bit-fields' types need, whatever the whole is given.
    const AbiLeaf *leaves;
    uint32_t leaf_count;
    bool is_aggregate; // If not, it is its one leaf.
    bool is_complex;
    bool is_signed;
    bool is_one_float;       // A floating, complex or vector value, perhaps all alone in structures.
    bool has_aligned_scalar; // Is or holds a scalar or vector that is aligned to 16 bytes or more.
    bool has_empty_array;    // Holds a flexible array, or one of length 0.
    bool has_one_lane_float; // Is or holds a vector of a single floating element.
    bool is_padding;         // A record of nothing but unnamed bit-fields.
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
