// flags: -O2

// function: clear
// check: memset
void clear(int *a, int n) {
    for (int i = 0; i < n; i++)
        a[i] = 0;
}

// function: fill_with_ones
// check-not: memset
void fill_with_ones(int *a, int n) {
    for (int i = 0; i < n; i++)
        a[i] = 1;
}

// function: copy
// check: memcpy
void copy(double *restrict to, const double *from, long n) {
    while (n-- > 0)
        *to++ = *from++;
}

// function: copy_may_overlap
// check-not: mem(cpy|move)
void copy_may_overlap(char *to, const char *from, long n) {
    for (long i = 0; i < n; i++)
        to[i] = from[i];
}

// function: shift_up
// check: memmove
void shift_up(short *a, int n) {
    for (int i = n; i > 0; i--)
        a[i] = a[i - 1];
}

// function: spread
// check-not: mem(cpy|move)
void spread(short *a, int n) {
    for (int i = 0; i < n; i++)
        a[i + 1] = a[i];
}

// function: memset
// check-not: (call|jmp)\s+memset
void *memset(void *to, int byte, unsigned long size) {
    for (unsigned long i = 0; i < size; i++)
        ((char *)to)[i] = (char)byte;
    return to;
}
