// Promotion: turns stack slots whose address never escapes into SSA values. A struct or array becomes one variable for
// each of its parts (scalar replacement of aggregates).
//
//     store $0, x;  y = load $0    =>    y is x
//
// Accesses that overlap form one part. Where they differ in shape, as in a union, the part is an integer, and the
// narrower ones shift and mask; or it is a vector that holds them all, and they take and put lanes.
#include <stdlib.h>

#include "ir/debug_layer.h"
#include "ir/vector.h"
#include "opt/passes.h"
#include "opt/slot_uses.h"

// A slot with more parts gets no undefined value at the start of its lifetime, which only spares some phis.
enum { MOST_PARTS_RESET = 32 };

typedef struct {
    int64_t offset;
    uint32_t size;
    IrType type;
    bool is_divided;   // Some access is to less than all of it.
    IndexVec accesses; // In order; and the IR_SLOT_BEGINs among them.
} Part;

typedef struct {
    Optimizer *optimizer;
    IrFunction *function;
    Ssa ssa;
    VEC(Part) parts;
    IndexVec deferred_loads;
    DebugLayer layer;
} Promoter;

static int compare_parts(const void *left, const void *right) {
    const Part *a = left;
    const Part *b = right;
    return a->offset != b->offset ? (a->offset > b->offset) - (a->offset < b->offset) : a->type - b->type;
}

// Widens `part` to hold `next` too. Fails if no integer or vector can.
static bool join_parts(const IrFunction *function, Part *part, const Part *next) {
    uint32_t size = MAX(part->size, (uint32_t)(next->offset - part->offset) + next->size);
    part->is_divided |= next->offset != part->offset || next->size != part->size;
    bool same_bytes = !part->is_divided;
    if ((same_bytes && part->type == next->type) ||
        (ir_is_vector(part->type) && size == part->size && is_power_of_two(next->size)))
        return true;
    bool holds_part = ir_is_vector(next->type) && size == next->size && is_power_of_two(part->size);
    if (holds_part || (same_bytes && ir_is_pointer(next->type)))
        part->type = next->type;
    else if (size > ir_type_size(function->module->size_type) && !(size == 8 || (same_bytes && is_power_of_two(size))))
        return false;
    else if (!same_bytes || !ir_is_pointer(part->type))
        part->type = ir_integer_type(2u << floor_log2(2 * size - 1) >> 1);
    part->size = size;
    return true;
}

static bool find_parts(Promoter *promoter, const SlotUse *uses, uint32_t count) {
    const IrFunction *function = promoter->function;
    promoter->parts.count = 0;
    for (const SlotUse *use = uses; use < uses + count; use++) {
        const IrInstr *instr = ir_instr(function, use->instr);
        if (instr->op == IR_COPY || instr->op == IR_FILL)
            return false;
        Part part = {use->offset, use->size, .type = ir_accessed_type(function, instr)};
        if (part.type && (!promoter->parts.count || compare_parts(&VEC_LAST(promoter->parts), &part) != 0))
            VEC_PUSH(promoter->optimizer->scratch, promoter->parts, part);
    }
    if (promoter->parts.count <= 1)
        return true;
    Part *parts = promoter->parts.items;
    qsort(parts, promoter->parts.count, sizeof *parts, compare_parts);
    Part *last = parts;
    for (const Part *next = parts + 1; next < parts + promoter->parts.count; next++) {
        if (next->offset >= last->offset + last->size)
            *++last = *next;
        else if (!join_parts(function, last, next))
            return false;
    }
    promoter->parts.count = (uint32_t)(last - parts) + 1;
    return true;
}

static Part *part_at(const Promoter *promoter, int64_t offset) {
    Part *first = promoter->parts.items;
    for (uint32_t count = promoter->parts.count; count > 1;) {
        uint32_t half = count / 2;
        first += first[half].offset <= offset ? half : 0;
        count -= half;
    }
    return first;
}

static Value insert_access(IrBuilder *builder, IrInstr access) {
    return ir_insert(builder->function, &access, builder->block, builder->before, builder->location);
}

// What holds `whole`'s bytes after a store of `value` at this offset.
static Value overwrite_bytes(IrBuilder *builder, Value whole, unsigned offset, Value value) {
    IrType type = ir_type_of(builder->function, whole);
    if (ir_is_vector(type))
        return ir_insert_vector_bytes(builder, whole, offset, value);
    unsigned size = ir_type_size(ir_type_of(builder->function, value));
    Value bits = ir_convert(builder, IR_BITCAST, ir_integer_type(size), value);
    Value kept = ir_binary_int(builder, IR_AND, whole, (int64_t) ~(low_mask(8 * size) << 8 * offset));
    Value placed = ir_binary_int(builder, IR_SHL, ir_convert(builder, IR_ZEXT, type, bits), 8 * (int64_t)offset);
    return ir_binary(builder, IR_OR, kept, placed);
}

// Rewrites an access to some of a part's bytes, or of another type, as accesses to the whole part.
static void add_reshaped_access(Promoter *promoter, Part *part, const SlotUse *use) {
    IrFunction *function = promoter->function;
    IrInstr access = *ir_instr(function, use->instr);
    IrBuilder builder = ir_builder_before(function, use->instr);
    IrType type = ir_accessed_type(function, &access);
    bool is_whole = use->size == ir_type_size(part->type);
    unsigned offset = (unsigned)(use->offset - part->offset);
    Value old = NO_VALUE;
    if (access.op == IR_LOAD || !is_whole) {
        old = insert_access(&builder, (IrInstr){.op = IR_LOAD, .type = part->type, .arg = {access.arg[0]}});
        VEC_PUSH(promoter->optimizer->scratch, part->accesses, old);
    }
    if (access.op == IR_LOAD) {
        ir_replace(function, use->instr, ir_extract_bytes(&builder, type, old, offset));
        return;
    }
    Value stored = is_whole ? ir_convert(&builder, IR_BITCAST, part->type, access.arg[1])
                            : overwrite_bytes(&builder, old, offset, access.arg[1]);
    ir_instr(function, use->instr)->arg[1] = stored;
    VEC_PUSH(promoter->optimizer->scratch, part->accesses, use->instr);
}

static void add_access(Promoter *promoter, const SlotUse *use) {
    Arena *scratch = promoter->optimizer->scratch;
    const IrInstr *instr = ir_instr(promoter->function, use->instr);
    if (instr->op == IR_SLOT_BEGIN) {
        for (uint32_t i = 0; promoter->parts.count <= MOST_PARTS_RESET && i < promoter->parts.count; i++)
            VEC_PUSH(scratch, promoter->parts.items[i].accesses, use->instr);
        return;
    }
    Part *part = part_at(promoter, use->offset);
    if (ir_accessed_type(promoter->function, instr) == part->type)
        VEC_PUSH(scratch, part->accesses, use->instr);
    else
        add_reshaped_access(promoter, part, use);
}

// Tells a debugger that looks at the slot's address of one more part. Returns the key that stands for it, if any.
static DebugValue describe_part(IrFunction *function, uint32_t slot, const Part *part) {
    IrDebug *debug = function->debug;
    if (!debug || slot >= debug->slots.count || !debug->slots.items[slot] || function->slots.items[slot].is_watched)
        return 0;
    DebugValue address = debug->slots.items[slot];
    DebugRecord later = *debug_record(debug, address);
    if (later.op == IR_NOP)
        return 0;
    DebugValue key = debug_add_value(debug, (DebugRecord){.op = DEBUG_VARYING, .type = part->type});
    DebugValue rest = later.op == DEBUG_PART ? debug_add_value(debug, later) : 0;
    *debug_record(debug, address) =
        (DebugRecord){DEBUG_PART, later.type, part->size, .arg = {key, rest}, .offset = part->offset};
    return key;
}

static void promote_part(Promoter *promoter, const Part *part, uint32_t slot) {
    IrFunction *function = promoter->function;
    DebugValue key = describe_part(function, slot, part);
    Block assigning = NO_BLOCK;
    Value current = NO_VALUE;
    ssa_begin(&promoter->ssa, part->type);
    promoter->deferred_loads.count = 0;
    VEC_EACH (const Value, value, part->accesses) {
        IrInstr access = *ir_instr(function, *value);
        if (access.op == IR_LOAD && access.block == assigning) {
            ir_replace(function, *value, current);
        } else if (access.op == IR_LOAD) {
            VEC_PUSH(promoter->optimizer->scratch, promoter->deferred_loads, *value);
        } else {
            assigning = access.block;
            current = access.op == IR_STORE ? access.arg[1] : ir_undef(function, part->type);
            ssa_assign(&promoter->ssa, assigning, current);
            ir_name_value(function, current, function->slots.items[slot].name);
            if (key)
                debug_bind_before(&promoter->layer, *value, key, debug_track(function, current));
            if (access.op == IR_STORE && !function->slots.items[slot].is_watched)
                ir_remove(function, *value);
        }
    }
    VEC_EACH (const Value, load, promoter->deferred_loads)
        ir_replace(function, *load, ssa_value_at_start(&promoter->ssa, ir_instr(function, *load)->block));
    if (key)
        debug_bind_at_joins(&promoter->layer, &promoter->ssa, key);
}

// A watched slot can lose only its loads, and only if the stores need not change their shape.
static bool has_loads_to_spare(const Promoter *promoter, const SlotUse *uses, uint32_t count) {
    bool has_load = false;
    for (const SlotUse *use = uses; use < uses + count; use++) {
        const IrInstr *instr = ir_instr(promoter->function, use->instr);
        if (instr->op == IR_STORE &&
            ir_accessed_type(promoter->function, instr) != part_at(promoter, use->offset)->type)
            return false;
        has_load |= instr->op == IR_LOAD;
    }
    return has_load;
}

static bool has_slots(const IrFunction *function) {
    VEC_EACH (const IrSlot, slot, function->slots)
        if (!slot->is_unused)
            return true;
    return false;
}

bool promote_slots(Optimizer *optimizer) {
    IrFunction *function = optimizer->function;
    if (function->calls_returns_twice || !has_slots(function))
        return false;
    SlotUses slots = find_slot_uses(optimizer);
    if (slots.has_block_operations) {
        split_block_operations(optimizer, &slots);
        slots = find_slot_uses(optimizer);
    }
    if (split_float_pairs(optimizer, &slots))
        slots = find_slot_uses(optimizer);
    if (!slots.count)
        return false;
    Promoter promoter = {optimizer, function, .ssa = ssa_new(function, opt_dominators(optimizer), optimizer->scratch)};
    promoter.layer = (DebugLayer){.function = function, .arena = optimizer->scratch};
    bool changed = false;
    for (uint32_t slot = 0; slot < function->slots.count; slot++) {
        const SlotUse *uses = slots.uses + slots.start[slot];
        uint32_t count = slots.start[slot + 1] - slots.start[slot];
        if (!count || !find_parts(&promoter, uses, count) ||
            (function->slots.items[slot].is_watched && !has_loads_to_spare(&promoter, uses, count)))
            continue;
        for (uint32_t i = 0; i < count; i++)
            add_access(&promoter, &uses[i]);
        VEC_EACH (const Part, part, promoter.parts)
            promote_part(&promoter, part, slot);
        changed = true;
    }
    debug_finish_layer(&promoter.layer, promoter.ssa.tree);
    return changed;
}
