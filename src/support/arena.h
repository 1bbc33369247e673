// Bump allocation. Things that die together live in one arena and are released together.
//
//     ArenaMark mark = arena_mark(scratch);
//     uint32_t *counts = NEW_ARRAY(scratch, uint32_t, n);
//     ...
//     arena_release(scratch, mark);
#pragma once

#include <stdarg.h>

#include "support/heap.h"

#ifdef HAS_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#define ARENA_POISON(address, size) ASAN_POISON_MEMORY_REGION(address, size)
#define ARENA_UNPOISON(address, size) ASAN_UNPOISON_MEMORY_REGION(address, size)
#else
#define ARENA_POISON(address, size) ((void)(address), (void)(size))
#define ARENA_UNPOISON(address, size) ((void)(address), (void)(size))
#endif

typedef struct ArenaChunk ArenaChunk;
typedef struct LargeBlock LargeBlock;

// `(Arena){.heap = heap}` is an empty arena.
typedef struct Arena {
    char *next;
    size_t room;
    ArenaChunk *chunks; // Newest first.
    ArenaChunk *spare;  // Released, and kept because their pages are already mapped.
    LargeBlock *large;  // Newest first.
    size_t clock;       // Counts large allocations, to tell which of them came after a mark.
    Heap *heap;
} Arena;

typedef struct {
    ArenaChunk *chunk;
    char *next;
    size_t room;
    size_t clock;
} ArenaMark;

enum { ARENA_ALIGNMENT = 8 };

void *arena_allocate_slowly(Arena *arena, size_t size);

// Uninitialized memory, aligned to ARENA_ALIGNMENT. Never null, even for a size of zero.
static inline void *arena_allocate(Arena *arena, size_t size) {
    size_t rounded = align_up(size, ARENA_ALIGNMENT);
    if (UNLIKELY(rounded >= arena->room))
        return arena_allocate_slowly(arena, size);
    char *result = arena->next;
    arena->next += rounded;
    arena->room -= rounded;
    ARENA_UNPOISON(result, size);
    return result;
}

static inline void *arena_zeroed(Arena *arena, size_t size) {
    return memset(arena_allocate(arena, size), 0, size);
}

#define NEW(arena, type) ((type *)arena_zeroed(arena, sizeof(type)))
#define NEW_ARRAY(arena, type, count) ((type *)arena_zeroed(arena, sizeof(type) * (size_t)(count)))
#define NEW_UNSET_ARRAY(arena, type, count) ((type *)arena_allocate(arena, sizeof(type) * (size_t)(count)))

static inline ArenaMark arena_mark(const Arena *arena) {
    return (ArenaMark){arena->chunks, arena->next, arena->room, arena->clock};
}

// Releases all that was allocated since the mark, for the arena to use again.
void arena_release(Arena *arena, ArenaMark mark);
void arena_release_all(Arena *arena);
// Gives the memory back to the heap. The arena is then empty.
void arena_free(Arena *arena);

// Like realloc, but the result counts as a new allocation. `old` may lie anywhere, and must not be used again.
void *arena_grow(Arena *arena, void *old, size_t old_size, size_t size);

void *arena_copy(Arena *arena, const void *bytes, size_t size);
// These three give a string that ends in a zero byte.
char *arena_string(Arena *arena, const char *text, size_t length);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vformat(Arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
