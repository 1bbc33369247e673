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

// Packed doubles and vectors need only a word's alignment on the stack. In registers, a vector still takes a q register.
struct four_doubles { double a, b, c, d; };
struct __attribute__((packed)) packed_double { double value; };
struct __attribute__((packed)) packed_vector { double __attribute__((vector_size(16))) value; };

// function: packed_double_on_stack
// check: vldr d0, \[sp, #4\]
double packed_double_on_stack(struct four_doubles a, struct four_doubles b, float first, struct packed_double second) {
    return (void)a, (void)b, (void)first, second.value;
}

// function: after_packed_vector_on_stack
// check: vldr s0, \[sp, #20\]
float after_packed_vector_on_stack(struct four_doubles a, struct four_doubles b, float first, struct packed_vector second,
                                   float third) {
    return (void)a, (void)b, (void)first, (void)second, third;
}

// function: after_packed_vector
// check: vmov.f64 d0, d1
double after_packed_vector(double first, struct packed_vector second, double third) {
    return (void)first, (void)second, third;
}
