// flags: -O2
// target: aarch64
int callee(int);

// function: record_only_where_it_calls
// check: cbn?z w0
// check: stp x29, x30, \[sp, -16\]!(.|\n)*mov x29, sp
int record_only_where_it_calls(int x) {
    return x ? callee(x) + 1 : 0;
}

// function: leaf
// check-not: \bsp\b
int leaf(int x) {
    return x + 1;
}

// function: for_a_large_core
// check: \.p2align 5
__attribute__((target("tune=neoverse-n1"))) int for_a_large_core(const int *list) {
    int sum = 0;
    while (*list)
        sum += *list++;
    return sum;
}

// function: with_an_extension
// check: \.arch_extension lse|ldaddal
__attribute__((target("+lse"))) int with_an_extension(_Atomic int *count) {
    return (*count)++;
}
