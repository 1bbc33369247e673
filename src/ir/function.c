#include "ir/function.h"

#include "ir/debug.h"
#include "support/context.h"
#include "support/diagnostics.h"

enum { FIRST_INSTR_CAPACITY = 32, FIRST_BLOCK_CAPACITY = 4, FIRST_FLOATING_CAPACITY = 32, MOST_INSTRS = 1 << 28 };

static void grow_instrs(IrFunction *function) {
    Heap *heap = function->arena.heap;
    size_t capacity = MAX(2 * (size_t)function->instr_capacity, FIRST_INSTR_CAPACITY);
    if (capacity > MOST_INSTRS)
        fatal_error(heap->context, function->symbol->location, "function is too large");
    function->instrs = heap_resize(heap, function->instrs, capacity * sizeof(IrInstr));
    function->locations = heap_resize(heap, function->locations, capacity * sizeof(IrLocation));
    function->instr_capacity = (uint32_t)capacity;
}

static inline void note_kind(IrFunction *function, const IrInstr *instr) {
    function->ops_seen[instr->op / 64] |= (uint64_t)1 << (instr->op % 64);
    function->types_seen |= ir_is_vector(instr->type) ? IR_SEEN_VECTOR : 1u << instr->type;
}

// `instr` may lie in the array that grows.
static inline Value add_instr(IrFunction *function, const IrInstr *instr, IrLocation location) {
    IrInstr copy = *instr;
    if (UNLIKELY(function->instr_count == function->instr_capacity))
        grow_instrs(function);
    Value value = function->instr_count++;
    function->instrs[value] = copy;
    function->locations[value] = location;
    note_kind(function, &copy);
    return value;
}

IrFunction *ir_function_new(IrModule *module, IrSymbol *symbol, uint32_t signature) {
    IrFunction *function = NEW(module->arena, IrFunction);
    function->module = module;
    function->symbol = symbol;
    function->arena.heap = module->arena->heap;
    function->options = module->context->options.code;
    function->signature = signature;
    function->is_growing = true;
    add_instr(function, &(IrInstr){.op = IR_NOP}, NO_LOCATION);
    VEC_RESERVE(&function->arena, function->blocks, FIRST_BLOCK_CAPACITY);
    ir_add_block(function);
    ir_add_block(function);
    symbol->kind = IR_FUNCTION;
    symbol->function = function;
    ir_define(module, symbol);
    return function;
}

void ir_function_free(IrFunction *function) {
    heap_free(function->arena.heap, function->instrs);
    heap_free(function->arena.heap, function->locations);
    arena_free(&function->arena);
    if (function->debug)
        arena_free(&function->debug->arena);
    function->debug = NULL;
    function->instrs = NULL;
    function->locations = NULL;
    if (function->symbol->function == function)
        function->symbol->function = NULL;
}

IrSymbol *ir_callee(const IrFunction *function, const IrInstr *call) {
    const IrInstr *callee = ir_instr(function, ir_resolve(function, call->list[0]));
    return callee->op == IR_GLOBAL && callee->address.offset == 0 ? ir_symbol_of(function, callee) : NULL;
}

IrTraits ir_call_traits(const IrFunction *function, const IrInstr *call) {
    const IrSymbol *callee = ir_callee(function, call);
    return call->flags | (callee ? callee->traits : 0);
}

// A function that "only returns a value" still writes it, if it goes to memory.
static bool call_has_effect(const IrFunction *function, const IrInstr *call) {
    IrTraits traits = ir_call_traits(function, call);
    if (!(traits & IR_NO_WRITES) || (traits & (IR_MAY_LOOP | IR_NO_RETURN | IR_RETURNS_TWICE)))
        return true;
    return ir_returns_in_memory(ir_signature(function, call->aux));
}

bool ir_asm_touches_memory(const IrAsm *statement) {
    for (uint32_t i = 0; i < statement->operand_count; i++)
        if (statement->operands[i].is_address)
            return true;
    return statement->is_basic || statement->clobbers_memory;
}

static bool asm_has_effect(const IrAsm *statement) {
    return statement->is_volatile || statement->label_count || ir_asm_touches_memory(statement);
}

bool ir_has_effect(const IrFunction *function, const IrInstr *instr) {
    switch (instr->op) {
    case IR_LOAD:
        return instr->flags & (IR_VOLATILE | IR_ORDERING_MASK);
    case IR_CALL:
        return call_has_effect(function, instr);
    case IR_ASM:
        return asm_has_effect(function->asms.items[instr->aux]);
    default:
        return ir_op_is(instr->op, OP_WRITES | OP_ENDS_BLOCK);
    }
}

// The entry that holds the value, or the free one where it belongs.
static inline Value *find_floating(const IrFunction *function, const IrInstr *instr) {
    uint32_t mask = function->floating.capacity - 1;
    for (uint32_t index = ir_hash(instr);; index++) {
        Value *entry = &function->floating.entries[index & mask];
        if (!*entry || ir_same_computation(ir_instr(function, *entry), instr))
            return entry;
    }
}

static void grow_floating(IrFunction *function) {
    const Value *old = function->floating.entries;
    uint32_t old_capacity = function->floating.capacity;
    function->floating.capacity = MAX(4 * old_capacity, FIRST_FLOATING_CAPACITY);
    function->floating.entries = NEW_ARRAY(&function->arena, Value, function->floating.capacity);
    for (uint32_t i = 0; i < old_capacity; i++)
        if (old[i])
            *find_floating(function, ir_instr(function, old[i])) = old[i];
}

static inline Value intern_floating(IrFunction *function, IrOp op, IrType type, Wide bits) {
    if (UNLIKELY(2 * function->floating.count >= function->floating.capacity))
        grow_floating(function);
    IrInstr instr = {.op = op, .type = type, .bits = bits};
    Value *entry = find_floating(function, &instr);
    if (!*entry) {
        *entry = add_instr(function, &instr, NO_LOCATION);
        function->floating.count++;
    }
    return *entry;
}

Value ir_floating(IrFunction *function, const IrInstr *instr) {
    Wide bits = ir_is_address(instr->op) ? (Wide){(uint64_t)instr->address.offset, instr->address.base} : instr->bits;
    return intern_floating(function, instr->op, instr->type, bits);
}

Value ir_int(IrFunction *function, IrType type, int64_t number) {
    int64_t wrapped = sign_extend((uint64_t)number, MIN(ir_type_bits(type), 64));
    return intern_floating(function, IR_CONST, type, wide_from_signed(wrapped));
}

Value ir_const(IrFunction *function, IrType type, Wide bits) {
    bool is_signed = ir_is_integer(type) || ir_is_pointer(type);
    return intern_floating(function, IR_CONST, type, wide_extend(bits, MIN(ir_type_bits(type), WIDE_BITS), is_signed));
}

Value ir_undef(IrFunction *function, IrType type) {
    return intern_floating(function, IR_UNDEF, type, (Wide){0, 0});
}

Value ir_global(IrFunction *function, const IrSymbol *symbol, int64_t offset) {
    return intern_floating(function, IR_GLOBAL, function->module->pointer_type,
                           (Wide){(uint64_t)offset, symbol->index});
}

Value ir_slot_address(IrFunction *function, uint32_t slot, int64_t offset) {
    return intern_floating(function, IR_SLOT, function->module->pointer_type, (Wide){(uint64_t)offset, slot});
}

uint32_t ir_add_slot(IrFunction *function, IrSlot slot) {
    VEC_PUSH(&function->arena, function->slots, slot);
    return function->slots.count - 1;
}

uint32_t ir_copy_cases(IrFunction *function, const IrCaseVec *cases) {
    IrCase *copy = arena_copy(&function->arena, cases->items, cases->count * sizeof(IrCase));
    VEC_PUSH(&function->arena, function->switches, (IrCaseVec){copy, cases->count, cases->count});
    return function->switches.count - 1;
}

Block ir_add_block(IrFunction *function) {
    VEC_PUSH(&function->arena, function->blocks, (IrBlock){0});
    return function->blocks.count - 1;
}

static inline void link_instr(IrFunction *function, Value value, Block block, Value before) {
    IrBlock *holder = ir_block(function, block);
    IrInstr *instr = ir_instr(function, value);
    Value *back_link = before ? &ir_instr(function, before)->previous : &holder->last;
    instr->block = block;
    instr->previous = *back_link;
    instr->next = before;
    *(instr->previous ? &ir_instr(function, instr->previous)->next : &holder->first) = value;
    *back_link = value;
}

// The instruction keeps its own links, so that a walk which stands on it can go on.
static void unlink_instr(IrFunction *function, Value value) {
    const IrInstr *instr = ir_instr(function, value);
    IrBlock *holder = ir_block(function, instr->block);
    *(instr->previous ? &ir_instr(function, instr->previous)->next : &holder->first) = instr->next;
    *(instr->next ? &ir_instr(function, instr->next)->previous : &holder->last) = instr->previous;
}

Value ir_insert(IrFunction *function, const IrInstr *instr, Block block, Value before, IrLocation location) {
    Value value = add_instr(function, instr, location);
    link_instr(function, value, block, before);
    return value;
}

void ir_rewrite(IrFunction *function, Value value, IrInstr instr) {
    IrInstr *old = ir_instr(function, value);
    if (UNLIKELY(function->debug))
        debug_note_lost_write(function, value);
    if (old->op != instr.op)
        debug_forget(function, value);
    instr.block = old->block;
    instr.previous = old->previous;
    instr.next = old->next;
    *old = instr;
    note_kind(function, old);
}

Value *ir_new_list(IrFunction *function, uint32_t count) {
    return NEW_UNSET_ARRAY(&function->arena, Value, count);
}

void ir_move(IrFunction *function, Value value, Block block, Value before) {
    if (UNLIKELY(function->debug) && ir_instr(function, value)->block != block)
        function->locations[value] = debug_out_of_order(function, function->locations[value]);
    unlink_instr(function, value);
    link_instr(function, value, block, before);
}

void ir_move_rest(IrFunction *function, Value first, Block block) {
    for (Value value = first, next; value; value = next) {
        next = ir_instr(function, value)->next;
        unlink_instr(function, value);
        link_instr(function, value, block, NO_VALUE);
    }
}

void ir_name_value(IrFunction *function, Value value, struct Name *variable) {
    IrModule *module = function->module;
    if (!module->context->options.verbose_asm || !variable)
        return;
    IrLocation *location = &function->locations[ir_resolve(function, value)];
    IrInlinedLocation named = {.location = *location};
    if (*location & IR_INLINED_LOCATION)
        named = module->inlined_locations.items[*location & ~IR_INLINED_LOCATION];
    if (!*location || named.variable)
        return;
    named.variable = variable;
    *location = ir_add_location(module, named);
}

void ir_remove(IrFunction *function, Value value) {
    if (UNLIKELY(function->debug))
        debug_note_removal(function, value);
    unlink_instr(function, value);
    ir_instr(function, value)->op = IR_NOP;
    function->deleted_count++;
}

void ir_replace(IrFunction *function, Value value, Value replacement) {
    replacement = ir_resolve(function, replacement);
    if (UNLIKELY(function->debug))
        debug_note_replacement(function, value, replacement);
    ir_remove(function, value);
    ir_instr(function, value)->op = IR_FORWARD;
    ir_instr(function, value)->arg[0] = replacement;
    function->has_forwards = true;
}

// Shortens the chain on the way, so that a long one is walked once.
static Value resolve_chain(IrFunction *function, Value value) {
    Value end = ir_resolve(function, value);
    while (value != end) {
        Value next = ir_instr(function, value)->arg[0];
        ir_instr(function, value)->arg[0] = end;
        value = next;
    }
    return end;
}

void ir_apply_forwards(IrFunction *function) {
    if (!function->has_forwards)
        return;
    function->has_forwards = false;
    for (Value value = 1; value < function->instr_count; value++)
        IR_EACH_OPERAND (operand, ir_instr(function, value))
            if (ir_op(function, *operand) == IR_FORWARD)
                *operand = resolve_chain(function, *operand);
}
