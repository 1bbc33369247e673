// target: x86_64
// flags: -O2

// function: nearest
// check: cmpltss|cmpss
// check-not: \sj
int nearest(float x) {
    return (int)(x < 0 ? x - 0.5f : x + 0.5f);
}

// function: either_way
// check: \sj
double either_way(double x) {
    return x < 0 ? x * 3 : x + 0.5;
}

// function: round_down
// check-not: cmov
double round_down(double x) {
    return __builtin_floor(x);
}
