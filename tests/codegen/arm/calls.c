// target: arm
// flags: -O2

// function: four
// check-not: ldr|str|push|pop|sp
int four(int a, int b, int c, int d) {
    return a + b + c + d;
}

// function: five
// check: ldr r\d+, \[sp\]
// check-not: ldr[\s\S]*ldr|ldrd|str|push|pop
int five(int a, int b, int c, int d, int e) {
    return a + b + c + d + e;
}

// A pair starts at an even register, and leaves r1 empty.
// function: aligned_pair
// check: mov r0, r2
// check: mov r1, r3
long long aligned_pair(int unused, long long wide) {
    return (void)unused, wide;
}

// The second float fills the gap below the double.
// function: back_filled
// check: vmov.f32 s0, s1
float back_filled(float first, double wide, float second) {
    return (void)first, (void)wide, second;
}

typedef struct {
    double x, y, z;
} Point;

// function: homogeneous
// check: vadd.f64 d0, d0, d2
// check-not: sp
double homogeneous(Point point) {
    return point.x + point.z;
}

// function: base_standard
// check: vmov d\d+, r0, r1
// check: vmov r0, r1, d\d+
__attribute__((pcs("aapcs"))) double base_standard(double x) {
    return x * x;
}

int external(int);

// function: saves
// check: push \{r4, lr\}
// check: bl external
// check: pop \{r4, pc\}
int saves(int x) {
    return external(x) + x;
}

// function: jumps
// check: b.w external
// check-not: push
int jumps(int x) {
    return external(x + 1);
}

// function: divides
// check: bl __aeabi_idivmod
// check-not: bl[\s\S]*bl 
int divides(int a, int b) {
    return a / b + a % b;
}
