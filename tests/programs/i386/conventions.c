// Calls under each convention, with the attributes and Microsoft's keywords in each place that they may take.
// target: i686
// flags: -fms-extensions
#include <stdarg.h>

#include "../x86/_check.h"

typedef struct { int a, b, c; } Triple;
typedef short Shorts __attribute__((vector_size(8)));

OPAQUE int __stdcall popped(int a, long long b, double c) { return a + b + c; }
OPAQUE __fastcall int fast(char a, Triple b, int c) { return a + b.c + c; }
OPAQUE char *__thiscall method(char *self, int offset) { return self + offset; }
OPAQUE __attribute__((regparm(3))) Triple in_registers(long long a, int b) { return (Triple){a, a >> 32, b}; }
OPAQUE Triple _stdcall returned(int a) { return (Triple){a, -a, 2 * a}; }
OPAQUE Shorts added(Shorts a, Shorts b) { return a + b; }
OPAQUE float halved(float a) { return a / 2; }

OPAQUE int __stdcall summed(int count, ...) {
    va_list list;
    va_start(list, count);
    int sum = 0;
    while (count--)
        sum += va_arg(list, int);
    va_end(list);
    return sum;
}

typedef int(__stdcall *Popped)(int, long long, double);
int(__fastcall *volatile fast_pointer)(char, Triple, int) = fast;
__stdcall int (*volatile popped_pointer)(int, long long, double) = popped;
_Static_assert(_Generic(popped, Popped: 1, int (*)(int, long long, double): 0), "");
_Static_assert(_Generic(halved, float(__cdecl *)(float): 1), "");

// Tail calls write their arguments over the function's own.
OPAQUE int difference(int a, int b, int c) { return a - b * c; }
OPAQUE int rotated(int a, int b, int c) { return difference(c, a, b); }
OPAQUE int through(int (*f)(int, int, int), int b, int c) { return f(c, b, b); }
OPAQUE int __stdcall onward(int a, long long b, double c) { return popped(b, a, c); }
OPAQUE static int odd(unsigned n, int a, int b, int c);
OPAQUE static int even(unsigned n, int a, int b, int c) { return n ? odd(n - 1, b, c, a) : a; }
OPAQUE static int odd(unsigned n, int a, int b, int c) { return n ? even(n - 1, b, c, a) : -a; }

int main(void) {
    char text[] = "abc";
    Popped pointer = HIDE(&popped);
    for (int i = 0; i < 100000; i++) { // A wrong count of popped bytes would add up.
        CHECK(pointer(1, 2, 3) == 6 && popped_pointer(i, 0, 0) == i && onward(1, 2, 4) == 7);
        CHECK(fast_pointer(1, (Triple){0, 0, 2}, 3) == 6 && *method(text, 2) == 'c' && summed(2, 3, 4) == 7);
        CHECK(in_registers(5LL << 32, 6).b == 5 && returned(i).c == 2 * i);
    }
    CHECK(added((Shorts){1, 2, 3, 4}, (Shorts){4, 4, 4, 4})[3] == 8 && halved(HIDE(3.0f)) == 1.5f);
    CHECK(rotated(2, 3, 20) == 14 && through(HIDE(&difference), 3, 20) == 11 && even(HIDE(1001), 1, 2, 3) == -3);
}
