// flags: -O2
void yes(void);

// function: flag_in_memory
// check: testb \$1, 1\(%rdi\)
void flag_in_memory(int *p) {
    if (*p & 0x100)
        yes();
}

// function: variable_bit
// check: btq
// check-not: sh[lr]
void variable_bit(unsigned long word, int n) {
    if (word >> n & 1)
        yes();
}

// function: flags_are_reused
// check: subl
// check-not: test|cmp
void flags_are_reused(int a, int b, int *out) {
    if ((*out = a - b) < 0)
        yes();
}

// function: checked_sum
// check: addq
// check: j(no|o)
// check-not: (?s)add.*add|lea|set
long checked_sum(long a, long b) {
    long sum;
    if (__builtin_add_overflow(a, b, &sum))
        __builtin_trap();
    return sum;
}

// function: truth
// check: xorl %eax, %eax
// check: setl %al
// check-not: movz
int truth(int a, int b) {
    return a < b;
}

// function: count_below
// check: adcl \$0
int count_below(int count, unsigned a, unsigned b) {
    return count + (a < b);
}

// function: greater
// check: cmov
// check-not: \bj
long greater(long a, long b) {
    return a > b ? a : b;
}

// function: least
// check: minsd %xmm1, %xmm0
double least(double a, double b) {
    return a < b ? a : b;
}

// function: three_way
// check-not: (?s)cmp.*cmp
void three_way(int a, int b, int *out) {
    if (a < b)
        yes();
    else if (a == b)
        *out = 1;
}

// function: difference_decides
// check: subl
// check-not: test|cmp
void difference_decides(int a, int b, int *out) {
    if ((*out = a - b) > 0)
        yes();
}
