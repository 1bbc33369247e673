// Operators that leave an address as it is, or keep only the bits that its alignment fixes, give constants.
#include <assert.h>
#include <stdint.h>

static _Alignas(16) char block[32];
#define ADDRESS ((uintptr_t)block)

static uintptr_t same[] = {ADDRESS | 0, 0 ^ ADDRESS, 1 * ADDRESS, ADDRESS / 1, ADDRESS << 0, ADDRESS & ~(uintptr_t)0};
static uintptr_t low = (uintptr_t)&block[21] & 15;
_Static_assert((ADDRESS & 15) == 0, "the block is aligned");

int main(void) {
    for (unsigned i = 0; i < sizeof same / sizeof *same; i++)
        assert(same[i] == ADDRESS);
    assert(low == 5);
}
