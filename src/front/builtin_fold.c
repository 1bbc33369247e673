// The values of builtins whose arguments are constant.
#include "front/builtin_table.h"

#include "ir/ops.h"
#include "support/elementary.h"

enum { MOST_ARGUMENTS = 6 };

static bool give_integer(const Expr *call, Wide value, Constant *result) {
    *result = (Constant){CONSTANT_INTEGER, .bits = wide_extend(value, call->type->bits, !call->type->is_unsigned)};
    return true;
}

static bool give_int(const Expr *call, int64_t value, Constant *result) {
    return give_integer(call, wide_from_signed(value), result);
}

static bool evaluate_arguments(Context *context, const Expr *call, uint32_t count, Constant *values) {
    for (uint32_t i = 0; i < count; i++) {
        const Expr *argument = call->arguments[i];
        if (!evaluate_constant(context, argument, &values[i]) ||
            (values[i].kind == CONSTANT_ADDRESS && !is_pointer(argument->type)))
            return false;
    }
    return true;
}

// ---- Integers ----

static Wide swap_bytes(Wide value, unsigned bits) {
    Wide swapped = {__builtin_bswap64(value.high), __builtin_bswap64(value.low)};
    return wide_shift_right(swapped, WIDE_BITS - bits, false);
}

static bool fold_bits(const Expr *call, Wide value, Constant *result) {
    unsigned bits = call->arguments[0]->type->bits;
    Wide pattern = wide_extend(value, bits, false);
    switch (call->builtin) {
    case BUILTIN_ABS:
        return give_integer(call, wide_is_negative(value) ? wide_negate(value) : value, result);
    case BUILTIN_CLZ:
        return give_int(call, wide_leading_zeros(pattern) - (WIDE_BITS - bits), result);
    case BUILTIN_CTZ:
        return give_int(call, MIN(wide_trailing_zeros(pattern), bits), result);
    case BUILTIN_CLRSB:
        return give_int(call,
                        wide_leading_zeros(wide_is_negative(value) ? wide_not(value) : value) - (WIDE_BITS - bits) - 1,
                        result);
    case BUILTIN_FFS:
        return give_int(call, wide_is_zero(value) ? 0 : wide_trailing_zeros(value) + 1, result);
    case BUILTIN_POPCOUNT:
        return give_int(call, wide_population_count(pattern), result);
    case BUILTIN_PARITY:
        return give_int(call, wide_population_count(pattern) & 1, result);
    default:
        return give_integer(call, swap_bytes(pattern, bits), result);
    }
}

typedef struct {
    Wide magnitude;
    bool is_negative;
    bool is_huge; // The magnitude has more than 128 bits.
} Exact;

static Exact exact_value(Wide value, const Type *type) {
    bool is_negative = !type->is_unsigned && wide_is_negative(value);
    return (Exact){is_negative ? wide_negate(value) : value, is_negative, false};
}

static Exact exact_result(ExprKind kind, Exact a, Exact b) {
    if (kind == EXPR_MULTIPLY)
        return (Exact){wide_multiply(a.magnitude, b.magnitude), a.is_negative != b.is_negative,
                       !wide_is_zero(wide_multiply_high(a.magnitude, b.magnitude))};
    b.is_negative ^= kind == EXPR_SUBTRACT;
    if (wide_less(a.magnitude, b.magnitude, false))
        SWAP(Exact, a, b);
    if (a.is_negative != b.is_negative)
        return (Exact){wide_subtract(a.magnitude, b.magnitude), a.is_negative, false};
    Wide sum = wide_add(a.magnitude, b.magnitude);
    return (Exact){sum, a.is_negative, wide_less(sum, a.magnitude, false)};
}

static bool fold_overflow(const Expr *call, const Constant *values, Constant *result) {
    Expr *const *arguments = call->arguments;
    Exact exact = exact_result(call->operation, exact_value(values[0].bits, arguments[0]->type),
                               exact_value(values[1].bits, arguments[1]->type));
    bool is_signed = !arguments[2]->type->is_unsigned;
    unsigned bits = is_bit_field(arguments[2]) ? arguments[2]->member->bit_width : arguments[2]->type->bits;
    Wide limit = wide_mask(bits - is_signed);
    if (exact.is_negative)
        limit = is_signed ? wide_add(limit, wide_from_unsigned(1)) : (Wide){0, 0};
    return give_int(call, exact.is_huge || wide_less(limit, exact.magnitude, false), result);
}

// ---- Strings ----

// Null unless the bytes have an end.
static const char *as_string(Bytes text) {
    return text.size && memchr(text.bytes, 0, text.size) ? (const char *)text.bytes : NULL;
}

static bool fold_length(const Expr *call, const char *string, Constant *result) {
    return string && give_int(call, (int64_t)strlen(string), result);
}

static const char *search_string(Search search, const char *text, char letter, const char *other) {
    switch (search) {
    case SEARCH_FIRST:
        return strchr(text, letter);
    case SEARCH_LAST:
        return strrchr(text, letter);
    case SEARCH_STRING:
        return strstr(text, other);
    case SEARCH_ANY_OF:
        return strpbrk(text, other);
    default:
        return text + (search == SEARCH_SPAN ? strspn(text, other) : strcspn(text, other));
    }
}

bool evaluate_search(Context *context, const Expr *call, int64_t *offset) {
    Constant values[MOST_ARGUMENTS];
    if (!evaluate_arguments(context, call, call->argument_count, values))
        return false;
    Bytes text = bytes_at(&values[0]);
    const char *start = (const char *)text.bytes, *other = as_string(bytes_at(&values[1])), *found;
    if (call->operation == SEARCH_BYTE) {
        if (!start || values[2].bits.low > text.size)
            return false;
        found = memchr(start, (uint8_t)values[1].bits.low, values[2].bits.low);
    } else {
        if (!as_string(text) || (call->operation >= SEARCH_STRING && !other))
            return false;
        found = search_string(call->operation, start, (char)values[1].bits.low, other);
    }
    *offset = found ? found - start : -1;
    return true;
}

static bool fold_comparison(const Expr *call, const Constant *values, Constant *result) {
    Bytes a = bytes_at(&values[0]);
    Bytes b = bytes_at(&values[1]);
    uint64_t limit = call->argument_count > 2 ? values[2].bits.low : UINT64_MAX;
    for (uint64_t i = 0; i < limit; i++) {
        if (i >= a.size || i >= b.size)
            return false;
        if (a.bytes[i] != b.bytes[i])
            return give_int(call, a.bytes[i] < b.bytes[i] ? -1 : 1, result);
        if (call->operation && !a.bytes[i])
            break;
    }
    return give_int(call, 0, result);
}

// The payload of a NaN is written as an integer constant with no suffix, or not at all.
static bool parse_payload(Bytes text, Wide *payload) {
    static const char digits[] = "0123456789abcdef";
    *payload = (Wide){0, 0};
    if (!as_string(text))
        return false;
    const unsigned char *next = text.bytes;
    unsigned base = next[0] != '0' ? 10 : (next[1] | 0x20) == 'x' ? 16 : 8;
    for (next += base == 16 ? 2 : 0; *next; next++) {
        const char *digit = memchr(digits, *next >= 'A' ? *next | 0x20 : *next, base);
        if (!digit)
            return false;
        *payload =
            wide_add(wide_multiply(*payload, wide_from_unsigned(base)), wide_from_unsigned((uint64_t)(digit - digits)));
    }
    return true;
}

// ---- Floating point ----

static Wide extreme(FloatFormat format, FloatOrder wanted, Wide a, Wide b) {
    FloatOrder order = float_compare(format, a, b);
    if (order == FLOAT_EQUAL) // Of two zeros, the negative one is the less.
        order = float_sign(format, a) ? FLOAT_LESS : FLOAT_GREATER;
    return order == wanted || float_classify(format, b) == FLOAT_NAN ? a : b;
}

// Fails unless the power comes out exact.
static bool exact_power(FloatFormat format, Wide base, Wide exponent, Wide *power) {
    enum { EXPONENT_BITS = 16 };
    FloatStatus status = 0;
    int64_t count = (int64_t)float_to_integer(format, exponent, EXPONENT_BITS, true, &status).low;
    Wide one = float_from_integer(format, wide_from_unsigned(1), false, NULL);
    *power = one;
    for (int64_t left = MAX(count, -count); left > 0; left /= 2) {
        if (left % 2)
            *power = float_multiply(format, *power, base, &status);
        if (left > 1)
            base = float_multiply(format, base, base, &status);
    }
    if (count < 0)
        *power = float_divide(format, one, *power, &status);
    return status == 0;
}

static bool compute_float(const Expr *call, const Constant *values, Wide *value, FloatStatus *status) {
    FloatFormat format = call->type->format;
    Wide a = values[0].bits;
    Wide b = values[1].bits;
    switch (call->builtin) {
    case BUILTIN_INFINITY:
        *value = float_infinity(format);
        return true;
    case BUILTIN_NAN:
        if (!parse_payload(bytes_at(&values[0]), value))
            return false;
        *value = float_nan(format, *value, call->operation);
        return true;
    case BUILTIN_FABS:
    case BUILTIN_COPYSIGN:
        *value = float_with_sign(format, a, float_sign(format, b));
        return true;
    case BUILTIN_SQRT:
        *value = float_square_root(format, a, status);
        return true;
    case BUILTIN_ROUND:
        *value = float_round_to_integral(format, a, call->operation, NULL);
        return true;
    case BUILTIN_EXTREME:
        *value = extreme(format, call->operation, a, b);
        return true;
    case BUILTIN_LDEXP:
        *value = float_scale(format, a, (int)b.low, status);
        return true;
    case BUILTIN_ELEMENTARY:
        *status |= FLOAT_INEXACT;
        return evaluate_elementary(call->operation, format, a, b, value);
    case BUILTIN_POW:
        if (exact_power(format, a, b, value))
            return true;
        *status |= FLOAT_INEXACT;
        return evaluate_elementary(ELEMENTARY_POW, format, a, b, value);
    case BUILTIN_POWI:
        return exact_power(format, a, float_from_integer(format, b, true, NULL), value);
    default:
        return false;
    }
}

static bool fold_float(const Context *context, const Expr *call, const Constant *values, Constant *result) {
    FloatStatus status = 0;
    FloatStatus harmless = context->options.code.rounding_math ? 0 : FLOAT_INEXACT;
    *result = (Constant){.kind = CONSTANT_FLOAT};
    return compute_float(call, values, &result->bits, &status) && !(status & ~harmless);
}

static bool fold_classification(const Expr *call, const Constant *values, Constant *result) {
    static const uint8_t outcomes[] = {
        [FLOAT_LESS] = IR_LT, [FLOAT_EQUAL] = IR_EQ, [FLOAT_GREATER] = IR_GT, [FLOAT_UNORDERED] = IR_UNORDERED};
    FloatFormat format = call->arguments[call->argument_count - 1]->type->format;
    Wide number = values[call->argument_count - 1].bits;
    FloatClass class = float_classify(format, number);
    switch (call->builtin) {
    case BUILTIN_IS_CLASS:
        return give_int(call, call->operation >> class & 1, result);
    case BUILTIN_INFINITY_SIGN:
        return give_int(call, class != FLOAT_INFINITE ? 0 : float_sign(format, number) ? -1 : 1, result);
    case BUILTIN_SIGNBIT:
        return give_int(call, float_sign(format, number), result);
    case BUILTIN_FPCLASSIFY:
        return give_integer(call, values[FLOAT_NAN - class].bits, result);
    default:
        return give_int(call, (outcomes[float_compare(format, values[0].bits, number)] & call->operation) != 0, result);
    }
}

// ---- Any builtin ----

static bool is_known_constant(Context *context, const Expr *expr) {
    Constant value;
    if (!is_scalar(expr->type) || !evaluate_constant(context, expr, &value))
        return false;
    return value.kind != CONSTANT_ADDRESS || (value.address.base == BASE_STRING && value.address.offset == 0);
}

// Of a static object. Lowering knows more: members, locals and what has been allocated.
static bool fold_object_size(const Expr *call, const Constant *values, Constant *result) {
    const Address *address = &values[0].address;
    if (values[0].kind != CONSTANT_ADDRESS || address->base == BASE_LABEL || (values[1].bits.low & ~2u))
        return false;
    bool is_sized = address->base == BASE_STRING || (address->decl->kind == DECL_STATIC &&
                                                     is_array(address->decl->type) && address->decl->type->is_complete);
    if (!is_sized)
        return false;
    uint64_t size = address->base == BASE_STRING ? address->string->size : address->decl->type->size;
    return give_integer(call, wide_from_unsigned(size - MIN((uint64_t)address->offset, size)), result);
}

static bool has_foldable_op(const Expr *call) {
    BuiltinOp op = call->builtin;
    return op == BUILTIN_OBJECT_SIZE || (op >= BUILTIN_STRLEN && op <= BUILTIN_COMPARE_FLOATS &&
                                         op != BUILTIN_OVERFLOW && op != BUILTIN_COMPLEX_PART);
}

bool evaluate_builtin(Context *context, const Expr *call, Constant *result) {
    BuiltinOp op = call->builtin;
    if (op == BUILTIN_CONSTANT_P)
        return is_known_constant(context, call->arguments[0]) && give_int(call, 1, result);
    if (op == BUILTIN_EXPECT)
        return call->arguments[0]->kind == EXPR_INTEGER && !has_effects(call) &&
               give_integer(call, call->arguments[0]->bits, result);
    if (!has_foldable_op(call) || (op == BUILTIN_OVERFLOW_P && has_effects(call)))
        return false;
    Constant values[MOST_ARGUMENTS] = {0};
    if (!evaluate_arguments(context, call, op == BUILTIN_OVERFLOW_P ? 2 : call->argument_count, values))
        return false;
    if (op == BUILTIN_OBJECT_SIZE)
        return fold_object_size(call, values, result);
    if (op == BUILTIN_STRLEN)
        return fold_length(call, as_string(bytes_at(&values[0])), result);
    if (op == BUILTIN_COMPARE_BYTES)
        return fold_comparison(call, values, result);
    if (op == BUILTIN_OVERFLOW_P)
        return fold_overflow(call, values, result);
    if (op <= BUILTIN_BSWAP)
        return fold_bits(call, values[0].bits, result);
    return op >= BUILTIN_IS_CLASS ? fold_classification(call, values, result)
                                  : fold_float(context, call, values, result);
}

bool fold_builtin(Context *context, const Expr *expr, Constant *result) {
    if (expr->builtin == BUILTIN_CONSTANT_P)
        return give_int(expr, 0, result);
    // All else that could be folded was, when it was checked.
    return expr->builtin == BUILTIN_EXPECT && !has_effects(expr) &&
           evaluate_constant(context, expr->arguments[0], result);
}
