/* A ring buffer, a lock, reference counts and a lock-free stack, used by one thread. */
#include <stdatomic.h>

#include "driver.h"

typedef struct Node {
    struct Node *next;
    atomic_int references;
} Node;

static atomic_size_t head, tail;
static uint32_t ring[256];
static atomic_flag lock = ATOMIC_FLAG_INIT;
static _Atomic(Node *) top;
static atomic_ulong total = 1;

__attribute__((noinline)) static int put(uint32_t value) {
    size_t at = atomic_load_explicit(&head, memory_order_relaxed);
    if (at - atomic_load_explicit(&tail, memory_order_acquire) == 256)
        return 0;
    ring[at % 256] = value;
    atomic_store_explicit(&head, at + 1, memory_order_release);
    return 1;
}

__attribute__((noinline)) static int take(void) {
    size_t at = atomic_load_explicit(&tail, memory_order_relaxed);
    if (at == atomic_load_explicit(&head, memory_order_acquire))
        return 0;
    mix(ring[at % 256]);
    atomic_store_explicit(&tail, at + 1, memory_order_release);
    return 1;
}

__attribute__((noinline)) static void push(Node *node) {
    node->references++;
    node->next = atomic_load(&top);
    while (!atomic_compare_exchange_weak(&top, &node->next, node))
        continue;
}

__attribute__((noinline)) static void pop(void) {
    while (atomic_flag_test_and_set_explicit(&lock, memory_order_acquire))
        continue;
    Node *node = top;
    top = node->next;
    if (atomic_fetch_sub(&node->references, 1) == 1)
        total *= 3;
    atomic_flag_clear_explicit(&lock, memory_order_release);
}

int main(void) {
    static Node nodes[64];
    for (int round = 0; round < 150000; round++) {
        while (put(next_random()))
            continue;
        while (take())
            continue;
        for (int i = 0; i < 64; i++)
            push(&nodes[i]);
        while (top)
            pop();
    }
    mix((uint32_t)total);
    return report();
}
