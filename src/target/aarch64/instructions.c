// The instruction table as data, and the two kinds of immediate that are no plain numbers.
#include "target/aarch64/instructions.h"

const A64InstructionInfo a64_instructions[A64_OPCODE_COUNT] = {
#define X(name, mnemonic, form, bits) [A64_##name] = {mnemonic, bits, A64_FORM_##form},
#include "target/aarch64/instructions.def"
#undef X
#define X(name, shape, bits, ...) [NEON_##name] = {#name, bits, A64_FORM_NEON},
#include "target/aarch64/neon.def"
#undef X
};

const char *const a64_condition_names[A64_CONDITION_COUNT] = {
    "eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le",
};

// A mask repeats an element of 2 to 64 bits, which is one run of ones, rotated. The field is N:immr:imms, where immr is
// the rotation, and N:imms holds the element's width as a prefix and the run's length behind it.
int a64_logical_field(uint64_t bits, unsigned size) {
    unsigned width = 8 * size;
    bits &= low_mask(width);
    if (bits == 0 || bits == low_mask(width))
        return A64_NO_FIELD;
    while (bits >> width / 2 == (bits & low_mask(width / 2))) {
        width /= 2;
        bits &= low_mask(width);
    }
    uint64_t starts = bits & ~(bits << 1 | bits >> (width - 1));
    if (!is_power_of_two(starts))
        return A64_NO_FIELD;
    unsigned rotation = (width - floor_log2(starts)) % width;
    unsigned length = (unsigned)__builtin_popcountll(bits);
    return (int)((width == 64) << 12 | rotation << 6 | (-2 * width & 63) | (length - 1));
}
