#include "loader/interposition.h"

#include "loader/internal.h"

// By their hashes alone: a false match costs only time.
static void note_exports(Loader *loader, InputObject *object) {
    for (const Elf64_Sym *entry = object->entries; entry < object->entries + object->symbol_count; entry++)
        if (entry->st_shndx != SHN_UNDEF && ELF64_ST_BIND(entry->st_info) != STB_LOCAL && !is_hidden_entry(entry))
            map_slot(loader->arena, &loader->symbol_table, hash_name(object->names + entry->st_name))->number = true;
}

// Only a relocation has the dynamic loader look for a name. The C library leaves it few of the thousands that it
// defines, so a program's own `index` or `link` is no obstacle.
static const char *find_export_in_use(Loader *loader, const InputObject *library) {
    for (uint32_t i = 0; i < library->section_count; i++) {
        const InputSection *section = &library->sections[i];
        for (uint32_t j = 0; j < section->relocation_count; j++) {
            uint64_t number = ELF64_R_SYM(section->relocations[j].r_info);
            if (!number || number >= library->symbol_count)
                continue;
            const char *name = library->names + library->entries[number].st_name;
            if (map_get(&loader->symbol_table, hash_name(name)).number)
                return arena_string(loader->arena, name, strlen(name));
        }
    }
    return NULL;
}

const char *find_interposed_name(Context *context, const Processor *processor, const LoaderInputs *inputs,
                                 const char *libc) {
    Loader *loader = loader_new(context, processor, (LoaderSettings){0});
    visit_all_objects(loader, inputs, note_exports);
    const char *name = libc ? find_export_in_use(loader, read_shared_library(loader, libc)) : NULL;
    VEC_EACH (const LoaderInput, input, *inputs)
        if (!name && input->kind == LOAD_SHARED && !input->is_fallback)
            name = find_export_in_use(loader, read_shared_library(loader, input->name));
    unmap_files(loader);
    return name;
}
