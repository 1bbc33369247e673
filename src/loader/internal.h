// What the parts of the loader share.
#pragma once

#include <elf.h>

#include "loader/loader.h"
#include "loader/processor.h"
#include "support/diagnostics.h"
#include "support/map.h"

typedef struct InputObject InputObject;
typedef struct Archive Archive;
typedef struct OutputSection OutputSection;
typedef struct LinkSymbol LinkSymbol;

// A section of an object, or the room for a common symbol.
typedef struct {
    const char *name;
    const Elf64_Shdr *header;
    const char *bytes; // Null if all are zero.
    const Elf64_Rela *relocations;
    uint32_t relocation_count;
    const InputObject *object;
    OutputSection *output; // Null if it is not loaded.
    uint64_t offset;       // From the start of the image; for a thread-local one, of the thread's block.
} InputSection;

struct InputObject {
    const char *name;
    const char *bytes;
    size_t size;
    InputSection *sections;
    uint32_t section_count;
    const Elf64_Sym *entries; // Its symbol table.
    const char *names;
    const uint32_t *large_numbers; // The sections of those entries that say SHN_XINDEX.
    LinkSymbol **symbols;          // What each entry stands for.
    uint32_t symbol_count;
    bool has_debug_information;
};

// From the weakest to the strongest: a definition replaces those that are before it here.
typedef enum { LINK_UNDEFINED, LINK_EXTERNAL, LINK_WEAK, LINK_COMMON, LINK_DEFINED } LinkState;

// One or two words of the global offset table.
typedef struct Slot {
    struct Slot *next; // Of the same symbol.
    LinkSymbol *symbol;
    int64_t addend;
    uint32_t index; // Of the first word.
    uint8_t kind;   // RelocationTarget; TO_CALLEE for the slot of a stub.
} Slot;

struct LinkSymbol {
    const char *name;
    LinkSymbol *next; // With the same hash.
    InputSection *section;
    uint64_t value; // An offset in `section` if there is one; a common symbol's alignment; else an address.
    uint64_t size;
    const InputObject *object; // That defines it.
    const void *offered;
    Archive *archive; // The first that has a definition, in the member at this offset.
    uint64_t member;
    Slot *slots;
    uint32_t stub; // One more than the index of its stub, or zero.
    uint8_t state; // LinkState
    uint8_t type;  // STT_
    bool is_referenced;
    bool is_needed; // Some reference is not weak.
    bool is_required;
    bool is_hidden;
    bool is_of_layout; // The name of a place in the image.
    bool is_reported;
};

// The parts of the image, in order. Each has pages of its own.
typedef enum { PART_CODE, PART_CONSTANTS, PART_VARIABLES, PART_COUNT } ImagePart;

// Input sections that lie together.
typedef enum {
    OUT_CODE,
    OUT_STUBS,
    OUT_TABLE,  // The global offset table.
    OUT_HANDLE, // A word whose address tells the C library which image a function for atexit belongs to.
    OUT_CONSTANTS,
    OUT_FRAMES,
    OUT_EARLY_CONSTRUCTORS,
    OUT_CONSTRUCTORS,
    OUT_DESTRUCTORS,
    OUT_THREAD_DATA,
    OUT_THREAD_ZEROS,
    OUT_DATA,
    OUT_ZEROS,
    OUT_NAMED, // The first of those that are named like an identifier, and so have __start_NAME and __stop_NAME.
} OutputIndex;

struct OutputSection {
    const char *name;
    uint8_t part; // ImagePart
    VEC(InputSection *) inputs;
    uint64_t start, end; // Offsets in the image.
};

typedef struct {
    const char *name;
    void *handle;
    uint32_t rank; // Its place among the inputs.
} SharedLibrary;

typedef struct {
    void *address;
    size_t size;
} Mapping;

struct Loader {
    Context *context;
    Arena *arena;
    LoaderSettings settings;
    const Processor *processor;

    VEC(InputObject *) objects;
    VEC(SharedLibrary) libraries;
    VEC(Mapping) files;
    LoaderInputs fallbacks; // Those that are not opened yet.
    uint32_t fallbacks_opened;
    uint32_t input_count;

    Map symbol_table; // By the hash of a name.
    VEC(LinkSymbol *) globals;
    VEC(LinkSymbol *) wanted; // Referred to, and undefined when last looked at.

    VEC(OutputSection *) outputs;
    VEC(Slot *) slots;
    uint32_t slot_words;
    VEC(Slot *) stubs;        // The slots that they jump through.
    LinkSymbol own_block;     // The start of the thread's block.
    uint64_t lowest, highest; // The code must lie between these to reach what it addresses directly.
    bool needs_low_addresses; // Then so must the data.
    uint64_t part_starts[PART_COUNT + 1];
    uint64_t alignment;
    ThreadBlock thread_block;

    Mapping mapping;
    char *image;
    void *proxy;
    int proxy_descriptor;
    void *(*forget_frames)(const void *frames);
    uint32_t frames_registered;
    VEC(struct DebuggerEntry *) debugger_entries;
    bool is_started;
};

static inline uint64_t hash_name(const char *name) {
    uint64_t hash = 0;
    for (; *name; name++)
        hash = hash_mix(hash, (uint8_t)*name);
    return hash;
}

static inline bool is_hidden_entry(const Elf64_Sym *entry) {
    unsigned visibility = ELF64_ST_VISIBILITY(entry->st_other);
    return visibility == STV_HIDDEN || visibility == STV_INTERNAL;
}

static inline void *output_memory(const Loader *loader, OutputIndex index) {
    return loader->image + loader->outputs.items[index]->start;
}

// For a thread-local section, its part of the block's image.
static inline char *section_memory(const Loader *loader, const InputSection *section) {
    bool is_thread_local = section->output == loader->outputs.items[OUT_THREAD_DATA];
    return loader->image + (is_thread_local ? section->output->start : 0) + section->offset;
}

static inline uint64_t offset_in_block(const LinkSymbol *symbol) {
    return (symbol->section ? symbol->section->offset : 0) + symbol->value;
}

static inline uint64_t stub_address(const Loader *loader, const LinkSymbol *symbol) {
    return (uintptr_t)output_memory(loader, OUT_STUBS) + (uint64_t)(symbol->stub - 1) * STUB_SIZE;
}

static inline uint64_t *slot_words(const Loader *loader, const Slot *slot) {
    return (uint64_t *)output_memory(loader, OUT_TABLE) + slot->index;
}

// In words.
static inline unsigned slot_size(const Slot *slot) {
    return slot->kind >= TO_VARIABLE_SLOT ? 2 : 1;
}

static inline bool is_thread_slot(const Slot *slot) {
    return slot->kind >= TO_THREAD_OFFSET_SLOT;
}

// ---- files.c ----

// Good until unmap_files.
const char *map_file(Loader *loader, const char *path, size_t *size);
void unmap_files(Loader *loader);

// ---- objects.c ----

// Checks every offset and index that the loader will follow, but those in relocations.
InputObject *read_object(Loader *loader, const char *name, const char *bytes, size_t size);
// Likewise, with the symbols that the dynamic loader sees.
InputObject *read_shared_library(Loader *loader, const char *path);
_Noreturn void refuse_damaged(Loader *loader, const char *name);

// ---- archives.c ----

Archive *read_archive(Loader *loader, const char *path);
uint32_t archive_rank(const Archive *archive);
// Calls `visit` with each name of the index, and the member that defines it.
void visit_index(Loader *loader, Archive *archive, void (*visit)(Loader *, const char *name, Archive *, uint64_t));
// Null if it has been taken before, or is no ELF file.
InputObject *take_member(Loader *loader, Archive *archive, uint64_t offset);
// Visits an input that is an object, or each object of one that is an archive.
void visit_objects(Loader *loader, const LoaderInput *input, void (*visit)(Loader *, InputObject *));
// The same for all inputs but shared libraries and fallbacks.
void visit_all_objects(Loader *loader, const LoaderInputs *inputs, void (*visit)(Loader *, InputObject *));

// ---- image/symbols.c ----

uint64_t symbol_address(const Loader *loader, const LinkSymbol *symbol);
// The same, but the stub of an indirect function in place of its resolver.
uint64_t public_address(const Loader *loader, const LinkSymbol *symbol);

// ---- image/libraries.c ----

void open_library(Loader *loader, const LoaderInput *input);
void close_libraries(Loader *loader);
// Looks in the shared libraries and the process.
void *find_external(Loader *loader, const char *name);
// Looks only at what the libraries before this rank define themselves.
void *find_external_before(Loader *loader, const char *name, uint32_t rank);
// Reports the message of the last dl function that failed.
_Noreturn void refuse_dl_error(Loader *loader, const char *what);
// Frees that message, and keeps it from the host.
void forget_dl_error(void);

// ---- image/layout.c ----

// Whether a linker would define the name.
bool is_layout_symbol(const Loader *loader, const char *name);
void assign_sections(Loader *loader);
// Makes the writable image, fills it with the sections, and defines the names of its places.
void map_image(Loader *loader);
void protect_part(Loader *loader, ImagePart part, int protection);

// ---- image/relocate.c ----

// Makes the slots and stubs that relocations need, and reports undefined symbols.
void survey_relocations(Loader *loader);
void relocate_output(Loader *loader, const OutputSection *output);
// All but the slots of indirect functions, which have to wait until code can run.
void fill_slots_and_stubs(Loader *loader);
void resolve_indirect_functions(Loader *loader);

// ---- image/proxy.c ----

// Has the dynamic loader fill the thread-local slots, and learn of the exported symbols.
void open_proxy(Loader *loader);
void close_proxy(Loader *loader);

// ---- image/debugger.c ----

void tell_debugger(Loader *loader);
void withdraw_from_debugger(Loader *loader);
