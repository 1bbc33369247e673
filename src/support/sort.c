// A merge sort, which costs little when the keys are nearly in order.
#include "support/sort.h"

enum { INSERTION_SORT_LIMIT = 12 };

static void insertion_sort(uint64_t *keys, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        uint32_t at = i;
        for (; at > 0 && keys[at - 1] > key; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

static void merge_sort(uint64_t *keys, uint32_t count, uint64_t *spare) {
    if (count <= INSERTION_SORT_LIMIT) {
        insertion_sort(keys, count);
        return;
    }
    uint32_t half = count / 2;
    merge_sort(keys, half, spare);
    merge_sort(keys + half, count - half, spare);
    if (keys[half - 1] <= keys[half])
        return;
    memcpy(spare, keys, half * sizeof *keys);
    uint32_t left = 0;
    uint32_t right = half;
    uint64_t *out = keys;
    while (left < half && right < count) {
        bool takes_right = keys[right] < spare[left];
        *out++ = takes_right ? keys[right] : spare[left];
        right += takes_right;
        left += !takes_right;
    }
    memcpy(out, spare + left, (half - left) * sizeof *keys);
}

void sort_keys(uint64_t *keys, uint32_t count, Arena *scratch) {
    ArenaMark mark = arena_mark(scratch);
    merge_sort(keys, count, NEW_UNSET_ARRAY(scratch, uint64_t, count / 2));
    arena_release(scratch, mark);
}
