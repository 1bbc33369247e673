// flags: -Wall -Wextra
enum Colour { RED, GREEN, BLUE };
void need(int *p) __attribute__((nonnull));
void join(const char *first, ...) __attribute__((sentinel));
int cells[4];

int f(int i, unsigned u, unsigned char byte, enum Colour colour, char *text) {
    if (i = 1)          // warning: assignment is used as a condition
        u += i & 1 == 1; // warning: parentheses around '==' within '&'
    u += i || u && byte; // warning: parentheses around '&&' within '||'
    u += 1 << i + 1;    // warning: parentheses around '+' within '<<'
    u += i < u;         // warning: different signedness: 'int' and 'unsigned int'
    u += byte < u || (i & 7) < u || 3 < u || byte + 1 < u;
    u += (i > 0 ? i : 0) < u || i * i < u;
    u += (byte ? i : 0) < u; // warning: different signedness
    u += !i == 2;       // warning: '!' applies only to the left side
    u += text == "a";   // warning: string literal
    u += cells[*text];  // warning: subscript has type 'char'
    join("a", "b"); // warning: do not end with a null pointer
    join("a", (char *)0);
    need(&cells[4]);
    need(0);            // warning: argument 1 is null
    if (f)              // warning: always true
        ;               // warning: is empty
    if (i)              // warning: add braces
        if (u)
            i++;
        else
            i--;
    switch (colour) {   // warning: does not handle the enumerator 'BLUE'
    case 7: // warning: not in 'enum Colour'
    case RED ... GREEN:
        return;         // warning: should return a value
    }
    return i;
}

int *g(int array[4]) {
    int local = sizeof array; // warning: array parameter 'array'
    return &local;            // warning: address of its local 'local'
}
