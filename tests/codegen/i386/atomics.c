// target: i686
// flags: -O3 -fno-pic
long long ready;
int data;

// The plain load heads the longer chain, and must still wait.
// function: acquire_wide
// check: movsd\s+ready
// check: \bdata\b
int acquire_wide(int divisor) {
    int flag = (int)__atomic_load_n(&ready, __ATOMIC_ACQUIRE);
    return flag + data / divisor / divisor;
}
