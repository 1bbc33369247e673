// flags: -O2 -fno-tree-vectorize -fno-loop-unroll

// function: sum_row
// check: \.L\w+:
// check: addl\s+\(%\w+,%\w+,4\)
// check-not: \sjmp\s
int sum_row(const int *a, int row, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[row * n + i];
    return sum;
}

// function: sum_column
// check: addl\s+\(%\w+\)
// check-not: imul
int sum_column(const int *a, int column, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i * n + column];
    return sum;
}

struct point {
    int x, y, z;
};

// One pointer does for the index and for the test.
// function: sum_members
// check: addq\s+\$12
// check-not: inc
int sum_members(const struct point *points, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += points[i].x ^ points[i].z;
    return sum;
}

// function: keep_positive
// check-not: movslq|cltq
int keep_positive(int *out, const int *in, long n) {
    int kept = 0;
    for (long i = 0; i < n; i++)
        if (in[i] > 0)
            out[kept++] = in[i];
    return kept;
}

// function: final_value
// check: imul
// check-not: \sj(ne|l|g)\s
unsigned final_value(unsigned step, int n) {
    unsigned total = 0;
    for (int i = 0; i < n; i++)
        total += step;
    return total;
}

// function: empty_nest
// check-not: \sj[a-z]+\s
void empty_nest(int n) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            continue;
}

// It never ends if n is odd.
// function: maybe_endless
// check: \sj(ne|e)\s
void maybe_endless(unsigned n) {
    for (unsigned i = 0; i != n; i += 2)
        continue;
}
