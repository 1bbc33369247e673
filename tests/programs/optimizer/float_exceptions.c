// C's ordering operators signal on a NaN; equality and the classification macros do not. No arithmetic that could raise
// an exception is run early.
#include <fenv.h>
#include <math.h>
#include <stdlib.h>

#define KEPT __attribute__((noinline)) static

static volatile double not_a_number = NAN, huge = 1e308, sink;

KEPT void less(double x) { sink = x < 1; }
KEPT void not_greater(float x) { sink = !(x > 1); }
KEPT void quiet(double x) { sink = (x == 1) + isless(x, 1) + isfinite(x) + isinf(x) + (isgreater(x, 2.0) ? x : 2.0); }
KEPT void guarded(double x, int wanted) { sink = wanted ? x * x : x; }

static volatile int never;

KEPT void guarded_in_loop(double x, double y, int count) {
    for (int i = 0; i < count; i++)
        if (never)
            sink = __builtin_fma(x, x, x) * (y < x);
}

#define EXPECT(call, raised) \
    feclearexcept(FE_ALL_EXCEPT); \
    call; \
    if (fetestexcept(FE_INVALID | FE_OVERFLOW) != (raised)) \
        abort();

int main(void) {
#ifndef __SOFTFP__ // Which has no flags.
    EXPECT(less(not_a_number), FE_INVALID)
    EXPECT(not_greater(not_a_number), FE_INVALID)
    EXPECT(quiet(not_a_number), 0)
    EXPECT(guarded(huge, 0), 0)
    EXPECT(guarded(huge, 1), FE_OVERFLOW)
    EXPECT(guarded_in_loop(huge, not_a_number, never + 9), 0)
#endif
    return 0;
}
