// Aliases of objects, functions and other aliases, and functions that a resolver chooses at load time.
static int storage[3] = {1, 2, 3};
extern int second_name[3] __attribute__((alias("first_name")));
extern int first_name[3] __attribute__((weak, alias("storage")));

static int seven(void) {
    return 7;
}

static int (*choose(void))(void) {
    return seven;
}

int also_seven(void) __attribute__((alias("seven")));
int chosen(void) __attribute__((ifunc("choose")));
static int chosen_here(void) __attribute__((ifunc("choose")));
int (*volatile pointer)(void) = chosen;

__attribute__((noinline)) int by_tail_call(void) {
    return chosen_here();
}

int main(void) {
    second_name[1] = 20;
    if (*(volatile int *)&storage[1] != 20 || first_name[2] != 3)
        return 1;
    return also_seven() + chosen() + by_tail_call() + pointer() != 28;
}
