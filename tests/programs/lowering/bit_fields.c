// A bit-field is read and written whole at any offset, and no byte outside its memory location is touched.
#include <assert.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct __attribute__((packed)) {
    unsigned lead : 3;
    long long wide : 64;
    int odd : 21;
} Straddling;

typedef struct {
    int bits : 24;
    char neighbour;
} Shared;

#ifdef __SIZEOF_INT128__
typedef struct {
    unsigned __int128 huge : 100;
    __int128 rest : 28;
} Huge;
#endif

// The bytes just before a page that may not be touched.
static void *before_guard(size_t size) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(0, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert(pages != MAP_FAILED && mprotect(pages + page, page, PROT_NONE) == 0);
    return pages + page - size;
}

int main(void) {
    volatile Straddling *s = before_guard(sizeof *s);
    s->lead = 13;
    s->odd = -3;
    s->wide = -0x123456789abcdef;
    assert(s->lead == 5 && s->wide == -0x123456789abcdef && s->odd == -3);
    assert((s->odd = 1 << 20) == -(1 << 20) && s->odd-- == -(1 << 20) && s->odd == (1 << 20) - 1);
    assert((s->lead += 4) == 1 && s->wide == -0x123456789abcdef);

#ifdef __SIZEOF_INT128__
    Huge h = {.rest = -2};
    h.huge = ~(unsigned __int128)0;
    assert(h.huge >> 99 == 1 && h.rest == -2 && ++h.huge == 0 && h.rest == -2);
#endif

#ifdef __hone__
    // The neighbour lies in the guard page.
    volatile Shared *shared = before_guard(3);
    shared->bits = -70000;
    assert(shared->bits == -70000);
#endif
}
