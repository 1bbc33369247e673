// flags: -O2 -fno-tree-vectorize
// target: aarch64

// The loop is six instructions.
// function: weighted_sum
// check: ldr w\d+, \[x\d+\], 4\n(\s+(add|cmp) .*\n){4}\s+b\.ne
// check-not: \bsp\b
int weighted_sum(int *a, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += 3 * a[i] + 1;
    return sum;
}

// function: previous_zero
// check: ldr x\d+, \[x\d+, -8\]!
long *previous_zero(long *top) {
    while (*--top)
        continue;
    return top;
}

typedef struct {
    long x, y, z, w;
} Four;

// function: two_members
// check: ldp x., x., \[x0\]
long two_members(Four *four) {
    return four->x + four->y;
}

// function: copy
// check: ldp q., q., \[x1\]
// check: stp q., q., \[x0\]
void copy(Four *to, Four *from) {
    *to = *from;
}

// function: volatile_members
// check-not: ldp
long volatile_members(volatile Four *four) {
    return four->x + four->y;
}

Four origin;

// function: one_page
// check: adrp
// check-not: adrp(.|\n)*adrp
long one_page(void) {
    return origin.x + origin.w;
}

// function: publish
// check: stlr w1, \[x0\]
// check-not: dmb
void publish(int *flag, int value) {
    __atomic_store_n(flag, value, __ATOMIC_SEQ_CST);
}

// function: take
// check: ldaxr
// check: \bstxr
int take(int *lock) {
    return __atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE);
}

// function: full_barrier
// check: stlxr
// check: dmb ish
int full_barrier(int *counter) {
    return __sync_fetch_and_add(counter, 1);
}

// A signal handler must not find the third store without the second, nor the second without the first.
// function: fenced_stores
// check-not: stp
void fenced_stores(long *p, long a, long b, long c) {
    p[0] = a;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    p[5] = b;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    p[1] = c;
}
