// The operations on 128-bit integers that are too long to be inline.
#include "support/wide.h"

Wide wide_shift_left(Wide a, unsigned count) {
    if (count >= 64)
        return (Wide){0, count < WIDE_BITS ? a.low << (count - 64) : 0};
    if (count == 0)
        return a;
    return (Wide){a.low << count, a.high << count | a.low >> (64 - count)};
}

Wide wide_shift_right(Wide a, unsigned count, bool is_signed) {
    if (is_signed && wide_is_negative(a))
        return wide_not(wide_shift_right(wide_not(a), count, false));
    if (count >= 64)
        return (Wide){count < WIDE_BITS ? a.high >> (count - 64) : 0, 0};
    if (count == 0)
        return a;
    return (Wide){a.low >> count | a.high << (64 - count), a.high >> count};
}

Wide wide_product(uint64_t a, uint64_t b) {
    uint64_t a_low = (uint32_t)a, a_high = a >> 32;
    uint64_t b_low = (uint32_t)b, b_high = b >> 32;
    uint64_t first_cross = a_high * b_low + (a_low * b_low >> 32);
    uint64_t second_cross = a_low * b_high + (uint32_t)first_cross;
    return (Wide){a * b, a_high * b_high + (first_cross >> 32) + (second_cross >> 32)};
}

Wide wide_multiply(Wide a, Wide b) {
    Wide product = wide_product(a.low, b.low);
    product.high += a.low * b.high + a.high * b.low;
    return product;
}

Wide wide_multiply_high(Wide a, Wide b) {
    Wide first_cross = wide_add(wide_product(a.high, b.low), wide_from_unsigned(wide_product(a.low, b.low).high));
    Wide second_cross = wide_add(wide_product(a.low, b.high), wide_from_unsigned(first_cross.low));
    Wide carries = wide_add(wide_from_unsigned(first_cross.high), wide_from_unsigned(second_cross.high));
    return wide_add(wide_product(a.high, b.high), carries);
}

static Wide divide_unsigned(Wide a, Wide b) {
    if ((a.high | b.high) == 0)
        return wide_from_unsigned(a.low / b.low);
    Wide quotient = {0, 0};
    for (int shift = (int)wide_leading_zeros(b) - (int)wide_leading_zeros(a); shift >= 0; shift--) {
        Wide multiple = wide_shift_left(b, (unsigned)shift);
        quotient = wide_add(quotient, quotient);
        if (!wide_less(a, multiple, false)) {
            a = wide_subtract(a, multiple);
            quotient.low |= 1;
        }
    }
    return quotient;
}

Wide wide_divide(Wide a, Wide b, bool is_signed) {
    bool a_is_negative = is_signed && wide_is_negative(a);
    bool b_is_negative = is_signed && wide_is_negative(b);
    Wide quotient = divide_unsigned(a_is_negative ? wide_negate(a) : a, b_is_negative ? wide_negate(b) : b);
    return a_is_negative != b_is_negative ? wide_negate(quotient) : quotient;
}

Wide wide_remainder(Wide a, Wide b, bool is_signed) {
    return wide_subtract(a, wide_multiply(wide_divide(a, b, is_signed), b));
}

unsigned wide_leading_zeros(Wide a) {
    if (a.high)
        return 63 - floor_log2(a.high);
    return a.low ? 127 - floor_log2(a.low) : WIDE_BITS;
}

unsigned wide_trailing_zeros(Wide a) {
    if (a.low)
        return (unsigned)__builtin_ctzll(a.low);
    return a.high ? 64 + (unsigned)__builtin_ctzll(a.high) : WIDE_BITS;
}

unsigned wide_population_count(Wide a) {
    return (unsigned)(__builtin_popcountll(a.low) + __builtin_popcountll(a.high));
}

char *wide_to_text(Wide a, bool is_signed, char text[WIDE_TEXT_SIZE]) {
    const Wide ten = {10, 0};
    bool is_negative = is_signed && wide_is_negative(a);
    Wide rest = is_negative ? wide_negate(a) : a;
    char *start = text + WIDE_TEXT_SIZE;
    *--start = '\0';
    do {
        Wide quotient = divide_unsigned(rest, ten);
        *--start = (char)('0' + (rest.low - quotient.low * 10));
        rest = quotient;
    } while (!wide_is_zero(rest));
    if (is_negative)
        *--start = '-';
    return start;
}
