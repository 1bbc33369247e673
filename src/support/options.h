// The settings of one compilation, as plain data. The driver's option table fills them in; everything else only reads.
//
// A field of type bool or uint8_t can be set by a row of that table alone. Enumerations are stored as uint8_t.
#pragma once

#include "support/vec.h"

typedef enum { GOAL_SPEED, GOAL_SIZE, GOAL_DEBUGGING } OptimizationGoal;
typedef enum { PROTECT_NONE, PROTECT_EXPLICIT, PROTECT_ARRAYS, PROTECT_STRONG, PROTECT_ALL } StackProtector;
typedef enum { AUTO_INIT_NONE, AUTO_INIT_ZERO, AUTO_INIT_PATTERN } AutoInit;
// Whether a * b + c may be rounded only once. As in gcc, only "fast" allows it, which is the default in GNU C.
typedef enum { CONTRACT_OFF, CONTRACT_ON, CONTRACT_FAST, CONTRACT_AS_DIALECT } Contraction;
typedef enum { CF_PROTECT_NONE, CF_PROTECT_BRANCH, CF_PROTECT_RETURN, CF_PROTECT_FULL } ControlFlowProtection; // Bits.

// What shapes the code of one function. Each function has a copy, so that an attribute can change it and functions
// from different units can share a module. It holds only bytes, so it can be compared and stored as such.
typedef struct CodeOptions {
    uint32_t features __attribute__((packed)); // The instruction sets that it may use: see target/features.h.
    uint8_t level;                             // 0 to 3. -Os is 2 with GOAL_SIZE, -Og is 1 with GOAL_DEBUGGING.
    uint8_t goal;                              // OptimizationGoal
    bool wrapv;                                // Signed arithmetic wraps.
    bool wrapv_pointer;
    bool strict_aliasing;
    bool delete_null_pointer_checks;
    bool inline_functions; // Off by -fno-inline: then only always_inline functions are.
    bool sibling_calls;
    bool jump_tables;
    bool unroll_loops; // -funroll-loops: unroll more eagerly than the level does.
    bool vectorize_loops, vectorize_straight;

    bool math_errno;
    bool trapping_math;
    bool rounding_math; // The rounding mode may change, so inexact results are not folded.
    bool signaling_nans;
    bool signed_zeros;
    bool finite_math; // No NaN and no infinity.
    bool associative_math;
    bool reciprocal_math;
    bool limited_complex_range;
    uint8_t contraction; // Contraction

    uint8_t tuning; // The kind of processor to suit, in the target's own numbering.
    bool omit_frame_pointer;
    bool keep_leaf_frame_pointer; // Matters only where a function that calls nothing can do without a frame record.
    bool red_zone;
    bool general_regs_only;
    uint8_t stack_protector; // StackProtector
    bool stack_clash_protection;
    uint8_t cf_protection; // ControlFlowProtection
    uint8_t auto_init;     // AutoInit
} CodeOptions;

// Whether a debugger must be able to stop at every statement, and to read every variable there.
static inline bool follows_source(const CodeOptions *options) {
    return options->level == 0 || options->goal == GOAL_DEBUGGING;
}

// In order of age, so that they compare.
typedef enum { STD_C89, STD_C94, STD_C99, STD_C11, STD_C17, STD_C23 } Standard;
// Who uses these in a symbol adds a case for "not stated" of their own.
typedef enum { VISIBILITY_DEFAULT, VISIBILITY_INTERNAL, VISIBILITY_HIDDEN, VISIBILITY_PROTECTED } Visibility; // As ELF.
// From the most general to the cheapest: a variable gets the greater of what is asked for and what is known to work.
typedef enum { TLS_GLOBAL_DYNAMIC, TLS_LOCAL_DYNAMIC, TLS_INITIAL_EXEC, TLS_LOCAL_EXEC } TlsModel;
typedef enum { FLOAT_ABI_SOFT, FLOAT_ABI_SOFTFP, FLOAT_ABI_HARD } FloatAbi;
typedef enum { CHAR_AS_TARGET, CHAR_SIGNED, CHAR_UNSIGNED } CharSignedness;
typedef enum { MACRO_DUMP_NONE, MACRO_DUMP_ONLY, MACRO_DUMP_IN_PLACE } MacroDump; // -dM, -dD
// The vectorizers' remarks have bits of their own, so that they can be asked for alone.
typedef enum {
    REMARK_OPTIMIZED = 1,
    REMARK_MISSED = 2,
    REMARK_NOTE = 4,
    REMARK_VECTOR_SHIFT = 3,
    REMARK_VECTORIZED = REMARK_OPTIMIZED << REMARK_VECTOR_SHIFT,
    REMARK_NOT_VECTORIZED = REMARK_MISSED << REMARK_VECTOR_SHIFT,
} RemarkKind;

// -D and -U.
typedef struct {
    const char *text; // "NAME", "NAME=BODY" or "NAME(A,B)=BODY"
    bool undefine;
} MacroOption;

// A path that starts with `from` is written as starting with `to`. The last map that fits counts.
typedef struct {
    const char *from, *to;
} PrefixMap;
typedef VEC(PrefixMap) PrefixMaps;

// A header that is in memory. It is found in BUILT_IN_FOLDER.
typedef struct {
    const char *name, *text;
} BuiltInHeader;
#define BUILT_IN_FOLDER "<hone>/"

typedef struct {
    StringVec quote_paths;        // Searched for "x.h" alone.
    StringVec paths;              // -I, less repeats and less those that are also system paths.
    StringVec system_paths;       // -isystem, hone's own headers, the system's, -idirafter.
    VEC(MacroOption) macros;      // In command-line order.
    StringVec macro_files;        // -imacros
    StringVec included_files;     // -include
    PrefixMaps macro_prefix_maps; // For __FILE__.
    int64_t source_date_epoch;    // For __DATE__ and __TIME__, in UTC. Negative: use the clock.
    bool predefined_macros;       // Off by -undef.
    bool line_markers;            // Off by -P.
    bool keep_comments;           // -C
    uint8_t macro_dump;           // MacroDump
    bool trigraphs;
    bool preprocessed;                     // A .i file: no macro is expanded, no file included.
    bool assembly;                         // A .S file.
    bool missing_headers_are_generated;    // -MG
    bool list_headers;                     // -H, to OUTPUT_MESSAGES.
    const BuiltInHeader *built_in_headers; // Null, or a list that ends with one that has no name.
} PreprocessOptions;

typedef struct Options {
    CodeOptions code;
    PreprocessOptions preprocess;

    // The language.
    uint8_t standard;  // Standard
    bool gnu;          // gnu17 rather than c17.
    bool asm_keywords; // `asm` and `typeof` are keywords; as `gnu` unless -f[no-]asm is given.
    bool hosted;
    bool builtins; // Library functions are known by their plain names. Off by -fno-builtin and -ffreestanding.
    StringVec disabled_builtins; // The NAMEs of -fno-builtin-NAME.
    bool gnu89_inline;
    uint8_t char_signedness; // CharSignedness
    bool signed_bitfields;
    bool short_enums;
    bool short_wchar;
    bool ms_extensions;
    bool dollars_in_identifiers;
    uint8_t pack_struct; // The greatest alignment of a member, or 0.
    bool fast_math;      // All parts of -ffast-math are on: __FAST_MATH__.
    bool exceptions;     // Cleanups run during unwinding.
    bool pthread;        // _REENTRANT

    // As -march= and -mcpu= give them, where the target has variants; null by default.
    const char *architecture, *cpu;
    // For 32-bit ARM, which makes `code.features` of them.
    const char *float_unit;              // -mfpu=
    const char *architecture_extensions; // The +NAMEs of -march= or -mcpu=.
    uint8_t float_abi;                   // FloatAbi
    bool avoids_thumb;                   // -marm

    // Symbols and sections.
    uint8_t pic_level; // 0, 1 or 2: __PIC__.
    bool pie;          // With a pic_level: the code is for an executable, so its definitions cannot be replaced.
    // The code may be loaded into a process that already runs. Other modules' variables can then be far away, and
    // thread-local ones have no fixed place.
    bool for_running_process;
    bool semantic_interposition;
    bool plt;
    bool common;
    uint8_t visibility; // Visibility of definitions that state none.
    uint8_t tls_model;  // TlsModel
    bool function_sections;
    bool data_sections;
    bool zero_initialized_in_bss;
    bool keep_unused_functions; // -fkeep-static-functions, -fkeep-inline-functions
    bool unwind_tables;
    bool lto;                   // The object holds IR, for the link to optimize.
    bool fat_lto_objects;       // And machine code too.
    bool has_assembler_options; // `as` gets some of this command's, which a link would not have.
    bool ident;                 // Name the compiler in .comment.

    uint8_t debug_level; // 0 to 3
    uint8_t dwarf_version;
    PrefixMaps debug_prefix_maps;
    const char *input_name;        // As given on the command line; "<stdin>" for standard input.
    const char *working_directory; // Set if debug_level is.

    // Diagnostics. `warning_options` has the text after each -W in order: "all", "no-unused", "error", "error=format".
    // -pedantic is there as "pedantic".
    StringVec warning_options;
    bool no_warnings; // -w
    bool pedantic_errors;
    bool color;
    bool show_caret;
    uint32_t max_errors; // 0: no limit.

    // Looking into the compiler.
    bool verify;
    bool verbose_asm;
    bool time_report;
    StringVec disabled_passes; // The PASSes of -fno-PASS.
    StringVec passes;          // -fpasses=: run these instead of the level's pipeline, if `has_pass_list`.
    bool has_pass_list;
    StringVec dump_ir_after; // Names of passes, or "all".
    bool dump_cfg;           // -fdump-tree-cfg
    bool dump_machine_ir;    // -fdump-rtl-expand
    uint8_t remarks;         // RemarkKind bits.
    uint32_t bisect_limit;   // Stop after this many transformations; NO_BISECT_LIMIT by default.
} Options;

#define NO_BISECT_LIMIT UINT32_MAX
#define HONE_VERSION "0.1.0"

// The settings of a command with no options, less the include paths.
Options default_options(void);
// `path` with the last map that fits applied.
const char *map_path_prefix(Arena *arena, const PrefixMaps *maps, const char *path);
// Whether `list` holds the string.
bool strings_contain(const StringVec *list, const char *text);
