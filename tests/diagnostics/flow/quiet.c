// flags: -O2 -Wall -Wextra -Werror
// Code that gcc finds no fault with.
#define SMALL_CASES(x) \
    case 1: \
        x++; \
        /* fall through */ \
    case 2: \
        x++; \
        break;
#define ALL_CASES(x) SMALL_CASES(x)

int unknown(void);
__attribute__((unused)) static int never_called(void);

int remark_in_macro(int x) {
    switch (x) { ALL_CASES(x) }
    return x + (int)sizeof never_called();
}

int every_value(_Bool flag) {
    switch (flag) {
    case 0:
        return 1;
    case 1:
        return 2;
    }
}

int either_sign(int x) {
    int result;
    if (x > 0)
        result = unknown();
    else if (x <= 0)
        result = 2;
    return result;
}

static inline int dropped(int x) {
    if (x)
        return 1;
}

__attribute__((unused, noreturn)) static void also_dropped(void) {
}
