// Encodes .debug_line: a program whose run gives the source position of each address, one sequence for each function.
// Its header lists the files, which are known only at the end, so the program waits in its unit until then.
#include "object/dwarf/state.h"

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

static void add_row(Buffer *program, uint32_t step, LineRow row, LineRow previous) {
    int64_t lines = (int64_t)row.line - previous.line;
    if (row.file != previous.file)
        add_instruction(program, DW_LNS_set_file, row.file);
    if (row.column != previous.column)
        add_instruction(program, DW_LNS_set_column, row.column);
    if (row.is_statement != previous.is_statement)
        buffer_add_byte(program, DW_LNS_negate_stmt);
    if (row.ends_prologue)
        buffer_add_byte(program, DW_LNS_set_prologue_end);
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

void add_line_sequence(DebugInfo *debug) {
    const Code *code = &debug->writer->code;
    Buffer *program = &debug->unit->line_program.bytes;
    LineRow previous = {.file = 1, .line = 1, .is_statement = true};
    uint32_t reached = 0;
    begin_extended(program, DW_LNE_set_address, debug->pointer_size);
    put_code_address(debug, &debug->unit->line_program, (CodePoint){LABEL_START, 0});
    VEC_EACH (const CodeLine, line, code->lines) {
        uint32_t offset = code_offset(code, line->position);
        add_row(program, offset - reached, line->row, previous);
        previous = line->row;
        reached = offset;
    }
    add_instruction(program, DW_LNS_advance_pc, code_label_offset(code, LABEL_END) - reached);
    begin_extended(program, DW_LNE_end_sequence, 0);
}

// Every path is absolute or relative to directory 0, the working directory.
static void put_files(const DebugInfo *debug, Chunk *table) {
    static const uint8_t directory_format[] = {1, DW_LNCT_path, DW_FORM_string};
    static const uint8_t file_format[] = {2, DW_LNCT_path, DW_FORM_string, DW_LNCT_directory_index, DW_FORM_udata};
    const StringVec *files = &debug->unit->files;
    buffer_add(&table->bytes, directory_format, sizeof directory_format);
    buffer_add_uleb128(&table->bytes, 1);
    put_string(table, entry_of(debug, debug->unit->entry)->text);
    buffer_add(&table->bytes, file_format, sizeof file_format);
    buffer_add_uleb128(&table->bytes, files->count + 1);
    for (uint32_t file = 0; file <= files->count; file++) {
        put_string(table, files->items[file ? file - 1 : 0]);
        buffer_add_uleb128(&table->bytes, 0);
    }
}

static void put_version_4_files(const DebugInfo *debug, Chunk *table) {
    put_integer(table, 0, 1); // No other directories.
    VEC_EACH (const char *, path, debug->unit->files) {
        put_string(table, *path);
        put_integer(table, 0, 3); // Its directory, time and size.
    }
    put_integer(table, 0, 1);
}

uint64_t write_line_table(DebugInfo *debug) {
    // Instructions are counted in bytes, each is one operation, and at first a row starts a statement.
    static const uint8_t parameters[] = {1, 1, true, (uint8_t)LINE_BASE, LINE_RANGE, FIRST_SPECIAL};
    static const uint8_t operand_counts[FIRST_SPECIAL - 1] = {0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1};
    uint64_t offset = standard_section(&debug->writer->sections, SECTION_DEBUG_LINES)->bytes.size;
    Chunk table = new_chunk(debug);
    begin_table(&table, debug->version);
    if (debug->version >= 5)
        put_integer(&table, debug->pointer_size, 2);
    put_integer(&table, 0, 4);
    size_t header = table.bytes.size;
    buffer_add(&table.bytes, parameters, sizeof parameters);
    buffer_add(&table.bytes, operand_counts, sizeof operand_counts);
    if (debug->version >= 5)
        put_files(debug, &table);
    else
        put_version_4_files(debug, &table);
    uint32_t header_size = (uint32_t)(table.bytes.size - header);
    memcpy(table.bytes.bytes + header - 4, &header_size, 4);
    put_chunk(debug, &table, &debug->unit->line_program);
    end_table(&table);
    write_chunk(debug, &table, SECTION_DEBUG_LINES);
    return offset;
}
