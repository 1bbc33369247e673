// What the source declares, for a debugger: a tree of plain records in the module's `debug_entries`, which name one
// another by index. Zero is no entry, and as a type it is void. A module may hold several units.
#pragma once

#include "support/vec.h"
#include "support/wide.h"

typedef uint32_t DebugEntryIndex;

// An entry uses only the fields that its kind names here, and `name`, `location` and `next`.
typedef enum {
    // `text` is the working directory, `number` the Standard, `size` the level of -g. Its children are its file-scope
    // variables, and `type` is the first of a list of the next four kinds.
    DEBUG_UNIT,
    DEBUG_DEFINE, // `text` is the definition as it stands after #define.
    DEBUG_UNDEFINE,
    DEBUG_ENTER_FILE, // `text` is its path, and `location` that of the #include.
    DEBUG_LEAVE_FILE,

    DEBUG_FUNCTION, // `type` is the result's. Its children are its parameters, then what its outermost block declares.
    DEBUG_BLOCK,
    DEBUG_PARAMETER, // `type` and `size`. Also the child of a function type.
    DEBUG_LOCAL,     // `type` and `size`.
    DEBUG_STATIC,    // `type`, and `symbol` if there is one.

    DEBUG_MEMBER,     // `type`. `number` is its offset in bits, and `size` a bit-field's width.
    DEBUG_ENUMERATOR, // `number`

    DEBUG_BASE, // `size`. `number` is a DebugEncoding.
    DEBUG_POINTER,
    DEBUG_CONST,
    DEBUG_VOLATILE,
    DEBUG_RESTRICT,
    DEBUG_ATOMIC,
    DEBUG_TYPEDEF,
    DEBUG_ARRAY,  // `number` elements of `type`; or as many as `child`, a nameless local, says.
    DEBUG_VECTOR, // `number` elements of `type`.
    DEBUG_STRUCT, // `size`, and its members as children.
    DEBUG_UNION,
    DEBUG_ENUM, // Likewise; `type` is the integer type.
    DEBUG_FUNCTION_TYPE,
} DebugEntryKind;

typedef enum {
    DEBUG_BOOLEAN,
    DEBUG_SIGNED,
    DEBUG_UNSIGNED,
    DEBUG_SIGNED_CHARACTER,
    DEBUG_UNSIGNED_CHARACTER,
    DEBUG_FLOAT,
    DEBUG_COMPLEX_FLOAT,
    DEBUG_COMPLEX_INTEGER,
} DebugEncoding;

enum {
    DEBUG_IS_EXTERNAL = 1 << 0,
    DEBUG_IS_INCOMPLETE = 1 << 1, // A type without a size.
    DEBUG_HAS_PROTOTYPE = 1 << 2,
    DEBUG_IS_VARIADIC = 1 << 3,
    DEBUG_NEVER_RETURNS = 1 << 4,
    DEBUG_IS_INLINE = 1 << 5,
    DEBUG_IS_NEGATIVE = 1 << 6,          // An enumerator.
    DEBUG_IS_VARIABLY_MODIFIED = 1 << 7, // A type that differs between the inlined copies of a function.
    DEBUG_IS_WANTED = 1 << 8,            // A type that is described even if no variable has it.
    DEBUG_IS_LOCAL = 1 << 9,             // A type that is the child of a function or block.
    DEBUG_IS_UNTOUCHED = 1 << 10,        // A static object that no expression names.
};

typedef struct {
    uint8_t kind; // DebugEntryKind
    uint16_t flags;
    Location location;
    DebugEntryIndex unit, type;
    DebugEntryIndex child, next; // Its first child, and the next child of its parent.
    uint64_t size, number;
    struct Name *name;
    const char *text;
    struct IrSymbol *symbol;
} DebugEntry;

typedef VEC(DebugEntry) DebugEntryVec;

static inline bool debug_is_type(DebugEntryKind kind) {
    return kind >= DEBUG_BASE;
}

// Where an instruction stands in the source program, beyond its line. The numbers index the tables of the function that
// holds it: see ir/debug.h.
typedef struct {
    uint32_t scope, state;
    uint32_t note : 31;    // The back end's.
    uint32_t is_moved : 1; // It runs at another time than the source says, so it is no place to stop at.
} DebugPoint;
