// A vector loop, the second one and the scalar one share out every length, and none runs at length 0.
#include <stddef.h>

__attribute__((noinline)) int weighted_sum(const int *a, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += 3 * a[i] + 1;
    return sum;
}

// The pointer and the last element are wanted afterwards.
__attribute__((noinline)) const char *add_until(char *to, const char *from, const char *end, int *last) {
    int element = -1;
    while (from != end)
        *to++ += element = *from++;
    *last = element;
    return from;
}

int main(void) {
    static int numbers[200];
    static char bytes[200];
    for (int i = 0; i < 200; i++)
        bytes[i] = (char)((numbers[i] = i * i - 500) & 63);
    if (weighted_sum(NULL, 0) != 0)
        return 1;
    for (int n = 0, expected = 0; n < 200; expected += 3 * numbers[n++] + 1) {
        char sums[201] = {0};
        int last;
        if (weighted_sum(numbers, n) != expected)
            return 2;
        if (add_until(sums, bytes, bytes + n, &last) != bytes + n || last != (n ? bytes[n - 1] : -1))
            return 3;
        for (int i = 0; i < 200; i++)
            if (sums[i] != (i < n ? bytes[i] : 0))
                return 4;
    }
}
