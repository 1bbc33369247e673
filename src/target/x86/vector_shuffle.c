// Shuffles with constant indices. x86 has many instructions that each do a few permutations, so a shuffle is written
// as a pattern of bytes and tried against them, the cheapest first. What none fits is split into simpler patterns.
//
// AVX registers are two halves, and most instructions do the same in each.
#include "target/x86/vector_code.h"

enum { HALF = 16, SECOND = 32, ANY = -1, ZERO = -2, SWAP_MIDDLE = 0xd8 };

// For each element of the result: its index in the first source, SECOND plus that in the other, ANY or ZERO.
typedef struct {
    int from[32];
    unsigned count;
} Picks;

typedef struct {
    Picks bytes;
    Lanes sources[2];
    bool is_float;
} Shuffle;

static Lanes lower(VectorCode *code, Shuffle shuffle);

// ---- Patterns ----

static bool fits(int wanted, int given) {
    return wanted == ANY || wanted == given;
}

static unsigned source_of(int index) {
    return index >= SECOND;
}

// The same pattern in elements of `size` bytes, if it moves only whole ones.
static bool in_elements(const Picks *bytes, unsigned size, Picks *elements) {
    elements->count = bytes->count / size;
    memset(elements->from, ANY, sizeof elements->from);
    for (unsigned i = 0; i < bytes->count; i++) {
        int byte = bytes->from[i];
        if (byte == ANY)
            continue;
        int element = byte == ZERO ? ZERO : (byte & SECOND) + byte % SECOND / (int)size;
        if ((byte != ZERO && (unsigned)byte % size != i % size) || !fits(elements->from[i / size], element))
            return false;
        elements->from[i / size] = element;
    }
    return true;
}

static bool crosses_halves(const Picks *bytes) {
    for (unsigned i = 0; i < bytes->count; i++)
        if (bytes->from[i] >= 0 && (bytes->from[i] ^ i) & HALF)
            return true;
    return false;
}

// The pattern of one half, if each half does the same within itself.
static bool in_each_half(const Picks *bytes, Picks *half) {
    half->count = HALF;
    memset(half->from, ANY, sizeof half->from);
    for (unsigned i = 0; i < bytes->count; i++) {
        int byte = bytes->from[i] >= 0 ? bytes->from[i] & ~HALF : bytes->from[i];
        if (byte == ANY)
            continue;
        if (!fits(half->from[i % HALF], byte))
            return false;
        half->from[i % HALF] = byte;
    }
    return !crosses_halves(bytes);
}

static bool reads(const Picks *pattern, unsigned source) {
    for (unsigned i = 0; i < pattern->count; i++)
        if (pattern->from[i] >= 0 && source_of(pattern->from[i]) == source)
            return true;
    return false;
}

static bool has_zeros(const Picks *pattern, unsigned first, unsigned end) {
    while (first < end && pattern->from[first] != ZERO)
        first++;
    return first < end;
}

static bool keeps_places(const Picks *pattern, unsigned first, unsigned end) {
    for (unsigned i = first; i < end; i++)
        if (pattern->from[i] >= 0 && (unsigned)pattern->from[i] % SECOND != i)
            return false;
    return true;
}

// The immediate that picks four elements, from `first` on, by two bits each.
static unsigned order_of(const Picks *pattern, unsigned first) {
    unsigned order = 0;
    for (unsigned i = 0; i < 4; i++)
        order |= (pattern->from[first + i] < 0 ? i : pattern->from[first + i] & 3u) << 2 * i;
    return order;
}

// Which source all of these elements come from; -1 if both.
static int common_source(const Picks *pattern, unsigned first, unsigned step, unsigned end) {
    bool is_read[2] = {false, false};
    for (unsigned i = first; i < end; i += step)
        if (pattern->from[i] >= 0)
            is_read[source_of(pattern->from[i])] = true;
    return is_read[0] && is_read[1] ? -1 : is_read[1];
}

static Shuffle of_one(const Shuffle *shuffle, Lanes source) {
    return (Shuffle){shuffle->bytes, {source, source}, shuffle->is_float};
}

// The part of a shuffle that reads one source; the other elements become `rest`.
static Shuffle part_from(const Shuffle *shuffle, unsigned source, int rest) {
    Shuffle part = of_one(shuffle, shuffle->sources[source]);
    for (int *byte = part.bytes.from; byte < part.bytes.from + part.bytes.count; byte++)
        if (*byte >= 0)
            *byte = source_of(*byte) == source ? *byte % SECOND : rest;
    return part;
}

static bool has_integers(const VectorCode *code) {
    return code->size == HALF || has(code, X86_HAS_AVX2);
}

static unsigned cost_of(const VectorCode *code, Shuffle shuffle) {
    VectorCode trial = {.features = code->features, .word_size = code->word_size, .size = code->size};
    shuffle.sources[0] = shuffle.sources[1] = (Lanes){0};
    lower(&trial, shuffle);
    return trial.has_failed ? UINT16_MAX : trial.cost;
}

// ---- Single instructions that work alike in each half. Each says whether it has made `result`. ----

typedef bool Strategy(VectorCode *code, const Shuffle *shuffle, const Picks *half, Lanes *result);

static bool by_permuting_words(VectorCode *code, const Shuffle *shuffle, const Picks *half, Lanes *result) {
    Picks words;
    if (reads(half, 1) || !in_elements(half, 4, &words))
        return false;
    Lanes a = shuffle->sources[0];
    if (!shuffle->is_float && has_integers(code))
        *result = x86_unary_by(code, X86_PSHUFD, a, order_of(&words, 0));
    else if (has(code, X86_HAS_AVX))
        *result = x86_unary_by(code, X86_VPERMILPS, a, order_of(&words, 0));
    else
        *result = x86_binary_by(code, X86_SHUFPS, a, a, order_of(&words, 0));
    return true;
}

static bool interleaves(const Picks *elements, unsigned first) {
    for (unsigned i = 0; i < elements->count; i++)
        if (elements->from[i] >= 0 && (unsigned)elements->from[i] % SECOND != first + i / 2)
            return false;
    return true;
}

static bool by_unpacking(VectorCode *code, const Shuffle *shuffle, const Picks *half, Lanes *result) {
    for (unsigned size = 8; size >= (has_integers(code) ? 1u : 4u); size /= 2) {
        Picks elements;
        if (!in_elements(half, size, &elements))
            continue;
        bool is_high = interleaves(&elements, elements.count / 2);
        int even = common_source(&elements, 0, 2, elements.count);
        int odd = common_source(&elements, 1, 2, elements.count);
        if (even < 0 || odd < 0 || !(is_high || interleaves(&elements, 0)))
            continue;
        X86Opcode op = for_lanes(is_high ? X86_PUNPCKHBW : X86_PUNPCKLBW, size);
        if (size >= 4 && (shuffle->is_float || !has_integers(code)))
            op = (is_high ? X86_UNPCKHPS : X86_UNPCKLPS) + (size == 8);
        *result = x86_binary(code, op, shuffle->sources[even], shuffle->sources[odd]);
        return true;
    }
    return false;
}

static bool by_two_pairs(VectorCode *code, const Shuffle *shuffle, const Picks *half, Lanes *result) {
    Picks words;
    if (!in_elements(half, 4, &words))
        return false;
    int low = common_source(&words, 0, 1, 2);
    int high = common_source(&words, 2, 1, 4);
    if (low < 0 || high < 0)
        return false;
    *result = x86_binary_by(code, X86_SHUFPS, shuffle->sources[low], shuffle->sources[high], order_of(&words, 0));
    return true;
}

// One or two instructions, if no element leaves its eight bytes.
static bool by_permuting_shorts(VectorCode *code, const Shuffle *shuffle, const Picks *half, Lanes *result) {
    Picks shorts;
    if (!has_integers(code) || reads(half, 1) || !in_elements(half, 2, &shorts))
        return false;
    for (unsigned i = 0; i < shorts.count; i++)
        if (shorts.from[i] >= 0 && (shorts.from[i] ^ i) & 4)
            return false;
    bool keeps_low = keeps_places(&shorts, 0, 4);
    bool keeps_high = keeps_places(&shorts, 4, 8);
    if (!keeps_low && !keeps_high && has(code, X86_HAS_SSSE3))
        return false;
    *result = shuffle->sources[0];
    if (!keeps_low)
        *result = x86_unary_by(code, X86_PSHUFLW, *result, order_of(&shorts, 0));
    if (!keeps_high)
        *result = x86_unary_by(code, X86_PSHUFHW, *result, order_of(&shorts, 4));
    return true;
}

// The distance by which all bytes move down, modulo 16; or -1.
static int rotation_of(const Picks *half) {
    int distance = ANY;
    for (unsigned i = 0; i < HALF; i++) {
        if (half->from[i] < 0)
            continue;
        int moved = (half->from[i] - (int)i) & (HALF - 1);
        if (!fits(distance, moved))
            return -1;
        distance = moved;
    }
    return distance;
}

static bool is_unread(const Picks *half, unsigned first, unsigned end) {
    while (first < end && half->from[first] < 0)
        first++;
    return first == end;
}

static bool by_sliding(VectorCode *code, const Shuffle *shuffle, const Picks *half, Lanes *result) {
    int distance = rotation_of(half);
    if (distance <= 0 || !has_integers(code))
        return false;
    unsigned seam = HALF - (unsigned)distance;
    int low = common_source(half, 0, 1, seam);
    int high = common_source(half, seam, 1, HALF);
    bool takes_low = !is_unread(half, 0, seam);
    bool takes_high = !is_unread(half, seam, HALF);
    if (low < 0 || high < 0 || (takes_low && has_zeros(half, 0, seam)) || (takes_high && has_zeros(half, seam, HALF)))
        return false;
    if (takes_low && takes_high && has(code, X86_HAS_SSSE3)) {
        *result = x86_binary_by(code, X86_PALIGNR, shuffle->sources[high], shuffle->sources[low], (unsigned)distance);
        return true;
    }
    Lanes down = takes_low ? x86_unary_by(code, X86_PSRLDQ, shuffle->sources[low], (unsigned)distance) : (Lanes){0};
    Lanes up = takes_high ? x86_unary_by(code, X86_PSLLDQ, shuffle->sources[high], seam) : (Lanes){0};
    *result = !takes_high ? down : !takes_low ? up : x86_bitwise(code, X86_POR, down, up);
    return true;
}

// ---- Several instructions, alike in each half ----

static bool takes_every_other(const Picks *elements, unsigned first) {
    for (unsigned i = 0; i < elements->count; i++)
        if (elements->from[i] >= 0 && (unsigned)elements->from[i] % SECOND != (first + 2 * i) % elements->count)
            return false;
    return true;
}

// Moves the even or the odd elements to where a pack keeps them as they are.
static Lanes ready_for_packing(VectorCode *code, Lanes a, unsigned size, bool is_odd) {
    if (size == 1)
        return is_odd ? x86_shift_lanes(code, IR_LSHR, 2, a, 8)
                      : x86_bitwise(code, X86_PAND, a, x86_repeated(code, UINT8_MAX, 2));
    return x86_shift_lanes(code, IR_ASHR, 4, is_odd ? a : x86_shift_lanes(code, IR_SHL, 4, a, 16), 16);
}

static bool by_packing(VectorCode *code, const Shuffle *shuffle, const Picks *half, Lanes *result) {
    for (unsigned size = 1; size <= 2 && has_integers(code); size++) {
        Picks elements;
        if (!in_elements(half, size, &elements))
            continue;
        bool is_odd = takes_every_other(&elements, 1);
        int low = common_source(&elements, 0, 1, elements.count / 2);
        int high = common_source(&elements, elements.count / 2, 1, elements.count);
        if (low < 0 || high < 0 || !(is_odd || takes_every_other(&elements, 0)) ||
            (low == high && has(code, X86_HAS_SSSE3)))
            continue;
        Lanes first = ready_for_packing(code, shuffle->sources[low], size, is_odd);
        Lanes second = low == high ? first : ready_for_packing(code, shuffle->sources[high], size, is_odd);
        *result = x86_binary(code, size == 1 ? X86_PACKUSWB : X86_PACKSSDW, first, second);
        return true;
    }
    return false;
}

// Gathers two elements from each source, or the two of each pair, and then puts them in order.
static bool by_gathering_words(VectorCode *code, const Shuffle *shuffle, const Picks *half, Lanes *result) {
    Picks words;
    if (!in_elements(half, 4, &words))
        return false;
    Lanes pairs[2];
    unsigned order = 0;
    for (unsigned pair = 0; pair < 2; pair++) {
        const int *from = words.from + 2 * pair;
        int source = common_source(&words, 2 * pair, 1, 2 * pair + 2);
        if (source >= 0) {
            pairs[pair] = shuffle->sources[source];
            order |= ((from[0] & 3u) | (from[1] & 3u) << 2) << 4 * pair;
        } else {
            pairs[pair] = x86_binary_by(code, X86_SHUFPS, shuffle->sources[source_of(from[0])],
                                        shuffle->sources[source_of(from[1])], (from[0] & 3u) | (from[1] & 3u) << 4);
            order |= 2u << 2 << 4 * pair;
        }
    }
    *result = x86_binary_by(code, X86_SHUFPS, pairs[0], pairs[1], order);
    return true;
}

// ---- Any pattern ----

static unsigned blend_bits_of(const Picks *elements) {
    unsigned bits = 0;
    for (unsigned i = 0; i < elements->count; i++)
        bits |= source_of(elements->from[i]) << i;
    return bits;
}

static bool by_blend_instruction(VectorCode *code, const Shuffle *shuffle, Lanes *result) {
    Lanes a = shuffle->sources[0], b = shuffle->sources[1];
    Picks half, elements;
    if (!has(code, X86_HAS_SSE4_1)) {
        for (unsigned size = 8; size >= 4; size /= 2) {
            if (!in_elements(&shuffle->bytes, size, &elements) || common_source(&elements, 1, 1, elements.count) < 0)
                continue;
            bool is_second = source_of(elements.from[0]);
            *result =
                x86_binary(code, size == 8 ? X86_MOVSD_MERGE : X86_MOVSS_MERGE, is_second ? a : b, is_second ? b : a);
            return true;
        }
        return false;
    }
    if (in_elements(&shuffle->bytes, 4, &elements))
        *result = x86_binary_by(code, !shuffle->is_float && has(code, X86_HAS_AVX2) ? X86_VPBLENDD : X86_BLENDPS, a, b,
                                blend_bits_of(&elements));
    else if (has_integers(code) && in_each_half(&shuffle->bytes, &half) && in_elements(&half, 2, &elements))
        *result = x86_binary_by(code, X86_PBLENDW, a, b, blend_bits_of(&elements));
    else
        return false;
    return true;
}

// Every byte stays in its place.
static Lanes blend(VectorCode *code, const Shuffle *shuffle) {
    Lanes result;
    if (by_blend_instruction(code, shuffle, &result))
        return result;
    uint8_t bytes[32];
    for (unsigned i = 0; i < code->size; i++)
        bytes[i] = source_of(shuffle->bytes.from[i]) ? UINT8_MAX : 0;
    Lanes mask = x86_constant_lanes(code, bytes);
    if (has(code, X86_HAS_AVX) && has_integers(code))
        return x86_blend_by_signs(code, X86_PBLENDVB, mask, shuffle->sources[1], shuffle->sources[0]);
    return x86_blend_bits(code, mask, shuffle->sources[1], shuffle->sources[0]);
}

static Lanes clear_zeros(VectorCode *code, const Shuffle *shuffle, Lanes a) {
    uint8_t bytes[32];
    for (unsigned i = 0; i < code->size; i++)
        bytes[i] = shuffle->bytes.from[i] == ZERO ? 0 : UINT8_MAX;
    return x86_bitwise(code, X86_PAND, a, x86_constant_lanes(code, bytes));
}

static Lanes look_up_bytes(VectorCode *code, const Shuffle *shuffle) {
    uint8_t bytes[32];
    for (unsigned i = 0; i < code->size; i++)
        bytes[i] = shuffle->bytes.from[i] < 0 ? 0x80 : shuffle->bytes.from[i] % HALF;
    return x86_binary(code, X86_PSHUFB, shuffle->sources[0], x86_constant_lanes(code, bytes));
}

// Shuffles each source by itself.
static Lanes merge_sources(VectorCode *code, const Shuffle *shuffle) {
    Shuffle merge = *shuffle;
    Picks words;
    if (has(code, X86_HAS_SSSE3) && has_integers(code) && !crosses_halves(&shuffle->bytes) &&
        !in_elements(&shuffle->bytes, 4, &words)) {
        for (unsigned source = 0; source < 2; source++) {
            Shuffle part = part_from(shuffle, source, ZERO);
            merge.sources[source] = look_up_bytes(code, &part);
        }
        return x86_bitwise(code, X86_POR, merge.sources[0], merge.sources[1]);
    }
    for (unsigned source = 0; source < 2; source++)
        merge.sources[source] = lower(code, part_from(shuffle, source, ANY));
    for (unsigned i = 0; i < code->size; i++)
        if (merge.bytes.from[i] >= 0)
            merge.bytes.from[i] = (int)((merge.bytes.from[i] & SECOND) + i);
    return blend(code, &merge);
}

// SSE2 can move a 16-bit element only within its eight bytes, so the words that hold it are moved there first.
static Lanes permute_shorts_in_steps(VectorCode *code, const Shuffle *shuffle) {
    Shuffle coarse = *shuffle, fine = *shuffle;
    memset(coarse.bytes.from, ANY, sizeof coarse.bytes.from);
    bool has_room = true;
    for (unsigned i = 0; i < HALF && has_room; i++) {
        int byte = shuffle->bytes.from[i];
        if (byte < 0)
            continue;
        unsigned place = i & 8;
        place += fits(coarse.bytes.from[place], byte & ~3) ? 0 : 4;
        has_room = fits(coarse.bytes.from[place], byte & ~3);
        coarse.bytes.from[place] = byte & ~3;
        fine.bytes.from[i] = (int)(place + (unsigned)byte % 4);
    }
    if (has_room)
        return lower(code, of_one(&fine, lower(code, coarse)));
    Shuffle split = *shuffle;
    split.sources[1] = x86_unary_by(code, X86_PSHUFD, shuffle->sources[0], 0x4e);
    for (unsigned i = 0; i < HALF; i++)
        if (split.bytes.from[i] >= 0 && (split.bytes.from[i] ^ i) & 8)
            split.bytes.from[i] = (int)(SECOND + (split.bytes.from[i] ^ 8));
    return merge_sources(code, &split);
}

// SSE2 cannot move bytes: they are swapped within their 16 bits, or widened to that.
static Lanes permute_bytes_in_steps(VectorCode *code, const Shuffle *shuffle) {
    Lanes a = shuffle->sources[0];
    Shuffle swapped = *shuffle, doubled = *shuffle;
    bool stays_low = true;
    for (unsigned i = 0; i < HALF; i++) {
        int byte = shuffle->bytes.from[i];
        swapped.bytes.from[i] = byte < 0 ? byte : byte ^ 1;
        doubled.bytes.from[i] = byte < 0 ? byte : 2 * byte + (int)i % 2;
        stays_low &= byte < 8;
    }
    Picks shorts;
    if (stays_low && in_elements(&doubled.bytes, 2, &shorts))
        return lower(code, of_one(&doubled, x86_binary(code, X86_PUNPCKLBW, a, a)));
    if (in_elements(&swapped.bytes, 2, &shorts)) {
        Lanes moved = lower(code, swapped);
        Lanes low = x86_shift_lanes(code, IR_LSHR, 2, moved, 8);
        return x86_bitwise(code, X86_POR, low, x86_shift_lanes(code, IR_SHL, 2, moved, 8));
    }
    Shuffle widened = *shuffle;
    Lanes zero = x86_repeated(code, 0, 1);
    widened.sources[0] = x86_binary(code, X86_PUNPCKLBW, a, zero);
    widened.sources[1] = stays_low ? zero : x86_binary(code, X86_PUNPCKHBW, a, zero);
    Lanes halves[2];
    for (unsigned which = 0; which < 2; which++) {
        for (unsigned i = 0; i < HALF; i++) {
            int byte = shuffle->bytes.from[8 * which + i / 2];
            widened.bytes.from[i] = byte < 0 ? ANY : byte / 8 * SECOND + byte % 8 * 2 + (int)i % 2;
        }
        halves[which] = lower(code, widened);
    }
    return x86_binary(code, X86_PACKUSWB, halves[0], halves[1]);
}

static Lanes by_word_indices(VectorCode *code, X86Opcode op, const Shuffle *shuffle, const Picks *words) {
    uint8_t bytes[32] = {0};
    for (unsigned i = 0; i < words->count; i++)
        bytes[4 * i] = (uint8_t)MAX(words->from[i], 0);
    Lanes indices = x86_constant_lanes(code, bytes);
    return op == X86_VPERMILPS_BY ? x86_binary(code, op, shuffle->sources[0], indices)
                                  : x86_binary(code, op, indices, shuffle->sources[0]);
}

static Lanes within_halves(VectorCode *code, const Shuffle *shuffle) {
    static Strategy *const strategies[] = {by_permuting_words, by_unpacking, by_two_pairs,      by_permuting_shorts,
                                           by_sliding,         by_packing,   by_gathering_words};
    Picks half, elements;
    Lanes result;
    for (size_t i = in_each_half(&shuffle->bytes, &half) ? 0 : COUNT_OF(strategies); i < COUNT_OF(strategies); i++)
        if (strategies[i](code, shuffle, &half, &result))
            return result;
    if (reads(&shuffle->bytes, 1))
        return merge_sources(code, shuffle);
    if (!has_integers(code))
        return in_elements(&shuffle->bytes, 4, &elements) ? by_word_indices(code, X86_VPERMILPS_BY, shuffle, &elements)
                                                          : give_up(code);
    if (has(code, X86_HAS_SSSE3))
        return look_up_bytes(code, shuffle);
    return (in_elements(&shuffle->bytes, 2, &elements) ? permute_shorts_in_steps : permute_bytes_in_steps)(code,
                                                                                                           shuffle);
}

// ---- Across the halves of an AVX register ----

// `picks` numbers the four halves of the sources.
static Lanes pick_halves(VectorCode *code, const Shuffle *shuffle, const int *picks) {
    unsigned low = (unsigned)(picks[0] >= 0 ? picks[0] : MAX(picks[1], 0) & 2);
    unsigned high = (unsigned)(picks[1] >= 0 ? picks[1] : (int)low | 1);
    if (low % 2 == 0 && high == low + 1)
        return shuffle->sources[low / 2];
    if (low % 2 == 0 && high % 2 == 0)
        return x86_with_half(code, shuffle->sources[low / 2], 1, shuffle->sources[high / 2], shuffle->is_float);
    X86Opcode op = shuffle->is_float || !has_integers(code) ? X86_VPERM2F128 : X86_VPERM2I128;
    return x86_binary_by(code, op, shuffle->sources[low / 2], shuffle->sources[high / 2],
                         low % 2 | (2 + high % 2) << 4);
}

// If each half of the result reads at most two halves of the sources, they are brought to where it is.
static bool by_aligning_halves(VectorCode *code, const Shuffle *shuffle, Lanes *result) {
    int picks[2][2] = {{ANY, ANY}, {ANY, ANY}};
    Shuffle aligned = *shuffle;
    for (unsigned i = 0; i < code->size; i++) {
        int byte = shuffle->bytes.from[i];
        if (byte < 0)
            continue;
        unsigned source = !fits(picks[0][i / HALF], byte / HALF);
        if (!fits(picks[source][i / HALF], byte / HALF))
            return false;
        picks[source][i / HALF] = byte / HALF;
        aligned.bytes.from[i] = (int)(source * SECOND + (i & HALF) + (unsigned)byte % HALF);
    }
    aligned.sources[0] = pick_halves(code, shuffle, picks[0]);
    aligned.sources[1] = reads(&aligned.bytes, 1) ? pick_halves(code, shuffle, picks[1]) : aligned.sources[0];
    *result = lower(code, aligned);
    return true;
}

// Where a byte goes when the two middle quarters of its register change places.
static unsigned swap_middle(unsigned byte) {
    return (byte & ~24u) | (byte & 8) << 1 | (byte & 16) >> 1;
}

// Interleaving and its inverse are the same within halves, but for that exchange before or after.
static bool by_swapping_middles(VectorCode *code, const Shuffle *shuffle, Lanes *result) {
    enum { MOST_FOR_INVERSE = 5 };
    X86Opcode op = shuffle->is_float ? X86_VPERMPD : X86_VPERMQ;
    Shuffle before = *shuffle, after = *shuffle;
    for (unsigned i = 0; i < code->size; i++) {
        int byte = shuffle->bytes.from[i];
        before.bytes.from[swap_middle(i)] = byte;
        after.bytes.from[i] = byte < 0 ? byte : (int)swap_middle((unsigned)byte);
    }
    Picks half;
    if (in_each_half(&before.bytes, &half) && cost_of(code, before) <= MOST_FOR_INVERSE) {
        *result = x86_unary_by(code, op, lower(code, before), SWAP_MIDDLE);
        return true;
    }
    if (!in_each_half(&after.bytes, &half) || cost_of(code, after) > 1)
        return false;
    for (unsigned source = 0; source < 2; source++)
        if (reads(&after.bytes, source))
            after.sources[source] = x86_unary_by(code, op, after.sources[source], SWAP_MIDDLE);
    *result = lower(code, after);
    return true;
}

static Lanes across_halves(VectorCode *code, const Shuffle *shuffle) {
    bool is_single = !reads(&shuffle->bytes, 1);
    Picks elements;
    Lanes result;
    if (has_integers(code) && !in_elements(&shuffle->bytes, HALF, &elements)) {
        if (is_single && in_elements(&shuffle->bytes, 8, &elements))
            return x86_unary_by(code, shuffle->is_float ? X86_VPERMPD : X86_VPERMQ, shuffle->sources[0],
                                order_of(&elements, 0));
        bool has_words = in_elements(&shuffle->bytes, 4, &elements);
        if (is_single && has_words)
            return by_word_indices(code, shuffle->is_float ? X86_VPERMPS : X86_VPERMD, shuffle, &elements);
        if (by_swapping_middles(code, shuffle, &result))
            return result;
        if (has_words)
            return merge_sources(code, shuffle);
    }
    return by_aligning_halves(code, shuffle, &result) ? result : merge_sources(code, shuffle);
}

// ---- The whole ----

static bool by_broadcast(VectorCode *code, const Shuffle *shuffle, Lanes *result) {
    for (unsigned size = 1; size <= 8 && has(code, X86_HAS_AVX2); size *= 2) {
        unsigned i = 0;
        while (i < code->size && fits(shuffle->bytes.from[i], (int)(i % size)))
            i++;
        if (i == code->size && (size < 4 || code->size > HALF)) {
            *result = x86_unary(code, for_lanes(X86_VPBROADCASTB, size), shuffle->sources[0]);
            return true;
        }
    }
    return false;
}

// The zeros are made along the way, taken from a second source, or masked in afterward.
static Lanes with_zeros(VectorCode *code, const Shuffle *shuffle) {
    Picks half;
    Lanes result;
    if (keeps_places(&shuffle->bytes, 0, code->size))
        return clear_zeros(code, shuffle, shuffle->sources[0]);
    if (in_each_half(&shuffle->bytes, &half) && by_sliding(code, shuffle, &half, &result))
        return result;
    if (has(code, X86_HAS_SSSE3) && has_integers(code) && !crosses_halves(&shuffle->bytes))
        return look_up_bytes(code, shuffle);
    Shuffle unmasked = *shuffle;
    for (unsigned i = 0; i < code->size; i++)
        unmasked.bytes.from[i] = MAX(unmasked.bytes.from[i], ANY);
    return clear_zeros(code, shuffle, lower(code, unmasked));
}

static Lanes lower(VectorCode *code, Shuffle shuffle) {
    Lanes result;
    if (!reads(&shuffle.bytes, 0))
        shuffle = part_from(&shuffle, 1, ANY);
    if (has_zeros(&shuffle.bytes, 0, code->size))
        return with_zeros(code, &shuffle);
    if (keeps_places(&shuffle.bytes, 0, code->size))
        return reads(&shuffle.bytes, 1) ? blend(code, &shuffle) : shuffle.sources[0];
    if (by_broadcast(code, &shuffle, &result))
        return result;
    return (crosses_halves(&shuffle.bytes) ? across_halves : within_halves)(code, &shuffle);
}

Lanes x86_shuffle(VectorCode *code, IrType type, Lanes a, Lanes b, const uint8_t *indices) {
    unsigned size = lane_size(type);
    unsigned count = ir_lane_count(type);
    Shuffle shuffle = {{.count = code->size}, {a, b}, ir_is_float(ir_element_type(type))};
    memset(shuffle.bytes.from, ANY, sizeof shuffle.bytes.from);
    for (unsigned i = 0; i < size * count; i++)
        shuffle.bytes.from[i] = (int)(indices[i / size] / count * SECOND + indices[i / size] % count * size + i % size);
    for (unsigned source = 0; source < 2; source++) {
        if (!x86_is_splat(code, shuffle.sources[!source], 0))
            continue;
        Shuffle masked = part_from(&shuffle, source, ZERO);
        if (cost_of(code, masked) < cost_of(code, shuffle))
            return lower(code, masked);
    }
    return lower(code, shuffle);
}
