// Integers that are read, written or reversed byte by byte.
// flags: -O2
typedef unsigned char Byte;

// function: little
// check: movl \(%rdi\), %eax
// check-not: movzb|shl
unsigned little(const Byte *p) {
    return p[0] | p[1] << 8 | p[2] << 16 | (unsigned)p[3] << 24;
}

// function: big
// check: movq 2\(%rdi\),
// check: bswap
// check-not: movzb|shl
unsigned long big(const Byte *p) {
    unsigned long high = ((unsigned)p[2] << 24) + (p[3] << 16) + (p[4] << 8) + p[5];
    return high << 32 | (unsigned)p[6] << 24 | p[7] << 16 | p[8] << 8 | p[9];
}

// function: reversed
// check: bswap
// check-not: shl|shr|and
unsigned reversed(unsigned x) {
    return x >> 24 | (x >> 8 & 0xff00) | (x & 0xff00) << 8 | x << 24;
}

// function: interrupted
// check: movzbl \(%rdi\)
// check: movzbl 1\(%rdi\)
unsigned interrupted(const Byte *p, Byte *q) {
    unsigned low = p[0];
    *q = 0;
    return low | p[1] << 8;
}

// function: put_big
// check: bswap
// check: movl %e.., \(%rdi\)
// check-not: movb
void put_big(Byte *p, unsigned x) {
    p[0] = x >> 24;
    p[1] = x >> 16;
    p[2] = x >> 8;
    p[3] = x;
}

struct Record {
    Byte a, b;
    short c;
    long d, e;
};

// function: constants
// check: movl \$197121, \(%rdi\)
// check-not: movb|movw
void constants(struct Record *r) {
    r->c = 3;
    r->a = 1;
    r->b = 2;
}

// function: zeros
// check: mov(ups|dqu) %xmm., 8\(%rdi\)
void zeros(struct Record *r) {
    r->d = 0;
    r->e = 0;
}

// function: device
// check: movb \$1
// check: movb \$2
void device(volatile Byte *p) {
    p[0] = 1;
    p[1] = 2;
}
