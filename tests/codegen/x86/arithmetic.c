// flags: -O2

// function: zero
// check: xorl %eax, %eax
long zero(void) {
    return 0;
}

// function: times_45
// check: lea
// check: lea
// check-not: imul
int times_45(int x) {
    return x * 45;
}

// function: masked_count
// check: shlq %cl
// check-not: and
unsigned long masked_count(unsigned long x, int n) {
    return x << (n & 63);
}

// function: quotient_and_remainder
// check: idivl
// check-not: (?s)idiv.*idiv
int quotient_and_remainder(int a, int b, int *rest) {
    *rest = a % b;
    return a / b;
}

// function: wide_sum
// check: addq
// check: adcq
// check-not: set
__int128 wide_sum(__int128 a, __int128 b) {
    return a + b;
}

// function: wide_product
// check: mulq
// check-not: imul
unsigned __int128 wide_product(unsigned long a, unsigned long b) {
    return (unsigned __int128)a * b;
}

// function: set_bit
// check: btsq
unsigned long set_bit(unsigned long word, int n) {
    return word | 1UL << n;
}

// function: highest_bit
// check: bsrl
// check-not: xor|sub
int highest_bit(unsigned x) {
    return 31 - __builtin_clz(x);
}

// function: to_double
// check: xorps %xmm0, %xmm0
// check: cvtsi2sd
double to_double(int x) {
    return x;
}
