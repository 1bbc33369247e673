#include "support/names.h"

#include "support/context.h"

// Room for the predefined macros and a few of libc's headers. Each growth quadruples the table, as it touches every
// name.
enum { FIRST_SLOT_COUNT = 4096, GROWTH_FACTOR = 4 };

static void resize_table(Names *names, uint32_t slot_count) {
    Heap *heap = &names->context->heap;
    names->all = heap_resize(heap, names->all, slot_count / 2 * sizeof(Name *));
    names->slots = heap_resize(heap, names->slots, slot_count * sizeof(Name *));
    names->mask = slot_count - 1;
    memset(names->slots, 0, slot_count * sizeof(Name *));
    for (uint32_t n = 0; n < names->count; n++) {
        uint32_t i = names->all[n]->hash;
        while (names->slots[i & names->mask])
            i++;
        names->slots[i & names->mask] = names->all[n];
    }
}

void names_init(Context *context) {
    context->names = NEW(&context->arena, Names);
    *context->names = (Names){.arena = {.heap = &context->heap}, .context = context};
    resize_table(context->names, FIRST_SLOT_COUNT);
}

Name *names_add(Names *names, Name **slot, const char *text, size_t length, uint32_t hash) {
    size_t whole = length & ~(size_t)7;
    Name *name = arena_allocate(&names->arena, sizeof(Name) + whole + 8);
    *name = (Name){.hash = hash, .length = (uint32_t)length};
    memset(name->text + whole, 0, 8);
    memcpy(name->text, text, length);
    *slot = name;
    names->all[names->count++] = name;
    if (names->count > names->mask / 2)
        resize_table(names, (names->mask + 1) * GROWTH_FACTOR);
    return name;
}

Name *intern(Context *context, const char *text, size_t length) {
    uint64_t hash = 0;
    size_t whole = length & ~(size_t)7;
    for (size_t i = 0; i < whole; i += 8)
        hash = hash_mix(hash, load_word(text + i));
    uint64_t tail = 0;
    for (size_t i = length; i > whole; i--)
        tail = tail << 8 | (unsigned char)text[i - 1];
    return intern_hashed(context->names, text, length, tail, hash_mix(hash, tail));
}

Name *intern_string(Context *context, const char *text) {
    return intern(context, text, strlen(text));
}
