int n;
int negative[-1];        // error: negative
int variable[n];         // error: must be constant
int huge[1ull << 62];    // error: too large
void nothing[2];         // error: incomplete type 'void'
int returns(void)[2];    // error: cannot return an array
short char both;         // error: invalid combination
struct Never never;      // error: incomplete type 'struct Never'
struct Bits {
    int wide : 33;       // error: wider than its type
    float real : 1;      // error: invalid type
    int open[];          // error: must come last
    int last;
};
_Alignas(3) int odd;     // error: power of two
_Static_assert(sizeof(char) == 2, "bytes are small"); // error: static assertion failed: bytes are small
int changing = n;        // error: not a constant
int excess[1] = {1, 2};  // warning: excess elements
int outside[2] = {[2] = 1}; // error: outside the array
char text[2] = "abc";    // warning: too long
int numbers[2] = 1;      // error: list in braces
int unknown __attribute__((no_such_thing(1, +))); // warning: unknown attribute 'no_such_thing'

void f(void) {
    int local;
    static int *address = &local; // error: not a constant
}
