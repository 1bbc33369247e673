// Floating-point reductions, on numbers whose sums are exact in any order.
// flags: -ffast-math

#define REDUCE(name, type, start, step) \
    __attribute__((noinline)) type name(const type *a, int n) { \
        type result = start; \
        for (int i = 0; i < n; i++) \
            step; \
        return result; \
    } \
    static int name##_differs(const type *a, int n) { \
        volatile type result = start; \
        for (int i = 0; i < n; i++) \
            step; \
        return name(a, n) != result; \
    }

REDUCE(dot, float, 3, result += a[i] * a[i + 1])
REDUCE(less, double, 3, result -= a[i])
REDUCE(positives, float, 0, if (a[i] > 0) result += a[i])
REDUCE(product, double, 1, result *= a[i] > 0 ? 2 : -0.5)
REDUCE(least, float, 5, result = a[i] < result ? a[i] : result)
REDUCE(greatest, double, -99, if (result < a[i]) result = a[i])

int main(void) {
    float floats[101];
    double doubles[101];
    for (int i = 0; i <= 100; i++)
        doubles[i] = floats[i] = (float)(i * 37 % 101 - 50);
    for (int n = 0; n < 100; n++)
        if (dot_differs(floats, n) || less_differs(doubles, n) || positives_differs(floats, n) ||
            product_differs(doubles, n) || least_differs(floats, n) || greatest_differs(doubles, n))
            return 1;
}
