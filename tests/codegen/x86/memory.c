// flags: -O2

// function: operand_in_memory
// check: addl \(%rdi\)
int operand_in_memory(int *p, int x) {
    return *p + x;
}

// function: load_stays_before_store
// check: l \(%rdi\), %e
// check: movl \$0, \(%rsi\)
int load_stays_before_store(int *p, int *q, int x) {
    int old = *p;
    *q = 0;
    return old + x;
}

// function: update
// check: orb \$4, 1\(%rdi\)
// check-not: mov
void update(unsigned char *p) {
    p[1] |= 4;
}

// function: extending_load
// check: movswq \(%rdi\), %rax
long extending_load(short *p) {
    return *p;
}

// function: already_extended
// check-not: movl %e.., %e
unsigned long already_extended(unsigned *p, unsigned long *table) {
    return table[*p >> 3];
}

struct Triple {
    long a, b, c;
};

// function: copy
// check: movups \(%rsi\), %xmm
// check-not: memcpy
void copy(struct Triple *to, struct Triple *from) {
    *to = *from;
}

// function: counts
// check: lock addl \$1, \(%rdi\)
void counts(int *p) {
    __atomic_fetch_add(p, 1, __ATOMIC_SEQ_CST);
}

void release(int *count);

// function: drop_reference
// check: decl \(%rdi\)
// check-not: test|cmp|mov
void drop_reference(int *count) {
    if (--*count == 0)
        release(count);
}

// function: member_of_element
// check: leaq \(%rsi,%rsi,2\)
// check: movq 8\(%rdi,%r..,8\), %rax
long member_of_element(struct Triple *triples, long i) {
    return triples[i].b;
}

// The index stays zero-extended around the loop.
// function: chase
// check-not: (?s)p2align.*movl %e.., %e.*shrl
unsigned chase(unsigned *next, unsigned at, long steps) {
    while (steps--)
        at = next[at] >> 8;
    return at;
}
