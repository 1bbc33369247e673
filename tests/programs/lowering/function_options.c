// The attribute `optimize` changes the rules for one function.
#include <assert.h>
#include <limits.h>

__attribute__((optimize("wrapv"), noinline)) static int grows(int value) {
    return value + 1 > value;
}

__attribute__((optimize("no-strict-aliasing"), noinline)) static int reread(int *integer, float *real) {
    *integer = 1;
    *real = 0;
    return *integer;
}

int main(void) {
    static volatile int greatest = INT_MAX;
    int object;
    void *volatile hidden = &object;
    assert(!grows(greatest) && reread(hidden, hidden) == 0);
}
