// They are (1 + n/16) * 2^e, for n from 0 to 15 and e from -3 to 4, and their negatives.
#include "target/vfp_immediate.h"

int vfp_immediate_field(uint64_t bits, unsigned size) {
    unsigned fraction_bits = size == 8 ? 52 : 23;
    unsigned exponent_bits = size == 8 ? 11 : 8;
    int64_t exponent =
        (int64_t)(bits >> fraction_bits & low_mask(exponent_bits)) - (int64_t)low_mask(exponent_bits - 1);
    if ((size != 4 && size != 8) || bits & low_mask(fraction_bits - 4) || exponent < -3 || exponent > 4)
        return VFP_NO_FIELD;
    return (int)((bits >> (8 * size - 1) & 1) << 7 | ((uint64_t)(exponent - 1) & 7) << 4 |
                 (bits >> (fraction_bits - 4) & 15));
}

// Every such number is a multiple of 1/128, so seven decimals are exact.
void print_vfp_immediate(Buffer *out, uint64_t bits, unsigned size) {
    enum { DECIMALS_PER_UNIT = 10000000 / 128 };
    unsigned field = (unsigned)vfp_immediate_field(bits, size);
    unsigned units = (16 + (field & 15)) << ((field >> 4 & 7) ^ 4);
    buffer_format(out, "%s%u.%07u", field >> 7 ? "-" : "", units / 128, units % 128 * DECIMALS_PER_UNIT);
    while (out->bytes[out->size - 1] == '0' && out->bytes[out->size - 2] != '.')
        out->size--;
}
