// The __atomic and __sync functions and _Atomic objects, of each size and kind, alone and between threads.
// flags: -pthread -latomic
#include <assert.h>
#include <pthread.h>

#define SEQ __ATOMIC_SEQ_CST
#define CHECK_INTEGER(T) \
    do { \
        T x = 5, seen = 0; \
        assert(__atomic_fetch_add(&x, 3, SEQ) == 5 && __atomic_sub_fetch(&x, 2, __ATOMIC_RELAXED) == 6); \
        assert(__atomic_fetch_or(&x, 9, SEQ) == 6 && __atomic_and_fetch(&x, 13, SEQ) == 13); \
        assert(__atomic_xor_fetch(&x, 1, SEQ) == 12 && __atomic_nand_fetch(&x, 4, SEQ) == (T)~4); \
        assert(!__atomic_compare_exchange_n(&x, &seen, 1, 0, SEQ, SEQ) && seen == (T)~4); \
        assert(__atomic_compare_exchange_n(&x, &seen, 1, 0, SEQ, SEQ) && __atomic_exchange_n(&x, 2, SEQ) == 1); \
        __atomic_store_n(&x, 7, __ATOMIC_RELEASE); \
        assert(__atomic_load_n(&x, __ATOMIC_ACQUIRE) == 7); \
    } while (0)

#define CHECK_OBJECT(T, ...) \
    do { \
        static T object, zero, value = __VA_ARGS__, copy; \
        __atomic_exchange(&object, &value, &copy, SEQ); \
        assert(!__atomic_compare_exchange(&object, &copy, &zero, 0, SEQ, SEQ)); \
        assert(__builtin_memcmp(&copy, &value, sizeof(T)) == 0); \
        assert(__atomic_compare_exchange(&object, &copy, &zero, 0, SEQ, SEQ)); \
        __atomic_load(&object, &copy, SEQ); \
        assert(__builtin_memcmp(&copy, &zero, sizeof(T)) == 0); \
    } while (0)

typedef struct {
    short a, b;
} Pair;
typedef struct {
    char bytes[21];
} Large;

enum { ROUNDS = 20000 };
static _Atomic short wrapping;
static _Atomic double sum;
static _Atomic long double long_sum;
static int lock, guarded;

static void *work(void *unused) {
    for (int i = 0; i < ROUNDS; i++) {
        wrapping += 2;
        sum++;
        long_sum -= 0.5;
        while (__sync_lock_test_and_set(&lock, 1))
            sched_yield();
        guarded++;
        __sync_lock_release(&lock);
    }
    return unused;
}

int main(void) {
    CHECK_INTEGER(signed char);
    CHECK_INTEGER(unsigned short);
    CHECK_INTEGER(int);
    CHECK_INTEGER(long long);
#ifdef __SIZEOF_INT128__
    CHECK_INTEGER(__int128);
#endif
    CHECK_OBJECT(float, 1.5f);
    CHECK_OBJECT(Pair, {1, 2});
    CHECK_OBJECT(Large, {"twenty bytes or less"});

    int array[4], *plain = array;
    assert(__atomic_add_fetch(&plain, sizeof(int), SEQ) == array + 1);
    assert(__sync_val_compare_and_swap(&plain, array + 1, array) == array + 1);
    assert(!__sync_bool_compare_and_swap(&plain, 0, 0) && plain == array);
    int *_Atomic pointer = array;
    assert(pointer++ == array && (pointer += 2) == array + 3);
    char flag = 0;
    assert(!__atomic_test_and_set(&flag, SEQ) && __atomic_test_and_set(&flag, SEQ));
    __atomic_clear(&flag, SEQ);
    __sync_synchronize();
    assert(!flag && __atomic_is_lock_free(sizeof(int), array));
    _Static_assert(__atomic_always_lock_free(4, 0) && !__atomic_always_lock_free(3, 0), "");

    pthread_t other;
    assert(pthread_create(&other, 0, work, 0) == 0);
    work(0);
    pthread_join(other, 0);
    assert(wrapping == (short)(4 * ROUNDS) && sum == 2 * ROUNDS && long_sum == -ROUNDS && guarded == 2 * ROUNDS);
}
