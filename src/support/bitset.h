// Sets of small numbers, of a size fixed when the set is made.
#pragma once

#include "support/arena.h"

typedef struct {
    uint64_t *words;
    uint32_t word_count;
} Bitset;

enum { BITSET_END = INT32_MAX };

static inline Bitset bitset_new(Arena *arena, uint32_t size) {
    uint32_t word_count = (size + 63) / 64;
    return (Bitset){NEW_ARRAY(arena, uint64_t, word_count), word_count};
}

static inline bool bitset_has(Bitset set, uint32_t member) {
    return set.words[member / 64] >> (member % 64) & 1;
}

static inline void bitset_add(Bitset set, uint32_t member) {
    set.words[member / 64] |= (uint64_t)1 << (member % 64);
}

static inline void bitset_remove(Bitset set, uint32_t member) {
    set.words[member / 64] &= ~((uint64_t)1 << (member % 64));
}

// Adds the member, and says whether it is new.
static inline bool bitset_insert(Bitset set, uint32_t member) {
    bool is_new = !bitset_has(set, member);
    bitset_add(set, member);
    return is_new;
}

// The least member that is at least `from`, or BITSET_END.
static inline uint32_t bitset_next(Bitset set, uint32_t from) {
    uint64_t wanted = UINT64_MAX << (from % 64);
    for (uint32_t i = from / 64; i < set.word_count; i++, wanted = UINT64_MAX)
        if (set.words[i] & wanted)
            return i * 64 + (uint32_t)__builtin_ctzll(set.words[i] & wanted);
    return BITSET_END;
}

#define BITSET_EACH(member, set) \
    for (uint32_t member = bitset_next(set, 0); member != BITSET_END; member = bitset_next(set, member + 1))
