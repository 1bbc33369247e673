// A new thread would be simpler, but starting one on another core takes as long as compiling a small function.
#include "driver/large_stack.h"

#include <sys/mman.h>
#include <ucontext.h>

// Pages that are not touched cost nothing.
#define STACK_SIZE ((size_t)512 << 20)
#define GUARD_SIZE ((size_t)1 << 20)

// A host of the library may have a sanitizer, however hone was built, and that must be told of a change of stacks.
__attribute__((weak)) void __sanitizer_start_switch_fiber(void **fake_stack, const void *bottom, size_t size);
__attribute__((weak)) void __sanitizer_finish_switch_fiber(void *fake_stack, const void **bottom, size_t *size);
__attribute__((weak)) void *__tsan_get_current_fiber(void);
__attribute__((weak)) void *__tsan_create_fiber(unsigned flags);
__attribute__((weak)) void __tsan_switch_to_fiber(void *fiber, unsigned flags);
__attribute__((weak)) void __tsan_destroy_fiber(void *fiber);

// It lies above the new stack, as the caller's may be small.
typedef struct {
    _Alignas(16) ucontext_t caller;
    ucontext_t worker;
    void (*work)(void *data);
    void *data;
    volatile bool is_done;
    void *fake_stack, *caller_fiber, *worker_fiber; // For the sanitizers.
    const void *caller_bottom;
    size_t caller_size;
} Excursion;

// makecontext passes only ints.
static void begin_work(unsigned high, unsigned low) {
    Excursion *excursion = (Excursion *)(uintptr_t)((uint64_t)high << 32 | low);
    if (__sanitizer_finish_switch_fiber)
        __sanitizer_finish_switch_fiber(NULL, &excursion->caller_bottom, &excursion->caller_size);
    excursion->work(excursion->data);
    excursion->is_done = true;
    if (__sanitizer_start_switch_fiber)
        __sanitizer_start_switch_fiber(NULL, excursion->caller_bottom, excursion->caller_size);
    if (__tsan_switch_to_fiber)
        __tsan_switch_to_fiber(excursion->caller_fiber, 0);
    setcontext(&excursion->caller);
}

// Without swapcontext, of which AddressSanitizer prints a warning.
static void go_and_return(Excursion *excursion, char *bottom, size_t size) {
    getcontext(&excursion->caller);
    if (excursion->is_done)
        return;
    uint64_t address = (uintptr_t)excursion;
    getcontext(&excursion->worker);
    excursion->worker.uc_stack = (stack_t){.ss_sp = bottom, .ss_size = size};
    makecontext(&excursion->worker, (void (*)(void))begin_work, 2, (unsigned)(address >> 32), (unsigned)address);
    if (__sanitizer_start_switch_fiber)
        __sanitizer_start_switch_fiber(&excursion->fake_stack, bottom, size);
    if (__tsan_switch_to_fiber) {
        excursion->caller_fiber = __tsan_get_current_fiber();
        excursion->worker_fiber = __tsan_create_fiber(0);
        __tsan_switch_to_fiber(excursion->worker_fiber, 0);
    }
    setcontext(&excursion->worker);
}

bool run_on_large_stack(void (*work)(void *data), void *data) {
    char *memory = mmap(NULL, STACK_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED)
        return false;
    char *bottom = memory + GUARD_SIZE;
    bool is_usable = mprotect(bottom, STACK_SIZE - GUARD_SIZE, PROT_READ | PROT_WRITE) == 0;
    if (is_usable) {
        Excursion *excursion = (Excursion *)(memory + STACK_SIZE) - 1;
        excursion->work = work;
        excursion->data = data;
        go_and_return(excursion, bottom, (size_t)((char *)excursion - bottom));
        if (__sanitizer_finish_switch_fiber)
            __sanitizer_finish_switch_fiber(excursion->fake_stack, NULL, NULL);
        if (__tsan_destroy_fiber)
            __tsan_destroy_fiber(excursion->worker_fiber);
    }
    munmap(memory, STACK_SIZE);
    return is_usable;
}
