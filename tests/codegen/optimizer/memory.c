// flags: -O2
#include <stdio.h>
#include <string.h>

// function: other_type
// check: \$1, ?%eax
int other_type(int *p, float *q) {
    *p = 1;
    *q = 2;
    return *p;
}

struct pair { int first, second; };

// function: other_member
// check: \$1, ?%eax
int other_member(struct pair *p, struct pair *q) {
    p->first = 1;
    q->second = 2;
    return p->first;
}

// function: same_type
// check: \(%rdi\), ?%eax
int same_type(int *p, int *q) {
    *p = 1;
    *q = 2;
    return *p;
}

// function: restricted
// check: \$1, ?%eax
int restricted(int *restrict p, int *restrict q) {
    *p = 1;
    *q = 2;
    return *p;
}

// function: overwritten
// check-not: \$1,
void overwritten(int *p) {
    *p = 1;
    *p = 2;
}

// function: twice_volatile
// check: \$1,
// check: \$2,
void twice_volatile(volatile int *p) {
    *p = 1;
    *p = 2;
}

// function: greet
// check: puts
// check: putchar
// check-not: printf
void greet(void) {
    printf("hello\n");
    printf("!");
}

// function: counted
// check: printf
int counted(void) { return printf("hello\n"); }

// function: length
// check: \$5,
size_t length(void) { return strlen("hello"); }

// function: has_magic
// check-not: memcmp|bswap
int has_magic(const char *p) { return memcmp(p, "\177ELF", 4) == 0; }
