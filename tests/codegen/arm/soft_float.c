// target: arm
// flags: -O2 -mfloat-abi=soft
// check-not: \bv(mov|ldr|str|add|mul|neg|cmp|cvt)

// function: polynomial
// check: __aeabi_dmul
// check: __aeabi_dadd
double polynomial(double x) {
    return x * x + 1;
}

// function: negated
// check: eor r1, r1, #-2147483648
// check-not: bl
double negated(double x) {
    return -x;
}

// function: converted
// check: __aeabi_fcmplt
// check: __aeabi_f2ulz
unsigned long long converted(float x) {
    return x < 1 ? 0 : (unsigned long long)x;
}
