#include "ir/value_table.h"

ValueTable value_table_new(const IrFunction *function, const IrDominators *tree, Arena *arena) {
    uint32_t capacity = 2u << floor_log2(function->instr_count - function->deleted_count + 8);
    return (ValueTable){tree, arena, NEW_ARRAY(arena, Value, capacity), 0, capacity};
}

// The first place tried follows from the operands' names. So a walk through a function walks through the table too,
// and seldom misses the cache however large both are. That fills some stretches solid, so further tries leap.
static inline Value *probe(const ValueTable *table, const IrFunction *function, const IrInstr *instr) {
    uint32_t hash = ir_hash(instr);
    uint32_t stride = hash >> 11 | 1;
    for (uint32_t index = instr->arg[0] + instr->arg[1] + (hash >> 31);; index = hash += stride) {
        Value *entry = &table->entries[index & (table->capacity - 1)];
        if (!*entry || ir_same_computation(ir_instr(function, *entry), instr))
            return entry;
    }
}

static void grow(ValueTable *table, const IrFunction *function) {
    ValueTable old = *table;
    table->capacity *= 2;
    table->entries = NEW_ARRAY(table->arena, Value, table->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i])
            *probe(table, function, ir_instr(function, old.entries[i])) = old.entries[i];
}

Value *value_table_find(ValueTable *table, IrFunction *function, const IrInstr *instr, Block block) {
    if (UNLIKELY(2 * table->count >= table->capacity))
        grow(table, function);
    Value *entry = probe(table, function, instr);
    IrInstr *earlier = ir_instr(function, *entry);
    if (!*entry)
        table->count++;
    else if (ir_dominates(table->tree, earlier->block, block))
        earlier->flags &= instr->flags;
    else
        *entry = NO_VALUE; // The walk has left that subtree for good.
    return entry;
}
