// The in-memory loader: links ELF objects, archives and shared libraries into the running process.
//
//     loader_add...  ->  loader_resolve  ->  loader_load  ->  loader_start  ->  loader_lookup...  ->  loader_free
//
// Mistakes are the context's errors; a damaged file is a fatal one.
#pragma once

#include "loader/processor.h"
#include "support/context.h"

typedef struct Loader Loader;

#define THIN_ARCHIVE_MAGIC "!<thin>\n"
#define UNWINDER_LIBRARY "libgcc_s.so.1"

typedef enum { LOAD_OBJECT, LOAD_ARCHIVE, LOAD_WHOLE_ARCHIVE, LOAD_SHARED } LoadKind;

typedef struct {
    LoadKind kind;
    bool is_fallback;  // Opened only if some symbol is found nowhere else.
    const char *name;  // A path; for a shared library, what dlopen takes.
    const char *bytes; // If not null, an object's contents, aligned to 8 bytes.
    size_t size;
} LoaderInput;
typedef VEC(LoaderInput) LoaderInputs;

// Each thread's block of thread-local variables. It starts as a copy of an image, and is zero beyond that.
typedef struct {
    uint64_t image_size, size, alignment;
} ThreadBlock;

typedef struct {
    bool sees_process;    // Symbols may come from the program and the libraries that are loaded already.
    bool owns_process;    // Shared libraries see one another.
    bool exports;         // They and dlsym see the loaded code's symbols too.
    ThreadBlock reserved; // Set aside when the process started; see loader/reserve.h.
} LoaderSettings;

Loader *loader_new(Context *context, const Processor *processor, LoaderSettings settings);
void loader_add(Loader *loader, const LoaderInput *input);
// The address serves if no object defines the name.
void loader_offer(Loader *loader, const char *name, const void *address);
// Counts as a reference to the name.
void loader_require(Loader *loader, const char *name);

// Looks for the definitions that are missing, among the inputs so far. Returns whether it found them all.
bool loader_resolve(Loader *loader);
// Brings libgcc's unwinder into the process now, so that it knows the image if the C library loads it later.
void loader_open_unwinder(Loader *loader);
// Maps and relocates the code. Returns false after errors.
bool loader_load(Loader *loader);
// Runs the constructors. The destructors run at exit, or in loader_free.
void loader_start(Loader *loader, int argc, char **argv, char **environment);

// The address of a global function or variable that the objects define, or that was required; else null.
void *loader_lookup(const Loader *loader, const char *name);

// Closes the one descriptor that a loader may hold. No other loader may be used in the process afterwards.
void loader_close_descriptor(Loader *loader);
// Gives back all that is not the context's memory. May follow a fatal error at any point.
void loader_free(Loader *loader);
