// target: i686
// flags: -O2

// function: five
// check: ret \$20
int __attribute__((stdcall)) five(int a, int b, int c, int d, int e) {
    return a + b + c + d + e;
}

// function: folded
// check: movl \$15, %eax
// check-not: call|jmp|push
int folded(void) {
    return five(1, 2, 3, 4, 5);
}

// function: fast
// check: \(%ecx,%edx\)
// check: ret$
int __attribute__((fastcall)) fast(int a, int b) {
    return a + b;
}

typedef struct { int a, b; } Pair;

// function: pair
// check: ret \$4
Pair pair(int a) {
    return (Pair){a, a};
}

// function: half
// check: fldl 4\(%esp\)
// check-not: xmm
double half(double a) {
    return a;
}

int other(int, int, int);

// function: pushed
// check: _GLOBAL_OFFSET_TABLE_\+1, %ebx
// check: pushl \$7
// check: pushl \(%e
// check: pushl \d+\(%esp\)
// check: call other@PLT
int pushed(int a, int *b) {
    return other(a, *b, 7) + 1;
}

// function: own
// check-not: %esp
__attribute__((noinline)) static int own(int a, int b, int c) {
    return a * b + c;
}

// function: jumps
// check: jmp own
int jumps(int a, int b) {
    return own(b, a, a);
}
