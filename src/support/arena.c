#include "support/arena.h"

#include <stdio.h>

// Chunks double in size: an arena for a tiny function wastes little, and a large one seldom calls the heap.
enum { SMALLEST_CHUNK = 512, LARGEST_CHUNK = 256 * 1024 };

struct ArenaChunk {
    ArenaChunk *older;
    size_t size;
    char bytes[];
};

// What no chunk could hold has a heap block to itself. So a huge array grows without leaving its old copies behind,
// and once it is released, other arenas can use the memory.
struct LargeBlock {
    LargeBlock *older;
    size_t time; // By the arena's clock.
    char bytes[];
};

// `block` is null, or out of the arena's list.
static void *resize_large(Arena *arena, LargeBlock *block, size_t size) {
    block = heap_resize(arena->heap, block, sizeof *block + size);
    block->older = arena->large;
    block->time = ++arena->clock;
    arena->large = block;
    return block->bytes;
}

// Spare chunks that are too small are freed on the way, so the list cannot pile up.
static ArenaChunk *take_spare_chunk(Arena *arena, size_t size) {
    while (arena->spare) {
        ArenaChunk *chunk = arena->spare;
        arena->spare = chunk->older;
        if (chunk->size > size)
            return chunk;
        heap_free(arena->heap, chunk);
    }
    return NULL;
}

static void add_chunk(Arena *arena, size_t size) {
    ArenaChunk *chunk = take_spare_chunk(arena, size);
    if (!chunk) {
        size_t usual = arena->chunks ? MIN(2 * arena->chunks->size, LARGEST_CHUNK) : SMALLEST_CHUNK;
        size_t chosen = MAX(usual, size + ARENA_ALIGNMENT);
        chunk = heap_resize(arena->heap, NULL, sizeof(ArenaChunk) + chosen);
        chunk->size = chosen;
        ARENA_POISON(chunk->bytes, chosen);
    }
    chunk->older = arena->chunks;
    arena->chunks = chunk;
    arena->next = chunk->bytes;
    arena->room = chunk->size;
}

void *arena_allocate_slowly(Arena *arena, size_t size) {
    if (size >= LARGEST_CHUNK)
        return resize_large(arena, NULL, size);
    add_chunk(arena, align_up(size, ARENA_ALIGNMENT));
    return arena_allocate(arena, size);
}

void *arena_grow(Arena *arena, void *old, size_t old_size, size_t size) {
    if (old_size >= LARGEST_CHUNK) {
        for (LargeBlock **link = &arena->large, *block; (block = *link); link = &block->older) {
            if (block->bytes == old) {
                *link = block->older;
                return resize_large(arena, block, size);
            }
        }
    }
    void *moved = arena_allocate(arena, size);
    if (old_size) {
        memcpy(moved, old, old_size);
        ARENA_POISON(old, old_size);
    }
    return moved;
}

void arena_release(Arena *arena, ArenaMark mark) {
    while (arena->large && arena->large->time > mark.clock) {
        LargeBlock *block = arena->large;
        arena->large = block->older;
        heap_free(arena->heap, block);
    }
    while (arena->chunks != mark.chunk) {
        ArenaChunk *chunk = arena->chunks;
        arena->chunks = chunk->older;
        chunk->older = arena->spare;
        arena->spare = chunk;
        ARENA_POISON(chunk->bytes, chunk->size);
    }
    arena->next = mark.next;
    arena->room = mark.room;
    ARENA_POISON(mark.next, mark.room);
}

void arena_release_all(Arena *arena) {
    arena_release(arena, (ArenaMark){0});
}

void arena_free(Arena *arena) {
    arena_release_all(arena);
    take_spare_chunk(arena, SIZE_MAX);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_allocate(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_string(Arena *arena, const char *text, size_t length) {
    char *copy = arena_allocate(arena, length + 1);
    if (length)
        memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = arena_allocate(arena, size);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}
