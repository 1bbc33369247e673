// flags: -O2

// function: count_negative
// check-not: \sj[a-z]+\s
int count_negative(int a, int b) {
    if (b < 0)
        a++;
    return a;
}

// function: least
// check: cmov
// check-not: \sj[a-z]+\s
long least(long a, long b) {
    long m;
    if (a < b)
        m = a;
    else
        m = b;
    return m;
}

// function: expected
// check-not: cmov
long expected(long a, long b) {
    if (__builtin_expect(a < b, 0))
        a = b * 3;
    return a;
}

// function: if_digit
// check: \$9,
// check-not: \$57,
void act(void);
void if_digit(int c) {
    if (c >= '0' && c <= '9')
        act();
}

// function: zero
// check: xorl? %eax, ?%eax
// check-not: \$0,
long zero(void) { return 0; }

// function: never
// check: xorl? %eax, ?%eax
// check-not: cmp|test|\sj[a-z]+\s
int never(int x, unsigned char y) {
    if (x > 10 && x < 100) {
        int sum = x + y;
        if (sum < 11 || sum > 400)
            return 1;
    }
    return 0;
}

// function: threaded
// check-not: set[a-z]+
int attempt(void);
void fail(void);
static int check(int skip) { return skip ? 0 : attempt() != 0; }
void threaded(int skip) {
    if (check(skip))
        fail();
}

// function: forwarded
// check: jmp attempt
// check-not: call
int forwarded(void) { return attempt(); }

// function: gcd
// check-not: call|jmp gcd
unsigned gcd(unsigned a, unsigned b) { return b ? gcd(b, a % b) : a; }

// function: factorial
// check-not: call
long factorial(int n) { return n ? n * factorial(n - 1) : 1; }

// function: if_either_flag
// check: \$68,
void if_either_flag(unsigned flags) {
    if ((flags & 4) || (flags & 64))
        act();
}

// function: clamp
// check-not: \sj[a-z]+\s
int clamp(int v) {
    if (v > 255)
        return 255;
    if (v < 0)
        return 0;
    return v;
}
