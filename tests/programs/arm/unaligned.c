// target: arm
// Floats and pairs of words at odd addresses, where `vldr` and `ldrd` would fault.
#include <assert.h>
#include <string.h>

#define APART __attribute__((noinline, noipa))

typedef struct __attribute__((packed)) {
    char tag;
    double number;
    long long wide;
    struct {
        float x, y;
    } inner;
} Packed;

#pragma pack(push, 2)
typedef struct {
    short tag;
    int first, second;
    double numbers[2];
} Tight;
#pragma pack(pop)

typedef double Loose __attribute__((aligned(1)));

APART static void scale(Packed *packed, Tight *tight, Loose *loose, int index) {
    packed->number *= packed->inner.y;
    packed->wide += tight->first + tight->second;
    tight->numbers[index] += *loose;
    *loose = 0.75;
}

APART static double through_bytes(char *bytes, double number) {
    double old;
    memcpy(&old, bytes, sizeof old);
    memcpy(bytes, &number, sizeof number);
    return old * 2;
}

int main(void) {
    _Alignas(8) static char memory[128];
    Packed *packed = (Packed *)memory;
    Tight *tight = (Tight *)(memory + 40);
    *packed = (Packed){1, 1.5, 1ll << 40, {2, 4}};
    *tight = (Tight){1, 2, 3, {4, 5}};
    assert(through_bytes(memory + 81, 0.5) == 0);
    scale(packed, tight, (Loose *)(memory + 81), 1);
    assert(packed->number == 6 && packed->wide == (1ll << 40) + 5 && tight->numbers[1] == 5.5);
    assert(through_bytes(memory + 81, 0) == 1.5);
}
