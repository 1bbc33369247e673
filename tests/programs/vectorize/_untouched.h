// A vector loop touches nothing that the scalar one would not, and raises no exception that it would not.
#include <fenv.h>
#include <stddef.h>
#include <sys/mman.h>

enum { PAGE = 65536, COUNT = 200, INSIDE = 101 };

__attribute__((noinline)) void raise_negatives(int *a, int n) {
    for (int i = 0; i < n; i++)
        if (a[i] < 0)
            a[i] = 7;
}

__attribute__((noinline)) int sum_chosen(const int *chosen, const int *a, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++)
        if (chosen[i])
            sum += a[i];
    return sum;
}

__attribute__((noinline)) void scale_evens(float *restrict to, const float *from, int n) {
    for (int i = 0; i < n; i++)
        to[i] = ((from[2 * i] * 3 + 1) * from[2 * i] + 2) * from[2 * i];
}

__attribute__((noinline)) void invert(float *a, int n) {
    for (int i = 0; i < n; i++)
        a[i] = a[i] != 0 ? 1 / a[i] : 0;
}

__attribute__((noinline)) void round_small(int *restrict to, const float *from, int n) {
    for (int i = 0; i < n; i++)
        to[i] = from[i] < 100 ? (int)from[i] : 100;
}

int main(void) {
    char *pages = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int *edge = (int *)(pages + PAGE) - INSIDE;
    int chosen[COUNT];
    float floats[COUNT];
    for (int i = 0; i < COUNT; i++) {
        chosen[i] = i < INSIDE;
        edge[i] = -chosen[i];
    }
    mprotect(pages + PAGE, PAGE, PROT_READ);
    raise_negatives(edge, COUNT);
    mprotect(pages + PAGE, PAGE, PROT_NONE);
    if (sum_chosen(chosen, edge, COUNT) != 7 * INSIDE)
        return 1;
    scale_evens(floats, (float *)(pages + PAGE) - 127, 64);

    for (int i = 0; i < COUNT; i++)
        floats[i] = i % 3 ? 0x1p-40f : 0;
    feclearexcept(FE_ALL_EXCEPT);
    invert(floats, COUNT);
    round_small(chosen, floats, COUNT);
    return fetestexcept(FE_ALL_EXCEPT) || floats[1] != 0x1p40f || chosen[1] != 100 || chosen[3] != 0 ? 2 : 0;
}
