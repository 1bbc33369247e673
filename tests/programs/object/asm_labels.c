// The short block that ends a function is usually copied for each jump to it, which would define the label twice.
__attribute__((noinline)) static int before_return(int x) {
    if (x > 3)
        x = x * x ^ 77;
    else
        x += 500 / x;
    __asm__ volatile("returns_here:");
    return x;
}

int main(void) {
    volatile int small = 2, large = 4;
    return before_return(small) != 252 || before_return(large) != 93;
}
