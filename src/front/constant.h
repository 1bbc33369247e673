// Constant expressions. Evaluation is as generous as gcc's: whatever has a known value and no effect counts.
#pragma once

#include "front/tree.h"

typedef enum { CONSTANT_INTEGER, CONSTANT_FLOAT, CONSTANT_COMPLEX, CONSTANT_ADDRESS } ConstantKind;

// The value of a scalar. A pointer with no base, such as null, is a CONSTANT_INTEGER; an integer may be an address.
typedef struct Constant {
    uint8_t kind; // ConstantKind
    union {
        struct {
            Wide bits; // As in EXPR_INTEGER and EXPR_FLOAT. Of a complex number: the real part.
            Wide imaginary;
        };
        Address address;
    };
} Constant;

// These fail quietly. They stop at the first operand that is not constant.
bool evaluate_constant(Context *context, const Expr *expr, Constant *result);
bool evaluate_integer(Context *context, const Expr *expr, Wide *result);
// Whether the scalar compares unequal to zero.
bool evaluate_truth(Context *context, const Expr *expr, bool *result);

// The part of a string or a constant static object that an lvalue designates.
typedef struct {
    const InitItem *items; // Of the whole object, from the first that ends after `offset`.
    uint32_t count;
    uint64_t offset;
    InitItem whole; // Holds a string's only item.
} ConstantObject;

bool find_constant_object(Context *context, const Expr *lvalue, ConstantObject *object);

typedef struct {
    const unsigned char *bytes;
    uint64_t size;
} Bytes;

// What is left of the string or the constant object's run of bytes that a constant points into. Else nothing.
Bytes bytes_at(const Constant *pointer);

// `operation` is one of EXPR_ADD to EXPR_GREATER_EQUAL, and `type` is the left operand's. Fails on a division by zero
// and on a negative shift count. Sets `*overflowed` if a signed result does not fit, and else leaves it alone.
bool fold_integers(ExprKind operation, const Type *type, Wide left, Wide right, Wide *result, bool *overflowed);
// Converts a value of type `from` in place.
bool convert_constant(Constant *value, const Type *from, const Type *to);
// Writes the `type->size` bytes of a value that is not an address.
void encode_constant(const Constant *value, const Type *type, char *bytes);
