// The atomic builtins whose names give the size take a pointer of any type.
#include <assert.h>
#include <stdint.h>

int main(void) {
    uint32_t word = 0x01020304, expected = 0;
    void *place = &word;
    assert(__atomic_load_4(place, __ATOMIC_ACQUIRE) == 0x01020304);
    assert(__atomic_fetch_add_1(place, 0xff, __ATOMIC_SEQ_CST) == 4 && word == 0x01020303);
    assert(__atomic_exchange_4(place, 7, __ATOMIC_SEQ_CST) == 0x01020303);
    assert(!__atomic_compare_exchange_4(place, &expected, 9, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) && expected == 7);
    uint64_t wide;
    __atomic_store_8(&wide, 1ull << 40, __ATOMIC_RELEASE);
    assert(__atomic_or_fetch_8(&wide, 1, __ATOMIC_RELAXED) == (1ull << 40) + 1);
}
