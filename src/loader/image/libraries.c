// Shared libraries and the process, as sources of symbols.
#include <dlfcn.h>
#include <link.h>

#include "loader/internal.h"

// The C library frees a message when dlerror is called for the second time.
void forget_dl_error(void) {
    while (dlerror())
        ;
}

void refuse_dl_error(Loader *loader, const char *what) {
    const char *message = dlerror();
    fatal_error(loader->context, NO_LOCATION, "%s: %s", what, message ? message : "out of memory");
}

// A library that binds lazily ends the process if a function turns out to be missing. A host is spared that.
void open_library(Loader *loader, const LoaderInput *input) {
    VEC_RESERVE(loader->arena, loader->libraries, loader->libraries.count + 1);
    SharedLibrary library = {.name = input->name, .rank = loader->input_count};
    library.handle = dlopen(input->name, loader->settings.owns_process ? RTLD_LAZY | RTLD_GLOBAL : RTLD_NOW);
    if (!library.handle && !input->is_fallback)
        refuse_dl_error(loader, "cannot load a library");
    if (library.handle)
        VEC_PUSH(loader->arena, loader->libraries, library);
}

void loader_open_unwinder(Loader *loader) {
    open_library(loader, &(LoaderInput){.kind = LOAD_SHARED, .is_fallback = true, .name = UNWINDER_LIBRARY});
}

void close_libraries(Loader *loader) {
    while (loader->libraries.count)
        dlclose(VEC_POP(loader->libraries).handle);
}

// `.symver` gives names of the form NAME@VERSION.
static void *find_in(Loader *loader, void *handle, const char *name) {
    const char *at = strchr(name, '@');
    return at ? dlvsym(handle, arena_string(loader->arena, name, (size_t)(at - name)), at + 1) : dlsym(handle, name);
}

// dlsym also searches what a library depends on, and a linker does not.
static bool belongs_to(const void *address, const SharedLibrary *library) {
    Dl_info information;
    struct link_map *owner = NULL;
    struct link_map *own = NULL;
    dladdr1(address, &information, (void **)&owner, RTLD_DL_LINKMAP);
    dlinfo(library->handle, RTLD_DI_LINKMAP, &own);
    return owner == own;
}

void *find_external_before(Loader *loader, const char *name, uint32_t rank) {
    VEC_EACH (SharedLibrary, library, loader->libraries) {
        void *address = library->rank < rank ? find_in(loader, library->handle, name) : NULL;
        if (address && belongs_to(address, library))
            return find_external(loader, name);
    }
    return NULL;
}

// Each module links its own copy of these, which names the module so that the functions given to it go when it does.
// A sanitizer exports copies that would not.
static bool is_linked_into_each_module(const char *name) {
    return strcmp(name, "atexit") == 0 || strcmp(name, "at_quick_exit") == 0 || strcmp(name, "pthread_atfork") == 0;
}

// The process comes first: its executable may have the one true copy of a library's variable.
void *find_external(Loader *loader, const char *name) {
    if (is_linked_into_each_module(name))
        return NULL;
    void *address = loader->settings.sees_process ? find_in(loader, RTLD_DEFAULT, name) : NULL;
    for (uint32_t i = 0; !address && i < loader->libraries.count; i++)
        address = find_in(loader, loader->libraries.items[i].handle, name);
    return address;
}
