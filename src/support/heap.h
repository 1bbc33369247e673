// The root of all memory. A heap remembers its blocks, so that a compilation which is abandoned halfway leaks nothing.
// Most code wants an arena; a heap block suits one large array that grows or is freed by itself.
#pragma once

#include "support/base.h"

typedef struct HeapBlock HeapBlock;

typedef struct Heap {
    HeapBlock *blocks;
    Context *context; // Told when memory runs out, so no caller sees a null result.
} Heap;

// Like realloc: `block` may be null. The result is aligned to 16 bytes.
void *heap_resize(Heap *heap, void *block, size_t size);
void heap_free(Heap *heap, void *block);
void heap_free_all(Heap *heap);
