// flags: -O0
// check-not: div[lq]?\s
int quotient(int x) { return x / 7; }
unsigned long remainder_of(unsigned long x) { return x % 10; }
