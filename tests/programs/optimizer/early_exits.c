// What the optimizer adds at the end of a block does not run if `asm goto` has left it before.
#include <assert.h>

#if defined __x86_64__ || defined __i386__
#define JUMP "jmp"
#else
#define JUMP "b"
#endif

typedef union {
    int whole;
    short halves[2];
} Word;

__attribute__((noipa)) static int upper_half(Word *word, int number) {
    word->whole = number * 3;
    __asm__ goto(JUMP " %l0" : : : : taken);
    return -1;
taken:
    return word->halves[1];
}

int main(void) {
    Word word;
    assert(upper_half(&word, 0x50000) == 15);
}
