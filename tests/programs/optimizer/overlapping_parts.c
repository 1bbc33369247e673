// A union's members of different sizes and kinds share one promoted variable.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

union any {
    void *pointer;
    uint64_t word;
    uint32_t halves[2];
    uint8_t bytes[8];
    double real;
};

__attribute__((noinline)) static uint32_t low_half(void *pointer, int replace) {
    union any value = {.pointer = pointer};
    if (replace)
        value.word = 0x1122334455667788;
    value.bytes[1] = 0;
    return value.halves[0];
}

__attribute__((noinline)) static double negated(double real) {
    union any value = {.real = real}, copy;
    memcpy(&copy, &value, sizeof copy);
    copy.halves[1] ^= 0x80000000;
    return copy.real;
}

struct odd { char tag; short count; char name[7]; };

__attribute__((noinline)) static void relay(struct odd *to, const struct odd *from, int fill) {
    struct odd first = *from, second;
    memset(&second, fill, sizeof second);
    memcpy(second.name + 1, first.name + 2, 3);
    second.count = first.count + 1;
    *to = second;
}

int main(void) {
    struct odd from = {1, 2, "abcdef"}, to;
    relay(&to, &from, '-');
    if (low_half((void *)0xabcdef, 0) != 0xab00ef || low_half(0, 1) != 0x55660088 || negated(2.5) != -2.5 ||
        to.tag != '-' || to.count != 3 || memcmp(to.name, "-cde---", 7) != 0)
        abort();
    return 0;
}
