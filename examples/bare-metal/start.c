// What a Cortex-M runs before main, and its way to the outside: semihosting, which a debugger or an emulator answers.
#include "start.h"

#include <stdint.h>

enum { WRITE_STRING = 0x04, EXIT_WITH_STATUS = 0x20, APPLICATION_ENDED = 0x20026 };

// The linker script defines these.
extern uint32_t data_image[], data_start[], data_end[], bss_start[], bss_end[], stack_top[];

static void call_host(int operation, const void *argument) {
    register int r0 __asm__("r0") = operation;
    register const void *r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

void print(const char *text) {
    call_host(WRITE_STRING, text);
}

_Noreturn static void stop(int status) {
    const int reason[] = {APPLICATION_ENDED, status};
    for (;;)
        call_host(EXIT_WITH_STATUS, reason);
}

void reset(void) {
#ifdef __ARM_FP
    volatile uint32_t *coprocessor_access = (volatile uint32_t *)0xe000ed88;
    *coprocessor_access |= 0xfu << 20;
    __asm__ volatile("dsb\n\tisb" ::: "memory");
#endif
    const uint32_t *from = data_image;
    for (uint32_t *word = data_start; word < data_end; word++)
        *word = *from++;
    for (uint32_t *word = bss_start; word < bss_end; word++)
        *word = 0;
    stop(main());
}

static void fault(void) {
    print("fault\n");
    stop(1);
}

// The processor reads its first stack pointer and the addresses of its handlers from address 0.
__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack;
    void (*handlers[15])(void);
} vectors = {stack_top, {reset, fault, fault, [14] = on_tick}};
