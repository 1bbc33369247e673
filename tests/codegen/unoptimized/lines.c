// flags: -O0

// function: same_line
// check-not: (?s), -\d+\(%rbp\).*-\d+\(%rbp\)[,)].*-\d+\(%rbp\)[,)]
int same_line(int x) {
    return x * x + x;
}

// A debugger that stops at the second line can change the variable.
// function: next_line
// check: movl %e.., -\d+\(%rbp\)
// check: movl %e.., -\d+\(%rbp\)
// check: movl -\d+\(%rbp\), %eax
int next_line(int x) {
    int y = x + 1;
    return y;
}

// function: test_follows_body
// check: jmp
// check: addl
// check: cmpl
// check: jl
void test_follows_body(int i) {
    while (i < 100)
        i += 3;
}
