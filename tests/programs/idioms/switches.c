// Lookups and switches made of comparisons agree with tables written out, inside the cases and around them.
#include <limits.h>
#include <string.h>

#define APART __attribute__((noinline))

APART static const char *describe(signed char x, double *weight, long *size, int other) {
    const char *name = "none";
    double w = 0;
    long s = other;
    switch (x) {
    case -2:
        name = "a", w = 0.5, s = -200;
        break;
    case -1 ... 0:
        name = "b", w = -1, s = 40000;
        break;
    case 1:
        name = &"xc"[1], w = 2, s = 0;
        break;
    case 2:
        name = 0, w = 3, s = 1;
    }
    *weight = w;
    *size = s;
    return name;
}

APART static int with_gaps(long x, int otherwise) {
    switch (x) {
    case LONG_MAX - 5:
        return 255;
    case LONG_MAX - 3:
        return 128;
    case LONG_MAX - 1:
        return 3;
    case LONG_MAX:
        return 4;
    }
    return otherwise;
}

APART static int filled(unsigned x) {
    switch (x) {
    case 1:
        return -128;
    case 3:
        return 127;
    case 4:
        return 128;
    case 8:
        return 5;
    }
    return 7;
}

APART static int classify(int c, int count) {
    if (c == 100)
        count = -count;
    else if (c == 3 || c == 9 || c == -4 || c == 3 || c == 40)
        count += 2;
    else if (c != 11 && c != 13 && c != 20)
        count = 0;
    return count;
}

int main(void) {
    static const char *const names[] = {"none", "a", "b", "b", "c", 0, "none"};
    static const double weights[] = {0, 0.5, -1, -1, 2, 3, 0};
    static const long sizes[] = {77, -200, 40000, 40000, 0, 1, 77};
    static const int gaps[] = {4, 3, -1, 128, -1, 255, -1};
    static const int fills[] = {7, 7, -128, 7, 127, 128, 7, 7, 7, 5, 7};
    for (int i = 0; i < 7; i++) {
        double weight;
        long size;
        const char *name = describe((signed char)(i - 3), &weight, &size, 77);
        if (weight != weights[i] || size != sizes[i] || (names[i] ? strcmp(name, names[i]) : name != 0))
            return 1;
        if (with_gaps(LONG_MAX - i, -1) != gaps[i] || with_gaps(LONG_MIN + i, -1) != -1)
            return 2;
    }
    for (int i = 0; i < 11; i++)
        if (filled((unsigned)i - 1) != fills[i])
            return 3;
    for (int c = -70; c < 120; c++) {
        int expected = c == 100 ? -5 : memchr("\3\11\374\50", c, 4) ? 7 : memchr("\13\15\24", c, 3) ? 5 : 0;
        if (classify(c, 5) != expected)
            return 4;
    }
    return 0;
}
