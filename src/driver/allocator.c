// With malloc's defaults, page faults are a quarter of hone's time. So the heap never gives pages back, and past its
// first part it is made of huge pages. All of this is advice: where it is not taken, hone is only slower.
#include "driver/allocator.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "support/base.h"

enum {
    HUGE_PAGE = 2 << 20,
    // Clearing a huge page costs about as much as faulting in this much, so the smallest units are spared it.
    SMALL_PAGES_PART = 256 << 10,
    // Address space, not memory. Past it the pages are small again.
    FIRST_HEAP_SIZE = sizeof(void *) == 8 ? 1 << 30 : 256 << 20,
    SHARE_OF_ADDRESS_LIMIT = 8,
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
    struct rlimit addresses;
    getrlimit(RLIMIT_AS, &addresses);
    mallopt(M_TOP_PAD, (int)MIN(FIRST_HEAP_SIZE, addresses.rlim_cur / SHARE_OF_ADDRESS_LIMIT));
    char *volatile filler = malloc(huge_start - SMALL_PAGES_PART - start);
    mallopt(M_TOP_PAD, HEAP_STEP);
    uintptr_t end = (uintptr_t)sbrk(0);
    if (filler && end > huge_start)
        madvise((void *)huge_start, end - huge_start, MADV_HUGEPAGE);
#endif
}
