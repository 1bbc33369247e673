// Each mistake gives one error, and what follows it is still checked.
struct Point {
    int x y; // error: expected ';' before 'y'
    int z;
};
enum Colour { RED GREEN, BLUE }; // error: expected '}' before 'GREEN'
int table[] = {1, 2 3, {4}};     // error: expected '}' before '3'

int broken(int a int b) { // error: expected ')' before 'int'
    return a + b;
}

int f(struct Point *p, int n) {
    int a = 1 // error: expected ';'
    int b = (a + ; // error: expected an expression before ';'
    if (a b) { // error: expected ')' before 'b'
        a++;
    } else {
        b++;
    }
    for (a = 0 0; a < n; a++) // error: expected ';' before '0'
        b++;
    b++;
    else b--; // error: 'else' has no 'if'
    return p->y + p->z + b + missing + missing; // error: use of undeclared identifier 'missing'
}
} // error: '}' closes nothing

sise_t length(void); // error: unknown type name 'sise_t'
sise_t again;
Point *origin; // error: did you mean 'struct Point'?

int g(void) {
    if (1) {
        return 0; // error: expected '}' at end of input
