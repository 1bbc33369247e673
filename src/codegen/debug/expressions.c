// Says, as a DWARF expression, where a variable is at the current step or how to compute it.
//
// The debugger's stack holds words. As in a register, the bits above a value's type are arbitrary until an operation
// that depends on them extends it.
#include "codegen/debug/internal.h"

#include "object/dwarf.h"

// How many debug values one expression may look at, and how many parts of an aggregate are shown.
enum { MOST_VISITS = 160, MOST_PARTS = 32 };

typedef struct {
    Walk *walk;
    const Trace *trace;
    FunctionDebug *result;
    unsigned word_size;
    int visits;
    bool has_entry_values;
} Builder;

// A debug value in the current state: a place that holds it, or else its record.
typedef struct {
    TracedPlace place;
    DebugRecord record;
} Found;

static PlaceOp *emit(Builder *builder, unsigned code, int64_t number) {
    VEC_PUSH(builder->trace->arena, builder->result->ops, (PlaceOp){.code = (uint8_t)code, .number = number});
    return &VEC_LAST(builder->result->ops);
}

static void emit_on_register(Builder *builder, unsigned code, Reg reg, int64_t number) {
    PlaceOp *op = emit(builder, code, number);
    op->reg = (uint8_t)reg;
    op->dwarf_reg = builder->walk->dwarf_numbers[reg];
}

static void push_slot_address(Builder *builder, uint32_t slot) {
    const MirFunction *function = builder->trace->function;
    const MirFrame *frame = &function->frame;
    int64_t offset = (int64_t)frame->locals_offset + function->slots.items[slot].offset;
    if (frame->is_realigned)
        emit_on_register(builder, DW_OP_bregx, frame->locals_base, offset);
    else
        emit(builder, DW_OP_fbreg, offset - frame->base_depth);
}

static void push_place_address(Builder *builder, TracedPlace place) {
    push_slot_address(builder, builder->trace->slot_of_place.items[place - FIRST_TRACED_SLOT]);
}

static void add_offset(Builder *builder, int64_t offset) {
    PlaceOp *last = &VEC_LAST(builder->result->ops);
    if (last->code == DW_OP_bregx || last->code == DW_OP_fbreg || last->code == DW_OP_consts) {
        last->number = (int64_t)((uint64_t)last->number + (uint64_t)offset);
    } else if (offset > 0) {
        emit(builder, DW_OP_plus_uconst, offset);
    } else if (offset) {
        emit(builder, DW_OP_consts, offset);
        emit(builder, DW_OP_plus, 0);
    }
}

static TracedPlace look_for(Builder *builder, ValueName name) {
    Walk *walk = builder->walk;
    if (!name || walk->frame_is_gone)
        return NO_PLACE;
    TracedPlace place = find_place(builder->trace, &walk->contents, name);
    watch(walk, place == NO_PLACE ? WATCH_NAME : WATCH_PLACE, place == NO_PLACE ? name : place);
    return place;
}

static const Arrival *arrival_of(const Builder *builder, const DebugRecord *record) {
    return &builder->trace->arrivals[record->aux];
}

static Found find(Builder *builder, DebugValue value) {
    while (value && builder->visits-- > 0) {
        const DebugRecord *record = debug_record(builder->trace->debug, value);
        TracedPlace place = look_for(builder, builder->trace->name_of_value[value]);
        if (place == NO_PLACE && record->op == IR_PARAM && arrival_of(builder, record)->kind == ARRIVES_IN_REGISTER)
            place = look_for(builder, arrival_of(builder, record)->reg + 1);
        if (place != NO_PLACE || (record->op != IR_FORWARD && record->op != DEBUG_VARYING))
            return (Found){place, *record};
        value = record->op == IR_FORWARD ? record->arg[0] : value_of_key(builder->walk, value);
    }
    return (Found){NO_PLACE, {.op = IR_NOP}};
}

static bool is_on_stack_still(Builder *builder, const Found *found) {
    return found->place == NO_PLACE && found->record.op == IR_PARAM &&
           arrival_of(builder, &found->record)->kind == ARRIVES_ON_STACK &&
           look_for(builder, PARAMETERS_INTACT) != NO_PLACE;
}

static bool is_word_constant(const Found *found) {
    return found->record.op == IR_CONST && ir_is_word(found->record.type);
}

// What a load from an address that was a promoted slot's would give; an IR_LOAD itself for any other address.
static Found see_through_load(Builder *builder, Found found) {
    if (found.place != NO_PLACE || found.record.op != IR_LOAD)
        return found;
    Found address = find(builder, found.record.arg[0]);
    return address.record.op == DEBUG_PART ? find(builder, address.record.arg[0]) : found;
}

// ---- Values on the debugger's stack ----

static bool push(Builder *builder, DebugValue value);
static bool push_found(Builder *builder, Found found);

static bool push_extended(Builder *builder, DebugValue value, bool is_signed) {
    Found found = see_through_load(builder, find(builder, value));
    unsigned bits = ir_type_bits(found.record.type);
    if (!push_found(builder, found))
        return false;
    if (bits == 8 * builder->word_size ||
        (is_word_constant(&found) && (is_signed || (int64_t)found.record.bits.low >= 0)))
        return true;
    if (!is_signed) {
        emit(builder, DW_OP_consts, (int64_t)low_mask(bits));
        emit(builder, DW_OP_and, 0);
        return true;
    }
    for (unsigned i = 0; i < 2; i++) {
        emit(builder, DW_OP_consts, 8 * builder->word_size - bits);
        emit(builder, i ? DW_OP_shra : DW_OP_shl, 0);
    }
    return true;
}

// The debugger compares signed numbers, so unsigned words have their top bits flipped.
static bool push_comparison(Builder *builder, const DebugRecord *record) {
    static const uint8_t codes[] = {[IR_LT] = DW_OP_lt, [IR_EQ] = DW_OP_eq, [IR_LE] = DW_OP_le,
                                    [IR_GT] = DW_OP_gt, [IR_NE] = DW_OP_ne, [IR_GE] = DW_OP_ge};
    bool is_unsigned = record->aux & IR_UNSIGNED;
    for (unsigned i = 0; i < 2; i++) {
        if (!push_extended(builder, record->arg[i], !is_unsigned))
            return false;
        if (is_unsigned) {
            emit(builder, DW_OP_consts,
                 sign_extend((uint64_t)1 << (8 * builder->word_size - 1), 8 * builder->word_size));
            emit(builder, DW_OP_xor, 0);
        }
    }
    emit(builder, codes[record->aux & IR_ORDERED], 0);
    return true;
}

// Its division is signed, and its remainder unsigned.
static bool push_division(Builder *builder, const DebugRecord *record) {
    bool is_signed = record->op == IR_SDIV || record->op == IR_SREM;
    if ((record->op == IR_UDIV && ir_type_size(record->type) == builder->word_size) ||
        !push_extended(builder, record->arg[0], is_signed) || !push_extended(builder, record->arg[1], is_signed))
        return false;
    if (record->op != IR_SREM) {
        emit(builder, record->op == IR_UREM ? DW_OP_mod : DW_OP_div, 0);
        return true;
    }
    static const uint8_t remainder[] = {DW_OP_over, DW_OP_over, DW_OP_div, DW_OP_mul, DW_OP_minus};
    for (size_t i = 0; i < COUNT_OF(remainder); i++)
        emit(builder, remainder[i], 0);
    return true;
}

static bool push_sum(Builder *builder, const DebugRecord *record) {
    if (!push(builder, record->arg[0]))
        return false;
    Found addend = find(builder, record->arg[1]);
    if (is_word_constant(&addend))
        add_offset(builder, (int64_t)addend.record.bits.low);
    else if (push_found(builder, addend))
        emit(builder, DW_OP_plus, 0);
    else
        return false;
    return true;
}

static bool push_arithmetic(Builder *builder, const DebugRecord *record) {
    static const uint8_t codes[IR_OP_COUNT] = {
        [IR_SUB] = DW_OP_minus, [IR_MUL] = DW_OP_mul, [IR_AND] = DW_OP_and,  [IR_OR] = DW_OP_or,
        [IR_XOR] = DW_OP_xor,   [IR_SHL] = DW_OP_shl, [IR_LSHR] = DW_OP_shr, [IR_ASHR] = DW_OP_shra,
        [IR_NEG] = DW_OP_neg,   [IR_NOT] = DW_OP_not};
    if (record->op >= IR_OP_COUNT || !codes[record->op])
        return false;
    bool shifts_down = record->op == IR_LSHR || record->op == IR_ASHR;
    if (!(shifts_down ? push_extended(builder, record->arg[0], record->op == IR_ASHR) : push(builder, record->arg[0])))
        return false;
    if (ir_ops[record->op].operand_count == 2 &&
        !(ir_is_shift(record->op) ? push_extended(builder, record->arg[1], false) : push(builder, record->arg[1])))
        return false;
    emit(builder, codes[record->op], 0);
    return true;
}

static bool push_parameter(Builder *builder, const Found *found) {
    const Arrival *arrival = arrival_of(builder, &found->record);
    if (arrival->kind == ARRIVES_IN_REGISTER) {
        emit_on_register(builder, DW_OP_entry_value, arrival->reg, 0);
        return builder->has_entry_values;
    }
    if (arrival->kind != ARRIVES_AS_COPY && !is_on_stack_still(builder, found))
        return false;
    emit(builder, DW_OP_fbreg, arrival->offset);
    if (arrival->kind == ARRIVES_ON_STACK)
        emit(builder, DW_OP_deref_size, ir_type_size(found->record.type));
    return true;
}

static bool push_symbol(Builder *builder, const DebugRecord *record) {
    const IrSymbol *symbol = builder->trace->function->ir->module->symbols.items[record->address.base];
    if (symbol->tls_model || symbol->is_ifunc || symbol->kind == IR_LABEL ||
        !object_defines_or_shares(builder->trace->writer, symbol))
        return false;
    emit(builder, DW_OP_addr, 0)->index = symbol->index;
    add_offset(builder, record->address.offset);
    return true;
}

static bool push_either(Builder *builder, const DebugRecord *record) {
    uint32_t start = builder->result->ops.count;
    if (push(builder, record->arg[0]))
        return true;
    builder->result->ops.count = start;
    return push(builder, record->arg[1]);
}

static bool push_record(Builder *builder, const Found *found) {
    const DebugRecord *record = &found->record;
    switch (record->op) {
    case IR_CONST:
        emit(builder, DW_OP_consts, (int64_t)record->bits.low);
        return true;
    case IR_GLOBAL:
        return push_symbol(builder, record);
    case IR_SLOT:
        if (!builder->trace->function->slots.items[record->address.base].is_placed)
            return false;
        push_slot_address(builder, record->address.base);
        return true;
    case IR_PARAM:
        return push_parameter(builder, found);
    case IR_LOAD:
        return push(builder, record->arg[0]) && emit(builder, DW_OP_deref, 0);
    case DEBUG_EITHER:
        return push_either(builder, record);
    case IR_ADD:
    case IR_PTRADD:
        return push_sum(builder, record);
    case IR_SDIV:
    case IR_UDIV:
    case IR_SREM:
    case IR_UREM:
        return push_division(builder, record);
    case IR_CMP:
        return push_comparison(builder, record);
    case IR_ZEXT:
    case IR_SEXT:
        return push_extended(builder, record->arg[0], record->op == IR_SEXT);
    case IR_TRUNC:
    case IR_BITCAST:
        return push(builder, record->arg[0]);
    default:
        return push_arithmetic(builder, record);
    }
}

static bool push_found(Builder *builder, Found found) {
    found = see_through_load(builder, found);
    if (!ir_is_word(found.record.type) || ir_type_size(found.record.type) > builder->word_size)
        return false;
    if (found.place == NO_PLACE)
        return push_record(builder, &found);
    if (found.place < FIRST_VIRTUAL) {
        emit_on_register(builder, DW_OP_bregx, found.place, 0);
        return true;
    }
    push_place_address(builder, found.place);
    emit(builder, DW_OP_deref_size, ir_type_size(found.record.type));
    return true;
}

static bool push(Builder *builder, DebugValue value) {
    return push_found(builder, find(builder, value));
}

// ---- Locations ----

static void emit_bytes(Builder *builder, Wide bits, unsigned size) {
    emit(builder, DW_OP_implicit_value, (int64_t)bits.low)->index = size;
    if (size > 8)
        emit(builder, 0, (int64_t)bits.high);
}

// Says where the value's lowest `size` bytes are, or emits nothing.
static bool locate_whole(Builder *builder, Found found, uint64_t size) {
    uint32_t start = builder->result->ops.count;
    bool is_word = ir_is_word(found.record.type) && ir_type_size(found.record.type) <= builder->word_size;
    if (found.place < FIRST_VIRTUAL)
        emit_on_register(builder, DW_OP_regx, found.place, 0);
    else if (found.place != NO_PLACE)
        push_place_address(builder, found.place);
    else if (is_on_stack_still(builder, &found))
        emit(builder, DW_OP_fbreg, arrival_of(builder, &found.record)->offset);
    else if (found.record.op == IR_CONST && !is_word && size <= sizeof(Wide))
        emit_bytes(builder, found.record.bits, (unsigned)size);
    else if (push_found(builder, found))
        emit(builder, DW_OP_stack_value, 0);
    else
        builder->result->ops.count = start;
    return builder->result->ops.count != start;
}

// Truncation leaves the low bytes where they are.
static Found find_low_bytes(Builder *builder, DebugValue value) {
    Found found = see_through_load(builder, find(builder, value));
    while (found.place == NO_PLACE && (found.record.op == IR_TRUNC || found.record.op == IR_BITCAST))
        found = find(builder, found.record.arg[0]);
    return found;
}

// Emits one piece or more, empty where the value is not to be had. Says whether any of it is.
static bool locate_pieces(Builder *builder, DebugValue value, uint64_t size) {
    Found found = find_low_bytes(builder, value);
    if (found.record.op != DEBUG_PAIR) {
        bool is_known = locate_whole(builder, found, size);
        emit(builder, DW_OP_piece, (int64_t)size);
        return is_known;
    }
    uint64_t half = ir_type_size(found.record.type) / 2;
    bool is_known = locate_pieces(builder, found.record.arg[0], MIN(half, size));
    return (size > half && locate_pieces(builder, found.record.arg[1], size - half)) || is_known;
}

// A slot's parts are listed from the highest down.
static bool locate_parts(Builder *builder, DebugRecord part, uint64_t size) {
    DebugRecord parts[MOST_PARTS];
    uint32_t count = 0;
    for (; part.op == DEBUG_PART; part = *debug_record(builder->trace->debug, part.arg[1]))
        parts[count++ % MOST_PARTS] = part;
    uint64_t done = 0;
    bool is_known = false;
    for (uint32_t shown = 0; shown < MIN(count, MOST_PARTS); shown++) {
        const DebugRecord *next = &parts[(count - 1 - shown) % MOST_PARTS];
        if ((uint64_t)next->offset + next->aux > size)
            break;
        if ((uint64_t)next->offset > done)
            emit(builder, DW_OP_piece, next->offset - (int64_t)done);
        builder->visits = MOST_VISITS;
        is_known |= locate_pieces(builder, next->arg[0], next->aux);
        done = (uint64_t)next->offset + next->aux;
    }
    if (done < size)
        emit(builder, DW_OP_piece, (int64_t)(size - done));
    return is_known;
}

// In the frame of an inlined call, gdb 13 takes the function's own registers for its caller's.
static Builder new_builder(Walk *walk, uint32_t scope) {
    const DebugScope *scopes = walk->trace->debug->scopes.items;
    while (scope && !scopes[scope].call)
        scope = scopes[scope].parent;
    unsigned word_size = ir_type_size(walk->trace->function->ir->module->size_type);
    return (Builder){walk, walk->trace, walk->result, word_size, MOST_VISITS, .has_entry_values = scope == 0};
}

static PlaceExpression finish(Builder *builder, uint32_t start, bool is_known) {
    if (!is_known)
        builder->result->ops.count = start;
    return (PlaceExpression){start, builder->result->ops.count - start};
}

PlaceExpression locate_variable(Walk *walk, const DebugVariable *variable) {
    Builder builder = new_builder(walk, variable->scope);
    uint32_t start = walk->result->ops.count;
    uint64_t size = debug_entry(walk->trace->function->ir->module, variable->entry)->size;
    bool is_known;
    if (variable->is_in_memory) {
        Found address = see_through_load(&builder, find(&builder, variable->value));
        if (address.record.op != DEBUG_PART)
            return finish(&builder, start, push_found(&builder, address));
        is_known = locate_parts(&builder, address.record, size);
    } else {
        is_known = locate_pieces(&builder, variable->value, size);
    }
    // One piece that is all of it need not be called one.
    if (is_known && VEC_LAST(walk->result->ops).number == (int64_t)size)
        walk->result->ops.count--;
    return finish(&builder, start, is_known);
}

PlaceExpression compute_value(Walk *walk, DebugValue value, uint32_t scope) {
    Builder builder = new_builder(walk, scope);
    uint32_t start = walk->result->ops.count;
    return finish(&builder, start, push(&builder, value));
}
