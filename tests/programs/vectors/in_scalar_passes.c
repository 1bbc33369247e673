// Passes that were made for scalars meet vectors too, and must keep their lanes apart.
#include <assert.h>

#define KEPT __attribute__((noipa)) static

typedef int Ints __attribute__((vector_size(16)));
typedef short Shorts __attribute__((vector_size(8)));

KEPT Ints power(Ints base, int n) { return n ? base * power(base, n - 1) : (Ints){1, 1, 1, 1}; }
KEPT Shorts shared_bits(const Shorts *masks, int n) { return n ? masks[n] & shared_bits(masks, n - 1) : masks[0]; }

// `steady` turns out to be a constant, and then so does the sum.
KEPT void fill(Ints *sums, int n) {
    Ints steady = {-1, 7, -1, 7};
    for (int i = 0; i < n; i++) {
        sums[i] = steady + 1;
        steady &= (Ints){-1, 7, -1, 7};
    }
}

int main(void) {
    Ints cubes = power((Ints){2, 3, 4, 5}, 3);
    assert(cubes[0] == 8 && cubes[1] == 27 && cubes[2] == 64 && cubes[3] == 125);

    Shorts bits = shared_bits((Shorts[]){{3, 5, -1, 9}, {2, 7, 6, -1}}, 1);
    assert(bits[0] == 2 && bits[1] == 5 && bits[2] == 6 && bits[3] == 9);

    Ints sums[3];
    fill(sums, 3);
    assert(sums[2][0] == 0 && sums[2][1] == 8 && sums[2][2] == 0 && sums[2][3] == 8);
}
