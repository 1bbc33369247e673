// Each copy of an unrolled loop's body has operands of its own, also for an intrinsic that writes memory.
// target: x86_64 i686
#include <assert.h>
#include <emmintrin.h>

enum { ROWS = 99 };

__attribute__((noipa)) static void number_rows(char (*rows)[16], long count) {
    for (long i = 0; i < count; i++)
        _mm_maskmoveu_si128(_mm_set1_epi8(i), _mm_set1_epi8(-1), rows[i]);
}

int main(void) {
    static char rows[ROWS][16];
    number_rows(rows, ROWS);
    for (int i = 0; i < ROWS; i++)
        assert(rows[i][0] == i && rows[i][15] == i);
}
