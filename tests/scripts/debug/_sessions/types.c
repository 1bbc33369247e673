// Every kind of type, and static variables.
// options: -O0 -g
// options: -Og -gdwarf-4
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint32_t Count;
typedef const char *Text;
typedef float Lanes __attribute__((vector_size(16)));
typedef int Compare(const void *, const void *);
enum color { RED, GREEN = -4, BLUE = 100 };
enum { ONLY_A_CONSTANT = 77 };
struct hidden;
struct only_cast {
    int inside;
};

struct node {
    struct node *next;
    unsigned low : 3;
    int high : 9;
    union {
        short half;
        unsigned char bytes[2];
    };
    struct {
        long long wide;
    } inner;
    char tail[];
};

struct __attribute__((packed)) tight {
    char first;
    int second;
};

struct big {
    int words[12];
};

int global = 5;
static const volatile short never_used = -6;
static Text names[] = {"one", "two"};
_Thread_local int own = 7;
static _Thread_local int private_own = 8;
struct hidden *opaque;
int (*variadic)(const char *, ...);
int (*unprototyped)();
Compare *comparison;

__attribute__((noinline)) int arrays(int rows, int columns, int given[rows][columns], struct big big) {
    int line[columns];
    long grid[rows][columns];
    for (int i = 0; i < rows * columns; i++)
        grid[i / columns][i % columns] = line[i % columns] = given[i / columns][i % columns];
    return line[0] + (int)grid[0][0] + big.words[0]; // @arrays
}

int main(void) {
    static int calls = 9;
    bool truth = true;
    signed char tiny = -3;
    unsigned long long huge = 18446744073709551615u;
    float single = 1.5f;
    double twice = -2.25;
    long double longest = 3.125L;
    _Complex double both = __builtin_complex(1.0, 2.0);
    _Atomic int shared = 10;
    Count count = 11;
    enum color color = GREEN;
    Lanes lanes = {1, 2, 3, 4};
    struct node node = {&node, 5, -200, {0x0201}, {1234567890123}};
    struct tight tight = {'a', 123456};
    int matrix[2][3] = {{1, 2, 3}, {4, 5, 6}};
    int *restrict pointer = &global;
    void *plain = &matrix[1][0];
    int sum = ((struct only_cast *)plain)->inside + ONLY_A_CONSTANT + own + private_own + *names[0];
    {
        struct local {
            int member;
        } global = {12};
        enum { RED = 55 };
        sum += global.member + RED; // @inner
    }
    sum += arrays(2, 3, matrix, (struct big){{[11] = 13}}); // @outer
    return sum + calls == 0;
}

// gdb: break @inner
// gdb: break @outer
// gdb: break @arrays
// gdb: continue
// gdb: print global
// shows: = \{member = 12\}
// gdb: print (int)RED
// shows: = 55$
// gdb: ptype struct local
// shows: int member;
// gdb: continue
// gdb: print global
// shows: = 5$
// gdb: info locals
// shows: ^truth = true$
// shows: ^tiny = -3 
// shows: ^huge = 18446744073709551615$
// shows: ^single = 1.5$
// shows: ^twice = -2.25$
// shows: ^longest = 3.125$
// shows: ^both = 1 \+ 2i$
// shows: ^shared = 10$
// shows: ^count = 11$
// shows: ^color = GREEN$
// shows: ^lanes = \{1, 2, 3, 4\}$
// shows: ^node = \{next = 0x\w+, low = 5, high = -200, \{half = 513, bytes = "\\001\\002"\}, inner = \{wide = 1234567890123\}, tail = 
// shows: ^tight = \{first = 97 'a', second = 123456\}$
// shows: ^matrix = \{\{1, 2, 3\}, \{4, 5, 6\}\}$
// shows: ^pointer = 0x\w+ <global>$
// shows: ^calls = 9$
// lacks: optimized out
// gdb: whatis Count
// shows: = uint32_t$
// gdb: whatis pointer
// shows: = int \* restrict$
// gdb: whatis never_used
// shows: = const volatile short$
// gdb: print never_used
// shows: = -6$
// gdb: print names
// shows: "one", 0x\w+ "two"
// gdb: print *(struct only_cast *)plain
// shows: inside = 4
// gdb: print (int)ONLY_A_CONSTANT
// shows: = 77$
// gdb: ptype opaque
// shows: incomplete type
// gdb: whatis variadic
// shows: = int \(\*\)\(const char \*, \.\.\.\)$
// gdb: whatis unprototyped
// shows: = int \(\*\)\(\)$
// gdb: ptype comparison
// shows: = int \(\*\)\(const void \*, const void \*\)$
// gdb: whatis main
// shows: = int \(void\)$
// gdb: continue
// shows: arrays \(rows=2, columns=3, given=0x\w+, big=\.\.\.\)
// gdb: info locals
// shows: ^line = \{4, 5, 6\}$
// shows: ^grid = \{\{1, 2, 3\}, \{4, 5, 6\}\}$
// gdb: print *given
// shows: = \{1, 2, 3\}$
// gdb: print big.words[11]
// shows: = 13$
// gdb: print main::calls
// shows: = 9$
// host only
// gdb: print own * 10 + private_own
// shows: = 78$
