// Operations on `vector_size` types. Like other large values, these live in slots, which the optimizer promotes: an
// operation loads whole vectors and stores one. A type that the IR has no vector for goes in several pieces.
#include "ir/vector.h"

#include "lower/lowering.h"

IrType vector_type(const Lowering *lowering, const Type *type) {
    // The IR has no vector of one lane, yet ABIs pass it as a vector.
    if (type->length == 1)
        return ir_vector_type(IR_I8, (unsigned)type->size);
    return ir_vector_type(value_type(lowering, type->base), (unsigned)type->length);
}

// How many lanes go in one piece.
static unsigned piece_lanes(const Type *type) {
    return type->base->size > sizeof(uint64_t) ? 1 : (unsigned)MIN(type->length, IR_LARGEST_VECTOR / type->base->size);
}

static IrType piece_type(const Lowering *lowering, const Type *type, unsigned lanes) {
    return ir_vector_type(value_type(lowering, type->base), lanes);
}

IrType whole_vector_type(const Lowering *lowering, const Type *type) {
    bool is_one_piece = type->base->size <= sizeof(uint64_t) && piece_lanes(type) == type->length;
    return is_one_piece ? piece_type(lowering, type, piece_lanes(type)) : IR_VOID;
}

// A scalar, such as a shift count, stands for every lane.
static Value read_lanes(Lowering *lowering, Operand vector, uint64_t first, unsigned lanes) {
    if (!is_vector(vector.type))
        return ir_resize(&lowering->builder, IR_I32, vector.value, false);
    IrType type = piece_type(lowering, vector.type, lanes);
    return ir_load(&lowering->builder, type, vector.value, (int64_t)(first * vector.type->base->size), 0, 0);
}

static void write_lanes(Lowering *lowering, Operand vector, uint64_t first, Value lanes) {
    ir_store(&lowering->builder, vector.value, (int64_t)(first * vector.type->base->size), lanes, 0, 0);
}

static Operand new_vector(Lowering *lowering, Type *type) {
    return (Operand){new_temporary_place(lowering, type).address, type};
}

Value splat_vector(Lowering *lowering, Type *type, Value element) {
    Operand result = new_vector(lowering, type);
    unsigned lanes = piece_lanes(type);
    Value piece = ir_splat(&lowering->builder, piece_type(lowering, type, lanes), element);
    for (uint64_t first = 0; first < type->length; first += lanes)
        write_lanes(lowering, result, first, piece);
    return result.value;
}

// Gives `instr` its type and operands, piece by piece. `right` has no type if there is only one operand.
static Value map_lanes(Lowering *lowering, IrInstr instr, Type *type, Operand left, Operand right) {
    Operand result = new_vector(lowering, type);
    unsigned lanes = MIN(piece_lanes(type), piece_lanes(left.type));
    instr.type = piece_type(lowering, type, lanes);
    for (uint64_t first = 0; first < type->length; first += lanes) {
        instr.arg[0] = read_lanes(lowering, left, first, lanes);
        instr.arg[1] = right.type ? read_lanes(lowering, right, first, lanes) : NO_VALUE;
        write_lanes(lowering, result, first, ir_lanewise(&lowering->builder, instr));
    }
    return result.value;
}

static IrOp conversion_op(const Type *from, const Type *to) {
    if (is_floating(to))
        return is_floating(from) ? IR_FCONVERT : from->is_unsigned ? IR_UITOF : IR_SITOF;
    if (is_floating(from))
        return to->is_unsigned ? IR_FTOUI : IR_FTOSI;
    return to->size < from->size ? IR_TRUNC : from->is_unsigned ? IR_ZEXT : IR_SEXT;
}

Value convert_vector(Lowering *lowering, Operand operand, Type *type) {
    const Type *from = operand.type->base;
    if (value_type(lowering, from) == value_type(lowering, type->base))
        return operand.value;
    return map_lanes(lowering, (IrInstr){.op = conversion_op(from, type->base)}, type, operand, (Operand){0});
}

Value vector_unary(Lowering *lowering, ExprKind kind, Operand operand) {
    IrOp op = is_floating(operand.type->base) ? IR_FNEG : kind == EXPR_NEGATE ? IR_NEG : IR_NOT;
    return map_lanes(lowering, (IrInstr){.op = op}, operand.type, operand, (Operand){0});
}

Value vector_binary(Lowering *lowering, ExprKind kind, Type *type, Operand left, Operand right) {
    const Type *element = left.type->base;
    IrInstr instr = kind >= EXPR_EQUAL ? (IrInstr){.op = IR_MASK, .aux = comparison_condition(kind, element)}
                                       : (IrInstr){.op = arithmetic_op(kind, element)};
    if (kind >= EXPR_LESS && is_floating(element))
        instr.flags = IR_SIGNALS;
    return map_lanes(lowering, instr, type, left, right);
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

// `lanes` lanes of the array of sources, from `first`.
static Value read_source(Lowering *lowering, Operand sources, Value first, unsigned lanes) {
    Value offset = scale_index(lowering, first, sources.type->base);
    Value address = ir_binary(&lowering->builder, IR_PTRADD, sources.value, offset);
    return ir_load(&lowering->builder, piece_type(lowering, sources.type, lanes), address, 0, 0, 0);
}

Value lower_shuffle(Lowering *lowering, const Expr *call) {
    IrBuilder *builder = &lowering->builder;
    Operand sources = concatenate(lowering, call, call->argument_count - 1);
    Operand indices = lower_operand(lowering, call->arguments[call->argument_count - 1]);
    Operand result = new_vector(lowering, call->type);
    uint64_t length = call->type->length;
    IrInstr shuffle = {.op = IR_SHUFFLE, .type = whole_vector_type(lowering, call->type)};
    if (ir_is_vector(shuffle.type)) {
        shuffle.arg[0] = shuffle.arg[1] = read_source(lowering, sources, size_constant(lowering, 0), (unsigned)length);
        if (sources.type->length > length)
            shuffle.arg[1] = read_source(lowering, sources, size_constant(lowering, length), (unsigned)length);
        shuffle.third = read_lanes(lowering, indices, 0, (unsigned)length);
        write_lanes(lowering, result, 0, ir_build(builder, shuffle));
        return result.value;
    }
    for (uint64_t lane = 0; lane < length; lane++) {
        Value index = ir_resize(builder, lowering->size_type, read_lanes(lowering, indices, lane, 1), false);
        index = ir_binary_int(builder, IR_AND, index, (int64_t)sources.type->length - 1);
        write_lanes(lowering, result, lane, read_source(lowering, sources, index, 1));
    }
    return result.value;
}

// An index of -1 asks for any value.
static uint64_t constant_index(const Expr *call, uint64_t lane) {
    Wide index = call->arguments[2 + lane]->bits;
    return wide_is_negative(index) ? lane % call->arguments[0]->type->length : index.low;
}

Value lower_shuffle_vector(Lowering *lowering, const Expr *call) {
    Operand sources = concatenate(lowering, call, 2);
    Operand result = new_vector(lowering, call->type);
    const Type *first = call->arguments[0]->type;
    unsigned length = (unsigned)call->type->length;
    if (first->length == call->arguments[1]->type->length && ir_is_vector(whole_vector_type(lowering, first)) &&
        whole_vector_type(lowering, call->type)) {
        uint8_t indices[IR_MOST_LANES];
        for (unsigned lane = 0; lane < length; lane++)
            indices[lane] = (uint8_t)constant_index(call, lane);
        Value a = read_source(lowering, sources, size_constant(lowering, 0), (unsigned)first->length);
        Value b = read_source(lowering, sources, size_constant(lowering, first->length), (unsigned)first->length);
        write_lanes(lowering, result, 0, ir_shuffle(&lowering->builder, a, b, indices, length));
        return result.value;
    }
    for (unsigned lane = 0; lane < length; lane++)
        write_lanes(lowering, result, lane,
                    read_source(lowering, sources, size_constant(lowering, constant_index(call, lane)), 1));
    return result.value;
}
