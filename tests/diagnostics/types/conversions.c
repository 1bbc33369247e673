// flags: -Wall -Wno-unused -Wcast-qual
void take(char *text); // note: is declared here

int *f(const char *constant, unsigned *other, long number, int *p) {
    take(constant);        // warning: passing 'const char *' to a parameter of type 'char *' discards the 'const' qualifier
    p = other;             // warning: differ in signedness
    p = &number;           // warning: assigning to 'int *' from 'long *' mixes incompatible pointer types
    number = p;            // warning: makes an integer from a pointer
    char c = (char)p;      // warning: cast from a pointer to an integer of another size
    p = (int *)c;          // warning: cast to a pointer from an integer of another size
    (char *)constant;      // warning: discards qualifiers
    c = p == &number;      // warning: distinct pointer types
    c = p == 1;            // warning: between a pointer and an integer
    c = 300;               // warning: changes the value from 300 to 44
    c = 255;
    number = 2147483647 + 1; // warning: integer overflow
    number = 0 && 1 / 0;
    number /= 0;           // warning: division by zero
    number = 1 << 32;      // warning: shift count
    struct {
        unsigned two : 2;
    } bits = {4}; // warning: from 4 to 0
    return number; // warning: returning 'long' from a function with result type 'int *' makes a pointer
}
