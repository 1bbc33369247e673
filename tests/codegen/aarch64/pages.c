// target: aarch64
// flags: -O2
static int calls, misses;
long total;

// function: one_page_for_neighbours
// check: adrp\t(x\d+),
// check-not: adrp(.|\n)*adrp
long one_page_for_neighbours(void) {
    return ++calls + ++misses + total;
}

// function: loads_overlap
// check: ldr\ts\d+.*\n\tldr\ts\d+.*\n\tldr\ts\d+
void loads_overlap(float *out, const float *a, const float *b, const float *c, long n) {
    for (long i = 0; i < n; i++)
        *out += a[i] * 3 - b[i] / c[i];
}
