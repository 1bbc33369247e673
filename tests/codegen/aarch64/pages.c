// target: aarch64
// flags: -O2
static int calls, misses;
long total;

// function: one_page_for_neighbours
// check: adrp (x\d+),
// check-not: adrp(.|\n)*adrp
long one_page_for_neighbours(void) {
    return ++calls + ++misses + total;
}

// function: loads_overlap
// check: ldr s\d+.*\n\s+ldr s\d+.*\n\s+ldr s\d+
void loads_overlap(float *out, const float *a, const float *b, const float *c, long n) {
    for (long i = 0; i < n; i++)
        *out += a[i] * 3 - b[i] / c[i];
}
