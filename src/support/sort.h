// Sorting by packed keys: the caller puts what it sorts by in the high bits, and an index in the low ones.
#pragma once

#include "support/arena.h"

// In ascending order. Takes temporary memory from `scratch`.
void sort_keys(uint64_t *keys, uint32_t count, Arena *scratch);

// Puts greater weights, which are not negative, first; equal ones are in order of index.
static inline uint64_t heaviest_first_key(float weight, uint32_t index) {
    uint32_t bits;
    memcpy(&bits, &weight, sizeof bits);
    return (uint64_t)~bits << 32 | index;
}
