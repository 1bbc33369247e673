#include "loader/reserve.h"

#include "loader/internal.h"
#include "loader/shared_object.h"

// Counts the most padding that the piece can need.
static void add_piece(ThreadBlock *block, uint64_t size, uint64_t alignment, bool is_in_image) {
    uint64_t padded = size + MAX(alignment, 1) - 1;
    block->size += padded;
    block->image_size += is_in_image ? padded : 0;
    block->alignment = MAX(block->alignment, MAX(alignment, 1));
}

static void measure_object(Loader *loader, InputObject *object) {
    for (const InputSection *section = object->sections; section < object->sections + object->section_count; section++)
        if (section->header->sh_flags & SHF_TLS)
            add_piece(&loader->thread_block, section->header->sh_size, section->header->sh_addralign, section->bytes);
    for (uint32_t i = 0; i < object->symbol_count; i++) {
        const Elf64_Sym *entry = &object->entries[i];
        if (entry->st_shndx == SHN_COMMON && ELF64_ST_TYPE(entry->st_info) == STT_TLS)
            add_piece(&loader->thread_block, entry->st_size, entry->st_value, false);
    }
}

ThreadBlock most_thread_storage(Context *context, const Processor *processor, const LoaderInputs *inputs) {
    Loader *loader = loader_new(context, processor, (LoaderSettings){0});
    visit_all_objects(loader, inputs, measure_object);
    unmap_files(loader);
    return loader->thread_block;
}

const char *reserve_thread_storage(Context *context, const Processor *processor, ThreadBlock block, int *descriptor) {
    SharedObject object = {.processor = processor, .block = block};
    VEC_PUSH(&context->arena, object.symbols, (DynamicSymbol){.name = RESERVED_BLOCK, .kind = DYNAMIC_BLOCK});
    VEC_PUSH(&context->arena, object.symbols, (DynamicSymbol){.name = RESERVED_IMAGE, .kind = DYNAMIC_BLOCK_IMAGE});
    return write_shared_object(context, &object, descriptor);
}
