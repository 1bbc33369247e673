/* An allocator, a generator and counters that keep their state in thread-local variables. */
#include "driver.h"

typedef struct Cell {
    struct Cell *next;
    uint64_t value;
} Cell;

_Thread_local Cell *free_cells;
_Thread_local unsigned long allocations, histogram[64];
static _Thread_local Cell pool[512];
static _Thread_local uint64_t seed = 88172645463325252u;

__attribute__((noinline)) static uint64_t draw(void) {
    seed ^= seed << 13;
    seed ^= seed >> 7;
    return seed ^= seed << 17;
}

__attribute__((noinline)) static Cell *allocate(void) {
    Cell *cell = free_cells;
    free_cells = cell->next;
    allocations++;
    return cell;
}

__attribute__((noinline)) static void release(Cell *cell) {
    histogram[cell->value % 64]++;
    cell->next = free_cells;
    free_cells = cell;
}

int main(void) {
    for (int i = 0; i < 512; i++)
        release(&pool[i]);
    for (int round = 0; round < 300000; round++) {
        Cell *held[256];
        for (int i = 0; i < 256; i++)
            (held[i] = allocate())->value = draw();
        for (int i = 0; i < 256; i++)
            release(held[i]);
    }
    mix_bytes(histogram, sizeof histogram);
    mix(allocations);
    return report();
}
