// Allocated memory takes the type of each store, so a store must stay behind earlier accesses of any type.
#include <stdlib.h>

#define APART __attribute__((noipa))

struct Source {
    int value;
};
struct Target {
    int value;
};

APART void float_last(int *whole, float *real, int n) {
    for (int i = 0; i < n; i++) {
        *whole = i;
        *real = 1;
    }
}

APART void moving_float_last(int *whole, float *real, int n, int step) {
    for (int i = 0; i < n; i++) {
        *whole = i;
        real[i * step] = 1;
    }
}

APART void two_arrays(int *whole, float *real, int n) {
    for (int i = 0; i < n; i++) {
        whole[i] = i;
        real[i] = 1;
    }
}

APART void between_statements(int *whole, float *real) {
    whole[0] = 1000;
    *real = 1;
    whole[1] = 2000;
    whole[2] = 3000;
    whole[3] = 4000;
}

APART void read_before_reuse(int *restrict copy, int *whole, float *real) {
    int first = whole[0];
    *real = 1;
    int second = whole[1], third = whole[2], fourth = whole[3];
    copy[0] = first + 1;
    copy[1] = second + 1;
    copy[2] = third + 1;
    copy[3] = fourth + 1;
}

APART int shift_and_sum(struct Target *to, struct Source *from, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += to[i].value = from[i].value;
    return sum;
}

APART void to_floats(float *to, const int *from, int n) {
    for (int i = 0; i < n; i++)
        to[i] = from[i];
}

APART void to_shorts(short *to, const int *from, int n) {
    for (int i = 0; i < n; i++)
        to[i] = from[i] >> 8;
}

// Vector code must not do the last few elements twice, whatever the length leaves over.
static int converts_in_place(void *memory, int n) {
    int *whole = memory, right = 0;
    for (int i = 0; i < n; i++)
        whole[i] = i + 1;
    to_floats(memory, memory, n);
    for (int i = 0; i < n; i++)
        right += ((float *)memory)[i] == i + 1;
    for (int i = 0; i < n; i++)
        whole[i] = (i + 1) << 8;
    to_shorts(memory, memory, n);
    for (int i = 0; i < n; i++)
        right += ((short *)memory)[i] == i + 1;
    return right == 2 * n;
}

int main(void) {
    enum { COUNT = 64 };
    void *memory = malloc((COUNT + 1) * sizeof(int));
    int *whole = memory, copy[4];
    float *real = memory;

    float_last(whole, real, COUNT);
    if (*real != 1)
        return 1;
    moving_float_last(whole, real, COUNT, 0);
    if (*real != 1)
        return 2;
    two_arrays(whole + 1, real, COUNT);
    if (real[5] != 1)
        return 3;
    two_arrays(whole, real + 1, COUNT);
    if (whole[5] != 5)
        return 4;
    between_statements(whole, real);
    if (*real != 1)
        return 5;
    whole[0] = 7;
    read_before_reuse(copy, whole, real);
    if (copy[0] != 8)
        return 6;
    struct Source *sources = memory;
    for (int i = 0; i <= COUNT; i++)
        sources[i].value = i;
    if (shift_and_sum(memory, sources + 1, COUNT) != COUNT * (COUNT + 1) / 2)
        return 7;
    for (int n = 1; n <= COUNT; n++)
        if (!converts_in_place(memory, n))
            return 8;
    free(memory);
    return 0;
}
