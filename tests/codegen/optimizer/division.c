// flags: -O2
// check-not: div[lq]?\s
int signed_quotient(int x) { return x / 7; }
int signed_remainder(int x) { return x % -1000; }
unsigned unsigned_quotient(unsigned x) { return x / 7; }
unsigned unsigned_remainder(unsigned x) { return x % 10; }
long wide_signed_quotient(long x) { return x / -15; }
long wide_signed_remainder(long x) { return x % 1000003; }
unsigned long wide_unsigned_quotient(unsigned long x) { return x / 7; }
unsigned long wide_unsigned_remainder(unsigned long x) { return x % 10; }

// function: power_of_two
// check: sar
// check-not: mul
int power_of_two(int x) { return x / 16; }

// function: exact
// check: imul
// check-not: sar.*\$63
struct triple { int a, b, c; };
long exact(struct triple *p, struct triple *q) { return p - q; }
