// Operations on `vector_size` types, lane by lane in memory.
#include "lower/lowering.h"

IrType vector_type(const Lowering *lowering, const Type *type) {
    // The IR has no vector of one lane, yet ABIs pass it as a vector.
    if (type->length == 1)
        return ir_vector_type(IR_I8, (unsigned)type->size);
    return ir_vector_type(value_type(lowering, type->base), (unsigned)type->length);
}

static Place lane_place(Operand vector, uint64_t lane) {
    Type *element = vector.type->base->plain;
    return place_at(vector.value, (int64_t)(lane * element->size), element);
}

// A scalar, such as a shift count, stands for every lane.
static Operand read_lane(Lowering *lowering, Operand vector, uint64_t lane) {
    return is_vector(vector.type) ? (Operand){read_place(lowering, lane_place(vector, lane)), vector.type->base}
                                  : vector;
}

static Operand new_vector(Lowering *lowering, Type *type) {
    return (Operand){new_temporary_place(lowering, type).address, type};
}

Value splat_vector(Lowering *lowering, Type *type, Value element) {
    Operand result = new_vector(lowering, type);
    for (uint64_t lane = 0; lane < type->length; lane++)
        write_place(lowering, lane_place(result, lane), element);
    return result.value;
}

Value convert_vector(Lowering *lowering, Operand operand, Type *type) {
    Operand result = new_vector(lowering, type);
    for (uint64_t lane = 0; lane < type->length; lane++)
        write_place(lowering, lane_place(result, lane),
                    convert_value(lowering, read_lane(lowering, operand, lane), type->base));
    return result.value;
}

// The type to compute a lane in: one that wraps, unless the sign matters.
static Type *lane_arithmetic_type(Lowering *lowering, ExprKind kind, Type *element) {
    return is_integer(element) && kind <= EXPR_MULTIPLY ? integer_of_size(lowering->types, element->size, true)
                                                        : element;
}

Value vector_unary(Lowering *lowering, ExprKind kind, Operand operand) {
    Operand result = new_vector(lowering, operand.type);
    Type *element = lane_arithmetic_type(lowering, kind, operand.type->base);
    for (uint64_t lane = 0; lane < operand.type->length; lane++) {
        Value value = read_lane(lowering, operand, lane).value;
        write_place(lowering, lane_place(result, lane), apply_unary(lowering, kind, (Operand){value, element}));
    }
    return result.value;
}

static Value lane_binary(Lowering *lowering, ExprKind kind, Type *result, Operand a, Operand b) {
    if (kind >= EXPR_EQUAL) {
        Value truth = apply_binary(lowering, kind, lowering->types->basic[TYPE_INT], a, b);
        return ir_unary(&lowering->builder, IR_NEG,
                        ir_resize(&lowering->builder, value_type(lowering, result), truth, false));
    }
    if (!is_integer(result) || (kind != EXPR_DIVIDE && kind != EXPR_REMAINDER))
        return apply_binary(lowering, kind, lane_arithmetic_type(lowering, kind, result), a, b);
    Type *promoted = promoted_type(lowering->types, result);
    a = (Operand){convert_value(lowering, a, promoted), promoted};
    b = (Operand){convert_value(lowering, b, promoted), promoted};
    return convert_value(lowering, (Operand){apply_binary(lowering, kind, promoted, a, b), promoted}, result);
}

Value vector_binary(Lowering *lowering, ExprKind kind, Type *type, Operand left, Operand right) {
    Operand result = new_vector(lowering, type);
    for (uint64_t lane = 0; lane < type->length; lane++) {
        Operand a = read_lane(lowering, left, lane);
        Operand b = read_lane(lowering, right, lane);
        write_place(lowering, lane_place(result, lane), lane_binary(lowering, kind, type->base, a, b));
    }
    return result.value;
}

// Evaluates the first `count` arguments into one array of all their elements.
static Operand concatenate(Lowering *lowering, const Expr *call, uint32_t count) {
    uint64_t length = 0;
    for (uint32_t i = 0; i < count; i++)
        length += call->arguments[i]->type->length;
    Operand all = new_vector(lowering, array_of(lowering->types, call->type->base, length));
    int64_t offset = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Expr *vector = call->arguments[i];
        lower_into(lowering, vector, place_at(all.value, offset, vector->type->plain));
        offset += (int64_t)vector->type->size;
    }
    return all;
}

Value lower_shuffle(Lowering *lowering, const Expr *call) {
    Operand source = concatenate(lowering, call, call->argument_count - 1);
    Operand indices = lower_operand(lowering, call->arguments[call->argument_count - 1]);
    Operand result = new_vector(lowering, call->type);
    for (uint64_t lane = 0; lane < call->type->length; lane++) {
        Value index =
            ir_resize(&lowering->builder, lowering->size_type, read_lane(lowering, indices, lane).value, false);
        index = ir_binary_int(&lowering->builder, IR_AND, index, (int64_t)source.type->length - 1);
        Place element = lane_place(source, 0);
        element.address =
            ir_binary(&lowering->builder, IR_PTRADD, element.address, scale_index(lowering, index, element.type));
        write_place(lowering, lane_place(result, lane), read_place(lowering, element));
    }
    return result.value;
}

Value lower_shuffle_vector(Lowering *lowering, const Expr *call) {
    Operand source = concatenate(lowering, call, 2);
    Operand result = new_vector(lowering, call->type);
    for (uint64_t lane = 0; lane < call->type->length; lane++) {
        // An index of -1 asks for any value.
        Wide index = call->arguments[2 + lane]->bits;
        write_place(lowering, lane_place(result, lane),
                    read_place(lowering, lane_place(source, wide_is_negative(index) ? 0 : index.low)));
    }
    return result.value;
}
