// In ISO C, a product is rounded before it is added.
// target: x86_64
// flags: -O2 -mfma -std=c11

// function: apart
// check: vmulsd
// check: vaddsd
double apart(double a, double b, double c) {
    return a * b + c;
}
