#include "preprocess/number.h"

#include "preprocess/unicode.h"

static void add_wide_digit(Number *number, unsigned digit) {
    Wide radix = wide_from_unsigned(number->radix), scaled = wide_multiply(number->value, radix);
    number->is_huge |= !wide_is_zero(wide_multiply_high(number->value, radix));
    number->value = wide_add(scaled, wide_from_unsigned(digit));
    number->is_huge |= wide_less(number->value, scaled, false);
}

// Takes decimal digits whatever the radix: 09.5 is a floating constant.
static const char *read_digits(Number *number, const char *p, const char *end) {
    enum { SAFE_BITS = 59 }; // Another digit still fits the low word.
    for (; p < end; p++) {
        unsigned digit = digit_value(*p);
        if (*p == '\'')
            continue;
        if (digit >= MAX(number->radix, 10u))
            break;
        number->largest_digit = (uint8_t)MAX(number->largest_digit, digit);
        if (LIKELY(!number->value.high && !(number->value.low >> SAFE_BITS)))
            number->value.low = number->value.low * number->radix + digit;
        else
            add_wide_digit(number, digit);
    }
    return p;
}

static bool read_suffix(Number *number, const char *p, const char *end) {
    for (; p < end; p++) {
        bool has_size = number->long_count || number->is_bit_precise;
        if (lower_case(*p) == 'u' && !number->is_unsigned) {
            number->is_unsigned = true;
        } else if (lower_case(*p) == 'l' && !has_size) {
            number->long_count = 1 + (p + 1 < end && p[1] == p[0]);
            p += number->long_count - 1;
        } else if (end - p >= 2 && (!memcmp(p, "wb", 2) || !memcmp(p, "WB", 2)) && !has_size) {
            number->is_bit_precise = true;
            p++;
        } else if (is_imaginary_suffix(*p) && !number->is_imaginary) {
            number->is_imaginary = true;
        } else {
            return false;
        }
    }
    return true;
}

Number scan_integer(const Token *token) {
    const char *digits = token->text, *end = digits + token_length(token);
    Number number = {.radix = *digits == '0' ? 8 : 10};
    if (end - digits > 2 && *digits == '0' && (lower_case(digits[1]) == 'x' || lower_case(digits[1]) == 'b')) {
        number.radix = lower_case(digits[1]) == 'x' ? 16 : 2;
        digits += 2;
    }
    const char *rest = read_digits(&number, digits, end);
    number.suffix = rest == digits ? token->text + 1 : rest;
    if (rest < end && number.radix != 2 && (*rest == '.' || lower_case(*rest) == (number.radix == 16 ? 'p' : 'e')))
        number.form = NUMBER_FLOATING;
    else if (number.largest_digit >= number.radix)
        number.form = NUMBER_BAD_DIGIT;
    else if (!read_suffix(&number, number.suffix, end))
        number.form = NUMBER_BAD_SUFFIX;
    return number;
}
