// flags: -O2 -fno-loop-unroll -fno-loop-delete

// The three pointers may be the same, so each iteration loads and stores.
// function: accumulate
// check: \.L\w+:
// check: \(%rsi\)
// check: \(%rdi\)
// check: \sj(ne|l|g)\s
void accumulate(int *res, int *a, int *b, int n) {
    for (int i = 0; i < n; i++)
        *res += *a + *b;
}

// function: accumulate_restrict
// check: \(%rsi\)
// check: \.L\w+:
// check: \sj(ne|l|g)\s
// check: movl\s+%\w+, \(%rdi\)
void accumulate_restrict(int *restrict res, int *a, int *b, int n) {
    for (int i = 0; i < n; i++)
        *res += *a + *b;
}

// function: scale
// check: imul
// check: \.L\w+:
// check: \sj(ne|l|g)\s
void scale(int *a, int x, int y, int n) {
    for (int i = 0; i < n; i++)
        a[i] += x * y;
}

// function: divide_if_allowed
// check: \.L\w+:
// check: idiv
void divide_if_allowed(int *a, int x, int y, int n) {
    for (int i = 0; i < n; i++)
        if (a[i])
            a[i] = x / y;
}

unsigned long strlen(const char *);

// function: count_spaces
// check: call\s+strlen
// check: \.L\w+:
// check: \$32
int count_spaces(const char *text) {
    int count = 0;
    for (unsigned long i = 0; i < strlen(text); i++)
        count += text[i] == ' ';
    return count;
}

// function: either
// check: test
// check: test
// check: \.L\w+:
// check: (add|sub)ss
// check: \.L\w+:
// check: (add|sub)ss
void either(float *a, float x, int adds, int n) {
    for (int i = 0; i < n; i++) {
        if (adds)
            a[i] += x;
        else
            a[i + 1] -= x;
    }
}
