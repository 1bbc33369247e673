// Sections are made on demand and found by name. Their names and flags are those that gcc and `as` choose, which
// linker scripts rely on.
#include "object/sections.h"

#include <elf.h>

#include "support/context.h"
#include "support/diagnostics.h"
#include "support/names.h"

typedef struct {
    const char *name;
    uint32_t type, flags, entry_size;
} SectionModel;

enum { CODE = SHF_ALLOC | SHF_EXECINSTR, WRITABLE = SHF_ALLOC | SHF_WRITE, MERGED = SHF_ALLOC | SHF_MERGE };

static const SectionModel models[SECTION_KIND_COUNT] = {
    [SECTION_TEXT] = {".text", SHT_PROGBITS, CODE, 0},
    [SECTION_COLD_TEXT] = {".text.unlikely", SHT_PROGBITS, CODE, 0},
    [SECTION_DATA] = {".data", SHT_PROGBITS, WRITABLE, 0},
    [SECTION_BSS] = {".bss", SHT_NOBITS, WRITABLE, 0},
    [SECTION_NO_INIT] = {".noinit", SHT_NOBITS, WRITABLE, 0},
    [SECTION_RODATA] = {".rodata", SHT_PROGBITS, SHF_ALLOC, 0},
    [SECTION_RELRO] = {".data.rel.ro", SHT_PROGBITS, WRITABLE, 0},
    [SECTION_THREAD_DATA] = {".tdata", SHT_PROGBITS, WRITABLE | SHF_TLS, 0},
    [SECTION_THREAD_BSS] = {".tbss", SHT_NOBITS, WRITABLE | SHF_TLS, 0},
    [SECTION_STRINGS] = {".rodata.str1.1", SHT_PROGBITS, MERGED | SHF_STRINGS, 1},
    [SECTION_CONSTANTS_4] = {".rodata.cst4", SHT_PROGBITS, MERGED, 4},
    [SECTION_CONSTANTS_8] = {".rodata.cst8", SHT_PROGBITS, MERGED, 8},
    [SECTION_CONSTANTS_16] = {".rodata.cst16", SHT_PROGBITS, MERGED, 16},
    [SECTION_INIT_ARRAY] = {".init_array", SHT_INIT_ARRAY, WRITABLE, 0},
    [SECTION_FINI_ARRAY] = {".fini_array", SHT_FINI_ARRAY, WRITABLE, 0},
    [SECTION_PREINIT_ARRAY] = {".preinit_array", SHT_PREINIT_ARRAY, WRITABLE, 0},
    [SECTION_FRAMES] = {".eh_frame", SHT_PROGBITS, SHF_ALLOC, 0},
    [SECTION_CLEANUPS] = {".gcc_except_table", SHT_PROGBITS, SHF_ALLOC, 0},
    [SECTION_ARM_UNWIND_INDEX] = {".ARM.exidx", SHT_ARM_EXIDX, SHF_ALLOC | SHF_LINK_ORDER, 0},
    [SECTION_ARM_UNWIND_PROGRAMS] = {".ARM.extab", SHT_PROGBITS, SHF_ALLOC, 0},
    [SECTION_ARM_ATTRIBUTES] = {".ARM.attributes", SHT_ARM_ATTRIBUTES, 0, 0},
    [SECTION_STACK_NOTE] = {".note.GNU-stack", SHT_PROGBITS, 0, 0},
    [SECTION_PROPERTY_NOTE] = {".note.gnu.property", SHT_NOTE, SHF_ALLOC, 0},
    [SECTION_NOTE] = {".note", SHT_NOTE, 0, 0},
    [SECTION_COMMENT] = {".comment", SHT_PROGBITS, SHF_MERGE | SHF_STRINGS, 1},
    [SECTION_STORED_IR] = {".hone_lto", SHT_PROGBITS, SHF_EXCLUDE, 0},
    [SECTION_DEBUG_INFO] = {".debug_info", SHT_PROGBITS, 0, 0},
    [SECTION_DEBUG_ABBREVIATIONS] = {".debug_abbrev", SHT_PROGBITS, 0, 0},
    [SECTION_DEBUG_LINES] = {".debug_line", SHT_PROGBITS, 0, 0},
    [SECTION_DEBUG_FRAMES] = {".debug_frame", SHT_PROGBITS, 0, 0},
    [SECTION_DEBUG_ADDRESSES] = {".debug_aranges", SHT_PROGBITS, 0, 0},
    [SECTION_DEBUG_RANGES] = {".debug_ranges", SHT_PROGBITS, 0, 0},
    [SECTION_DEBUG_LOCATIONS] = {".debug_loc", SHT_PROGBITS, 0, 0},
    [SECTION_DEBUG_LOCATION_LISTS] = {".debug_loclists", SHT_PROGBITS, 0, 0},
    [SECTION_DEBUG_MACROS] = {".debug_macro", SHT_PROGBITS, 0, 0},
    [SECTION_DEBUG_RANGE_LISTS] = {".debug_rnglists", SHT_PROGBITS, 0, 0},
};

static Section *find_section(Sections *sections, const char *text, const SectionModel *model) {
    Context *context = sections->context;
    Name *name = intern_string(context, text);
    MapValue *known = map_slot(&context->arena, &sections->by_name, pointer_key(name));
    if (!known->pointer) {
        Section *section = NEW(&context->arena, Section);
        section->name = name;
        section->type = model->type;
        section->flags = model->flags;
        section->entry_size = model->entry_size;
        section->bytes.heap = &context->heap;
        section->alignment = 1;
        known->pointer = section;
    }
    return known->pointer;
}

Section *standard_section(Sections *sections, SectionKind kind) {
    if (!sections->standard[kind])
        sections->standard[kind] = find_section(sections, models[kind].name, &models[kind]);
    return sections->standard[kind];
}

Section *extended_section(Sections *sections, SectionKind kind, const char *ending) {
    const char *name = arena_format(&sections->context->arena, "%s%s", models[kind].name, ending);
    return find_section(sections, name, &models[kind]);
}

Section *suffixed_section(Sections *sections, SectionKind kind, const char *suffix) {
    return extended_section(sections, kind, arena_format(&sections->context->arena, ".%s", suffix));
}

// A section named like a standard one, perhaps with a suffix, is of that kind.
static Section *named_section(Sections *sections, const char *name) {
    static const SectionModel plain = {"", SHT_PROGBITS, 0, 0};
    const SectionModel *best = &plain;
    for (const SectionModel *model = models; model < models + SECTION_KIND_COUNT; model++) {
        size_t length = strlen(model->name);
        bool fits = strncmp(name, model->name, length) == 0 && (name[length] == '\0' || name[length] == '.');
        if (fits && length > strlen(best->name))
            best = model;
    }
    return find_section(sections, name, best);
}

// The dynamic loader writes addresses into position-independent data, even if it is constant.
static bool is_relocated_at_load(const Sections *sections, const IrSymbol *object) {
    if (!sections->context->options.pic_level)
        return false;
    VEC_EACH (IrRelocation, relocation, object->data.relocations)
        if (!relocation->minus)
            return true;
    return false;
}

static uint32_t needed_flags(const Sections *sections, const IrSymbol *symbol) {
    if (symbol->kind == IR_FUNCTION)
        return CODE;
    if (symbol->tls_model)
        return WRITABLE | SHF_TLS;
    return symbol->is_constant && !is_relocated_at_load(sections, symbol) ? SHF_ALLOC : WRITABLE;
}

static bool is_all_zero(const IrSymbol *object) {
    VEC_EACH (IrChunk, chunk, object->data.chunks)
        for (uint64_t i = 0; i < chunk->size; i++)
            if (chunk->bytes[i])
                return false;
    return object->data.relocations.count == 0;
}

void sections_init(Sections *sections, const IrModule *module) {
    *sections = (Sections){.context = module->context};
    VEC_EACH (IrSymbol *, definition, module->definitions) {
        const IrSymbol *symbol = *definition;
        if (!symbol->section || symbol->alias)
            continue;
        Section *section = named_section(sections, symbol->section);
        if (!(section->flags & SHF_EXCLUDE))
            section->flags |= needed_flags(sections, symbol);
        if (section->type == SHT_NOBITS && (symbol->kind == IR_FUNCTION || !is_all_zero(symbol)))
            error_at(sections->context, symbol->location, "only zero initializers are allowed in section '%s'",
                     symbol->section);
    }
}

Section *companion_section(Sections *sections, SectionKind kind, const IrSymbol *function) {
    if (sections->context->options.function_sections)
        return suffixed_section(sections, kind, function->name->text);
    return standard_section(sections, kind);
}

Section *function_section(Sections *sections, const IrSymbol *function) {
    if (function->section)
        return named_section(sections, function->section);
    bool is_cold = function->traits & IR_COLD && sections->context->options.code.level >= 2;
    return companion_section(sections, is_cold ? SECTION_COLD_TEXT : SECTION_TEXT, function);
}

// Whether its last byte, and no other, is zero.
static bool is_string(const IrSymbol *object) {
    if (object->data.chunks.count == 0)
        return object->size == 1;
    const IrChunk *chunk = object->data.chunks.items;
    return object->data.chunks.count == 1 && chunk->offset == 0 &&
           strnlen((const char *)chunk->bytes, chunk->size) == object->size - 1;
}

// The linker keeps one copy of equal entries in the sections for strings and constants.
static SectionKind literal_kind(const IrSymbol *object) {
    if (object->alignment <= 1 && is_string(object))
        return SECTION_STRINGS;
    if (object->alignment != object->size)
        return SECTION_RODATA;
    switch (object->size) {
    case 4:
        return SECTION_CONSTANTS_4;
    case 8:
        return SECTION_CONSTANTS_8;
    case 16:
        return SECTION_CONSTANTS_16;
    default:
        return SECTION_RODATA;
    }
}

static SectionKind object_kind(const Sections *sections, const IrSymbol *object) {
    if (object->is_mergeable && object->data.relocations.count == 0)
        return literal_kind(object);
    if (object->is_constant && !object->tls_model)
        return is_relocated_at_load(sections, object) ? SECTION_RELRO : SECTION_RODATA;
    bool is_stated = object->data.chunks.count > 0;
    bool is_blank = is_all_zero(object) && (sections->context->options.zero_initialized_in_bss || !is_stated);
    if (object->tls_model)
        return is_blank ? SECTION_THREAD_BSS : SECTION_THREAD_DATA;
    return is_blank ? SECTION_BSS : SECTION_DATA;
}

Section *object_section(Sections *sections, const IrSymbol *object) {
    if (object->section)
        return named_section(sections, object->section);
    SectionKind kind = object_kind(sections, object);
    if (sections->context->options.data_sections && !(models[kind].flags & SHF_MERGE))
        return suffixed_section(sections, kind, object->name->text);
    return standard_section(sections, kind);
}
