// An address that few iterations compute cannot end the loop: stepped in all of them, it would come round in 32 bits.
#include <assert.h>

typedef struct {
    unsigned first;
    char rest[(1 << 20) - sizeof(unsigned)];
} Page;

__attribute__((noipa)) static unsigned scramble(const Page *pages, int count) {
    unsigned state = 1, sum = 0;
    for (int i = 0; i < count; i++) {
        if (state < 5)
            sum += pages[i].first;
        state = state > 1000 ? 7 : state * 3;
        sum += state >= 1;
    }
    return sum;
}

int main(void) {
    static Page pages[2];
    pages[1].first = 100;
    assert(scramble(pages, 5000) == 5100);
}
