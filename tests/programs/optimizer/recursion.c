// Recursion that becomes a loop, with and without an accumulator, and recursion that must not.
#include <stdlib.h>
#include <string.h>

#define KEPT __attribute__((noinline)) static

KEPT unsigned long factorial(unsigned n) { return n ? n * factorial(n - 1) : 1; }
KEPT int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
KEPT int difference(int n) { return n ? n - difference(n - 1) : 0; }

KEPT int mixed(int n) {
    if (n == 0)
        return 5;
    if (n % 3 == 0)
        return mixed(n - 1);
    if (n % 3 == 1)
        return mixed(n - 1) * 2;
    return mixed(n - 1) + 7;
}

// Each level needs a variable of its own.
KEPT int linked(int n, const int *outer) {
    int own = n;
    if (n == 0)
        return *outer + own;
    return linked(n - 1, &own);
}

KEPT int order_of(const char *a, const char *b) { return memcmp(a, b, 7); }

int main(void) {
    if (factorial(10) != 3628800 || fibonacci(15) != 610 || difference(9) != 5 || mixed(6) != 41 || linked(3, NULL) != 1)
        abort();
    if (order_of("abcdefgX", "abcdefgY") != 0 || order_of("abcdefg", "abcdefh") >= 0 || order_of("bacdefa", "abcdefz") <= 0)
        abort();
    return 0;
}
