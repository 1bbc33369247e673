// Inline asm on few registers: pairs, bytes, and more operands than registers.
// target: i686
#include "../x86/_check.h"

static int global = 5;

OPAQUE static unsigned long long product(unsigned a, unsigned b) {
    unsigned long long result;
    __asm__("mull %2" : "=A"(result) : "a"(a), "rm"(b) : "cc");
    return result;
}

OPAQUE static long long stepped(long long x) {
    __asm__("addl $1, %%eax; adcl $0, %%edx" : "+A"(x) : : "cc");
    __asm__("" : "+r"(x));
    return x;
}

OPAQUE static int bytes(char a, char b, char c, int kept) {
    __asm__("addb %1, %0; addb %2, %0" : "+&r"(a) : "r"(b), "q"(c) : "cc");
    return a + kept;
}

OPAQUE static int crowded(int a, int b, int c, int d, int e, int f, int g, int h) {
    int one = 1, two = 2;
    __asm__("addl %1, %0; addl %2, %0; addl %3, %0; addl %4, %0; addl %5, %0; addl %6, %0; addl %7, %0;"
            "addl %8, %0; addl %9, %0; addl %10, %0"
            : "+&r"(a)
            : "r"(b), "g"(c), "g"(d), "rm"(e), "rm"(f), "g"(g), "g"(h), "m"(one), "m"(two), "m"(global)
            : "cc");
    return a;
}

OPAQUE static int process_id(void) {
    enum { GETPID = 20 };
    int id;
    __asm__ volatile("int $0x80" : "=a"(id) : "0"(GETPID), "b"(global), "c"(1), "d"(2), "S"(3), "D"(4) : "memory");
    return id + global;
}

int getpid(void);

int main(void) {
    CHECK(product(HIDE(0x80000000), 6) == 3ULL << 32 && stepped(HIDE(0xffffffffLL)) == 1LL << 32);
    CHECK(bytes(HIDE(1), 2, 3, 100) == 106 && crowded(HIDE(1), 2, 3, 4, 5, 6, 7, 8) == 44);
    CHECK(process_id() == getpid() + 5);
    unsigned long long before = __builtin_ia32_rdtsc();
    CHECK(__builtin_ia32_rdtsc() >= before);
}
