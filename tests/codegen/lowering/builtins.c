// flags: -O2
void rare(void), usual(void), use(const void *);

// function: expected
// check: usual
// check: rare
void expected(int a, int b) {
    if (__builtin_expect(a && b, 0))
        rare();
    else
        usual();
}

// function: checked_sum
// check: addl
// check: seto
_Bool checked_sum(int a, int b, int *sum) {
    return __builtin_add_overflow(a, b, sum);
}

// function: rounded_down
// check: cvttsd2si
// check-not: floor
double rounded_down(double x) {
    return __builtin_floor(x);
}

// function: shared_frame
// check: subq \$1[0-9]{3}, %rsp
void shared_frame(int which) {
    switch (which) {
    case 0: {
        char first[1000];
        use(first);
        break;
    }
    case 1: {
        char second[1000];
        use(second);
        break;
    }
    }
}

// function: table
// check-not: %rsp
int table(int index) {
    const int squares[32] = {0, 1, 4, 9, 16, 25, 36, 49, 64, 81, 100, 121, 144, 169, 196, 225, 256, 289, 324, 361, 400};
    return squares[index];
}
