// flags: -O2 -fno-tree-vectorize

// function: local_array
// check-not: %rsp
// check-not: \sj[a-z]+\s
int local_array(int x) {
    int powers[4];
    for (int i = 0; i < 4; i++)
        powers[i] = x << i;
    int sum = 0;
    for (int i = 0; i < 4; i++)
        sum ^= powers[i];
    return sum;
}

// function: constant_nest
// check: movl\s+\$18, %eax
int constant_nest(void) {
    int sum = 0;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 4; j++)
            sum += i * j;
    return sum;
}

// function: largest
// check: 12\(%rdi,
// check: addq\s+\$4
int largest(const int *a, int n) {
    int best = 0;
    for (int i = 0; i < n; i++)
        if (a[i] > best)
            best = a[i];
    return best;
}
