// flags: -O2
#include <math.h>
// As with gcc, these are constants.
const double half_turn = 4 * atan(1.0);

static double bits(double x) {
    return log(x) / log(2);
}

// function: ten
// check: \$10\b
// check-not: call|jmp
int ten(void) {
    return bits(1024) + 0.5;
}

// The library must set errno.
// function: pole
// check: (call|jmp)\s+log
double pole(void) {
    return log(0.0);
}
