// What the files of the binary back end share. Private to src/object/.
#pragma once

#include <elf.h>

#include "object/backend.h"

// The address of the symbol or, if that is null, of the section; plus the offset.
typedef struct {
    const IrSymbol *symbol;
    Section *section;
    int64_t offset;
} Address;

// Bytes that are to hold `address - minus`.
typedef struct {
    Section *section;
    uint64_t offset;
    Address address, minus;
    unsigned size;
} Difference;

typedef struct Binary {
    Address function_start;
    uint32_t function_size, function_alignment;
    VEC(Difference) differences; // Those whose symbols were not placed yet.

    // In the section for frames: one more than the offset of the common entry for functions without and with
    // cleanups, and the offset of the last entry.
    uint64_t common_entries[2], last_entry;
} Binary;

// Hosts are little-endian, like the targets.
static inline void store_integer(void *bytes, uint64_t value, unsigned size) {
    memcpy(bytes, &value, size);
}

static inline uint64_t section_size(const Section *section) {
    return section->type == SHT_NOBITS ? section->zero_size : section->bytes.size;
}

void relocate(ObjectWriter *writer, Section *section, uint64_t offset, Address address, unsigned type,
              ReferenceKind kind);
// These append to the writer's section.
void add_absolute_address(ObjectWriter *writer, Address address, unsigned size);
void add_relative_address(ObjectWriter *writer, Address address);

// frames.c: for the function that has just been laid out, and at the end.
void write_frame_entry(ObjectWriter *writer);
void finish_frames(ObjectWriter *writer);

void write_elf_file(ObjectWriter *writer);
