int a;        // note: previous definition is here
long a;       // error: conflicting types for 'a'
int b = 1;    // note: previous definition
int b = 2;    // error: redefinition of 'b'
int c(void);  // note: previous declaration is here, with type 'int (void)'
static int c(void); // error: a static declaration follows
int d();      // note: previous declaration
int d(char);  // error: conflicting types for 'd'
typedef int e; // note: previous declaration
int e;        // error: different kind of symbol
struct S { int x; }; // note: previous definition is here
struct S { int x; }; // error: redefinition of 'struct S'
enum E { ONE };      // note: previous declaration is here
union E *wrong;      // error: another kind of type
struct Twice {
    int x; // note: previous declaration is here
    struct { int x; }; // error: duplicate member 'x'
};
void alias(void) __attribute__((alias("absent"))); // error: not defined here

void f(int parameter) { // note: previous declaration
    int parameter;      // error: redefinition of 'parameter'
}
