// Copies and fills that are done in line touch exactly their bytes.
#include <string.h>

#include "_check.h"

static unsigned char source[300], target[300];

OPAQUE static void expect(int size, int byte) {
    for (int i = 0; i < 300; i++) {
        CHECK(target[i] == (i < 1 || i > size ? 0xee : byte < 0 ? source[i - 1] : byte));
        target[i] = 0xee;
    }
}

#define SIZE(size) \
    memcpy(target + 1, source, size), expect(size, -1), memset(target + 1, 0, size), expect(size, 0), \
        memset(target + 1, 0x9a, size), expect(size, 0x9a), memset(target + 1, HIDE(0x187), size), expect(size, 0x87)

int main(void) {
    for (int i = 0; i < 300; i++)
        source[i] = i * 7, target[i] = 0xee;
    SIZE(1), SIZE(2), SIZE(3), SIZE(5), SIZE(7), SIZE(8), SIZE(11), SIZE(15), SIZE(16), SIZE(17), SIZE(23), SIZE(31);
    SIZE(40), SIZE(255), SIZE(256), SIZE(257);
}
