#include "ir/vector.h"

enum { CONSTANT_BYTES = sizeof(Wide) };

static uint8_t byte_of(Wide bits, unsigned index) {
    index %= CONSTANT_BYTES;
    return (uint8_t)((index < 8 ? bits.low : bits.high) >> 8 * (index % 8));
}

// Repeats `period` bytes to fill a constant.
static Wide bits_of(const uint8_t *bytes, unsigned period) {
    Wide bits = {0, 0};
    for (unsigned i = 0; i < CONSTANT_BYTES; i++)
        *(i < 8 ? &bits.low : &bits.high) |= (uint64_t)bytes[i % period] << 8 * (i % 8);
    return bits;
}

static bool repeats(const uint8_t *bytes, unsigned size, unsigned period) {
    return size <= period || memcmp(bytes, bytes + period, size - period) == 0;
}

Value ir_splat(IrBuilder *builder, IrType type, Value scalar) {
    return ir_convert(builder, IR_SPLAT, type, scalar);
}

Value ir_splat_int(IrFunction *function, IrType type, int64_t number) {
    if (!ir_is_vector(type))
        return ir_int(function, type, number);
    uint8_t bytes[sizeof number];
    for (unsigned i = 0; i < sizeof bytes; i++)
        bytes[i] = byte_of(wide_from_unsigned((uint64_t)number), i);
    return ir_const(function, type, bits_of(bytes, ir_type_size(ir_element_type(type))));
}

Value ir_vector_const(IrBuilder *builder, IrType type, const uint8_t *bytes) {
    unsigned size = ir_type_size(type);
    if (repeats(bytes, size, CONSTANT_BYTES))
        return ir_const(builder->function, type, bits_of(bytes, MIN(size, CONSTANT_BYTES)));
    Value low = ir_vector_const(builder, ir_half_vector(type), bytes);
    return ir_concat(builder, low, ir_vector_const(builder, ir_half_vector(type), bytes + size / 2));
}

Value ir_vector_of(IrBuilder *builder, IrType type, const Value *lanes) {
    if (!ir_is_vector(type))
        return lanes[0];
    Value low = ir_vector_of(builder, ir_half_vector(type), lanes);
    return ir_concat(builder, low, ir_vector_of(builder, ir_half_vector(type), lanes + ir_lane_count(type) / 2));
}

Value ir_mask(IrBuilder *builder, IrCondition condition, Value a, Value b) {
    IrType type = ir_type_of(builder->function, a);
    return ir_lanewise(builder, (IrInstr){IR_MASK, ir_mask_type(type), .arg = {a, b}, .aux = condition});
}

Value ir_blend(IrBuilder *builder, Value mask, Value if_set, Value if_clear) {
    IrType type = ir_type_of(builder->function, if_set);
    return ir_lanewise(builder, (IrInstr){IR_BLEND, type, .operands = {mask, if_set, if_clear}});
}

Value ir_extract(IrBuilder *builder, Value vector, unsigned first, unsigned lanes) {
    IrType whole = ir_type_of(builder->function, vector);
    IrType type = ir_vector_type(ir_element_type(whole), lanes);
    return type == whole ? vector : ir_build(builder, (IrInstr){IR_EXTRACT, type, .arg = {vector}, .aux = first});
}

Value ir_insert_lanes(IrBuilder *builder, Value vector, unsigned first, Value part) {
    IrType type = ir_type_of(builder->function, vector);
    IrType part_type = ir_type_of(builder->function, part);
    if (part_type == type)
        return part;
    if (!ir_is_vector(part_type))
        return ir_build(builder, (IrInstr){IR_INSERT, type, .arg = {vector, part}, .aux = first});
    unsigned half = ir_lane_count(type) / 2;
    Value halves[] = {ir_extract(builder, vector, 0, half), NO_VALUE};
    halves[1] = ir_extract(builder, vector, half, half);
    halves[first / half] = ir_insert_lanes(builder, halves[first / half], first % half, part);
    return ir_concat(builder, halves[0], halves[1]);
}

// The element in which to move a part of a vector: the part's own, if vectors can have that.
static IrType element_for(IrType part) {
    IrType element = ir_element_type(part);
    if (ir_is_pointer(element) || ir_type_size(element) > sizeof(uint64_t))
        return ir_integer_type(MIN(ir_type_size(element), sizeof(uint64_t)));
    return element;
}

static Value cast_to_lanes_of(IrBuilder *builder, IrType element, Value value) {
    unsigned lanes = ir_type_size(ir_type_of(builder->function, value)) / ir_type_size(element);
    return ir_convert(builder, IR_BITCAST, ir_vector_type(element, lanes), value);
}

Value ir_extract_vector_bytes(IrBuilder *builder, IrType type, Value vector, unsigned offset) {
    unsigned size = ir_type_size(type);
    IrType element = offset % size ? IR_I8 : element_for(type);
    unsigned step = ir_type_size(element);
    vector = cast_to_lanes_of(builder, element, vector);
    if (offset % size == 0)
        return ir_convert(builder, IR_BITCAST, type, ir_extract(builder, vector, offset / step, size / step));
    uint8_t indices[IR_MOST_LANES];
    for (unsigned i = 0; i < size; i++)
        indices[i] = (uint8_t)(offset + i);
    return ir_convert(builder, IR_BITCAST, type, ir_shuffle(builder, vector, vector, indices, size));
}

Value ir_insert_vector_bytes(IrBuilder *builder, Value vector, unsigned offset, Value part) {
    IrType type = ir_type_of(builder->function, vector);
    unsigned size = ir_type_size(ir_type_of(builder->function, part));
    if (offset % size) {
        for (unsigned at = 0; at < size; at += size / 2)
            vector = ir_insert_vector_bytes(builder, vector, offset + at,
                                            ir_extract_bytes(builder, ir_vector_type(IR_I8, size / 2), part, at));
        return vector;
    }
    IrType element = element_for(ir_type_of(builder->function, part));
    vector = cast_to_lanes_of(builder, element, vector);
    part = cast_to_lanes_of(builder, element, part);
    return ir_convert(builder, IR_BITCAST, type,
                      ir_insert_lanes(builder, vector, offset / ir_type_size(element), part));
}

Value ir_concat(IrBuilder *builder, Value low, Value high) {
    IrType half = ir_type_of(builder->function, low);
    IrType type = ir_vector_type(ir_element_type(half), 2 * ir_lane_count(half));
    return ir_build(builder, (IrInstr){IR_CONCAT, type, .arg = {low, high}});
}

Value ir_shuffle(IrBuilder *builder, Value a, Value b, const uint8_t *indices, unsigned lanes) {
    IrType type = ir_type_of(builder->function, a);
    unsigned count = ir_lane_count(type);
    if (lanes == 1)
        return ir_extract(builder, indices[0] & count ? b : a, indices[0] % count, 1);
    if (lanes > count) {
        Value low = ir_shuffle(builder, a, b, indices, lanes / 2);
        return ir_concat(builder, low, ir_shuffle(builder, a, b, indices + lanes / 2, lanes / 2));
    }
    // Lanes that are not asked for repeat the pattern, which is what a target's simplest shuffles do.
    uint8_t all[IR_MOST_LANES];
    for (unsigned i = 0; i < count; i++)
        all[i] = indices[i % lanes];
    Value selector = ir_vector_const(builder, ir_with_element(type, IR_I8), all);
    return ir_extract(builder, ir_build(builder, (IrInstr){IR_SHUFFLE, type, .operands = {a, b, selector}}), 0, lanes);
}

Value ir_reduce(IrBuilder *builder, IrOp op, Value vector) {
    IrType type = ir_type_of(builder->function, vector);
    if (!ir_is_vector(type))
        return vector;
    return ir_build(builder, (IrInstr){IR_REDUCE, ir_element_type(type), .arg = {vector}, .aux = op});
}

bool ir_get_vector(const IrFunction *function, Value value, uint8_t *bytes) {
    value = ir_resolve(function, value);
    const IrInstr *instr = ir_instr(function, value);
    unsigned size = ir_type_size(instr->type);
    if (instr->op == IR_CONCAT)
        return size > CONSTANT_BYTES && ir_get_vector(function, instr->arg[0], bytes) &&
               ir_get_vector(function, instr->arg[1], bytes + size / 2);
    if (instr->op != IR_CONST)
        return false;
    for (unsigned i = 0; i < size; i++)
        bytes[i] = byte_of(instr->bits, i);
    return true;
}

bool ir_get_splat_int(const IrFunction *function, Value value, int64_t *number) {
    const IrInstr *instr = ir_instr(function, ir_resolve(function, value));
    IrType element = ir_element_type(instr->type);
    *number = 0;
    if (instr->op != IR_CONST || !ir_is_word(element))
        return false;
    unsigned size = ir_type_size(element);
    for (unsigned i = size; i < MIN(ir_type_size(instr->type), CONSTANT_BYTES); i++)
        if (byte_of(instr->bits, i) != byte_of(instr->bits, i - size))
            return false;
    *number = (int64_t)wide_extend(instr->bits, 8 * size, true).low;
    return true;
}

bool ir_get_indices(const IrFunction *function, const IrInstr *shuffle, uint8_t *indices) {
    uint8_t bytes[IR_LARGEST_VECTOR];
    if (!ir_get_vector(function, shuffle->third, bytes))
        return false;
    unsigned lanes = ir_lane_count(shuffle->type);
    size_t step = ir_type_size(ir_element_type(ir_type_of(function, ir_resolve(function, shuffle->third))));
    bool has_one_source = ir_resolve(function, shuffle->arg[0]) == ir_resolve(function, shuffle->arg[1]);
    for (unsigned i = 0; i < lanes; i++)
        indices[i] = (uint8_t)(bytes[i * step] % (has_one_source ? lanes : 2 * lanes));
    return true;
}
