// Operands and labels of asm statements by name and by number, and outputs on every way out of an asm goto.
#include <assert.h>

#ifdef __x86_64__
static int by_name(int value) {
    int result;
    __asm__ goto("movl $3, %[out]; testl %[in], %[in]; jz %l[zero]; incl %k[out]"
                 : [out] "=&r"(result)
                 : [in] "r"(value)
                 : "cc"
                 : zero);
    return result;
zero:
    return -result;
}

// A "+" operand counts twice in the numbering of labels.
static int by_number(int value) {
    __asm__ goto("decl %0; jz %l2" : "+r"(value) : : "cc" : zero);
    return value;
zero:
    return value + 77;
}

// What the statement has read of a variable says nothing about what it holds afterwards.
static int tied(int value) {
    int copy = value;
    __asm__("addl %%ecx, %[sum]" : [sum] "=r"(value) : "[sum]"(value), "c"(value));
    return value + copy;
}

int main(void) {
    assert(by_name(0) == -3 && by_name(1) == 4 && by_number(1) == 77 && by_number(5) == 4 && tied(5) == 15);
}
#else
int main(void) {
}
#endif
