// flags: -O2
// check-not: step:|five:

static int step(int x) { return 3 * x + 1; }

// function: sum
// check-not: call|%rsp|push
int sum(const int *a, int n) {
    int total = 0;
    for (int i = 0; i < n; i++)
        total += step(a[i]);
    return total;
}

__attribute__((noinline)) static int kept(int x) { return 3 * x + 1; }

// function: sum_by_calls
// check: call kept
int sum_by_calls(const int *a, int n) {
    int total = 0;
    for (int i = 0; i < n; i++)
        total += kept(a[i]);
    return total;
}

static int five(int a, int b, int c, int d, int e) { return a + b + c + d + e; }

// function: fifteen
// check: \$15, ?%eax
// check-not: call|add|lea
int fifteen(void) { return five(1, 2, 3, 4, 5); }

typedef struct { double x, y; } Point;
static Point add(Point a, Point b) { return (Point){a.x + b.x, a.y + b.y}; }

// function: doubled
// check-not: call|%rsp
Point doubled(Point p) { return add(p, p); }

static int limit = 42;

// function: read_limit
// check: \$42,
int read_limit(void) { return limit; }
