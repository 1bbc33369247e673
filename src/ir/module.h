// A module is one translation unit in IR: its symbols, with their functions and data.
#pragma once

#include "ir/debug_entries.h"
#include "ir/ops.h"
#include "ir/type.h"
#include "support/map.h"
#include "support/vec.h"

typedef struct IrFunction IrFunction;
typedef struct IrModule IrModule;
typedef struct IrSymbol IrSymbol;
struct Name;

// A source Location, or, with the top bit set, an index into the module's `inlined_locations`.
typedef uint32_t IrLocation;
#define IR_INLINED_LOCATION ((IrLocation)1 << 31)

typedef struct {
    Location location;
    IrLocation call;       // NO_LOCATION if the entry is only there for its `variable` or `point`.
    IrSymbol *function;    // The one that was inlined, in which `location` lies.
    struct Name *variable; // For -fverbose-asm: the one that the instruction computes, or null.
    DebugPoint point;
} IrInlinedLocation;

// One piece of a C parameter or result, after the target's ABI has taken it apart (see target/abi.h).
// Pieces go, in order, to the next free register of their class, or else to the stack.
typedef struct {
    IrType type;
    uint8_t flags;
    uint8_t alignment_log2; // Of an IR_BY_MEMORY copy, or of a value on the stack; 0 for its own.
    uint64_t size;          // Of an IR_BY_MEMORY copy.
} IrParam;

enum {
    // Whoever passes an IR_I8 or IR_I16 extends it.
    IR_SIGN_EXTEND = 1 << 0,
    IR_ZERO_EXTEND = 1 << 1,
    // The argument is the address of bytes that the call copies to the stack; the parameter is the copy's address.
    IR_BY_MEMORY = 1 << 2,
    // The address at which the callee stores its result. The signature has no results, and the back end returns the
    // address if the ABI asks for it.
    IR_RESULT_ADDRESS = 1 << 3,
    IR_ON_STACK = 1 << 4,       // Even if a register is free.
    IR_CONTINUES = 1 << 5,      // Belongs to the value of the piece before it.
    IR_SKIPS_REGISTER = 1 << 6, // The next free register is left unused, and it takes the one after.
    IR_EVEN_REGISTER = 1 << 7,  // Starts at a register with an even number.
};

enum { IR_MAX_RESULTS = 8 };

// A call's signature lists all of its arguments, the variadic ones too.
typedef struct {
    const IrParam *params;
    uint32_t param_count;
    uint32_t fixed_count; // The parameters before `...`.
    IrParam results[IR_MAX_RESULTS];
    uint8_t result_count;
    bool is_variadic;   // Also for a call with no prototype.
    uint8_t convention; // 0 is the target's usual one.
} IrSignature;

static inline bool ir_returns_in_memory(const IrSignature *signature) {
    return signature->param_count && (signature->params[0].flags & IR_RESULT_ADDRESS);
}

typedef struct {
    uint64_t offset, size;
    uint8_t *bytes;
} IrChunk;

// `size` bytes at `offset` hold symbol + addend, less the address of `minus` if that is set (both are then labels).
typedef struct {
    uint64_t offset;
    IrSymbol *symbol, *minus;
    int64_t addend;
    uint8_t size;
} IrRelocation;

// An object's first value. Both lists are in ascending order and do not overlap themselves. A relocation may lie in a
// chunk, where the bytes are then zero. What neither covers is zero.
typedef struct {
    VEC(IrChunk) chunks;
    VEC(IrRelocation) relocations;
} IrData;

typedef enum { IR_OBJECT, IR_FUNCTION, IR_LABEL } IrSymbolKind;

typedef enum {
    IR_EXTERNAL,
    IR_INTERNAL,    // `static`.
    IR_PRIVATE,     // Made by the compiler and absent from the symbol table: literals, labels. Named `.L...`.
    IR_WEAK,        // A weak definition or reference.
    IR_COMMON,      // A tentative definition under -fcommon.
    IR_INLINE_ONLY, // Defined elsewhere; the body here serves only for inlining.
} IrLinkage;

// In ELF's order.
typedef enum { IR_VISIBLE, IR_VISIBILITY_INTERNAL, IR_HIDDEN, IR_PROTECTED } IrVisibility;

// The least model that the source asks for; the back end takes a cheaper one where the output allows it.
typedef enum { IR_NOT_THREAD_LOCAL, IR_GLOBAL_DYNAMIC, IR_LOCAL_DYNAMIC, IR_INITIAL_EXEC, IR_LOCAL_EXEC } IrTlsModel;

struct IrSymbol {
    struct Name *name; // As the assembler sees it.
    uint32_t index;    // In the module's `symbols`.
    Location location;
    uint8_t kind;       // IrSymbolKind
    uint8_t linkage;    // IrLinkage
    uint8_t visibility; // IrVisibility
    uint8_t tls_model;  // IrTlsModel
    IrTraits traits;
    bool is_defined : 1;      // Has a `function`, `data` or `alias`, or is a label.
    bool is_constant : 1;     // An object that is never written.
    bool is_mergeable : 1;    // A constant whose address is not its identity: a literal.
    bool is_kept : 1;         // Wanted even if nothing refers to it, and reachable by means that hone cannot see.
    bool is_ifunc : 1;        // `alias` is the resolver.
    bool is_aliased : 1;      // Another symbol's `alias`.
    bool is_never_cloned : 1; // `noclone`.
    bool is_never_folded : 1; // `no_icf`: stays apart from functions that have the same code.
    bool is_live : 1;         // Set by the optimizer: the output defines it or refers to it.
    bool is_confined : 1;     // Set by the optimizer: an object that no pointer reaches, as its address is never kept.
    bool is_block_function : 1; // Set by the optimizer: one of `ir_block_functions`.
    uint32_t alignment;         // 0 for a function's usual one.
    uint64_t size;              // 0 if unknown.
    uint64_t never_writes; // Set by the optimizer: the complement of the alias_filter of all that a function writes.
    const char *section;
    IrSymbol *alias;
    IrSymbol *page_leader; // Set for output: the first of some objects that lie together on one page.
    IrFunction *function;  // For a label, the function that holds it.
    IrData data;
};

// A function that runs before or after main.
typedef struct {
    IrSymbol *function;
    uint32_t priority;
    bool is_destructor;
} IrStartup;

enum { IR_DEFAULT_PRIORITY = 65536 };

// A function declared with the attribute `error` or `warning`.
typedef struct {
    IrSymbol *symbol;
    const char *name, *message;
    bool is_error;
    bool has_other_names; // Then only the calls that are flagged IR_COLD are by this one.
} IrForbidden;

typedef VEC(IrSymbol *) IrSymbolVec;

struct IrModule {
    Context *context;
    Arena *arena;
    IrType pointer_type;
    IrType size_type; // The integer as wide as a pointer.
    IrSymbolVec symbols;
    IrSymbolVec definitions; // Functions, objects and aliases, in source order.
    VEC(IrStartup) startups;
    VEC(IrForbidden) forbidden;
    StringVec assembly; // Top-level asm.
    VEC(const IrSignature *) signatures;
    VEC(IrInlinedLocation) inlined_locations;
    DebugEntryVec debug_entries; // Empty without -g.
    Map signature_by_hash;
    Map literal_by_hash;
    uint32_t private_count;
    bool is_linked; // Merged from the units of a link, so it holds most of a program.
};

IrModule *ir_module_new(Context *context, unsigned pointer_size);

// The symbol of that name; if it is new, an undefined external one of that kind.
IrSymbol *ir_symbol(IrModule *module, struct Name *name, IrSymbolKind kind);
// The same for a function that the compiler itself calls: memcpy, libgcc's helpers.
IrSymbol *ir_runtime_function(IrModule *module, const char *name);
// Any code may come to call these, long after the optimizer or the linker has looked for their uses.
extern const char *const ir_block_functions[3];
// A new symbol with a name of its own: `.Lstem.7` if private, `stem.7` if internal.
IrSymbol *ir_unique_symbol(IrModule *module, const char *stem, IrSymbolKind kind, IrLinkage linkage);
// A private constant with a copy of these bytes, shared with equal ones.
IrSymbol *ir_literal(IrModule *module, const void *bytes, uint64_t size, uint32_t alignment);
// Marks the symbol as defined, and appends it to `definitions` the first time.
void ir_define(IrModule *module, IrSymbol *symbol);

// Whether the symbol's address is known to lie in the executable or shared library that this unit goes into.
bool ir_binds_locally(const IrModule *module, const IrSymbol *symbol);
// Whether the definition here is the one that the program will use, so that it may be inlined and reasoned about.
bool ir_definition_is_final(const IrModule *module, const IrSymbol *symbol);

// A number that equal signatures share. Keeps a copy.
uint32_t ir_intern_signature(IrModule *module, const IrSignature *signature);

IrLocation ir_add_location(IrModule *module, IrInlinedLocation entry);

// Where in the source the instruction's own text is.
static inline Location ir_source_location(const IrModule *module, IrLocation location) {
    return location & IR_INLINED_LOCATION ? module->inlined_locations.items[location & ~IR_INLINED_LOCATION].location
                                          : location;
}
