// Atomic accesses to objects of any type. One that fits in a word is moved as an integer; others go to libatomic.
#include "lower/lowering.h"

static bool is_lock_free(const Lowering *lowering, const Type *type) {
    return is_power_of_two(type->size) && type->size <= lowering->context->target->layout.largest_atomic;
}

static IrType word_type(const Lowering *lowering, const Type *type) {
    return is_pointer(type) ? lowering->pointer_type : ir_integer_type(type->size);
}

static Value to_word(Lowering *lowering, Value value, const Type *type) {
    if (lives_in_memory(type))
        return ir_load(&lowering->builder, word_type(lowering, type), value, 0, 0, 0);
    return ir_convert(&lowering->builder, IR_BITCAST, word_type(lowering, type), value);
}

static Value from_word(Lowering *lowering, Value word, Type *type) {
    if (!lives_in_memory(type))
        return normalize(lowering, ir_convert(&lowering->builder, IR_BITCAST, value_type(lowering, type), word), type);
    Value copy = new_temporary_place(lowering, type).address;
    ir_store(&lowering->builder, copy, 0, word, 0, 0);
    return copy;
}

// Calls one of libatomic's generic functions: the size, the object, one or two buffers, the order (twice for a
// comparison, which has an answer too).
static Value call_libatomic(Lowering *lowering, const char *name, Place place, Value first, Value second,
                            bool compares) {
    Type **basic = lowering->types->basic;
    Operand order = {int_constant(lowering, ORDER_SEQ_CST), basic[TYPE_INT]};
    Operand arguments[6] = {{size_constant(lowering, place.type->size), lowering->types->size}};
    uint32_t count = 1;
    arguments[count++] = (Operand){address_of(lowering, place), lowering->types->void_pointer};
    arguments[count++] = (Operand){first, lowering->types->void_pointer};
    if (second)
        arguments[count++] = (Operand){second, lowering->types->void_pointer};
    arguments[count++] = order;
    if (compares)
        arguments[count++] = order;
    return call_library(lowering, name, 0, basic[compares ? TYPE_BOOL : TYPE_VOID], arguments, count);
}

static Value spill_for(Lowering *lowering, Place place, Value value) {
    return spill(lowering, (Operand){value, place.type->plain});
}

static Place buffer_for(Lowering *lowering, Place place) {
    return new_temporary_place(lowering, place.type->plain);
}

Value atomic_read(Lowering *lowering, Place place, IrOrdering ordering) {
    if (!is_lock_free(lowering, place.type)) {
        Place buffer = buffer_for(lowering, place);
        call_libatomic(lowering, "__atomic_load", place, buffer.address, NO_VALUE, false);
        return read_place(lowering, buffer);
    }
    unsigned flags = ordering | access_flags(place.type);
    return from_word(
        lowering, ir_load(&lowering->builder, word_type(lowering, place.type), place.address, place.offset, 0, flags),
        place.type);
}

void atomic_write(Lowering *lowering, Place place, Value value, IrOrdering ordering) {
    if (is_lock_free(lowering, place.type))
        ir_store(&lowering->builder, place.address, place.offset, to_word(lowering, value, place.type), 0,
                 ordering | access_flags(place.type));
    else
        call_libatomic(lowering, "__atomic_store", place, spill_for(lowering, place, value), NO_VALUE, false);
}

// Returns whether it stored; if not, the object's value is at `expected`.
static Value atomic_compare_exchange(Lowering *lowering, Place place, Value expected, Value desired,
                                     IrOrdering ordering) {
    if (!is_lock_free(lowering, place.type)) {
        Value answer = call_libatomic(lowering, "__atomic_compare_exchange", place, expected,
                                      spill_for(lowering, place, desired), true);
        return ir_resize(&lowering->builder, IR_TRUTH, answer, false);
    }
    IrInstr swap = {.op = IR_ATOMIC_CAS, .type = word_type(lowering, place.type), .flags = ordering};
    swap.arg[0] = address_of(lowering, place);
    swap.arg[1] = ir_load(&lowering->builder, swap.type, expected, 0, 0, 0);
    swap.third = to_word(lowering, desired, place.type);
    Value old = ir_build(&lowering->builder, swap);
    Value is_equal = ir_compare(&lowering->builder, IR_EQ, old, swap.arg[1]);
    // After a success, another thread may already own the place of the expected value.
    Block failed = NO_BLOCK;
    Block done = NO_BLOCK;
    branch(lowering, is_equal, &done, &failed, IR_UNKNOWN_PROBABILITY);
    enter_block(lowering, failed);
    ir_store(&lowering->builder, expected, 0, old, 0, 0);
    enter_block(lowering, done);
    return is_equal;
}

// What an update of an integer or a pointer stores.
static Value apply_update(Lowering *lowering, IrUpdate update, Value old, Value operand) {
    static const uint8_t operations[] = {
        [IR_UPDATE_ADD] = IR_ADD, [IR_UPDATE_SUB] = IR_SUB, [IR_UPDATE_AND] = IR_AND,
        [IR_UPDATE_OR] = IR_OR,   [IR_UPDATE_XOR] = IR_XOR, [IR_UPDATE_NAND] = IR_AND,
    };
    IrBuilder *builder = &lowering->builder;
    IrType type = type_of_value(lowering, old);
    IrType integer = ir_integer_type(ir_type_size(type));
    Value result = ir_resize(builder, integer, old, false);
    result = ir_binary(builder, operations[update], result, ir_resize(builder, integer, operand, false));
    return ir_resize(builder, type, update == IR_UPDATE_NAND ? ir_unary(builder, IR_NOT, result) : result, false);
}

Attempt begin_attempt(Lowering *lowering, Place object) {
    Attempt attempt = {object, buffer_for(lowering, object), NO_BLOCK};
    write_place(lowering, attempt.seen, atomic_read(lowering, object, IR_RELAXED));
    enter_block(lowering, block_for(lowering, &attempt.start));
    return attempt;
}

Value finish_attempt(Lowering *lowering, Attempt *attempt, Value desired) {
    Value has_stored = atomic_compare_exchange(lowering, attempt->object, attempt->seen.address, desired, IR_SEQ_CST);
    Block done = NO_BLOCK;
    branch(lowering, has_stored, &done, &attempt->start, 1 - UNLIKELY_PROBABILITY);
    enter_block(lowering, done);
    return read_place(lowering, attempt->seen);
}

static Value update_large(Lowering *lowering, Place place, IrUpdate update, Value value) {
    if (update != IR_UPDATE_EXCHANGE) {
        Attempt attempt = begin_attempt(lowering, place);
        return finish_attempt(lowering, &attempt,
                              apply_update(lowering, update, read_place(lowering, attempt.seen), value));
    }
    Place old = buffer_for(lowering, place);
    call_libatomic(lowering, "__atomic_exchange", place, spill_for(lowering, place, value), old.address, false);
    return read_place(lowering, old);
}

Value atomic_update(Lowering *lowering, Place place, IrUpdate update, Value value, IrOrdering ordering) {
    if (!is_lock_free(lowering, place.type))
        return update_large(lowering, place, update, value);
    IrInstr instr = {
        .op = IR_ATOMIC_UPDATE, .type = ir_integer_type(place.type->size), .flags = ordering, .aux = update};
    instr.arg[0] = address_of(lowering, place);
    instr.arg[1] = ir_convert(&lowering->builder, IR_BITCAST, instr.type, to_word(lowering, value, place.type));
    return from_word(lowering, ir_build(&lowering->builder, instr), place.type);
}

// An order that is not known here may be the strongest.
static IrOrdering lower_ordering(Lowering *lowering, const Expr *order) {
    static const uint8_t orderings[] = {
        [ORDER_RELAXED] = IR_RELAXED, [ORDER_CONSUME] = IR_ACQUIRE, [ORDER_ACQUIRE] = IR_ACQUIRE,
        [ORDER_RELEASE] = IR_RELEASE, [ORDER_ACQ_REL] = IR_ACQ_REL, [ORDER_SEQ_CST] = IR_SEQ_CST,
    };
    int64_t number;
    bool is_known = ir_get_int(lowering->builder.function, lower_value(lowering, order), &number) &&
                    (uint64_t)number < COUNT_OF(orderings);
    return is_known ? orderings[number] : IR_SEQ_CST;
}

static Value lower_compare_exchange(Lowering *lowering, const Expr *call, Place place) {
    Value expected = lower_value(lowering, call->arguments[1]);
    Value desired = lower_value(lowering, call->arguments[2]);
    lower_effects(lowering, call->arguments[3]);
    IrOrdering ordering = lower_ordering(lowering, call->arguments[4]);
    IrOrdering on_failure = lower_ordering(lowering, call->arguments[5]);
    ordering = ordering == IR_RELEASE && on_failure == IR_ACQUIRE ? IR_ACQ_REL : MAX(ordering, on_failure);
    return ir_resize(&lowering->builder, IR_I8, atomic_compare_exchange(lowering, place, expected, desired, ordering),
                     false);
}

static Value lower_compare_swap(Lowering *lowering, const Expr *call, Place place) {
    Place seen = buffer_for(lowering, place);
    lower_into(lowering, call->arguments[1], seen);
    Value has_stored = atomic_compare_exchange(lowering, place, seen.address, lower_value(lowering, call->arguments[2]),
                                               IR_FULL_BARRIER);
    return call->operation ? read_place(lowering, seen) : ir_resize(&lowering->builder, IR_I8, has_stored, false);
}

static void lower_fence(Lowering *lowering, const Expr *call) {
    IrOrdering ordering = lower_ordering(lowering, call->arguments[0]);
    ir_build(&lowering->builder, (IrInstr){.op = IR_FENCE, .flags = call->operation ? IR_RELAXED : ordering});
}

Value lower_atomic_builtin(Lowering *lowering, const Expr *call) {
    if (call->builtin == BUILTIN_ATOMIC_FENCE) {
        lower_fence(lowering, call);
        return NO_VALUE;
    }
    Place place = place_at(lower_value(lowering, call->arguments[0]), 0, call->arguments[0]->type->base);
    if (call->builtin == BUILTIN_ATOMIC_LOAD)
        return atomic_read(lowering, place, lower_ordering(lowering, call->arguments[1]));
    if (call->builtin == BUILTIN_ATOMIC_COMPARE_EXCHANGE)
        return lower_compare_exchange(lowering, call, place);
    if (call->builtin == BUILTIN_ATOMIC_COMPARE_SWAP)
        return lower_compare_swap(lowering, call, place);
    Value value = lower_value(lowering, call->arguments[1]);
    IrOrdering ordering = lower_ordering(lowering, call->arguments[2]);
    if (call->builtin == BUILTIN_ATOMIC_STORE) {
        atomic_write(lowering, place, value, ordering);
        return NO_VALUE;
    }
    if (call->arguments[2]->kind == EXPR_INTEGER && call->arguments[2]->bits.low == ORDER_SYNC)
        ordering = IR_FULL_BARRIER;
    Value old = atomic_update(lowering, place, call->operation, value, ordering);
    return call->builtin == BUILTIN_ATOMIC_UPDATE_FETCH ? apply_update(lowering, call->operation, old, value) : old;
}
