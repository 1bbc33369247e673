// flags: -O2
// target: aarch64

// function: shifted
// check: sub x0, x0, x1, asr 7
long shifted(long a, long b) {
    return a - (b >> 7);
}

// function: element
// check: ldrsh w0, \[x0, w1, sxtw 1\]
int element(short *a, int i) {
    return a[i];
}

// function: extended
// check: add x0, x0, w1, uxtb 2
int *extended(int *a, unsigned char i) {
    return a + i;
}

// function: masked
// check: and x0, x0, 0xff00ff00ff00ff
// check-not: mov
unsigned long masked(unsigned long a) {
    return a & 0x00ff00ff00ff00ff;
}

// function: accumulate
// check: smaddl x0, w1, w2, x0
long accumulate(long sum, int a, int b) {
    return sum + (long)a * b;
}

// function: both_parts
// check: sdiv
// check: msub
// check-not: sdiv(.|\n)*sdiv
int both_parts(int a, int b) {
    return (a % b) ^ (a / b);
}

struct Fields {
    unsigned low : 3, middle : 5, high : 10;
};

// function: insert
// check: bfi w., w1, 3, 5
void insert(struct Fields *fields, unsigned value) {
    fields->middle = value;
}

// function: extract
// check: ubfx w0, w., 8, 10
unsigned extract(struct Fields *fields) {
    return fields->high;
}

// function: looked_up
// check: ubfx w., w1, 8, 8
// check: ldr w0, \[x0, x., lsl 2\]
unsigned looked_up(unsigned *table, unsigned word) {
    return table[word >> 8 & 0xff];
}

// function: wide_sum
// check: adds x0
// check: adc x1
__int128 wide_sum(__int128 a, __int128 b) {
    return a + b;
}

// function: fused
// check: fmadd d0, d0, d1, d2
double fused(double a, double b, double c) {
    return a * b + c;
}

// function: nearly_a_mask
// check: 0xcccccccccccccccc\n\s+movk x0, 52429\n\s+ret
unsigned long nearly_a_mask(void) {
    return 0xcccccccccccccccd;
}
