// flags: -ffreestanding
// The headers that need no C library.
#include <float.h>
#include <iso646.h>
#include <limits.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdckdint.h>
#include <stddef.h>
#include <stdint.h>
#include <stdnoreturn.h>

#define HAS_TYPE(value, type) _Generic(value, type: true, default: false)

_Static_assert(UINT_MAX == -1u and ULLONG_MAX == -1ull and LONG_MIN == -LONG_MAX - 1 and UCHAR_MAX == 255, "limits");
_Static_assert(HAS_TYPE(USHRT_MAX, int) and HAS_TYPE(ULONG_MAX, unsigned long), "their types");
_Static_assert(INT16_MIN == -32768 and UINT64_MAX == (uint64_t)-1 and SIZE_MAX == (size_t)-1, "stdint");
_Static_assert(HAS_TYPE(INT64_C(1), int64_t) and HAS_TYPE(UINTMAX_C(1), uintmax_t), "constants");
_Static_assert(sizeof(intptr_t) == sizeof NULL and HAS_TYPE(L'a', wchar_t), "types");
_Static_assert(alignof(max_align_t) >= alignof(long double), "max_align_t");
#ifdef __i386__
_Static_assert(sizeof(max_align_t) == 48, "as with gcc");
#endif
_Static_assert(offsetof(struct { char c; int i[2]; }, i[1]) == 8, "offsetof");

static int twice_the_first(int count, ...) {
    va_list list, copy;
    va_start(list, count);
    va_copy(copy, list);
    int sum = va_arg(list, int) + va_arg(copy, int);
    va_end(copy);
    va_end(list);
    return sum;
}

int main(void) {
    volatile double one = 1;
    int8_t small;
    bool floats = one + DBL_EPSILON > 1 and one + DBL_EPSILON / 2 == 1 and FLT_TRUE_MIN > 0 and FLT_TRUE_MIN < FLT_MIN;
    bool checked = ckd_add(&small, 100, 28) and not ckd_mul(&small, -16, 8) and small == -128;
    return not(floats and checked and twice_the_first(1, 21) == 42);
}
