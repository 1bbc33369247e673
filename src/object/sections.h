// The sections of an object, and which one a symbol belongs in.
#pragma once

#include "object/code.h"

typedef struct Section Section;

// Relative to the symbol or, if that is null, to the start of the section `target`.
typedef struct {
    uint64_t offset;
    int64_t addend;
    const IrSymbol *symbol;
    Section *target;
    uint16_t type; // ELF's.
    uint8_t kind;  // ReferenceKind
} Relocation;

typedef struct {
    uint64_t offset;
    const char *name;
} SectionMark;

struct Section {
    struct Name *name;
    uint32_t type, flags, entry_size; // As in ELF.
    bool is_used;

    // Only the binary back end fills these in.
    Buffer bytes;
    uint64_t zero_size; // Of a section that has no bytes in the file.
    uint32_t alignment;
    VEC(Relocation) relocations;
    VEC(SectionMark) marks;
    Section *linked;           // The code that an unwind index describes,
    uint8_t required_routines; // and the standard unwinding routines that it has asked for.
    CodeHistory history;
    uint32_t elf_number, elf_symbol;
};

typedef enum {
    SECTION_TEXT,
    SECTION_COLD_TEXT,
    SECTION_DATA,
    SECTION_BSS,
    SECTION_NO_INIT, // Start-up code leaves it as it finds it.
    SECTION_RODATA,
    SECTION_RELRO,
    SECTION_THREAD_DATA,
    SECTION_THREAD_BSS,
    SECTION_STRINGS,
    SECTION_CONSTANTS_4,
    SECTION_CONSTANTS_8,
    SECTION_CONSTANTS_16,
    SECTION_INIT_ARRAY,
    SECTION_FINI_ARRAY,
    SECTION_PREINIT_ARRAY,
    SECTION_FRAMES,
    SECTION_CLEANUPS,
    SECTION_ARM_UNWIND_INDEX,
    SECTION_ARM_UNWIND_PROGRAMS,
    SECTION_ARM_ATTRIBUTES,
    SECTION_STACK_NOTE,
    SECTION_PROPERTY_NOTE,
    SECTION_NOTE,
    SECTION_COMMENT,
    SECTION_STORED_IR,
    SECTION_DEBUG_INFO,
    SECTION_DEBUG_ABBREVIATIONS,
    SECTION_DEBUG_LINES,
    SECTION_DEBUG_FRAMES,
    SECTION_DEBUG_ADDRESSES,
    SECTION_DEBUG_RANGES,
    SECTION_DEBUG_RANGE_LISTS,
    SECTION_DEBUG_LOCATIONS,
    SECTION_DEBUG_LOCATION_LISTS,
    SECTION_DEBUG_MACROS,
    SECTION_KIND_COUNT
} SectionKind;

typedef struct {
    Context *context;
    VEC(Section *) used; // In the order of their first use.
    Section *standard[SECTION_KIND_COUNT];
    Map by_name;
} Sections;

// Looks at the sections that the module names, since each one's flags must suit all that it will hold.
void sections_init(Sections *sections, const IrModule *module);
Section *standard_section(Sections *sections, SectionKind kind);
// One like the standard section, with `.suffix` after its name.
Section *suffixed_section(Sections *sections, SectionKind kind, const char *suffix);
// Likewise, with no dot added.
Section *extended_section(Sections *sections, SectionKind kind, const char *ending);
Section *function_section(Sections *sections, const IrSymbol *function);
// For a table that belongs to a function, so that the linker can drop the two together.
Section *companion_section(Sections *sections, SectionKind kind, const IrSymbol *function);
Section *object_section(Sections *sections, const IrSymbol *object);
