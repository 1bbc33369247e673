// The builtins that ask about the program, and those that work on the stack.
#include <assert.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

INLINE int is_constant(int value) {
    int answer = __builtin_constant_p(value);
    return answer;
}

extern inline __attribute__((always_inline, gnu_inline)) int print_counted(char *text, const char *format, ...) {
    sprintf(text, format, __builtin_va_arg_pack());
    return __builtin_va_arg_pack_len();
}

static int sum_twice(int count, ...) {
    va_list first, second;
    va_start(first, count);
    va_copy(second, first);
    int sum = 0;
    while (count--)
        sum += va_arg(first, int) + va_arg(second, int);
    va_end(first);
    va_end(second);
    return sum;
}

static void *buffer[5];

static __attribute__((noinline)) void leave(void) {
    __builtin_longjmp(buffer, 1);
}

static int jumps_back(void) {
    volatile int steps = 0;
    if (__builtin_setjmp(buffer))
        return steps;
    steps = 3;
    leave();
    return -1;
}

static __attribute__((noinline)) char *deeper_frame(void) {
    return __builtin_frame_address(0);
}

static struct {
    char name[8];
    int rest[6];
} record;

static void object_sizes(char *unknown) {
    char local[10];
    int effects = 0;
    assert(__builtin_object_size(local + 3, 0) == 7 && __builtin_object_size("abc", 2) == 4);
    assert(__builtin_object_size(record.name, 0) == sizeof record && __builtin_object_size(&record.name[2], 1) == 6);
    assert(__builtin_object_size(unknown, 0) == SIZE_MAX && __builtin_object_size(unknown, 2) == 0);
    assert(__builtin_object_size(unknown + effects++, 0) == SIZE_MAX && effects == 0);
}

_Static_assert(__builtin_constant_p(1 + 2) && __builtin_constant_p("text") && !__builtin_constant_p(record.rest[0]), "");
_Static_assert(__builtin_strlen("four") == 4 && __builtin_strcmp("a", "b") < 0 && !__builtin_memcmp("ab", "ac", 1), "");
_Static_assert(__builtin_expect(5, 0) == 5 && __builtin_LINE() == __LINE__, "");

int main(int argc, char **argv) {
    assert(!is_constant(argc));
#ifdef __OPTIMIZE__
    assert(is_constant(3));
#endif
    char text[20];
    assert(print_counted(text, "%d %.1f", 1, 2.0) == 2 && strcmp(text, "1 2.0") == 0);
    assert(sum_twice(3, 1, 2, 3) == 12 && jumps_back() == 3);
    assert(deeper_frame() < (char *)__builtin_frame_address(0) && __builtin_return_address(0));
    assert((uintptr_t)__builtin_alloca_with_align(argc, 8 * 256) % 256 == 0);
    assert(strcmp(__builtin_FUNCTION(), "main") == 0 && strcmp(__builtin_FILE(), __FILE__) == 0);
    assert(__builtin_mempcpy(text, "xy", 2) == text + 2 && __builtin_assume_aligned(text, 1) == text);
    int evaluated = 0;
    if (__builtin_expect(argc, evaluated++))
        __builtin_prefetch(text + evaluated++, 1, 0);
    assert(evaluated == 2);
    object_sizes(argv[0]);
}
