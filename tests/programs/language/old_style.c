// C as it was before prototypes.
// flags: -std=gnu89 -w
#include <assert.h>

static counter = 2;
double exact(float, char);

scale(value, factor, unmentioned) register short value;
float factor;
{ return value * factor + unmentioned; }

double exact(a, b)
float a;
char b;
{ return a + b; }

main() {
    assert(scale(65536 + 4, 1.5, counter) == 8);
    assert(exact(0.5f, 2) == 2.5 && later(3) == 4);
    if (sizeof(enum { INNER = 5 }))
        counter++;
    assert(INNER == 5);
    return 0;
}

later(x) { return x + 1; }
