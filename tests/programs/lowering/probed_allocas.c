// flags: -fstack-clash-protection
// An alloca of several pages takes them one at a time, also when the optimizer knows its size.
#include <string.h>

__attribute__((noinline)) static int last_of(char *bytes, int size) {
    memset(bytes, 7, (size_t)size);
    return bytes[size - 1];
}

static int with_array(int size) {
    char bytes[size];
    return last_of(bytes, size);
}

int main(int count, char **arguments) {
    return with_array(10000) + with_array(count * 9000) != 14 || !arguments;
}
