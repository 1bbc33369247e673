// Compares two texts by lines. Each line is paired with the same occurrence of it in the other text, and the longest
// run of pairs that is in order in both is kept (patience sorting).
#include "explain/explanation.h"

#define UNPAIRED UINT32_MAX

// By line of `after`: its partner in `before`.
static uint32_t *pair_lines(Arena *scratch, const StringVec *before, const StringVec *after) {
    Map first_unpaired = {0}; // One more than an index, as in `later`.
    uint32_t *later = NEW_UNSET_ARRAY(scratch, uint32_t, before->count);
    for (uint32_t i = before->count; i-- > 0;) {
        MapValue *first = map_slot(scratch, &first_unpaired, text_key(before->items[i], 0));
        later[i] = (uint32_t)first->number;
        first->number = i + 1;
    }
    uint32_t *partners = NEW_UNSET_ARRAY(scratch, uint32_t, after->count);
    for (uint32_t i = 0; i < after->count; i++) {
        MapValue *first = map_slot(scratch, &first_unpaired, text_key(after->items[i], 0));
        bool is_paired = first->number && strcmp(before->items[first->number - 1], after->items[i]) == 0;
        partners[i] = is_paired ? (uint32_t)first->number - 1 : UNPAIRED;
        first->number = is_paired ? later[partners[i]] : first->number;
    }
    return partners;
}

// Parts the pairs that are not in the longest ascending run.
static void keep_longest_run(Arena *scratch, uint32_t *partners, uint32_t count) {
    uint32_t *ends = NEW_UNSET_ARRAY(scratch, uint32_t, count); // By length less one: where the best such run ends.
    uint32_t *previous = NEW_UNSET_ARRAY(scratch, uint32_t, count);
    uint32_t longest = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (partners[i] == UNPAIRED)
            continue;
        uint32_t low = 0;
        for (uint32_t high = longest; low < high;) {
            uint32_t middle = low + (high - low) / 2;
            if (partners[ends[middle]] < partners[i])
                low = middle + 1;
            else
                high = middle;
        }
        previous[i] = low ? ends[low - 1] : UNPAIRED;
        ends[low] = i;
        longest += low == longest;
    }
    uint32_t kept = longest ? ends[longest - 1] : UNPAIRED;
    for (uint32_t i = count; i-- > 0;) {
        if (i == kept)
            kept = previous[i];
        else
            partners[i] = UNPAIRED;
    }
}

EditVec find_edits(Arena *arena, Arena *scratch, const StringVec *before, const StringVec *after) {
    uint32_t *partners = pair_lines(scratch, before, after);
    keep_longest_run(scratch, partners, after->count);
    EditVec edits = {0};
    for (uint32_t old = 0, fresh = 0; old < before->count || fresh < after->count;) {
        uint32_t paired = fresh;
        while (paired < after->count && partners[paired] == UNPAIRED)
            paired++;
        uint32_t resumed = paired < after->count ? partners[paired] : before->count;
        if (resumed > old)
            VEC_PUSH(arena, edits, (Edit){-(int32_t)(resumed - old), NULL});
        for (; fresh < paired; fresh++)
            VEC_PUSH(arena, edits, (Edit){0, arena_format(arena, "%s", after->items[fresh])});
        for (old = resumed; fresh < after->count && partners[fresh] == old; fresh++)
            old++;
        if (old > resumed)
            VEC_PUSH(arena, edits, (Edit){(int32_t)(old - resumed), NULL});
    }
    return edits;
}
