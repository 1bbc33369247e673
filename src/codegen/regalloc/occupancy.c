#include "codegen/regalloc/occupancy.h"

// Each level is padded to whole groups.
static uint32_t level_size(uint32_t size, unsigned level) {
    return (uint32_t)align_up((size >> level * OCCUPANCY_FAN_LOG2) + 1, OCCUPANCY_FAN);
}

static RegSet union_of(const RegSet *sets, uint32_t from, uint32_t to) {
    RegSet all = 0;
    for (uint32_t i = from; i < to; i++)
        all |= sets[i];
    return all;
}

static void summarize_group(Occupancy *occupancy, unsigned level, uint32_t group) {
    occupancy->levels[level][group] =
        union_of(occupancy->levels[level - 1] + (size_t)group * OCCUPANCY_FAN, 0, OCCUPANCY_FAN);
}

Occupancy occupancy_new(Arena *arena, uint32_t size) {
    Occupancy occupancy = {.size = size};
    for (unsigned level = 0; level < OCCUPANCY_LEVELS; level++)
        occupancy.levels[level] = NEW_ARRAY(arena, RegSet, level_size(size, level));
    return occupancy;
}

Occupancy occupancy_copy(Arena *arena, const Occupancy *original) {
    Occupancy copy = {.size = original->size};
    for (unsigned level = 0; level < OCCUPANCY_LEVELS; level++)
        copy.levels[level] = arena_copy(arena, original->levels[level], level_size(copy.size, level) * sizeof(RegSet));
    return copy;
}

void occupancy_summarize(Occupancy *occupancy) {
    for (unsigned level = 1; level < OCCUPANCY_LEVELS; level++)
        for (uint32_t group = 0; group <= occupancy->size >> level * OCCUPANCY_FAN_LOG2; group++)
            summarize_group(occupancy, level, group);
}

void occupancy_take(Occupancy *occupancy, Reg reg, uint32_t from, uint32_t to) {
    uint32_t last = to - 1;
    for (unsigned level = 0; level < OCCUPANCY_LEVELS; level++) {
        RegSet *sets = occupancy->levels[level];
        for (uint32_t i = from; i <= last; i++)
            sets[i] |= reg_bit(reg);
        from >>= OCCUPANCY_FAN_LOG2;
        last >>= OCCUPANCY_FAN_LOG2;
    }
}

void occupancy_release(Occupancy *occupancy, Reg reg, uint32_t from, uint32_t to) {
    uint32_t last = to - 1;
    for (unsigned level = 0; level < OCCUPANCY_LEVELS; level++) {
        RegSet *sets = occupancy->levels[level];
        for (uint32_t i = from; i <= last; i++)
            sets[i] &= ~reg_bit(reg);
        // The groups at the two ends may have other tenants.
        if (level > 0)
            summarize_group(occupancy, level, from);
        if (level > 0 && last != from)
            summarize_group(occupancy, level, last);
        from >>= OCCUPANCY_FAN_LOG2;
        last >>= OCCUPANCY_FAN_LOG2;
    }
}

RegSet occupancy_within(const Occupancy *occupancy, uint32_t from, uint32_t to) {
    RegSet taken = 0;
    unsigned level = 0;
    for (; level + 1 < OCCUPANCY_LEVELS && to - from >= 2 * OCCUPANCY_FAN; level++) {
        uint32_t first_group = (from + OCCUPANCY_FAN - 1) / OCCUPANCY_FAN;
        uint32_t end_group = to / OCCUPANCY_FAN;
        taken |= union_of(occupancy->levels[level], from, first_group * OCCUPANCY_FAN);
        taken |= union_of(occupancy->levels[level], end_group * OCCUPANCY_FAN, to);
        from = first_group;
        to = end_group;
    }
    return taken | union_of(occupancy->levels[level], from, to);
}

uint32_t occupancy_next(const Occupancy *occupancy, Reg reg, uint32_t from, uint32_t to) {
    while (from < to && !(occupancy->levels[0][from] & reg_bit(reg))) {
        unsigned shift = 0;
        for (unsigned level = 1; level < OCCUPANCY_LEVELS; level++) {
            if (occupancy->levels[level][from >> (shift + OCCUPANCY_FAN_LOG2)] & reg_bit(reg))
                break;
            shift += OCCUPANCY_FAN_LOG2;
        }
        from = ((from >> shift) + 1) << shift;
    }
    return from;
}
