// gdb's JIT interface. The debugger finds a list and a function by their names, and has a breakpoint in the function.
// Each entry of the list is an object file whose section headers say where the sections were loaded.
#include <pthread.h>

#include "loader/internal.h"

typedef struct DebuggerEntry {
    struct DebuggerEntry *next, *previous;
    const char *bytes;
    uint64_t size;
} DebuggerEntry;

typedef enum { ACTION_NONE, ACTION_REGISTER, ACTION_UNREGISTER } DebuggerAction;

typedef struct {
    uint32_t version;
    uint32_t action; // DebuggerAction
    DebuggerEntry *subject;
    DebuggerEntry *first;
} DebuggerList;

__attribute__((used)) DebuggerList __jit_debug_descriptor = {.version = 1};

__attribute__((used, noinline)) void __jit_debug_register_code(void) {
    __asm__ volatile("" ::: "memory");
}

static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;

static void announce(DebuggerEntry *entry, DebuggerAction action) {
    DebuggerList *list = &__jit_debug_descriptor;
    pthread_mutex_lock(&list_lock);
    if (action == ACTION_REGISTER)
        entry->next = list->first;
    if (entry->next)
        entry->next->previous = action == ACTION_REGISTER ? entry : entry->previous;
    *(entry->previous ? &entry->previous->next : &list->first) = action == ACTION_REGISTER ? entry : entry->next;
    list->subject = entry;
    list->action = action;
    __jit_debug_register_code();
    list->subject = NULL;
    list->action = ACTION_NONE;
    pthread_mutex_unlock(&list_lock);
}

static DebuggerEntry *describe_object(Loader *loader, const InputObject *object) {
    char *copy = arena_copy(loader->arena, object->bytes, object->size);
    Elf64_Shdr *headers = (Elf64_Shdr *)(copy + ((const Elf64_Ehdr *)copy)->e_shoff);
    for (uint32_t i = 0; i < object->section_count; i++)
        if (object->sections[i].output)
            headers[i].sh_addr = (uintptr_t)section_memory(loader, &object->sections[i]);
    DebuggerEntry *entry = NEW(loader->arena, DebuggerEntry);
    entry->bytes = copy;
    entry->size = object->size;
    return entry;
}

void tell_debugger(Loader *loader) {
    VEC_EACH (InputObject *, object, loader->objects) {
        if (!(*object)->has_debug_information)
            continue;
        VEC_PUSH(loader->arena, loader->debugger_entries, describe_object(loader, *object));
        announce(VEC_LAST(loader->debugger_entries), ACTION_REGISTER);
    }
}

void withdraw_from_debugger(Loader *loader) {
    while (loader->debugger_entries.count)
        announce(VEC_POP(loader->debugger_entries), ACTION_UNREGISTER);
}
