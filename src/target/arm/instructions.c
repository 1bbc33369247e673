// The instruction table as data, and the numbers that a data instruction can hold.
#include "target/arm/instructions.h"

const ArmInstructionInfo arm_instructions[ARM_OPCODE_COUNT] = {
#define X(name, mnemonic, form, operands, arm, thumb, narrow) \
    [ARM_##name] = {mnemonic, operands, arm, thumb, narrow, ARM_FORM_##form},
#include "target/arm/instructions.def"
#undef X
};

const char *const arm_condition_names[ARM_CONDITION_COUNT] = {
    "", "", "eq", "ne", "cs", "cc", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le",
};

// A byte at any place, or one that is repeated in every byte or in every other.
static int thumb_field(uint32_t number) {
    static const uint32_t patterns[] = {0x00010001, 0x01000100, 0x01010101};
    unsigned shift = floor_log2(number) - 7;
    if (!(number & low_mask(shift)))
        return (int)((32 - shift) << 7 | (number >> shift & 0x7f));
    uint32_t byte = (number | number >> 8) & 0xff;
    for (unsigned i = 0; i < COUNT_OF(patterns); i++)
        if (number == byte * patterns[i])
            return (int)((i + 1) << 8 | byte);
    return ARM_NO_FIELD;
}

// A byte, rotated right by an even count.
static int rotated_field(uint32_t number) {
    for (unsigned count = 2; count < 32; count += 2) {
        uint32_t byte = number << count | number >> (32 - count);
        if (byte <= UINT8_MAX)
            return (int)(count << 7 | byte);
    }
    return ARM_NO_FIELD;
}

int arm_immediate_field(uint32_t number, bool is_thumb) {
    if (number <= UINT8_MAX)
        return (int)number;
    return is_thumb ? thumb_field(number) : rotated_field(number);
}

unsigned arm_instruction_size(const MirInstr *instr, bool is_thumb) {
    switch (arm_form(instr)) {
    case ARM_FORM_LABEL:
        return 0;
    case ARM_FORM_ALIGN:
        return is_thumb ? 2 : 0;
    case ARM_FORM_LITERAL:
    case ARM_FORM_JUMP:
    case ARM_FORM_BRANCH_ZERO:
    case ARM_FORM_DISTANCE:
        return instr->size;
    default:
        return is_thumb && arm_narrow_encoding(instr) != ARM_NO_FIELD ? 2 : 4;
    }
}
