// Reads an ELF file in place.
#include "loader/internal.h"

// Keeps sums of sizes far from overflow. No section that fits in an address space is refused.
#define LARGEST_SECTION ((uint64_t)1 << 40)
#define LARGEST_ALIGNMENT ((uint64_t)1 << 30)

typedef struct {
    Loader *loader;
    InputObject *object;
    const Elf64_Shdr *headers;
} Reader;

void refuse_damaged(Loader *loader, const char *name) {
    fatal_error(loader->context, NO_LOCATION, "%s: the file is damaged", name);
}

static void expect(const Reader *reader, bool condition) {
    if (!condition)
        refuse_damaged(reader->loader, reader->object->name);
}

static const void *bytes_at(const Reader *reader, uint64_t offset, uint64_t size, unsigned alignment) {
    const InputObject *object = reader->object;
    expect(reader, offset <= object->size && size <= object->size - offset && offset % alignment == 0);
    return object->bytes + offset;
}

static const void *contents(const Reader *reader, const Elf64_Shdr *header, unsigned alignment) {
    return bytes_at(reader, header->sh_offset, header->sh_size, alignment);
}

static const Elf64_Shdr *string_table(const Reader *reader, uint32_t number) {
    expect(reader, number < reader->object->section_count);
    const Elf64_Shdr *header = &reader->headers[number];
    const char *strings = contents(reader, header, 1);
    expect(reader, header->sh_size && !strings[header->sh_size - 1]);
    return header;
}

static const Elf64_Ehdr *read_header(const Reader *reader, unsigned type) {
    const InputObject *object = reader->object;
    const Elf64_Ehdr *header = bytes_at(reader, 0, sizeof *header, 1);
    const Processor *processor = reader->loader->processor;
    expect(reader, memcmp(header->e_ident, ELFMAG, SELFMAG) == 0);
    if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_machine != processor->elf_machine ||
        header->e_type != type)
        fatal_error(reader->loader->context, NO_LOCATION, "%s: not an object file for %s", object->name,
                    processor->name);
    return header;
}

static void check_symbol(const Reader *reader, uint32_t index, uint64_t names_size) {
    const InputObject *object = reader->object;
    const Elf64_Sym *entry = &object->entries[index];
    expect(reader, entry->st_name < names_size);
    if (entry->st_shndx == SHN_XINDEX)
        expect(reader, object->large_numbers && object->large_numbers[index] < object->section_count);
    else if (entry->st_shndx == SHN_COMMON)
        expect(reader, is_power_of_two(entry->st_value) && entry->st_value <= LARGEST_ALIGNMENT &&
                           entry->st_size <= LARGEST_SECTION && ELF64_ST_BIND(entry->st_info) != STB_LOCAL);
    else if (entry->st_shndx != SHN_ABS)
        expect(reader, entry->st_shndx < object->section_count && entry->st_shndx < SHN_LORESERVE);
}

static void read_symbols(const Reader *reader, const Elf64_Shdr *table, const Elf64_Shdr *large_numbers) {
    InputObject *object = reader->object;
    const Elf64_Shdr *names = string_table(reader, table->sh_link);
    object->names = contents(reader, names, 1);
    object->entries = contents(reader, table, sizeof(uint64_t));
    object->symbol_count = (uint32_t)(table->sh_size / sizeof(Elf64_Sym));
    if (large_numbers)
        object->large_numbers = bytes_at(reader, large_numbers->sh_offset,
                                         (uint64_t)object->symbol_count * sizeof(uint32_t), sizeof(uint32_t));
    for (uint32_t i = 0; i < object->symbol_count; i++)
        check_symbol(reader, i, names->sh_size);
}

static void read_relocations(const Reader *reader, const Elf64_Shdr *header) {
    expect(reader, header->sh_info < reader->object->section_count);
    InputSection *section = &reader->object->sections[header->sh_info];
    section->relocations = contents(reader, header, sizeof(uint64_t));
    section->relocation_count = (uint32_t)(header->sh_size / sizeof(Elf64_Rela));
}

static void read_section(const Reader *reader, uint32_t number, const Elf64_Shdr *names) {
    InputObject *object = reader->object;
    InputSection *section = &object->sections[number];
    const Elf64_Shdr *header = section->header = &reader->headers[number];
    expect(reader, header->sh_name < names->sh_size && header->sh_size <= LARGEST_SECTION);
    expect(reader, is_power_of_two(MAX(header->sh_addralign, 1)) && header->sh_addralign <= LARGEST_ALIGNMENT);
    section->name = object->bytes + names->sh_offset + header->sh_name;
    section->object = object;
    if ((header->sh_flags & SHF_ALLOC) && header->sh_type != SHT_NOBITS)
        section->bytes = contents(reader, header, 1);
    if (header->sh_type == SHT_RELA)
        read_relocations(reader, header);
    object->has_debug_information |= strcmp(section->name, ".debug_info") == 0;
}

static InputObject *read_file(Loader *loader, const char *name, const char *bytes, size_t size, unsigned type) {
    InputObject *object = NEW(loader->arena, InputObject);
    *object = (InputObject){.name = name, .bytes = bytes, .size = size};
    Reader reader = {loader, object, NULL};
    const Elf64_Ehdr *header = read_header(&reader, type);

    // Numbers that do not fit the file's header are in the header of section 0.
    reader.headers = bytes_at(&reader, header->e_shoff, sizeof(Elf64_Shdr), sizeof(uint64_t));
    object->section_count = header->e_shnum ? header->e_shnum : (uint32_t)reader.headers->sh_size;
    bytes_at(&reader, header->e_shoff, (uint64_t)object->section_count * sizeof(Elf64_Shdr), 1);
    const Elf64_Shdr *names =
        string_table(&reader, header->e_shstrndx == SHN_XINDEX ? reader.headers->sh_link : header->e_shstrndx);

    object->sections = NEW_ARRAY(loader->arena, InputSection, object->section_count);
    const Elf64_Shdr *symbols = NULL;
    const Elf64_Shdr *large_numbers = NULL;
    for (uint32_t i = 0; i < object->section_count; i++) {
        read_section(&reader, i, names);
        if (reader.headers[i].sh_type == (type == ET_DYN ? SHT_DYNSYM : SHT_SYMTAB))
            symbols = &reader.headers[i];
        if (reader.headers[i].sh_type == SHT_SYMTAB_SHNDX)
            large_numbers = &reader.headers[i];
    }
    if (symbols)
        read_symbols(&reader, symbols, large_numbers);
    return object;
}

InputObject *read_object(Loader *loader, const char *name, const char *bytes, size_t size) {
    return read_file(loader, name, bytes, size, ET_REL);
}

InputObject *read_shared_library(Loader *loader, const char *path) {
    size_t size;
    const char *bytes = map_file(loader, path, &size);
    return read_file(loader, path, bytes, size, ET_DYN);
}
