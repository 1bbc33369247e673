// How a function uses each of its stack slots.
#pragma once

#include "opt/optimizer.h"

// Some bytes of a slot that an instruction loads, stores, copies or fills. For an IR_SLOT_BEGIN, all of them.
typedef struct {
    Value instr;
    uint32_t slot;
    int64_t offset;
    uint32_t size;
} SlotUse;

typedef struct {
    // By slot: its address is used only for plain accesses at constant offsets, so it need not be in memory.
    bool *is_promotable;
    // The uses of those slots, by slot and then in an order in which each block's come together, from first to last.
    SlotUse *uses;
    uint32_t *start; // By slot, with one more at the end.
    uint32_t count;
    bool has_block_operations;
} SlotUses;

// Larger copies and fills keep a slot in memory.
enum { LARGEST_SPLIT_SLOT = 256 };

SlotUses find_slot_uses(Optimizer *optimizer);

// Turns the copies and fills of promotable slots into loads and stores, in the shapes that other accesses have.
void split_block_operations(Optimizer *optimizer, const SlotUses *slots);
// Turns accesses to two floats at once into accesses to each. Says whether there were any.
bool split_float_pairs(Optimizer *optimizer, const SlotUses *slots);
