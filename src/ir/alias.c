#include "ir/alias.h"

#include "ir/known_bits.h"

// Origins are found optimistically: a pointer starts as UNSEEN, takes the first origin that reaches it, and becomes
// NO_VALUE when a second does. A pointer that steps through an array in a loop thus keeps the array as its origin.
#define UNSEEN UINT32_MAX

// Sweeps before the search gives up on what is still changing, and steps from a pointer made after the oracle.
enum { MOST_SWEEPS = 8, MOST_STEPS = 16 };
// Larger offsets and sizes count as unknown, so that sums of them cannot overflow.
enum { PLACE_OFFSET_BITS = 48 };

static bool same_origin(const IrFunction *function, Value a, Value b) {
    return places_share_base(function, &(Place){.base = a}, &(Place){.base = b});
}

static bool derives_pointer(const IrInstr *instr) {
    return ir_is_pointer(instr->type) && (instr->op == IR_PTRADD || instr->op == IR_PHI || instr->op == IR_SELECT);
}

static Value merge_origins(const AliasOracle *oracle, const IrInstr *instr) {
    const IrFunction *function = oracle->function;
    Value merged = UNSEEN;
    IR_EACH_OPERAND (operand, instr) {
        IrOp op = ir_op(function, *operand);
        bool points_nowhere = instr->op != IR_PTRADD && (op == IR_UNDEF || ir_is_int(function, *operand, 0));
        Value origin = oracle->origins[*operand];
        if (!ir_is_pointer(ir_type_of(function, *operand)) || points_nowhere || origin == UNSEEN)
            continue;
        if (merged != UNSEEN && !same_origin(function, merged, origin))
            return NO_VALUE;
        merged = merged == UNSEEN ? origin : merged;
    }
    return merged;
}

static void find_origins(AliasOracle *oracle, const IrOrder *order, Arena *arena) {
    const IrFunction *function = oracle->function;
    ArenaMark mark = arena_mark(arena);
    IndexVec derived = {0};
    for (Value value = 0; value < function->instr_count; value++)
        oracle->origins[value] = value;
    for (uint32_t i = 0; i < order->count; i++) {
        IR_EACH_INSTR (value, function, order->blocks[i]) {
            if (derives_pointer(ir_instr(function, value))) {
                oracle->origins[value] = UNSEEN;
                VEC_PUSH(arena, derived, value);
            }
        }
    }
    bool changed = true;
    for (unsigned sweep = 0; changed && sweep < MOST_SWEEPS; sweep++) {
        changed = false;
        VEC_EACH (const Value, value, derived) {
            Value old = oracle->origins[*value];
            Value origin = old ? merge_origins(oracle, ir_instr(function, *value)) : NO_VALUE;
            changed |= origin != old;
            oracle->origins[*value] = origin;
        }
    }
    VEC_EACH (const Value, value, derived)
        if (changed || oracle->origins[*value] == UNSEEN)
            oracle->origins[*value] = NO_VALUE;
    arena_release(arena, mark);
}

// Whether this use of a pointer lets it be seen by anything but accesses whose origin is known.
static bool lets_escape(const AliasOracle *oracle, Value user, uint32_t index) {
    const IrInstr *instr = ir_instr(oracle->function, user);
    switch (instr->op) {
    case IR_LOAD:
    case IR_COPY:
    case IR_FILL:
    case IR_CMP:
    case IR_PREFETCH:
    case IR_SLOT_BEGIN:
    case IR_SLOT_END:
    case IR_OBJECT_SIZE:
    case IR_IS_CONSTANT:
        return false;
    case IR_STORE:
        return index == 1;
    case IR_PTRADD:
    case IR_PHI:
    case IR_SELECT:
        return oracle->origins[user] == NO_VALUE;
    default:
        return true;
    }
}

static bool *escape_flag(const AliasOracle *oracle, Value origin) {
    const IrInstr *instr = ir_instr(oracle->function, origin);
    return instr->op == IR_SLOT ? &oracle->slot_escapes[instr->address.base] : &oracle->escapes[origin];
}

static void find_escapes(AliasOracle *oracle) {
    const IrFunction *function = oracle->function;
    for (uint32_t slot = 0; slot < function->slots.count; slot++)
        oracle->slot_escapes[slot] = function->slots.items[slot].is_pinned || function->calls_returns_twice;
    for (Value user = 1; user < function->instr_count; user++) {
        const IrInstr *instr = ir_instr(function, user);
        if (instr->op == IR_LOAD)
            continue;
        const Value *operands = ir_operands(instr);
        for (uint32_t i = ir_operand_count(instr); i-- > 0;)
            if (ir_is_pointer(ir_type_of(function, operands[i])) && lets_escape(oracle, user, i))
                *escape_flag(oracle, oracle->origins[operands[i]]) = true;
    }
}

AliasOracle alias_oracle(const IrFunction *function, const IrOrder *order, Arena *arena) {
    AliasOracle oracle = {function, .origin_count = function->instr_count};
    oracle.origins = NEW_UNSET_ARRAY(arena, Value, function->instr_count);
    oracle.escapes = NEW_ARRAY(arena, bool, function->instr_count);
    oracle.slot_escapes = NEW_ARRAY(arena, bool, function->slots.count);
    find_origins(&oracle, order, arena);
    find_escapes(&oracle);
    return oracle;
}

static Value origin_of(const AliasOracle *oracle, Value pointer) {
    const IrFunction *function = oracle->function;
    for (unsigned step = 0; step < MOST_STEPS; step++) {
        if (pointer < oracle->origin_count)
            pointer = oracle->origins[pointer];
        const IrInstr *instr = ir_instr(function, pointer);
        if (instr->op != IR_PTRADD && instr->op != IR_FORWARD)
            return derives_pointer(instr) ? UNTRACKED : pointer;
        pointer = instr->arg[0];
    }
    return UNTRACKED;
}

Place place_at(const AliasOracle *oracle, Value address, int64_t offset, uint64_t size, AliasTag tag) {
    const IrFunction *function = oracle->function;
    Place place = {ir_resolve(function, address), .offset = offset, .size = (uint32_t)MIN(size, UNKNOWN_SIZE),
                   .tag = tag};
    const IrInstr *instr = ir_instr(function, place.base);
    int64_t added = 0;
    if (instr->op == IR_PTRADD && ir_get_int(function, ir_arg(function, place.base, 1), &added) &&
        fits_signed(added, PLACE_OFFSET_BITS)) {
        place.offset += added;
        place.base = ir_arg(function, place.base, 0);
        instr = ir_instr(function, place.base);
    }
    if (ir_is_address(instr->op))
        place.offset += sign_extend((uint64_t)instr->address.offset, PLACE_OFFSET_BITS);
    place.origin = origin_of(oracle, place.base);
    return place;
}

static uint64_t block_size(const IrFunction *function, const IrInstr *instr) {
    int64_t size;
    return ir_get_int(function, ir_resolve(function, instr->third), &size) ? (uint64_t)size : UNKNOWN_SIZE;
}

Place place_of(const AliasOracle *oracle, const IrInstr *instr) {
    const IrFunction *function = oracle->function;
    if (instr->op == IR_LOAD || instr->op == IR_STORE)
        return place_at(oracle, instr->arg[0], instr->offset, ir_type_size(ir_accessed_type(function, instr)),
                        instr->aux);
    if (instr->op == IR_COPY || instr->op == IR_FILL)
        return place_at(oracle, instr->arg[0], 0, block_size(function, instr), 0);
    return place_at(oracle, instr->arg[0], 0,
                    function->slots.items[ir_instr(function, instr->arg[0])->address.base].size, 0);
}

Place place_of_array(const AliasOracle *oracle, const IrInstr *access) {
    Place place = place_of(oracle, access);
    place.offset = 0;
    place.size = UNKNOWN_SIZE;
    return place;
}

Place place_of_source(const AliasOracle *oracle, const IrInstr *copy) {
    return place_at(oracle, copy->arg[1], 0, block_size(oracle->function, copy), 0);
}

typedef enum {
    ORIGIN_UNTRACKED,
    ORIGIN_UNKNOWN,  // Loaded, returned, cast or mixed: anything that has escaped.
    ORIGIN_ARGUMENT, // Anything that was there before this call.
    ORIGIN_GLOBAL,
    ORIGIN_RESTRICT,
    ORIGIN_LOCAL, // Came to be during this call: a slot, an alloca or fresh memory.
} OriginKind;

static OriginKind origin_kind(const AliasOracle *oracle, Value origin) {
    const IrFunction *function = oracle->function;
    if (origin == UNTRACKED)
        return ORIGIN_UNTRACKED;
    const IrInstr *instr = ir_instr(function, origin);
    switch (instr->op) {
    case IR_SLOT:
    case IR_ALLOCA:
        return ORIGIN_LOCAL;
    case IR_CALL:
        return ir_call_traits(function, instr) & IR_RETURNS_FRESH ? ORIGIN_LOCAL : ORIGIN_UNKNOWN;
    case IR_GLOBAL:
        return ir_symbol_of(function, instr)->alias ? ORIGIN_ARGUMENT : ORIGIN_GLOBAL;
    case IR_PARAM:
        if (ir_signature(function, function->signature)->params[instr->aux].flags & IR_BY_MEMORY)
            return ORIGIN_LOCAL;
        return instr->flags & IR_RESTRICT ? ORIGIN_RESTRICT : ORIGIN_ARGUMENT;
    case IR_FORWARD:
        return ORIGIN_UNTRACKED;
    default:
        return ORIGIN_UNKNOWN;
    }
}

// Whether only pointers known to have this origin can reach its memory.
static bool is_unescaped(const AliasOracle *oracle, Value origin, OriginKind kind) {
    if (kind < ORIGIN_RESTRICT || oracle->function->calls_returns_twice)
        return false;
    return (origin < oracle->origin_count || ir_op(oracle->function, origin) == IR_SLOT) &&
           !*escape_flag(oracle, origin);
}

static const IrSymbol *symbol_of_origin(const AliasOracle *oracle, Value origin) {
    if (origin_kind(oracle, origin) != ORIGIN_GLOBAL)
        return NULL;
    return ir_symbol_of(oracle->function, ir_instr(oracle->function, origin));
}

// For two origins that are not the same.
static bool origins_may_meet(const AliasOracle *oracle, Value a, Value b) {
    OriginKind lesser = origin_kind(oracle, a);
    OriginKind greater = origin_kind(oracle, b);
    if (lesser > greater) {
        SWAP(OriginKind, lesser, greater);
        SWAP(Value, a, b);
    }
    if (lesser == ORIGIN_UNTRACKED || greater <= ORIGIN_ARGUMENT)
        return true;
    if (greater == ORIGIN_GLOBAL)
        return lesser != ORIGIN_GLOBAL && !symbol_of_origin(oracle, b)->is_confined;
    return lesser == ORIGIN_UNKNOWN && !is_unescaped(oracle, b, greater);
}

static bool ranges_overlap(int64_t a, uint64_t a_size, int64_t b, uint64_t b_size) {
    return a <= b ? a_size >= UNKNOWN_SIZE || (uint64_t)(b - a) < a_size
                  : b_size >= UNKNOWN_SIZE || (uint64_t)(a - b) < b_size;
}

// If `indexed` is base[i] for the other place's own base, and i is known not to be negative or to be small.
static bool index_misses(const IrFunction *function, const Place *indexed, const Place *other) {
    if (ir_op(function, indexed->base) != IR_PTRADD || ir_arg(function, indexed->base, 0) != other->base ||
        ir_is_address(ir_op(function, other->base)))
        return false;
    uint64_t greatest = ir_possible_bits(function, ir_arg(function, indexed->base, 1));
    return greatest < (uint64_t)1 << MIN(PLACE_OFFSET_BITS, ir_type_bits(function->module->size_type) - 1) &&
           !ranges_overlap(indexed->offset, greatest + indexed->size, other->offset, other->size);
}

bool places_may_overlap(const AliasOracle *oracle, const Place *a, const Place *b) {
    const IrFunction *function = oracle->function;
    if (places_share_base(function, a, b))
        return ranges_overlap(a->offset, a->size, b->offset, b->size);
    if (!alias_tags_overlap(a->tag, b->tag))
        return false;
    if (a->origin == UNTRACKED || b->origin == UNTRACKED)
        return true;
    if (same_origin(function, a->origin, b->origin))
        return !index_misses(function, a, b) && !index_misses(function, b, a);
    return origins_may_meet(oracle, a->origin, b->origin);
}

static bool lies_in_slot(const AliasOracle *oracle, const Place *place) {
    return place->origin != UNTRACKED && ir_op(oracle->function, place->origin) == IR_SLOT;
}

static bool lies_in_variable(const AliasOracle *oracle, const Place *place) {
    return lies_in_slot(oracle, place) || symbol_of_origin(oracle, place->origin);
}

static Place as_reusable(const AliasOracle *oracle, Place place) {
    place.tag = lies_in_variable(oracle, &place) ? place.tag : 0;
    return place;
}

bool places_may_be_reused(const AliasOracle *oracle, const Place *a, const Place *b) {
    Place reusable = lies_in_variable(oracle, b) ? *a : as_reusable(oracle, *a);
    return places_may_overlap(oracle, &reusable, b);
}

bool place_is_private(const AliasOracle *oracle, const Place *place) {
    return lies_in_slot(oracle, place) && is_unescaped(oracle, place->origin, ORIGIN_LOCAL);
}

static bool place_is_constant(const AliasOracle *oracle, const Place *place) {
    const IrSymbol *symbol = symbol_of_origin(oracle, place->origin);
    return symbol && symbol->is_constant;
}

bool place_is_valid(const AliasOracle *oracle, const Place *place) {
    const IrFunction *function = oracle->function;
    const IrInstr *base = ir_instr(function, place->base);
    uint64_t size = 0;
    if (base->op == IR_SLOT)
        size = function->slots.items[base->address.base].size;
    else if (base->op == IR_GLOBAL && ir_symbol_of(function, base)->linkage != IR_WEAK)
        size = ir_symbol_of(function, base)->size;
    return place->offset >= 0 && (uint64_t)place->offset + place->size <= size;
}

// Whether a callee or another thread can reach the place. A `restrict` object that this function uses is its alone,
// until it hands the pointer on.
static bool is_shared(const AliasOracle *oracle, const Place *place) {
    return !is_unescaped(oracle, place->origin, origin_kind(oracle, place->origin));
}

static bool call_may_write(const AliasOracle *oracle, const IrInstr *call, const Place *place) {
    const IrFunction *function = oracle->function;
    bool returns_in_memory = ir_returns_in_memory(ir_signature(function, call->aux));
    if (!returns_in_memory && (ir_call_traits(function, call) & IR_NO_WRITES))
        return false;
    const IrSymbol *callee = ir_callee(function, call);
    if (!returns_in_memory && callee && !(alias_filter(place->tag) & ~callee->never_writes))
        return false;
    return is_shared(oracle, place);
}

bool may_write_place(const AliasOracle *oracle, const IrInstr *instr, const Place *place) {
    if (!ir_op_is(instr->op, OP_UPDATES) || (instr->op == IR_LOAD && !(instr->flags & IR_ORDERING_MASK)) ||
        place_is_constant(oracle, place))
        return false;
    switch (instr->op) {
    case IR_SLOT_BEGIN:
    case IR_SLOT_END:
    case IR_STORE:
    case IR_COPY:
    case IR_FILL: {
        Place written = place_of(oracle, instr);
        return places_may_overlap(oracle, &written, place) ||
               ((instr->flags & IR_ORDERING_MASK) && is_shared(oracle, place));
    }
    case IR_CALL:
        return call_may_write(oracle, instr, place);
    case IR_ASM:
        return ir_asm_touches_memory(oracle->function->asms.items[instr->aux]) && is_shared(oracle, place);
    case IR_PREFETCH:
    case IR_STACK_SAVE:
        return false;
    case IR_ALLOCA:
    case IR_STACK_RESTORE:
        return !lies_in_slot(oracle, place);
    default:
        return is_shared(oracle, place);
    }
}

bool may_overwrite_place(const AliasOracle *oracle, const IrInstr *instr, const Place *place) {
    if (instr->op == IR_STORE && is_plain_access(instr)) {
        Place written = place_of(oracle, instr);
        return !place_is_constant(oracle, place) && places_may_be_reused(oracle, &written, place);
    }
    Place reusable = as_reusable(oracle, *place);
    return may_write_place(oracle, instr, &reusable);
}

bool may_read_place(const AliasOracle *oracle, const IrInstr *instr, const Place *place) {
    if (instr->op == IR_RETURN)
        return !lies_in_slot(oracle, place);
    if (!ir_op_is(instr->op, OP_UPDATES))
        return false;
    if (instr->op != IR_CALL && (instr->flags & IR_ORDERING_MASK) && is_shared(oracle, place))
        return true;
    if (instr->op == IR_LOAD || instr->op == IR_COPY) {
        Place read = instr->op == IR_LOAD ? place_of(oracle, instr) : place_of_source(oracle, instr);
        return places_may_overlap(oracle, &read, place);
    }
    // Even a function that reads nothing may be passed a copy of the place, or not return.
    return ir_op_is(instr->op, OP_READS) && !place_is_private(oracle, place);
}
