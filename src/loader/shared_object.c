// The file is one writable segment:
//
//     headers, table, dynamic section, relocations, symbols, hash table, strings, thread-local image
#include "loader/shared_object.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/diagnostics.h"

enum {
    SEGMENT_COUNT = 4,
    FIXED_DYNAMIC_ENTRIES = 9,
    SEGMENT_ALIGNMENT = 64 << 10, // The largest page of any supported system.
    SOME_SECTION = 1,             // There are no sections, but a definition has to name one.
};

typedef struct {
    uint64_t dynamic, relocations, symbols, hash, strings, image;
    uint32_t symbol_count; // With the null one.
} Offsets;

static uint32_t elf_hash(const char *name) {
    uint32_t hash = 0;
    for (; *name; name++) {
        hash = (hash << 4) + (uint8_t)*name;
        hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
    }
    return hash;
}

static Offsets lay_out(const SharedObject *object) {
    Offsets at = {.symbol_count = object->symbols.count + 1};
    at.dynamic = SHARED_OBJECT_TABLE + object->word_count * sizeof(uint64_t);
    at.relocations = at.dynamic + (FIXED_DYNAMIC_ENTRIES + object->needed.count) * sizeof(Elf64_Dyn);
    at.symbols = at.relocations + object->relocations.count * sizeof(Elf64_Rela);
    at.hash = at.symbols + at.symbol_count * sizeof(Elf64_Sym);
    at.strings = at.hash + (2 + 2 * (uint64_t)at.symbol_count) * sizeof(uint32_t);
    uint64_t end = at.strings + 1;
    VEC_EACH (const char *, name, object->needed)
        end += strlen(*name) + 1;
    VEC_EACH (const DynamicSymbol, symbol, object->symbols)
        end += strlen(symbol->name) + 1;
    at.image = align_up(end, MAX(object->block.alignment, 1));
    return at;
}

static void write_headers(const SharedObject *object, const Offsets *at, char *file) {
    const ThreadBlock *block = &object->block;
    uint64_t size = at->image + block->image_size;
    uint64_t dynamic_size = at->relocations - at->dynamic;
    *(Elf64_Ehdr *)file = (Elf64_Ehdr){
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
        .e_type = ET_DYN,
        .e_machine = object->processor->elf_machine,
        .e_version = EV_CURRENT,
        .e_phoff = sizeof(Elf64_Ehdr),
        .e_ehsize = sizeof(Elf64_Ehdr),
        .e_phentsize = sizeof(Elf64_Phdr),
        .e_phnum = SEGMENT_COUNT,
    };
    const Elf64_Phdr segments[SEGMENT_COUNT] = {
        {PT_LOAD, PF_R | PF_W, 0, 0, 0, size, size, SEGMENT_ALIGNMENT},
        {PT_DYNAMIC, PF_R | PF_W, at->dynamic, at->dynamic, at->dynamic, dynamic_size, dynamic_size, sizeof(uint64_t)},
        {block->size ? PT_TLS : PT_NULL, PF_R, at->image, at->image, at->image, block->image_size, block->size,
         block->alignment},
        {.p_type = PT_GNU_STACK, .p_flags = PF_R | PF_W}, // Or all stacks would become executable.
    };
    memcpy(file + sizeof(Elf64_Ehdr), segments, sizeof segments);
}

// Returns the name's offset.
static uint32_t add_name(char *strings, uint32_t *size, const char *name) {
    uint32_t offset = *size;
    *size += (uint32_t)strlen(name) + 1;
    memcpy(strings + offset, name, *size - offset);
    return offset;
}

static Elf64_Sym symbol_entry(const DynamicSymbol *symbol, const Offsets *at) {
    switch (symbol->kind) {
    case DYNAMIC_IMPORT:
        return (Elf64_Sym){.st_info = ELF64_ST_INFO(STB_WEAK, STT_TLS)};
    case DYNAMIC_ADDRESS:
        return (Elf64_Sym){
            .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_NOTYPE), .st_shndx = SHN_ABS, .st_value = symbol->address};
    case DYNAMIC_BLOCK:
        return (Elf64_Sym){.st_info = ELF64_ST_INFO(STB_GLOBAL, STT_TLS), .st_shndx = SOME_SECTION};
    default:
        return (Elf64_Sym){
            .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_OBJECT), .st_shndx = SOME_SECTION, .st_value = at->image};
    }
}

// The hash table has a bucket for each symbol. Imports stay out of it.
static void write_symbols(const SharedObject *object, const Offsets *at, char *file, uint32_t *strings_size) {
    Elf64_Sym *entries = (Elf64_Sym *)(file + at->symbols);
    uint32_t *counts = (uint32_t *)(file + at->hash);
    uint32_t *buckets = counts + 2;
    uint32_t *chains = buckets + at->symbol_count;
    counts[0] = counts[1] = at->symbol_count;
    for (uint32_t i = 1; i < at->symbol_count; i++) {
        const DynamicSymbol *symbol = &object->symbols.items[i - 1];
        entries[i] = symbol_entry(symbol, at);
        entries[i].st_name = add_name(file + at->strings, strings_size, symbol->name);
        if (symbol->kind == DYNAMIC_IMPORT)
            continue;
        uint32_t *bucket = &buckets[elf_hash(symbol->name) % at->symbol_count];
        chains[i] = *bucket;
        *bucket = i;
    }
}

static void write_dynamic_section(const SharedObject *object, const Offsets *at, char *file, uint32_t strings_size) {
    Elf64_Dyn *entry = (Elf64_Dyn *)(file + at->dynamic);
    VEC_EACH (const char *, name, object->needed)
        *entry++ = (Elf64_Dyn){DT_NEEDED, {add_name(file + at->strings, &strings_size, *name)}};
    const Elf64_Dyn fixed[FIXED_DYNAMIC_ENTRIES] = {
        {DT_HASH, {at->hash}},
        {DT_SYMTAB, {at->symbols}},
        {DT_SYMENT, {sizeof(Elf64_Sym)}},
        {DT_STRTAB, {at->strings}},
        {DT_STRSZ, {strings_size}},
        {DT_RELA, {at->relocations}},
        {DT_RELASZ, {at->symbols - at->relocations}},
        {DT_RELAENT, {sizeof(Elf64_Rela)}},
        {DT_NULL, {0}},
    };
    memcpy(entry, fixed, sizeof fixed);
}

// A debugger opens the path too, and to it /proc/self is something else.
static const char *path_of_descriptor(Context *context, int descriptor) {
    char process[32] = {0};
    if (readlink("/proc/self", process, sizeof process - 1) < 0)
        fatal_error(context, NO_LOCATION, "/proc/self: %s", strerror(errno));
    return arena_format(&context->arena, "/proc/%s/fd/%d", process, descriptor);
}

const char *write_shared_object(Context *context, const SharedObject *object, int *descriptor) {
    Offsets at = lay_out(object);
    size_t size = (size_t)(at.image + object->block.image_size);
    char *file = arena_zeroed(&context->arena, size);
    uint32_t strings_size = 1;
    write_headers(object, &at, file);
    write_symbols(object, &at, file, &strings_size);
    write_dynamic_section(object, &at, file, strings_size);
    if (object->relocations.count)
        memcpy(file + at.relocations, object->relocations.items, (size_t)(at.symbols - at.relocations));
    if (object->image)
        memcpy(file + at.image, object->image, (size_t)object->block.image_size);

    *descriptor = memfd_create("hone", MFD_CLOEXEC);
    if (*descriptor < 0 || write(*descriptor, file, size) != (ssize_t)size)
        fatal_error(context, NO_LOCATION, "cannot make a file in memory: %s", strerror(errno));
    return path_of_descriptor(context, *descriptor);
}
