// A new loader, and the files that it reads. They are mapped, as little of an archive is ever looked at.
#include <errno.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "loader/internal.h"

Loader *loader_new(Context *context, const Processor *processor, LoaderSettings settings) {
    Loader *loader = NEW(&context->arena, Loader);
    loader->context = context;
    loader->arena = &context->arena;
    loader->settings = settings;
    loader->processor = processor;
    loader->highest = UINT64_MAX;
    loader->proxy_descriptor = -1;
    loader->own_block = (LinkSymbol){.name = "", .state = LINK_DEFINED, .type = STT_TLS};
    return loader;
}

const char *map_file(Loader *loader, const char *path, size_t *size) {
    Context *context = loader->context;
    VEC_RESERVE(loader->arena, loader->files, loader->files.count + 1);
    int descriptor = context_open_file(context, path);
    struct stat status;
    void *bytes = MAP_FAILED;
    if (descriptor >= 0 && fstat(descriptor, &status) == 0)
        bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    context_close_file(context);
    if (bytes == MAP_FAILED)
        fatal_error(context, NO_LOCATION, "%s: %s", path, strerror(errno));
    *size = (size_t)status.st_size;
    VEC_PUSH(loader->arena, loader->files, (Mapping){bytes, *size});
    return bytes;
}

void unmap_files(Loader *loader) {
    VEC_EACH (Mapping, file, loader->files)
        munmap(file->address, file->size);
    loader->files.count = 0;
}
