// Encodes .debug_line: a program whose run gives the source position of each address, one sequence for each function.
// Its header lists the files, which are known only at the end, so the program waits in a buffer until then.
#include "object/binary.h"
#include "object/debug.h"
#include "object/dwarf.h"

// An opcode from FIRST_SPECIAL up adds a row, after moving the line by LINE_BASE + n % LINE_RANGE and the address by
// n / LINE_RANGE.
enum {
    LINE_BASE = -5,
    LINE_RANGE = 14,
    FIRST_SPECIAL = 13,
    LARGEST_STEP = (UINT8_MAX - FIRST_SPECIAL) / LINE_RANGE - 1
};

static void add_instruction(Buffer *program, int opcode, uint64_t operand) {
    buffer_add_byte(program, opcode);
    buffer_add_uleb128(program, operand);
}

static void begin_extended(Buffer *program, int opcode, unsigned operand_size) {
    add_instruction(program, 0, 1 + operand_size);
    buffer_add_byte(program, opcode);
}

static void add_row(Buffer *program, uint32_t step, int64_t lines) {
    if (lines < LINE_BASE || lines >= LINE_BASE + LINE_RANGE) {
        buffer_add_byte(program, DW_LNS_advance_line);
        buffer_add_sleb128(program, lines);
        lines = 0;
    }
    if (step > LARGEST_STEP) {
        add_instruction(program, DW_LNS_advance_pc, step);
        step = 0;
    }
    buffer_add_byte(program, FIRST_SPECIAL + (int)step * LINE_RANGE + (int)lines - LINE_BASE);
}

void add_line_sequence(ObjectWriter *writer) {
    Binary *binary = writer->binary;
    Buffer *program = &binary->line_program;
    begin_extended(program, DW_LNE_set_address, writer->format->pointer_size);
    VEC_PUSH(&writer->context->arena, binary->line_sequences, (LineSequence){program->size, binary->function_start});
    CodeLine previous = {.file = 1, .line = 1};
    uint32_t reached = 0;
    VEC_EACH (CodeLine, row, writer->code.lines) {
        uint32_t offset = code_offset(&writer->code, row->position);
        if (row->file != previous.file)
            add_instruction(program, DW_LNS_set_file, row->file);
        if (row->column != previous.column)
            add_instruction(program, DW_LNS_set_column, row->column);
        add_row(program, offset - reached, (int64_t)row->line - previous.line);
        previous = *row;
        reached = offset;
    }
    add_instruction(program, DW_LNS_advance_pc, binary->function_size - reached);
    begin_extended(program, DW_LNE_end_sequence, 0);
}

// Every path is absolute or relative to directory 0, the working directory.
static void write_files(ObjectWriter *writer) {
    static const uint8_t directory_format[] = {1, DW_LNCT_path, DW_FORM_string};
    static const uint8_t file_format[] = {2, DW_LNCT_path, DW_FORM_string, DW_LNCT_directory_index, DW_FORM_udata};
    const DebugInfo *debug = writer->debug;
    Buffer *out = &writer->section->bytes;
    buffer_add(out, directory_format, sizeof directory_format);
    buffer_add_uleb128(out, 1);
    add_string(writer, debug->directory);
    buffer_add(out, file_format, sizeof file_format);
    buffer_add_uleb128(out, debug->files.count + 1);
    // File 0 is the main file once more.
    for (uint32_t file = 0; file <= debug->files.count; file++) {
        add_string(writer, debug->files.items[file ? file - 1 : 0]);
        buffer_add_uleb128(out, 0);
    }
}

static void write_version_4_files(ObjectWriter *writer) {
    Buffer *out = &writer->section->bytes;
    buffer_add_byte(out, 0); // No other directories.
    VEC_EACH (const char *, path, writer->debug->files) {
        add_string(writer, *path);
        buffer_add_repeated(out, 0, 3); // Its directory, time and size.
    }
    buffer_add_byte(out, 0);
}

void write_line_table(ObjectWriter *writer) {
    // Instructions are counted in bytes, each is one operation, and each row starts a statement.
    static const uint8_t parameters[] = {1, 1, true, (uint8_t)LINE_BASE, LINE_RANGE, FIRST_SPECIAL};
    static const uint8_t operand_counts[FIRST_SPECIAL - 1] = {0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1};
    const Buffer *program = &writer->binary->line_program;
    unsigned version = writer->debug->version;
    Buffer *out = &enter_standard_section(writer, SECTION_DEBUG_LINES)->bytes;
    writer->backend->add_integer(writer, 0, 4);
    writer->backend->add_integer(writer, version, 2);
    if (version >= 5)
        writer->backend->add_integer(writer, writer->format->pointer_size, 2);
    writer->backend->add_integer(writer, 0, 4);
    size_t header = out->size;
    buffer_add(out, parameters, sizeof parameters);
    buffer_add(out, operand_counts, sizeof operand_counts);
    if (version >= 5)
        write_files(writer);
    else
        write_version_4_files(writer);
    store_integer(out->bytes + header - 4, out->size - header, 4);

    size_t copied = 0;
    VEC_EACH (LineSequence, sequence, writer->binary->line_sequences) {
        buffer_add(out, program->bytes + copied, sequence->offset - copied);
        add_absolute_address(writer, sequence->start, writer->format->pointer_size);
        copied = sequence->offset;
    }
    if (copied)
        buffer_add(out, program->bytes + copied, program->size - copied);
    store_integer(out->bytes, out->size - 4, 4);
}
