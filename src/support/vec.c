#include "support/vec.h"

#include "support/diagnostics.h"

void *vec_grow(Arena *arena, void *items, uint32_t *capacity, size_t needed, size_t item_size) {
    if (needed > UINT32_MAX / 2)
        fatal_error(arena->heap->context, NO_LOCATION, "out of memory");
    size_t grown = MAX(needed, MAX((size_t)*capacity * 2, 2));
    void *moved = arena_grow(arena, items, *capacity * item_size, grown * item_size);
    *capacity = (uint32_t)grown;
    return moved;
}
