// The size of a variable-length array is evaluated once, where its declarator stands.
#include <assert.h>

static int sum(int rows, int columns, int cells[rows][columns]) {
    columns = 0;
    return (int)(sizeof *cells / sizeof **cells) * 100 + cells[rows - 1][2];
}

static int bump(int n, char unused[n++]) {
    (void)unused;
    return n;
}

int main(void) {
    int n = 3;
    typedef int Row[n++];
    Row grid[2], *row = grid;
    assert(n == 4 && sizeof(Row) == 3 * sizeof(int) && sizeof grid == 2 * sizeof(Row));
    row[1][2] = 7;
    assert(sum(2, 3, grid) == 307 && &grid[1] - row == 1 && bump(1, 0) == 2);

    assert(sizeof(char[n++]) == 4 && n == 5);
    assert(sizeof *row++ == sizeof(Row) && row == grid + 1);
    assert((char *)((char(*)[n])grid + 1) == (char *)grid + 5);
    __typeof__(grid) same;
    assert(sizeof same == sizeof grid);

    // Each round frees its array, or the stack would run out.
    for (int i = 0; i < 100000; i++) {
        volatile char block[n * 1000];
        block[0] = 1;
        if (block[0])
            continue;
    }
}
