// With malloc's defaults, page faults are a quarter of hone's time. So the heap never gives pages back, and past its
// first part it is made of huge pages. All of this is advice: where it is not taken, hone is only slower.
#include "driver/allocator.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/base.h"

enum {
    HUGE_PAGE = 2 << 20,
    // Clearing a huge page costs about as much as faulting in this much, so the smallest units are spared it.
    SMALL_PAGES_PART = 256 << 10,
    FIRST_HEAP_SIZE = 256 << 20, // Address space, not memory.
    HEAP_STEP = 16 << 20,
    LARGEST_HEAP_BLOCK = 32 << 20, // The most that glibc allows. A larger block gets a mapping of its own.
};

void tune_allocator(void) {
#if defined __GLIBC__ && !defined HAS_ADDRESS_SANITIZER
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, LARGEST_HEAP_BLOCK);
    mallopt(M_TRIM_THRESHOLD, INT32_MAX);

    // The heap starts at a random address. A block that is never used fills it up to where the small pages start.
    uintptr_t start = (uintptr_t)sbrk(0);
    uintptr_t huge_start = align_up(start + 2 * SMALL_PAGES_PART, HUGE_PAGE);
    mallopt(M_TOP_PAD, FIRST_HEAP_SIZE);
    char *volatile filler = malloc(huge_start - SMALL_PAGES_PART - start);
    mallopt(M_TOP_PAD, HEAP_STEP);
    uintptr_t end = (uintptr_t)sbrk(0);
    if (filler && end > huge_start)
        madvise((void *)huge_start, end - huge_start, MADV_HUGEPAGE);
#endif
}
