// flags: -Wuninitialized -Werror
// A plain -Werror leaves "may be" a warning.
void fill(int *);
_Noreturn void stop(void);
struct point { int x, y; };

int by_address(void) { int x; fill(&x); return x; }
int both_arms(int c) { int x; if (c) x = 1; else x = 2; return x; }
int stops(int c) { int x; if (c) x = 1; else stop(); return x; }
int correlated(int c) { int x; if (c) x = 1; fill(0); return c ? x : 0; }
int later_round(int n) { int x, sum = 0; for (int i = 0; i < n; i++) { if (i) sum += x; x = i; } return sum; }
int all_cases(int c) { int x; switch (c & 1) { case 0: x = 1; break; case 1: x = 2; } return x; }
int in_condition(int c) { int x; return c && (x = c) ? x : 0; }
int unneeded(void) { int x, y = y; (void)x; return sizeof x; }

int never(void) { int x; return x + x; } // error: 'x' is used uninitialized
int member(void) { struct point p; return p.y; } // error: 'p' is used uninitialized
void through(void) { int *p; *p = 1; } // error: 'p' is used uninitialized
int one_arm(int c) { int x; if (c) x = 1; return x; } // warning: 'x' may be used uninitialized
int total(int n) { int sum; while (n--) sum += n; return sum; } // warning: 'sum' may be used uninitialized
