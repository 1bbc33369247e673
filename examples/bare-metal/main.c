// A program with no operating system and no C library: it waits for timer interrupts, and computes a little.
#include <stdatomic.h>
#include <stdint.h>

#include "start.h"

typedef struct {
    uint32_t control, reload, current;
} Timer;

enum { ENABLED = 1, INTERRUPTS = 2, ON_PROCESSOR_CLOCK = 4 };

static volatile Timer *const system_timer = (volatile Timer *)0xe000e010;
static atomic_uint ticks;
static volatile unsigned terms = 20;

// A handler is an ordinary function: the processor saves what the calling convention lets it change.
void on_tick(void) {
    ticks++;
}

static void print_number(const char *label, uint64_t number) {
    char digits[sizeof "18446744073709551615\n"];
    char *first = digits + sizeof digits;
    *--first = '\0';
    *--first = '\n';
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    print(label);
    print(first);
}

int main(void) {
    system_timer->reload = 10000;
    system_timer->control = ENABLED | INTERRUPTS | ON_PROCESSOR_CLOCK;
    while (ticks < 3)
        __asm__ volatile("wfi");
    print("the timer ticks\n");

    uint64_t factorial = 1;
    float e = 1;
    for (unsigned n = 1; n <= terms; n++) {
        factorial *= n;
        e += 1 / (float)factorial;
    }
    print_number("20! = ", factorial);
    print_number("10000 e = ", (uint64_t)(e * 1e4));
    return 0;
}
