#include "support/buffer.h"

#include <stdio.h>

enum { FIRST_CAPACITY = 256 };

void buffer_grow(Buffer *buffer, size_t more) {
    size_t capacity = MAX(MAX(buffer->capacity * 2, FIRST_CAPACITY), buffer->size + more + 1);
    buffer->bytes = heap_resize(buffer->heap, buffer->bytes, capacity);
    buffer->capacity = capacity;
}

void buffer_free(Buffer *buffer) {
    heap_free(buffer->heap, buffer->bytes);
    *buffer = (Buffer){.heap = buffer->heap};
}

void buffer_add_repeated(Buffer *buffer, int byte, size_t count) {
    memset(buffer_reserve(buffer, count), byte, count);
    buffer->size += count;
}

void buffer_vformat(Buffer *buffer, const char *format, va_list arguments) {
    char *end = buffer_reserve(buffer, 0);
    size_t room = buffer->capacity - buffer->size;
    va_list again;
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(end, room, format, again);
    va_end(again);
    if (length >= room)
        vsnprintf(buffer_reserve(buffer, length), length + 1, format, arguments);
    buffer->size += length;
}

void buffer_format(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(buffer, format, arguments);
    va_end(arguments);
}

const char *buffer_string(Buffer *buffer) {
    *buffer_reserve(buffer, 1) = '\0';
    return buffer->bytes;
}
