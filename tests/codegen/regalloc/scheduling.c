// The division heads the longest chain, so it starts before the store that the source puts first.
// flags: -O3

// function: divide_early
// check: divsd
// check: \(%rdi\)
double divide_early(int *out, int value, double a, double b) {
    *out = value ^ 5;
    return a / b;
}

// function: volatile_order
// check: \(%rdi\)
// check: \(%rsi\)
long volatile_order(volatile long *first, volatile long *second, long factor) {
    long a = *first;
    long b = *second;
    return a + b * factor * factor;
}

// The fence takes no instruction on x86.
// function: fenced_order
// check: \(%rdi,
// check: \(%rsi\)
double fenced_order(int *counts, double *value, int i) {
    int count = counts[i * i];
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    double x = *value;
    return count + x / (x + 3) / (x + 4);
}
