// target: arm
// flags: -O2

// function: maximum
// check: cmp r[01], r[01]
// check: it \w\w
// check: mov\w\w r0, r1
// check-not:  b\w\w\b
int maximum(int a, int b) {
    return a > b ? a : b;
}

// function: store_if
// check: itt? gt
// check: strgt r1, \[r0\]
void store_if(int *place, int x) {
    if (x > 3)
        *place = x;
}

// function: wide_less
// check: cmp r0, r2
// check: sbcs 
// check: ite 
int wide_less(long long a, long long b) {
    return a < b;
}

void first(void), second(void);

// function: on_zero
// check: cbn?z r0
void on_zero(int x) {
    if (x)
        first();
    else
        second();
}

// function: counts_down
// check: subs (r\d), \1, #1\n bne
void counts_down(unsigned count) {
    do
        first();
    while (--count);
}

// function: dispatch
// check: tbb \[pc, r0\]
void dispatch(unsigned choice, volatile int *out) {
    switch (choice) {
    case 0:
        out[0] = 1;
        break;
    case 1:
        out[1]++;
        break;
    case 2:
        first();
        break;
    case 3:
        second();
        break;
    case 4:
        out[4] = out[2];
        break;
    case 5:
        out[7] *= 3;
    }
}

// function: in_arm_code
// check: movlt r0, r1|movle r0, r1
// check-not:  it
__attribute__((target("arm"))) int in_arm_code(int a, int b) {
    return a > b ? a : b;
}
