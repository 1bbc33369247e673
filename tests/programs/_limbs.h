// Integers of 160 bits in two's complement, computed 16 bits at a time: a reference that needs nothing of wide types.
#include <string.h>

enum { LIMB_COUNT = 10 };

typedef struct {
    unsigned short at[LIMB_COUNT];
} Limbs;

// Of a variable of any integer type.
#define LIMBS(variable) limbs_of(&(variable), sizeof(variable), (__typeof__(variable))-1 < 1)

static Limbs limbs_of(const void *bytes, size_t size, int is_signed) {
    Limbs result;
    memset(&result, is_signed && ((const signed char *)bytes)[size - 1] < 0 ? 0xff : 0, sizeof result);
    memcpy(&result, bytes, size);
    return result;
}

static unsigned long long limbs_low(Limbs a) {
    unsigned long long low;
    memcpy(&low, &a, sizeof low);
    return low;
}

static int limbs_equal(Limbs a, Limbs b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

__attribute__((noinline)) static Limbs limbs_add(Limbs a, Limbs b) {
    for (unsigned i = 0, carry = 0; i < LIMB_COUNT; i++, carry >>= 16)
        a.at[i] = carry += a.at[i] + b.at[i];
    return a;
}

__attribute__((noinline)) static Limbs limbs_sub(Limbs a, Limbs b) {
    for (unsigned i = 0, carry = 1; i < LIMB_COUNT; i++, carry >>= 16)
        a.at[i] = carry += a.at[i] + (b.at[i] ^ 0xffff);
    return a;
}

__attribute__((noinline)) static Limbs limbs_mul(Limbs a, Limbs b) {
    Limbs product = {0};
    for (unsigned i = 0; i < LIMB_COUNT; i++)
        for (unsigned j = 0, carry = 0; i + j < LIMB_COUNT; j++, carry >>= 16)
            product.at[i + j] = carry += product.at[i + j] + (unsigned)a.at[i] * b.at[j];
    return product;
}
