#include "driver.h"
#include "tommath.h"

static void randomize(mp_int *number, size_t size)
{
    unsigned char bytes[512];
    for (size_t i = 0; i < size; i++)
        bytes[i] = next_random() | (i == size - 1);
    require(mp_from_ubin(number, bytes, size) == MP_OKAY);
}

int main(void)
{
    static char digits[4096];
    mp_int base, exponent, modulus, result;
    require(mp_init_multi(&base, &exponent, &modulus, &result, NULL) == MP_OKAY);
    for (int round = 0; round < 120; round++) {
        randomize(&base, 256);
        randomize(&exponent, 128);
        randomize(&modulus, 64 << round % 4);
        require(mp_exptmod(&base, &exponent, &modulus, &result) == MP_OKAY);
        require(mp_lcm(&result, &base, &result) == MP_OKAY);
        require(mp_to_radix(&result, digits, sizeof digits, NULL, 10) == MP_OKAY);
        mix_bytes(digits, strlen(digits));
    }
    return report();
}
