// How the arguments and the result of a call are taken apart into the IR's parameters.
#pragma once

#include "lower/lowering.h"
#include "target/abi.h"

typedef struct {
    Type *result;
    const Operand *arguments;
    uint32_t count, fixed_count;
    bool is_variadic;
    uint8_t kind;      // CallingConvention
    uint32_t features; // They decide which registers there are.
} CallShape;

struct Convention {
    uint32_t signature;
    uint32_t piece_count; // The signature's parameters.
    AbiPassing result;
    AbiPassing *arguments;

    // What it was made for.
    const Type *result_shape;
    const Type **shapes;
    uint32_t count, fixed_count;
    bool is_variadic;
    uint8_t kind;
    uint32_t features;
    Convention *next; // With the same hash.
};

// Looks at the arguments' types alone.
const Convention *find_convention(Lowering *lowering, const CallShape *shape);
AbiType describe_for_abi(Lowering *lowering, const Type *type);
