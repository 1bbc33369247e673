// Which registers are taken at each position. Over the positions stands a shallow tree of unions, so that one query
// tells for all registers at once which are taken anywhere in a stretch, however long.
#pragma once

#include "codegen/mir.h"

enum { OCCUPANCY_LEVELS = 4, OCCUPANCY_FAN_LOG2 = 4, OCCUPANCY_FAN = 1 << OCCUPANCY_FAN_LOG2 };

typedef struct {
    RegSet *levels[OCCUPANCY_LEVELS]; // Level 0 is by position.
    uint32_t size;
} Occupancy;

// Nothing is taken.
Occupancy occupancy_new(Arena *arena, uint32_t size);
Occupancy occupancy_copy(Arena *arena, const Occupancy *original);
// To be called after writing to level 0 directly.
void occupancy_summarize(Occupancy *occupancy);

// A stretch is from `from` up to, but without, `to`, and is not empty.
void occupancy_take(Occupancy *occupancy, Reg reg, uint32_t from, uint32_t to);
void occupancy_release(Occupancy *occupancy, Reg reg, uint32_t from, uint32_t to);
RegSet occupancy_within(const Occupancy *occupancy, uint32_t from, uint32_t to);
// The first position from `from` on at which the register is taken; `to` or more if there is none before `to`.
uint32_t occupancy_next(const Occupancy *occupancy, Reg reg, uint32_t from, uint32_t to);
