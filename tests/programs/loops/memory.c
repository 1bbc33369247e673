// Loads and stores leave a loop only where the program would have made them.
#include <assert.h>
#include <stddef.h>
#include <sys/mman.h>

#define APART __attribute__((noinline))

APART void accumulate(int *res, int *a, int *b, int n) {
    for (int i = 0; i < n; i++)
        *res += *a + *b;
}

APART void count_negative(int *restrict count, const int *a, int n) {
    for (int i = 0; i < n; i++) {
        if (a[i] == *count + 100)
            break;
        if (a[i] < 0)
            ++*count;
    }
}

APART int add_if_any(const int *a, const int *extra, int divisor, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) {
        if (a[i] == 0)
            break;
        sum += *extra + 10 / divisor;
    }
    return sum;
}

int counter;

APART int peek(void) {
    return counter;
}

APART int count_and_peek(int n) {
    int seen = 0;
    for (int i = 0; i < n; i++) {
        counter++;
        seen += peek();
    }
    return seen;
}

APART void count_until(const char *text, char end) {
    for (;;) {
        counter++;
        if (!*text)
            return;
        counter += 10;
        if (*text++ == end)
            return;
    }
}

int main(void) {
    int x = 1;
    int y = 2;
    accumulate(&x, &x, &y, 3);
    assert(x == 22);

    // A store that the loop never makes would fault here.
    int *read_only = mmap(NULL, sizeof(int), PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert(read_only != MAP_FAILED);
    count_negative(read_only, (int[]){1, 2, 3}, 3);
    count_negative(&y, (int[]){-1, 2, -3}, 3);
    assert(y == 4);

    assert(add_if_any((int[]){0}, NULL, 0, 5) == 0);
    assert(add_if_any(NULL, NULL, 0, 0) == 0);
    assert(add_if_any((int[]){1, 1, 0}, &y, 5, 5) == 12);

    assert(count_and_peek(4) == 10);
    count_until("ab", 'b');
    assert(counter == 26);
    count_until("a", 'b');
    assert(counter == 38);
}
