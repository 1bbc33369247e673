// A switch with thousands of scattered cases is searched in a table. Each case is tried with its neighbours.
#include <limits.h>

enum { COUNT = 2500 };

#define FIVE(X, n) X(5 * (n)) X(5 * (n) + 1) X(5 * (n) + 2) X(5 * (n) + 3) X(5 * (n) + 4)
#define FOUR(X, n) FIVE(X, 4 * (n)) FIVE(X, 4 * (n) + 1) FIVE(X, 4 * (n) + 2) FIVE(X, 4 * (n) + 3)
#define MORE(F, X, n) F(X, 5 * (n)) F(X, 5 * (n) + 1) F(X, 5 * (n) + 2) F(X, 5 * (n) + 3) F(X, 5 * (n) + 4)
#define HUNDRED(X, n) FOUR(X, 5 * (n)) FOUR(X, 5 * (n) + 1) FOUR(X, 5 * (n) + 2) FOUR(X, 5 * (n) + 3) FOUR(X, 5 * (n) + 4)
#define ALL(X) MORE(HUNDRED, X, 0) MORE(HUNDRED, X, 1) MORE(HUNDRED, X, 2) MORE(HUNDRED, X, 3) MORE(HUNDRED, X, 4)

#define NARROW(n) (((n) - COUNT / 2) * 1001)
#define NARROW_CASE(n) \
    case NARROW(n) ... NARROW(n) + (n) % 2: \
        return base + (n);

__attribute__((noipa)) int narrow(int key, int base) {
    switch (key) {
        ALL(NARROW_CASE)
    case INT_MIN:
        return -2;
    case INT_MAX:
        return -3;
    case NARROW(0) + 1:
        return -4;
    }
    return -1;
}

#define WIDE(n) ((n) * (ULLONG_MAX / COUNT))
#define WIDE_CASE(n) \
    case WIDE(n): \
        return base + (n);

__attribute__((noipa)) int wide(unsigned long long key, int base) {
    switch (key) { ALL(WIDE_CASE) }
    return -1;
}

int main(void) {
    for (int n = 0; n < COUNT; n++) {
        int next = n == 0 ? -4 : n % 2 ? n : -1;
        if (narrow(NARROW(n), 0) != n || narrow(NARROW(n) + 1, 0) != next)
            return 1;
        if (narrow(NARROW(n) - 1, 0) != -1 || narrow(NARROW(n) + 2, 0) != -1)
            return 2;
        if (wide(WIDE(n), 0) != n || wide(WIDE(n) - 1, 0) != -1 || wide(WIDE(n) + 1, 0) != -1)
            return 3;
    }
    if (narrow(INT_MIN, 0) != -2 || narrow(INT_MIN + 1, 0) != -1 || narrow(INT_MAX - 1, 0) != -1)
        return 4;
    return narrow(INT_MAX, 0) != -3 || wide(LLONG_MAX, 0) != -1 || wide(LLONG_MIN, 0) != -1;
}
