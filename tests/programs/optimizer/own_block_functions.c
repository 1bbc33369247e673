// The compiler's own calls of memset reach a `static` one, so that must stay fit for any arguments; and a `static`
// memmove may mean anything.
#include <assert.h>
#include <stddef.h>

__attribute__((noinline)) static void *memset(void *to, int byte, size_t size) {
    for (volatile char *at = to; size--; at++)
        *at = byte;
    return to;
}

static int moves;

__attribute__((unused)) static void memmove(void) { moves++; }

typedef struct {
    char bytes[4000];
} Block;

__attribute__((noipa)) static void clear(Block *block) { *block = (Block){0}; }

__attribute__((noipa)) static void shift(int *numbers, int count) {
    for (int i = 0; i < count; i++)
        numbers[i] = numbers[i + 1];
}

int main(void) {
    static Block block;
    memset(&block, 3, 40);
    assert(block.bytes[39] == 3);
    clear(&block);
    assert(block.bytes[39] == 0);

    int numbers[] = {1, 2, 3, 4, 5};
    shift(numbers, 4);
    assert(numbers[0] == 2 && numbers[3] == 5 && moves == 0);
}
