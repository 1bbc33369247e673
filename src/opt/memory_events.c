#include "opt/memory_events.h"

// The filter has this many bits for each event, and tells places apart in units of this many bytes.
enum { FILTER_BITS_PER_EVENT = 16, FILTER_UNIT = 8 };

static MemoryEvent describe(const MemoryEvents *memory, Value value) {
    const IrInstr *instr = ir_instr(memory->function, value);
    MemoryEvent event = {.instr = value, .op = instr->op, .type = ir_accessed_type(memory->function, instr)};
    bool has_place = ir_is_access(instr->op) || ir_is_lifetime_mark(instr->op);
    event.is_plain = has_place && is_plain_access(instr);
    if (event.is_plain)
        event.place = place_of(&memory->oracle, instr);
    return event;
}

MemoryEvents find_memory_events(Optimizer *optimizer) {
    IrFunction *function = optimizer->function;
    Arena *scratch = optimizer->scratch;
    IrOrder order = opt_order(optimizer);
    MemoryEvents memory = {function, .oracle = alias_oracle(function, &order, scratch)};
    memory.events = NEW_UNSET_ARRAY(scratch, MemoryEvent, function->instr_count - function->deleted_count);
    memory.start = NEW_UNSET_ARRAY(scratch, uint32_t, function->blocks.count);
    memory.end = NEW_UNSET_ARRAY(scratch, uint32_t, function->blocks.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < order.count; i++) {
        Block block = order.blocks[i];
        memory.start[block] = count;
        IR_EACH_INSTR (value, function, block)
            if (ir_op_is(ir_op(function, value), OP_UPDATES) || ir_op(function, value) == IR_RETURN)
                memory.events[count++] = describe(&memory, value);
        memory.end[block] = count;
    }
    memory.noted = bitset_new(scratch, (count + 1) * FILTER_BITS_PER_EVENT);
    return memory;
}

// A place wider than a unit is noted by its base alone.
static uint32_t filter_bit(const MemoryEvents *memory, const Place *place, bool by_base) {
    const IrInstr *base = ir_instr(memory->function, place->base);
    uint64_t key = ir_is_address(base->op) ? pair_key(base->op, base->address.base) : place->base;
    uint64_t hash = hash_mix(hash_mix(0, key), by_base ? UINT64_MAX : (uint64_t)place->offset / FILTER_UNIT);
    return (uint32_t)((hash >> 32) * memory->noted.word_count * 64 >> 32);
}

void note_place(MemoryEvents *memory, const Place *place) {
    bitset_add(memory->noted, filter_bit(memory, place, place->size > FILTER_UNIT));
}

bool is_place_noted(const MemoryEvents *memory, const Place *place) {
    return bitset_has(memory->noted, filter_bit(memory, place, false)) ||
           bitset_has(memory->noted, filter_bit(memory, place, true));
}
