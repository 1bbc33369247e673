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

enum { LONGEST_SUGGESTION = 63 };

// The number of insertions, deletions, changes and swaps of neighbours that turn `a` into `b`.
static unsigned edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    unsigned rows[3][LONGEST_SUGGESTION + 1];
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = (unsigned)j;
    for (size_t i = 1; i <= a_length; i++) {
        unsigned *row = rows[i % 3];
        const unsigned *above = rows[(i + 2) % 3];
        row[0] = (unsigned)i;
        for (size_t j = 1; j <= b_length; j++) {
            row[j] = MIN(MIN(above[j], row[j - 1]) + 1, above[j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], rows[(i + 1) % 3][j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void suggestion_consider(Suggestion *suggestion, const char *candidate) {
    size_t length = strlen(suggestion->misspelled);
    size_t candidate_length = strlen(candidate);
    size_t longer = MAX(length, candidate_length);
    size_t allowed = suggestion->best ? suggestion->distance - 1 : longer / 3;
    if (longer > LONGEST_SUGGESTION || longer - MIN(length, candidate_length) > allowed)
        return;
    unsigned distance = edit_distance(suggestion->misspelled, length, candidate, candidate_length);
    if (distance > 0 && distance <= allowed) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}
