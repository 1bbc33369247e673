// Shifts that fold into a mask or a comparison.
// flags: -O2
struct Slot {
    long value, tag;
};

// function: operand
// check: shrl \$3,
// check: andl \$4080,
// check-not: shl
long operand(const struct Slot *slots, unsigned instruction) {
    return slots[(int)(instruction >> 7 & 0xff)].value;
}

// function: is_small
// check-not: shr
int is_small(unsigned x) {
    return x >> 12 == 0;
}

// function: is_empty
// check-not: sar
int is_empty(const long *first, const long *last) {
    return last - first == 0;
}
