// Structures as values: results that overlap their operands, and sizes that no register has.
#include <assert.h>

typedef struct {
    long first, second, third;
} Large;
typedef struct {
    char bytes[7];
} Odd;

static Large global = {1, 2, 3};

static __attribute__((noinline)) Large rotate(const Large *from) {
    Large result;
    result.first = from->second;
    result.second = from->third;
    result.third = from->first;
    return result;
}

static __attribute__((noinline)) Large swap(Large value) {
    return (Large){value.second, value.first, value.third};
}

static __attribute__((noinline)) Odd reverse(Odd value) {
    return (Odd){{value.bytes[6], [6] = value.bytes[0]}};
}

static long digits(Large value) {
    return 100 * value.first + 10 * value.second + value.third;
}

static int old_style(narrow, real)
char narrow;
float real;
{ return narrow + (int)real; }

// A local array may be shared between calls only if nothing changes it.
static int tables(int index) {
    double read[4] = {0.5, 1.5};
    int assigned[2] = {1, 2}, incremented[2][2] = {{3}, {4}};
    Odd parts[2] = {{"ab"}, {"cd"}};
    assigned[index] += 10;
    incremented[index][0]++;
    parts[index].bytes[0] = (char)(parts[index].bytes[0] + 1);
    return (int)(2 * read[index] + read[index + 2]) + assigned[1] + incremented[1][0] + parts[1].bytes[0] - 'c';
}

int main(int argc, char **argv) {
    (void)argv;
    global = rotate(&global);
    Large local = global, other;
    local = rotate(&local);
    other = swap(local);
    other = swap(other);
    assert(digits(global) == 231 && digits(local) == 312 && digits(other) == 312);
    local = (Large){local.third, local.first, local.second};
    assert(digits(local) == 231 && digits(argc ? swap(local) : other) == 321 && (other = local).third == 1);
    assert(({ Large inner = {7, 8, 9}; inner; }).second == 8);
    struct {
        Odd odd;
        char after;
    } holder = {reverse((Odd){"abcdefg"}), 'z'};
    assert(holder.odd.bytes[6] == 'a' && holder.after == 'z' && reverse(holder.odd).bytes[6] == 'g');
    assert(tables(argc) == 21 && tables(argc) == 21 && tables(0) == 7);
    assert(old_style(257, 2.5) == 3);
}
