// Splits the copies and fills of promotable slots into loads and stores, so that only scalars remain to promote.
//
// A copy has no types of its own. It borrows them from the loads and stores of the slots that it joins, and passes them
// on along chains of copies, so that a `double` stays a `double` on its way through temporaries.
#include "ir/vector.h"
#include "opt/slot_uses.h"
#include "target/vector_costs.h"

// Types pass this many copies in each direction. A copy of more pieces is cheaper left whole.
enum { SHAPE_ROUNDS = 4, MOST_PIECES = 24 };

typedef struct {
    Optimizer *optimizer;
    IrFunction *function;
    const SlotUses *slots;
    IrType **shapes; // By slot and byte: the widest type that starts there. Null for a slot with no copy or fill.
    IndexVec operations;
} Splitter;

static IrType *shape_at(const Splitter *splitter, Value address) {
    const IrInstr *instr = ir_instr(splitter->function, address);
    if (instr->op != IR_SLOT || !splitter->shapes[instr->address.base])
        return NULL;
    return splitter->shapes[instr->address.base] + instr->address.offset;
}

static uint32_t size_of(const Splitter *splitter, const IrInstr *operation) {
    return (uint32_t)ir_instr(splitter->function, operation->third)->bits.low;
}

static void find_shapes(Splitter *splitter) {
    const IrFunction *function = splitter->function;
    Arena *scratch = splitter->optimizer->scratch;
    const SlotUse *end = splitter->slots->uses + splitter->slots->count;
    for (const SlotUse *use = splitter->slots->uses; use < end; use++) {
        if (ir_op(function, use->instr) != IR_COPY && ir_op(function, use->instr) != IR_FILL)
            continue;
        VEC_PUSH(scratch, splitter->operations, use->instr);
        if (!splitter->shapes[use->slot])
            splitter->shapes[use->slot] = NEW_ARRAY(scratch, IrType, function->slots.items[use->slot].size);
    }
    for (const SlotUse *use = splitter->slots->uses; use < end; use++) {
        const IrInstr *instr = ir_instr(function, use->instr);
        if (!splitter->shapes[use->slot] || (instr->op != IR_LOAD && instr->op != IR_STORE))
            continue;
        IrType *shape = &splitter->shapes[use->slot][use->offset];
        if (use->size > ir_type_size(*shape))
            *shape = ir_accessed_type(function, instr);
    }
}

// A byte array that only copies touch, as in a hand-written memmove, moves in the widest pieces that the target has.
static void shape_byte_buffers(const Splitter *splitter) {
    const IrFunction *function = splitter->function;
    IrType wide = ir_vector_type(IR_I64, 2);
    if (ir_vector_register_size(function) < ir_type_size(wide))
        return;
    for (uint32_t slot = 0; slot < function->slots.count; slot++) {
        uint64_t size = function->slots.items[slot].size;
        bool is_buffer =
            splitter->shapes[slot] && function->slots.items[slot].has_char_array && size % ir_type_size(wide) == 0;
        for (uint32_t i = splitter->slots->start[slot]; is_buffer && i < splitter->slots->start[slot + 1]; i++) {
            const SlotUse *use = &splitter->slots->uses[i];
            is_buffer = ir_op(function, use->instr) == IR_SLOT_BEGIN ||
                        (ir_op(function, use->instr) == IR_COPY && use->size == size);
        }
        for (uint64_t offset = 0; is_buffer && offset < size; offset++)
            is_buffer = !splitter->shapes[slot][offset];
        for (uint64_t offset = 0; is_buffer && offset < size; offset += ir_type_size(wide))
            splitter->shapes[slot][offset] = wide;
    }
}

static bool share_shapes(const Splitter *splitter, const IrInstr *copy) {
    IrType *to = shape_at(splitter, copy->arg[0]);
    IrType *from = copy->op == IR_COPY ? shape_at(splitter, copy->arg[1]) : NULL;
    bool changed = false;
    for (uint32_t i = 0, size = size_of(splitter, copy); to && from && i < size; i++) {
        IrType known = to[i] ? to[i] : from[i];
        if ((!to[i] || !from[i]) && known && ir_type_size(known) <= size - i) {
            to[i] = from[i] = known;
            changed = true;
        }
    }
    return changed;
}

// The type at `offset`, or else the widest aligned integer that stops short of the next one.
static IrType piece_at(const Splitter *splitter, const IrType *shape, uint32_t offset, uint32_t end) {
    if (shape[offset] && ir_type_size(shape[offset]) <= end - offset)
        return shape[offset];
    uint32_t size = 1;
    while (size < ir_type_size(splitter->function->module->size_type) && offset + size < end && !shape[offset + size])
        size++;
    return ir_integer_type(MIN(1u << floor_log2(size), offset ? offset & -offset : size));
}

// A fill can give a float or vector only as a constant.
static Value filled_piece(IrBuilder *builder, IrType type, Value byte) {
    IrFunction *function = builder->function;
    if (ir_op(function, byte) == IR_CONST)
        return ir_const(function, type, ir_instr(function, ir_repeat_byte(builder, IR_I128, byte))->bits);
    return ir_convert(builder, IR_BITCAST, type, ir_repeat_byte(builder, ir_integer_type(ir_type_size(type)), byte));
}

static void split_operation(const Splitter *splitter, Value value) {
    IrFunction *function = splitter->function;
    IrInstr operation = *ir_instr(function, value);
    const IrType *shape = shape_at(splitter, operation.arg[0]);
    shape = shape ? shape : shape_at(splitter, operation.arg[1]);
    IrType types[MOST_PIECES];
    uint32_t count = 0;
    for (uint32_t offset = 0, size = size_of(splitter, &operation); offset < size;
         offset += ir_type_size(types[count++])) {
        if (count == MOST_PIECES)
            return;
        types[count] = piece_at(splitter, shape, offset, size);
        bool is_awkward =
            !ir_is_word(types[count]) && operation.op == IR_FILL && ir_op(function, operation.arg[1]) != IR_CONST;
        if (is_awkward)
            return;
    }
    IrBuilder builder = ir_builder_before(function, value);
    for (uint32_t i = 0, offset = 0; i < count; offset += ir_type_size(types[i++])) {
        Value piece = operation.op == IR_COPY ? ir_load(&builder, types[i], operation.arg[1], offset, 0, 0)
                                              : filled_piece(&builder, types[i], operation.arg[1]);
        ir_store(&builder, operation.arg[0], offset, piece, 0, 0);
    }
    ir_remove(function, value);
}

void split_block_operations(Optimizer *optimizer, const SlotUses *slots) {
    IrFunction *function = optimizer->function;
    Splitter splitter = {
        optimizer, function, slots, NEW_ARRAY(optimizer->scratch, IrType *, function->slots.count), {0}};
    find_shapes(&splitter);
    bool changed = true;
    for (unsigned round = 0; changed && round < SHAPE_ROUNDS; round++) {
        changed = false;
        VEC_EACH (const Value, operation, splitter.operations)
            changed |= share_shapes(&splitter, ir_instr(function, *operation));
    }
    shape_byte_buffers(&splitter);
    // A copy between two of the slots is listed twice.
    VEC_EACH (const Value, operation, splitter.operations)
        if (ir_op(function, *operation) != IR_NOP)
            split_operation(&splitter, *operation);
}
