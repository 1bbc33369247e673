// target: arm
// The space of an alloca lies between the locals and the stack arguments, here an odd number of words.
#include <string.h>

__attribute__((noipa)) static int fill(char *bytes, int size, int a, int b, int byte) {
    memset(bytes, byte, (size_t)size);
    return a + b;
}

int main(int count, char **arguments) {
    volatile int first = 1, second = 2, third = 3;
    char bytes[count * 8];
    return fill(bytes, count * 8, 0, 0, 0xff) || first + second + third != 6 || !arguments;
}
