// Forgotten headers, semicolons and braces are named, and cause no further errors.
uint32_t count; // error: did you forget to include <stdint.h>?

int allocate(void) {
    return malloc(4) != NULL; // warning: did you forget to include <stdlib.h>?
    // error@-1: did you forget to include <stddef.h>?
}

int sum(int n) {
    for (int i = 0 i < n; i++) // error: expected ';'
        n--;
    int total = n;
    return total;
}

int open_ended(int x) { // note: lack a closing '}'
    if (x) {
        return 1;
}

int following(void) { // error: nested function
    return 2;
}
