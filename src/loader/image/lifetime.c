// The life of an image: loading, starting and unloading. Its memory is writable while it is filled, and only then
// made executable; it is never both.
#include <sys/mman.h>

#include "loader/internal.h"

// The Itanium C++ ABI's, which the C library has for its own atexit. `handle` names a module.
int __cxa_atexit(void (*function)(void *), void *argument, void *handle);
void __cxa_finalize(void *handle);

// More than libgcc needs for its record of one unwind table.
enum { FRAME_RECORD_SIZE = 16 * sizeof(void *) };

typedef void Constructor(int argc, char **argv, char **environment);
typedef void Destructor(void);

// For backtraces, and for cleanups when a thread is cancelled. With no unwinder in the process, there are neither.
static void register_frames(Loader *loader) {
    void (*remember)(const void *, void *) =
        (void (*)(const void *, void *))find_external(loader, "__register_frame_info");
    if (!remember)
        return;
    loader->forget_frames = (void *(*)(const void *))find_external(loader, "__deregister_frame_info");
    VEC_EACH (InputSection *, section, loader->outputs.items[OUT_FRAMES]->inputs) {
        remember(section_memory(loader, *section), arena_zeroed(loader->arena, FRAME_RECORD_SIZE));
        loader->frames_registered++;
    }
}

// The thread-local image comes first, as the proxy takes a copy of it, and the rest needs the proxy's answers.
static void relocate(Loader *loader) {
    const OutputSection *thread_data = loader->outputs.items[OUT_THREAD_DATA];
    relocate_output(loader, thread_data);
    open_proxy(loader);
    fill_slots_and_stubs(loader);
    VEC_EACH (OutputSection *, output, loader->outputs)
        if (*output != thread_data)
            relocate_output(loader, *output);
}

bool loader_load(Loader *loader) {
    assign_sections(loader);
    survey_relocations(loader);
    if (error_count(loader->context))
        return false;
    map_image(loader);
    relocate(loader);
    if (error_count(loader->context))
        return false;
    __builtin___clear_cache(loader->image, loader->image + loader->part_starts[PART_CONSTANTS]);
    protect_part(loader, PART_CODE, PROT_READ | PROT_EXEC);
    tell_debugger(loader);
    resolve_indirect_functions(loader);
    protect_part(loader, PART_CONSTANTS, PROT_READ);
    register_frames(loader);
    unmap_files(loader);
    forget_dl_error();
    return true;
}

static size_t function_count(const Loader *loader, OutputIndex index) {
    const OutputSection *output = loader->outputs.items[index];
    return (size_t)(output->end - output->start) / sizeof(void *);
}

static void run_destructors(void *data) {
    const Loader *loader = data;
    Destructor **destructors = output_memory(loader, OUT_DESTRUCTORS);
    for (size_t i = function_count(loader, OUT_DESTRUCTORS); i-- > 0;)
        if (destructors[i])
            destructors[i]();
}

// The destructors are registered first, so that they run after what the program gives to atexit.
void loader_start(Loader *loader, int argc, char **argv, char **environment) {
    if (function_count(loader, OUT_DESTRUCTORS) &&
        __cxa_atexit(run_destructors, loader, output_memory(loader, OUT_HANDLE)) != 0)
        fatal_error(loader->context, NO_LOCATION, "out of memory");
    loader->is_started = true;
    for (OutputIndex index = OUT_EARLY_CONSTRUCTORS; index <= OUT_CONSTRUCTORS; index++) {
        Constructor **constructors = output_memory(loader, index);
        for (size_t i = 0; i < function_count(loader, index); i++)
            if (constructors[i])
                constructors[i](argc, argv, environment);
    }
}

void loader_free(Loader *loader) {
    if (loader->is_started)
        __cxa_finalize(output_memory(loader, OUT_HANDLE));
    for (uint32_t i = 0; i < loader->frames_registered; i++)
        loader->forget_frames(section_memory(loader, loader->outputs.items[OUT_FRAMES]->inputs.items[i]));
    withdraw_from_debugger(loader);
    close_proxy(loader);
    close_libraries(loader);
    if (loader->mapping.size)
        munmap(loader->mapping.address, loader->mapping.size);
    unmap_files(loader);
    forget_dl_error();
}
