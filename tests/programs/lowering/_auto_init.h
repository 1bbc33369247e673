// Variables with no initializer hold the EXPECTED byte, each time that their declarations are reached.
#include <assert.h>
#include <string.h>

static __attribute__((noinline)) void check_and_soil(void *object, size_t size, int expected) {
    for (size_t i = 0; i < size; i++)
        assert(((unsigned char *)object)[i] == expected);
    memset(object, 0x55, size);
}

int main(int argc, char **argv) {
    (void)argv;
    for (int i = 0; i < 2; i++) {
        unsigned char scalar;
        long array[20];
        char variable[argc + 30];
        struct {
            char small;
            long large;
        } padded = {i - i, 0};
        assert(scalar == EXPECTED);
        scalar = 1;
        check_and_soil(array, sizeof array, EXPECTED);
        check_and_soil(variable, sizeof variable, EXPECTED);
        check_and_soil(&padded, sizeof padded, 0);
    }
}
