// What the loader knows of a processor: a table of relocations, and the code of a stub.
#pragma once

#include "support/base.h"

// What a relocation computes, before its base is subtracted. All include the addend.
typedef enum {
    TO_UNKNOWN,
    TO_NOTHING,
    TO_SYMBOL,
    TO_CALLEE, // The symbol, or its stub.
    TO_SIZE,
    TO_TABLE,         // The global offset table.
    TO_BLOCK_OFFSET,  // Of a variable in the thread's block.
    TO_THREAD_OFFSET, // Of a variable from the thread pointer.
    // The address of a slot, which holds:
    TO_ADDRESS_SLOT,       // the symbol's address;
    TO_THREAD_OFFSET_SLOT, // its offset from the thread pointer;
    TO_VARIABLE_SLOT,      // its module and its offset there, for __tls_get_addr;
    TO_BLOCK_SLOT,         // the same for the start of the block;
    TO_DESCRIPTOR_SLOT,    // a function that gives its offset from the thread pointer, and that function's argument.
} RelocationTarget;

typedef enum { FROM_ZERO, FROM_PLACE, FROM_PAGE, FROM_TABLE, FROM_TABLE_PAGE } RelocationBase;
typedef enum { CHECK_NOTHING, CHECK_SIGNED, CHECK_UNSIGNED, CHECK_EITHER } RangeCheck;

// Bits `low` to `high` - 1 of the value go to bit `position` of a word of `size` bytes.
typedef struct {
    uint8_t target; // RelocationTarget
    uint8_t base;   // RelocationBase
    uint8_t check;  // RangeCheck: the value has no more than `high` bits.
    uint8_t size, low, high, position;
    bool is_split; // The field's lowest two bits go to bit 29, and the others to `position`.
} RelocationRule;

enum { STUB_SIZE = 16 };

typedef struct {
    const char *name;
    uint16_t elf_machine;
    const RelocationRule *rules; // By type.
    uint32_t rule_count;
    bool slots_hold_addends; // Otherwise an addend is added to the slot's address.
    // The relocations by which the dynamic loader fills a slot.
    uint32_t module_type, block_offset_type, thread_offset_type, descriptor_type;
    // Code that jumps to the address in `slot`.
    void (*write_stub)(uint8_t *code, const uint64_t *slot);
} Processor;

// The pages of FROM_PAGE have 4 KiB, whatever the system's have.
static inline uint64_t page_of(uint64_t address) {
    return address & ~(uint64_t)0xfff;
}

// Null if the triple's is none of these.
const Processor *find_processor(const char *triple);
// Likewise for this machine.
const Processor *host_processor(void);
// Puts the value into the code or data. False if it does not fit.
bool write_field(const RelocationRule *rule, uint8_t *place, uint64_t value);
