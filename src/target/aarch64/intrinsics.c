// Reads the name of an intrinsic, and gives its C type.
#include "target/aarch64/intrinsics.h"

#include "target/aarch64/features.h"
#include "target/aarch64/neon.h"

// clang-format off
enum {
    S8 = 1 << 5 * LANE_SIGNED, S16 = S8 << 1, S32 = S8 << 2, S64 = S8 << 3,
    U8 = 1 << 5 * LANE_UNSIGNED, U16 = U8 << 1, U32 = U8 << 2, U64 = U8 << 3,
    P8 = 1 << 5 * LANE_POLYNOMIAL, P16 = P8 << 1, P64 = P8 << 3, P128 = P8 << 4,
    F16 = 2 << 5 * LANE_FLOAT, F32 = F16 << 1, F64 = F16 << 2,

    SIGNED = S8 | S16 | S32 | S64, UNSIGNED = U8 | U16 | U32 | U64, INTEGERS = SIGNED | UNSIGNED,
    BYTES = S8 | U8 | P8, HALFWORDS = S16 | U16 | P16 | F16, I32 = S32 | U32, I64 = S64 | U64,
    NARROW = INTEGERS & ~I64, WIDE = INTEGERS & ~BYTES, FRACTIONS = S16 | S32,
    POLYNOMIALS = P8 | P16 | P64, FLOATS = F32 | F64, NUMBERS = INTEGERS | FLOATS, ALL = NUMBERS | POLYNOMIALS | F16,
};

enum {
    DQ = FORM_HALF | FORM_WHOLE, HALVES = FORM_HALF | WITH_HIGH,
    BY_LANE = WITH_LANE | WITH_LANEQ, BY_ONE = WITH_N | BY_LANE,
    A64_HAS_0 = 0,
};

#define IR(op) (OF_IR | IR_##op)
#define ANY(op) {op, op, op}
#define BY_SIGN(op) {NEON_S##op, NEON_U##op}
// clang-format on

static const NeonFamily families[] = {
#define X(name, signature, method, extension, ...) {name, signature, METHOD_##method, A64_HAS_##extension, __VA_ARGS__},
#include "target/aarch64/intrinsics.def"
#undef X
};

static bool take(const char **text, const char *word) {
    bool is_there = strncmp(*text, word, strlen(word)) == 0;
    *text += is_there ? strlen(word) : 0;
    return is_there;
}

static bool take_type(const char **text, LaneType *type) {
    static const char kinds[] = "supf";
    static const char *const widths[] = {"8", "16", "32", "64", "128"};
    const char *kind = take(text, "_") && **text ? strchr(kinds, *(*text)++) : NULL;
    for (unsigned i = 0; kind && i < COUNT_OF(widths); i++) {
        if (take(text, widths[i])) {
            *type = (LaneType){(uint8_t)(kind - kinds), (uint8_t)(1 << i)};
            return true;
        }
    }
    return false;
}

// Sets `scalar_size` to what the letter of a scalar form says.
static unsigned take_form(const char **text, unsigned *scalar_size) {
    static const char letters[] = "bhsd";
    const char *letter = **text ? strchr(letters, **text) : NULL;
    *scalar_size = letter ? 1u << (letter - letters) : 0;
    *text += letter != NULL;
    unsigned form = letter ? FORM_SCALAR : take(text, "q") ? FORM_WHOLE : FORM_HALF;
    return form | (take(text, "_high") ? WITH_HIGH : 0);
}

static bool take_last_type(const char **text, NeonIntrinsic *intrinsic) {
    if (intrinsic->family->members & BY_ONE)
        intrinsic->variant |= take(text, "_n")       ? WITH_N
                              : take(text, "_laneq") ? WITH_LANEQ
                              : take(text, "_lane")  ? WITH_LANE
                                                     : 0;
    return take_type(text, &intrinsic->lane);
}

static bool read_name(const char *text, NeonIntrinsic *intrinsic) {
    const NeonFamily *family = intrinsic->family;
    unsigned scalar_size = 0;
    intrinsic->variant = family->members & (DQ | FORM_SCALAR);
    for (const char *pattern = family->name; *pattern; pattern++) {
        if (*pattern == '?')
            intrinsic->variant = take_form(&text, &scalar_size);
        else if (*pattern == '#'   ? !take_type(&text, &intrinsic->first)
                 : *pattern == '@' ? !take_last_type(&text, intrinsic)
                                   : *text++ != *pattern)
            return false;
    }
    return (intrinsic->lane.size || take_last_type(&text, intrinsic)) && !*text &&
           (!scalar_size || scalar_size == intrinsic->lane.size);
}

static uint32_t type_bit(LaneType type) {
    return 1u << (5 * type.kind + floor_log2(type.size));
}

static bool suits_first_type(const NeonIntrinsic *intrinsic) {
    LaneType first = intrinsic->first;
    char letter = intrinsic->family->signature[0];
    if (letter == 'r')
        return type_bit(first) & (intrinsic->variant & FORM_WHOLE ? ALL | P128 : ALL);
    if (letter == 'o')
        return first.size == intrinsic->lane.size &&
               type_bit(first) & (intrinsic->lane.kind == LANE_FLOAT ? INTEGERS : FLOATS);
    return type_bit(first) == type_bit(neon_letter_type(intrinsic, letter).lane);
}

static bool is_member(const NeonIntrinsic *intrinsic) {
    const NeonFamily *family = intrinsic->family;
    unsigned variant = intrinsic->variant;
    bool is_scalar = variant & FORM_SCALAR;
    if (variant & ~(family->members | FORM_SCALAR) || (is_scalar && variant & WITH_HIGH) ||
        (family->members & NEVER_PLAIN && !(variant & BY_ONE)))
        return false;
    if (variant & FORM_HALF && intrinsic->lane.size > (family->members & NEVER_ONE_LANE ? 4 : 8))
        return false;
    return type_bit(intrinsic->lane) & (is_scalar ? family->scalar_types : family->types) &&
           (!intrinsic->first.size || suits_first_type(intrinsic));
}

static uint32_t pack_type(LaneType type) {
    return floor_log2(type.size | 1) << 2 | type.kind;
}

static LaneType unpack_type(uint32_t bits) {
    return (LaneType){bits & 3, (uint8_t)(1 << (bits >> 2 & 7))};
}

// Never 0 above the low 16 bits, as there is always a form.
static uint32_t pack_neon_intrinsic(const NeonIntrinsic *intrinsic) {
    return intrinsic->variant << 24 | pack_type(intrinsic->first) << 17 | pack_type(intrinsic->lane) << 12 |
           (uint32_t)(intrinsic->family - families);
}

NeonIntrinsic unpack_neon_intrinsic(uint32_t operation) {
    return (NeonIntrinsic){&families[operation & 0xfff], operation >> 24, unpack_type(operation >> 12),
                           unpack_type(operation >> 17)};
}

void neon_signature(const NeonIntrinsic *intrinsic, char letters[NEON_SIGNATURE_SIZE]) {
    const char *own = intrinsic->family->signature;
    unsigned variant = intrinsic->variant;
    char *next = letters;
    if (variant & WITH_HIGH && *own != 'w')
        *next++ = 'N';
    for (const char *letter = own; *letter; letter++)
        *next++ = variant & WITH_HIGH && *letter == 'v' ? 'H' : *letter;
    if (variant & BY_ONE)
        next[-1] = variant & WITH_N ? 'E' : variant & WITH_LANE ? 'D' : 'Q';
    if (variant & BY_LANE)
        *next++ = 'x';
    *next = '\0';
}

static LaneType letter_lane(const NeonIntrinsic *intrinsic, char letter) {
    const char *own = intrinsic->family->signature;
    LaneType lane = intrinsic->lane;
    if (letter == 'N' || letter == 'D' || letter == 'Q')
        letter = letter == 'N' ? *own : own[strlen(own) - 1];
    if (letter == 'o' || letter == 'r')
        return intrinsic->first;
    if (strchr("umC", letter))
        lane.kind = LANE_UNSIGNED;
    else if (letter == 's')
        lane.kind = LANE_SIGNED;
    if (strchr("lwW", letter))
        lane.size *= 2;
    else if (strchr("nm", letter))
        lane.size /= 2;
    else if (letter == 'b' || letter == 'C')
        lane.size = letter == 'b' ? 1 : 8;
    return lane;
}

NeonType neon_letter_type(const NeonIntrinsic *intrinsic, char letter) {
    NeonType type = {letter_lane(intrinsic, letter), intrinsic->variant & FORM_WHOLE ? 16 : 8, 1};
    if (strchr("qwHNQT", letter))
        type.size = 16;
    else if (strchr("dnmDt", letter))
        type.size = 8;
    if (strchr("eEWCpP", letter) || type.lane.size == 16 || (intrinsic->variant & FORM_SCALAR && !strchr("DQ", letter)))
        type.size = 0;
    if (letter == 't' || letter == 'T')
        type.count = (uint8_t)intrinsic->family->operations[0];
    else if (letter >= '2' && letter <= '4')
        type.count = (uint8_t)(letter - '0');
    return type;
}

static const char *type_text(Arena *arena, NeonType type) {
    static const char *const kinds[] = {"int", "uint", "poly", "float"};
    const char *text = arena_format(arena, "%s%u", kinds[type.lane.kind], 8u * type.lane.size);
    if (type.size)
        text = arena_format(arena, "%sx%u", text, type.size / type.lane.size);
    return type.count > 1 ? arena_format(arena, "%sx%u_t", text, type.count) : arena_format(arena, "%s_t", text);
}

static const char *letter_text(Arena *arena, const NeonIntrinsic *intrinsic, const char *letter) {
    unsigned bits = 8u * intrinsic->lane.size;
    if (*letter == '-')
        return "void";
    if (*letter == 'x')
        return arena_format(arena, "int 0..%u", 8u * neon_letter_type(intrinsic, letter[-1]).size / bits - 1);
    if (strchr("<>[]", *letter))
        return arena_format(arena, "int %u..%u", *letter == '>' || *letter == ']',
                            *letter == ']' ? bits / 2 : bits - (*letter == '<'));
    const char *type = type_text(arena, neon_letter_type(intrinsic, *letter));
    return *letter == 'p' || *letter == 'P' ? arena_format(arena, "%s%s *", *letter == 'P' ? "const " : "", type)
                                            : type;
}

static const char *signature_text(Arena *arena, const NeonIntrinsic *intrinsic) {
    char letters[NEON_SIGNATURE_SIZE];
    neon_signature(intrinsic, letters);
    const char *text = letter_text(arena, intrinsic, letters);
    for (const char *letter = letters + 1; *letter; letter++)
        text = arena_format(arena, "%s%s%s%s", text, letter == letters + 1 ? "(" : ", ",
                            letter_text(arena, intrinsic, letter), letter[1] ? "" : ")");
    return text;
}

static bool find_neon(Arena *arena, const char *name, IntrinsicText *text) {
    for (const NeonFamily *family = families; family < families + COUNT_OF(families); family++) {
        NeonIntrinsic intrinsic = {.family = family};
        if (*family->name == *name && read_name(name, &intrinsic) && is_member(&intrinsic)) {
            *text = (IntrinsicText){signature_text(arena, &intrinsic), NULL, pack_neon_intrinsic(&intrinsic),
                                    family->features};
            return true;
        }
    }
    return false;
}

static bool find_general(Arena *arena, const char *name, IntrinsicText *text) {
    static const char sizes[] = "bhwd";
    if (take(&name, "__rbit") && (!*name || strcmp(name, "l") == 0 || strcmp(name, "ll") == 0)) {
        *text = (IntrinsicText){*name ? "uint64_t(uint64_t)" : "uint32_t(uint32_t)", .operation = A64_RBIT};
        return true;
    }
    if (!take(&name, "__crc32"))
        return false;
    unsigned op = take(&name, "c") ? A64_CRC32C : A64_CRC32;
    const char *size = *name && !name[1] ? strchr(sizes, *name) : NULL;
    if (size)
        *text = (IntrinsicText){arena_format(arena, "uint32_t(uint32_t, uint%d_t)", 8 << (size - sizes)), NULL, op,
                                A64_HAS_CRC};
    return size;
}

static bool find(const Context *context, Arena *arena, const char *name, IntrinsicText *text) {
    (void)context;
    return *name == 'v' ? find_neon(arena, name + 1, text) : find_general(arena, name, text);
}

static int immediate_operand(uint32_t operation) {
    unsigned op = (uint16_t)operation;
    const char *count = is_neon(op) ? strchr(neon_shape(op)->operands, 'i') : NULL;
    return count ? (int)(count - neon_shape(op)->operands) - !neon_info(op)->is_tied : -1;
}

const TargetIntrinsics a64_intrinsics = {
    .find = find, .immediate_operand = immediate_operand, .build = a64_build_intrinsic};
