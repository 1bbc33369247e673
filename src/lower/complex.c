// Complex arithmetic, on the two parts. What C17 G.5.1 asks for infinities is left to libgcc.
#include "lower/lowering.h"

// A real number has no imaginary part: NO_VALUE.
typedef struct {
    Value real, imaginary;
} Parts;

static Parts read_parts(Lowering *lowering, Operand operand) {
    if (!is_complex(operand.type))
        return (Parts){operand.value, NO_VALUE};
    Type *part = operand.type->base;
    Value real = read_place(lowering, place_at(operand.value, 0, part));
    return (Parts){real, read_place(lowering, place_at(operand.value, (int64_t)part->size, part))};
}

Value make_complex(Lowering *lowering, Type *type, Value real, Value imaginary) {
    Value address = new_temporary_place(lowering, type).address;
    write_place(lowering, place_at(address, 0, type->base), real);
    write_place(lowering, place_at(address, (int64_t)type->base->size, type->base), imaginary);
    return address;
}

Value complex_truth(Lowering *lowering, Operand operand) {
    Parts parts = read_parts(lowering, operand);
    Value real = truth_of(lowering, (Operand){parts.real, operand.type->base});
    return ir_binary(&lowering->builder, IR_OR, real,
                     truth_of(lowering, (Operand){parts.imaginary, operand.type->base}));
}

Value convert_complex(Lowering *lowering, Operand operand, Type *type) {
    Parts parts = read_parts(lowering, operand);
    Type *from = real_type_of(operand.type);
    Value real = convert_value(lowering, (Operand){parts.real, from}, real_type_of(type));
    if (!is_complex(type))
        return real;
    if (!parts.imaginary)
        return make_complex(lowering, type, real, constant_of_type(lowering, type->base, (Wide){0, 0}));
    return make_complex(lowering, type, real, convert_value(lowering, (Operand){parts.imaginary, from}, type->base));
}

static Value negate(Lowering *lowering, Type *part, Value value) {
    return apply_unary(lowering, EXPR_NEGATE, (Operand){value, part});
}

static Value apply(Lowering *lowering, Type *part, Value a, ExprKind kind, Value b) {
    return apply_binary(lowering, kind, part, (Operand){a, part}, (Operand){b, part});
}

Value complex_unary(Lowering *lowering, ExprKind kind, Operand operand) {
    Type *part = operand.type->base;
    Parts parts = read_parts(lowering, operand);
    Value real = kind == EXPR_NEGATE ? negate(lowering, part, parts.real) : parts.real;
    return make_complex(lowering, operand.type, real, negate(lowering, part, parts.imaginary));
}

// a.real * b.real `kind` a.imaginary * b.imaginary
static Value combine_products(Lowering *lowering, Type *part, Parts a, ExprKind kind, Parts b) {
    Value first = apply(lowering, part, a.real, EXPR_MULTIPLY, b.real);
    return apply(lowering, part, first, kind, apply(lowering, part, a.imaginary, EXPR_MULTIPLY, b.imaginary));
}

static Parts swapped(Parts parts) {
    return (Parts){parts.imaginary, parts.real};
}

const char *libgcc_name(Lowering *lowering, const char *prefix, const Type *type, const char *suffix) {
    static const char modes[] = {
        [FLOAT_HALF] = 'h', [FLOAT_SINGLE] = 's', [FLOAT_DOUBLE] = 'd', [FLOAT_X87] = 'x', [FLOAT_QUAD] = 't'};
    return arena_format(&lowering->arena, "__%s%c%s", prefix, modes[type->format], suffix);
}

static Value call_libgcc(Lowering *lowering, const char *operation, Type *type, Parts a, Parts b) {
    Type *part = type->base;
    Operand arguments[] = {{a.real, part}, {a.imaginary, part}, {b.real, part}, {b.imaginary, part}};
    return call_library(lowering, libgcc_name(lowering, operation, part, "c3"), 0, type, arguments,
                        COUNT_OF(arguments));
}

static bool needs_full_range(const Lowering *lowering, const Type *type) {
    return is_floating(type->base) && !lowering->options->limited_complex_range;
}

static Value multiply(Lowering *lowering, Type *type, Parts a, Parts b) {
    Value real = combine_products(lowering, type->base, a, EXPR_SUBTRACT, b);
    Value imaginary = combine_products(lowering, type->base, a, EXPR_ADD, swapped(b));
    Value product = make_complex(lowering, type, real, imaginary);
    if (!needs_full_range(lowering, type))
        return product;
    // The plain formula is wrong only where it gives a NaN.
    Block recover = NO_BLOCK;
    Block done = NO_BLOCK;
    branch(lowering, ir_compare(&lowering->builder, IR_UNORDERED, real, imaginary), &recover, &done,
           UNLIKELY_PROBABILITY);
    enter_block(lowering, recover);
    write_place(lowering, place_at(product, 0, type->plain), call_libgcc(lowering, "mul", type, a, b));
    enter_block(lowering, done);
    return product;
}

static Value divide(Lowering *lowering, Type *type, Parts a, Parts b) {
    if (needs_full_range(lowering, type))
        return call_libgcc(lowering, "div", type, a, b);
    Type *part = type->base;
    Value norm = combine_products(lowering, part, b, EXPR_ADD, b);
    Value real = apply(lowering, part, combine_products(lowering, part, a, EXPR_ADD, b), EXPR_DIVIDE, norm);
    Value imaginary =
        apply(lowering, part, combine_products(lowering, part, swapped(a), EXPR_SUBTRACT, b), EXPR_DIVIDE, norm);
    return make_complex(lowering, type, real, imaginary);
}

// The imaginary part of a result that takes one operation on each part.
static Value simple_imaginary_part(Lowering *lowering, Type *part, Parts a, ExprKind kind, Parts b) {
    if (a.imaginary && b.imaginary)
        return apply(lowering, part, a.imaginary, kind, b.imaginary);
    if (kind == EXPR_MULTIPLY || kind == EXPR_DIVIDE)
        return apply(lowering, part, a.imaginary ? a.imaginary : a.real, kind, b.imaginary ? b.imaginary : b.real);
    if (a.imaginary)
        return a.imaginary;
    return kind == EXPR_ADD ? b.imaginary : negate(lowering, part, b.imaginary);
}

Value complex_binary(Lowering *lowering, ExprKind kind, Type *type, Operand left, Operand right) {
    Type *part = real_type_of(left.type);
    Parts a = read_parts(lowering, left);
    Parts b = read_parts(lowering, right);
    if (kind == EXPR_MULTIPLY && a.imaginary && b.imaginary)
        return multiply(lowering, type, a, b);
    if (kind == EXPR_DIVIDE && b.imaginary)
        return divide(lowering, type, a, b);
    Value real = apply(lowering, part, a.real, kind, b.real);
    Value imaginary = simple_imaginary_part(lowering, part, a, kind, b);
    if (kind == EXPR_EQUAL || kind == EXPR_NOT_EQUAL)
        return ir_binary(&lowering->builder, kind == EXPR_EQUAL ? IR_AND : IR_OR, real, imaginary);
    return make_complex(lowering, type, real, imaginary);
}
