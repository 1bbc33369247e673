// Lays the finished sections out as an ELF relocatable file:
//
//     header, each section and its relocations, symbols, strings, section headers
//
// One string table names both sections and symbols. Each record is made in its 64-bit form, and narrowed if need be.
#include "object/binary.h"
#include "support/names.h"

typedef struct {
    ObjectWriter *writer;
    Buffer *out;
    size_t start; // Of the file in `out`.
    Buffer headers, strings, symbols;
    Buffer large_numbers; // For each symbol, its section's number if that is too large for the symbol's own field.
    bool is_32_bit, has_large_numbers, has_ifuncs;
    uint32_t symbol_table; // Its section's number.
    uint32_t first_global;
} ElfFile;

// `name` is a record's, less its "Elf64_".
#define SIZE_OF(file, name) ((file)->is_32_bit ? sizeof(Elf32_##name) : sizeof(Elf64_##name))

static void add_symbol_record(ElfFile *file, Elf64_Sym wide) {
    Elf32_Sym narrow = {wide.st_name, (uint32_t)wide.st_value, (uint32_t)wide.st_size,
                        wide.st_info, wide.st_other,           wide.st_shndx};
    buffer_add(&file->symbols, file->is_32_bit ? (void *)&narrow : &wide, SIZE_OF(file, Sym));
}

static void add_section_record(const ElfFile *file, Buffer *out, Elf64_Shdr wide) {
    Elf32_Shdr narrow = {.sh_name = wide.sh_name,
                         .sh_type = wide.sh_type,
                         .sh_flags = (uint32_t)wide.sh_flags,
                         .sh_offset = (uint32_t)wide.sh_offset,
                         .sh_size = (uint32_t)wide.sh_size,
                         .sh_link = wide.sh_link,
                         .sh_info = wide.sh_info,
                         .sh_addralign = (uint32_t)wide.sh_addralign,
                         .sh_entsize = (uint32_t)wide.sh_entsize};
    buffer_add(out, file->is_32_bit ? (void *)&narrow : &wide, SIZE_OF(file, Shdr));
}

static void store_file_header(const ElfFile *file, Elf64_Ehdr wide) {
    Elf32_Ehdr narrow = {.e_type = wide.e_type,
                         .e_machine = wide.e_machine,
                         .e_version = wide.e_version,
                         .e_shoff = (uint32_t)wide.e_shoff,
                         .e_flags = wide.e_flags,
                         .e_ehsize = wide.e_ehsize,
                         .e_shentsize = wide.e_shentsize,
                         .e_shnum = wide.e_shnum,
                         .e_shstrndx = wide.e_shstrndx};
    memcpy(narrow.e_ident, wide.e_ident, EI_NIDENT);
    memcpy(file->out->bytes + file->start, file->is_32_bit ? (void *)&narrow : &wide, SIZE_OF(file, Ehdr));
}

static bool has_addends(const ElfFile *file) {
    return !file->writer->format->write_addend;
}

// A record without an addend is the start of one with it.
static size_t relocation_size(const ElfFile *file) {
    return has_addends(file) ? SIZE_OF(file, Rela) : SIZE_OF(file, Rel);
}

static void add_relocation_record(ElfFile *file, const Relocation *relocation, uint32_t symbol) {
    Elf64_Rela wide = {relocation->offset, ELF64_R_INFO(symbol, relocation->type), relocation->addend};
    Elf32_Rela narrow = {(uint32_t)wide.r_offset, ELF32_R_INFO(symbol, relocation->type), (int32_t)wide.r_addend};
    buffer_add(file->out, file->is_32_bit ? (void *)&narrow : &wide, relocation_size(file));
}

static uint32_t add_name(ElfFile *file, const char *text, size_t length) {
    size_t offset = file->strings.size;
    buffer_add(&file->strings, text, length + 1);
    return (uint32_t)offset;
}

static uint32_t add_plain_name(ElfFile *file, const char *text) {
    return add_name(file, text, strlen(text));
}

static uint32_t symbol_count(const ElfFile *file) {
    return (uint32_t)(file->symbols.size / SIZE_OF(file, Sym));
}

// Returns its number. If `section` is null, the entry has its own `st_shndx`.
static uint32_t add_entry(ElfFile *file, Elf64_Sym entry, const Section *section) {
    uint32_t large_number = section && section->elf_number >= SHN_LORESERVE ? section->elf_number : 0;
    if (section)
        entry.st_shndx = large_number ? SHN_XINDEX : (uint16_t)section->elf_number;
    if (file->has_large_numbers)
        buffer_add(&file->large_numbers, &large_number, sizeof large_number);
    add_symbol_record(file, entry);
    return symbol_count(file) - 1;
}

static unsigned symbol_type(const IrSymbol *symbol, bool is_defined) {
    if (symbol->tls_model)
        return STT_TLS;
    if (!is_defined || symbol->linkage == IR_PRIVATE)
        return STT_NOTYPE;
    if (symbol->is_ifunc)
        return STT_GNU_IFUNC;
    return symbol->kind == IR_FUNCTION ? STT_FUNC : STT_OBJECT;
}

// A static function that is used and never defined is left to the linker, like an external one.
static unsigned symbol_binding(const IrSymbol *symbol, const Placement *placement) {
    if (symbol_is_local(symbol) && placement->section)
        return STB_LOCAL;
    return symbol->linkage == IR_WEAK ? STB_WEAK : STB_GLOBAL;
}

static void add_symbol(ElfFile *file, const IrSymbol *symbol, Placement *placement) {
    bool is_common = symbol->linkage == IR_COMMON;
    unsigned type = symbol_type(symbol, placement->section || is_common);
    Elf64_Sym entry = {
        .st_name = add_name(file, symbol->name->text, symbol->name->length),
        .st_info = (uint8_t)ELF64_ST_INFO(symbol_binding(symbol, placement), type),
        .st_other = symbol_is_local(symbol) ? STV_DEFAULT : symbol->visibility,
        .st_shndx = is_common ? SHN_COMMON : SHN_UNDEF,
        .st_value = placement->offset | placement->is_thumb,
        .st_size = placement->size,
    };
    file->has_ifuncs |= type == STT_GNU_IFUNC;
    placement->elf_number = add_entry(file, entry, placement->section);
}

// Sections and private symbols get an entry only if a relocation needs it.
static void add_relocation_targets(ElfFile *file, const Section *section) {
    VEC_EACH (Relocation, relocation, section->relocations) {
        const IrSymbol *symbol = relocation->symbol;
        if (!symbol && !relocation->target->elf_symbol) {
            Elf64_Sym entry = {.st_info = ELF64_ST_INFO(STB_LOCAL, STT_SECTION)};
            relocation->target->elf_symbol = add_entry(file, entry, relocation->target);
        } else if (symbol && symbol->linkage == IR_PRIVATE) {
            Placement *placement = object_placement(file->writer, symbol);
            if (!placement->elf_number && placement->section)
                add_symbol(file, symbol, placement);
        }
    }
}

static void mark_code(ElfFile *file, const char *marker) {
    Elf64_Sym entry = {.st_name = add_plain_name(file, marker), .st_info = ELF64_ST_INFO(STB_LOCAL, STT_NOTYPE)};
    VEC_EACH (Section *, section, file->writer->sections.used)
        if ((*section)->flags & SHF_EXECINSTR)
            add_entry(file, entry, *section);
}

static void add_marks(ElfFile *file, const Section *section) {
    VEC_EACH (SectionMark, mark, section->marks)
        add_entry(file,
                  (Elf64_Sym){.st_name = add_plain_name(file, mark->name),
                              .st_info = ELF64_ST_INFO(STB_LOCAL, STT_NOTYPE),
                              .st_value = mark->offset},
                  section);
}

static void collect_symbols(ElfFile *file) {
    ObjectWriter *writer = file->writer;
    const char *slash = strrchr(writer->context->options.input_name, '/');
    uint32_t source_name = add_plain_name(file, slash ? slash + 1 : writer->context->options.input_name);
    add_entry(file, (Elf64_Sym){0}, NULL);
    add_entry(file,
              (Elf64_Sym){.st_name = source_name, .st_info = ELF64_ST_INFO(STB_LOCAL, STT_FILE), .st_shndx = SHN_ABS},
              NULL);
    VEC_EACH (Section *, section, writer->sections.used) {
        add_relocation_targets(file, *section);
        add_marks(file, *section);
    }
    if (writer->format->code_marker)
        mark_code(file, writer->format->code_marker);
    VEC_EACH (IrSymbol *, symbol, writer->module->definitions) {
        Placement *placement = object_placement(writer, *symbol);
        if (placement->section && (*symbol)->linkage == IR_INTERNAL)
            add_symbol(file, *symbol, placement);
    }
    file->first_global = symbol_count(file);
    for (uint32_t i = 0; i < writer->placements.count; i++) {
        Placement *placement = &writer->placements.items[i];
        if (!placement->section && !placement->is_referenced)
            continue;
        const IrSymbol *symbol = writer->module->symbols.items[i];
        if (symbol_binding(symbol, placement) != STB_LOCAL)
            add_symbol(file, symbol, placement);
    }
}

// Returns the offset in the file. Nothing maps an object into memory, so no more alignment than this is needed.
static uint64_t align_file(ElfFile *file, uint64_t alignment) {
    uint64_t size = file->out->size - file->start;
    uint64_t offset = align_up(size, MIN(alignment, sizeof(uint64_t)));
    buffer_add_repeated(file->out, 0, offset - size);
    return offset;
}

// Adds the header, and leaves `out` where the contents belong.
static void begin_section(ElfFile *file, Elf64_Shdr header) {
    header.sh_offset = align_file(file, header.sh_addralign);
    add_section_record(file, &file->headers, header);
}

static void write_relocations(ElfFile *file, const Section *section, uint32_t name) {
    size_t size = section->relocations.count * relocation_size(file);
    begin_section(file, (Elf64_Shdr){.sh_name = name,
                                     .sh_type = has_addends(file) ? SHT_RELA : SHT_REL,
                                     .sh_flags = SHF_INFO_LINK,
                                     .sh_size = size,
                                     .sh_link = file->symbol_table,
                                     .sh_info = section->elf_number,
                                     .sh_addralign = SIZE_OF(file, Addr),
                                     .sh_entsize = relocation_size(file)});
    VEC_EACH (Relocation, relocation, section->relocations) {
        uint32_t symbol = relocation->symbol ? object_placement(file->writer, relocation->symbol)->elf_number
                                             : relocation->target->elf_symbol;
        add_relocation_record(file, relocation, symbol);
    }
}

// The name of a section's relocations ends in its own, so the two share their bytes.
static void write_section(ElfFile *file, Section *section) {
    uint32_t relocations_name = (uint32_t)file->strings.size;
    if (section->relocations.count)
        buffer_add_string(&file->strings, has_addends(file) ? ".rela" : ".rel");
    if (!has_addends(file))
        VEC_EACH (Relocation, relocation, section->relocations)
            file->writer->format->write_addend((uint8_t *)section->bytes.bytes + relocation->offset, relocation->type,
                                               relocation->addend);
    bool is_array =
        section->type == SHT_INIT_ARRAY || section->type == SHT_FINI_ARRAY || section->type == SHT_PREINIT_ARRAY;
    begin_section(file,
                  (Elf64_Shdr){.sh_name = add_name(file, section->name->text, section->name->length),
                               .sh_type = section->type,
                               .sh_flags = section->flags,
                               .sh_size = section_size(section),
                               .sh_link = section->linked ? section->linked->elf_number : 0,
                               .sh_addralign = section->alignment,
                               .sh_entsize = is_array ? file->writer->format->pointer_size : section->entry_size});
    buffer_add(file->out, section->bytes.bytes, section->bytes.size);
    buffer_free(&section->bytes);
    if (section->relocations.count)
        write_relocations(file, section, relocations_name);
}

static void write_table(ElfFile *file, const char *name, Buffer *contents, Elf64_Shdr header) {
    header.sh_name = add_plain_name(file, name);
    header.sh_size = contents->size;
    header.sh_addralign = MIN(MAX(header.sh_entsize, 1), SIZE_OF(file, Addr));
    begin_section(file, header);
    buffer_add(file->out, contents->bytes, contents->size);
    buffer_free(contents);
}

// Numbers that do not fit the file's header go into the header of section 0.
static void write_headers(ElfFile *file, uint32_t string_table) {
    uint32_t count = string_table + 1;
    Elf64_Shdr first = {.sh_size = count >= SHN_LORESERVE ? count : 0,
                        .sh_link = string_table >= SHN_LORESERVE ? string_table : 0};
    Elf64_Ehdr header = {
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, file->is_32_bit ? ELFCLASS32 : ELFCLASS64, ELFDATA2LSB,
                    EV_CURRENT, file->has_ifuncs ? ELFOSABI_GNU : ELFOSABI_NONE},
        .e_type = ET_REL,
        .e_machine = file->writer->format->elf_machine,
        .e_version = EV_CURRENT,
        .e_shoff = align_file(file, sizeof(uint64_t)),
        .e_flags = file->writer->format->elf_flags,
        .e_ehsize = SIZE_OF(file, Ehdr),
        .e_shentsize = SIZE_OF(file, Shdr),
        .e_shnum = first.sh_size ? 0 : (uint16_t)count,
        .e_shstrndx = first.sh_link ? SHN_XINDEX : (uint16_t)string_table,
    };
    add_section_record(file, file->out, first);
    buffer_add(file->out, file->headers.bytes, file->headers.size);
    buffer_free(&file->headers);
    store_file_header(file, header);
}

void write_elf_file(ObjectWriter *writer) {
    Buffer empty = {.heap = &writer->context->heap};
    ElfFile file = {.writer = writer, .out = writer->out, .start = writer->out->size};
    file.is_32_bit = writer->format->pointer_size == 4;
    file.headers = file.strings = file.symbols = file.large_numbers = empty;
    uint32_t number = 1;
    size_t contents_size = 0;
    VEC_EACH (Section *, section, writer->sections.used) {
        (*section)->elf_number = number;
        number += (*section)->relocations.count ? 2 : 1;
        contents_size += (*section)->bytes.size + (*section)->relocations.count * relocation_size(&file);
    }
    file.symbol_table = number;
    file.has_large_numbers = number > SHN_LORESERVE;
    uint32_t string_table = number + 1 + file.has_large_numbers;
    add_plain_name(&file, "");
    collect_symbols(&file);

    buffer_reserve(file.out, contents_size + file.symbols.size + file.strings.size);
    buffer_add_repeated(file.out, 0, SIZE_OF(&file, Ehdr));
    VEC_EACH (Section *, section, writer->sections.used)
        write_section(&file, *section);
    write_table(&file, ".symtab", &file.symbols,
                (Elf64_Shdr){.sh_type = SHT_SYMTAB,
                             .sh_link = string_table,
                             .sh_info = file.first_global,
                             .sh_entsize = SIZE_OF(&file, Sym)});
    if (file.has_large_numbers)
        write_table(&file, ".symtab_shndx", &file.large_numbers,
                    (Elf64_Shdr){.sh_type = SHT_SYMTAB_SHNDX, .sh_link = number, .sh_entsize = sizeof(uint32_t)});
    write_table(&file, ".strtab", &file.strings, (Elf64_Shdr){.sh_type = SHT_STRTAB});
    write_headers(&file, string_table);
}
