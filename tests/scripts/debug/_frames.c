// A function for each shape of frame. None calls the C library, so that every instruction that runs is hone's.
#include <stdarg.h>

#define OPAQUE __attribute__((noipa))

struct block {
    int words[6];
};

OPAQUE int leaf(int x) {
    return x + 1;
}

OPAQUE int touch(volatile char *bytes) {
    return bytes[0] = 1;
}

OPAQUE double half(double x) {
    return x * 0.5;
}

OPAQUE int saves_registers(int a, int b, int c) {
    int d = leaf(a);
    int e = leaf(b);
    int f = leaf(c);
    return leaf(a + d) + b * e + c * f + d;
}

OPAQUE double saves_floats(double a, double b) {
    double c = half(a);
    return half(b) * a + half(c) * b + c;
}

OPAQUE int opens_frame_late(int x, int y) {
    if (x < 0)
        return y;
    if (x == 1)
        return leaf(y) + y;
    if (x == 2)
        return saves_registers(y, x, 3) - y;
    return x ^ y;
}

OPAQUE int calls_last(int x) {
    int y = leaf(x);
    return x > 1 ? leaf(x + y) : y;
}

OPAQUE int takes_many(int a, int b, int c, int d, int e, int f, int g, int h, int i, struct block j) {
    return a + b + c + d + e + f + g + h + i + j.words[5];
}

OPAQUE int passes_many(int x) {
    struct block block = {{x, 1, 2, 3, 4, 5}};
    return takes_many(x, 2, 3, 4, 5, 6, 7, 8, leaf(x), block) + x;
}

OPAQUE struct block returns_block(int x) {
    return (struct block){{leaf(x), x, x, x, x, x}};
}

OPAQUE int grows(int size) {
    char bytes[size];
    return touch(bytes) + size;
}

OPAQUE int realigns(int x) {
    _Alignas(64) char bytes[64];
    return touch(bytes) + x;
}

OPAQUE int realigns_and_grows(int size) {
    _Alignas(64) char fixed[64];
    char bytes[size];
    return touch(fixed) + touch(bytes) + size;
}

OPAQUE int is_large(int x) {
    char bytes[30000];
    return touch(bytes) + x;
}

OPAQUE int is_variadic(int count, ...) {
    va_list list;
    va_start(list, count);
    int sum = leaf(va_arg(list, int));
    va_end(list);
    return sum + count;
}

OPAQUE int recurses(int depth) {
    return depth ? leaf(recurses(depth - 1)) * depth : 1;
}

int shared;

OPAQUE int reads_data(int x) {
    return shared + x;
}

int main(void) {
    int sum = saves_registers(1, 2, 3) + (saves_floats(2, 4) > 1);
    for (int i = -1; i < 4; i++)
        sum += opens_frame_late(i, sum);
    sum += calls_last(1) + calls_last(2) + passes_many(1) + returns_block(2).words[0];
    sum += grows(40) + realigns(1) + realigns_and_grows(40) + is_large(1);
    return sum + is_variadic(1, 2) + recurses(2) + reads_data(1) == 0;
}
