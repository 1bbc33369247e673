typedef unsigned long Size;
struct S {
    const int fixed;
    int bits : 3;
} s;
struct Opaque *opaque;
int (*handlers[2])(const char *, ...);
void nothing(void);
int two(int, char *); // note: 'int two(int, char *)' is declared here

void f(Size size, double d, int *p) {
    register int quick;
    const int limit = 1; // note: 'limit' is declared here
    size + s;            // error: invalid operands to binary '+' ('Size' (aka 'unsigned long') and 'struct S')
    d % 2;               // error: invalid operands to binary '%' ('double' and 'int')
    d = &handlers;       // error: assigning to 'double' from 'int (*(*)[2])(const char *, ...)'
    limit = 2;           // error: read-only variable 'limit'
    s = s;               // error: read-only
    1 = size;            // error: not assignable
    *size;               // error: must be a pointer
    size[1];             // error: subscripted value
    p[d];                // error: not an integer
    size();              // error: not a function
    &s.bits;             // error: address of a bit-field
    &quick;              // error: register variable 'quick'
    opaque + 1;          // error: incomplete type 'struct Opaque'
    sizeof *opaque;      // error: incomplete type 'struct Opaque'
    size = nothing();    // error: void value
    (int *)d;            // error: cannot cast 'double' to 'int *'
    size ? s : 1;        // error: incompatible types 'struct S' and 'int'
    if (s)               // error: a condition must be a scalar
        two(1);          // error: too few arguments in the call: expected 2, have 1
    _Generic(d, int: 1); // error: no association for the type 'double'
}
