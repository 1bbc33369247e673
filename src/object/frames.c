// Encodes call-frame information, from which unwinders and debuggers find a function's caller: one entry for each
// function, which refers to a common entry for the state at its start. .eh_frame and .debug_frame differ only in how
// they hold addresses.
#include "object/binary.h"
#include "object/dwarf.h"

enum { COMMON_ENTRY_VERSION = 1, SMALL_OPERAND_LIMIT = 64 };

static Buffer *enter_frames(ObjectWriter *writer) {
    return &enter_standard_section(writer, wants_unwind_tables(writer) ? SECTION_FRAMES : SECTION_DEBUG_FRAMES)->bytes;
}

static void begin_entry(ObjectWriter *writer) {
    writer->binary->last_entry = writer->section->bytes.size;
    writer->backend->add_integer(writer, 0, 4);
}

// Pads the last entry with zeros, which do nothing, and sets its length.
static void end_entry(ObjectWriter *writer, unsigned alignment) {
    Buffer *out = &writer->section->bytes;
    uint64_t start = writer->binary->last_entry;
    writer->backend->align(writer, alignment);
    store_integer(out->bytes + start, out->size - start - 4, 4);
}

static unsigned entry_alignment(const ObjectWriter *writer) {
    return wants_unwind_tables(writer) ? 4 : writer->format->pointer_size;
}

static void name_register(Buffer *out, int opcode, int extended_opcode, int reg) {
    buffer_add_byte(out, reg < SMALL_OPERAND_LIMIT ? opcode | reg : extended_opcode);
    if (reg >= SMALL_OPERAND_LIMIT)
        buffer_add_uleb128(out, (uint64_t)reg);
}

static void encode_rule(ObjectWriter *writer, FrameRule rule) {
    Buffer *out = &writer->section->bytes;
    switch ((FrameRuleKind)rule.kind) {
    case FRAME_IS_AT:
        buffer_add_byte(out, DW_CFA_def_cfa);
        buffer_add_uleb128(out, rule.reg);
        buffer_add_uleb128(out, (uint64_t)rule.offset);
        break;
    case FRAME_CHANGE_REGISTER:
        buffer_add_byte(out, DW_CFA_def_cfa_register);
        buffer_add_uleb128(out, rule.reg);
        break;
    case FRAME_CHANGE_OFFSET:
        buffer_add_byte(out, DW_CFA_def_cfa_offset);
        buffer_add_uleb128(out, (uint64_t)rule.offset);
        break;
    case FRAME_SAVED:
        name_register(out, DW_CFA_offset, DW_CFA_offset_extended, rule.reg);
        buffer_add_uleb128(out, (uint64_t)-rule.offset / writer->format->pointer_size);
        break;
    case FRAME_RESTORED:
        name_register(out, DW_CFA_restore, DW_CFA_restore_extended, rule.reg);
        break;
    case FRAME_SIGNING_CHANGES:
        buffer_add_byte(out, DW_CFA_AARCH64_negate_ra_state);
        break;
    case FRAME_REMEMBER:
        buffer_add_byte(out, DW_CFA_remember_state);
        break;
    case FRAME_RECALL:
        buffer_add_byte(out, DW_CFA_restore_state);
        break;
    }
}

static void advance(ObjectWriter *writer, uint32_t distance) {
    Buffer *out = &writer->section->bytes;
    if (distance < SMALL_OPERAND_LIMIT) {
        buffer_add_byte(out, DW_CFA_advance_loc | (int)distance);
        return;
    }
    unsigned size = distance <= UINT8_MAX ? 1 : distance <= UINT16_MAX ? 2 : 4;
    buffer_add_byte(out, size == 1 ? DW_CFA_advance_loc1 : size == 2 ? DW_CFA_advance_loc2 : DW_CFA_advance_loc4);
    writer->backend->add_integer(writer, distance, size);
}

// The letters announce the data that follow: their size, the personality routine, and how the function's entries
// hold their table of cleanups and their code's address.
static const char *augmentation(const ObjectWriter *writer) {
    if (!wants_unwind_tables(writer))
        return "";
    return writer->cleanups ? "zPLR" : "zR";
}

static void write_common_entry(ObjectWriter *writer) {
    const ObjectFormat *format = writer->format;
    Buffer *out = &writer->section->bytes;
    begin_entry(writer);
    writer->backend->add_integer(writer, wants_unwind_tables(writer) ? 0 : UINT32_MAX, 4);
    buffer_add_byte(out, COMMON_ENTRY_VERSION);
    add_string(writer, augmentation(writer));
    buffer_add_uleb128(out, format->instruction_alignment);
    buffer_add_sleb128(out, -format->pointer_size);
    buffer_add_byte(out, format->return_address);
    if (wants_unwind_tables(writer)) {
        buffer_add_byte(out, writer->cleanups ? 1 + 4 + 1 + 1 : 1);
        if (writer->cleanups) {
            buffer_add_byte(out, UNWIND_PERSONALITY);
            add_relative_address(writer, (Address){.symbol = writer->personality});
            buffer_add_byte(out, UNWIND_ADDRESS);
        }
        buffer_add_byte(out, UNWIND_ADDRESS);
    }
    encode_rule(writer, (FrameRule){FRAME_IS_AT, format->stack_pointer, format->entry_frame_offset});
    if (format->entry_frame_offset)
        encode_rule(writer, (FrameRule){FRAME_SAVED, format->return_address, -format->entry_frame_offset});
    end_entry(writer, entry_alignment(writer));
}

static void write_entry_header(ObjectWriter *writer, uint64_t common_entry) {
    const Binary *binary = writer->binary;
    Buffer *out = &writer->section->bytes;
    if (!wants_unwind_tables(writer)) {
        add_absolute_address(writer, (Address){NULL, writer->section, (int64_t)common_entry}, 4);
        add_absolute_address(writer, binary->function_start, writer->format->pointer_size);
        writer->backend->add_integer(writer, binary->function_size, writer->format->pointer_size);
        return;
    }
    writer->backend->add_integer(writer, out->size - common_entry, 4);
    add_relative_address(writer, binary->function_start);
    writer->backend->add_integer(writer, binary->function_size, 4);
    buffer_add_byte(out, writer->cleanups ? 4 : 0);
    if (writer->cleanups)
        add_relative_address(writer, (Address){.symbol = writer->cleanups});
}

void write_frame_entry(ObjectWriter *writer) {
    Buffer *out = enter_frames(writer);
    uint64_t *common_entry = &writer->binary->common_entries[writer->cleanups != NULL];
    if (!*common_entry) {
        *common_entry = out->size + 1;
        write_common_entry(writer);
    }
    begin_entry(writer);
    write_entry_header(writer, *common_entry - 1);
    uint32_t reached = 0;
    VEC_EACH (CodeFrameRule, placed, writer->code.frame_rules) {
        uint32_t offset = code_offset(&writer->code, placed->position);
        if (offset > reached)
            advance(writer, (offset - reached) / writer->format->instruction_alignment);
        reached = offset;
        encode_rule(writer, placed->rule);
    }
    end_entry(writer, entry_alignment(writer));
}

// Padding between the sections of two objects would read as the table's end, so the last entry takes it in.
void finish_frames(ObjectWriter *writer) {
    if (!writer->binary->last_entry)
        return;
    enter_frames(writer);
    end_entry(writer, writer->format->pointer_size);
}
