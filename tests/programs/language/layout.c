// Sizes, alignments and offsets that the System V ABI and gcc's extensions to it fix.
#include <assert.h>
#include <stddef.h>
#include <string.h>

#define HAS_LAYOUT(type, size, align) _Static_assert(sizeof(type) == (size) && _Alignof(type) == (align), #type)

// What an eight-byte number needs in a structure. By itself it is always aligned in full.
#ifdef __i386__
enum { EIGHT = 4 };
#else
enum { EIGHT = 8 };
#endif
_Static_assert(__alignof__(long long) == 8 && __alignof__(double[2]) == 8 && _Alignof(_Atomic long long) == 8, "");

HAS_LAYOUT(struct { char a; int b : 4; }, 4, 4);
#if defined __aarch64__ || defined __arm__
HAS_LAYOUT(struct { char a; int : 4; }, 4, 4);
HAS_LAYOUT(struct { char a; int : 0; char b; }, 8, 4);
HAS_LAYOUT(struct __attribute__((packed)) { char a; int : 0; char b; }, 8, 4);
#else
HAS_LAYOUT(struct { char a; int : 4; }, 2, 1);
HAS_LAYOUT(struct { char a; int : 0; char b; }, 5, 1);
#endif
HAS_LAYOUT(struct { char a : 7; short b : 10; }, 4, 2);
HAS_LAYOUT(struct __attribute__((packed)) { char a : 7; int b : 31; }, 5, 1);
HAS_LAYOUT(struct { char a; int b __attribute__((packed, aligned(2))); }, 6, 2);
HAS_LAYOUT(struct { char a; _Alignas(16) char b; }, 32, 16);
HAS_LAYOUT(union { char a[5]; int b : 3; }, 8, 4);
HAS_LAYOUT(struct {}, 0, 1);
HAS_LAYOUT(struct { char a; double rest[]; }, EIGHT, EIGHT);
HAS_LAYOUT(_Atomic struct { char a[4]; }, 4, 4);
enum __attribute__((packed)) Packed { SMALL = 200 };
enum Wide { HUGE = 1LL << 40 };
HAS_LAYOUT(enum Packed, 1, 1);
HAS_LAYOUT(enum Wide, 8, EIGHT);
HAS_LAYOUT(int __attribute__((mode(HI))), 2, 2);

#pragma pack(push, outer, 2)
HAS_LAYOUT(struct { char a; long long b; }, 10, 2);
#pragma pack(push, 1)
HAS_LAYOUT(struct { char a : 7; int b : 31; }, 5, 1);
#pragma pack(pop, outer)
HAS_LAYOUT(struct { char a; int b; }, 8, 4);

typedef int Loose __attribute__((aligned(1)));
HAS_LAYOUT(struct { char a; Loose b; }, 5, 1);

// A typedef made before the structure is complete follows it.
typedef const struct Late Late;
struct Late {
    int a;
    struct {
        short b, c[3];
    };
};
_Static_assert(sizeof(Late) == 12 && offsetof(Late, c[2]) == 10, "");

struct Rows {
    int count;
    struct {
        short key, value;
    } rows[2], grid[2][2];
};
_Static_assert(offsetof(struct Rows, rows->value) == 6 && offsetof(struct Rows, grid[1]->value) == 22, "");

int main(void) {
    static const struct __attribute__((packed)) {
        unsigned a : 3, b : 30, c : 7;
    } bits = {5, 1 << 29 | 1, 0x41};
    assert(!memcmp(&bits, "\x0d\0\0\0\x83", 5));

    // A bit-field wider than int is computed in its own width.
    struct {
        unsigned long long wide : 40;
        unsigned narrow : 31;
    } value = {1ull << 39, 0};
    assert(value.wide << 1 == 0 && value.narrow - 1 < 0);
}
