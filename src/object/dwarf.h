// The DWARF constants that hone uses, under the standard's names, and its variable-length numbers.
#pragma once

#include "support/buffer.h"

enum {
    DW_CFA_advance_loc1 = 0x02,
    DW_CFA_advance_loc2 = 0x03,
    DW_CFA_advance_loc4 = 0x04,
    DW_CFA_offset_extended = 0x05,
    DW_CFA_restore_extended = 0x06,
    DW_CFA_remember_state = 0x0a,
    DW_CFA_restore_state = 0x0b,
    DW_CFA_def_cfa = 0x0c,
    DW_CFA_def_cfa_register = 0x0d,
    DW_CFA_def_cfa_offset = 0x0e,
    DW_CFA_AARCH64_negate_ra_state = 0x2d,
    // These three have an operand in their low six bits.
    DW_CFA_advance_loc = 0x40,
    DW_CFA_offset = 0x80,
    DW_CFA_restore = 0xc0,

    DW_EH_PE_udata4 = 0x03,
    DW_EH_PE_sdata4 = 0x0b,
    DW_EH_PE_pcrel = 0x10,
    DW_EH_PE_indirect = 0x80,
    DW_EH_PE_omit = 0xff,
    // How unwind tables hold an address, and that of the personality routine.
    UNWIND_ADDRESS = DW_EH_PE_pcrel | DW_EH_PE_sdata4,
    UNWIND_PERSONALITY = DW_EH_PE_indirect | UNWIND_ADDRESS,

    DW_LNS_advance_pc = 2,
    DW_LNS_advance_line = 3,
    DW_LNS_set_file = 4,
    DW_LNS_set_column = 5,
    DW_LNE_end_sequence = 1,
    DW_LNE_set_address = 2,
    DW_LNCT_path = 1,
    DW_LNCT_directory_index = 2,

    DW_UT_compile = 1,
    DW_TAG_compile_unit = 0x11,
    DW_TAG_subprogram = 0x2e,
    DW_AT_name = 0x03,
    DW_AT_stmt_list = 0x10,
    DW_AT_low_pc = 0x11,
    DW_AT_high_pc = 0x12,
    DW_AT_language = 0x13,
    DW_AT_comp_dir = 0x1b,
    DW_AT_producer = 0x25,
    DW_AT_decl_file = 0x3a,
    DW_AT_decl_line = 0x3b,
    DW_AT_external = 0x3f,
    DW_AT_ranges = 0x55,
    DW_FORM_addr = 0x01,
    DW_FORM_data4 = 0x06,
    DW_FORM_string = 0x08,
    DW_FORM_data1 = 0x0b,
    DW_FORM_flag = 0x0c,
    DW_FORM_udata = 0x0f,
    DW_FORM_sec_offset = 0x17,
    DW_LANG_C89 = 0x01,
    DW_LANG_C99 = 0x0c,
    DW_LANG_C11 = 0x1d,
    DW_RLE_end_of_list = 0,
    DW_RLE_start_end = 6,
};

enum { LEB128_MAX_SIZE = 10 };

// Returns the size.
static inline unsigned encode_uleb128(uint8_t *bytes, uint64_t value) {
    unsigned size = 0;
    for (; value >= 0x80; value >>= 7)
        bytes[size++] = (uint8_t)(value | 0x80);
    bytes[size] = (uint8_t)value;
    return size + 1;
}

static inline void buffer_add_uleb128(Buffer *buffer, uint64_t value) {
    buffer->size += encode_uleb128((uint8_t *)buffer_reserve(buffer, LEB128_MAX_SIZE), value);
}

static inline void buffer_add_sleb128(Buffer *buffer, int64_t value) {
    for (; !fits_signed(value, 7); value >>= 7)
        buffer_add_byte(buffer, (int)(value & 0x7f) | 0x80);
    buffer_add_byte(buffer, (int)(value & 0x7f));
}
