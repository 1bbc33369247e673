// long double values keep to the x87's eight places through loops, calls, pressure and jumps, and leave them empty.
// flags: -lm
#include <complex.h>
#include <fenv.h>
#include <stdlib.h>

#define KEPT __attribute__((noipa))

// Needs the whole stack, so it fails if its caller has left anything there.
KEPT static long double fill_stack(long double x) {
#if defined __x86_64__ || defined __i386__
    __asm__("fld1; fld1; fld1; fld1; fld1; fld1; fld1; faddp; faddp; faddp; faddp; faddp; faddp; faddp" : "+t"(x)
            : : "st(1)", "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)");
    return x;
#else
    return x + 7;
#endif
}

// The same code runs on registers and, with `volatile`, in memory.
#define DEFINE(name, Number) \
    KEPT static long double complex name(long double start, int count, double step) { \
        static const void *const next[] = {&&again, &&done}; \
        Number a = 1, b = start, c = 0, d = 0.1L, e = -2, f = 3, g = step, h; \
        for (int i = 0; i < count; i++) { \
            h = (a - b * c) / (7 + d * d) - (e + f) * (g - i); \
            a = b; \
            b = c > a ? c : h / 64; \
            c = d / (1 + e * e); \
            d = i % 5 ? 2 - e : fill_stack(h) / 1000; \
            e = f; \
            f = -g; \
            g = h < 0 || a * b >= c ? (float)(step / (a * a + 1)) : (long long)(c * 100) % 3; \
        } \
    again: \
        for (int i = 0; i < 3; i++) { \
            h = a; \
            a = b / 2 + c; \
            b = h; \
        } \
        goto *next[--count < 0]; \
    done: \
        return CMPLXL((a + b) * (c + d), (e - f) * (g + a)); \
    }

DEFINE(in_registers, long double)
DEFINE(in_memory, volatile long double)

int main(void) {
    for (int count = 0; count < 40; count++)
        if (in_registers(count / 3.0L, count, 0.25) != in_memory(count / 3.0L, count, 0.25) || fill_stack(1) != 8)
            abort();
    return fetestexcept(FE_INVALID) != 0;
}
