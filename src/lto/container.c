#include "lto/container.h"

#include <elf.h>

#define GCC_SECTION ".gnu.lto_.symtab."

// Empty if it does not fit.
static Extent part_of(Extent whole, uint64_t offset, uint64_t size) {
    bool fits = offset <= whole.size && size <= whole.size - offset;
    return fits ? (Extent){whole.bytes + offset, size} : (Extent){whole.bytes, 0};
}

// Zero outside the extent. Hosts are little-endian, like the targets.
static uint64_t number_at(Extent extent, uint64_t offset, size_t size) {
    uint64_t number = 0;
    Extent field = part_of(extent, offset, size);
    memcpy(&number, field.bytes, field.size);
    return number;
}

#define FIELD_OF(type, extent, field) number_at(extent, offsetof(type, field), sizeof(((type *)0)->field))
#define FIELD(is_wide, record, extent, field) \
    ((is_wide) ? FIELD_OF(Elf64_##record, extent, field) : FIELD_OF(Elf32_##record, extent, field))

static const char *string_at(Extent strings, uint64_t offset) {
    bool is_whole = offset < strings.size && memchr(strings.bytes + offset, 0, strings.size - offset);
    return is_whole ? (const char *)strings.bytes + offset : "";
}

static uint64_t header_size(const Container *container) {
    return container->is_wide ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr);
}

static Extent section_header(const Container *container, uint64_t number) {
    return part_of(container->headers, number * header_size(container), header_size(container));
}

static Extent section_contents(const Container *container, Extent header) {
    bool is_wide = container->is_wide;
    return part_of(container->file, FIELD(is_wide, Shdr, header, sh_offset), FIELD(is_wide, Shdr, header, sh_size));
}

// Numbers that do not fit the file's header are in the header of section 0.
static void find_section_headers(Container *container) {
    Extent file = container->file;
    bool is_wide = container->is_wide;
    uint64_t offset = FIELD(is_wide, Ehdr, file, e_shoff);
    uint64_t count = FIELD(is_wide, Ehdr, file, e_shnum);
    uint64_t names = FIELD(is_wide, Ehdr, file, e_shstrndx);
    Extent first = part_of(file, offset, header_size(container));
    count = count ? count : (uint32_t)FIELD(is_wide, Shdr, first, sh_size);
    names = names != SHN_XINDEX ? names : FIELD(is_wide, Shdr, first, sh_link);
    container->headers = part_of(file, offset, count * header_size(container));
    container->section_names = section_contents(container, section_header(container, names));
}

Container open_container(const void *bytes, uint64_t size) {
    Container container = {.file = {bytes, size}};
    if (size < EI_NIDENT || memcmp(bytes, ELFMAG, SELFMAG) != 0 ||
        FIELD_OF(Elf32_Ehdr, container.file, e_type) != ET_REL)
        return container;
    container.is_wide = container.file.bytes[EI_CLASS] == ELFCLASS64;
    find_section_headers(&container);
    for (uint64_t number = 1; number < container.headers.size / header_size(&container); number++) {
        Extent header = section_header(&container, number);
        const char *name = string_at(container.section_names, FIELD(container.is_wide, Shdr, header, sh_name));
        container.has_gcc_ir |= strncmp(name, GCC_SECTION, strlen(GCC_SECTION)) == 0;
        bool is_slim = strcmp(name, SLIM_SECTION) == 0;
        if (is_slim || (!container.has_unit && strcmp(name, FAT_SECTION) == 0)) {
            container.has_unit = true;
            container.is_fat = !is_slim;
            container.unit = section_contents(&container, header);
        }
    }
    return container;
}

ContainerSymbols container_symbols(const Container *container) {
    bool is_wide = container->is_wide;
    for (uint64_t number = 1; number < container->headers.size / header_size(container); number++) {
        Extent header = section_header(container, number);
        if (FIELD(is_wide, Shdr, header, sh_type) != SHT_SYMTAB)
            continue;
        Extent names = section_header(container, FIELD(is_wide, Shdr, header, sh_link));
        return (ContainerSymbols){section_contents(container, header), section_contents(container, names), is_wide};
    }
    return (ContainerSymbols){0};
}

bool next_container_symbol(ContainerSymbols *table, ContainerSymbol *symbol) {
    bool is_wide = table->is_wide;
    Extent entry = table->entries;
    size_t size = is_wide ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym);
    if (entry.size < size)
        return false;
    uint64_t info = FIELD(is_wide, Sym, entry, st_info);
    symbol->name = string_at(table->names, FIELD(is_wide, Sym, entry, st_name));
    symbol->binding = ELF64_ST_BIND(info);
    symbol->type = ELF64_ST_TYPE(info);
    symbol->visibility = ELF64_ST_VISIBILITY(FIELD(is_wide, Sym, entry, st_other));
    symbol->is_defined = FIELD(is_wide, Sym, entry, st_shndx) != SHN_UNDEF;
    symbol->is_common = FIELD(is_wide, Sym, entry, st_shndx) == SHN_COMMON;
    symbol->size = FIELD(is_wide, Sym, entry, st_size);
    table->entries = part_of(entry, size, entry.size - size);
    return true;
}
