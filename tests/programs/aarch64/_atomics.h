#include <assert.h>
#include <pthread.h>

enum { ROUNDS = 20000 };
static _Atomic long counter;
static unsigned char lock;
static long guarded;

static void *count(void *unused) {
    for (int i = 0; i < ROUNDS; i++) {
        counter += 2;
        while (__atomic_exchange_n(&lock, 1, __ATOMIC_ACQUIRE))
            continue;
        guarded++;
        __atomic_store_n(&lock, 0, __ATOMIC_RELEASE);
    }
    return unused;
}

#define CHECK_UPDATES(type) \
    do { \
        static type cell = -6; \
        type expected = 3; \
        assert(!__atomic_compare_exchange_n(&cell, &expected, 1, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) && expected == -6); \
        assert(__atomic_compare_exchange_n(&cell, &expected, 12, 0, __ATOMIC_RELEASE, __ATOMIC_RELAXED)); \
        assert(__atomic_fetch_and(&cell, 10, __ATOMIC_RELAXED) == 12 && __atomic_fetch_or(&cell, 3, __ATOMIC_ACQUIRE) == 8); \
        assert(__atomic_fetch_xor(&cell, 1, __ATOMIC_ACQ_REL) == 11 && __atomic_sub_fetch(&cell, 11, __ATOMIC_SEQ_CST) == -1); \
        assert(__atomic_nand_fetch(&cell, 4, __ATOMIC_SEQ_CST) == ~4 && __atomic_load_n(&cell, __ATOMIC_ACQUIRE) == ~4); \
    } while (0)

int main(void) {
    CHECK_UPDATES(signed char);
    CHECK_UPDATES(short);
    CHECK_UPDATES(int);
    CHECK_UPDATES(long);
    pthread_t other;
    assert(pthread_create(&other, 0, count, 0) == 0);
    count(0);
    pthread_join(other, 0);
    assert(counter == 4 * ROUNDS && guarded == 2 * ROUNDS);
}
