// flags: -O2
typedef struct {
    int tag;
    int count;
} Counted;

typedef struct {
    int tag;
    int length;
} Measured;

typedef union {
    int integer;
    float real;
} Number;

// function: other_type
// check: movl \$1, %eax
int other_type(int *integer, float *real) {
    *integer = 1;
    *real = 0;
    return *integer;
}

// function: other_member
// check: movl \$1, %eax
int other_member(Counted *counted, Measured *measured) {
    counted->count = 1;
    measured->length = 0;
    return counted->count;
}

// function: common_member
// check: movl \(%rdi\), %eax
int common_member(Counted *counted, Measured *measured) {
    counted->tag = 1;
    measured->tag = 0;
    return counted->tag;
}

// function: through_union
// check: movl \(%rdi\), %eax
int through_union(int *integer, Number *number) {
    *integer = 1;
    number->real = 0;
    return *integer;
}

// function: through_bytes
// check: movl \(%rdi\), %eax
int through_bytes(int *integer, char *bytes) {
    *integer = 1;
    *bytes = 0;
    return *integer;
}
