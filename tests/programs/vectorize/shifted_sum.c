// A loop that shifts an array is no plain memmove if it also uses the elements.

__attribute__((noinline)) int shift_and_add(int *a, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i] = a[i + 1];
    return sum;
}

__attribute__((noinline)) int shift_and_keep_last(int *a, int n) {
    int last = 0;
    for (int i = 0; i < n; i++)
        last = a[i] = a[i + 1];
    return last;
}

int main(void) {
    int a[50];
    for (int i = 0; i < 50; i++)
        a[i] = i;
    return shift_and_add(a, 49) != 49 * 50 / 2 || shift_and_keep_last(a, 40) != 41 || a[0] != 2;
}
