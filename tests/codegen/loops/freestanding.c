// flags: -O2 -ffreestanding

// function: clear
// check-not: memset
void clear(int *a, int n) {
    for (int i = 0; i < n; i++)
        a[i] = 0;
}
