#include "support/heap.h"

#include <stdlib.h>

#include "support/diagnostics.h"

struct HeapBlock {
    _Alignas(16) HeapBlock *previous;
    HeapBlock *next;
};

// Points the neighbours of a block that is new or has moved at it.
static void link_neighbours(Heap *heap, HeapBlock *header) {
    if (header->previous)
        header->previous->next = header;
    else
        heap->blocks = header;
    if (header->next)
        header->next->previous = header;
}

void *heap_resize(Heap *heap, void *block, size_t size) {
    HeapBlock *header = NULL;
    if (size <= PTRDIFF_MAX - sizeof(HeapBlock))
        header = realloc(block ? (HeapBlock *)block - 1 : NULL, sizeof(HeapBlock) + size);
    if (!header)
        fatal_error(heap->context, NO_LOCATION, "out of memory");
    if (!block)
        *header = (HeapBlock){.next = heap->blocks};
    link_neighbours(heap, header);
    return header + 1;
}

void heap_free(Heap *heap, void *block) {
    if (!block)
        return;
    HeapBlock *header = (HeapBlock *)block - 1;
    if (header->previous)
        header->previous->next = header->next;
    else
        heap->blocks = header->next;
    if (header->next)
        header->next->previous = header->previous;
    free(header);
}

void heap_free_all(Heap *heap) {
    while (heap->blocks) {
        HeapBlock *next = heap->blocks->next;
        free(heap->blocks);
        heap->blocks = next;
    }
}
