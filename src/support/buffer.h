// A growable run of bytes, for text and for binary output.
#pragma once

#include <stdarg.h>

#include "support/heap.h"

// `(Buffer){.heap = heap}` is an empty buffer.
typedef struct Buffer {
    char *bytes;
    size_t size, capacity;
    Heap *heap;
} Buffer;

void buffer_grow(Buffer *buffer, size_t more);
void buffer_free(Buffer *buffer);

// Makes room for `more` bytes and returns where they start, leaving the size as it is.
static inline char *buffer_reserve(Buffer *buffer, size_t more) {
    if (UNLIKELY(more >= buffer->capacity - buffer->size))
        buffer_grow(buffer, more);
    return buffer->bytes + buffer->size;
}

static inline void buffer_add_byte(Buffer *buffer, int byte) {
    *buffer_reserve(buffer, 1) = (char)byte;
    buffer->size++;
}

static inline void buffer_add(Buffer *buffer, const void *bytes, size_t size) {
    if (size)
        memcpy(buffer_reserve(buffer, size), bytes, size);
    buffer->size += size;
}

static inline void buffer_add_string(Buffer *buffer, const char *text) {
    buffer_add(buffer, text, strlen(text));
}

void buffer_add_repeated(Buffer *buffer, int byte, size_t count);
void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vformat(Buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

// The contents with a zero byte behind them. Good until the buffer changes.
const char *buffer_string(Buffer *buffer);
