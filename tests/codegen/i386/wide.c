// target: i686
// flags: -O2
typedef unsigned long long U;

// function: sum
// check: addl
// check: adcl
// check-not: set|cmp
U sum(U a, U b) {
    return a + b;
}

// function: less
// check: cmpl
// check: sbbl
// check: setl
int less(long long a, long long b) {
    return a < b;
}

// function: negative
// check-not: 4\(%esp\)|sbb
int negative(long long a) {
    return a < 0;
}

// function: shifted
// check: shldl \$5
U shifted(U a) {
    return a << 5;
}

// function: widened
// check: mull
// check-not: imul
U widened(unsigned a, unsigned b) {
    return (U)a * b;
}

// function: tenth
// check-not: call|div
U tenth(U a) {
    return a / 10;
}

// function: low_only
// check-not: adc
unsigned low_only(const unsigned *p, int n) {
    U sum = 0;
    for (const unsigned *end = p + n; p != end && *p; p++)
        sum += *p;
    return sum;
}

// function: counted
// check: lock cmpxchg8b
U counted(_Atomic U *counter) {
    return ++*counter;
}
