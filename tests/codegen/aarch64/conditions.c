// flags: -O2
// target: aarch64
void report(void);

// function: chained
// check: cmp w0, 1
// check: ccmp w1, w2, \d+, eq
// check: csel
int chained(int a, int b, int c) {
    return a == 1 && b < c ? a : c;
}

// function: counted
// check: cinc w0, w0, (lt|gt)
int counted(int count, int a, int b) {
    return count + (a < b);
}

// function: find_byte
// check: uxtb
// check: ^\.L
// check-not: ldrb(.|\n)*uxtb
const char *find_byte(const char *text, char wanted) {
    while (*text++ != wanted)
        continue;
    return text;
}

// function: magnitude
// check: cneg
int magnitude(int a) {
    return a < 0 ? -a : a;
}

// function: if_null
// check: cbn?z x0
// check-not: cmp
void if_null(void *pointer) {
    if (!pointer)
        report();
}

// function: if_bit
// check: tbn?z x0, 40
// check-not: and|tst
void if_bit(long bits) {
    if (bits & 1L << 40)
        report();
}
