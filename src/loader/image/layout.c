// Places the sections in one mapping, whose parts have pages of their own:
//
//     code, stubs | offset table, constants, unwind tables, constructors, thread-local image | data, zeros
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "loader/internal.h"
#include "support/sort.h"

enum {
    NO_PRIORITY = 1 << 16, // After all that constructors can state.
    // Where the image must be near something, addresses this far apart are tried.
    SEARCH_STEP = 16 << 20,
};

#define IDENTIFIER_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

// ---- The names of places

typedef struct {
    const char *name;
    OutputIndex output;
    bool is_end;
} Landmark;

static const Landmark LANDMARKS[] = {
    {"_GLOBAL_OFFSET_TABLE_", OUT_TABLE, false},
    {"__dso_handle", OUT_HANDLE, false},
    {"__executable_start", OUT_CODE, false},
    {"etext", OUT_CODE, true},
    {"_etext", OUT_CODE, true},
    {"__etext", OUT_CODE, true},
    {"__init_array_start", OUT_CONSTRUCTORS, false},
    {"__init_array_end", OUT_CONSTRUCTORS, true},
    {"__fini_array_start", OUT_DESTRUCTORS, false},
    {"__fini_array_end", OUT_DESTRUCTORS, true},
    {"data_start", OUT_DATA, false},
    {"__data_start", OUT_DATA, false},
    {"edata", OUT_DATA, true},
    {"_edata", OUT_DATA, true},
    {"__bss_start", OUT_ZEROS, false},
    {"end", OUT_ZEROS, true},
    {"_end", OUT_ZEROS, true},
};

static const Landmark *find_landmark(const char *name) {
    for (size_t i = 0; i < COUNT_OF(LANDMARKS); i++)
        if (strcmp(LANDMARKS[i].name, name) == 0)
            return &LANDMARKS[i];
    return NULL;
}

// The NAME of __start_NAME or __stop_NAME, or null.
static const char *bounded_section(const char *name) {
    if (starts_with(name, "__start_"))
        return name + strlen("__start_");
    return starts_with(name, "__stop_") ? name + strlen("__stop_") : NULL;
}

static bool is_named_like_identifier(const InputSection *section) {
    const char *name = section->name;
    return (section->header->sh_flags & (SHF_ALLOC | SHF_TLS)) == SHF_ALLOC && name[0] &&
           !name[strspn(name, IDENTIFIER_CHARACTERS)];
}

bool is_layout_symbol(const Loader *loader, const char *name) {
    const char *wanted = bounded_section(name);
    if (!wanted)
        return find_landmark(name) != NULL;
    VEC_EACH (InputObject *, object, loader->objects)
        for (uint32_t i = 0; i < (*object)->section_count; i++)
            if (is_named_like_identifier(&(*object)->sections[i]) && strcmp((*object)->sections[i].name, wanted) == 0)
                return true;
    return false;
}

static OutputSection *find_named_output(const Loader *loader, const char *name) {
    for (uint32_t i = OUT_NAMED; i < loader->outputs.count; i++)
        if (strcmp(loader->outputs.items[i]->name, name) == 0)
            return loader->outputs.items[i];
    return NULL;
}

static void define_layout_symbol(const Loader *loader, LinkSymbol *symbol) {
    const Landmark *landmark = find_landmark(symbol->name);
    const OutputSection *output =
        landmark ? loader->outputs.items[landmark->output] : find_named_output(loader, bounded_section(symbol->name));
    bool is_end = landmark ? landmark->is_end : starts_with(symbol->name, "__stop_");
    symbol->value = (uintptr_t)loader->image + (is_end ? output->end : output->start);
}

// ---- Which section goes where

static OutputSection *new_output(Loader *loader, const char *name, ImagePart part) {
    OutputSection *output = NEW(loader->arena, OutputSection);
    output->name = name;
    output->part = (uint8_t)part;
    VEC_PUSH(loader->arena, loader->outputs, output);
    return output;
}

static OutputIndex standard_output(const InputSection *section) {
    const Elf64_Shdr *header = section->header;
    if (header->sh_flags & SHF_TLS)
        return section->bytes ? OUT_THREAD_DATA : OUT_THREAD_ZEROS;
    if (header->sh_flags & SHF_EXECINSTR)
        return OUT_CODE;
    if (header->sh_type == SHT_PREINIT_ARRAY)
        return OUT_EARLY_CONSTRUCTORS;
    if (header->sh_type == SHT_INIT_ARRAY || starts_with(section->name, ".ctors"))
        return OUT_CONSTRUCTORS;
    if (header->sh_type == SHT_FINI_ARRAY || starts_with(section->name, ".dtors"))
        return OUT_DESTRUCTORS;
    if (strcmp(section->name, ".eh_frame") == 0)
        return OUT_FRAMES;
    if (!(header->sh_flags & SHF_WRITE) || starts_with(section->name, ".data.rel.ro"))
        return OUT_CONSTANTS;
    return section->bytes ? OUT_DATA : OUT_ZEROS;
}

static void refuse_writable_code(Loader *loader, const InputSection *section) {
    error_at(loader->context, NO_LOCATION, "%s: section '%s' asks for memory that is both writable and executable",
             section->object->name, section->name);
}

// Sections of one name lie together, in the part that serves them all.
static OutputSection *named_output(Loader *loader, const InputSection *section, ImagePart part) {
    OutputSection *output = find_named_output(loader, section->name);
    if (!output)
        return new_output(loader, section->name, part);
    if (part == PART_CONSTANTS || part == output->part)
        return output;
    if (output->part != PART_CONSTANTS)
        refuse_writable_code(loader, section);
    output->part = (uint8_t)part;
    return output;
}

static void assign_section(Loader *loader, InputSection *section) {
    uint64_t flags = section->header->sh_flags;
    if ((flags & SHF_EXECINSTR) && ((flags & SHF_WRITE) || strcmp(section->name, ".note.GNU-stack") == 0))
        refuse_writable_code(loader, section);
    if (!(flags & SHF_ALLOC))
        return;
    section->output = loader->outputs.items[standard_output(section)];
    if (is_named_like_identifier(section))
        section->output = named_output(loader, section, section->output->part);
    VEC_PUSH(loader->arena, section->output->inputs, section);
}

static void assign_common(Loader *loader, LinkSymbol *symbol) {
    Elf64_Shdr *header = NEW(loader->arena, Elf64_Shdr);
    header->sh_flags = SHF_ALLOC | SHF_WRITE | (symbol->type == STT_TLS ? SHF_TLS : 0);
    header->sh_size = symbol->size;
    header->sh_addralign = symbol->value;
    symbol->value = 0;
    symbol->section = NEW(loader->arena, InputSection);
    *symbol->section = (InputSection){.name = ".bss", .header = header, .object = symbol->object};
    assign_section(loader, symbol->section);
}

// .init_array.00200 has priority 200.
static uint64_t priority_of(const InputSection *section) {
    const char *dot = section->name[0] ? strchr(section->name + 1, '.') : NULL;
    return dot ? MIN(strtoul(dot + 1, NULL, 10), NO_PRIORITY) : NO_PRIORITY;
}

static void sort_by_priority(Loader *loader, OutputSection *output) {
    uint32_t count = output->inputs.count;
    InputSection **unsorted = arena_copy(loader->arena, output->inputs.items, count * sizeof(InputSection *));
    uint64_t *keys = NEW_UNSET_ARRAY(loader->arena, uint64_t, count);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = priority_of(unsorted[i]) << 32 | i;
    sort_keys(keys, count, &loader->context->scratch);
    for (uint32_t i = 0; i < count; i++)
        output->inputs.items[i] = unsorted[(uint32_t)keys[i]];
}

void assign_sections(Loader *loader) {
    for (OutputIndex i = 0; i < OUT_NAMED; i++)
        new_output(loader, "", i < OUT_TABLE ? PART_CODE : i < OUT_DATA ? PART_CONSTANTS : PART_VARIABLES);
    VEC_EACH (InputObject *, object, loader->objects)
        for (uint32_t i = 0; i < (*object)->section_count; i++)
            assign_section(loader, &(*object)->sections[i]);
    VEC_EACH (LinkSymbol *, symbol, loader->globals)
        if ((*symbol)->state == LINK_COMMON)
            assign_common(loader, *symbol);
    sort_by_priority(loader, loader->outputs.items[OUT_CONSTRUCTORS]);
    sort_by_priority(loader, loader->outputs.items[OUT_DESTRUCTORS]);
}

// ---- Offsets

// Returns the end. `gap` zero bytes follow each section.
static uint64_t place_inputs(const OutputSection *output, uint64_t offset, unsigned gap, uint64_t *alignment) {
    VEC_EACH (InputSection *, section, output->inputs) {
        uint64_t own = MAX((*section)->header->sh_addralign, 1);
        *alignment = MAX(*alignment, own);
        (*section)->offset = align_up(offset, own);
        offset = (*section)->offset + (*section)->header->sh_size + gap;
    }
    return offset;
}

static void place_thread_block(Loader *loader) {
    ThreadBlock *block = &loader->thread_block;
    block->image_size = place_inputs(loader->outputs.items[OUT_THREAD_DATA], 0, 0, &block->alignment);
    block->size = place_inputs(loader->outputs.items[OUT_THREAD_ZEROS], block->image_size, 0, &block->alignment);
}

static uint64_t place_output(Loader *loader, uint32_t index, uint64_t offset) {
    OutputSection *output = loader->outputs.items[index];
    output->start = align_up(offset, STUB_SIZE);
    switch (index) {
    case OUT_STUBS:
        return output->end = output->start + (uint64_t)loader->stubs.count * STUB_SIZE;
    case OUT_TABLE:
        return output->end = output->start + loader->slot_words * sizeof(uint64_t);
    case OUT_HANDLE:
        return output->end = output->start + sizeof(void *);
    case OUT_THREAD_DATA:
        return output->end = output->start + loader->thread_block.image_size;
    case OUT_THREAD_ZEROS:
        return output->end = output->start;
    default:
        // A zero word ends an unwind table.
        output->end = place_inputs(output, output->start, index == OUT_FRAMES ? 4 : 0, &loader->alignment);
        if (output->inputs.count)
            output->start = output->inputs.items[0]->offset;
        return output->end;
    }
}

static void place_outputs(Loader *loader, uint64_t page_size) {
    place_thread_block(loader);
    loader->alignment = page_size;
    uint64_t offset = 0;
    for (ImagePart part = 0; part < PART_COUNT; part++) {
        for (uint32_t i = 0; i < loader->outputs.count; i++)
            if (loader->outputs.items[i]->part == part && i != OUT_ZEROS)
                offset = place_output(loader, i, offset);
        if (part == PART_VARIABLES)
            offset = place_output(loader, OUT_ZEROS, offset);
        loader->part_starts[part + 1] = offset = align_up(offset, page_size);
    }
}

// ---- Memory

static void *map_near(uint64_t address, size_t size) {
    return mmap((void *)(uintptr_t)address, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

// If no free place has everything within reach, relocating will say what is too far.
static void *map_within_reach(const Loader *loader, size_t size) {
    uint64_t reaching = loader->needs_low_addresses ? size : loader->part_starts[PART_VARIABLES] + loader->alignment;
    uint64_t last = loader->highest > reaching ? loader->highest - reaching : 0;
    void *memory = map_near(0, size);
    for (uint64_t next = align_up(loader->lowest + 1, SEARCH_STEP); next <= last; next += SEARCH_STEP) {
        if (memory == MAP_FAILED || ((uintptr_t)memory >= loader->lowest && (uintptr_t)memory <= last))
            break;
        munmap(memory, size);
        memory = map_near(next, size);
    }
    return memory;
}

void map_image(Loader *loader) {
    uint64_t page_size = (uint64_t)sysconf(_SC_PAGESIZE);
    place_outputs(loader, page_size);
    size_t size = (size_t)(loader->part_starts[PART_COUNT] + loader->alignment - page_size);
    void *memory = map_within_reach(loader, size);
    if (memory == MAP_FAILED)
        fatal_error(loader->context, NO_LOCATION, "cannot map %zu bytes for the program: %s", size, strerror(errno));
    loader->mapping = (Mapping){memory, size};
    loader->image = (char *)(uintptr_t)align_up((uintptr_t)memory, loader->alignment);

    VEC_EACH (OutputSection *, output, loader->outputs)
        VEC_EACH (InputSection *, section, (*output)->inputs)
            if ((*section)->bytes)
                memcpy(section_memory(loader, *section), (*section)->bytes, (size_t)(*section)->header->sh_size);
    VEC_EACH (LinkSymbol *, symbol, loader->wanted)
        if ((*symbol)->is_of_layout && (*symbol)->state == LINK_EXTERNAL)
            define_layout_symbol(loader, *symbol);
    void **handle = output_memory(loader, OUT_HANDLE);
    *handle = handle;
}

void protect_part(Loader *loader, ImagePart part, int protection) {
    uint64_t start = loader->part_starts[part];
    if (mprotect(loader->image + start, (size_t)(loader->part_starts[part + 1] - start), protection) != 0)
        fatal_error(loader->context, NO_LOCATION, "cannot protect the program's memory: %s", strerror(errno));
}
