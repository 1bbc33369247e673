// Merged loads and stores give what the single ones would, where memory overlaps too.
#include <string.h>

#define APART __attribute__((noinline))
typedef unsigned char Byte;

APART static unsigned signed_parts(const signed char *p) {
    return (unsigned)p[0] | (unsigned)p[1] << 8;
}

APART static unsigned with_carry(const Byte *p, const unsigned short *q) {
    return ((unsigned)*q + (p[0] << 8)) >> 8;
}

APART static unsigned long long middle(const Byte *p) {
    return (unsigned long long)p[1] << 40 | (unsigned long long)p[2] << 32;
}

APART static unsigned three(const Byte *p) {
    return p[0] << 16 | p[1] << 8 | p[2];
}

APART static unsigned short swap_high(unsigned x) {
    return (unsigned short)((x >> 24) | (x >> 8 & 0xff00));
}

APART static unsigned changed_meanwhile(const Byte *p, Byte *q) {
    unsigned low = p[0];
    *q = 9;
    return low | p[1] << 8;
}

APART static int read_meanwhile(Byte *p, const Byte *q) {
    p[0] = 1;
    int seen = *q;
    p[1] = 2;
    return seen;
}

APART static void put_mixed(Byte *p, unsigned long long x) {
    p[3] = (Byte)(x >> 8);
    p[2] = (Byte)(x >> 16);
    p[0] = (Byte)(x >> 48);
    p[1] = (Byte)(x >> 56);
    p[4] = 7;
    p[5] = 0xff;
    p[4] = 0x80;
}

int main(void) {
    Byte bytes[6] = {0x81, 2, 3, 4};
    unsigned short half = 0xff00;
    if (signed_parts((signed char *)bytes) != 0xffffff81 || with_carry(bytes, &half) != 0x180)
        return 1;
    if (middle(bytes) != 0x020300000000 || three(bytes) != 0x810203 || swap_high(0x11223344) != 0x2211)
        return 2;
    if (changed_meanwhile(bytes, bytes + 1) != 0x981 || read_meanwhile(bytes, bytes) != 1)
        return 3;
    put_mixed(bytes, 0x8877665544332211);
    return memcmp(bytes, "\x77\x88\x33\x22\x80\xff", 6) != 0;
}
