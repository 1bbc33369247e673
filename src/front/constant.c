// Evaluates constant expressions: numbers, and addresses that the linker can compute. Like gcc, it also reads objects
// that are const and have a known initializer.
#include "front/constant.h"

#include "front/builtin.h"
#include "support/context.h"
#include "target/target.h"

static bool evaluate(Context *context, const Expr *expr, Constant *result);

static bool set_integer(Constant *result, const Type *type, Wide bits) {
    *result = (Constant){.kind = CONSTANT_INTEGER, .bits = wide_extend(bits, type->bits, !type->is_unsigned)};
    return true;
}

static bool set_truth(Constant *result, bool truth) {
    *result = (Constant){.kind = CONSTANT_INTEGER, .bits = wide_from_unsigned(truth)};
    return true;
}

static bool order_satisfies(ExprKind comparison, FloatOrder order) {
    static const uint8_t accepted[] = {
        [EXPR_EQUAL] = 1 << FLOAT_EQUAL,
        [EXPR_NOT_EQUAL] = 1 << FLOAT_LESS | 1 << FLOAT_GREATER | 1 << FLOAT_UNORDERED,
        [EXPR_LESS] = 1 << FLOAT_LESS,
        [EXPR_LESS_EQUAL] = 1 << FLOAT_LESS | 1 << FLOAT_EQUAL,
        [EXPR_GREATER] = 1 << FLOAT_GREATER,
        [EXPR_GREATER_EQUAL] = 1 << FLOAT_GREATER | 1 << FLOAT_EQUAL,
    };
    return accepted[comparison] >> order & 1;
}

static FloatOrder integer_order(Wide left, Wide right, bool is_signed) {
    return FLOAT_EQUAL + wide_compare(left, right, is_signed);
}

// ---- Numbers ----

// Whether a signed operation overflowed all 128 bits, so that comparing `result` with its truncation cannot tell.
static bool overflows_wide(ExprKind operation, Wide left, Wide right, Wide result) {
    bool left_sign = wide_is_negative(left), right_sign = wide_is_negative(right), sign = wide_is_negative(result);
    switch (operation) {
    case EXPR_ADD:
        return left_sign == right_sign && sign != left_sign;
    case EXPR_SUBTRACT:
        return left_sign != right_sign && sign != left_sign;
    case EXPR_MULTIPLY:
        return !wide_is_zero(left) && !wide_equal(wide_divide(result, left, true), right);
    default:
        return operation == EXPR_DIVIDE && left_sign && right_sign && sign;
    }
}

static Wide compute_integers(ExprKind operation, Wide left, Wide right, bool is_signed) {
    unsigned count = right.high || right.low > WIDE_BITS ? WIDE_BITS : (unsigned)right.low;
    switch (operation) {
    case EXPR_ADD:
        return wide_add(left, right);
    case EXPR_SUBTRACT:
        return wide_subtract(left, right);
    case EXPR_MULTIPLY:
        return wide_multiply(left, right);
    case EXPR_DIVIDE:
        return wide_divide(left, right, is_signed);
    case EXPR_REMAINDER:
        return wide_remainder(left, right, is_signed);
    case EXPR_AND:
        return wide_and(left, right);
    case EXPR_OR:
        return wide_or(left, right);
    case EXPR_XOR:
        return wide_xor(left, right);
    case EXPR_SHIFT_LEFT:
        return wide_shift_left(left, count);
    default:
        return wide_shift_right(left, count, is_signed);
    }
}

bool fold_integers(ExprKind operation, const Type *type, Wide left, Wide right, Wide *result, bool *overflowed) {
    bool is_signed = !type->is_unsigned;
    if (is_comparison(operation)) {
        *result = wide_from_unsigned(order_satisfies(operation, integer_order(left, right, is_signed)));
        return true;
    }
    bool divides = operation == EXPR_DIVIDE || operation == EXPR_REMAINDER;
    bool shifts = operation == EXPR_SHIFT_LEFT || operation == EXPR_SHIFT_RIGHT;
    if ((divides && wide_is_zero(right)) || (shifts && wide_is_negative(right)))
        return false;
    Wide exact = compute_integers(operation, left, right, is_signed);
    *result = wide_extend(exact, type->bits, is_signed);
    if (is_signed && !shifts &&
        (!wide_equal(*result, exact) || (type->bits > 64 && overflows_wide(operation, left, right, exact))))
        *overflowed = true;
    return true;
}

// An arithmetic operation or a comparison on integers or real floating numbers.
static bool fold_reals(ExprKind operation, const Type *type, Wide left, Wide right, Wide *result) {
    bool overflowed;
    if (!is_floating(type))
        return fold_integers(operation, type, left, right, result, &overflowed);
    FloatStatus status = 0;
    if (is_comparison(operation))
        *result = wide_from_unsigned(order_satisfies(operation, float_compare(type->format, left, right)));
    else if (operation == EXPR_ADD)
        *result = float_add(type->format, left, right, &status);
    else if (operation == EXPR_SUBTRACT)
        *result = float_subtract(type->format, left, right, &status);
    else if (operation == EXPR_MULTIPLY)
        *result = float_multiply(type->format, left, right, &status);
    else
        *result = float_divide(type->format, left, right, &status);
    return true;
}

static bool real_is_zero(const Type *type, Wide bits) {
    return is_floating(type) ? float_is_zero(type->format, bits) : wide_is_zero(bits);
}

static Wide negate_real(const Type *type, Wide bits) {
    return is_floating(type) ? float_negate(type->format, bits)
                             : wide_extend(wide_negate(bits), type->bits, !type->is_unsigned);
}

static Wide convert_real(Wide bits, const Type *from, const Type *to) {
    if (is_floating(from) && is_floating(to))
        return from->format == to->format ? bits : float_convert(to->format, from->format, bits, NULL);
    if (is_floating(from))
        return float_to_integer(from->format, bits, to->bits, !to->is_unsigned, NULL);
    if (is_floating(to))
        return float_from_integer(to->format, bits, !from->is_unsigned, NULL);
    return wide_extend(bits, to->bits, !to->is_unsigned);
}

static bool may_be_null(const Address *address) {
    return address->base == BASE_DECL ? is_weak(address->decl) : address->minus_label != NULL;
}

static bool constant_truth(const Constant *value, const Type *type, bool *truth) {
    if (value->kind == CONSTANT_ADDRESS) {
        *truth = true;
        return !may_be_null(&value->address);
    }
    *truth = !real_is_zero(real_type_of(type), value->bits) ||
             (is_complex(type) && !real_is_zero(type->base, value->imaginary));
    return true;
}

bool convert_constant(Constant *value, const Type *from, const Type *to) {
    bool truth;
    if (!is_scalar(to) || !is_scalar(from))
        return false;
    if (is_boolean(to))
        return constant_truth(value, from, &truth) && set_truth(value, truth);
    if (value->kind == CONSTANT_ADDRESS)
        return (is_integer(to) || is_pointer(to)) && (to->size == from->size || value->address.minus_label);
    // gcc extends a pointer by its sign.
    if (is_pointer(from))
        return set_integer(value, to, wide_extend(value->bits, from->bits, true));
    Wide imaginary =
        is_complex(from) && is_complex(to) ? convert_real(value->imaginary, from->base, to->base) : (Wide){0};
    value->bits = convert_real(value->bits, real_type_of(from), real_type_of(to));
    value->imaginary = imaginary;
    value->kind = is_complex(to) ? CONSTANT_COMPLEX : is_floating(to) ? CONSTANT_FLOAT : CONSTANT_INTEGER;
    return true;
}

static void encode_bits(Wide bits, uint64_t size, char *bytes) {
    for (unsigned i = 0; i < size; i++)
        bytes[i] = (char)((i < 8 ? bits.low : bits.high) >> (i % 8 * 8));
}

void encode_constant(const Constant *value, const Type *type, char *bytes) {
    uint64_t size = real_type_of(type)->size;
    encode_bits(value->bits, size, bytes);
    if (is_complex(type))
        encode_bits(value->imaginary, size, bytes + size);
}

// ---- Complex numbers ----

// a * b `operation` c * d
static Wide combine_products(ExprKind operation, const Type *type, Wide a, Wide b, Wide c, Wide d) {
    fold_reals(EXPR_MULTIPLY, type, a, b, &a);
    fold_reals(EXPR_MULTIPLY, type, c, d, &c);
    fold_reals(operation, type, a, c, &a);
    return a;
}

// Floating products and quotients are worked out in the widest format, which makes them nearly always exact.
static bool multiply_or_divide_complex(ExprKind operation, const Type *part, Constant *left, const Constant *right) {
    static const Type quad = {.kind = TYPE_FLOAT128, .format = FLOAT_QUAD};
    const Type *type = is_floating(part) ? &quad : part;
    Wide a = convert_real(left->bits, part, type), b = convert_real(left->imaginary, part, type);
    Wide c = convert_real(right->bits, part, type), d = convert_real(right->imaginary, part, type);
    if (operation == EXPR_DIVIDE)
        d = negate_real(type, d);
    Wide real = combine_products(EXPR_SUBTRACT, type, a, c, b, d);
    Wide imaginary = combine_products(EXPR_ADD, type, a, d, b, c);
    if (operation == EXPR_DIVIDE) {
        Wide norm = combine_products(EXPR_ADD, type, c, c, d, d);
        if (!fold_reals(operation, type, real, norm, &real) ||
            !fold_reals(operation, type, imaginary, norm, &imaginary))
            return false;
    }
    left->bits = convert_real(real, type, part);
    left->imaginary = convert_real(imaginary, type, part);
    return true;
}

// A real operand has no imaginary part, not even a zero one (C17 G.5).
static bool fold_complex(const Expr *expr, Constant *left, Constant *right) {
    ExprKind operation = expr->kind;
    const Type *part = real_type_of(expr->left->type);
    bool left_is_real = left->kind != CONSTANT_COMPLEX, right_is_real = right->kind != CONSTANT_COMPLEX;
    bool scales = operation == EXPR_MULTIPLY || operation == EXPR_DIVIDE;
    left->kind = CONSTANT_COMPLEX;
    if (scales && !left_is_real && !right_is_real)
        return multiply_or_divide_complex(operation, part, left, right);
    if (scales && left_is_real)
        left->imaginary = left->bits;
    else if (scales)
        right->imaginary = right->bits;
    if (!scales && left_is_real)
        left->imaginary = operation == EXPR_ADD ? right->imaginary : negate_real(part, right->imaginary);
    else if (scales || !right_is_real)
        fold_reals(operation, part, left->imaginary, right->imaginary, &left->imaginary);
    if (!fold_reals(operation, part, left->bits, right->bits, &left->bits))
        return false;
    if (is_comparison(operation))
        set_truth(left, operation == EXPR_EQUAL ? left->bits.low & left->imaginary.low
                                                : left->bits.low | left->imaginary.low);
    return true;
}

// ---- Addresses ----

static bool set_address(Constant *result, Address address) {
    *result = (Constant){.kind = CONSTANT_ADDRESS, .address = address};
    return true;
}

static bool move_address(Address *address, uint64_t offset) {
    address->offset = (int64_t)((uint64_t)address->offset + offset);
    return true;
}

// A pointer with no base, such as null, wraps at its width.
static bool add_offset(const Context *context, Constant *pointer, uint64_t offset) {
    if (pointer->kind == CONSTANT_ADDRESS)
        return move_address(&pointer->address, offset);
    pointer->bits.low = (pointer->bits.low + offset) & low_mask(8u * context->target->layout.pointer_size);
    return true;
}

static bool add_elements(Context *context, Constant *value, const Type *element, const Expr *count, bool subtracts) {
    Wide number;
    if (element->has_variable_size || !evaluate_integer(context, count, &number))
        return false;
    return add_offset(context, value, (subtracts ? -number.low : number.low) * element->size);
}

// The address of an lvalue or a function. It may be that of a local or a thread-local object, which can be compared
// and subtracted but is no constant.
static bool evaluate_address(Context *context, const Expr *expr, Constant *result) {
    switch (expr->kind) {
    case EXPR_COMPOUND_LITERAL:
    case EXPR_VARIABLE:
        return !has_effects(expr) && set_address(result, (Address){.base = BASE_DECL, .decl = expr->decl});
    case EXPR_STRING:
        return set_address(result, (Address){.base = BASE_STRING, .string = expr->string});
    case EXPR_DEREFERENCE:
        return evaluate(context, expr->left, result);
    case EXPR_MEMBER:
        return evaluate_address(context, expr->left, result) && add_offset(context, result, expr->member->offset);
    case EXPR_INDEX:
        return (is_pointer(expr->left->type) ? evaluate : evaluate_address)(context, expr->left, result) &&
               add_elements(context, result, expr->type, expr->right, false);
    case EXPR_REAL:
    case EXPR_IMAGINARY:
        return evaluate_address(context, expr->left, result) &&
               add_offset(context, result, expr->kind == EXPR_REAL ? 0 : expr->type->size);
    default:
        return false;
    }
}

static bool have_same_base(const Address *a, const Address *b) {
    if (a->base != b->base || a->minus_label != b->minus_label)
        return false;
    if (a->base == BASE_STRING)
        return a->string->size == b->string->size && !memcmp(a->string->bytes, b->string->bytes, a->string->size);
    return a->base == BASE_DECL ? a->decl == b->decl : a->label == b->label;
}

// `left` becomes the distance in bytes.
static bool subtract_addresses(Constant *left, const Constant *right, const Type *type) {
    if (right->kind != CONSTANT_ADDRESS && left->kind != CONSTANT_ADDRESS)
        return set_integer(left, type, wide_subtract(left->bits, right->bits));
    if (right->kind != CONSTANT_ADDRESS)
        return move_address(&left->address, -right->bits.low);
    if (left->kind != CONSTANT_ADDRESS)
        return false;
    move_address(&left->address, -(uint64_t)right->address.offset);
    if (have_same_base(&left->address, &right->address))
        return set_integer(left, type, wide_from_signed(left->address.offset));
    bool are_labels = left->address.base == BASE_LABEL && right->address.base == BASE_LABEL &&
                      !left->address.minus_label && !right->address.minus_label;
    left->address.minus_label = right->address.label;
    return are_labels;
}

// Whether it is inside an object or function that this unit defines, and so equal to no address in another.
static bool is_distinct(const Address *address) {
    if (address->base != BASE_DECL)
        return false;
    const Decl *decl = address->decl;
    return (decl->is_defined || decl->kind == DECL_LOCAL) && !may_be_null(address) &&
           (uint64_t)address->offset < decl->type->size;
}

static bool compare_addresses(ExprKind comparison, Constant *left, const Constant *right) {
    bool both = left->kind == CONSTANT_ADDRESS && right->kind == CONSTANT_ADDRESS;
    if (both && have_same_base(&left->address, &right->address)) {
        Wide a = wide_from_signed(left->address.offset), b = wide_from_signed(right->address.offset);
        return set_truth(left, order_satisfies(comparison, integer_order(a, b, true)));
    }
    const Constant *address = left->kind == CONSTANT_ADDRESS ? left : right, *other = address == left ? right : left;
    bool differ = both ? is_distinct(&left->address) && is_distinct(&right->address)
                       : wide_is_zero(other->bits) && !may_be_null(&address->address);
    return differ && comparison <= EXPR_NOT_EQUAL && set_truth(left, comparison == EXPR_NOT_EQUAL);
}

// Whether `x operation number` is x.
static bool is_neutral(ExprKind operation, const Type *type, Wide number) {
    if (operation == EXPR_AND)
        return wide_is_zero(wide_extend(wide_not(number), type->bits, false));
    bool scales = operation == EXPR_MULTIPLY || operation == EXPR_DIVIDE;
    return operation != EXPR_REMAINDER && wide_equal(number, wide_from_unsigned(scales));
}

// The bits of an address below its object's alignment are those of its offset.
static bool mask_address(Constant *value, const Type *type, Wide mask) {
    const Address *address = &value->address;
    return address->base == BASE_DECL && address->decl->kind != DECL_FUNCTION && !mask.high &&
           mask.low < decl_align(address->decl) &&
           set_integer(value, type, wide_from_unsigned((uint64_t)address->offset & mask.low));
}

static bool fold_addresses(const Expr *expr, Constant *left, Constant *right) {
    if (is_comparison(expr->kind))
        return compare_addresses(expr->kind, left, right);
    if (expr->kind == EXPR_SUBTRACT)
        return subtract_addresses(left, right, expr->type);
    ExprKind operation = expr->kind;
    bool commutes =
        operation == EXPR_ADD || operation == EXPR_MULTIPLY || (operation >= EXPR_AND && operation <= EXPR_XOR);
    if (left->kind != CONSTANT_ADDRESS && commutes)
        SWAP(Constant, *left, *right);
    if (right->kind != CONSTANT_INTEGER)
        return false;
    if (operation == EXPR_ADD)
        return move_address(&left->address, right->bits.low);
    return is_neutral(operation, expr->type, right->bits) ||
           (operation == EXPR_AND && mask_address(left, expr->type, right->bits));
}

static bool evaluate_difference(Context *context, const Expr *expr, Constant *result) {
    Constant right;
    uint64_t size = expr->left->type->base->size;
    if (!size || !evaluate(context, expr->left, result) || !evaluate(context, expr->right, &right) ||
        !subtract_addresses(result, &right, expr->type))
        return false;
    if (result->kind == CONSTANT_ADDRESS)
        return size == 1;
    return set_integer(result, expr->type, wide_divide(result->bits, wide_from_unsigned(size), true));
}

// ---- Reading constant objects ----

// The index of the first item that ends after `offset`.
static uint32_t first_item_after(const Initializer *initializer, uint64_t offset) {
    uint32_t low = 0, high = initializer->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (initializer->items[middle].offset + initializer->items[middle].size <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool has_known_contents(const Decl *decl) {
    return decl->kind == DECL_STATIC && decl->is_defined && !decl->is_tentative && !is_weak(decl);
}

Bytes bytes_at(const Constant *pointer) {
    const Address *address = &pointer->address;
    if (pointer->kind != CONSTANT_ADDRESS || address->base == BASE_LABEL)
        return (Bytes){NULL, 0};
    uint64_t offset = (uint64_t)address->offset;
    InitItem run = {0};
    if (address->base == BASE_STRING) {
        run = (InitItem){.kind = INIT_BYTES, .size = address->string->size, .bytes = address->string->bytes};
    } else if (has_known_contents(address->decl) && address->decl->type->qualifiers == QUALIFIER_CONST) {
        const Initializer *initializer = address->decl->initializer;
        uint32_t index = initializer ? first_item_after(initializer, offset) : 0;
        if (initializer && index < initializer->count && initializer->items[index].kind == INIT_BYTES)
            run = initializer->items[index];
    }
    offset -= run.offset;
    return offset < run.size ? (Bytes){(const unsigned char *)run.bytes + offset, run.size - offset} : (Bytes){NULL, 0};
}

bool find_constant_object(Context *context, const Expr *lvalue, ConstantObject *object) {
    Constant place;
    if ((lvalue->type->qualifiers & QUALIFIER_VOLATILE) || !evaluate_address(context, lvalue, &place) ||
        place.kind != CONSTANT_ADDRESS || place.address.base == BASE_LABEL)
        return false;
    *object = (ConstantObject){.offset = (uint64_t)place.address.offset};
    uint64_t size;
    if (place.address.base == BASE_STRING) {
        size = place.address.string->size;
        object->whole = (InitItem){.kind = INIT_BYTES, .size = size, .bytes = place.address.string->bytes};
        object->items = &object->whole;
        object->count = 1;
    } else {
        const Decl *decl = place.address.decl;
        bool is_literal = !decl->name && enclosing_variable(lvalue) == decl;
        if (!has_known_contents(decl) || !(is_literal || (decl->type->qualifiers & QUALIFIER_CONST)))
            return false;
        size = decl->type->size;
        if (decl->initializer) {
            uint32_t first = first_item_after(decl->initializer, object->offset);
            object->items = decl->initializer->items + first;
            object->count = decl->initializer->count - first;
        }
    }
    uint64_t wanted = is_bit_field(lvalue) ? 1 : lvalue->type->size;
    return object->offset <= size && wanted <= size - object->offset;
}

// Reads `count` bits, from bit `skip` of the byte at `offset`.
static bool read_bits(const ConstantObject *object, uint64_t offset, unsigned skip, unsigned count, Wide *bits) {
    const InitItem *item = object->items;
    *bits = (Wide){0};
    for (unsigned i = 0, used = 0; i < count; i++) {
        uint64_t byte = offset + (skip + i) / 8;
        while (used < object->count && item[used].offset + item[used].size <= byte)
            used++;
        if (used == object->count || item[used].offset > byte)
            continue;
        if (item[used].kind != INIT_BYTES)
            return false;
        if (item[used].bytes[byte - item[used].offset] >> (skip + i) % 8 & 1)
            *bits = wide_or(*bits, wide_shift_left(wide_from_unsigned(1), i));
    }
    return true;
}

static bool evaluate_read(Context *context, const Expr *expr, Constant *result) {
    ConstantObject object;
    const Type *type = expr->type, *part = real_type_of(type);
    if (!is_scalar(type) || !find_constant_object(context, expr, &object))
        return false;
    const InitItem *item = object.items;
    if (object.count && item->kind == INIT_ADDRESS && item->offset == object.offset && item->size == type->size)
        return (is_pointer(type) || is_integer(type)) && set_address(result, *item->address);
    unsigned skip = is_bit_field(expr) ? expr->member->bit_offset : 0;
    unsigned count = is_bit_field(expr)  ? expr->member->bit_width
                     : is_floating(part) ? float_bits(part->format)
                                         : part->bits;
    *result = (Constant){.kind = is_complex(type)    ? CONSTANT_COMPLEX
                                 : is_floating(type) ? CONSTANT_FLOAT
                                                     : CONSTANT_INTEGER};
    if (!read_bits(&object, object.offset, skip, count, &result->bits) ||
        (is_complex(type) && !read_bits(&object, object.offset + part->size, 0, count, &result->imaginary)))
        return false;
    if (!is_floating(part)) {
        result->bits = wide_extend(result->bits, count, !part->is_unsigned);
        result->imaginary = wide_extend(result->imaginary, count, !part->is_unsigned);
    }
    return true;
}

// ---- Expressions ----

// x * 0 and x & 0.
static bool is_annihilated(const Expr *expr) {
    const Expr *constant = expr->left->kind == EXPR_INTEGER ? expr->left : expr->right;
    return (expr->kind == EXPR_MULTIPLY || expr->kind == EXPR_AND) && is_integer(expr->type) && !has_effects(expr) &&
           is_zero_constant(constant);
}

static bool evaluate_binary(Context *context, const Expr *expr, Constant *result) {
    Constant right;
    if (is_annihilated(expr))
        return set_integer(result, expr->type, (Wide){0});
    if (!evaluate(context, expr->left, result) || !evaluate(context, expr->right, &right))
        return false;
    if (result->kind == CONSTANT_ADDRESS || right.kind == CONSTANT_ADDRESS)
        return fold_addresses(expr, result, &right);
    if (result->kind == CONSTANT_COMPLEX || right.kind == CONSTANT_COMPLEX)
        return fold_complex(expr, result, &right);
    if (is_comparison(expr->kind))
        result->kind = CONSTANT_INTEGER;
    return fold_reals(expr->kind, expr->left->type, result->bits, right.bits, &result->bits);
}

static bool evaluate_unary(Context *context, const Expr *expr, Constant *result) {
    if (!evaluate(context, expr->left, result) || result->kind == CONSTANT_ADDRESS)
        return false;
    const Type *part = real_type_of(expr->type);
    if (is_complex(expr->type))
        result->imaginary = negate_real(part, result->imaginary);
    if (expr->kind == EXPR_NEGATE)
        result->bits = negate_real(part, result->bits);
    else if (!is_complex(expr->type))
        set_integer(result, part, wide_not(result->bits));
    return true;
}

static bool evaluate_logical(Context *context, const Expr *expr, Constant *result) {
    bool decisive = expr->kind == EXPR_LOGICAL_OR, truth;
    bool knows_left = evaluate_truth(context, expr->left, &truth);
    if (knows_left && truth == decisive)
        return set_truth(result, truth);
    if (has_effects(expr->left) || !evaluate_truth(context, expr->right, &truth))
        return false;
    return (knows_left || truth == decisive) && set_truth(result, truth);
}

static bool evaluate_conditional(Context *context, const Expr *expr, Constant *result) {
    bool truth;
    if (!evaluate_truth(context, expr->condition, &truth))
        return false;
    return evaluate(context, !truth ? expr->right : expr->left ? expr->left : expr->condition, result);
}

static bool evaluate_complex_part(Context *context, const Expr *expr, Constant *result) {
    if (!evaluate(context, expr->left, result))
        return false;
    Wide bits = expr->kind == EXPR_REAL ? result->bits : result->imaginary;
    *result = (Constant){.kind = is_floating(expr->type) ? CONSTANT_FLOAT : CONSTANT_INTEGER, .bits = bits};
    return true;
}

static bool evaluate_complex_pair(Context *context, const Expr *expr, Constant *result) {
    Constant imaginary;
    if (!evaluate(context, expr->left, result) || !evaluate(context, expr->right, &imaginary))
        return false;
    result->kind = CONSTANT_COMPLEX;
    result->imaginary = imaginary.bits;
    return true;
}

static bool evaluate(Context *context, const Expr *expr, Constant *result) {
    bool truth;
    if (!is_scalar(expr->type))
        return false;
    switch (expr->kind) {
    case EXPR_INTEGER:
    case EXPR_FLOAT:
        *result = (Constant){.kind = expr->kind == EXPR_FLOAT ? CONSTANT_FLOAT : CONSTANT_INTEGER, .bits = expr->bits};
        return true;
    case EXPR_LABEL_ADDRESS:
        return set_address(result, (Address){.base = BASE_LABEL, .label = expr->label});
    case EXPR_VARIABLE:
        return expr->decl->value ? evaluate(context, expr->decl->value, result) : evaluate_read(context, expr, result);
    case EXPR_COMPOUND_LITERAL:
    case EXPR_DEREFERENCE:
    case EXPR_MEMBER:
    case EXPR_INDEX:
        return evaluate_read(context, expr, result);
    case EXPR_REAL:
    case EXPR_IMAGINARY:
        return evaluate_complex_part(context, expr, result);
    case EXPR_ADDRESS:
        return evaluate_address(context, expr->left, result);
    case EXPR_CONVERT:
        return evaluate(context, expr->left, result) && convert_constant(result, expr->left->type, expr->type);
    case EXPR_COMPLEX:
        return evaluate_complex_pair(context, expr, result);
    case EXPR_NEGATE:
    case EXPR_COMPLEMENT:
        return evaluate_unary(context, expr, result);
    case EXPR_NOT:
        return evaluate_truth(context, expr->left, &truth) && set_truth(result, !truth);
    case EXPR_LOGICAL_AND:
    case EXPR_LOGICAL_OR:
        return evaluate_logical(context, expr, result);
    case EXPR_CONDITIONAL:
        return evaluate_conditional(context, expr, result);
    case EXPR_POINTER_ADD:
    case EXPR_POINTER_SUBTRACT:
        return evaluate(context, expr->left, result) &&
               add_elements(context, result, expr->type->base, expr->right, expr->kind == EXPR_POINTER_SUBTRACT);
    case EXPR_POINTER_DIFFERENCE:
        return evaluate_difference(context, expr, result);
    case EXPR_COMMA:
        return !has_effects(expr->left) && evaluate(context, expr->right, result);
    case EXPR_STATEMENT:
        return !has_effects(expr) && evaluate(context, expr->result, result);
    case EXPR_BUILTIN:
        return fold_builtin(context, expr, result);
    default:
        return expr->kind >= EXPR_ADD && expr->kind <= EXPR_GREATER_EQUAL && evaluate_binary(context, expr, result);
    }
}

bool evaluate_constant(Context *context, const Expr *expr, Constant *result) {
    if (!evaluate(context, expr, result))
        return false;
    if (result->kind != CONSTANT_ADDRESS || result->address.base != BASE_DECL)
        return true;
    return result->address.decl->kind != DECL_LOCAL && !result->address.decl->is_thread_local;
}

bool evaluate_integer(Context *context, const Expr *expr, Wide *result) {
    Constant value;
    if (!evaluate(context, expr, &value) || value.kind != CONSTANT_INTEGER)
        return false;
    *result = value.bits;
    return true;
}

bool evaluate_truth(Context *context, const Expr *expr, bool *result) {
    Constant value;
    return evaluate(context, expr, &value) && constant_truth(&value, expr->type, result);
}
