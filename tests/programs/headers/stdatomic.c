// Each generic function of <stdatomic.h>, on an integer and on a structure.
#include <assert.h>
#include <stdatomic.h>

typedef struct {
    short x, y;
} Point;

int main(void) {
    atomic_int number;
    atomic_init(&number, 6);
    assert(atomic_fetch_add(&number, 4) == 6 && atomic_fetch_sub(&number, 1) == 10);
    assert(atomic_fetch_or(&number, 6) == 9 && atomic_fetch_and(&number, 5) == 15 && atomic_fetch_xor(&number, 1) == 5);
    int expected = 0;
    assert(!atomic_compare_exchange_strong(&number, &expected, 1) && expected == 4);
    while (!atomic_compare_exchange_weak(&number, &expected, atomic_load(&number) + 1))
        continue;
    assert(atomic_exchange(&number, 0) == 5 && atomic_is_lock_free(&number));

    _Atomic Point point;
    Point start = {1, 2};
    atomic_store_explicit(&point, start, memory_order_release);
    atomic_thread_fence(memory_order_seq_cst);
    assert(atomic_load(&point).y == 2);

    atomic_flag flag = ATOMIC_FLAG_INIT;
    assert(!atomic_flag_test_and_set(&flag) && atomic_flag_test_and_set(&flag));
    atomic_flag_clear(&flag);
    assert(!atomic_flag_test_and_set_explicit(&flag, memory_order_acquire));
    return 0;
}
