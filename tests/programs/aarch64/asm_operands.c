// Constraints, modifiers, register variables, flag outputs and labels.
// target: aarch64
#include <assert.h>

static long system_call(long number, long argument) {
    register long x8 __asm__("x8") = number;
    register long x0 __asm__("x0") = argument;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8) : "memory");
    return x0;
}

static int halved_if_even(int number) {
    int half;
    __asm__ goto("lsr %w0, %w1, 1\n\ttbnz %w1, 0, %l[odd]" : "=&r"(half) : "r"(number) : : odd);
    return half;
odd:
    return -half;
}

// Reaching the far variable, or building the float, takes a scratch register.
__attribute__((noinline)) static long in_scratch_register(long number) {
    volatile char padding[70000];
    padding[0] = 1;
    register long x16 __asm__("x16") = number;
    register double d3 __asm__("d3") = 1000.0;
    __asm__("fcvtzs x17, %d2\n\tadd %0, %0, x17" : "=r"(x16) : "r"(x16), "w"(d3) : "x17");
    return x16 + padding[0];
}

int main(void) {
    assert(in_scratch_register(5) == 1006);
    enum { CLOSE = 57, BAD_DESCRIPTOR = 9 };
    assert(system_call(CLOSE, -1) == -BAD_DESCRIPTOR);
    assert(halved_if_even(8) == 4 && halved_if_even(7) == -3);

    long wide = 1;
    __asm__("add %0, %0, %1\n\teor %0, %0, %2\n\tand %0, %0, %3" : "+&r"(wide) : "rI"(4096), "rL"(0x1234), "rL"(0xfff));
    assert(wide == 0x235);
    int cell = 7;
    __asm__("str %w1, %0" : "=Q"(cell) : "rZ"(0));
    assert(cell == 0);
    double root;
    __asm__("fsqrt %d0, %d1" : "=w"(root) : "w"(6.25));
    assert(root == 2.5);
    typedef int Lanes __attribute__((vector_size(16)));
    Lanes lanes = {1, 2, 3, 4};
    __asm__("add %0.4s, %0.4s, %0.4s" : "+w"(lanes) : : "v8", "x19", "x30");
    assert(lanes[3] == 8);
    _Bool is_lower;
    __asm__("cmp %w1, %w2" : "=@cclo"(is_lower) : "r"(cell), "r"(-1));
    assert(is_lower);
}
