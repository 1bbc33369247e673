// The relocations and stubs of each processor, from its ELF supplement.
#include "loader/processor.h"

#include <elf.h>

#define DATA(target, base, check, size) \
    { TO_##target, FROM_##base, CHECK_##check, size, 0, 8 * (size), 0, false }
#define MARKER \
    { .target = TO_NOTHING }

// ---- x86-64

static const RelocationRule X86_64_RULES[] = {
    [R_X86_64_NONE] = MARKER,
    [R_X86_64_64] = DATA(SYMBOL, ZERO, NOTHING, 8),
    [R_X86_64_32] = DATA(SYMBOL, ZERO, UNSIGNED, 4),
    [R_X86_64_32S] = DATA(SYMBOL, ZERO, SIGNED, 4),
    [R_X86_64_16] = DATA(SYMBOL, ZERO, EITHER, 2),
    [R_X86_64_8] = DATA(SYMBOL, ZERO, EITHER, 1),
    [R_X86_64_PC64] = DATA(SYMBOL, PLACE, NOTHING, 8),
    [R_X86_64_PC32] = DATA(SYMBOL, PLACE, SIGNED, 4),
    [R_X86_64_PC16] = DATA(SYMBOL, PLACE, SIGNED, 2),
    [R_X86_64_PC8] = DATA(SYMBOL, PLACE, SIGNED, 1),
    [R_X86_64_PLT32] = DATA(CALLEE, PLACE, SIGNED, 4),
    [R_X86_64_PLTOFF64] = DATA(CALLEE, TABLE, NOTHING, 8),
    [R_X86_64_SIZE32] = DATA(SIZE, ZERO, UNSIGNED, 4),
    [R_X86_64_SIZE64] = DATA(SIZE, ZERO, NOTHING, 8),
    [R_X86_64_GOTOFF64] = DATA(SYMBOL, TABLE, NOTHING, 8),
    [R_X86_64_GOTPC32] = DATA(TABLE, PLACE, SIGNED, 4),
    [R_X86_64_GOTPC64] = DATA(TABLE, PLACE, NOTHING, 8),
    [R_X86_64_GOT32] = DATA(ADDRESS_SLOT, TABLE, SIGNED, 4),
    [R_X86_64_GOT64] = DATA(ADDRESS_SLOT, TABLE, NOTHING, 8),
    [R_X86_64_GOTPCREL] = DATA(ADDRESS_SLOT, PLACE, SIGNED, 4),
    [R_X86_64_GOTPCRELX] = DATA(ADDRESS_SLOT, PLACE, SIGNED, 4),
    [R_X86_64_REX_GOTPCRELX] = DATA(ADDRESS_SLOT, PLACE, SIGNED, 4),
    [R_X86_64_GOTPCREL64] = DATA(ADDRESS_SLOT, PLACE, NOTHING, 8),
    [R_X86_64_TPOFF32] = DATA(THREAD_OFFSET, ZERO, SIGNED, 4),
    [R_X86_64_TPOFF64] = DATA(THREAD_OFFSET, ZERO, NOTHING, 8),
    [R_X86_64_DTPOFF32] = DATA(BLOCK_OFFSET, ZERO, SIGNED, 4),
    [R_X86_64_DTPOFF64] = DATA(BLOCK_OFFSET, ZERO, NOTHING, 8),
    [R_X86_64_GOTTPOFF] = DATA(THREAD_OFFSET_SLOT, PLACE, SIGNED, 4),
    [R_X86_64_TLSGD] = DATA(VARIABLE_SLOT, PLACE, SIGNED, 4),
    [R_X86_64_TLSLD] = DATA(BLOCK_SLOT, PLACE, SIGNED, 4),
    [R_X86_64_GOTPC32_TLSDESC] = DATA(DESCRIPTOR_SLOT, PLACE, SIGNED, 4),
    [R_X86_64_TLSDESC_CALL] = MARKER,
};

// jmp *slot(%rip)
static void write_x86_64_stub(uint8_t *code, const uint64_t *slot) {
    enum { JUMP_SIZE = 6 };
    code[0] = 0xff;
    code[1] = 0x25;
    write_field(&X86_64_RULES[R_X86_64_PC32], code + 2, (uint64_t)(uintptr_t)slot - (uintptr_t)(code + JUMP_SIZE));
}

static const Processor x86_64_processor = {
    .name = "x86_64",
    .elf_machine = EM_X86_64,
    .rules = X86_64_RULES,
    .rule_count = COUNT_OF(X86_64_RULES),
    .module_type = R_X86_64_DTPMOD64,
    .block_offset_type = R_X86_64_DTPOFF64,
    .thread_offset_type = R_X86_64_TPOFF64,
    .descriptor_type = R_X86_64_TLSDESC,
    .write_stub = write_x86_64_stub,
};

// ---- AArch64

#define FIELD(target, base, check, low, high, position) \
    { TO_##target, FROM_##base, CHECK_##check, 4, low, high, position, false }
#define ADRP(target, check) \
    { TO_##target, FROM_PAGE, CHECK_##check, 4, 12, 33, 5, true }
// The low 12 bits, for an addition or for an access of 2^scale bytes.
#define LOW12(target, scale) FIELD(target, ZERO, NOTHING, scale, 12, 10)
#define MOVE_WIDE(target, check, group) FIELD(target, ZERO, check, 16 * (group), 16 * (group) + 16, 5)

static const RelocationRule AARCH64_RULES[] = {
    [R_AARCH64_NONE] = MARKER,
    [R_AARCH64_ABS64] = DATA(SYMBOL, ZERO, NOTHING, 8),
    [R_AARCH64_ABS32] = DATA(SYMBOL, ZERO, EITHER, 4),
    [R_AARCH64_ABS16] = DATA(SYMBOL, ZERO, EITHER, 2),
    [R_AARCH64_PREL64] = DATA(SYMBOL, PLACE, NOTHING, 8),
    [R_AARCH64_PREL32] = DATA(SYMBOL, PLACE, SIGNED, 4),
    [R_AARCH64_PREL16] = DATA(SYMBOL, PLACE, SIGNED, 2),
    [R_AARCH64_MOVW_UABS_G0] = MOVE_WIDE(SYMBOL, UNSIGNED, 0),
    [R_AARCH64_MOVW_UABS_G0_NC] = MOVE_WIDE(SYMBOL, NOTHING, 0),
    [R_AARCH64_MOVW_UABS_G1] = MOVE_WIDE(SYMBOL, UNSIGNED, 1),
    [R_AARCH64_MOVW_UABS_G1_NC] = MOVE_WIDE(SYMBOL, NOTHING, 1),
    [R_AARCH64_MOVW_UABS_G2] = MOVE_WIDE(SYMBOL, UNSIGNED, 2),
    [R_AARCH64_MOVW_UABS_G2_NC] = MOVE_WIDE(SYMBOL, NOTHING, 2),
    [R_AARCH64_MOVW_UABS_G3] = MOVE_WIDE(SYMBOL, NOTHING, 3),
    [R_AARCH64_LD_PREL_LO19] = FIELD(SYMBOL, PLACE, SIGNED, 2, 21, 5),
    [R_AARCH64_ADR_PREL_LO21] = {TO_SYMBOL, FROM_PLACE, CHECK_SIGNED, 4, 0, 21, 5, true},
    [R_AARCH64_ADR_PREL_PG_HI21] = ADRP(SYMBOL, SIGNED),
    [R_AARCH64_ADR_PREL_PG_HI21_NC] = ADRP(SYMBOL, NOTHING),
    [R_AARCH64_ADD_ABS_LO12_NC] = LOW12(SYMBOL, 0),
    [R_AARCH64_LDST8_ABS_LO12_NC] = LOW12(SYMBOL, 0),
    [R_AARCH64_LDST16_ABS_LO12_NC] = LOW12(SYMBOL, 1),
    [R_AARCH64_LDST32_ABS_LO12_NC] = LOW12(SYMBOL, 2),
    [R_AARCH64_LDST64_ABS_LO12_NC] = LOW12(SYMBOL, 3),
    [R_AARCH64_LDST128_ABS_LO12_NC] = LOW12(SYMBOL, 4),
    [R_AARCH64_TSTBR14] = FIELD(CALLEE, PLACE, SIGNED, 2, 16, 5),
    [R_AARCH64_CONDBR19] = FIELD(CALLEE, PLACE, SIGNED, 2, 21, 5),
    [R_AARCH64_JUMP26] = FIELD(CALLEE, PLACE, SIGNED, 2, 28, 0),
    [R_AARCH64_CALL26] = FIELD(CALLEE, PLACE, SIGNED, 2, 28, 0),
    [R_AARCH64_GOT_LD_PREL19] = FIELD(ADDRESS_SLOT, PLACE, SIGNED, 2, 21, 5),
    [R_AARCH64_ADR_GOT_PAGE] = ADRP(ADDRESS_SLOT, SIGNED),
    [R_AARCH64_LD64_GOT_LO12_NC] = LOW12(ADDRESS_SLOT, 3),
    [R_AARCH64_LD64_GOTPAGE_LO15] = FIELD(ADDRESS_SLOT, TABLE_PAGE, UNSIGNED, 3, 15, 10),
    [R_AARCH64_TLSGD_ADR_PAGE21] = ADRP(VARIABLE_SLOT, SIGNED),
    [R_AARCH64_TLSGD_ADD_LO12_NC] = LOW12(VARIABLE_SLOT, 0),
    [R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21] = ADRP(THREAD_OFFSET_SLOT, SIGNED),
    [R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC] = LOW12(THREAD_OFFSET_SLOT, 3),
    [R_AARCH64_TLSLE_ADD_TPREL_HI12] = FIELD(THREAD_OFFSET, ZERO, UNSIGNED, 12, 24, 10),
    [R_AARCH64_TLSLE_ADD_TPREL_LO12] = FIELD(THREAD_OFFSET, ZERO, UNSIGNED, 0, 12, 10),
    [R_AARCH64_TLSLE_ADD_TPREL_LO12_NC] = LOW12(THREAD_OFFSET, 0),
    [R_AARCH64_TLSDESC_ADR_PAGE21] = ADRP(DESCRIPTOR_SLOT, SIGNED),
    [R_AARCH64_TLSDESC_LD64_LO12] = LOW12(DESCRIPTOR_SLOT, 3),
    [R_AARCH64_TLSDESC_ADD_LO12] = LOW12(DESCRIPTOR_SLOT, 0),
    [R_AARCH64_TLSDESC_CALL] = MARKER,
};

static void write_aarch64_stub(uint8_t *code, const uint64_t *slot) {
    static const uint32_t instructions[] = {
        0x90000010, // adrp x16, slot
        0xf9400211, // ldr x17, [x16, :lo12:slot]
        0xd61f0220, // br x17
    };
    uint64_t address = (uintptr_t)slot;
    memcpy(code, instructions, sizeof instructions);
    write_field(&AARCH64_RULES[R_AARCH64_ADR_PREL_PG_HI21], code, page_of(address) - page_of((uintptr_t)code));
    write_field(&AARCH64_RULES[R_AARCH64_LDST64_ABS_LO12_NC], code + 4, address);
}

static const Processor aarch64_processor = {
    .name = "aarch64",
    .elf_machine = EM_AARCH64,
    .rules = AARCH64_RULES,
    .rule_count = COUNT_OF(AARCH64_RULES),
    .slots_hold_addends = true,
    .module_type = R_AARCH64_TLS_DTPMOD,
    .block_offset_type = R_AARCH64_TLS_DTPREL,
    .thread_offset_type = R_AARCH64_TLS_TPREL,
    .descriptor_type = R_AARCH64_TLSDESC,
    .write_stub = write_aarch64_stub,
};

// ---- Both

const Processor *find_processor(const char *triple) {
    static const Processor *const PROCESSORS[] = {&x86_64_processor, &aarch64_processor};
    for (size_t i = 0; i < COUNT_OF(PROCESSORS); i++)
        if (strncmp(triple, PROCESSORS[i]->name, strlen(PROCESSORS[i]->name)) == 0)
            return PROCESSORS[i];
    return NULL;
}

const Processor *host_processor(void) {
#if defined __x86_64__
    return &x86_64_processor;
#elif defined __aarch64__
    return &aarch64_processor;
#else
    return NULL;
#endif
}

static bool is_in_range(const RelocationRule *rule, uint64_t value) {
    bool as_signed = fits_signed((int64_t)value, rule->high);
    bool as_unsigned = value <= low_mask(rule->high);
    return rule->check == CHECK_NOTHING || (as_signed && rule->check != CHECK_UNSIGNED) ||
           (as_unsigned && rule->check != CHECK_SIGNED);
}

static uint64_t with_bits(uint64_t word, uint64_t bits, unsigned width, unsigned position) {
    return (word & ~(low_mask(width) << position)) | (bits & low_mask(width)) << position;
}

bool write_field(const RelocationRule *rule, uint8_t *place, uint64_t value) {
    enum { SPLIT_WIDTH = 2, SPLIT_POSITION = 29 };
    uint64_t word = 0;
    uint64_t bits = value >> rule->low;
    unsigned width = rule->high - rule->low;
    memcpy(&word, place, rule->size);
    if (rule->is_split) {
        word = with_bits(word, bits, SPLIT_WIDTH, SPLIT_POSITION);
        bits >>= SPLIT_WIDTH;
        width -= SPLIT_WIDTH;
    }
    word = with_bits(word, bits, width, rule->position);
    memcpy(place, &word, rule->size);
    return is_in_range(rule, value);
}
