// What the type of one arm promises does not hold for the conditional expression.
#include <stdlib.h>

static int calls;
static void count(void) { calls++; }
static int next(void) { return ++calls; }

void (*stop)(void) __attribute__((noreturn)) = abort, (*go_on)(void) = count;
int (*fixed)(void) __attribute__((const)), (*changing)(void) = next;
volatile int zero;

int main(void) {
    (zero ? stop : go_on)();
    (zero ? fixed : changing)();
    exit(calls != 2);
}
