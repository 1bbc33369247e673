#include "opt/byte_sources.h"

// Enough for eight bytes that are each extended, shifted, masked and joined in turn.
enum { DEEPEST_TRACE = 24 };

static const ByteSources *trace(ByteTracer *tracer, Value value, unsigned depth);

static void take_byte(ByteSources *to, unsigned byte, const ByteSources *from, unsigned which) {
    to->source[byte] = from->source[which];
    to->index[byte] = from->index[which];
}

// Where one side is zero, `or`, `xor` and `add` all give the other. But a sum's carry spoils the bytes above it.
static void trace_union(ByteTracer *tracer, const IrInstr *instr, ByteSources *bytes, unsigned depth) {
    const ByteSources *a = trace(tracer, instr->arg[0], depth);
    const ByteSources *b = trace(tracer, instr->arg[1], depth);
    for (unsigned i = 0; i < ir_type_size(instr->type); i++) {
        if (!a->source[i] || !b->source[i])
            take_byte(bytes, i, a->source[i] ? a : b, i);
        else if (instr->op == IR_ADD)
            return;
    }
}

enum { FROM_NOWHERE = -1, FROM_ELSEWHERE = -2 };

// The byte of the first operand that becomes byte i of the result; or zero does, or something else.
static int moved_from(const IrInstr *instr, int operand_size, int64_t constant, int i) {
    int step = (int)(constant / 8 % operand_size);
    switch (instr->op) {
    case IR_AND:
        return (uint8_t)(constant >> 8 * i) == UINT8_MAX ? i
               : (uint8_t)(constant >> 8 * i)            ? FROM_ELSEWHERE
                                                         : FROM_NOWHERE;
    case IR_SHL:
        return i >= step ? i - step : FROM_NOWHERE;
    case IR_ROTL:
        return (i + operand_size - step) % operand_size;
    case IR_BSWAP:
        return operand_size - 1 - i;
    case IR_ASHR:
    case IR_SEXT:
        return i + step < operand_size ? i + step : FROM_ELSEWHERE;
    default:
        return i + step < operand_size ? i + step : FROM_NOWHERE;
    }
}

static bool moves_whole_bytes(const IrFunction *function, const IrInstr *instr, int64_t *constant) {
    switch (instr->op) {
    case IR_AND:
        return ir_get_int(function, ir_resolve(function, instr->arg[1]), constant);
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
    case IR_ROTL:
        return ir_get_int(function, ir_resolve(function, instr->arg[1]), constant) && *constant % 8 == 0 &&
               (uint64_t)*constant < ir_type_bits(instr->type);
    case IR_ZEXT:
    case IR_SEXT:
    case IR_TRUNC:
    case IR_BSWAP:
        return ir_is_word(ir_type_of(function, ir_resolve(function, instr->arg[0])));
    default:
        return false;
    }
}

static void trace_move(ByteTracer *tracer, const IrInstr *instr, int64_t constant, ByteSources *bytes, unsigned depth) {
    const IrFunction *function = tracer->optimizer->function;
    const ByteSources *operand = trace(tracer, instr->arg[0], depth);
    int operand_size = (int)ir_type_size(ir_type_of(function, ir_resolve(function, instr->arg[0])));
    for (unsigned i = 0; i < ir_type_size(instr->type); i++) {
        int from = moved_from(instr, operand_size, constant, (int)i);
        if (from >= 0)
            take_byte(bytes, i, operand, (unsigned)from);
        else if (from == FROM_NOWHERE)
            bytes->source[i] = NO_VALUE;
    }
}

static const ByteSources *trace(ByteTracer *tracer, Value value, unsigned depth) {
    const IrFunction *function = tracer->optimizer->function;
    Arena *arena = tracer->optimizer->scratch;
    ByteSources *bytes = map_get(&tracer->known, value).pointer;
    if (bytes)
        return bytes;
    bytes = NEW(arena, ByteSources);
    map_slot(arena, &tracer->known, value)->pointer = bytes;
    value = ir_resolve(function, value);
    const IrInstr *instr = ir_instr(function, value);
    for (unsigned i = 0; i < ir_type_size(instr->type); i++) {
        bytes->source[i] = value;
        bytes->index[i] = (uint8_t)i;
    }
    int64_t constant = 0;
    if (depth == DEEPEST_TRACE || !ir_is_word(instr->type))
        return bytes;
    if (instr->op == IR_OR || instr->op == IR_XOR || instr->op == IR_ADD)
        trace_union(tracer, instr, bytes, depth + 1);
    else if (moves_whole_bytes(function, instr, &constant))
        trace_move(tracer, instr, constant, bytes, depth + 1);
    return bytes;
}

const ByteSources *trace_bytes(ByteTracer *tracer, Value value) {
    return trace(tracer, value, 0);
}

ByteOrder order_of_bytes(const int64_t *positions, unsigned count) {
    int64_t step = positions[1] - positions[0];
    for (unsigned i = 2; i < count; i++)
        if (positions[i] - positions[i - 1] != step)
            return BYTES_SHUFFLED;
    return step == 1 ? BYTES_ASCENDING : step == -1 ? BYTES_DESCENDING : BYTES_SHUFFLED;
}

Value slice_bytes(IrBuilder *builder, Value value, unsigned first, unsigned count) {
    Value shifted = ir_binary_int(builder, IR_LSHR, ir_resolve(builder->function, value), 8 * (int64_t)first);
    return ir_resize(builder, ir_integer_type(count), shifted, false);
}
