// Growable arrays in an arena. A zeroed vector is empty. Growth moves the items, so pointers into them go stale.
//
//     VEC(Block) work = {0};
//     VEC_PUSH(arena, work, entry);
//     VEC_EACH (Block, block, work)
//         visit(*block);
#pragma once

#include "support/arena.h"

#define VEC(type) \
    struct { \
        type *items; \
        uint32_t count, capacity; \
    }

// Returns a larger copy of `items`, with room for at least `needed` of them.
void *vec_grow(Arena *arena, void *items, uint32_t *capacity, size_t needed, size_t item_size);

#define VEC_RESERVE(arena, vec, needed) \
    (UNLIKELY((size_t)(needed) > (vec).capacity) \
         ? (void)((vec).items = vec_grow(arena, (vec).items, &(vec).capacity, needed, sizeof(*(vec).items))) \
         : (void)0)

// The item is evaluated before the vector grows, so it may read the vector, or push onto it.
#define VEC_PUSH(arena, vec, ...) \
    do { \
        __typeof__(*(vec).items) pushed_ = (__VA_ARGS__); \
        VEC_RESERVE(arena, vec, (size_t)(vec).count + 1); \
        (vec).items[(vec).count++] = pushed_; \
    } while (0)

#define VEC_POP(vec) ((vec).items[--(vec).count])
#define VEC_LAST(vec) ((vec).items[(vec).count - 1])

// `item` points at each item in turn. The vector must not grow meanwhile.
#define VEC_EACH(type, item, vec) for (type *item = (vec).items; item && item < (vec).items + (vec).count; item++)

typedef VEC(uint32_t) IndexVec;
typedef VEC(const char *) StringVec;
