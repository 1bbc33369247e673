// The back end that prints directives for GNU as. Names and paths from the source are quoted, so that they stay text.
#include <elf.h>

#include "object/backend.h"
#include "object/dwarf.h"
#include "support/diagnostics.h"
#include "support/names.h"

enum { BYTES_PER_LINE = 16, CHARACTERS_PER_LINE = 64 };

static void print(ObjectWriter *writer, const char *text) {
    buffer_add_string(writer->out, text);
}

void object_print_number(ObjectWriter *writer, int64_t number) {
    char digits[sizeof "-9223372036854775808"];
    char *first = digits + sizeof digits;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do {
        *--first = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (number < 0)
        *--first = '-';
    buffer_add(writer->out, first, (size_t)(digits + sizeof digits - first));
}

void object_print_addend(ObjectWriter *writer, int64_t addend) {
    if (addend > 0)
        print(writer, "+");
    if (addend)
        object_print_number(writer, addend);
}

void object_print_label(ObjectWriter *writer, Label label) {
    print(writer, ".L");
    object_print_number(writer, writer->function->index);
    print(writer, "_");
    object_print_number(writer, label);
}

static bool is_printable(unsigned char c) {
    return c >= ' ' && c <= '~';
}

static void print_string(ObjectWriter *writer, const char *text, size_t size) {
    Buffer *out = writer->out;
    buffer_add_byte(out, '"');
    for (size_t i = 0; i < size; i++) {
        unsigned char c = (unsigned char)text[i];
        if (c == '"' || c == '\\')
            buffer_add_byte(out, '\\');
        if (is_printable(c))
            buffer_add_byte(out, c);
        else if (c == '\n')
            print(writer, "\\n");
        else
            buffer_add(out, (char[]){'\\', (char)('0' + (c >> 6)), (char)('0' + (c >> 3 & 7)), (char)('0' + (c & 7))},
                       4);
    }
    buffer_add_byte(out, '"');
}

static bool is_plain_name(const Name *name) {
    for (uint32_t i = 0; i < name->length; i++) {
        char c = name->text[i];
        bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '.';
        if (!is_letter && (i == 0 || ((c < '0' || c > '9') && c != '$')))
            return false;
    }
    return name->length > 0;
}

// In a quoted symbol, as knows only the escapes \" and \\. A name with a line break in it cannot be written at all.
static void print_name(ObjectWriter *writer, const IrSymbol *symbol) {
    const Name *name = symbol->name;
    if (is_plain_name(name)) {
        buffer_add(writer->out, name->text, name->length);
        return;
    }
    if (strchr(name->text, '\n'))
        fatal_error(writer->context, symbol->location, "the assembler cannot take a name that holds a line break");
    print(writer, "\"");
    for (const char *c = name->text; *c; c++) {
        if (*c == '"' || *c == '\\')
            print(writer, "\\");
        buffer_add_byte(writer->out, *c);
    }
    print(writer, "\"");
}

void object_print_symbol(ObjectWriter *writer, const IrSymbol *symbol) {
    object_placement(writer, symbol)->is_referenced = true;
    print_name(writer, symbol);
}

static void print_symbol_line(ObjectWriter *writer, const char *before, const IrSymbol *symbol, const char *after) {
    print(writer, before);
    print_name(writer, symbol);
    print(writer, after);
}

// `directive` ends where the number belongs.
static void print_number_line(ObjectWriter *writer, const char *directive, int64_t number) {
    print(writer, directive);
    object_print_number(writer, number);
    print(writer, "\n");
}

static void begin(ObjectWriter *writer) {
    const char *path = writer->context->options.input_name;
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    print(writer, "\t.file\t");
    print_string(writer, name, strlen(name));
    print(writer, "\n");
    if (writer->format->describe_unit)
        writer->format->describe_unit(writer);
    if (wants_frame_rules(writer) && !wants_unwind_tables(writer))
        print(writer, "\t.cfi_sections\t.debug_frame\n");
    enter_standard_section(writer, SECTION_TEXT);
    VEC_EACH (const char *, text, writer->module->assembly) {
        print(writer, *text);
        print(writer, "\n");
        writer->section = NULL;
    }
}

static void print_linkage(ObjectWriter *writer, const IrSymbol *symbol, bool is_defined) {
    static const char *const visibilities[] = {
        [IR_VISIBILITY_INTERNAL] = "\t.internal\t", [IR_HIDDEN] = "\t.hidden\t", [IR_PROTECTED] = "\t.protected\t"};
    if (symbol_is_local(symbol))
        return;
    if (symbol->linkage == IR_WEAK)
        print_symbol_line(writer, "\t.weak\t", symbol, "\n");
    else if (is_defined)
        print_symbol_line(writer, "\t.globl\t", symbol, "\n");
    if (symbol->visibility != IR_VISIBLE)
        print_symbol_line(writer, visibilities[symbol->visibility], symbol, "\n");
}

static void finish(ObjectWriter *writer) {
    for (uint32_t i = 0; i < writer->placements.count; i++) {
        const Placement *placement = &writer->placements.items[i];
        if (placement->is_referenced && !placement->section)
            print_linkage(writer, writer->module->symbols.items[i], false);
    }
}

static void identify(ObjectWriter *writer, const char *producer) {
    buffer_format(writer->out, "\t.ident\t\"%s\"\n", producer);
}

// Where @ starts a comment, a type has another sign.
static void print_type(ObjectWriter *writer, const char *name) {
    print(writer, writer->format->comment[0] == '@' ? "%" : "@");
    print(writer, name);
}

static const char *section_type_name(uint32_t type) {
    switch (type) {
    case SHT_NOBITS:
        return "nobits";
    case SHT_NOTE:
        return "note";
    case SHT_INIT_ARRAY:
        return "init_array";
    case SHT_FINI_ARRAY:
        return "fini_array";
    case SHT_PREINIT_ARRAY:
        return "preinit_array";
    default:
        return "progbits";
    }
}

static void switch_section(ObjectWriter *writer) {
    static const struct {
        uint32_t flag;
        char letter;
    } letters[] = {{SHF_ALLOC, 'a'},   {SHF_WRITE, 'w'}, {SHF_EXECINSTR, 'x'}, {SHF_MERGE, 'M'},
                   {SHF_STRINGS, 'S'}, {SHF_TLS, 'T'},   {SHF_EXCLUDE, 'e'}};
    const Section *section = writer->section;
    Section *const *standard = writer->sections.standard;
    if (section == standard[SECTION_TEXT] || section == standard[SECTION_DATA] || section == standard[SECTION_BSS]) {
        print(writer, "\t");
        print(writer, section->name->text);
        print(writer, "\n");
        return;
    }
    print(writer, "\t.section\t");
    if (is_plain_name(section->name) || section == standard[SECTION_STACK_NOTE])
        print(writer, section->name->text);
    else
        print_string(writer, section->name->text, section->name->length);
    print(writer, ",\"");
    for (size_t i = 0; i < COUNT_OF(letters); i++)
        if (section->flags & letters[i].flag)
            buffer_add_byte(writer->out, letters[i].letter);
    print(writer, "\",");
    print_type(writer, section_type_name(section->type));
    if (section->entry_size)
        print_number_line(writer, ",", section->entry_size);
    else
        print(writer, "\n");
}

static void align(ObjectWriter *writer, uint32_t alignment) {
    print_number_line(writer, "\t.p2align\t", floor_log2(alignment));
}

static void declare(ObjectWriter *writer, const IrSymbol *symbol) {
    object_placement(writer, symbol)->section = writer->section;
    if (symbol->linkage == IR_PRIVATE)
        return;
    const char *type = symbol->kind == IR_FUNCTION ? "function\n" : "object\n";
    print_linkage(writer, symbol, true);
    print_symbol_line(writer, "\t.type\t", symbol, ", ");
    print_type(writer, symbol->is_ifunc ? "gnu_indirect_function\n" : type);
}

static void define(ObjectWriter *writer, const IrSymbol *symbol, uint64_t size) {
    declare(writer, symbol);
    if (symbol->linkage != IR_PRIVATE) {
        print_symbol_line(writer, "\t.size\t", symbol, ", ");
        print_number_line(writer, "", (int64_t)size);
    }
    print_symbol_line(writer, "", symbol, ":\n");
}

static void define_common(ObjectWriter *writer, const IrSymbol *symbol) {
    object_placement(writer, symbol)->is_referenced = true;
    print_symbol_line(writer, symbol->tls_model ? "\t.tls_common\t" : "\t.comm\t", symbol, ",");
    object_print_number(writer, (int64_t)symbol->size);
    print_number_line(writer, ",", symbol->alignment);
}

static void define_alias(ObjectWriter *writer, const IrSymbol *symbol) {
    enter_standard_section(writer, SECTION_TEXT);
    declare(writer, symbol);
    print_symbol_line(writer, "\t.set\t", symbol, ",");
    print_symbol_line(writer, "", symbol->alias, "\n");
}

static bool looks_like_text(const unsigned char *bytes, size_t size) {
    size_t others = 0;
    for (size_t i = 0; i + 1 < size; i++)
        others += !is_printable(bytes[i]) && bytes[i] != '\n';
    return size > 1 && others <= size / 4;
}

static void add_text(ObjectWriter *writer, const char *text, size_t size) {
    for (; size > CHARACTERS_PER_LINE + 1; text += CHARACTERS_PER_LINE, size -= CHARACTERS_PER_LINE) {
        print(writer, "\t.ascii\t");
        print_string(writer, text, CHARACTERS_PER_LINE);
        print(writer, "\n");
    }
    bool ends_in_zero = text[size - 1] == '\0';
    print(writer, ends_in_zero ? "\t.string\t" : "\t.ascii\t");
    print_string(writer, text, size - ends_in_zero);
    print(writer, "\n");
}

static void add_bytes(ObjectWriter *writer, const void *start, size_t size) {
    const unsigned char *bytes = start;
    if (looks_like_text(bytes, size)) {
        add_text(writer, start, size);
        return;
    }
    for (size_t i = 0; i < size; i++) {
        print(writer, i % BYTES_PER_LINE ? "," : "\t.byte\t");
        object_print_number(writer, bytes[i]);
        if ((i + 1) % BYTES_PER_LINE == 0 || i + 1 == size)
            print(writer, "\n");
    }
}

static void add_zeros(ObjectWriter *writer, uint64_t size) {
    print_number_line(writer, "\t.zero\t", (int64_t)size);
}

static const char *integer_directive(unsigned size) {
    static const char *const directives[] = {"\t.byte\t", "\t.short\t", "\t.long\t", "\t.quad\t"};
    return directives[floor_log2(size)];
}

static void add_integer(ObjectWriter *writer, uint64_t value, unsigned size) {
    print_number_line(writer, integer_directive(size), (int64_t)value);
}

static void print_place(ObjectWriter *writer, const char *before, Place place) {
    print(writer, before);
    if (place.symbol)
        object_print_symbol(writer, place.symbol);
    else if (place.section)
        print(writer, place.section->name->text);
    else
        object_print_label(writer, place.label);
}

static void add_address(ObjectWriter *writer, Place place, int64_t addend, unsigned size) {
    print_place(writer, integer_directive(size), place);
    object_print_addend(writer, addend);
    print(writer, "\n");
}

static void add_difference(ObjectWriter *writer, Place place, Place minus, int64_t addend, unsigned size) {
    print_place(writer, integer_directive(size), place);
    print_place(writer, "-", minus);
    object_print_addend(writer, addend);
    print(writer, "\n");
}

static void place_label(ObjectWriter *writer, Label label) {
    object_print_label(writer, label);
    print(writer, ":\n");
}

static void place_code_symbol(ObjectWriter *writer, IrSymbol *symbol) {
    print_symbol_line(writer, "", symbol, ":\n");
}

static void begin_function(ObjectWriter *writer, unsigned alignment_log2) {
    if (is_for_arm(writer))
        print(writer, writer->format->is_thumb ? "\t.thumb\n" : "\t.arm\n");
    if (alignment_log2)
        align(writer, 1u << alignment_log2);
    declare(writer, writer->function);
    place_code_symbol(writer, writer->function);
    if (writer->debug || writer->cleanups || wants_arm_unwinding(writer))
        place_label(writer, LABEL_START);
    if (wants_arm_unwinding(writer))
        print(writer, "\t.fnstart\n");
    if (wants_frame_rules(writer))
        print(writer, "\t.cfi_startproc\n");
    if (writer->cleanups) {
        buffer_format(writer->out, "\t.cfi_personality %#x,%s\n", UNWIND_PERSONALITY, writer->personality->name->text);
        buffer_format(writer->out, "\t.cfi_lsda %#x,%s\n", UNWIND_ADDRESS, writer->cleanups->name->text);
    }
}

static void end_function(ObjectWriter *writer) {
    if (wants_frame_rules(writer))
        print(writer, "\t.cfi_endproc\n");
    if (writer->debug)
        place_label(writer, LABEL_END);
    print_symbol_line(writer, "\t.size\t", writer->function, ", .-");
    print_symbol_line(writer, "", writer->function, "\n");
}

static void align_code(ObjectWriter *writer, unsigned alignment_log2, unsigned max_padding) {
    print(writer, "\t.p2align\t");
    object_print_number(writer, alignment_log2);
    print_number_line(writer, ",,", max_padding);
}

static void add_frame_rule(ObjectWriter *writer, FrameRule rule) {
    static const struct {
        const char *directive;
        bool has_register, has_offset;
    } forms[] = {
        [FRAME_IS_AT] = {"\t.cfi_def_cfa ", true, true},
        [FRAME_CHANGE_REGISTER] = {"\t.cfi_def_cfa_register ", true, false},
        [FRAME_CHANGE_OFFSET] = {"\t.cfi_def_cfa_offset ", false, true},
        [FRAME_SAVED] = {"\t.cfi_offset ", true, true},
        [FRAME_RESTORED] = {"\t.cfi_restore ", true, false},
        [FRAME_SIGNING_CHANGES] = {"\t.cfi_negate_ra_state", false, false},
        [FRAME_REMEMBER] = {"\t.cfi_remember_state", false, false},
        [FRAME_RECALL] = {"\t.cfi_restore_state", false, false},
    };
    print(writer, forms[rule.kind].directive);
    if (forms[rule.kind].has_register)
        object_print_number(writer, rule.reg);
    if (forms[rule.kind].has_offset)
        print_number_line(writer, forms[rule.kind].has_register ? ", " : "", rule.offset);
    else
        print(writer, "\n");
}

// Naming file 0 makes as write version 5.
static void add_file(ObjectWriter *writer, uint32_t file, const char *directory, const char *path) {
    buffer_format(writer->out, "\t.file\t%u ", file);
    if (directory) {
        print_string(writer, directory, strlen(directory));
        print(writer, " ");
    }
    print_string(writer, path, strlen(path));
    print(writer, "\n");
}

static void add_line(ObjectWriter *writer, LineRow row) {
    print(writer, "\t.loc\t");
    object_print_number(writer, row.file);
    print(writer, " ");
    object_print_number(writer, row.line);
    print(writer, " ");
    object_print_number(writer, row.column);
    if (row.is_statement == writer->is_between_statements)
        print(writer, row.is_statement ? " is_stmt 1" : " is_stmt 0");
    writer->is_between_statements = !row.is_statement;
    print(writer, row.ends_prologue ? " prologue_end\n" : "\n");
}

static void add_thread_offset(ObjectWriter *writer, const IrSymbol *symbol) {
    print_place(writer, integer_directive(4), at_symbol(symbol));
    print(writer, writer->format->thread_offset_suffix);
    print(writer, "\n");
}

const ObjectBackend text_backend = BACKEND_OF_THIS_FILE;
