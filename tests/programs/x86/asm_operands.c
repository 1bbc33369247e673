// Constraints, modifiers, flag outputs and register variables.
// target: x86_64
#include "_check.h"

int global[4] = {1, 2, 3, 4};

static void registers(void) {
    long a = HIDE(5L), b = HIDE(7L), sum;
    __asm__("leaq (%1,%2), %0" : "=r"(sum) : "r"(a), "r"(b));
    CHECK(sum == 12);
    __asm__("addq %1, %0" : "+r"(a) : "g"(b));
    CHECK(a == 12);
    __asm__("movq %1, %0; addq %2, %0" : "=&r"(sum) : "r"(a), "r"(b));
    CHECK(sum == 19);
    long same = a;
    __asm__("incq %0; addq %1, %0" : "+&r"(same) : "r"(a));
    CHECK(same == 25);
    unsigned long low, high;
    __asm__("mulq %3" : "=a"(low), "=d"(high) : "0"(HIDE(1UL << 63)), "rm"(HIDE(6UL)) : "cc");
    CHECK(low == 0 && high == 3);
    unsigned short word = HIDE(0x1234);
    __asm__("xchgb %b0, %h0" : "+Q"(word));
    CHECK(word == 0x3412);
    __asm__("shl{q %b1, %0| %0, %b1}" : "+r"(b) : "Jc"(HIDE(2)));
    __asm__("shl%z0 %1, %0" : "+r"(b) : "Jc"(1));
    CHECK(b == 56);
}

static void memory_and_constants(void) {
    int local = 3, loaded;
    __asm__("addl %1, %0" : "+m"(local) : "i"(4));
    __asm__("addl $%c1, %0" : "+m"(global[1]) : "n"(10));
    __asm__("movl %H1, %0; addl $%n2, %0" : "=r"(loaded) : "m"(global), "n"(1));
    CHECK(local == 7 && global[1] == 12 && loaded == 2);
    __asm__("movl %a1, %0" : "=r"(loaded) : "r"(&global[3]) : "memory");
    CHECK(loaded == 4);
    char from[5] = "text", to[5];
    void *source = from, *destination = to;
    unsigned long count = sizeof from;
    __asm__ volatile("rep movsb" : "+S"(source), "+D"(destination), "+c"(count) : : "memory");
    CHECK(to[3] == 't' && count == 0 && destination == to + 5);
    __asm__ volatile("jmp .Lskip%=; ud2; .Lskip%=:" : :);
}

static void flags(void) {
    _Bool carry;
    int zero;
    unsigned value = HIDE(0xffffffffu);
    __asm__("addl $1, %2" : "=@ccc"(carry), "=@ccnz"(zero), "+r"(value));
    CHECK(carry && !zero && value == 0);
}

static void variables(void) {
    register long first __asm__("r10") = HIDE(40L);
    register long second __asm__("r8") = HIDE(2L);
    register long result __asm__("r9");
    __asm__("leaq (%%r10,%%r8), %%r9" : "=r"(result) : "r"(first), "r"(second));
    CHECK(result == 42);
}

OPAQUE static long clobbers(long a, long b) {
    __asm__ volatile("xorl %%ebx, %%ebx; xorl %%edi, %%edi; xorl %%esi, %%esi; xorl %%r12d, %%r12d"
                     :
                     :
                     : "rbx", "%rdi", "esi", "r12", "xmm0");
    return a - b;
}

static void floats(void) {
    double root = HIDE(9.0);
    __asm__("sqrtsd %0, %0" : "+x"(root));
    unsigned long bits;
    __asm__("movq %1, %0" : "=r"(bits) : "r"(root));
    CHECK(root == 3 && bits == 0x4008000000000000);
    long double x = HIDE(17.0L), y = HIDE(5.0L), scaled;
    __asm__("fprem" : "+t"(x) : "u"(y));
    __asm__("fscale" : "=t"(scaled) : "0"(x), "u"(y));
    int rounded;
    for (int i = 0; i < 10; i++) // Would overflow the stack if anything were left on it.
        __asm__ volatile("fistpl %0" : "=m"(rounded) : "t"(scaled) : "st");
    CHECK(x == 2 && scaled == 64 && rounded == 64 && x + y == 7);
}

OPAQUE static int jumps(int value) {
    __asm__ goto("testl %0, %0; js %l[negative]; jz %l2" : : "r"(value) : "cc" : negative, zero);
    return 1;
negative:
    return -1;
zero:
    return 0;
}

OPAQUE static int jumps_with_output(int value) {
    __asm__ goto("subl $10, %0; js %l[negative]; jz %l[zero]" : "+r"(value) : : "cc" : negative, zero);
    return value;
negative:
    return 100 * value;
zero:
    return value + 7;
}

int main(void) {
    registers();
    memory_and_constants();
    flags();
    variables();
    floats();
    CHECK(clobbers(HIDE(9), 4) == 5);
    CHECK(jumps(5) == 1 && jumps(-5) == -1 && jumps(0) == 0);
    CHECK(jumps_with_output(13) == 3 && jumps_with_output(8) == -200 && jumps_with_output(10) == 7);
}
