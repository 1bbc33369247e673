// target: arm
// flags: -O2 -fno-pie

// function: shifted
// check: sub r0, r0, r1, asr #3
int shifted(int a, int b) {
    return a - (b >> 3);
}

// function: indexed
// check: ldr r0, \[r0, r1, lsl #2\]
int indexed(const int *array, int i) {
    return array[i];
}

// function: stepped
// check: ldr r\d+, \[r\d+\], #4
unsigned stepped(const unsigned *array, int count) {
    unsigned hash = 0;
    for (int i = 0; i < count; i++)
        hash = hash * 31 + array[i];
    return hash;
}

// function: constant
// check: movw r0, #22136
// check: movt r0, #4660
int constant(void) {
    return 0x12345678;
}

extern int global;

// function: address
// check: movw r0, #:lower16:global
// check: movt r0, #:upper16:global
int *address(void) {
    return &global;
}

// function: field
// check: ubfx r0, r0, #4, #10
unsigned field(unsigned x) {
    return x >> 4 & 1023;
}

// function: wide_sum
// check: adds r0, r0, r2
// check: adcs? r1, r1, r3
long long wide_sum(long long a, long long b) {
    return a + b;
}

// function: accumulate
// check: umlal r0, r1, r[23], r[23]
unsigned long long accumulate(unsigned long long sum, unsigned a, unsigned b) {
    return sum + (unsigned long long)a * b;
}

// function: pair
// check: ldrd 
long long pair(const long long *array) {
    return array[4] + 1;
}

// function: aligned_double
// check: vldr d0, \[r0, #8\]
double aligned_double(const double *array) {
    return array[1];
}

typedef struct __attribute__((packed)) {
    int tag;
    double number;
    long long wide;
} Packed;

// function: packed
// check-not: vldr|ldrd
double packed(const Packed *record) {
    return record->wide ? record->number : record->number + record->number;
}
