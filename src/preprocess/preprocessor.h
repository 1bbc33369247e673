// The preprocessor: turns a source file into a stream of tokens, or into text.
#pragma once

#include <sys/types.h>

#include "preprocess/token.h"
#include "support/buffer.h"
#include "support/vec.h"

typedef struct Preprocessor Preprocessor;

// The questions that only the parser can answer. Each returns the value of the operator of the same name.
typedef struct {
    int (*has_builtin)(Context *context, Name *name);
    // `scope` is the `gnu` of `gnu::packed`, or null. `standard_syntax` is set for __has_c_attribute.
    int (*has_attribute)(Context *context, Name *scope, Name *name, bool standard_syntax);
} FeatureQueries;

typedef struct {
    const char *path;
    const char *text; // If not null, the source itself, and `path` only names it.
    size_t size;
    FeatureQueries queries;
} PreprocessorInput;

// Takes include folders, macros and the language standard from the context's options.
Preprocessor *preprocessor_new(Context *context, const PreprocessorInput *input);
// Gives TOKEN_END again and again at the end. Adjacent strings are not joined.
void preprocessor_next(Preprocessor *pp, Token *token);

// -E: reads the whole input and appends it to `output` as text.
void preprocessor_write_text(Preprocessor *pp, Buffer *output);

typedef struct {
    const char *path;
    bool is_system; // A system header, or included only through one.
    dev_t device;   // With the inode, zero if no file was opened.
    ino_t inode;
} Dependency;

// Every file read so far, once each and in order, the main file first.
const Dependency *preprocessor_dependencies(Preprocessor *pp, uint32_t *count);

typedef enum { MACRO_DEFINED, MACRO_UNDEFINED, MACRO_FILE_ENTERED, MACRO_FILE_LEFT } MacroEventKind;

typedef struct {
    uint8_t kind;      // MacroEventKind
    Location location; // Of the directive; NO_LOCATION for the main file, and for a macro that hone or an option makes.
    const char *text;  // What follows #define or #undef; or the file's path.
} MacroEvent;

typedef VEC(MacroEvent) MacroEventVec;

// Under -g3, all that a debugger needs to know which macros hold at each line.
MacroEventVec preprocessor_macro_events(const Preprocessor *pp);
