// flags: -O2 -Wall -Wno-parentheses
// gcc simplifies expressions and drops unused values before it looks for faults.
typedef int Lanes __attribute__((vector_size(16)));
struct point { int x, y; };
int cells[4], unknown(int);

int cleared(void) { int x; x ^= x; return x; }
int subtracted(void) { int x; x = x - x; return x; }
int masked(void) { unsigned char x; x &= 0; return x; }
int filled(void) { int x; return x | ~x; }
int member(void) { struct point p; p.y -= p.y; return p.y; }
int lanes(void) { Lanes v; v ^= v; return v[1]; }
int idle_test(void) { int x; if (x) {} return 0; }
int other_operand(int y) { int x; return (y ^ y) + x; } // warning: 'x' is used uninitialized
int other_member(void) { struct point p; return p.x ^ p.y; } // warning: 'p' is used uninitialized
int one_value(void) { int x; return x == 123456; } // warning: 'x' is used uninitialized
void as_index(void) { int x; cells[x] = 0; } // warning: 'x' is used uninitialized
double real(void) { double x; return x - x; } // warning: 'x' is used uninitialized

int never_negative(unsigned x) { if (x >= 0) return 1; }
int narrow(unsigned char x) { if (x < 256) return 1; }
int either(int x) { if (x > 7 || x <= 7) return 1; }
int assigned(int x) { if (x = 1) return 1; }
int endless(int x) { while (x | 1) if (unknown(x)) return 1; }
int all_but_one(int x) { if (x != 123456) return 1; } // warning: control reaches end
int two_values(int x, int y) { if (x != y) return 1; } // warning: control reaches end
int two_calls(void) { if (unknown(0) == unknown(0)) return 1; } // warning: control reaches end
int not_a_number(double x) { if (x == x) return 1; } // warning: control reaches end

static int ignores(int x) { return 0; }
int kept_idle(void) { int x = cells[4]; (void)x; return 0; }
int overwritten(void) { int x = cells[4]; x = 1; return x; }
int times_zero(void) { return cells[4] * 0; }
int dropped(void) { (void)(cells[4] + unknown(0)); return ignores(cells[5]); }
int kept(void) { int x = cells[4]; return x; } // warning: index 4
void passed(void) { unknown(cells[4]); } // warning: index 4
void copied(int *p) { *p = cells[4]; } // warning: index 4

int many_tests(int a, int b, int c, int d) { if (a != 1 || b != 20 || c != 300 || d != 4000) return 1; } // warning: control reaches end
int among_tests(int a, int b, int c) { int x; return x == 1 && a == 20 && b == 300 && c == 4000; } // warning: 'x' is used uninitialized
int decided_later(void) { int x; return x && 0; }
