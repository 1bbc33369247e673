// target: arm
// Inline asm with each kind of operand.
#include <assert.h>
#include <stdint.h>

static void numbers(int x) {
    int result;
    __asm__("add %0, %1, %2" : "=r"(result) : "r"(x), "rI"(0xff00));
    assert(result == x + 0xff00);
    __asm__("add %0, %1, %2" : "=l"(result) : "l"(x), "rI"(0x12345));
    assert(result == x + 0x12345);
    __asm__("bic %0, %1, #%B2" : "=r"(result) : "r"(x), "K"(~3));
    assert(result == (x & ~3));
    __asm__("movw %0, #%L1" : "=r"(result) : "i"(0x54321));
    assert(result == 0x4321);
    int is_less;
    __asm__("cmp %1, %2" : "=@cclt"(is_less) : "r"(x), "I"(100));
    assert(is_less);
}

static void pairs(uint32_t x) {
    uint64_t product, copy;
    __asm__("umull %Q0, %R0, %1, %1" : "=&r"(product) : "r"(x));
    assert(product == (uint64_t)x * x);
    __asm__("ldrexd %0, %H0, %1\n\tclrex" : "=&r"(copy) : "Q"(product));
    assert(copy == product);
}

static int system_call(void) {
    enum { GET_PROCESS_ID = 20 };
    register int number __asm__("r7") = GET_PROCESS_ID;
    register int result __asm__("r0");
    __asm__ volatile("svc 0" : "=r"(result) : "r"(number) : "memory");
    return result;
}

static void floats(float single, double wide) {
    uint32_t bits;
    __asm__("mov %0, %1" : "=r"(bits) : "r"(single));
    assert(bits == 0x40800000);
#if __ARM_FP & 8
    __asm__("vsqrt.f32 %0, %0" : "+t"(single));
    __asm__("vmov.f64 d9, %P1\n\tvadd.f64 %P0, d9, d9" : "=w"(wide) : "w"(wide) : "s18", "s19", "q0");
    assert(single == 2 && wide == 3);
#endif
    (void)wide;
}

static int jumps(int x) {
    __asm__ goto("subs %0, %0, #1\n\tbeq %l[one]" : "+r"(x) : : "cc" : one);
    return x;
one:
    return x + 100;
}

int main(int count, char **arguments) {
    (void)arguments;
    numbers(count + 6);
    pairs(0xfedcba98u + (uint32_t)count);
    floats((float)count * 4, count * 1.5);
    assert(system_call() > 0 && jumps(count) == 100 && jumps(count + 4) == 4);
}
