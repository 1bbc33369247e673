// Accesses that may overlap keep their order, whatever way the pointers took.
#include <stdint.h>
#include <stdlib.h>

#define KEPT __attribute__((noinline)) static

KEPT void accumulate(int *res, const int *a, const int *b, int n) {
    for (int i = 0; i < n; i++)
        *res += *a + *b;
}

KEPT int through_choice(int which) {
    int a = 1, b = 2;
    int *p = which ? &a : &b;
    *p = 5;
    return a * 10 + b;
}

KEPT int through_integer(void) {
    int a = 1;
    volatile uintptr_t address = (uintptr_t)&a;
    *(int *)address = 7;
    return a;
}

KEPT int through_steps(int n) {
    int array[4] = {0};
    for (int *p = array; p < array + n; p++)
        *p = 3;
    return array[2];
}

static int counter;
KEPT void bump(void) { counter++; }
KEPT void bump_indirectly(void) { bump(); }
KEPT int peek(void) { return counter; }

KEPT int across_calls(void) {
    counter = 1;
    int before = peek();
    counter = 10;
    bump_indirectly();
    return before * 100 + counter;
}

struct node { struct node *next; int value; };

// The load in the loop's header is available from the latch, under another name.
KEPT int walk(struct node *node) {
    int sum = 0;
    do {
        sum += node->value;
        if (node->next)
            node->next->value += sum;
    } while ((node = node->next));
    return sum;
}

KEPT int partly_known(int *p, int *q, int c) {
    if (c)
        *p = 4;
    else
        *q = 5;
    return *p;
}

int main(void) {
    int x = 1, y = 2;
    accumulate(&x, &x, &y, 3);
    struct node third = {0, 3}, second = {&third, 2}, first = {&second, 1};
    if (x != 22 || through_choice(1) != 52 || through_choice(0) != 15 || through_integer() != 7 || through_steps(3) != 3 ||
        through_steps(2) != 0 || across_calls() != 111 || walk(&first) != 11 || partly_known(&x, &x, 0) != 5 ||
        partly_known(&x, &y, 1) != 4 || partly_known(&x, &y, 0) != 4)
        abort();
    return 0;
}
