// The builtins that read and write the register which holds the rounding mode.
#include <assert.h>

#if defined __x86_64__ || defined __i386__
#define GET __builtin_ia32_stmxcsr
#define SET __builtin_ia32_ldmxcsr
#define UPWARD 0x4000
#elif defined __aarch64__
#define GET __builtin_aarch64_get_fpcr
#define SET __builtin_aarch64_set_fpcr
#define UPWARD 0x400000
#endif

volatile float one = 1, tiny = 1e-30f, sum;

int main(void) {
#ifdef UPWARD
    unsigned saved = GET();
    SET(saved | UPWARD);
    assert(GET() == (saved | UPWARD));
    sum = one + tiny;
    SET(saved);
    assert(sum > 1 && one + tiny == 1);
#endif
#ifdef __aarch64__
    assert(__builtin_aarch64_get_fpsr() != 0);
    __builtin_aarch64_set_fpsr(0);
    assert(__builtin_aarch64_get_fpsr() == 0);
#endif
}
