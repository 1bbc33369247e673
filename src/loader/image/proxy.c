// The proxy stands for the image in the eyes of the system's dynamic loader. It is a shared object with the image's
// thread-local block, its exported names, and a dynamic relocation for each thread-local slot. Once it is open, the
// filled slots are copied from it. So every TLS model works, in every thread, whoever started that thread.
//
// An image that needs none of this has no proxy.
#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include "loader/internal.h"
#include "loader/reserve.h"
#include "loader/shared_object.h"

typedef struct {
    Loader *loader;
    SharedObject object;
    uint32_t block_symbol; // What the image's variables are relative to: zero for the proxy's own block.
    bool has_imports;      // Of other modules' variables.
} Proxy;

static uint32_t add_symbol(Proxy *proxy, const char *name, DynamicKind kind, uint64_t address) {
    VEC_PUSH(proxy->loader->arena, proxy->object.symbols, (DynamicSymbol){name, kind, address});
    return proxy->object.symbols.count;
}

static void request(Proxy *proxy, uint32_t word, uint32_t type, uint32_t symbol, int64_t addend) {
    VEC_PUSH(proxy->loader->arena, proxy->object.relocations,
             (Elf64_Rela){SHARED_OBJECT_TABLE + word * sizeof(uint64_t), ELF64_R_INFO(symbol, type), addend});
}

static void request_slot(Proxy *proxy, const Slot *slot) {
    const Processor *processor = proxy->loader->processor;
    const LinkSymbol *symbol = slot->symbol;
    bool is_own = symbol->state >= LINK_WEAK;
    uint32_t number = is_own ? proxy->block_symbol : add_symbol(proxy, symbol->name, DYNAMIC_IMPORT, 0);
    proxy->has_imports |= !is_own;
    int64_t addend = slot->addend + (is_own ? (int64_t)offset_in_block(symbol) : 0);
    if (slot->kind == TO_THREAD_OFFSET_SLOT) {
        request(proxy, slot->index, processor->thread_offset_type, number, addend);
    } else if (slot->kind == TO_DESCRIPTOR_SLOT) {
        request(proxy, slot->index, processor->descriptor_type, number, addend);
    } else {
        request(proxy, slot->index, processor->module_type, number, 0);
        request(proxy, slot->index + 1, processor->block_offset_type, number, addend);
    }
}

static bool fits_within(const ThreadBlock *block, const ThreadBlock *room) {
    return block->size <= room->size && block->image_size <= room->image_size && block->alignment <= room->alignment;
}

// This is the only thread so far. Later ones copy the image.
static void fill_reserved_block(const Loader *loader) {
    const char *const names[] = {RESERVED_BLOCK, RESERVED_IMAGE};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        void *memory = dlsym(RTLD_DEFAULT, names[i]);
        if (!memory)
            fatal_error(loader->context, NO_LOCATION, "the room for thread-local variables was not preloaded");
        memcpy(memory, output_memory(loader, OUT_THREAD_DATA), (size_t)loader->thread_block.image_size);
    }
}

static void provide_block(Proxy *proxy) {
    const Loader *loader = proxy->loader;
    if (loader->settings.reserved.size && fits_within(&loader->thread_block, &loader->settings.reserved)) {
        fill_reserved_block(loader);
        proxy->block_symbol = add_symbol(proxy, RESERVED_BLOCK, DYNAMIC_IMPORT, 0);
        return;
    }
    proxy->object.block = loader->thread_block;
    proxy->object.block.size = MAX(loader->thread_block.size, 1); // Even empty variables need a module.
    proxy->object.image = output_memory(loader, OUT_THREAD_DATA);
}

static void export_symbols(Proxy *proxy) {
    const Loader *loader = proxy->loader;
    VEC_EACH (LinkSymbol *, symbol, loader->globals)
        if ((*symbol)->state >= LINK_WEAK && !(*symbol)->is_hidden && (*symbol)->type != STT_TLS)
            add_symbol(proxy, (*symbol)->name, DYNAMIC_ADDRESS, public_address(loader, *symbol));
}

static void copy_slots(const Loader *loader) {
    struct link_map *map = NULL;
    dlinfo(loader->proxy, RTLD_DI_LINKMAP, &map);
    const uint64_t *table = (const uint64_t *)(map->l_addr + SHARED_OBJECT_TABLE);
    VEC_EACH (Slot *, slot, loader->slots)
        if (is_thread_slot(*slot))
            memcpy(slot_words(loader, *slot), table + (*slot)->index, slot_size(*slot) * sizeof(uint64_t));
}

void open_proxy(Loader *loader) {
    Proxy proxy = {.loader = loader, .object = {.processor = loader->processor, .word_count = loader->slot_words}};
    if (loader->thread_block.alignment)
        provide_block(&proxy);
    VEC_EACH (Slot *, slot, loader->slots)
        if (is_thread_slot(*slot))
            request_slot(&proxy, *slot);
    if (loader->settings.exports)
        export_symbols(&proxy);
    else if (!proxy.object.relocations.count)
        return;
    for (uint32_t i = 0; proxy.has_imports && i < loader->libraries.count; i++)
        VEC_PUSH(loader->arena, proxy.object.needed, loader->libraries.items[i].name);

    const char *path = write_shared_object(loader->context, &proxy.object, &loader->proxy_descriptor);
    loader->proxy = dlopen(path, RTLD_NOW | (loader->settings.exports ? RTLD_GLOBAL : RTLD_LOCAL));
    if (!loader->proxy)
        refuse_dl_error(loader, "cannot set up thread-local variables (is an object not compiled with -fPIC?)");
    copy_slots(loader);
}

// While the descriptor is open, no other proxy can have the same path, which dlopen would take for this one.
void loader_close_descriptor(Loader *loader) {
    if (loader->proxy_descriptor >= 0)
        close(loader->proxy_descriptor);
    loader->proxy_descriptor = -1;
}

void close_proxy(Loader *loader) {
    if (loader->proxy)
        dlclose(loader->proxy);
    loader_close_descriptor(loader);
}
