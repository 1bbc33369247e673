// A hash map from a 64-bit key (a number, a pointer, two packed indices) to a number or a pointer.
// A zeroed map is empty. It cannot be walked, so no output depends on addresses.
#pragma once

#include "support/arena.h"

typedef union {
    uint64_t number;
    void *pointer;
} MapValue;

typedef struct {
    uint64_t key; // Zero marks a free entry.
    MapValue value;
} MapEntry;

typedef struct {
    MapEntry *entries;
    uint32_t count, capacity;
    MapValue value_of_zero;
} Map;

static inline uint64_t pointer_key(const void *pointer) {
    return (uintptr_t)pointer;
}

static inline uint64_t pair_key(uint32_t first, uint32_t second) {
    return (uint64_t)first << 32 | second;
}

// The key's value; all zero if it has none.
MapValue map_get(const Map *map, uint64_t key);
// Where the key's value is kept, all zero at first. Good until the next call.
MapValue *map_slot(Arena *arena, Map *map, uint64_t key);
