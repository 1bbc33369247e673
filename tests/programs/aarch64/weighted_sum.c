// The vector loops and the scalar one share out every length rightly, and read nothing when there is none.
// target: aarch64
__attribute__((noipa)) static unsigned weighted_sum(const unsigned *a, int n) {
    unsigned sum = 0;
    for (int i = 0; i < n; i++)
        sum += 3 * a[i] + 1;
    return sum;
}

int main(void) {
    unsigned squares[70];
    for (unsigned i = 0; i < 70; i++)
        squares[i] = i * i;
    for (unsigned n = 0; n <= 70; n++)
        if (weighted_sum(squares, (int)n) != (n - 1) * n * (2 * n - 1) / 2 + n)
            return 1;
    return weighted_sum(0, 0) != 0;
}
