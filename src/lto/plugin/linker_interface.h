// The part of the plugin interface of GNU ld, gold and mold that hone uses. The numbers and layouts are the linkers'.
#pragma once

#include <stdint.h>

typedef enum { STATUS_OK, STATUS_NO_SYMBOLS, STATUS_BAD_HANDLE, STATUS_ERROR } Status;
enum { MESSAGE_FATAL = 3 };

// A file, or a member of an archive.
typedef struct {
    const char *name;
    int descriptor;
    int64_t offset, size;
    void *handle;
} LinkerFile;

enum { SYMBOL_FUNCTION = 1, SYMBOL_VARIABLE = 2 };

// Some of the linker's answers about a symbol.
enum { IS_UNDEFINED = 1, PREVAILS = 2, PREVAILS_FOR_IR_ONLY = 3, PREVAILS_AND_IS_EXPORTED = 9 };

typedef struct {
    const char *name, *version;
    uint8_t offer, type, section_kind, padding;
    int visibility;
    uint64_t size;
    const char *group;
    int resolution;
} LinkerSymbol;

typedef Status ClaimHook(const LinkerFile *file, int *is_claimed);
typedef Status Hook(void);
typedef Status AddSymbols(void *handle, int count, const LinkerSymbol *symbols);
typedef Status GetSymbols(const void *handle, int count, LinkerSymbol *symbols);
typedef Status AddFile(const char *path);
typedef Status Message(int level, const char *format, ...);

// The plugin promises that objects may be claimed from several threads, and that it understands STATUS_NO_SYMBOLS.
enum { INTERFACE_LEVEL = 1 };
typedef int AgreeOnLevel(const char *plugin, const char *version, int least, int greatest, const char **linker,
                         const char **linker_version);

typedef enum {
    TAG_END = 0,
    TAG_OUTPUT = 3,
    TAG_SET_CLAIM_HOOK = 5,
    TAG_SET_ALL_READ_HOOK = 6,
    TAG_ADD_SYMBOLS = 8,
    TAG_ADD_FILE = 10,
    TAG_MESSAGE = 11,
    TAG_GET_SYMBOLS_2 = 25,
    TAG_GET_SYMBOLS_3 = 28, // Gives STATUS_NO_SYMBOLS for a member that was claimed, and then not needed.
    TAG_ADD_SYMBOLS_2 = 33, // Looks at `type`.
    TAG_AGREE_ON_LEVEL = 34,
} Tag;

typedef struct {
    Tag tag;
    union {
        int number;
        Status (*set_claim_hook)(ClaimHook *hook);
        Status (*set_hook)(Hook *hook);
        AddSymbols *add_symbols;
        GetSymbols *get_symbols;
        AddFile *add_file;
        Message *message;
        AgreeOnLevel *agree_on_level;
    };
} Service;

// The linker calls this once, with a list that ends in TAG_END.
__attribute__((visibility("default"))) Status onload(const Service *services);
