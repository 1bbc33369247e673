// The atomic builtins that have a size of 16 bytes in their names.
// flags: -latomic
#include <assert.h>

int main(void) {
#ifdef __SIZEOF_INT128__
    const unsigned __int128 high = (unsigned __int128)1 << 100;
    unsigned __int128 object = high;
    assert(__sync_val_compare_and_swap_16(&object, high, high + 1) == high);
    assert(__sync_add_and_fetch_16(&object, high) == 2 * high + 1);
    assert(__atomic_load_16(&object, __ATOMIC_RELAXED) == 2 * high + 1);
#endif
}
