// Takes the inputs, and decides what each name means. An object's definition comes first, then an address that was
// offered, then the first archive that has the name unless an earlier shared library does, then what dlsym finds.
// Every archive is searched for every name, wherever the reference is, so the order of archives matters only if several
// define it.
#include "loader/internal.h"

// ---- The table

static LinkSymbol *find_in_chain(LinkSymbol *symbol, const char *name) {
    while (symbol && strcmp(symbol->name, name) != 0)
        symbol = symbol->next;
    return symbol;
}

static LinkSymbol *find_symbol(const Loader *loader, const char *name) {
    return find_in_chain(map_get(&loader->symbol_table, hash_name(name)).pointer, name);
}

static LinkSymbol *global_symbol(Loader *loader, const char *name) {
    MapValue *chain = map_slot(loader->arena, &loader->symbol_table, hash_name(name));
    LinkSymbol *symbol = find_in_chain(chain->pointer, name);
    if (symbol)
        return symbol;
    symbol = NEW(loader->arena, LinkSymbol);
    symbol->name = arena_string(loader->arena, name, strlen(name));
    symbol->next = chain->pointer;
    VEC_PUSH(loader->arena, loader->globals, symbol);
    return chain->pointer = symbol;
}

uint64_t symbol_address(const Loader *loader, const LinkSymbol *symbol) {
    return symbol->section ? (uintptr_t)loader->image + symbol->section->offset + symbol->value : symbol->value;
}

uint64_t public_address(const Loader *loader, const LinkSymbol *symbol) {
    return symbol->type == STT_GNU_IFUNC ? stub_address(loader, symbol) : symbol_address(loader, symbol);
}

void *loader_lookup(const Loader *loader, const char *name) {
    const LinkSymbol *symbol = find_symbol(loader, name);
    if (!symbol || symbol->type == STT_TLS || (symbol->state < LINK_WEAK && !symbol->is_required))
        return NULL;
    return (void *)(uintptr_t)public_address(loader, symbol);
}

// ---- Objects

// A name that was only weakly wanted is looked at again when it is needed, as only then are archives searched.
static void refer(Loader *loader, LinkSymbol *symbol, bool is_weak) {
    if (symbol->state == LINK_UNDEFINED && (!symbol->is_referenced || (!is_weak && !symbol->is_needed)))
        VEC_PUSH(loader->arena, loader->wanted, symbol);
    symbol->is_referenced = true;
    symbol->is_needed |= !is_weak;
}

static InputSection *section_of(const InputObject *object, uint32_t index) {
    uint32_t number = object->entries[index].st_shndx;
    if (number == SHN_XINDEX)
        return &object->sections[object->large_numbers[index]];
    return number == SHN_UNDEF || number >= SHN_LORESERVE ? NULL : &object->sections[number];
}

static void define(LinkSymbol *symbol, const InputObject *object, uint32_t index, LinkState state) {
    const Elf64_Sym *entry = &object->entries[index];
    symbol->state = (uint8_t)state;
    symbol->object = object;
    symbol->section = section_of(object, index);
    symbol->value = entry->st_value;
    symbol->size = entry->st_size;
    symbol->type = ELF64_ST_TYPE(entry->st_info);
    if (symbol->section && (symbol->section->header->sh_flags & SHF_TLS))
        symbol->type = STT_TLS;
}

// All copies of a group of sections are loaded, and the first one's names count.
static LinkState strength(const InputObject *object, uint32_t index) {
    const Elf64_Sym *entry = &object->entries[index];
    const InputSection *section = section_of(object, index);
    if (entry->st_shndx == SHN_COMMON)
        return LINK_COMMON;
    bool is_in_group = section && (section->header->sh_flags & SHF_GROUP);
    return ELF64_ST_BIND(entry->st_info) != STB_GLOBAL || is_in_group ? LINK_WEAK : LINK_DEFINED;
}

static void define_global(Loader *loader, LinkSymbol *symbol, const InputObject *object, uint32_t index) {
    const Elf64_Sym *entry = &object->entries[index];
    LinkState state = strength(object, index);
    if (state > symbol->state) {
        define(symbol, object, index, state);
    } else if (state == LINK_DEFINED) {
        error_at(loader->context, NO_LOCATION, "%s: multiple definition of '%s'; first defined in %s", object->name,
                 symbol->name, symbol->object->name);
    } else if (state == LINK_COMMON && symbol->state == LINK_COMMON) {
        symbol->size = MAX(symbol->size, entry->st_size);
        symbol->value = MAX(symbol->value, entry->st_value);
    }
}

static LinkSymbol *add_symbol(Loader *loader, const InputObject *object, uint32_t index) {
    const Elf64_Sym *entry = &object->entries[index];
    const char *name = object->names + entry->st_name;
    if (ELF64_ST_BIND(entry->st_info) == STB_LOCAL) {
        LinkSymbol *local = NEW(loader->arena, LinkSymbol);
        define(local, object, index, LINK_DEFINED);
        local->name = !name[0] && local->section ? local->section->name : name;
        return local;
    }
    LinkSymbol *symbol = global_symbol(loader, name);
    symbol->is_hidden |= is_hidden_entry(entry);
    if (entry->st_shndx != SHN_UNDEF) {
        define_global(loader, symbol, object, index);
        return symbol;
    }
    if (symbol->state < LINK_WEAK && ELF64_ST_TYPE(entry->st_info) == STT_TLS)
        symbol->type = STT_TLS;
    refer(loader, symbol, ELF64_ST_BIND(entry->st_info) == STB_WEAK);
    return symbol;
}

// What a compiler leaves for the linker to finish, in place of code.
static bool is_unfinished(const InputObject *object) {
    for (uint32_t i = 0; i < object->section_count; i++)
        if (strcmp(object->sections[i].name, ".hone_lto.ir") == 0)
            return true;
    for (uint32_t i = 0; i < object->symbol_count; i++)
        if (object->entries[i].st_shndx == SHN_COMMON &&
            strcmp(object->names + object->entries[i].st_name, "__gnu_lto_slim") == 0)
            return true;
    return false;
}

static void add_object(Loader *loader, InputObject *object) {
    if (!object)
        return;
    if (is_unfinished(object))
        fatal_error(loader->context, NO_LOCATION,
                    "%s: holds no machine code; recompile it without -flto, or with -ffat-lto-objects", object->name);
    VEC_PUSH(loader->arena, loader->objects, object);
    object->symbols = NEW_UNSET_ARRAY(loader->arena, LinkSymbol *, object->symbol_count);
    for (uint32_t i = 0; i < object->symbol_count; i++)
        object->symbols[i] = add_symbol(loader, object, i);
}

// ---- Inputs

static void note_member(Loader *loader, const char *name, Archive *archive, uint64_t member) {
    LinkSymbol *symbol = global_symbol(loader, name);
    if (symbol->archive)
        return;
    symbol->archive = archive;
    symbol->member = member;
}

static void open_input(Loader *loader, const LoaderInput *input) {
    loader->input_count++;
    if (input->kind == LOAD_SHARED)
        open_library(loader, input);
    else if (input->kind == LOAD_ARCHIVE)
        visit_index(loader, read_archive(loader, input->name), note_member);
    else
        visit_objects(loader, input, add_object);
}

void loader_add(Loader *loader, const LoaderInput *input) {
    if (input->is_fallback)
        VEC_PUSH(loader->arena, loader->fallbacks, *input);
    else
        open_input(loader, input);
}

void loader_offer(Loader *loader, const char *name, const void *address) {
    global_symbol(loader, name)->offered = address;
}

void loader_require(Loader *loader, const char *name) {
    LinkSymbol *symbol = global_symbol(loader, name);
    symbol->is_required = true;
    refer(loader, symbol, false);
}

// ---- Searching

static void search(Loader *loader, LinkSymbol *symbol) {
    const void *address = symbol->offered;
    if (strcmp(symbol->name, "_TLS_MODULE_BASE_") == 0) {
        symbol->state = LINK_WEAK;
        return;
    }
    if (!address && is_layout_symbol(loader, symbol->name)) {
        symbol->state = LINK_EXTERNAL;
        symbol->is_of_layout = true;
        return;
    }
    if (!address && symbol->archive && symbol->is_needed) {
        address = find_external_before(loader, symbol->name, archive_rank(symbol->archive));
        if (!address)
            add_object(loader, take_member(loader, symbol->archive, symbol->member));
    }
    if (!address && symbol->state == LINK_UNDEFINED)
        address = find_external(loader, symbol->name);
    if (address) {
        symbol->state = LINK_EXTERNAL;
        symbol->value = (uintptr_t)address;
    }
}

// A member that is taken may want more names, which join the end of the list.
static bool search_wanted(Loader *loader) {
    for (uint32_t i = 0; i < loader->wanted.count; i++)
        if (loader->wanted.items[i]->state == LINK_UNDEFINED)
            search(loader, loader->wanted.items[i]);
    bool is_complete = true;
    VEC_EACH (LinkSymbol *, symbol, loader->wanted)
        is_complete &= (*symbol)->state != LINK_UNDEFINED || !(*symbol)->is_needed;
    return is_complete;
}

bool loader_resolve(Loader *loader) {
    while (!search_wanted(loader)) {
        if (loader->fallbacks_opened == loader->fallbacks.count)
            return false;
        open_input(loader, &loader->fallbacks.items[loader->fallbacks_opened++]);
    }
    return true;
}
